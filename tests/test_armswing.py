"""Arm swing's speed and direction, on open ground."""

import copy
import math

import numpy as np
import pytest
from scipy.spatial.transform import Rotation, Slerp

import rollwalk as rw
from operators import pose
from rigs import Rig, any_rate
from rollwalk.teleop import ArmSwing, Hand, Tracked
from scenery import open_floor

RAW = {"reject_spikes": False, "smoothing": False, "moving_inertia": False}
RATES = (45, 90, 144)


def test_the_defaults_are_armswingers():
    layers = ("static", "kinematic", "dynamic", "replicants")
    on = """enabled use_curve reject_spikes smoothing moving_inertia stopping_inertia bucket
        prevent_wall_clip prevent_climbing prevent_falling prevent_wall_walking
        skip_steep_checkpoints skip_wall_walk_checkpoints"""
    off = """scale_with_rig height_only_while_swinging swinging_paused preventions_paused
        angle_preventions_paused wall_clip_paused height_adjustment_paused"""
    expected = dict.fromkeys(on.split(), True) | dict.fromkeys(off.split(), False)
    expected |= {"button": "grip", "mode": "same_hand", "curve": (0, 1), "full_hand_speed": 3}
    expected |= {"top_speed": 8, "two_hand_gain": 1, "one_hand_gain": 0.7, "ray_length": 100}
    expected |= {"smoothing_mode": "mean_without_highest", "smoothing_time": 3 / 90}
    expected |= {"moving_inertia_time": 0.5, "stopping_inertia_time": 0.35, "height_time": 3 / 90}
    expected |= {"ground_layers": layers, "wall_layers": layers, "wall_response": "push_back"}
    expected |= {"head_radius": 0.11, "wall_angle": math.radians(20), "max_step": 0.2}
    expected |= {"climb_angle": math.radians(45), "fall_angle": math.radians(60)}
    expected |= {"step_up_response": "push_back", "step_down_response": "rewind"}
    expected |= {"slope_checks": 5, "wall_walk_checks": 15, "checkpoint_spacing": 0.05}
    expected |= {"bucket_refill": 30, "bucket_capacity": 90, "checkpoints_kept": 28}
    expected |= {"checkpoints_rewound": 7, "fade_out_time": 0.15, "fade_in_time": 0.35}
    swing = ArmSwing(open_floor())
    assert swing.settings.keys() == expected.keys()
    for name, value in expected.items():
        assert getattr(swing, name) == pytest.approx(value), name
    assert ArmSwing(swing.world, **swing.settings).settings == swing.settings


def steady_speed(left=1.5, right=0.75, pressed=("left", "right"), **settings):
    rig = Rig(squeeze=0.0, **settings)
    rig.person.set(pressed, squeeze=1.0)
    log = rig.run(rig.person.circle(0.3, left, right))
    return (log.position[-1, 0] - log.position[-10, 0]) * 10


# Alone, the left hand is worth 4 m/s and the right 2.
@pytest.mark.parametrize(
    ("mode", "speeds"),
    [
        ("both_buttons", (0, 0, 0, 3)),
        ("left_button", (0, 3, 0, 3)),
        ("right_button", (0, 0, 3, 3)),
        ("same_hand", (0, 2.8, 1.4, 3)),
        ("exclusive", (0, 2.8, 1.4, 2.8)),
    ],
)
def test_each_mode_takes_its_buttons_and_hands(mode, speeds):
    presses = [(), ("left",), ("right",), ("left", "right")]
    found = [steady_speed(pressed=pressed, mode=mode) for pressed in presses]
    assert found == pytest.approx(speeds, abs=0.005)


def test_the_first_hand_keeps_an_exclusive_swing_and_then_hands_over_at_once():
    rig = Rig(squeeze=0.0, mode="exclusive", **RAW)
    speeds = []
    for side, squeeze in [("right", 1), ("left", 1), ("right", 0), ("right", 1)]:
        rig.person.set(side, squeeze=squeeze)
        speeds.append(rig.run(rig.person.circle(0.1, 1.5, 0.75)).speed[0])
    assert speeds == pytest.approx([1.4, 1.4, 2.8, 2.8], abs=0.005)


@pytest.mark.parametrize("button", rw.teleop.BUTTONS)
def test_only_the_chosen_button_swings(button):
    inputs = [(name, {"buttons": [name]}) for name in rw.teleop.BUTTONS]
    for name, held in [*inputs, ("grip", {"squeeze": 0.6}), ("trigger", {"trigger": 0.6})]:
        rig = Rig(squeeze=0.0, button=button)
        rig.person.set(**held)
        assert (rig.go(0.1).position[-1, 0] > 0.1) == (name == button)


