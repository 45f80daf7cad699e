"""Hands: retargeting from tracked joints, and posing from fingers' angles."""

from __future__ import annotations

import dataclasses
import math
from typing import Literal, TypeAlias, get_args

import numpy as np
from numpy.typing import ArrayLike

from rollwalk import _checks, _core
from rollwalk._types import Floats
from rollwalk.enums import Arm
from rollwalk.ik import _arrays
from rollwalk.ik.skeleton import HAND_JOINTS, SIDES, Skeleton

Side: TypeAlias = Arm | Literal["left", "right"]
# In the core's order.
ShapeName: TypeAlias = Literal["rest", "flat", "pinch", "point", "fist", "hold"]

_JOINT_COUNT = len(HAND_JOINTS)
_ANGLES = (5, 4)


def _is_right(side: Side) -> bool:
    return bool(side if isinstance(side, Arm) else _checks.choice(side, "side", SIDES))


def _refuse_unless(good: ArrayLike, values: Floats, requirement: str) -> None:
    if not np.all(good):
        place = tuple(np.argwhere(np.logical_not(good))[0].tolist())
        where = f" at {list(place)}" if place else ""
        raise ValueError(f"{requirement}, not {values[place].tolist()}{where}")


def _poses(values: Floats, name: str, rotation: tuple[float, ...]) -> Floats:
    """Check poses (..., 7), or positions (..., 3), which are given `rotation`."""
    poses = np.empty((*values.shape[:-1], 7))
    poses[..., 3:] = rotation
    poses[..., : values.shape[-1]] = values
    _refuse_unless(np.isfinite(values).all(-1), values, f"{name} must be finite")
    size = np.abs(poses[..., 3:]).max(-1)
    _refuse_unless(
        ((size > 1e-6) & (size < 1e6)) | ((size == 0) & (not any(rotation))),
        values,
        f"{name} must have a quaternion (x, y, z, w) that can be normalised",
    )
    return poses


def checked_angles(angles: ArrayLike) -> Floats:
    """Return fingers' angles (..., 5, 4). More than a whole turn is nearly always degrees."""
    array = _arrays.floats(angles, "angles", _ANGLES)
    _refuse_unless(np.abs(array) <= math.tau, array, "angles must be radians, from -2π to 2π")
    return array


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class HandPose:
    """A posed hand, or a batch of them. Its joints are OpenXR's 26, in the order of `HAND_JOINTS`.

    Attributes:
        joints: Each joint's position in metres and then its rotation (..., 26, 7). The rotations
            have OpenXR's axes: -Z along the bone, and +Y out of the back of the hand.
        angles: What `set_fingers` and the control record take, in radians from rest (..., 5, 4).
        wrist: The hand's pose as `solve` takes it, with a rotation away from the T-pose (..., 7).
    """

    joints: Floats
    angles: Floats
    wrist: Floats

    @classmethod
    def from_angles(
        cls, skeleton: Skeleton, side: Side, angles: ArrayLike, wrist: ArrayLike = (0, 0, 0)
    ) -> HandPose:
        """Forward kinematics, from `angles` (..., 5, 4), which are clamped to `finger_limits`.

        `wrist` is a position (..., 3) or a pose (..., 7), such as `pose.bone("left_hand")`.
        """
        bends = checked_angles(angles)
        wrists = _poses(_arrays.floats(wrist, "wrist", (3,), (7,)), "wrist", (0, 0, 0, 1))
        batch = _arrays.common_batch({"angles": bends.shape[:-2], "wrist": wrists.shape[:-1]})
        placed = _core.hand_place(
            skeleton,
            _is_right(side),
            _arrays.rows(bends, batch, _ANGLES),
            _arrays.rows(wrists[..., np.newaxis, :], batch, (1, 7)),
        )
        return _unflatten(batch, *placed)

    @property
    def positions(self) -> Floats:
        """Where each joint is, in metres (..., 26, 3)."""
        return self.joints[..., :3]

    @property
    def rotations(self) -> Floats:
        """Each joint's rotation (x, y, z, w), with OpenXR's axes (..., 26, 4)."""
        return self.joints[..., 3:]

    def joint(self, name: str) -> Floats:
        """The pose (..., 7) of one of `HAND_JOINTS`."""
        return self.joints[..., _checks.choice(name, "joint", HAND_JOINTS), :]

    def __repr__(self) -> str:
        batch = self.joints.shape[:-2]
        return f"<HandPose, a batch of shape {batch}>" if batch else "<HandPose>"


def _unflatten(batch: tuple[int, ...], joints: Floats, angles: Floats, wrists: Floats) -> HandPose:
    return HandPose(
        joints.reshape(*batch, _JOINT_COUNT, 7),
        angles.reshape(*batch, *_ANGLES),
        wrists.reshape(*batch, 7),
    )


def retarget_hand(skeleton: Skeleton, side: Side, joints: ArrayLike) -> HandPose:
    """Pose a skeleton's hand like a tracked one, keeping its own bones and the tracked pinches.

    Args:
        skeleton: Whose hand to pose.
        side: "left" or "right".
        joints: OpenXR's 26 joints, or WebXR's 25, which lack the palm: positions (..., N, 3) or
            poses (..., N, 7) in metres. Any right-handed frame will do. Of the rotations, only the
            thumb's is used, to roll its nail, and four zeros mean that there is none.

    Returns:
        The hand in the frame of `joints`, with its wrist at theirs.
    """
    counts = (_JOINT_COUNT, _JOINT_COUNT - 1)
    given = _arrays.floats(joints, "joints", *((n, width) for n in counts for width in (3, 7)))
    poses = _poses(given, "joints", (0, 0, 0, 0))
    if poses.shape[-2] < _JOINT_COUNT:
        poses = np.concatenate([poses[..., :1, :], poses], -2)  # the palm is never read
    placed = _core.hand_retarget(skeleton, _is_right(side), poses.reshape(-1, _JOINT_COUNT, 7))
    return _unflatten(poses.shape[:-2], *placed)


def hand_shape(name: ShapeName) -> Floats:
    """The angles (5, 4) of "rest", "flat", "pinch", "point", "fist", or "hold", round a mug."""
    return _core.hand_shape(_checks.choice(name, "shape", get_args(ShapeName)))


def curl_fingers(trigger: float = 0.0, squeeze: float = 0.0) -> Floats:
    """The angles (5, 4) for a controller's trigger and squeeze, each from 0 to 1.

    The trigger alone pinches, the squeeze alone points, and both make a fist.
    """
    return _core.hand_curl(trigger, squeeze)


def finger_limits(skeleton: Skeleton, side: Side) -> tuple[Floats, Floats]:
    """The least and the most of each angle, in radians from rest: (5, 4) each."""
    limits = _core.hand_limits(skeleton, _is_right(side))
    return limits[:5], limits[5:]
