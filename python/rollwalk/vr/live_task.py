"""A person in VR plays a task."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, Literal

import gymnasium

from rollwalk._files import FilePath
from rollwalk.demos.collection import Episode
from rollwalk.tasks.environment import unwrapped
from rollwalk.teleop import Calibration
from rollwalk.vr.collector import Status
from rollwalk.vr.headset import Headset
from rollwalk.vr.loop import Loop, Summary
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
) -> Summary:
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
    loop = Loop(
        record, seconds, metadata, calibration, vignette, headset, on_frame, on_episode, until
    )
    playing = {"locomotion": locomotion, "policy": policy, "chunk": chunk, **settings}
    collector = TaskCollector(env, seed, calibration, vignette, **playing)
    return loop.run(collector, env.instruction, collector.picture)
