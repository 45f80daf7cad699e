"""An operator's head and hands: calibration, IK, fingers, grasps, throws and haptics."""

import math

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import rollwalk as rw
from operators import EYES_FROM_HEAD, MOCAP, SIDES, Driving, Person, pose
from rollwalk.teleop import Hand, Tracked
from scenery import GRAVITY, add_wall, both_bodies, joint, open_floor, wrist
from tools import score_hands

HANDS = MOCAP.parent / "hands"
WALKER, CHAIR = rw.Replicant, rw.WheelchairReplicant
RIGHT = rw.Arm.right


def part_rotation(body, name):
    return Rotation.from_quat(body.dynamic.body_parts[rw.BodyPart[name]][3:])


@both_bodies
def test_the_head_and_hands_go_where_they_are_tracked(kind):
    run = Driving(kind)
    eyes = pose(np.add(run.person.poses["head"][:3], (0.04, 0.03, -0.05)), 0.3, -0.4)
    goals = {"left": pose((0.35, 0.3, 1.2), 0.4, 0.3, 0.5), "right": pose((0.4, -0.1, 1.1), -0.2)}
    run(run.person.glide(0.4, head=eyes, **goals))
    run(run.person.wait(0.5))
    assert run.operator.view.eyes == pytest.approx(eyes, abs=1e-4)
    assert run.body.camera.render().pose[:3, 3] == pytest.approx(eyes[:3], abs=0.015)
    assert (part_rotation(run.body, "head").inv() * Rotation.from_quat(eyes[3:])).magnitude() < 0.01
    for side, goal in goals.items():
        # In the T-pose the fingers point outwards, and the thumb ahead.
        hand, held = part_rotation(run.body, f"{side}_hand"), Rotation.from_quat(goal[3:])
        assert wrist(run.body, side) == pytest.approx(goal[:3], abs=2e-3)
        assert hand.apply([0, SIDES[side], 0]) == pytest.approx(held.apply([1, 0, 0]), abs=1e-3)
        assert hand.apply([1, 0, 0]) == pytest.approx(held.apply([0, 0, 1]), abs=1e-3)


def arms_out(height, arm_span, lowered=0.0, place=(0, 0), heading=0.0, time=1.0):
    """A person of the skeleton's proportions but for the arms, anywhere in the play area."""
    turn = Rotation.from_euler("z", heading)

    def at(*point):
        return pose(turn.apply(point) + (*place, -lowered), heading)

    hands = [Hand(at(0, sign * arm_span * 0.76 / 1.9, height * 1.42 / 1.75)) for sign in (1, -1)]
    return Tracked(time, at(*((0, 0, height * 1.57 / 1.75) + height * EYES_FROM_HEAD)), *hands)


@both_bodies
@pytest.mark.parametrize(("height", "arm_span"), [(1.5, 1.4), (1.95, 2.1)])
@pytest.mark.parametrize("seated", [False, True])
def test_calibration_fits_a_person_of_any_build_to_the_replicant(kind, height, arm_span, seated):
    run = Driving(kind, place={"height": 1.6})
    upright = joint(rw.World.clone(run.body.world).get(run.body.id), "head")
    frame = arms_out(height, arm_span, 0.4 * seated, place=(1, -2), heading=2.5)
    found = run.operator.calibrate(frame, seated=seated, height=height if seated else None)
    assert (found.height, found.arm_span) == pytest.approx((height, arm_span), abs=1e-4)
    assert found.seated == seated
    run([frame])
    run.body.world.step(60)
    assert joint(run.body, "head") == pytest.approx(upright, abs=0.015)
    for side, sign in SIDES.items():
        stretched = upright + np.array([0, sign * 0.76, -0.15]) * 1.6 / 1.75
        assert wrist(run.body, side) == pytest.approx(stretched, abs=0.02)
    assert run.body.pose == pytest.approx((0, 0, 0, 0, 0, 0, 1), abs=1e-3)


def test_either_size_stands_in_for_the_other():
    operator, relaxed = Driving(WALKER).operator, Person().frame()
    results = [
        operator.calibrate(arms_out(1.5, 1.6, 0.4), seated=True),
        operator.calibrate(relaxed, seated=True),
        operator.calibrate(relaxed),
        operator.calibrate(height=1.9),
        operator.calibrate(height=1.9, arm_span=2.0),
    ]
    sizes = np.array([(each.height, each.arm_span) for each in results])
    assert sizes.ravel() == pytest.approx(
        [1.6, 1.6, 1.6, 1.6, 1.75, 1.9, 1.9, 1.9 * 1.9 / 1.75, 1.9, 2], abs=1e-4
    )
    assert operator.calibration == results[-1]


