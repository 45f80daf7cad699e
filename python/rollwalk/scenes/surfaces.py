"""Finds a free, level place on or in any body, by casting rays at it."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from rollwalk import rotations
from rollwalk._dice import Dice
from rollwalk._types import Floats, Vector
from rollwalk.body import Body
from rollwalk.shapes import Shape

_DOWN = (0.0, 0.0, -1.0)
_LEVEL = 0.995  # the cosine of the steepest slope that things are put on
_MOST_LINES = 12  # to each side of the middle
_FINEST = 0.012
_HANDY_HEIGHT = 0.8
_FROM_THE_EDGE = 0.15
_CORNERS = np.array([(x, y, 0) for x in (-1, 1) for y in (-1, 1)])
_SIDES = np.array([(1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0)])


def find_place(
    support: Body,
    size: Vector,
    rotation: Floats,
    shapes: Sequence[Shape],
    inside: bool,
    near: Floats | None,
    dice: Dice | None,
) -> Floats | None:
    """Returns where the middle of a thing can go. `shapes` are its solid ones, already turned.

    The place is the nearest to `near`, or any that `dice` choose, or else the handiest.
    """
    world, points = support.world, np.array(list(_level_points(support, near))).reshape(-1, 3)
    if not len(points):
        return None
    ordered = points[_order(support, points, near, dice)]
    corners = rotations.rotate(rotation, _CORNERS * np.array(size))
    # It may overhang a surface that is smaller than itself, if its middle is well supported.
    for spread in (0.5, 0.2):
        for point in ordered:
            if all(_bears(support, point + spread * corner) for corner in corners):
                middle = point + np.array([0, 0, size[2] / 2])
                lifted = middle + np.array([0, 0, 0.001])
                placed = (replace(it, position=lifted + it.position) for it in shapes)
                walls = _walls_round(support, point + np.array([0, 0, size[2] / 3]))
                is_shut_in = walls == 4 and _hits(support, lifted, (0, 0, 1))
                suits = walls >= 3 if inside else not is_shut_in
                if suits and not any(world.overlap(shape) for shape in placed):
                    return np.asarray(middle)
    return None


def _level_points(support: Body, near: Floats | None) -> Iterator[Floats]:
    """Yields points on each of its upward faces, on a grid that follows its heading."""
    low, high = support.bounds
    middle, half = (low + high) / 2, (high - low) / 2
    axes = rotations.to_matrix(rotations.from_heading(rotations.heading_of(support.rotation)))[
        :2, :2
    ]
    reaches = np.abs(axes.T) @ half[:2]
    counts = np.minimum(reaches // _FINEST, _MOST_LINES)
    xs, ys = (
        np.arange(-n, n + 1) * reach / (n + 0.5) for n, reach in zip(counts, reaches, strict=True)
    )
    grid = middle[:2] + np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2) @ axes.T
    top, height = float(high[2]) + 0.01, float(high[2] - low[2]) + 0.02
    for x, y in grid.tolist() + ([] if near is None else [near[:2].tolist()]):
        for position, normal in _crossings(support, (x, y, top), _DOWN, height):
            if normal[2] > _LEVEL:
                yield position


def _crossings(
    support: Body, origin: Vector, direction: Vector, length: float
) -> Iterator[tuple[Floats, Floats]]:
    """Yields each point and normal at which a ray enters the body, whatever else is in the way."""
    while length > 0 and (hit := support._core.raycast(origin, direction, length, 0)):
        id, distance, position, normal, _ = hit
        if id == support.id:
            yield position, normal
        origin = [at + 0.001 * way for at, way in zip(position.tolist(), direction, strict=True)]
        length -= distance + 0.001


def _hits(support: Body, origin: Floats, direction: Vector) -> bool:
    length = math.dist(*support.bounds)
    return next(_crossings(support, origin, direction, length), None) is not None


def _walls_round(support: Body, point: Floats) -> int:
    return sum(_hits(support, point, side) for side in rotations.rotate(support.rotation, _SIDES))


def _bears(support: Body, point: Floats) -> bool:
    hit = support._core.raycast(point + np.array([0, 0, 0.004]), _DOWN, 0.008, 0)
    return hit is not None and hit[0] == support.id


def _order(support: Body, points: Floats, near: Floats | None, dice: Dice | None) -> list[int]:
    """Broad surfaces come before narrow ones, such as a sofa's seat before its arms."""
    if near is not None:
        gaps = np.linalg.norm(points - near, axis=1).tolist()
        return sorted(range(len(points)), key=gaps.__getitem__)
    levels = np.round(points[:, 2] - support.bounds[0, 2], 2).tolist()
    areas = Counter(levels)
    narrow = [areas[level] < max(areas.values()) / 2 for level in levels]
    if dice is not None:
        return sorted(dice.shuffled(range(len(points))), key=narrow.__getitem__)
    heading = rotations.from_heading(-rotations.heading_of(support.rotation))
    flat = rotations.rotate(heading, points)[:, :2]
    wish = (flat.min(axis=0) + flat.max(axis=0)) / 2
    if support.category != "floor":
        wish[0] = max(wish[0], flat[:, 0].max() - _FROM_THE_EDGE)
    distances = np.linalg.norm(flat - wish, axis=1).round(4).tolist()
    return sorted(
        range(len(points)),
        key=lambda index: (narrow[index], abs(levels[index] - _HANDY_HEIGHT), distances[index]),
    )
