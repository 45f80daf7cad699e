"""Playing clips on other bodies, the built-in gestures, and saving."""

import errno
import gzip
import os
import pickle

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import rollwalk as rw
from benchmarks.score_ik import parse_bvh
from bvh_files import AXES, BONES, SIDES, TPOSE, about, posed, walk

PERFORMER = rw.ik.Skeleton.from_tpose(TPOSE)
DEFAULT = rw.ik.Skeleton.default()


def pose_of(motion):
    turns = [Rotation.from_matrix(motion.rotations[bone]).as_quat() for bone in BONES]
    return rw.ik.Pose.from_rotations(PERFORMER, motion.hips, np.stack(turns, axis=1))


def rebuilt(without=(), **joints):
    """The default skeleton with other joints on its left side, mirrored to the right."""
    table = dict(zip(DEFAULT.bones, DEFAULT.joints, strict=True))
    for side, sign in SIDES.items():
        table |= {f"{side}_{bone}": np.multiply(at, (1, sign, 1)) for bone, at in joints.items()}
    return rw.ik.Skeleton.from_tpose({b: at for b, at in table.items() if not b.endswith(without)})


def leg_of(skeleton):
    joints = skeleton.joints[
        [skeleton.index(f"left_{b}") for b in ("upper_leg", "lower_leg", "foot")]
    ]
    return np.linalg.norm(np.diff(joints, axis=0), axis=1).sum()


POSES = pose_of(walk(60))
WALK = rw.Clip.from_pose(POSES, 1 / 60, name="walk")
BODIES = {
    "child": rw.ik.Skeleton.default(1.0),
    "giant": rw.ik.Skeleton.default(2.3),
    "long shins": rebuilt(lower_leg=(0.02, 0.09, 0.6)),
    "wide hips": rebuilt(upper_leg=(0, 0.16, 0.88)),
    "fewest bones": rebuilt(without=("toes", "upper_chest")),
}
each_body = pytest.mark.parametrize("skeleton", BODIES.values(), ids=BODIES)


def test_a_clip_gives_back_the_poses_that_it_was_made_from():
    assert (len(WALK), WALK.duration, WALK.loop) == (121, pytest.approx(2), False)
    np.testing.assert_allclose(WALK.pose().positions, POSES.positions, atol=1e-5)
    assert repr(WALK) == "<Clip 'walk': 121 frames, 2.00 s>"


def test_times_between_frames_are_interpolated_and_the_ends_hold():
    finer = pose_of(walk(240))
    np.testing.assert_allclose(
        WALK.pose(time=np.arange(481) / 240).positions, finer.positions, atol=0.003
    )
    beyond = WALK.pose(time=[[-5, 99]])
    assert beyond.shape == (1, 2)
    np.testing.assert_allclose(beyond.positions[0], POSES.positions[[0, -1]], atol=1e-5)


@each_body
def test_on_another_body_planted_feet_stay_put_and_strides_follow_the_leg(skeleton):
    pose = WALK.pose(skeleton)
    for foot in ("left_foot", "right_foot"):
        planted = np.linalg.norm(np.diff(POSES.bone(foot)[:, :3], axis=0), axis=1) < 1e-5
        assert planted.mean() > 0.5
        track = pose.bone(foot)[:, :3]
        assert np.linalg.norm(np.diff(track, axis=0), axis=1)[planted].max() * 60 < 0.005
        assert (
            np.abs(track[1:][planted, 2] - skeleton.joints[skeleton.index(foot), 2]).max() < 0.001
        )
    travel = np.linalg.norm(pose.positions[-1, 0] - pose.positions[0, 0])
    assert travel == pytest.approx(1.6 * leg_of(skeleton) / leg_of(PERFORMER), rel=1e-3)


@each_body
def test_bones_keep_their_lengths(skeleton):
    def lengths(joints):
        return np.linalg.norm(joints[..., 1:, :] - joints[..., skeleton.parents[1:], :], axis=-1)

    played = WALK.looped().pose(skeleton, np.linspace(0, 5, 77))
    assert np.abs(lengths(played.positions) - lengths(skeleton.joints)).max() < 1e-5


