"""Packs models as binary glTF, the one form in which viser takes colours and textures."""

from __future__ import annotations

import functools
import io
import json
import struct
from collections.abc import Sequence
from typing import Any

import numpy as np
from PIL import Image

from rollwalk.viewer.page import models
from rollwalk.viewer.page.models import Array, Model, Picture

_COMPONENTS = {"int8": 5120, "uint8": 5121, "uint16": 5123, "uint32": 5125, "float32": 5126}

# A picture with no more pixels than this is sent exactly. It may be a palette.
_MOST_EXACT_PIXELS = 128 * 128

# Colours in a browser's scene are linear, and ours are sRGB.
_LEVELS = np.arange(256) / 255
LINEAR = np.where(_LEVELS <= 0.04045, _LEVELS / 12.92, ((_LEVELS + 0.055) / 1.055) ** 2.4)
_LINEAR_WORDS = np.round(65535 * LINEAR).astype(np.uint16)


def glb_of(parts: Sequence[Model], bone_count: int = 0) -> bytes:
    """Coated models, matt and two-sided. Those that share a picture are drawn in one call."""
    groups: dict[Picture | None, list[Model]] = {}
    for part in parts:
        groups.setdefault(part.picture, []).append(part)
    file = _File()
    primitives = [file.primitive(group, picture) for picture, group in groups.items()]
    nodes: list[dict[str, Any]] = [{"mesh": file.add("meshes", {"primitives": primitives})}]
    if bone_count:
        nodes[0]["skin"] = file.add("skins", {"joints": list(range(1, bone_count + 1))})
    file.lists["nodes"] = nodes + [{}] * bone_count
    file.add("scenes", {"nodes": list(range(bone_count + 1))})
    return file.packed()


def _attributes(model: Model) -> tuple[dict[str, Array], Array]:
    """Those of its vertices, and its triangles."""
    assert model.colors is not None
    if len(model.colors) > 1 or model.normals is None:
        model = models.taken_apart(model)
    assert model.colors is not None and model.normals is not None
    count = len(model.vertices)
    colors = np.full((count, 4), 65535, np.uint16)
    colors[:, :3] = np.repeat(_LINEAR_WORDS[model.colors], count // len(model.colors), axis=0)
    # viser would replace any NORMAL with its own, so page.js puts these in its place.
    normals = np.zeros((count, 4), np.int8)
    normals[:, :3] = np.round(127 * model.normals)
    found = {"POSITION": model.vertices.astype("f4"), "_NORMAL": normals, "COLOR_0": colors}
    if model.uvs is not None:
        found["TEXCOORD_0"] = model.uvs.astype("f4")
    if model.influences is not None:
        found["JOINTS_0"] = model.influences[:, 0].astype(np.uint16)
        found["WEIGHTS_0"] = model.influences[:, 1].astype(np.uint8)
    return found, model.triangles


@functools.lru_cache(maxsize=32)
def _encoded(picture: Picture) -> tuple[bytes, str]:
    width, height, texels = picture
    image, file = Image.frombytes("RGB", (width, height), texels, "raw", "RGBX"), io.BytesIO()
    kind = "png" if width * height <= _MOST_EXACT_PIXELS else "jpeg"
    image.save(file, kind, quality=90)
    return file.getvalue(), f"image/{kind}"


class _File:
    def __init__(self) -> None:
        self.lists: dict[str, list[Any]] = {}
        self._data = bytearray()

    def add(self, kind: str, entry: dict[str, Any]) -> int:
        self.lists.setdefault(kind, []).append(entry)
        return len(self.lists[kind]) - 1

    def primitive(self, parts: list[Model], picture: Picture | None) -> dict[str, Any]:
        attributes, triangles = zip(*map(_attributes, parts), strict=True)
        starts = np.cumsum([0, *(len(each["POSITION"]) for each in attributes)])
        indices = np.concatenate([it + at for it, at in zip(triangles, starts[:-1], strict=True)])
        return {
            "attributes": {
                name: self._accessor(np.concatenate([each[name] for each in attributes]), name)
                for name in attributes[0]
            },
            "indices": self._accessor(indices.astype("u2" if starts[-1] < 65535 else "u4").ravel()),
            "material": self._material(picture),
        }

    def packed(self) -> bytes:
        buffers = [{"byteLength": len(self._data)}]
        text = json.dumps({"asset": {"version": "2.0"}, "buffers": buffers, **self.lists}).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text
        chunks += struct.pack("<I4s", len(self._data), b"BIN") + self._data
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks

    def _view(self, data: bytes) -> int:
        view = {"buffer": 0, "byteOffset": len(self._data), "byteLength": len(data)}
        self._data += data + bytes(-len(data) % 4)
        return self.add("bufferViews", view)

    def _accessor(self, array: Array, name: str = "") -> int:
        accessor = {
            "bufferView": self._view(array.tobytes()),
            "componentType": _COMPONENTS[array.dtype.name],
            "type": f"VEC{array.shape[1]}" if array.ndim > 1 else "SCALAR",
            "count": len(array),
            "normalized": name in ("_NORMAL", "COLOR_0", "WEIGHTS_0"),
        }
        if name == "POSITION":
            accessor |= {"min": array.min(axis=0).tolist(), "max": array.max(axis=0).tolist()}
        return self.add("accessors", accessor)

    def _material(self, picture: Picture | None) -> int:
        surface: dict[str, Any] = {"metallicFactor": 0}
        if picture is not None:
            data, kind = _encoded(picture)
            image = self.add("images", {"bufferView": self._view(data), "mimeType": kind})
            surface["baseColorTexture"] = {"index": self.add("textures", {"source": image})}
        return self.add("materials", {"doubleSided": True, "pbrMetallicRoughness": surface})
