"""Works out a plan's walls: pairs up their faces, joins their corners and places their holes."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import numpy as np
import shapely

from rollwalk.scenes.materials import CREAM, Color
from rollwalk.scenes.plan import Opening, Plan, Point, RoomPlan, WallFace

# Ends closer than this are one corner, and an end this close to a face lies on it.
TOLERANCE = 0.01
_PROBE = 0.05


@dataclass
class Side:
    """The layer of a wall on one side of its line, running on past each end by `overhang`."""

    room: str | None
    color: Color
    thickness: float
    level: float
    overhang: list[float] = field(default_factory=lambda: [0.0, 0.0])


@dataclass(frozen=True)
class Hole:
    """An opening's stretch of one wall, measured from the wall's start."""

    opening: Opening
    near: float
    far: float


@dataclass
class Wall:
    """A straight wall between two corners. `margin` is how much of each end other walls cover."""

    name: str
    start: Point
    end: Point
    height: float
    left: Side
    right: Side
    empty: bool
    margin: list[float] = field(default_factory=lambda: [0.0, 0.0])
    holes: list[Hole] = field(default_factory=list)

    @property
    def length(self) -> float:
        """The distance between its corners."""
        return math.dist(self.start, self.end)

    @property
    def heading(self) -> float:
        """The direction from start to end."""
        return math.atan2(self.end[1] - self.start[1], self.end[0] - self.start[0])

    @property
    def exterior(self) -> bool:
        """Whether one side has no room, and so no floor."""
        return self.left.room is None or self.right.room is None

    def point_at(self, distance: float) -> Point:
        """Returns the point on its line that far from its start."""
        (x, y), (end_x, end_y), part = self.start, self.end, distance / self.length
        return (x + (end_x - x) * part, y + (end_y - y) * part)


def lay_out(plan: Plan) -> list[Wall]:
    """Returns each wall of the plan once, leaving out the open sides between rooms."""
    segments = _segments(plan.faces)
    probes = [_beside(*ends, offset) for ends in segments for offset in (_PROBE, -_PROBE)]
    found = _near([room.polygon for room in plan.rooms], _points(probes), 0.0)
    rooms = [plan.rooms[min(indices)] if indices else None for indices in found]
    walls = [
        _wall(plan, rooms[2 * index : 2 * index + 2], *ends, faces)
        for index, (ends, faces) in enumerate(segments.items())
    ]
    walls = [wall for wall in walls if wall.exterior or not wall.empty]
    _join_corners(walls)
    if plan.openings:
        nearby = _near(_lines(walls), _lines(plan.openings), 2 * TOLERANCE)
        for opening, indices in zip(plan.openings, nearby, strict=True):
            for index in indices:
                _cut(walls[index], opening)
    return walls


def _points(points: Sequence[Point]) -> Any:
    return shapely.points(np.reshape(points, (-1, 2)))


def _lines(lines: Sequence[Wall | WallFace | Opening]) -> Any:
    return shapely.linestrings(np.reshape([(line.start, line.end) for line in lines], (-1, 2, 2)))


def _near(shapes: Any, places: Any, within: float) -> list[list[int]]:
    """Returns the indices of the shapes near each place. One query for all is much the fastest."""
    found: list[list[int]] = [[] for _ in places]
    for place, shape in shapely.STRtree(shapes).query(places, "dwithin", within).T.tolist():
        found[place].append(shape)
    return found


def _segments(faces: Sequence[WallFace]) -> dict[tuple[Point, Point], list[WallFace]]:
    """Splits the faces at every corner that lies on them, and groups those that then coincide."""
    ends = list(dict.fromkeys(end for face in faces for end in (face.start, face.end)))
    points = _points(ends)
    corners = [ends[min(indices)] for indices in _near(points, points, TOLERANCE)]
    segments = defaultdict(list)
    for face, touching in zip(faces, _near(points, _lines(faces), TOLERANCE), strict=True):
        stops = {(math.dist(face.start, corners[index]), corners[index]) for index in touching}
        for (_, first), (_, second) in pairwise(sorted(stops)):
            segments[min(first, second), max(first, second)].append(face)
    return segments


def _wall(
    plan: Plan, rooms: Sequence[RoomPlan | None], start: Point, end: Point, faces: list[WallFace]
) -> Wall:
    sides = [_side(plan, room, faces) for room in rooms]
    # A long face may span several walls, so the shortest one's name is the most specific.
    named = min(
        faces, key=lambda face: (face.room is None, round(math.dist(face.start, face.end), 2))
    )
    height = max(face.height for face in faces)
    empty = any(face.empty for face in faces)
    return Wall(named.name, start, end, height, sides[0], sides[1], empty)


def _beside(start: Point, end: Point, offset: float) -> Point:
    """Returns the point `offset` to the left of a segment's middle."""
    scale = offset / math.dist(start, end)
    return (
        (start[0] + end[0]) / 2 - (end[1] - start[1]) * scale,
        (start[1] + end[1]) / 2 + (end[0] - start[0]) * scale,
    )


