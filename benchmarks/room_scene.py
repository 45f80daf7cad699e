"""The benchmark's scenes as plain data, so that each simulator builds the same ones."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import cycle, islice
from typing import Any
from unittest import mock

import numpy as np
import shapely
from room_roadmap import CHAIR, WALKER, Footprint, Roadmap

import rollwalk as rw
from rollwalk.shapes import Shape

DT = 0.01
SPEED, TURN_RATE = 0.8, 0.5
FOV, NEAR, FAR = 0.95, 0.02, 100.0
ORIGIN, UPRIGHT = (0.0, 0.0, 0.0), (0.0, 0.0, 0.0, 1.0)

Point = tuple[float, float]
Triple = tuple[float, float, float]


@dataclass(frozen=True)
class Thing:
    """A rigid body: the arguments of `World.add_compound`."""

    shapes: Sequence[Shape]
    position: Triple = ORIGIN
    rotation: Sequence[float] = UPRIGHT
    mass: float = 1.0
    motion: str = "dynamic"
    name: str = ""
    category: str = ""
    friction: float = 0.6
    rolling_resistance: float = 0.01
    color: Triple = (0.72, 0.68, 0.62)
    asleep: bool = False
    texture: str | None = None
    texture_size: float | None = None


@dataclass(frozen=True)
class Person:
    """Follows `route` over and over, or with no route drives round a circle."""

    wheels: bool
    position: Triple
    heading: float = 0.0
    route: Sequence[Point] = ()


@dataclass(frozen=True)
class View:
    """Where a camera is, and what it looks at."""

    eye: Triple
    look_at: Triple


@dataclass(frozen=True)
class Scene:
    """Frames are timed over all of `views`."""

    name: str
    things: Sequence[Thing]
    people: Sequence[Person]
    views: Sequence[View]


def _box(size: Triple, position: Triple, color: Triple, motion: str, category: str = "") -> Thing:
    return Thing([rw.Box(size)], position, motion=motion, color=color, category=category)


def _on_circle(radius: float, turns: float, size: Triple, color: Triple, motion: str) -> Thing:
    angle = 2 * math.pi * turns
    position = (radius * math.cos(angle), radius * math.sin(angle), size[2] / 2)
    return _box(size, position, color, motion)


def room(clear: bool = False) -> Scene:
    """A floor, four walls, 15 pieces of furniture and 20 loose boxes, and a chair that circles.

    A `clear` room lacks the two boxes in the chair's way.
    """
    random = np.random.default_rng(0)

    def triple(low: float, high: float) -> Triple:
        x, y, z = random.uniform(low, high, 3).tolist()
        return x, y, z

    wall = (0.85, 0.83, 0.78)
    things = [_box((8.2, 8.2, 0.2), (0, 0, -0.1), (0.6, 0.45, 0.3), "static", "floor")]
    for side in (-4.05, 4.05):
        things.append(_box((0.1, 8.2, 2.5), (side, 0, 1.25), wall, "static"))
        things.append(_box((8.2, 0.1, 2.5), (0, side, 1.25), wall, "static"))
    for index in range(15):
        things.append(_on_circle(3.4, index / 15, triple(0.4, 0.9), triple(0.2, 0.8), "static"))
    # Two boxes stand in the chair's way, and the rest on either side of its path.
    radii = [1.6] * 2 + [0.75] * 6 + [2.6] * 12
    turns = [0.0, 0.4, *np.arange(6) / 6, *np.arange(12) / 12]
    for radius, turn in zip(radii, turns, strict=True):
        things.append(_on_circle(radius, turn, triple(0.15, 0.3), triple(0.2, 1.0), "dynamic"))
    if clear:
        del things[-len(radii) : 2 - len(radii)]
    views = [View((x, y, 2.2), (0.0, 0.0, 0.3)) for x in (3.6, -3.6) for y in (-3.6, 3.6)]
    chair = Person(True, (0.0, -SPEED / TURN_RATE, 0.0))
    return Scene("cleared room" if clear else "room", things, [chair], views)


def home(name: str, load: Callable[[], rw.World]) -> Scene:
    """What `load` builds. The chair tours the rooms nearest the start, and a walker the others."""
    world, things = _watch_building(load)
    (x, y, _), heading = world.start
    areas = [shapely.Polygon(found.polygon) for found in world.rooms]
    areas.sort(key=shapely.Point(x, y).distance)
    half = (len(areas) + 1) // 2
    chair = _tour(world, CHAIR, areas[:half], (x, y))
    walker = _tour(world, WALKER, areas[half:] or areas, (x, y))
    people = [
        Person(True, (*chair[-1], 0.0), heading, chair),
        Person(False, (*walker[-1], 0.0), heading, walker),
    ]
    return Scene(name, things, people, [_view_across(area) for area in areas])


def _watch_building(load: Callable[[], rw.World]) -> tuple[rw.World, list[Thing]]:
    """A body does not give its shapes back, so they are noted as it is added."""
    things, add_compound = [], rw.World.add_compound

    def add(world: rw.World, shapes: Sequence[Shape], *place: Any, **options: Any) -> rw.Body:
        things.append(Thing(list(shapes), *place, **options))
        return add_compound(world, **vars(things[-1]))

    with mock.patch.object(rw.World, "add_compound", add):
        world = load()
    # A description has no joints, and a door's leaf without its hinge would topple.
    pairs = list(zip(world.bodies, things, strict=True))
    kept = [thing for body, thing in pairs if body.joint is None]
    for body in [body for body, _ in pairs if body.joint is not None]:
        world.remove(body)
    return world, kept


def _tour(
    world: rw.World, footprint: Footprint, areas: Sequence[shapely.Polygon], start: Point
) -> list[Point]:
    """Waypoints there and back again, across each of the rooms that the body can reach."""
    roadmap = Roadmap(world, footprint)
    legs = [[start]]
    for area in islice(cycle(areas), len(areas) + 1):
        here = legs[-1][-1]
        inside = [place for place in roadmap.places if shapely.contains_xy(area, *place)]
        furthest = sorted(inside, key=lambda place: math.dist(place, here))[-3:]
        if leg := roadmap.route(here, furthest.__contains__):
            legs.append(leg)
    if len(legs) < 3:
        raise ValueError("the house has too little free floor for both replicants to move about")
    out = [legs[1][-1], *(place for leg in legs[2:] for place in leg)]
    return out[1:] + out[-2::-1]


def _view_across(area: shapely.Polygon) -> View:
    """From high in the corner furthest from the room's middle."""
    middle = area.point_on_surface().coords[0]
    corners = shapely.get_coordinates(area.buffer(-0.3, join_style="mitre")).tolist() or [middle]
    corner = max(corners, key=lambda corner: math.dist(corner, middle))
    return View((*corner, 2.1), (*middle, 0.8))
