"""A drawing board for one piece of furniture, and what makes it bear the things placed on it.

Models draw in fractions of the piece's bounding box, so that each fits any size: x runs from the
back (0) to the front (1), y from its right to its left, and z from its foot to its top.
"""

import math
import statistics
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rollwalk import rotations
from rollwalk.scenes.materials import Color, grain_of
from rollwalk.shapes import Box, Capsule, Cylinder, Form, Shape, Sphere

Vector = tuple[float, float, float]
Span = tuple[float, float]
Region = tuple[Span, Span, Span]

ALL: Span = (0.0, 1.0)
_SMALLEST = 0.0005
_STAVES = 14
# Things whose undersides differ by less than this, in metres, share a shelf.
_SHELF_GAP = 0.13


@dataclass(frozen=True)
class Load:
    """The box round something that lies on or in the piece.

    A surface bears it if the surface's height is within `footing`.
    """

    region: Region
    footing: Span

    @property
    def centre(self) -> Vector:
        """The middle of its box."""
        x, y, z = self.region
        return (sum(x) / 2, sum(y) / 2, sum(z) / 2)

    @property
    def bottom(self) -> float:
        """The height of its underside."""
        return self.region[2][0]


class _Block(NamedTuple):
    region: Region
    color: Color
    solid: bool
    visible: bool
    texture: str | None
    form: Form


class Sketch:
    """Collects the shapes of a piece of `size` (depth, width, height in metres).

    A box takes the `texture` that is set when it is drawn, unless it is given one.
    """

    def __init__(self, size: Vector, color: Color, variant: str = "", loads: Sequence[Load] = ()):
        self.size = size
        self.depth, self.width, self.height = size
        self.color = color
        self.texture: str | None = None
        self.variant = variant
        self.loads = loads
        self.drawers: list[Region] = []  # each becomes a body of its own
        self._blocks: list[_Block] = []
        self._rounds: list[Shape] = []

    def in_wood(self) -> None:
        """Gives the boxes that follow a grain, if the piece is of a wood's colour."""
        self.texture = grain_of(self.color)

    def deep(self, metres: float, most: float = 0.3) -> float:
        """Returns a length as a fraction of the depth, up to `most`."""
        return min(metres / self.depth, most)

    def wide(self, metres: float, most: float = 0.3) -> float:
        """Returns a length as a fraction of the width, up to `most`."""
        return min(metres / self.width, most)

    def high(self, metres: float, most: float = 0.3) -> float:
        """Returns a length as a fraction of the height, up to `most`."""
        return min(metres / self.height, most)

    def box(
        self,
        x: Span = ALL,
        y: Span = ALL,
        z: Span = ALL,
        color: Color | None = None,
        *,
        solid: bool = True,
        visible: bool = True,
        texture: str | None = None,
        form: Form = "plain",
    ) -> None:
        """Draws a box, in the piece's own colour unless given another."""
        color, texture = color or self.color, texture or self.texture
        self._blocks.append(_Block((x, y, z), color, solid, visible, texture, form))

    def pair(
        self, x: Span, y: Span, z: Span = ALL, color: Color | None = None, *, form: Form = "plain"
    ) -> None:
        """Draws a box and its mirror image on the other side."""
        self.box(x, y, z, color, form=form)
        self.box(x, (1 - y[1], 1 - y[0]), z, color, form=form)

    def legs(self, top: float, thickness: float, color: Color | None = None) -> None:
        """Draws a leg, `thickness` metres square, in each corner."""
        x, y = self.deep(thickness), self.wide(thickness)
        for span in ((x / 3, 4 * x / 3), (1 - 4 * x / 3, 1 - x / 3)):
            self.pair(span, (y / 3, 4 * y / 3), (0, top), color)

    def disc(
        self,
        z: Span = ALL,
        diameter: float = 1.0,
        color: Color | None = None,
        *,
        at: Span = (0.5, 0.5),
        solid: bool = True,
        form: Form = "plain",
    ) -> None:
        """Draws an upright cylinder, its diameter a fraction of the lesser of depth and width."""
        radius = max(diameter * min(self.depth, self.width) / 2, _SMALLEST)
        height = max((z[1] - z[0]) * self.height, _SMALLEST)
        centre = self._metres((*at, sum(z) / 2))
        self._rounds.append(
            Cylinder(
                radius, height, position=centre, color=color or self.color, solid=solid, form=form
            )
        )

    def ring(self, z: Span, lower: float, upper: float) -> None:
        """Draws a thin round wall from staves. Its two diameters are fractions, as for `disc`."""
        across, rise = min(self.depth, self.width), (z[1] - z[0]) * self.height
        thickness = max(0.025 * across, _SMALLEST)
        radii = [(diameter * across - thickness) / 2 for diameter in (lower, upper)]
        flare = radii[1] - radii[0]
        width = 2 * max(radii) * math.tan(math.pi / _STAVES) + thickness / 4
        size = (thickness, width, max(math.hypot(rise, flare), _SMALLEST))
        tilt = rotations.from_axis_angle((0, 1, 0), math.atan2(flare, rise)).tolist()
        height = self._metres((0.5, 0.5, sum(z) / 2))[2]
        radius = sum(radii) / 2
        for index in range(_STAVES):
            angle = math.tau * index / _STAVES - math.pi
            centre = (radius * math.cos(angle), radius * math.sin(angle), height)
            rotation = rotations.multiply((0, 0, math.sin(angle / 2), math.cos(angle / 2)), tilt)
            self._rounds.append(Box(size, position=centre, rotation=rotation, color=self.color))

    def porthole(self, z: float, diameter: float, color: Color, proud: float) -> None:
        """Draws a circle `proud` metres out from the front, as a fraction of the smaller side."""
        radius = max(diameter * min(self.width, self.height) / 2, _SMALLEST)
        centre = self._metres((1, 0.5, z))
        rotation = _pointing((1, 0, 0))
        self._rounds.append(
            Cylinder(
                radius, 2 * proud, position=centre, rotation=rotation, color=color, solid=False
            )
        )

    def ball(
        self,
        at: Vector,
        diameter: float,
        color: Color | None = None,
        *,
        solid: bool = True,
        form: Form = "plain",
    ) -> None:
        """Draws a sphere, its diameter a fraction of the piece's smallest side."""
        radius = max(diameter * min(self.size) / 2, _SMALLEST)
        self._rounds.append(
            Sphere(
                radius, position=self._metres(at), color=color or self.color, solid=solid, form=form
            )
        )

    def rod(self, start: Vector, end: Vector, diameter: float) -> None:
        """Draws a capsule that only shows, its diameter a fraction of the smallest side."""
        first, second = self._metres(start), self._metres(end)
        radius = max(diameter * min(self.size) / 2, _SMALLEST)
        height = math.dist(first, second) + 2 * radius + _SMALLEST
        centre = [(a + b) / 2 for a, b in zip(first, second, strict=True)]
        rotation = _pointing([b - a for a, b in zip(first, second, strict=True)])
        self._rounds.append(
            Capsule(
                radius, height, position=centre, rotation=rotation, color=self.color, solid=False
            )
        )

    def levels(self, low: float = 0.0, high: float = math.inf) -> list[float]:
        """Returns the heights between two fractions at which the loads show surfaces, in order."""
        groups: list[list[Load]] = []
        for load in sorted(self.loads, key=lambda load: load.bottom):
            if not groups or (load.bottom - groups[-1][0].bottom) * self.height > _SHELF_GAP:
                groups.append([])
            groups[-1].append(load)
        levels = [
            min(
                statistics.median_low(load.bottom for load in group),
                *(load.footing[1] for load in group),
            )
            for group in groups
        ]
        return [level for level in levels if low <= level <= high]

    def level(self, usual: float, low: float, high: float) -> float:
        """Returns the lowest of `levels(low, high)`, or `usual` if the loads show none."""
        return next(iter(self.levels(low, high)), usual)

    def make_room(self, load: Load) -> None:
        """Cuts away whatever boxes stand in a load's place, except those that may bear it."""
        self._blocks = [
            block if region is block.region else _offcut(block, region)
            for block in self._blocks
            for region in (
                _subtract(block.region, load.region)
                if block.region[2][1] > load.footing[1]
                else [block.region]
            )
        ]

    def bear(self, load: Load) -> float:
        """Returns the height of the surface under a load, having added a ledge if none was."""
        x, y, _ = load.centre
        tops = [
            block.region[2][1]
            for block in self._blocks
            if block.solid
            and _within(x, block.region[0])
            and _within(y, block.region[1])
            and _within(block.region[2][1], load.footing)
        ]
        if tops:
            return max(tops)
        self.box(*load.region[:2], (load.bottom - self.high(0.02), load.bottom))
        return load.bottom

    def shapes(self) -> list[Shape]:
        """Returns what has been drawn, in metres about the centre of the bounding box."""
        return [*(self._shape(block) for block in self._blocks), *self._rounds]

    def _shape(self, block: _Block) -> Box:
        x, y, z = block.region
        size = (
            max((x[1] - x[0]) * self.depth, _SMALLEST),
            max((y[1] - y[0]) * self.width, _SMALLEST),
            max((z[1] - z[0]) * self.height, _SMALLEST),
        )
        centre = self._metres((sum(x) / 2, sum(y) / 2, sum(z) / 2))
        return Box(
            size,
            position=centre,
            color=block.color,
            solid=block.solid,
            visible=block.visible,
            texture=block.texture,
            form=block.form,
        )

    def _metres(self, point: Vector) -> Vector:
        x, y, z = point
        return ((x - 0.5) * self.depth, (y - 0.5) * self.width, (z - 0.5) * self.height)


