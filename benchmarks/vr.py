"""Times rollwalk's own processor time for a frame of VR in a furnished house, while recording.

Run it in tools/monado-sandbox. A scripted person drives `vr.teleoperate` through the real runtime
and renderer. Software cannot draw 90 frames a second, so each frame is given the time that it would
have had at 90 Hz, and the world takes the steps that a headset's frames would ask for.

What counts is all the time of every thread that rollwalk starts or runs on, including their calls
into OpenXR and Vulkan. The Vulkan driver's own threads stand in for the GPU, and do not count.
"""

import argparse
import dataclasses
import math
import os
import struct
import sys
import tempfile
import threading
import time
from pathlib import Path

import numpy as np

import rollwalk as rw
from rollwalk import vr

sys.path.append(str(Path(__file__).parents[1]))
from tools.monado_remote import Controller, Remote

RATE, WARM_UP, TARGET = 90, 30, 2.0


class SteadyHeadset(vr.Headset):
    """Its frames are 1/90 s apart, however long they took."""

    count = 0

    def next_frame(self) -> vr.HeadsetFrame:
        frame = super().next_frame()
        self.count += 1
        record = struct.pack("d", self.count / RATE) + bytes(frame.tracked)[8:]
        return dataclasses.replace(frame, tracked=rw.teleop.Tracked.from_record(record))


def move(remote: Remote, now: float, seated: bool, fingers: bool) -> None:
    """Pushes the rims or swings the arms, bearing left so as to go round and not into a wall."""
    remote.head = (
        0.15,
        0,
        1.28 if seated else 1.64,
        *rw.rotations.from_heading(0.3 * math.sin(now)),
    )
    for side, sign in (("left", 1), ("right", -1)):
        phase = 6 * now + (0 if seated else sign * math.pi / 2)
        pushes = math.cos(phase) > 0 and (side == "right" or now % 2 < 1)
        hand = Controller(
            (0.08 + 0.2 * math.sin(phase), 0.32 * sign, 0.6 if seated else 1.0),
            squeeze=float(pushes or not seated),
            stick=(-0.6, 0),
            curl=(0.25 + 0.2 * math.sin(3 * now),) * 5 if fingers else None,
        )
        setattr(remote, side, hand)
    remote.send()


def thread_seconds(seen: dict[str, float]) -> tuple[float, float]:
    """Those of the threads that a frame waits for, and those of the recorder's."""
    for thread in threading.enumerate():
        seen[thread.name] = time.clock_gettime(time.pthread_getcpuclockid(thread.ident))
    in_frame = seen["MainThread"] + seen["rollwalk OpenXR"]
    return in_frame, sum(seen.values()) - in_frame


def measure(world: rw.World, remote: Remote, seated: bool, fingers: bool, frames: int) -> str:
    kind = rw.WheelchairReplicant if seated else rw.Replicant
    replicant = kind(world, *world.start, solid=True)
    world.step(200)  # for what is in the house to settle
    clocks: dict[str, float] = {}
    ends, starts, places = [], [], []

    def between_frames(status: vr.Status) -> bool:
        ends.append(thread_seconds(clocks))
        move(remote, len(ends) / RATE, seated, fingers)
        places.append(replicant.position)
        starts.append(thread_seconds(clocks))
        return len(ends) > WARM_UP + frames

    move(remote, 0, seated, fingers)
    with tempfile.TemporaryDirectory() as folder, SteadyHeadset() as headset:
        vr.teleoperate(
            replicant, record=folder, instruction="Go round", headset=headset, until=between_frames
        )
    in_frame, recorder = 1e3 * (np.array(ends[1:]) - starts[:-1])[WARM_UP:].T
    distance = np.linalg.norm(np.diff(places, axis=0), axis=1).sum()
    costs = (in_frame + recorder).mean(), np.percentile(in_frame, 99), recorder.max()
    return " | ".join([f"{distance:.1f}", *(f"{cost:.2f}" for cost in costs)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scene", type=Path, help="a ProcTHOR house (default: the built-in flat)")
    parser.add_argument("--assets", type=Path, help="ProcTHOR's asset-database.json")
    parser.add_argument("--frames", type=int, default=600)
    arguments = parser.parse_args()
    if "MONADO_REMOTE_PORT" not in os.environ:
        parser.error("run it in tools/monado-sandbox")
    house = (
        rw.load_scene(arguments.scene, arguments.assets) if arguments.scene else rw.scenes.flat()
    )
    remote = Remote()
    cases = {
        "Push rims, with controllers": (True, False),
        "Arm swing, with controllers": (False, False),
        "Arm swing, with both hands' joints": (False, True),
    }
    rows = [
        f"| {name} | {measure(house.clone(), remote, *case, arguments.frames)} |"
        for name, case in cases.items()
    ]
    print(f"{len(house.bodies)} bodies; the target is under {TARGET:g} ms a frame")
    print("| ms a frame | Metres gone | Mean | 99th percentile, less the recorder | Its most |")
    print("|---|---|---|---|---|")
    print("\n".join(rows))


if __name__ == "__main__":
    main()
