"""Rigid bodies against closed-form physics."""

import math

import numpy as np
import pytest
from pytest import approx
from scipy.spatial.transform import Rotation

import rollwalk as rw
from scenery import GRAVITY, add_wall, open_floor, tilt

SMALL = {
    "box": lambda: [rw.Box((0.04, 0.03, 0.02))],
    "sphere": lambda: [rw.Sphere(0.01)],
    "capsule": lambda: [rw.Capsule(0.005, 0.18)],
    "cylinder": lambda: [rw.Cylinder(0.012, 0.003)],
    "compound": lambda: [
        rw.Sphere(0.015, position=(0.04, 0, 0)),
        rw.Box((0.08, 0.01, 0.01)),
    ],
}


def test_a_body_falls_freely():
    world = rw.World()
    ball = world.add_sphere(0.1, (0, 0, 10))
    world.step(100)
    assert world.time == approx(1.0)
    assert ball.velocity == approx([0, 0, -GRAVITY], abs=1e-3)
    # Semi-implicit Euler falls g t dt / 2 further than the parabola.
    assert ball.position[2] == approx(10 - GRAVITY / 2 * 1.01, abs=1e-3)


@pytest.mark.parametrize(
    ("shape", "height"),
    [
        (rw.Box((0.3, 0.2, 0.1)), 0.05),
        (rw.Box((0.09, 0.05, 0.001)), 0.0005),
        (rw.Sphere(0.07), 0.07),
        (rw.Cylinder(0.04, 0.1), 0.05),
        (rw.Cylinder(0.04, 0.3, rotation=(1, 0, 0, 1)), 0.04),
        (rw.Capsule(0.03, 0.3, rotation=(0, 1, 0, 1)), 0.03),
    ],
)
def test_each_shape_lands_on_the_floor_and_sleeps(shape, height):
    world = open_floor()
    body = world.add_compound([shape], (7, -3, 0.5))
    world.step(150)
    assert body.position == approx([7, -3, height], abs=1e-3)
    assert body.asleep


@pytest.mark.parametrize("seed", range(4))
def test_a_heap_of_every_shape_comes_to_rest_in_its_bin(seed):
    random = np.random.default_rng(seed)
    world = open_floor(rolling_resistance=0.05)
    for sign in (-1, 1):
        world.add_box((0.02, 1, 3), (0.4 * sign, 0, 1.5), motion="static")
        world.add_box((1, 0.02, 3), (0, 0.4 * sign, 1.5), motion="static")
    shapes = [rw.Box((0.2, 0.15, 0.1)), rw.Sphere(0.08), rw.Capsule(0.05, 0.25)]
    shapes.append(rw.Cylinder(0.08, 0.12))
    heap = [
        world.add_compound(
            [shapes[index % 4]],
            (*random.uniform(-0.2, 0.2, 2), 0.2 + 0.14 * index),
            random.normal(size=4),
        )
        for index in range(20)
    ]
    world.step(1000)
    for body in heap:
        assert np.abs(body.bounds[:, :2]).max() < 0.393
        assert body.bounds[0, 2] > -0.003
        assert np.linalg.norm(body.velocity) < 0.05


@pytest.mark.parametrize("add", ["box", "cylinder"])
def test_a_stack_stands(add):
    world = open_floor()
    shape = rw.Box((0.2, 0.2, 0.1)) if add == "box" else rw.Cylinder(0.1, 0.1)
    stack = [world.add_compound([shape], (0, 0, 0.05 + 0.1 * level)) for level in range(8)]
    world.step(300)
    assert stack[-1].position[2] == approx(0.75, abs=2e-3)
    assert np.linalg.norm(stack[-1].position[:2]) < 0.01
    assert stack[-1].asleep


@pytest.mark.parametrize("friction", [0.2, 0.6])
def test_a_box_slides_as_far_as_friction_allows(friction):
    world = open_floor(friction=friction)
    box = world.add_box((0.3, 0.3, 0.1), (0, 0, 0.05), friction=friction)
    box.velocity = (2.4, 1.8, 0)
    world.step(300)
    assert np.linalg.norm(box.position[:2]) == approx(9 / (2 * friction * GRAVITY), rel=0.03)


