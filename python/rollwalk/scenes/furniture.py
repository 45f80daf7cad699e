"""Models of tables, seats, beds and storage. Each takes its surfaces from what lies on it."""

from itertools import pairwise

from rollwalk.scenes.materials import (
    CHARCOAL,
    CREAM,
    MUSTARD,
    NAVY,
    OAK,
    PLUM,
    RED,
    STEEL,
    TEAL,
    WALNUT,
    WHITE,
    Color,
    grain_of,
    shade,
)
from rollwalk.scenes.sketch import ALL, Sketch, Span
from rollwalk.shapes import Form

# From the top of a table to the underside of its apron, if it has one.
APRON = 0.15
_BOARD = 0.018
_SPINES = (RED, NAVY, CREAM, TEAL, MUSTARD, PLUM, CHARCOAL)


def divide(span: Span, count: int, gap: float = 0.0) -> list[Span]:
    """Returns `count` equal parts of a span (one to twelve), each short by `gap` at both ends."""
    count = min(max(count, 1), 12)
    edges = [*(span[0] + index * ((span[1] - span[0]) / count) for index in range(count)), span[1]]
    return [(low + gap, high - gap) for low, high in pairwise(edges)]


def table(sketch: Sketch) -> None:
    """A top on four legs with knee room between them. A tall one is a desk with shelves over it.

    The variant "apron" has a deep rail under the top, which knees cannot pass.
    """
    sketch.in_wood()
    top = 1.0
    if sketch.height > 1.0:
        top = sketch.level(0.75 / sketch.height, 0.6 / sketch.height, 1.2 / sketch.height)
    underside = top - sketch.high(0.035)
    sketch.box(z=(underside, top))
    sketch.legs(underside, 0.05, shade(sketch.color, 0.85))
    if sketch.variant == "apron":
        x, y, rail = sketch.deep(0.025), sketch.wide(0.025), (top - sketch.high(APRON), underside)
        sketch.box((x, 1 - x), (y, 1 - y), rail, shade(sketch.color, 0.8))
    if sketch.height < 0.7:
        _boards(sketch, sketch.levels(0.05, underside - sketch.high(0.05)))
    if (1 - top) * sketch.height > 0.25:
        back = (0, sketch.deep(0.25, 0.5))
        sketch.pair(back, (0, sketch.wide(_BOARD)), (top, 1))
        _boards(sketch, [*sketch.levels(top + 0.1, 0.95), 1.0], back)


def chair(sketch: Sketch) -> None:
    """A seat on legs, with two rails for a back."""
    sketch.in_wood()
    seat = sketch.level(sketch.high(0.46, 0.6), 0.3, 0.7)
    underside = seat - sketch.high(0.04)
    post, side = sketch.deep(0.04), sketch.wide(0.045)
    sketch.legs(underside, 0.035)
    sketch.box(z=(underside, seat))
    sketch.pair((0, post), (0, side), (seat, 1))
    for low, high in ((0.35, 0.52), (0.7, 1.0)):
        rail = (seat + low * (1 - seat), seat + high * (1 - seat))
        sketch.box((0, post), (side, 1 - side), rail)


def stool(sketch: Sketch) -> None:
    """A thick seat on legs."""
    underside = 1 - sketch.high(0.06)
    sketch.box(z=(underside, 1), texture=grain_of(sketch.color) or "fabric", form="rounded")
    sketch.legs(underside, 0.035, WALNUT)


def sofa(sketch: Sketch) -> None:
    """Cushions between two arms. With one cushion it is an armchair."""
    seat = sketch.level(sketch.high(0.45, 0.6), 0.25, 0.7)
    back, arm, foot = sketch.deep(0.14), sketch.wide(0.15, 0.18), sketch.high(0.08, 0.1)
    frame = shade(sketch.color, 0.92)
    sketch.legs(foot, 0.06, WALNUT)
    sketch.texture = "fabric"
    sketch.box((back, 0.97), (arm, 1 - arm), (foot, 0.68 * seat), frame)
    sketch.box((0, back), ALL, (foot, 0.9), frame, form="rounded")
    sketch.pair((back, 1), (0, arm), (foot, seat + 0.38 * (1 - seat)), frame, form="rounded")
    behind = ((0.3 * back, 0.97), (0.2 * arm, 1 - 0.2 * arm), (foot, 0.67 * seat))
    sketch.box(*behind, frame, solid=False, form="trim")  # it fills the gaps at round edges
    seats = divide((arm, 1 - arm), round(sketch.width / 0.8), sketch.wide(0.006, 0.01))
    for cushion in seats:
        sketch.box((back, 1), cushion, (0.68 * seat, seat), form="soft")
        sketch.box((back, 1.9 * back), cushion, (seat, 1), form="soft")


def bed(sketch: Sketch) -> None:
    """A made bed with a headboard, or bunks if things lie on it higher than a metre."""
    top = sketch.level(sketch.high(0.55, 0.7), 0.2, 1.1)
    head = sketch.deep(0.05)
    sketch.texture = "wood"
    if top * sketch.height < 1.0:
        sketch.box((0, head), color=OAK)
        sketch.legs(0.3 * top, 0.07, OAK)
        _berth(sketch, head, 0.3 * top, top)
        return
    sketch.legs(1.0, 0.06, OAK)
    for level in (0.32 * top, top):
        _berth(sketch, head, level - 0.18 * top, level)


