"""pick_up, place, put_in and give, and containers with their contents."""

from itertools import pairwise

import numpy as np
import pytest
from pytest import approx

import rollwalk as rw
from scenery import (
    Part,
    Status,
    add_basket,
    add_stairs,
    add_table,
    add_wall,
    both_bodies,
    hold_new_box,
    in_own_frame,
    joint,
    open_floor,
    rules_off,
    succeed,
    tilt,
    touched,
    wrist,
)


def add_mug(world, x, y, z, **options):
    return world.add_cylinder(0.04, 0.1, (x, y, z + 0.05), mass=0.3, name="mug", **options)


def at_table(kind, **options):
    world = open_floor()
    table = add_table(world, 0.3)
    return world, table, kind(world, **options)


@pytest.mark.parametrize("height", [1.1, 1.75, 2.1])
def test_a_walker_crouches_for_the_floor_on_planted_feet_and_stands_up_again(height):
    world = open_floor()
    mug = add_mug(world, 1.5, 0.3, 0)
    walker = rw.Replicant(world, height=height)
    succeed(lambda: walker.move_to(mug))
    world.step(100)
    before = walker.observe()["body_parts"][:, :3]
    action, frames = walker.pick_up(mug), []
    while not action.done:
        world.step()
        frames.append(walker.observe()["body_parts"][:, :3])
    frames = np.array(frames)
    assert action.status == Status.success
    assert frames[:, Part.hips, 2].min() < 0.65 * before[Part.hips, 2]
    feet = [Part.left_foot, Part.right_foot]
    assert np.abs(frames[:, feet] - before[feet]).max() < 0.003
    assert frames[-1, Part.head] == approx(before[Part.head], abs=0.01)
    assert (mug.holder, tilt(mug)) == (walker.id, approx(0, abs=0.01))
    assert mug.position[2] > 0.45 * height


def test_a_rider_leans_for_the_floor_beside_the_chair_and_stays_seated():
    world = open_floor()
    mug = add_mug(world, 0.35, -0.45, 0)
    chair = rw.WheelchairReplicant(world)
    hips, head = joint(chair, "hips"), joint(chair, "head")
    action, lowest = chair.pick_up(mug), head[2]
    while not action.done:
        world.step()
        lowest = min(lowest, joint(chair, "head")[2])
        assert joint(chair, "hips") == approx(hips, abs=1e-3)
    assert action.status == Status.success
    assert lowest < head[2] - 0.15


def test_a_high_shelf_is_beyond_a_rider_and_not_beyond_a_walker():
    world = open_floor()
    world.add_box((0.3, 1, 0.03), (1.65, 0, 1.8), motion="kinematic")
    mug = add_mug(world, 1.56, 0, 1.815)
    chair = rw.WheelchairReplicant(world, (1.3, 0.18, 0))
    refused = chair.pick_up(mug)
    assert refused.status == Status.cannot_reach
    assert "'mug'" in refused.reason and "seated" in refused.reason
    world.remove(chair)
    walker = rw.Replicant(world, (1.2, 0.18, 0))
    succeed(lambda: walker.pick_up(mug))


@both_bodies
@pytest.mark.parametrize("size", [(0.05, 0.05, 0.05), (0.3, 0.4, 0.25), (0.1, 0.1, 0.4)])
def test_the_carrying_pose_is_clear_of_the_body_and_kept_on_the_move(kind, size):
    world, _, replicant = at_table(kind)
    box = world.add_box(size, (0.4 + size[0] / 2, -0.1, 0.75 + size[2] / 2))
    replicant.collision_detection.held = False
    succeed(lambda: replicant.pick_up(box), lambda: replicant.move_by(-1))
    succeed(lambda: replicant.turn_by(2))
    world.step(100)
    carried = in_own_frame(replicant, box.position)
    action = replicant.move_by(2, reset_arms=True)
    while not action.done:
        world.step()
        assert not touched(replicant)
        assert in_own_frame(replicant, box.position) == approx(carried, abs=0.06)
    assert (action.status, tilt(box)) == (Status.success, approx(0, abs=0.01))
    assert carried[0] > 0.15 + min(size[:2]) / 2


