"""Clocks, and the figures that the benchmark reports."""

import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Race:
    """Rates a second by simulator, rollwalk's first. `target` is its lead over the fastest peer."""

    measure: str
    rates: dict[str, float]
    target: float

    @property
    def fastest_peer(self) -> float:
        """Its rate."""
        return max(rate for name, rate in self.rates.items() if name != "rollwalk")

    @property
    def lead(self) -> float:
        """rollwalk's rate over the fastest peer's."""
        return self.rates["rollwalk"] / self.fastest_peer


@dataclass(frozen=True)
class Figure:
    """A measure of rollwalk alone."""

    measure: str
    value: str
    target: str
    met: bool


def seconds(
    work: Callable[..., object],
    *arguments: object,
    repeats: int = 1,
    clock: Callable[[], float] = time.process_time,
) -> float:
    """The time of one call: by default the processor's, so that other programs disturb it less."""
    start = clock()
    for _ in range(repeats):
        work(*arguments)
    return (clock() - start) / repeats