def test_a_squeeze_near_the_threshold_does_not_chatter():
    rig, swinging = Rig(), []
    for squeeze in (0.45, 0.55, 0.45, 0.3, 0.45):
        rig.run([rig.person.set(squeeze=squeeze).frame()])
        swinging.append(rig.swing.swinging)
    assert swinging == [False, True, True, False, False]


@pytest.mark.parametrize(
    ("settings", "speed"),
    [
        ({"enabled": False}, 0),
        ({"top_speed": 2}, 0.75),
        ({"full_hand_speed": 6}, 1.5),
        ({"full_hand_speed": 1}, 7),  # the left hand is past it
        ({"two_hand_gain": 2, "one_hand_gain": 9}, 6),
        ({"two_hand_gain": 9, "one_hand_gain": 0.25, "pressed": ["left"]}, 1),
        ({"curve": lambda share: share**2}, 8 * (0.25 + 0.0625) / 2),
        ({"curve": [0, 0.1, 1]}, 8 * (0.1 + 0.05) / 2),
        ({"curve": [0, 0.1, 1], "use_curve": False}, 3),
        ({"scale": 2}, 3),
        ({"scale": 2, "scale_with_rig": True}, 6),
    ],
)
def test_settings_shape_the_speed(settings, speed):
    assert steady_speed(**settings) == pytest.approx(speed, abs=0.005)


def test_an_untracked_hand_counts_as_released_and_returns_without_a_jump():
    rig = Rig(**RAW)
    rig.person.poses["left"] = None
    assert rig.run(rig.person.circle(0.1)).speed[-1] == pytest.approx(2.8, abs=0.005)
    rig.person.poses["left"] = pose((2, 2, 1))
    assert rig.run(rig.person.wait(0.1)).speed.max() == 0


def test_a_lost_head_stops_the_rig():
    rig = Rig()
    last = rig.go(0.3).position[-1]
    rig.person.poses["head"] = None
    log = rig.go(0.3)
    assert np.all(log.position == last)
    assert not log.swinging.any()


def travel_heading(rig):
    log = rig.go(0.2)
    step = log.position[-1] - log.position[-10]
    assert np.linalg.norm(step) == pytest.approx(0.2, abs=1e-3)
    return math.atan2(step[1], step[0])


@pytest.mark.parametrize("pitch", [0, 45, -60, 80, 90, -90, 100, 135, -135])
def test_pitch_changes_neither_speed_nor_direction(pitch):
    rig = Rig()
    rig.person.point(0.7, math.radians(pitch))
    assert travel_heading(rig) == pytest.approx(0.7, abs=1e-3)


@pytest.mark.parametrize("roll", [-115, -90, 100, 115])
@pytest.mark.parametrize("pitch", [-45, 20, 55])
def test_a_palm_that_is_turned_past_level_does_not_steer(roll, pitch):
    rig = Rig()
    rig.person.point(0.7, math.radians(pitch), math.radians(roll))
    assert travel_heading(rig) == pytest.approx(0.7, abs=1e-3)


@pytest.mark.parametrize("seed", range(5))
def test_two_hands_steer_by_their_halfway_rotation_and_the_head_not_at_all(seed):
    rig, angles = Rig(heading=0.5), np.random.default_rng(seed).uniform(-0.9, 0.9, (2, 3))
    rig.person.poses["head"] = pose((0, 0, 1.6), 2.0)
    rig.person.point(*angles[0], sides=["left"]).point(*angles[1], sides=["right"])
    both = Rotation.from_quat([rig.person.poses[side][3:] for side in ("left", "right")])
    x, y, _ = Slerp([0, 1], both)(0.5).apply([1, 0, 0])
    assert travel_heading(rig) == pytest.approx(0.5 + math.atan2(y, x), abs=1e-3)


def speeds_for(hand_speeds, **settings):
    """The rig's speed in each frame, with the top speed at that of the hands."""
    rig, found = Rig(**(RAW | {"top_speed": 3} | settings)), []
    for speed in hand_speeds:
        found.extend(rig.run(rig.person.circle(1 / 90, speed, speed)).speed)
    return found


