"""Models of lamps, plants and small things. Each stands on a flat base, so it stays put."""

import math

from rollwalk.scenes.materials import (
    BLACK,
    CHARCOAL,
    LEAF,
    PINE,
    STEEL,
    WALNUT,
    WHITE,
    shade,
)
from rollwalk.scenes.sketch import ALL, Sketch

_LAMPSHADE = (1.0, 0.95, 0.78)


def block(sketch: Sketch) -> None:
    """A plain box, for anything without a shape of its own."""
    sketch.box()


def pebble(sketch: Sketch) -> None:
    """A box with round edges."""
    sketch.box(form="rounded")


def cloth(sketch: Sketch) -> None:
    """Something woven and folded."""
    sketch.box(texture="fabric", form="rounded")


def cushion(sketch: Sketch) -> None:
    """Something stuffed."""
    sketch.box(texture="fabric", form="soft")


def can(sketch: Sketch) -> None:
    """A plain upright cylinder."""
    sketch.disc()


def carton(sketch: Sketch) -> None:
    """An open cardboard box. Its bounding box leaves room for flaps."""
    inside = (0.215, 0.785)
    sketch.box(inside, inside, (0, 0.03), shade(sketch.color, 0.8))
    sketch.pair(inside, (0.2, 0.215))
    for end in ((0.2, 0.215), (0.785, 0.8)):
        sketch.box(end, (0.2, 0.8))


def ball(sketch: Sketch) -> None:
    """A sphere as tall as the bounding box."""
    sketch.ball((0.5, 0.5, 0.5), sketch.height / min(sketch.size))


def lump(sketch: Sketch) -> None:
    """Something rounded that does not roll away, such as a loaf or an apple."""
    sketch.box((0.12, 0.88), (0.12, 0.88), visible=False)
    x, y, z = (min(sketch.size) / length / 2 for length in sketch.size)
    if sketch.height == max(sketch.size):
        sketch.rod((0.5, 0.5, z), (0.5, 0.5, 1 - z), 1.0)
    elif sketch.depth > sketch.width:
        sketch.rod((x, 0.5, z), (1 - x, 0.5, z), 1.0)
    else:
        sketch.rod((0.5, y, z), (0.5, 1 - y, z), 1.0)


def sack(sketch: Sketch) -> None:
    """A full bag, tied at the top."""
    sketch.disc((0, 0.35), 0.9)
    sketch.ball((0.5, 0.5, 0.42), 0.92)
    sketch.disc((0.8, 0.94), 0.12, solid=False)
    sketch.disc((0.94, 1), 0.26)


def vessel(sketch: Sketch) -> None:
    """An open cup, pot or bin."""
    bottom = sketch.high(0.012)
    sketch.disc((0, bottom), 0.98, shade(sketch.color, 0.7))
    sketch.ring((bottom / 2, 1), 0.98, 0.98)


def mug(sketch: Sketch) -> None:
    """A full mug, its handle to one side."""
    sketch.disc()
    _mouth(sketch, 0.82, WALNUT)
    edge = 0.5 + min(sketch.depth / sketch.width, 1.0) / 2
    grip = edge + 0.17
    sketch.rod((0.5, edge, 0.78), (0.5, grip, 0.7), 0.13)
    sketch.rod((0.5, grip, 0.7), (0.5, grip, 0.35), 0.13)
    sketch.rod((0.5, grip, 0.35), (0.5, edge, 0.25), 0.13)


def bowl(sketch: Sketch) -> None:
    """A bowl or plate that widens from its foot."""
    foot = sketch.high(0.01, 0.4)
    sketch.disc((0, foot), 0.66, shade(sketch.color, 0.85))
    sketch.ring((0.75 * foot, 0.9), 0.66, 0.96)


def pan(sketch: Sketch) -> None:
    """A shallow pan, its handle towards the front."""
    sketch.disc()
    _mouth(sketch, 0.9, BLACK)
    sketch.box((0.7, 1), (0.45, 0.55), (0.6, 0.9), BLACK, solid=False)


def _mouth(sketch: Sketch, diameter: float, color: tuple[float, float, float]) -> None:
    sketch.disc((1, 1 + sketch.high(0.001)), diameter, color, solid=False)


def bottle(sketch: Sketch) -> None:
    """A bottle or vase with a neck."""
    sketch.disc((0, 0.62))
    sketch.disc((0.62, 0.72), 1.0, solid=False, form="tapered")
    sketch.disc((0.72, 0.8), 0.7, solid=False, form="tapered")
    sketch.disc((0.7, 1), 0.4)


def book(sketch: Sketch) -> None:
    """A shut book lying flat."""
    sketch.box()
    sketch.box((-0.003, 1.003), (0.04, 1.003), (0.18, 0.82), WHITE, solid=False)


def laptop(sketch: Sketch) -> None:
    """An open laptop."""
    base, lid = sketch.high(0.018, 0.5), sketch.deep(0.012)
    sketch.box(z=(0, base))
    sketch.box((0, lid), ALL, (base, 1))
    sketch.box((lid, 1.1 * lid), (0.04, 0.96), (base + 0.05, 0.95), (0.3, 0.45, 0.65), solid=False)
    sketch.box((0.15, 0.6), (0.06, 0.94), (base, 1.05 * base), CHARCOAL, solid=False)


def clock(sketch: Sketch) -> None:
    """A case with a round face."""
    sketch.box()
    sketch.porthole(0.5, 0.8, WHITE, 0.002)


def lamp(sketch: Sketch) -> None:
    """A shade on a stem, for the floor or a table."""
    foot, rim = sketch.high(0.03), 1 - sketch.high(0.3, 0.45)
    sketch.disc((0, foot), 0.65)
    sketch.disc((foot, rim), 0.08)
    sketch.disc((rim, 1), 0.85, _LAMPSHADE, form="tapered")


def plant(sketch: Sketch) -> None:
    """A leafy plant in a pot."""
    sketch.disc((0, 0.3), 0.62, form="flared")
    sketch.disc((0.3, 0.302), 0.54, shade(WALNUT, 0.6), solid=False)
    sketch.disc((0.3, 0.7), 0.06, WALNUT)
    radius = min(sketch.size) / sketch.height / 2
    sketch.ball((0.5, 0.5, 1 - 0.62 * radius), 0.62, LEAF, form="leafy")
    for index in range(6):
        angle = 2.4 * index
        centre = (0.5 + 0.25 * math.cos(angle), 0.5 + 0.25 * math.sin(angle), 0.52 + 0.05 * index)
        sketch.ball(centre, 0.48, shade(LEAF, 0.85 + 0.15 * (index % 3)), solid=False, form="leafy")


def figure(sketch: Sketch) -> None:
    """A statue or a soft toy: a head and a body on a base."""
    sketch.disc((0, 0.1), 0.9)
    sketch.disc((0.1, 0.7), 0.4)
    radius = min(sketch.size) / sketch.height / 2
    sketch.rod((0.5, 0.5, 0.05 + 0.8 * radius), (0.5, 0.5, 0.5), 0.8)
    sketch.ball((0.5, 0.5, 1 - 0.65 * radius), 0.65)


def upright_tool(sketch: Sketch) -> None:
    """A long handle on a foot: a plunger, a brush or a vacuum cleaner."""
    sketch.disc((0, 0.18))
    sketch.disc((0.18, 1), 0.18, PINE if sketch.height < 0.8 else STEEL)


def utensil(sketch: Sketch) -> None:
    """A head on a handle, lying flat: a spoon, a spatula or a racket."""
    sketch.box((0, 0.6), (0.38, 0.62))
    sketch.box((0.6, 1))
