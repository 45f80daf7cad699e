"""Times one room from Python, in rollwalk and in pybullet, and prints the ratios."""

import argparse
import platform
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import pybullet
import room_scene as scene
from PIL import Image
from room_pybullet import PybulletRoom

import rollwalk as rw

IMAGE_SIDE = 128
ARM_PARTS = [
    rw.BodyPart[f"{side}_{part}"]
    for side in ("left", "right")
    for part in ("upper_arm", "lower_arm", "hand")
]


class RollwalkRoom:
    """Each step sets both hands' targets and reads `dynamic.collisions`."""

    def __init__(self, blocks: Sequence[scene.Block], steps: int) -> None:
        self._world = rw.World(scene.DT)
        for block in blocks:
            motion = "dynamic" if block.mass else "static"
            self._world.add_box(
                block.size, block.position, mass=block.mass, motion=motion, color=block.color
            )
        self._chair = rw.WheelchairReplicant(self._world, scene.START)
        self._chair.drive(scene.SPEED, scene.TURN_RATE)
        self._targets = scene.hand_targets(steps)
        self._camera = rw.Camera(self._world, scene.EYE, scene.LOOK_AT, fov=scene.FOV)
        self.touching_steps = 0

    def run(self) -> None:
        """Take all the steps."""
        world, chair = self._world, self._chair
        for left, right in self._targets:
            chair.set_targets(left_hand=left, right_hand=right)
            world.step()
            self.touching_steps += bool(chair.dynamic.collisions)

    def record_arms(self) -> np.ndarray:
        """Take all the steps, and return the poses of the arms' parts (steps, 6, 7)."""
        poses = []
        for left, right in self._targets:
            self._chair.set_targets(left_hand=left, right_hand=right)
            self._world.step()
            poses.append(self._chair.observe()["body_parts"][ARM_PARTS])
        return np.array(poses, dtype=np.float64)

    def render(self, side: int) -> np.ndarray:
        """Draw colour, depth and ids, and return the colour."""
        if self._camera.size != (side, side):
            self._camera.size = (side, side)
        return self._camera.render().rgb


def rate(work: Callable[[], object], repeats: int = 1) -> float:
    """Calls a second of processor time, so that other programs disturb it less."""
    start = time.process_time()
    for _ in range(repeats):
        work()
    return repeats / (time.process_time() - start)


def measure(room: RollwalkRoom | PybulletRoom, steps: int, frames: int) -> tuple[float, float]:
    """Steps and frames a second."""
    steps_per_second = steps * rate(room.run)
    room.render(IMAGE_SIDE)  # the first frame allocates
    return steps_per_second, rate(lambda: room.render(IMAGE_SIDE), frames)


def processor() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return next(names, platform.machine())


def report(rates: np.ndarray) -> None:
    """`rates` is (rounds, simulators, measures)."""
    print(f"{processor()}, Python {platform.python_version()}, {rw.SIMD_PATHS[-1]}")
    title = f"median of {len(rates)}"
    print(f"{title:22}{'rollwalk':>10}{'pybullet':>10}{'ratio':>8}{'target':>8}")
    rows = [("steps a second", 3), (f"{IMAGE_SIDE}² frames a second", 10)]
    for (name, target), (ours, theirs) in zip(rows, np.median(rates, axis=0).T, strict=True):
        print(f"{name:22}{ours:10,.0f}{theirs:10,.0f}{ours / theirs:7.1f}×{target:7}×")
    if not pybullet.isNumpyEnabled():
        print(
            "This pybullet was built without NumPy, which slows its frames: the ratio is too kind."
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=2500, help="in each round; 1,257 is one lap")
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--picture", type=Path, help="save both simulators' last frames as a PNG")
    options = parser.parse_args()
    blocks = scene.blocks()
    arm_poses = RollwalkRoom(blocks, options.steps).record_arms()
    rates = []
    for _ in range(options.rounds):
        ours, theirs = RollwalkRoom(blocks, options.steps), PybulletRoom(blocks, arm_poses)
        rates.append([measure(ours, options.steps, 500), measure(theirs, options.steps, 30)])
        if options.picture:
            Image.fromarray(np.hstack([ours.render(360), theirs.render(360)])).save(options.picture)
        theirs.close()
    report(np.array(rates))
    print(
        f"The chair was touching something in {ours.touching_steps / options.steps:.0%} of steps."
    )


if __name__ == "__main__":
    main()
