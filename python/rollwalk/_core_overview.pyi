# The part of rollwalk._core that csrc/bindings/overview.c and escort.c add.

from rollwalk._core import World

# Adds to `meshes`, by key, the vertices, triangles and colours of each that it lacks.
def draw_all(
    world: World,
    cutaway: float,
    meshes: dict[int, tuple[bytes | None, ...]],
    textures: dict[int, tuple[int, int, bytes]],
    /,
) -> tuple[bytes, bytes]: ...
def draw_parts(world: World, replicant: int, /) -> bytes: ...

# Points, as three float32 each.
def route_ahead(world: World, replicant: int, /) -> bytes: ...
def escort_create() -> object: ...
def escort_begin(
    escort: object, world: World, replicant: int, intent: int, side: int, id: int, point: object, /
) -> None: ...
def escort_advise(
    escort: object, world: World, replicant: int, steps: int, /
) -> tuple[bytes, int, str, bytes]: ...
