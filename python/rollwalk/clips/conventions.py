"""Detects what BVH leaves unsaid: which way is up, the unit, and where the motion starts."""

import math

import numpy as np

from rollwalk import _checks
from rollwalk._types import Floats
from rollwalk.clips import calibration, matrices
from rollwalk.clips.bones import SIDES
from rollwalk.clips.bvh_reader import Bvh, Joint
from rollwalk.clips.kinematics import Figure

_AXES = ("x", "y", "z", "-x", "-y", "-z")

# Metres, decimetres, centimetres, millimetres, inches, feet, and the unit of CMU's captures.
_UNITS = (1.0, 0.1, 0.01, 0.001, 0.0254, 0.3048, 0.0254 / 0.45)
_USUAL_LEG = 0.83
_LIKELY_LEGS = (0.6, 1.1)

# A filter that ran over a calibration frame smears it into at most this many seconds of motion.
_LONGEST_SMEAR = 0.1
# In legs a second. No joint leaves a stance faster than this.
_FASTEST_START = 3.0


def axis_named(name: str | None, what: str) -> Floats | None:
    """The direction that a user means by "y" or "-z"."""
    if name is None:
        return None
    index = _checks.choice(name.lower().lstrip("+") if isinstance(name, str) else name, what, _AXES)
    return np.asarray(np.eye(3)[index % 3] * (1.0 if index < 3 else -1.0))


def metres_per_unit(leg: float) -> float:
    """The usual unit that best gives a leg a likely length, or else any scale that does."""
    best = min(_UNITS, key=lambda unit: abs(math.log(leg * unit / _USUAL_LEG)))
    return best if _LIKELY_LEGS[0] <= leg * best <= _LIKELY_LEGS[1] else _USUAL_LEG / leg


def _points(figure: Figure, joints: dict[str, Joint]) -> Floats:
    """(frames, joints, 3)"""
    return np.stack([figure.position(joint) for joint in joints.values()], axis=1)


def find_up(figure: Figure, joints: dict[str, Joint], stance: Floats | None) -> Floats:
    """The axis that the body mostly stands along. `stance` is from `standing_axes`."""
    rise = sum(figure.span(joints[f"{side}_foot"], joints["head"]).mean(axis=0) for side in SIDES)
    axes = [matrices.nearest_axis(np.asarray(rise))]
    if stance is not None:
        axes.append(matrices.nearest_axis(stance[:, 2]))
    # Where the two differ, either the body lies down, or an exporter has turned the root to change
    # the axes. Along the true one, the body's lowest point stays near zero.
    points = _points(figure, joints)
    return min(axes, key=lambda axis: float(np.median(np.abs((points @ axis).min(axis=1)))))


def find_forward(up: Floats, stance: Floats | None) -> Floats:
    """The way that the rest pose faces, or else the usual way for this up axis."""
    options = [] if stance is None else [matrices.nearest_axis(stance[:, 0])]
    options += [matrices.UP, -matrices.LEFT]
    return next(axis for axis in options if axis @ up == 0)


def count_calibration_frames(bvh: Bvh, joints: dict[str, Joint], leg: float) -> int:
    """How many frames to leave out: a T-pose or A-pose that the body then jumps out of."""
    smear = math.ceil(_LONGEST_SMEAR / bvh.frame_time)
    start = Figure(bvh, slice(3 * smear + 3))
    if len(bvh.values) < 2 or calibration.standing_axes(start, joints) is None:
        return 0
    steps = matrices.length(np.diff(_points(start, joints), axis=0)).max(axis=1) / leg
    usual = float(np.median(steps[1:])) if len(steps) > 1 else 0.0
    jumps = np.flatnonzero(steps[:smear] > max(0.1, _FASTEST_START * bvh.frame_time, 3 * usual))
    if 0 not in jumps:
        return 0
    # A limb whose markers were hidden at first stays in the T-pose for longer than the rest.
    count = int(jumps[-1]) + 1
    while count < min(smear, len(steps)) and steps[count] > max(0.04, 2 * usual):
        count += 1
    return count


def check_handedness(bvh: Bvh, figure: Figure, joints: dict[str, Joint]) -> None:
    """Refuses a mirror image, which would otherwise play with its knees bent backwards."""
    tip = calibration.foot_tip(joints, "left")
    if tip is None:
        return
    left = figure.span(joints["right_upper_leg"], joints["left_upper_leg"])
    shin = figure.span(joints["left_foot"], joints["left_lower_leg"])
    toe = figure.span(joints["left_foot"], tip)
    if matrices.dot(matrices.unit(matrices.cross(left, shin)), matrices.unit(toe)).mean() < -0.4:
        bvh.fail(
            joints["left_upper_leg"],
            f"{joints['left_upper_leg'].name!r} is on the body's right: the file is mirrored. "
            "Export it with right-handed axes, or swap the sides with joints=",
        )
