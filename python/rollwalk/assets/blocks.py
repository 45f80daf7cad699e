"""Makes the core's meshes and hulls."""

from dataclasses import replace

import numpy as np

from rollwalk import _core
from rollwalk._sections import make_asset
from rollwalk._types import Floats
from rollwalk.assets.surface import Indices, Surface, distinct_faces, joined
from rollwalk.shapes import Part

# How far the surface that things touch, and the one that routes are planned on, may be from the
# mesh's own, in metres. The first only merges triangles that lie in one plane.
SOLID_TOLERANCE = 2e-5
COARSE_TOLERANCE = 4e-3

_NO_FACES: Indices = np.zeros((0, 3), np.int64)


def simplified(vertices: Floats, faces: Indices, tolerance: float) -> Indices:
    """The same surface in fewer triangles, on some of the same vertices."""
    left = _core.simplify(
        vertices.astype("<f4").tobytes(), faces.astype("<u4").tobytes(), tolerance
    )
    return np.frombuffer(left, "<u4").reshape(-1, 3).astype(np.int64)


def mesh_part(drawn: Surface, solid: Surface | None, tolerance: float = 0.0) -> Part:
    """A mesh about its own middle. Without `solid`, it is only for looking at."""
    middle = (drawn if solid is None else solid).bounds.mean(axis=0)
    both = drawn if solid is None or solid is drawn else joined([drawn, _dressed_as(solid, drawn)])
    whole = replace(both, vertices=both.vertices - middle).welded()
    touched = coarse = _NO_FACES
    if solid is not None:
        touched, coarse = _solid_faces(whole.vertices, whole.faces[-len(solid.faces) :], tolerance)
    colors, color = drawn.colors, None
    if colors is not None:
        color = colors.mean(axis=0) / 255
        colors = None if drawn.texture is None and (colors == colors[0]).all() else colors
    asset = make_asset(
        "mesh",
        vertices=whole.vertices,
        triangles=whole.faces[: len(drawn.faces)],
        colors=colors,
        solid=touched,
        coarse=coarse if len(coarse) < len(touched) else None,
        **{name: it for name in ("normals", "uvs") if (it := getattr(whole, name)) is not None},
    )
    return Part(
        asset,
        position=middle,
        color=color if drawn.texture is None else drawn.tint,
        solid=solid is not None,
        texture=drawn.texture,
    )


def _dressed_as(solid: Surface, drawn: Surface) -> Surface:
    """The same normal and uv everywhere, so that welding it leaves no seam for things to catch."""
    count = len(solid.vertices)
    return replace(
        solid,
        normals=None if drawn.normals is None else np.tile((0.0, 0.0, 1.0), (count, 1)),
        uvs=None if drawn.uvs is None else np.zeros((count, 2)),
    )


def _solid_faces(vertices: Floats, faces: Indices, tolerance: float) -> tuple[Indices, Indices]:
    """Those that things touch, and those that routes are planned on."""
    touched = simplified(vertices, distinct_faces(faces), SOLID_TOLERANCE)
    coarse = simplified(vertices, touched, max(tolerance, COARSE_TOLERANCE))
    if tolerance >= COARSE_TOLERANCE:
        return coarse, coarse
    if tolerance > SOLID_TOLERANCE:
        return simplified(vertices, touched, tolerance), coarse
    return touched, coarse


def hull_part(hull: Surface) -> Part:
    """A convex surface, about the mean of its vertices, which is inside it."""
    middle = hull.vertices.mean(axis=0)
    asset = make_asset("hull", vertices=hull.vertices - middle, triangles=hull.faces)
    return Part(asset, position=middle, visible=False)
