"""The few things that every frame needs to know of a Tracked, read without making arrays."""

from __future__ import annotations

import struct
from typing import Any, NamedTuple

from rollwalk.teleop.tracked import TRACKED, Tracked


def _layout() -> struct.Struct:
    fields: Any = TRACKED.fields
    hands, start = fields["hands"]
    buttons = hands.base.fields["buttons"][1]
    hand = f"i{buttons - 4}xI{hands.base.itemsize - buttons - 4}x"
    return struct.Struct(f"=di7f{start - struct.calcsize('=di7f')}x{hand}{hand}")


_LAYOUT = _layout()


class Glance(NamedTuple):
    """None is what is not tracked. A hand is the bits of its buttons."""

    time: float
    head: list[float] | None
    left: int | None
    right: int | None


def glance(tracked: Tracked) -> Glance:
    """Reads them."""
    time, has_head, *head, has_left, left, has_right, right = _LAYOUT.unpack(bytes(tracked))
    return Glance(
        time, head if has_head else None, left if has_left else None, right if has_right else None
    )
