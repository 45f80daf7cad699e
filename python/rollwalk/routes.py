"""What the planner answers: routes, the barriers that close them, and places."""

from __future__ import annotations

import enum
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias, get_args

import numpy as np

from rollwalk import _checks
from rollwalk._types import Floats

__all__ = ["Barrier", "Route"]

# In the core's order.
BarrierKind: TypeAlias = Literal[
    "gap", "step", "slope", "obstacle", "no_ground", "turn", "no_room", "reach", "too_large", "door"
]
Seed: TypeAlias = int | np.random.Generator | None
Inquiry: TypeAlias = tuple[int, bool, bool, float]

# A place counts as one to turn in, and is offered as a random one, with this much to spare.
_LEAST_ROOM = 0.02
_COMFORTABLE_ROOM = 0.05
_MOST_PLACES = 10_000_000


class Question(enum.IntEnum):
    """The core's kinds of inquiry."""

    route = 0
    distance = 1
    clearance = 2
    places = 3

    def asking(self, dynamic: bool, replicants: bool = False, limit: float = 0.0) -> Inquiry:
        """What the core is given."""
        return self, _checks.flag(dynamic, "dynamic"), _checks.flag(replicants, "replicants"), limit


@dataclass(frozen=True, eq=False)
class Barrier:
    """What closes a route to one replicant. `World.barriers` holds `scenes.Barrier`s instead.

    Attributes:
        kind: "gap", "step", "slope", "obstacle", "no_ground", "turn", "no_room", "reach",
            "too_large" or "door".
        position: Where it is (3,), in the world.
        measure: Metres of a gap's width, a step's height or an unreachable thing's height, or a
            slope's gradient; otherwise 0.
        limit: The body's own width, highest step or steepest gradient; otherwise 0.
        ids: Of the things that make it, if any.
        reason: All that in words, as `navigate_to` gives it.
    """

    kind: BarrierKind
    position: Floats
    measure: float
    limit: float
    ids: tuple[int, ...]
    reason: str


@dataclass(frozen=True, eq=False)
class Route:
    """A plan, or why there is none. It is true if there is one.

    Attributes:
        places: Rows (N, 4) of x, y, z and heading, from the start, at most 0.05 m apart. A turn
            on the spot repeats its position. With no route there are none.
        length: Metres over the ground, with any reversing. With no route it is infinite.
        barrier: None if there is a route.
    """

    places: Floats
    length: float
    barrier: Barrier | None

    @property
    def reason(self) -> str:
        """Why there is no route, in words. It is empty otherwise."""
        return "" if self.barrier is None else self.barrier.reason

    def __bool__(self) -> bool:
        return self.barrier is None

    def __repr__(self) -> str:
        return f"<Route of {self.length:.2f} m>" if self else f"<No route: {self.reason}>"


def route_from(answer: tuple[Any, ...]) -> Route:
    """Wraps the core's answer."""
    places, length, (kind, position, measure, limit, ids, reason) = answer
    if kind == 0:
        return Route(places, length, None)
    name = get_args(BarrierKind)[kind - 1]
    things = tuple(dict.fromkeys(filter(None, ids)))
    return Route(places, length, Barrier(name, position, measure, limit, things, reason))


def can_turn(sites: Floats) -> np.ndarray[Any, np.dtype[np.bool_]]:
    """Which of the core's rows (x, y, z, heading, room, turning room) have room for a full turn."""
    return sites[:, 5] >= _LEAST_ROOM


def places_among(sites: Floats, turning: bool) -> Floats:
    """The places (N, 4) of those rows."""
    return np.ascontiguousarray(sites[can_turn(sites) if turning else slice(None), :4])


def checked_count(count: int) -> int:
    """Refuses a count of places that cannot be given."""
    number = _checks.whole_number(count, "count", _MOST_PLACES)
    if number < 0:
        raise ValueError(f"count must be 0 or more, not {number}")
    return number


def sample(sites: Floats, count: int, random: np.random.Generator, turning: bool) -> Floats:
    """Places (count, 4) drawn evenly from those rows, each afresh."""
    places = places_among(sites[sites[:, 4] >= _COMFORTABLE_ROOM], turning)
    if len(places) == 0:
        what = "turn round in" if turning else "stop in"
        raise ValueError(f"the replicant can get to no place that it has room to {what}")
    return places[random.integers(len(places), size=count)]
