"""A known motion written as BVH in the manner of many exporters.

Nothing here uses rollwalk. Rotations are SciPy's.
"""

import re
import warnings
from dataclasses import dataclass

import numpy as np
from scipy.spatial.transform import Rotation

TRUNK = {
    "hips": (0, 0, 0.98),
    "spine": (0, 0, 1.08),
    "chest": (0, 0, 1.2),
    "upper_chest": (0, 0, 1.33),
    "neck": (0, 0, 1.5),
    "head": (0, 0, 1.6),
}
LEFT_SIDE = {
    "shoulder": (0, 0.03, 1.45),
    "upper_arm": (0, 0.17, 1.45),
    "lower_arm": (0, 0.45, 1.45),
    "hand": (0, 0.7, 1.45),
    "upper_leg": (0, 0.1, 0.93),
    "lower_leg": (0, 0.1, 0.48),
    "foot": (0, 0.1, 0.09),
    "toes": (0.15, 0.1, 0.025),
}
SIDES = {"left": 1, "right": -1}
TPOSE = {bone: np.array(joint, float) for bone, joint in TRUNK.items()} | {
    f"{side}_{bone}": np.multiply(joint, (1, sign, 1))
    for side, sign in SIDES.items()
    for bone, joint in LEFT_SIDE.items()
}
BONES = list(TPOSE)
PARENT = dict(zip(BONES[1:], BONES, strict=False)) | {
    f"{side}_{bone}": parent
    for side in SIDES
    for bone, parent in (("shoulder", "upper_chest"), ("upper_leg", "hips"))
}
THIGH, SHIN = 0.45, 0.39

