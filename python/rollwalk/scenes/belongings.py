"""Turns a room's pieces into items for the world, with small things on them."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from rollwalk._dice import Dice
from rollwalk.rotations import from_heading
from rollwalk.scenes.catalogue import KINDS
from rollwalk.scenes.furnishing import Item
from rollwalk.scenes.groups import Piece
from rollwalk.scenes.room_frame import RoomFrame

# These stand square to their surface. Anything else lies at any angle.
_SQUARE = ("microwave", "laptop", "toaster", "alarm_clock", "box", "book", "newspaper")
_APPLIANCES = ("microwave",)
_SHELF_LEVELS = (430, 790, 1150, 1510)
_MARGIN = 30


@dataclass(frozen=True)
class Mover:
    """Makes one room's items. `name` gives each a name that no other has."""

    frame: RoomFrame
    dice: Dice
    accessible: bool
    name: Callable[[str], str]

    def items(self, piece: Piece) -> list[Item]:
        """Returns the piece, and then what lies on it. Shelves have theirs as children."""
        west, south, east, north = piece.rect
        depth, width = (east - west, north - south)[:: 1 if piece.facing[0] else -1]
        name = self.name(piece.category)
        shelved = piece.category == "shelving_unit"
        rows = self._shelf_rows(piece) if shelved else [(piece.height, piece.holds)]
        things = [
            thing for level, holds in rows for thing in self._row(piece, depth, width, level, holds)
        ]
        item = Item(
            name,
            piece.category,
            self._position(piece, 0, 0, piece.height / 2),
            from_heading(self._heading(piece)),
            (depth / 1000, width / 1000, piece.height / 1000),
            fixed=piece.stance != "loose",
            color=piece.color or self.dice.pick(KINDS[piece.category].colors),
            variant="working" if piece.category == "dresser" else piece.variant,
            children=tuple(things) if shelved else (),
        )
        return [item] if shelved else [item, *things]

    def _shelf_rows(self, piece: Piece) -> list[tuple[int, Sequence[str]]]:
        levels = [level for level in _SHELF_LEVELS if level <= piece.height - 300]
        levels = levels[:2] if self.accessible else [*levels, piece.height][-3:]
        return [(level, piece.holds[index :: len(levels)]) for index, level in enumerate(levels)]

    def _row(
        self, piece: Piece, depth: int, width: int, level: int, holds: Sequence[str]
    ) -> Iterator[Item]:
        """Yields as many of the things as fit side by side, near the front edge."""
        fitting, slack = [], width - 2 * _MARGIN
        for category in holds:
            deep, wide = _footprint(category)
            if deep <= depth - _MARGIN and wide <= slack:
                fitting.append((category, deep, wide))
                slack -= wide
        across = _MARGIN - width / 2
        for category, deep, wide in self.dice.shuffled(fitting):
            share = slack // len(fitting)
            aside = across + wide / 2 + self.dice.between(0, share)
            across += wide + share
            back = min(self.dice.between(20, 120), depth - deep - _MARGIN + 5)
            fixed, kind = category in _APPLIANCES, KINDS[category]
            ahead = (deep - depth) / 2 + _MARGIN if fixed else (depth - deep) / 2 - back
            turn = 0.0 if category in _SQUARE else self.dice.between(0, 23) * math.pi / 12
            yield Item(
                self.name(category),
                category,
                self._position(piece, ahead, aside, level + kind.size[2] * 500),
                from_heading(self._heading(piece) + turn),
                kind.size,
                fixed=fixed,
                color=self.dice.pick(kind.colors),
            )

    def _heading(self, piece: Piece) -> float:
        return self.frame.heading + math.atan2(piece.facing[1], piece.facing[0])

    def _position(
        self, piece: Piece, ahead: float, aside: float, up: float
    ) -> tuple[float, float, float]:
        """Returns a point in the world, given from the middle of the piece's underside."""
        (west, south, east, north), (cosine, sine) = piece.rect, piece.facing
        x = (west + east) / 2 + ahead * cosine - aside * sine
        y = (south + north) / 2 + ahead * sine + aside * cosine
        return (*self.frame.to_world(x, y), self.frame.room.level + (piece.base + up) / 1000)


def _footprint(category: str) -> tuple[int, int]:
    """Returns the depth and width that a thing takes up, with a little to spare."""
    depth, width = (round(length * 1000) for length in KINDS[category].size[:2])
    if category not in _SQUARE:
        depth = width = math.isqrt(depth**2 + width**2)
    return depth + 10, width + 20
