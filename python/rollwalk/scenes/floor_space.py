"""Keeps account of a room's floor while it is furnished: what stands where, and what stays clear.

Everything is a rectangle in whole millimetres, so no rounding can tip a choice.
"""

from __future__ import annotations

import copy
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

# Lowest x and y, then highest x and y.
Rect = tuple[int, int, int, int]

# A few centimetres more than the default wheelchair needs to spin round, or to set off.
TURNING_SQUARE = 1660
_LANE_AHEAD, _LANE_HALF_WIDTH = 1850, 450
_MOST_SQUARES = 6
_MOST_JOINS = 3


@dataclass(frozen=True)
class Run:
    """A wall's face, along `axis` from `low` to `high`. The room lies on its side `sign`."""

    axis: int
    at: int
    sign: int
    low: int
    high: int

    def rect(self, local: Rect, offset: int = 0) -> Rect:
        """Places a rectangle whose x is along the wall from `offset`, and y out from it."""
        low, near, high, far = local
        if self.sign > 0:
            near, far = self.at + near, self.at + far
        else:
            near, far = self.at - far, self.at - near
        low, high = low + offset, high + offset
        return (near, low, far, high) if self.axis else (low, near, high, far)


def hits(rect: Rect, others: Iterable[Rect]) -> bool:
    """Whether it overlaps any of them. Touching is not overlapping."""
    west, south, east, north = rect
    for other in others:  # a generator would double the time to furnish a home
        if other[0] < east and west < other[2] and other[1] < north and south < other[3]:
            return True
    return False


def _clamped(value: int, low: int, high: int) -> int:
    """`low` wins if the limits cross. It takes a third of the time of `min` and `max`."""
    value = high if value > high else value
    return low if value < low else value


