"""Takes a world through a recording's messages."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from rollwalk import _core
from rollwalk.demos.mcap_reader import Entry
from rollwalk.demos.messages import Decoder
from rollwalk.errors import Error
from rollwalk.storage import tables
from rollwalk.world import World


class DivergenceError(Error):
    """Simulating a recording again did not give what was recorded.

    Attributes:
        step: The first after which the state differs, counting from 1.
    """

    def __init__(self, message: str, step: int = 0) -> None:
        super().__init__(message)
        self.step = step


@dataclass(frozen=True)
class Player:
    """`layouts` are those of the recording's snapshots, and `assets` all that it uses."""

    decoder: Decoder
    layouts: tables.Layouts
    assets: tuple[object, ...]

    def block_in(self, entry: Entry) -> bytes:
        """The snapshot or the world that a message holds, in this version's layout."""
        return tables.migrated(self.decoder.parts(entry.topic, entry.data)[0], self.layouts)

    def simulate(self, world: World, entries: Iterable[Entry]) -> Iterator[int]:
        """Steps from the controls, and yields each step's number. Raises DivergenceError."""
        found = 0
        for entry in entries:
            topic, step, data = entry
            if topic == "hash":
                if found != int.from_bytes(self.decoder.parts(topic, data)[0], "little"):
                    raise DivergenceError("its state is not the one recorded", step)
                yield step
                continue
            try:
                if topic == "controls":
                    found = world._core.replay_step(*self.decoder.parts(topic, data))
                else:
                    self._change(world, entry, only_show=False)
            except (ValueError, Error) as error:
                raise DivergenceError(str(error), step + (topic != "controls")) from None

    def show(self, world: World, entries: Iterable[Entry]) -> Iterator[int]:
        """The same from the stored poses, with no physics."""
        commands = b""
        for entry in entries:
            topic, step, data = entry
            if topic == "controls":
                (commands,) = self.decoder.parts(topic, data)
            elif topic == "poses":
                world._core.show_step(commands, *self.decoder.parts(topic, data))
            elif topic == "hash":
                yield step
            else:
                self._change(world, entry, only_show=True)

    def _change(self, world: World, entry: Entry, only_show: bool) -> None:
        if entry.topic == "edit":
            edit, pieces, data = self.decoder.parts(entry.topic, entry.data)
            world._core.replay_edit(edit, pieces + data, only_show, self.assets)
            world._match_handles()
        elif entry.topic == "restore":
            world.restore(self.block_in(entry))

    def world_in(self, entry: Entry, start: World) -> World:
        """The whole world that a message holds, with what Python knew of the one at the start."""
        return start._like(_core.load_world(self.block_in(entry), self.assets))
