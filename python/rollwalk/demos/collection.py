"""A folder of episodes that are started, kept and discarded one after another."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rollwalk.demos.background import BackgroundRecorder
from rollwalk.demos.folder import last_number
from rollwalk.demos.interrupts import uninterrupted
from rollwalk.demos.recorder import Preface
from rollwalk.world import World


@dataclass(frozen=True)
class Episode:
    """One that has been kept.

    Attributes:
        path: Of its file.
        steps: How many it has.
        outcome: "kept" by the button; "time_up"; "stopped" by the person or the program; or
            "interrupted" by a fault or Ctrl-C. A task's ends by "success" or "failure".
    """

    path: Path
    steps: int
    outcome: str


class Episodes:
    """Only making and closing it wait for the disk. Numbers go on from the highest in the folder.

    Attributes:
        saved: Those whose files are finished.
        kept: How many have been kept, counting those that are still being written.
        discarded: Likewise.
    """

    def __init__(
        self, world: World, folder: Path, task: str, on_saved: Callable[[Episode], object] | None
    ) -> None:
        self.saved: list[Episode] = []
        self.kept = self.discarded = 0
        self._world, self._folder, self._task = world, folder.absolute(), task
        self._on_saved = on_saved
        self._numbered = last_number(folder)
        self._recorder: BackgroundRecorder | None = None
        self._closing: list[tuple[BackgroundRecorder, bool]] = []  # and whether each is kept

    @property
    def seconds(self) -> float | None:
        """Simulated in the episode in progress, if there is one."""
        return None if self._recorder is None else self._recorder.steps * self._world.dt

    def move_to(self, world: World, task: str) -> None:
        """For the episodes that follow."""
        self._world, self._task = world, task

    def start(
        self, metadata: Mapping[str, Any], preface: Preface | None = None
    ) -> BackgroundRecorder:
        """There must be none in progress."""
        numbers = itertools.count(self._numbered + self.kept + 1)
        paths = (self._folder / f"episode-{number:04}.mcap" for number in numbers)
        last = self._closing[-1][0] if self._closing else None
        with uninterrupted():
            self._recorder = BackgroundRecorder(
                self._world, paths, self._task, metadata, last, preface
            )
        return self._recorder

    def end(self, outcome: str | None) -> bool:
        """Keeps the one in progress, unless it is empty or has no outcome. Says if it did."""
        with uninterrupted():
            recorder, self._recorder = self._recorder, None
            if recorder is None:
                return False
            keeps = outcome is not None and recorder.steps > 0
            if keeps:
                recorder.close(outcome)
            else:
                recorder.discard()
            self._closing.append((recorder, keeps))
            self.kept += keeps
            self.discarded += outcome is None
            return keeps

    def poll(self) -> None:
        """Reports the files that have been finished, and raises any error of the disk's."""
        if self._recorder is not None and self._recorder.is_done:
            self.end("interrupted")  # its file could not be made, which is raised below
        while self._closing and self._closing[0][0].is_done:
            self._settle()

    def close(self, outcome: str) -> None:
        """Keeps the one in progress, and waits for every file, even if some fail."""
        self.end(outcome)
        with contextlib.ExitStack() as each:
            for _ in self._closing:
                each.callback(self._settle)

    def _settle(self) -> None:
        recorder, is_kept = self._closing.pop(0)
        recorder.wait()
        if is_kept:
            self.saved.append(Episode(recorder.path, recorder.steps, recorder.outcome))
            if self._on_saved is not None:
                self._on_saved(self.saved[-1])
