"""Convex hulls of a surface: one round all of it, or several that follow its hollows."""

import contextlib
import hashlib
import io
import os
import zipfile
from pathlib import Path

import numpy as np

from rollwalk import _files
from rollwalk._types import Floats
from rollwalk.assets.blocks import simplified
from rollwalk.assets.libraries import require
from rollwalk.assets.surface import Indices, Surface

MOST_VERTICES = 128
MOST_PARTS = 64
_MOST_VERTICES_OF_PART = 32

_LEAST_THICKNESS = 5e-4
# As shares of the size of the whole.
_CLOSE_ENOUGH = 5e-4
_DETAIL = 2e-3

# CoACD's. The search is shallower than its default, which takes several times as long.
_SETTINGS = {
    "threshold": 0.05,
    "max_convex_hull": MOST_PARTS,
    "mcts_nodes": 10,
    "mcts_iterations": 40,
    "mcts_max_depth": 2,
    "resolution": 1000,
    "seed": 0,
}


def hull_of(points: Floats, most_vertices: int = MOST_VERTICES) -> Surface:
    """With too many vertices, it keeps those that stand out most. A flat one gains a thickness."""
    spatial = require("scipy.spatial", "a convex hull")
    points = _thickened(points)
    points = points[spatial.ConvexHull(points).vertices]
    if len(points) > most_vertices:
        points = _outstanding(points, most_vertices)
    return Surface(points, spatial.ConvexHull(points).simplices.astype(np.int64)).welded()


def _principal_axes(points: Floats) -> Floats:
    offsets = points - points.mean(axis=0)
    return np.linalg.eigh(offsets.T @ offsets)[1].T


def _thickened(points: Floats) -> Floats:
    for axis in _principal_axes(points):
        if np.ptp(points @ axis) < 0.5 * _LEAST_THICKNESS:
            points = np.concatenate(
                [points + side * _LEAST_THICKNESS * axis for side in (-0.5, 0.5)]
            )
    return points


def _outstanding(points: Floats, count: int) -> Floats:
    """Grows a hull by whichever point is furthest outside it."""
    spatial = require("scipy.spatial", "a convex hull")
    close = _CLOSE_ENOUGH * np.ptp(points, axis=0).max()
    # With those that are furthest along the axes, it has the mesh's own box, and stands where the
    # mesh does. The rest of the first are sure to span a volume.
    along = points @ np.concatenate([np.eye(3), _principal_axes(points)]).T
    chosen = points[np.unique([along.argmin(axis=0), along.argmax(axis=0)])]
    while len(chosen) < count:
        planes = spatial.ConvexHull(_thickened(chosen), qhull_options="QJ").equations
        heights = np.max([points @ plane[:3] + plane[3] for plane in planes], axis=0)
        if heights.max() <= close:
            break
        chosen = np.vstack([chosen, points[heights.argmax()]])
        points = points[heights > 0]
    return chosen


def convex_parts(surface: Surface) -> list[Surface] | None:
    """The hulls of its separate parts, if each is convex, as in a file that was decomposed."""
    sparse = require("scipy.sparse", "a convex hull")
    graphs = require("scipy.sparse.csgraph", "a convex hull")
    # Parts that touch are separate only in the file's own indices, and an STL file has none.
    for each in (surface, surface.welded()):
        ends = each.faces[:, [0, 0]].ravel(), each.faces[:, 1:].ravel()
        links = sparse.coo_array((np.ones(len(ends[0])), ends), (len(each.vertices),) * 2)
        labels = graphs.connected_components(links, directed=False)[1][each.faces[:, 0]]
        found = np.unique(labels)
        if len(found) <= MOST_PARTS:
            parts = [Surface(each.vertices, each.faces[labels == it]).welded() for it in found]
            if all(map(_is_convex, parts)):
                return [hull_of(part.vertices) for part in parts]
    return None


def _is_convex(part: Surface) -> bool:
    """A surface that is open, or has hollows, has not the area and the volume of its hull."""
    hull = require("scipy.spatial", "a convex hull").ConvexHull(_thickened(part.vertices))
    crosses, offsets = part.crosses, part.corners[:, 0] - part.vertices.mean(axis=0)
    area = np.linalg.norm(crosses, axis=1).sum() / 2
    volume = np.abs((crosses * offsets).sum(axis=1)).sum() / 6
    return bool(abs(area / hull.area - 1) < 0.02 and abs(volume / hull.volume - 1) < 0.02)


def decomposed(surface: Surface) -> list[Surface]:
    """Hulls that together are near to its shape. They are kept on disk for the next time."""
    if parts := convex_parts(surface):
        return parts
    # At one size and place, so that a mesh at any scale is worked out once.
    low, high = surface.bounds
    size = (high - low).max()
    unit = Surface(np.round((surface.vertices - low) / size, 5), surface.faces).welded()
    name = hashlib.sha256(repr(_SETTINGS).encode() + unit.vertices.tobytes() + unit.faces.tobytes())
    path = cache_folder() / f"{name.hexdigest()}.npz"
    clouds = _recall(path)
    if clouds is None:
        clouds = _decompose(unit)
        _remember(path, clouds)
    return [hull_of(low + size * cloud) for cloud in clouds]


def _decompose(unit: Surface) -> list[Floats]:
    coacd = require("coacd", "collision='decompose'")
    coacd.set_log_level("off")
    faces = simplified(unit.vertices, unit.faces, _DETAIL)
    rough = Surface(unit.vertices, _outward(Surface(unit.vertices, faces))).welded()
    parts = coacd.run_coacd(coacd.Mesh(rough.vertices, rough.faces), **_SETTINGS)
    # Mending an open mesh swells it, and it would then hover over a table.
    top = unit.vertices.max(axis=0)
    clouds = [np.clip(points, 0.0, top) for points, _ in parts] or [unit.vertices]
    return [hull_of(cloud, _MOST_VERTICES_OF_PART).vertices for cloud in clouds]


def _outward(surface: Surface) -> Indices:
    """A mirrored mesh is inside out."""
    is_inside_out = (surface.crosses * surface.corners[:, 0]).sum() < 0
    return surface.faces[:, ::-1] if is_inside_out else surface.faces


def cache_folder() -> Path:
    """Where decompositions are kept."""
    base = os.environ.get("XDG_CACHE_HOME") or Path("~/.cache").expanduser()
    return Path(base, "rollwalk", "hulls")


def _recall(path: Path) -> list[Floats] | None:
    try:
        with np.load(path, allow_pickle=False) as stored:
            clouds = [np.asarray(stored[name], float).reshape(-1, 3) for name in stored.files]
    except (OSError, ValueError, EOFError, TypeError, zipfile.BadZipFile):
        return None
    is_sound = all(len(cloud) >= 4 and (np.abs(cloud) < 2).all() for cloud in clouds)
    return clouds if clouds and is_sound else None


def _remember(path: Path, clouds: list[Floats]) -> None:
    data = io.BytesIO()
    np.savez(data, *clouds)
    with contextlib.suppress(OSError):  # with nowhere to keep it, it is only slower
        path.parent.mkdir(parents=True, exist_ok=True)
        _files.write_bytes(path, data.getvalue())
