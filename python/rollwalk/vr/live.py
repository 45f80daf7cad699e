"""A person in VR is a replicant in a world."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Mapping
from typing import Any, Literal

from rollwalk import _checks
from rollwalk._files import FilePath
from rollwalk.demos.collection import Episode
from rollwalk.demos.recorder import require_unrecorded
from rollwalk.replicant import BaseReplicant
from rollwalk.teleop import Calibration, Operator, Session
from rollwalk.vr.collector import Collector, Status
from rollwalk.vr.headset import Headset
from rollwalk.vr.loop import Loop, Summary
from rollwalk.vr.stage import Stage
from rollwalk.world import World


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
    loop = Loop(
        record, seconds, metadata, calibration, vignette, headset, on_frame, on_episode, until
    )
    _checks.callbacks(before_step=before_step, after_reset=after_reset)
    _checks.text(instruction, "instruction")
    if record is not None and isinstance(replicant, BaseReplicant):
        require_unrecorded(replicant.world)
    operator = Operator(replicant, locomotion, **settings)
    if calibration is not None:
        operator.calibrate(**dataclasses.asdict(calibration))
    stage = Stage(operator, vignette=vignette)

    def before(world: World) -> None:
        if before_step is not None:
            before_step(world)
        stage.remember()

    session = Session(operator, before_step=before)
    collector = Collector(session, after_reset=after_reset)
    return loop.run(collector, instruction, lambda panel: stage.picture(session.remainder, panel))
