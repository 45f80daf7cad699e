"""The `--task` of `teleop` and `view`, with which a person plays a task's episodes."""

import argparse
from typing import Any

from rollwalk.cli import long_jobs
from rollwalk.datasets.collecting import load_policy
from rollwalk.tasks import Env, TaskSession
from rollwalk.tasks.teleoperation import Locomotion, options_for
from rollwalk.vr import teleoperate_task
from rollwalk.world import World


def add_arguments(parser: argparse.ArgumentParser, with_policy: bool = True) -> None:
    """Declares the options."""
    add = parser.add_argument_group("playing a task").add_argument
    add("--task", metavar="ID", help="the task to play: such as fetch, or MODULE:ID for your own")
    add(
        "--option",
        "-o",
        action="append",
        metavar="NAME=VALUE",
        help="a keyword of the task or its environment, such as scene=room",
    )
    add(
        "--first-seed",
        type=int,
        metavar="SEED",
        help="the first episode's; the rest count up (default: one at random)",
    )
    if not with_policy:
        parser.set_defaults(policy=None, chunk=None)
        return
    add("--policy", help="one to take over from: expert, random, MODULE:NAME or FILE.py:NAME")
    add(
        "--chunk",
        type=int,
        metavar="N",
        help="the most actions to take from each of a policy's chunks",
    )


def check(arguments: argparse.Namespace) -> None:
    """Refuses an option that would be ignored."""
    for name in ("option", "first_seed", "policy", "chunk"):
        if arguments.task is None and getattr(arguments, name) is not None:
            raise ValueError(f"--{name.replace('_', '-')} is for a task, so it needs --task too")
    if arguments.chunk is not None and arguments.policy is None:
        raise ValueError("--chunk is for a policy, so it needs --policy too")
    if arguments.task is not None and arguments.instruction:
        raise ValueError("a task has its own instruction, so leave --instruction out")


def open_task(
    arguments: argparse.Namespace, scene: World | None, locomotion: Locomotion | None = None
) -> Env:
    """The environment that the options ask for."""
    long_jobs.find_modules_here()
    flags = {"body": arguments.body, "scene": scene, "avatar": arguments.avatar}
    options = options_for(locomotion)
    options |= {name: value for name, value in flags.items() if value is not None}
    options |= dict(map(long_jobs.parse_option, arguments.option or []))
    try:
        return Env(arguments.task, **options)
    except (TypeError, ModuleNotFoundError) as error:
        raise ValueError(error) from None


class Play:
    """Making it tries the first episode, which finds mistakes before anyone has a headset on."""

    def __init__(self, arguments: argparse.Namespace, scene: World | None) -> None:
        self.env = open_task(arguments, scene, arguments.locomotion)
        self._seed = self.env.reset(seed=arguments.first_seed)[1]["seed"]
        self._playing: dict[str, Any] = {
            "locomotion": arguments.locomotion,
            "policy": arguments.policy and load_policy(arguments.policy),
            "chunk": arguments.chunk,
        }
        TaskSession(self.env, turn=arguments.turn, **self._playing)

    def run(self, **keywords: Any) -> None:
        """The keywords are those that `teleoperate` also takes."""
        teleoperate_task(self.env, seed=self._seed, **self._playing, **keywords)
