"""Planning and following routes, held to the figures for real chairs and to plain geometry."""

import importlib
import math
import re
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
import shapely
from scipy.sparse.csgraph import shortest_path

import rollwalk as rw
from houses import REAL, needs_real_houses
from scenery import Status, add_table, both_bodies, hold_new_box, succeed
from ways import add_partition, drive_cleanly, walled_in

CHAIR = rw.WheelchairReplicant


def two_rooms(gap, middle=0.0):
    world = rw.scenes.room(8.0, 5.0)
    add_partition(world, gap, middle)
    return world


def with_platform(height, ramp_run=None, ramp_width=1.0):
    """The far half of a room is raised. A ramp with open sides may lead up to it."""
    world = rw.scenes.room(12.0, 5.0)
    world.add_box((4, 5, height), (4, 0, height / 2), motion="static", name="platform")
    if ramp_run:
        angle = math.atan2(height, ramp_run)
        centre = (
            2 - ramp_run / 2 + 0.05 * math.sin(angle),
            1.2,
            height / 2 - 0.05 * math.cos(angle),
        )
        rotation = (0, -math.sin(angle / 2), 0, math.cos(angle / 2))
        size = (math.hypot(ramp_run, height), ramp_width, 0.1)
        world.add_box(size, centre, rotation, motion="static", name="ramp")
    return world


@pytest.mark.parametrize("turn", [0.0, 0.3, 0.8])
@pytest.mark.parametrize("offset", [0.0, 0.037])
def test_the_chair_passes_an_815_mm_door_however_it_lies(turn, offset):
    rooms = shapely.box(-3, -2, -0.06, 2) | shapely.box(0.06, -2, 3, 2)
    door = shapely.box(-1, offset - 0.4075, 1, offset + 0.4075)
    world = walled_in(shapely.affinity.rotate(rooms | door, turn, (0, 0), use_radians=True))
    start, goal = (
        (x * math.cos(turn) - y * math.sin(turn), x * math.sin(turn) + y * math.cos(turn), 0)
        for x, y in [(-1.0, -1.2), (1.0, 1.3)]
    )
    drive_cleanly(CHAIR(world, start, turn + 1.5), goal)


@pytest.mark.parametrize("side", [1, -1])
def test_the_chair_takes_a_right_angle_between_915_mm_corridors(side):
    corridors = shapely.LineString([(-3, 0), (0, 0), (0, 3 * side)])
    world = walled_in(corridors.buffer(0.4575, cap_style="flat", join_style="mitre"))
    chair = CHAIR(world, (-2.4, 0, 0))
    drive_cleanly(chair, (0, 2.0 * side, 0))
    drive_cleanly(chair, (-2.4, 0, 0))  # with nowhere to turn, it reverses all the way
    assert abs(chair.heading) < 0.3


def test_the_chair_turns_round_within_1525_mm():
    chair = CHAIR(walled_in(shapely.Point(0, 0).buffer(0.7625, quad_segs=8)), (-0.2, 0, 0))
    drive_cleanly(chair, (0.2, 0, 0), heading=math.pi)
    assert abs(chair.heading) == pytest.approx(math.pi, abs=0.02)


def test_a_space_that_is_wide_enough_but_too_short_is_named():
    corridors = shapely.LineString([(-3, 0), (0, 0), (0, 3)])
    world = walled_in(corridors.buffer(0.36, cap_style="flat", join_style="mitre"))
    chair = CHAIR(world, (-2.4, 0, 0))
    barrier = chair.plan_route((0, 2, 0)).barrier
    assert barrier.kind == "turn"
    assert math.dist(barrier.position, (0, 0, 0)) < 0.9
    assert rw.Replicant(world, (0, 2, 0)).plan_route((-1, 0, 0))