@pytest.mark.parametrize(("gradient", "slides"), [(0.55, False), (0.65, True)])
def test_a_box_slides_only_on_a_slope_steeper_than_its_friction(gradient, slides):
    world = rw.World()
    rotation = Rotation.from_euler("y", math.atan(gradient))
    world.add_box((10, 2, 0.2), rotation.apply([0, 0, -0.1]), rotation.as_quat(), motion="static")
    box = world.add_box((0.3, 0.3, 0.1), rotation.apply([0, 0, 0.05]), rotation.as_quat())
    world.step(200)
    assert (box.position[0] > 0.05) == slides


@pytest.mark.parametrize("shape", [rw.Box((0.2, 0.2, 0.1)), rw.Sphere(0.05), rw.Cylinder(0.1, 0.1)])
@pytest.mark.parametrize("speed", [0.3, 3.0, 12.0])
def test_seams_between_floor_slabs_are_not_felt(shape, speed):
    world = rw.World()
    for index in range(40):
        options = {"motion": "static", "friction": 0, "rolling_resistance": 0}
        world.add_box((0.4, 2, 0.1), (0.4 * index, 0, -0.05), **options)
    body = world.add_compound([shape], (0, 0, 0.05))
    body.velocity = (speed, 0, 0)
    world.step(100)
    assert body.position == approx([speed, 0, 0.05], abs=2e-3)


@pytest.mark.parametrize("bounce", [0.0, 0.5, 0.9])
@pytest.mark.parametrize("shape", [rw.Sphere(0.05), rw.Box((0.1, 0.1, 0.1))])
def test_a_body_rebounds_to_the_square_of_its_bounce(shape, bounce):
    world = open_floor()
    body = world.add_compound([shape], (0, 0, 2.05), bounce=bounce)
    world.step(66)
    heights = []
    for _ in range(70):
        world.step()
        heights.append(body.position[2] - 0.05)
    assert max(heights) == approx(2 * bounce**2, abs=0.06)


def test_a_collision_conserves_momentum():
    world = rw.World()
    light = world.add_sphere(0.1, (0, 0, 0), mass=1, bounce=1)
    heavy = world.add_sphere(0.1, (1, 0, 0), mass=3, bounce=1)
    light.velocity = (4, 0, 0)
    world.step(40)
    assert (light.velocity[0], heavy.velocity[0]) == approx((-2, 2), abs=0.01)


def test_a_ball_rolls_at_five_sevenths_and_slows_by_the_floors_resistance():
    world = open_floor(rolling_resistance=0)
    ball = world.add_sphere(0.1, (0, 0, 0.1))
    ball.velocity = (1.4, 0, 0)
    world.step(100)
    assert ball.velocity[0] == approx(1.0, rel=0.01)
    world = open_floor(rolling_resistance=0.05)
    ball = world.add_sphere(0.1, (0, 0, 0.1))
    ball.velocity, ball.angular_velocity = (1, 0, 0), (0, 10, 0)
    world.step(100)
    assert ball.velocity[0] == approx(1 - 5 / 7 * 0.05 * GRAVITY, rel=0.02)


def test_forces_act_for_one_step_and_add_up():
    world = rw.World()
    box = world.add_box((0.2, 0.4, 0.6), mass=2)
    box.apply_force((100, 0, 0))
    box.apply_force((100, 0, 0))
    box.apply_impulse((0, 3, 0))
    box.apply_torque((0, 0, 5))
    world.step(10)
    assert box.velocity[:2] == approx([1.0, 1.5], rel=1e-4)
    assert box.angular_velocity[2] == approx(5 * 0.01 / (2 * (0.2**2 + 0.4**2) / 12), rel=1e-3)


@pytest.mark.parametrize(
    ("shapes", "moment"),
    [
        ([rw.Sphere(0.2)], 0.4 * 0.04),
        ([rw.Cylinder(0.1, 0.6)], (3 * 0.01 + 0.36) / 12),
        # A shaft of 0.4 m with three quarters of the volume, and two hemispheres.
        ([rw.Capsule(0.1, 0.6)], 0.75 * (0.03 + 0.16) / 12 + 0.25 * (0.004 + 0.04 + 0.015)),
        ([rw.Sphere(0.1, position=(0, y, y)) for y in (-0.2, 0.2)], 0.004 + 0.08),
    ],
)
def test_moments_of_inertia(shapes, moment):
    world = rw.World()
    body = world.add_compound(shapes)
    body.apply_force((0, 0, 1), position=(0, 1, 0))
    world.step()
    assert body.angular_velocity == approx([0.01 / moment, 0, 0], rel=1e-3, abs=1e-5)


