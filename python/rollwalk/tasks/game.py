"""Plays a task in an arena. Each library's environment is a thin face on this."""

from __future__ import annotations

import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike, NDArray

from rollwalk import _core
from rollwalk._checks import count, number, text
from rollwalk.errors import Error
from rollwalk.replicant import WheelchairReplicant
from rollwalk.tasks import acting
from rollwalk.tasks.arena import Arena, Play
from rollwalk.tasks.observing import Observer, Parts
from rollwalk.tasks.registry import resolve
from rollwalk.tasks.task import Task

Mask = NDArray[np.bool_]
Info = dict[str, Any]

ONE_WORLD = np.ones(1, bool)  # the mask for a game that has no others
LARGEST_SEED = 2**63 - 1
_MOST_THINGS: int = _core.task_sizes()["most_things"]
# Between these, a long skill looks for Ctrl-C and hands its steps to a recorder.
_STEPS_AT_A_TIME = 40


class Game:
    """Episodes in many worlds, whose actions and observations have an axis of agents.

    Attributes:
        name: The task's, if it was given by name.
        given: The keywords that it was made with.
        players: The places among the task's agents of those that have no partner to drive them.
        parts: The latest observations.
        taken: The latest turn's actions (worlds, agents, numbers), padded with zeros.
        is_live: Which worlds (worlds,) are in an episode.
    """

    def __init__(
        self, task: Task | str, worlds: int, threads: int | None, given: Mapping[str, Any]
    ) -> None:
        self.name, self.given = task if isinstance(task, str) else None, dict(given)
        self.task, self.options = resolve(task, given)
        _check_names(self.task)
        self.players = self._players()
        self.arena = Arena(self.task, self.options, count(worlds, "num_envs", 1, 2**20), threads)
        agents = self.arena.agents(0)
        self.action_names = [
            acting.action_names(self.options, each, self.task.things) for each in agents
        ]
        self.action_spaces = [
            acting.action_space(self.options, names) for names in self.action_names
        ]
        self._action_size = max(map(acting.size_of, self.action_spaces))
        self._advice: NDArray[np.float32] | None = None
        self.taken = np.zeros((worlds, len(agents), self._action_size), np.float32)
        self._turn = self.is_live = np.zeros(worlds, bool)
        # One episode shows the size of what the task observes, and whether it can be set at all.
        self.arena._begin(np.arange(worlds) == 0, self.arena.seeds)
        self.observer = Observer(self.task, self.arena, self.action_names)
        self.parts: Parts = {}

    def _players(self) -> list[int]:
        names = list(self.task.agents)
        for name in self.options.partners:
            if name not in names:
                raise ValueError(f"partners has {name!r}, but the agents are {', '.join(names)}")
        if len(self.options.partners) == len(names):
            raise ValueError("partners must leave at least one agent to be played")
        return [place for place, name in enumerate(names) if name not in self.options.partners]

    def only_player(self) -> int:
        """For an environment that has one agent."""
        if len(self.players) > 1:
            names = [self.task.agents[place] for place in self.players]
            raise ValueError(
                f"this task has {len(names)} agents. Use rw.tasks.parallel_env, or give all but "
                f"one a partner, as in partners={{{names[-1]!r}: 'scripted'}}"
            )
        return self.players[0]

    @property
    def rate(self) -> float:
        """Steps a second; for skills, the most."""
        return round(1 / (self.arena.period * self.arena.dt), 6)

    def begin(self, mask: Mask, seeds: NDArray[np.int64] | None = None) -> None:
        """Starts the episodes with these seeds (worlds,), or else those that follow the last."""
        self._advice = None
        self.is_live = self.is_live & ~mask
        if seeds is None:
            seeds = self.arena.seeds.copy()
            seeds[mask] = [following(seed) for seed in seeds[mask].tolist()]
        self.arena._begin(mask, seeds)
        self.is_live = self.is_live | mask

    def look(self, mask: Mask | None = None) -> None:
        """Renews `parts`, in every row or in some."""
        fresh = self.observer.look(mask)
        if mask is not None and self.parts:
            for name, part in fresh.items():
                part[~mask] = self.parts[name][~mask]
        self.parts = fresh

    def step(
        self, actions: Mapping[int, object], leading: tuple[int, ...]
    ) -> tuple[NDArray[np.float64], Mask, Mask]:
        """A whole turn in the live worlds. See `start_turn` and `finish_turn`."""
        is_going = self.start_turn(actions, leading, _STEPS_AT_A_TIME)
        while is_going:
            is_going = self.advance(_STEPS_AT_A_TIME)
        return self.finish_turn()

    def start_turn(
        self, actions: Mapping[int, object], leading: tuple[int, ...], steps: int = 0
    ) -> bool:
        """Takes each player's actions, whose shapes begin with `leading`, and then as `advance`."""
        packed = np.zeros((len(self.arena), len(self.task.agents), self._action_size), np.float32)
        for agent, given in actions.items():
            name = "action" if len(actions) == 1 else f"the action of {self.task.agents[agent]}"
            self._pack(
                packed, agent, acting.checked(given, self.action_spaces[agent], leading, name)
            )
        for agent in range(len(self.task.agents)):
            if agent not in actions:
                self._pack(packed, agent, self._partners_actions(agent))
        is_going = self.arena._advance(self.is_live, steps, packed)
        self._turn, self._advice, self.taken = self.is_live, None, packed
        return is_going

    def advance(self, steps: int) -> bool:
        """Takes up to this many of the worlds' own steps. Returns whether the turn has more."""
        return self.arena._advance(self._turn, steps, None)

    def finish_turn(self) -> tuple[NDArray[np.float64], Mask, Mask]:
        """Rewards (worlds, agents), and which episodes (worlds,) are terminated and truncated."""
        arena, turn = self.arena, self._turn
        arena._changed(turn)
        rewards = np.where(turn[:, np.newaxis], self._rewards(), 0.0)
        if not np.isfinite(rewards).all():
            raise ValueError(f"reward() must be finite, not {rewards[~np.isfinite(rewards)][0]}")
        terminated = turn & self._flags(self.task.done(arena), "done")
        failed = turn & (arena._episodes["has_failed"] != 0)
        if failed.any():
            warnings.warn(
                "a world stopped being finite, so its episode was truncated",
                RuntimeWarning,
                stacklevel=4,
            )
        is_late = arena._episodes["steps"] >= arena._episodes["step_limit"]
        truncated = turn & ~terminated & (is_late | failed)
        self.is_live = turn & ~terminated & ~truncated
        return rewards, terminated, truncated

    def require_episode(self) -> None:
        """Refuses to go on where one has not begun, or has ended."""
        if not self.is_live.all():
            raise Error("there is no episode under way; call reset() first")

    def expert_actions(self, agent: int) -> NDArray[Any]:
        """For one agent in every world. Asking again in the same step gives the same."""
        if self._advice is None:
            advice = np.array(self.task.expert(self.arena), np.float32)
            shape = (len(self.arena), len(self.task.agents), self._action_size)
            if advice.size != np.prod(shape) or len(advice) != len(self.arena):
                raise ValueError(
                    f"expert() must give {shape[2]} numbers for each agent, not {advice.shape}"
                )
            self._advice = advice.reshape(shape)
        return self._unpack(self._advice, agent)

    def actions_for(self, controls: NDArray[np.void], agent: int) -> NDArray[Any]:
        """The actions that come nearest to control records (worlds,) of one agent."""
        if self.options.actions == "discrete":
            raise ValueError("a control record has no discrete action; use actions='control'")
        if not isinstance(controls, np.ndarray | np.void) or controls.dtype != _core.CONTROL:
            raise TypeError(f"control must be a record of dtype rw.CONTROL, not {controls!r}")
        records = np.zeros((len(self.arena), len(self.task.agents)), _core.CONTROL)
        records[:, agent] = controls
        packed = np.zeros((*records.shape, self._action_size), np.float32)
        self.arena._play(
            Play.encode, None, controls=records, actions=packed, action_size=self._action_size
        )
        return self._unpack(packed, agent)

    def opening(self, row: int, agent: int) -> Info:
        """The info of a reset."""
        return {"seed": int(self.arena.seeds[row]), "instruction": self.instruction(row, agent)}

    def instruction(self, row: int, agent: int) -> str:
        """The task's words."""
        return text(self.task.instruction(self.arena, row, agent), "what instruction() gives")

    def endings(self, mask: Mask, agent: int) -> dict[int, Info]:
        """The infos of the episodes that have just ended, by their rows."""
        succeeded = self._flags(self.task.succeeded(self.arena), "succeeded")
        return {
            row: self._ending(row, agent, bool(succeeded[row]))
            for row in np.flatnonzero(mask).tolist()
        }

    def _ending(self, row: int, agent: int, succeeded: bool) -> Info:
        arena = self.arena
        tallies = arena._agents["tally"][row]
        info: Info = {
            "is_success": succeeded,
            "seconds": float(arena._episodes["steps"][row] * arena.dt),
            "distance": float(tallies["travelled"][agent]),
            "collisions": tallies["collisions"][agent].copy(),
        }
        if isinstance(arena.agents(row)[agent], WheelchairReplicant):
            info["work"] = float(tallies["work"][agent])
        if type(self.task).shortest_path is not Task.shortest_path:
            shortest = self.task.shortest_path(arena, row) if succeeded else 0.0
            travelled = float(tallies["travelled"].sum())
            if shortest is not None:
                # It is below 0 for an agent that began within a goal's radius.
                shortest = max(number(float(shortest), "what shortest_path() gives"), 0.0)
                info["path_efficiency"] = (
                    shortest / travelled if shortest < travelled else float(succeeded)
                )
        return info | dict(self.task.report(arena, row))

    def _pack(self, packed: NDArray[np.float32], agent: int, actions: NDArray[Any]) -> None:
        size = acting.size_of(self.action_spaces[agent])
        with np.errstate(over="ignore"):  # the core refuses what becomes infinite
            packed[:, agent, :size] = actions.reshape(-1, size)

    def _unpack(self, packed: NDArray[np.float32], agent: int) -> NDArray[Any]:
        if isinstance(self.action_spaces[agent], spaces.Discrete):
            return packed[:, agent, 0].astype(np.int64)
        return packed[:, agent, : len(self.action_names[agent])].copy()

    def _partners_actions(self, agent: int) -> NDArray[Any]:
        name, space = self.task.agents[agent], self.action_spaces[agent]
        partner = self.options.partners[name]
        if not callable(partner):
            return self.expert_actions(agent)
        actions = np.zeros((len(self.arena), *(space.shape or ())), space.dtype)
        for row in np.flatnonzero(self.is_live).tolist():
            given = partner(self.observer.of_one(self.parts, row, agent))
            actions[row] = acting.checked(given, space, (), f"the action of {name}")
        return actions

    def _rewards(self) -> NDArray[np.float64]:
        rewards = np.asarray(self.task.reward(self.arena), np.float64)
        shape = (len(self.arena), len(self.task.agents))
        if rewards.shape not in (shape, shape[:1]):
            raise ValueError(
                f"reward() must have shape {shape[:1]} or {shape}, not {rewards.shape}"
            )
        return rewards if rewards.shape == shape else rewards[:, np.newaxis].repeat(shape[1], 1)

    def _flags(self, values: ArrayLike, method: str) -> Mask:
        flags = np.asarray(values)
        if flags.shape != (len(self.arena),) or flags.dtype != bool:
            raise ValueError(
                f"{method}() must give booleans of shape ({len(self.arena)},), "
                f"not {flags.dtype} of shape {flags.shape}"
            )
        return flags


