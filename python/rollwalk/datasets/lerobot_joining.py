"""Joins pieces into a LeRobot dataset. Videos are copied packet by packet, with no new loss."""

from __future__ import annotations

import contextlib
import json
from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path
from typing import Any

import av
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from rollwalk.datasets import lerobot_piece
from rollwalk.datasets.demonstration import Arrays
from rollwalk.datasets.pieces import Piece, storable
from rollwalk.datasets.statistics import Statistics

_DATA_PATH = "data/chunk-{chunk_index:03d}/file-{file_index:03d}.parquet"
_VIDEO_PATH = "videos/{video_key}/chunk-{chunk_index:03d}/file-{file_index:03d}.mp4"
_EPISODES_PATH = "meta/episodes/chunk-{chunk_index:03d}/file-{file_index:03d}.parquet"
_FILES_IN_A_CHUNK = 1000
_MEGABYTES_IN_A_FILE = 100
# The loader matches times to 0.1 ms in float32, whose steps are larger than that from 1024 s on.
_SECONDS_IN_A_FILE = 1000
_TOLD = ("outcome", "is_success", "terminated", "is_exact", "scene", "seed")


def join(pieces: Iterable[Piece], frames: int, root: Path) -> None:
    """Writes the whole dataset in a new folder."""
    with contextlib.closing(_Dataset(root, frames)) as dataset:
        for piece in pieces:
            dataset.add(piece)
        dataset.describe()


class _Dataset:
    def __init__(self, root: Path, frames: int) -> None:
        self._root, self._all_frames = root, frames
        self._episodes = self._trained = self._frames = 0
        self._tasks: dict[str, int] = {}
        self._statistics: dict[str, Statistics] = {}
        self._features: dict[str, Any] = {}
        self._files: _Files | None = None

    def add(self, piece: Piece) -> None:
        about = piece.about()
        instruction = storable(about["instruction"])
        places = {
            "episode_index": np.full(piece.length, self._episodes),
            "index": self._frames + np.arange(piece.length),
            "task_index": np.full(
                piece.length, self._tasks.setdefault(instruction, len(self._tasks))
            ),
        }
        if not self._features:
            self._rate = Fraction(about["layout"]["rate"])
            self._features = json.loads((piece.folder / lerobot_piece.FEATURES_FILE).read_bytes())
            self._features |= {key: lerobot_piece.feature_of(it) for key, it in places.items()}
        row = {
            "episode_index": self._episodes,
            "tasks": [instruction],
            "length": piece.length,
            "dataset_from_index": self._frames,
            "dataset_to_index": self._frames + piece.length,
            **{name: storable(it) if isinstance(it := about[name], str) else it for name in _TOLD},
            "task_id": storable(about["task"]),
            "options": json.dumps(about["options"]),
            "recording": storable(about["recording"]),
        }
        self._files_for(piece).add(piece, places, row | self._measure(piece, places))
        self._episodes, self._frames = self._episodes + 1, self._frames + piece.length
        self._trained += not piece.is_valid

    def _files_for(self, piece: Piece) -> _Files:
        if self._files is None or not self._files.has_room_for(piece):
            number = 0 if self._files is None else self._files.number + 1
            self.close()
            videos = [key for key, feature in self._features.items() if feature["dtype"] == "video"]
            self._files = _Files(self._root, number, self._rate, videos)
        return self._files

    def _measure(self, piece: Piece, places: Arrays) -> dict[str, Any]:
        """The episode's own statistics, from which LeRobot's tools merge and split datasets."""
        with np.load(piece.folder / lerobot_piece.SAMPLES_FILE) as stored:
            samples = {**stored, **{key: it[:, np.newaxis] for key, it in places.items()}}
        cells: dict[str, Any] = {}
        for key, values in samples.items():
            if key not in self._statistics:
                self._statistics[key] = Statistics(self._all_frames)
            self._statistics[key].add(values)
            figures = Statistics(piece.length).add(values).figures()
            cells |= {f"stats/{key}/{name}": figure for name, figure in figures.items()}
        return cells

    def describe(self) -> None:
        splits = {"train": (0, self._trained), "valid": (self._trained, self._episodes)}
        has_video = any(feature["dtype"] == "video" for feature in self._features.values())
        info = {
            "codebase_version": "v3.0",
            "robot_type": "rollwalk",
            "total_episodes": self._episodes,
            "total_frames": self._frames,
            "total_tasks": len(self._tasks),
            "chunks_size": _FILES_IN_A_CHUNK,
            "data_files_size_in_mb": _MEGABYTES_IN_A_FILE,
            "video_files_size_in_mb": _MEGABYTES_IN_A_FILE,
            "fps": lerobot_piece.as_number(self._rate),
            "splits": {name: f"{low}:{high}" for name, (low, high) in splits.items() if low < high},
            "data_path": _DATA_PATH,
            "video_path": _VIDEO_PATH if has_video else None,
            "features": self._features,
        }
        statistics = {key: each.figures() for key, each in self._statistics.items()}
        for name, contents in (("info", info), ("stats", statistics)):
            _made(self._root / "meta" / f"{name}.json").write_text(json.dumps(contents, indent=2))
        pq.write_table(_table_of_tasks(list(self._tasks)), self._root / "meta" / "tasks.parquet")

    def close(self) -> None:
        files, self._files = self._files, None
        if files is not None:
            files.close()


