"""open and close, and routes through doors."""

import math

import numpy as np
import pytest
import shapely
from pytest import approx

import rollwalk as rw
from houses import named
from rollwalk.accessibility.survey import survey
from scenery import both_bodies, succeed

Status = rw.ActionStatus
HALL, BEDROOM = (2, 2, 0), (6.5, 2.5, 0)
LOW_PARTS = ("leg", "foot", "wheel", "frame", "hips")
either_side = pytest.mark.parametrize(("start", "goal"), [(HALL, BEDROOM), (BEDROOM, HALL)])


def two_rooms(leaves="closed", width=0.9, jamb=0.4):
    """The door opens into the bedroom, and hangs by its south wall."""
    rooms = {"hall": shapely.box(0, 0, 4, 4), "bedroom": shapely.box(4, 0, 8, 4)}
    door = rw.scenes.Door((4, jamb), (4, jamb + width), leaf=True)
    return rw.scenes.from_floorplan(rooms, [door], furnish=False, leaves=leaves)


def watch(action, replicant):
    """Runs it, and returns the parts that touched anything."""
    parts = set()
    while not action.done:
        replicant.world.step(2)
        parts.update(part.name for part in replicant.dynamic.collisions)
    assert action.status == Status.success, action.reason
    return parts


@both_bodies
@pytest.mark.parametrize("start", [HALL, BEDROOM])
def test_a_door_is_opened_and_closed_by_hand_from_either_side(kind, start):
    world = two_rooms()
    (hinge,) = world.joints
    person = kind(world, start)
    parts = watch(person.open(hinge.body), person)
    assert hinge.openness == approx(1, abs=0.02) and not person.dynamic.held_objects
    person.teleport(start, 0.0)
    parts |= watch(person.close(hinge.body), person)
    assert hinge.openness == approx(0, abs=0.02) and person.room == world.room_at(start)
    assert not [part for part in parts if any(word in part for word in LOW_PARTS)]
    assert not person.control["limb_modes"].any()
    world.step(100)
    assert hinge.body.asleep


@both_bodies
def test_a_drawer_is_opened_part_way_and_what_was_in_it_is_taken(kind):
    world = rw.scenes.room(5, 5)
    world.add_object("dresser", (-2.2, 0, 0.45), size=(0.5, 0.8, 0.9))
    drawer = named(world, "dresser_drawer_1")
    apple = world.add_object("apple", inside=drawer)
    person = kind(world, (0.5, 1, 0))
    succeed(lambda: person.open(drawer, amount=0.7, arm="left"))
    assert [joint.openness for joint in world.joints] == approx([0.7, 0, 0], abs=0.03)
    assert apple.inside is drawer and apple.position[0] > -1.95
    for action in (person.navigate_to, person.pick_up):
        assert action(apple).wait() == Status.success, person.action.reason
    succeed(lambda: person.close(drawer))
    assert drawer.joint.position < 0.01 and apple.holder == person.id


@both_bodies
@either_side
def test_a_route_opens_the_door_on_its_way(kind, start, goal):
    world = two_rooms(width=0.815)
    person = kind(world, start)
    assert person.plan_route(goal)
    parts = watch(person.navigate_to(goal), person)
    assert math.dist(person.position, goal) < 0.1 and world.joints[0].openness > 0.95
    assert not [part for part in parts if any(word in part for word in LOW_PARTS)]


@either_side
def test_a_rider_with_a_load_opens_double_doors_with_the_other_hand(start, goal):
    world = two_rooms(width=1.32)
    chair = rw.WheelchairReplicant(world, start)
    cube = world.add_box((0.05,) * 3, np.add(start, (0.45, -0.2, 0.8)), asleep=True)
    succeed(lambda: chair.pick_up(cube))
    succeed(lambda: chair.navigate_to(goal))
    assert cube.holder == chair.id and min(joint.openness for joint in world.joints) > 0.9


@pytest.mark.parametrize(("start", "goal"), [((5.6, 1.7), (3.4, 0.6)), ((5.4, 3.1), (3.5, 0.9))])
def test_a_rider_does_not_scrape_past_the_shut_leaf_of_a_pair(start, goal):
    chair = rw.WheelchairReplicant(two_rooms(width=1.95, jamb=1.1), (*start, 0))
    succeed(lambda: chair.navigate_to((*goal, 0)))


def test_a_trip_close_beside_shut_doors_leaves_them_shut():
    world = two_rooms(width=1.6, jamb=1.1)
    chair = rw.WheelchairReplicant(world, (3.23, 2.32, 0), heading=-1.25)
    assert not watch(chair.navigate_to((3.56, 1.29, 0)), chair)
    assert [joint.openness for joint in world.joints] == [0, 0]


