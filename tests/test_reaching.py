"""What reach_for and grasp can be asked beyond one hand to one place, and how the trunk helps."""

import math

import numpy as np
import pytest
from pytest import approx
from scipy.spatial.transform import Rotation

import rollwalk as rw
from scenery import (
    GRAVITY,
    Part,
    Status,
    add_table,
    add_wall,
    both_bodies,
    hold_new_box,
    in_own_frame,
    joint,
    open_floor,
    tilt,
    wrist,
)


def path_of(action, read):
    world, points = action._replicant.world, [read()]
    while not action.done:
        world.step()
        points.append(read())
    assert action.status == Status.success, action
    return np.array(points)


@both_bodies
def test_two_hands_take_their_own_targets_in_the_order_given(kind):
    replicant = kind(open_floor())
    targets = [(0.4, -0.25, 1.2), (0.35, 0.2, 1.0)]
    assert replicant.reach_for(targets, ["right", "left"]).wait() == Status.success
    assert [*wrist(replicant, "right"), *wrist(replicant, "left")] == approx(
        np.ravel(targets), abs=0.002
    )
    assert replicant.reset_arm("both").wait() == Status.success
    assert not replicant.control["limb_modes"].any()


@both_bodies
def test_two_hands_come_to_one_body_from_their_own_sides(kind):
    world = open_floor()
    replicant = kind(world)
    box = world.add_box((0.2, 0.25, 0.2), (0.5, 0, 1.1), asleep=True)
    assert replicant.reach_for(box, "both").wait() == Status.success
    assert wrist(replicant, "left")[1] > 0.1 > -0.1 > wrist(replicant, "right")[1]
    assert box.asleep
    assert replicant.grasp(box, "left").wait() == Status.success


@both_bodies
def test_two_hands_sent_to_one_point_both_arrive_side_by_side(kind):
    replicant = kind(open_floor())
    assert replicant.reach_for((0.4, 0, 1.15), list(rw.Arm)).wait() == Status.success
    assert wrist(replicant, "left") == approx((0.4, 0.037, 1.15), abs=0.002)
    assert wrist(replicant, "right") == approx((0.4, -0.037, 1.15), abs=0.002)


@both_bodies
def test_the_offhand_keeps_its_place_all_the_way(kind):
    replicant = kind(open_floor(), heading=1)
    replicant.reach_for([(0.3, 0.15, 1.0), (0.3, -0.15, 1.0)], "both", absolute=False).wait()
    action = replicant.reach_for((0.4, -0.1, 1.3), "right", absolute=False, offhand_follows=True)
    apart = path_of(action, lambda: wrist(replicant, "left") - wrist(replicant))
    assert np.abs(apart - apart[0]).max() < 0.002
    assert in_own_frame(replicant, wrist(replicant)) == approx((0.4, -0.1, 1.3), abs=0.002)


@both_bodies
@pytest.mark.parametrize(
    ("point", "offset"), [("bottom", (0, 0, -0.1)), ("center", (0, 0, 0)), ("front", (0.04, 0, 0))]
)
def test_from_held_brings_the_loads_point_to_the_target(kind, point, offset):
    replicant = kind(open_floor())
    box = hold_new_box(replicant, (0.08, 0.08, 0.2))
    target = (0.6, -0.1, 1.1)
    action = replicant.reach_for(target, "right", from_held=True, held_point=point)
    assert action.wait() == Status.success
    assert box.position + offset == approx(target, abs=0.002)
    assert replicant.reach_for((0.4, 0.2, 1.1), "left", from_held=True).wait() == Status.success
    assert wrist(replicant, "left") == approx((0.4, 0.2, 1.1), abs=0.002)


def test_the_vertical_horizontal_plan_clears_an_edge_that_a_straight_reach_hits():
    def attempt(plan):
        world = open_floor()
        world.add_box((0.5, 1, 1.1), (0.55, 0, 0.55), motion="static")
        walker = rw.Replicant(world)
        return walker, walker.reach_for((0.45, -0.2, 1.22), "right", plan=plan, duration=0.6)

    assert attempt(None)[1].wait() == Status.collision
    walker, action = attempt(rw.IkPlanType.vertical_horizontal)
    path = path_of(action, lambda: wrist(walker))
    rising = path[:, 2] < 1.21
    assert np.ptp(path[rising, :2], axis=0) == approx((0, 0), abs=0.002)
    assert walker.world.time == approx(0.6, abs=0.06)


