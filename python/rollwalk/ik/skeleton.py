"""A body's proportions."""

from __future__ import annotations

import math
from collections.abc import Mapping

import numpy as np

from rollwalk import _checks, _core
from rollwalk._types import Floats, Vector

ALL_BONES = tuple(name for name, _ in _core.ik_bones())
PARENT_OF = {name: ALL_BONES[parent] for name, parent in _core.ik_bones() if parent >= 0}
_OPTIONAL = ("upper_chest", "left_toes", "right_toes")

# Real T-poses droop by a few degrees. An arm that is further than this from level is an A-pose.
_MOST_DROOP = math.radians(15)


def _raise_arm(joints: dict[str, Floats], side: str, outward: float) -> None:
    root, elbow, wrist = (joints[f"{side}_{bone}"] for bone in ("upper_arm", "lower_arm", "hand"))
    spans = np.array([elbow - root, wrist - elbow])
    lengths = np.linalg.norm(spans, axis=1)
    if np.any(spans[:, 1] * outward < lengths * math.cos(_MOST_DROOP)):
        joints[f"{side}_lower_arm"] = root + np.array([0, outward * lengths[0], 0])
        joints[f"{side}_hand"] = root + np.array([0, outward * lengths.sum(), 0])


class Skeleton:
    """A humanoid's joints in its T-pose: facing +X, palms down, standing on z = 0. Immutable.

    Make one with `from_tpose` or `default`.
    """

    __slots__ = ("_bones", "_joints", "_packed", "_parents")

    def __init__(self, joints: Mapping[str, Vector]) -> None:
        if not isinstance(joints, Mapping):
            raise TypeError(f"joints must map bones' names to positions, not {joints!r:.120}")
        for name in joints:
            _checks.choice(name, "a bone's name", ALL_BONES)
        missing = [name for name in ALL_BONES if name not in joints and name not in _OPTIONAL]
        if missing:
            raise ValueError(
                f"the skeleton lacks {', '.join(missing)}; only {', '.join(_OPTIONAL)} are optional"
            )
        points = {name: _core.vector(point, name) for name, point in joints.items()}
        _raise_arm(points, "left", 1.0)
        _raise_arm(points, "right", -1.0)

        def present(name: str) -> str:
            return name if name in points else PARENT_OF[name]

        self._bones = tuple(name for name in ALL_BONES if name in points)
        self._parents = (-1, *(self.index(present(PARENT_OF[name])) for name in self._bones[1:]))
        every_joint = np.array([points[present(name)] for name in ALL_BONES], dtype=np.float32)
        has_bone = np.array([name in points for name in ALL_BONES])
        self._joints = every_joint[has_bone].astype(np.float64)
        self._packed = every_joint.tobytes() + has_bone.tobytes()
        _core.ik_check_skeleton(self)

    @classmethod
    def from_tpose(cls, joints: Mapping[str, Vector]) -> Skeleton:
        """A skeleton from where each bone starts: positions (3,) in metres, by the bone's name.

        The bones are `hips`, `spine`, `chest`, `upper_chest`, `neck` and `head`, and `left_` and
        `right_` `shoulder`, `upper_arm`, `lower_arm`, `hand`, `upper_leg`, `lower_leg`, `foot` and
        `toes`. The upper chest and the toes may be left out.

        An A-pose will do: an arm with a bone more than 15° from straight out is raised to a T.
        """
        return cls(joints)

    @classmethod
    def default(cls, height: float = 1.75) -> Skeleton:
        """The replicants' skeleton, for a person `height` metres tall. It has every bone."""
        return cls(dict(zip(ALL_BONES, _core.ik_default_joints(height), strict=True)))

    @property
    def bones(self) -> tuple[str, ...]:
        """The bones' names, parents first, in the order that every array uses."""
        return self._bones

    @property
    def parents(self) -> tuple[int, ...]:
        """The index of each bone's parent; -1 for the hips."""
        return self._parents

    @property
    def joints(self) -> Floats:
        """Where each bone starts in the T-pose, in metres (bones, 3)."""
        return np.array(self._joints)

    def index(self, bone: str) -> int:
        """The place of a bone in `bones`."""
        return _checks.choice(bone, "bone", self._bones)

    def scaled(self, scale: float) -> Skeleton:
        """The same proportions, `scale` times as large."""
        if not isinstance(scale, int | float | np.integer | np.floating):
            raise TypeError(f"scale must be a number, not {scale!r:.120}")
        if not 0.01 <= scale <= 100:
            raise ValueError(f"scale must be from 0.01 to 100, not {scale!r}")
        if scale == 1:
            return self
        return Skeleton(
            dict(zip(self._bones, self._joints * float(np.float32(scale)), strict=True))
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Skeleton) and self._packed == other._packed

    def __hash__(self) -> int:
        return hash(self._packed)

    def __repr__(self) -> str:
        head = self._joints[self.index("head"), 2]
        return f"<Skeleton of {len(self._bones)} bones, its head joint {head:.2f} m up>"
