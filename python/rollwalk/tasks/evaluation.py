"""Scores a policy on a task."""

from __future__ import annotations

import io
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from rollwalk import _checks
from rollwalk._checks import count
from rollwalk.enums import BodyPart
from rollwalk.tasks.environment import Env
from rollwalk.tasks.game import ONE_WORLD, Game, Info, first_seeds
from rollwalk.tasks.options import Policy
from rollwalk.tasks.player import SCRIPTED, Player
from rollwalk.tasks.scripted_operator import ScriptedOperator
from rollwalk.tasks.task import Task


@dataclass(frozen=True, eq=False)
class Evaluation:
    """A table with a row for each episode. Print it for the means.

    Attributes:
        rows: Each has the `seed`, `return`, `steps`, and the figures of the episode's last info.
            `collisions` is their total, and each part that ever collided has a column of its own.
            With several agents, those and `return`, `distance` and `work` are sums over them.
    """

    rows: list[dict[str, float]]

    def __getitem__(self, column: str) -> NDArray[Any]:
        """The values of the episodes that have this column."""
        values = [row[column] for row in self.rows if column in row]
        if not values:
            raise KeyError(column)
        return np.array(values)

    @property
    def means(self) -> dict[str, float]:
        """Of each column of numbers but the seed. That of `is_success` is the success rate."""
        names = dict.fromkeys(name for row in self.rows for name in row if name != "seed")
        return {name: float(self[name].mean()) for name in names if self[name].dtype.kind in "biuf"}

    def __str__(self) -> str:
        from rich.console import Console
        from rich.table import Table
        from rich.text import Text

        table = Table(f"{len(self.rows)} episodes", "mean", "standard error", box=None)
        for name, mean in self.means.items():
            error = self[name].std() / np.sqrt(max(len(self[name]) - 1, 1))
            table.add_row(Text(name), f"{mean:.3f}", f"{error:.3f}")
        text = io.StringIO()
        Console(file=text, color_system=None).print(table)
        return text.getvalue().rstrip()

    __repr__ = __str__


def evaluate(
    policy: Policy | Literal["expert", "random", "operator"] | Mapping[str, Policy | str],
    task: Task | str,
    seeds: int | Iterable[int] = 100,
    *,
    chunk: int | None = None,
    **options: Any,
) -> Evaluation:
    """Play one episode for each seed, on the test split unless `split` says otherwise.

    Args:
        policy: A function from one observation to an action, or to a chunk of them along a first
            axis, which are taken in turn. Its `reset()`, if it has one, is called before each
            episode. Or "expert" or "random"; or for several agents, a dict of these by name. Or
            "operator", for a `ScriptedOperator`.
        task: A `Task`, or the name of one that is registered.
        seeds: The episodes. A number is that many, from 0.
        chunk: The most actions of a chunk to take before asking again. By default, all.
        options: As for `Env`.
    """
    listed = list(seeds) if isinstance(seeds, Iterable) else range(count(seeds, "seeds", 1, 2**31))
    if not listed:
        raise ValueError("seeds must have at least one")
    options = {"split": "test", **options}
    if isinstance(policy, str):
        _checks.choice(policy, "policy, if it is not a function,", SCRIPTED)
    if isinstance(policy, str) and policy == "operator":
        env = Env(task, **options)
        rows = [_operate(env, seed) for seed in listed]
    else:
        game = Game(task, 1, 1, options)
        players = _players(game, policy, chunk)
        rows = [_play(game, players, seed) for seed in listed]
    never = [
        name
        for name in rows[0]
        if name.startswith("collisions_") and not any(row[name] for row in rows)
    ]
    return Evaluation([{name: row[name] for name in row if name not in never} for row in rows])


def _players(
    game: Game, policy: Policy | str | Mapping[str, Policy | str], chunk: int | None
) -> dict[int, Player]:
    names = [game.task.agents[agent] for agent in game.players]
    policies = policy if isinstance(policy, Mapping) else dict.fromkeys(names, policy)
    if sorted(policies) != sorted(names):
        raise ValueError(f"policy must have the keys {names}, not {list(policies)}")
    return {
        agent: Player(policies[name], game, agent, chunk)
        for agent, name in zip(game.players, names, strict=True)
    }


def _play(game: Game, players: dict[int, Player], seed: int) -> dict[str, float]:
    game.begin(ONE_WORLD, first_seeds(seed, 1))
    for player in players.values():
        player.reset(int(seed))
    total, steps = 0.0, 0
    while game.is_live[0]:
        game.look()
        rewards, _, _ = game.step({agent: player.act() for agent, player in players.items()}, ())
        total, steps = total + float(rewards[0, game.players].sum()), steps + 1
    return _row(game, seed, total, steps)


def _operate(env: Env, seed: int) -> dict[str, float]:
    env.reset(seed=seed)
    operator = ScriptedOperator(env)
    operator.play()
    rewards = operator.session.rewards
    return _row(env._game, seed, sum(rewards), len(rewards))


def _row(game: Game, seed: int, total: float, steps: int) -> dict[str, float]:
    infos = [game.endings(ONE_WORLD, agent)[0] for agent in range(len(game.task.agents))]
    return {"seed": int(seed), **_merged(infos), "return": total, "steps": steps}


def _merged(infos: list[Info]) -> dict[str, float]:
    merged = {name: value for info in infos for name, value in info.items()}
    for name in merged.keys() & {"distance", "work", "collisions"}:
        merged[name] = sum(info.get(name, 0) for info in infos)
    by_part = merged.pop("collisions")
    parts = {f"collisions_{part.name}": int(by_part[part]) for part in BodyPart}
    return {**merged, "collisions": int(by_part.sum()), **parts}
