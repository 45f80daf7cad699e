"""A user's mesh."""

from __future__ import annotations

import dataclasses
import functools
import reprlib
from collections.abc import Callable, Sequence
from typing import Any, Literal, NoReturn, TypeAlias, get_args

import numpy as np
from numpy.typing import ArrayLike

from rollwalk import _checks, _files
from rollwalk._extras import imported
from rollwalk._types import Floats
from rollwalk.assets import blocks, hulls, reading
from rollwalk.assets.mesh_files import MeshFile
from rollwalk.assets.reading import Node, Scale, Up
from rollwalk.assets.surface import Indices, Surface, joined, joined_by_look, unit_vectors
from rollwalk.shapes import Part

Collision: TypeAlias = Literal["triangles", "hull", "decompose", "none"]
COLLISIONS: tuple[Collision, ...] = get_args(Collision)

# Metres. A file that holds something larger is more likely to be in another unit.
LARGEST_THING = 20.0
USUAL_THING = 0.2


def _refuse(problem: str) -> NoReturn:
    raise ValueError(f"the mesh {problem}")


def _for_each_vertex(values: ArrayLike, name: str, shape: Surface, width: int) -> Floats:
    array = np.array(values, dtype=float)
    if array.shape != (len(shape.vertices), width) or not (np.abs(array) <= 1e5).all():
        _refuse(f"needs {name} of shape {len(shape.vertices), width}, each within ±100,000")
    return array


