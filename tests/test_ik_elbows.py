"""Where elbows go: never in a jump, naturally in everyday poses, and near to real ones."""

import importlib
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import humanoids as h
import rollwalk as rw

PROJECT = Path(__file__).parents[1]
DATA = PROJECT.parent / "shared/data"
RECORDINGS = DATA / "arm/tracker_record.csv", DATA / "mocap"
needs_recordings = pytest.mark.skipif(
    not all(path.exists() for path in RECORDINGS), reason="the recordings of real arms are absent"
)
each_model = pytest.mark.parametrize("model", ["fitted", "position", "rule"])

SINGULAR = {"arm": np.array([-0.8, -0.6, 0]), "leg": np.array([-0.28, 0, 0.96])}


@pytest.fixture
def tool(monkeypatch):
    monkeypatch.syspath_prepend(PROJECT / "tools")
    return importlib.import_module


def left_hand(fingers, palm):
    return Rotation.align_vectors([fingers, palm], [(0, 1, 0), (0, 0, -1)], (np.inf, 1))[0]


def nudged(skeleton, kind, offsets, random, **options):
    """Moves a left hand or foot 1 mm. Gives the middle joint's move, and the limb's axis before."""
    name, count = f"left_{h.LIMB_BONES[kind][2]}", len(offsets)
    points = h.limb(h.solve({}, skeleton), "left", kind)[0] + offsets
    turns = h.rotations(random, count)
    (root, before, end), (_, after, _) = (
        h.limb(h.solve({name: h.posed(points + step, turns)}, skeleton, **options), "left", kind)
        for step in (0, 0.001 * h.directions(random, count))
    )
    return h.length(after - before), end - root


@each_model
@pytest.mark.parametrize("name", ["adult", "curved", "ape", "equal bones"])
def test_a_hand_moved_a_millimetre_never_makes_its_elbow_jump(name, model):
    random, skeleton, count = np.random.default_rng(0), h.SKELETONS[name], 40000
    upper, lower = h.limb_lengths(skeleton, "left", "arm")
    # No arm folds further than this. Nearer in, the triangle itself is that sensitive.
    nearest = np.sqrt(upper**2 + lower**2 - 2 * upper * lower * np.cos(np.radians(30)))
    offsets = h.directions(random, count) * random.uniform(
        nearest, 1.5 * (upper + lower), (count, 1)
    )
    moves, axes = nudged(skeleton, "arm", offsets, random, elbow_model=model)
    usual = h.angle(axes, SINGULAR["arm"]) > 25
    assert usual.mean() > 0.94
    assert moves[usual].max() < (0.03 if model == "rule" else 0.02)
    assert moves[axes[:, 0] > 0].max() < (0.02 if model == "rule" else 0.008)
    assert np.percentile(moves[usual], 99) < 0.008


def test_a_foot_moved_a_millimetre_never_makes_its_knee_jump():
    random, count = np.random.default_rng(1), 40000
    offsets = h.directions(random, count) * random.uniform(0.25, 1.5, (count, 1)) * h.LEG
    moves, axes = nudged(h.ADULT, "leg", offsets, random)
    assert moves[h.angle(axes, SINGULAR["leg"]) > 25].max() < 0.02


@each_model
@pytest.mark.parametrize("kind", SINGULAR)
def test_no_direction_but_the_documented_one_is_singular(kind, model):
    """Random samples can miss a point. But a bend that is continuous within a cell of a grid does
    not wind round it, so this finds every singular direction, however narrow."""
    polar, azimuth = np.meshgrid(np.linspace(0.1, np.pi, 121), np.linspace(0, 2 * np.pi, 241))
    away = np.stack(
        [np.sin(polar) * np.cos(azimuth), np.sin(polar) * np.sin(azimuth), np.cos(polar)], -1
    )
    axes = Rotation.align_vectors([SINGULAR[kind]], [(0, 0, 1)])[0].apply(away.reshape(-1, 3))
    root, name = h.limb(h.solve({}), "left", kind)[0], f"left_{h.LIMB_BONES[kind][2]}"
    for turn in h.rotations(np.random.default_rng(2), 4):
        pose = h.solve({name: h.posed(root + 0.35 * axes, turn)}, elbow_model=model)
        bends = h.bend(pose, "left", kind).reshape(away.shape)
        # Round a cell that held one, some neighbours would be at least a right angle apart.
        assert h.angle(bends[1:], bends[:-1]).max() < 20
        assert h.angle(bends[:, 1:], bends[:, :-1]).max() < 20


