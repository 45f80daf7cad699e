"""Lets a second person watch someone who is in VR."""

from __future__ import annotations

from typing import Any

from rollwalk import _checks
from rollwalk.replicant import BaseReplicant
from rollwalk.viewer.link import LOOPBACK, PORT
from rollwalk.viewer.messages import Progress
from rollwalk.viewer.viewer import Viewer
from rollwalk.vr import Status


class Coach(Viewer):
    """A viewer that cannot pause the world. Give its `note_status` to `vr.teleoperate`.

    Args:
        replicant: The one that the person in the headset is.
        instruction: What they have been asked to do.
        host: As for `Viewer`.
        port: Likewise.

    Attributes:
        instruction: It may be changed, as between episodes.
    """

    _ROLE = "coach"

    def __init__(
        self,
        replicant: BaseReplicant,
        *,
        instruction: str = "",
        host: str = LOOPBACK,
        port: int = PORT,
    ) -> None:
        if not isinstance(replicant, BaseReplicant):
            raise TypeError(f"replicant must be a replicant, not {replicant!r}")
        self._replicant = replicant
        self.instruction = _checks.text(instruction, "instruction")
        super().__init__(replicant.world, host=host, port=port)
        self._feed.progress = Progress(instruction, trouble="Waiting for the headset")

    def note_status(self, status: Status) -> None:
        """Takes each frame's, as `on_frame`."""
        self._feed.progress = Progress(
            self.instruction,
            status.notice,
            status.trouble,
            status.recording,
            status.episodes,
            status.discarded,
        )

    def _extras(self) -> dict[str, Any]:
        return {"replicant": self._replicant.id}
