"""Checks on arguments. A number that goes straight to the core is left for the core to check."""

import difflib
import math
import operator
import reprlib
from collections.abc import Collection, Sequence
from numbers import Real
from typing import Any

import numpy as np

_LARGEST = 2**31 - 1


def choice(value: object, name: str, options: Sequence[str]) -> int:
    """Return the place of `value` among `options`."""
    if isinstance(value, str) and value in options:
        return options.index(value)
    error = ValueError if isinstance(value, str) else TypeError
    raise error(f"{name} must be one of {', '.join(map(repr, options))}, not {value!r}")


def flag(value: object, name: str) -> bool:
    """Refuse values such as "false", which would otherwise count as true."""
    if value is True or value is False:  # every shape of every scene comes this way
        return value
    if isinstance(value, np.bool_ | int | np.integer) and value in (0, 1):
        return bool(value)
    raise TypeError(f"{name} must be True or False, not {value!r}")


def text(value: object, name: str) -> str:
    """Refuse what the core cannot keep as it was given."""
    if not isinstance(value, str):
        raise TypeError(f"{name} must be a string, not {value!r}")
    if "\0" in value or value.encode(errors="replace").decode() != value:
        raise ValueError(f"{name} must be valid Unicode with no null character, not {value!r}")
    return value


def whole_number(value: Any, name: str, largest: int = _LARGEST) -> int:
    """Return an integer that fits the core: by default, its 32 bits."""
    try:
        number = operator.index(value)
    except TypeError:
        number = None
    if number is None or isinstance(value, bool):
        raise TypeError(f"{name} must be a whole number, not {value!r}")
    if abs(number) > largest:
        raise ValueError(f"{name} must be no larger than {largest}, not {number}")
    return number


def count(value: object, name: str, least: int, most: int) -> int:
    """Return a whole number that is within its limits."""
    number = whole_number(value, name, largest=2**64)
    if not least <= number <= most:
        raise ValueError(f"{name} must be from {least} to {most}, not {number}")
    return number


def number(
    value: object, name: str, least: float = -math.inf, most: float = math.inf, unit: str = ""
) -> float:
    """Return a number that is within its limits, which NaN never is."""
    given, unit = _real(value, name), unit and f" {unit}"
    if not least <= given <= most:
        is_open = most == math.inf
        limits = f"{least:g}{unit} or more" if is_open else f"from {least:g} to {most:g}{unit}"
        limits = "a number" if is_open and least == -math.inf else limits
        raise ValueError(f"{name} must be {limits}, not {value}")
    return given


def positive(value: object, name: str, most: float = math.inf) -> float:
    """Return a number that is more than 0."""
    given = _real(value, name)
    if not 0 < given <= most:
        limit = "" if most == math.inf else f" and at most {most:g}"
        raise ValueError(f"{name} must be more than 0{limit}, not {value}")
    return given


def time_limit(value: object, name: str) -> float:
    """Return seconds, which are infinite for None."""
    return math.inf if value is None else positive(value, name)


def _real(value: object, name: str) -> float:
    if not isinstance(value, Real) or isinstance(value, bool):
        raise TypeError(f"{name} must be a number, not {reprlib.repr(value)}")
    try:
        return float(value)
    except OverflowError:
        raise ValueError(f"{name} is too large to be a floating-point number") from None


def image_size(size: Any) -> tuple[int, int]:
    """Return a width and a height, in pixels."""
    if np.ndim(size) != 1 or len(size) != 2:
        raise ValueError(f"size must be (width, height) in pixels, not {size!r}")
    return whole_number(size[0], "size's width"), whole_number(size[1], "size's height")


def callbacks(**given: object) -> None:
    """Refuse any that is neither a function nor None."""
    for name, value in given.items():
        if value is not None and not callable(value):
            raise TypeError(f"{name} must be a function or None, not {value!r}")


def refuse_unknown(given: Collection[str], known: Collection[str], owner: str) -> None:
    """Names the first keyword that is not known, and the one that may have been meant."""
    for name in given:
        if name not in known:
            similar = difflib.get_close_matches(str(name), list(known), 1)
            hint = f"Did you mean {similar[0]!r}? " if similar else ""
            takes = ", ".join(known) or "none"
            raise TypeError(f"{owner} has no option {name!r}. {hint}It takes {takes}")


def snapshot(value: object, name: str = "state") -> bytes:
    """Return the bytes of anything that holds some."""
    if isinstance(value, bytes):
        return value
    if isinstance(value, bytearray | memoryview | np.ndarray):
        return bytes(value)
    raise TypeError(f"{name} must be the bytes that snapshot() gave, not {reprlib.repr(value)}")