def test_the_singular_direction_leads_through_the_body():
    ring = SINGULAR["arm"] + np.array([(0, 0, 1e-3), (6e-4, -8e-4, 0)])
    bends = h.bend(h.solve({"left_hand": h.LEFT_ARM_ROOT + 0.2 * ring}), "left", "arm")
    assert h.angle(*bends) > 170


@each_model
def test_a_hand_turned_a_degree_never_makes_its_elbow_jump(model):
    random, count = np.random.default_rng(3), 20000
    points = h.LEFT_ARM_ROOT + h.directions(random, count) * random.uniform(0.05, 0.7, (count, 1))
    turns, degree = h.rotations(random, count), np.radians(1) * h.directions(random, count)
    before, after = (
        h.where(h.solve({"left_hand": h.posed(points, each)}, elbow_model=model), "left_lower_arm")
        for each in (turns, Rotation.from_rotvec(degree) * turns)
    )
    assert h.length(after - before).max() < (0.03 if model == "rule" else 0.015)


# The wrist, the fingers and the palm, and then the box that the elbow belongs in. Positions are in
# metres from the left upper arm's joint. None is among the poses that steer the fit.
EVERYDAY = {
    "hanging": ((0, 0.04, -0.55), (0, 0, -1), (0, -1, 0), (-0.12, 0, -0.32), (-0.03, 0.08, -0.25)),
    "on a rim": (
        (-0.04, 0.13, -0.38),
        (0.3, 0, -1),
        (0, -1, 0),
        (-0.27, 0.08, -0.22),
        (-0.15, 0.17, -0.12),
    ),
    "carrying": (
        (0.3, -0.03, -0.27),
        (1, 0, 0),
        (0, -1, 0),
        (-0.03, 0, -0.31),
        (0.1, 0.16, -0.25),
    ),
    "overhead": ((0.08, 0, 0.48), (0, 0, 1), (1, 0, 0), (-0.05, 0.08, 0.2), (0.2, 0.2, 0.35)),
    "across": (
        (0.3, -0.3, -0.1),
        (0.3, -1, 0),
        (-1, 0, 0),
        (0.17, -0.15, -0.24),
        (0.32, 0.05, -0.03),
    ),
    "drinking": (
        (0.2, -0.1, 0.05),
        (0, -0.5, 1),
        (-0.5, -1, 0),
        (0.13, -0.02, -0.27),
        (0.3, 0.2, -0.08),
    ),
}


@pytest.mark.parametrize("turned", [False, True], ids=["free hand", "turned hand"])
@pytest.mark.parametrize("case", EVERYDAY)
def test_everyday_poses_look_natural(case, turned):
    wrist, fingers, palm, low, high = EVERYDAY[case]
    target = h.posed(h.LEFT_ARM_ROOT + wrist, left_hand(fingers, palm))
    elbow = h.where(h.solve({"left_hand": target if turned else target[:3]}), "left_lower_arm")
    h.assert_near(elbow - h.LEFT_ARM_ROOT, np.clip(elbow - h.LEFT_ARM_ROOT, low, high))


def test_a_free_hand_in_front_of_the_body_or_beside_it_keeps_the_elbow_out_of_the_trunk():
    points = np.random.default_rng(4).uniform((-0.3, -0.2, 0.85), (0.6, 0.8, 1.9), (20000, 3))
    points = points[(points[:, 0] > 0.22) | (points[:, 1] > 0.26)]
    x, y, z = h.where(h.solve({"left_hand": points}), "left_lower_arm").T
    assert np.hypot(x / 0.11, y / 0.15)[z < 1.42].min() > 1


