# The part of rollwalk._core that csrc/bindings/assets.c adds. An asset is held in a capsule.

from typing import Final

from rollwalk._core import World

FINISHES: Final[tuple[str, ...]]
MAX_TRIANGLES: Final[int]

def make_asset(block: bytes, /) -> object: ...
def assets_of(world: World, /) -> list[object]: ...

# Vertices are three float32 each, and triangles three uint32.
def simplify(vertices: bytes, triangles: bytes, tolerance: float, /) -> bytes: ...
