"""Convex hulls of a surface: one round all of it, or several that follow its hollows."""

import contextlib
import hashlib
import io
import os
import zipfile
from pathlib import Path

import numpy as np

from rollwalk import _files
from rollwalk._extras import imported
from rollwalk._types import Floats
from rollwalk.assets.blocks import simplified
from rollwalk.assets.surface import Indices, Surface

MOST_VERTICES = 128
MOST_PARTS = 64
_MOST_VERTICES_OF_PART = 32

_LEAST_THICKNESS = 5e-4
# As shares of the size of the whole.
_CLOSE_ENOUGH = 5e-4
_DETAIL = 2e-3
_CONCAVITY = 0.05
_WIDEST_HOLE = 0.3

_MOST_SOLIDS = 8

# CoACD's. The search is shallower than its default, which takes several times as long.
_SETTINGS = {
    "preprocess_resolution": 40,
    "mcts_nodes": 10,
    "mcts_iterations": 40,
    "mcts_max_depth": 2,
    "resolution": 1000,
    "seed": 0,
}


def hull_of(points: Floats, most_vertices: int = MOST_VERTICES) -> Surface:
    """With too many vertices, it keeps those that stand out most. A flat one gains a thickness."""
    spatial = imported("scipy.spatial", "a convex hull", "meshes")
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
    spatial = imported("scipy.spatial", "a convex hull", "meshes")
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
    return np.asarray(chosen)


def _separate_parts(surface: Surface, most: int) -> list[Surface]:
    """Those that share no vertex; or none, if they are more than `most`."""
    sparse = imported("scipy.sparse", "a convex hull", "meshes")
    graphs = imported("scipy.sparse.csgraph", "a convex hull", "meshes")
    ends = surface.faces[:, [0, 0]].ravel(), surface.faces[:, 1:].ravel()
    links = sparse.coo_array((np.ones(len(ends[0])), ends), (len(surface.vertices),) * 2)
    labels = graphs.connected_components(links, directed=False)[1][surface.faces[:, 0]]
    found = np.unique(labels)
    if len(found) > most:
        return []
    return [Surface(surface.vertices, surface.faces[labels == it]).welded() for it in found]


def convex_parts(surface: Surface) -> list[Surface] | None:
    """The hulls of its separate parts, if each is convex, as in a file that was decomposed."""
    # Parts that touch are separate only in the file's own indices, and an STL file has none.
    for each in (surface, surface.welded()):
        parts = _separate_parts(each, MOST_PARTS)
        if parts and all(map(_is_convex, parts)):
            return [hull_of(part.vertices) for part in parts]
    return None


def _is_convex(part: Surface) -> bool:
    """A surface that is open, or has hollows, has not the area and the volume of its hull."""
    hull = imported("scipy.spatial", "a convex hull", "meshes").ConvexHull(
        _thickened(part.vertices)
    )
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
    coacd = imported("coacd", "collision='decompose'", "meshes")
    coacd.set_log_level("off")
    rough = Surface(unit.vertices, simplified(unit.vertices, unit.faces, _DETAIL)).welded()
    # CoACD mends any other mesh by way of voxels, and then takes many times as long.
    solids = list(map(_closed, _separate_parts(rough, _MOST_SOLIDS)))
    jobs = [(solid, "off") for solid in solids if solid is not None]
    if not solids or len(jobs) < len(solids):
        jobs = [(rough, "on")]
    clouds = []
    for part, mending in jobs:
        share = np.ptp(part.vertices, axis=0).max()
        clouds += coacd.run_coacd(
            coacd.Mesh(part.vertices, part.faces),
            threshold=min(_CONCAVITY / share, 1.0),
            max_convex_hull=MOST_PARTS // len(jobs),
            preprocess_mode=mending,
            **_SETTINGS,
        )
    # Mending swells a mesh, and it would then hover over a table.
    top = unit.vertices.max(axis=0)
    clouds = [np.clip(points, 0.0, top) for points, _ in clouds] or [unit.vertices]
    return [hull_of(cloud, _MOST_VERTICES_OF_PART).vertices for cloud in clouds]


def _open_edges(faces: Indices, count: int) -> Indices | None:
    """Those that no triangle runs back along; or None, if two run the same way along one."""
    edges = np.stack([faces, np.roll(faces, -1, axis=1)], axis=2).reshape(-1, 2)
    forwards, backwards = edges @ (count, 1), edges @ (1, count)
    if len(np.unique(forwards)) < len(edges):
        return None
    return np.asarray(edges[~np.isin(backwards, forwards)])


def _closed(part: Surface) -> Surface | None:
    """A solid that winds outwards, with small holes capped, as at the ends of a mug's handle."""
    vertices, faces = part.vertices, part.faces
    edges = _open_edges(faces, len(vertices))
    if edges is None:
        return None
    while len(edges) > 0:
        is_rim = np.arange(len(edges)) == 0
        while (wider := np.isin(edges, edges[is_rim]).any(axis=1)).sum() > is_rim.sum():
            is_rim = wider
        rim, edges = edges[is_rim], edges[~is_rim]
        if np.ptp(vertices[rim[:, 0]], axis=0).max() > _WIDEST_HOLE:
            return None
        faces = np.vstack(
            [faces, np.column_stack([rim[:, ::-1], np.full(len(rim), len(vertices))])]
        )
        vertices = np.vstack([vertices, vertices[rim[:, 0]].mean(axis=0)])
    solid = Surface(vertices, faces)
    volume = (solid.crosses * solid.corners[:, 0]).sum() / 6
    if abs(volume) < 1e-7 or _open_edges(faces, len(vertices)) is None:
        return None
    return Surface(vertices, faces if volume > 0 else faces[:, ::-1].copy())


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
