"""Clips played on replicants."""

from pathlib import Path

import numpy as np
import pytest
from pytest import approx

import rollwalk as rw
from rollwalk.clips.clip import find_clip
from scenery import (
    Part,
    Status,
    add_wall,
    both_bodies,
    hold_new_box,
    in_own_frame,
    joint,
    open_floor,
    rules_off,
    succeed,
    wrist,
)

SHARED = Path(__file__).parents[2] / "shared" / "data"
JOINTS = [part for part in Part if part not in (Part.abdomen, *list(Part)[Part.frame :])]


def stroll(loop=False):
    """A walk of 2 m along +X in 2.5 s, with the feet that the tracker gives it."""
    heads = np.tile([0, 0, 1.55, 0, 0, 0, 1.0], (151, 1))
    heads[:, 0] = np.linspace(0, 2, 151)
    hands = [heads + (0.05, side, -0.68, 0, 0, 0, 0) for side in (0.22, -0.22)]
    pose = rw.ik.Tracker(rw.ik.Skeleton.default()).run(heads, *(each[:, :3] for each in hands))
    return rw.Clip.from_pose(pose, 1 / 60, loop=loop)


def play(replicant, action):
    frames = []
    while not action.done:
        replicant.world.step()
        frames.append(replicant.observe()["body_parts"][:, :3])
    assert action.status == Status.success, action
    return np.array(frames)


def errors_from_clip(clip, height):
    """Of each joint from the hips, in the clip's middle, which no blend reaches."""
    walker = rw.Replicant(open_floor(), height=height, max_speed=5)
    frames = play(walker, walker.animate(clip))[:, JOINTS]
    skeleton = rw.ik.Skeleton.default(height)
    pose = clip.pose(skeleton, (1 + np.arange(len(frames))) * walker.world.dt)
    wanted = pose.positions[:, [skeleton.index(part.name) for part in JOINTS]]
    # The replicant sets off from its own place and heading.
    flat = [each[30:-30, :, 0] + 1j * each[30:-30, :, 1] for each in (frames, wanted)]
    flat = [each - each.mean() for each in flat]
    turn = np.vdot(flat[1], flat[0])
    level = np.abs(flat[0] - flat[1] * turn / abs(turn))
    return np.hypot(level, (frames - wanted)[30:-30, :, 2])


@pytest.mark.parametrize("name", rw.Clip.BUILTINS)
@pytest.mark.parametrize("height", [1.1, 1.75])
def test_a_walker_takes_the_clips_pose(name, height):
    assert errors_from_clip(rw.Clip.builtin(name), height).max() < 0.02


@pytest.mark.skipif(not SHARED.is_dir(), reason="the real motion files are not here")
@pytest.mark.parametrize(
    "name", ["cmu_cgspeed_35_01", "cmu_daz_10_03", "fair_dab", "rokoko_jesse_dance"]
)
def test_real_files_play_on_a_walker(name):
    errors = errors_from_clip(rw.Clip.load(SHARED / "bvh" / f"{name}.bvh"), 1.75)
    assert errors.mean() < 0.01
    assert np.percentile(errors, 99) < 0.05


@both_bodies
def test_a_clip_blends_in_and_out_and_takes_its_time(kind):
    replicant = kind(open_floor())
    rest = replicant.observe()["body_parts"][:, :3]
    clip = rw.Clip.builtin("wave").trimmed(0.9, 1.9)
    frames = play(replicant, replicant.animate(clip, blend=0.4, speed=0.5))
    assert len(frames) == 200
    assert frames[100, Part.right_hand, 2] > frames[100, Part.right_upper_arm, 2]
    replicant.world.step(30)
    frames = np.array([rest, *frames, replicant.observe()["body_parts"][:, :3]])
    assert np.linalg.norm(np.diff(frames, axis=0), axis=-1).max() < 0.06
    assert frames[-1] == approx(rest, abs=0.002)
    assert replicant.control.tobytes() == bytes(rw.CONTROL.itemsize)


