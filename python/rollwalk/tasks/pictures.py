"""What an environment's `render` shows."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from rollwalk import _checks
from rollwalk.camera import Camera
from rollwalk.tasks.arena import Arena

MODES = ["rgb_array"]


def checked_mode(render_mode: str | None) -> str | None:
    """Refuses a mode that there is not."""
    if render_mode is not None:
        _checks.choice(render_mode, "render_mode, if it is not None,", MODES)
    return render_mode


def picture(arena: Arena, row: int, agent: int) -> NDArray[np.uint8]:
    """An agent from above (360, 480, 3), with the tops of the walls cut away."""
    position = arena.agents(row)[agent].position
    camera = Camera(
        arena.worlds[row],
        position + (-1.8, -2.4, 4.6),
        position + (0, 0, 0.4),
        (480, 360),
        cutaway=position[2] + 1.5,
    )
    return camera.render().rgb