def test_a_patrol_opens_a_door_again_after_it_is_shut():
    world = two_rooms()
    walker = rw.Replicant(world, HALL)
    patrol = walker.patrol([BEDROOM, HALL], loop=False, pause=1.0)
    while math.dist(walker.position, BEDROOM) > 0.35 and not patrol.done:
        world.step(20)
    world.joints[0].position = 0.0
    assert patrol.wait(60) == Status.success and walker.room == "hall"


def test_two_who_meet_at_a_shut_door_both_get_through():
    world = two_rooms()
    chair, walker = rw.WheelchairReplicant(world, HALL), rw.Replicant(world, BEDROOM)
    actions = [chair.navigate_to((7, 3, 0)), walker.navigate_to((1, 3, 0))]
    assert [action.wait(120) for action in actions] == [Status.success] * 2, actions


def test_distances_and_places_take_a_shut_door_as_open_but_clearance_does_not():
    chairs = [rw.WheelchairReplicant(two_rooms(leaves), HALL) for leaves in ("closed", "open")]
    for dynamic in (True, False):
        shut, wide = (chair.geodesic_distance(BEDROOM, dynamic=dynamic) for chair in chairs)
        assert shut == approx(wide) and shut > math.dist(HALL, BEDROOM) + 0.5
    places = chairs[0].reachable_places()
    assert (places[:, 0] > 6).any()
    near = places[np.abs(places[:, 0] - 4) < 1]
    assert min(chairs[0].clearance(place[:3], place[3]) for place in near) > 0.015
    assert chairs[0].clearance((4, 0.85, 0), 0.0) < 0 < chairs[1].clearance((4, 0.85, 0), 0.0)


def test_a_leaf_on_ordinary_hinges_takes_its_thickness_from_the_width():
    world = two_rooms("none", width=0.72)
    chair = rw.WheelchairReplicant(world, HALL)
    assert chair.plan_route(BEDROOM)
    leaf = world.add_box((0.05, 0.7, 2.0), (4.025, 0.76, 1.02), mass=15.0, category="door")
    world.add_joint(leaf, "revolute", anchor=(0.025, -0.35, 0), limits=(-math.pi / 2, 0))
    barrier = chair.plan_route(BEDROOM).barrier
    assert (barrier.kind, barrier.measure) == ("gap", approx(0.66, abs=0.005))


def lock(world, chair):
    world.joints[0].limits = (0, 0)


def stiffen(world, chair):
    world.joints[0].friction = 400.0


def block(world, chair):
    world.add_box((0.4, 0.4, 0.4), (4.5, 1.15, 0.2), name="crate", asleep=True)


def fill_hands(world, chair):
    for y in (-0.2, 0.2):
        cube = world.add_box((0.05,) * 3, np.add(HALL, (0.45, y, 0.8)), asleep=True)
        assert chair.pick_up(cube).wait() == Status.success


@pytest.mark.parametrize(
    ("hinder", "status", "words"),
    [
        (lock, Status.failed_to_move, "is locked"),
        (stiffen, Status.failed_to_move, "N to move, and this person pulls with up to 200 N"),
        (block, Status.failed_to_move, "is stopped by 'crate'"),
        (fill_hands, Status.cannot_grasp, "needs a hand, and this person has none free"),
    ],
)
def test_a_door_that_will_not_open_is_named_with_the_cause(hinder, status, words):
    world = two_rooms()
    door, chair = world.joints[0].body, rw.WheelchairReplicant(world, HALL)
    hinder(world, chair)
    barrier = chair.plan_route(BEDROOM).barrier
    assert (barrier.kind, barrier.ids[0]) == ("door", door.id) and words in barrier.reason
    assert chair.navigate_to(BEDROOM).status == Status.no_path
    action = chair.open(door)
    assert action.wait() == status and "'bedroom_door'" in action.reason and words in action.reason
    assert all(body.asleep for body in world.find(name="crate"))


def test_the_audit_sees_through_a_shut_door_and_names_a_locked_one():
    world = two_rooms()
    found = survey(world, (np.array(HALL), 0.0), {})
    assert found.barriers == [] and world.joints[0].position == 0
    assert np.linalg.norm(found.places[:, :2] - (4, 0.85), axis=1).min() < 0.1  # the doorway
    world.joints[0].limits = (0, 0)
    (barrier,) = survey(world, (np.array(HALL), 0.0), {}).barriers
    assert barrier.kind == "door" and "is locked" in barrier.reason


def test_a_door_that_a_rider_cannot_get_at_ends_the_route():
    world = two_rooms("none")
    leaf = world.add_box((0.04, 0.88, 0.4), (4.03, 0.85, 0.25), category="door", name="gate")
    world.add_joint(leaf, "prismatic", axis=(0, 0, 1), limits=(0, 1.55), friction=20.0)
    chair = rw.WheelchairReplicant(world, HALL, max_reach=0.3)
    assert chair.open(leaf).wait() == Status.cannot_reach
    action = chair.navigate_to(BEDROOM)
    assert action.wait() == Status.no_path and "no place to reach it from" in action.reason


