"""Quaternions (x, y, z, w). Angles are radians, and positive ones turn left about +Z."""

import math

import numpy as np

from rollwalk._types import Floats, Vector


def from_axis_angle(axis: Vector, angle: float) -> Floats:
    """The rotation by `angle` about `axis` (3,), by the right-hand rule."""
    x, y, z = axis
    length = math.hypot(x, y, z)
    if not 0 < length < math.inf:
        raise ValueError(f"axis must be finite and not zero, not {axis!r}")
    factor = math.sin(angle / 2) / length
    return np.array([x * factor, y * factor, z * factor, math.cos(angle / 2)])


def from_heading(angle: float) -> Floats:
    """The rotation that turns +X to the left by `angle`."""
    return from_axis_angle((0.0, 0.0, 1.0), angle)


def multiply(first: Vector, second: Vector) -> Floats:
    """The rotation by `second` and then by `first`."""
    ax, ay, az, aw = first
    bx, by, bz, bw = second
    return np.array(
        [
            aw * bx + ax * bw + ay * bz - az * by,
            aw * by - ax * bz + ay * bw + az * bx,
            aw * bz + ax * by - ay * bx + az * bw,
            aw * bw - ax * bx - ay * by - az * bz,
        ],
        dtype=np.float64,
    )


def to_matrix(rotation: Vector) -> Floats:
    """The (3, 3) matrix whose columns are the rotated axes."""
    x, y, z, w = map(float, rotation)
    if (squared := x * x + y * y + z * z + w * w) == 0:
        raise ValueError(f"rotation must be a quaternion that is not zero, not {rotation!r}")
    two = 2 / squared
    return np.array(
        [
            [1 - two * (y * y + z * z), two * (x * y - w * z), two * (x * z + w * y)],
            [two * (x * y + w * z), 1 - two * (x * x + z * z), two * (y * z - w * x)],
            [two * (x * z - w * y), two * (y * z + w * x), 1 - two * (x * x + y * y)],
        ]
    )


def rotate(rotation: Vector, vector: Vector) -> Floats:
    """Rotate a vector (3,), or each of several (N, 3)."""
    return np.asarray(vector, dtype=np.float64) @ to_matrix(rotation).T


def heading_of(rotation: Vector) -> float:
    """Where the rotated +X axis points, seen from above: from -π to π."""
    x, y, z, w = map(float, rotation)
    return math.atan2(2 * (x * y + w * z), w * w + x * x - y * y - z * z)
