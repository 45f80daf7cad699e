"""Moving and turning, and the life of an action."""

import math

import numpy as np
import pytest
from pytest import approx

import rollwalk as rw
from scenery import (
    Status,
    add_ramp,
    add_table,
    add_wall,
    both_bodies,
    in_own_frame,
    open_floor,
    rules_off,
    touched,
    wrist,
)


def turned(replicant, heading):
    return abs(math.remainder(replicant.heading - heading, math.tau))


@both_bodies
@pytest.mark.parametrize("distance", [0, 0.03, 0.5, 4, -0.03, -2])
@pytest.mark.parametrize("dt", [0.002, 0.01, 0.04])
def test_move_by_goes_the_distance_and_stays(kind, distance, dt):
    world = open_floor(dt)
    replicant = kind(world, (1, 2, 0), 2.0)
    assert replicant.move_by(distance).wait() == Status.success
    world.step(50)
    goal = (1 + distance * math.cos(2), 2 + distance * math.sin(2), 0)
    assert replicant.position == approx(goal, abs=0.005)
    assert turned(replicant, 2) < 0.01


@both_bodies
@pytest.mark.parametrize("speed", [0.3, 1.5])
def test_speed_is_the_cruising_speed(kind, speed):
    world = open_floor()
    replicant = kind(world)
    action, speeds = replicant.move_by(5, speed=speed), []
    while not action.done:
        world.step()
        speeds.append(replicant.velocity[0])
    assert max(speeds) == approx(speed, rel=0.01)


@both_bodies
@pytest.mark.parametrize("angle", [0.05, 1.5, -1.5, 3.5, -5, math.tau])
def test_turn_by_turns_on_the_spot_and_the_way_that_it_is_told(kind, angle):
    world = open_floor()
    replicant = kind(world, heading=3)
    action, headings = replicant.turn_by(angle), [3]
    while not action.done:
        world.step()
        headings.append(replicant.heading)
    assert action.status == Status.success
    assert np.unwrap(headings)[-1] - 3 == approx(angle, abs=math.radians(0.2))
    assert replicant.position == approx((0, 0, 0), abs=0.01)


@both_bodies
def test_turn_to_takes_a_position_a_body_an_id_or_a_replicant(kind):
    world = open_floor()
    replicant, other = kind(world), rw.Replicant(world, (-2, -2, 0))
    box = world.add_box((0.2, 0.2, 0.2), (0, 3, 0.1))
    for target, heading in [((-3, 3, 9), 135), (box, 90), (other, -135), (box.id, 90)]:
        assert replicant.turn_to(target).wait() == Status.success
        assert turned(replicant, math.radians(heading)) < math.radians(1)


@both_bodies
def test_move_to_reaches_any_point_whatever_its_height(kind):
    world = open_floor()
    replicant = kind(world)
    for target in np.random.default_rng(0).uniform(-3, 3, (8, 3)):
        assert replicant.move_to(target).wait() == Status.success
        assert np.linalg.norm((replicant.position - target)[:2]) <= 0.1


@both_bodies
def test_move_to_a_body_stops_beside_it_or_its_table(kind):
    world = open_floor()
    crate = world.add_box((0.5, 0.5, 0.5), (0, 3, 0.25))
    add_table(world, 3)
    mug = world.add_cylinder(0.04, 0.1, (3.2, 0, 0.8))
    replicant = kind(world)
    for target in (crate, (0, 0, 0), mug):
        if target == (0, 0, 0):
            replicant.move_by(-0.5).wait()
        assert replicant.move_to(target).wait() == Status.success
        assert touched(replicant) == set()
    assert crate.position == approx((0, 3, 0.25), abs=0.002)
    assert replicant.reach_for(mug, "right").wait() == Status.success


@both_bodies
def test_move_to_follows_a_target_that_moves(kind):
    world = open_floor()
    replicant, leader = kind(world), rw.Replicant(world, (2, 0, 0), math.pi / 2)
    leader.move_by(3)
    assert replicant.move_to(leader, arrived_at=1.2).wait() == Status.success
    assert np.linalg.norm(leader.position - replicant.position) < 1.2


