"""The bones that a skin follows, by name. csrc/replicant/outfit.h gives their order."""

from rollwalk.clips.bones import BONES, SIDES
from rollwalk.enums import BodyPart
from rollwalk.ik.skeleton import HAND_JOINTS

TWISTS = ("elbow_twist", "middle_twist")

# For each hand and finger, such as ("left", "index"): the joints of its three bones, and its tip.
FINGERS = {
    (side, finger): [f"{side}_{joint}" for joint in HAND_JOINTS if joint.startswith(finger)][-4:]
    for side in SIDES
    for finger in ("thumb", "index", "middle", "ring", "little")
}
FINGER_BONES = {
    side: [bone for (hand, _), joints in FINGERS.items() if hand == side for bone in joints[:3]]
    for side in SIDES
}

SKIN_BONES = (
    *BONES,
    *(bone for side in SIDES for bone in (*(f"{side}_{it}" for it in TWISTS), *FINGER_BONES[side])),
)
COLUMN = {bone: column for column, bone in enumerate(SKIN_BONES)}

_PART_NAMES = {"spine": "abdomen", "upper_chest": "chest", "neck": "head"} | {
    bone: f"{side}_{part}"
    for side in SIDES
    for part, bones in (
        ("foot", [f"{side}_toes"]),
        ("lower_arm", [f"{side}_{twist}" for twist in TWISTS]),
        ("hand", FINGER_BONES[side]),
    )
    for bone in bones
}
PART_OF = {bone: BodyPart[_PART_NAMES.get(bone, bone)] for bone in SKIN_BONES}
