"""What the scripts that draw the manual's pictures share."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

import rollwalk as rw

PROJECT = Path(__file__).resolve().parents[2]
IMAGES = PROJECT / "docs" / "images"
RED, WOOD = (0.85, 0.2, 0.15), (0.75, 0.58, 0.4)
_SHOT_SIZE = (180, 240)

Strip = list[Image.Image]


def floor(grey: float = 0.93) -> rw.World:
    world = rw.World()
    world.add_box((200, 200, 0.1), (0, 0, -0.05), motion="static", color=(grey,) * 3)
    return world


def shot(replicant: rw.BaseReplicant, eye: tuple, look_at: tuple) -> Image.Image:
    """One frame of a film strip. Both points are from where the replicant is."""
    here = replicant.position
    camera = rw.Camera(replicant.world, here + eye, here + look_at, _SHOT_SIZE, 0.6, quality="high")
    return Image.fromarray(camera.render().rgb)


def smoothed(
    shapes: list[rw.shapes.Shape], eye: ArrayLike, look_at: ArrayLike, size: tuple, fov: float
) -> Image.Image:
    """Shapes on a floor. A fast camera leaves edges jagged, so it draws large and is shrunk."""
    world = floor(0.95)
    world.add_compound(shapes, motion="static")
    camera = rw.Camera(world, eye, look_at, (3 * size[0], 3 * size[1]), fov)
    return Image.fromarray(camera.render().rgb).reduce(3)


def save(name: str, strips: Sequence[Sequence[ArrayLike]]) -> None:
    """Rows of pictures, as one JPEG."""
    sheet = Image.fromarray(np.vstack([np.hstack(strip) for strip in strips]))
    sheet.save(IMAGES / name, quality=86, subsampling=0, optimize=True)
