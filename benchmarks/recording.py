"""What an operator and a recorder add to each frame, and the memory of a long recording.

A scripted person swings their arms and walks in circles, in the built-in flat.
"""

import argparse
import math
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

import numpy as np
from room_memory import resident_bytes
from room_report import processor

import rollwalk as rw
from rollwalk.teleop import Hand, Operator, Session, Tracked

RATE = 90
TARGET_MILLISECONDS = 0.3
PERIOD = 4 * RATE


def frame(index: int, joints: np.ndarray | None) -> Tracked:
    """With joints, both hands are tracked finger by finger, which costs the most."""
    swing = 0.25 * math.sin(2 * math.pi * 6 * index / PERIOD)
    hands = []
    for side, sign in enumerate((1, -1)):
        wrist = (0.25 + sign * swing, sign * 0.25, 1.05)
        fingers = None if joints is None else joints[side] + (*wrist, 0, 0, 0, 0)
        stick = (0.6 * side, 0)
        hands.append(Hand((*wrist, 0, 0, 0, 1), squeeze=1.0, stick=stick, joints=fingers))
    return Tracked(index / RATE, (0.09, 0, 1.64, 0, 0, 0, 1), *hands)


def new_session() -> Session:
    world = rw.scenes.flat()
    return Session(Operator(rw.Replicant(world, *world.start, solid=True), locomotion="armswing"))


def resting_joints() -> np.ndarray:
    """Each hand's (2, 26, 7), from its wrist."""
    walker = new_session().operator.replicant
    joints = np.array([walker.hand_joints(arm) for arm in rw.Arm])
    joints[..., :3] -= joints[:, 1:2, :3].copy()
    return joints


def processor_seconds(work: Callable[[], object]) -> float:
    """Of every thread, so the one that compresses and writes counts too."""
    start = time.process_time()
    work()
    return time.process_time() - start


def cost_of_a_frame(path: Path, joints: np.ndarray | None, frames: int) -> tuple[float, float]:
    """Milliseconds of the operator and recorder, and of the same steps without them."""
    session = new_session()
    twin = session.world.clone()

    def record() -> None:
        with rw.Recorder(session.world, path, overwrite=True):
            session.run(frame(index, joints) for index in range(frames))

    whole = processor_seconds(record)
    controls, replicant = rw.Recording.open(path).controls[:, 0], twin.replicants[0]
    record_bytes = replicant.control.reshape(1).view(np.uint8)

    def replay() -> None:
        for row in controls.reshape(-1, 1).view(np.uint8):
            record_bytes[:] = row
            twin.step()

    bare = processor_seconds(replay)
    assert twin.state_hash() == session.world.state_hash()
    return 1e3 * (whole - bare) / frames, 1e3 * bare / frames


def long_recording(path: Path, minutes: int) -> None:
    session, sizes = new_session(), []
    with rw.Recorder(session.world, path, overwrite=True):
        for minute in range(minutes):
            indices = range(minute * 60 * RATE, (minute + 1) * 60 * RATE)
            session.run(frame(index, None) for index in indices)
            sizes.append(resident_bytes() / 2**20)
    print(f"Resident memory after 1 and {minutes} minutes: {sizes[0]:.1f} and {sizes[-1]:.1f} MiB")
    print(f"The file: {path.stat().st_size / 2**20:.0f} MiB")
    opening = processor_seconds(lambda: rw.Recording.open(path))
    recording = rw.Recording.open(path)
    seeking = processor_seconds(lambda: recording.world_at(len(recording) - 101))
    verifying = processor_seconds(recording.verify)
    print(f"Opening {opening:.1f} s, seeking {1e3 * seeking:.0f} ms, verifying {verifying:.0f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=int, default=60, help="simulated, in the long recording")
    options = parser.parse_args()
    print(processor())
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "episode.mcap")
        for name, joints in (("controllers", None), ("tracked fingers", resting_joints())):
            costs = [cost_of_a_frame(path, joints, 30 * RATE) for _ in range(5)]
            added, bare = (median(column) for column in zip(*costs, strict=True))
            print(
                f"With {name}: {added:.3f} ms a frame (target {TARGET_MILLISECONDS}), "
                f"{added / bare:.1f} times its steps"
            )
        long_recording(path, options.minutes)


if __name__ == "__main__":
    main()