def test_a_cancelled_open_lets_go_and_a_restored_one_goes_on():
    world = two_rooms()
    chair = rw.WheelchairReplicant(world, BEDROOM)
    action = chair.open(world.joints[0].body)
    while world.joints[0].position < 0.5:
        world.step(10)
    state, twin = world.snapshot(), world.clone()
    chair.drive(0.0)
    world.step(100)
    assert action.status == Status.cancelled and not chair.dynamic.held_objects
    world.restore(state)
    assert action.wait() == twin.replicants[0].action.wait() == Status.success
    assert world.state_hash() == twin.state_hash()


def test_opening_replays_from_its_recording(tmp_path):
    world = two_rooms()
    walker = rw.Replicant(world, (3, 1, 0))
    with rw.Recorder(world, tmp_path / "door.mcap"):
        succeed(lambda: walker.open(world.joints[0].body, amount=0.5))
    rw.Recording.open(tmp_path / "door.mcap").verify()


def test_a_batch_opens_a_door_in_each_world():
    worlds = [two_rooms() for _ in range(2)]
    rw.WheelchairReplicant(worlds[0], HALL)
    rw.Replicant(worlds[1], BEDROOM)
    batch = rw.Batch(worlds, threads=2)
    batch.start("open", [world.joints[0].body for world in worlds], amount=0.5)
    batch.step(n=1200)
    assert [world.replicants[0].action.status for world in worlds] == [Status.success] * 2
    assert [world.joints[0].openness for world in worlds] == approx([0.5, 0.5], abs=0.02)


def test_losing_the_joint_or_the_door_half_way_ends_cleanly():
    for remove in (lambda hinge: hinge.remove(), lambda hinge: hinge.body.world.remove(hinge.body)):
        world = two_rooms()
        walker = rw.Replicant(world, (3, 1, 0))
        action = walker.open(world.joints[0].body)
        while world.joints[0].position < 0.3:
            world.step(10)
        remove(world.joints[0])
        assert action.wait(10) == Status.cancelled and not walker.dynamic.held_objects


def test_bad_arguments_are_named():
    world = two_rooms()
    walker = rw.Replicant(world, HALL)
    with pytest.raises(ValueError, match=r"turns or slides between limits, and 'hall_floor'"):
        walker.open(world.bodies[0])
    with pytest.raises(ValueError, match="close needs a body, not a position"):
        walker.close((1, 1, 1))
    with pytest.raises(ValueError, match="amount must be from 0 to 1"):
        walker.open(world.joints[0].body, amount=90)
    with pytest.raises(ValueError, match="doors must be one of"):
        rw.scenes.home(doors="ajar")
    with pytest.raises(ValueError, match=r"the leaf of doors\[0\] has no room"):
        rooms = {"a": shapely.box(0, 0, 1, 3), "b": shapely.box(1, 0, 2, 3)}
        rw.scenes.from_floorplan(rooms, [rw.scenes.Door((1, 1), (1, 2), leaf=True)])


@pytest.mark.parametrize("seed", range(3))
def test_a_homes_doors_change_nothing_else_and_leave_room_by_the_handle(seed):
    bare, shut, wide = (rw.scenes.home(seed, 7, doors=it) for it in ("none", "closed", "open"))
    assert [body.pose.tolist() for body in bare.bodies] == [
        body.pose.tolist() for body in shut.bodies[: len(bare.bodies)]
    ]
    leaves = [body for body in shut.find("door") if body.joint]
    assert len(leaves) == len(shut.bodies) - len(bare.bodies) >= 3
    assert {body.joint.openness for body in wide.find("door") if body.joint} == {1.0}
    for leaf in leaves:
        # 1,525 mm deep on the side that it is pulled from, and 455 mm beyond the latch.
        half, side = -leaf.joint.anchor[0] - 0.045, leaf.joint.axis[2]
        middle = leaf.position + rw.rotations.rotate(leaf.rotation, (0.455 / 2, side * 0.79, 0))
        floor = rw.Box((2 * half + 0.455, 1.525, 1.9), position=middle, rotation=leaf.rotation)
        assert not shut.overlap(floor), leaf.name
    shut.step(10)
    assert all(leaf.asleep for leaf in leaves) and named(shut, "front_door").motion == "static"


def test_descriptions_say_how_far_open_things_are_or_were():
    world = two_rooms()
    walker = rw.Replicant(world, (2, 0.85, 0))
    walker.visible_objects()
    walker.teleport((2, 0.85, 0), math.pi)
    world.joints[0].position = math.pi / 8
    now, then = (
        next(it for it in each.describe()["objects"] if it["name"] == "bedroom_door")
        for each in (world, walker)
    )
    assert (now["openness"], then["openness"]) == (0.25, 0.0)
    assert (now["movable"], now["on"]) == (False, None)
