"""Bad input to the solver names its cause."""

import math

import numpy as np
import pytest

import humanoids as h
from rollwalk.ik import HandParent, Options, Pose, Skeleton, solve

NAN, POINT = math.nan, (0, 0, 1)
REST = solve(h.ADULT)
BARE = h.SKELETONS["a-posed and bare"]


def cases(*rows):
    return pytest.mark.parametrize(("given", "error", "words"), rows, ids=[row[2] for row in rows])


@cases(
    ([POINT], TypeError, "joints must map"),
    (h.joints(without=["neck", "left_foot"]), ValueError, "lacks neck, left_foot"),
    (h.joints() | {"tail": POINT}, ValueError, "not 'tail'"),
    (h.joints() | {"head": (0, 1)}, ValueError, "head"),
    (h.joints() | {"head": "up"}, TypeError, "head"),
    (h.joints(left_hand=(0, NAN, 1)), ValueError, "left_hand"),
    (h.joints(right_hand=(0, 1e30, 1)), ValueError, "right_hand"),
    (h.joints(lower_leg=(0, 0.09, 0.91)), ValueError, "left_upper_leg and left_lower_leg"),
    (h.joints(hand=(0, 0.49, 1.42)), ValueError, "left_lower_arm and left_hand"),
    ({name: point[[1, 2, 0]] for name, point in h.joints().items()}, ValueError, r"head .* \+Z"),
    ({name: point * (-1, -1, 1) for name, point in h.joints().items()}, ValueError, r"towards \+Y"),
)
def test_bad_skeletons(given, error, words):
    with pytest.raises(error, match=words):
        Skeleton.from_tpose(given)


@cases(
    *(
        ({name: value}, ValueError, name)
        for name in (
            "hips_priority",
            "prevent_buckling",
            "chest_follows_head",
            "chest_moves_neck",
            "shoulders",
            "shoulder_forward",
            "shoulder_upward",
            "double_knees",
            "ground_radius",
        )
        for value in (-0.1, 11, NAN)
    ),
    ({"shoulders": "half"}, TypeError, "shoulders"),
    ({"shoulders": None}, TypeError, "shoulders"),
    ({"contortionist": "false"}, TypeError, "contortionist"),
    ({"left_straddle": 0.5}, TypeError, "left_straddle"),
    ({"spine_iterations": -1}, ValueError, "spine_iterations"),
    ({"spine_iterations": 10**12}, ValueError, "spine_iterations"),
    ({"spine_iterations": 2.5}, TypeError, "spine_iterations"),
    ({"elbow_model": "table"}, ValueError, "'fitted', 'position', 'rule'"),
    ({"arm_struggle": 1}, ValueError, "arm_struggle must be"),
    ({"arm_struggle": (1, (1, 2))}, ValueError, "arm_struggle"),
    ({"arm_struggle": (1.04, 0.99)}, ValueError, "arm_struggle must start"),
    ({"leg_struggle": (0.9, NAN)}, ValueError, "leg_struggle"),
    ({"ground_origin": (0, 0)}, ValueError, "ground_origin"),
    ({"ground_origin": (0, 0, NAN)}, ValueError, "ground_origin"),
    ({"left_hand_parent": "hips"}, TypeError, "left_hand_parent"),
    ({"left_hand_parent": HandParent("hat")}, ValueError, "not 'hat'"),
    ({"left_hand_parent": HandParent("left_lower_arm")}, ValueError, "outside its own arm"),
    ({"left_hand_parent": HandParent("hips", weight=2)}, ValueError, "parent's weight"),
    ({"left_hand_parent": HandParent("hips", (0, NAN, 0))}, ValueError, "parent's offset"),
    ({"left_hand_parent": HandParent("hips", (0, 0))}, ValueError, "parent's offset"),
    ({"left_hand_parent": HandParent("hips", (0,) * 7)}, ValueError, "non-zero quaternion"),
    (
        {
            "left_hand_parent": HandParent("right_hand"),
            "right_hand_parent": HandParent("left_hand"),
        },
        ValueError,
        "only one hand",
    ),
)
def test_bad_options(given, error, words):
    with pytest.raises(error, match=words):
        Options(**given)