@both_bodies
def test_the_reset_plan_goes_by_way_of_rest(kind):
    replicant = kind(open_floor())
    rest = wrist(replicant)
    replicant.reach_for((0.3, -0.3, 1.4), "right").wait()
    action = replicant.reach_for((0.4, -0.1, 1.2), "right", plan="reset")
    path = path_of(action, lambda: wrist(replicant))
    assert np.linalg.norm(path - rest, axis=1).min() < 0.02
    assert path[-1] == approx((0.4, -0.1, 1.2), abs=0.002)


@both_bodies
def test_a_reach_takes_a_whole_pose(kind):
    replicant = kind(open_floor(), heading=0.5)
    pose = (0.4, 0, 1.15, *rw.rotations.from_heading(1.9))
    assert replicant.reach_for(pose, "right").wait() == Status.success
    assert replicant.dynamic.body_parts[Part.right_hand] == approx(pose, abs=0.002)


@both_bodies
def test_the_trunk_leans_only_for_what_the_arm_cannot_reach(kind):
    replicant = kind(open_floor())
    head, feet = joint(replicant, "head"), joint(replicant, "left_foot")
    height = head[2] - 0.3
    assert replicant.reach_for((0.45, -0.2, height), "right").wait() == Status.success
    assert joint(replicant, "head") == approx(head, abs=1e-4)
    assert replicant.reach_for((0.9, -0.2, height), "right").wait() == Status.success
    assert wrist(replicant) == approx((0.9, -0.2, height), abs=0.002)
    assert joint(replicant, "head")[0] > head[0] + 0.15
    assert joint(replicant, "left_foot") == approx(feet, abs=0.002)
    assert replicant.reset_arm("right").wait() == Status.success
    replicant.world.step(20)
    assert joint(replicant, "head") == approx(head, abs=1e-4)


@both_bodies
def test_whatever_is_not_refused_is_reached(kind):
    random = np.random.default_rng(0)
    replicant = kind(open_floor())
    statuses = []
    for target in random.uniform((-0.3, -1.1, 0.2), (1.2, 0.7, 2.2), (150, 3)):
        statuses.append(replicant.reach_for(target, "right", max_distance=9).wait())
        if statuses[-1] == Status.success:
            assert np.linalg.norm(wrist(replicant) - target) <= 0.09
    assert set(statuses) == {Status.success, Status.cannot_reach}
    assert statuses.count(Status.success) > 50


@both_bodies
def test_a_small_move_of_the_target_is_a_small_move_of_the_body(kind):
    replicant = kind(open_floor())
    replicant.set_targets(right_hand=(0.3, -0.3, 1.2))
    replicant.world.step(50)
    frames = []
    for target in np.linspace((0.3, -0.3, 1.2), (0.75, -0.5, 0.3), 1000):
        replicant.set_targets(right_hand=target)
        replicant.world.step()
        frames.append(replicant.observe()["body_parts"][:, :3])
    assert np.linalg.norm(np.diff(frames, axis=0), axis=-1).max() < 0.012


@both_bodies
def test_base_arm_and_head_act_at_once(kind):
    replicant = kind(open_floor())
    look = replicant.look_at((9, 9, 1), duration=1)
    reach = replicant.reach_for((0.4, -0.2, 1.2), "right", absolute=False, duration=1)
    move = replicant.move_by(2)
    replicant.world.step(50)
    assert not any(action.done for action in (look, reach, move))
    assert rw.wait_all(look, reach, move) == [Status.success] * 3
    assert in_own_frame(replicant, wrist(replicant)) == approx((0.4, -0.2, 1.2), abs=0.002)


def held_with(replicant, **how):
    replicant.reach_for((0.4, -0.2, 1.15), "right").wait()
    box = replicant.world.add_box(
        (0.06, 0.06, 0.1), wrist(replicant) + (0.19, 0, 0), (0.2, 0.1, 0.3, 1), asleep=True
    )
    assert replicant.grasp(box, "right", **how).wait() == Status.success
    return box


@both_bodies
@pytest.mark.parametrize(("axis", "letter"), [("roll", "x"), ("pitch", "y"), ("yaw", "z")])
def test_a_grasp_turns_the_load_to_an_angle_from_the_hand(kind, axis, letter):
    replicant = kind(open_floor())
    box = held_with(replicant, angle=1.0, axis=axis)
    hand = Rotation.from_quat(replicant.dynamic.body_parts[Part.right_hand][3:])
    wanted = hand * Rotation.from_euler(letter, 1.0)
    assert (wanted.inv() * Rotation.from_quat(box.rotation)).magnitude() < 0.005


@both_bodies
def test_an_angle_from_the_body_keeps_the_load_level_however_the_hand_turns(kind):
    replicant = kind(open_floor())
    box = held_with(replicant, angle=0, relative_to_hand=False)
    assert tilt(box) < 0.005
    replicant.set_targets(right_hand=(0.4, -0.3, 1.2, *rw.rotations.from_axis_angle((1, 1, 0), 1)))
    replicant.world.step(100)
    assert tilt(box) < 0.005


