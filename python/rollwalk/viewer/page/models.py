"""The triangles that a browser draws items with. A primitive's fit the cube from -1 to 1."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

_SEGMENTS = 20


class Model(NamedTuple):
    """Vertices (V, 3), triangles (T, 3), and perhaps a colour (T, 3) in sRGB for each."""

    vertices: NDArray[np.float32]
    triangles: NDArray[np.uint32]
    colors: NDArray[np.uint8] | None = None
    is_smooth: bool = False


def unpacked(vertices: bytes, triangles: bytes, colors: bytes | None) -> Model:
    """One of the core's meshes."""
    return Model(
        np.frombuffer(vertices, np.float32).reshape(-1, 3),
        np.frombuffer(triangles, np.uint32).reshape(-1, 3),
        None if colors is None else np.frombuffer(colors, np.uint8).reshape(-1, 3),
    )


def cut(model: Model, plane: Sequence[float]) -> Model:
    """What is below a plane, which is an upward unit vector and a level along it."""
    corners = model.vertices[model.triangles]
    heights = corners @ np.array(plane[:3], np.float32) - np.float32(plane[3])
    is_above = heights > 0
    above = is_above.sum(axis=1)
    if not above.any():
        return model
    pieces, origins = [corners[above == 0]], [np.flatnonzero(above == 0)]
    for count in (1, 2):
        rows = np.flatnonzero(above == count)
        # The corner that is alone on its side comes first.
        order = (np.argmax(is_above[rows] == (count == 1), axis=1)[:, None] + np.arange(3)) % 3
        points, levels = corners[rows[:, None], order], heights[rows[:, None], order]
        shares = levels[:, :1] / (levels[:, :1] - levels[:, 1:])
        crossings = points[:, :1] + shares[..., None] * (points[:, 1:] - points[:, :1])
        five = np.concatenate([points, crossings], axis=1)
        for triangle in [(3, 1, 2), (3, 2, 4)] if count == 1 else [(0, 3, 4)]:
            pieces.append(five[:, triangle])
            origins.append(rows)
    vertices = np.concatenate(pieces).reshape(-1, 3)
    colors = None if model.colors is None else model.colors[np.concatenate(origins)]
    return Model(vertices, np.arange(len(vertices), dtype=np.uint32).reshape(-1, 3), colors)


def box() -> Model:
    """A cube."""
    corners = np.array([[x, y, z] for z in (-1, 1) for y in (-1, 1) for x in (-1, 1)], np.float32)
    faces = [(0, 4, 6, 2), (1, 3, 7, 5), (0, 1, 5, 4), (2, 6, 7, 3), (0, 2, 3, 1), (4, 5, 7, 6)]
    return Model(corners, np.array(faces, np.uint32)[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3))


def sphere() -> Model:
    """Its equator has the corners of the cylinder's rim, so that the two make a capsule."""
    latitudes = np.linspace(-np.pi / 2, np.pi / 2, _SEGMENTS // 2 + 1)
    return _turned([list(zip(np.cos(latitudes).round(6), np.sin(latitudes), strict=True))])


def cylinder() -> Model:
    """Along Z."""
    return _turned([[(0, -1), (1, -1)], [(1, -1), (1, 1)], [(1, 1), (0, 1)]])


def _turned(profiles: list[list[tuple[float, float]]]) -> Model:
    """Sweeps lists of (radius, height) about Z. Each is smooth, with an edge where they meet."""
    angles = np.arange(_SEGMENTS) * (2 * np.pi / _SEGMENTS)
    vertices: list[tuple[float, float, float]] = []
    triangles: list[list[int]] = []
    for profile in profiles:
        rings = []
        for radius, height in profile:
            rings.append(len(vertices) + np.arange(_SEGMENTS) * (radius > 0))
            around = angles if radius > 0 else [0.0]
            vertices += [(radius * np.cos(it), radius * np.sin(it), height) for it in around]
        for below, above in pairwise(rings):
            quads = np.stack([below, np.roll(below, -1), np.roll(above, -1), above], axis=1)
            halves = quads[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3).tolist()
            triangles += [corners for corners in halves if len(set(corners)) == 3]
    return Model(np.array(vertices, np.float32), np.array(triangles, np.uint32), is_smooth=True)
