"""Turns a BVH file's joints into tracks of rollwalk's bones."""

import dataclasses
from collections.abc import Mapping

import numpy as np

from rollwalk._types import Floats
from rollwalk.clips import bvh_writer, calibration, conventions, grounding, matrices, naming
from rollwalk.clips.bones import (
    BONES,
    LEG,
    LIMB_AXES,
    NEXT,
    SIDES,
    Tracks,
    leg_length,
    parent_among,
    sided,
)
from rollwalk.clips.bvh_reader import Bvh, Joint
from rollwalk.clips.kinematics import Figure
from rollwalk.clips.matrices import UP, inverse, length, rotate

# In legs. BVH does not say how far the sole is below the joints.
_TOE_HEIGHT = 0.03


@dataclasses.dataclass(frozen=True)
class Overrides:
    """What the user knows better than detection does. `Clip.load` describes each."""

    joints: Mapping[str, str]
    up: Floats | None
    forward: Floats | None
    unit: float | None
    floor: float | None


def import_tracks(bvh: Bvh, overrides: Overrides) -> Tracks:
    """Returns the file's motion in metres, without any calibration frame."""
    joints = naming.find_bones(bvh, overrides.joints)
    rest = Figure(bvh, at_rest=True)
    leg = _measure_legs(bvh, rest, joints)
    own = bvh_writer.wrote(bvh)
    skipped = 0 if own else conventions.count_calibration_frames(bvh, joints, leg)
    figure = Figure(bvh, slice(skipped, None))
    reference = Figure(bvh, slice(1)) if skipped else rest
    stance = bvh_writer.AXES if own else calibration.standing_axes(reference, joints)

    up = overrides.up
    if up is None:
        up = bvh_writer.AXES[:, 2] if own else conventions.find_up(figure, joints, stance)
    axes = _file_axes(bvh, up, overrides.forward, stance)
    if own:
        tpose = _own_tpose(rest, joints)
        bases = dict.fromkeys(joints, bvh_writer.AXES)
    else:
        conventions.check_handedness(bvh, figure, joints)
        if stance is None:
            reference, bases = figure, calibration.bases_from_motion(figure, joints)
        else:
            bases = calibration.bases_from_stance(reference, joints, stance)
        calibration.level_feet(figure, joints, bases, up, leg)
        tpose = _tpose(reference, joints, bases, leg)

    unit = overrides.unit or (bvh_writer.UNIT if own else conventions.metres_per_unit(leg))
    floor = (overrides.floor or 0.0) * UP
    tracks = Tracks(
        {bone: joint * unit for bone, joint in tpose.items()},
        {bone: (figure.position(joints[bone]) @ axes - floor) * unit for bone in tpose},
        {bone: axes.T @ _turns(figure, joints, bases, bone) for bone in tpose},
    )
    _follow_chords(tracks)
    if not own and overrides.floor is None:
        grounding.stand_on_floor(tracks, bvh.frame_time)
    return tracks


def _measure_legs(bvh: Bvh, rest: Figure, joints: dict[str, Joint]) -> float:
    points = {bone: rest.position(joint) for bone, joint in joints.items()}
    leg = leg_length(points)
    for bone in LIMB_AXES:
        if not length(points[NEXT[bone]] - points[bone])[0] > max(0.02 * leg, 1e-9):
            end = joints[NEXT[bone]]
            bvh.fail(
                end, f"{bone} has next to no length, from {joints[bone].name!r} to {end.name!r}"
            )
    return leg


def _file_axes(bvh: Bvh, up: Floats, forward: Floats | None, stance: Floats | None) -> Floats:
    """The file's directions for forward, left and up, as columns."""
    if forward is None:
        forward = conventions.find_forward(up, stance)
    if forward @ up != 0:
        name = "xyz"[int(np.argmax(np.abs(up)))]
        raise ValueError(f"forward must not lie along {name}, which is up in {bvh.file}")
    return np.stack([forward, matrices.cross(up, forward), up], axis=-1)


def _turns(figure: Figure, joints: dict[str, Joint], bases: dict[str, Floats], bone: str) -> Floats:
    return figure.rotation(calibration.turning_joint(joints, bone)) @ bases[bone]


def _own_tpose(rest: Figure, joints: dict[str, Joint]) -> dict[str, Floats]:
    """In a file that rollwalk wrote, the rest pose is exact and each leg ends on the floor."""
    hips = rest.position(joints["hips"])[0] @ bvh_writer.AXES
    sole = rest.position(joints["left_foot"].descendants()[-1])[0] @ bvh_writer.AXES
    origin = np.array([hips[0], hips[1], sole[2]])
    return {b: rest.position(joints[b])[0] @ bvh_writer.AXES - origin for b in BONES if b in joints}


def _tpose(
    reference: Figure, joints: dict[str, Joint], bases: dict[str, Floats], leg: float
) -> dict[str, Floats]:
    tpose = {"hips": np.zeros(3)}
    for bone in (bone for bone in BONES[1:] if bone in joints):
        parent = parent_among(bone, tpose)
        spans = reference.span(joints[parent], joints[bone])
        offset = np.median(rotate(inverse(_turns(reference, joints, bases, parent)), spans), axis=0)
        if parent in LIMB_AXES:
            offset = LIMB_AXES[parent] * np.median(length(spans))
        tpose[bone] = tpose[parent] + offset
    # Captured legs differ in length by a centimetre or so, yet both reach the floor.
    ankles = {side: tpose[f"{side}_foot"][2] for side in SIDES}
    level = sum(ankles.values()) / 2
    for side in SIDES:
        for bone in (bone for bone in sided(side, LEG) if bone in tpose):
            tpose[bone] = tpose[bone] + (level - ankles[side]) * UP
    lowest = min(joint[2] for joint in tpose.values())
    floor = lowest - _TOE_HEIGHT * leg * (1 if "left_toes" in tpose else 3)
    return {bone: joint - floor * UP for bone, joint in tpose.items()}


def _follow_chords(tracks: Tracks) -> None:
    """Points each bone at the next, whatever twist joints or extra vertebrae lie between them."""
    shortest = 0.02 * leg_length(tracks.tpose)
    for bone, end in NEXT.items():
        if bone == "hips" or bone not in tracks.tpose or end not in tracks.tpose:
            continue
        rest, turns = tracks.tpose[end] - tracks.tpose[bone], tracks.rotations[bone]
        if length(rest) > shortest:
            chords = tracks.positions[end] - tracks.positions[bone]
            tracks.rotations[bone] = matrices.between(turns @ rest, chords) @ turns
