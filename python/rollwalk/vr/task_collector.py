"""What each frame of a headset does to a task's episodes. It needs no runtime."""

from __future__ import annotations

import dataclasses
from typing import Any

from rollwalk.tasks import Env, TaskSession
from rollwalk.tasks.takes import INTERVAL, end_take, leave_take, open_take
from rollwalk.teleop import Calibration
from rollwalk.vr.buttons import Command
from rollwalk.vr.collector import Collector, Status
from rollwalk.vr.headset import HeadsetFrame
from rollwalk.vr.stage import Picture, Placard, Stage
from rollwalk.world import World

_FADE_SECONDS = 0.3  # at the end of the interval between episodes


class TaskCollector(Collector):
    """Plays episodes with one seed after another, and records each that is begun.

    Args:
        env: It is reset at once.
        seed: Of the first. None draws one at random.
        calibration: What the person is, if they are not like the replicant.
        vignette: As for `Stage`.
        playing: The keywords of each episode's `TaskSession`.
    """

    _session: TaskSession

    def __init__(
        self,
        env: Env,
        seed: int | None,
        calibration: Calibration | None,
        vignette: float,
        **playing: Any,
    ) -> None:
        self._env, self._vignette, self._playing = env, vignette, playing
        self._resumes: float | None = None
        self._fade = 0.0
        self._set_up(seed, calibration)
        super().__init__(self._session)

    def picture(self, panel: Placard | None = None) -> Picture:
        """Of the latest frame."""
        picture = self._stage.picture(self._session.remainder, panel)
        return picture._replace(fade=max(picture.fade, self._fade))

    def close(self, outcome: str) -> None:
        """Keeps the episode in progress, and waits for the files."""
        self._end(outcome)
        super().close(outcome)

    def _set_up(self, seed: int | None, fit: Calibration | None) -> None:
        _, info = self._env.reset(seed=seed)
        self._seed, self._instruction = info["seed"], info["instruction"]
        self._session = TaskSession(self._env, before_step=self._remember, **self._playing)
        self._operator = self._session.operator
        if fit is not None:
            self._operator.calibrate(**dataclasses.asdict(fit))
        self._stage = Stage(self._operator, vignette=self._vignette)
        self._resumes, self._fade = None, 0.0

    def _remember(self, world: World) -> None:
        self._stage.remember()

    def _begin(self, frame: HeadsetFrame) -> None:
        self._operator.calibrate(seated=self._is_seated(frame))
        self._open()

    def _open(self) -> None:
        if self._episodes is not None:
            open_take(self._env, self._episodes, self._about())

    def _end(self, outcome: str | None) -> None:
        end_take(self._env, self._episodes, outcome)

    def _go_to(self, seed: int) -> None:
        self._set_up(seed, self.calibration)
        self._open()

    def _play(self, frame: HeadsetFrame, time: float, commands: list[Command]) -> None:
        if self._resumes is not None and time >= self._resumes:
            self._go_to(self._seed + 1)
        super()._play(frame, time, commands)
        if self._resumes is not None:
            self._fade = max(1 - (self._resumes - time) / _FADE_SECONDS, 0.0)
        elif (info := self._session.info) is not None:
            self._end("success" if info["is_success"] else "failure")
            self._announce("Success" if info["is_success"] else "Failed", time)
            self._resumes, self.pulses = time + INTERVAL, (1.0, 1.0)

    def _obey(self, command: Command, frame: HeadsetFrame) -> str:
        session = self._session
        if command is Command.CALIBRATE:
            return self._calibrate(frame)
        if command is Command.START_OR_KEEP and session.info is not None:
            return self._notice
        if command is Command.START_OR_KEEP and self._has_policy:
            session.takeover = not session.takeover
            return "Taken over" if session.takeover else "Handed back"
        verb = {Command.RESET: "reset", Command.DISCARD: "discard"}.get(command, "keep")
        notice = leave_take(self._env, self._episodes, verb, self._resumes is not None)
        self._go_to(self._seed + (verb != "reset"))
        return notice

    @property
    def _has_policy(self) -> bool:
        return self._playing.get("policy") is not None

    def _status(self, frame: HeadsetFrame, trouble: str) -> Status:
        return dataclasses.replace(
            super()._status(frame, trouble),
            instruction=self._instruction,
            takeover=self._session.takeover if self._has_policy else None,
        )