@pytest.mark.parametrize("gap", [0.3, 0.6, 0.64])
def test_the_chair_refuses_a_gap_narrower_than_itself_and_measures_it(gap):
    world = two_rooms(gap, middle=0.73)
    chair = CHAIR(world, (-2, -1, 0))
    before = world.state_hash()
    action = chair.navigate_to((2, -1, 0))
    assert action.status == Status.no_path
    assert action.reason.startswith(f"a {gap:.2f} m gap for a 0.65 m chair at (")
    barrier = chair.plan_route((2, -1, 0)).barrier
    assert (barrier.measure, barrier.limit) == pytest.approx((gap, 0.65), abs=1e-3)
    assert barrier.position == pytest.approx((0, 0.73, 0), abs=0.06)
    assert {world.get(id).name for id in barrier.ids} == {"partition"}
    assert world.state_hash() == before


def test_the_same_gap_suits_a_narrower_chair_and_a_walker():
    drive_cleanly(CHAIR(two_rooms(0.64), (-2, -1, 0), width=0.52), (2, -1, 0))
    drive_cleanly(rw.Replicant(two_rooms(0.64), (-2, -1, 0)), (2, -1, 0))


def test_a_wide_load_closes_a_door_that_the_body_would_pass():
    walker = rw.Replicant(two_rooms(0.7), (-2, 0, 0))
    assert walker.plan_route((2, 0, 0))
    hold_new_box(walker, (0.8, 0.8, 0.05))
    assert "and its load" in walker.plan_route((2, 0, 0), reset_arms=False).reason


@both_bodies
def test_a_load_is_carried_through_a_door_without_a_touch(kind):
    replicant = kind(two_rooms(1.0, middle=1.0), (-2, -1, 0))
    hold_new_box(replicant, (0.3, 0.3, 0.1))
    drive_cleanly(replicant, (1.2, -1.5, 0), reset_arms=False)
    drive_cleanly(replicant, (-2, -1, 0))


def test_each_body_knows_which_steps_it_can_take():
    world = with_platform(0.15)
    chair = CHAIR(world, (-1, 0, 0))
    assert re.match(
        r"a 0.15 m step at \(2.00, .*'platform'", chair.navigate_to((4, 0, 0.15)).reason
    )
    chair.teleport((4, 0, 0.15), 0.0)
    assert chair.plan_route((-1, 0, 0)).barrier.measure == pytest.approx(0.15, abs=1e-4)
    drive_cleanly(rw.Replicant(world, (-1, 1.5, 0)), (3, 1.5, 0.15))
    drive_cleanly(CHAIR(with_platform(0.013), (-1, 0, 0)), (4, 1, 0.013))
    barrier = rw.Replicant(with_platform(0.3), (-1, 0, 0)).plan_route((4, 0, 0.3)).barrier
    assert (barrier.kind, barrier.measure) == ("step", pytest.approx(0.3, abs=1e-4))


def test_the_chair_goes_round_to_a_ramp_and_keeps_off_its_sides():
    chair = CHAIR(with_platform(0.3, ramp_run=3.6), (1, -1.5, 0))
    track = drive_cleanly(chair, (4, -1.5, 0))  # the target's height need not be right
    assert chair.position[2] == pytest.approx(0.3, abs=0.005)
    on_ramp = track[(track[:, 2] > 0.03) & (track[:, 2] < 0.28)]
    assert np.abs(on_ramp[:, 1] - 1.2).max() < 0.5 - 0.28
    drive_cleanly(chair, (1, -1.5, 0))


def test_a_ramp_that_is_too_steep_for_the_chair_is_not_for_a_walker():
    world = with_platform(0.5, ramp_run=1.25)
    world.add_box((0.1, 3.1, 2), (2, -0.95, 1), motion="static")
    barrier = CHAIR(world, (-1, 1.2, 0)).plan_route((4, 1.2, 0.5)).barrier
    assert (barrier.kind, barrier.measure) == ("slope", pytest.approx(0.4, abs=1e-3))
    drive_cleanly(rw.Replicant(world, (-1, -1, 0)), (4, 0, 0.5))


