"""Takes a room from the plan to rectangles that can be furnished, and its furniture back again."""

import math
from collections.abc import Iterable, Sequence
from itertools import pairwise

import shapely

from rollwalk.scenes.doorways import Doorway
from rollwalk.scenes.floor_space import FloorSpace, Rect, Run
from rollwalk.scenes.floors import cover, main_direction
from rollwalk.scenes.leaves import THICKNESS
from rollwalk.scenes.plan import Opening, Point, RoomPlan

# From the middle of a wall to the back of the furniture, in millimetres.
INSET = 52
_LANDING = 1550
# Beside the handle, on the side that a door is pulled from: for a walker, and for a chair.
_LATCH_SIDE = (80, 460)
_SLANT_STEP = 0.15


class RoomFrame:
    """A room's own axes, which follow its longest wall. Lengths in it are whole millimetres."""

    def __init__(self, room: RoomPlan) -> None:
        self.room = room
        self.heading = main_direction(room.outline)
        self._cosine, self._sine = math.cos(self.heading), math.sin(self.heading)

    def to_world(self, x: float, y: float) -> Point:
        """Returns a point of this frame in the world, in metres."""
        cosine, sine = self._cosine, self._sine
        return ((x * cosine - y * sine) / 1000, (x * sine + y * cosine) / 1000)

    def empty_space(
        self, route: int, ways: Sequence[Doorway], windows: Sequence[Opening]
    ) -> FloorSpace:
        """Returns the bare room, with the floor before each of its doors kept clear."""
        corners = [self._from_world(point) for point in self.room.outline]
        west, south, east, north = _around(corners)
        bounds = (west + INSET, south + INSET, east - INSET, north - INSET)
        space = FloorSpace(bounds, list(_runs(corners)), route)
        if len(corners) != 4 or len(space.runs) != 4:
            space.solids += _outside(corners, bounds)
        for window in windows:
            west, south, east, north = self._box((window.start, window.end))
            space.hung.append((west - 200, south - 200, east + 200, north + 200))
        for way in ways:
            if way.lower is self.room and way.run > 0.1:
                space.solids.append(self._before(way, 0, round(way.run * 1000) + 20, 50))
            if way.swings_into is self.room:
                self._stand_leaves(space, way)
        for way in ways:
            self._keep_clear(space, way)
        return space

    def _stand_leaves(self, space: FloorSpace, way: Doorway) -> None:
        """Routes go round an open leaf. In a slanted wall, the floor kept clear for it must do."""
        for leaf in way.leaves:
            swing = self._box(leaf.area((-0.15, leaf.width + 0.05), (0, leaf.reach + 0.05)))
            space.hung.append(swing)
            space.clear.append(_clipped(swing, space.bounds))
            west, south, east, north = self._box(leaf.area((-THICKNESS, -0.002), (0, leaf.reach)))
            if min(east - west, north - south) < 50:
                space.solids.append((west, south, east, north))

    def _box(self, corners: Iterable[Point]) -> Rect:
        return _around(map(self._from_world, corners))

    def _keep_clear(self, space: FloorSpace, way: Doorway) -> None:
        """Leaves a landing at each end of a ramp, and elsewhere room for a door to swing."""
        width, roomy = round(way.width * 1000), space.route >= 900
        near = max(round(way.run * 1000) + 20 if way.lower is self.room else 0, INSET)
        depth = _LANDING if roomy and way.rise else 1300 if roomy else 900
        beside = max((depth if roomy else space.route) - width + 1, 160) // 2
        space.hung.append(self._before(way, 0, 200, 100))
        place = _clipped(self._before(way, near, near + depth, beside), space.bounds)
        if way.swings_into is self.room:
            # It is pulled open from beside its handle.
            latch = _LATCH_SIDE[roomy] if len(way.leaves) == 1 else -2
            along = (0.001, max(width + latch, space.route + 2) / 1000)
            place = self._box(
                way.leaves[0].area(along, (0.003, (_LANDING if roomy else depth) / 1000))
            )
            space.hung.append(place)
        space.clear.append(place)
        space.is_cramped |= not space.is_free(place)
        # By a slanted wall or an inside corner, the route begins at the nearest free square.
        for shift in range(0, 1500, 100):
            if space.is_free(place):
                space.clear.append(place)
                break
            far = near + shift + space.route
            place = self._before(way, far - space.route, far, (space.route - width + 1) // 2)
            x, y = (
                (place[0] + place[2] - space.route) // 2,
                (place[1] + place[3] - space.route) // 2,
            )
            place = (x, y, x + space.route, y + space.route)
        space.waiting.append(place)

    def _before(self, way: Doorway, near: int, far: int, beside: int) -> Rect:
        """Returns the box round the floor from `near` to `far` inside a doorway, and beside it."""
        x, y = self._from_world(way.middle)
        sign = 1 if way.lower is self.room else -1
        cosine, sine = (sign * turn(way.heading - self.heading) for turn in (math.cos, math.sin))
        half = round(way.width * 500) + beside
        return _around(
            (round(x + out * cosine - side * sine), round(y + out * sine + side * cosine))
            for out in (near, far)
            for side in (-half, half)
        )

    def _from_world(self, point: Point) -> tuple[int, int]:
        x, y, cosine, sine = point[0] * 1000, point[1] * 1000, self._cosine, self._sine
        return (round(x * cosine + y * sine), round(y * cosine - x * sine))


def _around(points: Iterable[tuple[int, int]]) -> Rect:
    xs, ys = zip(*points, strict=True)
    return (min(xs), min(ys), max(xs), max(ys))


def _clipped(rect: Rect, to: Rect) -> Rect:
    return (max(rect[0], to[0]), max(rect[1], to[1]), min(rect[2], to[2]), min(rect[3], to[3]))


def _runs(corners: Sequence[tuple[int, int]]) -> Iterable[Run]:
    """Yields the edges of an anticlockwise outline that follow an axis, give or take rounding."""
    for start, end in pairwise([*corners, corners[0]]):
        for axis in (0, 1):
            if abs(start[1 - axis] - end[1 - axis]) <= 1:
                sign = 1 if (end[axis] > start[axis]) != bool(axis) else -1
                at = sign * max(sign * start[1 - axis], sign * end[1 - axis]) + sign * INSET
                low, high = sorted((start[axis], end[axis]))
                yield Run(axis, at, sign, low + INSET, high - INSET)


def _outside(corners: Sequence[tuple[int, int]], bounds: Rect) -> list[Rect]:
    """Returns rectangles that cover whatever within the bounds is not the room's floor."""
    outline = shapely.Polygon([(x / 1000, y / 1000) for x, y in corners])
    inside = outline.buffer(-(INSET - 1) / 1000, join_style="mitre")
    low_x, low_y, high_x, high_y = (edge / 1000 for edge in bounds)
    rest = shapely.box(low_x, low_y, high_x, high_y).difference(inside)
    return sorted(
        (round(west * 1000), round(south * 1000), round(east * 1000), round(north * 1000))
        for part in shapely.get_parts(rest)
        if part.area > 1e-6
        for west, south, east, north in cover(part, _SLANT_STEP)
    )
