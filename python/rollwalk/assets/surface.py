"""Triangles as arrays, on their way from a file to the core."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from rollwalk._types import Floats
from rollwalk.textures import Texture

Indices: TypeAlias = NDArray[np.int64]
Colors: TypeAlias = NDArray[np.uint8]

DEFAULT_COLOR = (184, 173, 158)


@dataclass(frozen=True, eq=False)
class Surface:
    """Vertices (N, 3), and the indices (M, 3) of each triangle's. The rest is how it looks.

    Attributes:
        colors: The sRGB (M, 3) of each triangle, for where no texture is drawn.
        normals: Of unit length (N, 3). Without them it is flat shaded.
        uvs: Places (N, 2) on a texture, from its top left corner.
        tint: Multiplies the texture.
    """

    vertices: Floats
    faces: Indices
    colors: Colors | None = None
    normals: Floats | None = None
    uvs: Floats | None = None
    texture: Texture | None = None
    tint: tuple[float, ...] = (1.0, 1.0, 1.0)

    @property
    def corners(self) -> Floats:
        """Of each triangle (M, 3, 3)."""
        return self.vertices[self.faces]

    @property
    def bounds(self) -> Floats:
        """The low and high corners (2, 3) of its box."""
        used = self.vertices[np.bincount(self.faces.ravel(), minlength=len(self.vertices)) > 0]
        return np.array([used.min(axis=0), used.max(axis=0)])

    @property
    def crosses(self) -> Floats:
        """Each triangle's normal (M, 3), times twice its area."""
        first, second, third = self.corners.swapaxes(0, 1)
        return np.cross(second - first, third - first)

    def transformed(self, matrix: Floats) -> Surface:
        """By a (3, 3) matrix, or a (4, 4) one that also shifts it."""
        shift = matrix[:3, 3] if len(matrix) == 4 else 0.0
        linear, normals = matrix[:3, :3], self.normals
        if normals is not None:
            normals = unit_vectors(normals @ np.linalg.pinv(linear))
        return replace(self, vertices=self.vertices @ linear.T + shift, normals=normals)

    def welded(self) -> Surface:
        """With one vertex for those that single precision cannot tell apart, and none unused."""
        used, faces = np.unique(self.faces, return_inverse=True)
        columns = [it[used] for it in (self.vertices, self.normals, self.uvs) if it is not None]
        rows, places = _unique_rows(np.hstack(columns).astype(np.float32) + np.float32(0))
        rows = rows.astype(float)
        return replace(
            self,
            vertices=rows[:, :3],
            faces=places[faces].reshape(-1, 3),
            normals=None if self.normals is None else rows[:, 3:6],
            uvs=None if self.uvs is None else rows[:, -2:],
        )


def unit_vectors(vectors: Floats) -> Floats:
    """Of vectors (N, 3). Those with no direction point up."""
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    is_sound = np.isfinite(lengths) & (lengths > 1e-30)
    return np.where(is_sound, vectors / np.where(is_sound, lengths, 1), (0.0, 0.0, 1.0))


def _unique_rows(rows: NDArray[Any]) -> tuple[NDArray[Any], Indices]:
    """As np.unique along the first axis, in a fraction of the time."""
    order = np.lexsort(rows.T)
    is_new = np.r_[True, (rows[order[1:]] != rows[order[:-1]]).any(axis=1)]
    places = np.empty(len(rows), np.int64)
    places[order] = np.cumsum(is_new) - 1
    return rows[order[is_new]], places


def distinct_faces(faces: Indices) -> Indices:
    """Files often give a face twice, once for each side."""
    return _unique_rows(np.sort(faces, axis=1))[0]


def joined(surfaces: Sequence[Surface]) -> Surface:
    """All as one. If any has colours, those that have none get the default.

    It has normals or uvs if all do, and the first one's texture.
    """
    starts = np.cumsum([0] + [len(surface.vertices) for surface in surfaces])
    colors = [
        np.full((len(it.faces), 3), DEFAULT_COLOR, np.uint8) if it.colors is None else it.colors
        for it in surfaces
    ]
    return Surface(
        np.concatenate([surface.vertices for surface in surfaces]),
        np.concatenate([it.faces + start for it, start in zip(surfaces, starts, strict=False)]),
        np.concatenate(colors) if any(it.colors is not None for it in surfaces) else None,
        _of_all([it.normals for it in surfaces]),
        _of_all([it.uvs for it in surfaces]),
        surfaces[0].texture,
        surfaces[0].tint,
    )


def _of_all(arrays: list[Floats | None]) -> Floats | None:
    given = [array for array in arrays if array is not None]
    return np.concatenate(given) if len(given) == len(arrays) else None


def joined_by_look(surfaces: Sequence[Surface]) -> list[Surface]:
    """As few as can each be drawn in one go."""
    groups: dict[object, list[Surface]] = {}
    for it in surfaces:
        groups.setdefault((it.texture, it.tint, it.normals is None, it.uvs is None), []).append(it)
    return list(map(joined, groups.values()))
