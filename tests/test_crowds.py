"""Replicants that follow routes among each other."""

import math

import numpy as np
import pytest
import shapely

import rollwalk as rw
from scenery import Status, both_bodies, succeed
from ways import add_partition, drive_cleanly, walled_in

CHAIR, WALKER = rw.WheelchairReplicant, rw.Replicant
pairs = pytest.mark.parametrize(
    "kinds", [(CHAIR, CHAIR), (CHAIR, WALKER), (WALKER, CHAIR), (WALKER, WALKER)]
)


def swap_places(world, kinds, first, second):
    heading = math.atan2(second[1] - first[1], second[0] - first[0])
    ends = [(first, heading, second), (second, heading - math.pi, first)]
    actions = [
        kind(world, start, facing).navigate_to(goal)
        for kind, (start, facing, goal) in zip(kinds, ends, strict=True)
    ]
    assert rw.wait_all(actions, timeout=90) == [Status.success] * 2, actions


@pairs
def test_two_who_meet_head_on_go_round_each_other(kinds):
    swap_places(rw.scenes.room(8.0, 4.0), kinds, (-3, 0, 0), (3, 0, 0))


@pairs
def test_one_backs_out_of_a_corridor_that_has_room_for_only_one(kinds):
    rooms = shapely.box(-5, -2, -1.5, 2) | shapely.box(1.5, -2, 5, 2)
    swap_places(walled_in(rooms | shapely.box(-2, -0.46, 2, 0.46)), kinds, (-4, 0, 0), (4, 0, 0))


@pairs
@pytest.mark.parametrize("lead", [0.0, 0.5, 1.0])
def test_ways_that_cross_are_taken_in_turn(kinds, lead):
    world = rw.scenes.room(8.0, 8.0)
    actions = [
        kinds[0](world, (-3, 0, 0)).navigate_to((3, 0, 0)),
        kinds[1](world, (0, lead - 3, 0), math.pi / 2).navigate_to((0, 3, 0)),
    ]
    assert rw.wait_all(actions, timeout=60) == [Status.success] * 2, actions


@both_bodies
def test_it_waits_for_someone_in_the_door_for_as_long_as_its_patience(kind):
    world = rw.scenes.room(8.0, 5.0)
    add_partition(world, 0.9)
    other, replicant = WALKER(world), kind(world, (-3, 0, 0))
    action = replicant.navigate_to((3, 1, 0), patience=3.0)
    assert action.wait(60) == Status.no_path
    assert f"replicant {other.id}" in action.reason
    assert 3 < world.time < 9
    action = replicant.navigate_to((3, 1, 0))
    assert action.wait(5) == Status.ongoing
    other.navigate_to((2, -1.5, 0))
    assert action.wait(60) == Status.success


@pairs
def test_it_follows_someone_and_stops_near_enough_to_hand_something_over(kinds):
    world = rw.scenes.room(8.0, 6.0)
    world.add_box((0.3, 0.3, 0.8), (-3, -2, 0.4), motion="kinematic")
    cube = world.add_box((0.06,) * 3, (-3, -2, 0.83), asleep=True)
    giver, taker = kinds[0](world, (-2, 0, 0)), kinds[1](world, (0, 1, 0))
    succeed(lambda: giver.navigate_to(cube), lambda: giver.pick_up(cube))
    taker.navigate_to((2.5, 1, 0), heading=-2.6)
    drive_cleanly(giver, taker)
    assert math.dist(taker.position, (2.5, 1, 0)) <= 0.1
    succeed(lambda: giver.give(taker))


@both_bodies
def test_a_patrol_visits_its_waypoints_in_order_and_pauses(kind):
    world, corners = rw.scenes.room(6.0, 6.0), np.array([(2, 0, 0), (0, 2, 0), (-2, -1, 0)])
    replicant = kind(world)
    action, visits = replicant.patrol(corners, pause=1.0), []
    while len(visits) < 5 and action.wait(0.5) == Status.ongoing and world.time < 90:
        near = np.flatnonzero(np.linalg.norm(corners - replicant.position, axis=1) <= 0.3).tolist()
        if near and not np.abs(replicant.velocity).max() > 0.01 and visits[-1:] != near:
            visits += near
    assert visits == [0, 1, 2, 0, 1]
    assert replicant.patrol(corners, loop=False).wait(90) == Status.success
    assert math.dist(replicant.position, corners[-1]) <= 0.3
    lost = replicant.patrol([(0, 0, 0), (20, 0, 0)])
    assert lost.wait(90) == Status.no_path
    assert lost.reason.startswith("on the way to waypoint 1")


def test_a_pedestrian_that_does_not_yield_keeps_to_its_line():
    def furthest_aside(yields):
        world = rw.scenes.room(8.0, 4.0)
        CHAIR(world, (0, 0, 0), math.pi / 2)
        walker = WALKER(world, (-3, 0, 0))
        action, track = walker.patrol([(3, 0, 0)], yields=yields, loop=False), []
        while action.wait(0.2) == Status.ongoing:
            track.append(walker.position)
        return action.status, np.abs(track)[:, 1].max() > 0.4

    assert furthest_aside(True) == (Status.success, True)
    assert furthest_aside(False)[0] == Status.failed_to_move


def crowd():
    world = rw.scenes.room(10.0, 8.0)
    for index in range(6):
        x, y = 3.2 * math.cos(0.45 * index + 0.4), 3.2 * math.sin(0.45 * index + 0.4)
        WALKER(world, (x, y, 0)).patrol([(-x, -y, 0), (x, y, 0)])
    return world, CHAIR(world, (-4.2, 0, 0))


def test_a_chair_crosses_a_crowd_that_keeps_moving():
    world, chair = crowd()
    drive_cleanly(chair, (4.1, 0, 0))
    tracks = []
    for _ in range(30):
        world.step(100)
        tracks.append([walker.position for walker in world.replicants[:-1]])
    assert np.linalg.norm(np.diff(tracks, axis=0), axis=2).sum(axis=0).min() > 6


def test_a_crowd_continues_bit_for_bit_and_replays_from_its_records(tmp_path):
    world, chair = crowd()
    chair.navigate_to((4.1, 0, 0))
    with rw.Recorder(world, tmp_path / "crowd.mcap"):
        for _ in range(5):
            copy = world.clone()
            chair.geodesic_distance((4, 0, 0))
            chair.plan_route((0, 3, 0))
            world.step(130)
            copy.step(130)
            assert copy.snapshot() == world.snapshot()
    rw.Recording.open(tmp_path / "crowd.mcap").verify()