def test_a_compound_turns_about_its_centre_of_mass_and_keeps_its_own_origin():
    world = open_floor()
    weight = rw.Sphere(0.1, position=(0, 0, 0.1))
    mast = rw.Capsule(0.005, 0.3, position=(0, 0, 0.3))
    ballast = rw.Box((0.1, 0.1, 0.02), position=(0, 0, 0.01))
    toy = world.add_compound([weight, mast, ballast], (1, 2, 0.05), (0.1, 0, 0, 1))
    assert toy.position == approx([1, 2, 0.05])
    world.step(300)
    assert tilt(toy) < 0.01
    assert toy.position[2] == approx(0, abs=1e-3)


def test_a_compound_is_hollow_between_its_shapes():
    world = open_floor()
    sides = [rw.Box((0.02, 0.4, 0.4), position=(x, 0, 0.2)) for x in (-0.2, 0.2)]
    world.add_compound([*sides, rw.Box((0.4, 0.4, 0.02), position=(0, 0, 0.01))])
    ball = world.add_sphere(0.05, (0, 0, 1))
    world.step(150)
    assert ball.position[2] == approx(0.07, abs=2e-3)


@pytest.mark.parametrize("name", SMALL)
@pytest.mark.parametrize("speed", [3, 10, 50, 300])
@pytest.mark.parametrize("motion", ["static", "kinematic"])
def test_small_fast_bodies_do_not_tunnel(name, speed, motion):
    random = np.random.default_rng(speed)
    for _ in range(10):
        world = rw.World()
        world.add_box((0.01, 900, 900), (1.005, 0, 0), motion=motion)
        body = world.add_compound(SMALL[name](), (random.uniform(0, 0.5), 0, 0), mass=0.02)
        body.rotation = random.normal(size=4)
        body.velocity = (speed, *random.uniform(-0.5, 0.5, 2) * speed)
        world.step(60)
        assert body.position[0] < 1


def test_fast_bodies_hit_each_other_and_sleeping_ones():
    world = rw.World()
    first, second = (world.add_sphere(0.02, (x, 0, 0)) for x in (-1.23, 1.11))
    first.velocity, second.velocity = (50, 0, 0), (-50, 0, 0)
    bullet = world.add_sphere(0.01, (0, 5, 0), mass=0.01)
    plate = world.add_box((0.01, 1, 1), (1.3, 5, 0), asleep=True)
    bullet.velocity = (100, 0, 0)
    world.step(10)
    assert first.position[0] < second.position[0]
    assert bullet.position[0] < plate.position[0]
    assert plate.velocity[0] == approx(1 / 1.01, rel=0.02)


def test_a_body_knocked_by_a_fast_one_does_not_tunnel():
    world = open_floor()
    add_wall(world, 1, thickness=0.01)
    marble = world.add_sphere(0.01, (0.9, 0, 0.01), mass=0.005)
    hammer = world.add_box((0.2, 0.2, 0.2), (0, 0, 0.1), mass=20)
    hammer.velocity = (30, 0, 0)
    world.step(100)
    assert max(marble.position[0], hammer.position[0]) < 1


def test_a_kinematic_body_keeps_its_velocity_and_pushes_sleepers():
    world = open_floor()
    box = world.add_box((0.2, 0.2, 0.2), (1, 0, 0.1), mass=50)
    plough = world.add_box((0.2, 1, 0.5), (0, 0, 0.3), motion="kinematic")
    world.step(100)
    assert box.asleep
    plough.velocity = (0.5, 0, 0)
    world.step(400)
    assert plough.position == approx([2, 0, 0.3], abs=1e-3)
    assert box.position[0] == approx(2.2, abs=5e-3)


