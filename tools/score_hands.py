"""Measures retargeting on recorded hands: how well pinches close, and how far bones are turned."""

import argparse
import json
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

import rollwalk as rw

# Each finger's joints, from its knuckle to its tip, among OpenXR's 26.
CHAINS = np.arange(2, 26, 5)[:, np.newaxis] + np.arange(4)
TIPS = CHAINS[:, -1]
CLOSED = 0.03

# What multiplies the default hand's palm, fingers and thumb.
HANDS = {
    "0.8×": (0.8, 0.8, 0.8),
    "1×": (1.0, 1.0, 1.0),
    "1.2×": (1.2, 1.2, 1.2),
    "short thumb": (1.0, 1.1, 0.8),
    "long fingers": (0.85, 1.2, 1.2),
    "stubby": (1.15, 0.8, 0.8),
}


@dataclass(frozen=True)
class Recorded:
    """WebXR's joints: positions (25, 3) or poses (25, 7)."""

    name: str
    side: str
    joints: np.ndarray

    @property
    def positions(self) -> np.ndarray:
        """In OpenXR's order (26, 3), with the wrist in the palm's place too."""
        return self.joints[[0, *range(25)], :3]


def _poses(columns: np.ndarray) -> np.ndarray:
    matrices = np.reshape(columns, (25, 4, 4)).swapaxes(1, 2).astype(np.float64)
    return np.hstack([matrices[:, :3, 3], Rotation.from_matrix(matrices[:, :3, :3]).as_quat()])


def load(folder: Path) -> Iterator[Recorded]:
    """The poses of Handy.js, handy-work and IWER."""
    for side in ("left", "right"):
        for pose in json.loads((folder / f"handy_{side}.json").read_text()):
            yield Recorded(pose["name"], side, np.array(pose["joints_mm"]) / 1000)
    for path in sorted(folder.glob("*.handpose")):
        left, right = np.fromfile(path, "<f4")[1:801].reshape(2, -1)
        yield Recorded(path.name, "left", _poses(left))
        yield Recorded(path.name, "right", _poses(right))
    for name, joints in json.loads((folder / "iwer_poses.json").read_text()).items():
        yield Recorded(name, "left", _poses([joint["matrix"] for joint in joints.values()]))


def rig_joints(palm: float, fingers: float, thumb: float) -> dict[str, np.ndarray]:
    """The default body with reshaped hands, as `Skeleton.from_tpose` takes it."""
    body = rw.ik.Skeleton.default()
    joints = dict(zip(body.bones, body.joints, strict=True))
    for side in ("left", "right"):
        flat = rw.ik.HandPose.from_angles(body, side, rw.ik.hand_shape("flat")).positions
        points = palm * flat
        for chain, factor in zip(CHAINS, [thumb] + 4 * [fingers], strict=True):
            points[chain] = points[chain[0]] + factor * (flat[chain] - flat[chain[0]])
        for name, point in zip(rw.ik.HAND_JOINTS[2:], points[2:], strict=True):
            joints[f"{side}_{name}"] = joints[f"{side}_hand"] + point
    return joints


def gaps(positions: np.ndarray) -> np.ndarray:
    """From the thumb's tip to each finger's (..., 4)."""
    return np.linalg.norm(positions[..., TIPS[1:], :] - positions[..., TIPS[:1], :], axis=-1)


def bones(positions: np.ndarray) -> np.ndarray:
    """The fingers' moving bones as vectors (..., 5, 3, 3)."""
    return np.diff(positions[..., CHAINS, :], axis=-2)


def degrees_between(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    sines = np.linalg.norm(np.cross(first, second), axis=-1)
    return np.degrees(np.arctan2(sines, np.sum(first * second, axis=-1)))


def retarget_all(skeleton: rw.ik.Skeleton, recorded: list[Recorded]) -> np.ndarray:
    return np.array([rw.ik.retarget_hand(skeleton, r.side, r.joints).positions for r in recorded])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="handy_*.json, *.handpose and iwer_poses.json")
    recorded = list(load(parser.parse_args().folder))
    truth = np.array([pose.positions for pose in recorded])
    closed = gaps(truth) < CLOSED
    print(f"{len(recorded)} poses, with {closed.sum()} pinches under {CLOSED} m")
    print(f"{'hand':14}{'worst pinch, mm':>16}{'mean':>6}{'bones, mean degrees':>21}")
    for name, proportions in HANDS.items():
        solved = retarget_all(rw.ik.Skeleton.from_tpose(rig_joints(*proportions)), recorded)
        misses = 1000 * np.abs(gaps(solved) - gaps(truth))[closed]
        turned = degrees_between(bones(solved), bones(truth)).mean()
        print(f"{name:14}{misses.max():16.1f}{misses.mean():6.1f}{turned:21.1f}")
    batch = np.tile([pose.positions for pose in recorded if pose.side == "left"], (100, 1, 1))
    start = time.process_time()
    rw.ik.retarget_hand(rw.ik.Skeleton.default(), "left", batch)
    print(f"{1e6 * (time.process_time() - start) / len(batch):.0f} µs a hand, in a batch")


if __name__ == "__main__":
    main()
