"""Joins a generated home's rooms with doors, and decides its changes of level."""

from collections.abc import Sequence
from dataclasses import dataclass

from rollwalk._dice import Dice
from rollwalk.scenes.doorways import Door
from rollwalk.scenes.floor_space import Rect
from rollwalk.scenes.home_layout import LIVING, Cell

# What each room opens off, best first.
_OPENS_OFF = {
    "hall": LIVING,
    "dining_room": LIVING,
    "kitchen": ("dining_room", *LIVING),
    "utility_room": ("kitchen", "hall"),
    "study": ("hall", *LIVING),
    "bedroom": ("hall",),
    "small_bedroom": ("hall",),
    "bathroom": ("hall",),
}
_WIDE = ("kitchen", "dining_room")
# From a corner to the side of a door, in millimetres: room for the frame, and for a hand.
_NIB = (130, 300)


@dataclass(frozen=True)
class _Stretch:
    """Part of a line that runs along `axis`, `at` from the origin."""

    axis: int
    at: int
    low: int
    high: int


@dataclass
class _Link:
    """A way from the room `outer`, which is nearer the living room, into `inner`."""

    outer: int
    inner: int
    wall: _Stretch
    width: int
    threshold: int = 0
    ramp: float | None = None


def connect(
    dice: Dice, cells: Sequence[Cell], accessible: bool
) -> tuple[list[Door], list[float]] | None:
    """Returns the doors and each room's level, or None if some room has no proper way in.

    The living room comes first.
    """
    links = []
    for index in range(1, len(cells)):
        if (link := _link_into(dice, cells, index, accessible)) is None:
            return None
        links.append(link)
    entrance = _entrance(dice, cells, accessible)
    if entrance is None:
        return None
    levels = _split_level(dice, cells, links, accessible)
    level = [link for link in links if levels[link.outer] == levels[link.inner]]
    for link in level:
        if cells[link.inner].use not in _WIDE and dice.chance(0.35):
            link.threshold = dice.between(3, 6) if accessible else dice.between(10, 35, 5)
    if level and not accessible and (len(level) == len(links) or dice.chance(0.5)):
        _bar(dice, dice.pick([link for link in level if link.width < 1000] or level))
    doors = [
        _door(dice, link.wall, link.width, accessible, link.threshold, link.ramp) for link in links
    ]
    return [entrance, *doors], [height / 1000 for height in levels]


def _link_into(dice: Dice, cells: Sequence[Cell], index: int, accessible: bool) -> _Link | None:
    use, uses = cells[index].use, [cell.use for cell in cells]
    choices = _OPENS_OFF[use] if "hall" in uses else (*_OPENS_OFF[use], *LIVING)
    if use == "bathroom" and uses.index(use) < index:
        choices = ("bedroom", *choices)
    width = dice.between(900, 1000, 50) if accessible else dice.pick((700, 760, 760, 810, 860))
    for outer in (other for choice in choices for other, use in enumerate(uses) if use == choice):
        wall = _shared(cells[outer].rect, cells[index].rect)
        room = 0 if wall is None else wall.high - wall.low - 2 * _NIB[accessible]
        if wall is not None and room >= width:
            if use in _WIDE:
                width = max(width, min(dice.between(1100, 1800, 100), room - 1200))
            elif use == "hall":
                width = min(dice.between(width, 1300, 50), room)
            return _Link(outer, index, wall, width)
    return None


def _shared(first: Rect, second: Rect) -> _Stretch | None:
    for axis in (0, 1):
        low, high = max(first[axis], second[axis]), min(first[axis + 2], second[axis + 2])
        for at, other in ((first[1 - axis], second[3 - axis]), (first[3 - axis], second[1 - axis])):
            if at == other and low < high:
                return _Stretch(axis, at, low, high)
    return None


def _entrance(dice: Dice, cells: Sequence[Cell], accessible: bool) -> Door | None:
    """The front door: in a wall of the hall that is all outside, or else of the living room."""
    width = 1000 if accessible else 810
    for cell in [*(cell for cell in cells if cell.use == "hall"), cells[0]]:
        rect = cell.rect
        shared = [_shared(rect, other.rect) for other in cells if other is not cell]
        inside = [(wall.axis, wall.at) for wall in shared if wall is not None]
        walls = [
            _Stretch(axis, at, rect[axis], rect[axis + 2])
            for axis in (0, 1)
            for at in (rect[1 - axis], rect[3 - axis])
            if (axis, at) not in inside and rect[axis + 2] - rect[axis] >= width + 140
        ]
        if walls:
            return _door(dice, dice.pick(walls), width, accessible)
    return None


def _split_level(
    dice: Dice, cells: Sequence[Cell], links: Sequence[_Link], accessible: bool
) -> list[int]:
    """Perhaps raises all that lies beyond one of the living room's doorways."""
    levels = [0] * len(cells)
    ways = [link for link in links if link.outer == 0 and cells[link.inner].use != "bathroom"]
    if not ways or not dice.chance(0.3 if accessible else 0.5):
        return levels
    way = dice.pick(ways)
    if accessible:
        way.width = max(way.width, 1100)
        if way.width > way.wall.high - way.wall.low - 2 * _NIB[True]:
            way.width = 1000
        levels[way.inner], way.ramp = dice.between(60, 110, 10), 1 / dice.between(13, 15)
    elif dice.chance(0.25):
        levels[way.inner], way.ramp = dice.between(150, 180, 10), 1 / dice.pick((3, 3.5, 4))
    else:
        levels[way.inner] = dice.pick((100, 120, 150, 150, 170, 180, 300, 340))
    for _ in links:
        for link in links:
            if link is not way:
                levels[link.inner] = levels[link.outer]
    return levels


def _bar(dice: Dice, link: _Link) -> None:
    """Makes a doorway that the default wheelchair cannot pass, though a walker can."""
    if link.width < 1000 and dice.chance(0.6):
        link.width = dice.between(600, 630, 10)
    else:
        link.threshold = dice.between(35, 60, 5)


def _door(
    dice: Dice,
    wall: _Stretch,
    width: int,
    accessible: bool,
    threshold: int = 0,
    ramp: float | None = None,
) -> Door:
    """Puts a door near a corner, where it leaves most wall for furniture, or else in the middle."""
    slack = wall.high - wall.low - width
    nib = min(_NIB[accessible] + dice.pick((0, 0, 100, 650)), slack // 2)
    low = wall.low + dice.pick((nib, slack - nib))
    ends = [(along / 1000, wall.at / 1000) for along in (low, low + width)]
    start, end = [(y, x) if wall.axis else (x, y) for x, y in ends]
    return Door(start, end, threshold=threshold / 1000, ramp=ramp)
