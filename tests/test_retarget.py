"""Hand rigs, their forward kinematics, and retargeting from hands that are made here."""

import copy
import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.transform import Rotation

import rollwalk as rw
from rollwalk.ik import HAND_JOINTS, HandPose, Skeleton, retarget_hand
from tools.score_hands import CHAINS, HANDS, TIPS, bones, degrees_between, gaps, rig_joints

BODY = Skeleton.default()
FLAT, PINCH = rw.ik.hand_shape("flat"), rw.ik.hand_shape("pinch")
both_sides = pytest.mark.parametrize("side", ["left", "right"])


def random_hands(side, count=200, skeleton=BODY):
    random = np.random.default_rng(5)
    angles = random.uniform(*rw.ik.finger_limits(skeleton, side), (count, 5, 4))
    wrists = np.hstack([random.uniform(-2, 2, (count, 3)), random.normal(size=(count, 4))])
    return HandPose.from_angles(skeleton, side, angles, wrists)


def shaped(angles, skeleton=BODY, side="left"):
    return HandPose.from_angles(skeleton, side, angles).positions


def without(*words):
    joints = rig_joints(1, 1, 1)
    return {name: joints[name] for name in joints if not any(word in name for word in words)}


def lengths(positions):
    return np.linalg.norm(bones(positions), axis=-1)


def out_of_plane(positions):
    points = positions[..., CHAINS, :]
    return np.linalg.svd(points - points.mean(-2, keepdims=True), compute_uv=False)[..., -1].max()


def axis(hand, vector):
    turned = Rotation.from_quat(hand.rotations.reshape(-1, 4)).apply(vector)
    return turned.reshape(hand.positions.shape)


def test_joints_have_openxrs_order():
    assert len(HAND_JOINTS) == 26
    named = {0: "palm", 1: "wrist", 2: "thumb_metacarpal", 5: "thumb_tip", 6: "index_metacarpal"}
    named |= {10: "index_tip", 13: "middle_intermediate", 19: "ring_distal", 25: "little_tip"}
    assert {index: HAND_JOINTS[index] for index in named} == named


@both_sides
def test_in_the_t_pose_fingers_point_outwards_with_the_thumb_in_front_and_close_downwards(side):
    flat = HandPose.from_angles(BODY, side, FLAT)
    assert_allclose(
        flat.joint("middle_tip")[:3], (0, 0.19 if side == "left" else -0.19, 0), 0, 4e-3
    )
    assert np.all(np.diff(flat.positions[TIPS, 0]) < 0)
    assert np.all(axis(flat, (0, 1, 0))[[0, 1, *range(6, 26)], 2] > 0.95)
    assert np.all(shaped(FLAT + (0, 0.5, 0, 0), side=side)[TIPS[1:], 2] < -0.03)
    spread = shaped(FLAT + (0.2, 0, 0, 0), side=side) - flat.positions
    assert np.all(spread[TIPS[1:], 0] > 0.01)
    assert spread[TIPS[0], 2] < -0.01


@both_sides
def test_joints_have_openxrs_axes_and_the_palm_is_midway_along_the_middle_metacarpal(side):
    hand = random_hands(side)
    starts = [joint for joint in range(2, 26) if joint not in TIPS]
    spans = hand.positions[:, np.add(starts, 1)] - hand.positions[:, starts]
    assert degrees_between(axis(hand, (0, 0, -1))[:, starts], spans).max() < 0.01
    assert_allclose(hand.positions[:, 0], hand.positions[:, 11:13].mean(1), atol=1e-6)
    assert_allclose(hand.rotations[:, TIPS], hand.rotations[:, TIPS - 1])


def test_a_bend_turns_its_joint_by_that_many_radians_and_stops_at_its_limit():
    for joint in (1, 2, 3):
        more = np.eye(4)[[joint] * 5] * 0.3
        turned = degrees_between(bones(shaped(more)), bones(shaped(np.zeros((5, 4)))))
        assert_allclose(
            np.radians(turned), [[0.3 * (bone >= joint) for bone in (1, 2, 3)]] * 5, 0, 1e-4
        )
    for sign, limit in zip((-6, 6), rw.ik.finger_limits(BODY, "left"), strict=True):
        beyond = HandPose.from_angles(BODY, "left", np.full((5, 4), sign))
        assert_allclose(beyond.angles, limit)
        assert_allclose(beyond.positions, shaped(limit), atol=1e-6)


def test_the_same_angles_give_mirrored_hands():
    angles = random_hands("left").angles
    assert_allclose(shaped(angles, side="right"), shaped(angles) * (1, -1, 1), atol=1e-7)


