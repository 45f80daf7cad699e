"""Takes one agent's actions from a policy, which may give them in chunks."""

from __future__ import annotations

import collections
from typing import Any

import numpy as np
from gymnasium import spaces

from rollwalk import _checks
from rollwalk._checks import count
from rollwalk.tasks.game import Game
from rollwalk.tasks.options import Policy

# The second drives an environment itself, and so needs no `Player`.
SCRIPTED = ("expert", "operator", "random")


class Player:
    """Asks a policy for more only when its last chunk of actions has been used."""

    def __init__(self, policy: Policy | str, game: Game, agent: int, chunk: int | None) -> None:
        if not callable(policy):
            _checks.choice(policy, "policy, if it is not a function,", ["expert", "random"])
        self._policy, self._game, self._agent = policy, game, agent
        self._chunk = None if chunk is None else count(chunk, "chunk", 1, 2**31)
        self._space: spaces.Space[Any] = game.action_spaces[agent]
        self._queue: collections.deque[Any] = collections.deque()

    def forget(self) -> None:
        """Drops the rest of a chunk."""
        self._queue.clear()

    def reset(self, seed: int) -> None:
        self.forget()
        self._space.seed(2 * seed + self._agent)
        if callable(reset := getattr(self._policy, "reset", None)):
            reset()

    def act(self, observation: Any = None) -> Any:
        """The observation is the game's latest, unless a wrapper's is given."""
        game = self._game
        if not callable(self._policy):
            is_expert = self._policy == "expert"
            return game.expert_actions(self._agent)[0] if is_expert else self._space.sample()
        if not self._queue:
            if observation is None:
                observation = game.observer.of_one(game.parts, 0, self._agent)
            given = self._policy(observation)
            is_chunk = np.ndim(given) == len(self._space.shape or ()) + 1
            if is_chunk and len(given) == 0:
                raise ValueError("the policy gave a chunk with no actions")
            self._queue.extend(np.array(given)[: self._chunk] if is_chunk else [given])
        return self._queue.popleft()
