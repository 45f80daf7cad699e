"""The options of shoulders, arms and legs, and how limbs twist."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import humanoids as h
import rollwalk as rw

# For the left side: the target, the middle joint's target, the root and the length.
LIMBS = {
    "arm": ("left_hand", "left_elbow", h.LEFT_ARM_ROOT, h.ARM),
    "leg": ("left_foot", "left_knee", h.LEFT_LEG_ROOT, h.LEG),
}
each_limb = pytest.mark.parametrize("kind", LIMBS)
AHEAD = h.unit(np.array([1, 0.2, -0.5]))


def reach(kind, fractions, **options):
    """The left limb, with its target at these fractions of its length."""
    name, _, root, length = LIMBS[kind]
    return h.solve({name: root + np.outer(fractions, AHEAD) * length}, shoulders=0, **options)


def extension(pose, kind):
    root, _, end = h.limb(pose, "left", kind)
    return h.length(end - root) / LIMBS[kind][3]


def largest_turn(pose, kind):
    """Of the left limb's upper and lower bones, from one pose to the next, in degrees."""
    turns = [h.turn(pose, f"left_{bone}") for bone in h.LIMB_BONES[kind][:2]]
    return max(h.degrees_between(turn[:-1], turn[1:]).max() for turn in turns)


@each_limb
@pytest.mark.parametrize(("start", "end"), [(0.99, 1.04), (0.9, 1.4), (0.8, 2.0)])
def test_a_struggling_limb_eases_to_its_full_length(kind, start, end):
    fractions = np.linspace(0.5, 2.2, 400)
    progress = np.clip((fractions - start) / (end - start), 0, 1)
    expected = np.where(fractions < start, fractions, 1 - (1 - start) * (1 - progress) ** 4)
    h.assert_near(
        extension(reach(kind, fractions, **{f"{kind}_struggle": (start, end)}), kind), expected
    )


@each_limb
def test_struggle_can_be_turned_off_for_arms_or_legs_alone(kind):
    fractions, other = np.linspace(0.98, 1.05, 50), "leg" if kind == "arm" else "arm"
    off = reach(kind, fractions, **{f"{kind}_struggle": (1, 1)})
    h.assert_near(extension(off, kind), np.minimum(fractions, 1))
    unchanged = reach(kind, fractions, **{f"{other}_struggle": (1, 1)})
    np.testing.assert_array_equal(
        extension(unchanged, kind), extension(reach(kind, fractions), kind)
    )


@each_limb
def test_struggle_softens_the_snap_and_never_overshoots(kind):
    fractions = np.arange(0.9, 1.1, 0.001)

    def snap(struggle):
        pose = reach(kind, fractions, **{f"{kind}_struggle": struggle})
        assert np.all(extension(pose, kind) < fractions + 1e-5)
        return h.length(np.diff(h.limb(pose, "left", kind)[1], axis=0)).max()

    assert snap((0.99, 1.04)) < snap((1, 1)) / 3
    assert snap((0.9, 1.0)) == pytest.approx(snap((1, 1)), rel=0.05)


@each_limb
@pytest.mark.parametrize("name", ["adult", "ape"])
def test_a_target_too_near_folds_the_limb_flat_towards_it(kind, name):
    skeleton, (target, _, root, _) = h.SKELETONS[name], LIMBS[kind]
    upper, lower = h.limb_lengths(skeleton, "left", kind)
    _, middle, end = h.limb(h.solve({target: root + 0.005 * AHEAD}, skeleton), "left", kind)
    h.assert_near(end, root + abs(upper - lower) * AHEAD, 1e-4)
    h.assert_near(middle, root + np.sign(upper - lower) * upper * AHEAD, 1e-3)


@each_limb
def test_the_middle_joint_points_at_its_target_by_its_weight(kind):
    name, pole, root, length = LIMBS[kind]
    targets = {name: root + 0.6 * length * AHEAD}
    natural = h.bend(h.solve(targets), "left", kind)
    for degrees in (-140, -40, 90):
        wanted = Rotation.from_rotvec(np.radians(degrees) * AHEAD).apply(natural)
        poses = h.solve(
            targets | {pole: root + 0.3 * wanted - 0.4 * AHEAD}, weights={pole: [0, 0.5, 1]}
        )
        h.assert_near(
            h.bend(poses, "left", kind), [natural, h.unit(natural + wanted), wanted], 1e-4
        )
        h.assert_near(h.where(poses, name), targets[name])


