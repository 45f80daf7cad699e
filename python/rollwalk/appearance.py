"""What the built-in person and chair look like."""

from __future__ import annotations

import struct
from dataclasses import dataclass
from typing import Literal, TypeAlias, get_args

import numpy as np

from rollwalk import _checks
from rollwalk._dice import Dice
from rollwalk._types import Vector

Build: TypeAlias = Literal["average", "slim", "broad", "heavy"]
Figure: TypeAlias = Literal["masculine", "feminine"]
HairStyle: TypeAlias = Literal["short", "cropped", "curly", "bob", "bun", "bald"]
Sleeves: TypeAlias = Literal["short", "long"]

# In the order of rw_appearance, in csrc/replicant/appearance.h.
_CHOICES = {
    "build": get_args(Build),
    "figure": get_args(Figure),
    "hair_style": get_args(HairStyle),
    "sleeves": get_args(Sleeves),
}
_PAINTS = ("skin", "hair", "trousers", "shoes", "frame")
_RECORD = struct.Struct("4i" + "4s" * len(_PAINTS))


def _colors(codes: str) -> tuple[Vector, ...]:
    return tuple(tuple(byte / 255 for byte in bytes.fromhex(code)) for code in codes.split())


SKIN_TONES = _colors("eec4a8 e4b494 daa982 cc9a70 b9855c 9c6a46 7e5236 62402c")
"""Eight colours for `Appearance.skin`, from light to dark."""

_DARK_HAIR = _colors("1e1a1a 2a201c 3e2a1e 3e2a1e a8a6a2")
_FAIR_HAIR = _colors("6c4628 9a4a24 c8a05e")
_SHIRTS = _colors("218c8c e69929 c8503c 3c64a0 5c8a54 8a5482 e8e4da 44506a e08c78 8cb4d2")
_TROUSERS = _colors("3e4e70 2c3448 38383c a89070 5c6448 6c84a8 6a4a3c")
_SHOES = _colors("e8e6e0 303034 6c462c 8c9096 a83c34")
_FRAMES = _colors("c42c2c 2864be 303238 b4b8c0 28966e e68220 7846a0")


@dataclass(frozen=True, kw_only=True)
class Appearance:
    """How a replicant is drawn. It changes nothing that is simulated.

    Colours are red, green and blue from 0 to 1, kept to the nearest 255th. None is the default one.

    Attributes:
        build: "average", "slim", "broad" or "heavy".
        figure: "masculine" or "feminine".
        hair_style: "short", "cropped", "curly", "bob", "bun" or "bald".
        sleeves: "short" or "long".
        skin: Any colour, such as one of `rollwalk.appearance.SKIN_TONES`.
        hair: Also that of the eyebrows.
        shirt: If given, it takes the place of the replicant's `color`.
        trousers: Their colour.
        shoes: That of their uppers.
        frame: That of a wheelchair's tubes.
    """

    build: Build = "average"
    figure: Figure = "masculine"
    hair_style: HairStyle = "short"
    sleeves: Sleeves = "short"
    skin: Vector | None = None
    hair: Vector | None = None
    shirt: Vector | None = None
    trousers: Vector | None = None
    shoes: Vector | None = None
    frame: Vector | None = None

    def __post_init__(self) -> None:
        for name, options in _CHOICES.items():
            _checks.choice(getattr(self, name), name, options)
        for name in ("shirt", *_PAINTS):
            if (color := getattr(self, name)) is not None:
                object.__setattr__(self, name, tuple(byte / 255 for byte in _bytes(color, name)))

    @classmethod
    def random(cls, seed: int) -> Appearance:
        """Anyone. A seed gives the same person on every machine."""
        dice = Dice(seed)
        figure: Figure = dice.pick(_CHOICES["figure"])
        styles: dict[Figure, tuple[HairStyle, ...]] = {
            "masculine": ("short", "short", "cropped", "curly", "bald"),
            "feminine": ("bob", "bob", "bun", "bun", "curly", "short"),
        }
        skin = dice.pick(SKIN_TONES)
        return cls(
            build=dice.pick(_CHOICES["build"]),
            figure=figure,
            hair_style=dice.pick(styles[figure]),
            sleeves=dice.pick(_CHOICES["sleeves"]),
            skin=skin,
            hair=dice.pick(_DARK_HAIR + _FAIR_HAIR if skin in SKIN_TONES[:3] else _DARK_HAIR),
            shirt=dice.pick(_SHIRTS),
            trousers=dice.pick(_TROUSERS),
            shoes=dice.pick(_SHOES),
            frame=dice.pick(_FRAMES),
        )


def _bytes(color: Vector, name: str) -> bytes:
    problem = f"{name} must be 3 numbers (red, green, blue) from 0 to 1, not {color!r}"
    try:
        values = np.asarray(color, dtype=float)
    except (TypeError, ValueError):
        raise TypeError(problem) from None
    if values.shape != (3,) or not ((values >= 0) & (values <= 1)).all():
        raise ValueError(problem)
    return bytes(int(255 * value + 0.5) for value in values)


def to_record(appearance: Appearance | None) -> bytes:
    """All of it but the shirt, as the core keeps it."""
    if appearance is None:
        return bytes(_RECORD.size)
    if not isinstance(appearance, Appearance):
        raise TypeError(f"appearance must be an Appearance, not {appearance!r}")
    colors = {name: getattr(appearance, name) for name in _PAINTS}
    return _RECORD.pack(
        *(options.index(getattr(appearance, name)) for name, options in _CHOICES.items()),
        *(b"" if it is None else _bytes(it, name) + b"\1" for name, it in colors.items()),
    )


def from_record(record: bytes, shirt: Vector) -> Appearance:
    """The reverse of `to_record`."""
    values = dict(zip((*_CHOICES, *_PAINTS), _RECORD.unpack(record), strict=True))
    for name, options in _CHOICES.items():
        values[name] = options[values[name]]
    for name in _PAINTS:
        *color, applied = values[name]
        values[name] = [byte / 255 for byte in color] if applied else None
    return Appearance(shirt=shirt, **values)
