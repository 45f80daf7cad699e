"""Writes robomimic's HDF5."""

from __future__ import annotations

import json
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rollwalk._extras import require
from rollwalk.datasets.demonstration import Arrays, Demonstration
from rollwalk.datasets.pieces import Piece, storable
from rollwalk.demos import Recording

_FILE = "demo.hdf5"
_GYM_TYPE = 2  # among robomimic's kinds of environment
_DEFLATION = 4
_TOLD = ("instruction", "outcome", "is_success", "terminated", "is_exact", "scene", "task", "seed")


@dataclass(frozen=True)
class Robomimic:
    """A piece is a file with one demonstration's group, which is copied without being unpacked."""

    next_obs: bool

    def check(self, out: Path) -> None:
        require("datasets", "h5py")
        import h5py

        if out.is_dir():
            raise ValueError(f"a robomimic dataset is a file, but {out} is a folder")
        is_empty = out.is_file() and out.stat().st_size == 0
        if out.exists() and not is_empty and not (out.is_file() and h5py.is_hdf5(out)):
            raise ValueError(f"{out} exists already, and is not HDF5; choose another name")

    def convert(self, shown: Demonstration, recording: Recording, folder: Path) -> None:
        import h5py

        length = len(shown)
        with h5py.File(folder / _FILE, "w", locking=False) as file:
            demo = file.create_group("demo")
            _store(demo, "actions", shown.actions.reshape(length, -1))
            _store(demo, "states", shown.poses[:-1])
            demo["rewards"], demo["takeover"] = shown.rewards, shown.takeover
            demo["dones"] = (np.arange(length) == length - 1).astype(np.int64)
            demo["seconds"] = shown.steps[:-1] * shown.dt
            names = ["obs", "next_obs"] if self.next_obs else ["obs"]
            groups = [demo.create_group(name) for name in names]
            for lag, group in enumerate(groups):
                for name, part in shown.observations.items():
                    _store(group, name, part[lag : lag + length])
            _store_images(groups, shown.images(recording, 0, length + self.next_obs), length)

    def join(self, pieces: Iterable[Piece], frames: int, draft: Path) -> None:
        import h5py

        masks: dict[str, list[str]] = {}
        with h5py.File(draft, "w", locking=False) as file:
            data = file.create_group("data")
            data.attrs["total"] = frames
            for number, piece in enumerate(pieces):
                name, about = f"demo_{number}", piece.about()
                with h5py.File(piece.folder / _FILE, "r", locking=False) as source:
                    data.copy(source["demo"], name)
                data[name].attrs.update(_of_demo(about))
                if number == 0:
                    data.attrs.update(_of_dataset(about))
                masks.setdefault("valid" if piece.is_valid else "train", []).append(name)
                if about["is_success"]:
                    masks.setdefault("success", []).append(name)
            for mask, names in masks.items():
                file[f"mask/{mask}"] = np.array(names, "S")


def _store(group: Any, name: str, values: NDArray[Any]) -> None:
    if values.dtype == object:
        import h5py

        group.create_dataset(name, data=values, dtype=h5py.string_dtype())
    else:
        group.create_dataset(name, data=values, compression="gzip", shuffle=True)


def _store_images(groups: list[Any], frames: Iterator[Arrays], length: int) -> None:
    """Each is a chunk, so that it can be read alone, and is packed once for both groups."""
    columns: dict[str, list[Any]] = {}
    for frame, images in enumerate(frames):
        for key, image in images.items():
            if frame == 0:
                shape = np.atleast_3d(image).shape
                packing = {"chunks": (1, *shape), "compression": "gzip"}
                columns[key] = [
                    group.create_dataset(key, (length, *shape), image.dtype, **packing)
                    for group in groups
                ]
            packed = zlib.compress(image.tobytes(), _DEFLATION)
            for lag, column in enumerate(columns[key]):
                if 0 <= frame - lag < length:
                    column.id.write_direct_chunk((frame - lag, 0, 0, 0), packed)


def _of_demo(about: dict[str, Any]) -> dict[str, Any]:
    told = {name: about[name] for name in (*_TOLD, "recording")}
    return {
        **{name: storable(it) if isinstance(it, str) else it for name, it in told.items()},
        "num_samples": about["length"],
        "options": json.dumps(about["options"]),
        "ep_meta": json.dumps({"lang": about["instruction"]}),
    }


def _of_dataset(about: dict[str, Any]) -> dict[str, Any]:
    layout = about["layout"]
    env = {"env_name": about["task"], "type": _GYM_TYPE, "env_kwargs": about["options"]}
    return {
        "env_args": json.dumps(env),
        "action_names": json.dumps(layout["actions"]),
        "observation_parts": json.dumps(list(layout["observations"])),
    }
