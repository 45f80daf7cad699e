"""An avatar's skin: how it bends, and what of its materials is drawn."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation

import rollwalk as rw
from avatar_files import SIDES, TO_GLTF, a_pose, load, mannequin, matrix, stout, to_gltf, turn
from real_avatars import DATA, Skin, joint_name, needs_data, with_webxr_hands
from rollwalk.errors import SceneWarning
from scenery import open_floor
from tools import score_hands

FIGURE = mannequin(sides=4)
_PART_OF = {"spine": "abdomen", "upper_chest": "chest", "neck": "chest", "toes": "foot"}
_LIMBS = {
    "upper_arm": "lower_arm",
    "lower_arm": "hand",
    "upper_leg": "lower_leg",
    "lower_leg": "foot",
}


def reference_skin(path, replicant, bones, axes):
    """The file skinned as glTF says, with each node moved as its body part has been.

    The trunk must be upright, since no part shows how the neck or upper chest is turned.
    Returns the vertices that follow only the trunk, upper arms and legs.
    """
    skin = Skin(path)
    resting = matrix(axes) @ skin.frames
    at = {
        bone: resting[skin.names.index(name), :3, 3]
        for bone, name in bones.items()
        if name in skin.names
    }
    skeleton = replicant.skeleton
    tpose = dict(zip(skeleton.bones, skeleton.joints, strict=True))
    scale = np.linalg.norm(tpose["head"] - tpose["hips"]) / np.linalg.norm(at["head"] - at["hips"])
    turns = {}
    for side in SIDES:
        for start, end in _LIMBS.items():
            start, end = f"{side}_{start}", f"{side}_{end}"
            above = turns.get(start.replace("lower", "upper"), Rotation.identity())
            swing = Rotation.align_vectors(
                at[end] - at[start], above.apply(tpose[end] - tpose[start])
            )
            turns[start] = swing[0] * above
        splay = at[f"{side}_toes"] - at[f"{side}_foot"]
        turns[f"{side}_foot"] = Rotation.from_euler("z", np.arctan2(splay[1], splay[0]))
    bone_of, frames, is_plain = {name: bone for bone, name in bones.items()}, [], []
    for lineage, frame in zip(skin.lineages, resting, strict=True):
        bone = next(bone_of[name] for name in lineage if name in bone_of)
        is_plain.append(
            bones["left_lower_arm"] not in lineage and bones["right_lower_arm"] not in lineage
        )
        part = bone.replace("toes", "foot") if is_plain[-1] else "hips"
        part = _PART_OF.get(part, part)
        pose = replicant.dynamic.body_parts[rw.BodyPart[part]]
        linear = (
            scale
            * (
                Rotation.from_quat(pose[3:]) * turns.get(part, Rotation.identity()).inv()
            ).as_matrix()
        )
        origin = at["spine" if part == "abdomen" else part]
        frames.append(matrix(linear, pose[:3] - linear @ origin) @ frame)
    return skin.posed(np.array(frames))[skin.weights[:, ~np.array(is_plain)].sum(axis=1) == 0]


@pytest.mark.parametrize(
    "name",
    [
        "made",
        pytest.param("CesiumMan.glb", marks=needs_data),
        pytest.param("cryptovoxels.vrm", marks=needs_data),
    ],
)
def test_the_skin_is_where_gltfs_own_skinning_puts_it(name, tmp_path):
    path = DATA / "avatars" / name
    if name == "made":
        path = to_gltf(FIGURE.posed(a_pose(50, 20, 7)), roll=1).save(tmp_path / "a.glb")
    avatar, world = rw.Avatar.load(path), open_floor()
    rider = rw.WheelchairReplicant(world, (1, 2, 0), 0.7, avatar=avatar, height=1.9)
    rider.set_targets(left_hand=(0.3, 0.3, 1.3), right_hand=(0.3, -0.4, 0.95))
    world.step(100)
    axes = TO_GLTF.T @ turn("y", 180 if name.endswith("vrm") else 0)
    expected = reference_skin(path, rider, avatar.bones, axes)
    misses = KDTree(rider.avatar_mesh()[0]).query(expected)[0]
    assert len(expected) > 400 and np.median(misses) < 1e-5
    assert misses.max() < 0.75 / 255  # a weight is a byte, and bones differ by under 0.75 m


def test_a_forearm_keeps_its_girth_as_its_wrist_turns():
    world = open_floor()
    walker = rw.Replicant(world, avatar=load(to_gltf(FIGURE)))
    for roll in (0, 130):
        rotation = Rotation.from_euler("zx", (-90, -roll), degrees=True).as_quat()
        walker.set_targets(left_hand=(0.45, 0.25, 1.2, *rotation))
        world.step(90)
        parts = walker.dynamic.body_parts
        elbow, wrist = (parts[it][:3] for it in (rw.BodyPart.left_lower_arm, rw.BodyPart.left_hand))
        skin, axis = walker.avatar_mesh()[0] - elbow, (wrist - elbow) / 0.27
        radii = np.linalg.norm(np.cross(skin, axis), axis=1)
        for share, radius in ((0.25, 0.035), (0.6, 0.0308)):
            ring = radii[(np.abs(skin @ axis - 0.27 * share) < 0.004) & (radii < 0.05)]
            assert len(ring) == 4 and ring.min() > 0.83 * radius
        assert np.sort(np.linalg.norm(skin, axis=1))[2] > 0.024  # nor does the elbow pinch


@needs_data
def test_recorded_hands_stretch_the_thumbs_web_less_than_moving_its_joints_would():
    figure, skins = with_webxr_hands()
    world, avatar = open_floor(), load(to_gltf(figure, roll=3))
    walker, ours, theirs, every = rw.Replicant(world, avatar=avatar), [], [], []
    for side, skin in skins.items():
        rest, names = skin.posed(skin.frames), [joint_name(name) for name in skin.names]
        near = [names.index(it) for it in ("thumb_metacarpal", "thumb_proximal", "index_proximal")]
        edges = skin.faces[:, [[0, 1], [1, 2], [2, 0]]].reshape(-1, 2)
        distances = np.linalg.norm(
            rest[edges].mean(axis=1) - skin.frames[near, :3, 3].mean(axis=0), axis=1
        )
        edges = edges[distances < 0.03]

        def lengths(vertices, edges=edges):
            return np.linalg.norm(vertices[edges[:, 0]] - vertices[edges[:, 1]], axis=1)

        from_palm = np.linalg.norm(
            walker.avatar_mesh()[0] - walker.hand_joints(side)[0, :3], axis=1
        )
        end = np.flatnonzero(from_palm < 0.13).max() + 1  # a hand's vertices stay in order
        for pose in (it for it in score_hands.load(DATA / "hands") if it.side == side):
            walker.set_fingers(side, rw.ik.retarget_hand(avatar.skeleton, side, pose.joints).angles)
            world.step()
            every.append(
                (lengths(walker.avatar_mesh()[0][end - len(rest) : end]) - lengths(rest)).max()
            )
            if pose.joints.shape[1] == 7:
                joints = pose.joints[[rw.ik.HAND_JOINTS.index(name) - 1 for name in names]]
                frames = [matrix(Rotation.from_quat(it[3:]).as_matrix(), it[:3]) for it in joints]
                theirs.append((lengths(skin.posed(np.array(frames))) - lengths(rest)).max())
                ours.append(every[-1])
    assert len(every) == 127 and max(every) < 0.0075
    assert max(ours) < 0.6 * max(theirs) and np.mean(ours) < 0.7 * np.mean(theirs)


def test_a_palm_that_hangs_from_a_finger_stays_put_in_a_fist():
    figure = mannequin(sides=4)
    palm, finger = (list(figure.joints).index(f"left_{it}") for it in ("hand", "ring_distal"))
    is_palm = figure.weights[:, palm] == 1
    figure.weights[is_palm, palm], figure.weights[is_palm, finger] = 0, 1
    world = open_floor()
    walker = rw.Replicant(world, avatar=load(to_gltf(figure)))
    world.step(5)
    before = walker.avatar_mesh()[0]
    walker.set_fingers("left", rw.ik.hand_shape("fist") * (np.arange(5) > 0)[:, None])
    world.step()
    is_near = np.linalg.norm(before - walker.hand_joints("left")[1, :3], axis=1) < 0.045
    assert np.linalg.norm(walker.avatar_mesh()[0] - before, axis=1)[is_near].max() < 0.002


def test_its_own_camera_sees_its_hands_and_not_its_head():
    world = open_floor()
    walker = rw.Replicant(world, avatar=stout())
    walker.set_targets(left_hand=(0.42, 0.05, 1.35))
    world.step(90)
    walker.camera.size = (48, 48)
    own = walker.camera.render(parts=True)
    seen = set(own.parts[own.segmentation == walker.id].tolist())
    assert rw.BodyPart.left_hand in seen and rw.BodyPart.head not in seen
    other = rw.Camera(world, (3, 0, 1), (0, 0, 0.9), (96, 96)).render(parts=True)
    assert {rw.BodyPart.head, rw.BodyPart.right_foot} <= set(other.parts.ravel().tolist())


def with_sign(pixels=None, material=None, uvs=((0, 0), (1, 0), (1, 1), (0, 1)), **fields):
    """A square of 0.4 m, held rigidly 0.3 m before the chest, from its top left corner."""
    file = to_gltf(FIGURE)
    corners = [(-0.2, 0.2, 0), (0.2, 0.2, 0), (0.2, -0.2, 0), (-0.2, -0.2, 0)]
    attributes = {"POSITION": file.array(corners), "TEXCOORD_0": file.array(uvs)}
    base = {} if pixels is None else {"baseColorTexture": file.texture(pixels)}
    index = file.add("materials", {"pbrMetallicRoughness": base} | (material or {}))
    primitive = {"attributes": attributes, "mode": 6, "material": index}
    mesh = file.add("meshes", {"primitives": [primitive]})
    file.node(file.named("mixamorig:Spine1"), mesh=mesh, translation=[0, 0, 0.3], **fields)
    return file, primitive, base


def look_at_sign(file):
    """For each of its quarters (2, 2): which channel is brightest, or -1 if it is not there."""
    world = open_floor()
    rw.Replicant(world, avatar=load(file))
    frame = rw.Camera(world, (1.3, 0, 1.22), (0, 0, 1.22), (32, 32), 2 * np.arctan(0.2)).render()
    return np.where(frame.depth < 1.05, frame.rgb.argmax(axis=2), -1)[8::16, 8::16].tolist()


QUARTERS = np.kron(
    [[[255, 0, 0, 255], [0, 255, 0, 255]], [[0, 0, 255, 255], [255, 0, 0, 0]]], np.ones((8, 8, 1))
)


def test_a_texture_is_the_right_way_up_and_can_be_transformed():
    file, _, base = with_sign(QUARTERS)
    assert look_at_sign(file) == [[0, 1], [2, 0]]
    for transform, expected in (
        ({"offset": [0.5, 0]}, [[1, 0], [0, 2]]),
        ({"scale": [1, 0.5]}, [[0, 1], [0, 1]]),
        ({"rotation": np.pi / 2}, [[2, 0], [0, 1]]),  # the picture turns clockwise
    ):
        base["baseColorTexture"]["extensions"] = {"KHR_texture_transform": transform}
        assert look_at_sign(file) == expected


@pytest.mark.parametrize("mode", ["MASK", "BLEND"])
def test_what_is_clear_is_cut_away(mode):
    assert look_at_sign(with_sign(QUARTERS, {"alphaMode": mode})[0]) == [[0, 1], [2, -1]]
    file, _, base = with_sign(None, {"alphaMode": mode})
    base["baseColorFactor"] = [1, 0, 0, 0.1]
    assert look_at_sign(file) == [[-1, -1], [-1, -1]]


def test_vertex_colours_and_the_materials_multiply():
    file, primitive, base = with_sign()
    primitive["attributes"]["COLOR_0"] = file.array([(255, 200, 0)] * 4, "u1", normalized=True)
    base["baseColorFactor"] = [0.1, 1, 1, 1]
    assert look_at_sign(file) == [[1, 1], [1, 1]]


@pytest.mark.parametrize("version", [0, 1])
def test_a_toon_material_ignores_vertex_colours(version):
    file, primitive, base = with_sign(material={"extensions": {"VRMC_materials_mtoon": {}}})
    if version == 0:
        del file.tree["materials"][0]["extensions"]
        file.tree["extensions"] = {"VRM": {"materialProperties": [{"shader": "VRM/MToon"}]}}
    primitive["attributes"]["COLOR_0"] = file.array([(255, 0, 0)] * 4, "u1", normalized=True)
    base["baseColorFactor"] = [0.1, 0.1, 1, 1]
    assert look_at_sign(file) == [[2, 2], [2, 2]]


@pytest.mark.parametrize(
    ("names", "vrm", "ahead"),
    [
        (("mixamorig:LeftEye_07", "mixamorig:RightEye_08"), None, 0.13),
        (("eye.L", "eye.R"), None, 0.13),
        (("a", "b"), 1, 0.13),
        (("LeftEye", "RightEye"), None, 2.0),  # targets for the gaze, and no eyes
    ],
)
def test_its_camera_is_between_its_eyes(names, vrm, ahead):
    file = to_gltf(FIGURE, vrm=vrm)
    for name, side, across in zip(names, ("left", "right"), (0.03, -0.03), strict=True):
        eye = file.node(file.named("mixamorig:Head"), name=name, translation=[across, 0.11, ahead])
        if vrm:
            file.tree["extensions"]["VRMC_vrm"]["humanoid"]["humanBones"][f"{side}Eye"] = {
                "node": eye
            }
    avatar, world = load(file), rw.World()
    rw.Replicant(world, avatar=avatar, height=0.8 * avatar.height)
    expected = (ahead, 0, 0.11) if ahead < 1 else np.array([0.05, 0, 0.042]) * avatar.height
    place = world.clone().replicants[0].camera.position
    np.testing.assert_allclose(place, 0.8 * np.array(expected), atol=1e-3)


def test_a_sparse_morph_target_has_its_default_weight():
    file, primitive, _ = with_sign(QUARTERS, weights=[0.5])
    rows, shifts = np.array([2, 3], "u1"), np.array([(0, 0.4, 0)] * 2, "f4")
    sparse = {"count": 2, "values": {"bufferView": file.view(shifts.tobytes())}}
    sparse["indices"] = {"bufferView": file.view(rows.tobytes()), "componentType": 5121}
    accessor = {"componentType": 5126, "count": 4, "type": "VEC3", "sparse": sparse}
    primitive["targets"] = [{"POSITION": file.add("accessors", accessor)}]
    assert look_at_sign(file)[1] == [-1, -1] and -1 not in look_at_sign(file)[0]


def test_a_picture_that_cannot_be_read_and_a_stray_mesh_only_warn():
    file, _, base = with_sign(QUARTERS)
    file.tree["images"][0], base["baseColorFactor"] = {"uri": "gone.png"}, [0, 0, 1, 1]
    with pytest.warns(SceneWarning, match="colours will be wrong"):
        assert look_at_sign(file) == [[2, 2], [2, 2]]
    file = with_sign()[0]
    file.node(None, name="Pedestal", mesh=1)
    with pytest.warns(SceneWarning, match="left out: 'Pedestal'"):
        assert load(file) == load(with_sign()[0])


def posed_mesh(file):
    world = open_floor()
    walker = rw.Replicant(world, avatar=load(file))
    walker.drive(1.0)
    world.step(60)
    return walker.avatar_mesh()


def test_more_sets_of_weights_more_skins_and_bones_in_between_change_nothing():
    expected, faces = posed_mesh(to_gltf(FIGURE))
    file = to_gltf(FIGURE)
    nodes, skin, (primitive,) = (
        file.tree["nodes"],
        file.tree["skins"][0],
        file.tree["meshes"][0]["primitives"],
    )
    # Each bone's weight is shared with two unknown bones below it, in bytes.
    count, inverses = (
        len(FIGURE.joints),
        [matrix(None, -TO_GLTF @ it).T for it in FIGURE.joints.values()],
    )
    skin["joints"] += [
        file.node(it, name="Extra") for _ in range(2) for it in skin["joints"][:count]
    ]
    skin["inverseBindMatrices"] = file.array(inverses * 3)
    slots = np.argsort(-FIGURE.weights, axis=1)[:, :4]
    shares = np.round(np.take_along_axis(FIGURE.weights, slots, axis=1) * 84)
    for n in range(3):
        primitive["attributes"][f"JOINTS_{n}"] = file.array(slots + n * count, "u1")
        primitive["attributes"][f"WEIGHTS_{n}"] = file.array(shares, "u1", normalized=True)
    first, second = np.array_split(FIGURE.faces, 2)
    other = file.add(
        "meshes", {"primitives": [primitive | {"indices": file.array(second.ravel(), "u2")}]}
    )
    primitive["indices"] = file.array(first.ravel(), "u2")
    file.node(None, mesh=other, skin=file.add("skins", dict(skin)), translation=[5, 5, 5])
    knee = file.named("mixamorig:LeftLeg")
    nodes[file.named("mixamorig:LeftUpLeg")]["children"].remove(knee)
    file.node(file.named("mixamorig:LeftUpLeg"), name="Roll", children=[knee])
    found, found_faces = posed_mesh(file)
    assert len(found_faces) == len(faces)
    assert_allclose(KDTree(found).query(expected)[0], 0, atol=1e-3)


def test_a_mirrored_rig_is_lit_from_outside():
    pictures = []
    for armature in (np.eye(3), np.diag([-1, 1, 1])):
        world = open_floor()
        rw.Replicant(world, avatar=load(to_gltf(FIGURE, armature=armature)))
        pictures.append(rw.Camera(world, (2, 0.3, 1), (0, 0, 1), (40, 40)).render())
    assert_array_equal(pictures[0].segmentation, pictures[1].segmentation)
    assert np.abs(pictures[0].rgb.astype(int) - pictures[1].rgb).mean() < 0.5
