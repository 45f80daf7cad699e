# The part of rollwalk._core that csrc/bindings/overview.c adds.

from rollwalk._core import World

# Adds to `meshes`, by key, the vertices, triangles and colours of each that it lacks.
def draw_all(
    world: World, cutaway: float, meshes: dict[int, tuple[bytes, bytes, bytes | None]], /
) -> bytes: ...

# What a replicant feels with. An item's id is its BodyPart.
def draw_parts(world: World, replicant: int, /) -> bytes: ...

# Points, as three float32 each.
def route_ahead(world: World, replicant: int, /) -> bytes: ...
