"""An operator's base: arm swing, the stick, walking about, drops, and lost tracking."""

import math

import numpy as np
import pytest

import rollwalk as rw
from operators import STANDING_EYES, Driving, Person, pose
from rigs import cliff, slope
from rollwalk.teleop import Operator
from scenery import add_ramp, add_stairs, add_table, add_wall, both_bodies, joint, open_floor

WALKER, CHAIR = rw.Replicant, rw.WheelchairReplicant


def test_each_body_has_its_own_locomotion_by_default():
    assert Driving(WALKER).operator.locomotion == "armswing"
    assert Driving(CHAIR).operator.locomotion == "pushrim"


# Arm swing


@both_bodies
@pytest.mark.parametrize(
    ("hands", "settings", "speed"),
    [(1.5, {}, 0.7), (4, {}, 1.4), (1.5, {"top_speed": 1}, 0.5), (4, {"swinging_paused": True}, 0)],
)
def test_arm_swing_moves_either_body_at_a_walk(kind, hands, settings, speed):
    run = Driving(kind, locomotion="armswing", **settings)
    run(run.person.set(squeeze=1.0).circle(1, hands, hands))
    assert run.body.velocity == pytest.approx((speed, 0, 0), abs=0.01)
    assert run.operator.swinging == (speed > 0)
    run(run.person.set(squeeze=0.0).wait(0.7))
    assert run.body.velocity == pytest.approx((0, 0, 0), abs=1e-3)


@both_bodies
def test_the_same_swing_takes_a_body_as_far_at_any_rate(kind):
    def distance(rate):
        run = Driving(kind, rate=rate, locomotion="armswing")
        run(run.person.set(squeeze=1.0).swing(2))
        run(run.person.set(squeeze=0.0).wait(0.6))
        return run.body.position[0]

    distances = [distance(rate) for rate in (45, 90, 144)]
    assert 1.2 < min(distances) <= max(distances) < 1.03 * min(distances)


def test_a_walker_goes_and_faces_where_the_hands_point():
    run = Driving(WALKER)
    run(run.person.set(squeeze=1.0).point(0.7).swing(2))
    x, y, _ = run.body.position
    assert math.atan2(y, x) == pytest.approx(0.7, abs=0.01)
    assert run.body.heading == pytest.approx(0.7, abs=0.03)


@pytest.mark.parametrize(("heading", "way", "turn"), [(0.5, 1, 1), (-0.5, 1, -1), (2.9, -1, -1)])
def test_a_chair_steers_towards_where_the_hands_point(heading, way, turn):
    run = Driving(CHAIR, locomotion="armswing")
    run(run.person.set(squeeze=1.0).point(heading).swing(1))
    assert way * run.body.position[0] > 0.4
    assert turn * run.body.heading > 0.2


def test_a_walker_swings_up_and_down_stairs_and_the_view_does_not_jolt():
    world = open_floor()
    add_stairs(world, 1, 6)
    run, heights = Driving(WALKER, world), []
    for heading, top in [(0, 1.08), (math.pi, 0)]:
        run(run.person.set(squeeze=0.0).turn(heading, 0.8))
        for frame in run.person.set(squeeze=1.0).swing(4.5, reach=0.2):
            run([frame])
            heights.append(run.operator.view.eyes[2])
            assert not run.operator.rewinding
        assert run.body.position[2] == pytest.approx(top, abs=1e-4)
    assert np.abs(np.diff(heights)).max() < 0.04


@both_bodies
def test_either_body_swings_up_a_ramp_and_back_down(kind):
    world = open_floor()
    add_ramp(world, 1, 2, 1 / 12)
    run = Driving(kind, world, locomotion="armswing")
    for heading, top in [(0, 2 / 12), (math.pi, 0)]:
        run(run.person.set(squeeze=1.0).point(heading).circle(3.2, 3, 3))
        assert run.body.position[2] == pytest.approx(top, abs=1e-3)


