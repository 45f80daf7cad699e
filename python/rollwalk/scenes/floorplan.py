"""Homes built from a user's own room outlines and doors."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import shapely
from numpy.typing import ArrayLike

from rollwalk import _checks
from rollwalk._dice import Dice
from rollwalk.errors import SceneWarning
from rollwalk.rooms import Room
from rollwalk.scenes.catalogue import words_of
from rollwalk.scenes.doorways import Door
from rollwalk.scenes.dwelling import Draft, Dwelling
from rollwalk.scenes.leaves import SETTINGS, Setting
from rollwalk.scenes.plan import Point
from rollwalk.scenes.start import choose_start
from rollwalk.world import World

_MOST_ROOMS, _MOST_CORNERS, _MOST_OPENINGS = 200, 100, 1000
_FURTHEST, _LONGEST_ROOM = 1000.0, 200.0
_NARROWEST = 0.3
# The first of these that begins a word of a room's name gives its use.
_USES = {
    "studio": ("studio",),
    "bathroom": ("bath", "wc", "toilet", "shower", "restroom", "washroom", "ensuite"),
    "bedroom": ("bed", "guest"),
    "living_room": ("living", "lounge", "sitting", "family"),
    "kitchen": ("kitchen",),
    "dining_room": ("dining",),
    "study": ("study", "office"),
    "utility_room": ("utility", "laundry"),
    "hall": ("hall", "corridor", "entr", "foyer", "lobby", "passage"),
}


def from_floorplan(
    rooms: Mapping[str, ArrayLike] | Iterable[Room],
    doors: Iterable[Door | ArrayLike | tuple[str, str]] = (),
    windows: Iterable[ArrayLike] | None = None,
    *,
    levels: Mapping[str, float] | None = None,
    leaves: Setting = "open",
    furnish: bool = True,
    accessible: bool = True,
    seed: int = 0,
    height: float = 2.5,
    dt: float = 0.01,
) -> World:
    """Returns a world holding a home of one storey with these rooms. Lengths are in metres.

    Args:
        rooms: Each name's outline (K, 2), along the middles of its walls, which are 0.1 m thick.
            Neighbours share an edge. A name such as "kitchen" or "bedroom_2" decides the furniture.
        doors: Each is a `Door`, its two ends (2, 2), or the names of two rooms to join.
        windows: The two ends (2, 2) of each. None puts some in the outside walls.
        levels: The height of a room's floor, from 0 to 1, by its name. Others are at 0.
        leaves: Whether the inside doors start "open", "closed" or "mixed", or there are "none".
        furnish: False leaves the rooms empty.
        accessible: Whether the furniture suits a wheelchair user and leaves them room.
        seed: Chooses the finishes, windows and furniture.
        height: From the highest floor to the ceiling, from 2.2 to 10.
        dt: The length of a step, in seconds.

    A `SceneWarning` says if a room has no way in, or if there is no free place for `world.start`.
    """
    dice, world = Dice(seed), World(dt=dt)
    furnish, accessible = _checks.flag(furnish, "furnish"), _checks.flag(accessible, "accessible")
    _checks.choice(leaves, "leaves", SETTINGS)
    drafts = _drafts(_outlines(rooms), {} if levels is None else levels)
    first = min(drafts, key=_unfitness_for_start)
    dwelling = Dwelling(
        dice, drafts, _checks.number(height, "height", 2.2, 10), drafts.index(first)
    )
    for index, door in enumerate(_listed(doors, "doors")):
        dwelling.add_door(_door(door, f"doors[{index}]", dwelling), f"doors[{index}]")
    dwelling.hang_leaves()
    if windows is None:
        dwelling.choose_windows()
    for index, window in enumerate(_listed(() if windows is None else windows, "windows")):
        dwelling.add_window(*_ends(window, f"windows[{index}]"), f"windows[{index}]")
    if furnish:
        dwelling.furnish(accessible, strict=False)
    else:
        dwelling.leave_bare()
    doubts = []
    if not dwelling.build(world, leaves):
        middle = shapely.Polygon(first.outline).point_on_surface()
        if not choose_start(world, (middle.x, middle.y), 0.0):
            doubts.append("world.start may be blocked, as no room has space to set off in")
    if cut_off := _cut_off(dwelling, drafts, first):
        doubts.append(
            f"no doorway leads from {first.name!r} to {', '.join(map(repr, cut_off))}; rooms that "
            "a door joins must share that edge, with no gap for the wall"
        )
    if doubts:
        warnings.warn("; ".join(doubts), SceneWarning, stacklevel=2)
    return world


def _listed(values: Any, name: str, most: int = _MOST_OPENINGS) -> list[Any]:
    if not isinstance(values, Iterable) or isinstance(values, str):
        raise TypeError(f"{name} must be a list, not {values!r}")
    listed = [value for _, value in zip(range(most + 1), values, strict=False)]
    if len(listed) > most:
        raise ValueError(f"there may be no more than {most} {name}")
    return listed


def _points(value: Any, name: str) -> list[Point]:
    try:
        points = np.array(value, dtype=np.float64)
    except (TypeError, ValueError, OverflowError):
        raise TypeError(f"{name} must be a list of points (x, y), not {value!r}") from None
    if points.ndim != 2 or points.shape[1] != 2:
        raise ValueError(f"{name} must be a list of points (x, y), not of shape {points.shape}")
    if not (np.abs(points) <= _FURTHEST).all():
        raise ValueError(f"{name} must be finite and within {_FURTHEST:g} m; is it in millimetres?")
    return [(x, y) for x, y in points.tolist()]


def _outlines(rooms: Any) -> dict[str, list[Point]]:
    if isinstance(rooms, Mapping):
        named = _listed(rooms.items(), "rooms", _MOST_ROOMS)
    else:
        listed = _listed(rooms, "rooms", _MOST_ROOMS)
        if not all(isinstance(room, Room) for room in listed):
            raise TypeError("rooms must be a dict of each name's outline, or a list of Rooms")
        named = [(room.name, room.polygon) for room in listed]
    outlines = {_checks.text(name, "a room's name"): _outline(it, name) for name, it in named}
    if not named or len(outlines) < len(named):
        raise ValueError("there must be at least one room, and no two with the same name")
    names, areas = list(outlines), [shapely.Polygon(it) for it in outlines.values()]
    for first, second in shapely.STRtree(areas).query(areas, "intersects").T.tolist():
        if first < second and not areas[first].intersection(areas[second]).buffer(-0.004).is_empty:
            raise ValueError(f"the rooms {names[first]!r} and {names[second]!r} overlap")
    return outlines


def _outline(value: Any, room: str) -> list[Point]:
    """Returns the corners anticlockwise, without any that are repeated or lie along an edge."""
    name = f"the outline of {room!r}"
    if isinstance(value, shapely.Polygon) and value.interiors:
        raise ValueError(f"{name} must have no holes")
    points = _points(value.exterior.coords if isinstance(value, shapely.Polygon) else value, name)
    if not 3 <= len(points) <= _MOST_CORNERS + 1:
        raise ValueError(f"{name} must have from 3 to {_MOST_CORNERS} corners, not {len(points)}")
    area = shapely.Polygon(points)
    if not area.is_valid:
        raise ValueError(f"{name} must not cross itself: {shapely.is_valid_reason(area)}")
    if np.ptp(points, axis=0).max() > _LONGEST_ROOM:
        raise ValueError(f"{name} must be at most {_LONGEST_ROOM:g} m across; is it in metres?")
    if area.buffer(-_NARROWEST / 2).is_empty:
        raise ValueError(f"{name} must be more than {_NARROWEST} m wide")
    corners = list(dict.fromkeys(points))[:: 1 if area.exterior.is_ccw else -1]
    for corner in corners[:]:
        index = corners.index(corner)
        edge = shapely.LineString([corners[index - 1], corners[(index + 1) % len(corners)]])
        if edge.distance(shapely.Point(corner)) < 0.001:
            del corners[index]
    return corners


def _drafts(outlines: Mapping[str, list[Point]], levels: Mapping[str, float]) -> list[Draft]:
    if not isinstance(levels, Mapping):
        raise TypeError(f"levels must be a dict of heights by room name, not {levels!r}")
    if unknown := [name for name in levels if name not in outlines]:
        raise ValueError(f"levels names {unknown[0]!r}, which is not a room")
    uses = {name: _use_of(name) for name in outlines}
    living = "living_room" if "dining_room" in uses.values() else "living_dining"
    living = living if "kitchen" in uses.values() else "living_kitchen"
    drafts = []
    for name, outline in outlines.items():
        use = living if uses[name] == "living_room" else uses[name]
        if use == "bedroom" and shapely.Polygon(outline).area < 12:
            use = "small_bedroom"
        level = _checks.number(levels.get(name, 0.0), f"the level of {name!r}", 0, 1)
        drafts.append(Draft(name, use, outline, level))
    return drafts


def _use_of(name: str) -> str:
    words = words_of(name)
    named = (use for use, stems in _USES.items() if any(it.startswith(stems) for it in words))
    return next(named, "room")


def _unfitness_for_start(draft: Draft) -> tuple[bool, float]:
    return not draft.use.startswith(("living", "studio")), -shapely.Polygon(draft.outline).area


def _ends(value: Any, name: str) -> tuple[Point, Point]:
    points = _points(value, name)
    if len(points) != 2:
        raise ValueError(f"{name} must have two ends, not {len(points)}")
    return points[0], points[1]


def _door(value: Any, name: str, dwelling: Dwelling) -> Door:
    if isinstance(value, tuple | list) and len(value) == 2 and isinstance(value[0], str):
        return dwelling.door_between(value[0], value[1], name)
    if not isinstance(value, Door):
        return Door(*_ends(value, name))
    threshold = _checks.number(value.threshold, f"the threshold of {name}", 0, 0.3)
    ramp = (
        None if value.ramp is None else _checks.number(value.ramp, f"the ramp of {name}", 0.02, 1)
    )
    leaf = None if value.leaf is None else _checks.flag(value.leaf, f"the leaf of {name}")
    return Door(*_ends((value.start, value.end), name), threshold=threshold, ramp=ramp, leaf=leaf)


def _cut_off(dwelling: Dwelling, drafts: Sequence[Draft], first: Draft) -> list[str]:
    joins = [{way.lower.name, way.upper.name} for way in dwelling.ways if way.upper]
    reached = {first.name}
    while more := [pair for pair in joins if len(pair & reached) == 1]:
        reached.update(*more)
    return [draft.name for draft in drafts if draft.name not in reached]