def test_a_span_is_from_fingertip_to_fingertip():
    run = Driving(WALKER)
    run.body.set_targets(left_hand=pose((0, 0.76, 1.42)), right_hand=pose((0, -0.76, 1.42)))
    run.body.set_fingers("both", "flat")
    run.body.world.step(100)
    tips = [run.body.hand_joints(side)[rw.ik.HAND_JOINTS.index("middle_tip"), :3] for side in SIDES]
    assert run.operator.calibration.arm_span == pytest.approx(math.dist(*tips), abs=0.01)

    # A person's span is about their height, and a hand is 0.108 of that (Drillis and Contini).
    hands = (Hand((0, sign * 1.7 * (0.5 - 0.108), 1.0)) for sign in (1, -1))
    found = run.operator.calibrate(Tracked(1, (0, 0, 1.2), *hands), seated=True)
    assert (found.height, found.arm_span) == pytest.approx((1.7, 1.7), rel=0.025)


def test_a_small_persons_steps_are_scaled_with_the_rest():
    run = Driving(WALKER)
    run.person.poses["head"] = pose(arms_out(1.4, 1.4).head[:3])
    run.operator.calibrate(run.person.frame())
    run(run.person.walk((1, 0, 0), 1))
    run(run.person.wait(0.3))
    assert run.operator.view.scale == pytest.approx(1.25)
    assert run.body.position == pytest.approx((1.25, 0, 0), abs=0.01)


@both_bodies
def test_recentring_moves_the_play_area_and_not_the_replicant(kind):
    run = Driving(kind, locomotion="armswing")
    before = run.body.control["limb_targets"].copy()
    for _ in (*run.person.turn(1.0, 0.1), *run.person.walk((2, 1, 0), 0.1)):
        pass
    run.operator.recentre()
    run(run.person.set(squeeze=1.0).wait(0.3))
    assert run.body.pose == pytest.approx((0, 0, 0, 0, 0, 0, 1), abs=1e-3)
    assert run.body.control["limb_targets"] == pytest.approx(before, abs=1e-4)


def with_box(kind=WALKER, **options):
    """The right hand is held out, with a box hanging at its palm."""
    run = Driving(kind, **options)
    run(run.person.glide(0.3, right=(0.25, -0.25, 1.1)))
    box = run.body.world.add_box((0.05, 0.05, 0.05), (0.33, -0.17, 1.1), mass=0.2, asleep=True)
    return run, box


@both_bodies
@pytest.mark.parametrize(
    ("settings", "button"),
    [({}, "trigger"), ({"locomotion": "armswing", "button": "trigger"}, "squeeze")],
)
def test_the_trigger_grasps_unless_it_swings(kind, settings, button):
    run, box = with_box(kind, **settings)
    other, held = {"trigger": "squeeze", "squeeze": "trigger"}[button], []
    for inputs in [{other: 1.0}, *({other: 0.0, button: level} for level in (0.4, 0.6, 0.4, 0.3))]:
        run(run.person.set("right", **inputs).wait(0.05))
        held.append(run.body.dynamic.held_objects == {RIGHT: box.id})
    assert held == [False, False, True, True, False]


def test_a_controller_curls_the_fingers_until_they_hold_something():
    run, _ = with_box()
    run(run.person.set(trigger=0.8, squeeze=0.3).wait(0.05))
    assert run.body.control["fingers"][0] == pytest.approx(rw.ik.curl_fingers(0.8, 0.3))
    assert not run.body.control["fingers"][1].any()


def test_a_fist_never_closes_through_what_it_takes():
    run, box = with_box()
    run.operator.apply(run.person.set(trigger=1.0, squeeze=1.0).frame())
    run.body.world.step(5)  # with no more frames, as when the hand is lost
    assert run.body.dynamic.held_objects == {RIGHT: box.id}
    assert run.body.control["fingers"][0] == pytest.approx(rw.ik.hand_shape("fist"))
    assert not run.body.control["fingers"][1].any()


def tracked_fingers(shape, at):
    """A smaller person's right hand, held out with its thumb uppermost."""
    thumb_up = Rotation.from_matrix([[0, -1, 0], [0, 0, -1], [1, 0, 0]]).as_quat()
    return rw.ik.HandPose.from_angles(rw.ik.Skeleton.default(1.6), "right", shape, (*at, *thumb_up))


@pytest.mark.parametrize("rows", [np.s_[:], np.s_[1:], np.s_[:, :3]])
def test_tracked_fingers_reach_the_record_and_a_pinch_grasps(rows):
    run, box = with_box()
    for shape, holds in [("flat", False), ("pinch", True), ("flat", False)]:
        hand = tracked_fingers(rw.ik.hand_shape(shape), (0.26, -0.25, 1.1))
        run(run.person.set("right", joints=hand.joints[rows]).wait(0.1))
        wanted = rw.ik.retarget_hand(rw.ik.Skeleton.default(1.75), "right", hand.joints)
        assert run.body.control["fingers"][1] == pytest.approx(wanted.angles, abs=1e-3)
        assert wrist(run.body) == pytest.approx((0.26, -0.25, 1.1), abs=2e-3)
        assert (run.body.dynamic.held_objects == {RIGHT: box.id}) == holds