@each_limb
def test_a_middle_joints_target_on_the_limbs_line_is_ignored(kind):
    name, pole, root, length = LIMBS[kind]
    targets = {name: root + 0.6 * length * AHEAD}
    aligned = h.solve(targets | {pole: root + np.outer([-1, 0, 0.2, 3], AHEAD)})
    h.assert_near(aligned.positions, h.solve(targets).positions)


@pytest.mark.parametrize("fraction", [0.6, 0.9, 1.1, 2])
@pytest.mark.parametrize(
    ("direction", "forward", "upward"),
    [
        ((1, 0, 0), 1, 0),
        ((0, 0, 1), 0, 1),
        ((0.6, -0.8, 0), 0.92, 0),
        ((0, 0.6, -0.8), 0, 0),
        ((-1, 0, 0), 0, 0),
    ],
)
def test_a_shoulder_swings_towards_a_distant_hand(fraction, direction, forward, upward):
    target = {"left_hand": h.LEFT_ARM_ROOT + np.multiply(direction, fraction * h.ARM)}
    effort = np.clip((fraction - 0.7) / (0.3 + h.CLAVICLE / h.ARM), 0, 1)
    for weight, forward_gain, upward_gain in (
        (1, 1, 1),
        (0.5, 1, 1),
        (1, 1.5, 0),
        (1, 0, 0.5),
        (0, 1, 1),
    ):
        pose = h.solve(
            target, shoulders=weight, shoulder_forward=forward_gain, shoulder_upward=upward_gain
        )
        expected = (
            60 * weight * effort * np.array([upward * upward_gain, 0, -forward * forward_gain])
        )
        h.assert_near(h.turn(pose, "left_shoulder").as_rotvec(degrees=True), expected, 0.1)


def test_a_shoulder_lengthens_a_reach():
    target = {
        "left_hand": h.LEFT_ARM_ROOT + np.array([[0.66, 0, 0], [0, 0, 0.66], [0.47, 0, 0.47]])
    }
    h.assert_near(h.where(h.solve(target), "left_hand"), target["left_hand"], 1e-3)
    assert (
        h.length(h.where(h.solve(target, shoulders=0), "left_hand") - target["left_hand"]).min()
        > 0.07
    )


def test_a_sloping_clavicle_rests_for_a_reach_along_it_or_straight_down():
    skeleton = rw.ik.Skeleton.from_tpose(h.joints(shoulder=(0, 0.04, 1.36)))
    targets = h.LEFT_ARM_ROOT + np.array([(0, 1.4, 0.6), (0, 0, -1)])
    h.assert_near(h.turn(h.solve({"left_hand": targets}, skeleton), "left_shoulder").magnitude(), 0)


def test_an_arm_with_no_target_hangs_however_the_trunk_leans():
    pose = h.solve({"head": h.at((0.45, 0, 1.3), y=60)})
    root, _, wrist = h.limb(pose, "left", "arm")
    assert h.angle(wrist - root, (0, 0, -1)) < 8
    assert h.length(wrist - root) > 0.95 * h.ARM
    assert h.degrees_between(h.turn(pose, "left_shoulder"), h.turn(pose, "upper_chest")) < 1e-3
    assert h.turn(h.solve({}), "left_hand").apply((0, 0, -1))[1] < -0.95  # the palm faces the thigh


def test_a_hands_weight_blends_from_hanging():
    target = (0.3, 0.2, 1.3)
    hanging, middle, given = h.where(
        h.solve({"left_hand": target}, weights={"left_hand": [0, 0.5, 1]}), "left_hand"
    )
    h.assert_near(hanging, h.where(h.solve({}), "left_hand"))
    h.assert_near([middle, given], [(hanging + target) / 2, target])


@pytest.mark.parametrize("side", h.SIDES)
@pytest.mark.parametrize("bone", ["hips", "head", "{side}_upper_leg", "{other}_lower_arm"])
def test_a_parented_hand_rides_on_its_bone(side, bone):
    other = "right" if side == "left" else "left"
    bone = bone.format(side=side, other=other)
    offset = h.at((0.1, 0, 0.06), x=30, z=-70)
    targets = {"hips": h.at((0, 0, 0.9), z=[-20, 20]), "head": h.at((0.1, 0, 1.5), y=[0, 30])}
    targets |= {f"{other}_hand": (0.3, 0, 1.3), f"{side}_hand": h.at((9, 9, 9))}
    pose = h.solve(targets, **{f"{side}_hand_parent": rw.ik.HandParent(bone, offset)})
    h.assert_near(
        h.where(pose, f"{side}_hand"), h.where(pose, bone) + h.turn(pose, bone).apply(offset[:3])
    )
    expected = h.turn(pose, bone) * Rotation.from_quat(offset[3:])
    assert h.degrees_between(h.turn(pose, f"{side}_hand"), expected).max() < 1e-3


