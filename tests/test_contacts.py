"""Contacts that must not depend on luck in the last bits, or on what was near before."""

import numpy as np
import pytest
from pytest import approx

import rollwalk as rw
from scenery import open_floor


@pytest.mark.parametrize(
    "shape", [rw.Box((0.2, 0.2, 0.1)), rw.Cylinder(0.1, 0.1)], ids=["box", "can"]
)
def test_a_stack_stands_wherever_it_is_built(shape):
    random = np.random.default_rng(0)
    for _ in range(20):
        world = open_floor()
        centre = random.uniform(-1, 1, 2)
        stack = [
            world.add_compound([shape], (*random.normal(centre, 1e-4), 0.05 + 0.1 * level))
            for level in range(8)
        ]
        world.step(300)
        assert stack[-1].position[2] == approx(0.75, abs=2e-3)
        assert np.linalg.norm(stack[-1].position[:2] - centre) < 0.01
        assert stack[-1].asleep


@pytest.mark.parametrize("shape", [rw.Box((0.2, 0.2, 0.2)), rw.Cylinder(0.12, 0.2)], ids=repr)
def test_a_tall_stack_of_turned_pieces_stands(shape):
    """Each pair meets in a patch of eight corners or more, of which four are kept."""
    random = np.random.default_rng(0)
    for _ in range(8):
        world = open_floor()
        for level in range(14):
            place = (*random.normal(0, 0.003, 2), 0.1 + 0.2 * level)
            turn = rw.rotations.from_heading(random.uniform(-3, 3))
            top = world.add_compound([shape], place, turn)
        world.step(500)
        assert np.linalg.norm(top.position - place) < 0.05


@pytest.mark.parametrize("count", [30, 400])
def test_overlaps_beside_a_walker_follow_all_that_comes_and_goes(count):
    """What is near a replicant is kept in a list, unless there is too much of it."""
    random = np.random.default_rng(count)
    world = open_floor()
    walker = rw.Replicant(world)
    walker.drive(1.0, 1.0)

    def somewhere():
        return walker.position + random.uniform((-2, -2, 0.5), (2, 2, 2))

    def add_ball():
        ball = world.add_sphere(0.05, somewhere(), motion="kinematic")
        ball.velocity = random.normal(0, 1, 3) * (1, 1, 0)
        return ball

    balls, found = [add_ball() for _ in range(count)], 0
    for turn in range(150):
        world.step(3)
        if turn % 5 == 0:
            balls[turn % count].position = somewhere()
        if turn % 15 == 0:
            world.remove(balls.pop(0))
            balls.append(add_ball())
        centre = walker.position + random.uniform((-0.3, -0.3, 0.8), (0.3, 0.3, 1.6))
        gaps = np.linalg.norm([ball.position for ball in balls] - centre, axis=1) - 0.65
        touched = set(world.overlap(rw.Sphere(0.6, position=centre)))
        for ball, gap in zip(balls, gaps, strict=True):
            assert (ball.id in touched) == (gap < 0) or abs(gap) < 0.005
        found += (gaps < 0).sum()
    assert found > 30


@pytest.mark.parametrize(("torque", "turns"), [(0.3, False), (2.0, True)])
def test_friction_holds_a_box_against_a_small_torque(torque, turns):
    """Its corners are 0.21 m out, so they hold 0.6 * 9.81 * 0.21 = 1.25 N m."""
    world = open_floor(friction=0.6)
    box = world.add_box((0.3, 0.3, 0.3), (0, 0, 0.15), mass=1.0, friction=0.6)
    for _ in range(50):
        box.apply_torque((0, 0, torque))
        world.step()
    assert (abs(box.angular_velocity[2]) > 1e-3) == turns
