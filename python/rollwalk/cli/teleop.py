"""`rollwalk teleop`: be a replicant in VR, and record demonstrations."""

import argparse
import contextlib
import dataclasses
import math
import os
from pathlib import Path
from typing import Any

from rich.console import Console

from rollwalk.cli import teleop_task
from rollwalk.cli.address import add_address
from rollwalk.cli.avatar_option import add_avatar_option
from rollwalk.cli.scene_options import add_scene_options, open_scene, refuse_scene_options
from rollwalk.cli.scoreboard import Scoreboard
from rollwalk.cli.terminal import write
from rollwalk.demos.interrupts import termination_put_off
from rollwalk.replicant import BaseReplicant, Replicant, WheelchairReplicant
from rollwalk.tasks import Env
from rollwalk.teleop import Operator
from rollwalk.viewer import Coach
from rollwalk.viewer.link import LOOPBACK, PORT
from rollwalk.vr import Headset, Status, teleoperate
from rollwalk.vr.loop import eye_height
from rollwalk.world import World

SUMMARY = "Put on a VR headset, be a replicant, and record demonstrations."
EXAMPLES = {
    "--record episodes --instruction 'Fetch the mug'": "Record in the built-in flat",
    "--task fetch -o scene=room --record episodes": "Play a task's episodes",
    "--task fetch --policy mine.py:act --record episodes": "Take over from a policy",
}

_BODIES: dict[str, type[WheelchairReplicant | Replicant]] = {
    "wheelchair": WheelchairReplicant,
    "walker": Replicant,
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declares the command's options."""
    add = parser.add_argument
    add(
        "--body",
        choices=list(_BODIES),
        help="who you are (default: a saved world's first, or wheelchair)",
    )
    add_avatar_option(parser)
    add(
        "--locomotion",
        choices=["pushrim", "armswing", "stick"],
        help="how you move (default: pushrim for a wheelchair, armswing for a walker, "
        "and stick in a task)",
    )
    add(
        "--scene",
        type=Path,
        metavar="FILE",
        help="a ProcTHOR house, a mesh or a saved world (default: the built-in flat)",
    )
    add_scene_options(parser)
    add("--record", type=Path, metavar="FOLDER", help="record episodes here, the first at once")
    add("--seconds", type=float, metavar="N", help="stop after this long, and keep the episode")
    add("--instruction", default="", metavar="TEXT", help="show this, and keep it as the task")
    add(
        "--turn",
        choices=["smooth", "snap"],
        default="smooth",
        help="how the right stick turns you (default: %(default)s)",
    )
    add("--seated", action="store_true", help="you will sit, even to be a walker")
    add(
        "--vignette",
        type=float,
        nargs="?",
        const=0.6,
        default=0.0,
        metavar="AMOUNT",
        help="darken the edges of the view while moving, from 0 to 1 (alone: %(const)s)",
    )
    add("--no-hand-tracking", action="store_true", help="use only the controllers")
    add("--view", action="store_true", help="let a coach watch in a browser")
    add_address(parser)
    teleop_task.add_arguments(parser)


def run(arguments: argparse.Namespace) -> None:
    """Runs the command."""
    _check(arguments)
    if arguments.task is None:
        replicant = _cast(open_scene(arguments.scene, arguments), arguments.body, arguments.avatar)
        play = None
    else:
        scene = arguments.scene and open_scene(arguments.scene, arguments)
        play = teleop_task.Play(arguments, scene)
        replicant = play.env.replicant
    sits = isinstance(replicant, WheelchairReplicant)
    if arguments.locomotion == "pushrim" and not sits:
        raise ValueError("--locomotion pushrim needs a wheelchair; a walker has armswing and stick")
    person = dataclasses.replace(Operator(replicant).calibration, seated=arguments.seated or sits)
    console = Console()
    quieten_loader()
    fingers = not arguments.no_hand_tracking
    with (
        termination_put_off() as terminations,
        _coach(arguments, play.env if play else replicant, console) as coach,
        Headset(eye_height=eye_height(person), hand_tracking=fingers) as headset,
    ):
        about = headset.description
        write(console, (about.headset, "bold"), (f" on {about.runtime}. Ctrl-C stops.", ""))
        with contextlib.closing(Scoreboard(console)) as board:

            def note_status(status: Status) -> None:
                board.note_status(status)
                if coach is not None:
                    coach.note_status(status)

            shared: dict[str, Any] = {
                "record": arguments.record,
                "seconds": arguments.seconds,
                "calibration": person,
                "vignette": arguments.vignette,
                "headset": headset,
                "on_frame": note_status,
                "on_episode": board.note_episode,
                "until": lambda _: terminations,
                "turn": arguments.turn,
            }
            if play is None:
                teleoperate(
                    replicant, arguments.locomotion, instruction=arguments.instruction, **shared
                )
            else:
                play.run(**shared)


def _coach(
    arguments: argparse.Namespace, followed: BaseReplicant | Env, console: Console
) -> contextlib.AbstractContextManager[Coach | None]:
    if not arguments.view:
        return contextlib.nullcontext()
    host, port = arguments.host, arguments.port
    coach = Coach(followed, instruction=arguments.instruction, host=host, port=port)
    write(console, ("A coach can watch at ", ""), (coach.url, "bold"))
    return coach


def quieten_loader() -> None:
    """OpenXR's loader prints several lines for each failure that is about to be put in words."""
    os.environ.setdefault("XR_LOADER_DEBUG", "none")


def _check(arguments: argparse.Namespace) -> None:
    """Finds mistakes before anyone has put a headset on."""
    teleop_task.check(arguments)
    if not arguments.scene:
        refuse_scene_options(arguments, "so it needs --scene too")
    if not arguments.view and (arguments.host, arguments.port) != (LOOPBACK, PORT):
        raise ValueError("--host and --port say where a coach watches, so they need --view too")
    if arguments.seconds is not None and not 0 < arguments.seconds <= math.inf:
        raise ValueError(f"--seconds must be more than 0, not {arguments.seconds:g}")
    if not 0 <= arguments.vignette <= 1:
        raise ValueError(f"--vignette must be from 0 to 1, not {arguments.vignette:g}")
    if arguments.record and arguments.record.exists() and not arguments.record.is_dir():
        raise ValueError(f"--record must be a folder, but {arguments.record} is a file")


def _cast(world: World, body: str | None, avatar: Path | None = None) -> BaseReplicant:
    """The first replicant of that kind that the world has, or else a new one at its start."""
    for replicant in world.replicants:
        if body is None or isinstance(replicant, _BODIES[body]):
            if avatar is not None:
                raise ValueError("--avatar is for a new replicant, but this world has its own")
            return replicant
    position, heading = world.start
    for other in world.replicants:
        if math.dist(other.position[:2], position[:2]) < 0.8:
            raise ValueError(
                f"this world has no {body}, and another replicant is at its start; leave --body out"
            )
    kind = body or "wheelchair"
    return _BODIES[kind](
        world, position=position, heading=heading, name=kind, solid=True, avatar=avatar
    )
