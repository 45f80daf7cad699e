"""The control record, direct control and observations."""

import numpy as np
import pytest
from pytest import approx

import rollwalk as rw
from scenery import Part, Status, add_wall, both_bodies, hold_new_box, open_floor, wrist


@both_bodies
def test_the_record_is_live_both_ways(kind):
    world = open_floor()
    replicant = kind(world)
    record = replicant.control
    assert record.dtype == rw.CONTROL
    assert record.tobytes() == bytes(rw.CONTROL.itemsize)
    replicant.drive(0.5, 0.25)
    replicant.set_targets(left_hand=(0.3, 0.2, 1.1))
    assert record["velocity"].tolist() == [0.5, 0, 0.25]
    assert record["limb_targets"][rw.Limb.left_hand] == approx((0.3, 0.2, 1.1, 0, 0, 0, 0))
    record["velocity"] = (-0.4, 0, 0)
    world.step(150)
    assert replicant.velocity == approx((-0.4, 0, 0), abs=0.005)


@both_bodies
def test_the_records_that_actions_write_replay_the_run_with_no_actions(kind):
    def scene():
        world = open_floor()
        box = world.add_box((0.08, 0.08, 0.08), (1.45, -0.2, 1.05), asleep=True)
        return world, kind(world), box

    world, actor, box = scene()
    records = []
    for start in (
        lambda: actor.move_by(1),
        lambda: actor.reach_for(box, "right"),
        lambda: actor.grasp(box, "right"),
        lambda: actor.turn_by(1),
        lambda: actor.drop("right", max_num_frames=300),
    ):
        action = start()
        while not action.done:
            world.step()
            records.append(actor.last_control)
        assert action.status == Status.success
    copy_world, copy, copy_box = scene()
    for record in records:
        copy.control = record
        copy_world.step()
    assert np.array_equal(copy.observe()["body_parts"], actor.observe()["body_parts"])
    assert np.array_equal(copy_box.pose, box.pose)


@both_bodies
def test_a_displacement_is_made_once_and_stops_at_a_wall(kind):
    world = open_floor()
    add_wall(world, 3, 0.02)
    replicant = kind(world)
    replicant.control["displacement"] = (0.5, 0.25, 0)
    world.step(10)
    assert replicant.position == approx((0.5, 0.25, 0), abs=1e-3)
    assert not replicant.control["displacement"].any()
    replicant.control["displacement"] = (10, 0, 0)
    world.step()
    assert 2.7 < replicant.bounds[1, 0] <= 3
    assert replicant.velocity == approx((0, 0, 0), abs=1e-3)


@both_bodies
def test_commands_beyond_the_limits_are_clamped(kind):
    world = open_floor()
    replicant = kind(world, max_speed=0.7)
    replicant.drive(1e6)
    replicant.set_targets(right_hand=(100, 0, 1))
    world.step(200)
    assert replicant.velocity[0] == approx(0.7, abs=0.005)
    assert 0.4 < wrist(replicant)[0] - replicant.position[0] < 1.3


@both_bodies
def test_targets_hold_until_changed_and_take_rotations(kind):
    world = open_floor()
    replicant = kind(world)
    rest = wrist(replicant)
    pose = (0.35, -0.2, 1.15, *rw.rotations.from_heading(1.2))
    head = (*replicant.dynamic.body_parts[Part.head][:3], *rw.rotations.from_heading(0.6))
    replicant.set_targets(right_hand=pose, head=head)
    replicant.set_targets(left_hand=(0.3, 0.2, 1.1))
    world.step(100)
    assert replicant.dynamic.body_parts[Part.right_hand] == approx(pose, abs=1e-3)
    assert replicant.dynamic.body_parts[Part.head] == approx(head, abs=2e-3)
    replicant.set_targets(right_hand="rest", left_hand="rest", head="rest")
    world.step(150)
    assert wrist(replicant) == approx(rest, abs=1e-3)


def test_direct_control_replaces_only_the_action_on_that_limb():
    walker = rw.Replicant(open_floor())
    move = walker.move_by(0.5)
    left, right = (walker.reach_for((0.3, 0, 1.3), arm, absolute=False) for arm in rw.Arm)
    walker.set_targets(left_hand="rest")
    assert [each.wait() for each in (move, left, right)] == [
        Status.success,
        Status.cancelled,
        Status.success,
    ]


@pytest.mark.parametrize(
    ("field", "value", "cause"),
    [
        ("velocity", np.nan, "forward velocity must be finite"),
        ("base_mode", 1, "a walker has no wheels"),
        ("brake", -1, "brake must be"),
        ("displacement", (0, 0, 90), "degrees"),
        ("limb_modes", 7, r"limb_modes\[0\] is 7"),
        ("limb_modes", 2, "follows a clip, but clip is 0"),
        ("clip", 3, "the world has 0 clips"),
        ("clip_phase", np.nan, "clip_phase"),
        ("release_velocity", np.inf, "release_velocity"),
    ],
)
def test_a_bad_record_stops_the_step_before_anything_moves(field, value, cause):
    world = open_floor()
    ball, walker = world.add_sphere(0.1, (2, 0, 2)), rw.Replicant(world)
    walker.control[field] = value
    with pytest.raises(ValueError, match=f"replicant {walker.id}.*{cause}"):
        world.step()
    assert (world.time, ball.position[2]) == (0, 2)
    walker.control = np.zeros((), rw.CONTROL)
    world.step()
    assert ball.position[2] < 2


def test_a_record_outlives_its_replicant_and_its_world():
    world = open_floor()
    walker = rw.Replicant(world)
    record = walker.control
    world.remove(walker)
    del world, walker
    record["velocity"] = (1, 2, 3)
    assert record["velocity"].tolist() == [1, 2, 3]


@both_bodies
def test_observe_agrees_with_the_properties_and_its_arrays_are_the_users(kind):
    world = open_floor()
    replicant = kind(world)
    box = hold_new_box(replicant)
    replicant.drive(0.5, 0.3)
    world.step(100)
    seen = replicant.observe()
    assert {name: (array.shape, array.dtype) for name, array in seen.items()} == {
        "pose": ((7,), np.float32),
        "velocity": ((6,), np.float32),
        "body_parts": ((22, 7), np.float32),
        "collisions": ((22,), np.int32),
        "held": ((2,), np.int32),
    }
    assert seen["pose"] == approx([*replicant.position, *replicant.rotation])
    assert seen["velocity"] == approx([*replicant.velocity, *replicant.angular_velocity])
    assert seen["held"].tolist() == [0, box.id]
    copies = {name: array.copy() for name, array in seen.items()}
    world.step(10)
    replicant.observe()
    assert all(np.array_equal(seen[name], copies[name]) for name in seen)
    images = replicant.observe(images=True)
    assert images.keys() - seen.keys() == {"rgb", "depth", "segmentation"}
    assert np.array_equal(images["depth"], replicant.camera.render().depth)


def test_a_refused_step_advances_no_ones_action():
    world = open_floor()
    actor, other = rw.Replicant(world), rw.Replicant(world, (0, 2, 0))
    action = actor.reach_for((0.4, -0.2, 1.2), "right", duration=1)
    other.control["brake"] = -1
    for _ in range(50):
        with pytest.raises(ValueError, match="brake"):
            world.step()
    other.control["brake"] = 0
    assert action.wait() == Status.success
    assert world.time == approx(1, abs=0.02)
