"""Times rw.ik.solve from Python, and mink on the same body and targets if it is installed."""

import argparse
import importlib.util
import platform
import statistics
import time
from collections.abc import Callable

import numpy as np
from room_report import processor

import rollwalk as rw

TARGET_MICROSECONDS = 4.0
THREE = ("head", "left_hand", "right_hand")
SIX = (*THREE, "hips", "left_foot", "right_foot")


def dance(skeleton: rw.ik.Skeleton, count: int) -> rw.ik.Pose:
    """Smooth motion at 60 Hz, in which every bone sways about every axis at a rate of its own."""
    random = np.random.default_rng(0)
    shape = (len(skeleton.bones), 3)
    sways = [0.6 if name.startswith(("left", "right")) else 0.12 for name in skeleton.bones]
    seconds = np.arange(count)[:, None, None] / 60
    vectors = np.c_[sways] * np.sin(random.uniform(0.5, 3, shape) * seconds) / 2
    rotations = np.concatenate([vectors, np.ones((count, shape[0], 1))], axis=-1)
    return rw.ik.Pose.from_rotations(skeleton, (0, 0, 0.85), rotations)


def microseconds(work: Callable[[], object], poses: int, rounds: int) -> float:
    """The median for one pose, in processor time, so that other programs disturb it less."""
    times = []
    for _ in range(rounds):
        start = time.process_time()
        work()
        times.append(1e6 * (time.process_time() - start) / poses)
    return statistics.median(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--poses", type=int, default=10_000, help="in the batch")
    parser.add_argument("--rounds", type=int, default=31)
    options = parser.parse_args()
    if min(options.poses, options.rounds) < 1:
        parser.error("--poses and --rounds must be at least 1")
    skeleton = rw.ik.Skeleton.default()
    motion = dance(skeleton, options.poses)

    def in_a_batch(names: tuple[str, ...]) -> float:
        targets = {name: motion.bone(name) for name in names}
        return microseconds(lambda: rw.ik.solve(skeleton, **targets), len(motion), options.rounds)

    print(f"{processor()}, Python {platform.python_version()}")
    print(f"{'µs a pose, median of ' + str(options.rounds):42}{'':>8}  target")
    batched = in_a_batch(SIX)
    for name, figure in (
        ("head, hips, hands and feet", batched),
        ("head and hands", in_a_batch(THREE)),
    ):
        print(f"{'in a batch: ' + name:42}{figure:8.2f}{TARGET_MICROSECONDS:8.0f}")

    frames = [{name: pose.bone(name) for name in SIX} for pose in motion[:300]]
    alone = microseconds(
        lambda: [rw.ik.solve(skeleton, **frame) for frame in frames], len(frames), options.rounds
    )
    print(f"{'one a call: all six':42}{alone:8.2f}")
    if importlib.util.find_spec("mink") is None:
        print("Install rollwalk[benchmark] to compare with mink.")
        return
    from ik_mink import follower

    peer = microseconds(follower(skeleton, frames), len(frames), options.rounds)
    ratios = f"{peer / alone:.0f}× one a call, {peer / batched:.0f}× a batch"
    print(f"{'mink: all six, one step from the last pose':42}{peer:8.2f}  {ratios}")


if __name__ == "__main__":
    main()