def test_a_walker_climbs_to_the_floor_above_where_it_stands():
    world = rw.scenes.room(12.0, 6.0, height=5.0)
    for index in range(14):
        top = 0.18 * (index + 1)
        world.add_box((0.3, 1.2, top), (0.3 * index - 1.85, 2.4, top / 2), motion="static")
    world.add_box((3.8, 6, 0.2), (4.1, 0, 2.42), motion="static")
    walker = rw.Replicant(world, (4, -1, 0))
    assert walker.geodesic_distance((4, -1, 2.52)) > 12
    drive_cleanly(walker, (4, -1, 2.52))
    assert walker.position[2] == pytest.approx(2.52, abs=0.01)
    drive_cleanly(walker, (4, -1, 0))
    assert walker.position[2] == pytest.approx(0, abs=0.01)


@both_bodies
def test_a_route_never_leaves_the_floor(kind):
    world = rw.World()
    for size, centre in [((6, 1.6), (0, 0)), ((1.6, 6), (2.2, 3.8)), ((2, 2), (-2, 4))]:
        world.add_box((*size, 0.2), (*centre, -0.1), motion="static")
    replicant = kind(world, (-2, 0, 0))
    assert drive_cleanly(replicant, (2.2, 5, 0))[:, 2].min() > -0.001
    assert replicant.plan_route((-2, 4, 0)).barrier.kind == "no_ground"
    assert replicant.plan_route((40, 40, 0)).barrier.kind == "no_ground"


def test_knees_go_under_a_table_that_is_high_enough():
    def can_pull_up(underside):
        world = rw.scenes.room(6.0, 4.0)
        add_table(world, 1.0, underside=underside)
        return CHAIR(world, (-1, 1, 0)), (0.6, 0, 0)

    chair, place = can_pull_up(0.685)
    drive_cleanly(chair, place, heading=0.0)
    chair, place = can_pull_up(0.55)
    assert "because of 'table'" in chair.plan_route(place, heading=0.0).reason


@both_bodies
def test_it_stops_where_it_can_pick_the_thing_up(kind):
    world = two_rooms(0.9)
    table = add_table(world, 2.5)
    for x, y in [(2.62, 0.3), (3.15, -0.5), (2.9, 0.52)]:
        mug = world.add_cylinder(0.04, 0.1, (x, y, 0.8), mass=0.3, asleep=True)
        replicant = kind(world, (-2, -1, 0))
        drive_cleanly(replicant, mug)
        succeed(lambda: replicant.pick_up(mug))  # noqa: B023
        drive_cleanly(replicant, (-2, 1, 0))
        drive_cleanly(replicant, table)
        succeed(lambda: replicant.place(table))  # noqa: B023
        world.remove(replicant)
        world.remove(mug)


def test_a_walker_backs_a_load_out_from_between_shelves():
    world = rw.scenes.room(5.0, 4.0)
    walker = rw.Replicant(world, solid=True)
    load = hold_new_box(walker, (0.2, 0.15, 0.03))
    (_, _, low), (front, _, high) = load.bounds
    for height in (low - 0.025, high + 0.07):
        world.add_box((0.3, 0.9, 0.02), (front - 0.05, 0, height), motion="kinematic")
    assert walker.clearance() < 0
    drive_cleanly(walker, (-1.5, 1, 0), reset_arms=False)


def test_a_thing_behind_a_wall_or_too_high_is_not_taken_for_reached():
    world = two_rooms(0.9, middle=1.8)
    world.add_box((0.3, 0.6, 0.8), (0.2, -1.5, 0.4), motion="kinematic")
    near = world.add_box((0.06,) * 3, (0.25, -1.5, 0.83), asleep=True)
    world.add_box((0.3, 0.6, 0.04), (-3.85, 0, 1.93), motion="static")
    high = world.add_box((0.06,) * 3, (-3.75, 0, 1.98), asleep=True, name="jar")
    chair = CHAIR(world, (-1, -1.5, 0))
    assert chair.plan_route(near).places[-1, 0] > 0.3
    assert chair.navigate_to(high).reason.startswith(f"'jar' (id {high.id}), 1.95 m up")
    assert rw.Replicant(world, (-2, 1, 0)).plan_route(high)


