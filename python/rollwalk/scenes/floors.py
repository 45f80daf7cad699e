"""Floors and ceilings: a room's outline, covered with boxes."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, pairwise

import numpy as np
import shapely
from shapely import affinity

from rollwalk.rotations import from_heading
from rollwalk.scenes.materials import WHITE, Color
from rollwalk.scenes.plan import Point, RoomPlan
from rollwalk.shapes import Box
from rollwalk.world import World

FLOOR_THICKNESS = 0.2
_CEILING_THICKNESS = 0.02
# Neighbouring slabs overlap, so that no ray or wheel finds a crack between them.
_OVERLAP = 0.001
# Boxes follow a slanted edge in steps, small enough for the wall to hide them.
_STEP = 0.025
_MOST_STEPS = 200
_INSET = 1e-4
_MOST_SHAPES = 4096  # of a body

# Lowest x and y, then highest x and y.
Rectangle = tuple[float, float, float, float]


def add_floor(world: World, room: RoomPlan, ceiling: float | None) -> None:
    """Adds a room's floor at its level, and at the given height a ceiling that only shows."""
    heading = main_direction(room.outline)
    rectangles = _rectangles(room, heading)
    rotation = from_heading(heading)
    world.add_compound(
        [_box(it, -FLOOR_THICKNESS, room.level, room.flooring.color) for it in rectangles],
        position=(0, 0, 0),
        rotation=rotation,
        motion="static",
        name=room.key,
        category="floor",
        rolling_resistance=room.flooring.rolling_resistance,
        texture=room.flooring.texture,
    )
    if ceiling is None:
        return
    panels = [
        replace(_box(part, 0, _CEILING_THICKNESS, WHITE), solid=False, visible="from_below")
        for part in rectangles
    ]
    world.add_compound(
        panels,
        position=(0, 0, ceiling),
        rotation=rotation,
        motion="static",
        name=f"{room.key}_ceiling",
        category="ceiling",
    )


def _rectangles(room: RoomPlan, heading: float) -> list[Rectangle]:
    """Returns what covers a room, in the frame that has that heading."""
    xs, ys = (sorted(set(values)) for values in zip(*room.outline, strict=True))
    if len(room.outline) == 4 and len(xs) == len(ys) == 2:
        return [(xs[0], ys[0] + _INSET, xs[1], ys[1] - _INSET)]  # as below, in far less time
    upright = affinity.rotate(room.polygon, -heading, origin=(0, 0), use_radians=True)
    # A vast, rounded room takes larger steps, which then show outside its walls.
    for step in (_STEP, 4 * _STEP, 16 * _STEP, 1000 * _STEP):
        if len(rectangles := list(islice(cover(upright, step), _MOST_SHAPES + 1))) <= _MOST_SHAPES:
            break
    return rectangles


def main_direction(outline: Sequence[Point]) -> float:
    """Returns the heading of the longest edge, to within a quarter turn."""
    start, end = max(pairwise([*outline, outline[0]]), key=lambda edge: math.dist(*edge))
    return math.remainder(math.atan2(end[1] - start[1], end[0] - start[0]), math.pi / 2)


def cover(polygon: shapely.Polygon, step: float = _STEP) -> Iterator[Rectangle]:
    """Yields rectangles that cover the polygon: exactly, if its edges follow the axes."""
    corners = shapely.get_coordinates(polygon.simplify(1e-4))
    for band in _bands(polygon, np.unique(corners[:, 1].round(4)).tolist()):
        low_x, low_y, high_x, high_y = band.bounds
        overshoot = (high_x - low_x) - band.area / (high_y - low_y)
        steps = min(math.ceil(min(2 * overshoot, high_y - low_y) / step), _MOST_STEPS)
        levels = np.linspace(low_y, high_y, max(steps, 1) + 1).tolist()
        yield from (strip.bounds for strip in _bands(band, levels))


def _bands(polygon: shapely.Polygon, levels: list[float]) -> Iterator[shapely.Polygon]:
    """Yields the connected pieces of the polygon between each two values of y."""
    low_x, _, high_x, _ = polygon.bounds
    for low, high in pairwise(levels):
        # The inset drops the slivers that rounding leaves along an edge lying on a level.
        window = shapely.box(low_x, low + _INSET, high_x, high - _INSET)
        for part in shapely.get_parts(polygon.intersection(window)):
            if isinstance(part, shapely.Polygon) and part.area > 1e-8:
                yield part


def _box(rectangle: Rectangle, bottom: float, top: float, color: Color) -> Box:
    low_x, low_y, high_x, high_y = rectangle
    return Box(
        (high_x - low_x + _OVERLAP, high_y - low_y + _OVERLAP, top - bottom),
        position=((low_x + high_x) / 2, (low_y + high_y) / 2, (bottom + top) / 2),
        color=color,
    )
