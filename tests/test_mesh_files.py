"""Reading meshes, what the cameras show of them, and how they are stored."""

import gzip
import json
import pickle
import struct
import sys
from pathlib import Path

import numpy as np
import pytest
import trimesh
from PIL import Image

import rollwalk as rw
from meshes import block, cup, join, pybullet_data, sheet, two_rooms, write_gltf, write_obj
from rollwalk import _core
from rollwalk.scenes import SceneFileError, SceneWarning
from rollwalk.storage import tables
from scenery import succeed

BRICK = block((0, 0, 0), (0.1, 0.2, 0.3))
SQUARE = sheet((-1, -1, 0), (2, 0, 0), (0, 2, 0))
QUARTERS = np.array([[(255, 0, 0), (0, 255, 0)], [(0, 0, 255), (255, 255, 0)]], np.uint8)
AVATAR = Path("/work/shared/data/avatars/CesiumMan.glb")


def as_trimesh(part, **options):
    return trimesh.Trimesh(part.vertices, part.faces, process=False, **options)


def from_above(source, **options):
    """The colours (2, 2, 3) of a square's quarters, with +Y at the top, as shares of white's."""
    images = []
    for each, extra in ((source, options), (SQUARE.mesh(), {"color": (1, 1, 1)})):
        world = rw.World()
        world.add_mesh(each, motion="static", **extra)
        camera = rw.Camera(world, (0, -1e-4, 2), (0, 0, 0), (40, 40), 2 * np.arctan(0.5))
        images.append(camera.render().rgb[10::20, 10::20].astype(float))
    return 255 * images[0] / images[1]


@pytest.mark.parametrize("name", ["a.obj", "a.stl", "a.ply", "a.dae", "a.glb", "a.gltf", "A.STL"])
def test_each_format_has_its_size_and_its_up_axis(tmp_path, name):
    as_trimesh(BRICK).export(tmp_path / name)
    world = rw.World()
    body = world.add_mesh(tmp_path / name, (1, 0, 0))
    wanted = [(1, -0.3, 0), (1.1, 0, 0.2)] if "gl" in name else [(1, 0, 0), (1.1, 0.2, 0.3)]
    assert body.bounds == pytest.approx(np.array(wanted), abs=1e-6)
    assert body.name == name[0]
    mesh = rw.Mesh.load(tmp_path / name, scale=(10, -1, 2), up="z")
    assert mesh.bounds == pytest.approx(np.array([(0, -0.2, 0), (1, 0, 0.6)]), abs=1e-6)


