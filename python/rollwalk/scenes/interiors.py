"""Chooses and arranges each room's furniture, keeping a way clear to every piece."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from rollwalk.scenes.floor_space import TURNING_SQUARE, FloorSpace, Rect, Run, hits
from rollwalk.scenes.groups import Decorator, Group, Piece

_Draw = Callable[[Decorator], Group]
_TRIES = 12
_MOST_SPOTS = 4
_NEAR = 150
# Anything higher would stand in front of a window.
_SILL = 1000


@dataclass(frozen=True)
class _Brief:
    """One group from each of `needs` must fit. Each of `wants` is tried, as often as it says."""

    needs: Sequence[Sequence[_Draw]] = ()
    wants: Sequence[tuple[_Draw, float]] = ()


_D = Decorator
_SEATS, _TABLES = (_D.lounge, _D.sofa), (_D.dining, _D.small_table)
_COMFORTS = (
    (_D.shelves, 1),
    (_D.sideboard, 0.7),
    (_D.arm_chair, 0.5),
    (_D.floor_lamp, 0.8),
    (_D.plant, 0.9),
    (_D.plant, 0.4),
    (_D.painting, 0.7),
)
_BEDROOM = ((_D.sideboard, 0.8), (_D.arm_chair, 0.4), (_D.plant, 0.4), (_D.painting, 0.5))
_BRIEFS = {
    "studio": _Brief(
        [[_D.kitchen], [_D.bed, _D.single_bed], [_D.sofa], [_D.small_table]],
        [(_D.wardrobe, 1), *_COMFORTS],
    ),
    "living_kitchen": _Brief([[_D.kitchen], _SEATS, _TABLES], [(_D.counter, 0.6), *_COMFORTS]),
    "living_dining": _Brief([_SEATS, _TABLES], _COMFORTS),
    "living_room": _Brief([_SEATS], [*_COMFORTS, (_D.desk, 0.3), (_D.shelves, 0.5)]),
    "kitchen": _Brief(
        [[_D.kitchen]],
        [
            (_D.counter, 1),
            (_D.small_table, 0.7),
            (_D.cupboards, 0.9),
            (_D.larder, 0.7),
            (_D.bin, 1),
        ],
    ),
    "dining_room": _Brief([[_D.dining]], [(_D.sideboard, 1), (_D.shelves, 0.4), *_COMFORTS[4:]]),
    "bedroom": _Brief(
        [[_D.bed], [_D.wardrobe]], [*_BEDROOM, (_D.desk, 0.25), (_D.shelves, 0.3), (_D.hamper, 0.3)]
    ),
    "small_bedroom": _Brief(
        [[_D.single_bed], [_D.wardrobe]], [(_D.desk, 0.8), (_D.shelves, 0.6), *_BEDROOM]
    ),
    "study": _Brief([[_D.desk], [_D.shelves]], [(_D.arm_chair, 0.7), *_COMFORTS]),
    "bathroom": _Brief(
        [[_D.bath, _D.shower], [_D.toilet], [_D.basin]],
        [(_D.bathroom_cabinet, 0.9), (_D.towel, 1), (_D.hamper, 0.4)],
    ),
    "utility_room": _Brief([[_D.washer]], [(_D.dryer, 0.8), (_D.shelves, 1), (_D.hamper, 1)]),
    "hall": _Brief([], [(_D.console, 1), (_D.plant, 0.5), (_D.painting, 1), (_D.painting, 0.5)]),
    "room": _Brief([], _COMFORTS),
}


@dataclass
class Interior:
    """A furnished room. Its pieces' rectangles and facings are in the room's frame."""

    space: FloorSpace
    pieces: list[Piece]


def furnish(empty: FloorSpace, use: str, decorator: Decorator, has_start: bool) -> Interior | None:
    """Returns a room with all that its use needs, or None if that will not fit."""
    brief, dice = _BRIEFS[use], decorator.dice
    side = TURNING_SQUARE if decorator.accessible or has_start else empty.route
    for tries in range(_TRIES):
        room = Interior(empty.copy(), [])
        fits = all(
            any(_place(room, draw, decorator) for draw in dice.shuffled(choices))
            for choices in brief.needs
        )
        if _SEATS in brief.needs and tries < _TRIES // 2:
            fits = fits and any(piece.category == "television" for piece in room.pieces)
        if fits and room.space.join_up(side, has_start):
            _add_wants(room, brief.wants, decorator)
            return room
    return None


def make_do(empty: FloorSpace, use: str, decorator: Decorator, has_start: bool) -> Interior:
    """Returns a room with as much as fits, once the ways between its doors are kept clear."""
    room, brief = Interior(empty.copy(), []), _BRIEFS[use]
    hubs = [(TURNING_SQUARE, True)] * has_start + [(TURNING_SQUARE, False)] * decorator.accessible
    if any(room.space.join_up(*hub) for hub in [*hubs, (empty.route, False)]):
        for choices in brief.needs:
            any(_place(room, draw, decorator) for draw in choices)
        _add_wants(room, brief.wants, decorator)
    return room


def _add_wants(room: Interior, wants: Sequence[tuple[_Draw, float]], decorator: Decorator) -> None:
    for draw, probability in wants:
        if decorator.dice.chance(probability):
            _place(room, draw, decorator)


def _place(room: Interior, draw: _Draw, decorator: Decorator) -> bool:
    """Puts a group against some wall, either way round, and says whether it could."""
    group, dice, space = draw(decorator), decorator.dice, room.space
    both_ways = [group, _mirrored(group)]
    for run in dice.shuffled(space.runs):
        if run.high - run.low < group.width:
            continue
        for shown in dice.shuffled(both_ways):
            for offset in _spots(space, run, shown)[:_MOST_SPOTS]:
                if _claim(room, run, shown, offset):
                    if draw is _D.sofa:
                        _face_with_television(room, run, offset + group.width // 2, decorator)
                    return True
    return False


def _face_with_television(room: Interior, sofa: Run, middle: int, decorator: Decorator) -> None:
    group = decorator.television()
    wish = middle - group.width // 2
    for run in room.space.runs:
        distance = (run.at - sofa.at) * sofa.sign
        if run.axis == sofa.axis and run.sign != sofa.sign and 0 < distance < 5600:
            group.gaps = [(0, 420, group.width, max(distance - 1900, 430))]
            for low, high in _ranges(room.space, run, group):
                offset = min(max(wish, low), high)
                if abs(offset - wish) < 700 and _claim(room, run, group, offset):
                    return


def _mirrored(group: Group) -> Group:
    def flip(rect: Rect) -> Rect:
        return (group.width - rect[2], rect[1], group.width - rect[0], rect[3])

    pieces = [
        piece.moved(flip(piece.rect), (-piece.facing[0], piece.facing[1])) for piece in group.pieces
    ]
    places, gaps = [flip(rect) for rect in group.places], [flip(rect) for rect in group.gaps]
    return Group(group.width, pieces, places, gaps, group.centred)


def _ranges(space: FloorSpace, run: Run, group: Group) -> list[tuple[int, int]]:
    taken = space.solids + space.clear
    needs = [(rect, space.solids) for rect in group.places + group.gaps]
    for piece in group.pieces:
        if piece.stance in ("stands", "loose"):
            needs.append((piece.rect, taken))
        if piece.stance == "hangs":
            if len(group.pieces) == 1 or piece.category == "shower_head":
                needs.append((piece.rect, space.hung))
        elif piece.base + piece.height > _SILL and piece.category != "faucet":
            needs.append((piece.rect, space.hung))
    return space.offsets(run, group.width, needs)


def _spots(space: FloorSpace, run: Run, group: Group) -> list[int]:
    """Returns where a group could go along a wall: in the middle first, or else in the corners."""
    ranges = _ranges(space, run, group)
    if group.centred:
        return [(low + high) // 2 for low, high in ranges]
    ends = [end for both in ranges for end in both]
    if group.pieces[0].stance == "loose":
        ends = [end for end in ends if _is_tucked_in(space, run, end, end + group.width)]
    return sorted(ends, key=lambda end: min(end - run.low, run.high - group.width - end))


def _is_tucked_in(space: FloorSpace, run: Run, low: int, high: int) -> bool:
    """Whether a lamp or plant there would be in a corner or beside furniture, and not adrift."""
    return not space.is_free(run.rect((low - _NEAR, 0, high + _NEAR, _NEAR)))


def _claim(room: Interior, run: Run, group: Group, offset: int) -> bool:
    space = room.space
    solids = [
        run.rect(piece.rect, offset)
        for piece in group.pieces
        if piece.stance in ("stands", "loose")
    ]
    places, gaps = ([run.rect(rect, offset) for rect in of] for of in (group.places, group.gaps))
    if not space.claim(solids, places, gaps):
        return False
    hung = []
    for drawn in group.pieces:
        along, out = drawn.facing
        facing = (out * run.sign, along) if run.axis else (along, out * run.sign)
        piece = drawn.moved(run.rect(drawn.rect, offset), facing)
        if piece.stance != "hangs" or not hits(piece.rect, space.hung):
            room.pieces.append(piece)
            if piece.stance == "hangs" or piece.base + piece.height > _SILL:
                hung.append(piece.rect)
    space.hung += hung
    return True
