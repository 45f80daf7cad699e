"""The words on the panel: the instruction, the state of recording, and what the buttons do."""

from __future__ import annotations

import warnings

from rollwalk.errors import Error
from rollwalk.vr.buttons import button_names
from rollwalk.vr.collector import Status
from rollwalk.vr.glance import glance
from rollwalk.vr.panel import Panel
from rollwalk.vr.stage import Placard


class Prompter:
    """Nothing that it says ticks, since new words must be painted within a frame."""

    def __init__(self, instruction: str, *, records: bool) -> None:
        self._instruction, self._records = instruction, records
        self._panel: Panel | None = None
        try:
            self._panel = Panel()
        except Error as error:
            warnings.warn(f"{error}. Going on without the panel", stacklevel=4)
        else:
            self._panel.placard(None, instruction)  # the slowest part, ahead of the first frame

    def placard(self, status: Status) -> Placard | None:
        """For this frame."""
        if self._panel is None:
            return None
        return self._panel.placard(
            glance(status.frame.tracked).head,
            self._instruction if status.instruction is None else status.instruction,
            self.headline(status),
            self.footer(status),
            recording=status.recording is not None,
        )

    def headline(self, status: Status) -> str:
        """Who drives, the state of recording, and the count of episodes."""
        driver = {None: "", False: "The policy drives | ", True: "You drive | "}[status.takeover]
        return driver + self._recording(status)

    def _recording(self, status: Status) -> str:
        if not self._records:
            return "Not recording"
        if status.recording is None:
            return f"Ready | {status.episodes} kept"
        return f"Recording episode {status.episodes + 1} | {status.episodes} kept"

    def footer(self, status: Status) -> str:
        """Any news, or else the buttons."""
        if status.notice or status.trouble:
            return f"{status.notice}\n{status.trouble}"
        left, right = status.frame.controllers
        lines = ["{}: calibrate | {}: reset".format(*button_names(left, "left"))]
        press, hold = button_names(right, "right")
        if status.instruction is not None:
            verb = {None: "keep", False: "take over", True: "hand back"}[status.takeover]
            lines.append(f"{press}: {verb} | {hold}: skip")
        elif status.recording is not None:
            lines.append(f"{press}: keep | {hold}: discard")
        elif self._records:
            lines.append(f"{press}: start")
        return "\n".join(lines)
