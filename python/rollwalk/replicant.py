"""People who walk and people who use a wheelchair."""

from __future__ import annotations

import math
import weakref
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, ClassVar, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from rollwalk import _checks, _core, rotations
from rollwalk._types import ORIGIN, Floats, Vector
from rollwalk.ability import Ability
from rollwalk.actions.fingers import Fingers
from rollwalk.actions.gestures import Gesturing
from rollwalk.actions.hands import ArmName, Arms, Handling, side_of, sides_of
from rollwalk.actions.moves import Moving
from rollwalk.appearance import Appearance, from_record, to_record
from rollwalk.avatars.avatar import Avatar, AvatarSource, loaded, skin_of
from rollwalk.avatars.reading import USUAL_HEIGHT
from rollwalk.body import nothing
from rollwalk.camera import Camera
from rollwalk.collision_detection import CollisionDetection
from rollwalk.enums import Arm, BodyPart
from rollwalk.frame import image_names
from rollwalk.ik.skeleton import Skeleton
from rollwalk.meaning.seeing import Seeing
from rollwalk.roster import Entry

if TYPE_CHECKING:
    from rollwalk.world import World

# From the head's joint to between the eyes, as a fraction of the person's height.
_EYES = np.array([0.05, 0.0, 0.042])


LimbTarget: TypeAlias = Vector | Literal["rest"] | None


_LIMITS = ("max_lift", "max_reach")


def _ability_from(numbers: dict[str, Any], usable: tuple[bool, bool]) -> Ability:
    return Ability(
        float(numbers["height"]),
        float(numbers["max_speed"]),
        arms=tuple(arm for arm in Arm if usable[arm]),
        **{key: None if numbers[key] == math.inf else float(numbers[key]) for key in _LIMITS},
    )


def enrol(world: World, id: int, ability: Ability | None = None) -> None:
    """Puts a replicant that the core has been given on its world's roster."""
    fields = world._core.describe(id)
    # The shortest decimals that the core's 32 bits stand for are what the user gave.
    numbers = {
        key: float(str(np.float32(fields[key]))) for key in ("height", "max_speed", *_LIMITS)
    }
    kind = WheelchairReplicant if fields["has_wheels"] else Replicant
    ability = ability or _ability_from(numbers, fields["arms"])
    # A camera asks the world for its parent, so the entry comes first.
    entry = Entry(kind, bool(fields["solid"]), ability, Camera.__new__(Camera))
    world._replicants.entries[id] = entry
    place = _core.avatar_eyes(world._core, id) or _EYES * ability.height
    eyes = Camera(world, place, parent=id, part=BodyPart.head)
    entry.eyes = eyes._copy_as(Camera, None)


class Dynamic:
    """What changes about a replicant. Each attribute is read from the world afresh."""

    __slots__ = ("_replicant",)

    def __init__(self, replicant: BaseReplicant) -> None:
        self._replicant = replicant

    @property
    def collisions(self) -> dict[BodyPart, list[int]]:
        """The ids that each part touches or overlaps, for those that do. Ground is left out."""
        replicant = self._replicant
        return replicant._core.touches(replicant._id, replicant._PARTS)

    @property
    def body_parts(self) -> dict[BodyPart, Floats]:
        """Each part's pose (7,) in the world.

        It is at the joint where the part starts, so a hand's is its wrist's, and its rotation is
        away from the T-pose.
        """
        poses = self._replicant.observe()["body_parts"].astype(np.float64)
        return dict(zip(self._replicant._PARTS, poses, strict=False))

    @property
    def held_objects(self) -> dict[Arm, int]:
        """The id in each hand that holds something."""
        held = self._replicant.observe()["held"]
        return {arm: int(held[arm]) for arm in Arm if held[arm]}


