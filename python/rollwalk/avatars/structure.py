"""Recognises a person among nodes whose names say nothing, by how they branch and where they lie.

It takes glTF's axes on trust: +Y is up, and a figure's left is +X.
"""

from __future__ import annotations

import numpy as np

from rollwalk._types import Floats
from rollwalk.avatars.nodes import Nodes
from rollwalk.clips import matrices
from rollwalk.clips.bones import ARM, LEG, SIDES, sided
from rollwalk.clips.bvh_reader import Joint

# Roughly where the left limbs end.
_DOWN, _OUT = np.array([0.2, -1.0, 0.0]), np.array([1.0, -0.3, 0.0])

# Of a limb's length: how far its joints may be from the mirror images of the other's.
_LOPSIDED = 0.2


def guess(nodes: Nodes) -> dict[str, Joint]:
    """The limbs and the head; or nothing, unless it has matching legs and matching arms."""
    skinned = {nodes.all[index] for joints, _ in nodes.skins.values() for index in joints}
    forks = [joint for joint in nodes.all.values() if joint in skinned and len(joint.children) > 1]
    if not forks:
        return {}
    legs = _pair(nodes, forks[0], _DOWN, 0.8)
    arms = _pair(nodes, forks[0], _OUT, 0.2)
    if not legs or not arms or set(legs[0]) & set(arms[0]):
        return {}
    chest = [joint for joint in arms[0][0].lineage() if joint in arms[1][0].lineage()][-1]
    taken = {joint for limb in arms + legs for joint in limb[0].lineage()}
    necks = [joint for joint in chest.children if joint in skinned - taken]
    if not necks:
        return {}
    neck = max(necks, key=lambda joint: nodes.position(joint)[1])
    above = [joint for joint in neck.children if joint in skinned]
    found = {"head": above[0] if len(above) == 1 else neck}
    for side, arm, leg in zip(SIDES, arms, legs, strict=True):
        found |= zip(sided(side, ARM[1:] + LEG), arm + leg + leg[2].children[:1], strict=False)
        if arm[0].parent and arm[0].parent is not chest:
            found[f"{side}_shoulder"] = arm[0].parent
    return found


def _pair(nodes: Nodes, root: Joint, way: Floats, cosine: float) -> list[list[Joint]]:
    """The left and right limbs that reach furthest that way, if they match and point so."""
    below = root.descendants()
    points = nodes.frames[[joint.line for joint in below], :3, 3]
    ends = [below[int(np.argmax(points * (sign, 1, 1) @ way))] for sign in SIDES.values()]
    limbs = [_limb(nodes, end.lineage()[len(root.lineage()) :]) for end in ends]
    if not all(limbs) or limbs[0][0] is limbs[1][0]:
        return []
    left, right = (
        np.array([nodes.position(joint) - nodes.position(root) for joint in limb]) for limb in limbs
    )
    span = left[2] - left[0]
    is_even = matrices.length(left - right * (-1, 1, 1)).max() < _LOPSIDED * matrices.length(span)
    return limbs if is_even and matrices.unit(span) @ matrices.unit(way) > cosine else []


def _limb(nodes: Nodes, chain: list[Joint]) -> list[Joint]:
    """The three joints in a row that have the longest two bones between them."""
    if len(chain) < 3:
        return []
    lengths = matrices.length(np.diff([nodes.position(joint) for joint in chain], axis=0))
    start = int(np.argmax(np.minimum(lengths[:-1], lengths[1:])))
    return chain[start : start + 3]