@pytest.mark.parametrize(
    ("model", "least", "most"), [("fitted", 0.1, 0.3), ("rule", 0.1, 0.3), ("position", 0, 0)]
)
def test_fingers_that_point_inwards_lift_the_elbow_unless_the_model_ignores_them(
    model, least, most
):
    hands = [left_hand((1, 0.3, 0.3), (0, 0, 1)), left_hand((0.2, -1, 0), (0, 0, -1))]
    targets = {"left_hand": [h.posed((0.36, 0.18, 1.32), hand) for hand in hands]}
    tucked, lifted = h.where(h.solve(targets, elbow_model=model), "left_lower_arm")
    assert least <= lifted[1] - tucked[1] <= most
    assert lifted[2] >= tucked[2]


def test_the_rule_drops_the_elbow_for_a_palm_up_or_fingers_out():
    hands = [left_hand((0, -1, 0), (0, 0, 1)), left_hand((0, 1, 0), (0, 0, -1))]
    pose = h.solve(
        {"left_hand": [h.posed((0.4, 0.18, 1.42), hand) for hand in hands]}, elbow_model="rule"
    )
    assert h.angle(h.bend(pose, "left", "arm"), (0, 0, -1)).max() < 5


def test_the_fitting_script_and_the_core_have_one_rule(tool):
    fit_elbow, random = tool("fit_elbow"), np.random.default_rng(5)
    words = fit_elbow.HEADER.read_text().replace("{", " ").replace("}", ",").split()
    weights = np.array([float(word.partition("f,")[0]) for word in words if "f," in word])
    wrists = h.directions(random, 2000) * random.uniform(0.2, 0.95, (2000, 1))
    wrists = wrists[h.angle(wrists, SINGULAR["arm"]) > 5]
    hands = h.rotations(random, len(wrists))
    targets = {"left_hand": h.posed(h.LEFT_ARM_ROOT + h.ARM * wrists, hands)}
    for model, expected in (
        ("position", fit_elbow.bend_for_position(weights, wrists)),
        ("fitted", fit_elbow.bend_for_hand(weights, wrists, hands.as_matrix())),
    ):
        h.assert_near(
            h.bend(h.solve(targets, shoulders=0, elbow_model=model), "left", "arm"), expected, 1e-4
        )


@needs_recordings
def test_the_committed_weights_are_those_that_the_script_fits(tool):
    fit_elbow = tool("fit_elbow")
    takes = [(each, fit_elbow.left_arms(each)) for each in tool("real_arms").read_all(*RECORDINGS)]
    assert fit_elbow.header(fit_elbow.fit(takes)) == fit_elbow.HEADER.read_text()


@needs_recordings
def test_elbows_are_near_real_ones_and_nearer_for_the_hands_rotation(tool):
    errors = tool("score_arms").errors
    *clips, tracked = tool("real_arms").read_all(*RECORDINGS)
    for recordings, most in ((clips, 0.025), ([tracked], 0.065)):
        (fitted, wrists), (blind, _) = (
            np.mean([errors(each, rw.ik.Options(elbow_model=model)) for each in recordings], axis=0)
            for model in ("fitted", "position")
        )
        assert fitted < min(most, 0.7 * blind)
        assert wrists < 0.002


@needs_recordings
def test_no_real_arm_goes_near_the_singular_direction(tool):
    recordings = tool("real_arms").read_all(*RECORDINGS)
    nearest = [
        h.angle(tool("fit_elbow").left_arms(each).wrist, SINGULAR["arm"]).min()
        for each in recordings
    ]
    assert min(nearest) > 30


def test_the_fitting_script_names_missing_data(tmp_path):
    command = [sys.executable, PROJECT / "tools/fit_elbow.py", tmp_path / "arm.csv", tmp_path]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode == 1
    assert f"no BVH files in {tmp_path}" in result.stderr
