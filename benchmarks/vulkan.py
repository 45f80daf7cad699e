"""Times the headset's renderer on the first Vulkan device, and compares it with a CPU camera.

A rider looks across the furnished flat at four walkers. It needs no runtime and no display.
"""

import argparse
import math
import time
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

import rollwalk as rw
from rollwalk.vr import Stage
from rollwalk.vr.offscreen import Eye, Offscreen
from rollwalk.vr.stage import Picture

ORIGIN = (0, 0, 0, 0, 0, 0, 1)
HALF_ANGLE = 0.9
COMPARED_SIDE = 800


def scene() -> rw.WheelchairReplicant:
    world = rw.scenes.flat()
    chair = rw.WheelchairReplicant(world, *world.start)
    for number, (ahead, left) in enumerate([(1.5, 0.7), (1.7, -0.3), (2.4, 0.3), (1.0, 1.2)]):
        place = chair.position + rw.rotations.rotate(chair.rotation, (ahead, left, 0))
        rw.Replicant(world, place, heading=chair.heading + 2.2 + 0.6 * number)
    chair.set_targets(left_hand=(0.45, 0.2, 0.9), right_hand=(0.45, -0.2, 0.9))
    world.step(100)
    return chair


def camera_of(chair: rw.WheelchairReplicant) -> rw.Camera:
    mount = {"parent": chair, "part": rw.BodyPart.head}
    size = (COMPARED_SIDE, COMPARED_SIDE)
    return rw.Camera(chair.world, (0.09, 0, 0.07), (1, 0, -0.3), size, 2 * HALF_ANGLE, **mount)


def eye_of(frame: rw.Frame, to_the_right: float = 0.0) -> Eye:
    right, down, forward = frame.pose[:3, :3].T
    rotation = Rotation.from_matrix(np.c_[forward, -right, -down]).as_quat()
    pose = (*frame.pose[:3, 3] + to_the_right * right, *rotation)
    return Eye(pose, -HALF_ANGLE, HALF_ANGLE, HALF_ANGLE, -HALF_ANGLE)


def compare(picture: Picture, frame: rw.Frame, validate: bool, path: Path | None) -> None:
    with Offscreen((COMPARED_SIDE, COMPARED_SIDE), samples=1, validate=validate) as screen:
        screen.draw(picture, eye_of(frame), eye_of(frame))
        drawn = screen.read()[0]
    error = np.abs(drawn.astype(int) - frame.rgb).max(axis=-1)
    shares = ", ".join(f"{(error > it).mean():.2%} by over {it}" for it in (4, 16))
    print(f"{screen.device}\nPixels that differ from the camera's: {shares} levels of 255")
    if path is not None:
        np.save(path, np.stack([drawn, frame.rgb]))


def measure(stage: Stage, frame: rw.Frame, size: tuple[int, int], frames: int) -> None:
    """Frames are submitted as fast as the device takes them, so the clock gives its time."""
    eyes = eye_of(frame, -0.032), eye_of(frame, 0.032)
    with Offscreen(size) as screen:
        picture = stage.picture()._replace(rig=ORIGIN)
        seconds = []
        for count in (1, 1, 1 + frames):  # reading waits for the device, and takes time itself
            began = time.perf_counter()
            for _ in range(count):
                screen.draw(picture, *eyes)
            screen.read()
            seconds.append(time.perf_counter() - began)
        submitting = math.inf
        for _ in range(min(frames, 20)):
            began = time.thread_time()
            screen.draw(stage.picture()._replace(rig=ORIGIN), *eyes)
            submitting = min(submitting, time.thread_time() - began)
            screen.read()
    print(
        f"Two eyes of {size[0]}x{size[1]} with {screen.samples} samples: "
        f"{1e3 * (seconds[2] - seconds[1]) / frames:.2f} ms a frame on the device; "
        f"{1e3 * submitting:.2f} ms at least on the processor; {seconds[0]:.2f} s for the first"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--size", type=int, nargs=2, default=(2064, 2208), help="of an eye (default: a Quest 3's)")
    add("--frames", type=int, default=2000)
    add("--validate", action="store_true", help="compare with the validation layer on")
    add("--save", type=Path, metavar="FILE.npy", help="keep the two pictures that are compared")
    arguments = parser.parse_args()
    chair = scene()
    stage, frame = Stage(rw.teleop.Operator(chair)), camera_of(chair).render()
    compare(stage.picture()._replace(rig=ORIGIN), frame, arguments.validate, arguments.save)
    measure(stage, frame, tuple(arguments.size), arguments.frames)


if __name__ == "__main__":
    main()
