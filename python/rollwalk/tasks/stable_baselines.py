"""A task as a Stable-Baselines3 `VecEnv`. Importing this needs Stable-Baselines3."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from stable_baselines3.common.vec_env import VecEnv

from rollwalk.tasks.game import Info
from rollwalk.tasks.vector import VectorEnv

Indices = int | Iterable[int] | None


class StableBaselinesEnv(VecEnv):  # type: ignore[misc]
    """See `rw.tasks.sb3_env`. It reports episodes as SB3's `Monitor` would.

    Attributes:
        env: The vector environment that it adapts.
    """

    def __init__(self, env: VectorEnv) -> None:
        self.env = env
        self._actions: Any = None
        self._returns, self._lengths = np.zeros(env.num_envs), np.zeros(env.num_envs, int)
        super().__init__(env.num_envs, env.single_observation_space, env.single_action_space)

    def reset(self) -> Any:
        """Begin an episode in every world, with the seeds that `seed` last gave."""
        observations, infos = self.env.reset(seed=list(self._seeds))
        self._reset_seeds()
        self._returns[:], self._lengths[:] = 0, 0
        self.reset_infos = [_row_of(infos, row) for row in range(self.num_envs)]
        return observations

    def step_async(self, actions: NDArray[Any]) -> None:
        """Keep the actions for `step_wait`."""
        self._actions = actions

    def step_wait(self) -> tuple[Any, NDArray[np.float32], NDArray[np.bool_], list[Info]]:
        """Step, and begin a new episode wherever one has ended."""
        observations, rewards, terminated, truncated, infos = self.env.step(self._actions)
        self._returns += rewards
        self._lengths += 1
        ended = terminated | truncated
        listed: list[Info] = [{} for _ in range(self.num_envs)]  # SB3 asks for a list
        for row in np.flatnonzero(ended).tolist():
            opening = self.reset_infos[row] = _row_of(infos, row)
            listed[row] = opening.pop("final_info") | {
                "terminal_observation": opening.pop("final_obs"),
                "TimeLimit.truncated": bool(truncated[row] and not terminated[row]),
                "episode": {"r": float(self._returns[row]), "l": int(self._lengths[row])},
            }
        self._returns[ended], self._lengths[ended] = 0, 0
        return observations, rewards.astype(np.float32), ended, listed

    def close(self) -> None:
        """Close the environment that it adapts."""
        self.env.close()

    def get_images(self) -> Sequence[NDArray[np.uint8] | None]:
        """A picture of each world."""
        return self.env.render() or [None] * self.num_envs

    def get_attr(self, attr_name: str, indices: Indices = None) -> list[Any]:
        """The worlds share one environment, so each has the same value."""
        return [getattr(self.env, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Indices = None) -> None:
        """Set it on the one environment, and so for every world."""
        self._require_all(indices)
        setattr(self.env, attr_name, value)

    def env_method(
        self, method_name: str, *args: Any, indices: Indices = None, **keywords: Any
    ) -> list[Any]:
        """Call it once on the one environment. A result with a row for each world is split."""
        result = getattr(self.env, method_name)(*args, **keywords)
        has_rows = isinstance(result, np.ndarray | tuple) and len(result) == self.num_envs
        return [result[row] if has_rows else result for row in self._get_indices(indices)]

    def env_is_wrapped(self, wrapper_class: type, indices: Indices = None) -> list[bool]:
        """Only SB3's `Monitor`, whose work it does itself."""
        return [wrapper_class.__name__ == "Monitor" for _ in self._get_indices(indices)]

    def _require_all(self, indices: Indices) -> None:
        if len(set(self._get_indices(indices))) < self.num_envs:
            raise ValueError(
                "the worlds share one environment, so an attribute is set for them all"
            )


def _row_of(infos: Info, row: int) -> Info:
    """One world's info, from Gymnasium's dict of arrays and their masks."""
    return {
        key: _row_of(value, row) if isinstance(value, dict) else value[row]
        for key, value in infos.items()
        if not key.startswith("_") and infos[f"_{key}"][row]
    }
