"""A building as drawn on paper. Lengths are in metres, and walls are lines without thickness."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Literal

import shapely

from rollwalk.scenes.materials import Color, Flooring

Point = tuple[float, float]


@dataclass(frozen=True)
class RoomPlan:
    """A room. `key` names its floor's body and `name` is what `world.rooms` calls it.

    Its floor is `level` above z = 0.
    """

    key: str
    name: str
    outline: Sequence[Point]
    flooring: Flooring
    level: float = 0.0

    @cached_property
    def polygon(self) -> shapely.Polygon:
        """The outline, which may be concave."""
        return shapely.Polygon(self.outline)


@dataclass(frozen=True)
class WallFace:
    """One side of a wall, seen from the room with the key `room`, or from outside if None.

    An `empty` face marks an open-plan side, where nothing is built.
    """

    name: str
    start: Point
    end: Point
    height: float
    room: str | None
    color: Color
    empty: bool = False


@dataclass(frozen=True)
class Opening:
    """A hole in whatever wall runs from `start` to `end`, between two heights.

    A "doorway" is open, a "door" is shut and a "window" is glazed. A doorway between two rooms
    that has an `openness`, from 0 to 1, has leaves that stand so far open.
    """

    name: str
    kind: Literal["doorway", "door", "window"]
    start: Point
    end: Point
    bottom: float = 0.0
    top: float = 2.1
    openness: float | None = None
    locked: bool = False


@dataclass(frozen=True)
class Plan:
    """One storey. A wall reaches `lining` into each room beside it, and `cladding` outdoors."""

    rooms: Sequence[RoomPlan]
    faces: Sequence[WallFace]
    openings: Sequence[Opening]
    lining: float = 0.05
    cladding: float = 0.1


def faces_around(room: RoomPlan, height: float, color: Color) -> list[WallFace]:
    """Returns a wall face for each edge of a room."""
    corners = [*room.outline, room.outline[0]]
    return [
        WallFace(f"{room.name}_wall_{number}", start, end, height, room.key, color)
        for number, (start, end) in enumerate(pairwise(corners), start=1)
    ]
