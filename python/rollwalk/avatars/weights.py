"""Adjusts which bones each vertex follows, and packs that for the core."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from rollwalk._types import Floats
from rollwalk.avatars.bones import COLUMN, FINGERS, TWISTS
from rollwalk.avatars.figure import Figure
from rollwalk.avatars.patches import Patch
from rollwalk.clips.bones import SIDES

_INFLUENCES, _FULL_WEIGHT = 4, 255

# Skin that is less than this share of the way from the wrist to a knuckle is the palm's.
_PALM = 0.5


def spread_twist(patch: Patch, figure: Figure) -> None:
    """Shares each lower arm's weight with its twist bones, by how far along it a vertex is."""
    for side in SIDES:
        along = _along(
            patch.vertices, *(figure.places[f"{side}_{it}"] for it in ("lower_arm", "hand"))
        )
        bones = [f"{side}_{bone}" for bone in (*TWISTS, "lower_arm")]
        _spread(patch, bones, bones, along, (0.1, 0.5, 0.9))


def is_mitten(patches: list[Patch], figure: Figure, side: str) -> bool:
    """Automatic weights can hang a whole palm from a finger, and a fist would crumple it."""
    for bones, knuckle in _fingers(figure, side):
        for patch in patches:
            pulled = patch.vertices[patch.weights[:, _columns(bones)].sum(axis=1) > 0.5]
            if (_along(pulled, figure.places[f"{side}_hand"], knuckle) < _PALM).any():
                return True
    return False


def mend_mitten(patch: Patch, figure: Figure, side: str) -> None:
    """It then bends only about its knuckles."""
    for bones, knuckle in _fingers(figure, side):
        along = _along(patch.vertices, figure.places[f"{side}_hand"], knuckle)
        _spread(patch, bones, [f"{side}_hand", bones[0]], along, (_PALM, 2 - _PALM))


def _fingers(figure: Figure, side: str) -> list[tuple[list[str], Floats]]:
    """The bones of each but the thumb, and where its knuckle is in the skin."""
    shift = figure.places[f"{side}_hand"] - figure.tpose[f"{side}_hand"]
    return [
        (names[:-1], figure.tpose[names[0]] + shift)
        for (hand, finger), names in FINGERS.items()
        if hand == side and finger != "thumb" and names[0] in figure.tpose
    ]


def _along(points: Floats, start: Floats, end: Floats) -> Floats:
    return np.asarray((points - start) @ (end - start) / max(np.sum((end - start) ** 2), 1e-12))


def _columns(bones: list[str]) -> list[int]:
    return [COLUMN[bone] for bone in bones]


def _spread(
    patch: Patch,
    givers: list[str],
    takers: list[str],
    along: Floats,
    peaks: Sequence[float],
) -> None:
    """Each taker gets all the weight at its own peak, and none at its neighbours'."""
    total = patch.weights[:, _columns(givers)].sum(axis=1, keepdims=True)
    shares = np.stack([np.interp(along, peaks, own) for own in np.eye(len(takers))], axis=1)
    patch.weights[:, _columns(givers)] = 0
    patch.weights[:, _columns(takers)] += total * shares


def influences(weights: NDArray[np.float32]) -> NDArray[np.uint8]:
    """The strongest four, in whole numbers that add up exactly."""
    bones = np.argsort(-weights, axis=1, kind="stable")[:, :_INFLUENCES]
    shares = np.take_along_axis(weights, bones, axis=1).astype(np.float64)
    shares *= _FULL_WEIGHT / shares.sum(axis=1, keepdims=True)
    whole = np.floor(shares)
    ranks = np.argsort(np.argsort(whole - shares, axis=1, kind="stable"), axis=1)
    whole += ranks < _FULL_WEIGHT - whole.sum(axis=1, keepdims=True)
    return np.hstack([bones * (whole > 0), whole]).astype(np.uint8)
