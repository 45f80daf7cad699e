"""Finds a place where either replicant can be put down and set off."""

import math
from collections.abc import Iterator
from itertools import chain

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from rollwalk.rotations import from_heading
from rollwalk.scenes.plan import Point
from rollwalk.shapes import Box, Cylinder
from rollwalk.world import World

# The default wheelchair about its origin, with a few centimetres to spare. The walker fits inside.
CHAIR_BEHIND = 0.35
CHAIR_AHEAD = 0.79
CHAIR_HALF_WIDTH = 0.37
CHAIR_TURNING_RADIUS = 0.81

_CLEAR_AHEAD = 1.0
_LOWEST, _HIGHEST = 0.015, 1.85
_SPACING = 0.15
_MOST_PLACES_PER_ROOM = 1500
_TURNS = [eighths * math.pi / 4 for eighths in (0, 2, -2, 4, 1, -1, 3, -3)]


def column(place: Point, radius: float) -> Cylinder:
    """Returns the space that a person takes up within `radius` of a place on the floor."""
    return Cylinder(radius, _HIGHEST - _LOWEST, position=(*place, (_LOWEST + _HIGHEST) / 2))


def lane(place: Point, heading: float, behind: float, ahead: float, half_width: float) -> Box:
    """Returns the space that a person sweeps along a straight line through a place."""
    middle = (ahead - behind) / 2
    x, y = place[0] + middle * math.cos(heading), place[1] + middle * math.sin(heading)
    size = (behind + ahead, 2 * half_width, _HIGHEST - _LOWEST)
    return Box(size, position=(x, y, (_LOWEST + _HIGHEST) / 2), rotation=from_heading(heading))


def places_in(area: BaseGeometry, margin: float, spacing: float) -> list[Point]:
    """Returns a grid over an area, `margin` clear of its edge. A vast area gets a coarser grid."""
    inner = area.buffer(-margin)
    if inner.is_empty:
        return []
    low_x, low_y, high_x, high_y = inner.bounds
    width, depth = high_x - low_x, high_y - low_y
    spacing = max(spacing, math.sqrt(width * depth / _MOST_PLACES_PER_ROOM))
    # The grid is centred, so that it runs down the middle of a corridor.
    x, y = np.meshgrid(
        (low_x + high_x) / 2 + _steps(width / 2, spacing),
        (low_y + high_y) / 2 + _steps(depth / 2, spacing),
    )
    inside = shapely.contains_xy(inner, x, y)
    return list(zip(x[inside].tolist(), y[inside].tolist(), strict=True))


def _steps(reach: float, spacing: float) -> NDArray[np.float64]:
    count = min(int(reach / spacing), _MOST_PLACES_PER_ROOM)
    return np.arange(-count, count + 1, dtype=np.float64) * spacing


def choose_start(world: World, near: Point, heading: float) -> bool:
    """Sets `world.start` as close to the wish as it can, and says whether it found a free place.

    It prefers a place where the chair can also turn round. With no free place, the wish stands.
    """
    floor = shapely.union_all([shapely.Polygon(room.polygon) for room in world.rooms])
    shapely.prepare(floor)
    roomy = (
        place
        for place in _nearest_first(world, floor, near, CHAIR_TURNING_RADIUS)
        if not world.overlap(column(place, CHAIR_TURNING_RADIUS))
    )
    narrow = (
        place
        for place in _nearest_first(world, floor, near, CHAIR_BEHIND)
        if not world.overlap(column(place, CHAIR_BEHIND))
    )
    for place in chain(roomy, narrow):
        for turn in _TURNS:
            if _can_set_off(world, floor, place, heading + turn):
                world.start = (np.array([*place, 0.0]), math.remainder(heading + turn, math.tau))
                return True
    world.start = (np.array([*near, 0.0]), heading)
    return False


def _nearest_first(
    world: World, floor: shapely.Geometry, near: Point, margin: float
) -> Iterator[Point]:
    if shapely.contains(floor, shapely.Point(near).buffer(margin)):
        yield near
    rooms = [shapely.Polygon(room.polygon) for room in world.rooms]
    places = [place for room in rooms for place in places_in(room, margin, _SPACING)]
    yield from sorted(places, key=lambda place: math.dist(place, near))


def _can_set_off(world: World, floor: shapely.Geometry, place: Point, heading: float) -> bool:
    ahead = CHAIR_AHEAD + _CLEAR_AHEAD
    end = (place[0] + ahead * math.cos(heading), place[1] + ahead * math.sin(heading))
    if not shapely.contains_xy(floor, *end):
        return False
    return not world.overlap(lane(place, heading, CHAIR_BEHIND, ahead, CHAIR_HALF_WIDTH))
