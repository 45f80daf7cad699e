"""The walking replicant."""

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
    add_stairs,
    add_step,
    add_wall,
    both_bodies,
    open_floor,
    rules_off,
    touched,
)


@pytest.mark.parametrize(("forward", "left"), [(1.1, 0), (-0.6, 0), (0, 0.4), (0.5, -0.5)])
def test_it_walks_reverses_and_side_steps_in_its_own_frame(forward, left):
    world = open_floor()
    walker = rw.Replicant(world, heading=math.pi / 2)
    walker.drive(forward, left=left)
    world.step(200)
    assert walker.position == approx([-2 * left, 2 * forward, 0], abs=1e-3)
    assert walker.velocity == approx([-left, forward, 0], abs=1e-3)
    assert walker.dynamic.collisions == {}


def test_it_walks_a_circle_and_keeps_to_its_top_speed():
    world = open_floor()
    walker = rw.Replicant(world, max_speed=1.0)
    walker.drive(50, turn=math.pi / 2)
    world.step(200)
    assert walker.position == approx([0, 4 / math.pi, 0], abs=1e-3)


def test_its_legs_and_opposite_arms_swing_and_a_standing_foot_stays_put():
    world = open_floor()
    walker = rw.Replicant(world)
    walker.drive(1.1)
    world.step(100)
    track = []
    for _ in range(300):
        world.step()
        track.append(walker.observe()["body_parts"][:, :3])
    track = np.array(track)
    lead = track[..., 0] - track[:, [Part.hips], 0]
    assert np.corrcoef(lead[:, Part.left_foot], lead[:, Part.right_foot])[0, 1] < -0.9
    assert np.corrcoef(lead[:, Part.left_foot], lead[:, Part.right_hand])[0, 1] > 0.9
    foot_speeds = np.abs(np.diff(track[:, Part.left_foot, 0])) / world.dt
    assert np.mean(foot_speeds < 0.05) > 0.4


@pytest.mark.parametrize("gradient", [1 / 12, 0.5])
def test_it_goes_up_and_down_ramps(gradient):
    world = open_floor()
    add_ramp(world, 1, 3, gradient)
    walker = rw.Replicant(world)
    for distance, height in [(2.5, 1.5 * gradient), (2.5, 3 * gradient), (-5, 0)]:
        action = walker.move_by(distance)
        assert action.wait() == Status.success, action.reason
        assert walker.position[2] == approx(height, abs=1e-3)


@pytest.mark.parametrize("height", [1.1, 1.75, 2.1])
@pytest.mark.parametrize("heading", [0, 0.5, math.pi])
def test_it_goes_up_and_down_stairs_with_every_rule_on(height, heading):
    world = open_floor()
    add_stairs(world, 1, 8)
    walker = rw.Replicant(world, (0, -1, 0), heading, height=height)
    distance = math.copysign(4.5, math.cos(heading))
    for way, level in [(1, 8 * 0.18), (-1, 0)]:
        action = walker.move_by(way * distance)
        head = walker.dynamic.body_parts[Part.head][2]
        while not action.done:
            world.step()
            assert abs(head - (head := walker.dynamic.body_parts[Part.head][2])) < 0.02
        assert action.status == Status.success, action.reason
        assert walker.position[2] == approx(level, abs=1e-3)


def test_it_side_steps_and_turns_on_stairs():
    world = open_floor()
    add_stairs(world, 1, 8)
    walker = rw.Replicant(world, heading=-math.pi / 2)
    walker.drive(left=0.5)
    world.step(400)
    assert walker.position == approx([2, 0, 4 * 0.18], abs=1e-3)
    assert walker.turn_by(math.pi).wait() == Status.success


@pytest.mark.parametrize("barrier", ["ledge", "slope", "cliff_face", "low_ceiling"])
def test_what_is_beyond_its_limits_stops_it(barrier):
    world = open_floor()
    if barrier == "ledge":
        add_step(world, 1, 0.25)
    elif barrier == "low_ceiling":
        add_step(world, 1, 0.15)
        world.add_box((10, 6, 0.1), (0, 0, 1.85), motion="static")
    else:
        add_ramp(world, 1, 2, 1.0 if barrier == "slope" else 3.0)
    walker = rules_off(rw.Replicant(world))
    assert walker.move_by(3).wait() == Status.failed_to_move
    assert walker.position[0] < 1.02
    assert walker.position[2] < 0.02
    assert walker.move_by(-1).wait() == Status.success


