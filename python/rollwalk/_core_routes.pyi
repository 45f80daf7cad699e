# The part of rollwalk._core that csrc/bindings/routes.c adds.

from typing import Any

from rollwalk._core import World

# The inquiry is (kind, heeds_dynamic, heeds_crowd, limit). The result has one answer.
def inquire(
    world: World, replicant: int, inquiry: tuple[int, bool, bool, float], definition: bytes, /
) -> Any: ...
