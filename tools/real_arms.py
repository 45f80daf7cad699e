"""Reads recordings of real arms, for fit_elbow.py and score_arms.py.

The CMU clips were obtained from mocap.cs.cmu.edu. That database was created with funding from NSF
EIA-0196217. The tracked arm is Tooling/Training/Data/000_tracker_data_record.csv of HVR IK
(github.com/hai-vr/hvr-ik, Apache-2.0, by Haï~).
"""

import argparse
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

import rollwalk as rw

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from benchmarks.score_ik import FROM_Y_UP, JOINT_OF, SIDES, read_bvh

# CMU's shoulders hang from Spine1. Its Hand joint only twists about the forearm, so that rotation
# would give the elbow away.
_TURNS_WITH = JOINT_OF | {"upper_chest": "Spine1"}
_TURNS_WITH |= {f"{side}_hand": f"{side.title()}FingerBase" for side in SIDES}


@dataclass(frozen=True)
class Recording:
    """One take of one person. Of `truth`, only the trunk and the arms on `sides` need be real."""

    name: str
    subject: str
    sides: tuple[str, ...]
    truth: rw.ik.Pose


def read_cmu(path: Path) -> Recording:
    """A clip whose first frame is a T-pose, and whose name starts with the subject's number."""
    places, frames = read_bvh(path)
    positions = np.stack([places[joint] for joint in JOINT_OF.values()], axis=1)
    turns = np.stack([frames[joint] for joint in _TURNS_WITH.values()], axis=1)
    turns = turns[1::2] @ turns[0].swapaxes(-1, -2)
    rotations = Rotation.from_matrix(turns.reshape(-1, 3, 3)).as_quat().reshape(len(turns), -1, 4)
    floor = np.array([*positions[0, 0, :2], positions[0, :, 2].min() - 0.03])
    skeleton = rw.ik.Skeleton.from_tpose(dict(zip(JOINT_OF, positions[0] - floor, strict=True)))
    truth = rw.ik.Pose(skeleton, positions[1::2], rotations)
    return Recording(path.stem, f"CMU {path.stem.partition('_')[0]}", SIDES, truth)


def read_tracked_arm(path: Path) -> Recording:
    """The file has no scale, so its arm is put on the default body and given that arm's length."""
    rows = np.loadtxt(path, delimiter=",")
    # Unity's axes are CMU's but left-handed, so this also mirrors the right arm into a left one.
    elbows, wrists = rows[:, :3] @ FROM_Y_UP.T, rows[:, 3:6] @ FROM_Y_UP.T
    bones = np.median(np.linalg.norm([elbows, wrists - elbows], axis=-1), axis=1)
    skeleton = rw.ik.Skeleton.default()
    joints, upper = skeleton.joints, skeleton.index("left_upper_arm")
    scale = np.linalg.norm(joints[upper + 2] - joints[upper]) / bones.sum()
    joints[upper + 1] = joints[upper] + (0, scale * bones[0], 0)

    positions = np.tile(joints, (len(rows), 1, 1))
    positions[:, upper + 1] = joints[upper] + scale * elbows
    positions[:, upper + 2] = joints[upper] + scale * wrists
    rotations = np.tile([0.0, 0, 0, 1], (len(rows), len(joints), 1))
    hands = FROM_Y_UP @ Rotation.from_quat(rows[:, 10:]).as_matrix() @ FROM_Y_UP.T
    rotations[:, upper + 2] = Rotation.from_matrix(hands).as_quat()
    skeleton = rw.ik.Skeleton.from_tpose(dict(zip(skeleton.bones, joints, strict=True)))
    return Recording(
        path.stem, "tracked arm", ("left",), rw.ik.Pose(skeleton, positions, rotations)
    )


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """The two paths that `read_all` takes."""
    parser.add_argument("arm", type=Path, help="HVR IK's recording of one arm, a CSV file")
    parser.add_argument("mocap", type=Path, help="a folder of CMU clips as BVH, such as 14_04.bvh")


def read_all(arm: Path, mocap: Path) -> list[Recording]:
    """The clips in order of name, and then the tracked arm."""
    clips = sorted(mocap.glob("*.bvh"))
    if not clips:
        raise SystemExit(f"there are no BVH files in {mocap}")
    if not arm.is_file():
        raise SystemExit(f"there is no file {arm}")
    return [*map(read_cmu, clips), read_tracked_arm(arm)]
