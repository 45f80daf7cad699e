"""What each part feels, and the five rules that decide when that ends an action."""

import numpy as np
import pytest
from pytest import approx

import rollwalk as rw
from scenery import (
    Part,
    Status,
    add_ramp,
    add_stairs,
    add_wall,
    both_bodies,
    hold_new_box,
    open_floor,
    parts_touching,
    rules_off,
    touched,
)


def without_avoidance(replicant):
    replicant.collision_detection.avoid = False
    return replicant


@both_bodies
@pytest.mark.parametrize("motion", ["static", "kinematic", "dynamic"])
def test_every_part_feels_every_kind_of_body(kind, motion):
    world = open_floor()
    replicant = kind(world, heading=0.4)
    for part, pose in replicant.dynamic.body_parts.items():
        if part in (Part.left_foot, Part.right_foot, Part.footrest):
            pose[2] += 0.01  # any lower, and it would be a pebble underfoot
        probe = world.add_capsule(0.01, 0.06, pose[:3], motion=motion, asleep=True)
        if motion == "dynamic" or "foot" not in part.name or kind is rw.WheelchairReplicant:
            assert part in parts_touching(replicant, probe)
        world.remove(probe)
    assert replicant.dynamic.collisions == {}


def test_a_beam_at_head_height_is_felt_by_the_head_alone():
    world = open_floor()
    beam = world.add_box((0.1, 2, 0.06), (1, 0, 1.66), motion="kinematic")
    walker = without_avoidance(rw.Replicant(world))
    action = walker.move_by(2)
    assert action.wait() == Status.collision
    assert walker.dynamic.collisions == {Part.head: [beam.id]}
    assert "head" in action.reason
    assert walker.observe()["collisions"][Part.head] == beam.id


def test_a_post_beside_the_path_is_felt_by_that_wheel():
    world = open_floor()
    post = world.add_cylinder(0.03, 0.4, (1.5, 0.33, 0.2), motion="static")
    chair = without_avoidance(rw.WheelchairReplicant(world))
    assert chair.move_by(3).wait() == Status.collision
    assert chair.dynamic.collisions == {Part.left_wheel: [post.id]}


def test_a_part_lists_all_that_it_touches():
    world = open_floor()
    walker = rw.Replicant(world)
    head = walker.dynamic.body_parts[Part.head][:3] + (0, 0, 0.1)
    ids = [world.add_sphere(0.01, head, motion="kinematic").id for _ in range(30)]
    assert walker.dynamic.collisions == {Part.head: ids}


@both_bodies
@pytest.mark.parametrize("other_kind", [rw.WheelchairReplicant, rw.Replicant])
def test_replicants_feel_each_other(kind, other_kind):
    world = open_floor()
    mover, other = without_avoidance(kind(world)), other_kind(world, (2.5, 0, 0), np.pi)
    action = mover.move_by(3)
    assert action.wait() == Status.collision
    assert f"replicant {other.id}" in action.reason
    assert touched(mover) == {other.id}
    assert touched(other) == {mover.id}


@both_bodies
def test_ground_is_neither_an_obstacle_nor_a_collision(kind):
    world = open_floor()
    add_ramp(world, 1.5, 2.4, 1 / 12)
    if kind is rw.Replicant:
        add_stairs(world, 5, 4)
    replicant = kind(world)
    action = replicant.move_by(7)
    while not action.done:
        world.step()
        assert replicant.dynamic.collisions == {}
    assert action.status == Status.success


@both_bodies
@pytest.mark.parametrize("motion", ["static", "kinematic", "dynamic"])
@pytest.mark.parametrize("way", [1, -1])
def test_avoid_stops_short_and_objects_stops_on_contact(kind, motion, way):
    world = open_floor()
    box = world.add_box((0.4, 1, 0.9), (2.5 * way, 0, 0.45), motion=motion, name="chest")
    replicant = kind(world)
    action = replicant.move_by(4 * way)
    assert action.wait() == Status.detected_obstacle
    assert "'chest'" in action.reason
    for _ in range(100):
        world.step()
        assert touched(replicant) == set()
    assert abs(replicant.position[0]) > 1
    replicant.collision_detection.avoid = False
    assert replicant.move_by(4 * way).wait() == Status.collision
    assert touched(replicant) == {box.id}


@both_bodies
def test_avoid_looks_no_further_than_the_destination(kind):
    world = open_floor()
    add_wall(world, 3)
    replicant = kind(world)
    front = 0.75 if kind is rw.WheelchairReplicant else 0.25
    assert replicant.move_by(3 - front - 0.05).wait() == Status.success


def test_avoid_looks_further_at_speed():
    world = open_floor()
    add_wall(world, 8)
    chair = rw.WheelchairReplicant(world)
    assert chair.move_by(12, speed=2).wait() == Status.detected_obstacle
    for _ in range(150):
        world.step()
        assert touched(chair) == set()


def test_a_turning_chair_avoids_and_collides():
    world = open_floor()
    wall = add_wall(world, 0.5)
    chair = rw.WheelchairReplicant(world, heading=np.pi / 2)
    assert chair.turn_by(-1.5).wait() == Status.detected_obstacle
    assert without_avoidance(chair).turn_by(-1.5).wait() == Status.collision
    assert touched(chair) == {wall.id}


@both_bodies
def test_with_objects_off_avoid_still_works(kind):
    world = open_floor()
    add_wall(world, 2)
    replicant = kind(world)
    replicant.collision_detection.objects = False
    assert replicant.move_by(3).wait() == Status.detected_obstacle


