"""Finding an avatar's bones and its T-pose, however its file has them."""

import functools

import numpy as np
import pytest
from numpy.testing import assert_allclose

import rollwalk as rw
from avatar_files import (
    FINGERS,
    SIDES,
    a_pose,
    finger_joints,
    hubs,
    load,
    mannequin,
    mixamo_name,
    to_gltf,
    turn,
)
from humanoids import solve, wild_targets
from real_avatars import DATA, needs_data
from rollwalk.errors import SceneFileError
from scenery import open_floor

FIGURE = mannequin(arms=0.9, legs=1.1, girth=1.1, sides=4)
HEIGHT = 1.8
CURLED = {
    bone: turn("x", -sign * 25)
    for side, sign in SIDES.items()
    for finger in FINGERS[1:]
    for bone in finger_joints(side, finger)[:3]
}
PALMS_FORWARD = {f"{side}_hand": turn("y", -80) for side in SIDES}
IN_STRIDE = {"left_upper_leg": turn("y", -30), "left_foot": turn("y", 20), "chest": turn("z", 15)}
IN_STRIDE |= {"right_shoulder": turn("x", 20), "head": turn("y", 30)} | a_pose(70, 40)


def unnamed(bone):
    return f"node{list(FIGURE.joints).index(bone)}"


COPIES = {
    "rolled": lambda: to_gltf(FIGURE, roll=1),
    "A-pose": lambda: to_gltf(FIGURE.posed(a_pose(45)), roll=2),
    "hanging and bent": lambda: to_gltf(FIGURE.posed(a_pose(80, 35, 8) | CURLED), roll=3),
    "palms forward": lambda: to_gltf(FIGURE.posed(a_pose(60) | PALMS_FORWARD), roll=4),
    "saved in mid-stride": lambda: to_gltf(FIGURE, roll=5, node_pose=IN_STRIDE),
    "centimetres": lambda: to_gltf(FIGURE, unit=0.01),
    "scaled armature": lambda: to_gltf(FIGURE, unit=0.01, armature=0.01 * np.eye(3), roll=6),
    "lying down": lambda: to_gltf(FIGURE, armature=turn("x", 90) @ turn("y", 40)),
    "mirrored": lambda: to_gltf(FIGURE, armature=np.diag([-1, 1, 1]), roll=7),
    "VRM 0": lambda: to_gltf(FIGURE, unnamed, vrm=0),
    "VRM 1": lambda: to_gltf(FIGURE, unnamed, vrm=1, roll=8),
    "Ready Player Me": lambda: to_gltf(FIGURE, lambda bone: mixamo_name(bone, "")),
    "Mixamo, numbered": lambda: to_gltf(FIGURE, lambda bone: mixamo_name(bone, "mixamorig12_")),
}


@functools.cache
def joints_in_action(avatar):
    """Of a walker in mid-stride and a rider, with the same targets and fingers."""
    world, found = open_floor(), []
    for place, kind in enumerate((rw.Replicant, rw.WheelchairReplicant)):
        replicant = kind(world, (0, 3 * place, 0), avatar=avatar, height=HEIGHT)
        replicant.set_targets(
            left_hand=(0.6, 0.3, 0.9), right_hand=(0.3, -0.2, 1.2, 0, 0, 0.6, 0.8)
        )
        replicant.set_fingers("both", "pinch")
        replicant.drive(0.7)
    world.step(70)
    for replicant in world.replicants:
        found += [*replicant.dynamic.body_parts.values(), *replicant.hand_joints("left")]
        found += [*replicant.hand_joints("right")]
    return np.array(found)[:, :3]


@pytest.fixture(scope="module")
def plain():
    return load(to_gltf(FIGURE))


@functools.cache
def solved(avatar):
    targets = wild_targets(np.random.default_rng(0), 50)
    return solve(targets, avatar.skeleton.scaled(HEIGHT / avatar.height)).positions


