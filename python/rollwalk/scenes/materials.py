"""Colours and floor coverings, and how a material's name suggests them."""

from dataclasses import dataclass

Color = tuple[float, float, float]

WHITE: Color = (0.95, 0.95, 0.93)
CREAM: Color = (0.93, 0.89, 0.80)
GREY: Color = (0.58, 0.60, 0.62)
STEEL: Color = (0.76, 0.78, 0.80)
CHARCOAL: Color = (0.24, 0.25, 0.28)
BLACK: Color = (0.09, 0.09, 0.11)
PINE: Color = (0.84, 0.70, 0.50)
OAK: Color = (0.70, 0.52, 0.33)
WALNUT: Color = (0.45, 0.31, 0.21)
RED: Color = (0.78, 0.22, 0.18)
TERRACOTTA: Color = (0.76, 0.44, 0.30)
MUSTARD: Color = (0.88, 0.70, 0.25)
LEAF: Color = (0.28, 0.52, 0.26)
SAGE: Color = (0.58, 0.68, 0.56)
TEAL: Color = (0.22, 0.50, 0.53)
NAVY: Color = (0.24, 0.33, 0.52)
SKY: Color = (0.66, 0.79, 0.88)
PLUM: Color = (0.52, 0.33, 0.45)

HARD_FLOOR_RESISTANCE = 0.01
# Carpet adds 0.0118 to the coefficient on linoleum (Hoffman et al. 2003).
CARPET_RESISTANCE = HARD_FLOOR_RESISTANCE + 0.0118

_SOFT_WORDS = ("carpet", "rug", "fabric", "wicker")
_WOOD_WORDS = ("wood", "parquet", "cabinet")
_TILE_WORDS = ("tile", "ceramic", "porcelain", "brick", "marble")
_STONE_WORDS = ("concrete", "stone", "granite")
# The first word found in a name decides, so hues come before substances.
_COLOR_WORDS: dict[str, Color] = {
    "white": WHITE,
    "black": CHARCOAL,
    "gray": (0.72, 0.73, 0.74),
    "grey": (0.72, 0.73, 0.74),
    "blue": SKY,
    "green": SAGE,
    "tan": (0.87, 0.79, 0.67),
    "brick": TERRACOTTA,
    "wicker": (0.78, 0.69, 0.53),
    "carpet": (0.70, 0.66, 0.62),
    "tile": (0.84, 0.87, 0.88),
    "concrete": (0.70, 0.70, 0.68),
}


@dataclass(frozen=True)
class Flooring:
    """A floor covering: its colour, its rolling-resistance coefficient and its texture."""

    color: Color
    rolling_resistance: float = HARD_FLOOR_RESISTANCE
    texture: str | None = None


def boards(color: Color) -> Flooring:
    """Returns a wooden floor."""
    return Flooring(color, texture="planks")


def tiles(color: Color) -> Flooring:
    """Returns a tiled floor."""
    return Flooring(color, texture="tile")


def carpet(color: Color) -> Flooring:
    """Returns a carpet, which is harder to roll on."""
    return Flooring(color, CARPET_RESISTANCE, "carpet")


def grain_of(color: Color) -> str | None:
    """Returns the texture of furniture in a colour: wood's, unless it must be painted."""
    return "wood" if color in (PINE, OAK, WALNUT) else None


def shade(color: Color, factor: float) -> Color:
    """Returns the colour darkened (`factor` below 1) or lightened (above)."""
    return (min(color[0] * factor, 1.0), min(color[1] * factor, 1.0), min(color[2] * factor, 1.0))


def color_of(material: str) -> Color:
    """Returns the colour that a material's name, such as "DarkWood2", suggests."""
    name = material.lower()
    if any(word in name for word in _WOOD_WORDS):
        if "dark" in name:
            return shade(WALNUT, 1.2)
        return PINE if "light" in name or "tan" in name else OAK
    return next((color for word, color in _COLOR_WORDS.items() if word in name), CREAM)


def flooring_of(material: str, color: Color | None = None) -> Flooring:
    """Returns the covering that a material's name suggests, in `color` if that is given."""
    name = material.lower()
    color = color or color_of(material)
    if any(word in name for word in _SOFT_WORDS):
        return carpet(color)
    if any(word in name for word in _WOOD_WORDS):
        return boards(color)
    if any(word in name for word in _STONE_WORDS):
        return Flooring(color, texture="stone")
    return tiles(color) if any(word in name for word in _TILE_WORDS) else Flooring(color)
