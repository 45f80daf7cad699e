"""From joints and skin in whatever pose and units the file has, to a skeleton in the T-pose.

The skin is left as it rests. Each bone has a frame there instead, which is turned away from the
T-pose, so a bone's roll in the file never matters.
"""

from __future__ import annotations

import itertools
from dataclasses import dataclass

import numpy as np

from rollwalk._types import Floats
from rollwalk.avatars import hands
from rollwalk.avatars.nodes import Nodes
from rollwalk.avatars.survey import Survey
from rollwalk.clips import calibration, matrices
from rollwalk.clips.bones import ARM, BONES, LEG, LIMB_AXES, PARENT, SIDES, TRUNK, leg_length, sided
from rollwalk.clips.bvh_reader import Joint
from rollwalk.clips.matrices import FORWARD, LEFT, UP, between, length
from rollwalk.ik.skeleton import Skeleton

# Every avatar is worked on at the size at which its trunk is as long as this person's.
_HEIGHT = 1.75
_USUAL = dict(zip(BONES, Skeleton.default(_HEIGHT).joints, strict=True))

# A shoulder that the file lacks starts this far towards its arm: no skin follows its swing.
_SHOULDER_SHARE = 0.7


@dataclass(frozen=True, eq=False)
class Figure:
    """A skeleton, and how it lies in the skin."""

    height: float
    skeleton: Skeleton
    tpose: dict[str, Floats]  # of every bone and of the fingers' joints that it has
    places: dict[str, Floats]  # of the bones' joints in the skin
    turns: dict[str, Floats]  # (3, 3) from the T-pose to the skin
    hand_frames: list[Floats]  # for each side, the poses (26, 7) of its joints in the skin


def stand_up(nodes: Nodes, bones: dict[str, Joint]) -> tuple[Floats, dict[str, Joint]]:
    """The matrix (4, 4) from the file's scene to rollwalk's axes, and the bones by true side.

    The joints say which way is which, so VRM 0's facing and a rig that lies down need no rule.
    """
    at = {bone: nodes.position(joint) for bone, joint in bones.items()}
    trunk = at["head"] - at["hips"]
    ends = [at[bone] for bone in ("left_foot", "right_foot") if bone in at] or [at["hips"]]
    up = calibration.snapped(at["head"] - np.mean(ends, axis=0), 25)
    pair = next(bone for bone in ("upper_leg", "upper_arm", "hand") if f"left_{bone}" in at)
    left = calibration.snapped(at[f"left_{pair}"] - at[f"right_{pair}"], 6)
    if not length(trunk) > 1e-9 or not length(np.cross(up, left)) > 0.5 * length(up) * length(left):
        nodes.fail(bones["hips"], f"its hips, head and {pair} bones do not lie as a person's do")
    if _is_mirrored(nodes, bones, matrices.cross(left, up)):
        left = -left
        bones = {_other_side(bone): joint for bone, joint in bones.items()}
    axes = matrices.frame(up, left) @ matrices.inverse(matrices.frame(UP, LEFT))
    placing = np.eye(4)
    placing[:3, :3] = axes.T * length(_USUAL["head"] - _USUAL["hips"]) / length(trunk)
    placing[:3, 3] = -placing[:3, :3] @ at["hips"]
    return placing, bones


def _is_mirrored(nodes: Nodes, bones: dict[str, Joint], forward: Floats) -> bool:
    """Whether the bones that are called left are on its right. The toes know best."""
    toes = [
        nodes.position(bones[f"{side}_toes"]) - nodes.position(bones[f"{side}_foot"])
        for side in SIDES
        if f"{side}_toes" in bones and f"{side}_foot" in bones
    ]
    ahead = sum(float(matrices.unit(toe) @ matrices.unit(forward)) for toe in toes)
    return bool(
        ahead < 0 if abs(ahead) > 0.4 else np.linalg.det(nodes.frames[bones["hips"].line]) < 0
    )


def _other_side(bone: str) -> str:
    side, joint, rest = bone.partition("_")
    return {"left": "right", "right": "left"}.get(side, side) + joint + rest