class BaseReplicant(Moving, Handling, Gesturing, Fingers, Seeing):
    """What `Replicant` and `WheelchairReplicant` share.

    Its own frame has its origin on the floor, +X forward, +Y left and +Z up. Direct control holds
    until it is changed, and cancels an action that drives the same limb.

    An action returns at once, and replaces those that drive the same limbs. Its target is a
    position (3,) in the world, a body, another replicant, or an id.
    """

    __slots__ = ("_camera", "_entry", "_last_rules", "_rules")

    _PARTS: ClassVar[tuple[BodyPart, ...]]

    def __init__(
        self,
        world: World,
        position: Vector,
        solid: bool,
        name: str,
        color: Vector,
        appearance: Appearance | None,
        avatar: AvatarSource | None,
        arms: Arms,
        numbers: dict[str, Any],
    ) -> None:
        core = getattr(world, "_core", None)
        if not isinstance(core, _core.World):
            raise TypeError(f"world must be a World, not {world!r}")
        solid = _checks.flag(solid, "solid")
        has_wheels = BodyPart.frame in self._PARTS
        name = _checks.text(name, "name")
        sides = sides_of(arms, "arms")
        numbers |= {key: math.inf for key in _LIMITS if numbers[key] is None}
        usable = 0 in sides, 1 in sides
        record = to_record(appearance)
        if appearance is not None and appearance.shirt is not None:
            color = appearance.shirt
        body = loaded(avatar)
        if numbers["height"] is None:
            numbers["height"] = USUAL_HEIGHT if body is None else body.height
        asset = None if body is None else body._asset
        id = core.add_replicant(
            has_wheels, solid, usable, position, color, record, name, numbers, asset
        )
        enrol(world, id, _ability_from(numbers, usable))
        self._attach(world, id)

    def _attach(self, world: World, id: int) -> None:
        super().__init__(world, id)
        self._entry = entry = world._replicants.entries[id]
        entry.handle = weakref.ref(self)
        entry.subclassed = None if type(self) is entry.kind else self
        self._camera: Camera | None = None
        self._rules: Callable[[], CollisionDetection | None] = nothing  # they refer to this

    def _before_removal(self) -> None:
        super()._before_removal()
        self._last_rules = self._read_rules()

    def _read_rules(self) -> tuple[tuple[int, ...], list[int]]:
        return self._last_rules if self._removed else self._core.rules(self._id)

    @property
    def position(self) -> Floats:
        """The point on the floor (3,) between its feet or its rear wheels, in metres."""
        return self._core.motion(self._id, 0, 3)

    @property
    def rotation(self) -> Floats:
        """A quaternion (x, y, z, w). A chair's includes its pitch and roll."""
        return self._core.motion(self._id, 3, 4)

    @property
    def heading(self) -> float:
        """Radians to the left of +X, from -π to π."""
        return rotations.heading_of(self.rotation)

    @property
    def velocity(self) -> Floats:
        """Of its position (3,), in the world's axes, in m/s."""
        return self._core.motion(self._id, 7, 3)

    @property
    def angular_velocity(self) -> Floats:
        """About the world's axes (3,), in rad/s."""
        return self._core.motion(self._id, 10, 3)

    @property
    def height(self) -> float:
        """The person's height when standing, in metres."""
        return self._entry.ability.height

    @property
    def ability(self) -> Ability:
        """Its limits."""
        return self._entry.ability

    @property
    def appearance(self) -> Appearance:
        """How it is drawn. Its `shirt` is always given."""
        fields = self._core.describe(self._id)
        return from_record(fields["appearance"], fields["color"])

    @property
    def avatar(self) -> Avatar | None:
        """The body that it was given, if any."""
        self._core.describe(self._id)  # refuses a replicant that has been removed
        asset = _core.avatar_of(self._core, self._id)
        return None if asset is None else Avatar._around(asset, {})

    @property
    def skeleton(self) -> Skeleton:
        """Its joints in the T-pose, for the functions of `rw.ik`."""
        if (avatar := self.avatar) is None:
            return Skeleton.default(self.height)
        return avatar.skeleton.scaled(self.height / avatar.height)

    def avatar_mesh(self) -> tuple[Floats, NDArray[np.int64]]:
        """Its avatar as it is posed now: vertices (N, 3) in the world, and triangles (M, 3)."""
        self._core.describe(self._id)
        return skin_of(self._core, self._id)

    @property
    def solid(self) -> bool:
        """Whether kinematic bodies block its hands and, if it walks, its body."""
        return self._entry.solid

    @property
    def dynamic(self) -> Dynamic:
        """Its collisions, the poses of its parts, and what it holds."""
        return Dynamic(self)

    @property
    def camera(self) -> Camera:
        """The camera between its eyes."""
        if self._camera is None:
            self._camera = self._entry.camera_in(self._world)
        return self._camera

    @property
    def collision_detection(self) -> CollisionDetection:
        """The rules that end its actions. Assigning rules copies them."""
        if (rules := self._rules()) is None:
            rules = CollisionDetection._of(self)
            self._rules = weakref.ref(rules)
        return rules

    @collision_detection.setter
    def collision_detection(self, rules: CollisionDetection) -> None:
        if not isinstance(rules, CollisionDetection):
            raise TypeError(f"collision_detection must be a CollisionDetection, not {rules!r}")
        old = self.collision_detection
        old._refresh()
        rules._give_to(self)
        old._replicant, self._rules = None, nothing

    @property
    def control(self) -> NDArray[np.void]:
        """The control record itself, of dtype `CONTROL`, which the next step obeys.

        Unlike other arrays it is live: writing to its fields drives the replicant, and actions
        write to it too. Assigning a whole record checks it and cancels every action.
        """
        return self._core.control(self._id)

    @control.setter
    def control(self, record: NDArray[np.void] | np.void) -> None:
        if getattr(record, "dtype", None) != _core.CONTROL:
            raise TypeError(f"control must be a record of dtype rw.CONTROL, not {record!r}")
        if record.size != 1:
            raise ValueError(f"control must be one record, not an array of shape {record.shape}")
        self._core.set_control(self._id, record.tobytes())

    @property
    def last_control(self) -> NDArray[np.void]:
        """A copy of the record that the latest step obeyed.

        An action writes the record as a step begins and may clear it as the step ends, so this
        is the one to keep for imitation or replay.
        """
        return self._core.last_control(self._id)

    def teleport(self, position: Vector, heading: float | None = None) -> None:
        """Put it at `position` (3,), still and with what it holds. Built-in actions are cancelled.

        `heading` is in radians, and by default the one that it has. A place inside something
        that blocks it is refused.
        """
        self._core.teleport(self._id, position, self.heading if heading is None else heading)

    def set_targets(
        self,
        head: LimbTarget = None,
        left_hand: LimbTarget = None,
        right_hand: LimbTarget = None,
        hips: LimbTarget = None,
        chest: LimbTarget = None,
        left_elbow: LimbTarget = None,
        right_elbow: LimbTarget = None,
        left_knee: LimbTarget = None,
        right_knee: LimbTarget = None,
        left_foot: LimbTarget = None,
        right_foot: LimbTarget = None,
    ) -> None:
        """Send joints to positions (3,) or poses (7,) in its own frame, or only turn them (4,).

        Each goes as near as it can. A hand's joint is its wrist, and a foot's its ankle; an elbow
        or knee points at its position. "rest" releases a limb, and None leaves it as it is.
        """
        self._core.set_targets(
            self._id,
            head,
            left_hand,
            right_hand,
            hips,
            chest,
            left_elbow,
            right_elbow,
            left_knee,
            right_knee,
            left_foot,
            right_foot,
        )

    def set_grip(self, arm: ArmName, closed: bool) -> None:
        """Close a hand on the nearest dynamic body within 0.15 m of its palm, or open it.

        It takes effect in the next step. A released body keeps the hand's velocity.
        """
        self._core.set_grip(self._id, side_of(arm), _checks.flag(closed, "closed"))

    def observe(
        self, images: bool = False, *, normals: bool = False, parts: bool = False
    ) -> dict[str, NDArray[Any]]:
        """Its state in the world's frame, as new arrays whose shapes never vary.

        Returns:
            pose: float32 (7,).
            velocity: float32 (6,): linear, then angular.
            body_parts: float32 (22, 7), by `BodyPart`. A walker's chair rows hold its `pose`.
            collisions: int32 (22,): the id that each part is deepest in, or 0.
            held: int32 (2,), by `Arm`: the id in each hand, or 0.
            rgb, depth, segmentation: With `images`, those of a frame from `camera`.
            normals, parts: The frame's, if they are asked for. Either implies `images`.
        """
        observation = self._core.observe(self._id)
        if images or normals or parts:
            frame = self.camera.render(normals=normals, parts=parts)
            observation.update({name: getattr(frame, name) for name in image_names(normals, parts)})
        return observation