@pytest.mark.parametrize("suffix", [".obj", ".stl", ".gltf"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gzip"])
def test_text_reads_however_it_was_saved(tmp_path, suffix, encoding):
    path = tmp_path / f"a{suffix}"
    as_trimesh(BRICK).export(path, "stl_ascii" if suffix == ".stl" else None)
    wanted, text = rw.Mesh.load(path), path.read_text().replace("\n", " \r\n\t")
    path.write_bytes(gzip.compress(text.encode()) if encoding == "gzip" else text.encode(encoding))
    mesh = rw.Mesh.load(path)
    assert np.array_equal(mesh.vertices[mesh.faces], wanted.vertices[wanted.faces])


@pytest.mark.parametrize("suffix", [".obj", ".glb"])
def test_a_texture_is_sampled_the_right_way_up(tmp_path, suffix):
    image = Image.fromarray(QUARTERS).resize((32, 32), Image.Resampling.NEAREST)
    material = trimesh.visual.material.SimpleMaterial(image, diffuse=(255, 255, 255))
    visual = trimesh.visual.TextureVisuals((SQUARE.vertices[:, :2] + 1) / 2, material)
    as_trimesh(SQUARE, visual=visual).export(tmp_path / f"a{suffix}")
    assert from_above(tmp_path / f"a{suffix}", up="z") == pytest.approx(QUARTERS, abs=3)


def test_vertex_face_and_material_colours_are_shown(tmp_path):
    shades = np.where(SQUARE.vertices[:, :1] > 0, (255, 0, 0), (0, 0, 0))
    assert from_above(as_trimesh(SQUARE, vertex_colors=shades))[0, :, 0] == pytest.approx(
        (67, 194), abs=6
    )
    two = as_trimesh(SQUARE, face_colors=[(255, 0, 0), (0, 0, 255)])
    assert from_above(two)[[1, 0], [1, 0]] == pytest.approx(
        np.array([(255, 0, 0), (0, 0, 255)]), abs=2
    )
    assert from_above(two, color=(0, 1, 0))[1, 1] == pytest.approx((0, 255, 0), abs=2)
    path = write_obj(tmp_path / "a.obj", SQUARE, "mtllib a.mtl\nusemtl teal\n")
    with pytest.warns(SceneWarning, match=r"'a\.mtl', which is missing"):
        assert from_above(path)[0, 0] == pytest.approx((184, 173, 158), abs=2)
    (tmp_path / "a.mtl").write_text("newmtl teal\nKd 0 0.6 0.4\n")
    assert from_above(path)[0, 0] == pytest.approx((0, 153, 102), abs=2)
    # glTF's are in linear light.
    grey = trimesh.visual.material.PBRMaterial(baseColorFactor=(0.2, 0.2, 0.2, 1.0))
    as_trimesh(SQUARE, visual=trimesh.visual.TextureVisuals(material=grey)).export(
        tmp_path / "a.glb"
    )
    assert from_above(tmp_path / "a.glb", up="z")[0, 0] == pytest.approx((124,) * 3, abs=2)


@pytest.mark.parametrize("cutaway", [None, 1.2])
def test_cameras_see_what_rays_hit(cutaway):
    room = join(two_rooms(cell=0.15).values()).roughened(0.003)
    world = rw.World()
    colors = np.random.default_rng(0).random(room.faces.shape)
    world.add_mesh(room.mesh(colors), (0, 0, 0.1), rw.rotations.from_heading(0.3), motion="static")
    eye = np.array([-3.0, 0.2, 1.5 if cutaway is None else 6.0])
    options = {} if cutaway is None else {"cutaway": cutaway}
    frame = rw.Camera(world, eye, (2, 0, 0.5), (32, 24), **options).render()
    misses = 0
    for (row, column), depth in np.ndenumerate(frame.depth):
        ray = frame.pose[:3, :3] @ np.linalg.solve(frame.intrinsics, (column, row, 1))
        skipped = 0 if cutaway is None else (cutaway - eye[2]) / ray[2]
        hit = world.raycast(eye + skipped * ray, ray) if skipped >= 0 else None
        wanted = 0 if hit is None else skipped + hit.distance / np.linalg.norm(ray)
        misses += abs(depth - wanted) > 1e-3
    assert misses <= 2
    assert (frame.depth > 0).mean() > 0.2


def gltf_with(tmp_path, change):
    path = write_gltf(tmp_path / "a.gltf", {"a": BRICK})
    tree = json.loads(path.read_text())
    change(tree)
    path.write_text(json.dumps(tree))
    return path


def test_a_bad_file_says_why(tmp_path):
    def file(name, data):
        (tmp_path / name).write_bytes(data)
        return tmp_path / name

    def refused(path, words, **options):
        with pytest.raises(SceneFileError, match=words) as caught:
            world.add_mesh(path, **options)
        assert str(path) in str(caught.value)

    world = rw.World()
    refused(file("a.obj", b" \n"), "is empty")
    refused(file("a.obj", b"v 0 0 0\nv 1 0 0\n"), "empty mesh")
    refused(file("a.obj", b"v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3\n"), "no triangles with any area")
    refused(file("a.obj", b"v 0 0 0\nv 1 0 0\nv 0 nan 0\nf 1 2 3\n"), "not finite")
    refused(file("a.obj", b"v 0 0 0\nf 1 2 3\n"), "damaged")
    refused(file("a.obj", b"version https://git-lfs.github.com"), "Git LFS pointer")
    refused(file("a.fbx", b"; FBX"), r"must end in \.glb")
    refused(file("a.stl", as_trimesh(BRICK).export(file_type="stl")[:-9]), "cut off")
    refused(file("a.glb", as_trimesh(BRICK).export(file_type="glb")[:-9]), "cut off")
    refused(
        write_obj(tmp_path / "mm.obj", cup(45, 100, 5)), r"100 m across.*millimetres.*scale=0\.001"
    )
    refused(file("a.ply", b"ply\nformat ascii 1.0\nelement face 6000000\n"), "6,000,000 triangles")
    for change, words in [
        (lambda tree: tree["buffers"][0].update(uri="gone.bin"), "'gone.bin', which is missing"),
        (lambda tree: tree.update(extensionsRequired=["KHR_draco_mesh_compression"]), "draco"),
        (lambda tree: tree["accessors"][0].update(count=3 * 10**9), "limit is 5,000,000"),
    ]:
        refused(gltf_with(tmp_path, change), words)
    with (tmp_path / "vast.stl").open("wb") as vast:
        vast.truncate(2**30)
    refused(tmp_path / "vast.stl", "limit of 512 MiB")
    with pytest.raises(FileNotFoundError, match=r"absent\.glb"):
        world.add_mesh(tmp_path / "absent.glb")
    with pytest.raises(ValueError, match="scale must be"):
        world.add_mesh(tmp_path / "mm.obj", scale=0)
    with pytest.raises(ValueError, match="not among its 3 vertices"):
        rw.Mesh(np.eye(3), [(0, 1, 3)])
    assert not world.bodies
    assert world.add_mesh(tmp_path / "mm.obj", scale=1).bounds[1, 2] == pytest.approx(100)


def test_a_missing_library_names_the_extra(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "trimesh", None)
    with pytest.raises(rw.Error, match="`meshes` extra"):
        rw.Mesh.load(write_obj(tmp_path / "a.obj", BRICK))


def test_a_decomposed_mug_holds_a_ball_and_is_worked_out_once(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setenv("OMP_NUM_THREADS", "1")  # idle threads would spin beside other tests
    world = rw.scenes.room(4, 4)
    world.add_box((0.4, 0.8, 0.75), (0.55, 0, 0.375), motion="static")
    shape = cup(wall=0.012, segments=4)
    mug = world.add_mesh(shape.mesh(), (0.45, -0.2, 0.75), collision="decompose", mass=0.3)
    wrapped = world.add_mesh(shape.mesh(), (0.45, 0.2, 0.75), mass=0.3)
    balls = [world.add_sphere(0.012, (0.45, y, 1.1), mass=0.02) for y in (-0.2, 0.2)]
    world.step(200)
    assert (balls[0].inside, balls[1].inside) == (mug, None)
    assert balls[0].position[2] < 0.79 < 0.85 < balls[1].position[2]
    assert mug.position == pytest.approx(wrapped.position - (0, 0.4, 0), abs=0.002)
    walker = rw.Replicant(world)
    succeed(lambda: walker.pick_up(mug))
    succeed(lambda: walker.move_by(-1.0))
    assert balls[0].inside == mug

    monkeypatch.setitem(sys.modules, "coacd", None)
    larger = rw.Mesh(2 * shape.vertices, shape.faces)
    world.add_mesh(larger, (1, 1, 1), collision="decompose")
    assert world.raycast((1, 1, 1.5), (0, 0, -1)).distance > 0.45
    (kept,) = tmp_path.glob("rollwalk/hulls/*")
    kept.write_bytes(kept.read_bytes()[:100])
    with pytest.raises(rw.Error, match="needs coacd"):
        world.add_mesh(shape.mesh(), collision="decompose")


def test_a_mesh_is_stored_once_and_never_in_a_snapshot(tmp_path):
    meshes = [
        sheet((0, 0, 0), (1, 0, 0), (0, 1, 0), 0.02).roughened(0.004, seed).mesh()
        for seed in (0, 1)
    ]
    world = rw.World()
    world.add_mesh(meshes[0], motion="static")
    one = len(pickle.dumps(world))
    world.add_mesh(pickle.loads(pickle.dumps(meshes[0])), (1, 0, 0), motion="static")
    world.add_mesh(cup().mesh(), (0.5, 0.5, 0.1), (0.3, 0, 0, 1))
    assert len(pickle.dumps(world)) < 1.1 * one
    assert len(world.snapshot()) < 1000 < 30_000 < one
    with rw.Recorder(world, tmp_path / "a.mcap"):
        for _ in range(3):
            added = world.add_mesh(meshes[1], (0, 0, -1), motion="static")
            world.step(210)
            world.remove(added)
    assert len(pickle.dumps(world)) < 1.1 * one
    recording = rw.Recording.open(tmp_path / "a.mcap")
    assert recording.verify()
    assert len(recording._file.assets) == 1
    assert max(len(it.data) for it in recording._file.entries() if it.topic == "world") < 5000
    assert len(recording.world_at(620).bodies) == 4
    other = rw.World()
    other.add_mesh(meshes[1], motion="static")
    with pytest.raises(rw.StateError):
        other.restore(recording.world_at(0).snapshot())


def test_a_damaged_mesh_is_refused_on_loading():
    world = rw.World()
    world.add_mesh(BRICK.mesh())
    stored = tables.unpack(world._core.store(), tables.current_layouts())
    data = stored["asset_bytes"].tobytes()
    for place in range(0, len(data), 4):
        damaged = data[:place] + struct.pack("<I", 0x7FC00001) + data[place + 4 :]
        with pytest.raises(rw.StateError):
            _core.load_world(tables.pack(stored | {"asset_bytes": np.frombuffer(damaged, "u1")}))
    with pytest.raises(rw.StateError, match="mesh is missing"):
        _core.load_world(tables.pack({k: v for k, v in stored.items() if "asset" not in k}))


@pytest.mark.parametrize(
    ("name", "scale"),
    [("duck.obj", 0.1), ("duck.dae", None), ("l_finger.stl", None), ("bunny.obj", 0.2)],
)
def test_pybullets_meshes_come_to_rest_on_the_floor(name, scale):
    world = rw.scenes.room(6, 6)
    body = world.add_mesh(pybullet_data() / name, (0, 0, 0.3), scale=scale)
    world.step(800)
    assert body.asleep
    assert body.bounds[0, 2] == pytest.approx(0, abs=0.01 * np.ptp(body.bounds, axis=0).max())


@pytest.mark.skipif(not AVATAR.exists(), reason="the real avatars are not here")
def test_a_real_glb_stands_up_in_its_colours():
    world = rw.World()
    body = world.add_mesh(AVATAR, motion="static")
    assert np.ptp(body.bounds, axis=0).argmax() == 2
    frame = rw.Camera(world, (0, -2, 1), (0, 0, 0.8)).render()
    assert np.ptp(frame.rgb[frame.segmentation == body.id].astype(int), axis=1).max() > 60
