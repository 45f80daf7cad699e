"""Reaching, grasping and dropping, and what stops a hand."""

import numpy as np
import pytest
from pytest import approx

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
    open_floor,
    parts_touching,
    rules_off,
    tilt,
    wrist,
)


@both_bodies
@pytest.mark.parametrize(("arm", "side"), [("left", 1), (rw.Arm.right, -1)])
def test_reach_for_puts_the_wrist_there_on_time_and_reset_arm_brings_it_back(kind, arm, side):
    world = open_floor()
    replicant = kind(world, (1, 1, 0), np.pi / 2)
    rest, target = wrist(replicant, arm), (1 - 0.25 * side, 1.4, 1.15)
    assert replicant.reach_for(target, arm, duration=0.6).wait() == Status.success
    assert world.time == approx(0.6, abs=0.03)
    world.step(30)
    assert wrist(replicant, arm) == approx(target, abs=0.001)
    assert replicant.reset_arm(arm).wait() == Status.success
    world.step(30)
    assert wrist(replicant, arm) == approx(rest, abs=0.001)


@both_bodies
def test_cannot_reach_follows_from_the_arm_and_max_distance(kind):
    replicant = kind(open_floor())
    far = replicant.reach_for((2, 0, 1), "right")
    assert far.status == Status.cannot_reach
    assert "beyond" in far.reason
    assert replicant.reach_for((0.4, 0, 1.2), "left", max_distance=0.1).status == far.status


@both_bodies
def test_a_blocked_reach_collides_or_with_the_rule_off_fails(kind):
    world = open_floor()
    replicant = kind(world)
    panel = world.add_box((0.02, 2, 1), (0.38, 0, 1.35), motion="static")
    assert replicant.reach_for((0.55, -0.2, 1.2), "right").wait() == Status.collision
    assert parts_touching(replicant, panel) == {Part.right_hand}
    assert rules_off(replicant).reach_for((0.55, -0.2, 1.2), "right").wait() == (
        Status.failed_to_reach
    )
    assert wrist(replicant)[0] < 0.37


@both_bodies
@pytest.mark.parametrize("solid", [False, True])
def test_hands_pass_through_kinematic_bodies_unless_solid(kind, solid):
    world = open_floor()
    replicant = kind(world, solid=solid)
    panel = world.add_box((0.02, 2, 1), (0.38, 0, 1.35), motion="kinematic")
    replicant.set_targets(right_hand=(0.25, -0.2, 1.2))
    world.step(50)
    replicant.set_targets(right_hand=(0.5, -0.2, 1.2))
    world.step(50)
    assert (wrist(replicant)[0] < 0.37) == solid
    assert parts_touching(replicant, panel)


@both_bodies
def test_arms_push_and_are_not_pushed(kind):
    world = open_floor()
    replicant = rules_off(kind(world))
    world.add_box((0.3, 1, 0.02), (0.55, -0.2, 0.99), motion="static")
    box = world.add_box((0.1, 0.2, 0.2), (0.5, -0.2, 1.1), mass=40)
    replicant.reach_for((0.25, -0.2, 1.12), "right").wait()
    assert replicant.reach_for((0.45, -0.2, 1.12), "right", duration=1).wait() == Status.success
    assert box.position[0] > 0.56

    replicant.reach_for((0.1, -0.65, 1.3), "right").wait()
    before = wrist(replicant)
    ball = world.add_sphere(0.1, before + (0, 0, 0.3), mass=50)
    ball.velocity = (0, 0, -3)
    world.step(8)
    assert ball.velocity[2] > -3
    assert wrist(replicant) == approx(before, abs=1e-4)


