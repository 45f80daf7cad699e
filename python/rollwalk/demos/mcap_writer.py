"""Writes a journal's entries to an MCAP file, on a thread of its own."""

from __future__ import annotations

import errno
import io
import os
import struct
import threading
from pathlib import Path
from typing import Any, Protocol

from mcap.well_known import MessageEncoding, SchemaEncoding
from mcap.writer import Writer

from rollwalk.demos import messages
from rollwalk.demos.mcap_reader import TASK_RECORD, signed

# The core reports its steps this often, in simulated seconds.
REPORT_SECONDS = 0.2

# A chunk is written after this many reports, or this many seconds on the clock.
_REPORTS_IN_A_CHUNK = 2
_LONGEST_WAIT = 0.5

_ENTRY = struct.Struct("<III")


def report_interval(dt: float) -> int:
    """In steps."""
    return max(int(REPORT_SECONDS / dt), 1)


def entry(topic: str, step: int, message: bytes) -> bytes:
    """A message of Python's, as the core's are in `pending`."""
    number = list(messages.current_messages(has_task=True)).index(topic)
    return _ENTRY.pack(number, len(message), step) + message


class Sink(Protocol):
    """What a recorder needs of an EpisodeWriter that has begun."""

    pending: list[bytes]
    interval: int

    def report(self, steps: int) -> None: ...
    def finish(self, metadata: dict[str, dict[str, str]]) -> None: ...
    def abandon(self) -> None: ...


class _File(io.FileIO):
    """It has no buffer, which the child of a fork would write a second time."""

    def write(self, data: Any) -> int:
        view = memoryview(data)
        while view:
            view = view[super().write(view) :]
        return len(data)


class _Stream:
    """Hides the file's type from the MCAP writer, which would put a buffer round it."""

    def __init__(self, file: _File) -> None:
        self.write, self.tell, self.flush = file.write, file.tell, file.flush


class EpisodeWriter:
    """The core appends entries to `pending`, and calls `report`.

    Args:
        path: Of a file that does not exist, unless `overwrite`.
        overwrite: Whether to replace one that does.
        dt: The world's.
        max_lag: The most simulated seconds that may be waiting to be written.
    """

    def __init__(self, path: Path, overwrite: bool, dt: float, max_lag: float) -> None:
        self.pending: list[bytes] = []
        self.interval = report_interval(dt)
        self._path, self._dt = path, dt
        # Another interval can pass before the next report.
        self._most_unwritten = max_lag / dt - 2 * self.interval + 0.5
        self._reported = self._written = 0
        self._closing = self._told = False
        self._error: BaseException | None = None
        self._changed = threading.Condition()
        self._process = os.getpid()
        self._thread = threading.Thread(target=self._serve, name="rollwalk recorder", daemon=True)
        try:
            self._file = _File(path, "w" if overwrite else "x")
        except FileExistsError:
            advice = "it exists already; choose another name, or pass overwrite=True"
            raise FileExistsError(errno.EEXIST, advice, os.fspath(path)) from None

    def begin(self, metadata: dict[str, dict[str, str]], attachments: dict[str, bytes]) -> None:
        """Writes all that is needed to open the file, and starts the thread."""
        stream: Any = _Stream(self._file)
        # Chunks end only when they are flushed, so that each holds whole steps.
        self._writer = Writer(stream, chunk_size=2**62)
        try:
            self._writer.start(library="rollwalk")
            for name, values in metadata.items():
                self._writer.add_metadata(name, signed(values))
            for name, data in attachments.items():
                self._writer.add_attachment(0, 0, name, "application/octet-stream", data)
            topics = messages.current_messages(TASK_RECORD in metadata)
            self._channels = [self._register(topic) for topic in topics]
            self._writer.flush()  # type: ignore[no-untyped-call]
        except OSError as error:
            raise self._named(error) from None
        self._thread.start()

    def report(self, steps: int) -> None:
        """Waits if the disk has fallen too far behind. Raises its error, once."""
        if self._error is None and self._process == os.getpid():
            with self._changed:
                self._reported = steps
                if self._is_due():
                    self._changed.notify_all()
                self._changed.wait_for(
                    lambda: self._error or steps - self._written <= self._most_unwritten
                )
        if self._error is not None or self._process != os.getpid():
            self.pending.clear()
        if self._error is not None and not self._told:
            self._told = True
            raise self._named(self._error)

    def finish(self, metadata: dict[str, dict[str, str]]) -> None:
        """Writes the rest and the index, and closes the file. Raises any error of the disk's."""
        if not self._stop():
            return
        with self._file:
            try:
                if self._error is not None:
                    raise self._error
                self._write_pending()
                for name, values in metadata.items():
                    self._writer.add_metadata(name, signed(values))
                self._writer.finish()  # type: ignore[no-untyped-call]
                if self._path.is_file():
                    os.fsync(self._file.fileno())
            except OSError as error:
                raise self._named(error) from None

    def abandon(self) -> None:
        """Closes the file and deletes it."""
        if self._stop():
            self._file.close()
            if self._path.is_file():
                self._path.unlink()

    def _stop(self) -> bool:
        """False in the child of a fork, which must leave the file to its parent."""
        if self._process != os.getpid():
            return False
        with self._changed:
            self._closing = True
            self._changed.notify_all()
        if self._thread.ident is not None:
            self._thread.join()
        return True

    def _register(self, topic: str) -> int:
        name, text = messages.schema_of(topic)
        schema = self._writer.register_schema(name, SchemaEncoding.ROS2, text.encode())
        return self._writer.register_channel(f"/{topic}", MessageEncoding.CDR, schema)

    def _is_due(self) -> bool:
        return self._reported - self._written >= _REPORTS_IN_A_CHUNK * self.interval

    def _serve(self) -> None:
        while not self._closing and self._error is None:
            with self._changed:
                self._changed.wait_for(lambda: self._closing or self._is_due(), _LONGEST_WAIT)
            written, error = self._written, None
            try:
                written = self._write_pending()
            except Exception as failure:  # it is raised on the thread that steps
                error = failure
            with self._changed:
                self._written, self._error = written, error
                self._changed.notify_all()

    def _write_pending(self) -> int:
        """Returns the count of steps that are now in the file."""
        pieces, step = self.pending[:], self._written
        del self.pending[: len(pieces)]
        for piece in pieces:
            at = 0
            while at < len(piece):
                topic, size, step = _ENTRY.unpack_from(piece, at)
                at += _ENTRY.size + size
                time = round(step * self._dt * 1e9)
                self._writer.add_message(
                    self._channels[topic], time, piece[at - size : at], time, step
                )
        self._writer.flush()  # type: ignore[no-untyped-call]
        return step

    def _named(self, error: BaseException) -> BaseException:
        if not isinstance(error, OSError):
            return error
        words = f"{error.strerror}; the recording stops after step {self._written}"
        return OSError(error.errno, words, os.fspath(self._path))
