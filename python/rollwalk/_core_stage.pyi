# The part of rollwalk._core that csrc/bindings/stage.c adds. A stage is held in a capsule.

from rollwalk._core import World
from rollwalk._types import Floats

def stage_create(vignette: float, /) -> object: ...
def stage_remember(stage: object, world: World, /) -> None: ...

# (items, rig, scale, fade, vignette, meshes)
def stage_draw(
    stage: object, world: World, replicant: int, remainder: float, shows_wish: bool, /
) -> tuple[bytes, Floats, float, float, float, object]: ...
