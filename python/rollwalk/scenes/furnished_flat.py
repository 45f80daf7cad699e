"""The built-in flat: four furnished rooms that a wheelchair can get all round."""

import math
from dataclasses import replace

from rollwalk.rotations import from_heading
from rollwalk.scenes.building import add_building
from rollwalk.scenes.catalogue import KINDS
from rollwalk.scenes.furnishing import Item, add_item
from rollwalk.scenes.materials import (
    MUSTARD,
    NAVY,
    OAK,
    PINE,
    RED,
    SAGE,
    TEAL,
    TERRACOTTA,
    WALNUT,
    WHITE,
    Color,
    Flooring,
    boards,
    carpet,
    tiles,
)
from rollwalk.scenes.plan import Opening, Plan, Point, RoomPlan, faces_around
from rollwalk.scenes.sketch import Vector
from rollwalk.scenes.start import choose_start
from rollwalk.world import World

_EAST, _NORTH, _WEST, _SOUTH = 0.0, math.pi / 2, math.pi, -math.pi / 2
_CEILING = 2.6
_WORKTOP = 0.86


def flat(dt: float = 0.01) -> World:
    """Returns a world holding a furnished flat: living room, kitchen, bedroom and bathroom.

    It is 9.6 m by 8.2 m and level throughout. Every doorway is at least 1 m wide, every room has
    space for a wheelchair to turn, and the dining table and desk have knee room. `dt` is the length
    of a step, in seconds.
    """
    world = World(dt=dt)
    add_building(world, _plan())
    for item in (*_living_room(), *_kitchen(), *_bedroom(), *_bathroom()):
        add_item(world, item)
    choose_start(world, near=(3.05, 1.9), heading=_EAST)
    return world


def _plan() -> Plan:
    painted = [
        (_room("living_room", (0, 0), (5.8, 4.6), boards((0.78, 0.64, 0.47))), (0.94, 0.9, 0.82)),
        (_room("kitchen", (5.8, 0), (9.6, 4.6), tiles((0.72, 0.7, 0.66))), (0.96, 0.93, 0.8)),
        (
            _room("bedroom", (0, 4.6), (5.8, 8.2), carpet((0.68, 0.66, 0.68))),
            (0.78, 0.84, 0.89),
        ),
        (
            _room("bathroom", (5.8, 4.6), (9.6, 8.2), tiles((0.52, 0.63, 0.68))),
            (0.88, 0.94, 0.93),
        ),
    ]
    openings = [
        Opening("front_door", "door", (4.3, 0), (5.3, 0)),
        Opening("kitchen_doorway", "doorway", (5.8, 1.9), (5.8, 3.7)),
        Opening("bedroom_doorway", "doorway", (3.7, 4.6), (4.8, 4.6)),
        Opening("bathroom_doorway", "doorway", (5.8, 5.4), (5.8, 6.5)),
        Opening("living_room_south_window", "window", (1.0, 0), (3.2, 0), 0.8),
        Opening("living_room_west_window", "window", (0, 1.4), (0, 3.2), 0.95),
        Opening("kitchen_window", "window", (6.9, 0), (8.7, 0), 0.9),
        Opening("bedroom_window", "window", (3.4, 8.2), (5.0, 8.2), 0.9),
        Opening("bathroom_window", "window", (9.6, 6.0), (9.6, 6.9), 1.3),
    ]
    faces = [face for room, color in painted for face in faces_around(room, _CEILING, color)]
    return Plan([room for room, _ in painted], faces, openings)


def _room(name: str, low: Point, high: Point, flooring: Flooring) -> RoomPlan:
    outline = [low, (high[0], low[1]), high, (low[0], high[1])]
    return RoomPlan(f"{name}_floor", name, outline, flooring)


def _loose(
    category: str,
    base: Vector,
    heading: float = _EAST,
    color: Color | None = None,
    *,
    name: str = "",
    size: Vector | None = None,
) -> Item:
    """Returns a movable item, the middle of its underside at `base`."""
    size = size or KINDS[category].size
    centre = (base[0], base[1], base[2] + size[2] / 2)
    name = name or category
    return Item(name, category, centre, from_heading(heading), size, style=name, color=color)


def _fixed(item: Item, *children: Item) -> Item:
    return replace(item, fixed=True, children=children)


