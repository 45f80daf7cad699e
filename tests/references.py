"""Geometry in double precision that shares no code with the core."""

import numpy as np
from scipy.spatial.transform import Rotation

import rollwalk as rw


def random_shape(random, kind, spread=0.3):
    place = {"position": random.uniform(-spread, spread, 3), "rotation": random.normal(size=4)}
    radius = random.uniform(0.05, 0.25)
    if kind is rw.Box:
        return rw.Box(random.uniform(0.05, 0.6, 3), **place)
    if kind is rw.Sphere:
        return rw.Sphere(radius, **place)
    return kind(radius, 2 * radius + random.uniform(0, 0.4), **place)


def _from_excess(excess):
    return np.linalg.norm(np.maximum(excess, 0), axis=-1) + np.minimum(excess.max(axis=-1), 0)


def signed_distance(shape, points):
    local = Rotation.from_quat(shape.rotation).inv().apply(np.asarray(points) - shape.position)
    if isinstance(shape, rw.Box):
        return _from_excess(np.abs(local) - np.asarray(shape.size) / 2)
    across, along = np.linalg.norm(local[..., :2], axis=-1), np.abs(local[..., 2])
    if isinstance(shape, rw.Cylinder):
        return _from_excess(np.stack([across - shape.radius, along - shape.height / 2], axis=-1))
    shaft = shape.height / 2 - shape.radius if isinstance(shape, rw.Capsule) else 0
    return np.hypot(across, np.maximum(along - shaft, 0)) - shape.radius


def outline(shape):
    """Points about a centimetre apart on the surface, edges included."""
    steps = np.linspace(-1, 1, 60)
    u, v = (grid.ravel() for grid in np.meshgrid(steps, steps))
    faces = [np.stack([u, v, np.full_like(u, side)], axis=-1) for side in (-1, 1)]
    cube = np.concatenate([np.roll(face, turn, axis=-1) for face in faces for turn in range(3)])
    if isinstance(shape, rw.Box):
        local = cube * np.asarray(shape.size) / 2
    else:
        flat = cube[:, :2]
        disc = flat * (np.abs(flat).max(axis=-1) / np.linalg.norm(flat, axis=-1))[:, None]
        height = getattr(shape, "height", 2 * shape.radius)
        local = np.column_stack([disc * shape.radius, cube[:, 2] * height / 2])
        if not isinstance(shape, rw.Cylinder):
            shaft = height / 2 - shape.radius
            core = np.clip(local, (0, 0, -shaft), (0, 0, shaft))
            out = local - core
            local = core + shape.radius * out / np.linalg.norm(out, axis=-1, keepdims=True)
    return Rotation.from_quat(shape.rotation).apply(local) + shape.position
