"""A whole body from its head and hands, over time."""

from __future__ import annotations

import dataclasses
import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from rollwalk import _checks, _core
from rollwalk._types import Floats, Vector
from rollwalk.ik import _arrays
from rollwalk.ik.pose import Pose, count_bones
from rollwalk.ik.skeleton import Skeleton

_FURTHEST = 10_000.0

# In leg lengths: the hip joints above a seat, and the heights that a seat is fitted within.
_SEAT_TO_HIP = 0.085
_CHAIR_HEIGHTS = (0.4, 0.75)


@dataclass(frozen=True, kw_only=True)
class Seat:
    """A chair for a `Tracker`. What is None is fitted to the body in its first frame on it.

    Attributes:
        position: (x, y) of the hips, in metres. By default they are under the head.
        heading: Which way it faces, in radians. By default, as the head does.
        height: Of its surface above the floor, in metres. By default, the one that lets the body
            sit upright, within the range of real chairs.
        footrest: The height above the floor that the soles rest at, in metres.
        feet_ahead: From the hip joints forward to the ankles, in metres. By default, a thigh's
            length.
    """

    position: Vector | None = None
    heading: float | None = None
    height: float | None = None
    footrest: float = 0.0
    feet_ahead: float | None = None

    def __post_init__(self) -> None:
        if self.position is not None:
            point = _arrays.numbers(self.position, "a seat's position")
            if point.shape != (2,) or not (np.abs(point) <= _FURTHEST).all():
                raise ValueError(
                    f"a seat's position must be (x, y), each within {_FURTHEST:g} m, "
                    f"not {self.position!r:.120}"
                )
            object.__setattr__(self, "position", tuple(point.tolist()))
        if self.heading is not None:
            _checks.number(self.heading, "a seat's heading", -math.tau, math.tau, "radians")
        if self.height is not None:
            _checks.number(self.height, "a seat's height", 0, 2, "m")
        if self.feet_ahead is not None:
            _checks.number(self.feet_ahead, "a seat's feet_ahead", -1, 2, "m")
        _checks.number(
            self.footrest, "a seat's footrest", 0, 2 if self.height is None else self.height, "m"
        )


class _Sitter:
    """How a skeleton sits."""

    def __init__(self, skeleton: Skeleton) -> None:
        joints = dict(zip(skeleton.bones, skeleton.joints, strict=True))
        hips, socket = joints["hips"], joints["left_upper_leg"]
        self.thigh = math.dist(socket, joints["left_lower_leg"])
        self.leg = self.thigh + math.dist(joints["left_lower_leg"], joints["left_foot"])
        self.hips_height = hips[2] - socket[2] + _SEAT_TO_HIP * self.leg
        self.socket_ahead = socket[0] - hips[0]
        self.head = joints["head"] - hips
        self.ankles = [joints[f"{side}_foot"] - (0, hips[1], 0) for side in ("left", "right")]

    def fit(self, seat: Seat, head: Floats, floor: float) -> Seat:
        """Fill in what a seat leaves open, for someone upright on it."""
        heading, position, height = seat.heading, seat.position, seat.height
        if heading is None:
            heading = math.remainder(2 * math.atan2(head[5], head[6]), math.tau)
        if position is None:
            position = head[:2] - _turned(self.head, heading)
        if height is None:
            lowest, highest = (share * self.leg for share in _CHAIR_HEIGHTS)
            upright = float(head[2] - floor - self.head[2] - self.hips_height)
            height = max(min(upright, highest), lowest, seat.footrest)
        ahead = self.thigh if seat.feet_ahead is None else seat.feet_ahead
        return dataclasses.replace(
            seat, position=position, heading=heading, height=height, feet_ahead=ahead
        )

    def poses(self, seat: Seat, floor: float) -> tuple[Vector, ...]:
        """The hips and both ankles, on a seat that leaves nothing open."""
        assert seat.position is not None and seat.heading is not None
        assert seat.height is not None and seat.feet_ahead is not None
        rotation = (0.0, 0.0, math.sin(seat.heading / 2), math.cos(seat.heading / 2))
        ahead = self.socket_ahead + seat.feet_ahead
        points = [(*seat.position, floor + seat.height + self.hips_height)]
        for _, aside, height in self.ankles:
            place = seat.position + _turned((ahead, aside), seat.heading)
            points.append((*place, floor + seat.footrest + height))
        return tuple((*point, *rotation) for point in points)


def _turned(vector: Vector, heading: float) -> Floats:
    cosine, sine = math.cos(heading), math.sin(heading)
    return np.array([cosine * vector[0] - sine * vector[1], sine * vector[0] + cosine * vector[1]])


def _shaped(value: ArrayLike, name: str, hint: str, *shapes: tuple[int, ...]) -> Floats:
    array = _arrays.numbers(value, name)
    if array.shape not in shapes:
        raise ValueError(
            f"{name} must have shape {' or '.join(map(str, shapes))}, not {array.shape}; {hint}"
        )
    return array


