"""Packs arrays into one of the core's assets. csrc/assets/asset.h gives the layout."""

import struct
from typing import Any, Literal, TypeAlias, get_args

import numpy as np
from numpy.typing import NDArray

from rollwalk import _core

Kind: TypeAlias = Literal["mesh", "hull", "texture", "skin", "bundle"]

_FORMAT = b"RWA1"
# In the order of rw_section. Each item of a section is one row of its array.
_SECTIONS = {
    "vertices": "<f4",
    "triangles": "<u4",
    "colors": "u1",
    "solid": "<u4",
    "coarse": "<u4",
    "normals": "<f4",
    "uvs": "<f4",
    "sides": "<u4",
    "texels": "u1",
    "influences": "u1",
    "parts": "u1",
    "notes": "<u4",
    "member_sizes": "<u4",
    "members": "<u4",
}


def make_asset(kind: Kind, **given: NDArray[Any] | None) -> object:
    """The core checks it."""
    return _core.make_asset(make_block(kind, **given))


def make_block(kind: Kind, **given: NDArray[Any] | None) -> bytes:
    """It ends with the last section that is named."""
    names = list(_SECTIONS)[: 1 + max(map(list(_SECTIONS).index, given))]
    arrays = [
        np.asarray(() if given.get(name) is None else given[name], _SECTIONS[name])
        for name in names
    ]
    header = (get_args(Kind).index(kind), len(arrays), *map(len, arrays))
    block = [_FORMAT, struct.pack(f"<{len(header)}I", *header)]
    for array in arrays:
        block += [array.tobytes(), bytes(-array.nbytes % 4)]
    return b"".join(block)