def _check_names(task: Task) -> None:
    for kind, names in (("agents", task.agents), ("things", task.things)):
        # ("crate") is a string, and would be taken for five names.
        if isinstance(names, str) or not all(isinstance(name, str) for name in names):
            raise TypeError(f"a task's {kind} must be a tuple of names, not {names!r}")
        if len(set(names)) < len(names):
            raise ValueError(f"a task's {kind} must have different names, not {list(names)}")
    if not task.agents:
        raise ValueError("a task must have at least one agent")
    if len(task.things) > _MOST_THINGS:
        raise ValueError(f"a task can have {_MOST_THINGS} things, not {len(task.things)}")


def following(seed: int) -> int:
    """The seed that comes after it, by SplitMix64. So a row's episodes follow from its first."""
    mixed = (seed + 0x9E3779B97F4A7C15) % 2**64
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        mixed = (mixed ^ mixed >> shift) * factor % 2**64
    return (mixed ^ mixed >> 31) >> 11  # JSON and floating point keep 53 bits


def first_seeds(seed: object, worlds: int) -> NDArray[np.int64]:
    """As Gymnasium has it: from one seed, the next for each world. None draws them at random."""
    if seed is None:
        return np.random.default_rng().integers(2**53, size=worlds)
    return count(seed, "seed", 0, LARGEST_SEED - worlds) + np.arange(worlds)
