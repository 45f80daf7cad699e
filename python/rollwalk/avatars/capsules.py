"""Fits each body part's capsule to the skin, in the T-pose and from its bone's joint."""

from __future__ import annotations

import numpy as np

from rollwalk._types import Floats
from rollwalk.avatars.bones import FINGER_BONES, PART_OF, SKIN_BONES
from rollwalk.avatars.figure import Figure
from rollwalk.avatars.survey import Survey, quantile
from rollwalk.clips import matrices
from rollwalk.clips.bones import NEXT
from rollwalk.enums import BodyPart

# The shares of a part's skin that lie within a limb's radius, and beyond each side of a box. So
# hair, straps and cuffs stick out.
_WITHIN = 0.6
_BEYOND = 0.02

_HAND_LENGTH = 0.19  # of the usual person, to the fingertips


def fit_capsules(figure: Figure, survey: Survey) -> Floats:
    """For each of the person's parts, its two ends and its radius (18, 7).

    A row of zeros leaves a part to the core, which makes it in proportion. Hands always are, as
    they must hold things alike.
    """
    capsules = np.zeros((BodyPart.frame, 7))
    for part in tuple(BodyPart)[: BodyPart.frame]:
        bone = "spine" if part == BodyPart.abdomen else part.name
        followers = [it for it in SKIN_BONES if PART_OF[it] == part and it != "neck"]
        points, areas = survey.samples(*followers)
        if bone.endswith("hand") or not areas.sum() > 0:
            continue
        points = (points - figure.places[bone]) @ figure.turns[bone]
        if bone.endswith("foot"):
            capsules[part] = _on_sole(points, areas, figure.tpose[bone][2])
        elif part < BodyPart.left_shoulder:
            capsules[part] = _in_box(*_box(points, areas))
        else:
            capsules[part] = _along(points, areas, figure.tpose[NEXT[bone]] - figure.tpose[bone])
        capsules[part, 6] = np.clip(capsules[part, 6], 0.005 * figure.height, 0.2 * figure.height)
    return capsules


def hand_scale(figure: Figure, survey: Survey, side: str) -> float:
    """The size of a hand that has no fingers' bones to give it, or else 0."""
    hand = f"{side}_hand"
    points = survey.points(hand)
    if len(points) == 0 or not figure.tpose.keys().isdisjoint(FINGER_BONES[side]):
        return 0.0
    scale = matrices.length(points - figure.places[hand]).max() / _HAND_LENGTH
    return float(np.clip(scale, 0.5, 2.0))


def _box(points: Floats, areas: Floats) -> tuple[Floats, Floats]:
    low, high = (
        np.array([quantile(axis, areas, share) for axis in points.T])
        for share in (_BEYOND, 1 - _BEYOND)
    )
    return (low + high) / 2, (high - low) / 2


def _in_box(centre: Floats, half: Floats) -> Floats:
    axis = int(np.argmax(half))
    radius = (half.sum() - half[axis]) / 2
    reach = np.eye(3)[axis] * (half[axis] - radius)
    return np.array([*(centre - reach), *(centre + reach), radius])


def _on_sole(points: Floats, areas: Floats, ankle_height: float) -> Floats:
    centre, half = _box(points, areas)
    radius = half[1:].min()
    centre[2] = radius - ankle_height
    reach = matrices.FORWARD * max(half[0] - radius, 0)
    return np.array([*(centre - reach), *(centre + reach), radius])


def _along(points: Floats, areas: Floats, bone: Floats) -> Floats:
    """On the bone itself, which is where the core takes a limb to be."""
    radius = quantile(matrices.length(np.cross(points, matrices.unit(bone))), areas, _WITHIN)
    return np.array([0, 0, 0, *(0.94 * bone), radius])
