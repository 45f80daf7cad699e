"""A task as a Gymnasium environment."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from rollwalk._checks import refuse_unknown
from rollwalk.replicant import BaseReplicant
from rollwalk.tasks import pictures
from rollwalk.tasks.game import ONE_WORLD, Game, Info, first_seeds
from rollwalk.tasks.task import Task
from rollwalk.world import World

if TYPE_CHECKING:
    from rollwalk.tasks.takes import Take


class Env(gymnasium.Env[Any, Any]):
    """One world, with one agent to play.

    `reset(seed=s)` plays episode `s`, and later resets play those that follow from it. A reset's
    info has the `seed` and the `instruction`, and the last step's has the episode's figures.

    Args:
        task: A `Task`, or the name of one that is registered.
        render_mode: None or "rgb_array".
        options: Any of `Options`; and for a task that is named, its own keywords.

    Attributes:
        task: The one that is played.
        action_names: Of each skill, or of each number of an action.
        observation_sizes: Of each part that is a row of numbers, in a flat observation's order.
    """

    metadata: dict[str, Any] = {"render_modes": pictures.MODES}  # noqa: RUF012 (Gymnasium's way)

    def __init__(self, task: Task | str, *, render_mode: str | None = None, **options: Any) -> None:
        self.render_mode = pictures.checked_mode(render_mode)
        self._game = game = Game(task, 1, 1, options)
        self._agent = game.only_player()
        self._is_seeded = False
        self._take: Take | None = None  # it is recording the present episode
        self.task = game.task
        self.action_names = game.action_names[self._agent]
        self.action_space = game.action_spaces[self._agent]
        self.observation_sizes = game.observer.sizes()
        self.observation_space = game.observer.space()
        self.metadata = {**self.metadata, "render_fps": game.rate}

    @property
    def world(self) -> World:
        """The present episode's. A reset may change it, and uses the last one again later."""
        return self._game.arena.worlds[0]

    @property
    def replicant(self) -> BaseReplicant:
        """The one that the actions drive, in the present episode."""
        return self._game.arena.agents(0)[self._agent]

    @property
    def instruction(self) -> str:
        """What is to be done in the present episode, in words."""
        return self._game.instruction(0, self._agent)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, Info]:
        """Begin an episode. It takes no `options`."""
        refuse_unknown(options or {}, [], "reset")
        seeds = first_seeds(seed, 1) if seed is not None or not self._is_seeded else None
        super().reset(seed=None if seed is None else int(seed))
        self._stop_recording()
        self._game.begin(ONE_WORLD, seeds)
        self._is_seeded = True
        return self._observe(), self._game.opening(0, self._agent)

    def step(self, action: Any) -> tuple[Any, float, bool, bool, Info]:
        """Take one action. A bad one raises an error, and changes nothing."""
        self._game.require_episode()
        return self._result(*self._game.step({self._agent: action}, ()))

    def expert_action(self) -> Any:
        """What the task's scripted expert would do now. Asking changes nothing in the world."""
        self._game.require_episode()
        return self._game.expert_actions(self._agent)[0]

    def action_for(self, control: NDArray[np.void] | np.void) -> NDArray[np.float32]:
        """The action that comes nearest, now, to a record of dtype `rw.CONTROL`."""
        action: NDArray[np.float32] = self._game.actions_for(np.asarray(control), self._agent)[0]
        return action

    def render(self) -> Any:
        """A picture from above, if the render mode is "rgb_array"."""
        return pictures.picture(self._game.arena, 0, self._agent) if self.render_mode else None

    def close(self) -> None:
        """Finish the recording of an episode that is under way, if there is one."""
        self._stop_recording()

    def _stop_recording(self) -> None:
        if self._take is not None:
            self._take.stop()

    def _observe(self) -> Any:
        self._game.look()
        return self._game.observer.of_one(self._game.parts, 0, self._agent)

    def _result(
        self,
        rewards: NDArray[np.float64],
        terminated: NDArray[np.bool_],
        truncated: NDArray[np.bool_],
    ) -> tuple[Any, float, bool, bool, Info]:
        info = {} if self._game.is_live[0] else self._game.endings(ONE_WORLD, self._agent)[0]
        reward = float(rewards[0, self._agent])
        if self._take is not None:
            self._take.note(reward, bool(terminated[0]), info)
        return self._observe(), reward, bool(terminated[0]), bool(truncated[0]), info


def unwrapped(env: object) -> Env:
    """Refuses any environment but a task's, with one world and one player."""
    inner = getattr(env, "unwrapped", None)
    if not isinstance(inner, Env):
        raise TypeError(
            f"env must be from gymnasium.make or rw.tasks.Env, not {env!r}. For a task with "
            "several agents, give all but one a partner"
        )
    return inner
