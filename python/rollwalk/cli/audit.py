"""`rollwalk audit`: where a given wheelchair can go in a scene, as a floor plan and as JSON."""

import argparse
from pathlib import Path
from typing import Any

import numpy as np
from rich.console import Console

from rollwalk._types import Floats
from rollwalk.accessibility import picture
from rollwalk.accessibility.report import audit
from rollwalk.cli.scene_options import add_scene_options, open_scene, refuse_scene_options
from rollwalk.cli.terminal import write
from rollwalk.scenes import flat, home
from rollwalk.world import World

SUMMARY = "Show where a wheelchair can go and turn, what its rider can reach, and each barrier."
EXAMPLES = {
    "inaccessible:3": "See the barriers of a generated home",
    "house.json --assets asset-database.json --width 0.75": "Try a wide chair in a ProcTHOR house",
}

# Keywords of WheelchairReplicant, with their defaults.
_CHAIR = {
    "width": (0.65, "the chair's overall width"),
    "length": (1.04, "its length, with the footrest"),
    "seat_height": (0.48, "its seat's height"),
    "height": (1.75, "the rider's standing height"),
    "max_reach": (None, "the rider's longest reach, from shoulder to wrist"),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declares the command's options."""
    parser.add_argument(
        "scene",
        metavar="SCENE",
        help="a house or a mesh, a saved world (.rw), flat, home:SEED or inaccessible:SEED",
    )
    add_scene_options(parser)
    parser.add_argument(
        "--out",
        type=Path,
        default=Path("rollwalk-audit"),
        metavar="FOLDER",
        help="where to save audit.png and audit.json (default: %(default)s)",
    )
    parser.add_argument(
        "--start",
        type=float,
        nargs=3,
        metavar=("X", "Y", "HEADING"),
        help="where the chair starts, in metres and radians (default: the scene's start)",
    )
    for name, (default, words) in _CHAIR.items():
        flag, help = f"--{name.replace('_', '-')}", f"{words} (default: {default or 'no limit'})"
        parser.add_argument(flag, type=float, default=default, metavar="METRES", help=help)


def run(arguments: argparse.Namespace) -> None:
    """Runs the command."""
    picture.require_pillow()
    if arguments.out.exists() and not arguments.out.is_dir():
        raise ValueError(f"--out must be a folder, but {arguments.out} is a file")
    world = _open(arguments.scene, arguments)
    chair = {name: getattr(arguments, name) for name in _CHAIR}
    found = audit(world, _start(world, arguments.start), **chair)
    found.report = {"scene": arguments.scene, **found.report}
    found.save(arguments.out)
    _summarise(found.report, arguments.out)


def _open(scene: str, arguments: argparse.Namespace) -> World:
    kind, _, seed = scene.partition(":")
    if (scene != "flat" and kind not in ("home", "inaccessible")) or Path(scene).is_file():
        return open_scene(Path(scene), arguments)
    refuse_scene_options(arguments, f"but {scene} is built in")
    if scene == "flat":
        return flat()
    if not seed.isdecimal():
        raise ValueError(f"a generated home needs a whole number as its seed, such as {kind}:0")
    return home(int(seed), accessible=kind == "home")


def _start(world: World, given: list[float] | None) -> tuple[Floats, float] | None:
    if given is None or not world.bodies:
        return None
    hit = world.raycast((given[0], given[1], 1.0), (0, 0, -1), max_distance=3.0)
    if hit is None:
        raise ValueError(f"there is no floor at --start {given[0]:g} {given[1]:g}")
    if getattr(world.get(hit.id), "motion", "static") != "static":
        raise ValueError(
            f"--start {given[0]:g} {given[1]:g} is not free: {world.get(hit.id)} is there"
        )
    return np.array([given[0], given[1], 1.0 - hit.distance]), given[2]


def _summarise(report: dict[str, Any], folder: Path) -> None:
    console = Console()
    for room in report["rooms"]:
        words = "can enter and turn" if room["can_turn"] else "can enter, but not turn on the spot"
        verdict = (words, "") if room["can_enter"] else ("cannot enter", "red")
        write(console, (f"{room['name']}: ", "bold"), verdict)
    for number, barrier in enumerate(report["barriers"], 1):
        write(console, (f"Barrier {number}: ", "bold red"), (barrier["reason"], ""))
    reached = sum(each["reachable"] for each in report["objects"])
    write(console, (f"The rider can reach {reached} of {len(report['objects'])} objects.", ""))
    write(console, (f"Saved in {folder}: ", "bold"), ("audit.png, audit.json", ""))
