"""Arrays of numbers with any batch shape in front."""

import numpy as np
from numpy.typing import ArrayLike

from rollwalk._types import Floats


def numbers(value: ArrayLike, name: str) -> Floats:
    """Return `value` as an array that the core can read."""
    try:
        array = np.asarray(value)
    except ValueError:
        raise ValueError(f"{name} must have rows of one length, not {value!r:.120}") from None
    if array.dtype.kind not in "fiu":
        raise TypeError(f"{name} must be made of numbers, not {value!r:.120}")
    return array.astype(np.float64, copy=not array.flags.aligned)


def floats(value: ArrayLike, name: str, *endings: tuple[int, ...]) -> Floats:
    """Return `value` as an array whose shape ends in one of `endings`."""
    array = numbers(value, name)
    if not any(array.shape[-len(ending) :] == ending for ending in endings):
        shapes = " or ".join(f"(..., {', '.join(map(str, ending))})" for ending in endings)
        raise ValueError(f"{name} must have shape {shapes}, not {array.shape}")
    return array


def common_batch(batches: dict[str, tuple[int, ...]]) -> tuple[int, ...]:
    """Return the shape that all the named batch shapes broadcast to."""
    shapes = set(batches.values()) - {()}
    try:
        return np.broadcast_shapes(*shapes) if len(shapes) > 1 else next(iter(shapes), ())
    except ValueError:
        found = ", ".join(f"{name} has {shape}" for name, shape in batches.items() if shape)
        raise ValueError(f"batches must have one shape, or broadcast to one, but {found}") from None


def rows(array: Floats, batch: tuple[int, ...], ending: tuple[int, ...]) -> Floats:
    """Broadcast to `batch`, and flatten that into one axis."""
    if array.shape != batch + ending:
        array = np.broadcast_to(array, batch + ending)
    return array.reshape(-1, *ending)
