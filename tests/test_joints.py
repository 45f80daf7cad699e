"""Joints against the laws of motion, and in stored state."""

import copy
import itertools
import math
import pickle

import numpy as np
import pytest
from pytest import approx

import rollwalk as rw

GRAVITY = 9.81
WIDTH, MASS = 0.9, 20.0
INERTIA = MASS * (WIDTH**2 / 3 + 0.04**2 / 12)


def add_door(world, x=1.0, **options):
    """Across the +X axis, hinged on the left. It opens away from the origin."""
    leaf = world.add_box((0.04, WIDTH, 2.0), (x, 0, 1.03), mass=MASS, name="door", asleep=True)
    options = {"limits": (0, 1.6), "friction": 1.0} | options
    return world.add_joint(leaf, "revolute", anchor=(0, WIDTH / 2, 0), **options)


def add_rod(world, top, parent=None, mass=1.0, **options):
    rod = world.add_box((0.02, 0.02, 1.0), (0, 0, top - 0.5), mass=mass)
    return world.add_joint(rod, "revolute", parent, anchor=(0, 0, 0.5), axis=(0, 1, 0), **options)


def track(world, read, steps):
    return np.array([(world.step(), read())[1] for _ in range(steps)])


def anchor_of(joint):
    return joint.body.position + rw.rotations.rotate(joint.body.rotation, joint.anchor)


def test_a_pendulum_has_its_period_and_keeps_its_swing():
    world = rw.World()
    rod = add_rod(world, 2.0, position=0.5)
    angles = track(world, lambda: rod.position, 2000)
    falls = np.flatnonzero((angles[:-1] > 0) & (angles[1:] <= 0))
    period = 2 * math.pi * math.sqrt(2 / 3 / GRAVITY) * (1 + 0.5**2 / 16)
    assert np.diff(falls).mean() * world.dt == approx(period, rel=0.003)
    assert angles[-200:].max() == approx(0.5, rel=0.005)
    assert anchor_of(rod) == approx((0, 0, 2), abs=1e-6)


def test_friction_stops_a_door_where_its_energy_runs_out_and_it_sleeps():
    world = rw.World()
    door = add_door(world, friction=3.0)
    door.velocity = 1.0
    world.step(300)
    assert door.position == approx(0.5 * INERTIA / 3.0, rel=0.01)
    assert door.velocity == 0 and door.body.asleep


@pytest.mark.parametrize("damping", [4.0, 40_000.0])
def test_damping_gives_a_falling_slide_its_terminal_speed(damping):
    world = rw.World()
    slide = world.add_joint(world.add_box((0.1,) * 3), "prismatic", damping=damping)
    world.step(300 if damping < 100 else 20)
    assert slide.velocity == approx(-GRAVITY / damping, rel=0.002)


@pytest.mark.parametrize(("force", "moves"), [(9.0, False), (12.0, True)])
def test_a_slide_moves_only_along_its_axis_and_only_beyond_its_friction(force, moves):
    world = rw.World()
    drawer = world.add_box((0.4, 0.4, 0.1), mass=2.0)
    slide = world.add_joint(drawer, "prismatic", axis=(3, 0, 0), friction=10.0)
    for _ in range(50):
        drawer.apply_force((force, 30, 0), drawer.position + (0.2, 0.2, 0))
        world.step()
    assert slide.velocity == approx(0.5 * moves, abs=1e-3)
    assert drawer.pose == approx((slide.position, 0, 0, 0, 0, 0, 1), abs=1e-6)


def test_a_continuous_joint_spins_on():
    world = rw.World()
    wheel = world.add_joint(world.add_cylinder(0.3, 0.05), "revolute")
    wheel.velocity = 20.0
    world.step(1000)
    assert wheel.velocity == approx(20.0, rel=1e-4)
    assert wheel.position == approx(math.remainder(200.0, math.tau), abs=0.02)
    assert wheel.openness is None


def test_a_slammed_door_stops_dead_at_its_limit():
    world = rw.World()
    door = add_door(world)
    door.velocity = 30.0
    angles = track(world, lambda: door.position, 100)
    assert angles.max() == angles[-1] == approx(1.6) and door.openness == approx(1.0)
    assert door.body.asleep


