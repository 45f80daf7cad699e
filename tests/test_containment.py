"""Nothing that a replicant is told, or that hits it, puts it or its load beyond a wall."""

import math

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import rollwalk as rw
from scenery import Part, both_bodies, hold_new_box, open_floor, tilt, touched

HALF = 1.8
CORE_PARTS = [Part.head, Part.chest, Part.hips, Part.left_hand, Part.right_hand]
CORE_PARTS += [Part.left_foot, Part.right_foot]


CLIPS = [rw.Clip.builtin(name) for name in ("bow", "point", "wave")]


def cell(dt=0.01):
    """A square room with walls one centimetre thick."""
    world = open_floor(dt)
    for turn in range(4):
        rotation = Rotation.from_euler("z", turn * math.pi / 2)
        position = rotation.apply([HALF + 0.005, 0, 3])
        world.add_box((0.01, 2 * HALF + 0.02, 6), position, rotation.as_quat(), motion="static")
    return world


def give_random_order(replicant, random):
    match random.integers(11):
        case 0:
            replicant.drive(random.uniform(-9, 9), random.uniform(-2, 2))
        case 1:
            replicant.move_to((*random.uniform(-5, 5, 2), 0), speed=9, reset_arms=False)
        case 2:
            head, left, right = random.uniform((-1, -1.5, 0), (2, 1.5, 2), (3, 3))
            right = (*right, *random.normal(size=4))
            replicant.set_targets(head=head, left_hand=left, right_hand=right)
        case 3:
            replicant.control["displacement"] = random.uniform(-3, 3, 3)
        case 4:
            replicant.apply_impulse((*random.normal(0, 500, 2), 0))
        case 5:
            replicant.set_targets(**{limb.name: "rest" for limb in rw.Limb})
        case 6:
            for rule in ("objects", "avoid", "held", "previous_was_same"):
                setattr(replicant.collision_detection, rule, random.random() < 0.3)
            replicant.move_by(random.uniform(-4, 4))
        case 7:
            limbs = random.choice([limb.name for limb in rw.Limb], 3)
            replicant.set_targets(**{limb: random.uniform(-2, 2, 7) for limb in limbs})
        case 8:
            replicant.set_targets(head="rest", right_hand=random.uniform((-1, -1, 0), (1.5, 1, 1)))
        case 9:
            replicant.animate(CLIPS[random.integers(len(CLIPS))], speed=3, blend=0.05)
        case 10:
            replicant.look_at(random.uniform(-3, 3, 3))
            replicant.reset_arm("both")


def run_riot(seed, orders, dt=0.01):
    random = np.random.default_rng(seed)
    world = cell(dt)
    solid = bool(seed % 2)
    chair = rw.WheelchairReplicant(world, (-1.2, -0.8, 0), solid=solid)
    walker = rw.Replicant(world, (-1.2, 0.8, 0), solid=solid)
    loads = [hold_new_box(each, size=(0.5, 0.04, 0.04)) for each in (chair, walker)]
    clutter = [
        world.add_box(random.uniform(0.05, 0.5, 3), (1.2, y, 0.3), mass=random.uniform(0.1, 30))
        for y in (-1.2, -0.6, 0, 0.6, 1.2)
    ]
    for _ in range(orders):
        for replicant in (chair, walker):
            give_random_order(replicant, random)
        for _ in range(random.integers(1, 12)):
            world.step(5)
            for replicant in (chair, walker):
                assert np.abs(replicant.position[:2]).max() < HALF - 0.17
                assert np.abs(replicant.observe()["body_parts"][CORE_PARTS, :2]).max() < HALF
                assert replicant.position[2] > -0.005
            assert max(np.abs(load.bounds[:, :2]).max() for load in loads) < HALF + 0.01
            assert max(np.abs(each.position[:2]).max() for each in loads + clutter) < HALF
            assert tilt(chair) < 0.23


@pytest.mark.parametrize("seed", range(6))
def test_random_orders_leave_everything_inside(seed):
    run_riot(seed, 60, dt=0.04 if seed == 5 else 0.01)


@both_bodies
def test_a_kinematic_ram_cannot_force_a_replicant_through_a_wall(kind):
    world = cell()
    replicant = kind(world, solid=True)
    ram = world.add_box((0.5, 3, 2), (-1.2, 0, 1), motion="kinematic")
    ram.velocity = (1, 0, 0)
    for _ in range(600):
        world.step()
        assert np.abs(replicant.position[:2]).max() < HALF - 0.17


def test_a_chair_flung_at_a_wall_stays_inside():
    for speed in (10, 50, 400):
        world = cell()
        chair = rw.WheelchairReplicant(world, heading=0.4)
        chair.apply_impulse((90 * speed, 20 * speed, 0))
        world.step(100)
        assert np.abs(chair.position[:2]).max() < HALF - 0.17


@pytest.mark.parametrize("first_kind", [rw.WheelchairReplicant, rw.Replicant])
@pytest.mark.parametrize("second_kind", [rw.WheelchairReplicant, rw.Replicant])
def test_replicants_block_each_other_and_both_feel_it(first_kind, second_kind):
    world = open_floor()
    first, second = first_kind(world, (-2, 0, 0)), second_kind(world, (2, 0, 0), math.pi)
    first.drive(1)
    second.drive(1)
    world.step(300)
    assert second.position[0] - first.position[0] > 0.479
    assert (touched(first), touched(second)) == ({second.id}, {first.id})


def test_a_walker_does_not_push_a_chair_nor_a_chair_a_walker():
    world = open_floor()
    chair, walker = rw.WheelchairReplicant(world), rw.Replicant(world, (-1.5, 0, 0))
    chair.set_wheel_torques(0, 0)
    walker.drive(1)
    world.step(300)
    assert np.linalg.norm(chair.position) < 0.002
    walker.drive(0)
    stood = walker.position
    chair.drive(-2)
    world.step(200)
    assert list(walker.position) == list(stood)
    assert chair.position[0] > -0.1
