"""Arm-swing locomotion for a bare rig, after Electric Night Owl's ArmSwinger."""

from __future__ import annotations

from typing import Any, NamedTuple

from rollwalk import _core
from rollwalk._types import ORIGIN, Floats, Vector
from rollwalk.body import Thing
from rollwalk.teleop.settings import Count, Flag, Layers, Number, Response, SwingSettings
from rollwalk.teleop.tracked import Tracked, packed
from rollwalk.world import World

_REASONS = (
    *(None, "climbing", "falling", "step_up", "step_down"),
    *("height_resync", "head", "wall_walk", "manual"),
)
_RESPONSES = (None, "push_back", "rewind")


class _Status(NamedTuple):
    position: Floats
    heading: float
    scale: float
    head: Floats
    speed: float
    swinging: bool
    rewinding: bool
    reason: int
    response: int
    fade: float
    tokens: float


class ArmSwing(SwingSettings):
    """Moves a play area through a world as a person swings their arms. It changes nothing there.

    The *rig* is the play area's origin. Every setting is an attribute, and a keyword here.

    Args:
        world: Whose ground and walls it meets.
        position: Of the rig (3,), in metres.
        heading: Of the rig's +X, in radians.
        scale: Metres in the world for each in the play area.
        ignore: A body, or a replicant with what it holds, that is neither ground nor wall.
    """

    __slots__ = ("_ignored", "_state", "_world")

    scale_with_rig = Flag(
        "Whether `scale` multiplies `top_speed`, `ray_length`, `max_step` and `checkpoint_spacing`."
    )
    ray_length = Number("How far below the head the ground is looked for, in metres.")
    height_time = Number("The seconds over which the ground's height is averaged, from 0.02 to 1.")
    height_only_while_swinging = Flag("Whether the rig keeps its height between swings.")
    prevent_wall_clip = Flag("Whether the head is kept out of walls.")
    wall_layers = Layers("What counts as a wall.")
    wall_response = Response("What a head in a wall causes.")
    head_radius = Number("In metres.")
    wall_angle = Number("The least slope of a wall, in radians.")
    prevent_climbing = Flag("Whether high steps and steep climbs are prevented.")
    climb_angle = Number("The steepest climb, in radians.")
    prevent_wall_walking = Flag("Whether zigzagging across a slope that is too steep is prevented.")
    step_up_response = Response("What a high step causes.")
    slope_checks = Count("How many checks in a row must find a slope too steep.")
    wall_walk_checks = Count("How many checks, of twice as many, must find a wall walk; up to 32.")
    bucket = Flag("Whether pushing back for too long turns into a rewind.")
    bucket_refill = Number("Tokens gained each second. Pushing back costs 90 a second.")
    bucket_capacity = Number("The most tokens that it holds.")
    skip_steep_checkpoints = Flag("Whether no checkpoint is saved where the path is too steep.")
    skip_wall_walk_checkpoints = Flag("Whether none is saved on a slope too steep to walk across.")
    angle_preventions_paused = Flag("Steps, slopes and wall walks pass while this is set.")
    wall_clip_paused = Flag("The head passes through walls while this is set.")
    height_adjustment_paused = Flag("The rig keeps its height while this is set.")

    def __init__(
        self,
        world: World,
        position: Vector = ORIGIN,
        heading: float = 0.0,
        scale: float = 1.0,
        *,
        ignore: int | Thing | None = None,
        **settings: Any,
    ) -> None:
        if not isinstance(world, World):
            raise TypeError(f"world must be a World, not {world!r}")
        self._world = world
        self._ignored = 0 if ignore is None else world.get(ignore).id
        self._state = _core.swing_move(_core.swing_create(), position, heading, scale)
        self.configure(**settings)

    def _read_settings(self) -> dict[str, Any]:
        return _core.swing_settings(self._state)

    def _write_settings(self, changes: dict[str, Any]) -> None:
        self._state = _core.swing_configure(self._state, changes)

    def _status(self) -> _Status:
        return _Status(*_core.swing_status(self._state))

    def update(self, tracked: Tracked) -> None:
        """Move for the time since the last frame, which this one must not be earlier than."""
        self._state = _core.swing_update(
            self._state, self._world._core, self._ignored, packed(tracked)
        )

    def move_rig(
        self, position: Vector, heading: float | None = None, scale: float | None = None
    ) -> None:
        """Teleport to `position` (3,), with no checks. It stops, and forgets its checkpoints."""
        now = self._status()
        self._state = _core.swing_move(
            self._state,
            position,
            now.heading if heading is None else heading,
            now.scale if scale is None else scale,
        )

    def trigger_rewind(self) -> None:
        """Start a rewind, whatever is paused or turned off."""
        self._state = _core.swing_rewind(self._state)

    @property
    def world(self) -> World:
        """The world that it moves through."""
        return self._world

    @property
    def position(self) -> Floats:
        """Of the rig (3,), in the world, in metres."""
        return self._status().position

    @property
    def heading(self) -> float:
        """Of the rig's +X, in radians. Only `move_rig` changes it."""
        return self._status().heading

    @property
    def scale(self) -> float:
        """Metres in the world for each in the play area. Only `move_rig` changes it."""
        return self._status().scale

    @property
    def head_position(self) -> Floats:
        """Where the head is (3,), in the world, in metres."""
        return self._status().head

    @property
    def speed(self) -> float:
        """That swinging is moving the rig at, in m/s."""
        return self._status().speed

    @property
    def swinging(self) -> bool:
        """Whether the button is held or the rig is coasting, and nothing forbids it to move."""
        return self._status().swinging

    @property
    def out_of_bounds(self) -> bool:
        """Whether it is rewinding, the latest frame pushed it back, or the head is in a wall."""
        return self.reason is not None

    @property
    def rewinding(self) -> bool:
        """Whether it is fading out or in."""
        return self._status().rewinding

    @property
    def reason(self) -> str | None:
        """Why it is out of bounds, or None.

        It is "climbing", "falling", "step_up", "step_down", "height_resync", "head", "wall_walk"
        or "manual".
        """
        return _REASONS[self._status().reason]

    @property
    def response(self) -> str | None:
        """What is being done about that: "push_back", "rewind" or None."""
        return _RESPONSES[self._status().response]

    @property
    def fade(self) -> float:
        """How dark to draw the view, from 0 to 1."""
        return self._status().fade

    @property
    def tokens(self) -> float:
        """What is left in the bucket."""
        return self._status().tokens

    def __repr__(self) -> str:
        return "<ArmSwing at ({:.3g}, {:.3g}, {:.3g})>".format(*self.position)
