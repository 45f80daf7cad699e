"""What textures, lights, normals and high quality add to the processor time of a frame."""

import argparse
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import room_scene
from room import home
from room_report import processor
from room_rollwalk import build
from room_timing import seconds

import rollwalk as rw

TARGET_RATIO = 1.5
FIGURE_SIZE = (1280, 720)

# Each kind of frame: the camera's options, and those of `render`.
KINDS: dict[str, tuple[dict[str, Any], dict[str, bool]]] = {
    "untextured": ({"textures": False}, {}),
    "textured": ({}, {}),
    "normals and parts": ({}, {"normals": True, "parts": True}),
    "randomised": ({"randomization": rw.Randomization(0)}, {}),
}


def textured_room(picture_side: int | None = None) -> room_scene.Scene:
    """The benchmark's room, with planks on its floor and wood on all that stands there.

    With a side, a picture of random colours takes the place of both.
    """
    scene = room_scene.room()
    floor, walls, rest = scene.things[0], scene.things[1:5], scene.things[5:]

    noise = np.random.default_rng(0).integers(256, size=(picture_side or 1,) * 2 + (3,), dtype="u1")
    picture = rw.Texture(noise) if picture_side else None

    def covered(thing: room_scene.Thing, finish: str) -> room_scene.Thing:
        texture = picture or finish
        return replace(thing, shapes=[replace(shape, texture=texture) for shape in thing.shapes])

    return replace(
        scene,
        name=f"room, {picture_side}²" if picture_side else scene.name,
        things=[covered(floor, "planks"), *walls, *(covered(thing, "wood") for thing in rest)],
    )


def frames(
    world: rw.World,
    scene: room_scene.Scene,
    size: tuple[int, int],
    options: dict[str, Any],
    asked: dict[str, bool],
) -> list[Callable[[], object]]:
    """A function that draws each of the scene's views."""
    cameras = (
        rw.Camera(world, view.eye, view.look_at, size, room_scene.FOV, **options)
        for view in scene.views
    )
    return [partial(camera.render, **asked) for camera in cameras]


def race(world: rw.World, scene: room_scene.Scene, side: int, rounds: int) -> dict[str, float]:
    """The mean seconds of each kind. The kinds take turns, and each view's fastest round counts."""
    work = {name: frames(world, scene, (side, side), *kind) for name, kind in KINDS.items()}
    best = {name: [float("inf")] * len(scene.views) for name in KINDS}
    for _ in range(rounds):
        for name, views in work.items():
            times = (seconds(draw, repeats=10) for draw in views)
            best[name] = list(map(min, best[name], times))
    return {name: sum(times) / len(times) for name, times in best.items()}


def main() -> None:
    """Prints a table of times, as multiples of the untextured frame's."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--house", type=Path, help="a ProcTHOR house, as for room.py")
    parser.add_argument("--assets", type=Path, help="its asset database")
    parser.add_argument("--rounds", type=int, default=20, help="of ten frames of each view")
    parser.add_argument("--fast-only", action="store_true", help="leave out high quality")
    options = parser.parse_args()
    print(processor())
    print(f"{'':20}{'untextured':>12}", *(f"{name:>18}" for name in list(KINDS)[1:]))
    rooms = [textured_room(side) for side in (None, 256, 1024)]
    for scene in (*rooms, home(options.house, options.assets)):
        world = build(scene)
        for side in (128, 256):
            times = race(world, scene, side, options.rounds)
            plain = times.pop("untextured")
            verdict = "met" if times["textured"] <= TARGET_RATIO * plain else "MISSED"
            ratios = (f"{time / plain:17.2f}x" for time in times.values())
            print(
                f"{f'{side} px, {scene.name}':20.20}{1e6 * plain:9.0f} us",
                *ratios,
                f"  {TARGET_RATIO}x {verdict}",
            )
        if not options.fast_only:
            fine = [
                seconds(draw) for draw in frames(world, scene, FIGURE_SIZE, {"quality": "high"}, {})
            ]
            print(f"  high quality at {FIGURE_SIZE}: {min(fine):.2f} to {max(fine):.2f} s")


if __name__ == "__main__":
    main()