def test_a_load_is_carried_clear_of_the_shelves_that_it_came_from():
    world = open_floor()
    boards = [rw.Box((0.35, 0.9, 0.02), position=(0, 0, z)) for z in (0.75, 1.1, 1.45)]
    shelves = world.add_compound(boards, (1.7, 0, 0), motion="kinematic")
    mug = add_mug(world, 1.65, 0, 1.11)
    walker = rw.Replicant(world)
    succeed(lambda: walker.move_to(mug), lambda: walker.pick_up(mug))
    world.step(100)
    assert shelves.id not in touched(walker)
    succeed(lambda: walker.move_by(-1), lambda: walker.move_to(shelves))
    succeed(lambda: walker.place(shelves))
    assert shelves.contents == [mug.id]


def test_a_load_is_carried_up_stairs():
    world = open_floor()
    add_stairs(world, 1.2, 5)
    walker = rw.Replicant(world)
    mug = add_mug(world, 0.35, -0.1, 0)
    succeed(lambda: walker.pick_up(mug), lambda: walker.move_by(3.2))
    world.step(100)
    assert mug.position[2] == approx(0.9 + 1.0, abs=0.15)


@both_bodies
def test_each_hand_takes_what_is_on_its_side_and_the_loads_stay_apart(kind):
    world, _, replicant = at_table(kind)
    left, right, third = (add_mug(world, 0.5, y, 0.75) for y in (0.25, -0.25, 0))
    succeed(lambda: replicant.pick_up(left), lambda: replicant.pick_up(right))
    world.step(50)
    assert replicant.dynamic.held_objects == {rw.Arm.left: left.id, rw.Arm.right: right.id}
    assert left.bounds[0, 1] > right.bounds[1, 1]
    assert replicant.pick_up(third).status == Status.already_holding


@both_bodies
def test_place_sets_a_load_down_at_a_point_and_brings_the_hand_back(kind):
    world, _, replicant = at_table(kind)
    rest, mug = wrist(replicant), add_mug(world, 0.5, -0.2, 0.75)
    succeed(lambda: replicant.pick_up(mug), lambda: replicant.place((0.6, 0.1, 0.9)))
    world.step(30)
    assert mug.position == approx((0.6, 0.1, 0.8), abs=0.004)
    assert (mug.holder, tilt(mug)) == (None, approx(0, abs=0.01))
    assert wrist(replicant) == approx(rest, abs=0.002)


@both_bodies
def test_place_finds_a_free_spot_among_clutter_and_disturbs_none_of_it(kind):
    world, table, replicant = at_table(kind)
    mug = add_mug(world, 0.42, -0.45, 0.75)
    clutter = [add_mug(world, x, y, 0.75) for x in (0.5, 0.62) for y in (-0.3, -0.18, -0.06)]
    before = [each.position for each in clutter]
    succeed(lambda: replicant.pick_up(mug), lambda: replicant.place(table))
    assert mug.id in table.contents
    assert np.array([each.position for each in clutter]) == approx(np.array(before), abs=0.001)


def test_boxes_are_stacked_by_placing_each_on_the_last():
    world, _, walker = at_table(rw.Replicant)
    boxes = [world.add_box((0.08,) * 3, (0.5, y, 0.79)) for y in (0.05, -0.15, -0.3, 0.3)]
    for under, box in pairwise(boxes):
        succeed(lambda box=box: walker.pick_up(box), lambda under=under: walker.place(under))
    world.step(100)
    assert boxes[-1].position == approx((0.5, 0.05, 1.03), abs=0.01)
    assert boxes[0].contents == [box.id for box in boxes[1:]]


@both_bodies
def test_place_on_the_floor_is_not_on_its_own_feet(kind):
    world = open_floor()
    replicant = kind(world)
    box = hold_new_box(replicant, (0.08, 0.08, 0.25))
    succeed(lambda: replicant.place(world.bodies[0]))
    assert box.position[2] == approx(0.125, abs=0.003)
    assert not touched(replicant)