def _offcut(block: _Block, region: Region) -> _Block:
    """Soft offcuts would look like a heap of cushions."""
    return block._replace(region=region, form="rounded" if block.form == "soft" else block.form)


def _within(value: float, span: Span) -> bool:
    return span[0] <= value <= span[1]


def _pointing(direction: Sequence[float]) -> tuple[float, float, float, float]:
    """Returns a rotation that lays the Z axis along a direction, either way round."""
    x, y, z = direction if direction[2] >= 0 else [-value for value in direction]
    w = math.hypot(x, y, z) + z
    norm = math.hypot(x, y, w)
    return (-y / norm, x / norm, 0.0, w / norm) if norm else (0.0, 0.0, 0.0, 1.0)


def _subtract(region: Region, pocket: Region) -> Iterator[Region]:
    """Yields up to six boxes that make up the region without the pocket."""
    if any(min(a[1], b[1]) <= max(a[0], b[0]) for a, b in zip(region, pocket, strict=True)):
        yield region
        return
    rest = list(region)
    for axis in (2, 0, 1):
        (low, high), (cut_low, cut_high) = rest[axis], pocket[axis]
        for span in ((low, cut_low), (cut_high, high)):
            if span[0] < span[1]:
                rest[axis] = span
                yield (rest[0], rest[1], rest[2])
        rest[axis] = (max(low, cut_low), min(high, cut_high))
