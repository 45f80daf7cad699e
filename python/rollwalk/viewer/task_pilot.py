"""A person plays a task's episodes from a browser."""

from __future__ import annotations

import time
from collections.abc import Callable, Mapping
from typing import Any

import gymnasium

from rollwalk import _checks
from rollwalk._files import FilePath, checked_path
from rollwalk.demos.collection import Episode, Episodes
from rollwalk.demos.orders import about_driver
from rollwalk.demos.recorder import checked_metadata
from rollwalk.tasks import Env
from rollwalk.tasks.environment import unwrapped
from rollwalk.tasks.takes import INTERVAL, end_take, leave_take, open_take
from rollwalk.tasks.teleoperation import checked_locomotion
from rollwalk.viewer.link import LOOPBACK, PORT
from rollwalk.viewer.messages import Order, Progress
from rollwalk.viewer.pilot import LOCOMOTION, Desk, fly
from rollwalk.viewer.task_helm import TaskHelm

# The world goes on for this many seconds after the person has last done anything.
_SETTLING = 1.0


def teleoperate_task(
    env: gymnasium.Env[Any, Any],
    *,
    seed: int | None = None,
    record: FilePath | None = None,
    seconds: float | None = None,
    metadata: Mapping[str, Any] | None = None,
    host: str = LOOPBACK,
    port: int = PORT,
    on_open: Callable[[str], object] | None = print,
    on_episode: Callable[[Episode], object] | None = None,
    until: Callable[[], object] | None = None,
) -> list[Episode]:
    """Let a person play a task's episodes from a browser, and return those that were kept.

    Their clicks, keys and drags become the environment's actions. An episode that ends is kept,
    and the next begins. Time stands still while they do nothing. The other arguments are those of
    `teleoperate`.

    Args:
        env: A task's environment, with `actions="control"`. Its wrappers are not used.
        seed: Of the first episode; the others count up from it. By default, one at random.
    """
    env = unwrapped(env)
    checked_locomotion(env, None, {})
    folder = None if record is None else checked_path(record, "recording")
    limit, about = _checks.time_limit(seconds, "seconds"), checked_metadata(metadata)
    _checks.callbacks(on_open=on_open, on_episode=on_episode, until=until)
    episodes = Episodes(env.world, folder, "", on_episode) if folder else None
    return fly(TaskDesk(env, seed, episodes, about), (host, port), limit, on_open, until)


class TaskDesk(Desk):
    """Plays one seed after another. Every episode is recorded from its start."""

    ROLE = "player"
    helm: TaskHelm
    _is_in_turn: bool
    _idle: float  # simulated seconds since the person last did anything
    _resumes: float | None  # by the clock, once an episode is over

    def __init__(
        self, env: Env, seed: int | None, episodes: Episodes | None, metadata: Mapping[str, Any]
    ) -> None:
        self._env, self.episodes, self._metadata = env, episodes, metadata
        self._go_to(seed)

    def obey(self, order: Order) -> None:
        """One for the helm waits until the action that is being taken is over."""
        if order.verb in ("keep", "discard", "reset"):
            notice = leave_take(self._env, self.episodes, order.verb, self._resumes is not None)
            self._go_to(self._seed + (order.verb != "reset"))
            self.helm.notice = notice
        elif self._resumes is None:
            self._waiting.append(order)

    def wants_step(self) -> bool:
        """It also begins the next episode, when that is due."""
        if self._resumes is not None and time.monotonic() >= self._resumes:
            self._go_to(self._seed + 1)
        is_wanted = self._is_in_turn or self._waiting or self._idle < _SETTLING
        return bool(is_wanted) and self._resumes is None

    def step(self, sync: Callable[[int], object]) -> None:
        """One of the world's, which may begin or end one of the environment's."""
        env, game = self._env, self._env._game
        if self._is_in_turn:
            self._is_in_turn = game.advance(1)
        else:
            self._idle = 0.0 if self._waiting or self.helm.is_busy else self._idle + 1 / game.rate
            while self._waiting:
                super().obey(self._waiting.pop(0))
            self._is_in_turn = game.start_turn({env._agent: self.helm.action()}, (), 1)
        if not self._is_in_turn:
            self._finish_turn()
        sync(1)

    def progress(self) -> Progress:
        """With the route, which the world does not know of."""
        return super().progress()._replace(route=self.helm.route)

    def close(self, outcome: str) -> None:
        """Keeps the episode in progress, and waits for the files."""
        end_take(self._env, self.episodes, outcome)
        super().close(outcome)

    def _finish_turn(self) -> None:
        env = self._env
        info = env._result(*env._game.finish_turn())[4]
        self.helm.after_step(1 / env._game.rate)
        if info:
            end_take(env, self.episodes, "success" if info["is_success"] else "failure")
            self.helm.notice = "Success" if info["is_success"] else "Failed"
            self._resumes = time.monotonic() + INTERVAL

    def _go_to(self, seed: int | None) -> None:
        env = self._env
        _, info = env.reset(seed=seed)
        self._seed, self.instruction = info["seed"], info["instruction"]
        self.replicant, self.helm = env.replicant, TaskHelm(env)
        self._waiting: list[Order] = []
        self._resumes = None
        self._is_in_turn, self._idle = False, _SETTLING
        if self.episodes is not None:
            about = about_driver(self.replicant, LOCOMOTION)
            open_take(env, self.episodes, about | dict(self._metadata))