def test_a_hand_parents_weight_blends_position_and_rotation():
    parent = rw.ik.HandParent("hips", h.at((0.1, 0.2, 0.1), x=-80), weight=0.5)
    pose = h.solve({"left_hand": h.at((0.3, 0.4, 1.25))}, left_hand_parent=parent)
    h.assert_near(pose.bone("left_hand"), h.at((0.2, 0.3, 1.15), x=-40))


def test_a_hand_parent_with_no_rotation_leaves_the_hands_own():
    parent, hand = rw.ik.HandParent("hips", (0.1, 0.2, 0.1)), h.at((0.3, 0.4, 1.25), x=-50)
    h.assert_near(
        h.solve({"left_hand": hand}, left_hand_parent=parent).bone("left_hand"),
        (0.1, 0.2, 1.05, *hand[3:]),
    )


def test_knees_point_over_the_toes():
    yaws = np.linspace(-45, 45, 7)
    pose = h.solve({"left_foot": h.at((0, 0.09, 0.3), z=yaws)})
    x, y, _ = h.bend(pose, "left", "leg").T
    h.assert_near(np.degrees(np.arctan2(y, x)), 0.8 * yaws, 4)
    tiptoe = h.solve({"left_foot": h.at((0, 0.09, 0.3), y=[-40, 60, 120])})
    h.assert_near(h.bend(tiptoe, "left", "leg"), (1, 0, 0))


@pytest.mark.parametrize(
    ("ankle", "knee"),
    [((0.6, 0, 0), (0, 0, 1)), ((-0.4, 0, 0), (0, 0, -1)), ((0.5, 0, 0.5), (-1, 0, 1))],
    ids=["raised", "held back", "kicked high"],
)
def test_knees_never_bend_backwards(ankle, knee):
    assert h.angle(h.bend(h.solve({"left_foot": h.LEFT_LEG_ROOT + ankle}), "left", "leg"), knee) < 1


def test_a_foot_with_no_rotation_is_level_while_the_ankle_allows():
    pose = h.solve({"left_foot": [(0.1, 0.09, 0.2), (0.82, 0.09, 0.91)]})
    assert h.turn(pose, "left_foot")[0].magnitude() < 1e-5
    assert h.degrees_between(h.turn(pose, "left_lower_leg"), h.turn(pose, "left_foot"))[1] < 55


@pytest.mark.parametrize("side", h.SIDES)
def test_a_straddling_thigh_aims_at_its_knee_target_and_the_shin_at_the_foots(side):
    knees = {"left_knee": np.array([0.3, 0.5, 0.7]), "right_knee": np.array([0.3, -0.5, 0.7])}
    pose, plain = h.solve(knees, **{f"{side}_straddle": True}), h.solve(knees)
    root, knee, ankle = h.limb(pose, side, "leg")
    foot = h.standing()[f"{side}_foot"][:3]
    assert h.angle(knee - root, knees[f"{side}_knee"] - root) < 0.01
    assert h.angle(ankle - knee, foot - knee) < 0.01
    assert h.length(ankle - foot) > 0.1
    other = "right" if side == "left" else "left"
    np.testing.assert_array_equal(h.limb(pose, other, "leg"), h.limb(plain, other, "leg"))


def test_a_straddling_leg_keeps_its_roll_as_it_straightens():
    knees = np.linspace((0.3, 0.3, 0.6), (0, 0.09, 0.5), 200)
    pose = h.solve({"left_knee": knees}, left_straddle=True)
    assert largest_turn(pose, "leg") < 10
    assert h.turn(pose, "left_upper_leg")[-1].magnitude() < 0.01