def test_a_loop_carries_on_from_where_each_lap_ends():
    lap = WALK.trimmed(0, 1).looped()
    later = pose_of(walk(60, seconds=5))
    np.testing.assert_allclose(
        lap.pose(time=np.arange(301) / 60).positions, later.positions, atol=0.01
    )
    before, start, after = lap.pose(time=[-100, 0, 100]).positions[:, 0]
    np.testing.assert_allclose(after - start, start - before, atol=1e-3)
    assert np.linalg.norm(after - start) == pytest.approx(80, rel=0.01)


def test_a_loop_whose_ends_differ_does_not_jump():
    def fastest(clip, seconds):
        positions = clip.pose(time=np.arange(0, seconds, 0.002)).positions
        return np.linalg.norm(np.diff(positions, axis=0), axis=-1).max()

    assert fastest(WALK.trimmed(0, 1.4).looped(), 3) < 2 * fastest(WALK, 2)


def test_a_pirouette_turns_the_whole_way_round():
    spin = pose_of(posed(121, pelvis=about("z", np.linspace(0, 4 * np.pi, 121))))
    played = rw.Clip.from_pose(spin, 1 / 60).pose()
    np.testing.assert_allclose(played.positions, spin.positions, atol=1e-4)


def test_trimming_keeps_the_frames_between_two_times():
    part = WALK.trimmed(0.5, 1.25)
    np.testing.assert_allclose(part.pose().positions, POSES.positions[30:76], atol=1e-5)
    assert (len(WALK.trimmed(2)), WALK.trimmed(2).duration) == (1, WALK.dt)


def test_a_clip_is_a_value():
    assert pickle.loads(pickle.dumps(WALK)) == WALK == rw.Clip(bytes(WALK), "walk", PERFORMER)
    assert len({WALK, WALK.looped(), WALK.looped().looped(False)}) == 2


@pytest.mark.parametrize("name", rw.Clip.BUILTINS)
def test_gestures_start_and_end_at_ease_and_keep_their_feet_still(name):
    clip = rw.Clip.builtin(name)
    pose = clip.pose()
    speeds = np.linalg.norm(np.diff(pose.positions, axis=0), axis=-1) / clip.dt
    np.testing.assert_allclose(pose.positions[0], pose.positions[-1], atol=1e-5)
    assert pose[0].bone("left_hand")[2] < pose[0].bone("hips")[2]
    assert speeds[[0, -1]].max() < 0.3
    assert speeds.max() < 4
    assert speeds[:, [DEFAULT.index("left_toes"), DEFAULT.index("right_toes")]].max() < 0.001


def point_on(name, bone, offset=(0, 0, 0)):
    track = rw.Clip.builtin(name).pose().bone(bone)
    return track[:, :3] + Rotation.from_quat(track[:, 3:]).apply(offset)


def test_gestures_do_what_they_are_called():
    palms = [point_on("clap", f"{side}_hand", (0, 0.09 * sign, 0)) for side, sign in SIDES.items()]
    assert 0.02 < (palms[0] - palms[1])[:, 1].min() < 0.06  # two hands' thickness
    waving = point_on("wave", "right_hand")[40:-40]
    assert waving[:, 2].min() > 1.5
    assert np.ptp(waving[:, 1]) > 0.15
    assert point_on("point", "right_hand")[:, 0].max() > 0.55
    assert point_on("bow", "head")[:, 0].max() > 0.2
    assert np.ptp(point_on("shrug", "left_upper_arm")[:, 2]) > 0.04
    for name, along, across in (("nod", 2, 1), ("shake_head", 1, 2)):
        nose = np.ptp(point_on(name, "head", (0.1, 0, 0)), axis=0)
        assert nose[along] > 0.04 > 0.001 > nose[across]


def solved(skeleton):
    """A body that turns right round as it ducks and waves, away from the origin."""
    angles = np.linspace(0, 7, 90)
    facing = Rotation.from_matrix(about("z", angles))
    scale = skeleton.joints[skeleton.index("head"), 2] / 1.57

    def target(x, y, z):
        place = facing.apply(np.column_stack(np.broadcast_arrays(x, y, z))) * scale
        return np.hstack([place + np.array([3, -2, 0]), facing.as_quat()])

    return rw.ik.solve(
        skeleton,
        head=target(0, 0, 1.45 + 0.1 * np.cos(angles)),
        left_hand=target(0.3, 0.3, 1.2 + 0.4 * np.sin(angles)),
        right_hand=target(0.3 * np.cos(angles), -0.4, 1.0),
    )


