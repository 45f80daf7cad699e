"""An animation that plays on any skeleton."""

from __future__ import annotations

import functools
import hashlib
import math
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from rollwalk import _checks, _core
from rollwalk._files import FilePath, checked_path
from rollwalk._types import Floats
from rollwalk.clips import block, conventions, gestures, naming, poses
from rollwalk.clips.bvh_reader import MOST_BYTES, ClipFileError, read_bvh
from rollwalk.clips.importing import Overrides, import_tracks
from rollwalk.ik.pose import Pose, count_bones
from rollwalk.ik.skeleton import Skeleton


class Clip:
    """An animation that plays on any skeleton. Immutable.

    Make one with `load`, `builtin` or `from_pose`. `len(clip)` counts its frames, and `bytes(clip)`
    is the block that the core plays.
    """

    __slots__ = ("_block", "_handle", "_name", "_skeleton")

    BUILTINS: tuple[str, ...] = tuple(gestures.GESTURES)

    def __init__(self, data: bytes, name: str = "clip", skeleton: Skeleton | None = None) -> None:
        """Makes a clip again from `bytes(clip)`, which leaves out its name and its skeleton."""
        if not isinstance(data, bytes):
            raise TypeError(f"data must be bytes(clip), not {data!r:.80}; Clip.load reads a file")
        self._skeleton = Skeleton.default() if skeleton is None else skeleton
        count_bones(self._skeleton)
        self._name = _checks.text(name, "name")
        self._handle = _core.clip_create(data)
        self._block = data

    @classmethod
    def load(
        cls,
        path: FilePath,
        *,
        name: str | None = None,
        loop: bool = False,
        joints: Mapping[str, str] | None = None,
        up: str | None = None,
        forward: str | None = None,
        unit: float | None = None,
        floor: float | None = None,
    ) -> Clip:
        """Reads a BVH file, gzipped or not. Whatever is left as None is detected.

        Args:
            path: The file.
            name: By default, the file's.
            loop: Whether it starts again when it ends.
            joints: The file's joint for any bones, such as `{"left_hand": "paw.L"}`.
            up: The file's up axis: "x", "y" or "z", or "-x" and so on.
            forward: The file's axis that becomes +X.
            unit: The metres in one of the file's units. It sets the size of `skeleton` alone.
            floor: The floor's height in the file's units. By default it follows the planted feet.

        Raises:
            ClipFileError: The file cannot be used. It is a ValueError that names the line.
        """
        loop = _checks.flag(loop, "loop")
        naming.check_table({} if joints is None else joints)
        overrides = Overrides(
            joints or {},
            conventions.axis_named(up, "up"),
            conventions.axis_named(forward, "forward"),
            None if unit is None else _checks.number(unit, "unit", 1e-9, 1e9, "metres"),
            None if floor is None else _checks.number(floor, "floor", -1e9, 1e9, "units"),
        )
        bvh = read_bvh(path)
        if name is None:
            stem = re.sub(r"(?i)(\.bvh)?(\.gz)?$", "", Path(path).name)
            name = stem.encode(errors="replace").decode()
        name = _checks.text(name, "name")
        tracks = import_tracks(bvh, overrides)
        try:
            return cls(
                block.pack(tracks, bvh.frame_time, loop), name, poses.skeleton_of(tracks.tpose)
            )
        except ValueError as error:
            raise ClipFileError(f"{bvh.file}: {error}") from None

    @classmethod
    def builtin(cls, name: str) -> Clip:
        """One of `Clip.BUILTINS`: a short gesture, made standing still."""
        _checks.choice(name, "a built-in clip's name", cls.BUILTINS)
        return cls.from_pose(gestures.perform(name), gestures.FRAME_TIME, name=name)

    @classmethod
    def from_pose(cls, pose: Pose, dt: float, *, name: str = "clip", loop: bool = False) -> Clip:
        """A clip from a row of poses (frames,) `dt` seconds apart, over a floor at z = 0."""
        data = block.pack(poses.tracks_of(pose), poses.frame_time(dt), _checks.flag(loop, "loop"))
        return cls(data, name, pose.skeleton)

    @property
    def name(self) -> str:
        """What messages call it."""
        return self._name

    @property
    def skeleton(self) -> Skeleton:
        """The performer's, in metres."""
        return self._skeleton

    @property
    def dt(self) -> float:
        """The seconds between frames."""
        return float(str(block.header_of(self._block)["frame_time"]))

    @property
    def duration(self) -> float:
        """The seconds from the first frame to the last. A single frame lasts for `dt`."""
        return max(len(self) - 1, 1) * self.dt

    @property
    def loop(self) -> bool:
        """Whether it starts again when it ends. If so, its end eases into its first frame."""
        return bool(block.header_of(self._block)["loops"])

    def pose(self, skeleton: Skeleton | None = None, time: ArrayLike | None = None) -> Pose:
        """The clip on a skeleton, in the space that it was recorded in, scaled by leg length.

        Args:
            skeleton: By default, the performer's.
            time: Seconds from the start, of any shape; by default, every frame's. Beyond its ends
                a clip holds still, and a loop carries on from where the last lap left it.
        """
        skeleton = self._skeleton if skeleton is None else skeleton
        count_bones(skeleton)
        phases = np.linspace(0, 1, len(self)) if time is None else _seconds(time) / self.duration
        arrays = _core.clip_sample(self._handle, skeleton, np.ravel(phases))
        return Pose(
            skeleton, *(array.reshape(np.shape(phases) + array.shape[1:]) for array in arrays)
        )

    def trimmed(self, start: float = 0.0, end: float | None = None) -> Clip:
        """The part between two times in seconds, each rounded to a frame."""
        limit = self.duration + self.dt / 2
        start = _checks.number(start, "start", 0, limit, "seconds")
        end = self.duration if end is None else _checks.number(end, "end", start, limit, "seconds")
        first, last = (min(math.floor(t / self.dt + 0.5), len(self) - 1) for t in (start, end))
        data = block.repack(self._block, slice(first, last + 1), self.loop)
        return Clip(data, self._name, self._skeleton)

    def looped(self, loop: bool = True) -> Clip:
        """The same clip, looping or not."""
        if _checks.flag(loop, "loop") == self.loop:
            return self
        return Clip(block.repack(self._block, slice(None), loop), self._name, self._skeleton)

    def save(self, path: FilePath, skeleton: Skeleton | None = None) -> None:
        """Writes it as BVH, on the performer's skeleton or another. See `ik.Pose.save_bvh`."""
        self.pose(skeleton).save_bvh(path, self.dt)

    def __len__(self) -> int:
        return int(block.header_of(self._block)["frame_count"])

    def __bytes__(self) -> bytes:
        return self._block

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Clip) and self.__reduce__() == other.__reduce__()

    def __hash__(self) -> int:
        return hash(self._block)

    def __reduce__(self) -> tuple[Any, ...]:
        return Clip, (self._block, self._name, self._skeleton)

    def __repr__(self) -> str:
        looping = ", looping" if self.loop else ""
        return f"<Clip {self._name!r}: {len(self)} frames, {self.duration:.2f} s{looping}>"


def find_clip(name: FilePath) -> Clip:
    """The built-in one that a word names, or the one in a file. Those in use are kept."""
    if isinstance(name, str) and name.replace("_", "").isalnum():
        return _performed(name)
    path = checked_path(name, "BVH")
    if not path.is_file() or path.stat().st_size > MOST_BYTES:
        return Clip.load(name)
    return _loaded(os.fspath(name), hashlib.sha256(path.read_bytes()).digest())


@functools.cache
def _performed(name: str) -> Clip:
    return Clip.builtin(name)


@functools.lru_cache(maxsize=32)
def _loaded(path: str, digest: bytes) -> Clip:
    """The digest is only a key, so that a file which has changed is read afresh."""
    return Clip.load(path)


def _seconds(time: ArrayLike) -> Floats:
    seconds = np.asarray(time)
    if seconds.dtype.kind not in "fiu":
        raise TypeError(f"time must be seconds, as a number or an array, not {time!r:.80}")
    if not (np.abs(seconds) < 1e9).all():
        raise ValueError(f"time must be finite and within 1e9 seconds, not {time!r:.80}")
    return seconds.astype(np.float64)