@both_bodies
def test_it_plans_again_when_blocked_and_says_so_when_shut_in(kind):
    world = rw.scenes.room(8.0, 4.0)
    replicant = kind(world, (-3, 0, 0))
    action = replicant.navigate_to((3, 0, 0))
    action.wait(1.5)
    crate = world.add_box((0.4, 1.0, 0.12), (0.5, 0, 0.06), asleep=True)
    assert action.wait() == Status.success
    assert crate.position == pytest.approx((0.5, 0, 0.06))
    action = replicant.navigate_to((-3, 0, 0))
    action.wait(1.0)
    world.add_box((0.1, 4, 2), (-1, 0, 1), motion="static", category="door")
    assert action.wait() == Status.no_path
    assert action.reason.startswith("'door'")


def test_a_walker_that_stands_in_furniture_can_leave_it():
    world = rw.scenes.room(6.0, 6.0)
    add_table(world, 0.0)
    walker = rw.Replicant(world, (0.4, 0, 0))
    assert walker.clearance() < 0
    drive_cleanly(walker, (-2, 0, 0))


@pytest.mark.parametrize(("height", "passes"), [(1.9, True), (2.0, False)])
def test_a_tall_walker_is_kept_from_a_low_lintel(height, passes):
    world = two_rooms(0.9)
    world.add_box((0.1, 0.9, 0.4), (0, 0, 2.22), motion="static")
    status = rw.Replicant(world, (-2, 0, 0), height=height).navigate_to((2, 0, 0)).wait()
    assert status == (Status.success if passes else Status.no_path)


def test_what_is_excluded_is_pushed_aside():
    world = two_rooms(0.9)
    box = world.add_box((0.3, 0.4, 0.3), (0, 0, 0.15), mass=0.5)
    chair = CHAIR(world, (-2, 0, 0))
    assert not chair.plan_route((2, 0, 0))
    assert chair.plan_route((2, 0, 0), dynamic=False)
    chair.collision_detection.exclude_objects = [box]
    assert chair.navigate_to((2, 0, 0)).wait() == Status.success


@both_bodies
@pytest.mark.parametrize("dt", [0.004, 0.04])
def test_the_track_is_the_plan_at_any_time_step(kind, dt):
    world = rw.scenes.flat(dt=dt)
    replicant = kind(world, *world.start)
    route = replicant.plan_route((7.6, 6.2, 0))
    steps = np.linalg.norm(np.diff(route.places[:, :2], axis=0), axis=1)
    assert steps.max() <= 0.05 + 1e-5
    assert steps.sum() == pytest.approx(route.length, rel=1e-3)
    track = drive_cleanly(replicant, (7.6, 6.2, 0))
    line = shapely.LineString(route.places[:, :2])
    assert shapely.distance(line, shapely.points(track[:, :2])).max() < 0.03