def test_it_steps_over_a_crack_and_falls_off_an_edge():
    world = open_floor()
    world.add_box((2, 2, 2), (0, 0, 1), motion="static")
    world.add_box((2, 2, 2), (2.1, 0, 1), motion="static")
    walker = rw.Replicant(world, (0, 0, 2))
    assert walker.move_by(2.5).wait() == Status.success
    assert walker.position[2] == approx(2)
    walker.drive(1)
    fastest = 0
    for _ in range(200):
        world.step()
        fastest = max(fastest, -walker.velocity[2])
    assert walker.position[2] == approx(0, abs=1e-4)
    assert fastest == approx(math.sqrt(2 * GRAVITY * 2), rel=0.05)


@pytest.mark.parametrize(("size", "mass"), [(0.1, 0.2), (0.5, 5), (0.5, 500)])
def test_it_pushes_any_mass(size, mass):
    world = open_floor()
    box = world.add_box((size, 2 * size, size), (1, 0, size / 2), mass=mass)
    walker = rules_off(rw.Replicant(world))
    assert walker.move_by(1.5).wait() == Status.success
    assert box.position[0] > 1.6


def test_it_ignores_forces_and_blows():
    world = open_floor()
    walker = rw.Replicant(world)
    ball = world.add_sphere(0.2, (2, 0, 1.2), mass=100)
    ball.velocity = (-20, 0, 0)
    for _ in range(100):
        walker.apply_force((1e5, 0, 0))
        world.step()
    assert list(walker.pose) == [0, 0, 0, 0, 0, 0, 1]
    assert ball.position[0] > 0.3


@pytest.mark.parametrize("solid", [False, True])
def test_kinematic_bodies_block_it_only_if_solid_and_are_felt_either_way(solid):
    world = open_floor()
    wardrobe = add_wall(world, 1, 0.5, "kinematic")
    walker = rw.Replicant(world, solid=solid)
    walker.drive(1)
    world.step(120)
    assert touched(walker) == {wardrobe.id}
    world.step(200)
    assert walker.position[0] == approx(0.76 if solid else 3.2, abs=0.005)


def test_it_slides_along_a_wall():
    world = open_floor()
    add_wall(world, 1)
    walker = rw.Replicant(world, heading=math.pi / 4)
    walker.drive(1)
    world.step(400)
    assert walker.position == approx([0.76, 4 / math.sqrt(2), 0], abs=0.005)


@both_bodies
@pytest.mark.parametrize("count", [1, 3])
def test_boxes_pinned_against_a_wall_block(kind, count):
    world = open_floor()
    add_wall(world, 3, 0.02)
    boxes = [world.add_box((0.3, 0.9, 0.6), (1.3 + 0.35 * i, 0, 0.3)) for i in range(count)]
    replicant = kind(world)
    replicant.drive(1)
    world.step(800)
    assert boxes[-1].bounds[1, 0] == approx(3, abs=0.003)  # a walker may leave it tipped
    assert replicant.position[0] < 3 - 0.3 * count - 0.15
    assert boxes[0].id in touched(replicant)
    assert replicant.move_by(-1).wait() == Status.success


@both_bodies
@pytest.mark.parametrize("height", [1.2, 1.75, 2.1])
def test_bones_keep_their_lengths_and_rotate_away_from_the_t_pose(kind, height):
    world = open_floor()
    replicant = kind(world, heading=0.7, height=height)
    replicant.drive(0.8, 0.4)
    random = np.random.default_rng(0)
    rests = {
        (Part.left_upper_arm, Part.left_lower_arm): (0, 0.31, 0),
        (Part.right_lower_arm, Part.right_hand): (0, -0.27, 0),
        (Part.left_upper_leg, Part.left_lower_leg): (0, 0, -0.41),
        (Part.right_lower_leg, Part.right_foot): (0, 0, -0.42),
        (Part.abdomen, Part.chest): (0, 0, 0.17),
    }
    for _ in range(30):
        head, left, right = random.uniform((-1, -1, 0), (1, 1, 2), (3, 3))
        replicant.set_targets(head=head, left_hand=left, right_hand=right)
        world.step(15)
        poses = replicant.dynamic.body_parts
        for (bone, child), rest in rests.items():
            expected = Rotation.from_quat(poses[bone][3:]).apply(rest) * height / 1.75
            assert poses[child][:3] - poses[bone][:3] == approx(expected, abs=1e-4)
