# The part of rollwalk._xr that csrc/bindings/xr_offscreen.c adds.

import numpy as np
from numpy.typing import NDArray

from rollwalk.vr.offscreen import Eye
from rollwalk.vr.stage import Picture

# (a capsule, the device's name, samples)
def offscreen_open(
    size: tuple[int, int], samples: int, validate: bool, /
) -> tuple[object, str, int]: ...
def offscreen_draw(screen: object, picture: Picture, left: Eye, right: Eye, /) -> None: ...
def offscreen_read(screen: object, /) -> NDArray[np.uint8]: ...

# The validation layer's first complaint, or an empty string.
def offscreen_close(screen: object, /) -> str: ...