@pytest.mark.parametrize("scale", [0.8, 1.2])
def test_a_hand_grows_with_its_body_however_that_is_made(scale):
    plain = Skeleton.from_tpose(dict(zip(BODY.bones, BODY.joints * scale, strict=True)))
    own = Skeleton.from_tpose(rig_joints(1, 1, 1)).scaled(scale)
    big_hands = Skeleton.default(hand_scale=scale)
    for skeleton in (Skeleton.default(1.75 * scale), BODY.scaled(scale), plain, own, big_hands):
        assert_allclose(shaped(PINCH, skeleton), scale * shaped(PINCH), atol=1e-6)
        assert skeleton.bones == BODY.bones
    assert_array_equal(big_hands.joints, BODY.joints)
    assert big_hands != BODY
    for twin in (copy.deepcopy(big_hands), pickle.loads(pickle.dumps(big_hands))):
        assert twin == big_hands
        assert_array_equal(shaped(PINCH, twin), shaped(PINCH, big_hands))


@both_sides
def test_a_rig_is_the_same_hand_whichever_way_it_rests_and_however_it_is_bent(side):
    expected = shaped(PINCH, side=side)
    for resting in random_hands(side, 10).positions:
        joints = without(side + "_thumb")
        joints[f"{side}_hand"] = joints[f"{side}_lower_arm"] - (0, 0, 0.27)  # an A-pose
        for name, point in zip(HAND_JOINTS[2:], resting[2:] - resting[1], strict=True):
            joints[f"{side}_{name}"] = joints[f"{side}_hand"] + point
        assert_allclose(shaped(PINCH, Skeleton.from_tpose(joints), side), expected, atol=1e-6)


@pytest.mark.parametrize(
    "missing",
    [
        ("_tip", "x_metacarpal", "e_metacarpal", "g_metacarpal"),
        ("little",),
        ("middle", "ring", "little"),
        ("index", "ring", "little"),
        ("thumb",),
    ],
)
def test_what_a_rig_lacks_is_filled_in_to_its_own_size(missing):
    skeleton = Skeleton.from_tpose(
        {
            name: point
            for name, point in rig_joints(1.3, 1.3, 1.3).items()
            if not any(word in name for word in missing)
        }
    )
    assert_allclose(shaped(PINCH, skeleton), 1.3 * shaped(PINCH), atol=1e-6)


@pytest.mark.parametrize("only", ["thumb", "middle"])
def test_a_rig_with_one_finger_keeps_that_fingers_bones(only):
    others = {"thumb", "index", "middle", "ring", "little"} - {only}
    hand = retarget_hand(Skeleton.from_tpose(without(*others)), "left", shaped(PINCH))
    assert_allclose(lengths(hand.positions), lengths(shaped(PINCH)), atol=1e-6)


def test_a_finger_with_two_bones_bends_only_where_it_has_a_joint_and_still_pinches():
    hand = retarget_hand(Skeleton.from_tpose(without("_distal")), "left", shaped(PINCH))
    spans = bones(hand.positions)
    assert degrees_between(spans[:, 1], spans[:, 2]).max() < 0.01
    assert degrees_between(spans[1:, 0], spans[1:, 1]).min() > 20
    assert gaps(hand.positions)[0] == pytest.approx(gaps(shaped(PINCH))[0], abs=1e-3)


def test_a_finger_that_the_rig_lacks_does_not_pull_the_thumb():
    joints = rig_joints(1, 1.2, 0.8)
    lacking = Skeleton.from_tpose({name: joints[name] for name in joints if "middle" not in name})
    pinch = PINCH.copy()
    pinch[2], pinch[1] = PINCH[1] + (0.4, 0, 0, 0), FLAT[1]
    apart = np.vstack([pinch[:2], FLAT[2:3], pinch[3:]])
    assert gaps(shaped(pinch))[1] < 0.03 < gaps(shaped(apart))[1]
    for skeleton, pulled in ((lacking, False), (Skeleton.from_tpose(joints), True)):
        thumbs = retarget_hand(skeleton, "left", shaped([pinch, apart])).angles[:, 0]
        assert (np.abs(thumbs[0] - thumbs[1]).max() > 1e-3) == pulled


@both_sides
def test_a_hands_own_joints_come_back_with_its_wrist(side):
    hand = random_hands(side)
    again = retarget_hand(BODY, side, hand.joints)
    misses = np.linalg.norm(again.positions - hand.positions, axis=-1).max(-1)
    assert np.median(misses) < 1e-5
    assert misses.max() < 3e-3
    assert_array_equal(again.wrist[:, :3], hand.wrist[:, :3])
    assert np.abs(np.sum(again.wrist[:, 3:] * hand.wrist[:, 3:], -1)).min() > 1 - 1e-6
    replayed = HandPose.from_angles(BODY, side, again.angles, again.wrist)
    assert_allclose(replayed.positions, again.positions, atol=1e-6)


