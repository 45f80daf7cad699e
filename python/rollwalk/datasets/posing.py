"""Observations and actions from a recording's stored poses and controls, with no physics."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rollwalk.datasets.demonstration import BODY_NAMES, Arrays, posed
from rollwalk.demos import Recording
from rollwalk.demos.messages import COMMAND
from rollwalk.enums import BodyPart
from rollwalk.jobs import UnusableError
from rollwalk.tasks import Arena, Task
from rollwalk.tasks.arena import Play
from rollwalk.tasks.game import ONE_WORLD, Game
from rollwalk.world import World

_CLOSED = [BODY_NAMES.index(f"{side}_hand_closed") for side in ("left", "right")]
_ARMS = [part for part in BodyPart if part.name.endswith(("_arm", "_hand"))]


class _Bystander(Task):
    """Asks nothing of a world, so that only the replicants' own senses and actions are left."""

    def __init__(self, world: World, agents: int) -> None:
        self._world, self.agents = world, [f"agent_{place}" for place in range(agents)]

    def build(self, seed: int) -> World:
        return self._world

    def reward(self, arena: Arena) -> NDArray[np.float64]:
        return np.zeros(len(arena))

    def done(self, arena: Arena) -> NDArray[np.bool_]:
        return np.zeros(len(arena), bool)


def game_without_task(world: World, agent: int, options: Mapping[str, Any]) -> Game:
    """One whose last agent is the replicant in that place."""
    return Game(_Bystander(world, agent + 1), 1, 1, options)


def posed_frames(
    game: Game, agent: int, recording: Recording, steps: NDArray[np.int64]
) -> Iterator[Arrays]:
    """Puts the recording's world in the game at each of these steps, and observes it."""
    arena = game.arena
    own, record = arena.batch[0], arena._agents[0, agent]
    touches = recording.collisions[recording.collisions["replicant"] == arena.agents(0)[agent].id]
    ends = np.searchsorted(touches["step"], steps, side="right")
    try:
        for frame, world in enumerate(posed(recording, steps)):
            arena.batch[0] = world
            known = arena._agents["known"].copy()
            arena._play(Play.begin, None)  # it looks round for the task's things
            arena._agents["known"] |= known
            arena._episodes["steps"] = steps[frame]
            replicant = arena.agents(0)[agent]
            held = list(replicant.dynamic.held_objects.values())
            since = touches[ends[max(frame - 1, 0)] : ends[frame]]
            record["tally"]["touched"] = _collided(since, record["things"], held)
            arena._changed(ONE_WORLD)
            game.look()
            parts: Arrays = game.observer.of_one(game.parts, 0, agent)
            if "body" in parts and frame > 0:  # posing leaves this as the last snapshot had it
                parts["body"][_CLOSED] = replicant.control["grip_closed"] != 0
            yield parts
    finally:
        arena.batch[0] = own


def _collided(touches: NDArray[np.void], things: NDArray[np.int32], held: list[int]) -> int:
    """The parts as bits, by the rule of `is_meant` in csrc/tasks/turn.c."""
    if len(touches) == 0:
        return 0
    parts, others = touches["part"], touches["other"]
    is_meant = np.isin(others, held) | np.isin(parts, _ARMS) & np.isin(others, things)
    return sum(1 << part for part in set(parts[~is_meant].tolist()))


def controls_of(recording: Recording, replicant: int, period: int) -> Iterator[NDArray[np.void]]:
    """One record (1,) for each period. All of an hour's at once would take hundreds of MiB."""
    records = bytearray()
    for step, data in recording._first_parts("controls"):
        commands = np.frombuffer(data, COMMAND)
        own = commands["control"][commands["id"] == replicant]
        if len(own) == 0:
            raise UnusableError(f"its replicant is gone by step {step}")
        records += own.tobytes()
        if step % period == 0:
            yield _standing_for(np.frombuffer(records, own.dtype))
            records = bytearray()


def _standing_for(controls: NDArray[np.void]) -> NDArray[np.void]:
    """One record (1,) for those of several steps: the base's mean, and where the limbs end."""
    control = controls[-1:].copy()
    alike = controls[controls["base_mode"] == control["base_mode"]]
    for name in ("velocity", "torques", "brake"):
        control[name] = alike[name].mean(axis=0)
    control["displacement"] = controls["displacement"].sum(axis=0)
    # These name things for the step that they were in, and no action has them.
    control["grip_body"] = control["clip"] = 0
    return control
