"""One walk, written as different exporters would write it, always plays as that walk."""

import codecs
import gzip
import re

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import rollwalk as rw
from bvh_files import AXES, BONES, SCHEMES, TPOSE, Motion, about, export, posed, walk

WALK = walk()
TEXT = export(WALK)
SKELETON = rw.ik.Skeleton.from_tpose(TPOSE)
LIMBS = [bone for bone in BONES if bone.endswith(("arm", "hand", "leg", "foot"))]


@pytest.fixture
def load(tmp_path):
    def load(content, **options):
        path = tmp_path / "walk.bvh"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return rw.Clip.load(path, **options)

    return load


def assert_plays(clip, motion=WALK, metres=0.004, degrees=0.5, bones=BONES):
    pose, positions = clip.pose(SKELETON), motion.positions
    assert len(clip) == len(motion.hips)
    assert clip.dt == pytest.approx(motion.dt, rel=1e-3)
    for bone in bones:
        played = pose.bone(bone)
        error = Rotation.from_quat(played[:, 3:]).inv() * Rotation.from_matrix(
            motion.rotations[bone]
        )
        assert np.degrees(error.magnitude().max()) < degrees, bone
        assert np.abs(played[:, :3] - positions[bone]).max() < metres, bone


@pytest.mark.parametrize("order", ["XYZ", "XZY", "YXZ", "YZX", "ZXY", "ZYX", "mixed"])
def test_rotation_orders(load, order):
    assert_plays(load(export(WALK, order=order)))


@pytest.mark.parametrize("rest", ["T", "A", "hanging"])
@pytest.mark.parametrize("up", AXES)
def test_up_axes_and_rest_poses(load, up, rest):
    assert_plays(load(export(WALK, up=up, rest=rest)))


@pytest.mark.parametrize("rest", "xyz")
@pytest.mark.parametrize("up", "yz")
def test_a_rig_whose_bones_all_lie_along_one_axis(load, up, rest):
    assert_plays(load(export(WALK, up=up, rest=rest)))


@pytest.mark.parametrize(("built", "up"), ["yz", "zy"])
def test_a_root_that_is_turned_to_change_the_up_axis(load, built, up):
    assert_plays(load(export(WALK, up=up, built=built)))


@pytest.mark.parametrize("unit", [1, 0.1, 0.01, 0.001, 0.0254, 0.3048, 0.0254 / 0.45])
def test_usual_units_give_the_performers_true_size(load, unit):
    clip = load(export(WALK, unit=unit))
    assert_plays(clip)
    np.testing.assert_allclose(clip.skeleton.joints, SKELETON.joints, atol=0.002)


def test_any_other_unit_plays_the_same_and_can_be_named(load):
    text = export(WALK, unit=0.0017)
    assert_plays(load(text))
    np.testing.assert_allclose(load(text, unit=0.0017).skeleton.joints, SKELETON.joints, atol=0.002)


@pytest.mark.parametrize("rate", [10, 24, 29.97, 60, 100, 120, 240])
def test_rates(load, rate):
    assert_plays(load(export(walk(rate))), walk(rate))


@pytest.mark.parametrize("rest", ["T", "A", "x"])
@pytest.mark.parametrize("names", SCHEMES)
def test_naming_schemes(load, names, rest):
    assert_plays(load(export(WALK, names, rest=rest)), bones=["hips", "head", *LIMBS])


@pytest.mark.parametrize("positions", ["replace", "add"])
def test_position_channels_on_every_joint(load, positions):
    assert_plays(load(export(WALK, positions=positions)))


def test_unknown_names_can_be_given(load):
    text = TEXT.replace("LeftHand", "左手首").replace("Head", "noggin")
    assert_plays(load(text, joints={"left_hand": "左手首", "head": "mixamorig:noggin"}))


def test_the_axes_can_be_given(load):
    turn = about("z", -np.pi / 2)  # The walker's left becomes +X.
    rotations = {bone: turn @ rotation for bone, rotation in WALK.rotations.items()}
    assert_plays(load(TEXT, up="+Y", forward="x"), Motion(WALK.dt, WALK.hips @ turn.T, rotations))


@pytest.mark.parametrize("rest", ["T", "x"])
@pytest.mark.parametrize("frames", [1, 2])
def test_a_t_pose_put_before_the_motion_is_left_out(load, rest, frames):
    motion, tpose = walk(60), posed(frames)
    rotations = {b: np.concatenate([tpose.rotations[b], motion.rotations[b]]) for b in BONES}
    if frames == 2:  # Only one arm lags.
        for bone in (bone for bone in BONES if not re.match("left_.*(arm|hand)", bone)):
            rotations[bone][1] = motion.rotations[bone][0]
    whole = Motion(motion.dt, np.concatenate([motion.hips[[0] * frames], motion.hips]), rotations)
    assert_plays(load(export(whole, rest=rest)), motion)


@pytest.mark.parametrize(("frames", "dt"), [(30, 1 / 30), (2, 1.0), (1, 0.1)])
def test_a_t_pose_that_is_part_of_the_motion_is_kept(load, frames, dt):
    motion = posed(frames, dt, left_upper_arm=about("x", np.linspace(0, -1.2, frames)))
    assert_plays(load(export(motion)), motion)


