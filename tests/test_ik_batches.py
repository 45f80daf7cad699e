"""Skeletons, batches, partial solves and scale."""

import copy
import dataclasses
import pickle

import numpy as np
import pytest

import humanoids as h
import rollwalk as rw

PARTS = {
    "trunk": h.ADULT.bones[:6],
    "left_arm": h.ADULT.bones[6:10],
    "left_leg": h.ADULT.bones[10:14],
    "right_arm": h.ADULT.bones[14:18],
    "right_leg": h.ADULT.bones[18:],
}
some_skeletons = pytest.mark.parametrize(
    "skeleton", [h.ADULT, h.SKELETONS["a-posed and bare"]], ids=["whole", "bare"]
)


def test_a_skeleton_has_only_the_bones_it_was_given():
    bare = h.SKELETONS["a-posed and bare"]
    assert set(h.ADULT.bones) - set(bare.bones) == {"upper_chest", "left_toes", "right_toes"}
    for bone in ("neck", "left_shoulder", "right_shoulder"):
        assert bare.bones[bare.parents[bare.index(bone)]] == "chest"
        assert h.ADULT.bones[h.ADULT.parents[h.ADULT.index(bone)]] == "upper_chest"
    assert rw.ik.solve(bare).positions.shape == (19, 3)


def test_an_a_pose_is_raised_to_a_t_and_a_slight_droop_is_kept():
    given = h.joints(**h.A_POSE)
    lengths = h.length(np.diff([given[f"right_{bone}"] for bone in h.LIMB_BONES["arm"]], axis=0))
    raised = rw.ik.Skeleton.from_tpose(given)
    h.assert_near(h.limb_lengths(raised, "right", "arm"), lengths)
    h.assert_near(raised.joints[raised.index("right_hand")], (0, -0.18 - lengths.sum(), 1.42))
    drooping = h.joints(lower_arm=(0, 0.49, 1.38), hand=(0.02, 0.76, 1.35))
    h.assert_near(rw.ik.Skeleton.from_tpose(drooping).joints, list(drooping.values()))


def test_an_a_posed_skeleton_is_solved_as_its_t_posed_twin():
    down = np.array([0, 1, -1]) / np.sqrt(2)
    arms = {"lower_arm": h.LEFT_ARM_ROOT + 0.31 * down, "hand": h.LEFT_ARM_ROOT + 0.58 * down}
    targets = h.wild_targets(np.random.default_rng(0), 100, names=["left_hand", "right_hand"])
    lowered = h.solve(targets, rw.ik.Skeleton.from_tpose(h.joints(**arms)))
    h.assert_near(lowered.positions, h.solve(targets).positions, 1e-4)


def test_values_cannot_be_changed_and_survive_copying():
    skeleton, options = h.SKELETONS["curved"], rw.ik.Options(hips_priority=0.5)
    skeleton.joints[:] = 0
    assert skeleton.joints.any()
    with pytest.raises(dataclasses.FrozenInstanceError):
        options.shoulders = 0
    pose = rw.ik.solve(skeleton, (0, 0, 2), hips=(0, 0, 1), options=options)
    for clone in (copy.deepcopy, lambda value: pickle.loads(pickle.dumps(value))):
        assert {clone(skeleton), clone(options)} == {skeleton, options}
        h.assert_same(
            rw.ik.solve(clone(skeleton), (0, 0, 2), hips=(0, 0, 1), options=clone(options)),
            clone(pose),
        )
    assert skeleton != h.ADULT


def test_options_keep_what_they_were_given_when_an_array_changes():
    offset, zone = np.array([0.1, 0.2, 0.1]), [0.9, 1.1]
    options = rw.ik.Options(
        left_hand_parent=rw.ik.HandParent("hips", offset), arm_struggle=zone, ground_origin=offset
    )
    same = copy.deepcopy(options)
    offset[:], zone[0] = 0, 0.5
    assert {options} == {same}


def test_batch_shapes_broadcast():
    random = np.random.default_rng(1)
    heads = h.at(random.uniform(1.2, 1.6, (3, 1, 1)) * (0, 0, 1))
    hands, weights = random.uniform(0, 1, (4, 3)), random.uniform(0, 1, (2, 1, 1))
    batch = rw.ik.solve(h.ADULT, heads, hands, (0.3, -0.2, 1), weights={"right_hand": weights})
    assert (batch.positions.shape, batch.rotations.shape) == ((2, 3, 4, 22, 3), (2, 3, 4, 22, 4))
    for i, j, k in np.ndindex(batch.shape):
        single = rw.ik.solve(
            h.ADULT, heads[j, 0], hands[k], (0.3, -0.2, 1), weights={"right_hand": weights[i, 0, 0]}
        )
        h.assert_same(batch[i, j, k], single)


def test_an_empty_batch_is_solved():
    pose = rw.ik.solve(h.ADULT, np.empty((0, 7)), (0, 0, 1))
    assert pose.positions.shape == (0, 22, 3)
    assert not pose
    assert rw.ik.solve(h.ADULT, only="trunk", start=pose).shape == (0,)
    assert rw.ik.Pose.from_rotations(h.ADULT, (0, 0, 1), pose.rotations).shape == (0,)


def test_a_long_batch_is_solved_to_its_end():
    heads = np.linspace((0, 0, 1), (1, 0, 1.5), 70001)
    h.assert_near(h.where(rw.ik.solve(h.ADULT, heads), "head"), heads)


