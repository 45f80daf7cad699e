"""Scenes that are built once, and copied for each episode."""

from __future__ import annotations

import gc
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from rollwalk.errors import StateError
from rollwalk.replicant import BaseReplicant, WheelchairReplicant
from rollwalk.tasks.options import MOST_SCENES, Options
from rollwalk.tasks.task import ImpossibleTaskError, Task
from rollwalk.world import World

# A world with a custom action waits for the cycle collector, which cannot tell how large it is.
_DROPS_BETWEEN_COLLECTIONS = 32


class Copy(NamedTuple):
    """A world for episodes. Holding its replicants saves making their handles at each reset."""

    world: World
    replicants: list[BaseReplicant]


@dataclass(eq=False)
class Scene:
    """One that has been built. `spares` are copies that no episode is using."""

    seed: int
    original: World
    state: bytes
    agents: list[int]
    things: list[int]
    cameras: list[tuple[object, ...]]
    survey: Any
    spares: list[Copy] = field(default_factory=list)

    def fresh_copy(self) -> Copy:
        """As the task built it."""
        while self.spares:
            copy = self.spares.pop()
            try:
                copy.world.restore(self.state)
            except StateError:  # the last episode added or removed something
                continue
            return copy
        world = self.original.clone()
        world.restore(self.state)
        return Copy(world, world.replicants)


class Pool:
    """Builds each scene when it is first needed."""

    def __init__(self, task: Task, options: Options) -> None:
        self._task, self._options = task, options
        self._scenes: dict[int, Scene] = {}
        self._kind: tuple[float, list[bool]] | None = None
        self._drops = 0

    def scene_for(self, episode_seed: int) -> Scene:
        """The scenes of the test split have seeds that are too large for the other."""
        number = episode_seed % (self._options.scenes or MOST_SCENES)
        if number not in self._scenes:
            if self._options.scenes is None:
                self._scenes.clear()
            self._scenes[number] = self._prepare(
                number + MOST_SCENES * (self._options.split == "test")
            )
        return self._scenes[number]

    def give_back(self, scene: Scene, copy: Copy) -> None:
        """Keeps a world for a later episode, unless a recorder is still following it."""
        if self._options.scenes is not None and copy.world._note_tracked is None:
            scene.spares.append(copy)
            return
        self._drops += 1
        if self._drops % _DROPS_BETWEEN_COLLECTIONS == 0:
            gc.collect()

    def _prepare(self, seed: int) -> Scene:
        world = self._task.build(seed)
        if not isinstance(world, World):
            raise TypeError(f"build() must return a World, not {world!r}")
        world = world.clone()  # it may be one that the task returns again
        agents = world.replicants[: len(self._task.agents)]
        if len(agents) < len(self._task.agents):
            raise ImpossibleTaskError(
                f"build() made {len(agents)} replicants for {len(self._task.agents)} agents"
            )
        kind = world.dt, [isinstance(agent, WheelchairReplicant) for agent in agents]
        self._kind = self._kind or kind
        if kind != self._kind:
            raise ValueError(
                f"every scene needs the same dt and kinds of agent; scene {seed} differs"
            )
        for agent in agents:
            self._options.set_up(agent.camera)
        cameras = [agent.camera._fields for agent in agents]
        things, state = self._find_things(world, seed), world.snapshot()
        ids = [agent.id for agent in agents]
        return Scene(seed, world, state, ids, things, cameras, self._task.survey(world, seed))

    def _find_things(self, world: World, seed: int) -> list[int]:
        # Of several with one name, it takes the last, which is the one that the task added.
        everything = [*world.bodies, *world.replicants] if self._task.things else []
        ids = {thing.name: thing.id for thing in everything}
        for name in self._task.things:
            if name not in ids:
                raise ImpossibleTaskError(f"scene {seed} has nothing named {name!r}")
        return [ids[name] for name in self._task.things]
