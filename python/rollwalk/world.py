"""A world of rigid bodies and replicants."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypedDict

import numpy as np

from rollwalk import _checks, _core
from rollwalk._types import IDENTITY, ORIGIN, Floats, Vector
from rollwalk.actions.custom import Scripts
from rollwalk.body import MOTIONS, Body, Motion, Thing
from rollwalk.clips import Clip
from rollwalk.enums import BodyPart
from rollwalk.replicant import BaseReplicant
from rollwalk.shapes import Box, Capsule, Cylinder, Shape, Sphere, piece_fields, shape_fields

if TYPE_CHECKING:
    from typing_extensions import Unpack


@dataclass(frozen=True, eq=False)
class Room:
    """A named area of the floor. `polygon` (K, 2) is its outline, in metres."""

    name: str
    polygon: Floats


@dataclass(frozen=True, eq=False)
class RayHit:
    """Where a ray first met a surface.

    Attributes:
        id: Of the body or replicant.
        distance: From the ray's origin, in metres.
        position: In the world (3,).
        normal: Out of the surface (3,).
        part: The part, if it is a replicant's.
    """

    id: int
    distance: float
    position: Floats
    normal: Floats
    part: BodyPart | None


class BodyOptions(TypedDict, total=False):
    """The keywords of `World.add_compound`, which every `add_` method takes."""

    mass: float
    motion: Motion
    name: str
    category: str
    friction: float
    bounce: float
    rolling_resistance: float
    color: Vector
    asleep: bool


class World:
    """An empty space, without even a floor, in which gravity pulls along -Z at 9.81 m/s².

    Use a world from one thread at a time; separate worlds step in parallel.

    Args:
        dt: The length of a step, from 0.0001 to 0.05 seconds.

    Attributes:
        rooms: The scene's rooms, if it has any.
        start: A free (position, heading), with a metre clear ahead, chosen by the scene.
    """

    def __init__(self, dt: float = 0.01) -> None:
        self._core = _core.World(dt)
        self._dt = float(dt)
        self._things: dict[int, Thing] = {}
        self._scripts = Scripts()
        self._clips: dict[bytes, int] = {}
        self.rooms: list[Room] = []
        self.start: tuple[Vector, float] = (np.zeros(3), 0.0)

    @property
    def dt(self) -> float:
        """The length of a step, in seconds."""
        return self._dt

    @property
    def time(self) -> float:
        """Simulated seconds since the world was made."""
        return self._core.step_count() * self._dt

    @property
    def bodies(self) -> list[Body]:
        """In order of creation."""
        return [thing for thing in self._things.values() if isinstance(thing, Body)]

    @property
    def replicants(self) -> list[BaseReplicant]:
        """In order of creation."""
        return [thing for thing in self._things.values() if isinstance(thing, BaseReplicant)]

    def step(self, n: int = 1) -> None:
        """Take `n` steps, with the GIL released. Ctrl-C stops it between two of them."""
        if self._scripts.running and _checks.whole_number(n, "n") > 0:
            self._scripts.step(self._core.step, n)
        else:
            self._core.step(n)

    def get(self, id: int | Thing) -> Body | BaseReplicant:
        """The body or replicant with this id."""
        number = self._id_of(id, "id")
        if number not in self._things:
            self._core.describe(number)  # says whether it was removed or never existed
        thing = self._things[number]
        assert isinstance(thing, Body | BaseReplicant)
        return thing

    def remove(self, thing: int | Thing) -> None:
        """Remove a body or a replicant. What rested on it falls, and what it held drops."""
        found = self.get(thing)
        found._before_removal()
        self._core.remove(found.id)
        del self._things[found.id]

    def add_compound(
        self,
        shapes: Iterable[Shape],
        position: Vector = ORIGIN,
        rotation: Vector = IDENTITY,
        *,
        mass: float = 1.0,
        motion: Motion = "dynamic",
        name: str = "",
        category: str = "",
        friction: float = 0.6,
        bounce: float = 0.0,
        rolling_resistance: float = 0.01,
        color: Vector = (0.72, 0.68, 0.62),
        asleep: bool = False,
    ) -> Body:
        """Add one rigid body made of several shapes.

        Args:
            shapes: Each placed in the body's own frame.
            position: Of that frame's origin (3,), in metres.
            rotation: A quaternion (x, y, z, w).
            mass: In kilograms, spread evenly through the solid shapes.
            motion: "static" is the building. "kinematic" is heavy furniture, which moves only
                when told to. "dynamic" falls and can be pushed and held.
            name: Any text, used in messages.
            category: What kind of thing it is.
            friction: From 0 to 10.
            bounce: From 0 to 1.
            rolling_resistance: What it offers to wheels and balls, as a fraction of their load.
            color: Red, green and blue from 0 to 1, for shapes that have none of their own.
            asleep: Leaves a dynamic body where it is, even in mid-air, until it is disturbed.
        """
        if not isinstance(shapes, Iterable):
            raise TypeError(f"shapes must be a list of shapes, not {shapes!r}")
        id = self._core.add_body(
            tuple(piece_fields(shape, color) for shape in shapes),
            position,
            rotation,
            _checks.choice(motion, "motion", MOTIONS),
            _checks.flag(asleep, "asleep"),
            _checks.text(name, "name"),
            _checks.text(category, "category"),
            {
                "mass": mass,
                "friction": friction,
                "bounce": bounce,
                "rolling_resistance": rolling_resistance,
            },
        )
        return Body(self, id)

    def add_box(
        self,
        size: Vector,
        position: Vector = ORIGIN,
        rotation: Vector = IDENTITY,
        **options: Unpack[BodyOptions],
    ) -> Body:
        """Add a box with full extents `size` (3,), centred on `position`. See `add_compound`."""
        return self.add_compound([Box(size)], position, rotation, **options)

    def add_sphere(
        self,
        radius: float,
        position: Vector = ORIGIN,
        rotation: Vector = IDENTITY,
        **options: Unpack[BodyOptions],
    ) -> Body:
        """Add a ball centred on `position`. See `add_compound`."""
        return self.add_compound([Sphere(radius)], position, rotation, **options)

    def add_capsule(
        self,
        radius: float,
        height: float,
        position: Vector = ORIGIN,
        rotation: Vector = IDENTITY,
        **options: Unpack[BodyOptions],
    ) -> Body:
        """Add a capsule along its own Z. `height` includes both caps. See `add_compound`."""
        return self.add_compound([Capsule(radius, height)], position, rotation, **options)

    def add_cylinder(
        self,
        radius: float,
        height: float,
        position: Vector = ORIGIN,
        rotation: Vector = IDENTITY,
        **options: Unpack[BodyOptions],
    ) -> Body:
        """Add a cylinder along its own Z, centred on `position`. See `add_compound`."""
        return self.add_compound([Cylinder(radius, height)], position, rotation, **options)

    def add_clip(self, clip: Clip) -> int:
        """The number that names a clip in this world's control records. `animate` calls it."""
        if not isinstance(clip, Clip):
            raise TypeError(f"clip must be a Clip, not {clip!r}")
        block = bytes(clip)
        if block not in self._clips:
            self._clips[block] = self._core.add_clip(block)
        return self._clips[block]

    def raycast(
        self,
        origin: Vector,
        direction: Vector,
        max_distance: float = math.inf,
        *,
        ignore: int | Thing | None = None,
    ) -> RayHit | None:
        """The first solid shape or body part along a ray, within `max_distance` metres.

        The ray passes through `ignore`, and out of any shape that it starts in. `direction` (3,)
        need not have unit length.
        """
        ignored = 0 if ignore is None else self.get(ignore).id
        hit = self._core.raycast(origin, direction, max_distance, ignored)
        if hit is None:
            return None
        id, distance, position, normal, part = hit
        return RayHit(id, distance, position, normal, BodyPart(part) if part >= 0 else None)

    def overlap(self, shape: Shape) -> list[int]:
        """The ids, in order, of all that touches a shape placed in the world."""
        return sorted(self._core.overlap(shape_fields(shape)))

    def _id_of(self, thing: int | Thing, name: str) -> int:
        if not isinstance(thing, Thing):
            return _checks.whole_number(thing, f"{name}, if it is not a body or replicant,")
        if thing.world is not self:
            raise ValueError(f"{name} {thing!r} belongs to another world")
        return thing.id

    def __repr__(self) -> str:
        return f"<World of {len(self.bodies)} bodies and {len(self.replicants)} replicants>"
