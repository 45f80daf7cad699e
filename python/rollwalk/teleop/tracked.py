"""One frame of a person's head and hands.

Everything is in their play area: metres, +Z up, and the floor at zero. The values are kept in
single precision, but for the time.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, Final

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rollwalk import _checks, _core
from rollwalk._types import Floats, Vector
from rollwalk.ik import _arrays

BUTTONS: Final = ("menu", "grip", "touchpad", "trigger", "primary", "secondary")
"""A controller's buttons, in the order of their bits. A stick's click is "touchpad"."""

_HAND = np.dtype(
    [
        ("tracked", "i4"),
        ("pose", "f4", 7),
        ("age", "f4"),
        ("squeeze", "f4"),
        ("trigger", "f4"),
        ("stick", "f4", 2),
        ("buttons", "u4"),
        ("has_joints", "i4"),
        ("joints", "f4", (26, 7)),
    ]
)

TRACKED: Final[np.dtype[np.void]] = np.dtype(
    [("time", "f8"), ("head_tracked", "i4"), ("head", "f4", 7), ("hands", _HAND, 2)]
)
"""The NumPy type of `bytes(tracked)`. The left hand is first, and what is untracked is zeros."""


def _button_bits(buttons: Iterable[str]) -> int:
    if isinstance(buttons, str) or not isinstance(buttons, Iterable):
        raise TypeError(f"buttons must be a list of names, such as ['menu'], not {buttons!r}")
    return sum({1 << _checks.choice(name, "each of buttons", BUTTONS) for name in buttons})


def _packed_joints(joints: ArrayLike) -> bytes:
    given = _arrays.numbers(joints, "joints")
    if given.shape not in ((26, 7), (25, 7), (26, 3), (25, 3)):
        raise ValueError(f"joints must have 26 or 25 rows of 7 or 3 numbers, not {given.shape}")
    poses = np.zeros((26, 7), np.float32)
    with np.errstate(over="ignore"):  # the core refuses what is too large
        poses[-len(given) :, : given.shape[1]] = given
    if len(given) == 25:
        poses[0] = poses[11]  # the palm is half way along the middle finger's metacarpal
        poses[0, :3] = 0.5 * poses[11, :3] + 0.5 * poses[12, :3]
    return poses.tobytes()


class _Packed:
    """A value that never changes, held as the bytes of its struct."""

    __slots__ = ("_packed",)

    _packed: bytes

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self._packed == other._packed

    def __hash__(self) -> int:
        return hash(self._packed)


class Hand(_Packed):
    """A tracked controller or hand.

    Args:
        pose: Of the wrist (7,). +X is where it points and +Z is the thumb's side, so with no
            rotation it is held out as for a handshake. A position (3,) has no rotation.
        squeeze: The grip, from 0 to 1.
        trigger: From 0 to 1.
        stick: Right and forward, each from -1 to 1.
        buttons: The names of those that are pressed, from `BUTTONS`.
        joints: From hand tracking: OpenXR's 26 joints or WebXR's 25, as poses (N, 7) or positions
            (N, 3) in the play area. They then place the replicant's wrist and fingers.
        age: Seconds by which the pose is older than its frame, for a tracker that is slower than
            the display.
    """

    __slots__ = ()

    def __init__(
        self,
        pose: Vector,
        squeeze: float = 0.0,
        trigger: float = 0.0,
        stick: Vector = (0.0, 0.0),
        buttons: Iterable[str] = (),
        joints: ArrayLike | None = None,
        *,
        age: float = 0.0,
    ) -> None:
        try:
            right, forward = stick
        except (TypeError, ValueError) as error:
            raise type(error)(f"stick must be 2 numbers (right, forward), not {stick!r}") from None
        bits = 0 if isinstance(buttons, tuple) and not buttons else _button_bits(buttons)
        fingers = None if joints is None else _packed_joints(joints)
        self._packed = _core.tracked_pack_hand(
            pose, squeeze, trigger, right, forward, bits, fingers, age
        )

    def _field(self, name: str) -> Any:
        return np.frombuffer(self._packed, _HAND)[name][0]

    @property
    def pose(self) -> Floats:
        """Of the wrist (7,)."""
        return np.array(self._field("pose"), np.float64)

    @property
    def squeeze(self) -> float:
        """From 0 to 1."""
        return float(self._field("squeeze"))

    @property
    def trigger(self) -> float:
        """From 0 to 1."""
        return float(self._field("trigger"))

    @property
    def stick(self) -> tuple[float, float]:
        """Right and forward, each from -1 to 1."""
        right, forward = self._field("stick").tolist()
        return right, forward

    @property
    def buttons(self) -> tuple[str, ...]:
        """The names of those that are pressed."""
        bits = int(self._field("buttons"))
        return tuple(name for bit, name in enumerate(BUTTONS) if bits >> bit & 1)

    @property
    def joints(self) -> Floats | None:
        """Poses (26, 7), whose rotations are zeros if only positions were given; or None."""
        return np.array(self._field("joints"), np.float64) if self._field("has_joints") else None

    @property
    def age(self) -> float:
        """Seconds by which the pose is older than its frame."""
        return float(self._field("age"))

    def __repr__(self) -> str:
        pose = ", ".join(f"{number:.3g}" for number in self.pose)
        return f"<Hand at ({pose}), squeeze {self.squeeze:.2g}, trigger {self.trigger:.2g}>"


def _packed_hand(hand: Hand | None, name: str) -> bytes | None:
    if hand is not None and not isinstance(hand, Hand):
        raise TypeError(f"{name} must be a teleop.Hand or None, not {hand!r:.120}")
    return None if hand is None else hand._packed


class Tracked(_Packed):
    """A frame. None is a head or hand that is not tracked. `bytes()` gives its `TRACKED` record.

    Args:
        time: Seconds, on any clock that never runs backwards.
        head: The pose (7,) between the eyes, looking along +X. A position (3,) looks ahead.
        left: The left hand.
        right: The right hand.
    """

    __slots__ = ()

    def __init__(
        self, time: float, head: Vector | None, left: Hand | None = None, right: Hand | None = None
    ) -> None:
        self._packed = _core.tracked_pack(
            time, head, _packed_hand(left, "left"), _packed_hand(right, "right")
        )

    @classmethod
    def from_record(cls, record: NDArray[np.void] | np.void | bytes) -> Tracked:
        """The frame that one record of dtype `TRACKED`, or its bytes, describes."""
        if not isinstance(record, bytes) and getattr(record, "dtype", None) != TRACKED:
            raise TypeError(f"record must have the dtype teleop.TRACKED, not be {record!r:.120}")
        packed = record if isinstance(record, bytes) else record.tobytes()
        if len(packed) != TRACKED.itemsize:
            raise ValueError(f"one record has {TRACKED.itemsize} bytes, not {len(packed)}")
        _core.tracked_check(packed)
        tracked = cls.__new__(cls)
        tracked._packed = packed
        return tracked

    def __bytes__(self) -> bytes:
        return self._packed

    def _field(self, name: str) -> Any:
        return np.frombuffer(self._packed, TRACKED)[name][0]

    def _hand(self, side: int) -> Hand | None:
        record = self._field("hands")[side]
        if not record["tracked"]:
            return None
        hand = Hand.__new__(Hand)
        hand._packed = record.tobytes()
        return hand

    @property
    def time(self) -> float:
        """In seconds."""
        return float(self._field("time"))

    @property
    def head(self) -> Floats | None:
        """The pose (7,) between the eyes, if it is tracked."""
        return np.array(self._field("head"), np.float64) if self._field("head_tracked") else None

    @property
    def left(self) -> Hand | None:
        """The left hand, if it is tracked."""
        return self._hand(0)

    @property
    def right(self) -> Hand | None:
        """The right hand, if it is tracked."""
        return self._hand(1)

    def __repr__(self) -> str:
        parts = [name for name in ("head", "left", "right") if getattr(self, name) is not None]
        return f"<Tracked at {self.time:g} s: {', '.join(parts) or 'nothing'}>"


def packed(tracked: Tracked) -> bytes:
    """The bytes of an argument that must be a frame."""
    if not isinstance(tracked, Tracked):
        raise TypeError(f"tracked must be a teleop.Tracked, not {tracked!r:.120}")
    return tracked._packed
