"""Getting to a place."""

from __future__ import annotations

import math
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from rollwalk import _checks
from rollwalk._checks import count
from rollwalk.avatars.avatar import AvatarSource
from rollwalk.replicant import BaseReplicant, Replicant
from rollwalk.shapes import Cylinder, Sphere
from rollwalk.tasks.arena import Arena
from rollwalk.tasks.built_in.floor import Floor, Point, drawn
from rollwalk.tasks.built_in.mission import Kind, Mission, bring_on, plans
from rollwalk.tasks.built_in.setting import (
    BodyName,
    SceneChoice,
    Setting,
    add_agent,
    checked_measurements,
    in_the_wings,
)
from rollwalk.tasks.task import ImpossibleTaskError
from rollwalk.world import World

# A goal is at least this share of the way to the furthest that there is.
_FAR = 0.6
_START_TRIES = 8
# Metres between people, as they start.
_PERSONAL_SPACE = 0.7
_CLEAR_OF_AGENT = 1.3
_WAYPOINTS = 6
# Of half the camera's width, in radians.
_IN_VIEW = 0.4

_PINK = (1.0, 0.1, 0.6)
_MARKER = (
    Cylinder(0.09, 0.9, position=(0, 0, 0.45), solid=False),
    Sphere(0.16, position=(0, 0, 1.0), solid=False),
)


class Navigate(Mission):
    """Get to a marked place, touching nothing.

    Args:
        body: "wheelchair" or "walker".
        scene: "home", "room" (a furnished studio), "flat", a file, a world, or a function from a
            seed to a world.
        rooms: Of a home. By default, from 3 to 7.
        accessible: Of a home or a room.
        pedestrians: How many people walk about.
        radius: How near to the marker the base must come, in metres along the floor.
        in_sight: Whether the marker is always in the camera's view at the start.
        collision_cost: What a second of touching something takes from the reward.
        avatar: The agent's: a file, or an `Avatar`.
        measurements: The numbers that its replicant is made with, such as `{"width": 0.7}`.
    """

    _KIND = Kind.arrive

    def __init__(
        self,
        body: BodyName = "wheelchair",
        scene: SceneChoice = "home",
        *,
        rooms: int | None = None,
        accessible: bool = True,
        pedestrians: int = 0,
        radius: float = 0.5,
        in_sight: bool = False,
        collision_cost: float = 0.5,
        avatar: AvatarSource | None = None,
        measurements: Mapping[str, float] | None = None,
    ) -> None:
        super().__init__(collision_cost)
        self._measurements = checked_measurements(body, measurements)
        self._body, self._setting = body, Setting(scene, rooms, accessible, avatar)
        self._pedestrians = count(pedestrians, "pedestrians", 0, 100_000)
        self._radius = _checks.positive(radius, "radius", 100)
        self._in_sight = _checks.flag(in_sight, "in_sight")
        self.defaults = {"hands": "none", "max_seconds": 120.0 if pedestrians else 60.0}
        self.defaults |= {} if self._setting.varies else {"scenes": 1}

    def build(self, seed: int) -> World:
        world = self._setting.build(seed)
        world.add_compound(
            _MARKER,
            in_the_wings(0),
            motion="kinematic",
            name="marker",
            category="marker",
            color=_PINK,
        )
        add_agent(
            world, self._body, self.agents[0], avatar=self._setting.avatar, **self._measurements
        )
        colors = np.random.default_rng(seed).uniform(0.15, 0.85, (self._pedestrians, 3))
        for place, color in enumerate(colors, 1):
            Replicant(
                world, in_the_wings(place), solid=True, name=f"pedestrian_{place}", color=color
            )
        return world

    def survey(self, world: World, seed: int) -> tuple[Floor, int]:
        return Floor(world.replicants[0], world.snapshot(), seed), world.bodies[-1].id

    def _set(self, arena: Arena, row: int, mission: np.void) -> None:
        world, random, (floor, marker) = arena.worlds[row], arena.random(row), arena.survey(row)
        agent, *pedestrians = world.replicants
        for _ in range(_START_TRIES):
            start = bring_on(agent, floor.starts, floor, random)
            if goal := self._choose_goal(agent, start, floor, random):
                break
        else:
            raise ImpossibleTaskError(
                f"the scene has no place more than {2 * self._radius:g} m from a start"
                + (", and in sight of it," if self._in_sight else "")
                + " that the body can get to"
            )
        if self._in_sight:
            bearing = math.atan2(goal[1] - start[1], goal[0] - start[0])
            agent.teleport(
                start, math.remainder(bearing + random.uniform(-_IN_VIEW, _IN_VIEW), math.tau)
            )
        world._body(marker).position = mission["goal"] = goal
        mission["radius"], plans(arena)[row] = self._radius, goal
        _start_crowd(pedestrians, start, floor, random)

    def _choose_goal(
        self, agent: BaseReplicant, start: Point, floor: Floor, random: np.random.Generator
    ) -> Point | None:
        goals = [goal for goal in floor.goals if not self._in_sight or _can_see(agent, goal)]
        distances = [math.dist(start, goal) for goal in goals]
        # The furthest may have no route, so the nearer ones are a last resort.
        for share in (_FAR, 0.0):
            least = max(share * max(distances, default=0), 2 * self._radius)
            far = [
                goal for goal, distance in zip(goals, distances, strict=True) if distance > least
            ]
            if goal := next(drawn(random, far, floor.has_route), None):
                return goal
        return None

    def update(self, arena: Arena, mask: NDArray[np.bool_]) -> None:
        super().update(arena, mask)
        begun = arena._episodes["steps"] == 0
        np.copyto(arena.memory("shortest"), self._missions(arena)["distance"], where=begun)

    def _word(self, arena: Arena, row: int, agent: int) -> str:
        room = arena.survey(row)[0].room_at(plans(arena)[row])
        return "Go to the pink marker" + (f" in the {room.replace('_', ' ')}." if room else ".")

    def shortest_path(self, arena: Arena, row: int) -> float:
        return float(arena.memory("shortest")[row]) - self._radius


def _can_see(agent: BaseReplicant, goal: Point) -> bool:
    eye = agent.position + (0, 0, 1.2)
    offset = np.add(goal, (0, 0, 1.0)) - eye
    distance = float(np.linalg.norm(offset))
    return distance > 0.5 and agent.world.raycast(eye, offset, distance, ignore=agent) is None


def _start_crowd(
    pedestrians: list[BaseReplicant], start: Point, floor: Floor, random: np.random.Generator
) -> None:
    if not pedestrians:
        return
    free = floor.standing[np.linalg.norm(floor.standing - start, axis=1) > _CLEAR_OF_AGENT]
    for done, pedestrian in enumerate(pedestrians):
        if len(free) == 0:
            raise ImpossibleTaskError(
                f"the floor has room for about {done} pedestrians, not {len(pedestrians)}"
            )
        place = free[random.integers(len(free))]
        free = free[np.linalg.norm(free - place, axis=1) > _PERSONAL_SPACE]
        pedestrian.teleport(place, random.uniform(-math.pi, math.pi))
    for pedestrian in pedestrians:
        waypoints = [
            floor.goals[index] for index in random.integers(len(floor.goals), size=_WAYPOINTS)
        ]
        pedestrian.patrol(waypoints, speed=random.uniform(0.7, 1.2), pause=random.uniform(0, 1))
