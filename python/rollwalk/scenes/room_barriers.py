"""Measures a furnished room against the accessibility figures."""

from collections.abc import Iterator, Sequence

import numpy as np

from rollwalk import barriers
from rollwalk.barriers import Barrier
from rollwalk.scenes.floor_space import TURNING_SQUARE, FloorSpace
from rollwalk.scenes.furnishing import Item
from rollwalk.scenes.furniture import APRON
from rollwalk.scenes.room_frame import INSET, RoomFrame

# Of the search for the largest circle, in millimetres: over the whole room, then round the best.
_COARSE, _FINE = 40, 2
_MOST_POINTS = 120


def barriers_in(frame: RoomFrame, space: FloorSpace, items: Sequence[Item]) -> Iterator[Barrier]:
    """Yields each figure that the room or something in it misses."""
    room = frame.room

    def barrier(
        kind: str, body: str, at: Sequence[float], measured: float, limit: float
    ) -> Barrier:
        position = (round(at[0], 4), round(at[1], 4), round(at[2], 4))
        return Barrier(kind, room.name, body, position, round(measured, 4), limit)

    if not space.network or space.network[0][2] - space.network[0][0] < TURNING_SQUARE:
        x, y, diameter = _largest_circle(space)
        at = (*frame.to_world(x, y), room.level)
        if diameter < barriers.TURNING_CIRCLE:
            yield barrier("no_turning_space", room.key, at, diameter, barriers.TURNING_CIRCLE)
        if diameter < barriers.ROUTE_WIDTH:
            yield barrier("narrow_route", room.key, at, diameter, barriers.ROUTE_WIDTH)
    for item in (each for parent in items for each in (parent, *parent.children)):
        middle, half = item.position[2] - room.level, item.size[2] / 2
        if item.category in ("dining_table", "desk") and item.variant == "apron":
            clear = item.size[2] - APRON
            yield barrier("no_knee_room", item.name, item.position, clear, barriers.KNEE_ROOM)
        elif item.category == "sink" and item.variant == "cupboard":
            yield barrier("no_knee_room", item.name, item.position, 0.0, barriers.KNEE_ROOM)
        elif not item.fixed and middle - half > 0.01 and middle > barriers.HIGHEST_REACH:
            yield barrier("out_of_reach", item.name, item.position, middle, barriers.HIGHEST_REACH)


def _largest_circle(space: FloorSpace) -> tuple[int, int, float]:
    """Returns the centre of the largest clear circle on the floor, and its diameter in metres."""
    west, south, east, north = space.bounds
    step = max(_COARSE, max(east - west, north - south) // _MOST_POINTS)
    x, y, _ = _clearest(space, (west, south, east, north), step)
    x, y, radius = _clearest(
        space, (x - step, y - step, x + step, y + step), _FINE * step // _COARSE
    )
    return x, y, max(2 * radius / 1000, 0.0)


def _clearest(space: FloorSpace, area: Sequence[int], step: int) -> tuple[int, int, float]:
    xs, ys = (
        np.arange(area[i], max(area[i], area[i + 2]) + 1, step, dtype=np.int64) for i in (0, 1)
    )
    west, south, east, north = space.bounds
    to_face = INSET - 50
    x_room = np.maximum(np.minimum(xs - west, east - xs) + to_face, 0)
    y_room = np.maximum(np.minimum(ys - south, north - ys) + to_face, 0)
    squares = np.minimum.outer(x_room**2, y_room**2)
    for west, south, east, north in space.solids:
        x_gap = np.maximum(np.maximum(west - xs, xs - east), 0)
        y_gap = np.maximum(np.maximum(south - ys, ys - north), 0)
        np.minimum(squares, np.add.outer(x_gap**2, y_gap**2), out=squares)
    column, row = divmod(int(squares.argmax()), len(ys))
    return int(xs[column]), int(ys[row]), float(squares[column, row]) ** 0.5
