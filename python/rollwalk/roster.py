"""What a world keeps of its replicants.

A handle keeps its world alive. If the world kept the handle too, neither would be freed until
Python's cycle collector came by, and that does not know how much memory the core holds. So the
world keeps what it takes to make the handle again, and refers only weakly to one that is in use.
"""

from __future__ import annotations

import weakref
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from rollwalk.ability import Ability
from rollwalk.body import nothing
from rollwalk.camera import Camera

if TYPE_CHECKING:
    from rollwalk.actions import Action
    from rollwalk.replicant import BaseReplicant
    from rollwalk.world import World


class HeadCamera(Camera):
    """The camera between a replicant's eyes. Its settings outlast it."""

    __slots__ = ("__weakref__", "_entry")

    _entry: Entry

    def _configure(self, settings: Any) -> None:
        super()._configure(settings)
        self._entry.eyes = self._copy_as(Camera, None)

    def __reduce_ex__(self, protocol: Any) -> Any:
        return Camera._copy_as, (self._entry.eyes, Camera, self._world)


@dataclass(slots=True)
class Entry:
    """One replicant. `eyes` is its camera, without the world."""

    kind: type[BaseReplicant]
    solid: bool
    ability: Ability
    eyes: Camera
    handle: Callable[[], BaseReplicant | None] = nothing
    camera: Callable[[], HeadCamera | None] = nothing
    # These cannot be made again, so they are kept, and the collector must free such a world.
    subclassed: BaseReplicant | None = None
    action: Action | None = None  # the latest, if it is a custom one or one has acted since

    def camera_in(self, world: World) -> HeadCamera:
        """The same one for as long as anyone has it."""
        if (camera := self.camera()) is None:
            camera = self.eyes._copy_as(HeadCamera, world)
            camera._entry, self.camera = self, weakref.ref(camera)
        return camera


class Roster(Mapping[int, "BaseReplicant"]):
    """The handles by id, in order of creation. Each is made when it is asked for."""

    def __init__(self, world: World) -> None:
        self._world: Any = weakref.ref(world)
        self.entries: dict[int, Entry] = {}

    def __getitem__(self, id: int) -> BaseReplicant:
        entry = self.entries[id]
        if (handle := entry.handle()) is None:
            handle = entry.kind.__new__(entry.kind)
            handle._attach(self._world(), id)
        return handle

    def __contains__(self, id: object) -> bool:
        return id in self.entries

    def __iter__(self) -> Iterator[int]:
        return iter(self.entries)

    def __len__(self) -> int:
        return len(self.entries)

    def in_use(self) -> list[BaseReplicant]:
        """The handles that anyone has."""
        return [it for entry in self.entries.values() if (it := entry.handle()) is not None]

    def copy_from(self, other: Roster) -> None:
        """A subclass comes back as its built-in class."""
        self.entries = {
            id: Entry(entry.kind, entry.solid, entry.ability, entry.eyes)
            for id, entry in other.entries.items()
        }
