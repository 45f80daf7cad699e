"""What the built-in tasks share: the core judges them, and is their expert."""

from __future__ import annotations

import abc
import enum
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rollwalk import _core
from rollwalk.replicant import BaseReplicant
from rollwalk.tasks import acting
from rollwalk.tasks.arena import Arena, Play, record_type
from rollwalk.tasks.built_in.floor import Floor, Point, drawn
from rollwalk.tasks.task import ImpossibleTaskError, Task

NO_SLOT = -1
_COACH_WORDS = _core.task_sizes()["coach"] // 4
_GUIDE_SIZE = _core.task_sizes()["guide"]


class Kind(enum.IntEnum):
    """The core's `rw_mission_kind`."""

    arrive = 0
    deliver = 1
    gather = 2


class Mission(Task):
    """A task whose `reset` fills in one of the core's `rw_mission` records for each episode."""

    _KIND: Kind

    def __init__(self, collision_cost: float) -> None:
        if not isinstance(collision_cost, Real) or not 0 <= float(collision_cost) <= 1e6:
            raise ValueError(f"collision_cost must be a number, 0 or more, not {collision_cost!r}")
        self._collision_cost: float = float(collision_cost)

    @abc.abstractmethod
    def _set(self, arena: Arena, row: int, mission: np.void) -> None:
        """Sets one episode up."""

    @abc.abstractmethod
    def _word(self, arena: Arena, row: int, agent: int) -> str:
        """The instruction, from the world as it is."""

    def instruction(self, arena: Arena, row: int, agent: int) -> str:
        # It is kept for the episode, since what it names may be repainted or removed.
        kept = arena.memory("instructions", len(self.agents), object)
        kept[row, agent] = kept[row, agent] or self._word(arena, row, agent)
        return str(kept[row, agent])

    def reset(self, arena: Arena, rows: NDArray[np.intp]) -> None:
        missions = self._missions(arena)
        for row in rows.tolist():
            mission = missions[row]
            mission["kind"], mission["collision_cost"] = self._KIND, self._collision_cost
            mission["container"] = mission["destination"] = NO_SLOT
            mission["origin"] = arena.worlds[row].start[0]
            self._set(arena, row, mission)

    def update(self, arena: Arena, mask: NDArray[np.bool_]) -> None:
        goals, guides = self._features(arena)
        arena._play(
            Play.judge,
            mask,
            missions=self._missions(arena),
            goals=goals,
            guides=guides,
            goal_size=goals.shape[2],
        )

    def observe(self, arena: Arena) -> dict[str, NDArray[np.float32]]:
        goals, guides = self._features(arena)
        return {"goal": goals} if self._KIND is Kind.gather else {"goal": goals, "guide": guides}

    def reward(self, arena: Arena) -> NDArray[np.float32]:
        return self._missions(arena)["reward"]

    def done(self, arena: Arena) -> NDArray[np.bool_]:
        succeeded: NDArray[np.bool_] = self._missions(arena)["succeeded"] != 0
        return succeeded

    def expert(self, arena: Arena) -> NDArray[np.float32]:
        options, agents = arena.options, len(self.agents)
        is_view = options.actions == "control"
        if is_view and options.hands == "none" and self._KIND is not Kind.arrive:
            raise ImpossibleTaskError("nothing can be picked up with hands='none'")
        sizes = [len(acting.action_names(options, each, ())) for each in arena.agents(0)]
        actions = np.zeros((len(arena), agents, max(sizes) if is_view else 1), np.float32)
        arena._play(
            Play.advise,
            None,
            missions=self._missions(arena),
            coaches=arena.memory("coaches", (agents, _COACH_WORDS), np.uint32),
            actions=actions,
            action_size=actions.shape[2],
        )
        return actions

    def _missions(self, arena: Arena) -> NDArray[Any]:
        return arena.memory("missions", (), record_type("mission"))

    def _features(self, arena: Arena) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        agents, size = len(self.agents), _core.goal_size(self._KIND, len(self.things))
        return arena.memory("goals", (agents, size)), arena.memory("guides", (agents, _GUIDE_SIZE))


def plans(arena: Arena) -> NDArray[np.object_]:
    """What a task keeps of each episode's set-up, for its words and its figures."""
    return arena.memory("plans", (), object)


def bring_on(
    replicant: BaseReplicant, places: list[Point], floor: Floor, random: np.random.Generator
) -> Point:
    """Puts a replicant at one of the places that has a route and is free, facing any way."""
    for place in drawn(random, places, floor.has_route):
        try:
            replicant.teleport(place, random.uniform(-np.pi, np.pi))
        except ValueError:  # something is there
            continue
        return place
    raise ImpossibleTaskError(f"the scene has no free place for {replicant.name} to start")
