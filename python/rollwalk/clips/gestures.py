"""The built-in clips. Each leaves a relaxed stance, makes its gesture and returns."""

import math
from collections.abc import Callable

import numpy as np

from rollwalk._types import Floats
from rollwalk.clips import matrices
from rollwalk.clips.bones import PARENT, SIDES
from rollwalk.clips.matrices import about, inverse
from rollwalk.ik.pose import Pose
from rollwalk.ik.skeleton import Skeleton

FRAME_TIME = 1 / 60

# Rotations (3, 3) or (frames, 3, 3) by bone, each relative to its parent.
_Turns = dict[str, Floats]
_Direction = tuple[float | Floats, float | Floats, float | Floats]

_EASING = 0.55  # seconds, at each end


def _arm(side: str, upper: _Direction, lower: _Direction, roll: float, cock: float = 0) -> _Turns:
    """An arm from where its two bones point: forward, outward and up.

    `roll` turns the forearm so that the palm faces up when the elbow is bent at the side, and
    `cock` bends the wrist back. Both are in radians.
    """
    first, second = (
        matrices.unit(np.stack(np.broadcast_arrays(*parts), axis=-1).astype(float))
        for parts in (upper, lower)
    )
    hinge = matrices.unit(matrices.cross(second, first))
    shoulder = np.stack(np.broadcast_arrays(matrices.cross(first, hinge), first, hinge), axis=-1)
    elbow = about(2, -np.arccos(matrices.dot(first, second))) @ about(1, -roll)
    mirror = np.diag([1, SIDES[side], 1])
    turns = {"upper_arm": shoulder, "lower_arm": elbow, "hand": about(0, cock)}
    return {f"{side}_{bone}": mirror @ turn @ mirror for bone, turn in turns.items()}


def _arms(upper: _Direction, lower: _Direction, roll: float, cock: float = 0) -> _Turns:
    return _arm("left", upper, lower, roll, cock) | _arm("right", upper, lower, roll, cock)


def _beat(time: Floats, hertz: float) -> Floats:
    return np.sin(2 * math.pi * hertz * (time - _EASING))


def _wave(time: Floats) -> _Turns:
    arm = _arm("right", (0.55, 0.75, -0.3), (0.2, 0.1 + 0.4 * _beat(time, 2), 1), -1.0, 0.1)
    return arm | {"right_shoulder": about(0, -0.1), "head": about(0, 0.06)}


def _clap(time: Floats) -> _Turns:
    inward = -0.4 - 0.3 * _beat(time, 2.5)
    return _arms((0.45, 0.05, -1), (0.9, inward, 0.45), 0.25, 0.45)


def _point(time: Floats) -> _Turns:
    return _arm("right", (1, 0.05, -0.1), (1, -0.05, 0.08), -0.6) | {"chest": about(2, 0.08)}


def _nod(time: Floats) -> _Turns:
    dip = 0.13 + 0.17 * _beat(time, 1.8)
    return {"neck": about(1, 0.5 * dip), "head": about(1, dip)}


def _shake_head(time: Floats) -> _Turns:
    turn = 0.3 * _beat(time, 1.8)
    return {"neck": about(2, 0.5 * turn), "head": about(2, turn)}


def _shrug(time: Floats) -> _Turns:
    shoulders = {f"{side}_shoulder": about(0, 0.35 * sign) for side, sign in SIDES.items()}
    return (
        _arms((0.05, -0.15, -1), (0.75, 0.65, -0.1), 1.3, 0.3)
        | shoulders
        | {"head": about(0, 0.15)}
    )


def _bow(time: Floats) -> _Turns:
    bends = {"spine": 0.3, "chest": 0.2, "upper_chest": 0.1, "neck": 0.15, "head": 0.15}
    arms = _arms((0.4, 0.12, -1), (0.65, 0.05, -1), 0)
    return arms | {bone: about(1, angle) for bone, angle in bends.items()}


# With how many seconds each lasts.
GESTURES: dict[str, tuple[Callable[[Floats], _Turns], float]] = {
    "bow": (_bow, 1.8),
    "clap": (_clap, 2.7),
    "nod": (_nod, 1.8),
    "point": (_point, 2.0),
    "shake_head": (_shake_head, 1.8),
    "shrug": (_shrug, 1.6),
    "wave": (_wave, 2.6),
}


def _blend(start: Floats, end: Floats, weights: Floats) -> Floats:
    change = matrices.to_quaternions(inverse(start) @ end)
    change = change * np.copysign(1.0, change[..., 3:])
    partial = np.asarray(weights[:, None] * change, dtype=np.float64)
    partial[:, 3] += 1 - weights
    return start @ matrices.from_quaternions(partial)


def perform(name: str) -> Pose:
    """A gesture's frames, on the default skeleton."""
    gesture, duration = GESTURES[name]
    time = np.linspace(0, duration, round(duration / FRAME_TIME) + 1, dtype=np.float64)
    ramp = np.clip(np.minimum(time, time[-1] - time) / _EASING, 0, 1)
    weights = ramp**2 * (3 - 2 * ramp)
    relaxed = _arms((-0.03, 0.14, -1), (0.2, 0.08, -1), 0)
    active = relaxed | gesture(time)
    skeleton, still = Skeleton.default(), np.eye(3)
    whole: _Turns = {}
    for bone in skeleton.bones:
        local = _blend(relaxed.get(bone, still), active.get(bone, still), weights)
        whole[bone] = whole.get(PARENT.get(bone, ""), still) @ local
    rotations = matrices.to_quaternions(np.stack(list(whole.values()), axis=1))
    return Pose.from_rotations(skeleton, skeleton.joints[0], rotations)
