"""Random choices that are the same in every version of Python and NumPy."""

import random
from collections.abc import Iterable, Sequence
from typing import TypeVar

from rollwalk import _checks

_Option = TypeVar("_Option")
_LARGEST_SEED = 2**64 - 1


class Dice:
    """Draws only on `Random.random`, the one method whose sequence Python promises to keep."""

    def __init__(self, seed: int) -> None:
        seed = _checks.whole_number(seed, "seed", _LARGEST_SEED)
        if seed < 0:
            raise ValueError(f"seed must not be negative, not {seed}")
        self.fraction = random.Random(seed).random

    def chance(self, probability: float) -> bool:
        """Returns True that often."""
        return self.fraction() < probability

    def between(self, low: int, high: int, step: int = 1) -> int:
        """Returns `low` plus some steps, up to and including `high`."""
        return low + step * int(self.fraction() * ((high - low) // step + 1))

    def pick(self, options: Sequence[_Option]) -> _Option:
        """Returns one of the options."""
        return options[int(self.fraction() * len(options))]

    def shuffled(self, options: Iterable[_Option]) -> list[_Option]:
        """Returns them all, in any order."""
        return sorted(options, key=lambda _: self.fraction())
