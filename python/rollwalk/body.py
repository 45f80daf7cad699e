"""Handles to the things in a world."""

from __future__ import annotations

import weakref
from typing import TYPE_CHECKING, Any, Literal, NoReturn, TypeAlias, cast, get_args

from rollwalk import _core
from rollwalk._types import ORIGIN, Floats, Vector
from rollwalk.errors import RemovedError
from rollwalk.joints import Joint
from rollwalk.rooms import Atlas
from rollwalk.storage import sightings

if TYPE_CHECKING:
    from rollwalk.world import World

Motion: TypeAlias = Literal["static", "kinematic", "dynamic"]
MOTIONS: tuple[Motion, ...] = get_args(Motion)


def nothing() -> None:
    """Stands for a weak reference to something that is not there."""


class _Removed:
    """Takes the core's place in a removed thing, whose id a restored world may give out again."""

    def __init__(self, id: int) -> None:
        self._id = id

    def __getattr__(self, name: str) -> NoReturn:
        raise RemovedError(f"id {self._id} has been removed from the world")


class Thing:
    """What bodies and replicants share. Once it is removed, all but `id` raises RemovedError."""

    __slots__ = ("__weakref__", "_core", "_id", "_world")

    def __init__(self, world: World, id: int) -> None:
        self._world = world
        self._core = world._core
        self._id = id

    @property
    def id(self) -> int:
        """Its id, from 1. No two things in one run of a world have the same."""
        return self._id

    @property
    def world(self) -> World:
        """The world that it was added to."""
        return self._world

    @property
    def name(self) -> str:
        """The name that it was given, which may be empty."""
        return str(self._describe("name"))

    @property
    def bounds(self) -> Floats:
        """The low and high corners (2, 3) of its axis-aligned box in the world, in metres."""
        return self._core.bounds(self._id)

    @property
    def pose(self) -> Floats:
        """Its position and then its rotation (7,), in the world."""
        return self._core.motion(self._id, 0, 7)

    def apply_force(self, force: Vector, position: Vector | None = None) -> None:
        """Push with `force` (3,) newtons during the next step. Forces add up.

        It acts at `position` in the world, or else at the centre of mass.
        """
        self._core.push(self._id, force, ORIGIN, position)

    def apply_torque(self, torque: Vector) -> None:
        """Twist with `torque` (3,) newton metres, in the world's axes, during the next step."""
        self._core.push(self._id, ORIGIN, torque, None)

    def apply_impulse(self, impulse: Vector, position: Vector | None = None) -> None:
        """Like `apply_force`, but with the whole `impulse` (3,) newton seconds in one step."""
        self.apply_force(_core.vector(impulse, "impulse") / self._world.dt, position)

    def _describe(self, field: str) -> Any:
        return self._core.describe(self._id)[field]

    def _before_removal(self) -> None:
        """Save whatever must outlive it."""

    def _retire(self) -> None:
        self._core = cast(_core.World, _Removed(self._id))

    @property
    def _removed(self) -> bool:
        return self._core is not self._world._core

    def __reduce__(self) -> tuple[Any, ...]:
        self._describe("name")  # refuses one that has been removed
        return type(self._world).get, (self._world, self._id)

    def __repr__(self) -> str:
        name = "(removed)" if self._removed else repr(self.name)
        return f"<{type(self).__name__} {self._id} {name}>"


class Body(Thing):
    """A rigid body, made by one of a world's `add_` methods.

    The arrays that it gives are copies: assign to a property to change the body.
    """

    __slots__ = ()

    def __init__(self, world: World, id: int) -> None:
        super().__init__(world, id)
        world._bodies[id] = weakref.ref(self)  # see roster.py

    @property
    def position(self) -> Floats:
        """Its origin (3,) in the world, in metres. Setting it teleports the body."""
        return self._core.motion(self._id, 0, 3)

    @position.setter
    def position(self, value: Vector) -> None:
        self._core.set_property(self._id, "position", value)

    @property
    def rotation(self) -> Floats:
        """A quaternion (x, y, z, w). One that is set is normalised."""
        return self._core.motion(self._id, 3, 4)

    @rotation.setter
    def rotation(self, value: Vector) -> None:
        self._core.set_property(self._id, "rotation", value)

    @property
    def velocity(self) -> Floats:
        """Of its centre of mass (3,), in m/s. A kinematic body keeps the one that it is given."""
        return self._core.motion(self._id, 7, 3)

    @velocity.setter
    def velocity(self, value: Vector) -> None:
        self._core.set_property(self._id, "velocity", value)

    @property
    def angular_velocity(self) -> Floats:
        """About the world's axes (3,), in rad/s."""
        return self._core.motion(self._id, 10, 3)

    @angular_velocity.setter
    def angular_velocity(self, value: Vector) -> None:
        self._core.set_property(self._id, "angular_velocity", value)

    @property
    def color(self) -> tuple[float, float, float]:
        """Red, green and blue from 0 to 1, of its first shape. Setting it paints them all."""
        red, green, blue = self._describe("color")
        return red, green, blue

    @color.setter
    def color(self, value: Vector) -> None:
        self._core.set_property(self._id, "color", value)

    @property
    def category(self) -> str:
        """What kind of thing it is, such as "wall" or "mug". It may be empty."""
        return str(self._describe("category"))

    @property
    def motion(self) -> Motion:
        """Whether it is "static", "kinematic" or "dynamic"."""
        return MOTIONS[int(self._describe("motion"))]

    @property
    def mass(self) -> float:
        """In kilograms. Only a dynamic body uses it."""
        return float(self._describe("mass"))

    @property
    def friction(self) -> float:
        """Its coefficient of friction. Two bodies in contact use the geometric mean."""
        return float(self._describe("friction"))

    @property
    def bounce(self) -> float:
        """Its coefficient of restitution. Two bodies in contact use the larger."""
        return float(self._describe("bounce"))

    @property
    def rolling_resistance(self) -> float:
        """The force that holds back a wheel or ball on it, as a fraction of the load."""
        return float(self._describe("rolling_resistance"))

    @property
    def asleep(self) -> bool:
        """Whether it is a dynamic body at rest, which costs nothing until something wakes it."""
        return bool(self._describe("asleep"))

    @property
    def holder(self) -> int | None:
        """The id of the replicant that holds it, or holds what it travels in."""
        return int(self._describe("holder")) or None

    @property
    def joint(self) -> Joint | None:
        """The joint that it hangs on, if any."""
        return None if self._core.joint(self._id) is None else Joint(self)

    @property
    def room(self) -> str | None:
        """The name of the room that its middle is in, if any."""
        return Atlas(self._world.rooms).room_of(self.category, self.bounds)

    @property
    def on(self) -> Body | None:
        """The body that holds it up. None if it is static, in a hand, on a wall or in the air."""
        return self._related("on")

    @property
    def inside(self) -> Body | None:
        """The smallest body that is round it on five sides of six, such as a bowl or shelves."""
        return self._related("inside")

    def _related(self, field: str) -> Body | None:
        self._describe("name")  # refuses one that has been removed
        id = int(sightings.look_over(self._world, [self._id])[field][0])
        return self._world._body(id) if id else None

    @property
    def contents(self) -> list[int]:
        """The ids of the dynamic bodies at rest in or on it. They come along if it is held."""
        return sorted(self._core.contents(self._id))
