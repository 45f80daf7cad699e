"""A task as a PettingZoo parallel environment. Importing this needs PettingZoo."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import pettingzoo
from gymnasium import spaces

from rollwalk.tasks import pictures
from rollwalk.tasks.game import ONE_WORLD, Game, Info, first_seeds
from rollwalk.tasks.options import step_limit
from rollwalk.tasks.task import Task
from rollwalk.world import World


class ParallelEnv(pettingzoo.ParallelEnv):  # type: ignore[misc]
    """One world, whose agents all act at once and end together. See `rw.tasks.parallel_env`.

    Attributes:
        task: The one that is played.
        action_names: By agent: of each skill, or of each number of an action.
        max_cycles: Truncates an episode after this many steps, as well as in time; or None.
    """

    def __init__(
        self,
        task: Task | str,
        *,
        max_cycles: int | None = None,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        self.render_mode = pictures.checked_mode(render_mode)
        self._game = game = Game(task, 1, 1, options)
        self._places = {game.task.agents[place]: place for place in game.players}
        self._cycles: int | None = None
        self.task, self.max_cycles = game.task, step_limit(max_cycles, "max_cycles")
        self.possible_agents = list(self._places)
        self.agents: list[str] = []
        self.action_names = {name: game.action_names[place] for name, place in self._places.items()}
        self.action_spaces = {
            name: game.action_spaces[place] for name, place in self._places.items()
        }
        self.observation_spaces = {name: game.observer.space() for name in self._places}
        self.observation_sizes = game.observer.sizes()
        self.metadata = {
            "name": type(game.task).__name__.lower(),
            "render_modes": pictures.MODES,
            "render_fps": game.rate,
        }

    @property
    def world(self) -> World:
        """The present episode's."""
        return self._game.arena.worlds[0]

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        """Of one agent."""
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        """Of one agent."""
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Info, Info]:
        """Begin an episode. `options` are ignored, since PettingZoo's own test gives any."""
        self._game.begin(
            ONE_WORLD, first_seeds(seed, 1) if seed is not None or self._cycles is None else None
        )
        self.agents, self._cycles = list(self.possible_agents), 0
        infos = {name: self._game.opening(0, place) for name, place in self._places.items()}
        return self._observe(), infos

    def step(self, actions: Mapping[str, Any]) -> tuple[Info, Info, Info, Info, Info]:
        """Take an action for each agent. If any is bad, it raises an error and changes nothing."""
        game, places = self._game, self._places
        game.require_episode()
        if not isinstance(actions, Mapping) or actions.keys() != places.keys():
            given = list(actions) if isinstance(actions, Mapping) else actions
            raise ValueError(f"actions must be a dict with the keys {list(places)}, not {given!r}")
        rewards, terminated, truncated = game.step(
            {places[name]: actions[name] for name in places}, ()
        )
        self._cycles = (self._cycles or 0) + 1
        is_cut = bool(truncated[0]) or self._cycles == self.max_cycles
        infos: Info = {name: {} for name in places}
        if terminated[0] or is_cut:
            infos = {name: game.endings(ONE_WORLD, place)[0] for name, place in places.items()}
            self.agents, game.is_live = [], ~ONE_WORLD
        return (
            self._observe(),
            {name: float(rewards[0, place]) for name, place in places.items()},
            dict.fromkeys(places, bool(terminated[0])),
            dict.fromkeys(places, is_cut),
            infos,
        )

    def expert_actions(self) -> dict[str, Any]:
        """What the task's scripted expert would have each agent do now."""
        self._game.require_episode()
        return {name: self._game.expert_actions(place)[0] for name, place in self._places.items()}

    def render(self) -> Any:
        """A picture from above, if the render mode is "rgb_array"."""
        return pictures.picture(self._game.arena, 0, 0) if self.render_mode else None

    def _observe(self) -> Info:
        game = self._game
        game.look()
        return {
            name: game.observer.of_one(game.parts, 0, place) for name, place in self._places.items()
        }
