"""Straight runs between places where a body can turn on the spot.

The benchmark's tours are made of these, so that no change to rollwalk's planner alters its work.
"""

import heapq
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from rollwalk.scenes.plan import Point
from rollwalk.scenes.start import (
    CHAIR_AHEAD,
    CHAIR_BEHIND,
    CHAIR_HALF_WIDTH,
    CHAIR_TURNING_RADIUS,
    column,
    lane,
    places_in,
)
from rollwalk.shapes import Shape
from rollwalk.world import World


@dataclass(frozen=True)
class Footprint:
    """The room that a body needs about its origin, and how finely to search for it, in metres."""

    behind: float
    ahead: float
    half_width: float
    turning_radius: float
    spacing: float
    longest_run: float


CHAIR = Footprint(CHAIR_BEHIND, CHAIR_AHEAD, CHAIR_HALF_WIDTH, CHAIR_TURNING_RADIUS, 0.07, 2.6)
WALKER = Footprint(0.3, 0.3, 0.3, 0.33, 0.2, 1.2)

_OPEN_SPACING = 0.4
# A turn is worth a detour of this many metres.
_TURN_COST = 0.1


class Roadmap:
    """Where a footprint can go in the world as it stands."""

    def __init__(self, world: World, footprint: Footprint):
        self._world = world
        self.footprint = footprint
        rooms = [shapely.Polygon(room.polygon) for room in world.rooms]
        self._floor = shapely.union_all(rooms)
        shapely.prepare(self._floor)
        inner = self._floor.buffer(-footprint.turning_radius)
        self.places = [place for room in rooms for place in self._survey(room.intersection(inner))]

    def _survey(self, area: BaseGeometry) -> Iterator[Point]:
        """Yields turning places: a few in the open, and many where they only just fit."""
        radius, spacing = self.footprint.turning_radius, self.footprint.spacing
        yield from filter(self.can_turn, places_in(area, 0.0, _OPEN_SPACING))
        for place in filter(self.can_turn, places_in(area, 0.0, spacing)):
            if not self.is_free(column(place, radius + spacing)):
                yield place

    def is_free(self, shape: Shape) -> bool:
        """Says whether a shape touches nothing."""
        return len(self._world.overlap(shape)) == 0

    def can_turn(self, place: Point) -> bool:
        """Says whether the body can turn right round at a place."""
        on_floor = bool(shapely.contains_xy(self._floor, *place))
        return on_floor and self.is_free(column(place, self.footprint.turning_radius))

    def can_run(self, start: Point, end: Point) -> bool:
        """Says whether the body can go straight from one place to another."""
        heading = math.atan2(end[1] - start[1], end[0] - start[0])
        ahead = math.dist(start, end) + self.footprint.ahead
        return self.is_free(lane(start, heading, 0.0, ahead, self.footprint.half_width))

    def route(self, start: Point, is_goal: Callable[[Point], bool]) -> list[Point] | None:
        """Returns the waypoints to the nearest place that is a goal, or None if there is no way."""
        if not any(is_goal(place) for place in self.places):
            return None
        path = next((path for path in self._explore(start) if is_goal(path[-1])), None)
        return None if path is None else self._straighten(path)

    def _explore(self, start: Point) -> Iterator[list[Point]]:
        """Yields a path to each place in reach, nearest first."""
        places = [start, *self.places]
        coordinates = np.array(places)
        paths: dict[int, list[Point]] = {}
        waiting = np.ones(len(places), dtype=bool)
        queue = [(0.0, 0, 0)]
        while queue:
            cost, index, parent = heapq.heappop(queue)
            # A run is tested only when it would be used, as most never are.
            if index in paths or (index and not self.can_run(places[parent], places[index])):
                continue
            paths[index] = [*paths.get(parent, []), places[index]]
            waiting[index] = False
            yield paths[index]
            lengths = np.linalg.norm(coordinates - coordinates[index], axis=1)
            for other in np.flatnonzero(waiting & (lengths < self.footprint.longest_run)).tolist():
                heapq.heappush(queue, (cost + float(lengths[other]) + _TURN_COST, other, index))

    def _straighten(self, path: list[Point]) -> list[Point]:
        """Returns the path without its start, or any corner that can be cut."""
        waypoints, index = [], 0
        while index < len(path) - 1:
            later = range(len(path) - 1, index + 1, -1)
            index = next((end for end in later if self.can_run(path[index], path[end])), index + 1)
            waypoints.append(path[index])
        return waypoints