@pytest.mark.parametrize("kind", [rw.WheelchairReplicant, rw.Replicant])
def test_a_body_pushes_a_door_open_but_not_through_its_stop(kind):
    world = rw.scenes.room(8, 4)
    door = add_door(world, 1.2)
    person = kind(world)
    person.drive(0.6)
    world.step(500)
    assert door.position > 1.0 and person.position[0] > 2.0

    person.teleport((3, 0, 0), math.pi)
    door.position = 0.0
    angles = track(world, lambda: door.position, 600)
    assert np.abs(angles).max() < 1e-4 and person.position[0] > 1.3
    assert np.ptp(track(world, lambda: person.position[0], 100)) < 0.002


def test_a_chain_holds_together_and_never_gains_energy():
    world = rw.World()
    links = [add_rod(world, 4.0, position=1.2)]
    links[0].position = 0.0
    for level in (3.0, 2.0):
        links.append(add_rod(world, level, links[-1].body, mass=5.0))
    links[0].position = 1.2

    def energy():
        bodies = [link.body for link in links]
        return sum(
            each.mass * (GRAVITY * each.position[2] + each.velocity @ each.velocity / 2)
            + each.mass * each.angular_velocity[1] ** 2 / 24
            for each in bodies
        )

    start, hanging = energy(), GRAVITY * (3.5 + 5 * 2.5 + 5 * 1.5)
    energies = (track(world, energy, 300) - hanging) / (start - hanging)
    assert energies.max() < 1.02 and energies[-1] > 0.8
    for upper, lower in itertools.pairwise(links):
        foot = upper.body.position - rw.rotations.rotate(upper.body.rotation, (0, 0, 0.5))
        assert anchor_of(lower) == approx(foot, abs=1e-5)


def test_bodies_fixed_together_share_a_blow_as_one():
    world = rw.World()
    parent = world.add_box((0.2,) * 3, mass=3.0)
    child = world.add_box((0.2,) * 3, (0.15, 0, 0), mass=1.0)  # they overlap
    world.add_joint(child, "fixed", parent)
    child.apply_impulse((4, 0, 0))
    world.step(20)
    assert (parent.velocity[0], child.velocity[0]) == approx((1, 1), abs=1e-3)
    assert child.position - parent.position == approx((0.15, 0, 0), abs=1e-5)


def test_a_cabinet_that_moves_takes_its_drawer_along():
    world = rw.scenes.room(6, 6)
    cabinet = world.add_box((0.5,) * 3, (0, 0, 0.25), motion="kinematic")
    drawer = world.add_box((0.4, 0.4, 0.1), (0, 0, 0.3), asleep=True)
    slide = world.add_joint(
        drawer, "prismatic", cabinet, axis=(1, 0, 0), limits=(0, 0.3), position=0.1, friction=5.0
    )
    assert drawer.asleep and slide.parent is cabinet and world.joints == [drawer.joint]
    cabinet.velocity = (0, 0.01, 0)
    world.step(200)
    assert drawer.position == approx((0.1, 0.02, 0.3), abs=1e-4)
    cabinet.rotation = rw.rotations.from_heading(math.pi / 2)
    assert drawer.position == approx((0, 0.12, 0.3), abs=1e-4)


def test_a_box_with_a_lid_comes_to_rest_and_is_carried_whole():
    world = rw.scenes.room(6, 6)
    world.add_box((0.4, 0.8, 0.8), (0.55, 0, 0.4), motion="static")
    box = world.add_box((0.1,) * 3, (0.45, -0.2, 0.87), mass=0.5)
    lid = world.add_box((0.1, 0.1, 0.01), (0.45, -0.2, 0.925), mass=0.1)
    hinge = world.add_joint(
        lid, "revolute", box, anchor=(0.05, 0, 0), axis=(0, 1, 0), limits=(0, 2), position=0.6
    )
    walker = rw.Replicant(world)
    world.step(200)
    assert box.asleep and lid.asleep and hinge.position == approx(0, abs=1e-3)
    assert walker.pick_up(box).wait() == walker.move_by(-1.0).wait() == rw.ActionStatus.success
    corner = box.position + rw.rotations.rotate(box.rotation, (0.05, 0, 0.055))
    assert box.position[0] < 0 and anchor_of(hinge) == approx(corner, abs=0.002)