# Names for TRUNK and then LEFT_SIDE. "-" is a bone that the rig lacks, "a,b" has a helper a before
# the bone, and "a+b" a helper b halfway along it. <L|R> is the side, and ~ a space.
SCHEMES = {
    "mixamo": "mixamorig:Hips mixamorig:Spine mixamorig:Spine1 mixamorig:Spine2 mixamorig:Neck "
    "mixamorig:Head mixamorig:<Left|Right>Shoulder mixamorig:<Left|Right>Arm "
    "mixamorig:<Left|Right>ForeArm mixamorig:<Left|Right>Hand mixamorig:<Left|Right>UpLeg "
    "mixamorig:<Left|Right>Leg mixamorig:<Left|Right>Foot mixamorig:<Left|Right>ToeBase",
    "rokoko": "Hips Spine Spine1 Spine2 Neck Head <Left|Right>Shoulder <Left|Right>Arm "
    "<Left|Right>ForeArm <Left|Right>Hand <Left|Right>Thigh <Left|Right>Shin <Left|Right>Foot "
    "<Left|Right>Toe",
    "cmu": "Hips LowerBack Spine Spine1 Neck+Neck1 Head <Left|Right>Shoulder <Left|Right>Arm "
    "<Left|Right>ForeArm <Left|Right>Hand+<Left|Right>FingerBase <L|R>HipJoint,<Left|Right>UpLeg "
    "<Left|Right>Leg <Left|Right>Foot <Left|Right>ToeBase",
    "acclaim": "root lowerback upperback thorax lowerneck+upperneck head <l|r>clavicle "
    "<l|r>humerus <l|r>radius <l|r>wrist+<l|r>hand <l|r>hipjoint,<l|r>femur <l|r>tibia <l|r>foot "
    "<l|r>toes",
    "biovision": "Hips Chest - - Neck Head <Left|Right>Collar <Left|Right>UpArm <Left|Right>LowArm "
    "<Left|Right>Hand <Left|Right>UpLeg <Left|Right>LowLeg <Left|Right>Foot -",
    "poser": "hip abdomen chest - neck head <l|r>Collar <l|r>Shldr <l|r>ForeArm <l|r>Hand "
    "<l|r>Buttock,<l|r>Thigh <l|r>Shin <l|r>Foot -",
    "daz": "hip abdomenLower+abdomenUpper chestLower chestUpper neckLower+neckUpper head "
    "<l|r>Collar <l|r>ShldrBend+<l|r>ShldrTwist <l|r>ForearmBend+<l|r>ForearmTwist <l|r>Hand "
    "<l|r>ThighBend+<l|r>ThighTwist <l|r>Shin <l|r>Foot+<l|r>Metatarsals <l|r>Toe",
    "unreal": "root,pelvis spine_01 spine_02 spine_03 neck_01 head clavicle_<l|r> upperarm_<l|r> "
    "lowerarm_<l|r> hand_<l|r> thigh_<l|r> calf_<l|r> foot_<l|r> ball_<l|r>",
    "biped": "Bip01,Bip01~Pelvis Bip01~Spine Bip01~Spine1 Bip01~Spine2 Bip01~Neck Bip01~Head "
    "Bip01~<L|R>~Clavicle Bip01~<L|R>~UpperArm Bip01~<L|R>~Forearm Bip01~<L|R>~Hand "
    "Bip01~<L|R>~Thigh Bip01~<L|R>~Calf Bip01~<L|R>~Foot Bip01~<L|R>~Toe0",
    "rigify": "spine spine.001 spine.002 spine.003 spine.004+spine.005 spine.006 shoulder.<L|R> "
    "upper_arm.<L|R> forearm.<L|R> hand.<L|R> thigh.<L|R> shin.<L|R> foot.<L|R> toe.<L|R>",
    "vroid": "Root,J_Bip_C_Hips J_Bip_C_Spine J_Bip_C_Chest J_Bip_C_UpperChest J_Bip_C_Neck "
    "J_Bip_C_Head J_Bip_<L|R>_Shoulder J_Bip_<L|R>_UpperArm J_Bip_<L|R>_LowerArm J_Bip_<L|R>_Hand "
    "J_Bip_<L|R>_UpperLeg J_Bip_<L|R>_LowerLeg J_Bip_<L|R>_Foot J_Bip_<L|R>_ToeBase",
    "xsens": "Hips Chest+Chest2 Chest3 Chest4 Neck Head <Left|Right>Collar <Left|Right>Shoulder "
    "<Left|Right>Elbow <Left|Right>Wrist <Left|Right>Hip <Left|Right>Knee <Left|Right>Ankle "
    "<Left|Right>Toe",
    "smpl": "Pelvis Spine1 Spine2 Spine3 Neck Head <L|R>_Collar <L|R>_Shoulder <L|R>_Elbow "
    "<L|R>_Wrist+<L|R>_Hand <L|R>_Hip <L|R>_Knee <L|R>_Ankle <L|R>_Foot",
    "mocopi": "root torso_1+torso_2 torso_3+torso_4 torso_5 neck_1+neck_2 head <l|r>_shoulder "
    "<l|r>_up_arm <l|r>_low_arm <l|r>_hand <l|r>_up_leg <l|r>_low_leg <l|r>_foot <l|r>_toes",
    "reallusion": "CC_Base_Hip CC_Base_Waist CC_Base_Spine01 CC_Base_Spine02 CC_Base_NeckTwist01 "
    "CC_Base_Head CC_Base_<L|R>_Clavicle CC_Base_<L|R>_Upperarm CC_Base_<L|R>_Forearm "
    "CC_Base_<L|R>_Hand CC_Base_<L|R>_Thigh CC_Base_<L|R>_Calf CC_Base_<L|R>_Foot "
    "CC_Base_<L|R>_ToeBase",
    "makehuman": "root spine05+spine04 spine03+spine02 spine01 neck01+neck02 head "
    "clavicle.<L|R>+shoulder01.<L|R> upperarm01.<L|R>+upperarm02.<L|R> "
    "lowerarm01.<L|R>+lowerarm02.<L|R> wrist.<L|R> pelvis.<L|R>,upperleg01.<L|R>+upperleg02.<L|R> "
    "lowerleg01.<L|R>+lowerleg02.<L|R> foot.<L|R> toe1-1.<L|R>",
    "kinect": "SpineBase SpineMid - SpineShoulder Neck Head - Shoulder<Left|Right> "
    "Elbow<Left|Right> Wrist<Left|Right>+Hand<Left|Right> Hip<Left|Right> Knee<Left|Right> "
    "Ankle<Left|Right> Foot<Left|Right>",
}

# The file's directions for forward, left and up, as columns.
AXES = {
    "y": np.array([[0, 1, 0], [0, 0, 1], [1, 0, 0]]),
    "z": np.array([[0, 1, 0], [-1, 0, 0], [0, 0, 1]]),
    "x": np.array([[0, 0, 1], [1, 0, 0], [0, 1, 0]]),
    "-y": np.array([[0, -1, 0], [0, 0, -1], [1, 0, 0]]),
    "-z": np.array([[1, 0, 0], [0, -1, 0], [0, 0, -1]]),
    "-x": np.array([[0, 0, -1], [0, 1, 0], [1, 0, 0]]),
}


