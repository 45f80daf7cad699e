"""A glTF or VRM file's description, and the arrays and pictures that it holds.

trimesh, which reads other meshes, drops skins, so avatars have a reader of their own.
"""

from __future__ import annotations

import base64
import struct
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rollwalk import _files
from rollwalk._types import Floats
from rollwalk.assets import mesh_files

_COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}

# A few bytes can ask for a huge array of zeros, or for the same array again and again.
_MOST_NUMBERS = 60_000_000


class GltfFile(mesh_files.MeshFile):
    """Any part of a damaged one may raise what Python does for a wrong type, key or value."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        kind = mesh_files.FORMATS[".glb"]
        data = _files.read_bytes(path, kind, mesh_files.MOST_BYTES, self.fail)
        if not data.strip():
            self.fail("is empty")
        data, self._binary = self._checked_gltf(data), memoryview(b"")
        if data.startswith(b"glTF"):
            end = 20 + struct.unpack_from("<I", data, 12)[0]
            data, self._binary = data[20:end], memoryview(data)[end + 8 :]
        self.tree: dict[str, Any] = mesh_files.parsed_gltf(data)
        self._buffers: dict[int, memoryview] = {}
        self._arrays: dict[int, NDArray[Any]] = {}
        self._numbers_left, self._bytes_left = _MOST_NUMBERS, mesh_files.MOST_BYTES

    def item(self, kind: str, index: object) -> Any:
        """An entry of one of the file's lists, such as "nodes"."""
        items = self.tree.get(kind, [])
        if type(index) is not int or not 0 <= index < len(items):
            self.fail(f"is damaged: it refers to {kind}[{index!r:.20}], and has {len(items)}")
        return items[index]

    def spend(self, numbers: int) -> None:
        """Counts work towards the limit."""
        self._numbers_left -= numbers
        if self._numbers_left < 0:
            self.fail(f"has more than {_MOST_NUMBERS:,} numbers in its meshes; decimate it")

    def integers(self, index: int, rows: NDArray[Any] | slice = slice(None)) -> NDArray[np.int64]:
        """Some rows (N, width) of an accessor of whole numbers."""
        array = self._rows(index, rows)
        if array.dtype.kind == "f":
            self.fail(f"is damaged: accessors[{index}] must hold whole numbers")
        return array.astype(np.int64)

    def floats(self, index: int, rows: NDArray[Any] | slice = slice(None)) -> Floats:
        """Some rows (N, width) of any accessor."""
        array = self._rows(index, rows)
        if not np.isfinite(array).all():
            self.fail(f"is damaged: accessors[{index}] has a number that is not finite")
        if array.dtype.kind != "f" and self.item("accessors", index).get("normalized"):
            return np.asarray(np.maximum(array / np.iinfo(array.dtype).max, -1.0))
        return array.astype(np.float64)

    def picture_bytes(self, index: int) -> bytes | None:
        """None if it is in another file, which is missing."""
        image = self.item("images", index)
        if "uri" in image:
            return self._fetch(image["uri"])
        return bytes(self._view(image["bufferView"]))

    def _rows(self, index: int, rows: NDArray[Any] | slice) -> NDArray[Any]:
        accessor = self.item("accessors", index)
        if index not in self._arrays:
            self._arrays[index] = self._decode(accessor)
        array = self._arrays[index][rows]
        self.spend(array.size)
        return array

    def _decode(self, accessor: dict[str, Any]) -> NDArray[Any]:
        component = accessor["componentType"]
        shape = _natural(accessor["count"]), _WIDTHS[accessor["type"]]
        if "bufferView" in accessor:
            array = self._strided(accessor, component, shape)
        else:
            array = np.broadcast_to(np.zeros((), _COMPONENTS[component]), shape)
        if "sparse" in accessor or "bufferView" not in accessor:
            self.spend(array.size)
        if sparse := accessor.get("sparse"):
            count, indices = _natural(sparse["count"]), sparse["indices"]
            rows = self._strided(indices, indices["componentType"], (count, 1))[:, 0]
            self.spend(count)
            array = array.copy()
            array[rows] = self._strided(sparse["values"], component, (count, shape[1]))
        return array

    def _strided(self, place: Any, component: int, shape: tuple[int, int]) -> NDArray[Any]:
        dtype, view = np.dtype(_COMPONENTS[component]), self._view(place["bufferView"])
        size, start = shape[1] * dtype.itemsize, _natural(place.get("byteOffset", 0))
        stride = _natural(self.item("bufferViews", place["bufferView"]).get("byteStride") or size)
        if stride < size or start + (shape[0] - 1) * stride + size > len(view):
            self.fail(f"is damaged: an array does not fit bufferViews[{place['bufferView']}]")
        return np.ndarray(shape, dtype, view, start, (stride, dtype.itemsize))

    def _view(self, index: int) -> memoryview:
        view = self.item("bufferViews", index)
        start, size = _natural(view.get("byteOffset", 0)), _natural(view["byteLength"])
        data = self._buffer(view["buffer"])[start : start + size]
        if len(data) < size:
            self.fail(f"is cut off, or damaged: bufferViews[{index}] ends beyond its buffer")
        return data

    def _buffer(self, index: int) -> memoryview:
        uri = self.item("buffers", index).get("uri")
        if uri is not None and index not in self._buffers:
            data = self._fetch(uri)
            if data is None:
                self.fail(f"names {uri!r:.200}, which is not in its folder")
            self._buffers[index] = memoryview(data)
        return self._buffers.get(index, self._binary)

    def _fetch(self, uri: str) -> bytes | None:
        """Only from the avatar's own folder, as what is read ends up in recordings."""
        if uri.startswith("data:"):
            return base64.b64decode(uri.partition(",")[2])
        folder = self.path.parent.absolute()
        for name in (uri, uri.replace("\\", "/").rpartition("/")[2]):
            path = mesh_files.find_file(folder, name) if len(name) < 250 else None
            if path is not None and _is_inside(path, folder):
                self._bytes_left -= path.stat().st_size
                if self._bytes_left < 0:
                    self.fail(f"names files of more than {mesh_files.MOST_BYTES // 2**20} MiB")
                return path.read_bytes()
        return None


def _is_inside(path: Path, folder: Path) -> bool:
    return path.is_relative_to(folder) and ".." not in path.relative_to(folder).parts


def _natural(number: object) -> int:
    if type(number) is not int or number < 0:
        raise ValueError(f"{number!r:.20} is not a count")
    return number


def numbers(values: object, count: int) -> Floats:
    """A list from the description, which must have this many finite numbers."""
    array = np.array(values, dtype=np.float64)
    if array.shape != (count,) or not np.isfinite(array).all():
        raise ValueError(f"{values!r:.80} is not {count} finite numbers")
    return array
