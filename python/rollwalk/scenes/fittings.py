"""Models of kitchen and bathroom fittings, and of what hangs on walls."""

from rollwalk.scenes.furniture import cabinet, divide, front, handle
from rollwalk.scenes.materials import (
    BLACK,
    CHARCOAL,
    CREAM,
    GREY,
    MUSTARD,
    SKY,
    STEEL,
    WALNUT,
    WHITE,
    shade,
)
from rollwalk.scenes.sketch import ALL, Sketch, Span

COUNTER_DEPTH = 0.62
_WORKTOP = (0.88, 0.86, 0.82)


def counter(sketch: Sketch) -> None:
    """A worktop on cupboards. The variant names its arms: "left", "right", "left right" or none.

    The variant "open" has knee room in place of the cupboards.
    """
    sketch.in_wood()
    if sketch.variant == "open":
        underside = 1 - sketch.high(0.04)
        sketch.box(z=(underside, 1), color=_WORKTOP, texture="stone")
        sketch.box((0, sketch.deep(0.08)), ALL, (0, underside))
        return
    arm = sketch.wide(COUNTER_DEPTH, 0.52)
    sides = (("right", (0.0, arm)), ("left", (1 - arm, 1.0)))
    arms = [span for side, span in sides if side in sketch.variant]
    run = sketch.deep(COUNTER_DEPTH, 0.52) if arms else 1.0
    _cupboards(sketch, (0, run), ALL)
    for span in arms:
        _cupboards(sketch, (run, 1), span)
        _side_doors(sketch, (run, 1 - sketch.deep(0.025, 0.05)), span)


def _cupboards(sketch: Sketch, x: Span, y: Span) -> None:
    plinth, underside = sketch.high(0.1), 1 - sketch.high(0.04)
    face = x[1] - sketch.deep(0.025, 0.05)
    sketch.box((x[0], face), y, (0, plinth), CHARCOAL)
    sketch.box((x[0], face), y, (plinth, underside), shade(sketch.color, 0.88))
    sketch.box(x, y, (underside, 1), _WORKTOP, texture="stone")
    for low, high in divide(
        y, round((y[1] - y[0]) * sketch.width / 0.55), sketch.wide(0.008, 0.01)
    ):
        front(sketch, (low, high), (plinth + 0.02, underside - 0.02), sketch.color, face)
        grip = (0.7 * low + 0.3 * high, 0.3 * low + 0.7 * high)
        handle(sketch, grip, (0.85, 0.865), STEEL, face)


def _side_doors(sketch: Sketch, x: Span, arm: Span) -> None:
    """Draws doors on the side of an arm that faces the room."""
    face, out = (arm[1], 1) if arm[0] == 0 else (arm[0], -1)
    door, bar = (
        (min(face, y), max(face, y))
        for y in (face + out * sketch.wide(proud) for proud in (0.006, 0.02))
    )
    up = (sketch.high(0.1) + 0.02, 0.98 - sketch.high(0.04))
    for low, high in divide(
        x, round((x[1] - x[0]) * sketch.depth / 0.55), sketch.deep(0.008, 0.01)
    ):
        sketch.box((low, high), door, up, solid=False)
        grip = (0.7 * low + 0.3 * high, 0.3 * low + 0.7 * high)
        sketch.box(grip, bar, (0.85, 0.865), STEEL, solid=False, form="trim")


def stove(sketch: Sketch) -> None:
    """An oven under four rings."""
    sketch.box(z=(0, 0.98))
    sketch.box(z=(0.98, 1), color=BLACK)
    front(sketch, (0.1, 0.9), (0.25, 0.7), BLACK)
    handle(sketch, (0.1, 0.9), (0.75, 0.77), CHARCOAL)
    for x in (0.3, 0.72):
        for y in (0.28, 0.72):
            sketch.disc((1, 1.002), 0.28, GREY, at=(x, y), solid=False)
    for knob in divide((0.1, 0.9), 4, 0.07):
        proud = (1, 1 + sketch.deep(0.018))
        sketch.box(proud, knob, (0.86, 0.9), CHARCOAL, solid=False, form="trim")


def fridge(sketch: Sketch) -> None:
    """A fridge over a freezer."""
    cabinet(sketch)
    front(sketch, ALL, (0.36, 0.367), CHARCOAL)
    for grip in ((0.2, 0.33), (0.4, 0.62)):
        handle(sketch, (0.08, 0.11), grip, CHARCOAL)


def washing_machine(sketch: Sketch) -> None:
    """A case with a round door."""
    cabinet(sketch)
    front(sketch, (0.05, 0.95), (0.85, 0.96), STEEL)
    sketch.porthole(0.45, 0.7, STEEL, 0.01)
    sketch.porthole(0.45, 0.54, CHARCOAL, 0.014)


def microwave(sketch: Sketch) -> None:
    """A case with a dark window."""
    cabinet(sketch)
    front(sketch, (0.05, 0.72), (0.12, 0.88), BLACK)


