"""What the solver promises for any skeleton and any targets."""

import itertools
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import humanoids as h
import rollwalk as rw

each_skeleton = pytest.mark.parametrize("skeleton", h.SKELETONS.values(), ids=h.SKELETONS)

OPTIONS = [
    {},
    h.SUPPLE | {"hips_priority": 1, "chest_follows_head": 1, "chest_moves_neck": 1},
    {"hips_priority": 0.5, "chest_follows_head": 0.5, "spine_iterations": 0, "elbow_model": "rule"},
    {
        "shoulder_forward": 1.5,
        "shoulder_upward": 1.5,
        "arm_struggle": (1, 1),
        "spine_iterations": 1,
    },
    {"left_straddle": True, "right_straddle": True, "leg_struggle": (0, 10)},
    {"left_hand_parent": rw.ik.HandParent("right_hand", h.at((0, 0, 0), x=180), 0.5)},
]


@each_skeleton
def test_the_t_poses_own_targets_give_the_t_pose(skeleton):
    targets = {name: h.at(skeleton.joints[skeleton.index(name)]) for name in h.ENDS}
    pose = h.solve(targets, skeleton, shoulders=0, arm_struggle=(1, 1), leg_struggle=(1, 1))
    h.assert_near(pose.positions, skeleton.joints, 1e-3)
    # An upper arm rolls to where its elbow would go, which is not straight back.
    others = [index for index, name in enumerate(skeleton.bones) if "upper_arm" not in name]
    assert np.degrees(Rotation.from_quat(pose.rotations[others]).magnitude()).max() < 1


@each_skeleton
@pytest.mark.parametrize("options", OPTIONS, ids=range(len(OPTIONS)))
def test_a_pose_is_the_hips_position_and_rotations(skeleton, options):
    random = np.random.default_rng(0)
    targets = h.wild_targets(random, 600, skeleton)
    weights = {name: random.choice([0, 0.3, 0.5, 1, 1], 600) for name in targets}
    pose = h.solve(targets, skeleton, weights, **options)
    h.assert_sound(pose)
    rest, parents = skeleton.joints, list(skeleton.parents[1:])
    lengths = h.length(pose.positions[:, 1:] - pose.positions[:, parents])
    h.assert_near(lengths, h.length(rest[1:] - rest[parents]), 5e-6)


@each_skeleton
def test_any_target_may_be_missing_or_lack_its_rotation(skeleton):
    random = np.random.default_rng(1)
    for _ in range(30):
        targets = h.wild_targets(random, 20, skeleton)
        widths = random.choice([0, 3, 7], len(targets))
        kept = {
            name: targets[name][:, :width]
            for name, width in zip(targets, widths, strict=True)
            if width
        }
        h.assert_sound(rw.ik.solve(skeleton, **kept))


@each_skeleton
def test_the_ends_of_a_real_pose_are_all_met(skeleton):
    truth = h.random_bodies(np.random.default_rng(2), 1000, skeleton)
    targets = {name: truth.bone(name) for name in h.ENDS}
    pose = h.solve(targets, skeleton, leg_struggle=(1, 1), **h.SUPPLE)
    for name in h.ENDS:
        assert h.degrees_between(h.turn(pose, name), h.turn(truth, name)).max() < 1e-3
        if "hand" not in name:  # the shoulders follow the spine, which may have bent another way
            assert h.length(h.where(pose, name) - h.where(truth, name)).max() < 1e-3, name


@each_skeleton
@pytest.mark.parametrize(("kind", "end"), [("arm", "hand"), ("leg", "foot")])
@pytest.mark.parametrize("side", h.SIDES)
def test_targets_short_of_the_struggle_zone_are_met(skeleton, side, kind, end):
    random = np.random.default_rng(3)
    trunk = h.wild_targets(random, 3000, skeleton, ["head", "hips"])
    root = h.limb(h.solve(trunk, skeleton), side, kind)[0]
    upper, lower = h.limb_lengths(skeleton, side, kind)
    distance = random.uniform(abs(upper - lower), 0.99 * (upper + lower), (3000, 1))
    distance[::3] = 0.99 * (upper + lower)
    target = h.posed(root + distance * h.directions(random, 3000), h.rotations(random, 3000))
    pose = h.solve(trunk | {f"{side}_{end}": target}, skeleton)
    assert h.length(h.where(pose, f"{side}_{end}") - target[:, :3]).max() < 1e-3
    assert h.length(h.where(pose, "head") - trunk["head"][:, :3]).max() < 1e-5


def test_nothing_depends_on_order_company_or_what_came_before():
    random = np.random.default_rng(4)
    targets = h.wild_targets(random, 200)

    def solve(rows):
        return h.solve({name: target[rows] for name, target in targets.items()})

    whole, order = solve(slice(None)), random.permutation(200)
    h.assert_same(solve(order), whole[order])
    for index in order[:20]:
        h.solve(h.wild_targets(random, 2), h.SKELETONS["ape"], contortionist=True)
        h.assert_same(solve(index), whole[index])
    with ThreadPoolExecutor(4) as pool:
        for pose in pool.map(solve, [order] * 8):
            h.assert_same(pose, whole[order])