def make_figure(given: dict[str, Floats], survey: Survey) -> Figure:
    """`given` are the joints that the file has, placed by `stand_up` as its skin is."""
    places = dict(given)
    _fill_trunk(places)
    for side in SIDES:
        _fill_limbs(places, side)
    turns = calibration.turns_from_stance(places)
    for side in SIDES:
        _measure_foot(places, turns, side, survey)
    tpose = _straightened(places, turns)
    floor = np.mean([tpose[f"{s}_foot"][2] - _ankle_height(places, s, survey) for s in SIDES])
    tpose = {bone: point - floor * UP for bone, point in tpose.items()}
    for side in SIDES:
        tpose |= {
            joint: tpose[f"{side}_hand"] + point - given[f"{side}_hand"]
            for joint, point in hands.finger_joints(given, side, survey).items()
        }
    joints = {b: p for b, p in tpose.items() if b != "upper_chest" or b in given}
    skeleton, frames = Skeleton.from_tpose(joints), []
    for side in SIDES:
        hand, forearm = f"{side}_hand", f"{side}_lower_arm"
        places[hand] = given[hand]
        offsets = {joint: tpose[joint] - tpose[hand] for joint in tpose.keys() - set(BONES)}
        if forearm not in given and len(skin := survey.points(hand)):
            turns[hand] = between(LIMB_AXES[forearm], skin.mean(axis=0) - given[hand])
        turns[hand], poses = hands.rest_frames(skeleton, side, offsets, turns[hand])
        poses[:, :3] += given[hand]
        frames.append(poses)
        # As in a replicant, the lower arm has all the hand's roll.
        along = turns[forearm] @ LIMB_AXES[forearm]
        turns[forearm] = between(turns[hand] @ LIMB_AXES[forearm], along) @ turns[hand]
    return Figure(_height(places, tpose, survey), skeleton, tpose, places, turns, frames)


def between_eyes(figure: Figure, eyes: list[Floats]) -> Floats:
    """From the head's joint, in the T-pose. It is zero if they are not both in the head."""
    if not eyes:
        return np.zeros(3)
    offset = (np.mean(eyes, axis=0) - figure.places["head"]) @ figure.turns["head"]
    crown = figure.height - figure.tpose["head"][2]
    return np.asarray(offset * (length(offset) < min(1.5 * crown, 0.5 * figure.height)))


def _fill_trunk(places: dict[str, Floats]) -> None:
    """A missing bone lies between its neighbours as the usual person's does."""
    present = [bone for bone in TRUNK if bone in places]
    for below, above in itertools.pairwise(present):
        low, high = _USUAL[below][2], _USUAL[above][2]
        for bone in TRUNK[TRUNK.index(below) + 1 : TRUNK.index(above)]:
            share = (_USUAL[bone][2] - low) / (high - low)
            places[bone] = places[below] + share * (places[above] - places[below])
    if "upper_chest" not in present:
        places["upper_chest"] = places["chest"]


def _fill_limbs(places: dict[str, Floats], side: str) -> None:
    """An avatar without arms or legs has the usual ones, unseen."""
    shoulder, arm = sided(side, ARM[:2])
    if arm not in places:
        places |= {b: places["head"] + _USUAL[b] - _USUAL["head"] for b in sided(side, ARM)}
    if shoulder not in places:
        places[shoulder] = places[arm] * (1, _SHOULDER_SHARE, 1)
    if f"{side}_upper_leg" not in places:
        places |= {b: places["hips"] + _USUAL[b] - _USUAL["hips"] for b in sided(side, LEG)}


def _leg_scale(places: dict[str, Floats]) -> float:
    return leg_length(places) / leg_length(_USUAL)


def _ankle_height(places: dict[str, Floats], side: str, survey: Survey) -> float:
    usual = _USUAL["left_foot"][2] * _leg_scale(places)
    ankle, skin = places[f"{side}_foot"][2], survey.points(*sided(side, LEG[1:]))
    if len(skin) == 0:
        return float(max(usual, ankle - places.get(f"{side}_toes", ankle * UP)[2]))
    measured = ankle - skin[:, 2].min()
    return float(np.clip(measured, 0.1 * usual, 5 * usual) if measured > -usual else usual)


def _measure_foot(
    places: dict[str, Floats], turns: dict[str, Floats], side: str, survey: Survey
) -> None:
    """It is taken to stand flat, perhaps splayed. The gait needs toes to roll over."""
    foot, toes = sided(side, LEG[2:])
    if toes not in places:
        usual = (_USUAL[toes] - _USUAL[foot]) * _leg_scale(places)
        skin = survey.points(foot) - places[foot]
        ahead = 0.7 * max(skin[:, 0].max(), 0) if len(skin) else usual[0]
        places[toes] = places[foot] + (ahead, 0, -0.7 * _ankle_height(places, side, survey))
    span = places[toes] - places[foot]
    if span[0] > 0.3 * length(span):
        turns[foot] = between(FORWARD, span * (1, 1, 0))
    turns[toes] = turns[foot]


def _straightened(places: dict[str, Floats], turns: dict[str, Floats]) -> dict[str, Floats]:
    tpose = {"hips": places["hips"]}
    for bone in BONES[1:]:
        parent = PARENT[bone]
        tpose[bone] = tpose[parent] + (places[bone] - places[parent]) @ turns[parent]
    return tpose


def _height(places: dict[str, Floats], tpose: dict[str, Floats], survey: Survey) -> float:
    """To the top of the head's skin, hair and hat, within reason."""
    neck, skin = float(tpose["head"][2]), survey.points("head")
    if len(skin) == 0:
        return neck * _HEIGHT / float(_USUAL["head"][2])
    return neck + float(np.clip(skin[:, 2].max() - places["head"][2], 0.03 * neck, neck))