def test_a_grasps_offset_is_towards_the_back_of_the_hand():
    plain, shifted = rw.Replicant(open_floor()), rw.Replicant(open_floor())
    shift = held_with(shifted, offset=0.1).position - held_with(plain).position
    hand = plain.dynamic.body_parts[Part.right_hand]
    assert shift == approx(rw.rotations.rotate(hand[3:], (0, 0, 0.1)), abs=0.001)


def test_a_load_does_not_turn_into_the_table_and_does_once_it_is_lifted():
    world = open_floor()
    add_table(world, 0.3, "static")
    plank = world.add_box((0.06, 0.4, 0.02), (0.45, -0.1, 0.76))
    walker = rw.Replicant(world)
    assert walker.reach_for(plank, "right").wait() == Status.success
    assert (
        walker.grasp(plank, "right", angle=1, axis="roll", relative_to_hand=False).wait()
        == Status.success
    )
    assert plank.bounds[0, 2] > 0.748
    assert (
        walker.reach_for(wrist(walker) + (0, 0, 0.3), "right", duration=1).wait() == Status.success
    )
    world.step(50)
    assert tilt(plank) == approx(1, abs=0.01)


@both_bodies
@pytest.mark.parametrize("velocity", [(3, 0, 2), (0, -2, 4), (0.5, 0, 5)])
def test_a_throw_follows_its_parabola(kind, velocity):
    world = open_floor()
    replicant = kind(world, heading=0.4)
    box = hold_new_box(replicant)
    start = box.position
    action = replicant.drop("right", velocity=velocity, max_num_frames=600)
    world.step(40)
    fall = GRAVITY * 0.4 * (0.4 + world.dt) / 2
    assert box.position == approx(start + np.multiply(velocity, 0.4) - (0, 0, fall), abs=0.005)
    assert action.wait() == Status.success


def test_a_thrown_load_stays_on_this_side_of_a_wall():
    world = open_floor()
    add_wall(world, 1, 0.01)
    walker = rw.Replicant(world)
    box = hold_new_box(walker)
    walker.drop(velocity=(60, 0, 0), max_num_frames=500).wait()
    assert box.position[0] < 1


@pytest.mark.parametrize("as_position", [False, True])
def test_drop_shifts_the_load_first(as_position):
    walker = rw.Replicant(open_floor(), heading=math.pi / 2)
    box = hold_new_box(walker)
    place = box.position + (0, 0.15, 0)
    assert walker.drop("right", offset=place if as_position else 0.15).wait() == Status.success
    assert box.position[:2] == approx(place[:2], abs=0.005)


def test_drop_shifts_a_load_neither_far_nor_through_a_wall():
    world = open_floor()
    walker = rw.Replicant(world)
    box = hold_new_box(walker)
    assert "0.25 m at most" in walker.drop(offset=(3, 0, 1)).reason
    face = box.bounds[1, 0] + 0.03
    add_wall(world, face, 0.01)
    walker.drop(offset=0.25).wait()
    assert box.bounds[1, 0] < face + 0.002


def test_drops_offset_is_from_the_hand_on_the_move_and_stops_if_cancelled():
    walker = rw.Replicant(open_floor())
    box = hold_new_box(walker)
    ahead = box.position[0] - wrist(walker)[0]
    walker.drive(1.1)
    action = walker.drop(offset=0.2)
    walker.world.step(10)
    action.cancel()
    walker.world.step(50)
    assert box.position[0] - wrist(walker)[0] == approx(ahead + 0.075, abs=0.002)
    walker.drop(offset=0.05)
    while box.holder:
        walker.world.step()
    assert box.position[0] - wrist(walker)[0] == approx(ahead + 0.125, abs=0.015)


@pytest.mark.parametrize("dt", [0.001, 0.05])
def test_a_load_turns_and_falls_in_the_same_time_at_any_step_length(dt):
    def seconds(dt):
        walker = rw.Replicant(open_floor(dt))
        hold_new_box(walker, (0.6, 0.04, 0.04))
        hand, start = walker.dynamic.body_parts[Part.right_hand], walker.world.time
        turned = rw.rotations.multiply(rw.rotations.from_heading(1.2), hand[3:])
        walker.set_targets(right_hand=(*hand[:3], *turned))
        while abs(walker.dynamic.body_parts[Part.right_hand][3:] @ turned) < 0.99999:
            walker.world.step()
        taken = walker.world.time - start
        assert walker.drop().wait() == Status.success
        return taken

    assert seconds(dt) == approx(seconds(0.01), abs=0.06)