@pytest.mark.skipif(not HANDS.is_dir(), reason="the recorded hands are not in ../shared/data")
def test_recorded_pinches_close_the_grip_and_open_hands_do_not():
    closed = []
    for hand in score_hands.load(HANDS):
        run, gap = Driving(WALKER), math.dist(*hand.positions[[5, 10]])
        run([run.person.set(hand.side, joints=hand.joints).frame()])
        closed.append(run.body.control["grip_closed"][rw.Arm[hand.side]])
        assert closed[-1] == (gap < 0.03), hand.name
    assert 3 < sum(closed) < len(closed) - 3


def test_joints_that_a_runtime_has_lost_keep_the_pinch():
    run, box = with_box()
    pinch = tracked_fingers(rw.ik.hand_shape("pinch"), (0.25, -0.25, 1.1)).joints
    for joints in (pinch, np.zeros((26, 7))):
        run(run.person.set("right", joints=joints).wait(0.1))
        assert run.body.dynamic.held_objects == {RIGHT: box.id}
    assert wrist(run.body) == pytest.approx((0.25, -0.25, 1.1), abs=2e-3)


def throw(run, box, path):
    """Let go at the end of a path 0.2 s long. Returns the velocity that the box left with."""
    run(run.person.set("right", trigger=1.0).wait(0.1))
    run(run.person.act(0.2, right=path))
    run.person.poses["right"] = path(round(0.2 * run.person.rate + 1) / run.person.rate)
    run.operator.apply(run.person.set("right", trigger=0.0).frame())
    run.operator.apply(run.person.frame())  # the hand has stopped before the step comes
    run.body.world.step()
    assert not run.body.dynamic.held_objects
    return box.velocity + (0, 0, GRAVITY * run.body.world.dt)


@both_bodies
@pytest.mark.parametrize("rate", [45, 90, 144])
def test_a_released_box_keeps_the_hands_velocity(kind, rate):
    run, box = with_box(kind, rate=rate)
    start = np.array([0.25, -0.25, 1.1])
    velocity = throw(run, box, lambda time: pose(start + np.array([1, 0.5, 1.5]) * time))
    assert velocity == pytest.approx((1, 0.5, 1.5), abs=0.02)
    run.body.world.step(100)
    assert box.position[0] > 1.1


@pytest.mark.parametrize("delay", range(3))
def test_a_tracker_that_repeats_its_poses_still_throws(delay):
    run, box = with_box()
    start = np.array([0.25, -0.25, 1.1])

    def path(time):
        sampled = (round(90 * time) + delay) // 3 / 30
        return pose(start + np.array([1, 0.5, 0]) * sampled, roll=3 * sampled)

    velocity = throw(run, box, path)
    flick = np.cross((3, 0, 0), box.position - wrist(run.body))
    assert velocity == pytest.approx(flick + (1, 0.5, 0), abs=0.05)


def test_a_throw_has_the_bodys_velocity_and_the_wrists_flick():
    run, box = with_box(locomotion="stick")
    run(run.person.set("right", trigger=1.0).wait(0.1))
    run.person.set("left", stick=(0, 1))
    velocity = throw(run, box, lambda time: pose((0.25, -0.25, 1.1), pitch=3 * time))
    flick = 3 * 0.08 * np.array([-math.sin(0.6), 0, math.cos(0.6)])
    assert velocity == pytest.approx(flick + (1.2, 0, 0), abs=0.02)


@both_bodies
def test_a_lost_hand_holds_its_pose_and_its_load(kind):
    run, box = with_box(kind, locomotion="stick")
    run(run.person.set("right", trigger=1.0).wait(0.1))
    run.person.poses["right"] = None
    run(run.person.set("left", stick=(0, 1)).wait(1))
    assert run.body.position[0] > 0.8
    assert wrist(run.body) - run.body.position == pytest.approx((0.25, -0.25, 1.1), abs=2e-3)
    assert run.body.dynamic.held_objects == {RIGHT: box.id}


def test_a_hand_reports_what_it_touches_and_pulses_once_and_harder_for_a_faster_touch():
    def pulses(seconds):
        world = open_floor()
        wall = add_wall(world, 0.55)
        run, log = Driving(WALKER, world), []
        assert not run.operator.touches
        for frame in (*run.person.glide(seconds, right=(0.6, -0.25, 1.2)), *run.person.wait(0.2)):
            run([frame])
            log.append(run.operator.haptics)
        assert run.operator.touches == {RIGHT: wall.id}
        assert np.count_nonzero(log, axis=0).tolist() == [0, 1]
        return np.max(log)

    assert 0.3 < pulses(1.5) < pulses(0.3) <= 1


def test_taking_a_load_pulses_the_hand():
    run, _ = with_box()
    log = []
    for frame in run.person.set("right", trigger=1.0).wait(0.2):
        run([frame])
        log.append(run.operator.haptics[1])
    assert sorted(log)[-2:] == pytest.approx([0, 0.6])
