"""Finds which node stands for each bone: by the user's table, VRM's roles, names, or structure."""

from __future__ import annotations

import contextlib
import math
import re
from collections.abc import Mapping, Sequence
from typing import NoReturn

from rollwalk.avatars import structure
from rollwalk.avatars.bones import FINGER_BONES, FINGERS
from rollwalk.avatars.nodes import Nodes
from rollwalk.clips import naming
from rollwalk.clips.bones import ARM, BONES, LEG, PARENT, SIDES, sided
from rollwalk.clips.bvh_reader import Joint

MAPPABLE = (*BONES, *FINGER_BONES["left"], *FINGER_BONES["right"])

_LIMBS = (ARM[1:], LEG[:3])
_ARMS = [bone for side in SIDES for bone in sided(side, ARM[1:3])]
_LEGS = [bone for side in SIDES for bone in sided(side, LEG[:3])]
_CORE = ("hips", "head", "left_hand", "right_hand")
_EYES = ("left_eye", "right_eye")
_FINGER_WORDS = {"middle": ("mid",), "little": ("little", "pinky")}
_VRM_0_THUMB = {"proximal": "metacarpal", "intermediate": "proximal"}


class _NotFoundError(Exception):
    pass


class _Finder(naming.Finder):
    """Goes on past a bone that is missing, so that all of them can be listed."""

    def missing(self, bone: str, where: str, near: Joint, among: object) -> NoReturn:
        raise _NotFoundError

    def limbs(self, everywhere: list[Joint]) -> None:
        for side in SIDES:
            for limb in _LIMBS:
                with contextlib.suppress(_NotFoundError):
                    self.limb(side, *limb)
                self.search(side, limb[-1], everywhere)
            if arm := self.found.get(f"{side}_upper_arm"):
                self.search(side, "shoulder", arm.lineage()[:-1])
            if foot := self.found.get(f"{side}_foot"):
                self.search(side, "toes", foot.descendants())


def find_bones(nodes: Nodes, table: Mapping[str, str]) -> dict[str, Joint]:
    """Each bone's node, and each finger's tip's where there is one."""
    finder = _Finder(nodes, table)
    given = _vrm_roles(nodes, MAPPABLE) | finder.found
    found = finder.found = dict(given)
    finder.limbs(nodes.joints())
    if not _has_a_limb(found) and (guessed := structure.guess(nodes)):
        found = finder.found = guessed | given
    with contextlib.suppress(_NotFoundError):
        finder.trunk()
    if missing := _missing(found):
        nodes.file.fail(
            f"cannot be mapped: these bones were not found: {', '.join(missing)}; "
            f"{naming.listed(nodes.joints())}. If it has them under other names, use "
            f"rw.Avatar.load(path, bones={{{missing[0]!r}: name, ...}})"
        )
    _check_order(nodes, found, given)
    for side, finger in FINGERS:
        _find_finger(nodes, found, side, finger)
    return found


def find_eyes(nodes: Nodes, head: Joint) -> list[Joint]:
    """Both, or neither."""
    bones = [joint for joint in head.descendants() if nodes.is_bone(joint)]
    roles, eyes = _vrm_roles(nodes, _EYES), []
    for side, eye in zip(SIDES, _EYES, strict=True):
        names = [name for word in (side, side[0]) for name in (f"{word}eye", f"eye{word}")]
        eyes.append(roles.get(eye) or next((it for it in bones if naming.called(it, *names)), None))
    return [eye for eye in eyes if eye] if all(eyes) else []


