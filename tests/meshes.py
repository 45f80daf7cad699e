"""Meshes that the tests make for themselves."""

import dataclasses
from pathlib import Path

import numpy as np
import pytest

import rollwalk as rw


@dataclasses.dataclass
class Triangles:
    vertices: np.ndarray
    faces: np.ndarray

    def __add__(self, other):
        faces = np.vstack([self.faces, other.faces + len(self.vertices)])
        return Triangles(np.vstack([self.vertices, other.vertices]), faces)

    def moved(self, shift, heading=0.0):
        turn = rw.rotations.from_heading(heading)
        return Triangles(rw.rotations.rotate(turn, self.vertices) + shift, self.faces)

    def flipped(self):
        return Triangles(self.vertices, self.faces[:, ::-1])

    def roughened(self, depth, seed=0):
        """As a scan is. Vertices that are in one place stay together."""
        _, places = np.unique(self.vertices.round(6) + 0.0, axis=0, return_inverse=True)
        noise = np.random.default_rng(seed).uniform(-depth, depth, self.vertices.shape)
        return Triangles(self.vertices + noise[places.ravel()], self.faces)

    def mesh(self, colors=None):
        return rw.Mesh(self.vertices, self.faces, colors)


def join(parts):
    first, *rest = parts
    return sum(rest, first)


def grid(points):
    """Two triangles for each cell of an array of points (rows, columns, 3)."""
    index = np.arange(points.shape[0] * points.shape[1]).reshape(points.shape[:2])
    a, b, c, d = index[:-1, :-1], index[1:, :-1], index[1:, 1:], index[:-1, 1:]
    faces = np.stack([a, b, c, a, c, d], axis=-1).reshape(-1, 3)
    return Triangles(points.reshape(-1, 3).astype(float), faces)


def sheet(corner, along, across, cell=np.inf):
    """A parallelogram with no thickness, cut into cells of about a size."""
    u, v = (np.linspace(0, 1, 2 + int(np.linalg.norm(it) / cell)) for it in (along, across))
    return grid(corner + u[:, None, None] * along + v[None, :, None] * np.array(across))


def block(low, high, cell=np.inf):
    low, high = np.array(low, float), np.array(high, float)
    edges = np.diag(high - low)
    return join(
        [sheet(low, edges[i - 1], edges[i - 2], cell) for i in range(3)]
        + [sheet(high, -edges[i - 2], -edges[i - 1], cell) for i in range(3)]
    )


def revolved(profile, segments=24):
    """About Z, from pairs of radius and height."""
    radii, heights = np.array(profile, float).T
    angles = 2 * np.pi * (np.arange(segments + 1) % segments)[:, None] / segments
    rings = np.broadcast_arrays(radii * np.cos(angles), radii * np.sin(angles), heights)
    return grid(np.stack(rings, axis=-1))


def cup(radius=0.045, height=0.1, wall=0.008, segments=16):
    inner = radius - wall
    profile = [(0, 0), (radius, 0), (radius, height), (inner, height), (inner, wall), (0, wall)]
    return revolved(profile, segments)


def wall(start, end, low=0.0, high=2.5, cell=np.inf):
    return sheet((*start, low), (*np.subtract(end, start), 0), (0, 0, high - low), cell)


def table(cell=np.inf):
    legs = [
        block((x - 0.025, y - 0.025, 0), (x + 0.025, y + 0.025, 0.72), cell)
        for x in (-0.35, 0.35)
        for y in (-0.55, 0.55)
    ]
    return join([block((-0.4, -0.6, 0.72), (0.4, 0.6, 0.75), cell), *legs])


def two_rooms(door=0.9, cell=np.inf):
    """From x = -4 to 4 and y = -2 to 2, with a doorway in the middle of a wall at x = 0."""
    corners = [(-4, -2), (4, -2), (4, 2), (-4, 2)]
    side = door / 2
    # These fan out from the doorway's corners, as a modeller's would.
    places = [
        (-2, 0),
        (-side, 0),
        (-side, 2.05),
        (side, 2.05),
        (side, 0),
        (2, 0),
        (2, 2.5),
        (-2, 2.5),
    ]
    fan = [(0, 1, 2), (0, 2, 7), (2, 3, 7), (3, 6, 7), (3, 4, 6), (4, 5, 6)]
    return {
        "Floor_Kitchen": sheet((-4, -2, 0), (4, 0, 0), (0, 4, 0), cell),
        "BedroomFloor": sheet((0, -2, 0), (4, 0, 0), (0, 4, 0), cell).flipped(),
        "Walls": join([wall(corners[i - 1], corners[i], cell=cell) for i in range(4)]),
        "Wall.001": Triangles(np.array([(0.0, y, z) for y, z in places]), np.array(fan)),
        "Ceiling": sheet((-4, -2, 2.5), (8, 0, 0), (0, 4, 0), cell),
        "Table.001": table(cell).moved((3.3, 0.8, 0)),
        "Table.002": table(cell).moved((-3.3, -0.8, 0)),
        "Mug": cup(0.035).moved((3.05, 0.8, 0.75)),
    }


def write_gltf(path, parts, scale=1.0, lift=0.0):
    """With Y up, as glTF has it."""
    import trimesh

    scene = trimesh.Scene()
    for name, part in parts.items():
        x, y, z = scale * part.vertices.T
        mesh = trimesh.Trimesh(np.column_stack([x, z + lift, -y]), part.faces, process=False)
        scene.add_geometry(mesh, node_name=name, geom_name=name)
    scene.export(path)
    return path


def world_of(*parts, **options):
    world = rw.World(**options)
    for part in parts:
        world.add_mesh(part.mesh(), motion="static")
    return world


def write_obj(path, part, head=""):
    lines = [f"v {x} {y} {z}" for x, y, z in part.vertices.tolist()]
    lines += [f"f {a} {b} {c}" for a, b, c in (part.faces + 1).tolist()]
    path.write_text(head + "\n".join(lines) + "\n")
    return path


def pybullet_data():
    return Path(pytest.importorskip("pybullet_data").getDataPath())
