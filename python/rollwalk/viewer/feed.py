"""Takes glimpses of a world that another thread may be stepping."""

from __future__ import annotations

import contextlib
import queue
import time

from rollwalk.errors import Error
from rollwalk.viewer.messages import Glimpse, Progress, Touch, Want
from rollwalk.world import World

# How long a request waits for a world that is in use, before the page is told to ask again.
_PATIENCE = 0.05

# Glimpses take at most this share of the time, however large the world is.
_MOST_SHARE = 0.02


class Feed:
    """The core writes a snapshot without letting go of the GIL, and refuses a world that is in use.

    So the link's thread can take one whenever the script is doing something else, and the script
    never finds its world taken. In a tight loop it is always in use, and `serve` has to do it.

    Attributes:
        wanted: The request that is waiting for `serve`.
    """

    def __init__(self, world: World) -> None:
        self.world = world
        self.wanted: Want | None = None
        self.is_paused = False
        self.progress = Progress()
        self._sent: World | None = None
        self._touches: set[Touch] = set()
        self._served: queue.SimpleQueue[Glimpse | str | None] = queue.SimpleQueue()
        self._rested_at = 0.0

    def note_touches(self) -> None:
        """After a step. A bump may be over before the next glimpse."""
        # Making a handle that nobody has kept would take as long as the step.
        for id, entry in self.world._replicants.entries.items():
            if found := self.world._core.touches(id, entry.kind._PARTS):
                self._touches.update((id, part, it) for part in found for it in found[part])

    def serve(self) -> None:
        """Between steps, on the thread that takes them."""
        want, self.wanted = self.wanted, None
        if want is not None:
            self._served.put(self._take(want))

    def answer(self, want: Want) -> Glimpse | str | None:
        """On the link's thread."""
        if time.monotonic() < self._rested_at:
            return None
        if self._served.empty():
            if (glimpse := self._take(want)) is not None:
                return glimpse
            self.wanted = want
        with contextlib.suppress(queue.Empty):
            return self._served.get(timeout=_PATIENCE)
        return None

    def _take(self, want: Want) -> Glimpse | str | None:
        world, began = self.world, time.thread_time()
        is_another = world is not self._sent
        is_whole = want.whole or is_another
        try:
            block = world._core.store() if is_whole else world._core.snapshot()
        except Error as error:
            return None if "in use" in str(error) else str(error)
        self._sent, self.wanted = world, None
        self._rested_at = time.monotonic() + (time.thread_time() - began) / _MOST_SHARE
        # Only the script's thread may make handles, and it may be removing a replicant by now.
        entries = world._replicants.entries.copy()
        cameras = {id: entry.eyes._settings for id, entry in entries.items()}
        touches = self._touches.copy()
        self._touches -= touches
        return Glimpse(
            block,
            is_whole,
            is_another,
            world.dt,
            cameras,
            list(touches),
            self.is_paused,
            self.progress,
        )
