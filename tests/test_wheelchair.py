"""The wheelchair against closed-form physics and the ADA's figures."""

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
    add_ramp,
    add_step,
    add_table,
    add_wall,
    open_floor,
    parts_touching,
    rules_off,
    tilt,
)

FRONT, BACK = 0.74, 0.3
RAMP = math.atan(1 / 12)


def rolling(world, speed, **options):
    chair = rw.WheelchairReplicant(world, **options)
    chair.drive(speed)
    world.step(round(2 / world.dt))
    assert chair.velocity[0] == approx(speed, abs=1e-3)
    return chair


def pitch(chair):
    return math.asin(Rotation.from_quat(chair.rotation).apply([1, 0, 0])[2])


@pytest.mark.parametrize("dt", [0.002, 0.01, 0.04])
@pytest.mark.parametrize(
    ("mass", "radius", "torque"), [(90, 0.3, 10), (60, 0.25, 4), (150, 0.3, 30)]
)
def test_acceleration_follows_torque_mass_and_radius(dt, mass, radius, torque):
    world = open_floor(dt)
    chair = rw.WheelchairReplicant(world, mass=mass, wheel_radius=radius)
    chair.set_wheel_torques(torque, torque)
    world.step(round(1 / dt))
    assert chair.velocity[0] == approx(2 * torque / radius / mass - 0.01 * GRAVITY, rel=0.002)
    assert abs(chair.position[1]) + abs(chair.heading) < 1e-3


@pytest.mark.parametrize("resistance", [0.01, 0.0218])
def test_it_coasts_as_far_as_each_floor_allows(resistance):
    world = open_floor(rolling_resistance=resistance)
    chair = rolling(world, 1.0)
    start = chair.position[0]
    chair.set_wheel_torques(0, 0)
    world.step(1200)
    assert chair.position[0] - start == approx(1 / (2 * resistance * GRAVITY), rel=0.005)
    assert chair.velocity == approx([0, 0, 0], abs=1e-4)


def test_rolling_resistance_changes_with_the_floor_underneath():
    world = open_floor()
    world.add_box((9, 4, 0.004), (7.5, 0, 0.002), motion="static", rolling_resistance=0.04)
    chair = rolling(world, 1.0)
    chair.set_wheel_torques(0, 0)

    def slowing():
        speed = chair.velocity[0]
        world.step(20)
        return (speed - chair.velocity[0]) / 0.2

    assert slowing() == approx(0.01 * GRAVITY, rel=0.01)
    while chair.position[0] < 3.1:
        world.step()
    assert slowing() == approx(0.04 * GRAVITY, rel=0.01)


@pytest.mark.parametrize("brake", [5, 20, 50])
def test_braking_distance_follows_brake_torque(brake):
    world = open_floor()
    chair = rolling(world, 1.5)
    start = chair.position[0]
    chair.set_wheel_torques(0, 0, brake=brake)
    world.step(500)
    slowing = 2 * brake / 0.3 / 90 + 0.01 * GRAVITY
    assert chair.position[0] - start == approx(1.5**2 / (2 * slowing) - 1.5 * 0.005, rel=0.005)


def test_torque_speed_and_grip_are_limits():
    world = open_floor()
    chair = rw.WheelchairReplicant(world, max_torque=15, max_speed=1.2)
    chair.set_wheel_torques(1000, 1000)
    world.step(50)
    assert chair.velocity[0] == approx(0.5 * (100 / 90 - 0.01 * GRAVITY), rel=0.002)
    world.step(200)
    assert chair.velocity[0] == approx(1.2, abs=1e-3)
    world = open_floor(friction=0.01, rolling_resistance=0)
    chair = rw.WheelchairReplicant(world)
    chair.drive(100)
    world.step(100)
    # The rear wheels carry seven tenths of the weight.
    assert chair.velocity[0] == approx(math.sqrt(0.01) * 0.7 * GRAVITY, rel=0.002)


def test_it_spins_on_the_spot():
    world = open_floor()
    chair = rw.WheelchairReplicant(world)
    chair.drive(turn=1.5)
    for _ in range(100):
        world.step(10)
        assert np.linalg.norm(chair.position) < 0.005
    assert chair.angular_velocity[2] == approx(1.5, abs=1e-3)


def test_opposite_torques_turn_it_left_and_a_curve_has_the_right_radius():
    world = open_floor()
    chair = rw.WheelchairReplicant(world)
    chair.set_wheel_torques(-5, 5)
    world.step(50)
    assert chair.heading > 0.1
    chair.drive(0.8, 0.5)
    world.step(100)
    centre = chair.position + 1.6 * np.array([-math.sin(chair.heading), math.cos(chair.heading), 0])
    for _ in range(13):
        world.step(100)
        assert np.linalg.norm(chair.position - centre) == approx(1.6, abs=0.02)


