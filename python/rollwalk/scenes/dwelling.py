"""Makes a home from room outlines and doors: finishes, windows, furniture, and then the world."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from rollwalk.scenes import interiors, materials
from rollwalk.scenes.belongings import Mover
from rollwalk.scenes.building import add_building
from rollwalk.scenes.dice import Dice
from rollwalk.scenes.doorways import Door, Doorway, add_underfoot, barriers_at
from rollwalk.scenes.floor_space import TURNING_SQUARE
from rollwalk.scenes.furnishing import add_item
from rollwalk.scenes.groups import Decorator
from rollwalk.scenes.interiors import Interior
from rollwalk.scenes.materials import Color, Flooring
from rollwalk.scenes.plan import Opening, Plan, Point, RoomPlan, faces_around
from rollwalk.scenes.room_barriers import barriers_in
from rollwalk.scenes.room_frame import RoomFrame
from rollwalk.scenes.walls import TOLERANCE, Hole, Wall, lay_out, span_along
from rollwalk.world import World

# The width of the ways between furniture, in millimetres: for a walker, and for a wheelchair.
_ROUTES = (660, 1000)
DOOR_HEIGHT = 2.05
_PAINTS: tuple[Color, ...] = (
    (0.94, 0.9, 0.82),
    (0.95, 0.94, 0.9),
    (0.96, 0.93, 0.8),
    (0.78, 0.84, 0.89),
    (0.82, 0.87, 0.8),
    (0.93, 0.84, 0.79),
    (0.86, 0.85, 0.87),
)
_TILES: tuple[Color, ...] = (
    (0.8, 0.79, 0.75),
    (0.6, 0.72, 0.76),
    (0.56, 0.58, 0.6),
    (0.8, 0.66, 0.56),
)
_CARPETS: tuple[Color, ...] = (
    (0.68, 0.66, 0.68),
    (0.76, 0.7, 0.6),
    (0.56, 0.62, 0.68),
    (0.6, 0.66, 0.58),
)
_BOARDS = (materials.PINE, (0.78, 0.62, 0.43), (0.6, 0.45, 0.32), (0.76, 0.72, 0.66))
_TILED = ("kitchen", "bathroom", "utility_room")
_CARPETED = {"bedroom": 0.75, "small_bedroom": 0.75, "study": 0.4, "living_room": 0.2}


@dataclass(frozen=True)
class Draft:
    """A room before it has any finishes. Its outline is anticlockwise."""

    name: str
    use: str
    outline: Sequence[Point]
    level: float


class Names:
    """Numbers a name from its second use on: "mug", "mug_2"."""

    def __init__(self) -> None:
        self._uses: Counter[str] = Counter()

    def __call__(self, name: str) -> str:
        """Returns a name that it has not returned before."""
        self._uses[name] += 1
        return name if self._uses[name] == 1 else self(f"{name}_{self._uses[name]}")


class Dwelling:
    """A home on paper. People start in its first room. `height` is above the highest floor."""

    def __init__(self, dice: Dice, drafts: Sequence[Draft], height: float) -> None:
        self._dice, self._drafts, self._name = dice, drafts, Names()
        boards = Flooring(dice.pick(_BOARDS), boards=True)
        rooms = [
            RoomPlan(f"{it.name}_floor", it.name, it.outline, self._floor(it.use, boards), it.level)
            for it in drafts
        ]
        top = height + max(room.level for room in rooms)
        faces = [face for room in rooms for face in faces_around(room, top, dice.pick(_PAINTS))]
        self._plan = Plan(rooms, faces, [])
        self._rooms = {room.key: room for room in rooms}
        self._walls = lay_out(self._plan)
        for wall in self._walls:
            wall.name = self._name(f"{self._rooms_at(wall)[0].name}_wall")
        self.ways: list[Doorway] = []
        self._windows: dict[str, list[Opening]] = {room.key: [] for room in rooms}
        self._interiors: list[tuple[RoomFrame, Interior]] = []
        self._accessible = False

    def _floor(self, use: str, boards: Flooring) -> Flooring:
        if use in _TILED:
            return Flooring(self._dice.pick(_TILES))
        if self._dice.chance(_CARPETED.get(use, 0.0)):
            return Flooring(self._dice.pick(_CARPETS), materials.CARPET_RESISTANCE)
        return boards

    def _rooms_at(self, wall: Wall) -> list[RoomPlan]:
        """The rooms on its two sides, or its one: the lower first, or else the earlier."""
        keys = (wall.left.room, wall.right.room)
        return sorted(
            (room for room in self._plan.rooms if room.key in keys), key=lambda r: r.level
        )

    def _find_wall(self, start: Point, end: Point, what: str) -> tuple[Wall, float, float]:
        for wall in self._walls:
            near, far = span_along(wall, start, end) or (-1.0, -1.0)
            if near > -TOLERANCE and far < wall.length + TOLERANCE:
                near, far = max(near, wall.margin[0]), min(far, wall.length - wall.margin[1])
                if any(hole.near < far and near < hole.far for hole in wall.holes):
                    raise ValueError(f"{what} overlaps another door or window")
                return wall, near, far
        raise ValueError(
            f"{what}, from {start} to {end}, must lie along a room's outline and cross no corner"
        )

    def add_door(self, door: Door, what: str = "a door") -> None:
        """Cuts a doorway. `what` names it in errors."""
        wall, near, far = self._find_wall(door.start, door.end, what)
        lower, *others = self._rooms_at(wall)
        upper = others[0] if others else None
        name = self._name(f"{upper.name}_doorway" if upper else "front_door")
        top = (upper or lower).level + DOOR_HEIGHT
        ends = wall.point_at(near), wall.point_at(far)
        opening = Opening(
            name, "doorway" if upper else "door", *ends, 0 if upper else lower.level, top
        )
        wall.holes.append(Hole(opening, near, far))
        heading = wall.heading + (math.pi / 2 if wall.left.room == lower.key else -math.pi / 2)
        middle = wall.point_at((near + far) / 2)
        self.ways.append(Doorway(name, door, middle, heading, far - near, lower, upper))

    def add_window(self, start: Point, end: Point, what: str) -> None:
        """Cuts a window. `what` names it in errors."""
        self._glaze(*self._find_wall(start, end, what))

    def _glaze(self, wall: Wall, near: float, far: float) -> None:
        rooms = self._rooms_at(wall)
        use = self._drafts[self._plan.rooms.index(rooms[0])].use
        sill = 1.35 if use == "bathroom" else 1.1 if use in _TILED or "kitchen" in use else 0.95
        name, level = self._name(f"{rooms[0].name}_window"), rooms[-1].level
        ends = wall.point_at(near), wall.point_at(far)
        opening = Opening(name, "window", *ends, level + sill, level + DOOR_HEIGHT)
        wall.holes.append(Hole(opening, near, far))
        for room in rooms:
            self._windows[room.key].append(opening)

    def choose_windows(self) -> None:
        """Gives each room a window in one outside wall, and a large room one in a second."""
        for room, draft in zip(self._plan.rooms, self._drafts, strict=True):
            bare = self._dice.shuffled(self._bare_stretches(room))
            bare.sort(key=lambda stretch: stretch[2] - stretch[1] < 2.2)
            large = draft.use.startswith(("living", "studio"))
            small = draft.use in ("bathroom", "utility_room", "hall")
            for wall, low, high in bare[
                : 2 if large or (not small and self._dice.chance(0.25)) else 1
            ]:
                width = (
                    self._dice.between(*((6, 8) if small else (14, 22) if large else (11, 16))) / 10
                )
                half, middle = min(width, high - low - 0.7) / 2, (low + high) / 2
                self._glaze(wall, middle - half, middle + half)

    def _bare_stretches(self, room: RoomPlan) -> Iterator[tuple[Wall, float, float]]:
        for wall in self._walls:
            if wall.exterior and room.key in (wall.left.room, wall.right.room):
                cuts = sorted(edge for hole in wall.holes for edge in (hole.near, hole.far))
                edges = [round(edge, 4) for edge in (0.0, *cuts, wall.length)]
                for low, high in zip(edges[::2], edges[1::2], strict=True):
                    if high - low >= 1.3:
                        yield wall, low, high

    def furnish(self, accessible: bool, *, strict: bool) -> bool:
        """Arranges every room. If `strict`, it gives up when one lacks space for what it needs."""
        dice, self._accessible = self._dice, accessible
        wood = dice.pick((materials.OAK, materials.WALNUT, materials.PINE, materials.WHITE))
        units = dice.pick((materials.SAGE, materials.NAVY, materials.OAK, materials.CREAM))
        decorator = Decorator(dice, accessible, _ROUTES[accessible], wood, units)
        for index, (room, draft) in enumerate(zip(self._plan.rooms, self._drafts, strict=True)):
            frame = RoomFrame(room)
            ways = [way for way in self.ways if way.lower is room or way.upper is room]
            space = frame.empty_space(decorator.route, ways, self._windows[room.key])
            interior = interiors.furnish(space, draft.use, decorator, index == 0)
            if interior is None and strict:
                return False
            interior = interior or interiors.make_do(space, draft.use, decorator, index == 0)
            self._interiors.append((frame, interior))
        return True

    def leave_bare(self) -> None:
        """Takes the place of `furnish`."""
        for index, room in enumerate(self._plan.rooms):
            frame = RoomFrame(room)
            ways = [way for way in self.ways if way.lower is room or way.upper is room]
            space = frame.empty_space(_ROUTES[False], ways, [])
            space.join_up(TURNING_SQUARE, index == 0)
            self._interiors.append((frame, Interior(space, [])))

    def build(self, world: World) -> bool:
        """Adds it all to an empty world, and says whether that has a free start."""
        add_building(world, self._plan, self._walls)
        for way in self.ways:
            add_underfoot(world, way)
            world.barriers += barriers_at(way)
        for frame, interior in self._interiors:
            mover = Mover(frame, self._dice, self._accessible, self._name)
            items = [item for piece in interior.pieces for item in mover.items(piece)]
            for item in items:
                add_item(world, item)
            world.barriers += barriers_in(frame, interior.space, items)
        frame, interior = self._interiors[0]
        if interior.space.start is None:
            return False
        x, y, turns = interior.space.start
        heading = math.remainder(frame.heading + turns * math.pi / 2, math.tau)
        world.start = (np.array([*frame.to_world(x, y), frame.room.level]), heading)
        return True