@each_body
def test_another_reader_finds_saved_poses_where_they_were(skeleton, tmp_path):
    poses = solved(skeleton)
    poses.save_bvh(tmp_path / "solved.bvh", dt=0.02)
    text = (tmp_path / "solved.bvh").read_text()
    assert "Frames: 90\nFrame Time: 0.02000" in text
    positions, rotations = parse_bvh(text)
    assert len(positions) == len(skeleton.bones)
    names = {"hips": "Hips", "head": "Head", "left_hand": "LeftHand", "right_foot": "RightFoot"}
    for bone, name in (names | {"right_lower_arm": "RightForeArm"}).items():
        np.testing.assert_allclose(
            positions[name] @ AXES["y"] / 100, poses.bone(bone)[:, :3], atol=1e-4
        )
        turns = Rotation.from_quat(poses.bone(bone)[:, 3:]).as_matrix()
        np.testing.assert_allclose(AXES["y"].T @ rotations[name] @ AXES["y"], turns, atol=1e-4)


@each_body
def test_saved_poses_load_as_they_were(skeleton, tmp_path):
    poses = solved(skeleton)
    poses.save_bvh(tmp_path / "solved.bvh.gz", dt=0.02)
    assert gzip.decompress((tmp_path / "solved.bvh.gz").read_bytes()).startswith(b"HIERARCHY")
    clip = rw.Clip.load(tmp_path / "solved.bvh.gz")
    assert (clip.name, clip.dt, clip.skeleton.bones) == ("solved", 0.02, skeleton.bones)
    np.testing.assert_allclose(clip.skeleton.joints, skeleton.joints, atol=1e-5)
    np.testing.assert_allclose(clip.pose().positions, poses.positions, atol=1e-4)
    assert np.abs(np.sum(clip.pose().rotations * poses.rotations, axis=-1)).min() > 1 - 1e-6


def test_a_single_pose_in_mid_air_loads_as_it_was(tmp_path):
    pose = pose_of(posed(1, hips=(0, 0, 3), pelvis=about("x", 2.0)))[0]
    pose.save_bvh(tmp_path / "falling.bvh")
    np.testing.assert_allclose(
        rw.Clip.load(tmp_path / "falling.bvh").pose()[0].positions, pose.positions, atol=1e-4
    )


@pytest.mark.parametrize("axis", "xyz")
def test_saved_angles_never_jump_even_through_gimbal_lock(axis, tmp_path):
    poses = pose_of(posed(145, pelvis=about(axis, np.radians(5 * np.arange(145)))))
    poses.save_bvh(tmp_path / "tumble.bvh")
    text = (tmp_path / "tumble.bvh").read_text()
    assert np.abs(np.diff(np.loadtxt(text.splitlines()[-145:]), axis=0)).max() < 5.1
    np.testing.assert_allclose(
        parse_bvh(text)[0]["LeftHand"] @ AXES["y"] / 100, poses.bone("left_hand")[:, :3], atol=1e-4
    )


def test_a_save_that_fails_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    path = tmp_path / "take.bvh"
    path.write_text("precious")
    broken = pose_of(walk())
    broken.rotations[7, 5] = np.nan
    with pytest.raises(ValueError, match="head in pose 7"):
        broken.save_bvh(path)
    with pytest.raises(FileNotFoundError, match=r"absent/take\.bvh"):
        POSES.save_bvh(tmp_path / "absent" / "take.bvh")

    def disk_is_full(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", disk_is_full)
    with pytest.raises(OSError, match=r"No space.*take\.bvh"):
        POSES.save_bvh(path)
    assert path.read_text() == "precious"
    assert list(tmp_path.iterdir()) == [path]


def test_saving_over_a_file_keeps_links_to_it_and_its_permissions(tmp_path):
    path, link = tmp_path / "take.bvh", tmp_path / "latest.bvh"
    path.touch(0o600)
    link.symlink_to(path)
    WALK.save(link, BODIES["child"])
    assert link.is_symlink()
    assert path.stat().st_mode & 0o777 == 0o600
    np.testing.assert_allclose(
        rw.Clip.load(path).skeleton.joints, BODIES["child"].joints, atol=1e-5
    )
