"""A headset, through OpenXR. It knows nothing of replicants."""

from __future__ import annotations

import contextlib
import functools
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal, TypeVar, get_args

from rollwalk import _checks
from rollwalk._types import Floats
from rollwalk.errors import Error
from rollwalk.teleop.tracked import Tracked
from rollwalk.vr.courier import Courier
from rollwalk.vr.extension import require_extension
from rollwalk.vr.stage import Picture

# If this fails, Headset says why before anything uses it.
with contextlib.suppress(ImportError):
    from rollwalk import _xr

CONTROLLERS = ("touch", "index", "vive", "simple")
SPACES = ("stage", "local")

State = Literal["idle", "taken_off", "unfocused", "focused", "exiting"]
_STATES: tuple[State, ...] = get_args(State)
_IDLE_SECONDS = 0.02
_SECONDS_TO_FINISH_A_CALL = 3.0

_Result = TypeVar("_Result")


@dataclass(frozen=True)
class Description:
    """What a headset is.

    Attributes:
        runtime: The OpenXR runtime's name.
        version: Its (major, minor, patch).
        headset: Its name for the headset.
        gpu: The Vulkan device that draws.
        size: The (width, height) of an eye's image, in pixels.
        samples: How many each pixel has.
        tracks_hands: Whether it may give fingers' joints.
        has_stage: Whether the runtime offers a space that stands on the real floor.
    """

    runtime: str
    version: tuple[int, int, int]
    headset: str
    gpu: str
    size: tuple[int, int]
    samples: int
    tracks_hands: bool
    has_stage: bool


@dataclass(frozen=True, eq=False)
class HeadsetFrame:
    """What the runtime says as a frame begins.

    Attributes:
        state: "focused"; "unfocused" while something else has the controllers; "taken_off"; "idle"
            while the runtime wants no frames; or "exiting" once the person has quit.
        tracked: As predicted for when it will be shown, in seconds from the first frame. It has
            hands only when focused, and nothing when idle or exiting.
        eyes: For the left and the right (2, 11): the pose in the play area, and the angles of the
            view's left, right, top and bottom edges in radians. Zeros if the head is not tracked.
        is_seen: Whether a picture would be shown. If not, none need be made.
        is_recentred: Whether the person has just recentred, or the play area has moved.
        has_stage: Whether the floor is the real one, and not a guess.
        dropped: How many refreshes of the display have gone by without a frame, since the last.
        controllers: What the runtime takes the left and right ones to be, or None.
    """

    state: State
    tracked: Tracked
    eyes: Floats
    is_seen: bool
    is_recentred: bool
    has_stage: bool
    dropped: int
    controllers: tuple[str | None, str | None]


class Headset:
    """A session with the active OpenXR runtime. Use it in a `with` block, one at a time.

    Whatever is missing or fails raises `rw.Error`, with what to do. It waits with the GIL released.

    Args:
        space: "stage" falls back to "local" where the runtime has none.
        eye_height: In the local space, the metres from the floor to where the head began.
        hand_tracking: Whether to use it where the runtime has it.
        controllers: Those of "touch", "index", "vive" and "simple" that the runtime is offered.
        samples: The most for each pixel, from 1 to 64.
        patience: Seconds after which a runtime that has not answered is given up.
    """

    _courier: Courier
    _description: Description
    _is_closed: bool
    _is_silent: bool
    _patience: float

    def __init__(
        self,
        *,
        space: Literal["stage", "local"] = "stage",
        eye_height: float = 1.6,
        hand_tracking: bool = True,
        controllers: Iterable[str] = CONTROLLERS,
        samples: int = 4,
        patience: float = 20.0,
    ) -> None:
        names = [controllers] if isinstance(controllers, str) else controllers
        options = (
            sum({1 << _checks.choice(name, "each of controllers", CONTROLLERS) for name in names}),
            _checks.flag(hand_tracking, "hand_tracking"),
            _checks.choice(space, "space", SPACES) == 0,
            eye_height,
            _checks.whole_number(samples, "samples"),
        )
        self._patience = _checks.positive(patience, "patience", 1e6)
        require_extension()
        self._client: object = None
        self._is_closed = self._is_silent = False
        self._courier = Courier("rollwalk OpenXR")

        def connect() -> Description:
            # The client is kept from here, so that one which comes too late is still closed.
            self._client, about = _xr.client_open(*options)
            return Description(*about)

        try:
            self._description = self._call(connect)
        except BaseException:
            self.close()
            raise

    @property
    def description(self) -> Description:
        """What it is."""
        return self._description

    def next_frame(self) -> HeadsetFrame:
        """Wait until the runtime wants a frame. One that is not given to `show` is blank."""
        state, tracked, eyes, is_seen, is_recentred, has_stage, dropped, profiles = self._call(
            functools.partial(_xr.client_begin_frame, self._client)
        )
        if _STATES[state] == "idle":
            time.sleep(_IDLE_SECONDS)
        left, right = ((*CONTROLLERS, None)[profile] for profile in profiles)
        return HeadsetFrame(
            *(_STATES[state], Tracked.from_record(tracked), eyes, is_seen, is_recentred),
            *(has_stage, dropped, (left, right)),
        )

    def show(self, picture: Picture | None, pulses: tuple[float, float] = (0.0, 0.0)) -> None:
        """End the frame with a picture, and pulse the left and right controllers, from 0 to 1."""
        self._call(functools.partial(_xr.client_end_frame, self._client, picture, pulses))

    def request_exit(self) -> None:
        """Have the runtime wind the session down. Frames go on until one is "exiting"."""
        self._call(functools.partial(_xr.client_request_exit, self._client))

    def close(self) -> None:
        """End the session. Closing again does nothing."""
        if self._is_closed:
            return
        self._is_closed = True
        try:
            # Ctrl-C may have left a call unfinished, in a runtime that will never answer.
            self._courier.call(lambda: None, 0 if self._is_silent else _SECONDS_TO_FINISH_A_CALL)
            self._courier.call(self._disconnect, self._patience)
        except TimeoutError:
            pass
        finally:
            self._courier.post(self._disconnect)
            self._courier.dismiss()

    def _disconnect(self) -> None:
        client, self._client = self._client, None
        if client is not None:
            _xr.client_close(client)

    def _call(self, function: Callable[[], _Result]) -> _Result:
        if self._is_closed:
            raise Error("the headset is closed")
        try:
            return self._courier.call(function, self._patience)
        except TimeoutError:
            self._is_silent = True
            raise Error(
                f"the VR runtime has not answered for {self._patience:g} s. Restart it"
            ) from None

    def __enter__(self) -> Headset:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Headset {self._description.headset!r} on {self._description.runtime!r}>"
