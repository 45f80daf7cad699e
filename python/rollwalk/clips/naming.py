"""Finds which of a file's joints stands for each bone, from their names and their places.

Names alone do not settle it: LeftShoulder is a collar bone in one family of rigs and an upper arm
in another. So each limb is found at its elbow or knee, and followed up and down from there.
"""

import re
from collections.abc import Mapping, Sequence
from typing import NoReturn, Protocol

from rollwalk.clips.bones import BONES, SIDES
from rollwalk.clips.bvh_reader import Joint

_COLLARS = "clavicle collar collarbone clav"
# What exporters call each bone, without its side. The earlier name wins.
_STEMS = {
    "shoulder": f"{_COLLARS} shoulder",
    "upper_arm": "upperarm uparm armupper arm humerus shldr bicep shoulder",
    "lower_arm": "forearm lowerarm lowarm loarm armlower elbow radius",
    "hand": "wrist hand",
    "upper_leg": "upleg upperleg legupper thigh femur leg hip",
    "lower_leg": "lowerleg lowleg loleg leglower shin calf knee tibia leg",
    "foot": "ankle foot",
    "toes": "toebase toe toes ball forefoot foot",
}
_KNOWN = {stem for stems in _STEMS.values() for stem in stems.split()}
_FILLERS = {"bend", "jnt", "joint", "bone", "bind"}
_SIDED = (
    re.compile(r"(?P<side>left|right|l|r)(?P<stem>.+)"),
    re.compile(r"(?P<stem>.+?)(?P<side>left|right|l|r)"),
)


class Rig(Protocol):
    """A file's joints: a BVH's, or an avatar's."""

    @property
    def root(self) -> Joint:
        """The one that all descend from."""

    def joints(self) -> list[Joint]:
        """Those that may be bones."""

    def fail(self, joint: Joint, problem: str) -> NoReturn:
        """Raises an error about a joint."""


def _endings(name: str) -> list[str]:
    """The name with ever more of its first words gone, as prefixes are: longest first.

    Numbers are left out. They count the pieces of one bone, as in upperarm01 and upperarm02.
    """
    found = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", re.split("[:|]", name)[-1])
    words = [word.lower() for word in found if word.lower() not in _FILLERS]
    return ["".join(words[start:]) for start in range(len(words))]


def _side_and_stem(name: str) -> tuple[str, str] | None:
    for ending in _endings(name):
        for pattern in _SIDED:
            if (match := pattern.fullmatch(ending)) and match["stem"] in _KNOWN:
                return match["side"][0], match["stem"]
    return None


def called(joint: Joint, *stems: str) -> bool:
    """Whether its name ends in one of these, whatever its case, separators and numbers."""
    return any(ending in stems for ending in _endings(joint.name))


def fork(*joints: Joint) -> Joint:
    """The last joint that all of these descend from."""
    levels = zip(*(joint.lineage() for joint in joints), strict=False)
    shared: list[Joint] = [level[0] for level in levels if len(set(level)) == 1]
    return shared[-1]


def _path(start: Joint, end: Joint) -> list[Joint]:
    """The joints that lead to `end`, and `end` itself, after its line parts from `start`'s."""
    return end.lineage()[len(fork(start, end).lineage()) :]


def check_table(
    table: Mapping[str, str], what: str = "joints", bones: Sequence[str] = BONES
) -> None:
    """Checks a user's table from bones to the names of joints."""
    if not isinstance(table, Mapping) or not all(isinstance(name, str) for name in table.values()):
        raise TypeError(f"{what} must map bones to the names of the file's joints, not {table!r}")
    for bone in table:
        if bone not in bones:
            raise ValueError(f"{what} has the key {bone!r}; the bones are {', '.join(bones)}")


def find_bones(rig: Rig, table: Mapping[str, str]) -> dict[str, Joint]:
    """Returns each bone's joint. Those of the spine, neck, shoulders and toes may be absent."""
    finder = Finder(rig, table)
    for side in SIDES:
        finder.limb(side, "upper_arm", "lower_arm", "hand")
        finder.limb(side, "upper_leg", "lower_leg", "foot")
        finder.search(side, "shoulder", finder.found[f"{side}_upper_arm"].lineage()[:-1])
        finder.search(side, "toes", finder.found[f"{side}_foot"].descendants())
    finder.trunk()
    return finder.found


def wrist_of(hand: Joint) -> Joint:
    """The joint that turns the palm. In CMU's files the hand's own only twists with the forearm."""
    return next((joint for joint in hand.children if called(joint, "fingerbase")), hand)


def finger(hand: Joint, *words: str) -> Joint | None:
    """The first joint below a hand that has one of these words in its name."""
    named = (joint for joint in hand.descendants() for word in words if word in joint.name.lower())
    return next(named, None)


def listed(joints: Sequence[Joint]) -> str:
    """Their names, for an error."""
    names = [joint.name for joint in joints if joint.name]
    more = f" and {len(names) - 60} more" if len(names) > 60 else ""
    return f"the joints there are {', '.join(names[:60])}{more}" if names else "none is there"


