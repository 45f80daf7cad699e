"""A recorder that leaves every touch of the disk to another thread, opening and closing too."""

from __future__ import annotations

import math
import queue
import threading
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from rollwalk.demos.mcap_writer import EpisodeWriter, report_interval
from rollwalk.demos.recorder import Preface, Recorder, begin_file
from rollwalk.world import World

_Records = dict[str, dict[str, str]]


class _Errand:
    """Stands in for an EpisodeWriter, and runs a real one from start to end on a thread."""

    def __init__(self, paths: Iterator[Path], dt: float, turn: threading.Event | None) -> None:
        self.pending: list[bytes] = []
        self.interval = report_interval(dt)
        self.path: Path | None = None
        self.error: Exception | None = None
        self.done = threading.Event()
        self._paths, self._dt, self._turn = paths, dt, turn
        self._writer: EpisodeWriter | None = None
        self._ending: queue.SimpleQueue[_Records | None] = queue.SimpleQueue()

    def start(self, world: World, preface: Preface) -> None:
        threading.Thread(
            target=self._run, args=(world, preface), name="rollwalk episode", daemon=True
        ).start()

    def report(self, steps: int) -> None:
        if self._writer is not None:
            self._writer.report(steps)

    def finish(self, metadata: _Records) -> None:
        self._ending.put(metadata)

    def abandon(self) -> None:
        self._ending.put(None)

    def _create(self) -> EpisodeWriter:
        if self._turn is not None:
            self._turn.wait()
        while True:
            path = next(self._paths)
            try:
                writer = EpisodeWriter(path, False, self._dt, math.inf)
            except FileExistsError:
                continue
            self.path, writer.pending = path, self.pending
            return writer

    def _run(self, world: World, preface: Preface) -> None:
        try:
            self._writer = writer = begin_file(world, preface, self._create)
            ending = self._ending.get()
            if ending is None:
                writer.abandon()
            else:
                writer.finish(ending)
        except Exception as error:  # it is raised on the thread that records
            self.error = error
        finally:
            self.done.set()


class BackgroundRecorder(Recorder):
    """No call waits for the disk but `wait`.

    The file is the first of `paths` that is free once the recorder that it comes `after` is done.
    So it can have the name of one that is being discarded.
    """

    def __init__(
        self,
        world: World,
        paths: Iterator[Path],
        task: str,
        metadata: Mapping[str, Any],
        after: BackgroundRecorder | None = None,
        preface: Preface | None = None,
    ) -> None:
        self._preface = preface or Preface()
        turn = None if after is None else after._errand.done
        self._errand: _Errand = _Errand(paths, world.dt, turn)
        super().__init__(world, Path(), task, metadata=metadata)

    def _open(self, preface: Preface, overwrite: bool, max_lag: float) -> _Errand:
        # A clone is quicker to make than the file's bytes, and is the thread's own.
        self._errand.start(self._world.clone(), preface)
        return self._errand

    @property
    def path(self) -> Path:
        """Of its file, once `wait` has returned."""
        return self._errand.path or super().path

    @property
    def is_done(self) -> bool:
        """Whether its file has been finished or deleted, or the disk has failed."""
        return self._errand.done.is_set()

    def wait(self) -> None:
        """Wait until it is done, and raise any error of the disk's."""
        self._errand.done.wait()
        if self._errand.error is not None:
            raise self._errand.error
