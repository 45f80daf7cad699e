"""Between tracks and the solver's skeletons and poses."""

import numpy as np

from rollwalk import _checks
from rollwalk._types import Floats
from rollwalk.clips import matrices
from rollwalk.clips.bones import SIDES, TRUNK, Tracks
from rollwalk.ik.pose import Pose
from rollwalk.ik.skeleton import Skeleton


def frame_time(dt: object) -> float:
    """Checks the time between frames."""
    return _checks.number(dt, "dt", 1e-4, 10, "seconds")


def tracks_of(pose: Pose) -> Tracks:
    """One pose or a row of them, as frames."""
    if not isinstance(pose, Pose):
        raise TypeError(f"pose must be an ik.Pose, not {pose!r:.80}")
    if len(pose.shape) > 1 or not pose:
        raise ValueError(
            f"pose must be one pose or a row of them, not a batch of shape {pose.shape}"
        )
    bones = pose.skeleton.bones
    positions = pose.positions.reshape(-1, len(bones), 3)
    rotations = pose.rotations.reshape(-1, len(bones), 4)
    sizes = matrices.length(rotations)
    good = (np.abs(positions) < 1e5).all(axis=-1) & np.isfinite(sizes) & (sizes > 1e-6)
    if not good.all():
        frame, bone = np.argwhere(~good)[0]
        raise ValueError(
            f"{bones[bone]} in pose {frame} must lie within 100 km and have a finite rotation "
            f"that is not zero, not {positions[frame, bone]} and {rotations[frame, bone]}"
        )
    return Tracks(
        dict(zip(bones, pose.skeleton.joints, strict=True)),
        dict(zip(bones, positions.swapaxes(0, 1), strict=True)),
        dict(zip(bones, matrices.from_quaternions(rotations.swapaxes(0, 1)), strict=True)),
    )


def skeleton_of(tpose: dict[str, Floats]) -> Skeleton:
    """Fills in the joints that a skeleton must have and a file may lack."""
    joints = dict(tpose)
    top = "upper_chest" if "upper_chest" in tpose else "chest"
    for below, bone in (("hips", "spine"), ("spine", "chest"), (top, "neck")):
        above = next(later for later in TRUNK[TRUNK.index(bone) :] if later in tpose)
        joints.setdefault(bone, (joints[below] + tpose[above]) / 2)
    for side in SIDES:
        joints.setdefault(f"{side}_shoulder", tpose[f"{side}_upper_arm"] * (1, 0.25, 1))
    return Skeleton.from_tpose(joints)