class Finder:
    """One search. `found` has each bone's joint so far."""

    def __init__(self, rig: Rig, table: Mapping[str, str]) -> None:
        self._rig = rig
        self._joints = rig.joints()
        self._meanings = {joint: _side_and_stem(joint.name) for joint in self._joints}
        self.found = {bone: self._named(bone, name) for bone, name in table.items()}

    def _named(self, bone: str, name: str) -> Joint:
        for joint in self._joints:
            if name in (joint.name, joint.name.rpartition(":")[2]):
                return joint
        self._rig.fail(
            self._rig.root, f"there is no joint {name!r} for {bone}; {listed(self._joints)}"
        )

    def missing(self, bone: str, where: str, near: Joint, among: Sequence[Joint]) -> NoReturn:
        """Raises the error for a bone that is not among the joints above or below another."""
        self._rig.fail(
            near,
            f"the bone {bone} is missing {where} {near.name!r}: {listed(among)}. "
            f"If the file has it under another name, pass joints={{{bone!r}: name}}",
        )

    def search(self, side: str, bone: str, among: Sequence[Joint]) -> Joint | None:
        """Notes and returns the best name for a bone among some joints, if it has no joint yet."""
        matches = (
            joint
            for stem in _STEMS[bone].split()
            for joint in among
            if self._meanings.get(joint) == (side[0], stem) and joint not in self.found.values()
        )
        joint = self.found.get(f"{side}_{bone}") or next(matches, None)
        if joint:
            self.found[f"{side}_{bone}"] = joint
        return joint

    def limb(self, side: str, upper: str, lower: str, end: str) -> None:
        """Finds the three joints of an arm or a leg."""
        middle = self.search(side, lower, self._joints)
        if not middle:
            near = self.search(side, upper, self._joints) or self._rig.root
            self.missing(f"{side}_{lower}", "below", near, near.descendants())
        above, below = middle.lineage()[:-1], middle.descendants()
        for bone, where, among in ((upper, "above", above), (end, "below", below)):
            joint = self.search(side, bone, [j for j in among if not self._is_girdle(j, middle)])
            if not joint:
                self.missing(f"{side}_{bone}", where, middle, among)
            if joint not in among:
                self._rig.fail(
                    joint,
                    f"{joint.name!r} cannot be {side}_{bone}: it is not {where} {middle.name!r}",
                )

    def _stem(self, joint: Joint) -> str:
        return (self._meanings.get(joint) or ("", ""))[1]

    def _is_girdle(self, joint: Joint, middle: Joint) -> bool:
        """A Shoulder or Hip starts a limb only above an Elbow or Knee, or below a collar bone."""
        return (
            self._stem(joint) in ("shoulder", "hip")
            and self._stem(middle) not in ("elbow", "knee")
            and not any(self._stem(other) in _COLLARS.split() for other in joint.lineage())
        )

    def trunk(self) -> None:
        """Finds the hips and the head, and shares out the joints between them."""
        found = self.found
        hips = found.get("hips") or found.setdefault("hips", self._hips())
        ends = [found.get(f"{side}_upper_arm") or found.get(f"{side}_hand") for side in SIDES]
        arms = fork(*(end or hips for end in ends))
        if "head" not in found:
            found["head"] = self._head(arms)
        column = _path(hips, found["head"])[:-1]
        above_arms = [joint for joint in column if joint not in arms.lineage()]
        necks = [joint for joint in column if called(joint, "neck", "lowerneck", "necklower")]
        if neck := found.get("neck") or next(iter(necks + above_arms), None):
            found["neck"] = neck
        spine = column[: column.index(neck)] if neck in column else column
        places = {
            "spine": 0,
            "chest": max(1, len(spine) // 2),
            "upper_chest": max(2, len(spine) - 1),
        }
        for bone, place in places.items():
            if place < len(spine) and spine[place] not in found.values():
                found.setdefault(bone, spine[place])

    def _hips(self) -> Joint:
        thighs = [self.found.get(f"{side}_upper_leg") for side in SIDES]
        if not thighs[0] or not thighs[1]:
            named = (joint for joint in self._joints if called(joint, "hips", "pelvis"))
            return next(named, None) or self.missing("hips", "below", self._rig.root, self._joints)
        legs = fork(thighs[0], thighs[1])
        # A 3ds Max Biped hangs its legs from the spine, and its collar bones from the neck.
        on_spine = legs.parent and called(legs, "spine") and called(legs.parent, "pelvis")
        return legs.parent if on_spine and legs.parent else legs

    def _head(self, arms: Joint) -> Joint:
        beside = (arms.parent or arms).descendants()
        # Rigify numbers one chain from the hips to the head: spine, spine.001 and so on.
        numbered = [joint for joint in arms.descendants() if called(joint, "spine")]
        heads = [joint for joint in beside if called(joint, "head", "skull")] + numbered[:0:-1]
        if not heads:
            self.missing("head", "above", arms, arms.descendants())
        return heads[0]