@pytest.mark.parametrize("ticks", [2, 3, 10, 90])
@pytest.mark.parametrize(
    ("mode", "smooth"),
    [
        ("lowest", min),
        ("mean", np.mean),
        ("mean_without_highest", lambda speeds: np.mean(sorted(speeds)[:-1] or speeds)),
    ],
)
def test_smoothing_at_90_hz_is_that_of_a_window_of_samples(mode, smooth, ticks):
    speeds = np.random.default_rng(ticks).uniform(0, 2, 110).tolist()
    expected = [smooth(speeds[max(end - ticks, 0) : end]) for end in range(1, 111)]
    found = speeds_for(speeds, smoothing=True, smoothing_mode=mode, smoothing_time=ticks / 90)
    assert found == pytest.approx(expected, abs=1e-3)
    assert speeds_for(speeds[:9], smoothing_mode=mode) == pytest.approx(speeds[:9], abs=1e-3)


@pytest.mark.parametrize("ends", ["release", "mode"])
def test_the_window_empties_when_a_swing_ends_or_the_mode_changes(ends):
    rig = Rig(reject_spikes=False, smoothing_mode="lowest", smoothing_time=1)
    rig.go(0.2, speed=1)
    assert rig.go(0.1, speed=4).speed[-1] == pytest.approx(1, abs=0.005)
    if ends == "mode":
        rig.swing.mode = "both_buttons"
    else:
        rig.person.set(squeeze=0.0)
        rig.go(1 / 90, speed=4)
        rig.person.set(squeeze=1.0)
    assert rig.go(0.1, speed=4).speed[0] == pytest.approx(4, abs=0.005)


@pytest.mark.parametrize("rate", RATES)
@pytest.mark.parametrize(
    ("held", "settings", "seconds"),
    [
        (True, {"stopping_inertia": False}, 0.5),
        (True, {"moving_inertia_time": 1.2}, 1.2),
        (True, {"moving_inertia": False}, 0),
        (False, {"moving_inertia": False}, 0.35),
        (False, {"stopping_inertia_time": 0.1}, 0.1),
        (False, {"stopping_inertia": False}, 0),
    ],
)
def test_inertia_is_a_constant_deceleration(held, settings, seconds, rate):
    rig = Rig(rate=rate, smoothing=False, **settings)
    start = rig.go(0.2, speed=4).position[-1]
    log = rig.run(rig.person.set(squeeze=float(held)).wait(1.0))
    # From half the top speed it takes half the time, at a mean of 2 m/s.
    assert log.position[-1] - start == pytest.approx((seconds, 0, 0), abs=0.003)
    assert log.swinging.mean() == pytest.approx(1 if held else seconds / 2, abs=1 / rate)


def test_coasting_is_steered_only_while_the_button_is_held_and_starts_at_the_top_speed():
    for squeeze, way in [(1.0, (0, 2, 0)), (0.0, (1.4, 0, 0))]:
        rig = Rig(smoothing=False, two_hand_gain=5)
        start = rig.go(0.2, speed=4).position[-1]
        end = rig.run(rig.person.set(squeeze=squeeze).point(math.pi / 2).wait(1)).position[-1]
        assert end - start == pytest.approx(way, abs=0.005)


@pytest.mark.parametrize("switch", ["moving_inertia", "stopping_inertia", "swinging_paused"])
def test_switching_inertia_or_pausing_forgets_the_speed(switch):
    rig = Rig()
    start = rig.go(0.2).position[-1]
    for _ in range(2):
        setattr(rig.swing, switch, not getattr(rig.swing, switch))
    assert np.all(rig.rest(0.2).position == start)


def test_pausing_stops_the_rig_and_resuming_does_not_jump():
    rig = Rig(swinging_paused=True, **RAW)
    log = rig.go(0.5)
    assert not log.position.any()
    assert not log.swinging.any()
    assert rig.swing.enabled
    rig.swing.swinging_paused = False
    assert rig.go(0.1).speed == pytest.approx(2, abs=0.005)


@pytest.mark.parametrize("frequency", [0.8, 1.5, 2.5])
@pytest.mark.parametrize(
    "settings",
    [{}, {"smoothing_mode": "mean"}, {"moving_inertia": False}, {"smoothing": False}, RAW],
)
def test_the_same_motion_goes_as_far_at_any_rate(frequency, settings):
    def distance(rate):
        rig = Rig(rate=rate, **settings)
        rig.run(rig.person.swing(2, frequency, 0.15))
        return rig.rest(0.4).position[-1, 0]

    distances = [distance(rate) for rate in RATES]
    assert 2 < min(distances) <= max(distances) < 1.03 * min(distances)


