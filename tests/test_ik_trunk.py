"""The spine's options, and the hips and feet that are estimated from the ground."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import humanoids as h
import rollwalk as rw

CURVED = h.SKELETONS["curved"]
BACK = ("spine", "chest", "upper_chest", "neck", "head")
SPINE, NECK = 0.52, 0.1


def span(pose):
    return h.length(h.where(pose, "head") - h.where(pose, "spine"))


def yaw(pose, bone):
    return h.turn(pose, bone).as_euler("ZYX", degrees=True)[..., 0]


@pytest.mark.parametrize("priority", [0, 0.25, 0.5, 1])
@pytest.mark.parametrize("excess", [0.3, -0.2])
def test_hips_priority_shares_out_what_cannot_be_met(priority, excess):
    pose = h.solve({"head": h.at((0, 0, 1.57 + excess))}, hips_priority=priority)
    h.assert_near(h.where(pose, "hips"), (0, 0, 0.95 + (1 - priority) * excess))
    h.assert_near(h.where(pose, "head"), (0, 0, 1.57 + (1 - priority) * excess))


def test_estimated_hips_never_hold_the_head_back():
    head = h.at((0.2, 0.1, 0.7), y=60)
    pose = rw.ik.solve(h.ADULT, head, options=rw.ik.Options(hips_priority=1))
    h.assert_near(pose.bone("head"), head)


@pytest.mark.parametrize("pitch", [0, 60, 120])
def test_only_a_folded_body_or_a_contortionist_brings_head_near_hips(pitch):
    near = {"head": h.at((0.08, 0, 1.11), y=pitch)}
    aligned = (1 + np.cos(np.radians(pitch))) / 2
    least = (1 - aligned) * 0.01 * SPINE + aligned * (SPINE - 0.25 * NECK)
    assert span(h.solve(near)) == pytest.approx(least, abs=1e-3)
    assert span(h.solve(near, contortionist=True)) == pytest.approx(0.1, abs=1e-3)


def test_a_pulled_back_keeps_its_curve_unless_told_otherwise():
    pulled = {"head": h.at((0.01, 0, 2.5))}
    spine, *_, neck, head = points = CURVED.joints[[CURVED.index(bone) for bone in BACK]]
    kept = h.length(neck - spine) + h.length(head - neck)
    straight = h.length(np.diff(points, axis=0)).sum()
    assert straight - kept > 0.003
    assert span(h.solve(pulled, CURVED)) == pytest.approx(kept, abs=1e-4)
    assert span(h.solve(pulled, CURVED, preserve_curvature=False)) == pytest.approx(
        straight, abs=1e-4
    )


def test_a_back_that_is_pulled_forward_is_an_arc_and_not_a_hinge():
    pulled = {"head": h.at((0.6, 0, 1.4), y=60)}
    for preserve, most in ((True, 40), (False, 90)):
        pose = h.solve(pulled, preserve_curvature=preserve)
        turns = [h.turn(pose, bone) for bone in ("hips", *BACK[:-1])]
        bends = list(map(h.degrees_between, turns, turns[1:]))
        assert most / 2 < max(bends) < most


@pytest.mark.parametrize("weight", [0, 0.5, 1])
def test_buckling_is_prevented_by_lowering_the_hips(weight):
    pose = h.solve({"head": h.at((0, 0, 1.55))}, prevent_buckling=weight)
    h.assert_near(h.where(pose, "hips"), (0, 0, 0.95 - 0.02 * weight), 1e-4)
    assert (h.where(pose, "chest")[0] < -0.02) == (weight < 1)


def test_buckling_is_not_prevented_in_a_leaning_spine():
    leaning = {"head": h.at((0.2, 0, 1.51))}
    h.assert_same(h.solve(leaning), h.solve(leaning, prevent_buckling=0))


@pytest.mark.parametrize("skeleton", [h.ADULT, CURVED, h.SKELETONS["no upper chest"]])
@pytest.mark.parametrize("weight", [0, 1])
def test_a_shortened_spine_does_not_snap_as_the_head_passes_over_the_hips(skeleton, weight):
    heads = h.at(np.linspace((-0.2, 0, 1.53), (0.2, 0, 1.53), 401))
    pose = h.solve({"head": heads}, skeleton, prevent_buckling=weight)
    assert h.length(np.diff(pose.positions[:, :6], axis=0)).max() < 0.008


def test_relaxing_takes_up_the_miss_that_priming_leaves():
    truth = h.random_bodies(np.random.default_rng(0), 300, h.ADULT, spine=0.4)
    targets = {name: truth.bone(name) for name in ("head", "hips")}

    def miss(rounds):
        pose = h.solve(targets, spine_iterations=rounds, hips_priority=1, **h.SUPPLE)
        h.assert_near(h.where(pose, "hips"), h.where(truth, "hips"))
        return h.length(h.where(pose, "head") - h.where(truth, "head")).mean()

    assert miss(0) > 10 * miss(1) > 100 * miss(20)
    assert miss(20) < 1e-4


def test_priming_keeps_the_rest_poses_curve_however_the_body_lies():
    turn = Rotation.from_rotvec((1.0, 0.5, -2.0))
    expected = turn.apply(CURVED.joints[:6])
    targets = {"hips": h.posed(expected[0], turn), "head": h.posed(expected[5], turn)}
    for rounds in (0, 20):
        h.assert_near(
            h.solve(targets, CURVED, spine_iterations=rounds).positions[:6], expected, 1e-4
        )


def test_the_upper_chest_takes_a_share_of_a_bend_and_carries_the_shoulders():
    pose = h.solve({"head": h.at((0.35, 0, 1.38), y=70)})
    pitches = [np.degrees(h.turn(pose, bone).as_rotvec()[1]) for bone in BACK[:3]]
    assert np.diff([0, *pitches]).min() > 5
    carried = h.where(pose, "upper_chest") + h.turn(pose, "upper_chest").apply((0, 0.04, 0.07))
    h.assert_near(h.where(pose, "left_shoulder"), carried)


@pytest.mark.parametrize("weight", [0, 0.5, 1])
@pytest.mark.parametrize(("name", "top"), [("adult", "upper_chest"), ("a-posed and bare", "chest")])
def test_the_chest_turns_from_the_hips_to_the_head(name, top, weight):
    pose = h.solve({"head": h.at((0, 0, 1.57), z=80)}, h.SKELETONS[name], chest_follows_head=weight)
    h.assert_near([yaw(pose, bone) for bone in ("spine", top, "neck")], (0, 80 * weight, 80), 0.01)


@pytest.mark.parametrize("weight", [0, 0.5, 1])
def test_a_chest_target_turns_the_chest(weight):
    pose = h.solve({"chest": h.at((0, 0, 1.22), z=-50)}, weights={"chest": weight})
    h.assert_near([yaw(pose, bone) for bone in BACK], (0, -50 * weight, -50 * weight, 0, 0), 0.01)


def test_a_chest_target_draws_the_chest_and_then_the_neck():
    truth = h.random_bodies(np.random.default_rng(1), 300, h.ADULT, spine=0.25)
    targets = {name: truth.bone(name) for name in ("head", "hips", "chest")}

    def miss(bone, weight, moves_neck=0):
        pose = h.solve(targets, weights={"chest": weight}, chest_moves_neck=moves_neck, **h.SUPPLE)
        h.assert_near(h.where(pose, "head"), h.where(truth, "head"))
        return h.length(h.where(pose, bone) - h.where(truth, bone)).mean()

    assert miss("chest", 0) > 1.2 * miss("chest", 0.5) > 1.5 * miss("chest", 1)
    assert miss("upper_chest", 1, moves_neck=1) < 0.5 * miss("upper_chest", 1)
    assert miss("upper_chest", 0, moves_neck=1) == miss("upper_chest", 0)


def test_the_spine_does_not_spin_as_it_bows_past_level():
    pitch = np.linspace(0, 140, 281)
    heads = (0, 0, 1.05) + 0.45 * np.column_stack(
        [np.sin(np.radians(pitch)), 0 * pitch, np.cos(np.radians(pitch))]
    )
    pose = h.solve({"head": h.at(heads, y=1.2 * pitch)}, chest_follows_head=0.5)
    for bone in BACK:
        h.assert_near(h.turn(pose, bone).apply((0, 1, 0)), (0, 1, 0), 1e-3)
    assert h.length(np.diff(pose.positions[:, :6], axis=0)).max() < 0.02


def test_with_no_targets_the_body_stands_at_the_origin():
    pose = rw.ik.solve(h.ADULT, options=rw.ik.Options(leg_struggle=(1, 1)))
    for bone in ("hips", "head", "left_foot", "right_toes"):
        h.assert_near(h.where(pose, bone), h.ADULT.joints[h.ADULT.index(bone)], 1e-3)


def test_without_a_head_the_trunk_rests_on_the_hips():
    hips = h.at((1, 2, 0.6), y=30, z=90)
    pose = rw.ik.solve(h.ADULT, hips=hips)
    expected = hips[:3] + Rotation.from_quat(hips[3:]).apply((0, 0, 0.62))
    h.assert_near(pose.bone("head"), (*expected, *hips[3:]), 1e-4)


@pytest.mark.parametrize("pitch", [-100, -90, 0, 89, 90, 120])
def test_hips_hang_under_a_standing_head_wherever_it_looks(pitch):
    pose = rw.ik.solve(h.ADULT, h.at((2, 1, 1.57), y=pitch, z=130))
    h.assert_near(h.where(pose, "hips"), (2, 1, 0.95), 1e-3)
    h.assert_near([yaw(pose, "hips"), yaw(pose, "left_foot")], 130, 0.01)


def test_a_sinking_head_crouches_and_then_lies_down_above_the_floor():
    heights = np.linspace(1.57, 0.2, 1371)
    pose = rw.ik.solve(h.ADULT, h.at(heights[:, None] * (0, 0, 1)))
    hips = h.where(pose, "hips")
    assert hips[:, 2].min() > 0.29 * 0.62
    assert np.diff(hips[:, 0]).max() < 1e-3
    assert hips[-1, 0] < -0.55
    assert h.length(np.diff(pose.positions, axis=0)).max() < 0.01
    h.assert_near(h.where(pose, "left_foot")[:, 2], 0.08, 0.004)  # straight legs struggle
    assert h.where(pose, "left_lower_leg")[:, 2].min() > 0.1


def test_a_weight_blends_a_target_with_its_estimate():
    head = h.at((0, 0, 1.4))
    for name, target in (("hips", (0.1, 0.1, 0.9)), ("left_foot", (0.3, 0.3, 0.3))):
        poses = rw.ik.solve(
            h.ADULT,
            head,
            **{name: h.at(target)},
            weights={name: [0, 0.5, 1]},
            options=rw.ik.Options(**h.SUPPLE),
        )
        estimate, middle, given = h.where(poses, name)
        h.assert_same(poses[0], rw.ik.solve(h.ADULT, head, options=rw.ik.Options(**h.SUPPLE)))
        h.assert_near(given, target, 1e-3)
        h.assert_near(middle, (estimate + given) / 2, 1e-3)


def test_a_raised_floor_raises_the_whole_pose():
    low = rw.ik.solve(h.ADULT, (0, 0, 1.1)).positions
    for ground in (3.0, lambda *_: 3.0):
        h.assert_near(
            rw.ik.solve(h.ADULT, (0, 0, 4.1), ground=ground).positions - low, (0, 0, 3), 1e-4
        )


def test_feet_hang_where_there_is_no_ground():
    for ground in (-5.0, lambda *_: None):
        pose = rw.ik.solve(h.ADULT, (0, 0, 1), ground=ground)
        h.assert_near(h.where(pose, "hips"), (0, 0, 0.38))
        h.assert_near(h.where(pose, "left_foot"), (0, 0.09, -0.49), 1e-4)


def test_each_foot_finds_its_own_ground_in_a_world():
    world = rw.World()
    world.add_box((4, 4, 0.2), (0, 0, -0.1), motion="static")
    slope = Rotation.from_euler("y", -15, degrees=True)
    top = np.array([0, 0.3, 0.2])
    world.add_box((1, 0.5, 0.1), top - slope.apply((0, 0, 0.05)), slope.as_quat(), motion="static")

    def ground(start, depth, radius):
        hit = world.raycast(start, (0, 0, -1), depth)
        return hit and (hit.position[2], hit.normal)

    pose = rw.ik.solve(h.ADULT, (0, 0, 1.55), hips=(0, 0, 0.93), ground=ground)
    h.assert_near(h.where(pose, "right_foot"), (0, -0.09, 0.08), 1e-3)
    h.assert_near(
        h.where(pose, "left_foot"), slope.apply((0, 0, 0.08)) + np.array([0, 0.09, 0.2]), 1e-3
    )
    assert h.degrees_between(h.turn(pose, "left_foot"), slope) < 0.1


@pytest.mark.parametrize("scale", [1, 2])
def test_the_ground_is_sought_from_the_origin_and_with_the_radius_given(scale):
    casts = []
    options = rw.ik.Options(ground_origin=(-0.2, 0, 0.1), ground_radius=0.05)
    feet = {"left_foot": (0, 0, 0), "right_foot": (0, 0, 0)}
    head = h.at((1, 1, 1.5), y=40, z=90)
    rw.ik.solve(
        h.ADULT, head, **feet, options=options, scale=scale, ground=lambda *cast: casts.append(cast)
    )
    ((start, depth, radius),) = casts
    h.assert_near(start, (1, 1 - 0.2 * scale, 1.5 + 0.1 * scale))
    h.assert_near((depth, radius), (1.67 * scale, 0.05 * scale))


def test_the_ground_is_not_asked_when_hips_and_feet_are_given():
    casts = []
    rw.ik.solve(h.ADULT, **h.standing(), ground=lambda *cast: casts.append(cast))
    assert casts == []
