"""Records a world as it runs."""

from __future__ import annotations

import atexit
import contextlib
import datetime
import json
import platform
import reprlib
import struct
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from types import TracebackType
from typing import Any

import numpy as np

from rollwalk import _checks, _host
from rollwalk._files import FilePath, checked_path
from rollwalk.demos import messages
from rollwalk.demos.mcap_reader import OUTCOME_RECORD, TASK_RECORD, WORLD_ATTACHMENT
from rollwalk.demos.mcap_writer import EpisodeWriter, Sink, entry
from rollwalk.errors import Error
from rollwalk.storage import worlds
from rollwalk.world import World

FORMAT = 2


@dataclass(frozen=True)
class Preface:
    """What a file says before its first step, besides its world: records, and attachments."""

    records: dict[str, dict[str, str]] = field(default_factory=dict)
    attachments: dict[str, bytes] = field(default_factory=dict)


class Recorder:
    """Writes all that happens to a world, from now until it is closed, to one MCAP file.

    Use it in a `with` block. It takes every step and edit, whatever made them, and an operator's
    tracked input. If the disk fails, the step that notices raises OSError, and so does closing.

    Args:
        world: The world to record.
        path: The file to make.
        task: What the episode is for, in words.
        metadata: Anything else to keep, as JSON.
        overwrite: Whether to replace a file that exists. If not, FileExistsError is raised.
        max_lag: A step waits rather than leave more simulated seconds than this unwritten. It is
            at least 1, and bounds what a crash can lose.

    Attributes:
        outcome: Set it to a word such as "success" before closing. If an exception ends the block
            and it is still empty, it becomes "interrupted".
    """

    # A subclass that records a task's episode describes it here, before the file is opened.
    _preface = Preface()

    def __init__(
        self,
        world: World,
        path: FilePath,
        task: str = "",
        *,
        metadata: Mapping[str, Any] | None = None,
        overwrite: bool = False,
        max_lag: float = 1.0,
    ) -> None:
        if not isinstance(world, World):
            raise TypeError(f"world must be a World, not {reprlib.repr(world)}")
        require_unrecorded(world)
        max_lag = _checks.number(max_lag, "max_lag", 1, unit="second")
        self._world: World = world
        self._outcome: str = ""
        self._steps: int = 0
        self._path: Path = checked_path(path, "recording").absolute()
        notes = json.dumps(checked_metadata(metadata))
        episode = {"task": _checks.text(task, "task"), "metadata": notes}
        preface = Preface(
            {"rollwalk.episode": episode, **self._preface.records}, self._preface.attachments
        )
        self._ending: dict[str, str] = {}
        writer = self._open(preface, _checks.flag(overwrite, "overwrite"), max_lag)
        try:
            world._core.begin_journal(writer.pending, writer.report, writer.interval)
        except BaseException:
            writer.abandon()
            raise
        self._writer: Sink | None = writer
        world._note_tracked = self._note_tracked
        atexit.register(self.close)

    def _open(self, preface: Preface, overwrite: bool, max_lag: float) -> Sink:
        world = self._world
        return begin_file(
            world, preface, lambda: EpisodeWriter(self._path, overwrite, world.dt, max_lag)
        )

    @property
    def path(self) -> Path:
        """Of its file."""
        return self._path

    @property
    def steps(self) -> int:
        """How many it has recorded."""
        return self._steps if self._writer is None else self._world._core.journal_steps()

    @property
    def outcome(self) -> str:
        """How the episode ended."""
        return self._outcome

    @outcome.setter
    def outcome(self, outcome: str) -> None:
        if self._writer is None:
            raise Error("the recording is closed, so its outcome cannot be set")
        self._outcome = _checks.text(outcome, "outcome")

    def close(self, outcome: str | None = None) -> None:
        """Finish the file. Closing again does nothing."""
        if self._writer is not None:
            self.outcome = self._outcome if outcome is None else outcome
            ending = {"outcome": self._outcome, "steps": str(self.steps), **self._ending}
            self._detach(self._writer).finish({OUTCOME_RECORD: ending})

    def discard(self) -> None:
        """Stop, and delete the file. It does nothing to a recording that has been closed."""
        if self._writer is not None:
            self._detach(self._writer).abandon()

    def _detach(self, writer: Sink) -> Sink:
        self._steps = self.steps
        self._writer = self._world._note_tracked = None
        atexit.unregister(self.close)
        try:
            self._world._core.end_journal()
        except MemoryError:  # entries are missing, so the file could not be trusted
            writer.abandon()
            raise
        return writer

    def _note_tracked(self, replicant: int, frame: bytes) -> None:
        self._world._core.note_tracked(frame + struct.pack("<i", replicant))

    def _note(self, topic: str, message: bytes) -> None:
        if self._writer is not None:
            self._writer.pending.append(entry(topic, self.steps, message))

    def __enter__(self) -> Recorder:
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        if error is None:
            self.close()
            return
        # The disk's error may be the very one that is ending the block.
        with contextlib.suppress(*([OSError] if isinstance(error, OSError) else [])):
            self.close(self._outcome or "interrupted")

    def __repr__(self) -> str:
        return f"<Recorder of {self.steps} steps to {str(self._path)!r}>"


def begin_file(
    world: World, preface: Preface, create: Callable[[], EpisodeWriter]
) -> EpisodeWriter:
    """Writes all that comes before the first step. A failure leaves no file."""
    records = {"rollwalk": _description(world, TASK_RECORD in preface.records), **preface.records}
    # The world is last, so a file that has it has the rest.
    attachments = {**preface.attachments, WORLD_ATTACHMENT: worlds.to_bytes(world)}
    writer = create()
    try:
        writer.begin(records, attachments)
    except BaseException:
        writer.abandon()
        raise
    return writer


def as_stored(value: object) -> Any:
    """A copy, as JSON gives it back. NumPy's arrays and numbers become Python's."""

    def plain(item: object) -> object:
        if isinstance(item, np.ndarray | np.generic):
            return item.tolist()
        raise TypeError(f"metadata must hold only what JSON can, not {reprlib.repr(item)}")

    return json.loads(json.dumps(value, default=plain))


def require_unrecorded(world: World) -> None:
    """A world has one journal."""
    if world._note_tracked is not None:
        raise Error("this world is being recorded already; close that recorder first")


def checked_metadata(metadata: Mapping[str, Any] | None) -> dict[str, Any]:
    """A user's, as a recording will give it back."""
    if not isinstance(metadata, Mapping | None):
        raise TypeError(f"metadata must be a dict, not {reprlib.repr(metadata)}")
    return dict(as_stored(dict(metadata or {})))


def _description(world: World, has_task: bool) -> dict[str, str]:
    versions = {
        "rollwalk": _host.version(),
        "python": platform.python_version(),
        "numpy": np.__version__,
        "platform": f"{platform.system()} {platform.machine()} {' '.join(platform.libc_ver())}",
    }
    return {
        "format": str(FORMAT),
        "created": datetime.datetime.now(datetime.timezone.utc).isoformat(timespec="seconds"),
        "dt": repr(world.dt),
        "versions": json.dumps(versions),
        "messages": json.dumps(messages.current_messages(has_task)),
    }
