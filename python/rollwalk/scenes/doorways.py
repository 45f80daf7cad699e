"""What lies underfoot in a doorway: a threshold, steps or a ramp."""

import math
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass

from rollwalk import barriers, rotations
from rollwalk.barriers import Barrier
from rollwalk.scenes.leaves import Leaf
from rollwalk.scenes.materials import OAK, STEEL, WALNUT, Color
from rollwalk.scenes.plan import Point, RoomPlan
from rollwalk.shapes import Box
from rollwalk.world import World

DOOR_HEIGHT = 2.05
_HIGHEST_RISER = 0.185
_TREAD = 0.28
_NOSING = 0.07
_THRESHOLD_DEPTH = 0.1
_KERB_WIDTH, _KERB_HEIGHT = 0.04, 0.1
_RAMP_COLOR = (0.52, 0.5, 0.48)


@dataclass(frozen=True)
class Door:
    """A doorway in a floor plan. One in an outside wall has a shut door.

    Attributes:
        start: One side of it (2,), on a room's outline, in metres.
        end: The other side.
        threshold: The height in metres of a strip across it.
        ramp: If the floors on its two sides differ in level, the rise over the run of a ramp in
            the lower room. None gives steps.
        leaf: Whether a door hangs in it. By default one does if it is level, from 0.5 to 1.05 m
            wide, and leads to a room that people do not just pass through, with space to swing.
    """

    start: Point
    end: Point
    _: KW_ONLY
    threshold: float = 0.0
    ramp: float | None = None
    leaf: bool | None = None


@dataclass(frozen=True)
class Doorway:
    """A door in its wall. `heading` points into `lower`, and `upper` is None if it is outdoors.

    Between rooms on one level, `upper` is the later in the plan.
    """

    name: str
    door: Door
    middle: Point
    heading: float
    width: float
    lower: RoomPlan
    upper: RoomPlan | None
    leaves: tuple[Leaf, ...] = ()
    swings_into: RoomPlan | None = None

    @property
    def rise(self) -> float:
        """From the lower floor to the upper."""
        return 0.0 if self.upper is None else self.upper.level - self.lower.level

    @property
    def risers(self) -> int:
        """How many steps would climb it."""
        return math.ceil(self.rise / _HIGHEST_RISER)

    @property
    def run(self) -> float:
        """How far its ramp or steps reach into the lower room, from the middle of the wall."""
        if not self.rise:
            return 0.0
        return (
            self.rise / self.door.ramp if self.door.ramp else _NOSING + (self.risers - 1) * _TREAD
        )

    def point(self, out: float, side: float) -> Point:
        """Returns the point so far from its middle into the lower room, and to the left of that."""
        (x, y), cosine, sine = self.middle, math.cos(self.heading), math.sin(self.heading)
        return (x + out * cosine - side * sine, y + out * sine + side * cosine)

    def apron(self) -> list[Point]:
        """Returns the corners of the floor that its ramp or steps cover, outside the wall."""
        half = self.width / 2
        corners = [(_NOSING, -half), (self.run, -half), (self.run, half), (_NOSING, half)]
        return [self.point(*corner) for corner in corners]


def add_underfoot(world: World, way: Doorway) -> None:
    """Adds the doorway's ramp or steps and its threshold, if it has them."""

    def add(category: str, shapes: list[Box]) -> None:
        world.add_compound(
            shapes,
            position=(*way.middle, way.lower.level),
            rotation=rotations.from_heading(way.heading),
            motion="static",
            name=f"{way.name}_{category}",
            category=category,
        )

    if way.rise and way.door.ramp:
        add("ramp", list(_ramp(way)))
    elif way.rise:
        add("step", list(_steps(way)))
    if way.upper is not None and (height := way.door.threshold):
        size, centre = (_THRESHOLD_DEPTH, way.width, height), (0, 0, way.rise + height / 2)
        add("threshold", [Box(size, position=centre, color=WALNUT if height > 0.01 else STEEL)])


def _steps(way: Doorway) -> Iterator[Box]:
    for index in range(way.risers):
        depth, top = _NOSING + index * _TREAD, way.rise * (1 - index / way.risers)
        yield Box(
            (depth, way.width, top), position=(depth / 2, 0, top / 2), color=OAK, texture="wood"
        )


def _ramp(way: Doorway) -> Iterator[Box]:
    """Yields a slab whose top joins the two floors, and a kerb down each side to keep wheels on."""
    length = math.hypot(way.run, way.rise)
    sine, cosine = way.rise / length, way.run / length
    tilt = rotations.from_axis_angle((0, 1, 0), math.atan2(way.rise, way.run))

    def slab(across: float, width: float, top: float, thickness: float, color: Color) -> Box:
        lift = top - thickness / 2
        centre = (way.run / 2 + lift * sine, across, way.rise / 2 + lift * cosine)
        return Box((length, width, thickness), position=centre, rotation=tilt, color=color)

    yield slab(0.0, way.width, 0.0, way.rise, _RAMP_COLOR)
    for side in (-1, 1):
        across = side * (way.width + _KERB_WIDTH) / 2
        yield slab(across, _KERB_WIDTH, _KERB_HEIGHT, way.rise + _KERB_HEIGHT, OAK)


def barriers_at(way: Doorway) -> Iterator[Barrier]:
    """Yields each figure that the doorway misses."""
    room = way.upper or way.lower

    def barrier(kind: str, body: str, measured: float, limit: float) -> Barrier:
        position = (round(way.middle[0], 4), round(way.middle[1], 4), room.level)
        return Barrier(kind, room.name, body, position, round(measured, 4), limit)

    if round(way.width, 4) < barriers.DOOR_WIDTH:
        yield barrier("narrow_door", way.name, way.width, barriers.DOOR_WIDTH)
    if way.upper is not None and way.door.threshold > barriers.LEVEL_CHANGE:
        name = f"{way.name}_threshold"
        yield barrier("threshold", name, way.door.threshold, barriers.LEVEL_CHANGE)
    if way.rise > barriers.LEVEL_CHANGE:
        if way.door.ramp is None:
            yield barrier("step", f"{way.name}_step", way.rise / way.risers, barriers.LEVEL_CHANGE)
        elif way.door.ramp > barriers.RAMP_GRADIENT:
            yield barrier("steep_ramp", f"{way.name}_ramp", way.door.ramp, barriers.RAMP_GRADIENT)
