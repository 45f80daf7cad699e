"""What each frame of a headset does to a world and its episodes. It needs no runtime."""

from __future__ import annotations

import collections
import contextlib
import dataclasses
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from rollwalk.demos import orders
from rollwalk.demos.collection import Episodes
from rollwalk.errors import Error
from rollwalk.teleop import Calibration, Operator, Session, Tracked
from rollwalk.vr.buttons import Buttons, Command
from rollwalk.vr.glance import Glance, glance
from rollwalk.vr.headset import HeadsetFrame
from rollwalk.world import World

_NOTICE_SECONDS = 3.0
_COMMAND_PULSE = 0.5

_PAUSES = {
    "idle": "Waiting for the headset",
    "taken_off": "Paused: the headset is off",
    "unfocused": "Paused: something else has the controllers",
}


@dataclass(frozen=True, eq=False)
class Status:
    """How things stand after a frame.

    Attributes:
        frame: What the headset gave.
        frames: How many there have been with the focus.
        dropped_frames: How many refreshes of the display went by without one.
        frame_rate: Frames a second, over the last second; 0 while paused.
        recording: The simulated seconds of the episode in progress, or None.
        episodes: How many have been kept.
        discarded: How many have been discarded.
        notice: What a button has just done, if anything.
        trouble: Why it is paused, or what is not tracked, if anything.
        instruction: Of a task's present episode, or None if there is no task.
        takeover: Whether the person has taken over from a policy, or None if there is none.
    """

    frame: HeadsetFrame
    frames: int
    dropped_frames: int
    frame_rate: float
    recording: float | None
    episodes: int
    discarded: int
    notice: str
    trouble: str
    instruction: str | None = None
    takeover: bool | None = None


class Collector:
    """Obeys the buttons and steps the world, which stands still without the focus.

    Attributes:
        pulses: How hard to pulse the left and right controllers for the latest frame.
    """

    def __init__(
        self, session: Session, *, after_reset: Callable[[World], object] | None = None
    ) -> None:
        self.pulses = (0.0, 0.0)
        self._session, self._after_reset = session, after_reset
        self._operator: Operator = session.operator
        self._episodes: Episodes | None = None
        self._metadata: dict[str, Any] = {}
        self._seated = self._operator.calibration.seated
        self._buttons = Buttons()
        self._start = session.world.snapshot()
        self._frames = self._dropped = 0
        self._times: collections.deque[float] = collections.deque()
        self._notice, self._notice_ends = "", 0.0
        self._is_worn = False

    @property
    def world(self) -> World:
        """That of the present episode."""
        return self._session.world

    @property
    def calibration(self) -> Calibration:
        """What the person is taken to be."""
        return self._operator.calibration

    def record_in(self, episodes: Episodes, metadata: Mapping[str, Any]) -> None:
        """Call it before the first frame."""
        self._episodes, self._metadata = episodes, dict(metadata)

    def update(self, frame: HeadsetFrame) -> Status:
        """Give it every frame."""
        seen = glance(frame.tracked)
        commands = self._buttons.read(seen)
        if frame.is_recentred or not self._is_worn:
            self._operator.recentre()
        self._is_worn = frame.state in ("focused", "unfocused")
        if frame.state == "focused":
            self._play(frame, seen.time, commands)
        else:
            self._pause()
        if self._episodes is not None:
            self._episodes.poll()
        return self._status(frame, _trouble(frame.state, seen))

    def close(self, outcome: str) -> None:
        """Keeps the episode in progress, waits for the files, and brings the base to rest."""
        try:
            if self._episodes is not None:
                self._episodes.close(outcome)
        finally:
            # If the world is what failed, that is the error to report.
            with contextlib.suppress(Error, ValueError):
                self._pause()

    def _play(self, frame: HeadsetFrame, time: float, commands: list[Command]) -> None:
        if self._frames == 0:
            self._begin(frame)
        for command in commands:
            self._announce(self._obey(command, frame), time)
        self._times.append(time)
        self._session.update(frame.tracked)
        left, right = self._operator.haptics
        least = _COMMAND_PULSE if commands else 0.0
        self.pulses = (max(left, least), max(right, least))
        self._frames += 1
        self._dropped += frame.dropped
        while len(self._times) > 2 and self._times[-1] - self._times[0] > 1:
            self._times.popleft()

    def _announce(self, notice: str, time: float) -> None:
        self._notice, self._notice_ends = notice, time + _NOTICE_SECONDS

    def _pause(self) -> None:
        if self._times:
            # The operator learns that it has lost the person, so their return is not a lunge.
            self._operator.apply(Tracked(self._times[-1], None))
        self._times.clear()
        self.pulses = (0.0, 0.0)

    def _begin(self, frame: HeadsetFrame) -> None:
        self._operator.calibrate(seated=self._is_seated(frame))
        if self._episodes is not None:
            self._episodes.start(self._about())

    def _is_seated(self, frame: HeadsetFrame) -> bool:
        # Without the real floor, the head's height says nothing, just as when sitting.
        return self._seated or not frame.has_stage

    def _obey(self, command: Command, frame: HeadsetFrame) -> str:
        """Returns words for what it did."""
        if command is Command.CALIBRATE:
            return self._calibrate(frame)
        if command is Command.RESET:
            return self._reset()
        verb = "keep" if orders.is_recording(self._episodes) else "record"
        return orders.manage(
            self._episodes, "discard" if command is Command.DISCARD else verb, self._about()
        )

    def _about(self) -> dict[str, Any]:
        about = orders.about_driver(self._operator.replicant, self._operator.locomotion)
        return about | {"calibration": dataclasses.asdict(self.calibration)} | self._metadata

    def _calibrate(self, frame: HeadsetFrame) -> str:
        before = self._operator.calibration
        try:
            fit = self._operator.calibrate(frame.tracked, seated=self._is_seated(frame))
        except ValueError:
            return "Not calibrated: be upright, with your arms out"
        if fit.seated and (fit.height, fit.arm_span) == (before.height, before.arm_span):
            return "Recentred. To be measured, hold your arms out"
        return f"Calibrated: height {fit.height:.2f} m, span {fit.arm_span:.2f} m"

    def _reset(self) -> str:
        fit = self.calibration

        def after_restore(world: World) -> None:
            self._operator.calibrate(**dataclasses.asdict(fit))
            if self._after_reset is not None:
                self._after_reset(world)

        return orders.start_over(
            self.world, self._start, self._episodes, self._about(), after_restore
        )

    def _status(self, frame: HeadsetFrame, trouble: str) -> Status:
        episodes, times = self._episodes, self._times
        span = times[-1] - times[0] if times else 0.0
        return Status(
            frame,
            self._frames,
            self._dropped,
            (len(times) - 1) / span if span > 0 else 0.0,
            None if episodes is None else episodes.seconds,
            0 if episodes is None else episodes.kept,
            0 if episodes is None else episodes.discarded,
            self._notice if times and times[-1] < self._notice_ends else "",
            trouble,
        )


def _trouble(state: str, seen: Glance) -> str:
    if state != "focused":
        return _PAUSES.get(state, "")
    if seen.head is None:
        return "The headset is not tracked"
    lost = [side for side in ("left", "right") if getattr(seen, side) is None]
    if len(lost) == 2:
        return "Both controllers are off or out of sight"
    return f"The {lost[0]} controller is off or out of sight" if lost else ""