def _vrm_roles(nodes: Nodes, wanted: Sequence[str]) -> dict[str, Joint]:
    extensions = nodes.file.tree.get("extensions", {})
    is_old = "VRMC_vrm" not in extensions
    listed = extensions.get("VRM" if is_old else "VRMC_vrm", {}).get("humanoid", {})
    listed = listed.get("humanBones", {})
    roles = {}
    for role, entry in ((it["bone"], it) for it in listed) if is_old else listed.items():
        bone = re.sub("[A-Z]", lambda capital: f"_{capital[0].lower()}", role)
        if is_old and "thumb" in bone:
            finger, _, joint = bone.rpartition("_")
            bone = f"{finger}_{_VRM_0_THUMB.get(joint, joint)}"
        if bone in wanted and entry.get("node") in nodes.all:
            roles[bone] = nodes.all[entry["node"]]
    return roles


def _has_a_limb(found: dict[str, Joint]) -> bool:
    """If so its names mean something, and the shape of the rest is not guessed at."""
    return any(found.keys() >= {*sided(side, limb)} for side in SIDES for limb in _LIMBS)


def _missing(found: dict[str, Joint]) -> list[str]:
    """Arms and legs may be absent, but not merely unnamed, which would leave them stiff."""
    needed = {*_CORE, *_ARMS, *_LEGS}
    if all(bone in found for bone in _CORE):
        column = found["head"].lineage()
        if found.keys().isdisjoint(_ARMS) and all(
            found[f"{side}_hand"].parent in column for side in SIDES
        ):
            needed -= {*_ARMS}
        branches = [joint for joint in found["hips"].children if joint not in column]
        if found.keys().isdisjoint(_LEGS) and sum(len(it.descendants()) > 1 for it in branches) < 2:
            needed -= {*_LEGS}
    return [bone for bone in BONES if bone in needed and bone not in found]


def _check_order(nodes: Nodes, found: dict[str, Joint], given: dict[str, Joint]) -> None:
    """Of two bones that are out of order, a part of the spine that was only inferred is dropped."""
    for bone in (bone for bone in BONES[1:] if bone in found):
        above = PARENT[bone]
        while above != "hips":  # some rigs have the spine beside the hips, under one root
            if above in found and found[above] in found[bone].lineage()[:-1]:
                break
            if above in found and bone not in given and bone in ("chest", "upper_chest", "neck"):
                del found[bone]
                break
            # An arm may hang from any bone of the spine.
            if above in found and above.partition("_")[0] == bone.partition("_")[0]:
                nodes.fail(
                    found[bone],
                    f"{found[bone].name!r} cannot be {bone}: it is not below "
                    f"{found[above].name!r}, which is {above}",
                )
            above = PARENT[above]
    bones_of: dict[Joint, str] = {}
    for bone, joint in found.items():
        if bones_of.setdefault(joint, bone) != bone:
            nodes.fail(joint, f"{joint.name!r} cannot be both {bones_of[joint]} and {bone}")


def _find_finger(nodes: Nodes, found: dict[str, Joint], side: str, finger: str) -> None:
    names = FINGERS[side, finger]
    joint = found.get(names[0]) or _knuckle(nodes, found, side, finger)
    if joint is None:
        for name in names:
            found.pop(name, None)
    for name in names:
        joint = found.get(name) or (joint if joint not in found.values() else None)
        if joint is not None:
            found[name] = joint
            joint = _next_in_chain(nodes, joint)


def _knuckle(nodes: Nodes, found: dict[str, Joint], side: str, finger: str) -> Joint | None:
    first = naming.finger(found[f"{side}_hand"], *_FINGER_WORDS.get(finger, (finger,)))
    if first is None or not nodes.is_bone(first):
        return None
    second = _next_in_chain(nodes, first)
    if finger == "thumb" or second is None or len(second.descendants()) < 2:
        return first
    # A bone in the palm, which some rigs have, starts nearer to the wrist than to its own end.
    wrist, start, end = map(nodes.position, (found[f"{side}_hand"], first, second))
    return second if math.dist(wrist, start) < math.dist(start, end) else first


def _next_in_chain(nodes: Nodes, joint: Joint) -> Joint | None:
    bones = filter(nodes.is_bone, joint.children)
    return max(bones, key=lambda child: len(child.descendants()), default=None)