def about(axis, angles):
    return Rotation.from_rotvec(np.multiply.outer(angles, np.eye(3)["xyz".index(axis)])).as_matrix()


@dataclass
class Motion:
    """In metres, with +X forward and +Z up. Rotations are matrices, away from TPOSE."""

    dt: float
    hips: np.ndarray
    rotations: dict

    @property
    def positions(self):
        positions = {"hips": self.hips}
        for bone, parent in PARENT.items():
            offset = TPOSE[bone] - TPOSE[parent]
            positions[bone] = positions[parent] + self.rotations[parent] @ offset
        return positions


def posed(frames, dt=1 / 30, hips=TPOSE["hips"], **turns):
    """A motion from some bones' rotations relative to their parents. `pelvis` turns the hips."""
    rotations = {"hips": np.broadcast_to(turns.get("pelvis", np.eye(3)), (frames, 3, 3))}
    for bone, parent in PARENT.items():
        rotations[bone] = rotations[parent] @ turns.get(bone, np.eye(3))
    return Motion(dt, np.broadcast_to(hips, (frames, 3)).copy(), rotations)


def walk(rate=30, seconds=2.0, heading=0.7):
    """A stride a second at 0.8 m/s. A foot in stance is flat on the floor and perfectly still."""
    time = np.arange(round(seconds * rate) + 1) / rate
    beat = np.sin(2 * np.pi * time)
    hips = np.column_stack([0.8 * time, 0 * time, 0.92 + 0.01 * np.cos(4 * np.pi * time)])
    turns = {"spine": about("z", 0.1 * beat), "neck": about("y", 0.1 * beat)}
    turns["head"] = about("z", 0.3 * beat)
    for side, sign in SIDES.items():
        stride, phase = np.divmod(time + 0.25 * sign, 1)
        swing = np.clip((phase - 0.6) / 0.4, 0, 1)
        ahead = 0.8 * (stride + swing**2 * (3 - 2 * swing) + 0.3 - 0.25 * sign) - hips[:, 0]
        below = hips[:, 2] - 0.05 - 0.09 - 0.1 * np.sin(np.pi * swing) ** 2
        reach = np.hypot(ahead, below)
        knee = np.arccos((reach**2 - THIGH**2 - SHIN**2) / (2 * THIGH * SHIN))
        hip = np.arctan2(ahead, below) + np.arcsin(SHIN * np.sin(knee) / reach)
        limbs = {
            "upper_leg": about("y", -hip),
            "lower_leg": about("y", knee),
            "foot": about("y", hip - knee + 0.3 * np.sin(np.pi * swing) ** 2),
            "upper_arm": about("y", 0.4 * sign * beat) @ about("x", -1.3 * sign),
            "lower_arm": about("z", -sign * (0.6 + 0.3 * beat)) @ about("y", 0.4 + 0.2 * beat),
            "hand": about("x", 0.3 * beat),
        }
        turns |= {f"{side}_{bone}": turn for bone, turn in limbs.items()}
    facing = about("z", heading)
    return posed(len(time), 1 / rate, hips @ facing.T + (1, -2, 0), pelvis=facing, **turns)


def _along(bone):
    """From a bone's joint to its end, in the T-pose."""
    if bone.endswith(("head", "hand", "toes")):
        sign = SIDES.get(bone.partition("_")[0], 0)
        return np.array(
            {"head": (0, 0, 0.2), "hand": (0, 0.18 * sign, 0), "toes": (0.07, 0, 0)}[bone[-4:]]
        )
    return TPOSE[BONES[BONES.index(bone) + 1]] - TPOSE[bone]


def _joint_axes(bone, rest):
    """How a joint is turned when its body is in the T-pose."""
    sign = SIDES.get(bone.partition("_")[0], 0)
    if rest in ("x", "y", "z"):
        along = _along(bone) / np.linalg.norm(_along(bone))
        across = np.cross(along, (0, 0, 1) if abs(along[1]) > 0.5 else (0, 1, 0))
        across *= (sign or 1) / np.linalg.norm(across)
        return np.roll(
            np.column_stack([along, across, np.cross(along, across)]), "xyz".index(rest), 1
        )
    droop = {"T": 0, "A": 0.8, "hanging": 1.5}[rest] if bone.endswith(("arm", "hand")) else 0
    splay = -0.1 if rest == "A" and bone.endswith("leg") else 0
    return about("x", sign * (droop + splay))