@both_sides
@pytest.mark.parametrize("hand", HANDS)
def test_even_noisy_joints_never_stretch_a_bone_move_a_base_or_leave_a_plane(hand, side):
    skeleton = Skeleton.from_tpose(rig_joints(*HANDS[hand]))
    noisy = random_hands(side).positions + np.random.default_rng(1).normal(0, 0.006, (200, 26, 3))
    solved, rest = retarget_hand(skeleton, side, noisy), shaped(FLAT, skeleton, side)
    assert np.abs(lengths(solved.positions) - lengths(rest)).max() < 1e-6
    assert out_of_plane(solved.positions) < 1e-6
    unturn = Rotation.from_quat(solved.wrist[:, 3:]).inv()
    for base in CHAINS[:, 0]:
        local = unturn.apply(solved.positions[:, base] - solved.wrist[:, :3])
        assert np.abs(local - rest[base]).max() < 1e-6


@pytest.mark.parametrize("hand", HANDS)
def test_a_pinch_closes_smoothly_and_to_the_tracked_gap(hand):
    skeleton = Skeleton.from_tpose(rig_joints(*HANDS[hand]))
    tracked = shaped(np.linspace(FLAT, PINCH, 400))
    solved = retarget_hand(skeleton, "left", tracked).positions
    closed = gaps(tracked)[:, 0] < 0.03
    assert closed.sum() > 50
    assert np.abs(gaps(solved) - gaps(tracked))[closed, 0].max() < 1e-3
    assert np.linalg.norm(np.diff(solved, axis=0), axis=-1).max() < 2e-3


def test_copying_angles_would_leave_that_pinch_open():
    assert gaps(shaped(PINCH, Skeleton.from_tpose(rig_joints(*HANDS["short thumb"]))))[0] > 0.02


def test_a_dolls_pinch_shrinks_with_it():
    tracked = shaped(0.7 * PINCH)
    doll = retarget_hand(BODY.scaled(0.1), "left", tracked).positions
    assert gaps(doll)[0] == pytest.approx(0.15 * gaps(tracked)[0], rel=0.1)


@pytest.mark.parametrize("hand", HANDS)
def test_straight_fingers_stay_straight_on_any_hand(hand):
    solved = retarget_hand(Skeleton.from_tpose(rig_joints(*HANDS[hand])), "left", shaped(FLAT))
    assert degrees_between(bones(solved.positions), bones(shaped(FLAT)))[1:].max() < 5


@both_sides
def test_the_thumb_rolls_with_the_tracked_nail_and_no_joint_moves(side):
    joints = HandPose.from_angles(BODY, side, PINCH).joints
    plain = retarget_hand(BODY, side, joints[:, :3])
    joints[4, 3:] = (
        Rotation.from_quat(joints[4, 3:]) * Rotation.from_rotvec((0, 0, 0.45))
    ).as_quat()
    rolled = retarget_hand(BODY, side, joints)
    assert_array_equal(rolled.positions, plain.positions)
    turns = Rotation.from_quat(plain.rotations).inv() * Rotation.from_quat(rolled.rotations)
    assert_allclose(turns.as_rotvec()[2:6], np.outer((0.15, 0.3, 0.45, 0.45), (0, 0, 1)), atol=0.01)


def test_every_form_of_input_gives_the_same_positions_whatever_else_is_in_the_batch():
    joints = random_hands("right", 6).joints.reshape(2, 3, 26, 7)
    expected = retarget_hand(BODY, "right", joints)
    assert expected.angles.shape == (2, 3, 5, 4)
    assert expected.wrist.shape == (2, 3, 7)
    for form in (joints[..., 1:, :], joints[..., :3], joints[..., 1:, :3].tolist()):
        assert_array_equal(retarget_hand(BODY, rw.Arm.right, form).positions, expected.positions)
    assert_array_equal(retarget_hand(BODY, "right", joints[1, 2]).joints, expected.joints[1, 2])
    assert retarget_hand(BODY, "left", np.zeros((0, 25, 3))).positions.shape == (0, 26, 3)


def test_a_hand_far_from_the_origin_is_solved_as_precisely():
    near = retarget_hand(BODY, "left", shaped(PINCH)).positions
    assert_allclose(
        retarget_hand(BODY, "left", shaped(PINCH) + 5000).positions - 5000, near, 0, 1e-7
    )