@pytest.mark.parametrize("weight", [0.5, 1])
def test_double_knees_part_calf_from_thigh_below_a_right_angle(weight):
    fractions = np.linspace(0.05, 0.95, 60)
    root, knee, ankle = h.limb(reach("leg", fractions), "left", "leg")
    doubled = reach("leg", fractions, double_knees=weight)
    _, moved, same_ankle = h.limb(doubled, "left", "leg")
    expected = weight * 0.42 / 3.5 * (1 - np.minimum(h.angle(root - knee, ankle - knee) / 90, 1))
    assert expected.max() > 0.05
    assert expected.min() == 0
    h.assert_near(h.length(moved - knee), expected, 1e-4)
    assert np.all((moved - knee) @ AHEAD > 0.6 * expected - 1e-6)
    h.assert_near(same_ankle, ankle)
    h.assert_near(h.turn(doubled, "left_lower_leg").apply((0, 0, -1)), h.unit(ankle - moved), 1e-4)


@each_limb
def test_a_middle_joint_is_a_hinge(kind):
    name, _, root, length = LIMBS[kind]
    random = np.random.default_rng(0)
    points = root + length * random.uniform(0.2, 0.95, (500, 1)) * h.directions(random, 500)
    pose = h.solve({name: h.posed(points, h.rotations(random, 500))})
    root, middle, end = h.limb(pose, "left", kind)
    hinge = h.turn(pose, f"left_upper_{kind}").apply((0, 0, -1) if kind == "arm" else (0, 1, 0))
    h.assert_near(hinge, h.unit(np.cross(middle - root, end - middle)), 1e-4)


def test_the_forearm_takes_all_of_the_hands_roll():
    random = np.random.default_rng(1)
    pose = h.solve({"left_hand": h.posed((0.3, 0.3, 1.2), h.rotations(random, 500))})
    wrist = h.turn(pose, "left_lower_arm").inv() * h.turn(pose, "left_hand")
    h.assert_near(wrist.as_quat()[:, 1], 0)


def test_the_shin_takes_half_of_the_foots_twist():
    yaws = np.linspace(-90, 90, 19)
    targets = {"left_foot": h.at((0, 0.09, 0), z=yaws), "left_knee": (1, 0.09, 0.5)}
    h.assert_near(
        h.turn(h.solve(targets), "left_lower_leg").as_rotvec(degrees=True)[:, 2], yaws / 2, 3
    )


@each_limb
@pytest.mark.parametrize("fraction", [0.08, 0.6, 1.2])
def test_twist_is_continuous_through_two_whole_turns_of_hand_or_foot(kind, fraction):
    name, _, root, length = LIMBS[kind]
    point = root + fraction * length * AHEAD
    start = h.solve({name: point})
    _, middle, end = h.limb(start, "left", kind)
    spin = Rotation.from_rotvec(np.outer(np.radians(np.arange(721)), h.unit(end - middle)))
    pose = h.solve({name: h.posed(point, spin * h.turn(start, f"left_lower_{kind}"))})
    assert largest_turn(pose, kind) < 3  # a shin unwinds quickly as its foot points backwards


@each_limb
@pytest.mark.parametrize("name", ["adult", "ape", "equal bones"])
def test_twist_holds_from_folded_flat_to_straight(kind, name):
    skeleton, (target, _, root, _) = h.SKELETONS[name], LIMBS[kind]
    upper, lower = h.limb_lengths(skeleton, "left", kind)
    interior = np.radians(np.arange(0.5, 180.1, 0.5))
    distances = np.sqrt(upper**2 + lower**2 - 2 * upper * lower * np.cos(interior))
    distances = np.concatenate([[0.9 * distances[0]], distances, [1.5 * distances[-1]]])
    for direction in (AHEAD, (0, 0, -1), (0, 1, 0), (0.6, 0, 0.8)):
        points = root + np.outer(distances, direction)
        pose = h.solve({target: points}, skeleton, shoulders=0, **{f"{kind}_struggle": (1, 1)})
        hinge = h.turn(pose, f"left_upper_{kind}").apply((0, 0, 1) if kind == "arm" else (0, 1, 0))
        assert h.angle(hinge[:-1], hinge[1:]).max() < 1


@each_limb
@pytest.mark.parametrize("fraction", [0.15, 0.7, 1.1])
@pytest.mark.parametrize("axis", ["x", "y"])
def test_twist_is_continuous_as_a_limb_swings_to_its_extremes(kind, fraction, axis):
    """Arms make whole circles. Legs go from the splits one way to well past them the other."""
    name, _, root, length = LIMBS[kind]
    angles = np.arange(-180, 181) if kind == "arm" else np.arange(-150, 111)
    swing = Rotation.from_euler(axis, angles[:, None], degrees=True)
    pose = h.solve({name: root + swing.apply((0, 0, -fraction * length))}, shoulders=0)
    assert largest_turn(pose, kind) < 6
