"""Scores rw.ik.Tracker on motion capture.

The tracker gets the head and both wrists, and the performer's own T-pose. Errors are in the world,
with no alignment, over 19 joints, averaged over clips.

By default the files are CMU's, at 120 Hz with a T-pose as frame 0, and are tracked at 60 Hz. Their
reader here is independent of rollwalk's on purpose. The clips were obtained from mocap.cs.cmu.edu.
That database was created with funding from NSF EIA-0196217.
"""

import argparse
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

import rollwalk as rw

METRES_PER_UNIT = 0.0254 / 0.45
FROM_Y_UP = np.array([[0, 0, 1], [1, 0, 0], [0, 1, 0]])
DT = 1 / 60
SIDES = ("left", "right")
TRUNK = {
    "hips": "Hips",
    "spine": "Spine",
    "chest": "Spine1",
    "upper_chest": "Neck",
    "neck": "Neck1",
    "head": "Head",
}
LIMBS = {
    "shoulder": "Shoulder",
    "upper_arm": "Arm",
    "lower_arm": "ForeArm",
    "hand": "Hand",
    "upper_leg": "UpLeg",
    "lower_leg": "Leg",
    "foot": "Foot",
    "toes": "ToeBase",
}
JOINT_OF = TRUNK | {
    f"{side}_{bone}": side.title() + joint for side in SIDES for bone, joint in LIMBS.items()
}


def both(*bones: str) -> list[str]:
    return [f"{side}_{bone}" for bone in bones for side in SIDES]


UPPER = ["spine", "chest", "neck", "head", *both("upper_arm", "lower_arm", "hand")]
LEGS = both("upper_leg", "lower_leg", "foot", "toes")
GROUPS = {
    "upper": UPPER,
    "elbows": both("lower_arm"),
    "hips": ["hips"],
    "legs": LEGS,
    "all": ["hips", *UPPER, *LEGS],
}
Tracks = dict[str, np.ndarray]


def parse_bvh(text: str) -> tuple[Tracks, Tracks]:
    """Each joint's positions and rotation matrices, in the file's own axes and units."""
    header, motion = text.split("MOTION")
    words = motion.split()
    frames = int(words[1])
    values = iter(np.array(words[5:], float).reshape(frames, -1).T)
    positions, rotations, stack = {"": np.zeros(3)}, {"": np.eye(3)}, [""]
    tokens = iter(header.split())
    for token in tokens:
        if token in ("ROOT", "JOINT", "End"):
            stack.append(next(tokens))
        elif token == "}":
            stack.pop()
        elif token == "OFFSET":
            offset = np.tile([float(next(tokens)) for _ in range(3)], (frames, 1))
        elif token == "CHANNELS":
            parent, joint = stack[-2:]
            rotations[joint] = rotations[parent]
            for channel in [next(tokens).lower() for _ in range(int(next(tokens)))]:
                axis = "xyz".index(channel[0])
                if channel.endswith("position"):
                    offset[:, axis] = next(values)
                else:
                    turn = Rotation.from_rotvec(np.outer(next(values), np.eye(3)[axis]), True)
                    rotations[joint] = rotations[joint] @ turn.as_matrix()
            positions[joint] = positions[parent] + (rotations[parent] @ offset[..., None])[..., 0]
    del positions[""], rotations[""]
    return positions, rotations


def read_bvh(path: Path) -> tuple[Tracks, Tracks]:
    """A CMU clip's positions in metres and rotation matrices, Z up. Frame 0 is the T-pose."""
    positions, rotations = parse_bvh(path.read_text())
    return (
        {joint: track @ FROM_Y_UP.T * METRES_PER_UNIT for joint, track in positions.items()},
        {joint: FROM_Y_UP @ track @ FROM_Y_UP.T for joint, track in rotations.items()},
    )


def jitter(tracks: Tracks, dt: float) -> float:
    """Mean jerk, in 100 m/s³."""
    jerks = [np.linalg.norm(np.diff(tracks[bone], 3, axis=0), axis=-1) for bone in GROUPS["all"]]
    return float(np.mean(jerks)) / dt**3 / 100