def in_motion(change):
    header, numbers = re.split(r"(?<=Frame Time: 0.0333333\n)", TEXT)
    return header + change(numbers)


SPELLINGS = {
    "crlf": TEXT.replace("\n", "\r\n"),
    "cr": TEXT.replace("\n", "\r"),
    "crlf twice over": TEXT.replace("\n", "\r\r\n"),
    "tabs": TEXT.replace(" ", "\t"),
    "byte-order mark": codecs.BOM_UTF8 + TEXT.encode(),
    "all of those": codecs.BOM_UTF8 + TEXT.replace(" ", "\t").replace("\n", "\t\r\n").encode(),
    "utf-16": TEXT.encode("utf-16"),
    "utf-16 big-endian": codecs.BOM_UTF16_BE + TEXT.encode("utf-16-be"),
    "utf-16 without a mark": TEXT.encode("utf-16-le"),
    "utf-32": TEXT.encode("utf-32"),
    "latin-1": TEXT.replace("mixamorig", "Zoë").encode("latin-1"),
    "gzip": gzip.compress(TEXT.encode()),
    "gzipped utf-16": gzip.compress(TEXT.encode("utf-16")),
    "no last newline": TEXT.rstrip(),
    "blank lines": "\n\n" + TEXT.replace("\n", "\n \n"),
    "comments": "# made by hand\n" + TEXT.replace("MOTION", "// the take\nMOTION"),
    "padding": TEXT + "\x1a\0\0\0",
    "lower case": TEXT.lower(),
    "upper case": TEXT.upper(),
    "braces on the same line": re.sub(r"\n *\{", " {", TEXT),
    "no space after colons": TEXT.replace(": ", ":"),
    "space before colons": TEXT.replace(": ", " : "),
    "decimal commas": TEXT.replace(".", ","),
    "exponents": in_motion(lambda text: re.sub(r"\S+", lambda n: f"{float(n[0]):+.8E}", text)),
    "wrapped frames": in_motion(lambda text: re.sub(r"((?:\S+ ){20})", "\\1\n", text)),
    "too low a count": TEXT.replace("Frames: 61", "Frames: 60"),
    "a count of zero": TEXT.replace("Frames: 61", "Frames: 0"),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_spellings_give_the_very_same_clip(load, spelling):
    assert load(SPELLINGS[spelling]) == load(TEXT)


def lowest_toes(clip, skeleton=SKELETON):
    pose = clip.pose(skeleton)
    rest = skeleton.joints[skeleton.index("left_toes"), 2]
    return np.minimum(pose.bone("left_toes")[:, 2], pose.bone("right_toes")[:, 2]) - rest


def raised(motion, heights):
    return Motion(motion.dt, motion.hips + np.multiply.outer(heights, (0, 0, 1)), motion.rotations)


@pytest.mark.parametrize("height", [-0.98, 0.3, 5])
@pytest.mark.parametrize("up", "yz")
def test_the_floor_is_found_wherever_it_is(load, height, up):
    assert_plays(load(export(raised(WALK, height), up=up)))


def test_a_floor_that_drifts_is_followed_unless_it_is_given(load):
    motion, time = walk(seconds=6), np.arange(181) / 30
    drifting = raised(motion, 0.005 * time + 0.1 * ((time > 2) & (time < 4)))
    assert_plays(load(export(drifting)), motion, metres=0.01, degrees=3)
    assert_plays(load(export(drifting), floor=0), drifting)
    assert_plays(load(export(drifting), floor=-50), raised(drifting, 0.5))


@pytest.mark.parametrize("start", [-0.3, 1.0, 2.7])
def test_a_jump_stays_a_jump_even_at_an_end_of_the_clip(load, start):
    time = np.arange(91) / 30 - start
    jump = raised(posed(91), np.maximum(0.5 * 9.81 * time * (0.5 - time), 0) / 2)
    assert_plays(load(export(jump)), jump)


def test_stairs_stay_stairs(load):
    climb = raised(posed(150), 0.17 * np.floor(np.arange(150) / 30))
    assert_plays(load(export(climb)), climb)


@pytest.mark.parametrize("names", ["mixamo", "poser"])
def test_tiptoes_stay_on_the_floor_on_another_foot(load, names):
    pitch = about("y", np.clip(np.arange(120) / 30 - 1, 0, 0.7))
    foot = TPOSE["left_toes"] - TPOSE["left_foot"]
    motion = posed(120, hips=TPOSE["hips"] + foot - pitch @ foot, left_foot=pitch, right_foot=pitch)
    assert np.abs(lowest_toes(load(export(motion, names)), rw.ik.Skeleton.default())).max() < 0.01


def test_someone_lying_down_with_legs_raised_lies_on_the_floor(load):
    legs = dict.fromkeys(["left_upper_leg", "right_upper_leg"], about("y", -0.5))
    motion = posed(40, hips=(0, 0, 0.1), pelvis=about("y", -np.pi / 2), **legs)
    assert_plays(load(export(motion)), motion, metres=0.03)


def test_a_handstand_stands_on_its_hands(load):
    arms = {"left_upper_arm": about("x", 1.5), "right_upper_arm": about("x", -1.5)}
    motion = posed(40, hips=(0, 0, 1.04), pelvis=about("y", 3.1), **arms)
    assert_plays(load(export(motion)), motion, metres=0.03)
