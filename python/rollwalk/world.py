"""A world of rigid bodies and replicants."""

from __future__ import annotations

import copy
import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NoReturn, TypedDict

import numpy as np

from rollwalk import _checks, _core, _files
from rollwalk._types import IDENTITY, ORIGIN, Floats, Inertial, Vector
from rollwalk.actions.custom import Scripts
from rollwalk.assets.world_methods import Importing
from rollwalk.barriers import Barrier
from rollwalk.body import MOTIONS, Body, Motion, Thing, nothing
from rollwalk.camera import Camera
from rollwalk.clips import Clip
from rollwalk.enums import BodyPart
from rollwalk.errors import StateError
from rollwalk.joints import Jointing
from rollwalk.meaning.world_methods import Meaning
from rollwalk.replicant import BaseReplicant, enrol
from rollwalk.rooms import Room as Room
from rollwalk.roster import Roster
from rollwalk.shapes import Box, Capsule, Cylinder, Part, Shape, Sphere, piece_fields, shape_fields
from rollwalk.storage import sightings, world_file, worlds
from rollwalk.storage.tables import Records
from rollwalk.textures import Covering

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack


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
    color: Vector | None
    texture: Covering | None
    texture_size: float | None
    asleep: bool
    inertial: Inertial | None


class World(Meaning, Jointing, Importing):
    """An empty space, without even a floor, in which gravity pulls along -Z at 9.81 m/s².

    Use a world from one thread at a time; separate worlds step in parallel.

    Args:
        dt: The length of a step, from 0.0001 to 0.05 seconds.

    Attributes:
        rooms: The scene's rooms, if it has any.
        start: A free (position, heading), with a metre clear ahead, chosen by the scene.
        barriers: Where a generated home, as it was built, misses the accessibility figures.
    """

    def __init__(self, dt: float = 0.01) -> None:
        self._adopt(_core.World(dt), float(dt))

    def _adopt(self, core: _core.World, dt: float) -> None:
        self._core = core
        self._dt = dt
        self._replicants = Roster(self)
        self._bodies: dict[int, Callable[[], Body | None]] = {}  # weak, as the roster is
        self._scripts = Scripts()
        # Replaced by each restore, so that what has read the core knows to read it again.
        self._epoch = object()
        # What the replicants have seen. It holds only for the epoch that it names.
        self._sightings: tuple[object, Records | None] = (self._epoch, None)
        self._note_tracked: Callable[[int, bytes], None] | None = None  # a recorder's
        # A viewer's. It is given a function that takes steps, and how many to take.
        self._watcher: Callable[[Callable[[int], None], int], None] | None = None
        self.rooms: list[Room] = []
        self.barriers: list[Barrier] = []
        self.start: tuple[Vector, float] = (np.zeros(3), 0.0)

    @classmethod
    def _around(cls, core: _core.World, dt: float) -> Self:
        world = cls.__new__(cls)
        world._adopt(core, dt)
        world._match_handles()
        return world

    def _like(self, core: _core.World) -> World:
        """A world round another core, with this one's rooms, barriers, start and cameras."""
        world = World.__new__(World)
        world._adopt(core, self._dt)
        world.rooms = [Room(room.name, np.array(room.polygon)) for room in self.rooms]
        world.barriers = list(self.barriers)
        world.start = (copy.copy(self.start[0]), self.start[1])
        world._replicants.copy_from(self._replicants)
        world._match_handles()
        if self._sightings[1] is not None:
            sightings.keep(world, sightings.remembered(self))
        return world

    def _match_handles(self) -> None:
        """For a core whose things were added or removed by something other than this object."""
        _, bodies, replicants = self._core.summary()
        for id in {*self._bodies, *self._replicants}.difference(bodies, replicants):
            self._forget(id)
        self._bodies = dict.fromkeys(bodies, nothing) | self._bodies
        for id in replicants:
            if id not in self._replicants:
                enrol(self, id)

    def _forget(self, id: int) -> None:
        entry = self._replicants.entries.pop(id, None)
        if thing := self._bodies.pop(id, nothing if entry is None else entry.handle)():
            thing._retire()
        if self._sightings[1] is not None:
            sightings.keep(self, sightings.remembered(self))

    def _body(self, id: int) -> Body:
        return self._bodies[id]() or Body(self, id)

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
        return [body() or Body(self, id) for id, body in list(self._bodies.items())]

    @property
    def replicants(self) -> list[BaseReplicant]:
        """In order of creation."""
        return [self._replicants[id] for id in list(self._replicants.entries)]

    def step(self, n: int = 1) -> None:
        """Take `n` steps, with the GIL released. Ctrl-C stops it between two of them."""
        if self._watcher is not None:
            self._watcher(self._step_unwatched, n)
        elif self._scripts.running:
            self._step_unwatched(n)
        else:
            self._core.step(n)

    def _step_unwatched(self, n: int) -> None:
        if self._scripts.running and _checks.whole_number(n, "n") > 0:
            self._scripts.step(self._core.step, n)
        else:
            self._core.step(n)

    def get(self, id: int | Thing) -> Body | BaseReplicant:
        """The body or replicant with this id."""
        number = self._id_of(id, "id")
        if number in self._replicants.entries:
            return self._replicants[number]
        if number not in self._bodies:
            self._core.describe(number)  # says whether it was removed or never existed
        return self._bodies.get(number, nothing)() or Body(self, number)

    def remove(self, thing: int | Thing) -> None:
        """Remove a body or a replicant. What rested on it falls, and what it held drops."""
        found = self.get(thing)
        found._before_removal()
        self._core.remove(found.id)
        self._forget(found.id)

    def snapshot(self) -> bytes:
        """The state of everything in it, with the built-in actions that are running."""
        return sightings.stored_in(self._core.snapshot(), self)

    def restore(self, state: bytes) -> None:
        """Go to a snapshot of this world, or of one with the same bodies and replicants.

        Custom actions are cancelled. Any other bytes raise StateError, and change nothing.
        """
        state = _checks.snapshot(state)
        if self._scripts.running:
            self._core.restore(state, True)  # only checks it
        self._before_restore()
        self._core.restore(state, False)
        self._after_restore(state)

    def state_hash(self) -> int:
        """64 bits that differ if the simulation state does. Actions and colours do not count."""
        return self._core.state_hash()

    def clone(self) -> World:
        """A separate world that goes on exactly as this one would, without its custom actions."""
        return self._like(self._core.clone())

    def save(self, path: _files.FilePath) -> None:
        """Write what `clone` would copy to one file. A failure leaves an old file as it was."""
        _files.write_bytes(_files.checked_path(path, "world"), worlds.to_bytes(self))

    @classmethod
    def load(cls, path: _files.FilePath) -> Self:
        """Open a saved world. A file that cannot be used raises StateError, with the cause."""
        file = _files.checked_path(path, "world")

        def fail(problem: str) -> NoReturn:
            raise StateError(f"it {problem}")

        try:
            data = _files.read_bytes(file, "a saved world", world_file.MOST_BYTES, fail)
            return worlds.from_bytes(cls, data)
        except StateError as error:
            raise StateError(f"cannot load {file}: {error}") from None

    def add_compound(
        self,
        shapes: Iterable[Shape | Part],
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
        color: Vector | None = None,
        texture: Covering | None = None,
        texture_size: float | None = None,
        asleep: bool = False,
        inertial: Inertial | None = None,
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
            texture: Likewise: a `Texture`, or the name of a built-in one, such as "wood".
            texture_size: Likewise: the metres after which it repeats.
            asleep: Leaves a dynamic body where it is, even in mid-air, until it is disturbed.
            inertial: In place of an even spread: its centre of mass (3,) and the rotation (4,) of
                its principal axes, in its own frame, and its moments (3,) about them in kg m².
        """
        if not isinstance(shapes, Iterable):
            raise TypeError(f"shapes must be a list of shapes, not {shapes!r}")
        id = self._core.add_body(
            tuple(piece_fields(shape, color, texture, texture_size) for shape in shapes),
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
            inertial,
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
        return self._core.add_clip(bytes(clip))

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
        if thing._removed and (thing.id in self._bodies or thing.id in self._replicants):
            thing._describe("name")  # raises: since a restore, its id is another's
        return thing.id

    def _before_restore(self) -> None:
        self._scripts.cancel_all("the world was restored")
        for replicant in self._replicants.in_use():
            replicant._read_outcomes()

    def _after_restore(self, state: bytes) -> None:
        self._epoch = object()
        sightings.recall(self, state)

    def __reduce__(self) -> tuple[Any, ...]:
        own = vars(World(self._dt))
        added = {name: value for name, value in vars(self).items() if name not in own}
        return worlds.from_bytes, (type(self), worlds.to_bytes(self)), added

    def _repr_png_(self) -> bytes:
        return Camera.overhead(self, (720, 480), quality="high").render()._repr_png_()

    def __repr__(self) -> str:
        return f"<World of {len(self.bodies)} bodies and {len(self.replicants)} replicants>"
