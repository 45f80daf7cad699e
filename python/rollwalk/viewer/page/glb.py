"""Packs coloured triangles as binary glTF, the one form in which viser takes them."""

from __future__ import annotations

import json
import struct

import numpy as np
from numpy.typing import NDArray

_FLOAT = 5126


def glb_of(corners: NDArray[np.float32], colors: NDArray[np.float64]) -> bytes:
    """Triangles (T, 3, 3) that are flat, matt and two-sided, each of a linear colour (T, 3)."""
    positions = corners.reshape(-1, 3).astype("<f4")
    data = positions.tobytes() + np.repeat(colors, 3, axis=0).astype("<f4").tobytes()
    size = len(data) // 2
    vectors = {"componentType": _FLOAT, "type": "VEC3", "count": len(positions)}
    bounds = {"min": positions.min(axis=0).tolist(), "max": positions.max(axis=0).tolist()}
    description = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "COLOR_0": 1}, "material": 0}]}],
        "materials": [{"doubleSided": True, "pbrMetallicRoughness": {"metallicFactor": 0}}],
        "accessors": [{"bufferView": 0, **vectors, **bounds}, {"bufferView": 1, **vectors}],
        "bufferViews": [{"buffer": 0, "byteOffset": at, "byteLength": size} for at in (0, size)],
        "buffers": [{"byteLength": len(data)}],
    }
    text = json.dumps(description).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text
    chunks += struct.pack("<I4s", len(data), b"BIN") + data
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks
