"""Homes made from a seed."""

from collections.abc import Sequence
from itertools import count

from rollwalk import _checks
from rollwalk._dice import Dice
from rollwalk.scenes.dwelling import Draft, Dwelling, Names
from rollwalk.scenes.home_doors import connect
from rollwalk.scenes.home_layout import Cell, Surveyor, choose_uses
from rollwalk.scenes.leaves import SETTINGS, Setting
from rollwalk.world import World

MOST_ROOMS = 8
_NAMES = {"living_kitchen": "living_room", "small_bedroom": "bedroom"}
_ORDER = (
    "studio",
    "living",
    "hall",
    "dining",
    "kitchen",
    "bedroom",
    "small",
    "study",
    "bath",
    "util",
)
# Each time that the furniture will not fit, the rooms are drawn this much larger.
_GROWTH = 0.05


def home(
    seed: int = 0,
    rooms: int | None = None,
    accessible: bool = True,
    *,
    doors: Setting = "open",
    dt: float = 0.01,
) -> World:
    """Returns a world holding a furnished home of one storey. The same arguments give the same one.

    Args:
        seed: From 0 to 2**64 - 1.
        rooms: How many, from 1 to 8, counting any hall. None lets the seed choose from 3 to 7.
        accessible: Whether it meets the accessibility figures for a wheelchair user. If not, it
            has barriers, which `world.barriers` lists, but a walker can still enter every room.
        doors: Whether the inside doors start "open", "closed" or some of each ("mixed"), or there
            are "none". Nothing else depends on it, and the front door never opens.
        dt: The length of a step, in seconds.
    """
    dice, accessible = Dice(seed), _checks.flag(accessible, "accessible")
    _checks.choice(doors, "doors", SETTINGS)
    usual = dice.between(3, 7)
    rooms = usual if rooms is None else _checks.whole_number(rooms, "rooms")
    if not 1 <= rooms <= MOST_ROOMS:
        raise ValueError(f"rooms must be from 1 to {MOST_ROOMS}, not {rooms}")
    world = World(dt=dt)
    uses = choose_uses(dice, rooms)
    for failures in count():
        dwelling = _draw(
            dice, Surveyor(dice, uses, accessible, 1 + _GROWTH * min(failures, 6)), accessible
        )
        if dwelling.furnish(accessible, strict=True):
            break
    dwelling.build(world, doors)
    return world


def _draw(dice: Dice, surveyor: Surveyor, accessible: bool) -> Dwelling:
    """Tries layouts until every room of one has a proper way in."""
    while True:
        cells = sorted(surveyor.draw() or [], key=_rank)
        if cells and (joined := connect(dice, cells, accessible)):
            break
    doors, levels = joined
    dwelling = Dwelling(dice, _drafts(cells, levels), dice.between(245, 270, 5) / 100)
    for door in doors:
        dwelling.add_door(door)
    dwelling.hang_leaves()
    dwelling.choose_windows()
    return dwelling


def _rank(cell: Cell) -> int:
    return next(rank for rank, word in enumerate(_ORDER) if cell.use.startswith(word))


def _drafts(cells: Sequence[Cell], levels: Sequence[float]) -> list[Draft]:
    name, drafts = Names(), []
    dines_elsewhere = any(cell.use == "dining_room" for cell in cells)
    for cell, level in zip(cells, levels, strict=True):
        west, south, east, north = (edge / 1000 for edge in cell.rect)
        outline = [(west, south), (east, south), (east, north), (west, north)]
        use = "living_dining" if cell.use == "living_room" and not dines_elsewhere else cell.use
        drafts.append(Draft(name(_NAMES.get(cell.use, cell.use)), use, outline, level))
    return drafts
