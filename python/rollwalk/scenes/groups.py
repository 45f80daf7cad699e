"""Furniture that belongs together, drawn against a wall: x runs along it and y out from it.

Lengths are whole millimetres, and a size is a depth, a width and a height.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from rollwalk._dice import Dice
from rollwalk.scenes.floor_space import Rect
from rollwalk.scenes.materials import Color

Size = tuple[int, int, int]
Facing = tuple[int, int]
OUT: Facing = (0, 1)
IN: Facing = (0, -1)
ON: Facing = (1, 0)
BACK: Facing = (-1, 0)

_ON_TABLES = ("mug", "bowl", "plate", "apple", "bottle", "vase", "cup", "newspaper")
_ON_COUNTERS = ("kettle", "toaster", "bread", "bowl", "mug", "bottle", "tomato", "apple", "cup")
_ON_DESKS = ("book", "mug", "cell_phone", "pen", "desk_lamp")
_AT_HAND = ("book", "remote_control", "mug", "newspaper", "candle", "bowl")
_BY_BEDS = ("alarm_clock", "book", "cell_phone", "tissue_box", "watch")
_ORNAMENTS = ("vase", "book", "candle", "bowl", "key_chain", "tissue_box")
_ON_SHELVES = ("book", "book", "vase", "bowl", "candle", "alarm_clock", "mug")
_FOR_CLEANING = ("soap_bottle", "spray_bottle", "cloth", "soap_bar", "tissue_box")


class Piece(NamedTuple):
    """One object over `rect`, `base` above the floor.

    It `stands` on the floor, is `loose` on it, `lies` on it or on another piece, or `hangs` on the
    wall if there is space. `holds` are small things to put along its front edge.
    """

    category: str
    rect: Rect
    height: int
    facing: Facing = OUT
    base: int = 0
    stance: Literal["stands", "loose", "lies", "hangs"] = "stands"
    holds: Sequence[str] = ()
    variant: str = ""
    color: Color | None = None

    def moved(self, rect: Rect, facing: Facing) -> "Piece":
        """Returns the same piece in another place."""
        return Piece(self.category, rect, self.height, facing, *self[4:])


@dataclass
class Group:
    """Pieces that take `width` of a wall, with `places` to use them from and `gaps` kept clear."""

    width: int
    pieces: list[Piece]
    places: list[Rect] = field(default_factory=list)
    gaps: list[Rect] = field(default_factory=list)
    centred: bool = False


@dataclass(frozen=True)
class Decorator:
    """Draws groups in one home's taste. `route` is the width that it leaves to move in."""

    dice: Dice
    accessible: bool
    route: int
    wood: Color
    units: Color

    def some(self, categories: Sequence[str], least: int, most: int) -> list[str]:
        """Returns a few of the categories."""
        return self.dice.shuffled(categories)[: self.dice.between(least, most)]

    def before(self, low: int, high: int, y: int) -> Rect:
        """Returns a place to use something from, whose front is at `y`. A chair fits sideways."""
        lack = max((1240 if self.accessible else self.route) - (high - low), 0)
        return (low - lack // 2, y, high + (lack + 1) // 2, y + self.route)

    def alone(
        self, category: str, size: Size, holds: Sequence[str] = (), color: Color | None = None
    ) -> Group:
        """One piece, and a place in front of it."""
        depth, width, height = size
        piece = Piece(category, (0, 0, width, depth), height, holds=holds, color=color)
        return Group(width, [piece], [self.before(0, width, depth)])

    def picture(self, middle: int = 0, base: int = 1300) -> Piece:
        """A painting, centred on `middle`."""
        half = self.dice.between(250, 500, 50)
        rect = (middle - half, 0, middle + half, 30)
        return Piece("painting", rect, self.dice.between(450, 650, 50), OUT, base, "hangs")

    def painting(self) -> Group:
        """A painting on its own."""
        return Group(1300, [self.picture(650)], centred=True)

    def ornament(self, category: str, side: int, height: int) -> Group:
        """Something loose on the floor, which nobody needs to get to."""
        rect = (20, 20, side + 20, side + 20)
        return Group(side + 40, [Piece(category, rect, height, stance="loose")])

    def plant(self) -> Group:
        """A pot plant."""
        side = self.dice.between(400, 600, 50)
        return self.ornament("house_plant", side, 2 * side + self.dice.between(0, 200, 50))

    def floor_lamp(self) -> Group:
        """A standard lamp."""
        return self.ornament("floor_lamp", 420, self.dice.between(1500, 1700, 50))

    def bin(self) -> Group:
        """A waste bin."""
        return self.ornament("garbage_can", 320, 480)

    def hamper(self) -> Group:
        """A laundry basket."""
        return self.ornament("laundry_hamper", 400, 600)

    def shelves(self) -> Group:
        """Open shelves, all within a rider's reach if the home is accessible."""
        height = self.dice.pick((1150, 1450) if self.accessible else (1450, 1850, 1850))
        size = (340, self.dice.between(800, 1200, 100), height)
        return self.alone("shelving_unit", size, self.some(_ON_SHELVES, 2, 3), self.wood)

    def wardrobe(self) -> Group:
        """A wardrobe, with something put away on top unless the home is accessible."""
        size = (600, self.dice.between(1000, 1600, 200), 2000)
        return self.alone("wardrobe", size, () if self.accessible else ("box",), self.wood)

    def sideboard(self) -> Group:
        """A chest of drawers with a picture over it."""
        size = (450, self.dice.between(800, 1400, 100), self.dice.between(750, 900, 50))
        group = self.alone("dresser", size, self.some(_ORNAMENTS, 1, 2), self.wood)
        group.pieces.append(self.picture(size[1] // 2))
        group.centred = self.dice.chance(0.5)
        return group

    def console(self) -> Group:
        """A narrow table, for keys."""
        group = self.alone("side_table", (300, 900, 780), ("key_chain", "vase"), self.wood)
        group.pieces.append(Piece("mirror", (150, 0, 750, 30), 800, OUT, 1000, "hangs"))
        group.centred = True
        return group

    def arm_chair(self) -> Group:
        """An armchair on its own."""
        return self.alone("arm_chair", (800, 820, 880))

    def television(self) -> Group:
        """A television on its stand."""
        width = self.dice.between(1200, 1600, 100)
        screen = (width // 2 - 520, 80, width // 2 + 520, 320)
        pieces = [
            Piece("tv_stand", (0, 0, width, 420), 480, color=self.wood),
            Piece("television", screen, 700, OUT, 480, "lies"),
        ]
        return Group(width, pieces, gaps=[(0, 420, width, 1100)], centred=True)

    def sofa(self) -> Group:
        """A sofa with its back to the wall, and a coffee table on a rug."""
        width = self.dice.between(1700, 2300, 100)
        middle = width // 2
        pieces = [
            Piece("sofa", (0, 0, width, 900), 880),
            self._coffee_table(middle, 1280, OUT),
            Piece("rug", (50, 700, width - 50, 2150), 4, stance="lies"),
            self.picture(middle),
        ]
        places = [self.before(middle - 500, middle + 500, 1830)]
        if self.accessible:  # to get from the chair to the sofa's end
            places.append((width - 350, 900, width - 350 + self.route, 2140))
            pieces[1] = self._coffee_table(middle - 350, 1280, OUT)
            places[0] = self.before(middle - 850, middle + 150, 1830)
        return Group(width, pieces, places, [(0, 900, width, 2150)], centred=True)

    def lounge(self) -> Group:
        """A television on the wall, faced by a sofa that stands out in the room."""
        group = self.television()
        half, middle = self.dice.between(850, 1100, 50), group.width // 2
        table = 420 + self.route
        seat = table + 550 + 380
        group.pieces += [
            self._coffee_table(middle, table, IN),
            Piece("sofa", (middle - half, seat, middle + half, seat + 900), 880, IN),
            Piece("rug", (middle - half, table - 350, middle + half, seat + 200), 4, stance="lies"),
        ]
        group.places = [self.before(middle - 500, middle + 500, 420)]
        group.gaps = [(middle - half, 420, middle + half, seat)]
        if self.dice.chance(0.6):
            side = (middle - half - 750, table - 120, middle - half + 50, table + 700)
            group.pieces.append(Piece("arm_chair", side, 880, ON))
        if self.accessible:
            group.places.append((middle + 500, seat - 1240, middle + 500 + self.route, seat))
        return group

    def _coffee_table(self, middle: int, y: int, facing: Facing) -> Piece:
        rect, holds = (middle - 500, y, middle + 500, y + 550), self.some(_AT_HAND, 1, 3)
        return Piece("coffee_table", rect, 440, facing, holds=holds, color=self.wood)

    def bed(self) -> Group:
        """A double bed between bedside tables."""
        width = self.dice.between(1400, 1600, 100)
        group = self._bed(480, width)
        group.pieces += [
            Piece("side_table", (20, 0, 460, 400), 560, color=self.wood),
            Piece("desk_lamp", (120, 60, 360, 300), 420, OUT, 560, "lies"),
        ]
        group.gaps = [(0, 400, 480, 2050), (0, 2050, 480 + width, 2600)]
        group.centred = True
        return group

    def single_bed(self) -> Group:
        """A narrow bed, which may stand along a wall."""
        return self._bed(0, self.dice.between(900, 1200, 100))

    def _bed(self, low: int, width: int) -> Group:
        high = low + width
        table, holds = (high + 20, 0, high + 480, 400), self.some(_BY_BEDS, 1, 2)
        pieces = [
            Piece("bed", (low, 0, high, 2050), 950),
            Piece("side_table", table, 560, holds=holds, color=self.wood),
            self.picture(low + width // 2),
        ]
        return Group(high + 480, pieces, [(high, 400, high + self.route, 2050)])

    def desk(self) -> Group:
        """A desk, with a chair unless its user brings their own."""
        width = self.dice.between(1100, 1500, 100)
        rect, holds = (0, 0, width, 620), ("laptop", *self.some(_ON_DESKS, 1, 2))
        desk = Piece("desk", rect, 750, holds=holds, variant=self._apron(), color=self.wood)
        if self.accessible:
            return Group(width, [desk], [self._head_on(width // 2, 620)], centred=True)
        chair = self._chair((width // 2 - 220, 660, width // 2 + 220, 1140), IN)
        return Group(width, [desk, chair], [self.before(0, width, 1140)], centred=True)

    def dining(self) -> Group:
        """A table out in the room with chairs round it, and one side left for a wheelchair."""
        width = self.dice.between(1300, 1800, 100)
        group = self._table(width, 850, 900)
        seats = [(600 + width * part // 4 - 220, 600 + width * part // 4 + 220) for part in (1, 3)]
        group.pieces += [self._chair((low, 390, high, 870), OUT) for low, high in seats]
        group.gaps = [(600, 0, 600 + width, 900)]
        if not self.accessible:
            group.pieces += [self._chair((low, 1780, high, 2260), IN) for low, high in seats]
            group.places = [self.before(600, 600 + width, 2260)]
        return group

    def small_table(self) -> Group:
        """A table for two, against the wall."""
        return self._table(self.dice.between(1000, 1200, 100), 750, 0)

    def _table(self, width: int, depth: int, y: int) -> Group:
        rect, holds = (600, y, 600 + width, y + depth), self.some(_ON_TABLES, 2, 3)
        low, high = y + depth // 2 - 220, y + depth // 2 + 220
        pieces = [
            Piece("dining_table", rect, 750, holds=holds, variant=self._apron(), color=self.wood),
            self._chair((90, low, 570, high), ON),
            self._chair((630 + width, low, 1110 + width, high), BACK),
        ]
        place = self._head_on(600 + width // 2, y + depth)
        return Group(width + 1200, pieces, [place], centred=True)

    def _head_on(self, middle: int, y: int) -> Rect:
        half = (self.route + 1) // 2
        return (middle - half, y, middle + half, y + (1240 if self.accessible else self.route))

    def _chair(self, rect: Rect, facing: Facing) -> Piece:
        return Piece("chair", rect, 880, facing, stance="loose", color=self.wood)

    def _apron(self) -> str:
        return "apron" if not self.accessible and self.dice.chance(0.6) else ""

    def kitchen(self) -> Group:
        """A fridge, a sink and a stove, with worktops between them."""
        dice, top = self.dice, self._worktop_height
        first, second = dice.between(400, 700, 100), dice.between(800, 900, 100)
        sink = 700 + first
        width = sink + 800 + second + 600
        holds = ["mug", *self.some(_ON_COUNTERS[:4], 1, 2)]
        variant = "open" if self.accessible else "cupboard"
        pieces = [
            Piece("fridge", (0, 0, 680, 660), dice.pick((1500, 1700, 1850))),
            *self._worktop(700, sink, self.some(_ON_COUNTERS[3:], 1, 1)),
            Piece("sink", (sink, 0, sink + 800, 610), top, variant=variant),
            Piece("faucet", (sink + 350, 20, sink + 450, 240), 200, OUT, top, "lies"),
            *self._worktop(sink + 800, width - 600, holds, "open" if self.accessible else ""),
            Piece("stove", (width - 600, 0, width, 610), top),
        ]
        depth = 1240 if self.accessible else 800
        return Group(width, pieces, [(0, 660, width, 660 + depth)])

    def counter(self) -> Group:
        """More worktop, with a microwave."""
        width = self.dice.between(1200, 1800, 200)
        pieces = self._worktop(0, width, ["microwave", *self.some(_ON_COUNTERS, 1, 2)])
        return Group(width, pieces, [self.before(0, width, 610)])

    def cupboards(self) -> Group:
        """Yet more worktop."""
        width = self.dice.between(1000, 2200, 200)
        pieces = self._worktop(0, width, self.some(_ON_TABLES[:5], 1, 2))
        return Group(width, pieces, [self.before(0, width, 610)])

    def larder(self) -> Group:
        """A tall cupboard that matches the kitchen."""
        return self.alone("cabinet", (600, self.dice.between(600, 1000, 200), 2000), (), self.units)

    @property
    def _worktop_height(self) -> int:
        return 850 if self.accessible else 920

    def _worktop(self, low: int, high: int, holds: Sequence[str], variant: str = "") -> list[Piece]:
        rect, top = (low, 0, high, 610), self._worktop_height
        counter = Piece("counter_top", rect, top, holds=holds, variant=variant, color=self.units)
        if self.accessible:
            return [counter]
        above = self.some(("bowl", "pot", "vase"), 1, 1)
        return [counter, Piece("cabinet", (low, 0, high, 340), 650, OUT, 1450, "hangs", above)]

    def toilet(self) -> Group:
        """A toilet. An accessible one has a rail, and space beside it to transfer from."""
        if not self.accessible:
            toilet = Piece("toilet", (160, 0, 580, 680), 800)
            return Group(740, [toilet], [self.before(0, 740, 680)], [(0, 0, 740, 680)])
        rail = Piece("grab_bar", (700, 0, 1500, 80), 40, OUT, 840, "hangs")
        pieces = [Piece("toilet", (230, 0, 670, 700), 800), rail]
        return Group(
            670 + self.route, pieces, [(670, 80, 670 + self.route, 1400)], [(0, 0, 670, 1300)]
        )

    def basin(self) -> Group:
        """A basin under a mirror. An accessible one hangs on the wall, with knee room."""
        width, variant = (800, "open") if self.accessible else (600, "cupboard")
        middle = width // 2
        pieces = [
            Piece("sink", (0, 0, width, 480), 850, variant=variant),
            Piece("faucet", (middle - 50, 20, middle + 50, 220), 180, OUT, 850, "lies"),
            Piece("mirror", (middle - 280, 0, middle + 280, 30), 750, OUT, 1080, "hangs"),
        ]
        return Group(width, pieces, [self._head_on(middle, 480)], centred=True)

    def bath(self) -> Group:
        """A bath along the wall."""
        return self.alone("bathtub", (720, self.dice.pick((1500, 1600, 1650)), 520))

    def shower(self) -> Group:
        """A shower with a level floor, which a chair can roll into."""
        side = 1250 if self.accessible else 850
        riser = (side // 2 - 60, 0, side // 2 + 60, 60)
        pieces = [
            Piece("shower", (0, 0, side, side), 3, stance="lies"),
            Piece("shower_head", riser, 1000, OUT, 1000, "hangs", variant="riser"),
        ]
        return Group(side, pieces, [(0, 60, side, side)])

    def towel(self) -> Group:
        """A towel on the wall, low enough that nothing may stand before it."""
        towel = Piece("towel", (100, 0, 500, 40), 600, OUT, 600, "hangs")
        return Group(600, [towel], gaps=[(50, 0, 550, 400)], centred=True)

    def bathroom_cabinet(self) -> Group:
        """A low cupboard for soap and the like."""
        return self.alone("cabinet", (350, 600, 800), self.some(_FOR_CLEANING, 1, 3))

    def washer(self) -> Group:
        """A washing machine."""
        return self.alone("washing_machine", (600, 600, 850), self.some(_FOR_CLEANING[:3], 1, 2))

    def dryer(self) -> Group:
        """A tumble dryer."""
        return self.alone("clothes_dryer", (600, 600, 850))