def test_the_skeleton_is_the_one_that_was_modelled(plain):
    assert plain.skeleton.bones == rw.ik.Skeleton.default().bones
    modelled = [FIGURE.joints[bone] for bone in plain.skeleton.bones]
    assert_allclose(plain.skeleton.joints, modelled, atol=1e-3)
    assert plain.height == pytest.approx(FIGURE.vertices[:, 2].max(), abs=1e-3)
    assert plain.bones["left_little_distal"] == "mixamorig:LeftHandPinky3"


@pytest.mark.parametrize("copy", COPIES)
def test_the_same_targets_give_the_same_joints_on_every_copy_of_a_rig(plain, copy):
    avatar = load(COPIES[copy]())
    assert avatar.height == pytest.approx(plain.height, abs=1e-3)
    assert np.linalg.norm(solved(avatar) - solved(plain), axis=-1).max() < 1e-4
    assert np.linalg.norm(joints_in_action(avatar) - joints_in_action(plain), axis=1).max() < 1e-3


def test_an_armature_that_is_stretched_has_stretched_proportions(plain):
    wide = load(to_gltf(FIGURE, armature=np.diag([1.2, 1, 1]), roll=1))
    assert_allclose(wide.skeleton.joints, plain.skeleton.joints * (1, 1.2, 1), atol=1e-4)


def test_from_avatar_gives_the_replicants_skeleton(plain, tmp_path):
    file = to_gltf(FIGURE)
    path = file.save(tmp_path / "a.glb")
    assert_allclose(rw.ik.Skeleton.from_avatar(path).joints, plain.skeleton.joints, atol=1e-6)
    child = rw.Replicant(open_floor(), avatar=path, height=1.2)
    skeleton = rw.ik.Skeleton.from_avatar(str(path), height=1.2)
    assert_allclose(skeleton.joints, child.skeleton.joints, atol=1e-6)
    wrist = child.dynamic.body_parts[rw.BodyPart.left_hand]
    hand = rw.ik.HandPose.from_angles(skeleton, "left", np.zeros((5, 4)), wrist)
    assert_allclose(hand.positions, child.hand_joints("left")[:, :3], atol=1e-5)
    del file.tree["nodes"][-1]["mesh"]
    assert len(rw.ik.Skeleton.from_avatar(file.save(path)).bones) == 22
    with pytest.raises(SceneFileError, match="no mesh"):
        rw.Avatar.load(path)


@pytest.mark.parametrize(
    "missing",
    [
        FINGERS,
        ("tip",),
        ("distal", "ring"),
        ("upper_chest",),
        ("chest", "neck", "toes", "shoulder"),
    ],
)
def test_bones_may_be_missing(plain, missing):
    avatar = load(to_gltf(FIGURE.without(*missing), roll=1))
    assert ("upper_chest" in avatar.skeleton.bones) == ("chest" not in "".join(missing))
    ends = [rw.BodyPart.left_hand, rw.BodyPart.right_hand, rw.BodyPart.head]
    ours, theirs = joints_in_action(avatar), joints_in_action(plain)
    assert_allclose(ours[ends], theirs[ends], atol=0.04)
    if missing == ("tip",):  # the skin shows where a finger ends, a radius beyond that joint
        assert np.linalg.norm(ours - theirs, axis=1).max() < 0.012


def test_bones_in_the_palm_are_passed_over(plain):
    file = to_gltf(FIGURE)
    nodes, hand = file.tree["nodes"], file.named("mixamorig:LeftHand")
    knuckle = file.named("mixamorig:LeftHandIndex1")
    nodes[hand]["children"].remove(knuckle)
    offset = np.array(nodes[knuckle]["translation"])
    file.node(hand, name="index_00_l", children=[knuckle], translation=list(0.3 * offset))
    nodes[knuckle]["translation"] = list(0.7 * offset)
    assert load(file).bones == plain.bones


