"""Records a task's episodes, each to one file."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Literal, SupportsFloat

import gymnasium

from rollwalk import _checks
from rollwalk._files import FilePath, checked_path
from rollwalk.demos.folder import last_number
from rollwalk.demos.recorder import checked_metadata
from rollwalk.tasks.environment import unwrapped
from rollwalk.tasks.game import Info
from rollwalk.tasks.options import Policy
from rollwalk.tasks.player import SCRIPTED, Player
from rollwalk.tasks.scripted_operator import ScriptedOperator, check_playable
from rollwalk.tasks.takes import Take


def record_episode(
    env: gymnasium.Env[Any, Any],
    policy: Policy | Literal["expert", "random", "operator"],
    path: FilePath,
    *,
    seed: int | None = None,
    chunk: int | None = None,
    metadata: Mapping[str, Any] | None = None,
    overwrite: bool = False,
) -> Info:
    """Reset an environment, play one episode to its end and record it. Returns the last info.

    The outcome is "success" or "failure"; or "interrupted", if an exception ended it.

    Args:
        env: An `Env`, with any wrappers.
        policy: As for `evaluate`.
        path: The file to make.
        seed: Of the episode. By default, it follows from the last.
        chunk: As for `evaluate`.
        metadata: As for `rw.Recorder`, as is `overwrite`. It is given the key "policy".
    """
    inner = unwrapped(env)
    if not callable(policy):
        _checks.choice(policy, "policy, if it is not a function,", SCRIPTED)
    metadata = {"policy": "function" if callable(policy) else policy} | checked_metadata(metadata)
    if policy == "operator":
        check_playable(inner)
        env.reset(seed=seed)
        operator = ScriptedOperator(inner)
        with _finishing(Take.to_file(inner, path, metadata, overwrite)):
            return operator.play()
    player = Player(policy, inner._game, inner._agent, chunk)
    observation, info = env.reset(seed=seed)
    player.reset(info["seed"])
    with _finishing(Take.to_file(inner, path, metadata, overwrite)):
        while True:
            observation, _, terminated, truncated, info = env.step(player.act(observation))
            if terminated or truncated:
                return info


class RecordEpisodes(gymnasium.Wrapper[Any, Any, Any, Any]):
    """Records each episode in a folder, from `episode-0001.mcap` on. It replaces no file.

    One that is reset or closed before its end has the outcome "stopped". One with no step is not
    kept.

    Args:
        env: An `Env`, with any wrappers.
        folder: It is made if need be, and numbers go on from the highest in it.
        metadata: Kept in each, as JSON.

    Attributes:
        takeover: Set it while a person gives the actions, and those steps are flagged.
        path: Of the latest episode's file, or None before the first.
    """

    def __init__(
        self,
        env: gymnasium.Env[Any, Any],
        folder: FilePath,
        *,
        metadata: Mapping[str, Any] | None = None,
    ) -> None:
        self._inner, self._notes = unwrapped(env), checked_metadata(metadata)
        super().__init__(env)
        self._folder = checked_path(folder, "recording").absolute()
        self._number = last_number(self._folder) + 1
        self.takeover = False
        self.path: Path | None = None

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, Info]:
        """Begin an episode, and its file."""
        result = self.env.reset(seed=seed, options=options)
        for number in itertools.count(self._number):
            self._number, self.path = number, self._folder / f"episode-{number:04}.mcap"
            with contextlib.suppress(FileExistsError):  # the last one's, or another process's
                Take.to_file(self._inner, self.path, self._notes, overwrite=False)
                break
        return result

    def step(self, action: Any) -> tuple[Any, SupportsFloat, bool, bool, Info]:
        """The step that ends an episode finishes its file."""
        if self._inner._take is not None:
            self._inner._take.takeover = bool(self.takeover)
        return self.env.step(action)


@contextlib.contextmanager
def _finishing(take: Take) -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        # The disk's error may be the very one that is ending the episode.
        with contextlib.suppress(*([OSError] if isinstance(error, OSError) else [])):
            take.stop("interrupted")
        raise
    take.stop()
