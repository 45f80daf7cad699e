"""From a file, or from trimesh's objects, to surfaces in rollwalk's axes."""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal, NoReturn, TypeAlias

import numpy as np

from rollwalk import _checks, _core
from rollwalk._types import Floats, Vector
from rollwalk.assets import colors
from rollwalk.assets.mesh_files import GLTF, MeshFile
from rollwalk.assets.surface import Surface, unit_vectors

Up: TypeAlias = Literal["x", "y", "z"]
Scale: TypeAlias = float | Vector

# Each takes that axis to +Z. The one for Y undoes Blender's export.
_TURNS = {
    "x": np.array([[0.0, 0, -1], [0, 1, 0], [1, 0, 0]]),
    "y": np.array([[1.0, 0, 0], [0, 0, -1], [0, 1, 0]]),
    "z": np.eye(3),
}

FURTHEST = 5000.0
_FLAT_COSINE = 0.9998  # of about a degree
_UNITS = [("millimetres", 0.001), ("centimetres", 0.01), ("inches", 0.0254)]


@dataclass(frozen=True, eq=False)
class Node:
    """A named part of a file. What is drawn may be cut finer than its shape, for its colours."""

    name: str
    shape: Surface
    drawn: Surface

    @classmethod
    def of(cls, name: str, drawn: Surface, shape: Surface) -> Node:
        """Keeps only the triangles of `shape`."""
        return cls(name, Surface(shape.vertices, shape.faces), drawn)


def conversion(scale: Scale | None, up: Up) -> Floats:
    """The matrix (3, 3) that scales along the file's own axes, and then stands it up."""
    _checks.choice(up, "up", list(_TURNS))
    wanted = f"scale must be a number or three, finite and not zero, not {scale!r}"
    factors = np.asarray(1.0 if scale is None else scale)
    if factors.dtype.kind not in "iuf":
        raise TypeError(wanted)
    if factors.shape not in ((), (3,)) or not (np.isfinite(factors) & (factors != 0)).all():
        raise ValueError(wanted)
    return np.asarray(_TURNS[up] * factors)


def read_nodes(path: Path, scale: Scale | None, up: Up | None) -> list[Node]:
    """Every part of a file that has triangles."""
    file = MeshFile(path)
    matrix = conversion(scale, ("y" if file.suffix in GLTF else "z") if up is None else up)
    scene = file.read()
    if file.suffix == ".dae":
        matrix = matrix * _collada_unit(scene)
    return nodes_in(scene, matrix, file.suffix, file.fail)


def _collada_unit(scene: Any) -> float:
    units = [mesh.metadata.get("units") or "" for mesh in scene.geometry.values()]
    found = re.match(r"(\S+) \* meters", units[0]) if units else None
    return float(found[1]) if found else 1.0


def nodes_in(
    scene: Any, matrix: Floats, suffix: str, fail: Callable[[str], NoReturn]
) -> list[Node]:
    """Of a trimesh.Scene. `suffix` is that of the file that it was just read from, or empty."""
    found, meshes = [], {}
    for name in scene.graph.nodes_geometry:
        placing, key = scene.graph[name]
        mesh = scene.geometry.get(key)
        if len(getattr(mesh, "faces", ())) == 0:
            continue  # points and lines have no surface
        if not np.isfinite(placing).all():
            fail("places a mesh by numbers that are not finite")
        surface = checked(mesh.vertices, mesh.faces, fail)
        surface = replace(surface, normals=_given_normals(mesh, surface) if suffix else None)
        found.append((_name_of(scene, name), surface.transformed(placing).transformed(matrix), key))
        meshes[key] = mesh
    areas = [np.linalg.norm(shape.crosses, axis=1).sum() / 2 for _, shape, _ in found]
    if not math.isfinite(sum(areas)):
        fail("places a mesh by numbers that are not finite")
    if sum(areas) == 0:
        fail("is an empty mesh: it has no triangles" + (" with any area" if found else ""))
    try:
        colorings = {key: colors.coloring_of(mesh, suffix in GLTF) for key, mesh in meshes.items()}
        textures = colors.textures_of(colorings.values())
    except (OSError, ValueError, LookupError) as error:
        fail(f"has a texture or colours that cannot be read ({error})")
    parts = [(*it, area) for it, area in zip(found, areas, strict=True) if area > 0]
    varied = sum(area for *_, key, area in parts if colorings[key].needs_cutting)
    longest = math.sqrt(6 * varied / colors.EXTRA_TRIANGLES)
    return [
        Node.of(
            name,
            colors.painted(
                surface, colorings[key], textures.get(id(colorings[key].image)), longest
            ),
            surface,
        )
        for name, surface, key, _ in parts
    ]


def _given_normals(mesh: Any, surface: Surface) -> Floats | None:
    """Those in the file, unless they say that it is flat. trimesh would make up smooth ones."""
    if "vertex_normals" not in mesh._cache:
        return None
    normals = unit_vectors(np.asarray(mesh.vertex_normals, float))
    crosses = surface.crosses
    along = np.abs(np.einsum("mcx,mx->mc", normals[surface.faces], crosses))
    is_flat = along >= _FLAT_COSINE * np.linalg.norm(crosses, axis=1, keepdims=True)
    return None if is_flat.all() else normals


def _name_of(scene: Any, node: str) -> str:
    """trimesh splits a node of several materials into children, whose names it makes up."""
    parent = scene.graph.transforms.parents.get(node)
    is_split = re.fullmatch(rf"{re.escape(str(parent))}_[0-9a-f]{{6}}", str(node))
    return str(parent if is_split else node)


def check_count(triangles: int, fail: Callable[[str], NoReturn]) -> None:
    """Refuses more than the core takes."""
    if triangles > _core.MAX_TRIANGLES:
        fail(f"has {triangles:,} triangles, and the limit is {_core.MAX_TRIANGLES:,}")


def checked(vertices: Any, faces: Any, fail: Callable[[str], NoReturn]) -> Surface:
    """Refuses arrays that are not triangles."""
    indices = np.asarray(faces)
    check_count(indices.size // 3, fail)
    points = np.array(vertices, dtype=float)
    if indices.size == 0:
        fail("is an empty mesh: it has no triangles")
    if points.shape[1:] != (3,) or indices.shape[1:] != (3,) or indices.dtype.kind not in "iu":
        fail("must have vertices (N, 3), and faces (M, 3) of whole numbers")
    if indices.min() < 0 or indices.max() >= len(points):
        fail(f"has a triangle with a corner that is not among its {len(points)} vertices")
    if not np.isfinite(points[indices]).all():
        fail("has a vertex that is not finite")
    return Surface(np.nan_to_num(points), indices.astype(np.int64))


def doubt_about(size: float, largest: float, usual: float) -> str:
    """Words for a size beyond `largest`, with the unit that would bring it nearest to `usual`."""
    if size <= largest:
        return ""
    likely, *others = sorted(_UNITS, key=lambda unit: abs(math.log(size * unit[1] / usual)))
    alternatives = " or ".join(f"{factor:g} for {name}" for name, factor in others)
    return f"which suggests {likely[0]}: give scale={likely[1]:g} ({alternatives})"
