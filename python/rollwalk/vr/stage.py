"""What a person in VR is shown: the whole world, moving smoothly between its steps."""

from __future__ import annotations

import contextlib
from typing import NamedTuple

from rollwalk import _core
from rollwalk._types import Vector
from rollwalk.teleop.operator import Operator
from rollwalk.teleop.wishing import WishingOperator
from rollwalk.world import World


class Placard(NamedTuple):
    """A flat image that is drawn over the scene.

    Attributes:
        rgba: Its pixels, in sRGB with straight alpha, in rows from the top.
        size: Its (width, height) in pixels, at most 2048 a side.
        pose: The pose (7,) of its centre in the play area. It is read by looking along its +X.
        breadth: Metres from side to side.
    """

    rgba: bytes
    size: tuple[int, int]
    pose: Vector
    breadth: float


class Picture(NamedTuple):
    """All that one frame shows.

    Attributes:
        items: The draw list, in the world.
        rig: The pose (7,) of the play area's origin, in the world.
        scale: Metres in the world for each in the play area.
        fade: From 0, clear, to 1, black. The panel does not fade.
        vignette: How far the edges of the view are darkened, from 0 to 1.
        panel: What is drawn over the scene, if anything.
        meshes: The meshes, textures and bones that the items name. It keeps them alive.
    """

    items: bytes
    rig: Vector
    scale: float = 1.0
    fade: float = 0.0
    vignette: float = 0.0
    panel: Placard | None = None
    meshes: object = None


class Stage:
    """Makes the pictures that an operator sees. It never changes the world.

    Call `remember` just before each step, as `Session(operator, before_step=stage.remember)` does.
    Without that, things are drawn where the last step left them. A `tasks.TaskSession`'s
    operator has a pale second pair of hands, which keep up with every frame.

    Args:
        operator: Whose view it is.
        vignette: How far to darken the edges of the view while the base moves, from 0 to 1.
    """

    def __init__(self, operator: Operator, *, vignette: float = 0.0) -> None:
        if not isinstance(operator, Operator):
            raise TypeError(f"operator must be a teleop.Operator, not {operator!r}")
        self._operator = operator
        self._stage = _core.stage_create(vignette)

    def remember(self, world: World | None = None) -> None:
        """Note where everything is, as a step is about to begin."""
        if world is not None and world is not self._operator.replicant.world:
            raise ValueError("world must be the operator's own")
        _core.stage_remember(self._stage, self._operator._place()[0])

    def picture(self, remainder: float = 1.0, panel: Placard | None = None) -> Picture:
        """The world at `remainder`, from 0 to 1, of the way through its last step."""
        operator = self._operator
        lent = operator.in_force() if isinstance(operator, WishingOperator) else None
        with lent or contextlib.nullcontext():
            drawn = _core.stage_draw(self._stage, *operator._place(), remainder, lent is not None)
        return Picture(*drawn[:5], panel, drawn[5])