def test_the_base_travels_as_the_performer_did_along_its_own_heading():
    walker = rw.Replicant(open_floor(), heading=np.pi / 2)
    succeed(lambda: walker.animate(stroll()))
    assert walker.position == approx((0, 2, 0), abs=0.15)
    walker.world.step(10)
    assert not walker.velocity.any()


def test_the_rules_apply_and_no_clip_goes_through_a_wall():
    world = open_floor()
    wall = add_wall(world, 3, 0.01)
    walker = rw.Replicant(world)
    action = walker.animate(stroll(), loop=True)
    assert action.wait(timeout=20) == Status.collision
    assert f"id {wall.id}" in action.reason
    assert "same motion" in walker.animate(stroll(), loop=True).reason
    action = rules_off(walker).animate(stroll(loop=True))
    for _ in range(500):
        world.step()
        assert walker.observe()["body_parts"][[Part.hips, Part.head, Part.left_foot], 0].max() < 3
    assert not action.done


def test_a_loop_ends_at_its_duration_or_when_replaced():
    walker = rw.Replicant(open_floor())
    succeed(lambda: walker.animate("nod", loop=True, duration=5))
    assert walker.world.time == approx(5, abs=0.011)
    for replace in (lambda: walker.move_by(0.1), lambda: walker.set_targets(left_foot="rest")):
        loop = walker.animate("clap", loop=True)
        assert loop.wait(timeout=1) == Status.ongoing
        replace()
        assert loop.status == Status.cancelled
        walker.world.step(200)
        assert not walker.control["limb_modes"].any()
        assert wrist(walker)[2] < 0.9


@both_bodies
def test_an_upper_body_clip_plays_on_the_move(kind):
    replicant = kind(open_floor())
    wave, move = replicant.animate("wave", upper_body=True), replicant.move_by(1)
    replicant.world.step(120)
    assert wrist(replicant)[2] > joint(replicant, "right_upper_arm")[2]
    assert rw.wait_all(wave, move) == [Status.success] * 2


def test_a_rider_stays_seated_in_a_clip_of_walking():
    chair = rw.WheelchairReplicant(open_floor())
    before = chair.observe()["body_parts"][:, :3]
    frames = play(chair, chair.animate(stroll()))
    still = [Part.hips, Part.left_foot, Part.right_lower_leg, Part.frame]
    assert np.abs(frames[:, still] - before[still]).max() < 0.001


def test_a_hand_with_a_load_goes_on_carrying_it():
    walker = rw.Replicant(open_floor())
    hold_new_box(walker)
    held = in_own_frame(walker, wrist(walker))
    frames = play(walker, walker.animate("clap"))
    assert np.abs(frames[:, Part.right_hand] - held).max() < 0.01
    assert np.ptp(frames[:, Part.left_hand, 2]) > 0.2


def test_a_file_plays_by_its_path_and_the_record_can_name_a_clip(tmp_path):
    clip = rw.Clip.builtin("point")
    clip.save(tmp_path / "point.bvh")
    by_path, by_record = rw.Replicant(open_floor()), rw.Replicant(open_floor())
    by_path.animate(tmp_path / "point.bvh").wait(timeout=1)
    record = by_record.control
    record["clip"], record["clip_phase"], record["clip_weight"] = (
        by_record.world.add_clip(clip),
        0.5,
        1,
    )
    record["limb_modes"] = rw.LimbMode.clip
    by_record.world.step(50)
    assert wrist(by_record)[0] > 0.5
    assert wrist(by_path) == approx(wrist(by_record), abs=0.01)
    assert by_record.world.add_clip(rw.Clip.builtin("point")) == record["clip"]


def test_a_file_is_parsed_once_for_as_long_as_it_stays_the_same(tmp_path):
    path = tmp_path / "gesture.bvh"
    for name in ("bow", "nod"):  # of one length
        rw.Clip.builtin(name).save(path)
        assert find_clip(path) is find_clip(path) and find_clip(path) == rw.Clip.load(path)
    assert find_clip("wave") is find_clip("wave")