def sink(sketch: Sketch) -> None:
    """A basin, on a pedestal with knee room round it if it is tall enough to reach the floor.

    The variant "cupboard" stands on one, and "open" has only a panel at the back.
    """
    bed = sketch.level(1 - sketch.high(0.1, 0.7), 1 - sketch.high(0.25, 0.9), 1 - sketch.high(0.02))
    underside = max(bed - sketch.high(0.05), 0.0)
    _basin(sketch, underside, bed, back=sketch.deep(0.12))
    if sketch.variant == "cupboard":
        sketch.box(z=(0, underside), color=shade(sketch.color, 0.9))
        for door in divide(ALL, 2, 0.015):
            front(sketch, door, (0.12, underside - 0.02), sketch.color)
    elif sketch.variant == "open":
        sketch.box((0, sketch.deep(0.04)), ALL, (0, underside))
    elif underside > 0:
        sketch.box((0.05, 0.4), (0.36, 0.64), (0, underside), form="rounded")


def bathtub(sketch: Sketch) -> None:
    """A deep basin on the floor."""
    _basin(sketch, 0.0, sketch.level(0.2, 0.05, 0.6), back=sketch.deep(0.06))
    end = sketch.wide(0.04)
    for x, y in (((0.47, 0.53), 0.13), ((0.35, 0.39), 0.05), ((0.61, 0.65), 0.05)):  # the taps
        sketch.box(x, (end, end + sketch.wide(y)), (0.9, 0.96), STEEL, solid=False, form="trim")


def _basin(sketch: Sketch, underside: float, bed: float, back: float) -> None:
    lip, side = 1 - sketch.deep(0.04), sketch.wide(0.04)
    sketch.box((back, lip), (side, 1 - side), (underside, bed), shade(sketch.color, 0.88))
    sketch.box((0, back), ALL, (underside, 1))
    sketch.box((lip, 1), ALL, (underside, 1))
    sketch.pair((back, lip), (0, side), (underside, 1))
    plughole = 0.06 / max(min(sketch.depth, sketch.width), 0.3)
    sketch.disc((bed, bed + sketch.high(0.002)), plughole, GREY, solid=False, form="trim")


def faucet(sketch: Sketch) -> None:
    """A tap with its spout towards the front. The variant "riser" is a shower on its rail."""
    if sketch.variant == "riser":
        sketch.box(ALL, ALL, (0, 0.08))
        sketch.box((0.2, 0.6), (0.4, 0.6), (0.08, 1))
        sketch.box((0.2, 4), (0.4, 0.6), (0.975, 1), solid=False)
        sketch.disc((0.95, 0.975), 3, at=(3.6, 0.5), solid=False)
        return
    thickness = 0.035 / max(min(sketch.size), 0.035)
    sketch.disc((0, 0.8), thickness, at=(0.15, 0.5))
    sketch.rod((0.15, 0.5, 0.8), (0.85, 0.5, 0.7), thickness)


def shower(sketch: Sketch) -> None:
    """A level shower floor with a drain, which only shows."""
    sketch.box(solid=False)
    sketch.disc((1, 1.3), 0.1, GREY, solid=False)


def toilet(sketch: Sketch) -> None:
    """A bowl with a seat, in front of a cistern."""
    seat = sketch.high(0.45, 0.6)
    sketch.box((0, 0.3), ALL, (0.8 * seat, 1), form="rounded")
    sketch.box((0.05, 0.7), (0.27, 0.73), (0, 0.9 * seat), form="rounded")
    bowl = (1 - 0.45 * min(sketch.width / sketch.depth, 1.0), 0.5)
    sketch.disc((0.5 * seat, 0.93 * seat), 0.8, at=bowl, form="flared")
    sketch.disc((0.93 * seat, seat), 0.9, at=bowl)
    sketch.disc((seat, seat + 0.002), 0.52, SKY, at=bowl, solid=False)


def painting(sketch: Sketch) -> None:
    """A framed landscape."""
    y, z = sketch.wide(0.035), sketch.high(0.035)
    sketch.box((0, 0.8), color=WALNUT)
    sketch.box((0.8, 0.9), (y, 1 - y), (z, 1 - z), CREAM, solid=False)
    sketch.box((0.9, 0.95), (2 * y, 1 - 2 * y), (0.45, 1 - 2 * z), SKY, solid=False)
    sketch.box((0.9, 1), (2 * y, 1 - 2 * y), (2 * z, 0.45), solid=False)
    sketch.porthole(0.62, 0.2, MUSTARD, 0.001)


def mirror(sketch: Sketch) -> None:
    """A pale pane in a frame."""
    sketch.box(color=WHITE)
    front(sketch, (0.05, 0.95), (0.04, 0.96), SKY)


def television(sketch: Sketch) -> None:
    """A screen, on a foot unless it is flat enough to hang on a wall."""
    half = sketch.deep(0.025, 0.5)
    standing = sketch.depth > 0.12
    bottom = 0.12 if standing else 0.0
    sketch.box((0.5 - half, 0.5 + half), ALL, (bottom, 1))
    front(sketch, (0.02, 0.98), (bottom + 0.03, 0.97), (0.16, 0.22, 0.30), 0.5 + half)
    if standing:
        sketch.box(ALL, (0.3, 0.7), (0, 0.03))
        sketch.box((0.5 - half, 0.5 + half), (0.45, 0.55), (0.03, bottom))


def rug(sketch: Sketch) -> None:
    """A bordered rug, which only shows."""
    x, y = sketch.deep(0.12), sketch.wide(0.12)
    sketch.texture = "carpet"
    sketch.box(z=(0, 0.5), solid=False)
    sketch.box((x, 1 - x), (y, 1 - y), (0.5, 1), shade(CREAM, 0.93), solid=False)