def test_a_route_with_more_legs_than_an_action_keeps_is_followed_to_its_end():
    bends = [(2.2 * (index // 2), 2.5 * ((index + 1) // 2 % 2)) for index in range(18)]
    world = walled_in(shapely.LineString(bends).buffer(0.5, cap_style="square", join_style="mitre"))
    drive_cleanly(rw.Replicant(world), (*bends[-1], 0))


def test_a_chair_that_is_moving_or_shoved_still_arrives():
    chair = CHAIR(two_rooms(0.9), (-3, 0, 0))
    chair.drive(forward=0.8, turn=0.5)
    chair.world.step(80)
    action = chair.navigate_to((2, 1, 0))
    action.wait(2.0)
    chair.apply_impulse((0, -150, 0))
    assert action.wait() == Status.success
    assert math.dist(chair.position, (2, 1, 0)) <= 0.1


def test_a_chair_too_weak_for_the_ramp_stalls_and_ends():
    chair = CHAIR(with_platform(0.3, ramp_run=2.0), (-2, 1.2, 0), max_torque=6.0)
    assert chair.navigate_to((4, 1.2, 0.3)).wait(300) == Status.failed_to_move


@both_bodies
def test_geodesic_distance_agrees_with_a_visibility_graph(kind):
    floor = (
        shapely.box(-4, -3, 4, 3) - shapely.box(-1.5, -3, -1.2, 1.2) - shapely.box(1, -1, 1.6, 3)
    )
    replicant, goal = kind(walled_in(floor), (-3, 0, 0)), (3.03, 2.01)
    free = floor.buffer(-0.02 - (0.325 if kind is CHAIR else 0.26), quad_segs=4)
    places = replicant.random_places(25, seed=1)
    points = np.array([goal, *places[:, :2], *shapely.get_coordinates(free)])
    lines = shapely.linestrings(np.stack(np.broadcast_arrays(points[:, None], points), axis=2))
    lengths = np.where(shapely.covers(free.buffer(1e-4), lines), shapely.length(lines), 0)
    for place, expected in zip(places, shortest_path(lengths, indices=0)[1:], strict=False):
        replicant.teleport(place[:3], place[3])
        assert replicant.geodesic_distance((*goal, 0)) == pytest.approx(
            expected, rel=0.02, abs=0.02
        )


def test_geodesic_distance_falls_smoothly_and_owes_nothing_to_earlier_questions():
    world = two_rooms(0.9, middle=1.5)
    box = world.add_box((0.4, 0.4, 0.4), (-3, 2, 0.2), asleep=True)
    walker, goal = rw.Replicant(world, (-2, -1.5, 0)), (2, -1.5, 0)
    start, action, distances = world.snapshot(), walker.navigate_to(goal), []
    while action.wait(0.1) == Status.ongoing:
        distances.append(walker.geodesic_distance(goal))
        assert distances[-1] == world.clone().replicants[0].geodesic_distance(goal)
    assert all(-0.125 < b - a < 0.005 for a, b in pairwise(distances))
    world.restore(start)
    box.position = (0, 1.5, 0.2)
    assert walker.geodesic_distance(goal) == math.inf
    assert walker.geodesic_distance(goal, dynamic=False) == pytest.approx(distances[0], abs=0.01)
    world.restore(start)
    assert walker.geodesic_distance(goal) == pytest.approx(distances[0], abs=0.01)
    assert walker.geodesic_distance(box) == pytest.approx(math.hypot(0.8, 3.3), rel=0.01)


def test_clearance_is_from_the_chairs_own_sides():
    world = rw.scenes.room(4.0, 2.0)
    chair = CHAIR(world, (0, 0.4, 0))
    assert chair.clearance() == pytest.approx(0.6 - 0.325, abs=1e-4)
    assert chair.clearance((1.1, 0, 0)) == pytest.approx(0.9 - 0.74, abs=1e-3)
    assert chair.clearance(heading=math.pi / 2) == pytest.approx(0.6 - 0.74, abs=1e-3)
    assert chair.clearance(limit=0.1) == pytest.approx(0.1)
    rw.Replicant(world, (-0.75, 0.4, 0), math.pi)
    assert chair.clearance() < 0.2 < chair.clearance(replicants=False)


def test_random_places_are_seeded_free_and_can_be_got_to():
    world = two_rooms(0.6)
    chair = CHAIR(world, (-2, 0, 0))
    places = chair.random_places(30, seed=3)
    np.testing.assert_array_equal(places, chair.random_places(30, seed=3))
    assert places[:, 0].max() < 0 < np.ptp(places[:, 1]) - 3
    assert all(chair.plan_route(place[:3], heading=place[3]) for place in places)
    turning = chair.reachable_places(turning=True)
    assert 0.01 * len(turning) == pytest.approx((3.95 - 1.556) * (5 - 1.556), rel=0.06)
    assert np.linalg.norm(chair.reachable_places(within=1)[:, :2] - (-2, 0), axis=1).max() < 1.001
    assert rw.Replicant(world, (-3, 2, 0)).reachable_places()[:, 0].max() > 3


def test_a_batch_answers_as_its_worlds_do_on_any_number_of_threads():
    worlds = [two_rooms(gap) for gap in (0.6, 0.9, 1.2)]
    chairs = [CHAIR(world, (-2, 0.3 * index, 0)) for index, world in enumerate(worlds)]
    goals = np.array([(2, 1, 0), (2, -1, 0), (3, 0, 0)])
    for batch in (rw.Batch(worlds, threads=1), rw.Batch(worlds, threads=3)):
        expected = [
            chair.geodesic_distance(goal) for chair, goal in zip(chairs, goals, strict=True)
        ]
        assert batch.geodesic_distances(goals).tolist() == expected
        assert batch.geodesic_distances((2, 1, 0))[0] == math.inf
        assert batch.clearances(limit=3).tolist() == [chair.clearance(limit=3) for chair in chairs]
        for route, chair, goal in zip(batch.plan_routes(goals), chairs, goals, strict=True):
            np.testing.assert_array_equal(route.places, chair.plan_route(goal).places)
    assert batch.random_places(50, seed=0)[..., 0].max(axis=1).round().tolist()[0] <= 0
    batch.start("navigate_to", goals)
    batch.step(n=1500)
    assert batch.statuses().tolist() == [Status.no_path, Status.success, Status.success]
    batch.start("patrol", [(-2, 1, 0), (-2, -1, 0)])
    assert (batch.statuses() == Status.ongoing).all()
    with pytest.raises(ValueError, match="world 0"):
        batch.geodesic_distances(99)
    with pytest.raises(ValueError, match="replicant is 1"):
        batch.clearances(replicant=1)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda it: it.navigate_to((math.nan, 0, 0)), "target"),
        (lambda it: it.navigate_to(it), "itself"),
        (lambda it: it.navigate_to((1, 0, 0), heading=90), "heading"),
        (lambda it: it.navigate_to((1, 0, 0), arrived_at=0), "arrived_at"),
        (lambda it: it.navigate_to((1, 0, 0), patience=-1), "patience"),
        (lambda it: it.navigate_to((1, 0, 0), arm="both"), "arm"),
        (lambda it: it.patrol([]), "waypoints"),
        (lambda it: it.patrol([(0, 0, 0)] * 17), "waypoints"),
        (lambda it: it.patrol((1, 0, 0)), "waypoint"),
        (lambda it: it.patrol([(math.inf, 0, 0)]), "waypoint"),
        (lambda it: it.patrol([(1, 0, 0)], pause=-1), "pause"),
        (lambda it: it.plan_route(99), "99"),
        (lambda it: it.geodesic_distance((1, 2)), "target"),
        (lambda it: it.clearance(limit=math.nan), "limit"),
        (lambda it: it.random_places(-1), "count"),
        (lambda it: it.reachable_places(within=-1), "within"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(call, words):
    chair = CHAIR(rw.scenes.room(4.0, 4.0))
    before = chair.world.snapshot()
    with pytest.raises((ValueError, TypeError), match=words):
        call(chair)
    assert chair.world.snapshot() == before


@pytest.fixture
def experiment(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).resolve().parents[1] / "benchmarks")
    return importlib.import_module("routes")


def test_both_bodies_arrive_in_generated_homes_and_every_room_has_a_route(experiment):
    for tally in experiment.arrival(experiment.homes(range(1, 4)), goals=3).values():
        assert tally.failures == []
        assert (tally.arrivals, tally.rooms_with_routes) == (9, 9)


@needs_real_houses
def test_both_bodies_arrive_in_real_houses(experiment):
    for tally in experiment.arrival(experiment.houses(REAL), goals=2).values():
        assert (tally.arrivals, tally.disturbed) == (6, 0)


@pytest.mark.parametrize("top", [0.45, 0.52])
def test_a_plan_keeps_clear_of_a_mattress_that_is_only_a_step_above_its_frame(top):
    world = rw.scenes.room(6.0, 5.0)
    frame = rw.Box((2.0, 1.5, 0.34), position=(0, 0, 0.17))
    mattress = rw.Box((1.958, 1.458, top - 0.34), position=(0, 0, (top + 0.34) / 2))
    world.add_compound([frame, mattress], (0, 0.75, 0), motion="kinematic")
    walker = rw.Replicant(world, (2.0, -0.4, 0), math.pi)
    route = walker.plan_route((0, -0.235, 0))
    assert min(walker.clearance(place[:3], place[3]) for place in route.places) > 0.015
    assert walker.navigate_to((0, -0.235, 0)).wait() == Status.success
