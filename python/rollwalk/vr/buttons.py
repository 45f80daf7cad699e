"""From the buttons that an operator leaves free to the commands of collecting."""

from __future__ import annotations

import enum
from collections.abc import Iterator

from rollwalk.teleop.tracked import Hand, Tracked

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

    def read(self, hand: Hand | None, time: float) -> Iterator[Command]:
        was_known, self._is_known = self._is_known, hand is not None
        before, buttons = self._down, () if hand is None else hand.buttons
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

    def read(self, tracked: Tracked) -> list[Command]:
        """The commands that this frame completes. Give it every frame."""
        time = tracked.time
        return [*self._left.read(tracked.left, time), *self._right.read(tracked.right, time)]


def button_names(controller: str | None, side: str) -> tuple[str, str]:
    """Words for a hand's press and its hold."""
    if controller == "touch":
        return ("X", "Hold Y") if side == "left" else ("A", "Hold B")
    if controller == "index":
        return f"{side.title()} A", "Hold B"
    return f"{side.title()} {'menu' if controller else 'thumb to little finger'}", "Hold"
