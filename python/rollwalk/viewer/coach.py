"""Lets a second person watch someone who is in VR."""

from __future__ import annotations

import reprlib
from typing import Any

import gymnasium

from rollwalk import _checks
from rollwalk.replicant import BaseReplicant
from rollwalk.tasks.environment import unwrapped
from rollwalk.viewer.link import LOOPBACK, PORT
from rollwalk.viewer.messages import Progress
from rollwalk.viewer.viewer import Viewer
from rollwalk.vr import Status


class Coach(Viewer):
    """A viewer that cannot pause the world. Give its `note_status` to `vr.teleoperate`.

    Args:
        replicant: The one that the person in the headset is. For `vr.teleoperate_task`, give the
            environment instead, which it follows from scene to scene.
        instruction: What they have been asked to do. A task has its own.
        host: As for `Viewer`.
        port: Likewise.
    """

    _role = "coach"

    def __init__(
        self,
        replicant: BaseReplicant | gymnasium.Env[Any, Any],
        *,
        instruction: str = "",
        host: str = LOOPBACK,
        port: int = PORT,
    ) -> None:
        self._env = None
        if hasattr(replicant, "unwrapped"):
            self._env = unwrapped(replicant)
            replicant = self._env.replicant
        if not isinstance(replicant, BaseReplicant):
            raise TypeError(f"replicant must be a replicant or a task's env, not {replicant!r}")
        self._replicant = replicant
        self.instruction = instruction
        super().__init__(replicant.world, host=host, port=port)
        self._feed.progress = Progress(
            instruction, trouble="Waiting for the headset", replicant=replicant.id
        )

    @property
    def instruction(self) -> str:
        """It may be changed, as between episodes."""
        return self._instruction

    @instruction.setter
    def instruction(self, words: str) -> None:
        self._instruction = _checks.text(words, "instruction")

    def note_status(self, status: Status) -> None:
        """Takes each frame's, as `on_frame`."""
        if not isinstance(status, Status):
            raise TypeError(f"status must be a vr.Status, not {reprlib.repr(status)}")
        if self._env is not None and not self._is_closed:
            self._replicant = self._env.replicant
            self.show(self._replicant.world)
            self._after_steps(0)  # an environment's steps do not go through `world.step`
        self._feed.progress = Progress(
            status.instruction or self.instruction,
            status.notice,
            status.trouble,
            status.recording,
            status.episodes,
            status.discarded,
            self._replicant.id,
        )
