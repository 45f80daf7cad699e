"""The bytes of a saved world. docs/state.md gives the format."""

from __future__ import annotations

import hashlib
import json
import struct
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from rollwalk._files import PIECE_SIZE, described, joined
from rollwalk.errors import MALFORMED, StateError
from rollwalk.storage import tables

FORMAT = 2
MOST_BYTES = 2**30

# As in a PNG, the odd bytes show whether something has treated the file as text.
_MAGIC = b"\x89RWW\r\n\x1a\n"
_HEAD = struct.Struct("<8sIQ")
_LENGTH = struct.Struct("<I")
_CHECKSUM_SIZE = hashlib.sha256().digest_size


@dataclass(frozen=True)
class Stored:
    """A whole world in this version's layout, and what Python keeps beside the core."""

    block: bytes
    notes: dict[str, Any]


def encode(block: bytes, notes: dict[str, Any], layouts: tables.Layouts | None = None) -> bytes:
    """`layouts` are those of the block; by default, this version's."""
    text = json.dumps({**notes, "layouts": layouts or tables.current_layouts()}).encode()
    if len(text) + len(block) > MOST_BYTES:
        raise StateError(
            f"the world is larger than the {MOST_BYTES // 2**20} MiB that a file holds"
        )
    packed = zlib.compress(_LENGTH.pack(len(text)) + text + block, 1)
    data = _HEAD.pack(_MAGIC, FORMAT, len(packed)) + packed
    return data + hashlib.sha256(data).digest()


def decode(data: bytes) -> Stored:
    """Raises StateError, with words that follow the file's name."""
    contents = _inflate(_checked_payload(data))
    try:
        (length,) = _LENGTH.unpack_from(contents)
        notes = json.loads(contents[_LENGTH.size : _LENGTH.size + length])
        layouts = notes["layouts"]
    except MALFORMED as error:
        raise StateError(f"it is damaged: its description cannot be read ({error})") from None
    return Stored(tables.migrated(contents[_LENGTH.size + length :], layouts), notes)


def _checked_payload(data: bytes) -> bytes:
    if not data.startswith(_MAGIC):
        raise StateError(_what_else(data))
    if len(data) < _HEAD.size:
        raise StateError(f"it is cut off after {len(data)} bytes")
    _, version, size = _HEAD.unpack_from(data)
    end = _HEAD.size + size
    if version > FORMAT:
        raise StateError(
            f"it has the newer format version {version}, and this rollwalk reads up to {FORMAT}; "
            "upgrade rollwalk"
        )
    if len(data) < end + _CHECKSUM_SIZE:
        raise StateError(
            f"it is cut off or damaged: it has {len(data)} bytes of {end + _CHECKSUM_SIZE}"
        )
    if hashlib.sha256(data[:end]).digest() != data[end:]:
        raise StateError("it is damaged: its checksum does not match")
    return data[_HEAD.size : end]


def _what_else(data: bytes) -> str:
    if _MAGIC.startswith(data):
        return f"it is cut off after {len(data)} bytes" if data else "it is empty"
    if b"RWW" in data[:10]:
        return "it is damaged: it was copied or saved as text, which changed its bytes"
    return f"it is {described(data) or 'some other kind of file'}, not a saved world"


def _inflate(packed: bytes) -> bytes:
    def pieces() -> Iterator[bytes]:
        stream = zlib.decompressobj()
        for start in range(0, len(packed), PIECE_SIZE):
            rest = packed[start : start + PIECE_SIZE]
            while not stream.eof and (piece := stream.decompress(rest, PIECE_SIZE)):
                rest = stream.unconsumed_tail
                yield piece
        if not stream.eof:
            raise StateError("it is damaged: its compressed part stops short")

    try:
        contents = joined(pieces, MOST_BYTES + _LENGTH.size, can_repeat=True)
    except zlib.error as error:
        raise StateError(f"it is damaged: {error}") from None
    if contents is None:
        raise StateError(f"it is damaged, or holds more than {MOST_BYTES // 2**20} MiB")
    return contents
