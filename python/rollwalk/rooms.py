"""The named areas of a scene, and which of them something is in."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely

from rollwalk._types import Floats

# A wall, and what is set in it, may have its middle this far outside a room.
_WALL = 0.15


@dataclass(frozen=True, eq=False)
class Room:
    """A named area of the floor. `polygon` (K, 2) is its outline, in metres."""

    name: str
    polygon: Floats


class Atlas:
    """A world's rooms, as they are now."""

    def __init__(self, rooms: Sequence[Room]) -> None:
        self.names = [room.name for room in rooms]
        self.areas = np.array([shapely.Polygon(room.polygon) for room in rooms], dtype=object)

    def around(self, point: Floats, within: float = _WALL) -> list[str]:
        """The rooms that are near a point, seen from above: nearest first, or else in order."""
        distances = shapely.distance(self.areas, shapely.Point(point[0], point[1])).round(4)
        order = np.argsort(distances, kind="stable").tolist()
        return [self.names[index] for index in order if distances[index] <= within]

    def room_of(self, category: str, bounds: Floats) -> str | None:
        """The room that holds the middle of a body's box."""
        middle = (bounds[0] + bounds[1]) / 2
        if category in ("floor", "ceiling") and self.names:
            # The middle of an L-shaped floor may be in the next room.
            misfits = np.abs(shapely.bounds(self.areas) - bounds[:, :2].ravel()).max(axis=1)
            if misfits.min() < _WALL:
                return self.names[int(misfits.argmin())]
        return next(iter(self.around(middle)), None)
