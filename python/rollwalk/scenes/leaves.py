"""The leaves of doors. They hang on swing-clear hinges, so an open one takes none of the width."""

import math
from dataclasses import dataclass
from typing import Literal, TypeAlias, get_args

from rollwalk import rotations
from rollwalk.scenes.materials import CREAM, STEEL, shade
from rollwalk.scenes.plan import Point
from rollwalk.shapes import Box
from rollwalk.world import World

Setting: TypeAlias = Literal["open", "closed", "mixed", "none"]
SETTINGS: tuple[Setting, ...] = get_args(Setting)

THICKNESS = 0.04
OPEN = math.pi / 2
_WIDEST = 1.3
# The pivot is this far beyond the jamb, and this far out from the wall.
_PIVOT = (THICKNESS + 0.005, 0.005)
_GAP, _UNDERCUT = 0.004, 0.012
_HANDLE_HEIGHT, _BACKSET, _STAND_OFF = 0.95, 0.09, 0.06
_MASS = 10.0  # for each square metre
# In N m and N m s, so that it takes a few newtons at the handle.
_FRICTION, _DAMPING = 2.0, 2.0


@dataclass(frozen=True)
class Leaf:
    """A leaf in its doorway.

    Attributes:
        jamb: The corner that it hangs at, on the face of the wall that it opens from.
        heading: From there along the shut leaf.
        side: 1 if it opens to the left of that, and -1 if to the right.
        floor: The height of the floor, and of any threshold, under it.
    """

    name: str
    jamb: Point
    heading: float
    side: int
    width: float
    floor: float
    top: float

    def point(self, along: float, out: float) -> Point:
        """Returns the point so far from its jamb along the doorway, and out into its room."""
        cosine, sine, across = math.cos(self.heading), math.sin(self.heading), self.side * out
        return (
            self.jamb[0] + along * cosine - across * sine,
            self.jamb[1] + along * sine + across * cosine,
        )

    def area(self, along: tuple[float, float], out: tuple[float, float]) -> list[Point]:
        """Returns the corners of a rectangle of floor, in those terms."""
        return [self.point(along[i], out[j]) for i, j in ((0, 0), (1, 0), (1, 1), (0, 1))]

    @property
    def reach(self) -> float:
        """How far it stands out from the wall when it is open."""
        return self.width + sum(_PIVOT)

    def box(self, angle: float = 0.0) -> Box:
        """Returns its solid shape in the world, at an angle."""
        along, out = self.width / 2 + _PIVOT[0], -THICKNESS / 2 - _PIVOT[1]
        cosine, sine = math.cos(angle), math.sin(angle)
        middle = self.point(
            along * cosine - out * sine - _PIVOT[0], along * sine + out * cosine + _PIVOT[1]
        )
        bottom, top = self.floor + _UNDERCUT, self.top - _GAP
        return Box(
            (self.width - 2 * _GAP, THICKNESS, top - bottom),
            position=(*middle, (bottom + top) / 2),
            rotation=rotations.from_heading(self.heading + self.side * angle),
        )


def leaves_between(
    name: str, first: Point, second: Point, side: int, face: float, floor: float, top: float
) -> list[Leaf]:
    """Returns a leaf that hangs at `first`, or a pair if the doorway is wide.

    The two points are on the wall's middle line. They open to its left if `side` is 1, or else to
    its right, where its face is `face` from that line.
    """
    width = math.dist(first, second)
    heading = math.atan2(second[1] - first[1], second[0] - first[0])
    line = Leaf(name, first, heading, side, width, floor, top)
    if width <= _WIDEST:
        return [Leaf(name, line.point(0, face), heading, side, width, floor, top)]
    return [
        Leaf(name, line.point(0, face), heading, side, width / 2, floor, top),
        Leaf(f"{name}_2", line.point(width, face), heading + math.pi, -side, width / 2, floor, top),
    ]


def add_leaf(
    world: World, leaf: Leaf, angle: float, *, limit: float = OPEN, locked: bool = False
) -> None:
    """Adds it asleep, so that it costs nothing until it is touched."""
    shut = leaf.box()
    width, _, height = shut.size
    waist = min(leaf.floor + _HANDLE_HEIGHT - shut.position[2], 0.3 * height)
    grip, proud = width / 2 - min(_BACKSET, width / 4), THICKNESS / 2 + _STAND_OFF
    shapes = [Box(shut.size, color=CREAM)]
    for low, high in (
        (-0.4 * height, waist - 0.06 * height),
        (waist + 0.06 * height, 0.42 * height),
    ):
        size = (0.68 * width, THICKNESS + 0.006, max(high - low, 0.001))
        shapes.append(
            Box(size, position=(0, 0, (low + high) / 2), color=shade(CREAM, 0.92), solid=False)
        )
    shapes.append(
        Box((0.02, 2 * proud, 0.02), position=(grip + 0.03, 0, waist), color=STEEL, solid=False)
    )
    shapes += [
        Box((0.12, 0.02, 0.02), position=(grip - 0.02, y, waist), color=STEEL, solid=False)
        for y in (proud, -proud)
    ]
    body = world.add_compound(
        shapes,
        shut.position,
        shut.rotation,
        mass=_MASS * width * height,
        name=leaf.name,
        category="door",
        friction=0.3,
        asleep=True,
    )
    world.add_joint(
        body,
        "revolute",
        anchor=(-leaf.width / 2 - _PIVOT[0], leaf.side * (THICKNESS / 2 + _PIVOT[1]), 0),
        axis=(0, 0, leaf.side),
        limits=(angle, angle) if locked else (0, limit),
        position=angle,
        friction=_FRICTION,
        damping=_DAMPING,
        handles=[(grip, proud, waist), (grip, -proud, waist)],
    )