def _side(plan: Plan, room: RoomPlan | None, faces: list[WallFace]) -> Side:
    key = room.key if room else None
    color = next((face.color for face in faces if face.room == key), CREAM)
    return Side(key, color, plan.lining if room else plan.cladding, room.level if room else 0.0)


@dataclass(frozen=True)
class _Spoke:
    """A wall as seen from one of its corners, looking along it."""

    heading: float
    wall: Wall
    end: int
    left: Side
    right: Side


def _spokes(walls: list[Wall]) -> Iterator[list[_Spoke]]:
    """Yields the walls that meet at each corner, in anticlockwise order."""
    corners = defaultdict(list)
    for wall in walls:
        corners[wall.start].append(_Spoke(wall.heading, wall, 0, wall.left, wall.right))
        corners[wall.end].append(_Spoke(wall.heading + math.pi, wall, 1, wall.right, wall.left))
    for spokes in corners.values():
        yield sorted(spokes, key=lambda spoke: spoke.heading % math.tau)


def _join_corners(walls: list[Wall]) -> None:
    """Mitres the outside of each corner, and notes what the inside covers."""
    for spokes in _spokes(walls):
        for first, second in pairwise([*spokes, spokes[0]]):
            angle = (second.heading - first.heading) % math.tau
            if angle > math.pi:
                slope = min(math.tan((angle - math.pi) / 2), 1.0)
                first.left.overhang[first.end] = first.left.thickness * slope
                second.right.overhang[second.end] = second.right.thickness * slope
            elif 0 < angle < 0.75 * math.pi and first.left.room is not None:
                first.wall.margin[first.end] = second.right.thickness
                second.wall.margin[second.end] = first.left.thickness


def span_along(wall: Wall, start: Point, end: Point) -> tuple[float, float] | None:
    """Returns how far along a wall's line two points are, least first, if both lie on it."""
    cosine, sine = math.cos(wall.heading), math.sin(wall.heading)
    offsets = [(x - wall.start[0], y - wall.start[1]) for x, y in (start, end)]
    if any(abs(y * cosine - x * sine) > 2 * TOLERANCE for x, y in offsets):
        return None
    near, far = sorted(x * cosine + y * sine for x, y in offsets)
    return near, far


def _cut(wall: Wall, opening: Opening) -> None:
    """Gives the wall whatever part of the opening runs along it."""
    if (span := span_along(wall, opening.start, opening.end)) is None:
        return
    near, far = span
    if near > -TOLERANCE and far < wall.length + TOLERANCE:
        # A hole hard against a corner slides clear of the other wall's thickness.
        slide = max(wall.margin[0] - near, 0) - max(far + wall.margin[1] - wall.length, 0)
        near, far = near + slide, far + slide
    near, far = max(near, 0), min(far, wall.length)
    if far - near > 2 * TOLERANCE and opening.bottom < wall.height - TOLERANCE:
        wall.holes.append(Hole(opening, near, far))
