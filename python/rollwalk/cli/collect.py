"""`rollwalk collect`: records many episodes of a task."""

import argparse
import inspect
from pathlib import Path
from typing import Any

from rich.console import Console

from rollwalk.cli import long_jobs
from rollwalk.cli.scene_options import add_scene_options, open_scene, refuse_scene_options
from rollwalk.cli.terminal import write
from rollwalk.datasets import collect
from rollwalk.tasks import registry
from rollwalk.tasks.built_in.setting import NAMED_SCENES

SUMMARY = "Record episodes of a task, played by its expert, a scripted operator or your policy."
EXAMPLES = {
    "--task fetch --episodes 100 --out demos --scene room": "Record the expert in one-room homes",
    "--task navigate --episodes 100 --out demos --scene house.json --assets assets.json": (
        "Record it in a ProcTHOR house"
    ),
    """--task navigate --episodes 100 --out demos -o 'measurements={"width": 0.72}'""": (
        "Record it in a wider chair"
    ),
    "--task navigate --episodes 100 --out runs --policy mine.py:act": "Record your own policy",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declares the command's options."""
    add = parser.add_argument
    add(
        "--task",
        required=True,
        metavar="ID",
        help="navigate, fetch, transport, assist, or the id of your own",
    )
    add("--episodes", required=True, type=int, metavar="N", help="how many, with one seed each")
    add(
        "--out",
        required=True,
        type=Path,
        metavar="FOLDER",
        help="where to record; a run goes on from what is there",
    )
    add(
        "--policy",
        default="expert",
        help="who plays: expert, operator, random, MODULE:NAME or FILE.py:NAME "
        "(default: %(default)s)",
    )
    add(
        "--first-seed",
        type=int,
        default=0,
        metavar="SEED",
        help="the first episode's; the rest count up (default: %(default)s)",
    )
    add(
        "--chunk",
        type=int,
        metavar="N",
        help="the most actions to take from each of a policy's chunks",
    )
    add(
        "--scene",
        help="a ProcTHOR house, a mesh or a saved world; or home, room or flat "
        "(default: the task's own)",
    )
    add_scene_options(parser)
    long_jobs.add_arguments(parser, "a keyword of the task or its environment, such as scene=room")


def run(arguments: argparse.Namespace) -> int:
    """Runs the command."""
    reserved = set(inspect.signature(collect).parameters)
    with long_jobs.keywords(arguments, reserved) as keywords:
        keywords |= _scene(arguments, keywords)
        options = {name: value for name, value in keywords.items() if name not in reserved}
        try:
            registry.resolve(arguments.task, options)
        except (TypeError, ModuleNotFoundError) as error:
            raise ValueError(error) from None
        report = collect(
            arguments.task,
            arguments.episodes,
            arguments.out,
            arguments.policy,
            first_seed=arguments.first_seed,
            chunk=arguments.chunk,
            **keywords,
        )
    earlier = f", which had {report.found} already" if report.found else ""
    write(Console(), (f"Recorded {report.made} episodes in {arguments.out}{earlier}.", ""))
    score = f"The task was achieved in {report.successes} of {report.made + report.found}."
    write(Console(stderr=True), (score, ""))
    return long_jobs.status_of(report)


def _scene(arguments: argparse.Namespace, keywords: dict[str, Any]) -> dict[str, Any]:
    """The task's keyword for --scene, if that was given."""
    if arguments.scene is None:
        refuse_scene_options(arguments, "so it needs --scene too")
        return {}
    if "scene" in keywords:
        raise ValueError("give --scene or -o scene=, but not both")
    if arguments.scene in NAMED_SCENES:
        refuse_scene_options(arguments, f"but {arguments.scene} is built in")
        return {"scene": arguments.scene}
    return {"scene": open_scene(Path(arguments.scene), arguments)}
