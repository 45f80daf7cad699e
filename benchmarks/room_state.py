"""What restoring and cloning cost, in steps' time."""

from collections.abc import Iterator
from statistics import median

from room_rollwalk import Script, build, cast, play
from room_scene import Scene
from room_timing import Figure, seconds

import rollwalk as rw

RESTORE_TARGET, CLONE_TARGET = 5, 50

_MOMENTS = 20
_STEPS = 20


def moments(scene: Scene, script: Script) -> tuple[rw.World, list[bytes]]:
    """A world, and snapshots from all through its run."""
    world, states = build(scene), []
    moves, stride = cast(world, script.moves), max(1, len(script.moves) // _MOMENTS)
    for start in range(0, len(moves), stride):
        play(world, moves[start : start + stride])
        states.append(world.snapshot())
    return world, states


def step_time(world: rw.World, states: list[bytes]) -> float:
    """The mean over a few steps from each state. They are taken in one call, at their cheapest."""
    total = 0.0
    for state in states:
        world.restore(state)
        total += seconds(world.step, _STEPS)
    return total / (_STEPS * len(states))


def _restore_each(world: rw.World, states: list[bytes]) -> None:
    for state in states:
        world.restore(state)
        world.step()


def costs(scene: Scene, script: Script, rounds: int) -> Iterator[Figure]:
    """Each restore is to a different moment, and is charged with any work it leaves to a step."""
    world, states = moments(scene, script)
    restores, clones = [], []
    for _ in range(rounds):
        step = step_time(world, states)
        restores.append(seconds(_restore_each, world, states, repeats=10) / len(states) / step - 1)
        clones.append(seconds(world.clone, repeats=50) / step)
    for name, found, target in [
        ("Restore", restores, RESTORE_TARGET),
        ("Clone", clones, CLONE_TARGET),
    ]:
        cost = median(found)
        value = f"{cost:.1f} steps' time"
        yield Figure(f"{name}, {scene.name}", value, f"at most {target}", cost <= target)