@both_bodies
@pytest.mark.parametrize("as_id", [False, True])
def test_excluded_objects_are_pushed_aside_and_still_reported(kind, as_id):
    world = open_floor()
    box = world.add_box((0.3, 0.6, 0.3), (1.5, 0, 0.15))
    add_wall(world, 6)
    replicant = kind(world)
    replicant.collision_detection.exclude_objects.append(box.id if as_id else box)
    action = replicant.move_by(2.5)
    felt = set()
    while not action.done:
        world.step()
        felt |= touched(replicant)
    assert (action.status, felt) == (Status.success, {box.id})
    assert box.position[0] > 2.5
    assert replicant.collision_detection.exclude_objects == [box.id]
    assert replicant.move_by(5).wait() == Status.detected_obstacle


@both_bodies
def test_the_same_motion_is_refused_after_a_collision_but_backing_away_is_not(kind):
    world = open_floor()
    add_wall(world, 1.5)
    replicant = without_avoidance(kind(world))
    assert replicant.move_by(3).wait() == Status.collision
    refused = replicant.move_by(0.5)
    assert refused.status == Status.collision
    assert "previous_was_same" in refused.reason
    assert replicant.move_to((3, 0, 0)).status == Status.collision
    assert replicant.move_by(-0.5).wait() == Status.success
    assert replicant.move_by(0.2).wait() == Status.success


@both_bodies
def test_with_previous_was_same_off_the_motion_is_tried(kind):
    world = open_floor()
    add_wall(world, 1.5)
    replicant = without_avoidance(kind(world))
    replicant.collision_detection.previous_was_same = False
    replicant.move_by(3).wait()
    again = replicant.move_by(3)
    assert again.status == Status.ongoing
    assert again.wait() == Status.collision


@both_bodies
def test_a_reach_that_collided_is_refused_too(kind):
    world = open_floor()
    replicant = kind(world)
    world.add_box((0.3, 0.3, 0.3), (0.45, -0.45, 1.0), motion="static")
    assert replicant.reach_for((0.4, -0.4, 1.0), "right").wait() == Status.collision
    assert replicant.reach_for((0.4, -0.4, 1.0), "right").status == Status.collision
    assert replicant.reset_arm("right").wait() == Status.success


@both_bodies
def test_a_detected_obstacle_refuses_nothing(kind):
    world = open_floor()
    wall = add_wall(world, 1.5)
    replicant = kind(world)
    assert replicant.move_by(3).wait() == Status.detected_obstacle
    world.remove(wall)
    assert replicant.move_by(3).wait() == Status.success


def test_an_overlap_at_the_start_counts_only_if_it_deepens():
    for distance, status in [(-1, Status.success), (1, Status.collision)]:
        world = open_floor()
        walker = without_avoidance(rw.Replicant(world))
        sofa = world.add_box((1, 2, 1.4), (0.55, 0, 0.7), motion="kinematic")
        assert touched(walker) == {sofa.id}
        assert walker.move_by(distance).wait() == status


@both_bodies
@pytest.mark.parametrize(("held", "status"), [(True, Status.success), (False, Status.collision)])
def test_held_lets_a_load_touch_its_holder(kind, held, status):
    world = open_floor()
    replicant = kind(world)
    box = hold_new_box(replicant, (0.1, 0.1, 0.5))
    replicant.collision_detection.held = held
    height = 0.75 if kind is rw.WheelchairReplicant else 1.2
    target = (0.15 if kind is rw.WheelchairReplicant else -0.05, -0.1, height)
    assert replicant.reach_for(target, "right", arrived_at=0.2).wait() == status
    assert box.id in touched(replicant)


@both_bodies
def test_rules_change_in_the_middle_of_an_action(kind):
    world = open_floor()
    boxes = [world.add_box((0.2, 0.6, 0.3), (x, 0, 0.15)) for x in (1.5, 5)]
    replicant = rules_off(kind(world))
    action = replicant.move_by(8)
    while boxes[0].position[0] < 2:
        world.step()
    world.remove(boxes[0])
    assert action.status == Status.ongoing
    replicant.collision_detection.avoid = True
    assert action.wait() == Status.detected_obstacle
    assert boxes[1].position[0] == approx(5, abs=1e-3)


@both_bodies
def test_rules_never_alter_physics(kind):
    def run(rules):
        world = open_floor()
        add_wall(world, 3)
        boxes = [world.add_box((0.3, 0.3, 0.5), (1.4, y, 0.25)) for y in (-0.2, 0.2)]
        replicant = kind(world)
        replicant.collision_detection = rules(boxes)
        replicant.drive(1, 0.1)
        replicant.set_targets(right_hand=(0.6, -0.2, 0.9))
        world.step(400)
        assert touched(replicant)
        return np.concatenate([thing.pose for thing in (replicant, *boxes)]).tobytes()

    strict = run(lambda boxes: rw.CollisionDetection())
    assert run(lambda boxes: rw.CollisionDetection(False, False, False, boxes, False)) == strict


def test_the_defaults_are_threedworlds_and_bad_rules_are_refused():
    world = open_floor()
    rules = rw.Replicant(world).collision_detection
    with pytest.raises(TypeError, match="objects must be True or False"):
        rules.objects = "false"
    with pytest.raises(ValueError, match="unknown id 99"):
        rules.exclude_objects.append(99)
    with pytest.raises(AttributeError):
        rules.walls = False
    assert repr(rules) == (
        "CollisionDetection(objects=True, avoid=True, held=True, previous_was_same=True, "
        "exclude_objects=[])"
    )


@pytest.mark.parametrize("part", Part)
def test_a_reason_names_the_part(part):
    world = open_floor()
    chair = without_avoidance(rw.WheelchairReplicant(world))
    action = chair.move_by(1)
    world.add_sphere(0.02, chair.dynamic.body_parts[part][:3], motion="kinematic")
    assert action.wait() == Status.collision
    assert Part[action.reason.split()[0]] in chair.dynamic.collisions