def test_a_hubs_avatar_has_floating_hands_and_the_usual_limbs():
    avatar = load(to_gltf(hubs(mannequin(sides=4)), lambda bone: mixamo_name(bone, ""), roll=1))
    usual = rw.ik.Skeleton.default()
    for bone in ("head", "left_hand", "right_lower_arm", "left_foot"):
        joint = avatar.skeleton.joints[avatar.skeleton.index(bone)]
        assert_allclose(joint, usual.joints[usual.index(bone)], atol=2e-3)
    world = open_floor()
    walker = rw.Replicant(world, avatar=avatar)
    walker.set_targets(left_hand=(0.45, 0.3, 1.6))
    world.step(90)
    skin = walker.avatar_mesh()[0]
    tip = walker.hand_joints("left")[rw.ik.HAND_JOINTS.index("index_tip"), :3]
    assert np.linalg.norm(skin - tip, axis=1).min() < 0.012 and skin[:, 2].min() > 0.6


def test_meaningless_names_are_mapped_by_structure_or_by_a_table(plain):
    file = to_gltf(FIGURE.posed(a_pose(50)), unnamed, roll=1)
    guessed = load(file)
    assert guessed.bones == {bone: unnamed(bone) for bone in plain.skeleton.bones}
    table = {bone: unnamed(bone) for bone in FIGURE.joints if not bone.endswith("tip")}
    assert_allclose(joints_in_action(load(file, bones=table)), joints_in_action(plain), atol=1e-3)


def test_an_avatar_that_cannot_be_mapped_lists_every_bone_that_was_not_found():
    odd = {"left_lower_arm": "Widget", "right_foot": "Paw [b]", "head": "Bonce"}
    file = to_gltf(FIGURE, lambda bone: odd.get(bone) or mixamo_name(bone))
    with pytest.raises(
        SceneFileError, match=r"not found: head, left_lower_arm, .*right_foot; .*Bonce"
    ):
        load(file)
    assert load(file, bones=odd).bones.items() >= odd.items()
    with pytest.raises(SceneFileError, match="no joint 'Nose' for head"):
        load(file, bones=odd | {"head": "Nose"})
    with pytest.raises(SceneFileError, match="cannot be left_hand: it is not below 'Widget'"):
        load(file, bones=odd | {"left_hand": "mixamorig:RightHandIndex1"})
    with pytest.raises(ValueError, match="bones has the key 'tail'"):
        load(file, bones={"tail": "Paw"})


def test_limbs_that_are_only_unnamed_are_not_taken_for_absent():
    def name(bone):
        return unnamed(bone) if "arm" in bone or "shoulder" in bone else mixamo_name(bone)

    with pytest.raises(SceneFileError, match="not found: left_upper_arm, left_lower_arm, right_up"):
        load(to_gltf(FIGURE, name))


@pytest.mark.parametrize(("shape", "word"), [({"arms": 0.2}, "arms"), ({"legs": 0.1}, "legs")])
def test_proportions_that_cannot_work_are_refused(shape, word):
    with pytest.raises(SceneFileError, match=f"proportions that cannot work.*{word} must be from"):
        load(to_gltf(mannequin(sides=3, **shape)))


@needs_data
@pytest.mark.parametrize(
    ("name", "height", "bone", "node"),
    [
        ("CesiumMan.glb", 1.52, "left_hand", "Skeleton_arm_joint_L__2_"),
        ("cryptovoxels.vrm", 1.49, "right_thumb_metacarpal", "Thumb0_R"),
        ("vrm1_minimal.vrm", 1.35, "upper_chest", "UpperChest"),
    ],
)
def test_real_files_are_mapped(name, height, bone, node):
    avatar = rw.Avatar.load(DATA / "avatars" / name)
    assert avatar.height == pytest.approx(height, abs=0.01) and avatar.bones[bone] == node
    ankle, toes = (
        avatar.skeleton.joints[avatar.skeleton.index(it)] for it in ("left_foot", "left_toes")
    )
    assert toes[0] > ankle[0] and ankle[1] > 0 and 0 <= round(toes[2], 4) < ankle[2] < 0.11