class Replicant(BaseReplicant):
    """A person who walks. It pushes dynamic bodies, and no force moves it.

    Args:
        world: The world to add it to.
        position: The point on the floor (3,) between its feet, in metres.
        heading: Radians to the left of +X.
        height: From 0.9 to 2.3 metres. By default 1.75, or its avatar's.
        solid: Whether kinematic bodies block it. If not, it only feels them.
        max_speed: In m/s. Faster commands are clamped.
        max_lift: The most kilograms that its hands hold together. By default, any.
        max_reach: The most metres from an upright shoulder to its wrist. By default, the body's.
        arms: Those that it can use: "both", "left", "right" or a list.
        name: Any text.
        color: Of its shirt: red, green and blue from 0 to 1.
        appearance: Its build, skin, hair and clothes.
        avatar: A `.glb`, `.gltf` or `.vrm` file, or an `Avatar`. It gives the person its
            proportions, and is drawn in place of `color` and `appearance`.
    """

    __slots__ = ()

    _PARTS = tuple(BodyPart)[: BodyPart.frame]
    _SPEED = 1.1
    _TURN_SPEED = 2.5

    def __init__(
        self,
        world: World,
        position: Vector = ORIGIN,
        heading: float = 0.0,
        *,
        height: float | None = None,
        solid: bool = False,
        max_speed: float = 2.0,
        max_lift: float | None = None,
        max_reach: float | None = None,
        arms: Arms = "both",
        name: str = "",
        color: Vector = (0.9, 0.6, 0.16),
        appearance: Appearance | None = None,
        avatar: AvatarSource | None = None,
    ) -> None:
        numbers = {
            "heading": heading,
            "height": height,
            "max_speed": max_speed,
            "max_lift": max_lift,
            "max_reach": max_reach,
        }
        super().__init__(world, position, solid, name, color, appearance, avatar, arms, numbers)

    def drive(self, forward: float = 0.0, turn: float = 0.0, left: float = 0.0) -> None:
        """Walk at `forward` m/s, turn left at `turn` rad/s and side-step at `left` m/s."""
        self._core.drive(self._id, forward, left, turn)


