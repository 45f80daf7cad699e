"""How a step's time grows with what is in the world."""

import math
from collections.abc import Callable
from dataclasses import replace
from itertools import product
from statistics import median

from room_rollwalk import Rollwalk, Script
from room_scene import SPEED, TURN_RATE, Scene, Thing
from room_timing import Figure, seconds

import rollwalk as rw

CLUTTER_TARGET, WALKERS_TARGET = 2, 25


def _growth(
    measure: str, few: Callable[[], float], many: Callable[[], float], rounds: int, target: int
) -> Figure:
    ratio = median(many() / few() for _ in range(rounds))
    return Figure(measure, f"{ratio:.2f}× the step time", f"at most {target}×", ratio <= target)


def shelved(room: Scene) -> Scene:
    """The room with 180 shelves close along both sides of the chair's path, and a box on each."""
    things = list(room.things)
    for radius, height, index in product((1.0, 2.3), (0.5, 0.9, 1.3), range(30)):
        angle = math.tau * index / 30
        x, y = radius * math.cos(angle), radius * math.sin(angle)
        things.append(Thing([rw.Box((0.14, 0.14, 0.02))], (x, y, height), motion="static"))
        things.append(Thing([rw.Box((0.1, 0.1, 0.1))], (x, y, height + 0.06), asleep=True))
    return replace(room, things=things)


def more_bodies(room: Scene, script: Script, rounds: int) -> Figure:
    """The same run among ten times as many bodies."""
    full = shelved(room)
    return _growth(
        f"{len(full.things)} bodies against {len(room.things)}, the rest static or asleep",
        lambda: seconds(Rollwalk(room, script).run),
        lambda: seconds(Rollwalk(full, script).run),
        rounds,
        CLUTTER_TARGET,
    )


def _hall(walkers: int) -> rw.World:
    """Each walks round its own circle, in step with the others and a metre from the next."""
    world = rw.scenes.room(12.0, 12.0)
    for index in range(walkers):
        rw.Replicant(world, (index % 5 - 2.0, index // 5 - 3.0, 0)).drive(SPEED, TURN_RATE)
    return world


def more_walkers(steps: int, rounds: int) -> Figure:
    """All the steps are taken in one call, so that Python's share hides nothing."""
    return _growth(
        "Twenty walkers in a hall against one",
        lambda: seconds(_hall(1).step, steps),
        lambda: seconds(_hall(20).step, steps),
        rounds,
        WALKERS_TARGET,
    )