@both_bodies
@pytest.mark.parametrize("loaded", [False, True])
def test_a_blocked_hand_or_load_holds_the_base_back(kind, loaded):
    world = open_floor()
    shelf = world.add_box((0.02, 20, 0.8), (2, 0, 1.1), motion="static")
    replicant = kind(world)
    load = hold_new_box(replicant, (0.5, 0.05, 0.05)) if loaded else None
    if not loaded:
        replicant.set_targets(right_hand=(0.55, -0.2, 1.15))
    replicant.drive(1)
    for _ in range(400):
        world.step()
        assert (load.bounds[1, 0] if loaded else wrist(replicant)[0]) < 1.992
    assert Part.right_hand in parts_touching(replicant, shelf)
    # A chair that drives a long load into something slews round it, as on a pivot.
    if not (loaded and kind is rw.WheelchairReplicant):
        assert replicant.velocity == approx((0, 0, 0), abs=0.01)


@both_bodies
def test_a_mug_is_taken_from_a_table_carried_and_dropped(kind):
    world = open_floor()
    add_table(world, 1.5)
    mug = world.add_cylinder(0.04, 0.1, (1.65, -0.1, 0.8), mass=0.3)
    replicant = kind(world)
    for action in (
        lambda: replicant.move_to(mug),
        lambda: replicant.reach_for(mug, "right"),
        lambda: replicant.grasp(mug, "right"),
        lambda: replicant.reset_arm("right"),
        lambda: replicant.move_by(-1.5),
        lambda: replicant.turn_by(2),
    ):
        assert action().wait() == Status.success, replicant.action
    assert replicant.dynamic.held_objects == {rw.Arm.right: mug.id}
    assert (mug.holder, replicant.observe()["held"].tolist()) == (replicant.id, [0, mug.id])
    assert np.linalg.norm(mug.position - wrist(replicant)) < 0.22
    assert tilt(mug) < 0.02
    assert replicant.drop("right", max_num_frames=400).wait() == Status.success
    assert (replicant.dynamic.held_objects, mug.holder) == ({}, None)


@pytest.mark.parametrize("height", [0.75, 0.86, 0.94])
@pytest.mark.parametrize("gap", [0.03, 0.06, 0.15])
@pytest.mark.parametrize("along", [0.1, 0.3])
def test_a_rider_reaches_over_the_counter_beside_the_wheel(height, gap, along):
    world = open_floor()
    edge = -0.325 - gap
    world.add_box((3, 0.6, height), (0, edge - 0.3, height / 2), motion="kinematic")
    mug = world.add_cylinder(0.04, 0.1, (along, edge - 0.15, height + 0.05))
    chair = rw.WheelchairReplicant(world)
    assert chair.reach_for(mug, "right").wait() == Status.success, chair.action
    assert chair.grasp(mug, "right").wait() == Status.success
    assert chair.reset_arm("right").wait() == Status.success, chair.action


@both_bodies
def test_any_mass_lifts(kind):
    replicant = kind(open_floor())
    anvil = hold_new_box(replicant, mass=5000)
    height = anvil.position[2]
    assert replicant.reach_for(wrist(replicant) + (0, 0, 0.2), "right").wait() == Status.success
    assert anvil.position[2] == approx(height + 0.2, abs=0.002)
    assert replicant.move_by(1).wait() == Status.success


@both_bodies
def test_grasp_and_drop_say_why_they_refuse(kind):
    world = open_floor()
    replicant, other = kind(world), rw.Replicant(world, (0, 3, 0))
    held, theirs = hold_new_box(replicant), hold_new_box(other)
    distant = world.add_box((0.1, 0.1, 0.1), (2, 0, 0.05))
    fixed = world.add_sphere(0.02, wrist(replicant, "left"), motion="kinematic")
    for action, status in [
        (replicant.grasp(distant, "right"), Status.already_holding),
        (replicant.grasp(distant, "left"), Status.cannot_reach),
        (replicant.grasp(fixed, "left"), Status.cannot_grasp),
        (replicant.grasp(theirs, "left"), Status.cannot_grasp),
        (replicant.grasp(other, "left"), Status.cannot_grasp),
        (replicant.drop("left"), Status.not_holding),
        (other.drop("right", max_num_frames=3), Status.still_dropping),
    ]:
        assert action.wait() == status
        assert action.reason
    assert held.holder == replicant.id


