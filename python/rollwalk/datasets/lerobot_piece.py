"""One episode in LeRobot's columns and videos, without its place in a dataset."""

from __future__ import annotations

import contextlib
import io
import json
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any

import av
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray
from PIL import Image

from rollwalk.datasets.demonstration import BODY_NAMES, Arrays, Demonstration
from rollwalk.datasets.views import View
from rollwalk.demos import Recording
from rollwalk.video import H264_OPTIONS

ROWS_FILE, FEATURES_FILE, SAMPLES_FILE = "rows.parquet", "features.json", "samples.npz"

_PICTURE = pa.struct([("bytes", pa.binary()), ("path", pa.string())])
_PIXELS_AT_A_TIME = 2**23
_PIXELS_SAMPLED = 16
_KEYFRAME_EVERY = 10  # a loader decodes from the last one, for each frame that it is asked for
# One thread gives the same bytes on any machine. Without B-frames, episodes join end to end.
_ENCODING = H264_OPTIONS | {"g": str(_KEYFRAME_EVERY), "bf": "0", "threads": "1"}


def write_piece(shown: Demonstration, recording: Recording, folder: Path, lossless: bool) -> None:
    """Writes the three files, and a video named by its feature for each colour camera."""
    columns, features = _columns(shown)
    samples = {key: it.reshape(len(it), -1) for key, it in columns.items() if it.dtype != object}
    pixels = sum(view.size[0] * view.size[1] * len(view.images) for view in shown.views)
    rows_at_a_time = max(_PIXELS_AT_A_TIME // max(pixels, 1), 1)
    with contextlib.ExitStack() as stack:
        tracks = [
            stack.enter_context(
                contextlib.closing(_track(view, kind, shown.rate, folder, lossless))
            )
            for view in shown.views
            for kind in view.images
        ]
        images, writer = shown.images(recording, 0, len(shown)), None
        for start in range(0, len(shown), rows_at_a_time):
            for _, frame in zip(range(rows_at_a_time), images, strict=False):
                for track in tracks:
                    track.add(frame[track.source])
            cells = {key: _arrow(it[start:][:rows_at_a_time]) for key, it in columns.items()}
            table = pa.table(
                cells | {key: it for each in tracks for key, it in each.take().items()}
            )
            writer = writer or stack.enter_context(
                pq.ParquetWriter(folder / ROWS_FILE, table.schema)
            )
            writer.write_table(table)
    features |= {track.key: track.feature for track in tracks}
    samples |= {track.key: np.array(track.samples) for track in tracks if track.samples}
    (folder / FEATURES_FILE).write_text(json.dumps(features))
    np.savez(folder / SAMPLES_FILE, **samples)  # type: ignore[arg-type]


def feature_of(values: NDArray[Any], names: Sequence[str] | None = None) -> dict[str, Any]:
    """A column's entry in `meta/info.json`."""
    dtype = "string" if values.dtype == object else values.dtype.name
    return {"dtype": dtype, "shape": values.shape[1:] or (1,), "names": names}


def _columns(shown: Demonstration) -> tuple[Arrays, dict[str, Any]]:
    parts = {name: part[:-1] for name, part in shown.observations.items()}
    columns, names = {"action": shown.actions}, dict[str, Sequence[str]]()
    names["action"] = shown.action_names if shown.actions.ndim == 2 else ["skill"]
    if "body" in parts:
        columns["observation.state"], names["observation.state"] = parts.pop("body"), BODY_NAMES
    if "description" in parts:
        columns["description"] = parts.pop("description")
    if parts:
        key = "observation.environment_state"
        columns[key] = np.concatenate(list(parts.values()), axis=1)
        names[key] = [f"{name}_{at}" for name, part in parts.items() for at in range(part.shape[1])]
    frames = np.arange(len(shown), dtype=np.int64)
    columns |= {
        "next.reward": shown.rewards.astype(np.float32),
        "next.done": frames == frames[-1],
        "next.success": (frames == frames[-1]) & shown.about["is_success"],
        "takeover": shown.takeover,
        "seconds": (shown.steps[:-1] * shown.dt).astype(np.float32),
        "timestamp": (frames / float(shown.rate)).astype(np.float32),
        "frame_index": frames,
    }
    return columns, {key: feature_of(values, names.get(key)) for key, values in columns.items()}


def _arrow(values: NDArray[Any]) -> Any:
    """LeRobot has a row of one number as a scalar."""
    if values.ndim == 1 or values.shape[1] == 1:
        return pa.array(values.ravel())
    return pa.FixedSizeListArray.from_arrays(values.ravel(), values.shape[1])


def _track(view: View, kind: str, rate: Fraction, folder: Path, lossless: bool) -> _Track:
    if kind == "segmentation":
        return _Ids(view, kind)
    return _Pictures(view, kind) if lossless or kind == "depth" else _Video(view, rate, folder)


class _Track:
    """One kind of image from one camera."""

    def __init__(self, view: View, kind: str) -> None:
        self.source = f"{view.name}_{kind}"
        self.key = f"observation.images.{view.name if kind == 'rgb' else self.source}"
        self.feature: dict[str, Any] = {
            "dtype": "image",
            "shape": (*view.size[::-1], 3 if kind == "rgb" else 1),
            "names": ["height", "width", "channels"],
        }
        self.samples: list[NDArray[np.float32]] = []
        self._random = np.random.default_rng(0)

    def add(self, image: NDArray[Any]) -> None:
        pixels = image.reshape(image.shape[0] * image.shape[1], -1)
        sample = pixels[self._random.integers(len(pixels), size=_PIXELS_SAMPLED)]
        self.samples.append(sample / np.float32(255 if image.dtype == np.uint8 else 1))

    def take(self) -> dict[str, Any]:
        """Its column, if it has one, for the images that have been added since the last call."""
        return {}

    def close(self) -> None:
        """Finishes its file, if it has one."""


class _Pictures(_Track):
    """PNG for colour. For depth, TIFF of float32, since LeRobot's video of it has 12 bits."""

    def __init__(self, view: View, kind: str) -> None:
        super().__init__(view, kind)
        self._cells: list[dict[str, Any]] = []
        self._saving: dict[str, Any] = {"format": "PNG"}
        if kind == "depth":
            self._saving = {"format": "TIFF", "compression": "tiff_adobe_deflate"}
            self.feature["info"] = {"is_depth_map": True, "depth_unit": "m"}

    def add(self, image: NDArray[Any]) -> None:
        super().add(image)
        file = io.BytesIO()
        Image.fromarray(image).save(file, **self._saving)
        self._cells.append({"bytes": file.getvalue(), "path": None})

    def take(self) -> dict[str, Any]:
        cells, self._cells = self._cells, []
        return {self.key: pa.array(cells, _PICTURE)}


class _Ids(_Track):
    """An array, outside "observation", since policies would take an image of ids for a camera."""

    def __init__(self, view: View, kind: str) -> None:
        super().__init__(view, kind)
        self.key = f"segmentation.{view.name}"
        self.feature = {"dtype": "int32", "shape": view.size[::-1], "names": ["height", "width"]}
        self._images: list[NDArray[np.int32]] = []

    def add(self, image: NDArray[Any]) -> None:
        self._images.append(image)

    def take(self) -> dict[str, Any]:
        ids, self._images = np.array(self._images), []
        cells = pa.array(ids.ravel())
        for size in ids.shape[:0:-1]:
            cells = pa.ListArray.from_arrays(
                np.arange(0, len(cells) + 1, size, dtype=np.int32), cells
            )
        return {self.key: cells}


class _Video(_Track):
    def __init__(self, view: View, rate: Fraction, folder: Path) -> None:
        super().__init__(view, "rgb")
        self._container = av.open(str(folder / f"{self.key}.mp4"), "w")
        self._stream = self._container.add_stream("h264", rate, _ENCODING)
        self._stream.width, self._stream.height = view.size
        self.feature["dtype"] = "video"
        self.feature["info"] = {
            "video.height": view.size[1],
            "video.width": view.size[0],
            "video.codec": "h264",
            "video.pix_fmt": "yuv420p",
            "video.fps": as_number(rate),
            "video.channels": 3,
            "video.g": _KEYFRAME_EVERY,
            "video.crf": int(_ENCODING["crf"]),
            "is_depth_map": False,
            "has_audio": False,
        }

    def add(self, image: NDArray[Any]) -> None:
        super().add(image)
        self._container.mux(self._stream.encode(av.VideoFrame.from_ndarray(image, "rgb24")))

    def close(self) -> None:
        with self._container:
            self._container.mux(self._stream.encode())


def as_number(rate: Fraction) -> int | float:
    """LeRobot expects a whole number of frames a second, where it is one."""
    return rate.numerator if rate.denominator == 1 else float(rate)