def test_limbs_never_pull_the_trunk_or_each_other():
    targets = h.wild_targets(np.random.default_rng(5), 200)
    before, after = (
        h.solve(targets),
        h.solve(targets | {"left_hand": (50, 0, 0), "right_foot": (0, 0, -9)}),
    )
    moved = np.any(before.positions != after.positions, axis=(0, 2))
    assert set(np.array(h.ADULT.bones)[moved]) == {
        *("left_upper_arm", "left_lower_arm", "left_hand"),
        *("right_lower_leg", "right_foot", "right_toes"),
    }


def natural_targets(seed, names):
    truth = h.random_bodies(np.random.default_rng(seed), 300, h.ADULT)
    return {name: truth.bone(name) for name in names}


def test_the_worlds_axes_and_origin_do_not_matter():
    targets = natural_targets(6, h.ENDS)
    turn, shift = Rotation.from_rotvec((0.4, -1.1, 2.0)), np.array([3, -2, 1])
    moved = {
        name: h.posed(turn.apply(target[:, :3]) + shift, turn * Rotation.from_quat(target[:, 3:]))
        for name, target in targets.items()
    }
    expected = turn.apply(h.solve(targets).positions.reshape(-1, 3)) + shift
    h.assert_near(h.solve(moved).positions.reshape(-1, 3), expected, 1e-3)


def test_left_and_right_are_mirror_images():
    def other(name):
        side, _, rest = name.partition("_")
        return {"left": f"right_{rest}", "right": f"left_{rest}"}.get(side, name)

    targets, mirror = natural_targets(7, h.ENDS), np.array([1, -1, 1, -1, 1, -1, 1])
    pose = h.solve(targets)
    image = h.solve({other(name): target * mirror for name, target in targets.items()})
    for name in h.ADULT.bones:
        expected = pose.bone(name) * mirror
        h.assert_near(h.where(image, other(name)), expected[:, :3], 1e-4)
        assert (
            h.degrees_between(h.turn(image, other(name)), Rotation.from_quat(expected[:, 3:])).max()
            < 0.1
        )


def test_a_quaternions_sign_and_size_do_not_matter():
    targets = h.wild_targets(np.random.default_rng(8), 300)
    weights = dict.fromkeys(targets, 0.7)
    flipped = {name: target * (1, 1, 1, -4, -4, -4, -4) for name, target in targets.items()}
    h.assert_near(
        h.solve(flipped, weights=weights).positions, h.solve(targets, weights=weights).positions
    )


@each_skeleton
@pytest.mark.parametrize("options", OPTIONS, ids=range(len(OPTIONS)))
def test_coincident_and_aligned_targets_give_a_sound_pose(skeleton, options):
    """Targets lie on joints and on the axes through them, turned by exact quarters and halves."""
    random = np.random.default_rng(9)
    steps = np.concatenate(
        [np.zeros((6, 3)), *(np.eye(3) * size for size in (1e-7, 0.3, -0.3, -1e-20))]
    )
    turns = np.array(
        [each for each in itertools.product((0, 1, -1), repeat=4) if any(each)]
        + [(0, 0, 0, 1)] * 40
    )
    anchors = random.choice(skeleton.joints, 1500)
    targets = {}
    for name in h.ENDS + h.GUIDES:
        points = anchors + random.choice(steps, 1500)
        targets[name] = np.hstack([points, random.choice(turns, 1500)])
    h.assert_sound(h.solve(targets, skeleton, **options))
    h.assert_sound(h.solve(targets, skeleton, dict.fromkeys(targets, 0.5), **options))
    h.assert_sound(
        h.solve({name: each[:, :3] for name, each in targets.items()}, skeleton, **options)
    )
    limbs = {name: each for name, each in targets.items() if name.startswith(h.SIDES)}
    h.assert_sound(h.solve(limbs, skeleton, **options))


@each_skeleton
def test_targets_along_the_singular_directions_give_a_sound_pose(skeleton):
    rest, distances = h.solve({}, skeleton), np.linspace(0, 2, 50)[:, None]
    targets = {
        "left_hand": h.at(h.where(rest, "left_upper_arm") + distances * (-0.8, -0.6, 0)),
        "left_foot": h.at(h.where(rest, "left_upper_leg") + distances * (-0.28, 0, 0.96)),
    }
    h.assert_sound(h.solve(targets, skeleton, shoulders=0))


@pytest.mark.parametrize("distance", [10, 1e4, 1e11])
@pytest.mark.parametrize("options", OPTIONS[:4], ids=range(4))
def test_limbs_point_straight_at_targets_far_out_of_reach(distance, options):
    random = np.random.default_rng(10)
    targets = {name: distance * h.directions(random, 100) for name in h.ENDS[2:] + h.GUIDES}
    pose = h.solve(targets, **options)
    h.assert_sound(pose)
    for side, (kind, end, reach) in itertools.product(
        h.SIDES, [("arm", "hand", h.ARM), ("leg", "foot", h.LEG)]
    ):
        root, _, tip = h.limb(pose, side, kind)
        h.assert_near(tip, root + reach * h.unit(targets[f"{side}_{end}"] - root))


@pytest.mark.parametrize(("far", "priority"), [("hips", 0), ("head", 1)])
def test_an_end_of_the_trunk_far_out_of_reach_gives_way(far, priority):
    pose = h.solve(
        {far: 1e11 * h.directions(np.random.default_rng(11), 100)}, hips_priority=priority
    )
    h.assert_sound(pose)
    near = "head" if far == "hips" else "hips"
    h.assert_near(h.where(pose, near), h.standing()[near][:3])
