"""The one interface that every kind of environment runs."""

from __future__ import annotations

import abc
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

if TYPE_CHECKING:
    from rollwalk.tasks.arena import Arena
    from rollwalk.world import World


class ImpossibleTaskError(ValueError):
    """A scene in which the task cannot be set, or cannot be done. The message says why."""


class Task(abc.ABC):
    """What is to be done, in many worlds at once.

    Every method but `build` and `survey` gets an `Arena`, and works on arrays with a row for each
    of its worlds. Keep what an episode needs in `arena.memory`, so that one task can serve any
    number of environments.

    Attributes:
        agents: A name for each replicant that a policy drives. They are a world's first ones.
        things: The names of up to 16 bodies or replicants, which the arena then follows and
            discrete actions can name.
        defaults: Any of the environment's `Options` that should differ for this task.
    """

    agents: Sequence[str] = ("agent_0",)
    things: Sequence[str] = ()
    defaults: Mapping[str, Any] = {}

    @abc.abstractmethod
    def build(self, seed: int) -> World:
        """The scene of this seed, with its replicants. Each episode in it starts from a copy."""

    def survey(self, world: World, seed: int) -> Any:
        """Anything worth working out once for a scene. `arena.survey(row)` gives it back.

        It may keep and move things in `world`, which no episode is played in.
        """
        return None

    def reset(self, arena: Arena, rows: NDArray[np.intp]) -> None:  # noqa: B027 (optional)
        """Set up episodes in these rows, whose worlds are as `build` left them.

        Draw from `arena.random(row)` alone, and a seed always gives the same episode.
        """

    def update(self, arena: Arena, mask: NDArray[np.bool_]) -> None:  # noqa: B027 (optional)
        """Called when the worlds in `mask` (worlds,) have been reset, or have taken a step."""

    def observe(self, arena: Arena) -> ArrayLike | Mapping[str, ArrayLike]:
        """What the task adds to an agent's own senses: (worlds, n), or (worlds, agents, n).

        That is the part "goal". A dict gives several parts; "state" has them all.
        """
        return {}

    @abc.abstractmethod
    def reward(self, arena: Arena) -> ArrayLike:
        """For the latest step: (worlds,), or (worlds, agents). It is called once for each."""

    @abc.abstractmethod
    def done(self, arena: Arena) -> ArrayLike:
        """Which episodes (worlds,) are over. The environment keeps the time limit."""

    def succeeded(self, arena: Arena) -> ArrayLike:
        """Which (worlds,) count as a success if they end now. By default, those that are done."""
        return self.done(arena)

    def instruction(self, arena: Arena, row: int, agent: int) -> str:
        """What an agent is to do, in words. By default, the first line of the class's docstring."""
        classes = type(self).__mro__  # a subclass does not inherit a docstring
        words = next((each.__doc__ for each in classes[: classes.index(Task)] if each.__doc__), "")
        return words.strip().partition("\n")[0]

    def shortest_path(self, arena: Arena, row: int) -> float | None:
        """The fewest metres that the bases had to go, if an episode's path efficiency is wanted."""
        return None

    def report(self, arena: Arena, row: int) -> Mapping[str, float]:
        """More figures for the info of an episode that has ended."""
        return {}

    def expert(self, arena: Arena) -> ArrayLike:
        """Good actions: (worlds, ...), or (worlds, agents, ...). It is called once for a step."""
        raise NotImplementedError(f"{type(self).__name__} has no expert")
