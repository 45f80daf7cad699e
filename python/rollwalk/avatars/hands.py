"""An avatar's fingers: their joints, and the frames in which their bones rest in its skin."""

from __future__ import annotations

import itertools

import numpy as np

from rollwalk import _core
from rollwalk._types import Floats
from rollwalk.avatars.bones import FINGERS
from rollwalk.avatars.survey import Survey
from rollwalk.clips import matrices
from rollwalk.clips.matrices import between, length
from rollwalk.ik.hand import hand_shape
from rollwalk.ik.skeleton import HAND_JOINTS, Skeleton

_SHORTEST = 1e-3
_UNTURNED = np.array([[[0.0, 0, 0, 0, 0, 0, 1]]])


def finger_joints(given: dict[str, Floats], side: str, survey: Survey) -> dict[str, Floats]:
    """Of each finger that it has, with a tip. The last bone's skin shows a tip that has no node."""
    joints: dict[str, Floats] = {}
    for *bones, tip in (names for (hand, _), names in FINGERS.items() if hand == side):
        chain, before = [], given[f"{side}_hand"]
        for name in (name for name in (*bones, tip) if name in given):
            if length(given[name] - before) > _SHORTEST:
                chain.append(name)
                before = given[name]
        if not chain or chain[0] != bones[0]:
            continue
        finger = {name: given[name] for name in chain}
        if tip not in finger:
            last, skin = chain[-1], survey.points(chain[-1])
            if len(skin):
                finger[tip] = _end_of(skin, finger[last])
            elif len(chain) > 1:  # that node was the tip
                finger[tip] = finger.pop(last)
        joints |= finger
    return joints


def _end_of(skin: Floats, joint: Floats) -> Floats:
    distances = length(skin - joint)
    way = matrices.unit(skin[distances >= 0.8 * distances.max()].mean(axis=0) - joint)
    return np.asarray(joint + way * max(((skin - joint) @ way).max(), _SHORTEST))


def rest_frames(
    skeleton: Skeleton, side: str, offsets: dict[str, Floats], guess: Floats
) -> tuple[Floats, Floats]:
    """The hand's turn (3, 3) from the T-pose, and its joints' poses (26, 7) from the wrist.

    The skeleton's own open hand is laid on the knuckles, and each bone is then swung to where the
    file has it. So a bone keeps its length and its root, and the web between fingers only bends.
    """
    open_hand = hand_shape("flat")[None]
    poses = _core.hand_place(skeleton, side == "right", open_hand, _UNTURNED)[0][0]
    fingers = [
        names for (hand, _), names in FINGERS.items() if hand == side and names[0] in offsets
    ]
    row = {f"{side}_{joint}": index for index, joint in enumerate(HAND_JOINTS)}
    knuckles = [(poses[row[names[0]], :3], offsets[names[0]]) for names in fingers]
    turn = _best_turn(np.array(knuckles), guess) if knuckles else guess
    frames = turn @ matrices.from_quaternions(poses[:, 3:])
    for names in fingers:
        swing = np.eye(3)
        for start, end in itertools.pairwise(name for name in names if name in offsets):
            along = -(swing @ frames[row[start]])[:, 2]
            swing = between(along, offsets[end] - offsets[start]) @ swing
            frames[row[start]], poses[row[start], :3] = swing @ frames[row[start]], offsets[start]
    poses[:, 3:] = matrices.to_quaternions(frames)
    return turn, poses


def _best_turn(pairs: Floats, guess: Floats) -> Floats:
    """The rotation that takes the first of each pair (N, 2, 3) to the second."""
    if len(pairs) == 1:
        return between(guess @ pairs[0, 0], pairs[0, 1]) @ guess
    left, _, right = np.linalg.svd(pairs[:, 1].T @ pairs[:, 0])
    return np.asarray(left * (1, 1, np.linalg.det(left @ right)) @ right)
