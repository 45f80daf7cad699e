"""The tracker on its feet: what it promises about time, and how it reads each kind of motion."""

import copy
import pickle

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import rollwalk as rw
import tracked_motions as motions
from humanoids import SKELETONS
from tracked_motions import (
    BODY,
    HEAD_HEIGHT,
    SIDES,
    Frames,
    at,
    count_steps,
    ease,
    heading_of,
    person,
    seconds,
    toe_lift,
    track,
    travel,
    walk,
)

MOTIONS = {
    "walk": lambda t: walk(t, stop=4),
    "squat": motions.squat,
    "bend": motions.bend,
    "sit": lambda t: motions.sit(t, rise=4),
    "leap": lambda t: motions.leap(t, 1.2),
    "turn": lambda t: person(t, heading=3 * ease(t, 1, 3)),
    "sidestep": lambda t: person(t, y=1.2 * ease(t, 1, 4), drop=0.02),
    "creep backwards": lambda t: person(t, x=-2 * ease(t, 1, 5), drop=0.3),
}
each_motion = pytest.mark.parametrize("motion", MOTIONS.values(), ids=MOTIONS)


def run(t):
    return walk(t, speed=3.2, period=0.36, bob=0.07, stop=4)


def part(frames, rows):
    return Frames(*(each[rows] for each in frames))


def moved(frames, shift, turn=0.0):
    rotation = Rotation.from_euler("z", turn)
    return Frames(
        *(
            np.hstack(
                [
                    rotation.apply(each[:, :3]) + shift,
                    (rotation * Rotation.from_quat(each[:, 3:])).as_quat(),
                ]
            )
            for each in frames
        )
    )


def assert_same(first, second):
    assert np.array_equal(first.positions, second.positions)
    assert np.array_equal(first.rotations, second.rotations)


def between_feet(pose):
    return (at(pose, "left_foot") + at(pose, "right_foot")) / 2


def lean_of(pose):
    trunk = at(pose, "head") - at(pose, "hips")
    return np.arctan2(trunk[..., 0], trunk[..., 2])


# Time


@pytest.mark.parametrize("count", [0, 1, 2, 77, 200])
def test_a_prefix_of_the_input_gives_a_prefix_of_the_output(count):
    frames = walk(seconds(4, 72))
    assert_same(track(part(frames, slice(count)), 1 / 72), track(frames, 1 / 72)[:count])


@pytest.mark.parametrize("seat", [None, rw.ik.Seat()])
def test_run_is_repeated_update(seat):
    times = np.random.default_rng(0).uniform(0.002, 0.04, 150)
    frames = walk(np.cumsum(times))
    frames.lefts[40:90] = np.nan
    tracker = rw.ik.Tracker(BODY, seat=seat)
    for pose, head, left, right, dt in zip(
        track(frames, times, seat=seat), *frames, times, strict=True
    ):
        assert_same(tracker.update(head, None if np.isnan(left[0]) else left, right, dt), pose)


@pytest.mark.parametrize("seat", [None, rw.ik.Seat()])
@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda t: pickle.loads(pickle.dumps(t))]
)
def test_a_copy_carries_on_by_itself_from_the_same_moment(clone, seat):
    frames = walk(seconds(4))
    tracker = rw.ik.Tracker(BODY, seat=seat)
    tracker.run(*part(frames, slice(100)))
    other = clone(tracker)
    for each in (tracker, other):
        assert_same(each.run(*part(frames, slice(100, None))), track(frames, seat=seat)[100:])


@pytest.mark.parametrize("seat", [None, rw.ik.Seat()])
def test_reset_forgets_everything(seat):
    tracker = rw.ik.Tracker(BODY, seat=seat)
    tracker.run(*moved(motions.sit(seconds(3)), (0.1, 0, 0)))
    tracker.reset()
    assert tracker.sitting == 0
    assert_same(tracker.run(*walk(seconds(2))), track(walk(seconds(2)), seat=seat))


