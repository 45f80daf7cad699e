"""The cameras of a batch's worlds, and the arrays that they draw into."""

from __future__ import annotations

import reprlib
from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

from numpy.typing import NDArray

from rollwalk import _core
from rollwalk.batch import outputs
from rollwalk.batch.outputs import Arrays, Forms
from rollwalk.camera import Camera
from rollwalk.frame import FORMS
from rollwalk.world import World

Cameras: TypeAlias = list[Camera | None]
Size: TypeAlias = tuple[int, int]


def image_forms(names: Iterable[str], shape: tuple[int, ...], size: Size) -> Forms:
    """Of the named images of many frames."""
    return {name: ((*shape, size[1], size[0], *FORMS[name][0]), FORMS[name][1]) for name in names}


def head_cameras(worlds: Sequence[World], shape: tuple[int, ...]) -> tuple[Cameras, Size]:
    """Each replicant's, padded to the batch's shape."""
    width = (*shape, 1)[1]
    cameras: Cameras = []
    for world in worlds:
        cameras += [entry.eyes for entry in world._replicants.entries.values()]
        cameras += [None] * (width - len(world._replicants))
    if width == 0:
        raise ValueError("the worlds have no replicants; give render() a camera")
    return cameras, next(camera.size for camera in cameras if camera is not None)


def given_cameras(camera: Camera | Sequence[Camera], count: int) -> tuple[Cameras, Size]:
    """One for each of `count` worlds."""
    cameras: list[Any] = list(camera) if isinstance(camera, list | tuple) else [camera] * count
    if not all(isinstance(each, Camera) for each in cameras):
        raise TypeError(f"camera must be a Camera or a list of them, not {reprlib.repr(camera)}")
    if len(cameras) != count:
        raise ValueError(f"there must be a camera for each of {count} worlds, not {len(cameras)}")
    return cameras, cameras[0].size


def draw(core: _core.Batch, cameras: Cameras, size: Size, arrays: Arrays) -> None:
    """Fills those of the arrays that are images."""
    fields = tuple(None if camera is None else camera._fields for camera in cameras)
    names = [name for name in FORMS if name in arrays]

    def render(*packed: NDArray[Any]) -> None:
        core.render(fields, size, *map(dict(zip(names, packed, strict=True)).get, FORMS))

    outputs.fill(render, *(arrays[name] for name in names))
