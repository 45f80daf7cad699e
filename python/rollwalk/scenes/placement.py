"""Fits objects read from a file to the room round them, using what their positions give away."""

import math
from dataclasses import replace

import numpy as np
import shapely

from rollwalk.rotations import heading_of
from rollwalk.scenes.fittings import COUNTER_DEPTH
from rollwalk.scenes.furnishing import Item, box_in_frame_of
from rollwalk.scenes.plan import Plan

_REACH = 10.0
_DOOR_APPROACH = 0.3
_THICKEST_HUNG = 0.15
# Furniture whose depth is told by the wall that it backs on to, if one is near.
_BACKED = {
    "bed",
    "desk",
    "dresser",
    "fridge",
    "shelving_unit",
    "sink",
    "sofa",
    "toilet",
    "tv_stand",
}


class Surroundings:
    """The rooms and doorways of a plan, for measuring the space round an object."""

    def __init__(self, plan: Plan):
        self._lining = plan.lining
        self._rooms = shapely.STRtree([room.polygon for room in plan.rooms])
        doorways = [opening for opening in plan.openings if opening.kind == "doorway"]
        lines = [shapely.LineString([opening.start, opening.end]) for opening in doorways]
        self._doorways = [line.buffer(_DOOR_APPROACH, cap_style="flat") for line in lines]

    def fit(self, item: Item) -> Item:
        """Returns the item with a guessed size refined, and clear of the wall if it hangs there."""
        found = self._rooms.query(shapely.Point(item.position[:2]), "intersects")
        if len(found):
            walls = self._rooms.geometries[found.min()].exterior
            if not item.measured:
                item = self._resized(item, walls)
            item = self._hung(item, walls)
            if item.variant == "either":
                item = replace(item, variant=_arm_side(item, walls))
        return replace(item, variant="left") if item.variant == "either" else item

    def _resized(self, item: Item, walls: shapely.Geometry) -> Item:
        depth, width, height = item.size
        behind = _distance(item, math.pi, walls) - self._lining
        off_floor = item.position[2] > 1.25 * height or item.position[2] < 0.005
        if off_floor or (behind < 0.1 and item.position[2] > 0.75 * height):
            return replace(item, size=(min(depth, max(2 * behind, 0.03)), width, height))
        if item.category in _BACKED and behind < 0.8 * depth:
            depth = 2 * behind
        limits = [walls, *self._doorways]
        ahead, left, right = (
            _distance(item, turn, *limits) - self._lining for turn in (0, math.pi / 2, -math.pi / 2)
        )
        depth = max(min(depth, 2 * behind, 2 * ahead), 0.4 * item.size[0])
        width = max(min(width, 2 * left, 2 * right), 0.4 * width)
        for child in item.children:
            centre, half = box_in_frame_of(item, child)
            reach = np.abs(centre) + np.minimum(half, 0.06) + 0.02
            depth = max(depth, min(2 * float(reach[0]), 2 * item.size[0]))
            width = max(width, min(2 * float(reach[1]), 2 * item.size[1]))
        # What stands on the floor has its centre at half its height.
        return replace(item, size=(depth, width, 2 * item.position[2]))

    def _hung(self, item: Item, walls: shapely.Geometry) -> Item:
        depth, _, height = item.size
        if not item.fixed or depth > _THICKEST_HUNG or item.position[2] < height / 2 + 0.05:
            return item
        buried = max(self._lining + depth / 2 - _distance(item, math.pi, walls), 0.0)
        heading = heading_of(item.rotation)
        x, y, z = item.position
        position = (x + buried * math.cos(heading), y + buried * math.sin(heading), z)
        return replace(item, position=position)


def _distance(item: Item, turn: float, *obstacles: shapely.Geometry) -> float:
    """Returns how far it is from an item's centre to an obstacle, `turn` to the left of ahead."""
    heading = heading_of(item.rotation) + turn
    x, y, _ = item.position
    end = (x + _REACH * math.cos(heading), y + _REACH * math.sin(heading))
    hits = shapely.get_coordinates(
        shapely.intersection(shapely.LineString([(x, y), end]), obstacles)
    )
    return float(np.linalg.norm(hits - (x, y), axis=1).min(initial=_REACH))


def _arm_side(counter: Item, walls: shapely.Geometry) -> str:
    """Says where an L-shaped counter's arm is: under its children, or else along a wall."""
    centres = [box_in_frame_of(counter, child)[0] for child in counter.children]
    votes = sum(np.sign(y) for x, y, _ in centres if x > COUNTER_DEPTH - counter.size[0] / 2)
    if votes:
        return "left" if votes > 0 else "right"
    left, right = (_distance(counter, turn, walls) for turn in (math.pi / 2, -math.pi / 2))
    return "left" if left <= right else "right"
