"""The headset's renderer, drawing into arrays. It needs a Vulkan driver, but no runtime."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rollwalk import _checks
from rollwalk._types import Vector
from rollwalk.errors import Error
from rollwalk.vr.extension import require_extension
from rollwalk.vr.stage import Picture


class Eye(NamedTuple):
    """Where an eye is, and the edges of what it sees.

    Attributes:
        pose: Its pose (7,) in the play area, looking along +X with +Z up.
        left: Radians from +X to the left edge. As in OpenXR, rightwards is positive.
        right: The same, to the right edge.
        up: Radians to the upper edge. Upwards is positive.
        down: The same, to the lower edge.
    """

    pose: Vector
    left: float = -0.8
    right: float = 0.8
    up: float = 0.8
    down: float = -0.8


class Offscreen:
    """Draws pictures for two eyes on the first Vulkan device. Use it in a `with` block.

    Args:
        size: Each eye's (width, height) in pixels.
        samples: The most samples to use for a pixel.
        validate: Runs the Khronos validation layer. `close` raises whatever that objected to.

    Attributes:
        device: The name of the device.
        samples: How many samples a pixel has on it.
    """

    def __init__(
        self, size: tuple[int, int] = (512, 512), *, samples: int = 4, validate: bool = False
    ) -> None:
        require_extension()
        import rollwalk._xr as xr

        self._xr = xr
        self._screen, self.device, self.samples = xr.offscreen_open(
            _checks.image_size(size), samples, validate
        )

    def draw(self, picture: Picture, left: Eye, right: Eye) -> None:
        """Start drawing a frame, without waiting for it."""
        self._xr.offscreen_draw(self._screen, picture, left, right)

    def read(self) -> NDArray[np.uint8]:
        """The latest frame, as sRGB (2, height, width, 3): the left eye, then the right."""
        return self._xr.offscreen_read(self._screen)[..., :3].copy()

    def close(self) -> None:
        """Give the device back."""
        if complaint := self._xr.offscreen_close(self._screen):
            raise Error(f"the Vulkan validation layer objected: {complaint}")

    def __enter__(self) -> Offscreen:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
