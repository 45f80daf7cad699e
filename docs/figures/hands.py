"""Draws docs/images/hands.jpg, and given recorded poses, hands_retargeted.jpg."""

import argparse
import json
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
from mannequin import rod
from PIL import Image, ImageDraw, ImageFont
from scipy.spatial.transform import Rotation
from studio import RED, WOOD, Strip, floor, save

import rollwalk as rw

SIDE = 200
BLUE = (0.35, 0.5, 0.75)
RECORDED = ("pinch", "asl 8", "asl 6", "asl o", "love", "asl a")
CHAINS = [[1, 2, 3, 4, 5], *([1, *range(first, first + 5)] for first in (6, 11, 16, 21))]


def photograph(camera: rw.Camera, caption: str) -> Image.Image:
    camera.size, camera.quality = (SIDE, SIDE), "high"
    picture = Image.fromarray(camera.render().rgb)
    ImageDraw.Draw(picture).text((5, 3), caption, "black", ImageFont.load_default(13))
    return picture


def close_up(world: rw.World, wrist: np.ndarray, eye: Sequence[float], caption: str) -> Image.Image:
    """`eye` is in the frame of the right wrist."""
    camera, middle = wrist[:3] + rw.rotations.rotate(wrist[3:], [eye, (0.01, -0.095, -0.03)])
    return photograph(rw.Camera(world, camera, middle, fov=0.5), caption)


def holding_out(
    wrist: Sequence[float], fingers: Sequence[float], palm: Sequence[float], height: float = 1.75
) -> rw.Replicant:
    world = floor()
    walker = rw.Replicant(world, height=height)
    turn = Rotation.align_vectors([fingers, palm], [(0, -1, 0), (0, 0, -1)], (np.inf, 1))[0]
    walker.set_targets(right_hand=(*np.multiply(wrist, height / 1.75), *turn.as_quat()))
    world.step(50)
    return walker


def right_wrist(walker: rw.Replicant) -> np.ndarray:
    return walker.dynamic.body_parts[rw.BodyPart.right_hand]


def with_a_mug() -> rw.Replicant:
    walker = holding_out((0.1, -0.3, 1), (1, 0, 0), (0, 1, 0))
    walker.world.add_box((0.5, 0.9, 0.04), (0.6, 0, 0.88), motion="static", color=WOOD)
    walker.pick_up(walker.world.add_cylinder(0.04, 0.1, (0.5, -0.15, 0.95), color=RED)).wait()
    return walker


def shapes() -> list[Strip]:
    walkers = {}
    for name in ("rest", "flat", "pinch", "point", "fist"):
        walkers[name] = holding_out((0.33, -0.12, 1.25), (1, 0.35, 0.5), (0, 1, -0.5))
        walkers[name].set_fingers("right", name)
    walkers["zeros, with a load"] = with_a_mug()
    outside, own = [], []
    for name, walker in walkers.items():
        walker.look_at(walker.hand_joints("right")[12, :3], duration=0.3).wait()
        outside.append(close_up(walker.world, right_wrist(walker), (0.25, -0.3, -0.35), name))
        walker.camera.fov = 0.5
        own.append(photograph(walker.camera, "its own camera"))
    return [outside, own]


def retargeted(poses: dict[str, np.ndarray]) -> list[Strip]:
    """The recorded joints as rods, and then replicants with small and large hands."""
    eye, strips = (0.26, -0.17, -0.52), [[], [], []]
    for name in RECORDED:
        for strip, scale in zip(strips[1:], (0.8, 1.2), strict=True):
            hand = rw.ik.retarget_hand(rw.ik.Skeleton.default(1.75 * scale), "right", poses[name])
            walker = holding_out((0.15, -0.55, 1.5), (0, 0, 1), (1, 0, 0), 1.75 * scale)
            walker.set_fingers("right", hand.angles)
            walker.world.step()
            wrist = right_wrist(walker)
            strip.append(close_up(walker.world, wrist, eye, f"{scale}x"))
        turn = Rotation.from_quat(wrist[3:]) * Rotation.from_quat(hand.wrist[3:]).inv()
        points = turn.apply(poses[name][[0, *range(25)]] - hand.wrist[:3]) + wrist[:3]
        walker.teleport((-5, 5, 0))
        rods = [
            rod(points[start], points[end], 0.005, RED if chain is CHAINS[0] else BLUE)
            for chain in CHAINS
            for start, end in pairwise(chain)
        ]
        walker.world.add_compound(rods, motion="static")
        strips[0].append(close_up(walker.world, wrist, eye, f"recorded: {name}"))
    return strips


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("poses", nargs="?", type=Path, help="Handy.js's right hand, as JSON")
    path = parser.parse_args().poses
    save("hands.jpg", shapes())
    if path:
        entries = json.loads(path.read_text())
        recorded = {entry["name"]: np.array(entry["joints_mm"]) / 1000 for entry in entries}
        save("hands_retargeted.jpg", retargeted(recorded))