@both_bodies
@pytest.mark.parametrize(
    "ground", [lambda: cliff(0.3, 2), lambda: cliff(500, 2), lambda: slope(-70, 2)]
)
@pytest.mark.parametrize("rate", [30, 90])
def test_arm_swing_rewinds_before_a_drop(kind, ground, rate):
    run, log = Driving(kind, ground(), rate, locomotion="armswing"), []
    for frame in run.person.set(squeeze=1.0).circle(3, 3, 3):
        run([frame])
        log.append([*run.body.position, run.operator.fade])
    x, _, z, fade = np.transpose(log)
    jump = np.diff(x).argmin() + 1
    assert 0.8 < x.max() < 2
    assert np.abs(z).max() < 1e-3
    assert x[jump - 1] - x[jump] == pytest.approx(0.31, abs=0.06)
    assert fade[jump] > 0.95


@both_bodies
@pytest.mark.parametrize(
    ("settings", "falls"),
    [
        ({"step_down_response": "push_back"}, False),
        ({"prevent_falling": False}, True),
        ({"preventions_paused": True}, True),
        ({"max_step": 0.35}, True),
    ],
)
def test_what_a_drop_causes_can_be_set(kind, settings, falls):
    run = Driving(kind, cliff(0.3), locomotion="armswing", **settings)
    for frame in run.person.set(squeeze=1.0).circle(2.5, 3, 3):
        run([frame])
        assert not run.operator.rewinding
    assert run.body.position[2] == pytest.approx(-0.3 * falls, abs=1e-3)


@both_bodies
@pytest.mark.parametrize(("fall_angle", "descends"), [(0.1, False), (0.2, True)])
def test_a_descent_is_prevented_beyond_the_fall_angle(kind, fall_angle, descends):
    run = Driving(kind, slope(-8), locomotion="armswing", fall_angle=fall_angle)
    run(run.person.set(squeeze=1.0).circle(2, 3, 3))
    assert (run.body.position[2] < -0.01) == descends


@pytest.mark.parametrize(
    ("layers", "crosses"), [("static", False), (["static", "kinematic"], True)]
)
def test_only_the_ground_layers_bridge_a_drop_and_a_crack_is_none(layers, crosses):
    world = cliff(1)
    world.add_box((6, 2, 0.1), (4.015, 0, -0.05), motion="kinematic")
    run = Driving(WALKER, world, ground_layers=layers)
    run(run.person.set(squeeze=1.0).circle(2, 3, 3))
    assert (run.body.position[0] > 2.5) == crosses


def test_a_chair_does_not_reverse_over_a_drop():
    run = Driving(CHAIR, cliff(0.1), place={"heading": math.pi}, locomotion="armswing")
    run(run.person.set(squeeze=1.0).point(math.pi).circle(3, 3, 3))
    assert run.body.position[0] < 1
    assert abs(run.body.position[2]) < 1e-3


@both_bodies
def test_a_wall_at_the_edge_of_the_world_blocks_and_causes_no_rewind(kind):
    run = Driving(kind, rw.scenes.room(4.0, 4.0), locomotion="armswing")
    for frame in run.person.set(squeeze=1.0).swing(3.5, reach=0.2):
        run([frame])
        assert not run.operator.rewinding
    assert 1.2 < run.body.position[0] < 1.8


def test_trigger_rewind_goes_back_along_the_path_but_not_across_a_teleport():
    run = Driving(WALKER, locomotion="stick", checkpoints_rewound=11)
    run(run.person.set("left", stick=(0, 1)).wait(1))
    run(run.person.set("left", stick=(0, 0)).wait(0.1))
    for place, back in [(None, 0.525), ((5, 5, 0), 0)]:
        if place:
            run.body.teleport(place)
        before = run.body.position
        run.operator.trigger_rewind()
        run(run.person.wait(0.6))
        assert before - run.body.position == pytest.approx((back, 0, 0), abs=0.026)
        assert (run.operator.rewinding, run.operator.fade) == (False, 0)


# The stick


@both_bodies
@pytest.mark.parametrize("side", ["left", "right"])
@pytest.mark.parametrize(
    ("push", "settings", "speed"),
    [
        (1, {}, 1.2),
        (-1, {"stick_speed": 0.5}, -0.5),
        (0.14, {}, 0),
        (0.75, {"dead_zone": 0.5}, 0.6),
    ],
)
def test_the_stick_drives_either_body(kind, side, push, settings, speed):
    run = Driving(kind, locomotion="stick", **settings)
    run(run.person.set(side, stick=(0, push)).wait(0.6))
    assert run.body.velocity == pytest.approx((speed, 0, 0), abs=0.01)


