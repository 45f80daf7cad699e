"""A ray caster in NumPy and doubles, which shares nothing with the renderer.

It marches along signed distances and takes normals from their slopes, where the renderer solves
for both.
"""

import numpy as np

from references import signed_distance


def distances(shapes, points):
    """From points (N, 3) to the nearest of the shapes."""
    return np.min([signed_distance(shape, points) for shape in shapes], axis=0)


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
