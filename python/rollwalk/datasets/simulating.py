"""Observations from giving a recorded episode's actions to its environment again."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rollwalk.datasets.demonstration import Arrays
from rollwalk.demos import DivergenceError, Recording, TaskEpisode
from rollwalk.errors import Error
from rollwalk.tasks import Env
from rollwalk.world import World

_SAME_PLACE = 1e-3
_STEPS_AT_A_TIME = 1000


class Replay:
    """What a simulation is checked against, from one pass over the file.

    Attributes:
        has_edits: Whether anything but a step changed the world.
    """

    def __init__(self, recording: Recording) -> None:
        self._decoder, self.has_edits = recording._player.decoder, False
        self._start = recording._start
        self._hashes: dict[int, bytes] = {}
        for topic, step, data in recording._file.entries():
            self.has_edits |= topic in ("edit", "restore")
            if topic == "hash":
                self._hashes[step] = data

    def frames(self, env: Env, episode: TaskEpisode) -> Iterator[Arrays]:
        """From an environment that has been reset. Raises DivergenceError if a state differs."""
        game = env._game
        if env.world.state_hash() != self._start.state_hash():
            # Another version may decorate the same scene in another way, which the hash counts.
            game.arena.batch[0] = self._start.clone()
        yield env._observe()
        for action, first_step in zip(episode.actions, episode.steps, strict=True):
            if not game.is_live[0] or game.arena._episodes["steps"][0] != first_step:
                raise DivergenceError("its steps differ")
            is_going = game.start_turn({env._agent: action}, (), _STEPS_AT_A_TIME)
            while is_going:
                is_going = game.advance(_STEPS_AT_A_TIME)
            # Before the turn is finished, since the task may then edit the world.
            self._check(int(game.arena._episodes["steps"][0]), env.world.state_hash())
            game.finish_turn()
            yield env._observe()

    def _check(self, step: int, found: int) -> None:
        stored = self._decoder.parts("hash", self._hashes[step]) if step in self._hashes else [b""]
        if found.to_bytes(8, "little") != stored[0]:
            raise DivergenceError("its state differs", step)


def check_same_start(env: Env, start: World, episode: TaskEpisode) -> None:
    """A task's goal means nothing in a scene that another version laid out in another way."""
    here, there = _places_in(env.world), _places_in(start)
    is_same = here.shape == there.shape and np.allclose(here, there, rtol=0, atol=_SAME_PLACE)
    if not is_same or tuple(env.action_names) != episode.action_names:
        raise Error(f"this build sets {episode.task} up in another way for seed {episode.seed}")


def _places_in(world: World) -> NDArray[np.float64]:
    everything: list[Any] = [*world.bodies, *world.replicants]
    return np.array([(each.id, *each.position) for each in everything])