def test_any_layout_or_type_of_number_will_do():
    hands = np.random.default_rng(2).integers(1, 4, (10, 7))
    expected = rw.ik.solve(h.ADULT, left_hand=hands.astype(float))
    unaligned = np.frombuffer(b"\0" + hands.astype(float).tobytes(), offset=1).reshape(10, 7)
    strided = np.repeat(hands[::-1].astype(float), 2, axis=1)[::-1, ::2]
    layouts = [hands.tolist(), np.asfortranarray(hands, float), unaligned, strided]
    for given in layouts + [hands.astype(kind) for kind in ("u1", "f2", "f4", ">f8")]:
        h.assert_same(rw.ik.solve(h.ADULT, left_hand=given), expected)


def test_a_lost_trackers_pose_may_be_anything():
    pose = h.solve({"left_hand": np.full(7, np.nan)}, weights={"left_hand": 0})
    h.assert_same(pose, h.solve({}))


def test_a_batch_is_indexed_like_an_array():
    batch = rw.ik.solve(h.ADULT, np.random.default_rng(3).uniform(0, 1, (2, 3, 3)))
    assert [pose.shape for pose in batch] == [(3,), (3,)]
    np.testing.assert_array_equal(batch[..., 1].positions, batch.positions[:, 1])
    np.testing.assert_array_equal(batch[[1, 0]].rotations, batch.rotations[::-1])
    assert batch.bone("head").shape == (2, 3, 7)


@some_skeletons
def test_from_rotations_is_forward_kinematics(skeleton):
    truth = h.random_bodies(np.random.default_rng(4), 50, skeleton)
    pose = rw.ik.Pose.from_rotations(skeleton, truth.positions[:, 0], truth.rotations)
    h.assert_near(pose.positions, truth.positions)


@pytest.mark.parametrize("skeleton", h.SKELETONS.values(), ids=h.SKELETONS)
def test_the_parts_in_turn_make_up_the_whole_whatever_they_start_from(skeleton):
    random = np.random.default_rng(5)
    targets = h.wild_targets(random, 100, skeleton)
    pose = start = h.random_bodies(random, 100, skeleton)
    for part in PARTS:
        pose = rw.ik.solve(skeleton, **targets, only=part, start=pose)
    whole = rw.ik.solve(skeleton, **targets)
    h.assert_near(pose.positions, whole.positions, 1e-3)
    h.assert_same(rw.ik.solve(skeleton, **targets, only=list(PARTS), start=start), whole)


@pytest.mark.parametrize("part", list(PARTS)[1:])
def test_solving_a_limb_leaves_the_rest_alone(part):
    random = np.random.default_rng(6)
    start = h.random_bodies(random, 20, h.ADULT)
    kept = copy.deepcopy(start)
    pose = rw.ik.solve(h.ADULT, **h.wild_targets(random, 20), only=part, start=start)
    h.assert_same(start, kept)
    changed = np.abs(pose.rotations - start.rotations).max(axis=(0, 2)) > 1e-6
    assert tuple(np.array(h.ADULT.bones)[changed]) == PARTS[part]
    h.assert_near(pose.positions[:, ~changed], start.positions[:, ~changed])
    h.assert_sound(pose)


@some_skeletons
def test_solving_the_trunk_carries_the_limbs_along(skeleton):
    random = np.random.default_rng(7)
    start, targets = h.random_bodies(random, 1, skeleton)[0], h.wild_targets(random, 20, skeleton)
    pose = rw.ik.solve(skeleton, **targets, only="trunk", start=start)
    h.assert_sound(pose)
    h.assert_near(pose.bone("head"), rw.ik.solve(skeleton, **targets).bone("head"))
    for bone, parent in zip(skeleton.bones, skeleton.parents, strict=True):
        if bone.startswith(h.SIDES):
            before, after = (
                h.turn(each, skeleton.bones[parent]).inv() * h.turn(each, bone)
                for each in (start, pose)
            )
            assert h.degrees_between(before, after).max() < 1e-3


@pytest.mark.parametrize("scale", [0.01, 0.5, 3, 100])
@pytest.mark.parametrize("names", [h.ENDS + h.GUIDES, ["head"]], ids=["all", "head"])
def test_a_scaled_body_with_scaled_targets_takes_the_same_pose(scale, names):
    truth = h.random_bodies(np.random.default_rng(8), 100, h.SKELETONS["curved"])
    bones = {
        name: name.replace("elbow", "lower_arm").replace("knee", "lower_leg") for name in names
    }
    targets = {name: truth.bone(bone) for name, bone in bones.items()}
    options = rw.ik.Options(
        left_hand_parent=rw.ik.HandParent("hips", (0.1, 0.2, 0.1)), double_knees=1
    )
    plain = rw.ik.solve(truth.skeleton, **targets, options=options, ground=-1)
    larger = {name: target * (scale, scale, scale, 1, 1, 1, 1) for name, target in targets.items()}
    pose = rw.ik.solve(truth.skeleton, **larger, options=options, ground=-scale, scale=scale)
    h.assert_near(pose.positions / scale, plain.positions, 2e-3)
    h.assert_near(pose.skeleton.joints / scale, truth.skeleton.joints)


def test_scale_is_the_same_as_a_scaled_skeleton_in_partial_solves_too():
    targets, child = h.wild_targets(np.random.default_rng(9), 50), h.ADULT.scaled(0.6)
    pose = rw.ik.solve(h.ADULT, **targets, scale=0.6)
    h.assert_same(pose, rw.ik.solve(child, **targets))
    h.assert_sound(rw.ik.solve(h.ADULT, scale=0.6, only="left_arm", start=pose))
    h.assert_near(rw.ik.Skeleton.default(1.05).joints, child.joints)
