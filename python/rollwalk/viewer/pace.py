"""Keeps simulated time in step with the clock."""

from __future__ import annotations

import time

# After a longer hold-up, the time is written off rather than made up in a rush.
_MOST_LAG = 0.25


class Pace:
    """`speed` is in simulated seconds for each on the clock."""

    def __init__(self, speed: float) -> None:
        self.speed = speed
        self._due = time.monotonic()

    def restart(self) -> None:
        """After a pause."""
        self._due = time.monotonic()

    def wait(self, simulated: float) -> None:
        """Sleeps for as much of that many simulated seconds as has not gone by."""
        self._due += simulated / self.speed
        if (early := self._due - time.monotonic()) > 0:
            time.sleep(early)
        elif early < -_MOST_LAG:
            self.restart()
