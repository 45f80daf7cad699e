"""The shapes that compounds and overlap queries are made of. Lengths are metres."""

from dataclasses import KW_ONLY, dataclass
from typing import Literal, TypeAlias, get_args

from rollwalk import _checks
from rollwalk._types import IDENTITY, ORIGIN, PieceFields, ShapeFields, Vector
from rollwalk.textures import Covering, Texture, covering_fields

Form: TypeAlias = Literal[
    "plain", "trim", "rounded", "soft", "tapered", "flared", "pleated", "leafy"
]

_FORMS = get_args(Form)  # as in csrc/assets/forms.h
_SOLID, _SEEN_FROM_ABOVE, _SEEN_FROM_BELOW = 1, 2, 4
_PLAIN_COLOR, _WHITE = (0.72, 0.68, 0.62), (1.0, 1.0, 1.0)


@dataclass(frozen=True)
class _Placed:
    """What every shape takes, by keyword.

    Attributes:
        position: Its centre (3,), in its body's frame; in the world for a query.
        rotation: A quaternion (x, y, z, w), likewise.
        color: Red, green and blue from 0 to 1. None takes the body's.
        solid: False makes it decoration, which is seen but never touched or hit by rays.
        visible: False hides it. "from_below" hides it from higher cameras, as for a ceiling.
        texture: A `Texture`, which `color` multiplies, or one of `rollwalk.textures.FINISHES`.
        texture_size: The metres after which it repeats. By default 1, or the finish's own.
        form: What detailed pictures show in its place, such as "soft" for a cushion. It collides
            as it is. See docs/look.md.
    """

    _: KW_ONLY
    position: Vector = ORIGIN
    rotation: Vector = IDENTITY
    color: Vector | None = None
    solid: bool = True
    visible: bool | Literal["from_below"] = True
    texture: Covering | None = None
    texture_size: float | None = None
    form: Form = "plain"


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


def piece_fields(
    shape: Shape | Part,
    body_color: Vector | None,
    body_texture: Covering | None,
    body_size: float | None,
) -> PieceFields:
    """The shape and its look, as the core reads them. The body's are for what it leaves out."""
    if isinstance(shape, Part):
        fields = shape_fields(Sphere(0.0, position=shape.position, rotation=shape.rotation))
        asset = shape.asset
    else:
        fields, asset = shape_fields(shape), None
    flags = _SOLID if _checks.flag(shape.solid, "solid") else 0
    if isinstance(shape.visible, str):
        _checks.choice(shape.visible, "visible, if it is not True or False,", ["from_below"])
        flags |= _SEEN_FROM_BELOW
    elif _checks.flag(shape.visible, "visible"):
        flags |= _SEEN_FROM_ABOVE | _SEEN_FROM_BELOW
    texture = body_texture if shape.texture is None else shape.texture
    color = body_color if shape.color is None else shape.color
    if color is None:
        color = _WHITE if isinstance(texture, Texture) else _PLAIN_COLOR
    size = body_size if shape.texture_size is None else shape.texture_size
    form = 0 if shape.form == "plain" else _checks.choice(shape.form, "form", _FORMS)
    size = 0.0 if size is None else _checks.number(size, "texture_size", 0.001, 1000, "m")
    finish, picture = covering_fields(texture)
    return fields, color, flags, asset, finish, picture, size, form
