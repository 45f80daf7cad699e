"""The named areas of a scene."""

from dataclasses import dataclass

from rollwalk._types import Floats


@dataclass(frozen=True, eq=False)
class Room:
    """A named area of the floor. `polygon` (K, 2) is its outline, in metres."""

    name: str
    polygon: Floats
