"""Times a frame of teleoperation from Python: building Tracked, and applying it.

The world is the furnished flat. It is stepped between frames, outside the timing.
"""

import math
import statistics
import time
from collections.abc import Callable

import numpy as np

import rollwalk as rw
from rollwalk.teleop import ArmSwing, Hand, Operator, Tracked

FRAMES, ROUNDS, RATE = 900, 7, 90
Inputs = tuple[float, tuple[float, ...], list[tuple[tuple[float, ...], np.ndarray | None]]]


def script(seated: bool, fingers: bool) -> list[Inputs]:
    """A person who swings both arms, and who also wanders and looks about if they stand."""
    skeleton, frames = rw.ik.Skeleton.default(1.6), []
    for count in range(FRAMES):
        now = count / RATE
        x, turn = (0, 0) if seated else (0.6 * math.sin(now), math.sin(0.7 * now))
        rotation = tuple(rw.rotations.from_heading(turn).tolist())
        hands = []
        for side, sign in (("left", 1), ("right", -1)):
            wrist = (x + 0.15 * math.sin(8 * now), 0.33 * sign, 0.6 if seated else 1.0, *rotation)
            angles = rw.ik.curl_fingers(0.5 + 0.5 * math.sin(3 * now))
            joints = rw.ik.HandPose.from_angles(skeleton, side, angles, wrist).joints
            hands.append((wrist, joints if fingers else None))
        frames.append((now, (x + 0.15, 0, 1.28 if seated else 1.64, *rotation), hands))
    return frames


def microseconds(
    make: Callable[[rw.World], Callable[[Tracked], None]], frames: list[Inputs]
) -> float:
    world = rw.scenes.flat()
    apply, spent = make(world), 0.0
    for now, head, hands in frames:
        start = time.thread_time()
        left, right = (Hand(wrist, squeeze=1.0, joints=joints) for wrist, joints in hands)
        apply(Tracked(now, head, left, right))
        spent += time.thread_time() - start
        world.step()
    return 1e6 * spent / len(frames)


def operating(kind: type[rw.BaseReplicant]) -> Callable[[rw.World], Callable[[Tracked], None]]:
    return lambda world: Operator(kind(world, *world.start, solid=True)).apply


def main() -> None:
    cases = {
        "A bare rig": (lambda world: ArmSwing(world, *world.start).update, False, False),
        "Push rims": (operating(rw.WheelchairReplicant), True, False),
        "A walker that swings and walks about": (operating(rw.Replicant), False, False),
        "The same, with both hands' joints": (operating(rw.Replicant), False, True),
    }
    print("| A frame | µs |\n|---|---|")
    for name, (make, seated, fingers) in cases.items():
        frames = script(seated, fingers)
        median = statistics.median(microseconds(make, frames) for _ in range(ROUNDS))
        print(f"| {name} | {median:.0f} |")


if __name__ == "__main__":
    main()
