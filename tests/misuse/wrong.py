"""Values that a user might pass by mistake."""

import math
from fractions import Fraction

import numpy as np

# An argument that is a length of time or an amount of work may be as large as the user likes.
LARGE = [2**31, 2**63, 2**70, 10**400, 1e30, 1e308, math.inf]
OTHERS = [None, True, -1, 0, -(2**63), 0.5, 1e-320, math.nan, -math.inf, 1j, Fraction(1, 3)]
OTHERS += ["", "nonsense", "\0", "\ud800", b"bytes", object(), len, int, np.float16(1)]
OTHERS += [[], (), {}, {"a": 1}, {1, 2, 3}, [None] * 3, ["a", "b", "c"], [[1, 2], [3]], [[]]]
OTHERS += [(0, 0, 0), (0, 0, 0, 0), (math.nan,) * 3, (1e38,) * 3, (10**400, 0, 0), (0,) * 7]
OTHERS += [np.array(1.5), np.zeros(0), np.zeros((0, 3)), np.ones((2, 2, 2)), np.zeros(3, "c8")]
OTHERS += [np.zeros(3, [("a", "f4")]), np.array(["a"] * 3), np.zeros(3, "datetime64[s]")]


def _unaligned(array):
    moved = np.ndarray(array.shape, array.dtype, bytearray(array.nbytes + 1), offset=1)
    moved[...] = array
    return moved


def _read_only(array):
    return np.broadcast_to(array, array.shape)


def _with_one(value):
    def spoil(array):
        spoilt = array.astype(float)
        spoilt.flat[-1] = value
        return spoilt

    return spoil


LAYOUTS = [
    _unaligned,
    _read_only,
    np.asfortranarray,
    lambda array: np.repeat(array, 2, axis=0)[::2],
    lambda array: array[::-1].copy()[::-1],
    lambda array: array.astype(array.dtype.newbyteorder()),
    lambda array: array[:-1],
    lambda array: array[np.newaxis],
]
NUMBER_LAYOUTS = [
    *(lambda array, kind=kind: array.astype(kind) for kind in ("f2", "g", "i1", "O")),
    *map(_with_one, (math.nan, math.inf, 1e30, -1)),
    iter,
]


def like(good, random):
    """The same numbers in an odd layout, or with one spoilt. None if it is not numbers."""
    if isinstance(good, dict) and good:
        key = random.choice(list(good))
        return good | {key: like(good[key], random)}
    try:
        array = np.asarray(good) if isinstance(good, tuple | list | np.ndarray) else np.array(None)
    except ValueError:
        return None
    if array.dtype.kind not in "biufV" or array.ndim == 0 or array.size == 0:
        return None
    with np.errstate(all="ignore"):
        return random.choice(LAYOUTS + NUMBER_LAYOUTS * (array.dtype.kind != "V"))(array)
