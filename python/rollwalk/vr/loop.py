"""The loop of a person in VR: each frame is read, simulated, recorded and drawn."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

from rollwalk import _checks
from rollwalk._files import FilePath, checked_path
from rollwalk.demos.collection import Episode, Episodes
from rollwalk.demos.interrupts import interrupted_once
from rollwalk.demos.recorder import checked_metadata
from rollwalk.teleop import Calibration
from rollwalk.vr.collector import Collector, Status
from rollwalk.vr.extension import require_extension
from rollwalk.vr.headset import Headset
from rollwalk.vr.prompter import Prompter
from rollwalk.vr.stage import Picture, Placard

# Of the standing height, for guessing where the floor is.
_EYE_LEVEL = {False: 0.94, True: 0.73}


@dataclass(frozen=True)
class Summary:
    """What came of a time in VR.

    Attributes:
        episodes: Those that were kept, in order.
        discarded: How many were discarded.
        frames: How many there were with the focus.
        dropped_frames: How many refreshes of the display went by without one.
        calibration: What the person was last taken to be. Pass it to the next call.
    """

    episodes: list[Episode]
    discarded: int
    frames: int
    dropped_frames: int
    calibration: Calibration


def eye_height(person: Calibration) -> float:
    """Metres above the floor, about."""
    return person.height * _EYE_LEVEL[person.seated]


class Loop:
    """Making one only checks the arguments that `teleoperate` and `teleoperate_task` share."""

    def __init__(
        self,
        record: FilePath | None,
        seconds: float | None,
        metadata: Mapping[str, Any] | None,
        calibration: Calibration | None,
        vignette: float,
        headset: Headset | None,
        on_frame: Callable[[Status], object] | None,
        on_episode: Callable[[Episode], object] | None,
        until: Callable[[Status], object] | None,
    ) -> None:
        self._headset = headset
        self._on_frame, self._on_episode, self._until = on_frame, on_episode, until
        self._folder = None if record is None else checked_path(record, "recording")
        self._metadata = checked_metadata(metadata)
        self._seconds = _checks.time_limit(seconds, "seconds")
        _check_kind(calibration, "calibration", Calibration)
        _check_kind(headset, "headset", Headset)
        _checks.callbacks(on_frame=on_frame, on_episode=on_episode, until=until)
        if not isinstance(vignette, Real) or not 0 <= float(vignette) <= 1:  # True counts as 1
            raise ValueError(f"vignette must be from 0 to 1, not {vignette!r}")

    def run(
        self, collector: Collector, instruction: str, picture: Callable[[Placard | None], Picture]
    ) -> Summary:
        """Once it has a headset, it closes the collector however it ends."""
        require_extension()
        prompter = Prompter(instruction, records=self._folder is not None)
        with interrupted_once(), contextlib.ExitStack() as cleanup:
            headset = self._headset or cleanup.enter_context(
                Headset(eye_height=eye_height(collector.calibration))
            )
            saved = self._record(collector, headset, instruction)
            outcome = "interrupted"
            try:
                status, outcome = self._play(
                    headset, collector, lambda status: picture(prompter.placard(status))
                )
            finally:
                collector.close(outcome)
        return Summary(
            saved, status.discarded, status.frames, status.dropped_frames, collector.calibration
        )

    def _record(self, collector: Collector, headset: Headset, instruction: str) -> list[Episode]:
        """Returns the list that each episode joins when it has been saved."""
        if self._folder is None:
            return []
        episodes = Episodes(collector.world, self._folder, instruction, self._on_episode)
        about = {"runtime": headset.description.runtime, "headset": headset.description.headset}
        collector.record_in(episodes, about | self._metadata)
        return episodes.saved

    def _play(
        self, headset: Headset, collector: Collector, draw: Callable[[Status], Picture]
    ) -> tuple[Status, str]:
        """Returns the last status, and the outcome of the episode in progress."""
        deadline, has_begun = time.monotonic() + self._seconds, False
        while True:
            frame = headset.next_frame()
            status = collector.update(frame)
            headset.show(draw(status) if frame.is_seen else None, collector.pulses)
            if status.frames and not has_begun:
                deadline, has_begun = time.monotonic() + self._seconds, True
            if self._on_frame is not None:
                self._on_frame(status)
            if frame.state == "exiting" or (self._until is not None and self._until(status)):
                return status, "stopped"
            if time.monotonic() >= deadline:
                return status, "time_up"


def _check_kind(value: object, name: str, kind: type) -> None:
    if value is not None and not isinstance(value, kind):
        raise TypeError(f"{name} must be a {kind.__name__} or None, not {value!r}")
