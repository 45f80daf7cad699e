"""The bones that a clip holds, and a motion as tracks of those bones."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from rollwalk._types import Floats
from rollwalk.clips import matrices
from rollwalk.ik.skeleton import ALL_BONES, PARENT_OF

SIDES = {"left": 1.0, "right": -1.0}  # which way each lies along Y
TRUNK = ("hips", "spine", "chest", "upper_chest", "neck", "head")
ARM = ("shoulder", "upper_arm", "lower_arm", "hand")
LEG = ("upper_leg", "lower_leg", "foot", "toes")


def sided(side: str, bones: tuple[str, ...]) -> tuple[str, ...]:
    """The full names of one side's bones."""
    return tuple(f"{side}_{bone}" for bone in bones)


# In the core's order, which has every parent before its children.
BONES = ALL_BONES
PARENT = PARENT_OF

_CHAINS = [TRUNK, *(sided(side, limb) for side in SIDES for limb in (ARM, LEG))]
NEXT = {bone: after for chain in _CHAINS for bone, after in pairwise(chain)}

# Where the long bones point in an exact T-pose.
LIMB_AXES = {
    f"{side}_{half}_{limb}": axis
    for side, sign in SIDES.items()
    for limb, axis in (("arm", sign * matrices.LEFT), ("leg", -matrices.UP))
    for half in ("upper", "lower")
}


def parent_among(bone: str, present: "dict[str, Floats] | tuple[str, ...]") -> str:
    """The nearest of a bone's ancestors that a rig has."""
    parent = PARENT[bone]
    return parent if parent in present else parent_among(parent, present)


def leg_length(joints: dict[str, Floats]) -> float:
    """From the hip joint through the knee to the ankle: the mean over sides and any frames."""
    parts = [bone for bone in LIMB_AXES if bone.endswith("leg")]
    return float(np.mean([matrices.length(joints[NEXT[b]] - joints[b]) for b in parts])) * 2


@dataclass(frozen=True)
class Tracks:
    """A motion in rollwalk's axes and any one unit of length, over a floor at z = 0.

    Each table is by bone. A bone that is absent turns with its parent.
    """

    tpose: dict[str, Floats]  # (3,)
    positions: dict[str, Floats]  # (frames, 3)
    rotations: dict[str, Floats]  # (frames, 3, 3), away from `tpose`
