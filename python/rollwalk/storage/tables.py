"""The core's stored records as NumPy arrays, and their migration from an earlier layout.

A file carries the layout that it was written with, so each field can be found by its name.
"""

from __future__ import annotations

import functools
import json
import struct
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from rollwalk import _core
from rollwalk.errors import MALFORMED, StateError

Records: TypeAlias = NDArray[np.void]
# A record's size, and for each field its name, offset, size, storage and perhaps its own layout.
Layout: TypeAlias = list[Any]
# Each table's name and layout, in a block's order.
Layouts: TypeAlias = list[Any]

_NUMBERS = {"d": "<f8", "f": "<f4", "i": "<i4", "u": "u1"}
_BLOCK_HEAD = struct.Struct("<4sI8x")
_DIGEST_SIZE = 8
_MOST_GROWTH = 16


@functools.cache
def current_layouts() -> Layouts:
    """This version's, in the form that they have after a trip through JSON."""
    layouts: Layouts = json.loads(json.dumps(_core.table_layouts()))
    return layouts


def dtype_of(layout: Layout) -> np.dtype[np.void]:
    """The NumPy type of one record."""
    record_size, fields = layout
    formats = []
    for _, _, size, storage, inner in fields:
        item = dtype_of(inner) if storage == "V" else np.dtype(_NUMBERS[storage])
        formats.append(item if size == item.itemsize else (item, (size // item.itemsize,)))
    names, offsets = [field[0] for field in fields], [field[1] for field in fields]
    dtype: np.dtype[np.void] = np.dtype(
        {"names": names, "formats": formats, "offsets": offsets, "itemsize": record_size}
    )
    return dtype


def layout_of(dtype: np.dtype[np.void]) -> Layout:
    """The inverse of `dtype_of`, for a record that Python defines. Its arrays become flat."""
    fields = []
    for name, (field, offset, *_) in (dtype.fields or {}).items():
        inner = layout_of(field.base) if field.base.names else None
        storage = "V" if inner else {"f4": "f", "f8": "d", "i4": "i", "u4": "i"}[field.base.str[1:]]
        fields.append([name, offset, field.itemsize, storage, inner])
    return [dtype.itemsize, fields]


def split(block: bytes, layouts: Layouts) -> list[memoryview]:
    """The bytes of each of a block's tables."""
    _, table_count = _BLOCK_HEAD.unpack_from(block)
    counts = struct.unpack_from(f"<{table_count}I", block, _BLOCK_HEAD.size)
    parts, at = [], _BLOCK_HEAD.size + 4 * table_count
    for (_, (record_size, _)), count in zip(layouts, counts, strict=True):
        parts.append(memoryview(block)[at : at + record_size * count])
        at += -(-record_size * count // 4) * 4
    if at + _DIGEST_SIZE != len(block):
        raise ValueError("its tables do not add up")
    return parts


def count_in(block: bytes, place: int) -> int:
    """How many records the table in that place has."""
    return int(struct.unpack_from("<I", block, _BLOCK_HEAD.size + 4 * place)[0])


def unpack(block: bytes, layouts: Layouts) -> dict[str, Records]:
    """A block's tables by name, as read-only views of it."""
    parts = zip(layouts, split(block, layouts), strict=True)
    return {name: np.frombuffer(part, dtype_of(layout)) for (name, layout), part in parts}


def pack(tables: dict[str, Records]) -> bytes:
    """The block of tables that have this version's layouts. One that is left out is empty."""
    return _core.make_block(
        tuple(tables[name].tobytes() if name in tables else b"" for name, _ in current_layouts())
    )


def converted(old: Records, dtype: np.dtype[np.void]) -> Records:
    """Copies each field by name. A new one is zero, and an array that has grown ends in zeros."""
    # A layout that claims tiny records would have a small file fill the memory.
    if old.size * dtype.itemsize > max(_MOST_GROWTH * old.nbytes, 2**24):
        raise StateError("it is damaged: its records are far too small")
    new = np.zeros(old.shape, dtype)
    _copy_fields(old, new, "")
    return new


def _copy_fields(old: NDArray[Any], new: NDArray[Any], path: str) -> None:
    if old.dtype.names is None and old.dtype == new.dtype:
        new[...] = old
        return
    if old.dtype.names is None or new.dtype.names is None:
        raise StateError(f"it stores {path.rstrip('.')} in a way that this version cannot read")
    for name in old.dtype.names:
        if name not in new.dtype.names:
            raise StateError(f"it has {path}{name}, which this version does not know")
        if name != "fingerprint":  # it may have been worked out from other fields
            source, target = old[name], new[name]
            if source.ndim > old.ndim:
                target = target[..., : source.shape[-1]]
            elif target.ndim > new.ndim:
                target = target[..., 0]
            _copy_fields(source, target, f"{path}{name}.")


def migrated(block: bytes, layouts: Layouts) -> bytes:
    """A block that was written with `layouts`, in this version's."""
    if layouts == current_layouts():
        return block
    current = dict(current_layouts())
    try:
        tables = unpack(block, layouts)
        if unknown := tables.keys() - current.keys():
            raise StateError(f"it has {min(unknown)}, which this version does not know")
        return pack({name: converted(old, dtype_of(current[name])) for name, old in tables.items()})
    except StateError:
        raise
    except MALFORMED as error:
        raise StateError(f"it is damaged: it does not have the layout it says ({error})") from None
