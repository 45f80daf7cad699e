"""A ray caster in NumPy and doubles, which shares nothing with the renderer.

It marches along signed distances and takes normals from their slopes, where the renderer solves
for both.
"""

import numpy as np
from scipy.spatial.transform import Rotation

import rollwalk as rw


def _distance(shape, points):
    p = Rotation.from_quat(shape.rotation).inv().apply(points - shape.position)
    if isinstance(shape, rw.Sphere):
        return np.linalg.norm(p, axis=1) - shape.radius
    if isinstance(shape, rw.Capsule):
        shaft = shape.height / 2 - shape.radius
        return (
            np.linalg.norm(p - np.outer(p[:, 2].clip(-shaft, shaft), (0, 0, 1)), axis=1)
            - shape.radius
        )
    if isinstance(shape, rw.Box):
        beyond = np.abs(p) - np.divide(shape.size, 2)
    else:
        beyond = np.c_[
            np.hypot(p[:, 0], p[:, 1]) - shape.radius, np.abs(p[:, 2]) - shape.height / 2
        ]
    return np.linalg.norm(beyond.clip(0), axis=1) + beyond.max(axis=1).clip(max=0)


def distances(shapes, points):
    """From points (N, 3) to the nearest of the shapes."""
    return np.min([_distance(shape, points) for shape in shapes], axis=0)


def normals(shapes, points):
    slopes = np.transpose(
        [
            distances(shapes, points + step) - distances(shapes, points - step)
            for step in 1e-5 * np.eye(3)
        ]
    )
    return slopes / np.linalg.norm(slopes, axis=1, keepdims=True)


def clearances(shapes, starts, end_of, samples=120):
    """The least distance to the shapes along each line, which is negative if it is blocked."""
    return np.min(
        [
            distances(shapes, starts + (end_of - starts) * share)
            for share in np.linspace(0, 1, samples)
        ],
        axis=0,
    )


def bilinear(pixels, u, v):
    """A repeating picture's colours at places that are counted in its sides."""
    height, width = pixels.shape[:2]
    x, y = u * width - 0.5, v * height - 0.5
    total = 0
    for column in (np.floor(x), np.floor(x) + 1):
        for row in (np.floor(y), np.floor(y) + 1):
            weight = (1 - np.abs(x - column)) * (1 - np.abs(y - row))
            total = (
                total
                + weight[..., None] * pixels[row.astype(int) % height, column.astype(int) % width]
            )
    return total