class Tracker:
    """Poses a whole body from its head and wrists, frame after frame.

    It estimates the hips and chest, and steps with planted feet. A pose depends only on the frames
    so far. Positions are in metres with +Z up, and rotations (x, y, z, w) are away from the T-pose.
    A copy or a pickle carries on from the same moment.

    Args:
        skeleton: The proportions of the person who is tracked.
        floor: The height of the floor, which is level.
        seat: Keeps the hips and feet on a chair.
    """

    __slots__ = ("_floor", "_given_seat", "_seat", "_seating", "_sitting", "_skeleton", "_state")

    def __init__(self, skeleton: Skeleton, *, floor: float = 0.0, seat: Seat | None = None) -> None:
        count_bones(skeleton)
        self._skeleton = skeleton
        self.floor = floor
        self.seat = seat
        self.reset()

    @property
    def skeleton(self) -> Skeleton:
        """The one that every pose has."""
        return self._skeleton

    @property
    def floor(self) -> float:
        """The floor's height in metres. Setting it takes the feet and the seat along."""
        return self._floor

    @floor.setter
    def floor(self, height: float) -> None:
        self._floor = _checks.number(height, "floor", -_FURTHEST, _FURTHEST, "m")
        self._seating: tuple[Vector, ...] | None = None

    @property
    def seat(self) -> Seat | None:
        """The chair, filled in once it has had a frame; or None. It can be set at any time."""
        return self._seat

    @seat.setter
    def seat(self, seat: Seat | None) -> None:
        if seat is not None and not isinstance(seat, Seat):
            raise TypeError(f"seat must be an ik.Seat or None, not {seat!r:.120}")
        self._given_seat = self._seat = seat
        self._seating = None

    @property
    def sitting(self) -> float:
        """In the latest frame: from 0 on its feet, to 1 on a seat that is given or guessed."""
        return self._sitting

    def reset(self) -> None:
        """Forget every frame so far, and what the seat took from them."""
        self._state = b""
        self._sitting = 0.0
        self.seat = self._given_seat

    def update(
        self,
        head: ArrayLike,
        left: ArrayLike | None = None,
        right: ArrayLike | None = None,
        dt: float = 1 / 60,
    ) -> Pose:
        """Take one frame, and give its pose.

        Args:
            head: The pose (7,) of the joint at the top of the neck.
            left: The wrist's pose (7,), or its position (3,). If it is None or all NaN, the hand
                is untracked and the arm hangs.
            right: Likewise.
            dt: The seconds since the frame before.
        """
        hint = "update takes one frame, and run takes many"
        heads = _shaped(head, "head", f"it is a position and a rotation; {hint}", (7,))[np.newaxis]
        lefts, rights = (
            None if hand is None else _shaped(hand, name, hint, (7,), (3,))[np.newaxis]
            for name, hand in (("left", left), ("right", right))
        )
        positions, rotations = self._track(heads, lefts, rights, _shaped(dt, "dt", hint, ()))
        return Pose(self._skeleton, positions[0], rotations[0])

    def run(
        self,
        heads: ArrayLike,
        lefts: ArrayLike | None = None,
        rights: ArrayLike | None = None,
        dt: ArrayLike = 1 / 60,
    ) -> Pose:
        """Take N frames as `update` would, carrying on from any before, and give their N poses.

        Args:
            heads: (N, 7).
            lefts: (N, 7) or (N, 3), with a row of NaN wherever the hand is untracked; or None.
            rights: Likewise.
            dt: The seconds before each frame: one number, or (N,).
        """
        poses = _arrays.numbers(heads, "heads")
        if poses.ndim != 2 or poses.shape[1] != 7:
            raise ValueError(
                f"heads must have shape (N, 7), not {poses.shape}; "
                "each row is a position and a rotation, and update takes a single frame"
            )
        count, hint = len(poses), f"heads has {len(poses)} frames"
        lefts, rights = (
            None if hand is None else _shaped(hand, name, hint, (count, 7), (count, 3))
            for name, hand in (("lefts", lefts), ("rights", rights))
        )
        times = _shaped(dt, "dt", hint, (), (count,))
        return Pose(self._skeleton, *self._track(poses, lefts, rights, times))

    def _track(
        self, heads: Floats, lefts: Floats | None, rights: Floats | None, times: Floats
    ) -> tuple[Floats, Floats]:
        seat, seating = self._seat, self._seating
        times = np.broadcast_to(times[..., np.newaxis], (len(heads), 1))
        if seat is not None and seating is None and len(heads):
            # A trial frame lets the core refuse a bad head before a seat is fitted to it.
            _core.ik_track(self._skeleton, b"", heads[:1], None, None, times[:1], 0.0, None)
            sitter = _Sitter(self._skeleton)
            seat = sitter.fit(seat, heads[0], self._floor)
            seating = sitter.poses(seat, self._floor)
        self._state, self._sitting, poses = _core.ik_track(
            self._skeleton, self._state, heads, lefts, rights, times, self._floor, seating
        )
        self._seat, self._seating = seat, seating
        return poses

    def __repr__(self) -> str:
        return f"<Tracker, {'on its feet' if self._seat is None else 'seated'}: {self._skeleton}>"