def test_fingers_of_no_length_give_a_finite_hand():
    collapsed = shaped(FLAT)
    collapsed[CHAINS] = collapsed[CHAINS[:, :1]]
    collapsed[2:6] = 0
    solved = retarget_hand(BODY, "left", collapsed).positions
    assert_allclose(lengths(solved), lengths(shaped(FLAT)), atol=1e-6)


def test_a_controller_rests_pinches_points_and_makes_a_fist():
    assert not rw.ik.curl_fingers(0, 0).any()
    assert gaps(shaped(rw.ik.curl_fingers(trigger=1)))[0] < 0.008
    reach = np.linalg.norm(shaped(rw.ik.curl_fingers(squeeze=1))[TIPS[1:]], axis=1)
    assert reach[0] > 0.17
    assert reach[1:].max() < 0.085
    closing = shaped([rw.ik.curl_fingers(amount, amount) for amount in np.linspace(0, 1, 20)])
    reaches = np.linalg.norm(closing[:, TIPS[1:]], axis=-1)
    assert np.all(np.diff(reaches, axis=0) < 0)
    assert reaches[-1].max() < 0.085


@pytest.mark.parametrize("name", ["rest", "flat", "pinch", "point", "fist", "hold"])
def test_named_shapes_are_within_the_limits(name):
    angles = rw.ik.hand_shape(name)
    assert_allclose(HandPose.from_angles(BODY, "left", angles).angles, angles, atol=1e-6)


def changed(array, place, value):
    array = np.array(array)
    array[place] = value
    return array


def rig_with(**points):
    return Skeleton.from_tpose(rig_joints(1, 1, 1) | points)


POSES = HandPose.from_angles(BODY, "left", FLAT).joints
RIG = rig_joints(1, 1, 1)
IN_LINE = (RIG["left_hand"] + RIG["left_index_proximal"]) / 2


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: retarget_hand(None, "left", POSES), TypeError, "ik.Skeleton"),
        (lambda: retarget_hand(BODY, "both", POSES), ValueError, "side must be"),
        (lambda: retarget_hand(BODY, 0, POSES), TypeError, "side must be"),
        (lambda: retarget_hand(BODY, "left", POSES[:21]), ValueError, r"26, 3.*not \(21, 7\)"),
        (lambda: retarget_hand(BODY, "left", "pinch"), TypeError, "numbers"),
        (lambda: retarget_hand(BODY, "left", changed(POSES, 9, np.nan)), ValueError, r"at \[9\]"),
        (lambda: retarget_hand(BODY, "left", changed(POSES, (4, 3), 1e30)), ValueError, "quatern"),
        (lambda: retarget_hand(BODY, "left", POSES[:, :3] * 1000), ValueError, "in metres"),
        (lambda: retarget_hand(BODY, "left", POSES[:, :3] * 1e300), ValueError, "in metres"),
        (lambda: retarget_hand(BODY, "left", [POSES, 0 * POSES]), ValueError, "in hand 1"),
        (lambda: HandPose.from_angles(BODY, "left", FLAT[1:]), ValueError, "5, 4"),
        (lambda: HandPose.from_angles(BODY, "left", FLAT + 45), ValueError, "radians"),
        (lambda: HandPose.from_angles(BODY, "left", FLAT, np.zeros(7)), ValueError, "quaternion"),
        (lambda: HandPose.from_angles(BODY, "left", FLAT).joint("pinky"), ValueError, "little_tip"),
        (lambda: rw.ik.hand_shape("wave"), ValueError, "'fist'"),
        (lambda: rw.ik.curl_fingers(1.5), ValueError, "trigger"),
        (lambda: rw.ik.curl_fingers(0, np.nan), ValueError, "squeeze"),
        (lambda: Skeleton.default(hand_scale=0), ValueError, "hand_scale"),
        (lambda: rig_with(left_pinky_tip=(0, 1, 1)), ValueError, "left_little_tip"),
        (lambda: rig_with(left_ring_tip=(0, np.inf, 1)), ValueError, "ring_tip"),
        (lambda: rig_with(left_ring_tip=RIG["left_ring_distal"]), ValueError, "must be apart"),
        (lambda: rig_with(left_little_proximal=IN_LINE), ValueError, "no width"),
        (lambda: Skeleton.from_tpose(without("ring_proximal")), ValueError, "left_ring_proximal"),
    ],
)
def test_bad_input_is_refused_by_name(call, error, words):
    with pytest.raises(error, match=words):
        call()