def test_it_does_not_skid_under_a_sideways_push():
    world = open_floor()
    chair = rw.WheelchairReplicant(world)
    for _ in range(500):
        chair.apply_force((0, 300, 0))
        world.step()
    assert np.linalg.norm(chair.position) + abs(chair.heading) < 0.002


@pytest.mark.parametrize("heading", [0, math.pi])
def test_it_climbs_a_ramp_pitching_with_it_and_comes_down(heading):
    world = open_floor()
    add_ramp(world, 1.5, 4, 1 / 12)
    chair = rw.WheelchairReplicant(world, heading=heading)
    way = math.cos(heading)
    assert chair.move_by(3.5 * way).wait() == Status.success
    assert pitch(chair) == approx(way * RAMP, abs=1e-3)
    assert chair.position[2] == approx(2 / 12, abs=1e-3)
    assert chair.move_by(3.5 * way).wait() == Status.success
    assert (pitch(chair), chair.position[2]) == approx((0, 4 / 12), abs=1e-3)
    assert chair.move_by(-7 * way).wait() == Status.success
    assert chair.position == approx([0, 0, 0], abs=0.01)


def test_it_turns_and_crosses_on_a_ramp():
    world = open_floor()
    add_ramp(world, 1, 6, 1 / 12)
    chair = rw.WheelchairReplicant(world, (0, -2, 0))
    for goal in [(4, 1, 0), (4, -1, 0), (0, 1, 0)]:
        assert chair.move_to(goal).wait() == Status.success
        assert tilt(chair) == approx(RAMP if goal[0] else 0, abs=1e-3)


@pytest.mark.parametrize("heading", [0, 1, math.pi / 2, 3])
def test_it_holds_still_when_braked_on_a_ramp(heading):
    world = open_floor()
    add_ramp(world, 1, 6, 1 / 12)
    chair = rw.WheelchairReplicant(world, (4, 0, 0.25), heading)
    assert tilt(chair) == approx(RAMP, abs=1e-3)
    chair.set_wheel_torques(0, 0, brake=60)
    world.step(1000)
    assert chair.position == approx([4, 0, 0.25], abs=1e-3)
    assert chair.dynamic.collisions == {}


def test_it_rolls_down_a_ramp_when_let_go():
    world = open_floor()
    add_ramp(world, 1, 6, 1 / 12)
    chair = rw.WheelchairReplicant(world, (4, 0, 0.25))
    chair.set_wheel_torques(0, 0)
    world.step(200)
    expected = 2 * GRAVITY * (math.sin(RAMP) - 0.01 * math.cos(RAMP))
    assert np.linalg.norm(chair.velocity) == approx(expected, rel=0.005)


@pytest.mark.parametrize("length", [0.1, 6])
@pytest.mark.parametrize("heading", [0, 0.6, math.pi])
@pytest.mark.parametrize("speed", [0.2, 0.8])
def test_it_crosses_a_threshold_and_feels_no_collision(length, heading, speed):
    world = open_floor()
    add_step(world, 1, 0.013, length)
    chair = rw.WheelchairReplicant(world, heading=heading)
    action = chair.move_by(math.copysign(2.5, math.cos(heading)), speed=speed)
    assert action.wait() == Status.success, action.reason
    assert chair.position[2] == approx(0.013 if length > 1 else 0, abs=1e-4)


def test_a_threshold_costs_its_potential_energy():
    world = open_floor(rolling_resistance=0)
    world.add_box((20, 4, 0.013), (13, 0, 0.0065), motion="static", rolling_resistance=0)
    chair = rolling(world, 1.0)
    chair.set_wheel_torques(0, 0)
    world.step(300)
    assert chair.position[2] == approx(0.013, abs=1e-4)
    assert (1 - chair.velocity[0] ** 2) / 2 == approx(GRAVITY * 0.013, rel=0.25)


@pytest.mark.parametrize("height", [0.04, 0.15])
@pytest.mark.parametrize("speed", [0.3, 2, -0.3, -2])
def test_it_stops_at_a_curb(height, speed):
    world = open_floor()
    curb = add_step(world, math.copysign(2, speed), height)
    chair = rw.WheelchairReplicant(world)
    chair.drive(speed)
    for _ in range(80):
        world.step(10)
        assert abs(chair.position[2]) < 0.002
    assert abs(chair.position[0]) < 1.95
    assert parts_touching(chair, curb) & {Part.frame, Part.footrest, Part.left_wheel}


