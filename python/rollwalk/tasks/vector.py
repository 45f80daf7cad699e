"""A task as a Gymnasium vector environment, on one batch."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from rollwalk._checks import refuse_unknown
from rollwalk.errors import Error
from rollwalk.tasks import pictures
from rollwalk.tasks.game import Game, Info, Mask, first_seeds, following
from rollwalk.tasks.options import step_limit
from rollwalk.tasks.task import Task
from rollwalk.world import World


class VectorEnv(gymnasium.vector.VectorEnv[Any, Any, Any]):
    """Many worlds, stepped in one call on a pool of threads.

    World `i` of `reset(seed=s)` plays the same episodes as an `Env` after `reset(seed=s + i)`.

    Args:
        task: A `Task`, or the name of one that is registered.
        num_envs: How many worlds.
        autoreset_mode: Gymnasium's, or its name: "NextStep", "SameStep" or "Disabled".
        threads: By default, one for each processor.
        max_episode_steps: Truncates an episode after this many steps, as well as in time.
        render_mode: None or "rgb_array".
        options: As for `Env`.
    """

    def __init__(
        self,
        task: Task | str,
        num_envs: int = 1,
        *,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        threads: int | None = None,
        max_episode_steps: int | None = None,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        self.autoreset_mode = _mode_of(autoreset_mode)
        self.render_mode = pictures.checked_mode(render_mode)
        self._most_steps = step_limit(max_episode_steps, "max_episode_steps")
        self._game = game = Game(task, num_envs, threads, options)
        self._agent = game.only_player()
        self.num_envs, self.task = len(game.arena), game.task
        self._steps = np.zeros(self.num_envs, np.int64)
        self.action_names = game.action_names[self._agent]
        self.observation_sizes = game.observer.sizes()
        self.single_action_space = game.action_spaces[self._agent]
        self.single_observation_space = game.observer.space()
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.metadata = {
            "render_modes": pictures.MODES,
            "render_fps": game.rate,
            "autoreset_mode": self.autoreset_mode,
        }

    @property
    def worlds(self) -> tuple[World, ...]:
        """The present episodes'."""
        return self._game.arena.worlds

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Any, Info]:
        """Begin episodes: in every world, or in those of `options["reset_mask"]`."""
        refuse_unknown(options or {}, ["reset_mask"], "reset")
        mask = self._game.arena.batch._mask((options or {}).get("reset_mask"))
        if not self._game.parts and not mask.all():
            raise Error("the first reset must be of every world")
        seeds = self._seeds(seed)
        super().reset(seed=int(seed) if isinstance(seed, int | np.integer) else None)
        infos = self._begin(mask, seeds, {})
        self._game.look(None if mask.all() else mask)
        return self._observations(), infos

    def step(self, actions: Any) -> tuple[Any, NDArray[np.float64], Mask, Mask, Info]:
        """Take an action in each world. If any is bad, it raises an error and changes nothing."""
        game = self._game
        if not game.parts or self.autoreset_mode is AutoresetMode.DISABLED:
            game.require_episode()
        was_live = game.is_live
        rewards, terminated, truncated = game.step({self._agent: actions}, (self.num_envs,))
        if self._most_steps:
            self._steps += was_live
            truncated |= was_live & (self._steps >= self._most_steps)
            game.is_live = game.is_live & ~truncated
        ended = terminated | truncated
        if self.autoreset_mode is AutoresetMode.SAME_STEP:
            infos = self._restart(ended) if ended.any() else {}
        else:
            infos = self._gather(game.endings(ended, self._agent), {}) if ended.any() else {}
            if not was_live.all():
                self._begin(~was_live, None, infos)
        game.look()
        return self._observations(), rewards[:, self._agent], terminated, truncated, infos

    def expert_actions(self) -> NDArray[Any]:
        """What the task's scripted expert would do now in each world."""
        if not self._game.parts:
            self._game.require_episode()
        return self._game.expert_actions(self._agent)

    def render(self) -> Any:
        """A picture of each world from above, if the render mode is "rgb_array"."""
        if not self.render_mode:
            return None
        return tuple(
            pictures.picture(self._game.arena, row, self._agent) for row in range(self.num_envs)
        )

    def _seeds(self, seed: int | Sequence[int | None] | None) -> NDArray[np.int64]:
        game = self._game
        if seed is not None and not isinstance(seed, list | tuple | np.ndarray):
            return first_seeds(seed, self.num_envs)
        later = np.array([following(each) for each in game.arena.seeds.tolist()])
        seeds = later if game.parts else first_seeds(None, self.num_envs)
        if seed is not None and len(seed) != self.num_envs:
            raise ValueError(
                f"seed must have one for each of {self.num_envs} worlds, not {len(seed)}"
            )
        for row, each in enumerate(() if seed is None else seed):
            seeds[row] = seeds[row] if each is None else first_seeds(each, 1)[0]
        return seeds

    def _begin(self, mask: Mask, seeds: NDArray[np.int64] | None, infos: Info) -> Info:
        self._game.begin(mask, seeds)
        self._steps[mask] = 0
        rows = np.flatnonzero(mask).tolist()
        return self._gather({row: self._game.opening(row, self._agent) for row in rows}, infos)

    def _restart(self, ended: Mask) -> Info:
        game = self._game
        last = game.observer.look(ended)
        finals = {
            row: {
                "final_obs": game.observer.of_one(last, row, self._agent),
                "final_info": info,
            }
            for row, info in game.endings(ended, self._agent).items()
        }
        return self._begin(ended, None, self._gather(finals, {}))

    def _gather(self, by_row: dict[int, Info], infos: Info) -> Info:
        for row, info in by_row.items():
            self._add_info(infos, info, row)
        return infos

    def _observations(self) -> Any:
        # The game reads them again for partners and partial resets, and these are the user's.
        parts = {name: part.copy() for name, part in self._game.parts.items()}
        return self._game.observer.of_agent(parts, self._agent)


def _mode_of(mode: AutoresetMode | str) -> AutoresetMode:
    for each in AutoresetMode:
        if mode in (each, each.value, each.name.lower()):
            return each
    names = ", ".join(repr(each.value) for each in AutoresetMode)
    raise ValueError(f"autoreset_mode must be one of {names}, not {mode!r}")
