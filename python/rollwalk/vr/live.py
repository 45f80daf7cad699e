"""The loop of a person in VR: each frame is read, simulated, recorded and drawn."""

from __future__ import annotations

import contextlib
import math
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any, Literal

from rollwalk import _checks
from rollwalk._files import FilePath, checked_path
from rollwalk.demos.recorder import checked_metadata
from rollwalk.errors import Error
from rollwalk.replicant import BaseReplicant
from rollwalk.teleop import Calibration, Operator, Session
from rollwalk.vr.collector import Collector, Status
from rollwalk.vr.episodes import Episode, Episodes
from rollwalk.vr.extension import require_extension
from rollwalk.vr.headset import Headset
from rollwalk.vr.interrupts import interrupted_once
from rollwalk.vr.prompter import Prompter
from rollwalk.vr.stage import Picture, Stage
from rollwalk.world import World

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


def teleoperate(
    replicant: BaseReplicant,
    locomotion: Literal["armswing", "stick", "pushrim"] | None = None,
    *,
    record: FilePath | None = None,
    seconds: float | None = None,
    instruction: str = "",
    metadata: Mapping[str, Any] | None = None,
    calibration: Calibration | None = None,
    vignette: float = 0.0,
    headset: Headset | None = None,
    before_step: Callable[[World], object] | None = None,
    after_reset: Callable[[World], object] | None = None,
    on_frame: Callable[[Status], object] | None = None,
    on_episode: Callable[[Episode], object] | None = None,
    until: Callable[[Status], object] | None = None,
    **settings: Any,
) -> Summary:
    """Let the person in the headset be this replicant, until they quit or time is up.

    However it ends, the episode in progress is kept. Then a fault of the runtime's raises
    `rw.Error`, one of the disk's OSError, and Ctrl-C KeyboardInterrupt. Every callback is made on
    the calling thread, and its time counts against the frame.

    Args:
        replicant: A walker or a wheelchair user. Make it with `solid=True`.
        locomotion: As for `teleop.Operator`.
        record: A folder for the episodes, which is made if need be. The first starts at once.
        seconds: On the clock, from the first frame with the focus; or from now, if none comes.
        instruction: Shown on the panel, and kept as each episode's task.
        metadata: Kept in each episode, as JSON.
        calibration: What the person is. By default, like the replicant until they calibrate.
        vignette: How far to darken the edges of the view while the base moves, from 0 to 1.
        headset: One that is open, and is left open. By default one is opened, and closed again.
        before_step: Called with the world before each step, as to drive a second replicant.
        after_reset: Called with the world when a button has put it back, as to shuffle it.
        on_frame: Called with the status after each frame.
        on_episode: Called with each episode that is kept, when its file is finished.
        until: Called like `on_frame`. It ends the loop by returning true.
        settings: The operator's, such as `turn="snap"`.
    """
    folder = None if record is None else checked_path(record, "recording")
    metadata = checked_metadata(metadata)
    limit = checked_seconds(seconds)
    check_kinds(calibration=(calibration, Calibration), headset=(headset, Headset))
    _checks.callbacks(
        before_step=before_step,
        after_reset=after_reset,
        on_frame=on_frame,
        on_episode=on_episode,
        until=until,
    )
    _checks.text(instruction, "instruction")
    check_vignette(vignette)
    if folder and isinstance(replicant, BaseReplicant) and replicant.world._note_tracked:
        raise Error("this world is being recorded already; close that recorder first")
    operator = Operator(replicant, locomotion, **settings)
    if calibration is not None:
        operator.calibrate(
            height=calibration.height, arm_span=calibration.arm_span, seated=calibration.seated
        )
    stage = Stage(operator, vignette=vignette)

    def before(world: World) -> None:
        if before_step is not None:
            before_step(world)
        stage.remember()

    def draw(status: Status) -> Picture:
        return stage.picture(session.remainder, prompter.placard(status))

    session = Session(operator, before_step=before)
    require_extension()
    prompter = Prompter(instruction, records=folder is not None)
    with interrupted_once(), contextlib.ExitStack() as cleanup:
        if headset is None:
            headset = cleanup.enter_context(Headset(eye_height=eye_height(operator.calibration)))
        about = {"runtime": headset.description.runtime, "headset": headset.description.headset}
        episodes = Episodes(session.world, folder, instruction, on_episode) if folder else None
        collector = Collector(
            session, episodes, after_reset=after_reset, metadata={**about, **metadata}
        )
        status = collect(headset, collector, draw, limit, going_on(on_frame, until))
    saved = episodes.saved if episodes else []
    return Summary(
        saved, status.discarded, status.frames, status.dropped_frames, operator.calibration
    )


def eye_height(person: Calibration) -> float:
    """Metres above the floor, about."""
    return person.height * _EYE_LEVEL[person.seated]


def going_on(
    on_frame: Callable[[Status], object] | None, until: Callable[[Status], object] | None
) -> Callable[[Status], bool]:
    """One function that makes both calls after a frame, and says whether to go on."""

    def goes_on(status: Status) -> bool:
        if on_frame is not None:
            on_frame(status)
        return status.frame.state != "exiting" and not (until is not None and until(status))

    return goes_on


def collect(
    headset: Headset,
    collector: Collector,
    draw: Callable[[Status], Picture],
    seconds: float,
    goes_on: Callable[[Status], bool],
) -> Status:
    """However the loop ends, it closes the collector. Returns the last status."""
    outcome = "interrupted"
    try:
        status, outcome = _run(headset, collector, draw, seconds, goes_on)
    finally:
        collector.close(outcome)
    return status


def _run(
    headset: Headset,
    collector: Collector,
    draw: Callable[[Status], Picture],
    seconds: float,
    goes_on: Callable[[Status], bool],
) -> tuple[Status, str]:
    """Returns the last status, and the outcome of the episode in progress."""
    deadline, has_begun = time.monotonic() + seconds, False
    while True:
        frame = headset.next_frame()
        status = collector.update(frame)
        headset.show(draw(status) if frame.is_seen else None, collector.pulses)
        if status.frames and not has_begun:
            deadline, has_begun = time.monotonic() + seconds, True
        if not goes_on(status):
            return status, "stopped"
        if time.monotonic() >= deadline:
            return status, "time_up"


def checked_seconds(seconds: object) -> float:
    """A time limit, which is infinite for None."""
    return math.inf if seconds is None else _checks.positive(seconds, "seconds")


def check_vignette(vignette: object) -> None:
    """True and False count as 1 and 0."""
    if not isinstance(vignette, Real) or not 0 <= float(vignette) <= 1:
        raise ValueError(f"vignette must be from 0 to 1, not {vignette!r}")


def check_kinds(**given: tuple[object, type]) -> None:
    """Each is a value, and the class that it must have unless it is None."""
    for name, (value, kind) in given.items():
        if value is not None and not isinstance(value, kind):
            raise TypeError(f"{name} must be a {kind.__name__} or None, not {value!r}")
