"""A body's proportions."""

from __future__ import annotations

import math
from collections.abc import Mapping

import numpy as np

from rollwalk import _checks, _core
from rollwalk._files import FilePath
from rollwalk._types import ORIGIN, Floats, Vector

ALL_BONES = tuple(name for name, _ in _core.ik_bones())
PARENT_OF = {name: ALL_BONES[parent] for name, parent in _core.ik_bones() if parent >= 0}
HAND_JOINTS = _core.hand_joint_names()
SIDES = ("left", "right")
# The palm and the wrist come first, and follow from the hand's own bone.
_FINGER_JOINTS = tuple(f"{side}_{joint}" for side in SIDES for joint in HAND_JOINTS[2:])
_UNTURNED = np.array([[[0.0, 0, 0, 0, 0, 0, 1]]])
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


def _checked_scale(scale: float, name: str) -> float:
    return float(np.float32(_checks.number(scale, name, 0.01, 100)))


def _check_name(name: object) -> None:
    if name not in _FINGER_JOINTS:
        is_finger = isinstance(name, str) and any(
            word in name for word in ("thumb", "index", "middle", "ring", "little", "pinky")
        )
        _checks.choice(name, "a bone's name", _FINGER_JOINTS if is_finger else ALL_BONES)


def _pack_hands(offsets: Mapping[str, Floats]) -> bytes:
    """For each hand, every joint's place from the wrist, and then whether it was given."""
    packed = b""
    for side in SIDES:
        names = [f"{side}_{joint}" for joint in HAND_JOINTS]
        packed += np.array([offsets.get(name, ORIGIN) for name in names], np.float32).tobytes()
        packed += bytes(name in offsets for name in names)
    return packed


class Skeleton:
    """A humanoid's joints in its T-pose: facing +X, palms down, standing on z = 0. Immutable.

    Make one with `from_tpose`, `from_avatar` or `default`.
    """

    __slots__ = ("_bones", "_fingers", "_hands", "_joints", "_packed", "_parents")

    def __init__(self, joints: Mapping[str, Vector]) -> None:
        if not isinstance(joints, Mapping):
            raise TypeError(f"joints must map bones' names to positions, not {joints!r:.120}")
        for name in joints:
            _check_name(name)
        missing = [name for name in ALL_BONES if name not in joints and name not in _OPTIONAL]
        if missing:
            raise ValueError(
                f"the skeleton lacks {', '.join(missing)}; only {', '.join(_OPTIONAL)} are optional"
            )
        points = {name: _core.vector(point, name) for name, point in joints.items()}
        self._fingers = {
            name: points[name] - points[f"{name.partition('_')[0]}_hand"]
            for name in _FINGER_JOINTS
            if name in points
        }
        self._hands = _pack_hands(self._fingers)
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
        for is_right in (False, True):
            _core.hand_limits(self, is_right)  # refuses fingers that cannot make a hand

    @classmethod
    def from_tpose(cls, joints: Mapping[str, Vector]) -> Skeleton:
        """A skeleton from where each bone starts: positions (3,) in metres, by the bone's name.

        The bones are `hips`, `spine`, `chest`, `upper_chest`, `neck` and `head`, and `left_` and
        `right_` `shoulder`, `upper_arm`, `lower_arm`, `hand`, `upper_leg`, `lower_leg`, `foot` and
        `toes`. The upper chest and the toes may be left out.

        An A-pose will do: an arm with a bone more than 15° from straight out is raised to a T.

        Fingers are optional too, and are named by side and `HAND_JOINTS`, as `left_index_proximal`
        is. They are not among `bones`. A hand with none is in proportion to its arm.
        """
        return cls(joints)

    @classmethod
    def from_avatar(
        cls, path: FilePath, *, height: float | None = None, bones: Mapping[str, str] | None = None
    ) -> Skeleton:
        """The skeleton of a `.glb`, `.gltf` or `.vrm` file, in the T-pose, with its fingers.

        Bones that the file lacks are made in proportion, but for the upper chest. `height` is in
        metres, and by default its own. `bones` and the errors are as for `rw.Avatar.load`.
        """
        from rollwalk.avatars.reading import Reading

        reading = Reading(path, bones)
        return reading.skeleton(
            reading.height if height is None else _checked_scale(height, "height")
        )

    @classmethod
    def default(cls, height: float = 1.75, *, hand_scale: float = 1.0) -> Skeleton:
        """The replicants' skeleton, for a person `height` metres tall. It has every bone.

        Its hands grow with its height, and `hand_scale` multiplies their size.
        """
        factor = _checked_scale(hand_scale, "hand_scale")
        joints = dict(zip(ALL_BONES, _core.ik_default_joints(height), strict=True))
        plain = cls(joints)
        if factor == 1:
            return plain
        for side in SIDES:
            resting = _core.hand_place(plain, side == "right", np.zeros((1, 5, 4)), _UNTURNED)[0]
            for joint, pose in zip(HAND_JOINTS[2:], resting[0, 2:], strict=True):
                joints[f"{side}_{joint}"] = joints[f"{side}_hand"] + factor * pose[:3]
        return cls(joints)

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
        factor = _checked_scale(scale, "scale")
        if scale == 1:
            return self
        joints = dict(zip(self._bones, self._joints * factor, strict=True))
        for name, offset in self._fingers.items():
            joints[name] = joints[f"{name.partition('_')[0]}_hand"] + offset * factor
        return Skeleton(joints)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Skeleton):
            return False
        return self._packed == other._packed and self._hands == other._hands

    def __hash__(self) -> int:
        return hash(self._packed)

    def __repr__(self) -> str:
        head = self._joints[self.index("head"), 2]
        return f"<Skeleton of {len(self._bones)} bones, its head joint {head:.2f} m up>"
