"""`rollwalk view`: drive a replicant from a browser, or look through a recording."""

import argparse
import functools
from pathlib import Path

from rich.console import Console

from rollwalk import _files, viewer
from rollwalk.cli import teleop, teleop_task
from rollwalk.cli.address import add_address
from rollwalk.cli.avatar_option import add_avatar_option
from rollwalk.cli.scene_options import add_scene_options, open_scene, refuse_scene_options
from rollwalk.cli.terminal import write
from rollwalk.demos import Recording
from rollwalk.demos.interrupts import termination_put_off
from rollwalk.vr import Episode

SUMMARY = "Drive in a scene or play a task from a browser, or scrub through a recording."
EXAMPLES = {
    "": "Drive about the built-in flat",
    "house.json --record episodes": "Record episodes in a house",
    "episodes/episode-0001.mcap": "Play, step and scrub a recording",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declares the command's options."""
    add = parser.add_argument
    add(
        "file",
        nargs="?",
        type=Path,
        metavar="SCENE | RECORDING",
        help="a house, a mesh, a saved world or a recording (default: the built-in flat)",
    )
    add(
        "--body",
        choices=["wheelchair", "walker"],
        help="who you drive (default: a saved world's first, or wheelchair)",
    )
    add_avatar_option(parser)
    add_scene_options(parser)
    add("--record", type=Path, metavar="FOLDER", help="let the page record episodes here")
    add("--instruction", default="", metavar="TEXT", help="show this, and keep it as the task")
    add_address(parser)
    teleop_task.add_arguments(parser, with_policy=False)


def run(arguments: argparse.Namespace) -> None:
    """Runs the command."""
    console = Console()
    teleop_task.check(arguments)
    if arguments.file is not None and _files.is_of_kind(arguments.file, ".mcap", "a recording"):
        _play(arguments, console)
    else:
        _drive(arguments, console)


def _play(arguments: argparse.Namespace, console: Console) -> None:
    refuse_scene_options(arguments, f"but {arguments.file} is a recording")
    for option in ("body", "avatar", "record", "instruction", "task"):
        if getattr(arguments, option):
            raise ValueError(f"--{option} is for a scene, but {arguments.file} is a recording")
    recording = Recording.open(arguments.file)
    with viewer.Viewer(recording, host=arguments.host, port=arguments.port) as page:
        _announce(console, page.url)
        page.wait()


def _drive(arguments: argparse.Namespace, console: Console) -> None:
    if not arguments.file:
        refuse_scene_options(arguments, "so it needs a scene too")
    if arguments.task is None:
        world = open_scene(arguments.file, arguments)
        replicant = teleop._cast(world, arguments.body, arguments.avatar)
        play = functools.partial(viewer.teleoperate, replicant, instruction=arguments.instruction)
    else:
        scene = arguments.file and open_scene(arguments.file, arguments)
        env = teleop_task.open_task(arguments, scene)
        play = functools.partial(viewer.teleoperate_task, env, seed=arguments.first_seed)

    def report(episode: Episode) -> None:
        write(console, (f"Saved {episode.path}: {episode.steps} steps, {episode.outcome}", "green"))

    with termination_put_off() as terminations:
        play(
            record=arguments.record,
            host=arguments.host,
            port=arguments.port,
            on_open=lambda url: _announce(console, url),
            on_episode=report,
            until=lambda: terminations,
        )


def _announce(console: Console, url: str) -> None:
    write(console, ("Open ", ""), (url, "bold"), (" in a browser. Ctrl-C stops.", ""))
