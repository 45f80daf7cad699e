"""The tracker on a chair."""

import dataclasses

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import rollwalk as rw
from tracked_motions import BODY, SIDES, at, ease, heading_of, person, seconds, track

CHAIR = rw.ik.Seat(position=(0, 0), heading=0, height=0.45)
UPRIGHT = (0, 0, 1.18, 0, 0, 0, 1)
LOWER_BODY = [
    index
    for index, bone in enumerate(BODY.bones)
    if "leg" in bone or bone.endswith(("hips", "foot", "toes"))
]


def reach(*points, seat=CHAIR):
    """The right hand goes out from the lap over a second, while the head's target stays."""
    t = seconds(2)
    hands = [
        np.array([0.25, sign * 0.2, 0.7]) * (1 - ease(t, 0, 1)[:, None])
        + ease(t, 0, 1)[:, None] * point
        for sign, point in zip((-1, 1), points, strict=False)
    ]
    return rw.ik.Tracker(BODY, seat=seat).run(
        np.tile(UPRIGHT, (len(t), 1)), *hands[1:] or [None], hands[0]
    )


@pytest.mark.parametrize("height", [1.2, 1.75, 2.0])
def test_the_default_seat_fits_the_first_head(height):
    body, scale = rw.ik.Skeleton.default(height), height / 1.75
    head = (2, -1, 0.5 + 1.2 * scale, *Rotation.from_euler("z", 2).as_quat())
    tracker = rw.ik.Tracker(body, floor=0.5, seat=rw.ik.Seat())
    pose = tracker.update(head)
    assert tracker.sitting == 1
    assert tracker.seat.position == pytest.approx((2, -1))
    assert tracker.seat.heading == pytest.approx(2)
    assert tracker.seat.height == pytest.approx(0.47 * scale, abs=0.005)
    assert at(pose, "head") == pytest.approx(head[:3], abs=1e-3)
    for side in SIDES:
        thigh = at(pose, f"{side}_lower_leg") - at(pose, f"{side}_upper_leg")
        assert thigh / scale == pytest.approx((0.41 * np.cos(2), 0.41 * np.sin(2), 0), abs=0.05)
        assert at(pose, f"{side}_foot")[2] == pytest.approx(0.5 + 0.08 * scale, abs=1e-3)


def test_a_standing_head_gets_a_chair_of_a_real_height():
    tracker = rw.ik.Tracker(BODY, seat=rw.ik.Seat())
    tracker.run(*person(seconds(0.1)))
    assert 0.5 < tracker.seat.height < 0.65


def test_the_seat_is_adjustable():
    seat = rw.ik.Seat(position=(1, 2), heading=np.pi / 2, height=0.5, footrest=0.1, feet_ahead=0.5)
    pose = rw.ik.Tracker(BODY, seat=seat).update((1, 2, 1.23, 0, 0, 1, 1))
    assert at(pose, "hips") == pytest.approx((1, 2, 0.61), abs=1e-3)
    assert at(pose, "left_foot") == pytest.approx((0.91, 2.5, 0.18), abs=1e-3)


def test_hips_and_legs_stay_put_whatever_the_head_and_hands_do():
    t = seconds(6)
    frames = person(
        t, x=np.sin(2 * t), y=np.sin(3 * t), drop=0.4 * np.cos(t), heading=2 * t, pitch=np.sin(t)
    )
    pose = track(frames, seat=CHAIR)
    assert np.ptp(pose.positions[:, LOWER_BODY], axis=0).max() < 1e-5


@pytest.mark.parametrize("lean", [(0.8, 0), (0, 0.5), (-0.2, 0), (0.5, -0.4)])
def test_the_trunk_follows_a_head_that_leans(lean):
    t = seconds(1.5)
    turns = Rotation.from_rotvec(ease(t, 0, 1)[:, None] * (-lean[1], lean[0], 0))
    heads = np.hstack([np.add((0, 0, 0.66), turns.apply((0, 0, 0.505))), turns.as_quat()])
    assert np.abs(at(track([heads], seat=CHAIR), "head") - heads[:, :3]).max() < 0.002


def test_it_stays_upright_for_what_the_arm_can_reach():
    pose = reach((0.5, -0.2, 0.95))
    assert np.abs(at(pose, "head") - UPRIGHT[:3]).max() < 0.002


@pytest.mark.parametrize(
    "points",
    [
        [(0.95, -0.2, 0.85)],
        [(0.1, -0.9, 0.8)],
        [(0.6, 0.5, 0.9)],
        [(0.5, -0.3, 0.25)],
        [(0.9, -0.15, 0.8), (0.9, 0.15, 0.8)],
    ],
    ids=str,
)
def test_it_leans_smoothly_to_reach(points):
    pose = reach(*points)
    assert at(pose, "right_hand")[-1] == pytest.approx(points[0], abs=0.005)
    towards = np.mean(points, axis=0)[:2]
    assert at(pose, "head")[-1, :2] @ towards > 0.08 * np.linalg.norm(towards)
    assert np.linalg.norm(np.diff(at(pose, "head"), axis=0), axis=1).max() < 0.025


def test_it_leans_no_further_than_it_must():
    leans = [at(reach((far, -0.2, 0.85)), "head")[-1, 0] for far in (0.8, 0.9, 1.0)]
    assert np.all(np.diff(leans) > 0.05)
    assert leans[0] < 0.25


def test_a_high_shelf_stays_out_of_reach():
    pose = reach((0.4, -0.2, 1.95))
    assert 1.6 < at(pose, "right_hand")[-1, 2] < 1.8


@pytest.mark.parametrize("far", [(9, 0, 0), (-9, 0, 0.5), (0, -9, 0)])
def test_it_does_not_fall_out_of_the_chair(far):
    head = at(reach(far), "head")
    assert head[:, 0].min() > -0.2
    assert np.abs(head[:, 1]).max() < 0.35
    assert head[:, 2].min() > 0.6


def test_the_chest_turns_less_than_the_head():
    t = seconds(2)
    pose = track(person(t, drop=0.39, look=1.4 * ease(t, 0, 1))[:1], seat=CHAIR)
    assert 0.1 < heading_of(pose, "upper_chest")[-1] < 0.7


def test_the_chair_can_move_and_be_left():
    tracker = rw.ik.Tracker(BODY, seat=CHAIR)
    first = tracker.update(UPRIGHT)
    for x in np.linspace(0, 1, 30):
        tracker.seat = dataclasses.replace(CHAIR, position=(x, 0))
        pose = tracker.update((x, *UPRIGHT[1:]))
        assert np.abs(pose.positions - (x, 0, 0) - first.positions).max() < 1e-3
    tracker.seat = None
    pose = tracker.run(*person(seconds(0.1), x=1.3))
    assert tracker.sitting == 0
    assert at(pose, "hips")[-1] == pytest.approx((1.3, 0, 0.95), abs=0.04)
