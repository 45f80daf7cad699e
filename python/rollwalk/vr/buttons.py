"""From the buttons that an operator leaves free to the commands of collecting."""

from __future__ import annotations

import enum
from collections.abc import Iterator

from rollwalk.teleop.tracked import BUTTONS
from rollwalk.vr.glance import Glance

# What loses work takes a button held for this many seconds.
HOLD_SECONDS = 0.6


class Command(enum.Enum):
    CALIBRATE = enum.auto()
    RESET = enum.auto()
    START_OR_KEEP = enum.auto()
    DISCARD = enum.auto()


class _Side:
    """A hand has one command for a press and one for a hold.

    The primary button is the first and the secondary the second. Where a menu button is all there
    is, it is the first if tapped and the second if held.
    """

    def __init__(self, pressed: Command, held: Command) -> None:
        self._pressed, self._held = pressed, held
        # When each button went down, or None once it has done its work.
        self._down: dict[str, float | None] = {}
        self._is_known = False

    def read(self, bits: int | None, time: float) -> Iterator[Command]:
        was_known, self._is_known = self._is_known, bits is not None
        if not bits and not self._down:
            return
        before = self._down
        buttons = [name for bit, name in enumerate(BUTTONS) if (bits or 0) >> bit & 1]
        # A button that is already down as a hand appears was pressed for something else.
        self._down = {name: before.get(name, time if was_known else None) for name in buttons}
        tapped = self._is_known and before.get("menu") is not None and "menu" not in buttons
        if tapped or self._use("primary", time, 0.0):
            yield self._pressed
        if self._use("secondary", time, HOLD_SECONDS) or self._use("menu", time, HOLD_SECONDS):
            yield self._held

    def _use(self, button: str, time: float, seconds: float) -> bool:
        since = self._down.get(button)
        if since is None or time - since < seconds:
            return False
        self._down[button] = None
        return True


class Buttons:
    """The left hand sets up, and the right records."""

    def __init__(self) -> None:
        self._left = _Side(Command.CALIBRATE, Command.RESET)
        self._right = _Side(Command.START_OR_KEEP, Command.DISCARD)

    def read(self, seen: Glance) -> list[Command]:
        """The commands that this frame completes. Give it every frame."""
        return [*self._left.read(seen.left, seen.time), *self._right.read(seen.right, seen.time)]


def button_names(controller: str | None, side: str) -> tuple[str, str]:
    """Words for a hand's press and its hold."""
    if controller == "touch":
        return ("X", "Hold Y") if side == "left" else ("A", "Hold B")
    if controller == "index":
        return f"{side.title()} A", "Hold B"
    return f"{side.title()} {'menu' if controller else 'thumb to little finger'}", "Hold"