class _Files:
    """The rows, the videos and the table of episodes that have one number."""

    def __init__(self, root: Path, number: int, rate: Fraction, videos: list[str]) -> None:
        self.number, self._root, self._rate = number, root, rate
        chunk, file = divmod(number, _FILES_IN_A_CHUNK)
        self._place = {"chunk_index": chunk, "file_index": file}
        self._frames = self._bytes = 0
        self._stack, self._rows = contextlib.ExitStack(), list[dict[str, Any]]()
        self._writer: Any = None
        self._videos = {
            key: self._stack.enter_context(av.open(str(self._path(_VIDEO_PATH, key)), "w"))
            for key in videos
        }

    def has_room_for(self, piece: Piece) -> bool:
        is_short = self._frames + piece.length <= _SECONDS_IN_A_FILE * self._rate
        return is_short and self._bytes < _MEGABYTES_IN_A_FILE * 2**20

    def add(self, piece: Piece, places: Arrays, row: dict[str, Any]) -> None:
        self._copy_rows(piece, places)
        for key in self._videos:
            self._copy_video(piece, key)
            row[f"videos/{key}/from_timestamp"] = float(self._frames / self._rate)
            row[f"videos/{key}/to_timestamp"] = float((self._frames + piece.length) / self._rate)
        for owner in ("data", "meta/episodes", *(f"videos/{key}" for key in self._videos)):
            row |= {f"{owner}/{name}": number for name, number in self._place.items()}
        self._rows.append(row)
        self._frames += piece.length
        self._bytes += sum(path.stat().st_size for path in piece.folder.iterdir())

    def _copy_rows(self, piece: Piece, places: Arrays) -> None:
        with pq.ParquetFile(piece.folder / lerobot_piece.ROWS_FILE) as source:
            start = 0
            for group in range(source.num_row_groups):
                table = source.read_row_group(group, use_threads=False)
                for key, values in places.items():
                    table = table.append_column(key, pa.array(values[start:][: len(table)]))
                start += len(table)
                if self._writer is None:
                    writer = pq.ParquetWriter(
                        self._path(_DATA_PATH), table.schema, compression="zstd"
                    )
                    self._writer = self._stack.enter_context(writer)
                self._writer.write_table(table)

    def _copy_video(self, piece: Piece, key: str) -> None:
        video = self._videos[key]
        with av.open(str(piece.folder / f"{key}.mp4")) as source:
            if not video.streams:
                video.add_stream_from_template(source.streams.video[0])
            packets = (packet for packet in source.demux(video=0) if packet.size)
            for frame, packet in enumerate(packets, self._frames):
                packet.stream, packet.time_base = video.streams.video[0], 1 / self._rate
                packet.pts, packet.dts, packet.duration = frame, frame, 1
                video.mux(packet)

    def close(self) -> None:
        with self._stack:
            table = pa.Table.from_pylist(self._rows)
            pq.write_table(table, self._path(_EPISODES_PATH), compression="zstd")

    def _path(self, pattern: str, key: str = "") -> Path:
        return _made(self._root / pattern.format(video_key=key, **self._place))


def _made(path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def _table_of_tasks(texts: list[str]) -> Any:
    """LeRobot reads it with pandas, and takes the texts from the frame's index."""
    columns = [
        {
            "name": name,
            "field_name": name,
            "pandas_type": kind,
            "numpy_type": dtype,
            "metadata": None,
        }
        for name, kind, dtype in (("task_index", "int64", "int64"), ("task", "unicode", "object"))
    ]
    pandas = {"index_columns": ["task"], "column_indexes": [], "columns": columns}
    table = pa.table({"task_index": np.arange(len(texts)), "task": texts})
    return table.replace_schema_metadata({"pandas": json.dumps(pandas)})