@dataclass
class FloorSpace:
    """One room, in its own frame.

    Attributes:
        bounds: Round all of its floor.
        runs: The walls that furniture can stand against.
        route: The width of the ways that are kept clear.
        solids: What stands on the floor, and any parts of `bounds` that are not in the room.
        clear: Where nothing may stand.
        hung: Where nothing may hang or stand tall: at windows, doors and what already does.
        waiting: Places to stand that no route leads to yet.
        network: Places and routes that are all joined up. The first is the room's hub.
        is_cramped: Whether something fixed, such as a ramp, stands before one of its doors.
        start: A free point, and the quarter turns to a heading with a metre clear ahead.
    """

    bounds: Rect
    runs: Sequence[Run]
    route: int
    solids: list[Rect] = field(default_factory=list)
    clear: list[Rect] = field(default_factory=list)
    hung: list[Rect] = field(default_factory=list)
    waiting: list[Rect] = field(default_factory=list)
    network: list[Rect] = field(default_factory=list)
    is_cramped: bool = False
    start: tuple[int, int, int] | None = None

    def copy(self) -> FloorSpace:
        """Returns one to try an arrangement in."""
        other = copy.copy(self)
        other.solids, other.clear, other.hung = self.solids[:], self.clear[:], self.hung[:]
        other.waiting, other.network = self.waiting[:], self.network[:]
        return other

    def is_free(self, rect: Rect) -> bool:
        """Whether it is all in the room, with nothing standing in it."""
        west, south, east, north = self.bounds
        inside = west <= rect[0] and south <= rect[1] and rect[2] <= east and rect[3] <= north
        return inside and not hits(rect, self.solids)

    def offsets(
        self, run: Run, width: int, needs: Iterable[tuple[Rect, Sequence[Rect]]]
    ) -> list[tuple[int, int]]:
        """Returns the ranges along a wall where each rectangle misses those that it must."""
        along, across, bounds = run.axis, 1 - run.axis, self.bounds
        first, last = run.low, run.high - width
        barred = []
        for local, obstacles in needs:
            rect = run.rect(local)
            near, far, low, high = rect[across], rect[across + 2], local[0], local[2]
            first, last = max(first, bounds[along] - low), min(last, bounds[along + 2] - high)
            if near < bounds[across] or far > bounds[across + 2] or first > last:
                return []
            barred += [
                (other[along] - high, other[along + 2] - low)
                for other in obstacles
                if other[across] < far and near < other[across + 2]
            ]
        free = []
        for low, high in sorted(barred):
            if first <= min(low, last):
                free.append((first, min(low, last)))
            first = max(first, high)
        return [*free, (first, last)] if first <= last else free

    def claim(self, solids: Sequence[Rect], places: Sequence[Rect], gaps: Sequence[Rect]) -> bool:
        """Takes the floor for some furniture, unless there is no way to its places to stand."""
        count = len(self.solids)
        self.solids += solids
        if not self.network:
            self.waiting += places
        elif (network := self._joined(self.network, places)) is not None:
            self.clear += network[len(self.network) :]
            self.network = network
        else:
            del self.solids[count:]
            return False
        self.clear += [*places, *gaps]
        return True

    def join_up(self, side: int, needs_start: bool) -> bool:
        """Keeps a square clear, with a route from it to every place that is waiting for one."""
        for hub in self._squares(side):
            lane = self._lane_from(hub) if needs_start else None
            network = self._joined([hub], self.waiting) if lane or not needs_start else None
            if network is not None:
                self.network, self.waiting = network, []
                self.clear += network
                if lane:
                    self.clear.append(lane[0])
                    self.start = (hub[0] + side // 2, hub[1] + side // 2, lane[1])
                return True
        return False

    def _squares(self, side: int) -> list[Rect]:
        """Returns a few free squares, those nearest to the waiting places first."""
        places = [self.bounds, *self.waiting]
        lines = []
        for axis in (0, 1):
            wish = sum(place[axis] + place[axis + 2] - side for place in places) // len(places) // 2
            low, high = self.bounds[axis], self.bounds[axis + 2] - side
            edges = {wish, low, high}
            edges.update(
                edge for rect in self.solids for edge in (rect[axis] - side, rect[axis + 2])
            )
            nearest = sorted(((edge - wish) ** 2, edge) for edge in edges if low <= edge <= high)
            # A slanted wall is many solids, and a few of their edges are enough.
            lines.append(nearest[:: len(nearest) // 24 + 1])
        squares = []
        for _, x, y in sorted((a + b, x, y) for a, x in lines[0] for b, y in lines[1]):
            if not hits(square := (x, y, x + side, y + side), self.solids):
                squares.append(square)
                if len(squares) == _MOST_SQUARES:
                    break
        return squares

    def _lane_from(self, hub: Rect) -> tuple[Rect, int] | None:
        x, y = (hub[0] + hub[2]) // 2, (hub[1] + hub[3]) // 2
        ahead, half = _LANE_AHEAD, _LANE_HALF_WIDTH
        lanes = [
            (x, y - half, x + ahead, y + half),
            (x - half, y, x + half, y + ahead),
            (x - ahead, y - half, x, y + half),
            (x - half, y - ahead, x + half, y),
        ]
        return next(((lane, turn) for turn, lane in enumerate(lanes) if self.is_free(lane)), None)

    def _joined(self, network: Sequence[Rect], places: Sequence[Rect]) -> list[Rect] | None:
        """Returns the network with the places and routes to them, or None if one has no route."""
        joined = list(network)
        for place in sorted(places, key=lambda place: self._ends(place, network[0])):
            legs = self._route(place, joined)
            if legs is None:
                return None
            joined += [place, *legs]
        return joined

    def _route(self, place: Rect, network: Sequence[Rect]) -> list[Rect] | None:
        """Returns a straight or L-shaped way from a place to one of the nearest in the network."""
        width = self.route
        for length, x, y, to_x, to_y in sorted(self._ends(place, to) for to in network)[
            :_MOST_JOINS
        ]:
            if length == 0:
                return []
            west, east = min(x, to_x), max(x, to_x) + width
            south, north = min(y, to_y), max(y, to_y) + width
            for row, column in ((y, to_x), (to_y, x)):
                legs = [(west, row, east, row + width), (column, south, column + width, north)]
                if not hits(legs[0], self.solids) and not hits(legs[1], self.solids):
                    return legs
        return None

    def _ends(self, place: Rect, other: Rect) -> tuple[int, int, int, int, int]:
        """Returns how far apart their nearest route-wide squares are, and those two corners."""
        width = self.route
        x = _clamped(other[0], place[0], place[2] - width)
        y = _clamped(other[1], place[1], place[3] - width)
        to_x = _clamped(x, other[0], other[2] - width)
        to_y = _clamped(y, other[1], other[3] - width)
        return (abs(x - to_x) + abs(y - to_y), x, y, to_x, to_y)