def _living_room() -> list[Item]:
    return [
        _fixed(_loose("rug", (1.75, 2.3, 0), _EAST, TERRACOTTA, size=(1.7, 2.4, 0.004))),
        _fixed(
            _loose("sofa", (0.53, 2.3, 0), _EAST, TEAL),
            _loose("pillow", (0.62, 2.9, 0.45), 0.3, MUSTARD),
        ),
        _fixed(
            _loose("coffee_table", (1.8, 2.3, 0), _EAST, WALNUT),
            _loose("book", (1.8, 2.55, 0.44), 0.4, NAVY),
            _loose("remote_control", (1.85, 2.0, 0.44), 1.2),
        ),
        _fixed(_loose("arm_chair", (1.7, 0.62, 0), _NORTH, MUSTARD)),
        _fixed(
            _loose("tv_stand", (1.5, 4.33, 0), _SOUTH, OAK, size=(0.42, 1.5, 0.48)),
            _loose("television", (1.5, 4.35, 0.48), _SOUTH),
        ),
        _fixed(
            _loose("shelving_unit", (3.0, 4.37, 0), _SOUTH, WHITE, name="bookcase"),
            _loose("vase", (3.1, 4.37, 1.45), color=TERRACOTTA),
        ),
        _fixed(
            _loose(
                "side_table", (5.53, 1.15, 0), _WEST, OAK, name="hall_table", size=(0.4, 0.9, 0.76)
            ),
            _loose("key_chain", (5.45, 1.35, 0.76)),
        ),
        _loose("floor_lamp", (0.38, 3.85, 0)),
        _loose("house_plant", (0.45, 0.5, 0), name="fig_tree", size=(0.65, 0.65, 1.3)),
        _loose("house_plant", (5.4, 4.2, 0), name="fern", size=(0.5, 0.5, 0.95)),
        _fixed(_loose("painting", (5.735, 1.15, 1.35), _WEST, name="hall_painting")),
        _fixed(_loose("painting", (1.5, 4.535, 1.45), _SOUTH, TERRACOTTA, size=(0.03, 1.0, 0.65))),
    ]


def _kitchen() -> list[Item]:
    counter = _loose("counter_top", (8.2, 3.54, 0), _SOUTH, SAGE, size=(2.0, 2.68, _WORKTOP))
    return [
        _fixed(
            replace(counter, variant="left"),
            _loose("microwave", (8.7, 4.3, _WORKTOP), _SOUTH),
            _loose("kettle", (7.2, 4.3, _WORKTOP), color=RED),
            _loose("bread", (7.8, 4.15, _WORKTOP), 0.3),
            _loose("cup", (9.02, 3.0, _WORKTOP)),
        ),
        _fixed(_loose("stove", (9.235, 2.23, 0), _WEST, size=(0.61, 0.6, _WORKTOP))),
        _fixed(
            _loose("sink", (9.265, 1.57, 0), _WEST, name="kitchen_sink", size=(0.55, 0.7, _WORKTOP))
        ),
        _fixed(_loose("faucet", (9.4, 1.57, _WORKTOP), _WEST, name="kitchen_tap")),
        _fixed(_loose("fridge", (6.42, 4.2, 0), _SOUTH, size=(0.68, 0.75, 1.7))),
        _fixed(
            _loose("dining_table", (7.5, 0.55, 0), _NORTH, OAK, size=(0.9, 1.5, 0.76)),
            _loose("mug", (6.87, 0.9, 0.76), color=RED),
            _loose("plate", (7.95, 0.6, 0.76)),
            _loose("bowl", (7.4, 0.4, 0.76), color=TEAL),
            _loose("apple", (7.65, 0.35, 0.76), color=RED),
        ),
        _loose("chair", (6.58, 0.52, 0), _EAST, WALNUT, name="dining_chair_1"),
        _loose("chair", (8.42, 0.52, 0), _WEST, WALNUT, name="dining_chair_2"),
        _loose("garbage_can", (9.28, 0.35, 0)),
    ]


def _bedroom() -> list[Item]:
    return [
        _fixed(_loose("bed", (1.11, 6.6, 0), _EAST, NAVY, size=(2.1, 1.5, 0.95))),
        _fixed(
            _loose("side_table", (0.28, 7.72, 0), _EAST, OAK, name="bedside_table"),
            _loose("desk_lamp", (0.25, 7.85, 0.62), name="bedside_lamp"),
            _loose("alarm_clock", (0.33, 7.55, 0.62)),
        ),
        _fixed(
            _loose("desk", (4.2, 7.83, 0), _SOUTH, PINE, size=(0.6, 1.4, 0.76)),
            _loose("laptop", (4.2, 7.8, 0.76), _SOUTH),
            _loose("book", (4.65, 7.72, 0.76), 1.2, RED, name="notebook"),
        ),
        _fixed(_loose("dresser", (2.6, 4.92, 0), _NORTH, OAK)),
        _loose("house_plant", (5.4, 7.8, 0), name="palm", size=(0.5, 0.5, 1.1)),
        _fixed(_loose("painting", (0.065, 6.6, 1.25), _EAST, name="bedroom_painting")),
    ]


def _bathroom() -> list[Item]:
    return [
        _fixed(_loose("bathtub", (8.69, 7.765, 0), _SOUTH)),
        _fixed(_loose("toilet", (9.19, 5.35, 0), _WEST, size=(0.7, 0.45, 0.82))),
        _fixed(
            _loose("sink", (6.9, 7.865, 0), _SOUTH, name="basin", size=(0.55, 0.65, 0.85)),
            _fixed(_loose("faucet", (6.9, 8.0, 0.85), _SOUTH, name="basin_tap")),
            _loose("soap_bottle", (7.12, 8.08, 0.85)),
        ),
        _fixed(_loose("mirror", (6.9, 8.135, 1.1), _SOUTH)),
        _fixed(_loose("towel", (5.87, 7.2, 0.6), _EAST, TERRACOTTA)),
        _fixed(_loose("washing_machine", (7.9, 4.97, 0), _NORTH, size=(0.6, 0.6, 0.85))),
        _loose("laundry_hamper", (7.25, 4.92, 0), _NORTH),
    ]
