"""The shapes that compounds and overlap queries are made of. Lengths are metres."""

from dataclasses import KW_ONLY, dataclass
from typing import Literal, TypeAlias

from rollwalk import _checks
from rollwalk._types import IDENTITY, ORIGIN, PieceFields, ShapeFields, Vector

_SOLID, _SEEN_FROM_ABOVE, _SEEN_FROM_BELOW = 1, 2, 4


@dataclass(frozen=True)
class _Placed:
    """What every shape takes, by keyword.

    Attributes:
        position: Its centre (3,), in its body's frame; in the world for a query.
        rotation: A quaternion (x, y, z, w), likewise.
        color: Red, green and blue from 0 to 1. None takes the body's.
        solid: False makes it decoration, which is seen but never touched or hit by rays.
        visible: False hides it. "from_below" hides it from higher cameras, as for a ceiling.
    """

    _: KW_ONLY
    position: Vector = ORIGIN
    rotation: Vector = IDENTITY
    color: Vector | None = None
    solid: bool = True
    visible: bool | Literal["from_below"] = True


@dataclass(frozen=True)
class Box(_Placed):
    """A box with the full extents `size` (3,)."""

    size: Vector


@dataclass(frozen=True)
class Sphere(_Placed):
    """A ball."""

    radius: float


@dataclass(frozen=True)
class Capsule(_Placed):
    """A capsule along its own Z. `height` includes both caps."""

    radius: float
    height: float


@dataclass(frozen=True)
class Cylinder(_Placed):
    """A cylinder along its own Z."""

    radius: float
    height: float


@dataclass(frozen=True, eq=False)
class Part(_Placed):
    """A mesh or a hull, as rollwalk.assets makes it."""

    asset: object


Shape: TypeAlias = Box | Sphere | Capsule | Cylinder


def shape_fields(shape: Shape) -> ShapeFields:
    """The shape as the core reads it."""
    match shape:
        case Box():
            return 0, shape.size, 0.0, shape.position, shape.rotation
        case Sphere():
            return 1, shape.radius, 0.0, shape.position, shape.rotation
        case Capsule():
            return 2, shape.radius, shape.height, shape.position, shape.rotation
        case Cylinder():
            return 3, shape.radius, shape.height, shape.position, shape.rotation
    raise TypeError(f"a shape must be a Box, Sphere, Capsule or Cylinder, not {shape!r}")


def piece_fields(shape: Shape | Part, body_color: Vector) -> PieceFields:
    """The shape, its colour and its flags, as the core reads them."""
    fields = shape_fields(
        Sphere(0.0, position=shape.position, rotation=shape.rotation)
        if isinstance(shape, Part)
        else shape
    )
    flags = _SOLID if _checks.flag(shape.solid, "solid") else 0
    if isinstance(shape.visible, str):
        _checks.choice(shape.visible, "visible, if it is not True or False,", ["from_below"])
        flags |= _SEEN_FROM_BELOW
    elif _checks.flag(shape.visible, "visible"):
        flags |= _SEEN_FROM_ABOVE | _SEEN_FROM_BELOW
    piece = fields, body_color if shape.color is None else shape.color, flags
    return (*piece, shape.asset) if isinstance(shape, Part) else piece
