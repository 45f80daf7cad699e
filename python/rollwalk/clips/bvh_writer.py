"""Writes poses as BVH: Y up, facing +Z, in centimetres, with MotionBuilder's names."""

import io

import numpy as np

from rollwalk._files import FilePath, checked_path, write_bytes
from rollwalk._types import Floats
from rollwalk.clips import matrices
from rollwalk.clips.bones import ARM, LEG, SIDES, TRUNK, Tracks, parent_among, sided
from rollwalk.clips.bvh_reader import Bvh

# The file's directions for forward, left and up, as columns; and metres to its unit.
AXES = np.array([[0.0, 1.0, 0.0], [0.0, 0.0, 1.0], [1.0, 0.0, 0.0]])
UNIT = 0.01

_LIMB_NAMES = ("Shoulder", "Arm", "ForeArm", "Hand", "UpLeg", "Leg", "Foot", "ToeBase")
_NAMES = dict(zip(TRUNK, ("Hips", "Spine", "Spine1", "Spine2", "Neck", "Head"), strict=True)) | {
    bone: side.title() + name
    for side in SIDES
    for bone, name in zip(sided(side, ARM + LEG), _LIMB_NAMES, strict=True)
}

# A skeleton has no joints at its tips, so their lengths are set by the shin's.
_HEAD_TIP, _HAND_TIP, _FOOT_TIP, _TOE_TIP = 0.4321, 0.4, 0.45, 0.15


def write_bvh(path: FilePath, tracks: Tracks, frame_time: float) -> None:
    """Writes the hips' position and every bone's rotation."""
    file = checked_path(path, "BVH")
    order: list[str] = []
    lines = ["HIERARCHY", *_joint_lines(tracks.tpose, "hips", order), "MOTION"]
    columns = [tracks.positions["hips"] @ AXES.T / UNIT]
    for bone in order:
        local = tracks.rotations[bone]
        if bone != "hips":
            local = matrices.inverse(tracks.rotations[parent_among(bone, tracks.tpose)]) @ local
        columns.append(np.degrees(_euler_angles(AXES @ local @ AXES.T)))
    lines += [f"Frames: {len(columns[0])}", f"Frame Time: {frame_time:.9f}", ""]
    motion = io.BytesIO()
    np.savetxt(motion, np.hstack(columns).round(4) + 0.0, fmt="%.4f")
    write_bytes(file, "\n".join(lines).encode() + motion.getvalue())


def wrote(bvh: Bvh) -> bool:
    """Whether a file came from here, so that nothing about it need be guessed.

    BVH has no place for a comment. The names and the length of the head's tip serve instead.
    """
    joints = {joint.name: joint for joint in bvh.joints()}
    if not {"Head", "LeftFoot"} <= set(joints) <= set(_NAMES.values()):
        return False
    expected = AXES @ matrices.UP * _HEAD_TIP * matrices.length(joints["LeftFoot"].offset)
    tips = [child.offset for child in joints["Head"].children]
    return len(tips) == 1 and bool(np.abs(tips[0] - expected).max() < 1e-5)


def _offset_line(offset: Floats) -> str:
    return "\tOFFSET " + " ".join(f"{value + 0.0:.6f}" for value in AXES @ offset / UNIT)


def _tip(tpose: dict[str, Floats], bone: str) -> Floats:
    shin = float(matrices.length(tpose["left_foot"] - tpose["left_lower_leg"]))
    if bone == "head":
        return np.array([0, 0, _HEAD_TIP * shin])
    if bone.endswith("hand"):
        return np.array([0, SIDES[bone.partition("_")[0]] * _HAND_TIP * shin, 0])
    return np.array([(_TOE_TIP if bone.endswith("toes") else _FOOT_TIP) * shin, 0, -tpose[bone][2]])


def _joint_lines(tpose: dict[str, Floats], bone: str, order: list[str]) -> list[str]:
    """A joint and all below it. It adds them to `order`, which is that of the channels."""
    order.append(bone)
    channels = "Zrotation Xrotation Yrotation"
    if bone == "hips":
        # Some readers add the root's offset to its position, and some do not. Zero suits both.
        opening, offset = "ROOT", np.zeros(3)
        channels = f"6 Xposition Yposition Zposition {channels}"
    else:
        opening, offset = "JOINT", tpose[bone] - tpose[parent_among(bone, tpose)]
        channels = f"3 {channels}"
    children = [child for child in tpose if child != "hips" and parent_among(child, tpose) == bone]
    below = [line for child in children for line in _joint_lines(tpose, child, order)]
    below = below or ["End Site", "{", _offset_line(_tip(tpose, bone)), "}"]
    own = [f"{opening} {_NAMES[bone]}", "{", _offset_line(offset), f"\tCHANNELS {channels}"]
    return [*own, *(f"\t{line}" for line in below), "}"]


def _euler_angles(rotations: Floats) -> Floats:
    """Angles (frames, 3) about Z, X and Y that stay close from each frame to the next.

    Editors interpolate the angles themselves, so a jump of a whole or half turn would show.
    """
    level = np.hypot(rotations[:, 0, 1], rotations[:, 1, 1])
    z = np.arctan2(-rotations[:, 0, 1], rotations[:, 1, 1])
    # In gimbal lock any angle about Z will do, so the last one is kept.
    z = z[np.maximum.accumulate(np.where(level > 1e-5, np.arange(len(z)), 0))]
    # Half a turn more about Z gives the same rotation's other set of angles. Take the nearer.
    z = np.unwrap(z, period=np.pi)
    rest = matrices.about(2, -z) @ rotations
    x, y = np.arctan2(rest[:, 2, 1], rest[:, 1, 1]), np.arctan2(rest[:, 0, 2], rest[:, 0, 0])
    return np.column_stack([z, np.unwrap(x), np.unwrap(y)])