@dataclass(frozen=True)
class Take:
    """What the tracker is given of one clip, and where the joints really were."""

    skeleton: rw.ik.Skeleton
    tracked: list[np.ndarray]  # the head, the left wrist and the right: (frames, 7) each
    truth: Tracks
    dt: float


def read_cmu(path: Path) -> Take:
    positions, rotations = read_bvh(path)
    truth = {bone: positions[joint][1::2] for bone, joint in JOINT_OF.items()}
    tpose = {bone: positions[joint][0] for bone, joint in JOINT_OF.items()}
    toe_joint_height = 0.03
    origin = np.array([*tpose["hips"][:2], tpose["left_toes"][2] - toe_joint_height])
    skeleton = rw.ik.Skeleton.from_tpose({bone: point - origin for bone, point in tpose.items()})

    def tracked(bone: str, joint: str) -> np.ndarray:
        turn = Rotation.from_matrix(rotations[joint][1::2] @ rotations[joint][0].T)
        return np.hstack([truth[bone], turn.as_quat()])

    # CMU's Hand joint only twists about the forearm, so its rotation would give the elbow away.
    hands = [tracked(f"{side}_hand", f"{side.title()}FingerBase") for side in SIDES]
    return Take(skeleton, [tracked("head", "Head"), *hands], truth, DT)


def read_any(path: Path) -> Take:
    """Through rw.Clip, at the file's own rate. Frame 0 is left out, since it may be a T-pose."""
    clip = rw.Clip.load(path)
    real = clip.pose()[1:]
    tracked = [real.bone(bone) for bone in ("head", *both("hand"))]
    return Take(clip.skeleton, tracked, tracks_of(real), clip.dt)


def tracks_of(pose: rw.ik.Pose) -> Tracks:
    """A skeleton with no toes has its ankles scored in their place."""
    tracks = {bone: pose.positions[:, index] for index, bone in enumerate(pose.skeleton.bones)}
    return {f"{side}_toes": tracks[f"{side}_foot"] for side in SIDES} | tracks


def measure(take: Take, pose: rw.ik.Pose) -> dict[str, float]:
    solved = tracks_of(pose)
    misses = {
        bone: np.linalg.norm(solved[bone] - take.truth[bone], axis=-1).mean()
        for bone in GROUPS["all"]
    }
    errors = {
        group: 100 * float(np.mean([misses[bone] for bone in bones]))
        for group, bones in GROUPS.items()
    }
    return errors | {"jitter": jitter(solved, take.dt), "real jitter": jitter(take.truth, take.dt)}


def score(take: Take) -> dict[str, float]:
    return measure(take, rw.ik.Tracker(take.skeleton).run(*take.tracked, dt=take.dt))


def microseconds_per_frame(takes: list[Take]) -> float:
    start = time.process_time()
    frames = sum(len(rw.ik.Tracker(take.skeleton).run(*take.tracked, dt=take.dt)) for take in takes)
    return 1e6 * (time.process_time() - start) / frames


def mean_of(rows: list[dict[str, float]]) -> dict[str, float]:
    return {column: float(np.mean([row[column] for row in rows])) for column in rows[0]}


def read_folder(folder: Path, read: Callable[[Path], Take] = read_cmu) -> dict[str, Take]:
    takes = {path.stem: read(path) for path in sorted(folder.glob("*.bvh"))}
    if not takes:
        raise SystemExit(f"no BVH files in {folder}")
    return takes


def print_table(rows: dict[str, dict[str, float]]) -> None:
    print(f"{'error in cm':20}" + "".join(f"{column:>12}" for column in next(iter(rows.values()))))
    for name, row in rows.items():
        print(f"{name:20}" + "".join(f"{value:12.1f}" for value in row.values()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, help="of BVH files")
    parser.add_argument("--any", action="store_true", help="read any exporter's, through rw.Clip")
    arguments = parser.parse_args()
    takes = read_folder(arguments.folder, read_any if arguments.any else read_cmu)
    rows = {name: score(take) for name, take in takes.items()}
    print_table(rows | {"mean": mean_of(list(rows.values()))})
    cost = min(microseconds_per_frame(list(takes.values())) for _ in range(5))
    print(f"{cost:.1f} µs of processor time a frame")


if __name__ == "__main__":
    main()