def test_a_walker_side_steps_and_goes_where_the_person_looks():
    run = Driving(WALKER, locomotion="stick")
    run(run.person.turn(0.4, 0.2))
    run(run.person.set("left", stick=(1, 0)).wait(0.1))
    assert run.body.velocity == pytest.approx(
        (1.2 * math.sin(0.4), -1.2 * math.cos(0.4), 0), abs=1e-3
    )


@both_bodies
@pytest.mark.parametrize("locomotion", ["stick", "armswing"])
def test_a_smooth_turn_has_a_rate(kind, locomotion):
    run = Driving(kind, locomotion=locomotion, turn_speed=1.0)
    run(run.person.set("right", stick=(1, 0)).wait(1))
    assert run.body.heading == pytest.approx(-1, abs=0.06)
    assert rw.rotations.heading_of(run.operator.view.eyes[3:]) == pytest.approx(run.body.heading)


@pytest.mark.parametrize(("kind", "right_is_lost"), [(CHAIR, False), (WALKER, True)])
def test_the_left_stick_turns_a_chair_or_a_person_with_one_controller(kind, right_is_lost):
    run = Driving(kind, locomotion="stick")
    run.person.poses["right"] = None if right_is_lost else run.person.poses["right"]
    run(run.person.set("left", stick=(-1, 0)).wait(0.5))
    assert run.body.heading > 0.6
    assert np.linalg.norm(run.body.position) < 0.01


@both_bodies
def test_a_snap_turn_happens_once_for_each_flick(kind):
    run, headings = Driving(kind, locomotion="stick", turn="snap", snap_angle=0.5), []
    for push in (-0.6, -1, -0.6, -1, 0, -1, 0, 1):
        run(run.person.set("right", stick=(push, 0)).wait(0.05))
        headings.append(run.body.heading)
    assert headings == pytest.approx([0, 0.5, 0.5, 0.5, 0.5, 1, 1, 0.5], abs=1e-3)


def test_locomotion_can_change_during_a_run():
    run = Driving(CHAIR)
    run(run.person.set("left", stick=(0, 1)).brake(0.2))
    assert run.body.position[0] == pytest.approx(0, abs=1e-4)
    run.operator.locomotion = "stick"
    run(run.person.wait(0.6))
    assert run.body.velocity[0] == pytest.approx(1.2, abs=0.01)
    assert run.operator.on_rims == (False, False)


# Walking about the play area


def tour(person):
    yield from person.wait(0.1)
    yield from person.walk((1.5, 0.5, 0), 1.5)
    yield from person.turn(2.0, 0.7)
    for push in (-1, 0, -1, 0):
        yield from person.set("right", stick=(push, 0)).wait(0.02)
    yield from person.walk((-1, 0, 0), 1.0)
    yield from person.wait(1)


@pytest.mark.parametrize(("frames", "steps"), [(1, 1), (1, 3), (7, 1), (40, 5), (1000, 1)])
def test_displacements_add_up_however_frames_and_steps_alternate(frames, steps):
    walker = rw.Replicant(open_floor(), (2, 1, 0), heading=math.pi / 2)
    operator = Operator(walker, turn="snap", snap_angle=math.pi / 4)
    for count, frame in enumerate(tour(Person())):
        operator.apply(frame)
        if count % frames == 0:
            walker.world.step(steps)
    eyes = operator.view.eyes
    walker.world.step()
    # (1.5, 0.5) facing +Y, and then a metre back facing -X.
    assert walker.position == pytest.approx((2 - 0.5 + 1, 1 + 1.5, 0), abs=0.02)
    assert walker.heading == pytest.approx(2.0 - math.pi, abs=0.03)
    assert operator.view.eyes == pytest.approx(eyes, abs=1e-3)
    assert not walker.control["displacement"].any()


def test_a_sway_a_glance_and_a_stoop_leave_the_feet_where_they_are():
    run = Driving(WALKER)
    run(run.person.glide(0.3, head=pose(np.add(STANDING_EYES, (0.02, 0.06, 0)), 0.5)))
    run(run.person.glide(0.3, head=pose(STANDING_EYES)))
    run(run.person.glide(0.3, head=pose((0.1, 0, 1.4))))
    run(run.person.glide(0.5, head=pose((0.5, 0, 1.1))))
    run(run.person.wait(0.3))
    assert run.body.pose == pytest.approx((0, 0, 0, 0, 0, 0, 1), abs=1e-6)
    assert joint(run.body, "head") == pytest.approx((0.4125, 0, 1.0265), abs=0.01)