def test_place_says_why_it_cannot():
    world, table, walker = at_table(rw.Replicant)
    far = add_table(world, 5)
    ball = world.add_sphere(0.03, (0.55, 0.3, 0.78), motion="kinematic")
    assert walker.place(table).reason == "both hands are empty"
    box = hold_new_box(walker)
    for action, status, words in [
        (walker.place(table, "left"), Status.not_holding, "the left hand is empty"),
        (walker.place(far), Status.cannot_reach, "beyond the reach"),
        (walker.place((99, 0, 0)), Status.failure, "nothing under"),
        (walker.place(ball), Status.failure, "no level top"),
        (walker.place(box, "right"), Status.failure, "itself in the right hand"),
        (walker.place((0.55, 0.245, 0.75)), Status.cannot_reach, "no room"),
    ]:
        assert (action.status, words in action.reason) == (status, True), action
    assert box.holder == walker.id


def laden_basket(world, position, count=3):
    basket = add_basket(world, position, mass=0.5)
    balls = [
        world.add_sphere(0.03, np.add(position, (0.065 * (i % 3 - 1), 0, 0.04 + 0.07 * (i // 3))))
        for i in range(count)
    ]
    world.step(100)
    return basket, balls


@both_bodies
def test_contents_travel_in_their_container_however_roughly_and_are_set_down_with_it(kind):
    world, table, replicant = at_table(kind)
    basket, balls = laden_basket(world, (0.55, -0.1, 0.75))
    beside = add_mug(world, 0.55, 0.068, 0.75)
    ids = [ball.id for ball in balls]
    assert basket.contents == ids
    succeed(lambda: replicant.pick_up(basket, "right"))
    assert [each.holder for each in (*balls, beside)] == [replicant.id] * 3 + [None]
    world.remove(beside)
    apart = [np.linalg.norm(ball.position - basket.position) for ball in balls]
    for height in (1.4, 1.0, 1.4, 1.1):
        succeed(lambda z=height: replicant.reach_for((0.3, -0.3, z), "right", duration=0))
    succeed(lambda: replicant.move_by(-1), lambda: replicant.move_to(table))
    assert [np.linalg.norm(ball.position - basket.position) for ball in balls] == approx(
        apart, abs=1e-4
    )
    succeed(lambda: replicant.place(table))
    world.step(100)
    assert (basket.contents, {ball.holder for ball in balls}) == (ids, {None})


def test_a_tipped_container_pours():
    world, _, walker = at_table(rw.Replicant)
    basket, balls = laden_basket(world, (0.55, -0.1, 0.75))
    succeed(lambda: walker.pick_up(basket, "right"), lambda: walker.move_by(-1))
    hand = rules_off(walker).dynamic.body_parts[Part.right_hand]
    tipped = rw.rotations.multiply(rw.rotations.from_axis_angle((1, 0, 0), 2.4), hand[3:])
    succeed(lambda: walker.reach_for((*hand[:3], *tipped), "right", duration=2))
    world.step(200)
    assert basket.contents == []
    assert [ball.position[2] for ball in balls] == approx([0.03] * 3, abs=0.005)


def test_contents_that_stick_out_do_not_cross_a_wall():
    world = open_floor()
    add_wall(world, 2, 0.01)
    walker = rules_off(rw.Replicant(world))
    tray = hold_new_box(walker, (0.3, 0.2, 0.02))
    rod = world.add_box((0.5, 0.02, 0.02), tray.position + (0.13, 0, 0.021))
    world.step(20)
    assert rod.holder == walker.id
    walker.drive(2)
    world.step(200)
    assert 1.99 < rod.bounds[1, 0] < 2
    assert touched(walker) == {2}


def test_removing_a_content_or_its_container_leaves_the_rest_sound():
    world, _, walker = at_table(rw.Replicant)
    basket, balls = laden_basket(world, (0.55, -0.1, 0.75))
    succeed(lambda: walker.pick_up(basket), lambda: walker.move_by(-1))
    world.remove(balls.pop(1))
    walker.teleport((-3, 0, 0))
    assert basket.contents == [ball.id for ball in balls]
    assert balls[0].position[0] < -2
    world.remove(basket)
    world.step(200)
    assert [(ball.holder, ball.position[2] < 0.04) for ball in balls] == [(None, True)] * 2


@both_bodies
def test_put_in_fills_a_basket_on_a_table(kind):
    world, _, replicant = at_table(kind)
    basket = add_basket(world, (0.55, 0.1, 0.75))
    things = [world.add_box((0.05,) * 3, (0.5, y, 0.775)) for y in (-0.2, -0.35)]
    for thing in things:
        succeed(lambda it=thing: replicant.pick_up(it), lambda: replicant.put_in(basket))
    assert basket.contents == [thing.id for thing in things]
    assert basket.position == approx((0.55, 0.1, 0.75), abs=0.002)


@both_bodies
def test_a_thing_goes_into_the_other_hands_basket_and_comes_out_again(kind):
    world, _, replicant = at_table(kind)
    basket = add_basket(world, (0.55, 0.2, 0.75), width=0.2, height=0.08)
    cube = world.add_box((0.05,) * 3, (0.5, -0.3, 0.775))
    succeed(lambda: replicant.pick_up(cube), lambda: replicant.pick_up(basket))
    succeed(lambda: replicant.put_in(basket), lambda: replicant.move_by(-1))
    assert (basket.contents, cube.holder) == ([cube.id], replicant.id)
    succeed(lambda: replicant.pick_up(cube))
    assert basket.contents == []
    assert replicant.dynamic.held_objects == {rw.Arm.left: basket.id, rw.Arm.right: cube.id}


def test_put_in_fails_on_what_has_no_opening():
    world, _, walker = at_table(rw.Replicant)
    crate = world.add_box((0.2, 0.2, 0.1), (0.55, 0, 0.8), name="crate")
    hold_new_box(walker)
    action = walker.put_in(crate)
    assert action.status == Status.failure
    assert "'crate' (id 4) is not open at the top" in action.reason
    assert walker.dynamic.held_objects


@pytest.mark.parametrize(
    ("name", "place", "heading"),
    [("basin", (6.9, 6.9), 1.57), ("laundry_hamper", (7.25, 5.9), -1.57), ("bowl", (3.05, 1.9), 0)],
)
def test_the_flats_containers_are_hollow(name, place, heading):
    world = rw.scenes.flat()
    container = next(body for body in world.bodies if body.name == name)
    if name == "bowl":
        container.position = (4, 1.9, 0.05)  # from behind the chairs to the open floor
    walker = rw.Replicant(world, (*place, 0), heading)
    cube = hold_new_box(walker, (0.04,) * 3)
    succeed(lambda: walker.move_to(container), lambda: walker.put_in(container))
    assert cube.id in container.contents
    assert cube.bounds[0, 2] < container.bounds[1, 2] - 0.03


@both_bodies
@pytest.mark.parametrize("other", [rw.WheelchairReplicant, rw.Replicant])
@pytest.mark.parametrize("giver_is_older", [False, True])
def test_give_hands_a_container_over_with_its_contents(kind, other, giver_is_older):
    world = open_floor()
    makers = [lambda: kind(world), lambda: other(world, (0.9, -0.75, 0), np.pi)]
    giver, taker = [make() for make in makers[:: 1 if giver_is_older else -1]][
        :: 1 if giver_is_older else -1
    ]
    tray = hold_new_box(giver, (0.15, 0.15, 0.02))
    cube = world.add_box((0.04,) * 3, tray.position + (0, 0, 0.031))
    world.step(20)
    action = giver.give(taker)
    while not action.done:
        world.step()
        assert tray.position[2] > 0.6
    assert action.status == Status.success, action
    assert (giver.dynamic.held_objects, tray.holder, cube.holder) == ({}, taker.id, taker.id)
    assert tilt(tray) < 0.01
    assert in_own_frame(taker, tray.position)[:2] == approx((0.4, 0), abs=0.25)


def test_give_says_why_it_cannot_and_keeps_the_load():
    world = open_floor()
    giver = rw.Replicant(world)
    box = hold_new_box(giver, mass=5)
    weak = rw.Replicant(world, (1, 0, 0), np.pi, max_lift=2)
    far = rw.Replicant(world, (-4, 0, 0))
    busy = rw.Replicant(world, (0, -1, 0), 1.5)
    busy.reach_for((0.3, 0, 1.2), "both", absolute=False)
    for action, status, words in [
        (giver.give(weak), Status.cannot_grasp, "max_lift is 2 kg"),
        (giver.give(far), Status.cannot_reach, "beyond the reach"),
        (giver.give(busy), Status.failure, "busy"),
        (weak.give(giver), Status.not_holding, "empty"),
    ]:
        assert (action.status, words in action.reason) == (status, True), action
    assert box.holder == giver.id


@pytest.mark.parametrize("steps", [5, 70])
@pytest.mark.parametrize("how", ["removed", "cancelled", "distracted"])
def test_an_interrupted_handover_drops_nothing(steps, how):
    world = open_floor()
    giver, taker = rw.Replicant(world), rw.Replicant(world, (1.1, 0, 0), np.pi)
    box = hold_new_box(giver)
    action = giver.give(taker)
    world.step(steps)
    if how == "removed":
        world.remove(taker)
    elif how == "cancelled":
        action.cancel()
    else:
        taker.reach_for((0.2, 0, 1.5), "both", absolute=False, duration=3)
    action.wait()
    world.step(200)
    assert box.holder == (taker.id if action.status == Status.success else giver.id)
    assert action.status == Status.success or action.reason


def test_a_handover_replays_from_the_records_alone():
    def scene():
        world = open_floor()
        mug = add_mug(world, 0.35, -0.1, 0)
        people = [rw.WheelchairReplicant(world, (1.3, -0.6, 0), np.pi), rw.Replicant(world)]
        return world, mug, people

    world, mug, people = scene()
    records = []
    for start in (lambda: people[1].pick_up(mug), lambda: people[1].give(people[0])):
        action = start()
        while not action.done:
            world.step()
            records.append([each.last_control for each in people])
    copy_world, copy_mug, copies = scene()
    for row in records:
        copies[0].control, copies[1].control = row
        copy_world.step()
    assert copy_mug.holder == mug.holder == people[0].id
    assert np.array_equal(copy_mug.pose, mug.pose)


def test_a_load_that_was_raised_over_a_table_stays_so_until_reset_arm():
    world, _, chair = at_table(rw.WheelchairReplicant)
    box = world.add_box((0.15, 0.2, 0.2), (0.5, -0.1, 0.85))
    succeed(lambda: chair.pick_up(box))
    carried = in_own_frame(chair, box.position)
    succeed(lambda: chair.move_by(-1), lambda: chair.turn_by(1))
    assert in_own_frame(chair, box.position) == approx(carried, abs=0.002)
    succeed(lambda: chair.reset_arm("both"))
    assert box.position[2] < carried[2] - 0.05


def test_give_leaves_a_receiver_that_has_since_become_busy_to_its_own_action():
    world = open_floor()
    giver, taker = rw.Replicant(world), rw.Replicant(world, (1.1, 0, 0), np.pi)
    hold_new_box(giver)
    action = giver.give(taker, receiver_arm="left")
    reach = taker.reach_for((0.2, 0.3, 1.5), "left", absolute=False, duration=3)
    assert rw.wait_all(action, reach) == [Status.failure, Status.success]


@pytest.mark.parametrize("handed", [False, True])
def test_a_load_that_is_let_go_on_the_way_back_is_no_success(handed):
    world = open_floor()
    giver, taker = rw.Replicant(world), rw.Replicant(world, (1.1, 0, 0), np.pi)
    box = hold_new_box(giver) if handed else add_mug(world, 0.7, 0.1, 0)
    action = giver.give(taker) if handed else taker.pick_up(box)
    while box.holder != taker.id:
        world.step()
    world.step(5)
    taker.control["grip_closed"] = 0
    assert action.wait() != Status.success
    assert action.reason
