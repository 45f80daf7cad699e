"""`rollwalk replay`: tells what happens in a recording, checks it, and films it."""

import argparse
import math
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from rich.console import Console
from rich.progress import track

from rollwalk.camera import Camera, Quality
from rollwalk.cli.pictures import add_quality_option, photograph
from rollwalk.cli.terminal import write
from rollwalk.demos import Recording
from rollwalk.following import FollowCamera
from rollwalk.replicant import BaseReplicant
from rollwalk.video import write_video
from rollwalk.viewer.helm import label_of
from rollwalk.world import World

SUMMARY = "Play a recording back: list what happens in it, check it, or make a video."
EXAMPLES = {
    "demo.mcap --verify": "List what happens, and check that it repeats",
    "demo.mcap --video demo.mp4 --view head": "Film it through the replicant's eyes",
}

_FRAMES_A_SECOND = 25
_CUTAWAY = 1.5
_SEPARATE_TOUCHES = 0.5  # two of one thing are one event, unless this many seconds apart


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declares the command's options."""
    parser.add_argument("file", type=Path, metavar="FILE", help="an episode's .mcap file")
    parser.add_argument(
        "--verify",
        action="store_true",
        help="simulate it again, and fail unless every step matches",
    )
    parser.add_argument(
        "--video", type=Path, metavar="OUT", help="write an .mp4, .mkv, .mov or .gif file"
    )
    parser.add_argument(
        "--view",
        choices=["follow", "behind", "head", "overhead"],
        default="follow",
        help="film the first replicant from above the walls, from behind or through its eyes; "
        "or film the whole scene (default: %(default)s)",
    )
    parser.add_argument(
        "--size",
        type=int,
        nargs=2,
        default=(640, 360),
        metavar=("WIDTH", "HEIGHT"),
        help="of the video, in even numbers of pixels (default: 640 360)",
    )
    add_quality_option(parser, "fast")
    parser.add_argument("--overwrite", action="store_true", help="replace a video that exists")


def run(arguments: argparse.Namespace) -> None:
    """Runs the command."""
    video, size = arguments.video, tuple(arguments.size)
    if any(side % 2 or not 2 <= side <= 4096 for side in size):
        raise ValueError(f"--size must be two even numbers from 2 to 4096, not {size[0]} {size[1]}")
    if video is not None and video.exists() and not arguments.overwrite:
        raise ValueError(f"{video} exists already; choose another name, or pass --overwrite")
    recording, console = Recording.open(arguments.file), Console()
    _introduce(recording, console)
    for time, words in _events(recording):
        write(console, (f"{time:8.2f} s  ", "dim"), (words, ""))
    if arguments.verify:
        recording.verify()
        write(console, (f"Verified: all {len(recording)} steps repeat bit for bit.", "green"))
    if video is not None:
        every = max(round(1 / (_FRAMES_A_SECOND * recording.dt)), 1)
        images = _film(recording, every, arguments.view, size, arguments.quality)
        shown = track(
            images, "Filming", len(recording) // every + 1, console=console, transient=True
        )
        count = write_video(
            video, shown, Fraction(1 / (every * recording.dt)).limit_denominator(1001)
        )
        write(console, (f"Saved {count} frames to {video}", ""))


def _introduce(recording: Recording, console: Console) -> None:
    length = f": {len(recording)} steps, {recording.duration:.2f} s"
    write(console, (recording.path.name, "bold"), (length, ""))
    for label, text in (("Task", recording.task), ("Outcome", recording.outcome)):
        if text:
            write(console, (f"{label}: ", "bold"), (text, ""))
    if not recording.complete:
        write(console, ("It was never closed, so its last moments may be missing.", "yellow"))


class _Witness:
    """Watches one replicant, and puts into words what it takes, lets go of and touches."""

    def __init__(self, replicant: BaseReplicant) -> None:
        self.name = label_of(replicant)
        self.distance = 0.0
        self._place = replicant.position
        self._held: dict[int, str] = {}
        self._touched: dict[int, float] = {}

    def watch(self, replicant: BaseReplicant, time: float) -> Iterator[str]:
        world, before, place = replicant.world, self._held, replicant.position
        self.distance += math.dist(self._place, place)
        self._place = place
        self._held = {id: label_of(world.get(id)) for id in replicant.dynamic.held_objects.values()}
        yield from (f"{self.name} takes {self._held[id]}" for id in self._held.keys() - before)
        yield from (f"{self.name} lets go of {before[id]}" for id in before.keys() - self._held)
        for part, others in replicant.dynamic.collisions.items():
            for other in others:
                if time - self._touched.get(other, -math.inf) > _SEPARATE_TOUCHES:
                    words = part.name.replace("_", " ")
                    yield f"{self.name}'s {words} touches {label_of(world.get(other))}"
                self._touched[other] = time


def _events(recording: Recording) -> Iterator[tuple[float, str]]:
    witnesses: dict[int, _Witness] = {}
    for step, world in enumerate(recording.play()):
        time = step * recording.dt
        for replicant in world.replicants:
            if replicant.id not in witnesses:
                witnesses[replicant.id] = _Witness(replicant)
            yield from ((time, words) for words in witnesses[replicant.id].watch(replicant, time))
    for witness in witnesses.values():
        yield recording.duration, f"{witness.name} has gone {witness.distance:.2f} m"


def _film(
    recording: Recording, every: int, view: str, size: tuple[int, int], quality: Quality
) -> Iterator[NDArray[np.uint8]]:
    camera, subject = None, None
    for world in recording.play(every=every):
        first = next((replicant.id for replicant in world.replicants), None)
        if camera is None or (first != subject and view != "overhead"):
            camera, subject = _camera(world, view, size), first
        yield photograph(camera._copy_into(world), size, quality).rgb


def _camera(world: World, view: str, size: tuple[int, int]) -> Camera:
    if view == "overhead" or not world.replicants:
        return Camera.overhead(world, size)
    replicant = world.replicants[0]
    if view == "head":
        return replicant.camera
    if view == "behind":
        return FollowCamera(replicant)
    # It keeps one bearing, because a camera that swings with every turn is hard to watch.
    bearing, cutaway = replicant.heading - 1.9, float(replicant.position[2]) + _CUTAWAY
    return FollowCamera(replicant, distance=3.2, elevation=0.65, bearing=bearing, cutaway=cutaway)