@pytest.mark.parametrize("removed", ["parent", "body", "joint"])
def test_removing_a_part_frees_what_hung_from_it(removed):
    world = rw.World()
    hook = world.add_box((0.1,) * 3, (0, 0, 3.05), motion="static")
    upper = add_rod(world, 3.0, hook)
    lower = add_rod(world, 2.0, upper.body)
    world.step(100)
    assert lower.body.asleep
    if removed == "joint":
        upper.remove()
    else:
        world.remove(hook if removed == "parent" else upper.body)
    world.step(50)
    assert lower.body.velocity[2] == approx(-0.5 * GRAVITY, rel=0.01)
    assert world.joints == ([] if removed == "body" else [lower])
    with pytest.raises(rw.RemovedError):
        upper.position  # noqa: B018


def test_copies_and_recordings_go_on_bit_for_bit(tmp_path):
    world = rw.scenes.room(8, 4)
    door = add_door(world, 1.2, damping=0.5)
    add_rod(world, 2.4, door.body, position=1.4, limits=(1, 2))
    rw.WheelchairReplicant(world).drive(0.6)
    world.step(150)
    assert door.velocity > 0
    state = world.snapshot()
    world.save(tmp_path / "door.rw")
    copies = [world.clone(), rw.World.load(tmp_path / "door.rw"), copy.deepcopy(world)]
    copies.append(pickle.loads(pickle.dumps(door)).body.world)
    world.step(100)
    rw.Batch(copies, threads=2).step(n=100)
    assert {each.state_hash() for each in copies} == {world.state_hash()}

    door.limits = (0, 0)
    world.restore(state)
    assert door.limits == approx((0, 1.6))
    with rw.Recorder(world, tmp_path / "door.mcap"):
        world.step(100)
        assert world.state_hash() == copies[0].state_hash()
        door.friction = 2.0
        add_door(world, -2.0, position=0.3).velocity = 1.0
        world.step(150)
    recording = rw.Recording.open(tmp_path / "door.mcap")
    recording.verify()
    assert recording.world_at(250).state_hash() == world.state_hash()


def test_a_snapshot_of_other_joints_is_refused():
    world = rw.World()
    door = add_door(world)
    state = world.snapshot()
    door.remove()
    with pytest.raises(rw.StateError, match=r"'door' \(id 1\) is jointed otherwise"):
        world.restore(state)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"kind": "ball"}, "kind must be one of"),
        ({"axis": (0, 0, 0)}, "axis must be finite and not zero"),
        ({"anchor": (0, math.nan, 0)}, "anchor must be finite"),
        ({"limits": (1, 0)}, "limits must be a low and then a high"),
        ({"limits": (0, math.nan)}, "limits must be a low and then a high"),
        ({"limits": 1.0}, r"limits must be \(low, high\)"),
        ({"limits": (0, 1), "position": 90}, "position must be from 0 to 1 rad"),
        ({"kind": "fixed", "limits": (0, 1)}, "a fixed joint has no limits"),
        ({"friction": -1}, "friction must be from 0"),
        ({"damping": math.inf}, "damping must be from 0"),
        ({"handles": [(0, 0, 0)] * 3}, "up to 2 handles, not 3"),
        ({"parent": 1}, "cannot hang from itself"),
        ({"parent": 2}, "cannot hang from itself, or from what hangs from it"),
        ({"parent": 4}, "parent must be a body"),
        ({"body": 2}, "has a joint already"),
        ({"body": 3}, "is not dynamic"),
    ],
)
def test_a_bad_joint_is_refused_and_changes_nothing(options, message):
    world = rw.World()
    add_rod(world, 0.0, world.add_box((0.1,) * 3))
    world.add_box((1, 1, 1), (5, 0, 0), motion="static")
    rw.Replicant(world, (-5, 0, 0))
    before = world.state_hash()
    with pytest.raises((ValueError, TypeError), match=message):
        world.add_joint(**{"body": 1, "kind": "revolute"} | options)
    assert world.state_hash() == before


def test_a_jointed_body_is_moved_through_its_joint():
    door = add_door(rw.World())
    with pytest.raises(ValueError, match="set the joint's position"):
        door.body.position = (0, 0, 0)
    with pytest.raises(ValueError, match=r"position must be from 0 to 1\.6 rad"):
        door.position = -0.1
    door.limits = (math.pi / 2, 2)
    assert door.body.position == approx((1.45, 0.45, 1.03), abs=1e-6)
