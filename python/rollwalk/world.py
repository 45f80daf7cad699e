"""A world of rigid bodies and replicants."""

from __future__ import annotations

import copy
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NoReturn

import numpy as np

from rollwalk import _checks, _core, _files
from rollwalk._types import Floats, Vector
from rollwalk.actions.custom import Scripts
from rollwalk.assets.world_methods import Importing
from rollwalk.barriers import Barrier
from rollwalk.body import Body, Thing, nothing
from rollwalk.camera import Camera
from rollwalk.clips import Clip
from rollwalk.compounds import BodyOptions as BodyOptions
from rollwalk.compounds import Compounding
from rollwalk.enums import BodyPart
from rollwalk.errors import StateError
from rollwalk.joints import Jointing
from rollwalk.meaning.world_methods import Meaning
from rollwalk.replicant import BaseReplicant, enrol
from rollwalk.rooms import Room as Room
from rollwalk.roster import Roster
from rollwalk.shapes import Shape, shape_fields
from rollwalk.storage import sightings, world_file, worlds
from rollwalk.storage.tables import Records

if TYPE_CHECKING:
    from typing_extensions import Self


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


class World(Compounding, Meaning, Jointing, Importing):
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
