"""The worlds that a task is being played in, as arrays."""

from __future__ import annotations

import enum
import functools
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from rollwalk import _checks, _core
from rollwalk.batch import Batch
from rollwalk.camera import reseeded
from rollwalk.replicant import BaseReplicant, WheelchairReplicant
from rollwalk.storage import tables
from rollwalk.tasks.options import HANDS, Options
from rollwalk.tasks.pool import Pool
from rollwalk.tasks.task import Task
from rollwalk.world import World


class Play(enum.IntEnum):
    """The core's `rw_play`."""

    begin = 0
    turn = 1
    sense = 2
    locate = 3
    judge = 4
    advise = 5
    encode = 6


@functools.cache
def record_type(name: str) -> np.dtype[np.void]:
    """Of one of the records in csrc/tasks/layouts.c."""
    return tables.dtype_of(_core.task_layouts()[name])


def _place_among(count: int, index: int, name: str) -> int:
    """A negative one counts from the end, as in an array."""
    return _checks.count(index, name, -count, count - 1) % count


class Arena:
    """What a task's methods are given. Every array begins with an axis of worlds, or rows.

    Attributes:
        batch: Of the worlds. A reset may put another world in a row.
        options: The environment's.
        seeds: Of the present episodes (worlds,).
        period: How many steps of a world make one of the environment.
    """

    def __init__(self, task: Task, options: Options, count: int, threads: int | None) -> None:
        self.options = options
        self._task, self._pool = task, Pool(task, options)
        first = self._pool.scene_for(0)
        self._scenes = [first] * count
        self._copies = [first.fresh_copy() for _ in range(count)]
        self.batch = Batch([copy.world for copy in self._copies], threads)
        self.seeds = np.zeros(count, np.int64)
        self.period = options.period(self.dt)
        self._randoms: dict[int, np.random.Generator] = {}
        self._memory: dict[str, NDArray[Any]] = {}
        self._poses: NDArray[np.float32] | None = None
        self._is_resetting = False  # a task's reset moves things, so no pose can be kept
        self._episodes = np.zeros(count, record_type("episode"))
        self._episodes["step_limit"] = max(round(options.max_seconds / self.dt), 1)
        self._agents = np.zeros((count, len(task.agents)), record_type("agent"))
        self._cameras = np.empty(self._agents.shape, object)
        self._set_schemes()

    def _set_schemes(self) -> None:
        options, scheme = self.options, self._agents["scheme"]
        has_wheels = [isinstance(agent, WheelchairReplicant) for agent in self.agents(0)]
        if options.base == "torque" and not any(has_wheels):
            raise ValueError("base is 'torque', but a walker has no wheels")
        scheme["is_discrete"] = options.actions == "discrete"
        scheme["uses_torques"] = np.logical_and(has_wheels, options.base == "torque")
        scheme["has_head"], scheme["has_rotations"] = options.head, options.rotations
        scheme["sides"] = HANDS.index(options.hands)
        scheme["is_delta"] = options.hand_targets == "delta"
        scheme["is_short_sighted"] = options.sight == "seen"
        scheme["period"] = self.period
        self._agents["thing_count"] = len(self._task.things)

    @property
    def worlds(self) -> tuple[World, ...]:
        """One for each row. After its episode, a world is used again for another."""
        return self.batch.worlds

    @property
    def dt(self) -> float:
        """The length of a world's step, in seconds."""
        return self.batch[0].dt

    @property
    def time(self) -> NDArray[np.float64]:
        """Seconds (worlds,) since each episode began."""
        return np.asarray(self._episodes["steps"] * self.dt)

    @property
    def poses(self) -> NDArray[np.float32]:
        """Of the agents' bases (worlds, agents, 7), in the world."""
        return self._located()[:, : len(self._task.agents)]

    @property
    def thing_poses(self) -> NDArray[np.float32]:
        """Of the task's things (worlds, things, 7), in the world; zeros for one that has gone."""
        return self._located()[:, len(self._task.agents) :]

    @property
    def touching(self) -> NDArray[np.bool_]:
        """Which agents (worlds, agents) collided with something in the latest step."""
        touching: NDArray[np.bool_] = self._agents["tally"]["touched"] != 0
        return touching

    def agents(self, row: int) -> list[BaseReplicant]:
        """The replicants that policies drive in one world."""
        return self.batch[self._row(row)].replicants[: len(self._task.agents)]

    def thing(self, row: int, name: str) -> Any:
        """The body or replicant in one world that has one of the task's names for things."""
        names, row = list(self._task.things), self._row(row)
        if name not in names:
            raise ValueError(f"{name!r} is not one of the task's things, which are {names}")
        return self.batch[row].get(self._scenes[row].things[names.index(name)])

    def survey(self, row: int) -> Any:
        """What the task's `survey` returned for one world's scene."""
        return self._scenes[self._row(row)].survey

    def random(self, row: int) -> np.random.Generator:
        """The generator of one world's episode, which its seed and the split have started."""
        if (row := self._row(row)) not in self._randoms:
            entropy = self.options.split == "test", int(self.seeds[row])
            self._randoms[row] = np.random.default_rng(entropy)
        return self._randoms[row]

    def memory(
        self, name: str, shape: int | Sequence[int] = (), dtype: DTypeLike = np.float32
    ) -> NDArray[Any]:
        """An array (worlds, *shape) of the task's own. A row is zeroed as its episode begins.

        The first call with a name makes it. Later ones may leave out the shape and the type.
        """
        row = (shape,) if isinstance(shape, int | np.integer) else tuple(shape)
        array = self._memory.get(name)
        if array is None:
            array = self._memory[name] = np.zeros((len(self), *np.ravel(shape)), dtype)
        elif row and row != array.shape[1:]:
            raise ValueError(f"the memory {name!r} has rows of shape {array.shape[1:]}, not {row}")
        return array

    def in_own_frame(self, points: ArrayLike, agent: int = 0) -> NDArray[np.float32]:
        """Points (worlds, ..., 3) or (3,) as ahead of an agent's base, to its left and up."""
        given = np.asarray(points, np.float32)
        if given.shape[-1:] != (3,) or (given.ndim > 1 and len(given) not in (1, len(self))):
            raise ValueError(
                f"points must have shape (3,) or ({len(self)}, ..., 3), not {given.shape}"
            )
        agent = _place_among(len(self._task.agents), agent, "agent")
        poses = self.poses[:, agent].reshape(len(self), *[1] * (given.ndim - 2), 7)
        offset = given - poses[..., :3]
        x, y, z, w = (poses[..., index] for index in range(3, 7))
        heading = np.arctan2(2 * (x * y + w * z), 1 - 2 * (y * y + z * z))
        cosine, sine = np.cos(heading), np.sin(heading)
        ahead, left = (
            cosine * offset[..., 0] + sine * offset[..., 1],
            cosine * offset[..., 1] - sine * offset[..., 0],
        )
        return np.stack([ahead, left, offset[..., 2]], axis=-1)

    def _row(self, row: int) -> int:
        return _place_among(len(self), row, "row")

    def _play(self, play: Play, mask: NDArray[np.bool_] | None, **entries: Any) -> None:
        entries.update(
            mask=mask,
            episodes=self._episodes,
            agents=self._agents,
            agent_count=self._agents.shape[1],
        )
        self.batch._core.play(play, entries)

    def _located(self) -> NDArray[np.float32]:
        if self._poses is None or self._is_resetting:
            count = len(self._task.agents) + len(self._task.things)
            poses = np.zeros((len(self), count, 7), np.float32)
            self._play(Play.locate, None, poses=poses, pose_count=count)
            self._poses = poses
        return self._poses

    def _begin(self, mask: NDArray[np.bool_], seeds: NDArray[np.int64]) -> None:
        rows = np.flatnonzero(mask)
        for row in rows.tolist():
            self._load(row, int(seeds[row]))
        for array in self._memory.values():
            array[rows] = np.zeros((), array.dtype)
        self._is_resetting = True
        try:
            self._task.reset(self, rows)
        finally:
            self._is_resetting, self._poses = False, None
        self._play(Play.begin, mask)
        self._changed(mask)

    def _load(self, row: int, seed: int) -> None:
        scene = self._pool.scene_for(seed)
        self._pool.give_back(self._scenes[row], self._copies[row])
        self._copies[row] = scene.fresh_copy()
        self.batch[row] = self._copies[row].world
        self._scenes[row], self.seeds[row] = scene, seed
        self._agents["id"][row] = scene.agents
        self._agents["things"][row, :, : len(scene.things)] = scene.things
        for agent, camera in enumerate(scene.cameras):
            self._cameras[row, agent] = reseeded(camera, seed)
        self._randoms.pop(row, None)

    def _advance(
        self, mask: NDArray[np.bool_], steps: int, actions: NDArray[np.float32] | None
    ) -> bool:
        """Begins a turn if there are actions. Returns whether some world is still in its turn."""
        given = {} if actions is None else {"actions": actions, "action_size": actions.shape[2]}
        if any(self.batch._running):
            self._play(Play.turn, mask, most_steps=0, **given)
            for _ in range(steps):
                rows = np.flatnonzero(mask & (self._episodes["is_in_turn"] != 0)).tolist()
                with self.batch._calling_hooks(rows):
                    self._play(Play.turn, mask, most_steps=1)
        else:
            self._play(Play.turn, mask, most_steps=steps, **given)
        self._poses = None
        return bool(self._episodes["is_in_turn"].any())

    def _changed(self, mask: NDArray[np.bool_]) -> None:
        self._poses = None
        self._task.update(self, mask)

    def __len__(self) -> int:
        return len(self._scenes)
