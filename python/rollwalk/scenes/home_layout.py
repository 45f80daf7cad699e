"""Lays out a generated home's rooms as rectangles, in whole millimetres between walls' middles."""

from collections.abc import Sequence
from dataclasses import dataclass

from rollwalk._dice import Dice
from rollwalk.scenes.floor_space import Rect

# A room's least side, and its least and greatest area in square metres: cramped, then accessible.
_SIZES = {
    "studio": ((4600, 30, 37), (5600, 43, 52)),
    "living_kitchen": ((4200, 25, 31), (5000, 35, 42)),
    "living_room": ((3900, 19, 26), (4500, 25, 33)),
    "kitchen": ((2600, 9, 13), (3400, 14, 19)),
    "dining_room": ((3500, 13, 16), (3800, 15, 19)),
    "bedroom": ((3200, 12, 15), (3800, 16, 20)),
    "small_bedroom": ((2500, 8, 11), (3200, 12, 15)),
    "study": ((2400, 7, 10), (3000, 10, 13)),
    "bathroom": ((1800, 4, 6), (2700, 8, 10)),
    "utility_room": ((1700, 4, 5), (2500, 7, 8)),
}
LIVING = ("studio", "living_kitchen", "living_room")
_PUBLIC = (*LIVING, "dining_room", "kitchen")
_EXTRAS = ("small_bedroom", "small_bedroom", "bedroom", "study", "dining_room", "utility_room")
# Outside walls that are nearer than this are brought into line.
_LEAST_JOG = 600
# How much further the rooms on one side of a hall may run than those on the other.
_LONGEST_WING = 3000


@dataclass(frozen=True)
class Cell:
    """A room, and what it is for."""

    use: str
    rect: Rect


def choose_uses(dice: Dice, count: int) -> list[str]:
    """Returns what each of `count` rooms is for. The first is the one that is lived in."""
    if count <= 2:
        return ["studio", "bathroom"][:count]
    if count == 3:
        return ["living_kitchen", "bedroom", "bathroom"]
    uses = ["living_room", "kitchen", "bedroom", "bathroom", "hall"]
    if count == 4:
        return uses[:4] if dice.chance(0.6) else ["living_kitchen", *uses[2:]]
    if count <= 6 and dice.chance(0.3):
        uses[:2] = ["living_kitchen"]
    if count >= 7:
        uses += ["small_bedroom", "bathroom"] if dice.chance(0.5) else ["small_bedroom"]
    extras = _EXTRAS if "kitchen" in uses else _EXTRAS[:4]
    return uses + dice.shuffled(extras)[: count - len(uses)]


