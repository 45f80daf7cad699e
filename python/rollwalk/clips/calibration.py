"""Works out how each of a file's joints would be turned in a T-pose.

The result is a basis for each bone: the T-pose's forward, left and up as the columns of a matrix,
in the joint's own axes. The joint's rotation times its basis is then the bone's rotation.
"""

import math

import numpy as np

from rollwalk._types import Floats
from rollwalk.clips import matrices, naming
from rollwalk.clips.bones import BONES, LIMB_AXES, NEXT, SIDES, TRUNK, parent_among
from rollwalk.clips.bvh_reader import Joint
from rollwalk.clips.kinematics import Figure
from rollwalk.clips.matrices import FORWARD, LEFT, UP, between, dot, inverse, rotate, unit

# The hinge of a bent elbow or knee in the T-pose: the upper bone crossed with the lower.
_HINGES = {"left_upper_arm": -UP, "right_upper_arm": UP} | {f"{s}_upper_leg": LEFT for s in SIDES}


def _within(first: Floats, second: Floats, degrees: float) -> bool:
    return bool(dot(unit(first), unit(second)) > math.cos(math.radians(degrees)))


def snapped(direction: Floats, degrees: float) -> Floats:
    """The nearest of the axes, if it is within this angle, and otherwise the direction itself."""
    axis = matrices.nearest_axis(direction)
    return axis if _within(direction, axis, degrees) else direction


def turning_joint(joints: dict[str, Joint], bone: str) -> Joint:
    """The joint whose rotation a bone takes."""
    return naming.wrist_of(joints[bone]) if bone.endswith("hand") else joints[bone]


def foot_tip(joints: dict[str, Joint], side: str) -> Joint | None:
    """Whatever shows which way a foot points."""
    return joints.get(f"{side}_toes") or next(iter(joints[f"{side}_foot"].children), None)


def standing_axes(figure: Figure, joints: dict[str, Joint]) -> Floats | None:
    """The body's forward, left and up as columns, if the first frame is a plain, even stance."""

    def span(start: str, end: str) -> Floats:
        return np.asarray(figure.span(joints[start], joints[end])[0])

    up = snapped(span("left_foot", "head") + span("right_foot", "head"), 15)
    left = snapped(span("right_upper_leg", "left_upper_leg"), 6)
    axes = matrices.frame(up, left) @ inverse(matrices.frame(UP, LEFT))
    if not _within(span("hips", "head") @ axes, UP, 25):
        return None
    for bone in ("upper_arm", "lower_arm", "upper_leg", "lower_leg"):
        mine, other = (span(f"{side}_{bone}", NEXT[f"{side}_{bone}"]) @ axes for side in SIDES)
        natural = _within(mine, -UP, 30) if "leg" in bone else _within(mine, LEFT - UP, 70)
        if not natural or not _within(mine, other * (1, -1, 1), 15):
            return None
    tip = foot_tip(joints, "left")
    toe = figure.span(joints["left_foot"], tip)[0] @ axes if tip else FORWARD
    return None if _within(toe, -UP, 10) and tip and tip.name else axes


def turns_from_stance(places: dict[str, Floats]) -> dict[str, Floats]:
    """Each bone's rotation from the T-pose, if limbs swung to these joints without twist."""
    turns: dict[str, Floats] = {}
    for bone in (bone for bone in BONES if bone in places):
        turn = np.eye(3)
        if bone in LIMB_AXES or bone.endswith("hand"):
            turn = turns[parent_among(bone, turns)]
        if bone in LIMB_AXES:
            turn = between(turn @ LIMB_AXES[bone], places[NEXT[bone]] - places[bone]) @ turn
        turns[bone] = turn
    return turns


def bases_from_stance(figure: Figure, joints: dict[str, Joint], axes: Floats) -> dict[str, Floats]:
    """From a T-pose, an A-pose or hanging arms."""
    turns = turns_from_stance({bone: figure.position(it)[0] @ axes for bone, it in joints.items()})
    return {
        bone: inverse(figure.rotation(turning_joint(joints, bone))[0]) @ axes @ turn
        for bone, turn in turns.items()
    }


def bases_from_motion(figure: Figure, joints: dict[str, Joint]) -> dict[str, Floats]:
    """For a rig whose offsets all lie along one axis, and whose rest pose is therefore a heap.

    Such a rig's axes line up with its bones. One is the bone's length, and the motion shows which
    of the others is which: an elbow bends one way, and a head mostly faces the way its chest does.
    """
    rig = _AlignedRig(figure, joints)
    for bone in (bone for bone in BONES if bone in joints):
        rig.bases[bone] = rig.basis(bone)
    return rig.bases


