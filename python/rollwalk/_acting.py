"""The actions that both kinds of replicant have."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, ClassVar, Literal, TypeAlias, get_args

import numpy as np

from rollwalk import _checks
from rollwalk._types import ORIGIN, Vector
from rollwalk.action import Action
from rollwalk.body import Thing
from rollwalk.enums import Arm

if TYPE_CHECKING:
    from rollwalk.world import World

Target: TypeAlias = Vector | int | Thing
ArmName: TypeAlias = Arm | Literal["left", "right"]
BoundsPoint: TypeAlias = Literal["center", "front", "back", "left", "right", "top", "bottom"]

# In the core's order.
_KINDS = ("move_by", "move_to", "turn_by", "turn_to", "reach_for", "reset_arm", "grasp", "drop")
_ONE_DEGREE = math.radians(1)


def side_of(arm: ArmName) -> int:
    """0 for the left arm and 1 for the right."""
    return int(arm) if isinstance(arm, Arm) else _checks.choice(arm, "arm", ["left", "right"])


class Acting(Thing):
    """Starts actions. Each returns at once, and replaces the one that drives the same limb.

    A target is a position (3,) in the world, a body, another replicant, or an id. With
    `reset_arms`, each arm that has no action of its own goes back to rest as the base sets off.
    """

    __slots__ = ("_action", "_unfinished")

    _SPEED: ClassVar[float]
    _TURN_SPEED: ClassVar[float]

    def __init__(self, world: World, id: int) -> None:
        super().__init__(world, id)
        self._action: Action | None = None
        self._unfinished: list[Action] = []

    @property
    def action(self) -> Action | None:
        """The action that was started last."""
        return self._action

    def move_by(
        self,
        distance: float,
        *,
        speed: float | None = None,
        arrived_at: float = 0.1,
        reset_arms: bool = True,
        reset_arms_duration: float = 0.25,
    ) -> Action:
        """Go `distance` metres along the present heading; backwards if it is negative.

        It goes the whole way, at up to `speed` m/s. If it stalls, being within `arrived_at`
        metres of the destination is still a success.
        """
        numbers = {
            "distance": distance,
            "speed": self._SPEED if speed is None else speed,
            "arrived_at": arrived_at,
            "reset_arms_duration": reset_arms_duration,
        }
        return self._start("move_by", numbers, reset_arms=reset_arms)

    def move_to(
        self,
        target: Target,
        *,
        speed: float | None = None,
        turn_speed: float | None = None,
        arrived_at: float = 0.1,
        aligned_at: float = _ONE_DEGREE,
        bounds_position: BoundsPoint = "center",
        reset_arms: bool = True,
        reset_arms_duration: float = 0.25,
    ) -> Action:
        """Turn to face `target` within `aligned_at` radians, then go straight to it.

        It stops just inside `arrived_at` metres of the target, measured over the ground. For a
        body, it aims at `bounds_position` on the body's own box, and also succeeds on coming
        up against the body or the furniture under it. It does not plan a route.
        """
        numbers = {
            "speed": self._SPEED if speed is None else speed,
            "turn_speed": self._TURN_SPEED if turn_speed is None else turn_speed,
            "arrived_at": arrived_at,
            "aligned_at": aligned_at,
            "reset_arms_duration": reset_arms_duration,
        }
        point = _checks.choice(bounds_position, "bounds_position", get_args(BoundsPoint))
        return self._start("move_to", numbers, target, bounds_point=point, reset_arms=reset_arms)

    def turn_by(
        self,
        angle: float,
        *,
        speed: float | None = None,
        arrived_at: float = _ONE_DEGREE,
        reset_arms: bool = True,
        reset_arms_duration: float = 0.25,
    ) -> Action:
        """Turn on the spot by `angle` radians, to the left if positive, at up to `speed` rad/s.

        If it stalls, being within `arrived_at` radians is still a success.
        """
        numbers = {"angle": angle, **self._turn_numbers(speed, arrived_at, reset_arms_duration)}
        return self._start("turn_by", numbers, reset_arms=reset_arms)

    def turn_to(
        self,
        target: Target,
        *,
        speed: float | None = None,
        arrived_at: float = _ONE_DEGREE,
        reset_arms: bool = True,
        reset_arms_duration: float = 0.25,
    ) -> Action:
        """Turn the shorter way to face where `target` is now. Otherwise like `turn_by`."""
        numbers = self._turn_numbers(speed, arrived_at, reset_arms_duration)
        return self._start("turn_to", numbers, target, reset_arms=reset_arms)

    def reach_for(
        self,
        target: Target,
        arm: ArmName,
        *,
        absolute: bool = True,
        arrived_at: float = 0.09,
        max_distance: float = 1.5,
        duration: float = 0.25,
    ) -> Action:
        """Move a hand to `target` in `duration` simulated seconds, and keep it there.

        For a position, the wrist goes straight to it; unless `absolute`, the position is in the
        replicant's own frame. For a body, the fingers stop just short of its nearest point,
        going over a table's edge if they must. It succeeds within `arrived_at` metres, and is
        refused if the arm is too short or the hand is over `max_distance` metres away.
        """
        numbers = {"arrived_at": arrived_at, "max_distance": max_distance, "duration": duration}
        relative = not _checks.flag(absolute, "absolute")
        return self._start("reach_for", numbers, target, arms=[arm], relative=relative)

    def reset_arm(self, arm: ArmName | Sequence[ArmName], *, duration: float = 0.25) -> Action:
        """Bring one arm, or a list of them, back to rest. A hand with a load rests in front."""
        arms = arm if isinstance(arm, list | tuple) and arm else [arm]
        return self._start("reset_arm", {"duration": duration}, arms=arms)  # type: ignore[arg-type]

    def grasp(self, target: int | Thing, arm: ArmName) -> Action:
        """Take hold of a dynamic body as it lies. It must be within 0.15 m of the palm."""
        return self._start("grasp", {}, self._world._id_of(target, "target"), arms=[arm])

    def drop(self, arm: ArmName, *, max_num_frames: int = 100) -> Action:
        """Let go, and wait up to `max_num_frames` steps for the body to come to rest."""
        steps = _checks.whole_number(max_num_frames, "max_num_frames")
        return self._start("drop", {}, arms=[arm], max_steps=steps)

    def _turn_numbers(
        self, speed: float | None, arrived_at: float, reset_arms_duration: float
    ) -> dict[str, float]:
        return {
            "speed": self._TURN_SPEED if speed is None else speed,
            "arrived_at": arrived_at,
            "reset_arms_duration": reset_arms_duration,
        }

    def _start(
        self,
        kind: str,
        numbers: dict[str, float],
        target: Target = ORIGIN,
        *,
        arms: Sequence[ArmName] = (Arm.left,),
        bounds_point: int = 0,
        relative: bool = False,
        reset_arms: bool = False,
        max_steps: int = 0,
    ) -> Action:
        where: tuple[bool, int, Vector]
        if isinstance(target, Thing | int | np.integer):
            where = True, self._world._id_of(target, "target"), ORIGIN
        else:
            where = False, 0, target
        reset_arms = _checks.flag(reset_arms, "reset_arms")
        # The core remembers only a few replaced actions, so their handles read them first.
        self._unfinished = [action for action in self._unfinished if not action.done]
        serials = [
            self._core.start_action(
                self._id,
                _KINDS.index(kind),
                *where,
                bounds_point,
                relative,
                side,
                reset_arms,
                max_steps,
                numbers,
            )
            for side in sorted({side_of(arm) for arm in arms})
        ]
        self._action = Action(self._core, self._id, kind, serials)
        self._unfinished.append(self._action)
        return self._action

    def _before_removal(self) -> None:
        for action in self._unfinished:
            action._abandon("the replicant was removed")