class Surveyor:
    """Tries layouts for one set of rooms. `growth` scales their areas."""

    def __init__(self, dice: Dice, uses: Sequence[str], accessible: bool, growth: float) -> None:
        self._dice = dice
        self._accessible = accessible
        self._growth = growth
        self._has_hall = "hall" in uses
        self._public = [use for use in _PUBLIC if use in uses]
        self._private = [use for use in uses if use not in _PUBLIC and use != "hall"]

    def draw(self) -> list[Cell] | None:
        """Returns the rooms, turned any way round, or None if this try came out badly."""
        dice = self._dice
        hall = dice.between(1800, 2100, 100) if self._accessible else dice.between(950, 1400, 50)
        if not self._has_hall:
            cells = self._two_rows(0)
        else:
            cells = self._spine(hall) if dice.chance(0.5) else self._two_rows(hall)
        if cells is None or not all(map(self._is_well_shaped, cells)) or not _is_compact(cells):
            return None
        return _turned(cells, dice.chance(0.5), dice.chance(0.5), dice.chance(0.5))

    def _two_rows(self, hall: int) -> list[Cell] | None:
        """Day rooms in front and night rooms behind. An end room may take the hall's end."""
        dice = self._dice
        front, back = self._day_rooms(), dice.shuffled(self._private)
        while len(back) > 2 and len(back) > len(front) + dice.between(0, 2):
            front.insert(dice.pick((0, len(front))), back.pop())
        front_depth = self._depth(front)
        front_widths = [self._width(use, front_depth) for use in front]
        if not back:
            return _row(front, front_widths, 0, [(-front_depth, 0)])
        capped = [
            index
            for index in (0, len(back) - 1)
            if hall and len(back) > 1 and "bedroom" in back[index] and dice.chance(0.6)
        ]
        middle = [use for index, use in enumerate(back) if index not in capped]
        if not middle:
            return None
        depth = self._depth(middle)
        spans = [(0 if index in capped else hall, hall + depth) for index in range(len(back))]
        widths = [
            self._width(use, high - low) for use, (low, high) in zip(back, spans, strict=True)
        ]
        self._even_up(front_widths, widths)
        start = dice.pick((0, sum(front_widths) - sum(widths)))
        cells = _row(back, widths, start, self._stepped(back, widths, spans))
        if hall:
            beside = [cell.rect for index, cell in enumerate(cells) if index not in capped]
            cells.append(Cell("hall", (beside[0][0], 0, beside[-1][2], hall)))
        spans = self._stepped(front, front_widths, [(0, front_depth)] * len(front))
        return _row(front, front_widths, 0, [(-high, -low) for low, high in spans]) + cells

    def _spine(self, hall: int) -> list[Cell] | None:
        """A hall from the front door, between the night rooms, to day rooms across its end."""
        rooms = self._dice.shuffled(self._private)
        half = (len(rooms) + self._dice.between(0, 1)) // 2
        north, south = rooms[:half], rooms[half:]
        high, low = hall + self._depth(north), -self._depth(south)
        north_widths = [self._width(use, high - hall) for use in north]
        south_widths = [self._width(use, -low) for use in south]
        self._even_up(north_widths, south_widths)
        lengths = sum(north_widths), sum(south_widths)
        if abs(lengths[0] - lengths[1]) > _LONGEST_WING:
            return None
        cells = [
            *_row(north, north_widths, -lengths[0], [(hall, high)] * len(north)),
            *_row(south, south_widths, -lengths[1], [(low, 0)] * len(south)),
            Cell("hall", (-self._dice.pick(lengths), 0, 0, hall)),
        ]
        day = self._day_rooms()
        depth = self._depth(day)
        widths = [self._width(use, depth) for use in day]
        if abs(sum(widths) - (high - low)) < 2 * _LEAST_JOG:
            widths[day.index(self._public[0])] += high - low - sum(widths)
        start = self._dice.pick((low, high - sum(widths)))
        spans = self._stepped(day, widths, [(0, depth)] * len(day))
        return [_transposed(cell) for cell in _row(day, widths, start, spans)] + cells

    def _day_rooms(self) -> list[str]:
        return self._public[:: self._dice.pick((1, -1))]

    def _least_side(self, use: str) -> int:
        return _SIZES[use][self._accessible][0]

    def _depth(self, uses: Sequence[str]) -> int:
        return max(map(self._least_side, uses)) + self._dice.between(0, 700, 100)

    def _width(self, use: str, depth: int) -> int:
        least, low, high = _SIZES[use][self._accessible]
        area = self._dice.between(low * 10**6, high * 10**6) * self._growth
        return max(round(area / depth / 100) * 100, least)

    def _even_up(self, first: list[int], second: list[int]) -> None:
        """Stretches the shorter of two rows to match the other, if it is near enough."""
        short, long = sorted((first, second), key=sum)
        lack = sum(long) - sum(short)
        if lack < _LEAST_JOG or (lack < 0.22 * sum(short) and self._dice.chance(0.7)):
            widest = short.index(max(short))
            short[:] = [width + lack * width // sum(short) // 100 * 100 for width in short]
            short[widest] += sum(long) - sum(short)

    def _stepped(
        self, uses: Sequence[str], widths: Sequence[int], spans: Sequence[tuple[int, int]]
    ) -> list[tuple[int, int]]:
        """Sets back the outside wall of an end room that is deeper than it needs to be."""
        stepped = list(spans)
        for index in (0, -1):
            (low, high), (least, _, area) = spans[index], _SIZES[uses[index]][self._accessible]
            needed = max(round(area * 10**4 * self._growth / widths[index]) * 100, least)
            if len(uses) > 1 and high - low - needed >= _LEAST_JOG and self._dice.chance(0.7):
                stepped[index] = (low, low + needed)
        return stepped

    def _is_well_shaped(self, cell: Cell) -> bool:
        short, long = sorted((cell.rect[2] - cell.rect[0], cell.rect[3] - cell.rect[1]))
        return cell.use == "hall" or (short >= self._least_side(cell.use) and long <= 2.1 * short)


def _row(
    uses: Sequence[str], widths: Sequence[int], start: int, spans: Sequence[tuple[int, int]]
) -> list[Cell]:
    cells = []
    for use, width, (low, high) in zip(uses, widths, spans, strict=True):
        cells.append(Cell(use, (start, low, start + width, high)))
        start += width
    return cells


def _extent(cells: Sequence[Cell]) -> Rect:
    low_x, low_y, high_x, high_y = zip(*(cell.rect for cell in cells), strict=True)
    return (min(low_x), min(low_y), max(high_x), max(high_y))


def _area(rect: Rect) -> int:
    return (rect[2] - rect[0]) * (rect[3] - rect[1])


def _is_compact(cells: Sequence[Cell]) -> bool:
    return sum(_area(cell.rect) for cell in cells) >= 0.72 * _area(_extent(cells))


def _transposed(cell: Cell) -> Cell:
    low_x, low_y, high_x, high_y = cell.rect
    return Cell(cell.use, (low_y, low_x, high_y, high_x))


def _turned(cells: list[Cell], transpose: bool, flip_x: bool, flip_y: bool) -> list[Cell]:
    """Mirrors the layout, and puts its lowest corner at the origin."""
    cells = [_transposed(cell) for cell in cells] if transpose else cells
    west, south, east, north = _extent(cells)
    turned = []
    for cell in cells:
        low_x, low_y, high_x, high_y = cell.rect
        x = (east - high_x, east - low_x) if flip_x else (low_x - west, high_x - west)
        y = (north - high_y, north - low_y) if flip_y else (low_y - south, high_y - south)
        turned.append(Cell(cell.use, (x[0], y[0], x[1], y[1])))
    return turned
