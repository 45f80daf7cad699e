"""Retargeting of hands recorded on headsets, onto default hands and those of real avatars."""

import functools
import json
import struct
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import rollwalk as rw
from test_retarget import BODY, FLAT, lengths, out_of_plane, shaped
from tools import score_hands
from tools.score_hands import CLOSED, HANDS, bones, degrees_between, gaps, retarget_all, rig_joints

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
pytestmark = pytest.mark.skipif(
    not (DATA / "hands").exists(), reason="the recorded hands are not in ../shared/data/hands"
)


@functools.cache
def recorded():
    return list(score_hands.load(DATA / "hands"))


def truth():
    return np.array([pose.positions for pose in recorded()])


def check_fingers(skeleton, mean_degrees):
    solved = retarget_all(skeleton, recorded())
    assert degrees_between(bones(solved), bones(truth())).mean() < mean_degrees
    assert out_of_plane(solved) < 1e-6
    own = {side: lengths(shaped(FLAT, skeleton, side)) for side in ("left", "right")}
    assert np.abs(lengths(solved) - [own[pose.side] for pose in recorded()]).max() < 1e-6
    return solved


def check(skeleton, mean_degrees):
    solved, wanted = gaps(check_fingers(skeleton, mean_degrees)), gaps(truth())
    assert (wanted < CLOSED).sum(0).min() >= 5  # every finger pinches somewhere
    assert np.abs(solved - wanted)[wanted < CLOSED].max() < 0.005
    assert solved[wanted > 0.08].min() > 0.025


@pytest.mark.parametrize("scale", np.linspace(0.8, 1.2, 9))
def test_recorded_pinches_close_within_5_mm_at_every_size(scale):
    check(rw.ik.Skeleton.default(1.75 * scale), 4)


@pytest.mark.parametrize("hand", ["short thumb", "long fingers", "stubby"])
def test_they_close_on_hands_of_other_proportions(hand):
    check(rw.ik.Skeleton.from_tpose(rig_joints(*HANDS[hand])), 8)


def test_rotations_have_the_axes_that_headsets_give():
    oriented = [pose for pose in recorded() if pose.joints.shape[1] == 7]
    assert {pose.side for pose in oriented} == {"left", "right"}
    for pose in oriented:
        solved = Rotation.from_quat(rw.ik.retarget_hand(BODY, pose.side, pose.joints).rotations[1:])
        misses = np.degrees((solved.inv() * Rotation.from_quat(pose.joints[:, 3:])).magnitude())
        assert misses[0] < 5, pose.name
        assert misses.mean() < 12, pose.name
        assert misses[3] < 20, pose.name  # the thumb's nail


def gltf(path):
    """The file's JSON, and where each of its nodes is."""
    data = path.read_bytes()
    tree = json.loads(data[20 : 20 + struct.unpack_from("<I", data, 12)[0]])
    nodes = tree["nodes"]
    parents = {child: at for at, node in enumerate(nodes) for child in node.get("children", ())}

    def place(index):
        point = np.zeros(3)
        while index is not None:
            node, index = nodes[index], parents.get(index)
            turn = Rotation.from_quat(node.get("rotation", (0, 0, 0, 1)))
            point = turn.apply(point * node.get("scale", 1)) + node.get("translation", 0)
        return point

    return tree, [place(index) for index in range(len(nodes))]


def with_hands(hands):
    """The default body, with each side's joints as they lie in their file's own axes."""
    joints = dict(zip(BODY.bones, BODY.joints, strict=True))
    for side, points in hands.items():
        shift = joints[f"{side}_hand"] - points.pop("wrist")
        joints |= {f"{side}_{name}": point + shift for name, point in points.items()}
    return rw.ik.Skeleton.from_tpose(joints)


def test_they_close_on_webxrs_generic_hands():
    hands = {}
    for side in ("left", "right"):
        tree, places = gltf(DATA / "hands" / f"generic-hand-{side}.glb")
        named = {
            "_".join(word for word in words if word not in ("finger", "phalanx")): place
            for node, place in zip(tree["nodes"], places, strict=True)
            if (words := node["name"].replace("pinky", "little").split("-"))
        }
        hands[side] = {name: named[name] for name in rw.ik.HAND_JOINTS[1:]}
    check(with_hands(hands), 8)


def test_a_vrm_avatar_with_no_thumb_metacarpals_or_tips_follows_the_fingers():
    tree, places = gltf(DATA / "avatars" / "cryptovoxels.vrm")
    roles = tree["extensions"]["VRM"]["humanoid"]["humanBones"]
    named = {role["bone"].lower(): places[role["node"]] for role in roles}
    hands = {side: {"wrist": named[f"{side}hand"]} for side in ("left", "right")}
    for side, points in hands.items():
        for finger, chain in zip(
            ("thumb", "index", "middle", "ring", "little"), score_hands.CHAINS, strict=True
        ):
            for joint, bone in zip(chain, ("proximal", "intermediate", "distal"), strict=False):
                if side + finger + bone in named:
                    points[rw.ik.HAND_JOINTS[joint]] = named[side + finger + bone]
    solved = check_fingers(with_hands(hands), 12)
    middle = [hands["left"][f"middle_{name}"] for name in ("proximal", "intermediate", "distal")]
    own = np.linalg.norm(np.diff(middle, axis=0), axis=1)
    assert lengths(solved)[0, 2, :2] == pytest.approx(own, abs=1e-6)
