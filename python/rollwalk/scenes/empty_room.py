"""One empty rectangular room."""

import numpy as np

from rollwalk import _checks
from rollwalk.scenes.floors import FLOOR_THICKNESS
from rollwalk.scenes.materials import CREAM, HARD_FLOOR_RESISTANCE, PINE
from rollwalk.scenes.start import choose_start
from rollwalk.world import Room, World

_WALL_THICKNESS = 0.2
_SHORTEST, _LONGEST = 0.1, 1000.0


def room(
    width: float,
    depth: float,
    height: float = 2.5,
    *,
    rolling_resistance: float = HARD_FLOOR_RESISTANCE,
    dt: float = 0.01,
) -> World:
    """Returns a world with a floor and four walls, open to the sky.

    The inside is `width` metres along X and `depth` along Y, centred on the origin, with the floor
    at z = 0. `world.start` is the free place nearest the centre, or the centre itself in a room too
    small for a wheelchair to move a metre.
    """
    width, depth = _length("width", width), _length("depth", depth)
    height = _length("height", height)
    world = World(dt=dt)
    outer_width, outer_depth = width + 2 * _WALL_THICKNESS, depth + 2 * _WALL_THICKNESS
    world.add_box(
        (outer_width, outer_depth, FLOOR_THICKNESS),
        position=(0, 0, -FLOOR_THICKNESS / 2),
        motion="static",
        name="floor",
        category="floor",
        color=PINE,
        texture="planks",
        rolling_resistance=rolling_resistance,
    )
    x, y = (width + _WALL_THICKNESS) / 2, (depth + _WALL_THICKNESS) / 2
    for name, size, centre in (
        ("east_wall", (_WALL_THICKNESS, depth), (x, 0.0)),
        ("north_wall", (outer_width, _WALL_THICKNESS), (0.0, y)),
        ("west_wall", (_WALL_THICKNESS, depth), (-x, 0.0)),
        ("south_wall", (outer_width, _WALL_THICKNESS), (0.0, -y)),
    ):
        world.add_box(
            (*size, height),
            position=(*centre, height / 2),
            motion="static",
            name=name,
            category="wall",
            color=CREAM,
        )
    corners = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * (width / 2, depth / 2)
    world.rooms = [Room("room", corners)]
    choose_start(world, near=(0.0, 0.0), heading=0.0)
    return world


def _length(name: str, value: object) -> float:
    return _checks.number(value, name, _SHORTEST, _LONGEST, "metres")