def test_a_chair_corrects_for_a_shove_and_a_ramp():
    world = open_floor()
    add_ramp(world, 3, 3, 1 / 12)
    chair = rw.WheelchairReplicant(world)
    action = chair.move_by(5)
    world.step(100)
    for _ in range(30):
        chair.apply_torque((0, 0, 150))
        world.step()
    assert abs(chair.heading) > 0.1
    assert action.wait() == Status.success
    assert chair.position[:2] == approx((5, 0), abs=0.03)


@both_bodies
def test_a_blocked_move_stalls(kind):
    world = open_floor()
    add_wall(world, 1.5)
    action = rules_off(kind(world)).move_by(4)
    assert action.wait() == Status.failed_to_move
    assert "stalled" in action.reason
    assert world.time < 5


def test_a_blocked_turn_stalls():
    world = open_floor()
    add_wall(world, 0.36), add_wall(world, -0.36)
    chair = rules_off(rw.WheelchairReplicant(world, heading=math.pi / 2))
    assert chair.turn_by(1.5).wait() == Status.failed_to_turn


def test_a_chair_too_weak_for_a_ramp_stalls():
    world = open_floor()
    add_ramp(world, 1, 9, 1 / 12)
    assert rw.WheelchairReplicant(world, max_torque=5).move_by(8).wait() == Status.failed_to_move


@both_bodies
def test_an_action_returns_at_once_and_advances_as_the_world_steps(kind):
    world = open_floor()
    replicant = kind(world)
    action = replicant.move_by(1)
    assert (action.status, action.reason, world.time) == (Status.ongoing, "", 0)
    assert replicant.action is action
    world.step(500)
    assert (action.status, action.done) == (Status.success, True)
    assert action.wait() == Status.success
    assert world.time == approx(5)


@both_bodies
def test_what_replaces_an_action_cancels_it(kind):
    world = open_floor()
    replicant = kind(world)
    for replace in (
        lambda: replicant.turn_by(0.1),
        lambda: replicant.drive(0.1),
        lambda: replicant.teleport((0, 0, 0)),
        lambda: world.remove(replicant),
    ):
        action = replicant.move_by(3)
        world.step(20)
        replace()
        assert action.status == Status.cancelled
        assert action.reason


def test_every_handle_keeps_its_outcome():
    walker = rw.Replicant(open_floor())
    actions = [walker.move_by(1) for _ in range(100)]
    assert actions[-1].wait() == Status.success
    assert {action.status for action in actions[:-1]} == {Status.cancelled}


@both_bodies
def test_removing_the_target_cancels_the_action(kind):
    world = open_floor()
    box = world.add_box((0.2, 0.2, 0.2), (4, 0, 0.1))
    action = kind(world).move_to(box)
    world.step(50)
    world.remove(box)
    assert action.wait() == Status.cancelled


@both_bodies
def test_the_base_and_both_arms_act_at_once(kind):
    replicant = kind(open_floor())
    targets = {"left": (0.4, 0.25, 1.1), "right": (0.35, -0.2, 1.2)}
    actions = [replicant.move_by(1.5)]
    actions += [replicant.reach_for(at, arm, absolute=False) for arm, at in targets.items()]
    assert [action.wait() for action in actions] == [Status.success] * 3
    for arm, target in targets.items():
        assert in_own_frame(replicant, wrist(replicant, arm)) == approx(target, abs=0.005)


@both_bodies
@pytest.mark.parametrize("reset_arms", [True, False])
def test_moving_resets_the_arms_unless_told_not_to(kind, reset_arms):
    replicant = kind(open_floor())
    rest, raised = wrist(replicant), (0.4, -0.2, 1.2)
    replicant.reach_for(raised, "right").wait()
    replicant.move_by(1, reset_arms=reset_arms).wait()
    replicant.world.step(150)
    expected = rest if reset_arms else raised
    assert in_own_frame(replicant, wrist(replicant)) == approx(expected, abs=0.02)
