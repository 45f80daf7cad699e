"""Packs tracks into the block of bytes that the core plays. csrc/assets/clip.h defines it."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from rollwalk._types import Floats
from rollwalk.clips import matrices
from rollwalk.clips.bones import BONES, LIMB_AXES, NEXT, PARENT, SIDES, Tracks, leg_length

_FORMAT = 0x31435752
_HEADER = np.dtype(
    [
        ("format", "i4"),
        ("frame_count", "i4"),
        ("loops", "i4"),
        ("frame_time", "f4"),
        ("feet", "f4", (2, 3)),
    ]
)
_FRAME = np.dtype(
    [
        ("root", "f4", 3),
        ("pelvis", "f4", 3),
        ("ankles", "f4", (2, 3)),
        ("rotations", "f4", (len(BONES), 4)),
    ]
)

# Seconds, as a standard deviation: long enough to take the sway of each stride out of the root.
_SMOOTHING = 0.3


def pack(tracks: Tracks, frame_time: float, loop: bool) -> bytes:
    """Returns the block for some tracks."""
    tpose, leg = tracks.tpose, leg_length(tracks.tpose)
    standing = np.array([tpose[f"{side}_foot"] * matrices.UP for side in SIDES])
    ankles = np.stack([tracks.positions[f"{side}_foot"] for side in SIDES], axis=1) - standing
    hip_joints = [tracks.positions[f"{side}_upper_leg"] for side in SIDES]
    pelvis = np.mean(hip_joints, axis=0) - standing.mean(axis=0)

    path = _smooth(pelvis * (1, 1, 0), frame_time)
    # The line through the hip joints stays level as a body bends and sits; its front does not.
    left = _smooth(tracks.rotations["hips"] @ matrices.LEFT, frame_time)
    heading = np.unwrap(np.arctan2(-left[:, 0], left[:, 1]))
    to_root = matrices.about(2, -heading)

    frames = np.zeros(len(path), _FRAME)
    frames["root"] = np.column_stack([path[:, :2] / leg, heading])
    frames["pelvis"] = matrices.rotate(to_root, pelvis - path) / leg
    frames["ankles"] = matrices.rotate(to_root[:, None], ankles - path[:, None]) / leg
    for index, bone in enumerate(BONES):
        frames["rotations"][:, index] = matrices.to_quaternions(to_root @ _exact(tracks, bone))
    ankle_joints = [tpose[f"{side}_foot"] for side in SIDES]
    toe_joints = [tpose.get(f"{side}_toes", tpose[f"{side}_foot"]) for side in SIDES]
    feet = np.subtract(toe_joints, ankle_joints) / leg
    header = np.array([(_FORMAT, len(frames), loop, frame_time, feet)], _HEADER)
    return header.tobytes() + frames.tobytes()


def header_of(block: bytes) -> NDArray[Any]:
    """Returns a copy of a block's header."""
    return np.frombuffer(block, _HEADER, count=1).reshape(()).copy()


def repack(block: bytes, frames: slice, loop: bool) -> bytes:
    """Returns a block with only some of its frames, and a new loop flag."""
    header, kept = header_of(block), np.frombuffer(block, _FRAME, offset=_HEADER.itemsize)[frames]
    header["frame_count"], header["loops"] = len(kept), loop
    return header.tobytes() + kept.tobytes()


def _exact(tracks: Tracks, bone: str) -> Floats:
    """A bone's rotations away from a T-pose whose limbs lie exactly along the axes."""
    if bone not in tracks.rotations:
        return _exact(tracks, PARENT[bone])
    if bone not in LIMB_AXES:
        return tracks.rotations[bone]
    rest = tracks.tpose[NEXT[bone]] - tracks.tpose[bone]
    return tracks.rotations[bone] @ matrices.between(LIMB_AXES[bone], rest)


def _smooth(values: Floats, frame_time: float) -> Floats:
    """Fits a line around each frame. Unlike a mean, that keeps a walk's speed up to both ends."""
    count = len(values)
    reach = min(count - 1, int(4 * _SMOOTHING / frame_time))
    if reach == 0:
        return values
    offsets = np.arange(-reach, reach + 1)
    weights = np.exp(-0.5 * (offsets * frame_time / _SMOOTHING) ** 2)

    def moment(series: Floats, power: int) -> Floats:
        return np.convolve(series, (weights * offsets**power)[::-1])[reach : reach + count]

    zeroth, first, second = (moment(np.ones(count), power) for power in range(3))
    fits = [second * moment(series, 0) - first * moment(series, 1) for series in values.T]
    return np.asarray(np.transpose(fits / (zeroth * second - first**2)))
