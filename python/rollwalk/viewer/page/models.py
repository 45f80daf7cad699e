"""The triangles that a browser draws items with. A primitive's fit the cube from -1 to 1."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

_SEGMENTS = 24


Array: TypeAlias = NDArray[Any]

# A texture's width and height, and its texels, of four bytes each.
Picture: TypeAlias = tuple[int, int, bytes]


class Model(NamedTuple):
    """Vertices (V, 3) and triangles (T, 3).

    Attributes:
        colors: In sRGB, for each triangle (T, 3) or for all of them (1, 3). They tint a picture.
        normals: Of unit length (V, 3). Without them it is flat shaded.
        uvs: Places on the picture (V, 2).
        influences: The bones that each vertex follows, and their weights out of 255 (V, 2, 4).
    """

    vertices: Array
    triangles: Array
    colors: Array | None = None
    normals: Array | None = None
    uvs: Array | None = None
    influences: Array | None = None
    picture: Picture | None = None


_FORMS = (("f4", 3), ("u4", 3), ("u1", 3), ("f4", 3), ("f4", 2), ("u1", (2, 4)))
_OF_VERTICES = ("vertices", "normals", "uvs", "influences")


def unpacked(*arrays: bytes | None) -> Model:
    """One of the core's meshes."""
    fields: list[Any] = [
        data and np.frombuffer(data, form) for data, form in zip(arrays, _FORMS, strict=True)
    ]
    return Model(*fields)


def _remade(model: Model, triangles: Array, change: Callable[[Array], Array]) -> Model:
    """With the same change to each array that has a row for each vertex."""
    arrays = {name: getattr(model, name) for name in _OF_VERTICES}
    changed: dict[str, Any] = {name: change(it) for name, it in arrays.items() if it is not None}
    return model._replace(triangles=triangles, **changed)


def _unit(vectors: Array) -> Array:
    lengths: Array = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return vectors / np.maximum(lengths, 1e-30)


def _facings(model: Model) -> Array:
    first, second, third = np.moveaxis(model.vertices[model.triangles], 1, 0)
    return _unit(np.cross(second - first, third - first))


def stretched(model: Model, factors: Array) -> Model:
    """Along each axis."""
    normals = None if model.normals is None else _unit(model.normals / factors)
    return model._replace(vertices=model.vertices * factors, normals=normals)


def taken_apart(model: Model) -> Model:
    """With three vertices for each triangle, which have its normal unless they had their own."""
    corners = model.triangles.ravel()
    apart = _remade(model, np.arange(len(corners)).reshape(-1, 3), lambda array: array[corners])
    is_flat = model.normals is None
    return apart._replace(normals=np.repeat(_facings(model), 3, axis=0)) if is_flat else apart


def mapped_flat(model: Model, offset: Array, size: float) -> Model:
    """With the uvs that csrc/render/draw_list.h gives what has none. Vertices part at seams."""
    axes = np.abs(_facings(model)).argmax(axis=1)
    kinds, triangles = np.unique(3 * model.triangles + axes[:, None], return_inverse=True)
    parted = _remade(model, triangles.reshape(-1, 3), lambda array: array[kinds // 3])
    places = parted.vertices / size + offset / size % 1
    across = np.array([(1, 2), (0, 2), (0, 1)])[kinds % 3]
    return parted._replace(uvs=np.take_along_axis(places, across, axis=1))


def cut(model: Model, plane: Sequence[float]) -> Model:
    """What is below a plane, which is an upward unit vector and a level along it."""
    heights = model.vertices @ np.array(plane[:3], np.float32) - np.float32(plane[3])
    is_above = heights[model.triangles] > 0
    above = is_above.sum(axis=1)
    if not above.any():
        return model
    origins, crossed = [np.flatnonzero(above == 0)], np.flatnonzero(above % 3)
    # The corner that is alone on its side comes first. A new vertex lies on each edge from it.
    alone = np.argmax(is_above[crossed] == (above[crossed, None] == 1), axis=1)
    corners = model.triangles[crossed[:, None], (alone[:, None] + np.arange(3)) % 3]
    starts, ends = np.repeat(corners[:, 0], 2), corners[:, 1:].ravel()
    shares = (heights[starts] / (heights[starts] - heights[ends]))[:, None]
    five = np.hstack([corners, len(heights) + np.arange(len(ends)).reshape(-1, 2)])
    pieces = [model.triangles[origins[0]]]
    for count, triangle in ((1, [3, 1, 2]), (1, [3, 2, 4]), (2, [0, 3, 4])):
        pieces.append(five[above[crossed] == count][:, triangle])
        origins.append(crossed[above[crossed] == count])
    if model.colors is not None and len(model.colors) > 1:
        model = model._replace(colors=model.colors[np.concatenate(origins)])
    return _remade(
        model,
        np.concatenate(pieces),
        lambda array: np.vstack([array, array[starts] + shares * (array[ends] - array[starts])]),
    )


def box() -> Model:
    """A cube."""
    corners = np.array([[x, y, z] for z in (-1, 1) for y in (-1, 1) for x in (-1, 1)], np.float32)
    faces = [(0, 4, 6, 2), (1, 3, 7, 5), (0, 1, 5, 4), (2, 6, 7, 3), (0, 2, 3, 1), (4, 5, 7, 6)]
    return Model(corners, np.array(faces, np.uint32)[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3))


def sphere() -> Model:
    """Its equator has the corners of the cylinder's rim, so that the two make a capsule."""
    return capsule(1.0, 1.0)


def capsule(radius: float, half_length: float) -> Model:
    """Along Z, at its own size."""
    shaft, profile = half_length - radius, []
    for angle in np.linspace(0, np.pi / 2, _SEGMENTS // 4 + 1):
        across, up = round(np.cos(angle), 6), np.sin(angle)
        profile.append((radius * across, shaft + radius * up, across, up))
    below = [(out, -height, across, -up) for out, height, across, up in reversed(profile)]
    return _turned([below + (profile if shaft > 0 else profile[1:])])


def cylinder() -> Model:
    """Along Z."""
    bottom, top = [(0, -1, 0, -1), (1, -1, 0, -1)], [(1, 1, 0, 1), (0, 1, 0, 1)]
    return _turned([bottom, [(1, -1, 1, 0), (1, 1, 1, 0)], top])


def _turned(profiles: Sequence[Sequence[Sequence[float]]]) -> Model:
    """Sweeps lists of (radius, height), each with its normal, about Z. They meet at edges."""
    angles = np.arange(_SEGMENTS) * (2 * np.pi / _SEGMENTS)
    vertices: list[Sequence[float]] = []
    triangles: list[list[int]] = []
    for profile in profiles:
        rings = []
        for radius, height, across, up in profile:
            rings.append(len(vertices) + np.arange(_SEGMENTS) * (radius > 0))
            around = [(math.cos(it), math.sin(it)) for it in (angles if radius > 0 else [0.0])]
            vertices += [
                (radius * x, radius * y, height, across * x, across * y, up) for x, y in around
            ]
        for below, above in pairwise(rings):
            quads = np.stack([below, np.roll(below, -1), np.roll(above, -1), above], axis=1)
            halves = quads[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3).tolist()
            triangles += [corners for corners in halves if len(set(corners)) == 3]
    table = np.array(vertices, np.float32)
    return Model(table[:, :3].copy(), np.array(triangles, np.uint32), normals=table[:, 3:])