def differences_between_rates(motion):
    """In metres, nine times a second, from the poses at 144 Hz."""
    *slower, fastest = (
        track(motion(seconds(6, rate)), 1 / rate).positions[:: rate // 9] for rate in (45, 90, 144)
    )
    return np.linalg.norm(np.array(slower) - fastest, axis=-1)


@each_motion
def test_the_frame_rate_hardly_matters(motion):
    differences = differences_between_rates(motion)
    assert differences[..., [BODY.index("hips"), BODY.index("left_lower_arm")]].max() < 0.002
    assert differences.max() < 0.03
    assert differences.mean() < 0.001


def test_a_runners_steps_come_back_together_at_any_frame_rate():
    differences = differences_between_rates(run)
    assert differences[..., BODY.index("hips")].max() < 0.002
    assert differences[:, 27:].mean() < 0.02


def test_it_does_not_matter_where_or_which_way():
    frames, shift, turn = walk(seconds(4)), np.array([7, -3, 2.5]), 2.8
    expected = Rotation.from_euler("z", turn).apply(track(frames).positions.reshape(-1, 3)) + shift
    found = track(moved(frames, shift, turn), floor=2.5).positions.reshape(-1, 3)
    assert np.linalg.norm(found - expected, axis=1).mean() < 0.002


def test_a_quaternions_sign_and_length_do_not_matter():
    frames = MOTIONS["turn"](seconds(4))
    factors = np.ones((len(frames.heads), 7))
    factors[::2, 3:] = -2
    found = track(Frames(*(each * factors for each in frames)))
    assert np.abs(found.positions - track(frames).positions).max() < 1e-3


# Any motion


@each_motion
def test_head_and_hands_are_met(motion):
    frames = motion(seconds(6))
    pose = track(frames)
    for bone, given in zip(("head", "left_hand", "right_hand"), frames, strict=True):
        # An arm that is all but straight lags a little, as the solver's struggle has it.
        assert np.abs(at(pose, bone) - given[:, :3]).max() < (1e-3 if bone == "head" else 5e-3)
        assert np.abs(np.sum(pose.bone(bone)[:, 3:] * given[:, 3:], axis=1)).min() > 1 - 1e-6


@pytest.mark.parametrize("motion", [*MOTIONS.values(), run], ids=[*MOTIONS, "run"])
def test_planted_feet_do_not_slide_or_sink(motion):
    pose = track(motion(seconds(6)))
    for side in SIDES:
        lift = toe_lift(pose, side)
        planted = np.maximum(lift[1:], lift[:-1]) < 0.002
        assert planted.mean() > 0.2
        assert 60 * travel(at(pose, f"{side}_toes"))[planted].mean() < 0.002
        assert lift.min() > -0.002


@each_motion
def test_it_ends_standing_still_over_its_feet(motion):
    pose = track(motion(np.minimum(seconds(12), 6)))
    assert np.linalg.norm((between_feet(pose) - at(pose, "head"))[-1, :2]) < 0.3
    assert np.abs(np.diff(pose.positions[-60:], axis=0)).max() < 1e-4


@pytest.mark.parametrize("seat", [None, rw.ik.Seat()], ids=["standing", "seated"])
@pytest.mark.parametrize("skeleton", SKELETONS.values(), ids=SKELETONS)
def test_wild_input_gives_a_whole_body(skeleton, seat):
    random = np.random.default_rng(1)
    count = 1500
    sizes = np.repeat(10 ** random.uniform(-3, 0.3, count // 50), 50)[:, None]
    tracks = [np.cumsum(sizes * random.normal(size=(count, 7)), axis=0) for _ in range(3)]
    tracks[0][:, 2] = 2.5 * np.sin(tracks[0][:, 2])
    tracks[1][:, :3] = tracks[0][:, :3] + np.sin(tracks[1][:, :3])
    tracks[2][random.random(count) < 0.2] = np.nan
    pose = track(tracks, 10 ** random.uniform(-4, 0.2, count), skeleton, seat=seat)
    parents = list(skeleton.parents[1:])
    lengths = np.linalg.norm(pose.positions[:, 1:] - pose.positions[:, parents], axis=-1)
    assert (
        np.abs(
            lengths - np.linalg.norm(skeleton.joints[1:] - skeleton.joints[parents], axis=1)
        ).max()
        < 1e-4
    )
    assert np.abs(np.linalg.norm(pose.rotations, axis=-1) - 1).max() < 1e-4


# Standing and stepping


def test_someone_at_their_full_height_stands_upright_on_flat_feet():
    pose = track(person(seconds(2)))
    assert np.abs(lean_of(pose)).max() < 0.06
    for side in SIDES:
        assert np.abs(at(pose, f"{side}_foot")[:, 2] - 0.08).max() < 0.01
    assert np.abs(np.diff(pose.positions, axis=0)).max() < 1e-5


def test_swaying_looking_about_and_sensor_noise_take_no_steps():
    t = seconds(8)
    frames = person(t, y=0.03 * np.sin(2 * t), look=0.8 * np.sin(1.5 * t), pitch=0.4 * np.sin(t))
    frames.heads[:, :3] += np.random.default_rng(2).normal(0, 0.001, (len(t), 3))
    pose = track(frames)
    assert count_steps(pose) == 0
    assert np.abs(heading_of(pose, "hips")).max() < 0.3


def test_nodding_does_not_lift_the_heels():
    pose = track(person(seconds(2), pitch=1.0 * ease(seconds(2), 0, 1)))
    assert at(pose, "left_foot")[:, 2].max() < 0.1


@pytest.mark.parametrize("angle", [1.6, -3.0, 9.0])
@pytest.mark.parametrize("hands", [True, False])
def test_it_turns_by_stepping(angle, hands):
    frames = person(seconds(8), heading=angle * ease(seconds(8), 0.5, 3))
    pose = track(frames if hands else frames[:1])
    assert count_steps(pose) >= 2
    assert heading_of(pose, "hips")[-1] == pytest.approx(angle, abs=0.05)
    for side in SIDES:
        assert heading_of(pose, f"{side}_foot")[-1] == pytest.approx(angle, abs=0.6)


@pytest.mark.parametrize("phase", range(0, 6, 2))
@pytest.mark.parametrize(
    "gait",
    [
        {},
        {"period": 0.66},
        {"speed": 1.6, "period": 0.5},
        {"arms": 0},
        {"sway": 0},
        {"speed": 3.2, "period": 0.38, "bob": 0.07},
    ],
    ids=str,
)
def test_steps_fall_in_time_with_arm_swing_or_sway(gait, phase):
    t = seconds(8)
    pose = track(walk(t, phase=phase, **gait))
    lead = (at(pose, "left_foot") - at(pose, "right_foot"))[:, 0]
    real = np.cos(motions.stride_angle(t, gait.get("period", 0.58), phase))
    assert np.corrcoef(lead[180:], real[180:])[0, 1] > 0.75


def test_with_no_cue_it_walks_at_a_usual_cadence():
    t = seconds(20)
    pose = track(person(t, x=1.1 * t, drop=0.04)[:1])
    assert 95 <= 3 * count_steps(pose) <= 115
    assert np.all(at(pose, "left_foot")[:, 1] - at(pose, "right_foot")[:, 1] > 0.1)


def test_a_runner_leaves_the_ground_and_a_walker_does_not():
    def flight(frames):
        pose = track(frames)[90:240]
        return np.mean(np.minimum(toe_lift(pose, "left"), toe_lift(pose, "right")) > 0.015)

    assert flight(walk(seconds(4))) < 0.02
    assert flight(run(seconds(4))) > 0.15


# Low and high


def test_a_low_head_that_looks_ahead_is_a_crouch():
    tracker = rw.ik.Tracker(BODY)
    pose = tracker.run(*motions.squat(seconds(2.5)))
    assert at(pose, "hips")[-1, 2] < 0.5
    assert 0.1 < lean_of(pose[-1]) < 0.9
    assert count_steps(pose) == 0
    assert tracker.sitting < 0.1


def test_a_low_head_that_goes_forward_and_looks_down_is_a_bend():
    tracker = rw.ik.Tracker(BODY)
    pose = tracker.run(*motions.bend(seconds(2.5)))
    assert at(pose, "hips")[-1, 2] > 0.8
    assert lean_of(pose[-1]) == pytest.approx(1.45, abs=0.25)
    assert tracker.sitting < 0.1


def test_it_sits_down_stays_seated_and_gets_up():
    frames = motions.sit(seconds(33), rise=30)
    tracker = rw.ik.Tracker(BODY)
    pose = tracker.run(*part(frames, slice(1800)))
    assert tracker.sitting > 0.95
    assert at(pose, "hips")[-1] == pytest.approx((-0.4, 0, 0.56), abs=0.07)
    assert (between_feet(pose) - at(pose, "hips"))[-1, 0] > 0.28
    assert count_steps(pose) == 0
    pose = tracker.run(*part(frames, slice(1800, None)))
    assert tracker.sitting < 0.01
    assert at(pose, "hips")[-1, 2] == pytest.approx(0.95, abs=0.01)


def test_leaning_forward_on_a_guessed_seat_leaves_the_hips_on_it():
    tracker = rw.ik.Tracker(BODY)
    hips = at(tracker.run(*motions.sit(seconds(4))), "hips")[-1]
    t = seconds(10)
    angle = 0.6 * ease(t, 0, 1)
    leaning = person(
        t, x=-0.38 + 0.6 * np.sin(angle), drop=0.39 + 0.6 * (1 - np.cos(angle)), pitch=angle
    )
    assert np.abs(at(tracker.run(*leaning), "hips") - hips).max() < 0.07
    assert tracker.sitting > 0.95


def test_creeping_backwards_is_not_sitting_for_long():
    tracker = rw.ik.Tracker(BODY)
    t = seconds(4)
    tracker.run(*person(t, x=-0.5 * t, drop=0.3))
    assert tracker.sitting < 0.05


def test_the_hips_stay_above_the_floor_under_a_very_low_head():
    t = seconds(3)
    pose = track(person(t, drop=(HEAD_HEIGHT - 0.3) * ease(t, 0, 2))[:1])
    assert at(pose, "hips")[:, 2].min() > 0.05


def test_a_slightly_high_head_is_on_tiptoe():
    t = seconds(2)
    pose = track(person(t, drop=-0.05 * ease(t, 0, 1)))[[0, -1]]
    assert np.diff(at(pose, "left_foot")[:, 2]) > 0.04
    assert travel(at(pose, "left_toes")) < 1e-3
    assert toe_lift(pose, "left")[-1] < 0.002


@pytest.mark.parametrize("distance", [0, 1.5])
def test_feet_go_with_a_jump_and_land(distance):
    pose = track(motions.leap(seconds(4), distance))
    top = pose[78]
    assert min(at(top, f"{side}_toes")[2] for side in SIDES) > 0.3
    assert abs(between_feet(top)[0] - at(top, "hips")[0]) < 0.25
    assert between_feet(pose)[-1] == pytest.approx((distance - 0.05, 0, 0.08), abs=0.13)


# Breaks in the input


@pytest.mark.parametrize(("shift", "turn"), [((5, -2, 0), 0), ((0.5, 0, 0), 2), (None, np.pi / 6)])
def test_a_teleport_or_snap_turn_takes_the_body_along_in_mid_stride(shift, turn):
    frames, rotation = walk(seconds(4, 90)), Rotation.from_euler("z", turn)
    if shift is None:
        shift = frames.heads[200, :3] - rotation.apply(frames.heads[200, :3])
    tracker = rw.ik.Tracker(BODY)
    tracker.run(*part(frames, slice(200)), dt=1 / 90)
    found = tracker.run(*moved(part(frames, slice(200, None)), shift, turn), dt=1 / 90)
    expected = rotation.apply(track(frames, 1 / 90).positions[200:].reshape(-1, 3)) + shift
    misses = np.linalg.norm(found.positions.reshape(-1, 3) - expected, axis=1)
    assert misses[: len(BODY.bones)].max() < 0.06
    assert misses.mean() < 0.02


@pytest.mark.parametrize(("shift", "dt"), [((0, 0, -0.7), 1 / 60), ((0, 0, 0), 5.0)])
def test_a_jump_in_height_or_a_long_pause_starts_afresh(shift, dt):
    frames = walk(seconds(2))
    tracker = rw.ik.Tracker(BODY)
    tracker.run(*frames)
    last = moved(part(frames, slice(-1, None)), shift)
    assert_same(tracker.run(*last, dt=dt), track(last))


def test_a_floor_that_moves_takes_the_feet_along():
    frames = walk(seconds(3))
    tracker = rw.ik.Tracker(BODY)
    tracker.run(*part(frames, slice(100)))
    tracker.floor = 3
    found = tracker.run(*moved(part(frames, slice(100, None)), (0, 0, 3)))
    assert np.abs(found.positions - (0, 0, 3) - track(frames).positions[100:]).mean() < 1e-3


@pytest.mark.parametrize("motion", [person, motions.bend])
def test_an_untracked_hand_hangs(motion):
    frames = motion(seconds(2.5))
    pose = track((frames.heads, None, frames.rights))
    arm = at(pose, "left_hand") - at(pose, "left_upper_arm")
    assert np.linalg.norm(arm[:, :2], axis=1).max() < 0.1
    assert arm[:, 2].max() < -0.54


def test_a_hand_that_is_lost_and_found_does_not_jump():
    frames = person(seconds(3))
    frames.rights[:, :3] = (0.4, -0.2, 1.4)
    frames.rights[60:120] = np.nan
    wrist = at(track(frames), "right_hand")
    assert wrist[100, 2] < 0.9
    assert wrist[127] == pytest.approx((0.4, -0.2, 1.4), abs=1e-3)
    moves = np.linalg.norm(np.diff(wrist, axis=0), axis=1)
    assert moves[:110].max() < 0.05
    assert moves.max() < 0.2


def test_a_wrist_may_be_a_position_alone():
    frames = walk(seconds(2))
    pose = track((frames.heads, frames.lefts[:, :3], frames.rights[:, :3]))
    assert np.abs(at(pose, "left_hand") - frames.lefts[:, :3]).max() < 1e-3
    assert np.array_equal(at(pose, "hips"), at(track(frames), "hips"))
