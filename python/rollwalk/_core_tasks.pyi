# The part of rollwalk._core that csrc/bindings/tasks.c adds.

from typing import Any

from rollwalk._core import World
from rollwalk._types import Vector

def task_layouts() -> dict[str, Any]: ...

# Rows of four float32: a position, and the room to turn there.
def standing_places(world: World, replicant: int, range: float, /) -> bytes: ...
def floor_distance(world: World, replicant: int, ends: tuple[Vector, Vector], /) -> float: ...

# The search is (lowest, highest, radius, support, tries), as in csrc/tasks/survey.h.
def free_spots(
    world: World, replicant: int, search: tuple[float, float, float, int, bytes], /
) -> bytes: ...
