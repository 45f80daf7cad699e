"""An avatar as one of the core's assets. csrc/replicant/avatar.c gives the layout of its notes."""

from __future__ import annotations

import struct

import numpy as np

from rollwalk import _sections
from rollwalk._types import Floats
from rollwalk.avatars import capsules
from rollwalk.avatars.figure import Figure
from rollwalk.avatars.garments import Garment
from rollwalk.avatars.survey import Survey
from rollwalk.clips import matrices
from rollwalk.clips.bones import BONES, SIDES
from rollwalk.enums import BodyPart
from rollwalk.ik.skeleton import HAND_JOINTS, Skeleton

_VERSION = 1
_HAND = np.dtype(
    [
        ("joints", "<f4", (len(HAND_JOINTS), 3)),
        ("given", "<i4", len(HAND_JOINTS)),
        ("rest", "<f4", (len(HAND_JOINTS), 7)),
        ("scale", "<f4"),
    ]
)
_NOTES = np.dtype(
    [
        ("version", "<i4"),
        ("height", "<f4"),
        ("own_height", "<f4"),
        ("eyes", "<f4", 3),
        ("skeleton", "<f4", (len(BONES), 3)),
        ("rest", "<f4", (len(BONES), 7)),
        ("hands", _HAND, len(SIDES)),
        ("capsules", "<f4", (int(BodyPart.frame), 7)),
    ]
)
_GARMENT = struct.Struct("<2i3B?")


def pack(
    figure: Figure, survey: Survey, garments: list[Garment], own_height: float, eyes: Floats
) -> bytes:
    """The asset's block."""
    notes = np.zeros((), _NOTES)
    notes["version"], notes["height"], notes["own_height"] = _VERSION, figure.height, own_height
    notes["eyes"], notes["skeleton"] = eyes, [figure.tpose[bone] for bone in BONES]
    notes["rest"] = [_pose(figure.places[bone], figure.turns[bone]) for bone in BONES]
    notes["capsules"] = capsules.fit_capsules(figure, survey)
    for hand, side, frames in zip(notes["hands"], SIDES, figure.hand_frames, strict=True):
        names, wrist = [f"{side}_{joint}" for joint in HAND_JOINTS], figure.tpose[f"{side}_hand"]
        hand["given"] = [name in figure.tpose for name in names]
        hand["joints"] = [figure.tpose.get(name, wrist) - wrist for name in names]
        hand["rest"], hand["scale"] = frames, capsules.hand_scale(figure, survey, side)
    blocks = (block for it in garments for block in (it.skin, it.texture) if block is not None)
    members = {block: number for number, block in enumerate(dict.fromkeys(blocks))}
    listed = [
        _GARMENT.pack(members[it.skin], members.get(it.texture or b"", -1), *it.color, it.is_head)
        for it in garments
    ]
    return _sections.make_block(
        "bundle",
        notes=np.frombuffer(b"".join([notes.tobytes(), *listed]), "<u4"),
        member_sizes=np.array([len(block) for block in members]),
        members=np.frombuffer(b"".join(members), "<u4"),
    )


def _pose(position: Floats, turn: Floats) -> Floats:
    return np.concatenate([position, matrices.to_quaternions(turn)])


def unpack(data: bytes) -> tuple[float, Skeleton]:
    """From its notes: its own height, and its skeleton at that height."""
    notes = np.frombuffer(data, _NOTES, 1)[0]
    joints = dict(zip(BONES, notes["skeleton"].astype(np.float64), strict=True))
    if np.array_equal(joints["upper_chest"], joints["chest"]):
        del joints["upper_chest"]
    for side, hand in zip(SIDES, notes["hands"], strict=True):
        for joint, offset, is_given in zip(HAND_JOINTS, hand["joints"], hand["given"], strict=True):
            if is_given:
                joints[f"{side}_{joint}"] = joints[f"{side}_hand"] + offset
    height = round(float(notes["own_height"]), 3)
    return height, Skeleton.from_tpose(joints).scaled(height / float(notes["height"]))
