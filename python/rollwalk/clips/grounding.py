"""Finds the floor under a motion, which BVH does not give, and stands the motion on it."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from rollwalk._types import Floats
from rollwalk.clips.bones import SIDES, TRUNK, Tracks, leg_length

# In seconds. Nobody stays in the air for longer, and no step is as short as a marker's glitch.
_LONGEST_FLIGHT, _LONGEST_GLITCH = 1.0, 0.1

# The rest are in legs. A floor that moves further than this is stairs or a stool, not an error.
_MOST_DRIFT = 0.25
# How far the heights of planted feet differ through the errors of capture.
_ROUGHNESS = 0.04
# How high a joint is when its part of the body lies on the floor.
_TRUNK_RADIUS, _LIMB_RADIUS = 0.1, 0.04
# From the ankle to the ball of the foot, for a rig that has no toes.
_USUAL_FOOT = np.array([0.15, 0.0, -0.06])


def stand_on_floor(tracks: Tracks, frame_time: float) -> None:
    """Moves the floor to z = 0, and lifts any foot that would sink into it."""
    leg = leg_length(tracks.tpose)
    soles = {side: _sole_heights(tracks, side, leg) for side in SIDES}
    others = [
        track[:, 2] - leg * (_TRUNK_RADIUS if bone in TRUNK else _LIMB_RADIUS)
        for bone, track in tracks.positions.items()
        if not bone.endswith(("foot", "toes"))
    ]
    floor = _floor_heights(np.min([*soles.values(), *others], axis=0), frame_time, leg)
    for track in tracks.positions.values():
        track[:, 2] -= floor
    for side, heights in soles.items():
        # One foot often stands a little higher than the other throughout.
        level = _planted_level(heights - floor, 0.5 * _ROUGHNESS * leg)
        lift = -np.minimum(heights - floor, level if abs(level) < _ROUGHNESS * leg else 0.0)
        for bone in tracks.positions.keys() & {f"{side}_foot", f"{side}_toes"}:
            tracks.positions[bone][:, 2] += lift


def _sole_heights(tracks: Tracks, side: str, leg: float) -> Floats:
    """The lower of the heel and the ball of the foot."""
    foot, toes = f"{side}_foot", f"{side}_toes"
    span = tracks.tpose[toes] - tracks.tpose[foot] if toes in tracks.tpose else _USUAL_FOOT * leg
    heel = tracks.positions[foot][:, 2] - tracks.tpose[foot][2]
    return np.asarray(heel + np.minimum(tracks.rotations[foot][:, 2] @ span - span[2], 0))


def _planted_level(heights: Floats, roughness: float) -> float:
    return float(np.median(heights[heights <= np.percentile(heights, 5) + roughness]))


def _floor_heights(lowest: Floats, frame_time: float, leg: float) -> Floats:
    """Follows the body's lowest point, since capture volumes slope and inertial suits drift."""
    width = round(_LONGEST_FLIGHT / frame_time)
    if 1 < width < len(lowest):
        steady = _fill_dips(lowest, round(_LONGEST_GLITCH / frame_time) + 1)
        floor = _fill_dips(_cut_peaks(steady, width), width)
        if np.ptp(floor) < _MOST_DRIFT * leg:
            return floor
    return np.full(len(lowest), _planted_level(lowest, _ROUGHNESS * leg))


def _cut_peaks(values: Floats, width: int) -> Floats:
    """Levels whatever stays high for fewer than `width` frames, and leaves steps and slopes."""
    lows = np.pad(sliding_window_view(values, width).min(axis=1), width - 1, mode="edge")
    return np.asarray(sliding_window_view(lows, width).max(axis=1))


def _fill_dips(values: Floats, width: int) -> Floats:
    """A dip is a foot that went through the floor, which must not make the whole body hop."""
    return -_cut_peaks(-np.pad(values, width, mode="edge"), width)[width:-width]
