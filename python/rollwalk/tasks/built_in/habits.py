"""What a scripted person means to do in Navigate and Fetch.

It is a function of the parts `body`, `goal`, `guide` and `ranges` of an observation, with no plan
and no memory, and it is smooth but for the grip. So it recovers from a slip, and a policy that
sees those parts can learn it. Arrays have a row for each world, and are in the replicant's frame.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Rows: TypeAlias = NDArray[Any]

RAYS, RAY_RANGE = 32, 3.0
_ANGLES = np.linspace(0, 2 * np.pi, RAYS, endpoint=False)

# Metres a second, radians a second, and the latter for each radian off course.
_CRUISE, _TURN, _STEERING = 0.8, 1.3, 2.5

# Within this many metres of the body, an obstacle pushes it back and turns its nose away.
_WARY, _PUSH, _SWERVE = 0.2, 0.35, 3.0

# Near a thing, it keeps that this many radians to its right, and loses this share of its wariness.
_ASIDE, _BOLDNESS = 0.3, 0.7

# From a thing to the wrist that takes it: back towards the body, and up. Then the height over the
# mat that a load's middle is brought to, and how much higher either goes until it is over its aim.
_SHORT, _ABOVE, _LANDING, _HOVER = 0.08, 0.08, 0.03, 0.2

# Places in `body` and in `goal`.
_WRIST, _IS_CLOSED = slice(16, 19), 25
_THING, _IS_HELD, _MAT = slice(0, 3), 5, slice(8, 11)


class Build(NamedTuple):
    """Of a body, in metres.

    Attributes:
        nose: From above it is a capsule, from its origin to this far ahead.
        radius: Of that.
        resting: Where its right wrist waits.
        carrying: Where that holds a load, which is then clear of any table.
        closeness: How much nearer than a chair it goes to a thing.
    """

    nose: float
    radius: float
    resting: tuple[float, float, float]
    carrying: tuple[float, float, float]
    closeness: float


CHAIR = Build(0.45, 0.33, (0.3, -0.17, 0.95), (0.3, -0.17, 1.15), 0.0)
WALKER = Build(0.0, 0.25, (0.2, -0.17, 1.15), (0.25, -0.17, 1.25), 0.2)


class Intent(NamedTuple):
    """The base's velocity, the right wrist's place (rows, 3) and grip, and where the eyes look."""

    forward: Rows
    turn: Rows
    wrist: Rows
    grips: Rows
    sight: Rows


def navigate(build: Build, parts: Mapping[str, Rows]) -> Intent:
    """Follows the guide, and keeps clear of what is near."""
    count = len(parts["guide"])
    forward, turn = _drive(build, parts, np.ones(count), np.zeros(count))
    marker = np.hstack([parts["goal"][:, :2], np.ones((count, 1))])
    return Intent(forward, turn, np.tile(build.resting, (count, 1)), np.zeros(count, bool), marker)


def fetch(build: Build, parts: Mapping[str, Rows]) -> Intent:
    """Goes to the object or, with that in hand, to the mat; and reaches out as it comes near."""
    body, goal = parts["body"], parts["goal"]
    thing, mat, wrist = goal[:, _THING], goal[:, _MAT], body[:, _WRIST]
    holds = goal[:, _IS_HELD] > 0.5
    aim = _either(holds, mat, thing)
    # What is near as the crow flies may be beyond a wall.
    distance = np.maximum(_level(aim), parts["guide"][:, 2] - 0.2) + build.closeness
    grasp = thing + (0, 0, _ABOVE) - _SHORT * _toward(thing)
    miss = _either(holds, mat + (0, 0, _LANDING) - thing, grasp - wrist)
    is_placed = ~holds & (_level(mat - thing) < 0.17) & (np.abs(mat - thing)[:, 2] < 0.2)
    is_there = (_level(miss) < 0.11) & (miss[:, 2] > np.where(holds, -0.05, -0.1))
    # A hand that has closed on nothing, or on the wrong thing, opens and tries again.
    grips = np.where(holds, ~is_there, is_there & ~is_placed & (body[:, _IS_CLOSED] < 0.5))
    urge = _ramp(distance, 0.5, 1.35) * _ramp(_level(miss), 0.04, 0.15) * ~is_placed
    forward, turn = _drive(build, parts, urge, _ramp(distance, 1.8, 1.3))
    home = _either(holds, np.array(build.carrying), np.array(build.resting))
    target = _reach(home, wrist + miss, _level(miss), aim[:, 2], distance)
    return Intent(forward, turn, _either(is_placed, wrist + (0, 0, 0.03), target), grips, aim)


def _reach(home: Rows, end: Rows, gap: Rows, height: Rows, distance: Rows) -> Rows:
    """As the base comes near, the wrist rises above the table, goes out, and comes down."""
    raised, over = home.copy(), end.copy()
    raised[:, 2] += np.maximum(height + 0.25 - home[:, 2], 0) * _ramp(distance, 2.0, 1.5)
    over[:, 2] += _HOVER * _ramp(gap, 0.09, 0.3)
    target: Rows = raised + (over - raised) * _ramp(distance, 1.6, 1.25)[:, np.newaxis]
    return target


def _drive(build: Build, parts: Mapping[str, Rows], urge: Rows, near: Rows) -> tuple[Rows, Rows]:
    """`urge` is from 0 to 1, as is how `near` it is to a thing."""
    bearing = np.arctan2(parts["guide"][:, 1], parts["guide"][:, 0]) + _ASIDE * near
    forward = _CRUISE * urge * _ramp(np.abs(bearing), 1.2, 0.2)
    turn = _TURN * np.tanh(_STEERING / _TURN * bearing) * np.sqrt(urge)
    x, y = (RAY_RANGE * parts["ranges"] * part(_ANGLES) for part in (np.cos, np.sin))
    along = np.clip(x, 0, build.nose)
    apart = np.maximum(np.hypot(x - along, y), 1e-3)
    weights = _ramp(apart - build.radius, _WARY, 0.0) ** 2
    wariness = np.sqrt(urge) * (1 - _BOLDNESS * near) / np.maximum(weights.sum(axis=1), 1)
    # How fast a metre forward, and a radian to the left, would close on each obstacle.
    by_going, by_turning = (x - along) / apart, along * y / apart
    # A nose that cannot swing round the way that it should has to be backed out first.
    snag = np.maximum(turn[:, np.newaxis] * by_turning, 0)
    back = _PUSH * by_going + _ramp(np.abs(bearing), 0.8, 1.4)[:, np.newaxis] * snag
    turn = turn - _SWERVE * wariness * (weights * by_turning).sum(axis=1)
    return forward - wariness * (weights * back).sum(axis=1), np.clip(turn, -_TURN, _TURN)


def _ramp(value: Rows, start: float, end: float) -> Rows:
    """From 0 at `start` to 1 at `end`."""
    share: Rows = np.minimum(np.maximum((value - start) / (end - start), 0), 1)
    return share


def _either(which: Rows, first: Rows, second: Rows) -> Rows:
    return np.where(which[:, np.newaxis], first, second)


def _level(vectors: Rows) -> Rows:
    lengths: Rows = np.hypot(vectors[:, 0], vectors[:, 1])
    return lengths


def _toward(points: Rows) -> Rows:
    directions: Rows = points * (1, 1, 0) / np.maximum(_level(points), 1e-3)[:, np.newaxis]
    return directions
