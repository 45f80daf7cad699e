"""How the solver behaves. docs/ik.md gives the reason for each option, with pictures."""

from __future__ import annotations

import dataclasses
from typing import Any, Literal

from rollwalk import _checks, _core
from rollwalk._types import ORIGIN, Vector
from rollwalk.ik import _arrays
from rollwalk.ik.skeleton import ALL_BONES

_ELBOW_MODELS = ("fitted", "position", "rule")
_NUMBERS = (
    "hips_priority",
    "prevent_buckling",
    "chest_follows_head",
    "chest_moves_neck",
    "shoulders",
    "shoulder_forward",
    "shoulder_upward",
    "double_knees",
    "ground_radius",
)


@dataclasses.dataclass(frozen=True)
class HandParent:
    """Fixes a hand's target to another bone, as for a hand on a hip.

    Attributes:
        bone: Any bone outside the hand's own arm.
        offset: The wrist's position (3,) or pose (7,) from that bone's joint, as it would be with
            the bone in the T-pose.
        weight: Blends from the hand's own target, at 0, to this one, at 1.
    """

    bone: str
    offset: Vector = ORIGIN
    weight: float = 1.0


def _parent_fields(parent: HandParent | None, name: str) -> tuple[float, int, Vector] | None:
    if parent is None:
        return None
    if not isinstance(parent, HandParent):
        raise TypeError(f"{name} must be an ik.HandParent or None, not {parent!r}")
    return parent.weight, _checks.choice(parent.bone, f"{name}'s bone", ALL_BONES), parent.offset


def _struggle_fields(struggle: Any, name: str) -> dict[str, float]:
    if _arrays.numbers(struggle, name).shape != (2,):
        raise ValueError(f"{name} must be (start, end), not {struggle!r}")
    return {f"{name}'s start": struggle[0], f"{name}'s end": struggle[1]}


@dataclasses.dataclass(frozen=True, kw_only=True)
class Options:
    """The solver's options, checked when they are made. Weights run from 0 to 1.

    Attributes:
        hips_priority: Where head and hips cannot both be met, 0 keeps the head and 1 the hips.
        contortionist: Lets the head come as near to the hips as it likes.
        preserve_curvature: Stops the spine from being pulled straight.
        prevent_buckling: Lengthens a shortened upright spine, rather than let it bow.
        chest_follows_head: The chest's turn about the spine: 0 is the hips', and 1 the head's.
        chest_moves_neck: How far a chest target also guides the spine above the chest.
        spine_iterations: Rounds of FABRIK, up to 1000.
        shoulders: How much the shoulders help a reach.
        shoulder_forward: Multiplies the 60° that a shoulder swings forward at most; up to 1.5.
        shoulder_upward: The same, upwards.
        elbow_model: "fitted" to real arms, from the hand's position and rotation; the same from
            its "position" alone; or a "rule" that keeps the elbow away from the fingers.
        arm_struggle: In arm lengths, the distance at which a wrist starts to lag behind its
            target, and that at which the arm is straight. (1, 1) turns it off.
        leg_struggle: The same, for legs.
        left_hand_parent: Fixes the left hand to another bone.
        right_hand_parent: Fixes the right hand to another bone.
        left_straddle: The left thigh points at its knee's target, even if the foot then misses.
        right_straddle: The same, on the right.
        double_knees: Keeps calf and thigh apart in a deep bend, at the cost of their lengths.
        ground_origin: Where the search for the ground under the hips starts, in metres (3,) from
            the head: forward, left and up.
        ground_radius: Of the sphere that is dropped to find the ground, in metres. 0 is a ray.
    """

    hips_priority: float = 0.0
    contortionist: bool = False
    preserve_curvature: bool = True
    prevent_buckling: float = 1.0
    chest_follows_head: float = 0.0
    chest_moves_neck: float = 0.0
    spine_iterations: int = 20
    shoulders: float = 1.0
    shoulder_forward: float = 1.0
    shoulder_upward: float = 1.0
    elbow_model: Literal["fitted", "position", "rule"] = "fitted"
    arm_struggle: tuple[float, float] = (0.99, 1.04)
    leg_struggle: tuple[float, float] = (0.99, 1.04)
    left_hand_parent: HandParent | None = None
    right_hand_parent: HandParent | None = None
    left_straddle: bool = False
    right_straddle: bool = False
    double_knees: float = 0.0
    ground_origin: Vector = ORIGIN
    ground_radius: float = 0.0

    def __post_init__(self) -> None:
        packed = _core.ik_pack_options(
            {name: getattr(self, name) for name in _NUMBERS}
            | _struggle_fields(self.arm_struggle, "arm_struggle")
            | _struggle_fields(self.leg_struggle, "leg_struggle"),
            _checks.flag(self.contortionist, "contortionist"),
            _checks.flag(self.preserve_curvature, "preserve_curvature"),
            _checks.whole_number(self.spine_iterations, "spine_iterations"),
            _checks.choice(self.elbow_model, "elbow_model", _ELBOW_MODELS),
            _parent_fields(self.left_hand_parent, "left_hand_parent"),
            _parent_fields(self.right_hand_parent, "right_hand_parent"),
            _checks.flag(self.left_straddle, "left_straddle"),
            _checks.flag(self.right_straddle, "right_straddle"),
            self.ground_origin,
        )
        object.__setattr__(self, "_packed", packed)
        # Tuples, because a later change to a list or an array would not reach the solver.
        for name in ("arm_struggle", "leg_struggle", "ground_origin"):
            object.__setattr__(self, name, tuple(map(float, getattr(self, name))))
        for name in ("left_hand_parent", "right_hand_parent"):
            if (parent := getattr(self, name)) is not None:
                offset = tuple(map(float, parent.offset))
                object.__setattr__(self, name, dataclasses.replace(parent, offset=offset))