class _AlignedRig:
    def __init__(self, figure: Figure, joints: dict[str, Joint]) -> None:
        self._figure, self._joints = figure, joints
        self.bases: dict[str, Floats] = {}

    def basis(self, bone: str) -> Floats:
        joints = self._joints
        if bone == "hips":
            left = self._towards(bone, joints["right_upper_leg"], joints["left_upper_leg"])
            return self._aligned(LEFT, left, UP, self._towards(bone, joints[bone], joints["head"]))
        if bone.endswith(("foot", "toes")):
            return self._foot(bone)
        if bone.endswith("hand"):
            return self._hand(bone)
        if bone in TRUNK:
            return self._aligned(UP, self._along(bone, UP), LEFT, self._usual(bone, UP, LEFT))
        axis = LIMB_AXES.get(bone, LEFT * SIDES[bone.partition("_")[0]])
        along = self._along(bone, axis)
        if bone in _HINGES and matrices.length(hinge := self._hinge(bone)) > 0.1:
            return self._aligned(axis, along, _HINGES[bone], hinge)
        if "lower" in bone:
            return self._continued(bone, axis, along)
        return self._aligned(axis, along, FORWARD, self._usual(bone, axis, FORWARD))

    def _mean(self, bone: str, vectors: Floats) -> Floats:
        """The mean of a vector in each frame, in the axes of the bone's joint."""
        rotations = self._figure.rotation(turning_joint(self._joints, bone))
        return np.asarray(rotate(inverse(rotations), vectors).mean(axis=0))

    def _towards(self, bone: str, start: Joint, end: Joint) -> Floats:
        return self._mean(bone, unit(self._figure.span(start, end)))

    def _parent_turns(self, bone: str) -> Floats:
        parent = parent_among(bone, self.bases)
        return self._figure.rotation(turning_joint(self._joints, parent)) @ self.bases[parent]

    def _along(self, bone: str, axis: Floats) -> Floats:
        """Towards the next joint, or where there is none, the way that the parent mostly points."""
        if end := self._joints.get(NEXT.get(bone, "")):
            along = self._towards(bone, self._joints[bone], end)
            if matrices.length(along) > 0.5:
                return along if bone in LIMB_AXES else snapped(along, 25)
        return matrices.nearest_axis(self._mean(bone, self._parent_turns(bone) @ axis))

    def _usual(self, bone: str, axis: Floats, across: Floats) -> Floats:
        """Where `across` lies if the bone, on the whole, only swings away from its parent."""
        turns = self._parent_turns(bone)
        pointing = self._figure.rotation(self._joints[bone]) @ self._along(bone, axis)
        return self._mean(bone, rotate(between(turns @ axis, pointing), turns @ across))

    def _hinge(self, bone: str) -> Floats:
        top, middle, end = (self._joints[name] for name in (bone, NEXT[bone], NEXT[NEXT[bone]]))
        upper, lower = unit(self._figure.span(top, middle)), unit(self._figure.span(middle, end))
        return self._mean(bone, matrices.cross(upper, lower))

    @staticmethod
    def _aligned(axis: Floats, along: Floats, across: Floats, seen: Floats) -> Floats:
        """The basis that takes `axis` along the bone, and `across` to the axis nearest `seen`."""
        seen = seen - dot(seen, unit(along)) * unit(along)
        if _within(along, matrices.nearest_axis(along), 15):
            seen = matrices.nearest_axis(seen)
        return matrices.frame(along, seen) @ inverse(matrices.frame(axis, across))

    def _continued(self, bone: str, axis: Floats, along: Floats) -> Floats:
        """A forearm may stay twisted for a whole clip, so its parent is the better guide."""
        parent = self.bases[parent_among(bone, self.bases)]
        if _within(parent @ axis, along, 30):
            return between(parent @ axis, along) @ parent
        return self._aligned(axis, along, FORWARD, self._usual(bone, axis, FORWARD))

    def _hand(self, bone: str) -> Floats:
        hand, axis = self._joints[bone], LIMB_AXES[parent_among(bone, self.bases)]
        tip = naming.finger(hand, "mid") or next(iter(hand.children), None)
        along = self._towards(bone, hand, tip) if tip else np.zeros(3)
        along = matrices.nearest_axis(along) if along.any() else self._along(bone, axis)
        index, little = naming.finger(hand, "index"), naming.finger(hand, "pinky", "little")
        if index and little:
            return self._aligned(axis, along, FORWARD, self._towards(bone, little, index))
        return self._continued(bone, axis, along)

    def _foot(self, bone: str) -> Floats:
        """A first guess, square to the parent on the whole. `level_feet` improves on it."""
        turns = self._parent_turns(bone)
        up, forward = self._mean(bone, turns @ UP), self._mean(bone, turns @ FORWARD)
        tip = foot_tip(self._joints, bone.partition("_")[0])
        if bone.endswith("foot") and tip:
            forward = self._towards(bone, self._joints[bone], tip) + 0.01 * forward
        return matrices.frame(up, forward) @ inverse(matrices.frame(UP, FORWARD))


def level_feet(
    figure: Figure, joints: dict[str, Joint], bases: dict[str, Floats], up: Floats, leg: float
) -> None:
    """Tilts the feet's bases so that a foot is flat whenever its heel is on the floor."""
    heights = {side: figure.position(joints[f"{side}_foot"]) @ up for side in SIDES}
    lowest = {side: np.percentile(heights[side], 5) for side in SIDES}
    for side in (side for side in SIDES if lowest[side] < min(lowest.values()) + 0.05 * leg):
        planted = heights[side] < lowest[side] + 0.015 * leg
        for bone in (bone for bone in (f"{side}_foot", f"{side}_toes") if bone in joints):
            seen = np.median(up @ figure.rotation(joints[bone])[planted], axis=0)
            if _within(seen, bases[bone] @ UP, 35):
                bases[bone] = between(bases[bone] @ UP, seen) @ bases[bone]
