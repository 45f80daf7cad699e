"""The loop of a person in VR who plays a task."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Mapping
from typing import Any, Literal

import gymnasium

from rollwalk import _checks
from rollwalk._files import FilePath, checked_path
from rollwalk.demos.recorder import checked_metadata
from rollwalk.tasks.environment import unwrapped
from rollwalk.teleop import Calibration
from rollwalk.vr import live
from rollwalk.vr.collector import Status
from rollwalk.vr.episodes import Episode, Episodes
from rollwalk.vr.extension import require_extension
from rollwalk.vr.headset import Headset
from rollwalk.vr.interrupts import interrupted_once
from rollwalk.vr.prompter import Prompter
from rollwalk.vr.stage import Picture
from rollwalk.vr.task_collector import TaskCollector


def teleoperate_task(
    env: gymnasium.Env[Any, Any],
    locomotion: Literal["armswing", "stick", "pushrim"] | None = None,
    *,
    policy: Callable[[Any], Any] | Literal["expert", "random"] | None = None,
    chunk: int | None = None,
    seed: int | None = None,
    record: FilePath | None = None,
    seconds: float | None = None,
    metadata: Mapping[str, Any] | None = None,
    calibration: Calibration | None = None,
    vignette: float = 0.0,
    headset: Headset | None = None,
    on_frame: Callable[[Status], object] | None = None,
    on_episode: Callable[[Episode], object] | None = None,
    until: Callable[[Status], object] | None = None,
    **settings: Any,
) -> live.Summary:
    """Let the person in the headset play a task's episodes, until they quit or time is up.

    The panel shows the instruction. An episode that ends is kept, and the next begins. The other
    arguments, and the errors, are those of `teleoperate`.

    Args:
        env: A task's environment, with `actions="control"`. Its wrappers are not used.
        locomotion: As for `tasks.TaskSession`, as are `policy` and `chunk`. A button takes over
            from the policy, and hands back. Its time counts against the frame.
        seed: Of the first episode; the others count up from it. By default, one at random.
    """
    env = unwrapped(env)
    folder = None if record is None else checked_path(record, "recording")
    metadata = checked_metadata(metadata)
    limit = live.checked_seconds(seconds)
    live.check_kinds(calibration=(calibration, Calibration), headset=(headset, Headset))
    _checks.callbacks(on_frame=on_frame, on_episode=on_episode, until=until)
    live.check_vignette(vignette)
    playing = {"locomotion": locomotion, "policy": policy, "chunk": chunk, **settings}
    collector = TaskCollector(env, seed, calibration, vignette, **playing)
    require_extension()
    prompter = Prompter(env.instruction, records=folder is not None)

    def draw(status: Status) -> Picture:
        return collector.picture(prompter.placard(status))

    with interrupted_once(), contextlib.ExitStack() as cleanup:
        if headset is None:
            height = live.eye_height(collector.calibration)
            headset = cleanup.enter_context(Headset(eye_height=height))
        about = {"runtime": headset.description.runtime, "headset": headset.description.headset}
        episodes = Episodes(env.world, folder, "", on_episode) if folder else None
        if episodes is not None:
            collector.record_in(episodes, {**about, **metadata})
        status = live.collect(headset, collector, draw, limit, live.going_on(on_frame, until))
    saved = episodes.saved if episodes else []
    return live.Summary(
        saved, status.discarded, status.frames, status.dropped_frames, collector.calibration
    )
