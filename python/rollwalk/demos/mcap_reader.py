"""Finds the records of an MCAP file, also when it stops short or has no index.

Errors have words that follow the file's name.
"""

from __future__ import annotations

import contextlib
import io
import json
import os
import struct
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, NamedTuple

import zstandard
from mcap.data_stream import ReadDataStream
from mcap.exceptions import McapError
from mcap.opcode import Opcode
from mcap.reader import SeekingReader
from mcap.records import Attachment, Channel, Chunk, Metadata
from mcap.stream_reader import get_chunk_data_stream

from rollwalk._files import described
from rollwalk.errors import StateError

WORLD_ATTACHMENT = "world.rw"
TASK_RECORD = "rollwalk.task"
OUTCOME_RECORD = "rollwalk.outcome"

_MAGIC = b"\x89MCAP0\r\n"
_RECORD = struct.Struct("<BQ")
_MESSAGE = struct.Struct("<HI16x")
_LARGEST_CHUNK = 2**31
_MOST_RATIO = 2**15  # Zstandard needs four bytes for each 128 KiB, so a greater claim is false
_UNREADABLE = (
    McapError,
    struct.error,
    ValueError,
    OverflowError,
    RuntimeError,
    zstandard.ZstdError,
)


class Entry(NamedTuple):
    """A message. `step` counts those that had been taken when it was written."""

    topic: str
    step: int
    data: bytes


@dataclass(frozen=True, slots=True)
class Span:
    """A chunk, or a message outside any: where it is, its CRC, and its last message's step."""

    offset: int
    crc: int
    last_step: int


def signed(values: dict[str, str]) -> dict[str, str]:
    """With a checksum, which MCAP does not give to metadata."""
    text = json.dumps(
        {key: value for key, value in values.items() if key != "crc32"}, sort_keys=True
    )
    return {**values, "crc32": str(zlib.crc32(text.encode()))}


