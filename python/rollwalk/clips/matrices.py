"""Vectors (..., 3) and rotation matrices (..., 3, 3), in batches that broadcast."""

import numpy as np

from rollwalk._types import Floats

FORWARD, LEFT, UP = np.eye(3)


def dot(first: Floats, second: Floats) -> Floats:
    """The scalar products (...)."""
    return np.asarray(np.sum(first * second, axis=-1))


def length(vectors: Floats) -> Floats:
    """The lengths (...)."""
    return np.sqrt(dot(vectors, vectors))


def unit(vectors: Floats) -> Floats:
    """Scales to length one. A zero vector stays zero."""
    return vectors / np.maximum(length(vectors), 1e-30)[..., None]


def cross(first: Floats, second: Floats) -> Floats:
    """The vector products (..., 3)."""
    return np.asarray(np.cross(first, second), dtype=np.float64)


def inverse(rotations: Floats) -> Floats:
    """The rotations that undo these."""
    return np.swapaxes(rotations, -1, -2)


def rotate(rotations: Floats, vectors: Floats) -> Floats:
    """Applies each rotation to its vector."""
    return np.asarray(np.einsum("...ij,...j->...i", rotations, vectors))


def about(axis: int, angles: Floats | float) -> Floats:
    """Rotations by radians about X, Y or Z (0, 1 or 2)."""
    second, third = (axis + 1) % 3, (axis + 2) % 3
    sine = np.sin(angles)
    rotations = np.zeros((*np.shape(angles), 3, 3))
    rotations[..., axis, axis] = 1
    rotations[..., second, second] = rotations[..., third, third] = np.cos(angles)
    rotations[..., third, second], rotations[..., second, third] = sine, -sine
    return rotations


def between(start: Floats, end: Floats) -> Floats:
    """The shortest rotations from some directions to others; none where either is zero."""
    start, end = unit(start), unit(end)
    axis, scalar = cross(start, end), 1 + dot(start, end)
    square_on = cross(start, np.eye(3)[np.argmin(np.abs(start), axis=-1)])
    axis = np.where((scalar < 1e-12)[..., None], square_on, axis)
    return from_quaternions(np.concatenate([axis, scalar[..., None]], axis=-1))


def frame(exact: Floats, rough: Floats) -> Floats:
    """The rotation that takes +X along `exact`, and +Y as near to `rough` as it can."""
    x = unit(exact)
    z = unit(cross(x, rough))
    if length(z) == 0:
        return between(FORWARD, x)
    return np.stack([x, cross(z, x), z], axis=-1)


def nearest_axis(direction: Floats) -> Floats:
    """Whichever of ±X, ±Y and ±Z is nearest to one direction."""
    index = int(np.argmax(np.abs(direction)))
    return np.asarray(np.copysign(1.0, direction[index]) * np.eye(3)[index])


def from_quaternions(quaternions: Floats) -> Floats:
    """From quaternions (..., 4) of any length but zero."""
    x, y, z, w = np.moveaxis(unit(quaternions), -1, 0)
    halves = [
        [0.5 - y * y - z * z, x * y - w * z, x * z + w * y],
        [x * y + w * z, 0.5 - x * x - z * z, y * z - w * x],
        [x * z - w * y, y * z + w * x, 0.5 - x * x - y * y],
    ]
    return 2 * np.moveaxis(np.array(halves, dtype=np.float64), (0, 1), (-2, -1))


def to_quaternions(rotations: Floats) -> Floats:
    """To unit quaternions (..., 4)."""
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = np.moveaxis(rotations, (-2, -1), (0, 1))
    # Each row is the quaternion times one of its components. The largest is the most accurate.
    rows = np.array(
        [
            [1 + xx - yy - zz, xy + yx, xz + zx, zy - yz],
            [xy + yx, 1 - xx + yy - zz, yz + zy, xz - zx],
            [xz + zx, yz + zy, 1 - xx - yy + zz, yx - xy],
            [zy - yz, xz - zx, yx - xy, 1 + xx + yy + zz],
        ]
    )
    best = np.argmax(np.einsum("ii...->i...", rows), axis=0)
    return unit(np.moveaxis(np.take_along_axis(rows, best[None, None], axis=0)[0], 0, -1))
