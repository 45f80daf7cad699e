"""Files from real exporters, against an independent reader."""

import functools
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import rollwalk as rw
from benchmarks.score_ik import parse_bvh
from bvh_files import AXES, SIDES

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
pytestmark = pytest.mark.skipif(
    not (DATA / "bvh").exists(), reason="the real BVH files are not in ../shared/data/bvh"
)

LIMB_BONES = ("upper_arm", "lower_arm", "hand", "upper_leg", "lower_leg", "foot")
USUAL = {
    f"{side}_{bone}": side.title() + name
    for side in SIDES
    for bone, name in zip(
        LIMB_BONES, ("Arm", "ForeArm", "Hand", "UpLeg", "Leg", "Foot"), strict=True
    )
} | {"head": "Head"}
DAZ = {
    f"{side}_{bone}": side[0] + name
    for side in SIDES
    for bone, name in zip(
        LIMB_BONES, ("Shldr", "ForeArm", "Hand", "Thigh", "Shin", "Foot"), strict=True
    )
} | {"head": "head"}

# With how many frames at the start belong to the T-pose that was put there.
FILES = {
    "bvh/cmu_cgspeed_35_01": 1,
    "bvh/cmu_daz_10_03": 5,
    "bvh/fair_dab": 0,
    "bvh/rokoko_jesse_dance": 0,
    "mocap/16_15": 3,  # a walk whose left arm starts late
    "mocap/16_17": 1,  # a walk round a corner
    "mocap/16_35": 1,  # a jog
    "mocap/17_03": 1,  # a crouched walk
    "mocap/49_01": 1,  # a walk on a floor that slopes
    "mocap/14_14_1000-1700": 1,  # squats
    "mocap/14_31_0-1150": 1,  # sitting down
}
WALKS = ["bvh/cmu_cgspeed_35_01", "mocap/16_15", "mocap/16_17", "mocap/16_35", "mocap/49_01"]
each_file = pytest.mark.parametrize("file", FILES)
each_height = pytest.mark.parametrize("height", [1.1, 2.0])


@functools.cache
def load(file):
    return rw.Clip.load(DATA / f"{file}.bvh")


@functools.cache
def recorded(file):
    """The joints in rollwalk's axes, in lengths of the performer's leg."""
    positions, _ = parse_bvh((DATA / f"{file}.bvh").read_text())
    axes = AXES["z" if "fair" in file else "y"]
    names = DAZ if "daz" in file else USUAL
    joints = {bone: positions[name][FILES[file] :] @ axes for bone, name in names.items()}
    return in_legs(joints)


def in_legs(joints):
    legs = [[joints[f"{side}_{bone}"][0] for bone in LIMB_BONES[3:]] for side in SIDES]
    leg = np.linalg.norm(np.diff(legs, axis=1), axis=-1).sum() / 2
    return {bone: track / leg for bone, track in joints.items()}


def played(file, height):
    pose = load(file).pose(rw.ik.Skeleton.default(height))
    return pose, in_legs({bone: pose.bone(bone)[:, :3] for bone in pose.skeleton.bones})


def degrees_between(first, second):
    sines = np.linalg.norm(np.cross(first, second), axis=-1)
    return np.degrees(np.arctan2(sines, np.sum(first * second, axis=-1)))


def axis(pose, bone, index):
    return Rotation.from_quat(pose.bone(bone)[:, 3:]).as_matrix()[..., index]


def test_every_exporters_file_is_listed():
    assert {f"bvh/{path.stem}" for path in DATA.glob("bvh/*.bvh")} <= set(FILES)


@each_file
@each_height
def test_limbs_point_as_the_performers_did(file, height):
    truth, (_, ours) = recorded(file), played(file, height)
    for side in SIDES:
        for index in (0, 1, 3, 4):
            start, end = (f"{side}_{bone}" for bone in LIMB_BONES[index : index + 2])
            errors = degrees_between(ours[end] - ours[start], truth[end] - truth[start])
            # Legs give way a little, to put this body's feet where the performer's were.
            assert errors.mean() < (5 if "leg" in start else 0.01), start
            assert errors.max() < (15 if "leg" in start else 0.1), start


