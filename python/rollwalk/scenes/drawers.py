"""Puts sliding drawers in a piece of furniture."""

import numpy as np

from rollwalk import rotations
from rollwalk.body import Body
from rollwalk.scenes.materials import CHARCOAL, PINE, shade
from rollwalk.scenes.sketch import Sketch
from rollwalk.shapes import Box

_BOARD, _FRONT, _HANDLE = 0.012, 0.018, 0.035
_TRAVEL = 0.75  # of its depth
_MASS, _FRICTION, _DAMPING = 3.0, 8.0, 10.0


def add_drawers(chest: Body, sketch: Sketch) -> None:
    """Adds those that the chest's sketch left room for, shut and asleep. The top one is first."""
    for number, region in enumerate(reversed(sketch.drawers), start=1):
        spans = (np.array(region) - 0.5) * np.array(sketch.size)[:, np.newaxis]
        depth, width, height = np.ptp(spans, axis=1).tolist()
        drawer = chest.world.add_compound(
            _shapes(depth, width, height, sketch),
            chest.position + rotations.rotate(chest.rotation, spans.mean(axis=1)),
            chest.rotation,
            mass=_MASS,
            name=f"{chest.name}_drawer_{number}",
            category="drawer",
            asleep=True,
        )
        chest.world.add_joint(
            drawer,
            "prismatic",
            chest,
            axis=(1, 0, 0),
            limits=(0, _TRAVEL * depth),
            friction=_FRICTION,
            damping=_DAMPING,
            handles=[(depth / 2 + _HANDLE, 0, 0.2 * height)],
        )


def _shapes(depth: float, width: float, height: float, sketch: Sketch) -> list[Box]:
    front, handle = (depth - _FRONT) / 2, (depth + _HANDLE) / 2
    side, wall = (width - _BOARD) / 2, 0.85 * height
    low = (wall - height) / 2
    return [
        Box(
            (_FRONT, width, height),
            position=(front, 0, 0),
            color=shade(sketch.color, 1.1),
            texture=sketch.texture,
        ),
        Box(
            (depth - _FRONT, width, _BOARD),
            position=(-_FRONT / 2, 0, (_BOARD - height) / 2),
            color=PINE,
        ),
        Box((_BOARD, width, wall), position=((_BOARD - depth) / 2, 0, low), color=PINE),
        *(
            Box((depth - _FRONT, _BOARD, wall), position=(-_FRONT / 2, y, low), color=PINE)
            for y in (side, -side)
        ),
        Box(
            (_HANDLE, 0.2 * width, 0.018),
            position=(handle, 0, 0.2 * height),
            color=CHARCOAL,
            solid=False,
        ),
    ]
