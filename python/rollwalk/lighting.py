"""The lights that a camera sees by, and seeded changes to them and to colours."""

from __future__ import annotations

import math
import struct
from collections.abc import Sequence
from dataclasses import dataclass, field

from rollwalk import _checks, _core, framing
from rollwalk._types import Vector

MOST_LAMPS = 32  # as in csrc/render/style.h
_BRIGHTEST = 1000.0
_FURTHEST = 10_000.0
_HORIZON, _ZENITH = (0.965, 0.97, 0.975), (0.62, 0.79, 0.97)


def _keep_number(owner: object, name: str, least: float, most: float) -> None:
    object.__setattr__(owner, name, _checks.number(getattr(owner, name), name, least, most))


def _keep_triple(owner: object, name: str, least: float, most: float) -> None:
    values = tuple(_core.vector(getattr(owner, name), name).tolist())
    if not all(least <= value <= most for value in values):
        raise ValueError(f"{name} must be 3 numbers from {least:g} to {most:g}, not {values}")
    object.__setattr__(owner, name, values)


def _linear(color: Vector, intensity: float = 1.0) -> list[float]:
    """The renderer takes the square of an sRGB value for its light."""
    return [intensity * float(channel) ** 2 for channel in color]


@dataclass(frozen=True)
class Sun:
    """A light from far away. A surface that gets an intensity of 1 in all shows its own colour.

    Attributes:
        heading: Where it is, in radians to the left of +X.
        elevation: Radians above the horizon.
        intensity: On a surface that faces it.
        color: Red, green and blue from 0 to 1.
        radius: Of its disc, in radians, up to 0.5. A larger one casts softer shadows.
        indoors: At high quality, it is this many times as bright to a camera under a ceiling, as
            it is to an eye that has got used to the room.
    """

    heading: float = -2.05
    elevation: float = 0.72
    intensity: float = 0.7
    color: Vector = (1.0, 0.97, 0.91)
    radius: float = 0.03
    indoors: float = 3.0

    def __post_init__(self) -> None:
        _keep_number(self, "heading", -math.tau, math.tau)
        _keep_number(self, "elevation", -math.pi / 2, math.pi / 2)
        _keep_number(self, "intensity", 0, _BRIGHTEST)
        _keep_triple(self, "color", 0, 1)
        _keep_number(self, "radius", 0, 0.5)
        _keep_number(self, "indoors", 0, 100)

    def _numbers(self) -> list[float]:
        to_sun = framing.direction(self.heading, self.elevation)
        return [*_linear(self.color, self.intensity), *to_sun, self.radius, self.indoors]


@dataclass(frozen=True)
class Lamp:
    """A light at a point, which falls with the square of the distance. It is not itself seen.

    Attributes:
        position: In the world (3,), in metres.
        intensity: On a surface that faces it from a metre away.
        color: Red, green and blue from 0 to 1.
        radius: In metres. A larger one casts softer shadows, and a bulb within it casts none.
    """

    position: Vector
    intensity: float = 1.0
    color: Vector = (1.0, 1.0, 1.0)
    radius: float = 0.1

    def __post_init__(self) -> None:
        _keep_triple(self, "position", -_FURTHEST, _FURTHEST)
        _keep_number(self, "intensity", 0, _BRIGHTEST)
        _keep_triple(self, "color", 0, 1)
        _keep_number(self, "radius", 0, 10)

    def _numbers(self) -> list[float]:
        return [*map(float, self.position), *_linear(self.color, self.intensity), self.radius]


@dataclass(frozen=True)
class Lighting:
    """The lights of a camera's pictures. The default is daylight, with the ceiling lights on.

    Attributes:
        sun: Or None.
        lamps: Up to 32.
        ambient: The intensity of the light that comes from all round.
        ambient_color: Red, green and blue from 0 to 1.
        ceiling: The intensity of the soft lights under every ceiling. They need high quality,
            since without shadows they would shine through walls.
        ceiling_color: Theirs.
        background: The colour where there is nothing. None is a pale sky.
    """

    sun: Sun | None = field(default_factory=Sun)
    lamps: Sequence[Lamp] = ()
    ambient: float = 0.62
    ambient_color: Vector = (0.985, 0.99, 1.0)
    ceiling: float = 0.36
    ceiling_color: Vector = (1.0, 0.96, 0.89)
    background: Vector | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.sun, Sun | None):
            raise TypeError(f"sun must be a Sun or None, not {self.sun!r}")
        if not isinstance(self.lamps, Sequence) or not all(
            isinstance(lamp, Lamp) for lamp in self.lamps
        ):
            raise TypeError(f"lamps must be a list of Lamps, not {self.lamps!r}")
        _checks.count(len(self.lamps), "the number of lamps", 0, MOST_LAMPS)
        object.__setattr__(self, "lamps", tuple(self.lamps))
        for name in ("ambient", "ceiling"):
            _keep_number(self, name, 0, _BRIGHTEST)
            _keep_triple(self, f"{name}_color", 0, 1)
        if self.background is not None:
            _keep_triple(self, "background", 0, 1)

    def _packed(self) -> bytes:
        """An `rw_lighting`."""
        horizon, zenith = (_HORIZON, _ZENITH) if self.background is None else [self.background] * 2
        return struct.pack(
            f"20fi{7 * MOST_LAMPS}f",
            *_linear(self.ambient_color, self.ambient),
            *(self.sun or Sun(intensity=0))._numbers(),
            *_linear(self.ceiling_color, self.ceiling),
            *_linear(horizon),
            *_linear(zenith),
            len(self.lamps),
            *(number for lamp in self.lamps for number in lamp._numbers()),
            *[0] * 7 * (MOST_LAMPS - len(self.lamps)),
        )


@dataclass(frozen=True)
class Randomization:
    """Changes how a camera's pictures look, and nothing in the world. One seed gives one look.

    Attributes:
        seed: From 0 to 2**64 - 1.
        colors: From 0 to 1: the most that a colour moves of the way to a random one. Things of
            one colour stay alike.
        lighting: From 0 to 1: how much the lights' strengths and tints, and the sun's place, vary.
    """

    seed: int
    colors: float = 0.5
    lighting: float = 1.0

    def __post_init__(self) -> None:
        object.__setattr__(self, "seed", _checks.count(self.seed, "seed", 0, 2**64 - 1))
        _keep_number(self, "colors", 0, 1)
        _keep_number(self, "lighting", 0, 1)
