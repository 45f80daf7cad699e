"""Targets for the trunk and legs, the head's actions, and the rider's hands and wheels."""

import math

import numpy as np
import pytest
from pytest import approx
from scipy.spatial.transform import Rotation

import rollwalk as rw
from scenery import (
    Part,
    Status,
    add_wall,
    both_bodies,
    hold_new_box,
    in_own_frame,
    joint,
    open_floor,
    succeed,
    touched,
    wrist,
)


def rotation_of(replicant, part):
    return Rotation.from_quat(replicant.dynamic.body_parts[Part[part]][3:])


def settle(replicant, **targets):
    replicant.set_targets(**targets)
    replicant.world.step(150)


def test_hips_and_feet_targets_make_a_lunge_and_rest_undoes_it():
    walker = rw.Replicant(open_floor())
    standing = walker.observe()["body_parts"]
    targets = {"hips": (0, 0, 0.7), "left_foot": (0.4, 0.1, 0.08), "right_foot": (-0.4, -0.1, 0.2)}
    settle(walker, **targets)
    for part, target in targets.items():
        assert joint(walker, part) == approx(target, abs=0.001)
    assert joint(walker, "head")[2] == approx(0.7 + 0.62, abs=0.002)
    settle(walker, **dict.fromkeys(targets, "rest"))
    assert walker.observe()["body_parts"] == approx(standing, abs=0.002)


@both_bodies
def test_elbows_and_knees_point_at_their_targets_and_leave_hands_and_feet_be(kind):
    replicant = kind(open_floor())
    settle(replicant, hips=(0, 0, 0.75), right_hand=(0.35, -0.18, 0.95))
    before = replicant.dynamic.body_parts
    settle(replicant, right_elbow=(0.15, -1, 1.3), left_knee=(0.3, 1, 0.5))
    assert joint(replicant, "right_lower_arm")[1] < before[Part.right_lower_arm][1] - 0.07
    assert joint(replicant, "left_lower_leg")[1] > before[Part.left_lower_leg][1] + 0.1
    for part in (Part.right_hand, Part.left_foot):
        assert joint(replicant, part.name) == approx(before[part][:3], abs=0.001)


@both_bodies
def test_a_chest_target_twists_or_leans_the_trunk(kind):
    replicant = kind(open_floor())
    chest = joint(replicant, "chest")
    settle(replicant, chest=rw.rotations.from_heading(0.6))
    across = joint(replicant, "left_upper_arm") - joint(replicant, "right_upper_arm")
    assert math.atan2(-across[0], across[1]) == approx(0.6, abs=0.05)
    assert rotation_of(replicant, "chest").as_rotvec() == approx((0, 0, 0.6), abs=0.005)
    assert rotation_of(replicant, "hips").magnitude() < 0.01
    target = chest + (0.1, 0, -0.03)
    settle(replicant, chest=(*target, *rw.rotations.from_axis_angle((0, 1, 0), 0.5)))
    assert joint(replicant, "chest") == approx(target, abs=0.02)


@pytest.mark.parametrize("head", [(0.1, 0.05, 1.5), (0.3, 0, 1.1), (0.15, -0.1, 0.85)])
def test_a_head_target_alone_brings_a_walker_down_on_its_feet(head):
    walker = rw.Replicant(open_floor())
    foot = joint(walker, "left_foot")
    settle(walker, head=(*head, *rw.rotations.from_axis_angle((0, 1, 0), 0.3)))
    assert joint(walker, "head") == approx(head, abs=0.005)
    assert joint(walker, "left_foot") == approx(foot, abs=0.005)
    assert joint(walker, "hips")[2] < head[2] - 0.2


def test_a_rider_stays_on_the_seat_whatever_the_targets():
    chair, random = rw.WheelchairReplicant(open_floor()), np.random.default_rng(0)
    hips = joint(chair, "hips")
    for _ in range(20):
        head, chest, seat = random.uniform(-2, 2, (3, 7))
        chair.set_targets(head=head, chest=chest, hips=seat)
        chair.world.step(30)
        assert joint(chair, "hips") == approx(hips, abs=0.001)
        assert joint(chair, "head")[2] > hips[2]