@pytest.mark.parametrize("seconds", [2, 0.2, 1 / 90])
@pytest.mark.parametrize("hands", [True, False])
def test_walking_never_takes_a_walker_through_a_wall(seconds, hands):
    world = open_floor()
    add_wall(world, 1.0, thickness=0.01)
    run = Driving(WALKER, world)
    run.person.poses |= {} if hands else {"left": None, "right": None}
    for frame in (*run.person.walk((3, 1, 0), seconds), *run.person.wait(0.5)):
        run([frame])
        assert run.body.observe()["body_parts"][:, 0].max() < 1
        assert run.operator.view.eyes[0] < 1 or run.operator.fade == 1
    assert run.body.position[0] > 0.4
    assert run.body.position[1] > (0.95 if seconds == 2 else 0.2)  # it slides along
    assert run.operator.fade == 0
    run(run.person.walk((-1, 0, 0), 1))
    assert run.operator.view.eyes[0] == pytest.approx(-0.11, abs=0.03)  # no distance is owed


def test_a_blocked_walker_leans_over_a_table():
    world = open_floor()
    add_table(world, 0.6)
    run = Driving(WALKER, world)
    run(run.person.walk((0.65, 0, -0.08), 1))
    run(run.person.wait(0.3))
    assert run.body.position[0] == pytest.approx(0.36, abs=0.02)
    assert run.operator.view.rig[:3] == pytest.approx((0, 0, 0), abs=1e-3)
    assert joint(run.body, "head")[0] == pytest.approx(0.65, abs=0.03)


@pytest.mark.parametrize(("locomotion", "height"), [("armswing", 0), ("stick", -1)])
def test_arm_swings_preventions_keep_a_person_from_walking_over_a_drop(locomotion, height):
    run = Driving(WALKER, cliff(1), locomotion=locomotion)
    run(run.person.walk((2, 0, 0), 1.5))
    run(run.person.wait(0.5))
    assert run.body.position[2] == pytest.approx(height, abs=1e-4)


def test_a_rider_who_walks_off_leaves_the_chair_and_sees_no_further_than_a_wall():
    world = open_floor()
    add_wall(world, 1.0)
    run, fades = Driving(CHAIR, world), []
    for step in (0.7, 0.1, 0.1, 0.5, -1.4):
        run(run.person.walk((step, 0, 0), 0.2))
        fades.append(run.operator.fade)
    assert fades == pytest.approx([0, 0.44, 1, 1, 0], abs=0.01)
    assert run.body.position == pytest.approx((0, 0, 0), abs=1e-3)


def test_a_spike_of_the_head_does_not_move_the_walker():
    run = Driving(WALKER)
    for head in ((3, 0, 1.6), STANDING_EYES, STANDING_EYES):
        run.person.poses["head"] = pose(head)
        run([run.person.frame()])
    assert not run.body.position[:2].any()


# Lost tracking


@both_bodies
@pytest.mark.parametrize("locomotion", ["stick", "armswing"])
def test_a_lost_head_stops_the_base_and_returns_without_a_jump(kind, locomotion):
    run = Driving(kind, locomotion=locomotion)
    run(run.person.set(squeeze=1.0, stick=(0.3, 1)).swing(2 / 3))
    assert np.linalg.norm(run.body.velocity) > 0.5
    run.person.poses["head"], head = None, run.person.poses["head"]
    run(run.person.swing(2 / 3))
    assert not np.any(run.body.control["velocity"])
    stopped = run.body.pose
    run.person.poses["head"] = pose(np.add(head[:3], (1, 0, 0)))
    run(run.person.set(squeeze=0.0, stick=(0, 0)).wait(0.3))
    assert run.body.pose == pytest.approx(stopped, abs=1e-3)


def test_it_takes_over_only_the_base_and_what_is_tracked():
    walker = rw.Replicant(open_floor())
    operator, person = Operator(walker), Person()
    actions = [
        walker.move_by(1),
        *(walker.reach_for((0.4, y, 1.2), arm) for arm, y in [("left", 0.2), ("right", -0.2)]),
    ]
    person.poses["left"] = None
    operator.apply(person.frame())
    assert [action.status.name for action in actions] == ["cancelled", "ongoing", "cancelled"]
