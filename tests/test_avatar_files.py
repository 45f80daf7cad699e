"""Avatars' files as people save them, and damaged ones."""

import base64
import contextlib
import copy
import gzip
import json
import warnings

import numpy as np
import pytest

import rollwalk as rw
from avatar_files import FINGERS, load, mannequin, to_gltf
from rollwalk import _core
from rollwalk.errors import SceneFileError, SceneWarning
from scenery import open_floor

FIGURE = mannequin(sides=3).without(*FINGERS[2:], skin=False)


def textured():
    file = to_gltf(FIGURE, vrm=1)
    (primitive,) = file.tree["meshes"][0]["primitives"]
    use = file.texture(np.full((2, 2, 4), 200)) | {
        "extensions": {"KHR_texture_transform": {"scale": [1, 2]}}
    }
    material = {"pbrMetallicRoughness": {"baseColorTexture": use}, "alphaMode": "MASK"}
    primitive["material"] = file.add("materials", material)
    primitive["attributes"]["TEXCOORD_0"] = file.array(FIGURE.vertices[:, 1:])
    return file


def as_text(file, uri):
    return json.dumps(
        file.tree | {"buffers": [{"byteLength": len(file.binary), "uri": uri}]}, indent=1
    )


def test_every_container_gives_the_same_avatar(tmp_path):
    file = textured()
    (tmp_path / "my body.bin").write_bytes(file.binary)
    beside = as_text(file, "my%20body.bin")
    inline = as_text(
        file, f"data:application/gltf-buffer;base64,{base64.b64encode(file.binary).decode()}"
    )
    files = {
        "beside.gltf": beside.replace("\n", "\r\n").encode("utf-8-sig"),
        "inline.gltf": inline.encode("utf-16"),
        "points.gltf": json.dumps(json.loads(inline, parse_int=float)).encode(),
        "A.VRM": file.bytes(),
        "packed.glb.gz": gzip.compress(file.bytes()),
    }
    expected = load(file)
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
        assert rw.Avatar.load(tmp_path / name) == expected


def test_a_file_outside_its_folder_is_not_read(tmp_path):
    file = textured()
    (tmp_path / "secret.bin").write_bytes(file.binary)
    (tmp_path / "avatar").mkdir()
    for uri in ("../secret.bin", str(tmp_path / "secret.bin")):
        (tmp_path / "avatar" / "a.gltf").write_text(as_text(file, uri))
        with pytest.raises(SceneFileError, match="not in its folder"):
            rw.Avatar.load(tmp_path / "avatar" / "a.gltf")


def huge(tree):
    tree["accessors"][1] = {"componentType": 5126, "count": 2**40, "type": "VEC3"}


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (
            lambda tree: tree["nodes"][5].update(children=[1]),
            "its own ancestor, or has two parents",
        ),
        (lambda tree: tree["nodes"][5].update(children=[-1]), r"refers to nodes\[-1\]"),
        (lambda tree: tree["nodes"].extend([{}] * 10_000), "the limit is 10,000"),
        (lambda tree: tree["accessors"][1].update(count=10**6), "does not fit"),
        (lambda tree: tree["accessors"][1].update(count=5), "not among its 5 vertices"),
        (huge, "decimate it"),
        (lambda tree: tree["skins"][0].update(joints=[1, 2]), r"joint that skins\[0\] lacks"),
        (lambda tree: tree["nodes"][1].update(scale=[0, 0, 0]), "do not lie as a person's do"),
        (lambda tree: tree.update(extensionsRequired=["KHR_draco_mesh_compression"]), "compressed"),
    ],
)
def test_damage_is_named(damage, words):
    file = textured()
    damage(file.tree)
    with pytest.raises(SceneFileError, match=f"avatar.glb: the file .*{words}"):
        load(file)


def test_what_is_no_avatar_is_refused_before_anything_changes(tmp_path):
    world = open_floor()
    for data, words in (
        (b"", "is empty"),
        (b"hello", "not glTF"),
        (textured().bytes()[:-9], "cut off"),
    ):
        (tmp_path / "a.glb").write_bytes(data)
        with pytest.raises(SceneFileError, match=words):
            rw.Replicant(world, avatar=tmp_path / "a.glb")
    with pytest.raises(FileNotFoundError):
        rw.Replicant(world, avatar=tmp_path / "b.glb")
    with pytest.raises(TypeError, match="expected the path"):
        rw.WheelchairReplicant(world, avatar=3)
    assert not world.replicants


def places_in(value):
    keys = (
        value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    )
    for key in keys:
        yield value, key
        yield from places_in(value[key])


def mutated(file, random):
    """With a value of its description replaced or gone, or with some of its bytes changed."""
    file = copy.deepcopy(file)
    if random.random() < 0.25:
        for place in random.integers(len(file.binary), size=random.integers(1, 30)):
            file.binary[place] = random.integers(256)
        return file
    section = random.choice(list(file.tree))
    places = [(file.tree, section), *places_in(file.tree[section])]
    holder, key = places[random.integers(len(places))]
    odd = [None, -1, 0, 1, 3, 7, 2**31, 10**30, 0.5, 1e300, float("nan"), "x", [], [0], {}, True]
    holder[key] = odd[random.integers(len(odd))]
    if random.random() < 0.15:
        del holder[key]
    return file


def is_usable(file):
    with warnings.catch_warnings(), contextlib.suppress(SceneFileError):
        warnings.simplefilter("ignore", SceneWarning)
        avatar, world = load(file), open_floor()
        walker = rw.Replicant(world, avatar=avatar)
        rw.WheelchairReplicant(world, (0, 3, 0), avatar=avatar).drive(0.5)
        walker.drive(1.0)
        world.step(5)
        rw.Camera(world, (3, 0, 1), (0, 0, 1), (16, 16)).render()
        assert np.isfinite(walker.avatar_mesh()[0]).all()
        return True
    return False


def test_a_mutated_file_is_refused_or_works():
    file, random = textured(), np.random.default_rng(0)
    assert 2 < sum(is_usable(mutated(file, random)) for _ in range(30)) < 28


def forged(block):
    return rw.Avatar._around(_core.make_asset(block), {})


def test_a_forged_avatar_in_a_saved_world_is_refused_or_harmless():
    block, random, refused = load(textured())._to_bytes(), np.random.default_rng(0), 0
    for _ in range(80):
        words = np.frombuffer(block, "<u4").copy()
        words[random.integers(1000)] = random.choice(
            [0, 1, 2**31, 2**32 - 1, 0x7F7F0000, 0x41000000]
        )
        try:
            avatar = forged(words.tobytes())
            world = open_floor()
            walker = rw.Replicant(world, avatar=avatar)
        except ValueError:
            refused += 1
            continue
        world.step(2)
        assert np.isfinite(walker.avatar_mesh()[0]).all()
    assert 15 < refused < 65


def test_a_forged_avatar_cannot_wear_one_skin_a_thousand_times():
    avatar = load(to_gltf(mannequin()))
    notes = _core.avatar_notes(avatar._asset)[1]
    header, _, members = avatar._to_bytes().partition(notes)
    body = notes[-24:-12]  # the last garment is the head's

    def repeated(times):
        longer, counts = notes + times * body, np.frombuffer(header, "<u4").copy()
        counts[counts == len(notes) // 4] = len(longer) // 4
        return forged(counts.tobytes() + longer + members)

    assert repeated(2).height == avatar.height
    with pytest.raises(ValueError, match="too many vertices"):
        repeated(1000)