def spiked(frames, at, part, offset):
    for count, frame in enumerate(frames):
        record = np.frombuffer(bytearray(bytes(frame)), rw.teleop.TRACKED)
        if count == at:
            (record["head"][0] if part == "head" else record["hands"]["pose"][0, 0])[:3] += offset
        yield Tracked.from_record(record)


def lurch(rate, size, reach, at, **settings):
    """How much further the rig goes, for a spike in one frame of one hand."""
    ends = []
    for offset in (0, size):
        rig = Rig(rate=rate, **settings)
        frames = spiked(rig.person.swing(1, 1, reach), round(at * rate), "hand", (offset, 0, 0))
        ends.append(rig.run(frames).position[-1, 0])
    return abs(ends[1] - ends[0])


@pytest.mark.parametrize("rate", RATES)
@pytest.mark.parametrize("size", [0.02, 0.3, -5])
def test_a_spike_of_one_frame_causes_no_lurch(rate, size):
    assert lurch(rate, size, reach=0, at=0.5) == 0
    assert max(lurch(rate, size, reach=0.15, at=at) for at in (0.25, 0.38, 0.5)) < 0.08


def test_smoothing_alone_does_not_hide_a_spike():
    assert lurch(90, 0.3, reach=0, at=0.5, reject_spikes=False) > 0.15


def test_a_hand_that_jumps_and_stays_causes_no_lurch():
    rig = Rig()
    rig.run(rig.person.wait(0.1))
    rig.person.poses["left"] = pose((1, 1, 1))
    assert not rig.run(rig.person.wait(0.3)).position.any()


def test_a_spike_of_the_head_through_a_wall_moves_nothing():
    rig = Rig(rw.scenes.room(2.0, 2.0), squeeze=0.0)
    log = rig.run(spiked(rig.person.wait(0.5), 20, "head", (1.5, 0, 0)))
    assert not log.faults
    assert np.abs(log.position).max() < 1e-6


def test_speed_comes_from_the_times_of_the_poses():
    """The hand is sampled at a third of the display's rate, and each frame is given twice."""
    swing = ArmSwing(open_floor(), **RAW)
    for count in range(30):
        sampled = count // 3 * 3 / 90
        hand = Hand((1.5 * sampled, 0, 1), squeeze=1.0, age=count / 90 - sampled)
        for _ in range(2):
            swing.update(Tracked(1e9 + count / 90, (0, 0, 1.6), hand))
            assert swing.speed == pytest.approx(2.8 * (count >= 3), abs=1e-3)
    assert swing.position[0] == pytest.approx(2.8 * 27 / 90, abs=1e-3)


@any_rate
@pytest.mark.parametrize("repeats", [2, 3])
def test_a_slow_tracker_that_gives_no_ages_travels_as_far_and_still_stops(rate, repeats):
    swing, speeds = ArmSwing(open_floor(), moving_inertia=False), []
    for count in range(2 * rate):
        sampled = min(count // repeats * repeats / rate, 1)
        swing.update(Tracked(count / rate, (0, 0, 1.6), Hand((1.5 * sampled, 0, 1), squeeze=1.0)))
        speeds.append(swing.speed)
    assert speeds[rate // 3 : rate] == pytest.approx([2.8] * (rate - rate // 3), abs=1e-3)
    assert not any(speeds[round(1.15 * rate) :])


def test_a_pose_that_is_given_twice_now_and_then_causes_no_surge():
    swing, speeds = ArmSwing(open_floor(), **RAW), []
    for count in range(90):
        sampled = (count - (count % 40 == 39)) / 90
        swing.update(Tracked(count / 90, (0, 0, 1.6), Hand((1.5 * sampled, 0, 1), squeeze=1.0)))
        speeds.append(swing.speed)
    assert max(speeds) == pytest.approx(2.8, abs=1e-3)


def test_a_long_gap_between_frames_is_not_travelled():
    rig = Rig()
    start = rig.go(0.3).position[-1]
    rig.person.time += 5
    assert np.all(rig.go(1 / 90).position == start)
    assert rig.go(0.2).speed[-1] == pytest.approx(2, abs=0.005)


def test_a_copy_goes_on_alone_and_the_world_is_not_changed():
    rig = Rig()
    state = rig.swing.world.snapshot()
    rig.go(0.3)
    twin, frames = copy.copy(rig.swing), list(rig.person.swing(0.5))
    end = rig.run(frames).position[-1]
    for frame in frames:
        twin.update(frame)
    assert np.all(twin.position == end)
    assert rig.swing.world.snapshot() == state
