"""Limits on what a person can do, and refusals that name them."""

import numpy as np
import pytest
from pytest import approx

import rollwalk as rw
from scenery import (
    Status,
    add_basket,
    add_table,
    both_bodies,
    hold_new_box,
    joint,
    open_floor,
    succeed,
    touched,
    wrist,
)


@both_bodies
def test_max_lift_counts_both_hands_and_contents(kind):
    world = open_floor()
    add_table(world, 0.3)
    replicant = kind(world, max_lift=3)
    basket = add_basket(world, (0.55, 0.2, 0.75), mass=1)
    stone = world.add_box((0.05,) * 3, (0.55, 0.2, 0.785), mass=1.5)
    box = world.add_box((0.05,) * 3, (0.5, -0.3, 0.775), mass=1)
    world.step(50)
    succeed(lambda: replicant.pick_up(box, "right"))
    refused = replicant.pick_up(basket)
    assert refused.status == Status.cannot_grasp
    assert "3.5 kg" in refused.reason and "max_lift is 3 kg" in refused.reason
    succeed(lambda: replicant.reach_for(basket, "left"))
    assert "max_lift" in replicant.grasp(basket, "left").reason
    world.remove(stone)
    succeed(lambda: replicant.grasp(basket, "left"))


def test_direct_control_lifts_no_more_than_an_action():
    world = open_floor()
    walker = rw.Replicant(world, max_lift=1)
    anvil = world.add_sphere(0.03, wrist(walker) + (0.1, 0, -0.05), mass=2, asleep=True)
    walker.set_grip("right", True)
    world.step(2)
    assert anvil.holder is None


@both_bodies
def test_an_unusable_arm_is_refused_and_rests_whatever_it_is_told(kind):
    world = open_floor()
    add_table(world, 0.3)
    replicant = kind(world, arms="left")
    mug = world.add_cylinder(0.04, 0.1, (0.5, -0.2, 0.8))
    rest = wrist(replicant)
    for action in (
        replicant.reach_for(mug, "right"),
        replicant.reach_for(mug, "both"),
        replicant.pick_up(mug, "right"),
        replicant.grasp(mug, "right"),
    ):
        assert action.done and "right arm is not among this person's usable arms" in action.reason
    replicant.set_targets(right_hand=(0.3, -0.2, 1.3))
    world.step(50)
    assert wrist(replicant) == approx(rest, abs=1e-4)
    succeed(lambda: replicant.pick_up(mug))
    assert replicant.dynamic.held_objects == {rw.Arm.left: mug.id}


@both_bodies
def test_max_reach_bounds_the_wrist(kind):
    replicant = kind(open_floor(), max_reach=0.4)
    shoulder = joint(replicant, "right_upper_arm")
    refused = replicant.reach_for(shoulder + (0.55, 0, 0), "right")
    assert refused.status == Status.cannot_reach
    assert "0.15 m beyond this person's max_reach of 0.4 m" in refused.reason
    replicant.set_targets(right_hand=shoulder + (0.55, 0, 0))
    replicant.world.step(50)
    assert wrist(replicant) == approx(shoulder + (0.4, 0, 0), abs=0.005)


def test_a_child_cannot_reach_what_an_adult_can():
    for height, status in [(1.0, Status.cannot_reach), (1.75, Status.success)]:
        world = open_floor()
        world.add_box((0.3, 1, 0.03), (0.5, 0, 1.4), motion="static")
        mug = world.add_cylinder(0.04, 0.1, (0.45, -0.1, 1.465))
        action = rw.Replicant(world, height=height).pick_up(mug)
        assert action.wait() == status
        assert status == Status.success or "height 1 m" in action.reason


@pytest.mark.parametrize("height", [0.9, 1.2, 2.3])
def test_riders_of_any_height_sit_with_their_knees_over_the_seats_edge(height):
    chair = rw.WheelchairReplicant(open_floor(), height=height)
    knee, ankle = joint(chair, "left_lower_leg"), joint(chair, "left_foot")
    assert knee[0] > 0.44 and knee[2] > 0.48 and ankle[2] < knee[2] - 0.1 * height
    succeed(lambda: chair.move_by(1))
    assert not touched(chair)


@both_bodies
def test_max_speed_holds_for_actions_too(kind):
    replicant = kind(open_floor(), max_speed=0.3)
    replicant.move_by(5, speed=2)
    replicant.world.step(300)
    assert np.linalg.norm(replicant.velocity) == approx(0.3, abs=0.003)


@both_bodies
def test_the_limits_can_be_read_back(kind):
    assert kind(open_floor()).ability == rw.Ability(1.75, 2, None, None, tuple(rw.Arm))
    limited = kind(open_floor(), height=1.2, max_lift=4, max_reach=0.3, arms=[], max_speed=1)
    assert limited.ability == rw.Ability(1.2, 1, 4, 0.3, ())


@pytest.mark.parametrize(
    ("kind", "reaches"),
    [
        (rw.Replicant, (0.79, 0.91, 0.82, 0.85, 2.09)),
        (rw.WheelchairReplicant, (0.78, 1.08, 0.60, 0.89, 1.74)),
    ],
)
def test_the_reach_is_as_the_manual_says(kind, reaches):
    starts = [(0, -0.2, 0.2), (0, -0.2, 0.8), (0, -0.2, 1.6), (0.1, 0, 1.2), (0.15, -0.2, 0)]
    ways = np.array([(1, 0, 0)] * 3 + [(0, -1, 0), (0, 0, 1)])
    for start, way, reach in zip(starts, ways, reaches, strict=True):
        for beyond, status in [(-0.01, Status.success), (0.02, Status.cannot_reach)]:
            target = start + (reach + beyond) * way
            action = kind(open_floor()).reach_for(target, "right", arrived_at=0.005)
            assert action.wait() == status, (target, action)


def test_a_basket_that_is_filled_beyond_max_lift_is_dropped():
    walker = rw.Replicant(open_floor(), max_lift=2)
    tray = hold_new_box(walker, (0.2, 0.2, 0.02))
    for mass, holder in [(0.5, walker.id), (5, None)]:
        walker.world.add_box((0.04,) * 3, tray.position + (0, 0.01 * mass, 0.04), mass=mass)
        walker.world.step(30)
        assert tray.holder == holder
