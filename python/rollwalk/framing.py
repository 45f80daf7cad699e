"""Where to put a camera so that it shows a whole scene."""

from __future__ import annotations

import itertools
import math
from typing import TYPE_CHECKING

import numpy as np

from rollwalk._types import Floats

if TYPE_CHECKING:
    from rollwalk.world import World

_CUT_ABOVE_FLOOR = 1.3
_FILL = 0.94  # of the view's width or height
_ROUND_A_PERSON = np.array([[-0.7, -0.7, 0.0], [0.7, 0.7, 1.0]])
_BROAD = 12.0  # metres; out of doors, a flat body that is wider is only ground


def natural_cutaway(world: World) -> float | None:
    """A height that clears tables and counters, if there are rooms to see into."""
    if not world.rooms:
        return None
    floors = [float(body.bounds[1, 2]) for body in world.bodies if body.category == "floor"]
    # A room that is one mesh may have no floor of its own.
    lowest = min((float(body.bounds[0, 2]) for body in world.bodies), default=0.0)
    return max(floors, default=lowest) + _CUT_ABOVE_FLOOR


def outline(world: World, cutaway: float | None) -> Floats:
    """Points (N, 3) that hold all that is worth seeing below a height."""
    top = math.inf if cutaway is None else cutaway
    boxes = [body.bounds for body in world.bodies if body.bounds[0, 2] < top]
    ground = [box for box in boxes if _is_ground(box)]
    if not world.rooms:
        boxes = [box for box in boxes if not _is_ground(box)]
    boxes = [np.minimum(box, (math.inf, math.inf, top)) for box in boxes]
    boxes += [it.position + _ROUND_A_PERSON * (1, 1, it.ability.height) for it in world.replicants]
    boxes = boxes or ground or [_ROUND_A_PERSON]
    return np.array([corner for box in boxes for corner in itertools.product(*box.T)])


def _is_ground(box: Floats) -> bool:
    width, depth, height = box[1] - box[0]
    return bool(min(width, depth) > _BROAD and height < 0.1 * min(width, depth))


def direction(heading: float, elevation: float) -> Floats:
    """A unit vector (3,)."""
    level = math.cos(elevation)
    return np.array([level * math.cos(heading), level * math.sin(heading), math.sin(elevation)])


def fit(
    points: Floats, bearing: float, elevation: float, fov: float, aspect: float
) -> tuple[Floats, Floats]:
    """Where to put a camera, and where to aim it, for points (N, 3) to fill its view."""
    back, right = direction(bearing, elevation), direction(bearing + math.pi / 2, 0.0)
    axes = np.array([right, np.cross(back, right), back])
    local = points @ axes.T
    slopes = _FILL * math.tan(fov / 2) * np.array([aspect, 1.0])
    # Each edge of the view is pushed in until it meets a point.
    high = (local[:, :2] + slopes * local[:, 2:]).max(axis=0)
    low = (local[:, :2] - slopes * local[:, 2:]).min(axis=0)
    distance = ((high - low) / 2 / slopes).max()
    position = np.array([*(high + low) / 2, distance]) @ axes
    return position, position - back * max(distance - local[:, 2].mean(), 1.0)