class WheelchairReplicant(BaseReplicant):
    """A person in a manual wheelchair, which is a rigid body driven through its rear wheels.

    Args:
        world: The world to add it to.
        position: The point on the floor (3,) between the rear wheels, in metres.
        heading: Radians to the left of +X.
        height: The rider's, if standing: from 0.9 to 2.3 metres. By default 1.75, or its avatar's.
        solid: Whether kinematic bodies block the hands. They always block the chair.
        width: Overall, in metres.
        length: From the back of the wheels to the front of the footrest, in metres.
        wheel_radius: Of the rear wheels, in metres.
        seat_height: In metres.
        mass: Of the chair and its rider together, in kilograms.
        max_torque: That drives each wheel, in N·m.
        max_brake: That brakes each wheel, in N·m.
        max_speed: That the wheels can be driven to, in m/s.
        max_lift: The most kilograms that its hands hold together. By default, any.
        max_reach: The most metres from an upright shoulder to its wrist. By default, the body's.
        arms: Those that it can use: "both", "left", "right" or a list.
        name: Any text.
        color: Of the rider's shirt: red, green and blue from 0 to 1.
        appearance: Its build, skin, hair and clothes.
        avatar: A `.glb`, `.gltf` or `.vrm` file, or an `Avatar`. It gives the person its
            proportions, and is drawn in place of `color` and `appearance`.
    """

    __slots__ = ()

    _PARTS = tuple(BodyPart)
    _SPEED = 0.8
    _TURN_SPEED = 1.2

    def __init__(
        self,
        world: World,
        position: Vector = ORIGIN,
        heading: float = 0.0,
        *,
        height: float | None = None,
        solid: bool = False,
        width: float = 0.65,
        length: float = 1.04,
        wheel_radius: float = 0.3,
        seat_height: float = 0.48,
        mass: float = 90.0,
        max_torque: float = 40.0,
        max_brake: float = 60.0,
        max_speed: float = 2.0,
        max_lift: float | None = None,
        max_reach: float | None = None,
        arms: Arms = "both",
        name: str = "",
        color: Vector = (0.13, 0.55, 0.55),
        appearance: Appearance | None = None,
        avatar: AvatarSource | None = None,
    ) -> None:
        numbers = {
            "heading": heading,
            "height": height,
            "width": width,
            "length": length,
            "wheel_radius": wheel_radius,
            "seat_height": seat_height,
            "mass": mass,
            "max_torque": max_torque,
            "max_brake": max_brake,
            "max_speed": max_speed,
            "max_lift": max_lift,
            "max_reach": max_reach,
        }
        super().__init__(world, position, solid, name, color, appearance, avatar, arms, numbers)

    def drive(self, forward: float = 0.0, turn: float = 0.0) -> None:
        """Work towards `forward` m/s and a left turn of `turn` rad/s. Two zeros apply the brake."""
        self._core.drive(self._id, forward, 0.0, turn)

    def set_wheel_torques(self, left: float, right: float, brake: float = 0.0) -> None:
        """Drive each wheel forwards with a torque, and brake both with another, all in N·m.

        Three zeros let the chair coast.
        """
        self._core.set_wheel_torques(self._id, left, right, brake)
