"""Driving a chair by its push rims."""

import numpy as np
import pytest

import rollwalk as rw
from operators import SIDES, Driving, Person, on_rim, pose
from scenery import GRAVITY, add_ramp, add_step, add_wall, open_floor


def riding(world=None, rate=90, **place):
    return Driving(rw.WheelchairReplicant, world, rate, place, locomotion="pushrim")


def speed_of(rider):
    return rider.body.velocity @ rw.rotations.rotate(rider.body.rotation, (1, 0, 0))


# A stroke takes a wrist 0.33 m from the hub through 1.2 rad, and the rim is 0.87 of the wheel.
def stroke_speed(seconds):
    return 0.33 * 1.2 / seconds / 0.87


@pytest.mark.parametrize(("rate", "dt"), [(30, 0.01), (90, 0.01), (144, 0.01), (90, 0.04)])
@pytest.mark.parametrize("way", [1, -1])
def test_the_wheels_are_brought_to_the_speed_of_the_hands(rate, dt, way):
    rider = riding(open_floor(dt), rate)
    log = rider(rider.person.stroke(way, way, seconds=1.2))
    assert speed_of(rider) == pytest.approx(way * stroke_speed(1.2), rel=0.04)
    assert abs(rider.body.heading) < 1e-3
    assert (way * log[:, :2]).max() > 15
    assert np.abs(np.diff(log[-rate // 3 :, 0])).max() < 1  # it does not hunt


def test_the_same_strokes_go_as_far_at_any_rate():
    def distance(rate):
        rider = riding(rate=rate)
        for _ in range(4):
            rider(rider.person.stroke(seconds=2 / 3))
        return rider.body.position[0] - speed_of(rider) * (rider.person.time - 3.85)

    distances = [distance(rate) for rate in (45, 90, 144)]
    assert 2 < min(distances) <= max(distances) < 1.03 * min(distances)


@pytest.mark.parametrize(("left", "right", "turn"), [(1, 0, -1), (0, 1, 1), (-1, 0, 1), (-1, 1, 1)])
def test_only_a_wheel_whose_rim_is_held_takes_a_torque(left, right, turn):
    rider = riding()
    log = rider(rider.person.stroke(left, right, seconds=0.6))
    first = log[np.argmax(log.any(axis=1)), :2]
    assert np.sign(first).tolist() == [left, right]
    assert log[:, :2].any(axis=0).tolist() == [left != 0, right != 0]
    assert turn * rider.body.heading > 0.4
    assert (np.linalg.norm(rider.body.position) < 0.02) == (left == -right)


@pytest.mark.parametrize(
    "eyes", [(0, 0, 1.0), (0.1, 0, 1.1), (0, 0, 1.2), (0.15, 0, 1.45), (0, 0, 1.6)]
)
def test_a_person_in_a_real_chair_finds_its_rims_however_tall_they_sit(eyes):
    rider = riding()
    rider.person.poses["head"] = pose(eyes)
    rider.operator.recentre()
    rider(rider.person.stroke(seconds=1.2))
    assert speed_of(rider) == pytest.approx(stroke_speed(1.2), rel=0.15)


def test_a_push_is_no_stronger_than_the_rider():
    rider = riding(max_torque=10.0)
    log = rider(rider.person.stroke())
    pushing = np.sum(log[:, 0] == 10) / 90
    assert log.max() == 10
    assert speed_of(rider) == pytest.approx(
        (2 * 10 / 0.3 / 90 - 0.01 * GRAVITY) * pushing, rel=0.05
    )


def test_letting_go_coasts():
    rider = riding()
    rider(rider.person.stroke())
    before = speed_of(rider)
    assert not rider(rider.person.glide(1, left=on_rim("left", -0.6))).any()
    assert before - speed_of(rider) == pytest.approx(0.01 * GRAVITY, rel=0.05)
    assert rider.operator.on_rims == (False, False)


@pytest.mark.parametrize("max_brake", [60.0, 0.0])
def test_holding_both_rims_still_stops_the_chair_and_keeps_it_on_a_ramp(max_brake):
    world = open_floor()
    add_ramp(world, -5, 12, 1 / 12)
    rider = riding(world, position=(0, 0, 5 / 12), max_brake=max_brake)
    rider(rider.person.wait(1))
    assert speed_of(rider) < -0.6
    rider(rider.person.brake(1.2))
    held = rider.body.position
    rider(rider.person.wait(2))
    assert rider.body.position == pytest.approx(held, abs=1e-3)
    assert rider.operator.on_rims == (True, True)


@pytest.mark.parametrize("rate", [45, 144])
def test_trembling_hands_still_hold_the_chair(rate):
    world, random = open_floor(), np.random.default_rng(0)
    add_ramp(world, -5, 12, 1 / 12)
    rider = riding(world, rate, position=(0, 0, 5 / 12))
    rider(rider.person.brake())
    held = rider.body.position

    def tremble(side):
        return lambda time: pose(on_rim(side) + random.normal(0, 1e-3, 3))

    rider(rider.person.act(3, **{side: tremble(side) for side in SIDES}))
    assert rider.body.position == pytest.approx(held, abs=1e-3)


def test_holding_one_rim_pivots_the_chair_about_that_wheel():
    rider = riding()
    rider(rider.person.stroke())
    rider(rider.person.hover())
    rider(rider.person.set("left", squeeze=1.0).wait(0.7))
    assert rider.body.heading > 0.5
    assert speed_of(rider) == pytest.approx(0.28 * rider.body.angular_velocity[2], abs=0.03)


@pytest.mark.parametrize(
    ("offset", "reach", "holds"),
    [(0.1, 0.15, True), (0.2, 0.15, False), (0.2, 0.25, True)],
)
def test_a_squeeze_takes_a_rim_only_within_reach(offset, reach, holds):
    rider = riding()
    rider.operator.rim_reach = reach
    rider.person.poses["left"] = pose((0, 0.325 + offset, 0.561))
    rider.person.poses["right"] = pose((0, 0.325, 0.561))  # at the other hand's rim
    rider(rider.person.wait(0.1))
    rider([rider.person.set(squeeze=1.0).frame()])
    assert rider.operator.on_rims == (holds, False)
    assert (rider.operator.haptics[0] > 0) == holds


def test_a_hand_that_strays_or_is_lost_lets_go():
    rider = riding()
    rider(rider.person.brake(0.1))
    rider(rider.person.glide(0.3, left=(0, 0.55, 0.6)))
    assert rider.operator.on_rims == (True, True)
    rider.person.poses["right"] = None
    assert not rider(rider.person.glide(0.3, left=(0, 0.7, 0.6)))[-1].any()
    assert rider.operator.on_rims == (False, False)


def test_an_arm_that_the_rider_cannot_use_takes_no_rim():
    rider = riding(arms="left")
    assert rider(rider.person.stroke()).any(axis=0).tolist() == [True, False, False]


def test_a_spike_of_one_frame_does_not_shove_the_chair():
    rider = riding()
    rider(rider.person.brake(0.1))
    rider.person.poses["left"] = pose(np.add(on_rim("left"), (0.5, 0, 0)))
    rider([rider.person.frame()])
    rider.person.poses["left"] = pose(on_rim("left"))
    assert np.all(rider(rider.person.wait(0.2)) == (0, 0, 60))


@pytest.mark.parametrize(
    ("build", "furthest"),
    [
        (lambda world: add_ramp(world, 1, 2, 1 / 12), None),
        (lambda world: add_step(world, 1.5, 0.1), 1.5 - 0.74),
        (lambda world: add_wall(world, 1.5), 1.5 - 0.74),
    ],
)
def test_strokes_climb_a_ramp_but_not_a_kerb_or_a_wall(build, furthest):
    world = open_floor()
    build(world)
    rider = riding(world)
    for _ in range(6):
        rider(rider.person.stroke())
    x, _, z = rider.body.position
    assert z == pytest.approx(0 if furthest else 2 / 12, abs=1e-3)
    assert furthest is None or x == pytest.approx(furthest, abs=0.01)


def test_a_lost_head_brakes_the_chair():
    rider = riding()
    rider(rider.person.stroke())
    rider.person.poses["head"] = None
    rider(rider.person.stroke())
    assert abs(speed_of(rider)) < 1e-3


def test_a_standing_person_of_another_size_finds_the_rims_at_their_sides():
    rider, person = riding(), Person()
    person.time = 1.0
    rider.operator.calibrate(height=1.4, seated=False)
    shift = np.array([3, -1, 0.8 * 1.6435]) - 0.8 * np.array([0.1475, 0, 1.2835])
    person.poses = {side: pose(shift + 0.8 * np.array(on_rim(side))) for side in SIDES}
    person.poses["head"] = pose((3, -1, 0.8 * 1.6435))
    rider(person.set(squeeze=1.0).wait(0.5))
    assert rider.operator.on_rims == (True, True)
    assert rider.body.dynamic.body_parts[rw.BodyPart.left_hand][:3] == pytest.approx(
        on_rim("left"), abs=0.02
    )
