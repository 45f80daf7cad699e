"""The arrays that a batch writes into: the user's, or new ones."""

from __future__ import annotations

import reprlib
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

Arrays: TypeAlias = dict[str, NDArray[Any]]
Forms: TypeAlias = dict[str, tuple[tuple[int, ...], DTypeLike]]


def arrays_for(forms: Forms, out: Arrays | None) -> Arrays:
    """Checks the arrays in `out`, and adds a new one for each form that it lacks."""
    if out is None:
        return {name: np.empty(*form) for name, form in forms.items()}
    if not isinstance(out, Mapping):
        raise TypeError(f"out must be a dict of arrays, not {reprlib.repr(out)}")
    if unknown := out.keys() - forms.keys():
        raise ValueError(f"out has {unknown.pop()!r}, which is not one of {', '.join(forms)}")
    for name, array in out.items():
        check(array, f"out[{name!r}]", *forms[name])
    if len(out) == len(forms):
        return out
    return {name: out[name] if name in out else np.empty(*form) for name, form in forms.items()}


def array_for(out: NDArray[Any] | None, shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    """The same for one array."""
    if out is None:
        return np.empty(shape, dtype)
    check(out, "out", shape, dtype)
    return out


def check(array: object, name: str, shape: tuple[int, ...], dtype: DTypeLike) -> None:
    """Refuses an array that cannot take the result as it is."""
    if not isinstance(array, np.ndarray) or array.dtype != dtype:
        given = array.dtype if isinstance(array, np.ndarray) else reprlib.repr(array)
        raise TypeError(f"{name} must be an array of {np.dtype(dtype)}, not {given}")
    if array.shape != shape:
        raise ValueError(f"{name} must have shape {shape}, not {array.shape}")
    if not array.flags.writeable:
        raise ValueError(f"{name} must be writeable")


def fill(write: Callable[..., None], *arrays: NDArray[Any]) -> None:
    """The core writes only packed arrays, so a strided view is filled through a copy."""
    packed = [each if each.flags.carray else np.empty(each.shape, each.dtype) for each in arrays]
    write(*packed)
    for array, written in zip(arrays, packed, strict=True):
        if written is not array:
            array[...] = written