class EpisodeFile:
    """Reads the whole file once to check it, and afterwards only the chunks that are asked for.

    Attributes:
        metadata: Each record's values, by its name.
        attachments: Each one's data, by its name.
        complete: Whether the file has its end.
        steps: How many whole ones it holds.
        gap: Whether the step after those is missing, though later ones are there.
        keyframes: The steps after which a snapshot or a world was stored, with which it was.
        assets: The messages that hold those which its first world does not.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.metadata: dict[str, dict[str, str]] = {}
        self.attachments: dict[str, bytes] = {}
        self.complete = False
        self.steps = 0
        self.gap = False
        self.keyframes: list[tuple[int, str]] = []
        self.assets: list[bytes] = []
        self._topics: dict[int, str] = {}
        self._spans: list[Span] = []
        if path.is_dir():
            raise StateError("it is a folder; give the path of one episode's .mcap file")
        with path.open("rb") as file:
            _check_magic(file.read(64))
            self._scan(file)

    @property
    def world(self) -> bytes | None:
        """The one at step 0, if it was written."""
        return self.attachments.get(WORLD_ATTACHMENT)

    def entries(self, first_step: int = 0) -> Iterator[Entry]:
        """In the order of writing, from the first whose step is at least that."""
        with self.path.open("rb") as file:
            for span in self._spans:
                if span.last_step >= first_step:
                    record = _record_at(file, span.offset)
                    if zlib.crc32(record) != span.crc:
                        raise StateError("it has been changed or replaced since it was opened")
                    yield from (it for it in self._entries_in(record) if it.step >= first_step)

    def _scan(self, file: BinaryIO) -> None:
        size, offset = os.fstat(file.fileno()).st_size, len(_MAGIC)
        file.seek(max(size - len(_MAGIC), len(_MAGIC)))
        self.complete = file.read() == _MAGIC
        while offset + _RECORD.size <= size:
            file.seek(offset)
            opcode, length = _RECORD.unpack(file.read(_RECORD.size))
            end = offset + _RECORD.size + length
            if opcode == Opcode.DATA_END:
                return
            # After a power cut, a file can end in zeros.
            if end > size or opcode == 0:
                break
            try:
                self._take(_record_at(file, offset), offset)
            except StateError:
                if self.complete or _has_more(file, end):
                    raise
                return
            offset = end
        if self.complete:
            raise StateError(f"it is damaged at byte {offset}, after step {self.steps}")

    def _take(self, record: bytes, offset: int) -> None:
        try:
            if record[0] in (Opcode.METADATA, Opcode.ATTACHMENT):
                self._keep(record[0], ReadDataStream(io.BytesIO(record[_RECORD.size :])))
            elif entries := self._entries_in(record):
                self._index(entries)
                self._spans.append(Span(offset, zlib.crc32(record), entries[-1].step))
        except _UNREADABLE as error:
            raise StateError(f"it is damaged at byte {offset} ({error})") from None

    def _keep(self, opcode: int, stream: ReadDataStream) -> None:
        if opcode == Opcode.ATTACHMENT:
            attachment = Attachment.read(stream)
            self.attachments[attachment.name] = attachment.data
            return
        record = Metadata.read(stream)
        if record.name.startswith("rollwalk") and record.metadata != signed(record.metadata):
            raise ValueError("the checksum of its metadata does not match")
        self.metadata[record.name] = {k: v for k, v in record.metadata.items() if k != "crc32"}

    def _index(self, entries: list[Entry]) -> None:
        for topic, step, data in entries:
            if topic == "hash" and step == self.steps + 1:
                self.steps = step
            elif topic == "hash":
                self.gap = True
            elif topic in ("snapshot", "world"):
                self.keyframes.append((step, topic))
            elif topic == "asset":
                self.assets.append(data)

    def _entries_in(self, record: bytes) -> list[Entry]:
        records = _unpacked(record[_RECORD.size :]) if record[0] == Opcode.CHUNK else record
        entries, at = [], 0
        while at < len(records):
            opcode, length = _RECORD.unpack_from(records, at)
            start, at = at + _RECORD.size, at + _RECORD.size + length
            if opcode == Opcode.MESSAGE:
                channel, step = _MESSAGE.unpack_from(records, start)
                if topic := self._topics.get(channel):
                    entries.append(Entry(topic, step, records[start + _MESSAGE.size : at]))
            elif opcode == Opcode.CHANNEL:
                found = Channel.read(ReadDataStream(io.BytesIO(records[start:at])))
                self._topics[found.id] = found.topic.removeprefix("/")
        return entries


def has_its_end(path: Path) -> bool:
    """A quick test that a file was closed, for when there are too many to read."""
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - len(_MAGIC), 1))
        return file.read() == _MAGIC


def indexed_outcome(path: Path) -> str | None:
    """As quick, since it follows the index and checks nothing. None if that leads to none."""
    with contextlib.suppress(OSError, *_UNREADABLE), path.open("rb") as file:
        for record in SeekingReader(file, record_size_limit=path.stat().st_size).iter_metadata():
            if record.name == OUTCOME_RECORD:
                return record.metadata.get("outcome")
    return None


def _record_at(file: BinaryIO, offset: int) -> bytes:
    """With its opcode and length; or as much of it as the file has."""
    file.seek(offset)
    head = file.read(_RECORD.size)
    return head + file.read(
        min(int.from_bytes(head[1:], "little"), os.fstat(file.fileno()).st_size)
    )


def _check_magic(start: bytes) -> None:
    if start.startswith(_MAGIC):
        return
    if _MAGIC.startswith(start):
        raise StateError("it is cut off before its first record" if start else "it is empty")
    if b"MCAP0" in start[:12]:
        raise StateError("it is damaged: it was copied or saved as text, which changed its bytes")
    if start.startswith(b"\x1f\x8b"):
        raise StateError("it is gzipped; unpack it first, as a recording is compressed already")
    raise StateError(f"it is {described(start) or 'some other kind of file'}, not a recording")


def _has_more(file: BinaryIO, offset: int) -> bool:
    file.seek(offset)
    return any(file.read(_RECORD.size))


def _unpacked(body: bytes) -> bytes:
    chunk = Chunk.read(ReadDataStream(io.BytesIO(body)))
    declared = zstandard.frame_content_size(chunk.data) if chunk.compression == "zstd" else 0
    if max(chunk.uncompressed_size, declared) > min(_MOST_RATIO * len(body), _LARGEST_CHUNK):
        raise ValueError("a chunk is too large")
    stream, size = get_chunk_data_stream(chunk, validate_crc=True)
    return stream.read(size)