@both_bodies
def test_bones_keep_their_lengths_under_any_targets(kind):
    replicant, random = kind(open_floor()), np.random.default_rng(1)
    chains = [
        range(Part.left_shoulder, Part.left_hand),
        range(Part.right_upper_leg, Part.right_foot),
    ]
    starts = [part for chain in chains for part in chain]

    def lengths():
        joints = replicant.observe()["body_parts"][:, :3]
        return np.linalg.norm(joints[starts] - joints[np.add(starts, 1)], axis=1)

    expected = lengths()
    for _ in range(60):
        targets = {limb.name: random.uniform(-1.5, 1.5, 7) for limb in rw.Limb}
        resting = random.choice(list(targets), 5)
        replicant.set_targets(**targets | dict.fromkeys(resting, "rest"))
        replicant.world.step(10)
        assert lengths() == approx(expected, abs=1e-4)


def test_neither_feet_nor_hips_are_sent_through_a_wall():
    world = open_floor()
    add_wall(world, 0.3, 0.01)
    walker = rw.Replicant(world)
    settle(walker, hips=(2, 0, 0.7), left_foot=(2, 0.1, 0.5), right_foot=(0, -0.1, -2))
    assert joint(walker, "hips")[0] < 0.2
    assert 0.2 < joint(walker, "left_foot")[0] < 0.3
    assert joint(walker, "right_foot")[2] > 0.03


@both_bodies
@pytest.mark.parametrize("offset", [(2, 1, 0.5), (0.6, -0.3, 0), (0.3, 2, 1.5), (2, 0, 2.8)])
def test_look_at_centres_the_target_in_the_head_camera(kind, offset):
    world = open_floor()
    replicant = kind(world, (1, 1, 0), 1.0)
    place = replicant.position + rw.rotations.rotate(replicant.rotation, offset)
    ball = world.add_sphere(0.03, place, motion="kinematic")
    succeed(lambda: replicant.look_at(ball))
    # A rider's own knee hides part of the ball on the floor, so its pixels' mean would not do.
    frame = replicant.camera.render()
    column, row, depth = frame.intrinsics @ np.linalg.solve(frame.pose, [*place, 1])[:3]
    assert np.array([column, row]) / depth / replicant.camera.size == approx(0.5, abs=0.01)
    assert ball.id in frame.segmentation


def test_look_at_a_replicant_is_at_its_face_and_behind_is_as_far_as_the_neck_goes():
    world = open_floor()
    chair, walker = rw.WheelchairReplicant(world), rw.Replicant(world, (1.5, 0, 0))
    succeed(lambda: chair.look_at(walker))
    assert rotation_of(chair, "head").apply((1, 0, 0))[2] == approx(0.25, abs=0.03)
    succeed(lambda: walker.look_at((-5, 1, 1.6)))
    assert 1.6 < rotation_of(walker, "head").as_euler("ZYX")[0] < 2


@both_bodies
@pytest.mark.parametrize(("axis", "letter"), [("roll", "x"), ("pitch", "y"), ("yaw", "z")])
def test_rotate_head_adds_up_takes_its_time_and_is_reset(kind, axis, letter):
    replicant = kind(open_floor())
    for _ in range(2):
        succeed(lambda: replicant.rotate_head(axis, 0.3, duration=0.5))
    assert replicant.world.time == approx(1, abs=0.03)
    assert (Rotation.from_euler(letter, -0.6) * rotation_of(replicant, "head")).magnitude() < 0.005
    succeed(replicant.reset_head)
    assert rotation_of(replicant, "head").magnitude() < 0.005
    assert not replicant.control["limb_modes"].any()


@both_bodies
@pytest.mark.parametrize("reset", [True, False])
def test_a_move_recentres_the_head_with_the_arms(kind, reset):
    replicant = kind(open_floor())
    succeed(lambda: replicant.rotate_head("yaw", 0.6))
    succeed(lambda: replicant.move_by(1, reset_arms=reset))
    assert rotation_of(replicant, "head").magnitude() == approx(0 if reset else 0.6, abs=0.01)


def film(replicant, steps):
    frames = []
    for _ in range(steps):
        replicant.world.step()
        frames.append([in_own_frame(replicant, wrist(replicant, arm)) for arm in rw.Arm])
    return np.array(frames)


