"""The environments of libraries that are not installed with rollwalk."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from rollwalk._extras import require
from rollwalk.tasks.task import Task
from rollwalk.tasks.vector import VectorEnv

if TYPE_CHECKING:
    from rollwalk.tasks.parallel import ParallelEnv
    from rollwalk.tasks.stable_baselines import StableBaselinesEnv


def parallel_env(task: Task | str, **options: Any) -> ParallelEnv:
    """A task as a PettingZoo parallel environment. It takes `Env`'s keywords, and `max_cycles`."""
    require("pettingzoo", "pettingzoo")
    from rollwalk.tasks.parallel import ParallelEnv

    return ParallelEnv(task, **options)


def sb3_env(task: Task | str, num_envs: int = 1, **options: Any) -> StableBaselinesEnv:
    """A task as a Stable-Baselines3 `VecEnv`, on one batch. It takes `VectorEnv`'s keywords."""
    require("sb3", "stable_baselines3")
    from rollwalk.tasks.stable_baselines import StableBaselinesEnv

    return StableBaselinesEnv(VectorEnv(task, num_envs, autoreset_mode="SameStep", **options))