class Mesh:
    """Triangles in metres, with +Z up. All the bodies that are made of one share its memory.

    Args:
        vertices: Points (N, 3).
        faces: The indices (M, 3) of each triangle's corners, which may wind either way.
        colors: Red, green and blue from 0 to 1 for each triangle (M, 3). None takes the body's.
        normals: One for each vertex (N, 3), for smooth shading.
        uvs: Each vertex's place (N, 2) on the body's `texture`, from 0 to 1 across and down.
    """

    def __init__(
        self,
        vertices: ArrayLike,
        faces: ArrayLike,
        colors: ArrayLike | None = None,
        *,
        normals: ArrayLike | None = None,
        uvs: ArrayLike | None = None,
    ):
        shape = reading.checked(vertices, faces, _refuse)
        if not shape.crosses.any():
            _refuse("is empty: it has no triangles with any area")
        if colors is not None:
            levels = np.asarray(colors, dtype=float)
            if levels.shape != shape.faces.shape or not ((levels >= 0) & (levels <= 1)).all():
                _refuse(f"needs colors of shape {shape.faces.shape}, from 0 to 1")
            shape = dataclasses.replace(shape, colors=np.round(255 * levels).astype(np.uint8))
        if normals is not None:
            directions = _for_each_vertex(normals, "normals", shape, 3)
            shape = dataclasses.replace(shape, normals=unit_vectors(directions))
        if uvs is not None:
            shape = dataclasses.replace(shape, uvs=_for_each_vertex(uvs, "uvs", shape, 2))
        self._adopt([Node.of("", shape, shape)], _refuse)

    @classmethod
    def load(
        cls, path: _files.FilePath, *, scale: Scale | None = None, up: Up | None = None
    ) -> Mesh:
        """Read a glTF, GLB, OBJ, STL, PLY or COLLADA file, with all its parts as one.

        Args:
            path: The file. It may be gzipped.
            scale: Metres for each unit of the file: one number, or three along its own axes. By
                default it is 1, and a mesh of more than 20 m is refused as being in another unit.
            up: The file's axis that points up. By default it is "y" for glTF, and otherwise "z".

        Raises:
            SceneFileError: The file cannot be used. This is also a `ValueError`.
            OSError: It is missing, or cannot be read.
        """
        file = MeshFile(_files.checked_path(path, "mesh"))
        return cls._of(reading.read_nodes(file.path, scale, up), file.fail, scale is None)

    @classmethod
    def from_trimesh(cls, source: Any, *, scale: Scale | None = None, up: Up | None = None) -> Mesh:
        """From a `trimesh.Trimesh` or `trimesh.Scene`. The keywords are those of `load`."""
        if not is_of_trimesh(source):
            raise TypeError(f"expected a trimesh.Trimesh or Scene, not {reprlib.repr(source)}")
        scene = (
            source
            if hasattr(source, "graph")
            else imported("trimesh", "from_trimesh", "meshes").Scene(source)
        )
        matrix = reading.conversion(scale, "z" if up is None else up)
        return cls._of(reading.nodes_in(scene, matrix, "", _refuse), _refuse, scale is None)

    @classmethod
    def _of(
        cls, nodes: Sequence[Node], fail: Callable[[str], NoReturn], doubts_unit: bool = False
    ) -> Mesh:
        mesh = cls.__new__(cls)
        mesh._adopt(nodes, fail, doubts_unit)
        return mesh

    def _adopt(
        self, nodes: Sequence[Node], fail: Callable[[str], NoReturn], doubts_unit: bool = False
    ) -> None:
        self._tolerance = 0.0
        self._shape = joined([node.shape for node in nodes])
        self._drawn = joined_by_look([node.drawn for node in nodes])
        reading.check_count(sum(len(it.faces) for it in self._drawn), fail)
        size = float(np.ptp(self.bounds, axis=0).max())
        doubt = reading.doubt_about(size, LARGEST_THING, USUAL_THING)
        if doubt and doubts_unit:
            fail(f"would be {size:.4g} m across, {doubt}, or scale=1 if it is that large")
        if not 1e-4 <= size <= reading.FURTHEST:
            fail(f"would be {size:.4g} m across, and must be from 0.0001 to {reading.FURTHEST:g} m")

    def smoothed(self, tolerance: float) -> Mesh:
        """One that looks the same, but whose triangles collide as fewer.

        Those are within about `tolerance` metres of it, up to 0.05. It makes a scan much quicker.
        """
        mesh = Mesh.__new__(Mesh)
        vars(mesh).update(self.__getstate__(), _tolerance=checked_tolerance(tolerance))
        return mesh

    @property
    def vertices(self) -> Floats:
        """A copy of its points (N, 3)."""
        return self._shape.vertices.copy()

    @property
    def faces(self) -> Indices:
        """A copy of the indices (M, 3) of its triangles' corners."""
        return self._shape.faces.copy()

    @property
    def bounds(self) -> Floats:
        """The low and high corners (2, 3) of its box."""
        return self._shape.bounds

    def _parts(self, collision: Collision) -> list[Part]:
        """What a body of it is made of."""
        _checks.choice(collision, "collision", COLLISIONS)
        if collision == "triangles":
            return [self._triangles, *self._other_looks]
        solids = [] if collision == "none" else self._hull if collision == "hull" else self._hulls
        return [*self._looks, *solids]

    @functools.cached_property
    def _triangles(self) -> Part:
        """All that is solid, with the first of the looks."""
        first = self._drawn[0]
        is_same = len(self._drawn) == 1 and len(first.faces) == len(self._shape.faces)
        is_same = is_same and first.normals is None and first.uvs is None
        return blocks.mesh_part(first, first if is_same else self._shape, self._tolerance)

    @functools.cached_property
    def _other_looks(self) -> list[Part]:
        return [blocks.mesh_part(each, None) for each in self._drawn[1:]]

    @functools.cached_property
    def _looks(self) -> list[Part]:
        return [blocks.mesh_part(self._drawn[0], None), *self._other_looks]

    @functools.cached_property
    def _hull(self) -> list[Part]:
        return [blocks.hull_part(hulls.hull_of(self._shape.welded().vertices))]

    @functools.cached_property
    def _hulls(self) -> list[Part]:
        return list(map(blocks.hull_part, hulls.decomposed(self._shape)))

    @functools.cached_property
    def _hulls_as_given(self) -> list[Part]:
        parts = hulls.convex_parts(self._shape)
        return list(map(blocks.hull_part, parts)) if parts else self._hull

    def __getstate__(self) -> dict[str, Any]:
        return {"_shape": self._shape, "_drawn": self._drawn, "_tolerance": self._tolerance}

    def __setstate__(self, state: dict[str, Any]) -> None:
        drawn = state["_drawn"]  # a pickle from before textures has one surface
        vars(self).update(state, _drawn=drawn if isinstance(drawn, list) else [drawn])

    def __repr__(self) -> str:
        return f"<Mesh of {len(self._shape.faces)} triangles>"


def checked_tolerance(tolerance: float) -> float:
    """For `Mesh.smoothed`."""
    return _checks.number(tolerance, "tolerance", 0, 0.05, "m")


def is_of_trimesh(value: object) -> bool:
    """Without importing it."""
    return any(
        kind.__module__.startswith("trimesh.") and kind.__name__ in ("Trimesh", "Scene")
        for kind in type(value).__mro__
    )