def test_a_slow_kinematic_platform_carries_its_load():
    world = rw.World()
    platform = world.add_box((1, 1, 0.1), motion="kinematic")
    box = world.add_box((0.1, 0.1, 0.1), (0, 0, 0.1))
    platform.velocity = (0.01, 0, 0)
    world.step(1000)
    assert box.position == approx([0.1, 0, 0.1], abs=2e-3)


@pytest.mark.parametrize("change", ["remove", "move"])
def test_a_sleeper_falls_when_its_support_goes(change):
    world = open_floor()
    shelf = world.add_box((1, 1, 0.1), (0, 0, 1), motion="static")
    stack = [world.add_box((0.2, 0.2, 0.2), (0, 0, z)) for z in (1.15, 1.35)]
    world.step(100)
    assert all(box.asleep for box in stack)
    if change == "remove":
        world.remove(shelf)
    else:
        shelf.position = (5, 0, 1)
    world.step(150)
    assert [box.position[2] for box in stack] == approx([0.1, 0.3], abs=2e-3)


def test_removing_bodies_in_any_order_leaves_the_rest_falling():
    world, random = rw.World(), np.random.default_rng(0)
    balls = [world.add_sphere(0.1, (place, 0, 0), asleep=True) for place in range(40)]
    random.shuffle(balls)
    for ball in balls[:30]:
        ball.velocity = (0, 1, 0)  # so that they wake out of order
    expected = world.clone()
    while balls:
        for _ in range(4):
            world.remove(balls.pop(random.integers(len(balls))))
        world.step()
        expected.step()
        assert all((ball.position == expected.get(ball.id).position).all() for ball in balls)


def test_a_teleport_into_a_body_eases_it_out_without_flinging_it():
    world = open_floor()
    box = world.add_box((0.2, 0.2, 0.2), (0, 0, 0.1))
    block = world.add_box((0.4, 0.4, 0.4), (5, 0, 0.2), motion="kinematic")
    world.step(100)
    block.position = (0.25, 0, 0.2)
    world.step(100)
    assert box.position == approx([-0.05, 0, 0.1], abs=0.01)


def test_a_body_made_asleep_hangs_until_it_is_hit():
    world = open_floor()
    hanging = world.add_box((0.2, 0.2, 0.2), (0, 0, 1), asleep=True)
    world.step(50)
    assert hanging.position == approx([0, 0, 1])
    world.add_sphere(0.05, (0, 0, 1.3))
    world.step(150)
    assert hanging.position[2] < 0.2


def test_decoration_is_not_touched():
    world = open_floor()
    world.add_compound([rw.Box((1, 1, 0.1), solid=False)], (0, 0, 0.5), motion="static")
    ball = world.add_sphere(0.1, (0, 0, 1))
    world.step(100)
    assert ball.position[2] == approx(0.1, abs=1e-3)


def test_a_body_reports_what_it_was_given():
    world = rw.World()
    given = {"mass": 2.5, "friction": 0.25, "bounce": 0.5, "name": "<b>é😀", "category": "mug"}
    box = world.add_box((0.2, 0.4, 0.6), (1, 2, 3), (0, 0, 2, 2), color=(1, 0, 0.2), **given)
    assert {name: getattr(box, name) for name in given} == given
    assert (box.id, box.motion, box.color, box.holder) == (1, "dynamic", (1, 0, 0.2), None)
    assert box.rotation == approx([0, 0, math.sqrt(0.5), math.sqrt(0.5)])
    assert box.bounds == approx(np.array([[0.8, 1.9, 2.7], [1.2, 2.1, 3.3]]), abs=1e-6)


def test_ids_are_shared_never_reused_and_stand_for_their_objects():
    world = open_floor()
    box, walker = world.add_box((1, 1, 1), (5, 0, 1)), rw.Replicant(world)
    world.remove(box.id)
    ball = world.add_sphere(0.1, (5, 0, 1))
    assert (box.id, walker.id, ball.id) == (2, 3, 4)
    assert world.bodies[1:] == [ball]
    assert world.replicants == [walker]
    assert world.get(np.int32(3)) is walker


def test_arrays_are_the_users():
    world = rw.World()
    ball = world.add_sphere(0.1)
    position = ball.position
    world.step(10)
    assert position == approx([0, 0, 0])
    position[0] = 5
    assert ball.position[0] == 0
