"""Hangs the doors of a furnished house, whose file does not say which way they swing."""

import math
from collections.abc import Sequence

import shapely
from shapely.geometry.base import BaseGeometry

from rollwalk.scenes.leaves import OPEN, Leaf, add_leaf, leaves_between
from rollwalk.scenes.walls import Hole, Wall
from rollwalk.world import World

# A leaf is tried at these angles. At the last it lies back along its wall, but for its handle.
_STEP, _STEPS = math.pi / 36, 35
# In metres: the least hole that has a leaf, and the floor that other doorways keep.
_SMALLEST = 0.2
_DOORSTEP = 0.7


def add_leaves(world: World, walls: Sequence[Wall]) -> None:
    """Each hangs where it opens furthest, and its limit is where it would meet something."""
    holes = [
        (wall, hole)
        for wall in walls
        for hole in wall.holes
        if hole.opening.kind == "doorway" and not wall.exterior
    ]
    lines = [
        shapely.LineString([wall.point_at(it.near), wall.point_at(it.far)]) for wall, it in holes
    ]
    tree = shapely.STRtree(lines)
    for index, (wall, hole) in enumerate(holes):
        opening = hole.opening
        size = min(hole.far - hole.near, min(opening.top, wall.height) - opening.bottom)
        if opening.openness is None or size < _SMALLEST:
            continue
        near = [lines[it] for it in tree.query(lines[index], "dwithin", 3.0) if it != index]
        doorsteps = shapely.MultiLineString(near).buffer(_DOORSTEP, cap_style="flat")
        choices = [
            [(leaf, _free_angle(world, leaf, doorsteps)) for leaf in leaves]
            for leaves in _hangings(wall, hole)
        ]
        for leaf, free in min(choices, key=lambda choice: _nuisance(world, choice)):
            limit = max(free, OPEN)
            angle = min(opening.openness * limit, free)
            add_leaf(world, leaf, angle, limit=limit, locked=opening.locked)


def _hangings(wall: Wall, hole: Hole) -> list[list[Leaf]]:
    ends = wall.point_at(hole.near), wall.point_at(hole.far)
    name, heights = (
        f"{hole.opening.name}_leaf",
        (hole.opening.bottom, min(hole.opening.top, wall.height)),
    )
    return [
        leaves_between(name, ends[first], ends[1 - first], sign * (1 - 2 * first), face, *heights)
        for sign, face in ((1, wall.left.thickness), (-1, wall.right.thickness))
        for first in (0, 1)
    ]


def _free_angle(world: World, leaf: Leaf, doorsteps: BaseGeometry) -> float:
    """Past a right angle, it also stops short of standing before another doorway."""
    # Shut, it is within touching distance of its own frame.
    near = world.overlap(leaf.box())
    for step in range(1, _STEPS + 1):
        box = leaf.box(step * _STEP)
        screens = (
            step * _STEP > OPEN
            and doorsteps.distance(shapely.Point(box.position[:2])) < leaf.width / 2
        )
        if screens or set(world.overlap(box)).difference(near):
            return (step - 1) * _STEP
    return _STEPS * _STEP


def _nuisance(world: World, choice: list[tuple[Leaf, float]]) -> tuple[float, float]:
    """How far short of a right angle they open, and the floor that is lost behind them."""
    short = lost = 0.0
    for leaf, free in choice:
        short += max(OPEN - free, 0.0)
        # It stands out from its own wall, unless there is something just behind it.
        behind = (-math.cos(leaf.heading), -math.sin(leaf.heading), 0.0)
        hit = world.raycast((*leaf.point(0, leaf.reach / 2), leaf.floor + 0.4), behind, 2.0)
        lost += leaf.width * math.sin(free) * (hit.distance if hit else 2.0)
    return round(short, 3), lost
