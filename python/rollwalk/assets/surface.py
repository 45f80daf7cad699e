"""Triangles as arrays, on their way from a file to the core."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from rollwalk._types import Floats

Indices: TypeAlias = NDArray[np.int64]
Colors: TypeAlias = NDArray[np.uint8]

DEFAULT_COLOR = (184, 173, 158)


@dataclass(frozen=True, eq=False)
class Surface:
    """Vertices (N, 3), the indices (M, 3) of each triangle's, and perhaps its sRGB (M, 3)."""

    vertices: Floats
    faces: Indices
    colors: Colors | None = None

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
        return Surface(self.vertices @ matrix[:3, :3].T + shift, self.faces, self.colors)

    def welded(self) -> Surface:
        """With one vertex for those that single precision cannot tell apart, and none unused."""
        used, faces = np.unique(self.faces, return_inverse=True)
        vertices, places = _unique_rows(self.vertices[used].astype(np.float32) + np.float32(0))
        return Surface(vertices.astype(float), places[faces].reshape(-1, 3), self.colors)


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
    """All as one. If any has colours, those that have none get the default."""
    starts = np.cumsum([0] + [len(surface.vertices) for surface in surfaces])
    colors = [
        np.full((len(it.faces), 3), DEFAULT_COLOR, np.uint8) if it.colors is None else it.colors
        for it in surfaces
    ]
    return Surface(
        np.concatenate([surface.vertices for surface in surfaces]),
        np.concatenate([it.faces + start for it, start in zip(surfaces, starts, strict=False)]),
        np.concatenate(colors) if any(it.colors is not None for it in surfaces) else None,
    )