@cases(
    ({"skeleton": h.joints()}, TypeError, "must be an ik.Skeleton"),
    ({"head": (0, 0, 1, 0)}, ValueError, r"head must have shape \(..., 7\) or \(..., 3\)"),
    ({"head": 1.5}, ValueError, "head must have shape"),
    ({"head": "up"}, TypeError, "head must be made of numbers"),
    ({"head": (0, 0, 1j)}, TypeError, "head must be made of numbers"),
    ({"head": [POINT, (0, 0)]}, ValueError, "rows of one length"),
    ({"hips": (0, NAN, 1)}, ValueError, "hips's position must be finite"),
    ({"left_knee": (0, 1e300, 1)}, ValueError, "left_knee's position"),
    ({"left_hand": [POINT, (0, math.inf, 0)]}, ValueError, "in pose 1, left_hand's position"),
    ({"right_foot": (0,) * 7}, ValueError, "right_foot's rotation must be a finite, non-zero"),
    ({"head": [POINT] * 2, "hips": [POINT] * 3}, ValueError, r"head has \(2,\), hips has \(3,\)"),
    ({"weights": 0.5}, TypeError, "weights must map"),
    ({"weights": {"tail": 1}}, ValueError, "not 'tail'"),
    ({"weights": {"head": 1}}, ValueError, "head has a weight, but no target"),
    ({"head": POINT, "weights": {"head": [1, 1.5]}}, ValueError, "in pose 1, head's weight"),
    ({"head": POINT, "weights": {"head": NAN}}, ValueError, "head's weight"),
    ({"options": {"shoulders": 0}}, TypeError, "must be an ik.Options"),
    ({"options": Options(left_straddle=True)}, ValueError, "needs a left_knee target"),
    (
        {"skeleton": BARE, "options": Options(left_hand_parent=HandParent("left_toes"))},
        ValueError,
        "not 'left_toes'",
    ),
    ({"scale": 0}, ValueError, "scale must be from"),
    ({"scale": NAN}, ValueError, "scale must be from"),
    ({"scale": [1, 2]}, TypeError, "scale must be a number"),
    ({"ground": NAN}, ValueError, "ground"),
    ({"ground": "floor"}, TypeError, "ground"),
    ({"ground": lambda *_: NAN}, ValueError, "ground must give a height"),
    ({"ground": lambda *_: POINT}, ValueError, "ground must give a height"),
    ({"ground": lambda *_: "low"}, TypeError, "ground's height"),
    ({"ground": lambda *_: (0, (0, 0, -1))}, ValueError, "normal must point up"),
    ({"only": "trunk"}, ValueError, "only and start go together"),
    ({"start": REST}, ValueError, "only and start go together"),
    ({"only": "tail", "start": REST}, ValueError, "not 'tail'"),
    ({"only": 3, "start": REST}, TypeError, "a part in only"),
    ({"only": "trunk", "start": REST.positions}, TypeError, "must be an ik.Pose"),
    ({"only": "trunk", "start": solve(BARE)}, ValueError, "start must be a pose of"),
    (
        {"only": "trunk", "start": Pose(h.ADULT, REST.positions, 0 * REST.rotations)},
        ValueError,
        "hips's rotation",
    ),
)
def test_bad_solves(given, error, words):
    with pytest.raises(error, match=words):
        solve(**{"skeleton": h.ADULT} | given)


@cases(
    (lambda: Skeleton.default(175), ValueError, "height must be from 0.1 to 10 m"),
    (lambda: Skeleton.default("tall"), TypeError, "height"),
    (lambda: BARE.index("upper_chest"), ValueError, "not 'upper_chest'"),
    (lambda: REST.bone(3), TypeError, "bone must be one of"),
    (lambda: REST["head"], TypeError, r"\.bone\('head'\)"),
    (lambda: REST[0], TypeError, "a single pose"),
    (lambda: len(REST), TypeError, "a single pose"),
    (lambda: Pose(BARE, REST.positions, REST.rotations), ValueError, r"\(..., 19, 3\)"),
    (lambda: Pose(h.ADULT, REST.positions, [REST.rotations]), ValueError, "one batch shape"),
    (lambda: Pose.from_rotations(h.ADULT, POINT, np.zeros((22, 4))), ValueError, "hips's rotation"),
    (lambda: Pose.from_rotations(h.ADULT, (NAN, 0, 0), REST.rotations), ValueError, "position"),
)
def test_bad_uses_of_skeletons_and_poses(given, error, words):
    with pytest.raises(error, match=words):
        given()


def test_an_exception_in_the_ground_ends_the_solve_at_once():
    calls = []

    def ground(*cast):
        calls.append(cast)
        raise LookupError("off the map")

    with pytest.raises(LookupError, match="off the map"):
        solve(h.ADULT, [POINT] * 5, ground=ground)
    assert len(calls) == 1