@dataclass
class _Joint:
    name: str
    parent: "_Joint | None"
    place: np.ndarray  # in the T-pose
    bone: str | None  # which it turns with; None stays still at the origin


def _hierarchy(names):
    """Returns the joints, parents first."""
    words = names.split()
    joints, last = [], {}
    for bone, word in zip(BONES, words + words[len(TRUNK) :], strict=True):
        word = re.sub(r"<(\w+)\|(\w+)>", r"\2" if "right" in bone else r"\1", word).replace(
            "~", " "
        )
        parent = last.get(PARENT.get(bone))
        helper, _, word = word.rpartition(",")
        name, _, twist = word.partition("+")
        chain = [
            (helper, parent.place if parent else np.zeros(3), parent and parent.bone),
            (name if name != "-" else "", TPOSE[bone], bone),
            (twist, TPOSE[bone] + _along(bone) / 2, bone),
        ]
        for name, place, owner in (link for link in chain if link[0]):
            joints.append(parent := _Joint(name, parent, place, owner))
        last[bone] = parent
    return joints


def export(motion, names="mixamo", order="ZXY", up="y", unit=0.01, rest="T", **manner):
    """The text of a BVH file.

    Args:
        names: A key of SCHEMES, or names in that form.
        order: Of the rotation channels; "mixed" gives each joint another.
        rest: The pose at zero rotation: "T", "A", "hanging", or the axis that each bone lies along.
        built: The up axis of the offsets, where the root is turned to give the motion another.
        positions: Gives every joint position channels, which "replace" its offset or "add" to it.
    """
    joints = _hierarchy(SCHEMES.get(names, names))
    axes, built = AXES[up], AXES[manner.get("built", up)]
    inner = np.eye(3) if rest in ("x", "y", "z") else built
    orders = ["XYZ", "XZY", "YXZ", "YZX", "ZXY", "ZYX"] if order == "mixed" else [order]
    still = np.broadcast_to(np.eye(3), (len(motion.hips), 3, 3))
    columns = []

    def frame(joint):
        return _joint_axes(joint.bone, rest) @ inner.T if joint and joint.bone else axes.T

    def turned(joint):
        return (motion.rotations[joint.bone] if joint and joint.bone else still) @ frame(joint)

    def offset_line(offset):
        return "OFFSET " + " ".join(f"{value:.6g}" for value in offset)

    def describe(joint):
        origin = joint.parent.place if joint.parent else 0
        offset = frame(joint.parent).T @ (joint.place - origin) / unit
        channels = []
        if not (joint.parent and joint.parent.bone):
            moves = motion.hips @ axes.T / unit if joint.bone else 0 * motion.hips
        else:
            moves = 0 * motion.hips + offset * (manner.get("positions") == "replace")
        if not (joint.parent and joint.parent.bone) or "positions" in manner:
            channels += ["Xposition", "Yposition", "Zposition"]
            columns.append(moves)
        sequence = orders[len(columns) % len(orders)]
        local = Rotation.from_matrix(turned(joint.parent).swapaxes(1, 2) @ turned(joint))
        columns.append(local.as_euler(sequence, degrees=True))
        channels += [f"{axis}rotation" for axis in sequence]
        inside = [offset_line(offset), f"CHANNELS {len(channels)} {' '.join(channels)}"]
        below = [line for child in joints if child.parent is joint for line in describe(child)]
        if not below:
            tip = frame(joint).T @ (TPOSE[joint.bone] + _along(joint.bone) - joint.place) / unit
            below = ["End Site", "{", f"  {offset_line(tip)}", "}"]
        opening = f"{'JOINT' if joint.parent else 'ROOT'} {joint.name}"
        return [opening, "{", *(f"  {line}" for line in inside + below), "}"]

    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Gimbal lock")
        lines = ["HIERARCHY", *describe(joints[0]), "MOTION"]
    lines += [f"Frames: {len(motion.hips)}", f"Frame Time: {motion.dt:.7f}"]
    lines += [" ".join(f"{value:.4f}" for value in row) for row in np.hstack(columns)]
    return "\n".join(lines) + "\n"