@pytest.mark.parametrize("height", [0.05, 0.15, 0.6])
@pytest.mark.parametrize("speed", [0.2, 1.5, -0.2, -1.5])
def test_it_goes_off_a_drop_upright_and_drives_on(height, speed):
    world = open_floor()
    world.add_box((3, 6, height), (0, 0, height / 2), motion="static")
    chair = rw.WheelchairReplicant(world, (0, 0, height))
    chair.drive(speed)
    for _ in range(round(400 / abs(speed))):
        world.step()
        assert tilt(chair) < 0.23
    assert abs(chair.position[0]) > 3
    assert (chair.position[2], tilt(chair)) == approx((0, 0), abs=1e-3)


def test_it_pushes_light_things_and_is_held_by_heavy_ones():
    for mass, moves in [(5, True), (200, False)]:
        world = open_floor()
        box = world.add_box((0.5, 0.8, 0.4), (1.5, 0, 0.2), mass=mass)
        chair = rules_off(rw.WheelchairReplicant(world))
        assert chair.move_by(2).wait() == (Status.success if moves else Status.failed_to_move)
        assert (box.position[0] > 2.9) == moves


def test_a_fast_body_shoves_it_as_momentum_says():
    world = open_floor(rolling_resistance=0)
    chair = rw.WheelchairReplicant(world)
    chair.set_wheel_torques(0, 0)
    ball = world.add_sphere(0.15, (-0.6, 0, 0.75), mass=20)
    ball.velocity = (10, 0, 0)
    world.step(10)
    assert chair.velocity[0] == approx(200 / 110, rel=0.03)


@pytest.mark.parametrize("height", [0.2, 0.6, 1.2])
@pytest.mark.parametrize("angle", [0, 1, math.pi / 2, 2.5])
def test_it_never_tips(height, angle):
    world = open_floor()
    chair = rw.WheelchairReplicant(world)
    way = np.array([math.cos(angle), math.sin(angle), 0])
    ball = world.add_sphere(0.18, (0.1, 0, height) - 1.2 * way, mass=60)
    ball.velocity = 15 * way
    for _ in range(200):
        world.step()
        assert tilt(chair) < 0.01
    assert np.linalg.norm(chair.position) > 0.1


@pytest.mark.parametrize("motion", ["static", "kinematic"])
@pytest.mark.parametrize(("speed", "extent"), [(2, FRONT), (-2, BACK)])
def test_it_cannot_pass_fixed_bodies(motion, speed, extent):
    world = open_floor()
    add_wall(world, math.copysign(3, speed), 0.01, motion)
    chair = rw.WheelchairReplicant(world)
    chair.drive(speed)
    world.step(500)
    assert abs(chair.position[0]) == approx(3 - extent, abs=0.002)


@pytest.mark.parametrize(
    ("width", "gap", "fits"), [(0.65, 0.815, True), (0.65, 0.64, False), (0.85, 0.815, False)]
)
def test_it_fits_a_door_only_if_it_is_narrower(width, gap, fits):
    world = open_floor()
    for sign in (-1, 1):
        world.add_box((0.12, 3, 2.1), (1.5, sign * (1.5 + gap / 2), 1.05), motion="static")
    chair = rw.WheelchairReplicant(world, width=width)
    assert chair.move_by(3).wait() == (Status.success if fits else Status.detected_obstacle)
    rules_off(chair).move_to((3, 0, 0)).wait()
    assert (chair.position[0] > 2.9) == fits


def test_its_knees_go_under_a_table_until_the_body_meets_the_edge():
    world = open_floor()
    table = add_table(world, 1.5, underside=0.685)
    chair = rw.WheelchairReplicant(world)
    assert chair.move_by(1.2).wait() == Status.success
    assert chair.dynamic.body_parts[Part.left_lower_leg][0] > 1.65
    assert rules_off(chair).move_by(1).wait() == Status.failed_to_move
    assert Part.abdomen in parts_touching(chair, table)


def test_its_size_is_as_given():
    world = open_floor()
    chair = rw.WheelchairReplicant(
        world, width=0.8, length=1.2, wheel_radius=0.33, seat_height=0.55
    )
    assert chair.bounds[:, :2] == approx(np.array([[-0.33, -0.4], [0.87, 0.4]]), abs=1e-3)
    assert chair.dynamic.body_parts[Part.hips][2] == approx(0.55 + 0.11, abs=1e-3)


def test_its_own_arms_do_not_move_it():
    world = open_floor()
    chair = rw.WheelchairReplicant(world)
    chair.set_wheel_torques(0, 0)
    for step in range(300):
        chair.set_targets(right_hand=(0.3 * math.sin(step / 10), -0.2, 0.5))
        world.step()
    assert np.linalg.norm(chair.position) < 1e-4