def _berth(sketch: Sketch, head: float, bottom: float, top: float) -> None:
    middle = (bottom + top) / 2
    sketch.box((head, 1), ALL, (bottom, middle), OAK)
    sketch.box((head, 0.3), (0.02, 0.98), (middle, top), visible=False)
    for x in ((0.3, 0.38), (0.38, 0.99)):
        sketch.box(x, (0.01, 0.99), (middle, top), visible=False)

    def bedding(x: Span, y: Span, z: Span, color: Color, form: Form = "rounded") -> None:
        sketch.box(x, y, z, color, solid=False, texture="fabric", form=form)

    sunk, step = middle - 0.4 * (top - middle), 0.02 * (top - middle)
    bedding((head, 0.6), (0.02, 0.98), (sunk, top - 2 * step), WHITE)
    bedding((0.3, 0.995), (0.008, 0.992), (sunk, top - step), sketch.color)
    bedding((0.28, 0.42), (0.002, 0.998), (sunk, top), shade(sketch.color, 1.45))
    if sketch.loads:
        return
    up = (top - 12 * step, top + sketch.high(0.09))
    for pillow in divide(ALL, round(sketch.width / 0.75), 0.06):
        bedding((head + 0.02, 0.23), pillow, up, CREAM, "soft")


def shelves(sketch: Sketch) -> None:
    """An open case, with a shelf under each thing in it and more in the gaps."""
    sketch.in_wood()
    shown = sketch.levels(0.03, 0.95)
    taken = [load.region[2] for load in sketch.loads]
    margin = sketch.high(0.2)
    spare = [
        level
        for level, _ in divide((sketch.high(0.06), 1), round(sketch.height / 0.38))
        if all(level < low - margin or level > high + margin / 4 for low, high in taken)
    ]
    _carcass(sketch)
    _boards(sketch, [*shown, *spare])
    sketch.texture = None
    for index, (level, above) in enumerate(pairwise([*sorted([*shown, *spare]), 1.0])):
        if level in spare:
            _books(sketch, level, min(above - level, sketch.high(0.36)), index)


def _books(sketch: Sketch, level: float, headroom: float, shelf: int) -> None:
    row = (0.06, 0.6) if shelf % 2 else (0.45, 0.94)
    for index, spine in enumerate(divide(row, 5), start=3 * shelf):
        top = level + headroom * (0.58 + 0.06 * (index * 3 % 4))
        sketch.box((0.15, 0.85), spine, (level, top), _SPINES[index % len(_SPINES)], solid=False)


def dresser(sketch: Sketch) -> None:
    """A chest of drawers. They slide in the variant "working", if it is large enough."""
    sketch.in_wood()
    drawers = divide((0.06, 0.97), round(sketch.height / 0.27), sketch.high(0.007, 0.01))
    if sketch.variant == "working" and min(sketch.size) >= 0.25:
        _carcass(sketch)
        back, side = sketch.deep(_BOARD + 0.01), sketch.wide(_BOARD)
        sketch.box((back, 1), (side, 1 - side), (0, 0.06), shade(sketch.color, 0.8))
        side += sketch.wide(0.005)
        sketch.drawers += [((back, 1.0), (side, 1 - side), drawer) for drawer in drawers]
        return
    cabinet(sketch)
    for drawer in drawers:
        front(sketch, (0.03, 0.97), drawer, shade(sketch.color, 1.1))
        middle = sum(drawer) / 2
        handle(sketch, (0.4, 0.6), (middle, middle + sketch.high(0.018)), CHARCOAL)


def cupboard(sketch: Sketch) -> None:
    """A case with doors: a wardrobe, a sideboard or a wall cabinet."""
    sketch.in_wood()
    cabinet(sketch)
    doors = divide((0.01, 0.99), round(sketch.width / 0.5), sketch.wide(0.005, 0.01))
    for index, door in enumerate(doors):
        front(sketch, door, (0.04, 0.97), shade(sketch.color, 1.08))
        edge = door[0] + sketch.wide(0.03) if index % 2 else door[1] - sketch.wide(0.045)
        handle(
            sketch, (edge, edge + sketch.wide(0.015)), (0.45, 0.45 + sketch.high(0.16)), CHARCOAL
        )


def cart(sketch: Sketch) -> None:
    """Open trays between four posts."""
    sketch.legs(1.0, 0.025, STEEL)
    _boards(sketch, sketch.levels(0.05) or [0.15, 0.55, 0.95])


def cabinet(sketch: Sketch) -> None:
    """A shut case: one block, or hollow with shelves if there is anything inside."""
    inside = sketch.levels(0.02, 1 - sketch.high(0.08))
    if not inside:
        sketch.box()
        return
    _carcass(sketch)
    _boards(sketch, inside)
    sketch.box(x=(1 - sketch.deep(_BOARD), 1))


def front(sketch: Sketch, y: Span, z: Span, color: Color, x: float = 1.0) -> None:
    """Draws a door or drawer front that only shows, on the face at depth `x`."""
    sketch.box((x, x + sketch.deep(0.006)), y, z, color, solid=False)


def handle(sketch: Sketch, y: Span, z: Span, color: Color, x: float = 1.0) -> None:
    """Draws a handle that only shows, on the face at depth `x`."""
    sketch.box((x, x + sketch.deep(0.02)), y, z, color, solid=False)


def _carcass(sketch: Sketch) -> None:
    back, side, lid = sketch.deep(_BOARD), sketch.wide(_BOARD), 1 - sketch.high(_BOARD)
    sketch.box((0, back), (side, 1 - side), (0, lid), shade(sketch.color, 0.8))
    sketch.pair(ALL, (0, side), (0, lid))
    sketch.box(z=(lid, 1))


def _boards(sketch: Sketch, levels: list[float], x: Span = (0.01, 0.99)) -> None:
    side = sketch.wide(_BOARD)
    for level in levels:
        sketch.box(x, (side, 1 - side), (level - sketch.high(_BOARD), level))