def test_an_arm_that_holds_or_reaches_does_not_swing():
    holder, reacher = rw.Replicant(open_floor()), rw.Replicant(open_floor())
    hold_new_box(holder)
    holder.reset_arm("right").wait()
    reacher.reach_for((0.3, -0.2, 1.2), "right").wait()
    for walker in (holder, reacher):
        walker.drive(1.1)
        left, right = np.ptp(film(walker, 400)[200:, :, 0], axis=0)
        assert left > 0.15 and right < 0.02


@pytest.mark.parametrize("speed", [0.8, -0.5])
def test_free_hands_push_the_rims_without_slipping(speed):
    chair = rw.WheelchairReplicant(open_floor())
    chair.drive(speed)
    frames = film(chair, 700)[200:]
    angles = np.arctan2(frames[..., 0], frames[..., 2] - 0.3)
    rates = np.diff(angles, axis=0) / chair.world.dt
    pushing = np.abs(rates - speed / 0.3) < 0.02
    assert 0.35 < pushing.mean() < 0.7
    assert np.ptp(angles, axis=0) == approx((1, 1), abs=0.02)
    # Manual wheelchair users push about once a second.
    assert 3 <= np.count_nonzero(np.diff(pushing[:, 0].astype(int)) == 1) <= 7
    assert np.abs(chair.bounds[:, 1]).max() <= 0.326
    assert not touched(chair)


def test_a_spin_pushes_one_rim_and_pulls_the_other_and_coasting_neither():
    chair = rw.WheelchairReplicant(open_floor())
    chair.drive(turn=1)
    left, right = film(chair, 40)[-1, :, 0] - 0.085
    assert left < -0.05 and right > 0.05
    chair.drive(1)
    chair.world.step(100)
    chair.set_wheel_torques(0, 0)
    assert np.ptp(film(chair, 150)[80:], axis=0).max() < 1e-4
    assert chair.velocity[0] > 0.5


def test_a_wheel_turns_as_far_as_it_rolls():
    chair = rw.WheelchairReplicant(open_floor())
    succeed(lambda: chair.move_by(0.6))
    assert rotation_of(chair, "left_wheel").as_rotvec() == approx((0, 2, 0), abs=0.01)


def test_a_caster_swings_round_to_trail():
    def caster_offset(distance):
        world = rw.World()
        world.add_box((9, 9, 0.1), (0, 0, -0.05), motion="static")
        chair = rw.WheelchairReplicant(world)
        assert chair.move_by(distance).wait() == Status.success
        x = chair.position[0] + 0.48
        frame = rw.Camera(world, (x, -0.7, 0.03), (x, 0, 0.03), size=(200, 200)).render()
        points = frame.points()[frame.segmentation == chair.id]
        return points[(points[:, 2] < 0.04) & (np.abs(points[:, 0] - x) < 0.15), 0].mean() - x

    assert (caster_offset(1), caster_offset(-1)) == approx((-0.035, 0.035), abs=0.01)


def test_elbows_and_knees_turn_away_from_a_wall():
    world = open_floor()
    wall = add_wall(world, 0.26, 0.01)
    walker = rw.Replicant(world)
    settle(walker, hips=(0.1, 0, 0.5), right_hand=(0.1, -0.5, 0.9), right_elbow=(2, -0.3, 0.9))
    for part in ("left_lower_leg", "right_lower_leg", "right_lower_arm"):
        assert 0.18 < joint(walker, part)[0] < 0.24
        assert wall.id in walker.dynamic.collisions[Part[part.replace("lower", "upper")]]


@pytest.mark.parametrize("seed", range(10))
def test_no_target_puts_an_elbow_or_knee_beyond_the_walls_or_floor_of_a_corner(seed):
    random = np.random.default_rng(seed)
    world = rw.scenes.room(2.0, 2.0)
    walker = rw.Replicant(world, (0.72, 0.72, 0), height=random.uniform(1.2, 1.95))
    joints = [Part[f"{side}_lower_{limb}"] for side in ("left", "right") for limb in ("arm", "leg")]
    for _ in range(20):
        for limb in random.choice(list(rw.Limb), 4):
            pose = (*random.normal((0.28, 0.28, 0), 0.25), *random.normal(size=4))
            walker.set_targets(**{rw.Limb(limb).name: pose if random.random() < 0.8 else "rest"})
        for _ in range(12):
            world.step(3)
            x, y, z = walker.observe()["body_parts"][joints, :3].T
            assert max(x.max(), y.max()) <= 1 and z.min() >= 0