def test_nothing_is_grasped_through_a_wall():
    world = open_floor()
    add_wall(world, 0.5, 0.01)
    walker = rw.Replicant(world)
    walker.set_targets(right_hand=(0.6, -0.2, 1.3))
    world.step(50)
    box = world.add_box((0.04, 0.2, 0.2), (0.54, -0.2, wrist(walker)[2]), asleep=True)
    action = walker.grasp(box, "right")
    assert action.status == Status.cannot_reach
    assert "between" in action.reason


@both_bodies
def test_set_grip_takes_what_is_at_the_hand_and_lets_it_keep_the_hands_velocity(kind):
    world = open_floor()
    replicant = kind(world)
    replicant.set_targets(right_hand=(0.4, -0.3, 1.1))
    world.step(50)
    ball = world.add_sphere(0.03, wrist(replicant) + (0.17, 0, 0), asleep=True)
    before = ball.pose
    replicant.set_grip("right", True)
    world.step()
    assert ball.holder == replicant.id
    assert ball.pose == approx(before, abs=1e-4)
    replicant.drive(1)
    world.step(200)
    replicant.set_grip("right", False)
    world.step()
    assert ball.velocity == approx((1, 0, -GRAVITY * world.dt), abs=0.02)


def test_the_record_names_the_body_its_place_in_the_hand_and_its_velocity():
    world = open_floor()
    walker = rw.Replicant(world, heading=np.pi / 2)
    box = hold_new_box(walker)
    walker.control["grip_pose"][rw.Arm.right] = (0, -0.2, 0, 0, 0, 0, 1)
    world.step(300)
    hand = walker.dynamic.body_parts[Part.right_hand]
    assert box.position == approx(hand[:3] + rw.rotations.rotate(hand[3:], (0, -0.2, 0)), abs=1e-3)
    walker.control["grip_closed"] = 0
    walker.control["release_given"] = 1
    walker.control["release_velocity"] = (3, 0, 0)
    world.step()
    assert box.velocity == approx((0, 3, -GRAVITY * world.dt), abs=0.01)


@both_bodies
def test_a_load_travels_with_a_teleport_and_outlives_its_holder(kind):
    world = open_floor()
    replicant = kind(world)
    box = hold_new_box(replicant)
    with pytest.raises(ValueError, match="must drop it first"):
        box.position = (0, 0, 3)
    replicant.teleport((5, 5, 0), 1)
    assert np.linalg.norm(in_own_frame(replicant, box.position)[:2]) < 0.7
    world.remove(replicant)
    world.step(200)
    assert box.position[2] == approx(0.04, abs=0.002)


def test_removing_a_load_empties_the_hand():
    walker = rw.Replicant(open_floor())
    walker.world.remove(hold_new_box(walker))
    walker.world.step(5)
    assert walker.drop("right").status == Status.not_holding


def test_a_teleport_cannot_put_a_load_beyond_a_wall():
    world = open_floor()
    add_wall(world, 3, 0.01)
    walker = rw.Replicant(world)
    walker.reach_for((0.4, -0.2, 1.2), "right").wait()
    box = world.add_box((0.04,) * 3, wrist(walker) + (0.21, 0, 0), asleep=True)
    assert walker.grasp(box, "right").wait() == Status.success
    with pytest.raises(ValueError, match="beyond a wall"):
        walker.teleport((2.61, 0, 0))
    assert box.position[0] < 1


@both_bodies
def test_a_teleport_sends_a_reaching_hand_to_rest(kind):
    replicant = kind(open_floor())
    reach = replicant.reach_for((0.4, -0.2, 1.2), "right")
    replicant.world.step(10)
    replicant.teleport((3, 0, 0))
    assert reach.status == Status.cancelled
    assert not replicant.control["limb_modes"].any()