@each_file
def test_the_trunk_leans_as_the_performers_did(file):
    def trunk(joints):
        return joints["head"] - (joints["left_upper_leg"] + joints["right_upper_leg"]) / 2

    ours = trunk(played(file, 1.75)[1])
    assert degrees_between(ours, trunk(recorded(file))).max() < 10
    assert np.median(degrees_between(ours, np.array([0, 0, 1]))) < 35


@each_file
def test_no_limb_is_twisted(file):
    """Knees bend backwards and elbows forwards, and hands and feet stay near their limbs."""
    pose, joints = played(file, 1.75)
    for side, sign in SIDES.items():
        for bones, hinge, way in ((LIMB_BONES[:3], 2, -sign), (LIMB_BONES[3:], 1, 1)):
            top, middle, end = (f"{side}_{bone}" for bone in bones)
            upper, lower = joints[middle] - joints[top], joints[end] - joints[middle]
            bent = degrees_between(upper, lower) > 25
            errors = degrees_between(np.cross(upper, lower), way * axis(pose, top, hinge))
            assert np.median(errors[bent]) < 40 if bent.any() else end.endswith("hand"), top
            assert np.median(degrees_between(axis(pose, middle, 1), axis(pose, end, 1))) < 60, end


@pytest.mark.parametrize("file", WALKS)
def test_walkers_face_the_way_they_go(file):
    pose, joints = played(file, 1.75)
    travel = joints["hips"][60:] - joints["hips"][:-60]
    for bone in ("hips", "chest", "head", "left_foot", "right_foot"):
        facing = np.cross(axis(pose, bone, 1)[30:-30], (0, 0, 1))
        assert np.median(degrees_between(facing, travel * (1, 1, 0))) < 20, bone


@each_file
@each_height
def test_feet_reach_the_floor_every_second_and_stay_out_of_it(file, height):
    pose, _ = played(file, height)
    rows = [pose.skeleton.index(f"{side}_{bone}") for side in SIDES for bone in ("foot", "toes")]
    soles = (pose.positions[:, rows, 2] - pose.skeleton.joints[rows, 2]).min(axis=1) * 1.75 / height
    seconds = np.lib.stride_tricks.sliding_window_view(soles, round(1 / load(file).dt))
    assert soles.min() > -0.01
    assert seconds.min(axis=1).max() < 0.015


@each_file
@each_height
def test_feet_skate_no_more_than_the_performers(file, height):
    truth, (_, ours) = recorded(file), played(file, height)
    step = round(0.1 / load(file).dt)
    for foot in ("left_foot", "right_foot"):
        real, mine = (
            np.linalg.norm((joints[foot][step:] - joints[foot][:-step])[:, :2], axis=1) / 0.1
            for joints in (truth, ours)
        )
        planted = real <= np.percentile(real, 25)
        assert mine[planted].mean() < real[planted].mean() + 0.03  # legs a second


@each_file
def test_the_body_shakes_little_more_than_the_performers(file):
    truth, (_, ours) = recorded(file), played(file, 1.75)
    real, mine = (
        np.mean([np.linalg.norm(np.diff(joints[bone], 3, axis=0), axis=1) for bone in truth])
        for joints in (truth, ours)
    )
    assert mine < 1.5 * real


def test_feet_on_the_rung_of_a_high_stool_stay_there():
    pose = load("mocap/14_27_0-1400").pose(rw.ik.Skeleton.default(), time=[0, 6])
    standing, seated = pose.bone("left_foot")[:, 2]
    assert standing < 0.12 < 0.3 < seated


@each_file
def test_a_saved_clip_loads_as_it_was(file, tmp_path):
    clip = load(file).trimmed(0, 1)
    clip.save(tmp_path / "again.bvh")
    again = rw.Clip.load(tmp_path / "again.bvh")
    np.testing.assert_allclose(again.pose().positions, clip.pose().positions, atol=0.001)
