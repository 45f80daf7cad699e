"""A posed body, or a batch of them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from rollwalk import _core
from rollwalk._files import FilePath
from rollwalk._types import Floats
from rollwalk.ik import _arrays
from rollwalk.ik.skeleton import Skeleton


def count_bones(skeleton: Skeleton) -> int:
    """Refuse anything but a skeleton."""
    if not isinstance(skeleton, Skeleton):
        raise TypeError(f"skeleton must be an ik.Skeleton, not {skeleton!r:.80}")
    return len(skeleton.bones)


class Pose:
    """Every bone of a skeleton, in the targets' frame. A batch is indexed like an array.

    Attributes:
        skeleton: Its `bones` give the order of the rows.
        positions: Where each bone starts, in metres (..., bones, 3).
        rotations: Each bone's whole rotation away from the T-pose, not one relative to its parent:
            (x, y, z, w), (..., bones, 4).
    """

    __slots__ = ("positions", "rotations", "skeleton")

    def __init__(self, skeleton: Skeleton, positions: ArrayLike, rotations: ArrayLike) -> None:
        bones = count_bones(skeleton)
        self.skeleton = skeleton
        self.positions = _arrays.floats(positions, "positions", (bones, 3))
        self.rotations = _arrays.floats(rotations, "rotations", (bones, 4))
        if self.rotations.shape[:-2] != self.shape:
            raise ValueError(
                "positions and rotations must have one batch shape, "
                f"not {self.shape} and {self.rotations.shape[:-2]}"
            )

    @classmethod
    def from_rotations(cls, skeleton: Skeleton, hips: ArrayLike, rotations: ArrayLike) -> Pose:
        """Forward kinematics, from the hips' position (..., 3) and `rotations` (..., bones, 4)."""
        bones = count_bones(skeleton)
        origins = _arrays.floats(hips, "hips", (3,))
        turns = _arrays.floats(rotations, "rotations", (bones, 4))
        batch = _arrays.common_batch({"hips": origins.shape[:-1], "rotations": turns.shape[:-2]})
        placed = _core.ik_place_joints(
            skeleton,
            _arrays.rows(origins[..., np.newaxis, :], batch, (bones, 3)),
            _arrays.rows(turns, batch, (bones, 4)),
        )
        return cls(skeleton, *(array.reshape(batch + array.shape[1:]) for array in placed))

    @property
    def shape(self) -> tuple[int, ...]:
        """The batch's shape: () for one pose."""
        return tuple(self.positions.shape[:-2])

    def bone(self, name: str) -> Floats:
        """One bone's position and then its rotation (..., 7), as a target takes them."""
        index = self.skeleton.index(name)
        return np.concatenate([self.positions[..., index, :], self.rotations[..., index, :]], -1)

    def save_bvh(self, path: FilePath, dt: float = 1 / 60) -> None:
        """Write one pose, or a row of them `dt` seconds apart, as BVH.

        The file is Y up, faces +Z and is in centimetres. It replaces an old file whole or not at
        all, and a name that ends in .gz is gzipped. `Clip.load` reads it back.
        """
        # Clips are built on poses, so they cannot be imported first.
        from rollwalk.clips import bvh_writer, poses

        bvh_writer.write_bvh(path, poses.tracks_of(self), poses.frame_time(dt))

    def __bool__(self) -> bool:
        return 0 not in self.shape

    def __len__(self) -> int:
        if not self.shape:
            raise TypeError("a single pose has no length; only a batch has")
        return self.shape[0]

    def __getitem__(self, index: Any) -> Pose:
        if isinstance(index, str):
            raise TypeError(f"an index picks poses from a batch; for a bone use .bone({index!r})")
        if not self.shape:
            raise TypeError("a single pose cannot be indexed; only a batch can")
        whole = (*(index if isinstance(index, tuple) else (index,)), slice(None), slice(None))
        return Pose(self.skeleton, self.positions[whole], self.rotations[whole])

    def __iter__(self) -> Iterator[Pose]:
        return (self[index] for index in range(len(self)))

    def __repr__(self) -> str:
        batch = f", a batch of shape {self.shape}" if self.shape else ""
        return f"<Pose of {len(self.skeleton.bones)} bones{batch}>"
