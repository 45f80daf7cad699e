"""The shapes of a bare hand that stand in for buttons."""

from pathlib import Path

import numpy as np
import pytest

import rollwalk as rw
from rollwalk.teleop import BUTTONS
from tools import score_hands

xr = pytest.importorskip("rollwalk._xr", reason="rollwalk was built without VR")
RECORDED = Path(__file__).resolve().parents[2] / "shared" / "data" / "hands"


def gestures(positions, before=()):
    joints = np.zeros((26, 7), np.float32)
    joints[:, :3] = positions
    bits = xr.gestures(joints.tobytes(), sum(1 << BUTTONS.index(name) for name in before))
    return {name for bit, name in enumerate(BUTTONS) if bits >> bit & 1}


def hand(angles, height=1.75, side="right"):
    return rw.ik.HandPose.from_angles(rw.ik.Skeleton.default(height), side, angles).positions


@pytest.mark.parametrize("height", [1.4, 2.0])
@pytest.mark.parametrize("side", ["left", "right"])
def test_a_pinch_is_the_trigger_and_a_fist_the_grip_at_any_size(height, side):
    def of(shape):
        return gestures(hand(rw.ik.hand_shape(shape), height, side))

    assert of("flat") == of("rest") == set()
    assert of("pinch") == {"trigger"} and of("point") == {"grip"} and "grip" in of("fist")


@pytest.mark.parametrize(("shape", "button"), [("pinch", "trigger"), ("point", "grip")])
def test_a_gesture_lets_go_later_than_it_takes_hold(shape, button):
    hands = [hand(share * rw.ik.hand_shape(shape)) for share in np.linspace(0, 1, 50)]
    takes, keeps = (sum(button in gestures(each, was) for each in hands) for was in ([], [button]))
    assert 0 < takes < keeps - 3


def test_the_thumb_on_the_little_finger_of_an_open_hand_is_the_menu_button():
    for shape, expected in (("flat", {"menu"}), ("fist", {"grip"})):
        positions = hand(rw.ik.hand_shape(shape))
        positions[5] = positions[25] + (0, 0, 0.015)
        assert gestures(positions) - {"trigger"} == expected


@pytest.mark.skipif(not RECORDED.exists(), reason="the recorded hands are not in ../shared/data")
def test_hands_that_were_recorded_on_headsets():
    found = {}
    for recorded in score_hands.load(RECORDED):
        found.setdefault(recorded.name, []).append(gestures(recorded.positions))
    for name in ("flat.handpose", "relax.handpose", "vulcan.handpose"):
        assert found[name] == [set(), set()]
    assert all("grip" in each for each in found["fist.handpose"] + found["point.handpose"])
    assert all("trigger" in each for each in found["pinch"])
    # In American Sign Language, these are the two in which the thumb holds the little finger.
    assert {name for name, all_of in found.items() if {"menu"} in all_of} == {"asl w", "asl 6"}
