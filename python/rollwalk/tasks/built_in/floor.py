"""Where a body can go in a scene, and what it can reach from there."""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from rollwalk import _core
from rollwalk._types import Floats
from rollwalk.body import Body
from rollwalk.replicant import BaseReplicant
from rollwalk.tasks.task import ImpossibleTaskError

Point = tuple[float, float, float]
_Item = TypeVar("_Item")

# Metres along the floor from the start, beyond which a scene is not used.
_RANGE = 40.0
_TURNING_MARGIN = 0.05
_MOST_PLACES = 48
_ENOUGH_SPOTS, _MOST_SPOTS = 6, 24
_SPOT_TRIES = 10_000
_SPOT = np.dtype([("position", np.float32, 3), ("support", np.int32)])
ON_THE_FLOOR = (-0.01, 0.01)
_OUT_OF_THE_WAY = 0.15
# Nobody leaves things on the first of these, nor on the second while there are other surfaces.
_UNFIT = {"toilet", "stove", "sink", "bathtub", "shower"}
_UNLIKELY = {"bed", "sofa", "arm_chair", "dog_bed"}


@dataclass(frozen=True, eq=False)
class Spot:
    """A free, level place on something fixed."""

    position: Point
    support: Body  # in the survey's own world

    @functools.cached_property
    def words(self) -> str:
        """Such as "the desk in the study"."""
        room = self.support.world.room_at(self.position)
        kind = self.support.category or self.support.name or "surface"
        return (f"the {kind}" + (f" in the {room}" if room else "")).replace("_", " ")


class Floor:
    """A survey for one replicant. Routes are slow to check, so each is checked when first needed.

    Attributes:
        standing: Every place (N, 3) where it has room to spare, 0.1 m apart.
        starts: Some of those, where it can turn on the spot.
        goals: Some of those, spread over the scene.
    """

    def __init__(self, replicant: BaseReplicant, state: bytes, seed: int) -> None:
        self._replicant, self._world, self._state = replicant, replicant.world, state
        self._random = np.random.default_rng(seed)
        self._stands: dict[tuple[Point, int], Point | None] = {}
        self._distances: dict[tuple[Point, Point], float] = {}
        self._rooms: dict[Point, str | None] = {}
        self.refusal = ""
        found = np.frombuffer(
            _core.standing_places(self._world._core, replicant.id, _RANGE), np.float32
        )
        found = found.reshape(-1, 4)
        self.standing: Floats = found[:, :3].astype(np.float64)
        self.starts = self._some(self.standing[found[:, 3] >= _TURNING_MARGIN])
        is_cramped = found[:, 3] < _TURNING_MARGIN
        self._edges = self.standing[is_cramped] if is_cramped.any() else self.standing
        self.goals = self._some(self.standing)
        if not self.starts:
            raise ImpossibleTaskError(
                "from the scene's start, there is no floor on which the body has room to turn round"
            )

    def _some(self, places: Floats) -> list[Point]:
        chosen = self._random.permutation(len(places))[:_MOST_PLACES]
        return [(x, y, z) for x, y, z in places[chosen].tolist()]

    def room_at(self, place: Point) -> str | None:
        """The name of the room, which is slow to look up."""
        if place not in self._rooms:
            self._rooms[place] = self._world.room_at(place)
        return self._rooms[place]

    def has_route(self, place: Point) -> bool:
        """From the scene's start, and so from any other place that has one."""
        return self._stand(place, None) is not None

    def stand_for(self, spot: Spot, body: Body) -> Point | None:
        """Where it would stop to pick up one of the scene's bodies from a spot, if anywhere."""
        return self._stand(spot.position, body)

    def _stand(self, place: Point, body: Body | None) -> Point | None:
        key = place, 0 if body is None else body.id
        if key not in self._stands:
            self._world.restore(self._state)
            if body is not None:
                set_down(body, place)
            route = self._replicant.plan_route(body or place, replicants=False, arm="right")
            x, y, z = route.places[-1, :3].tolist() if route else place
            self._stands[key] = (x, y, z) if route else None
            self.refusal = self.refusal if route else route.reason
        return self._stands[key]

    def tour(
        self,
        start: Point,
        stops: Sequence[Point],
        first: Point | None = None,
        last: Point | None = None,
    ) -> float:
        """The least metres along the floor that take in the stops, in any order."""
        ends = [start] + ([first] if first else []), [last] if last else []
        return min(
            sum(itertools.starmap(self._distance, itertools.pairwise([*ends[0], *order, *ends[1]])))
            for order in itertools.permutations(stops)
        )

    def _distance(self, start: Point, end: Point) -> float:
        if (start, end) not in self._distances:
            self._world.restore(self._state)
            length = _core.floor_distance(self._world._core, self._replicant.id, (start, end))
            self._distances[start, end] = length if math.isfinite(length) else math.dist(start, end)
        return self._distances[start, end]

    def spots(self, heights: tuple[float, float], radius: float, support: int = 0) -> list[Spot]:
        """Some that are an arm's length from it, between two heights over its floor."""
        self._world.restore(self._state)
        places = self._edges[self._random.integers(len(self._edges), size=_SPOT_TRIES)]
        angles, ranges = self._random.uniform((0, 0.4), (math.tau, 0.85), (_SPOT_TRIES, 2)).T
        points = places[:, :2] + (ranges * [np.cos(angles), np.sin(angles)]).T
        search = (
            *heights,
            radius,
            support,
            np.hstack([places, points]).astype(np.float32).tobytes(),
        )
        found = np.frombuffer(
            _core.free_spots(self._world._core, self._replicant.id, search), _SPOT
        )
        spots = [
            Spot(tuple(position.tolist()), self._world._body(int(id))) for position, id in found
        ]
        spots = [spot for spot in spots if support or spot.support.category not in _UNFIT]
        likely = [spot for spot in spots if spot.support.category not in _UNLIKELY]
        spare = [spot for spot in spots if spot not in likely]
        return likely[:_MOST_SPOTS] + spare[: max(_ENOUGH_SPOTS - len(likely), 0)]

    def corners(self, radius: float, standing: Floats | None = None) -> list[Spot]:
        """Spots on the floor, where a thing would close no way between some standing places."""
        standing = self.standing if standing is None else standing
        return [
            spot
            for _ in range(3)
            for spot in self.spots(ON_THE_FLOOR, radius)
            if np.linalg.norm(standing - spot.position, axis=1).min() > radius + _OUT_OF_THE_WAY
        ]


def set_down(body: Body, place: Point) -> None:
    """Stands a body on a point."""
    body.position = np.add(place, (0, 0, body.position[2] - body.bounds[0, 2] + 0.001))


def drawn(
    random: np.random.Generator, items: Sequence[_Item], suits: Callable[[_Item], object]
) -> Iterator[_Item]:
    """Those that suit, in a random order. Each is tried only when it is asked for."""
    return (
        items[index] for index in random.permutation(len(items)).tolist() if suits(items[index])
    )
