# The optional module that links OpenXR and Vulkan.

from rollwalk._types import Floats
from rollwalk._xr_vulkan import *  # noqa: F403
from rollwalk.vr.stage import Picture

# A client is held in a capsule. With it come the runtime's name and version, the headset's and the
# GPU's names, an eye's size and samples, and whether it tracks hands and has a stage.
def client_open(
    profiles: int, tracks_hands: bool, wants_stage: bool, eye_height: float, samples: int, /
) -> tuple[
    object, tuple[str, tuple[int, int, int], str, str, tuple[int, int], int, bool, bool]
]: ...
def client_close(client: object, /) -> None: ...

# (state, tracked, eyes, is seen, is recentred, has a stage, dropped, profiles)
def client_begin_frame(
    client: object, /
) -> tuple[int, bytes, Floats, bool, bool, bool, int, tuple[int, int]]: ...
def client_end_frame(
    client: object, picture: Picture | None, pulses: tuple[float, float], /
) -> None: ...
def client_request_exit(client: object, /) -> None: ...
def gestures(joints: bytes, before: int, /) -> int: ...
