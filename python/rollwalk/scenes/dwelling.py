"""Makes a home from room outlines and doors: finishes, windows, furniture, and then the world."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import shapely

from rollwalk import _checks
from rollwalk._dice import Dice
from rollwalk.scenes import interiors, materials
from rollwalk.scenes.belongings import Mover
from rollwalk.scenes.building import add_building
from rollwalk.scenes.doorways import DOOR_HEIGHT, Door, Doorway, add_underfoot, barriers_at
from rollwalk.scenes.floor_space import TURNING_SQUARE
from rollwalk.scenes.furnishing import add_item
from rollwalk.scenes.groups import Decorator
from rollwalk.scenes.home_leaves import hung
from rollwalk.scenes.interiors import Interior
from rollwalk.scenes.leaves import OPEN, Setting, add_leaf
from rollwalk.scenes.materials import Color, Flooring
from rollwalk.scenes.plan import Opening, Plan, Point, RoomPlan, faces_around
from rollwalk.scenes.room_barriers import barriers_in
from rollwalk.scenes.room_frame import RoomFrame
from rollwalk.scenes.walls import TOLERANCE, Hole, Wall, lay_out, span_along
from rollwalk.world import World

# The width of the ways between furniture, in millimetres: for a walker, and for a wheelchair.
_ROUTES = (660, 1000)
_DOOR_WIDTH = 0.95
_NARROWEST_HOLE = 0.2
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
    (0.85, 0.78, 0.68),
)
_CARPETS: tuple[Color, ...] = (
    (0.68, 0.66, 0.68),
    (0.76, 0.7, 0.6),
    (0.56, 0.62, 0.68),
    (0.6, 0.66, 0.58),
)
# Floorboards, and the finishes of furniture that stand out against them.
_WOODS: tuple[tuple[Color, tuple[Color, ...]], ...] = (
    (materials.PINE, (materials.WALNUT, materials.WHITE)),
    ((0.78, 0.62, 0.43), (materials.WALNUT, materials.WHITE)),
    ((0.55, 0.41, 0.3), (materials.PINE, materials.WHITE)),
    ((0.78, 0.75, 0.7), (materials.OAK, materials.WALNUT)),
)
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

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._taken = set(taken)

    def __call__(self, name: str) -> str:
        """Returns a name that it has not returned before."""
        free, number = name, 1
        while free in self._taken:
            number += 1
            free = f"{name}_{number}"
        self._taken.add(free)
        return free


class Dwelling:
    """A home on paper. People start in the room at `start`. `height` is above the highest floor."""

    def __init__(self, dice: Dice, drafts: Sequence[Draft], height: float, start: int = 0) -> None:
        self._start = start
        self._dice, self._drafts, self._name = dice, drafts, Names()
        color, woods = dice.pick(_WOODS)
        boards, self._wood = materials.boards(color), dice.pick(woods)
        rooms = [
            RoomPlan(f"{it.name}_floor", it.name, it.outline, self._floor(it.use, boards), it.level)
            for it in drafts
        ]
        top = height + max(room.level for room in rooms)
        faces = [face for room in rooms for face in faces_around(room, top, dice.pick(_PAINTS))]
        self._plan = Plan(rooms, faces, [])
        self._walls = lay_out(self._plan)
        for wall in self._walls:
            beside = self._rooms_at(wall)  # none, along a spike that is thinner than the wall
            wall.name = self._name(f"{beside[0].name}_wall" if beside else "wall")
        self.ways: list[Doorway] = []
        self._windows: dict[str, list[Opening]] = {room.key: [] for room in rooms}
        self._interiors: list[tuple[RoomFrame, Interior]] = []
        self._accessible = False

    def _floor(self, use: str, boards: Flooring) -> Flooring:
        if use in _TILED:
            return materials.tiles(self._dice.pick(_TILES))
        if self._dice.chance(_CARPETED.get(use, 0.0)):
            return materials.carpet(self._dice.pick(_CARPETS))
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
            if near > -TOLERANCE and far < wall.length + TOLERANCE and self._rooms_at(wall):
                near, far = max(near, wall.margin[0]), min(far, wall.length - wall.margin[1])
                if far - near < _NARROWEST_HOLE:
                    raise ValueError(f"{what} must be at least {_NARROWEST_HOLE} m wide")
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
        way = Doorway(name, door, middle, heading, far - near, lower, upper)
        if way.run > 0.1 and not lower.polygon.contains(shapely.Polygon(way.apron())):
            raise ValueError(
                f"{what} needs {way.run:.2f} m of floor for its {'ramp' if door.ramp else 'steps'}"
                f", which {lower.name!r} lacks"
            )
        self.ways.append(way)

    def hang_leaves(self) -> None:
        """Once every doorway is cut. Raises ValueError if a leaf that was asked for has no room."""
        uses = {room.key: it.use for room, it in zip(self._plan.rooms, self._drafts, strict=True)}
        self.ways = [hung(self.ways, way, uses) for way in self.ways]
        for index, way in enumerate(self.ways):
            if way.door.leaf and way.upper and not way.leaves:
                raise ValueError(
                    f"the leaf of doors[{index}] has no room to swing clear of walls and doors"
                )

    def door_between(self, first: str, second: str, what: str) -> Door:
        """Returns a door in the middle of the longest wall that two rooms share."""
        for name in (first, second):
            _checks.choice(name, f"a room of {what}", [room.name for room in self._plan.rooms])
        keys = {f"{first}_floor", f"{second}_floor"}
        shared = [wall for wall in self._walls if {wall.left.room, wall.right.room} == keys]
        if not shared:
            raise ValueError(f"{what} joins {first!r} and {second!r}, which share no wall")
        wall = max(shared, key=lambda wall: wall.length)
        half = min(_DOOR_WIDTH, wall.length) / 2
        return Door(wall.point_at(wall.length / 2 - half), wall.point_at(wall.length / 2 + half))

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
        units = dice.pick((materials.SAGE, materials.NAVY, materials.OAK, materials.CREAM))
        decorator = Decorator(dice, accessible, _ROUTES[accessible], self._wood, units)
        frames = [RoomFrame(room) for room in self._plan.rooms]
        spaces = [
            it.empty_space(decorator.route, self._ways_of(it.room), self._windows[it.room.key])
            for it in frames
        ]
        if strict and any(space.is_cramped for space in spaces):
            return False
        for index, (frame, space, draft) in enumerate(
            zip(frames, spaces, self._drafts, strict=True)
        ):
            interior = interiors.furnish(space, draft.use, decorator, index == self._start)
            if interior is None and strict:
                return False
            interior = interior or interiors.make_do(
                space, draft.use, decorator, index == self._start
            )
            self._interiors.append((frame, interior))
        return True

    def _ways_of(self, room: RoomPlan) -> list[Doorway]:
        return [way for way in self.ways if way.lower is room or way.upper is room]

    def leave_bare(self) -> None:
        """Takes the place of `furnish`."""
        for index, room in enumerate(self._plan.rooms):
            frame = RoomFrame(room)
            space = frame.empty_space(_ROUTES[False], self._ways_of(room), [])
            space.join_up(TURNING_SQUARE, index == self._start)
            self._interiors.append((frame, Interior(space, [])))

    def _add_leaves(self, world: World, setting: Setting) -> None:
        """They come last, so that nothing else in the home depends on the setting."""
        for way in self.ways if setting != "none" else ():
            is_open = self._dice.chance(0.5) if setting == "mixed" else setting == "open"
            for leaf in way.leaves:
                add_leaf(world, replace(leaf, name=self._name(leaf.name)), OPEN * is_open)

    def build(self, world: World, doors: Setting) -> bool:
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
        self._add_leaves(world, doors)
        frame, interior = self._interiors[self._start]
        if interior.space.start is None:
            return False
        x, y, turns = interior.space.start
        heading = math.remainder(frame.heading + turns * math.pi / 2, math.tau)
        world.start = (np.array([*frame.to_world(x, y), frame.room.level]), heading)
        return True
