"""Doors and drawers moved by a hand: pushed, or dragged by a grip."""

import math

import numpy as np
import pytest
from pytest import approx

import rollwalk as rw
from scenery import both_bodies, succeed

HEIGHT = 0.8


def at_a_drawer(kind, friction=8.0, **options):
    """Its right hand is at the handle of a drawer that slides towards it."""
    world = rw.scenes.room(6, 6)
    chest = world.add_object(
        "dresser", (1.05, -0.2, HEIGHT + 0.05), size=(0.5, 0.6, 0.3), heading=math.pi
    )
    (slide,) = world.joints
    slide.friction = friction
    person = kind(world, **options)
    person.set_targets(right_hand=(0.66, -0.2, HEIGHT + 0.1))
    world.step(100)
    assert slide.position == 0 and slide.parent is chest
    return person, slide


def move_hand(person, shift, steps=100):
    start = person.control["limb_targets"][rw.Limb.right_hand][:3].copy()
    for share in np.linspace(0, 1, steps):
        person.set_targets(right_hand=start + share * np.array(shift))
        person.world.step()
    person.world.step(40)


def hand_to_handle(person, joint):
    wrist = person.dynamic.body_parts[rw.BodyPart.right_hand][:3]
    return np.linalg.norm(joint.handles - wrist, axis=1).min()


@both_bodies
def test_a_grip_drags_a_drawer_along_its_slide_with_the_hand_on_its_handle(kind):
    person, slide = at_a_drawer(kind)
    person.set_grip("right", True)
    move_hand(person, (-0.25, 0.1, 0.1))
    assert slide.position == approx(0.25, abs=0.03)
    assert person.dynamic.held_objects == {rw.Arm.right: slide.body.id}
    assert hand_to_handle(person, slide) == approx(0.06, abs=0.005)  # the wrist is behind the palm
    person.set_grip("right", False)
    move_hand(person, (-0.1, 0, 0))
    assert slide.position == approx(0.25, abs=0.03) and not person.dynamic.held_objects


def test_a_grip_slips_when_the_hand_is_pulled_off_the_slide():
    walker, slide = at_a_drawer(rw.Replicant)
    succeed(lambda: walker.grasp(slide.body, "right"))
    move_hand(walker, (0, 0, 0.25))
    assert walker.dynamic.held_objects
    move_hand(walker, (0, 0, 0.15))
    assert not walker.dynamic.held_objects and hand_to_handle(walker, slide) > 0.3


@pytest.mark.parametrize(("max_lift", "moves"), [(None, True), (4.0, False)])
def test_a_weak_hand_cannot_move_a_stiff_drawer(max_lift, moves):
    walker, slide = at_a_drawer(rw.Replicant, friction=45.0, max_lift=max_lift)
    walker.set_grip("right", True)
    move_hand(walker, (-0.2, 0, 0))
    assert slide.position == approx(0.2 * moves, abs=0.02)


@both_bodies
def test_backing_away_pulls_a_held_drawer_to_its_stop_and_then_slips(kind):
    person, slide = at_a_drawer(kind)
    succeed(lambda: person.grasp(slide.body, "right"))
    assert person.grasp(slide.body, "right").status == rw.ActionStatus.already_holding
    succeed(lambda: person.move_by(-0.25, reset_arms=False))
    assert slide.position == approx(0.25, abs=0.03) and person.dynamic.held_objects
    succeed(lambda: person.move_by(-0.8, reset_arms=False))
    assert slide.openness == approx(1, abs=0.02) and not person.dynamic.held_objects


def test_what_lies_in_a_drawer_rides_with_it_and_is_inside_it():
    walker, slide = at_a_drawer(rw.Replicant)
    mug = walker.world.add_object("mug", inside=slide.body)
    before = mug.position
    walker.set_grip("right", True)
    move_hand(walker, (-0.3, 0, 0))
    assert mug.position - before == approx((-slide.position, 0, 0), abs=0.003)
    assert mug.inside is slide.body and slide.body.contents == [mug.id] and slide.position > 0.25
    succeed(lambda: walker.drop("right"))
    assert not walker.dynamic.held_objects


@both_bodies
def test_an_open_hand_pushes_a_drawer_shut_and_no_further(kind):
    person, slide = at_a_drawer(kind)
    move_hand(person, (-0.25, 0, 0))
    slide.position = 0.15
    move_hand(person, (0.4, 0, 0))
    assert slide.position == approx(0, abs=1e-6)
    assert person.dynamic.body_parts[rw.BodyPart.right_hand][0] < 0.8


def test_a_part_that_is_fixed_to_a_drawer_is_its_handle_and_nothing_jointed_is_lifted():
    walker, slide = at_a_drawer(rw.Replicant)
    knob = walker.world.add_sphere(0.015, (0.785, -0.3, HEIGHT + 0.1), mass=0.05, name="knob")
    walker.world.add_joint(knob, "fixed", slide.body)
    refused = walker.pick_up(slide.body)
    assert refused.status == rw.ActionStatus.cannot_grasp and "hangs on a joint" in refused.reason
    succeed(lambda: walker.grasp(knob, "right"))
    move_hand(walker, (-0.2, 0, 0))
    assert slide.position == approx(0.2, abs=0.02)


def test_a_held_handle_is_stored_and_outlives_the_removal_of_its_body():
    walker, slide = at_a_drawer(rw.Replicant)
    world = walker.world
    walker.set_grip("right", True)
    world.step(5)
    twin = world.clone()
    for each in (world, twin):
        move_hand(each.replicants[0], (-0.2, 0, 0), 30)
    assert twin.state_hash() == world.state_hash() and slide.position > 0.15
    world.remove(slide.body)
    assert not walker.dynamic.held_objects
    world.step(10)


@both_bodies
def test_a_scripted_operator_swings_a_door_by_its_handle(kind):
    world = rw.scenes.room(6, 6)
    leaf = world.add_box((0.04, 0.6, 0.8), (0.6, -0.35, 1.2), mass=15.0)
    hinge = world.add_joint(
        leaf,
        "revolute",
        anchor=(0, -0.3, 0),
        limits=(0, 1.5),
        friction=1.0,
        handles=[(-0.06, 0.25, -0.2)],
    )
    person = kind(world)
    operator = rw.teleop.Operator(person, locomotion="stick")
    eyes = 1.2 if kind is rw.WheelchairReplicant else 1.63
    start, pulses = np.array([0.45, -0.1, 1.0]), []
    for step in range(300):
        angle = np.clip((step - 100) / 150, 0, 1) * 0.5
        swing = 0.55 * np.array([-math.sin(angle), math.cos(angle) - 1, 0])
        hand = rw.teleop.Hand((*(start + swing), 0, 0, 0, 1), trigger=float(step >= 90))
        operator.apply(rw.teleop.Tracked(world.time, (0, 0, eyes, 0, 0, 0, 1), right=hand))
        pulses.append(operator.haptics[1])
        world.step()
    wanted = person.control["limb_targets"][rw.Limb.right_hand][:2]
    assert person.dynamic.body_parts[rw.BodyPart.right_hand][:2] == approx(wanted, abs=0.04)
    assert hinge.position > 0.25 and hand_to_handle(person, hinge) < 0.07
    assert max(pulses[90:95]) == approx(0.6)
