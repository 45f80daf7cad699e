"""Users' textures and normals, from files and arrays to pictures, saves and the physics."""

import gzip
import pickle

import numpy as np
import pytest
import trimesh
from PIL import Image

import rollwalk as rw
from meshes import sheet
from rollwalk.errors import SceneFileError

SQUARE = sheet((-1, -1, 0), (2, 0, 0), (0, 2, 0))
UVS = (SQUARE.vertices[:, :2] * (1, -1) + 1) / 2
PATCHES = np.random.default_rng(0).integers(40, 256, (8, 8, 3), np.uint8)
PICTURE = PATCHES.repeat(8, 0).repeat(8, 1)


def from_above(world, across=0.0):
    camera = rw.Camera(world, (across, -1e-4, 2), (across, 0, 0), (40, 40), 2 * np.arctan(0.5))
    return camera.render().rgb[2::5, 2::5].astype(float)


def patches_in(world, across=0.0):
    """The colours (8, 8, 3) of a square two metres wide, with the light taken out."""
    white = rw.World()
    white.add_mesh(SQUARE.mesh(), motion="static", color=(1, 1, 1))
    return 255 * from_above(world, across) / from_above(white)


def textured_square(picture):
    material = trimesh.visual.material.PBRMaterial(baseColorTexture=Image.fromarray(picture))
    visual = trimesh.visual.TextureVisuals((SQUARE.vertices[:, :2] + 1) / 2, material)
    return trimesh.Trimesh(SQUARE.vertices, SQUARE.faces, visual=visual, process=False)


def test_each_material_of_a_file_keeps_its_texture_in_every_copy(tmp_path):
    other = textured_square(PICTURE[::-1]).apply_translation((3, 0, 0))
    trimesh.Scene([textured_square(PICTURE), other]).export(tmp_path / "a.glb")
    world = rw.World()
    with rw.Recorder(world, tmp_path / "a.mcap"):
        mesh = pickle.loads(pickle.dumps(rw.Mesh.load(tmp_path / "a.glb", up="z")))
        body = world.add_mesh(mesh, motion="static")
        world.step(2)
    world.save(tmp_path / "a.rw")
    recorded = rw.Recording.open(tmp_path / "a.mcap").world_at(2)
    for each in (world, world.clone(), rw.World.load(tmp_path / "a.rw"), recorded):
        assert patches_in(each) == pytest.approx(PATCHES, abs=5)
        assert patches_in(each, 3.0) == pytest.approx(PATCHES[::-1], abs=5)
        assert each.raycast((3, 0, 1), (0, 0, -1)).distance == pytest.approx(1)
    body.color = (0, 1, 0)
    assert np.abs(patches_in(world, 3.0) - (0, 255, 0)).max() < 3


def test_a_mesh_of_arrays_takes_the_bodys_texture_by_its_uvs():
    world = rw.World()
    mesh = rw.Mesh(SQUARE.vertices, SQUARE.faces, uvs=UVS)
    world.add_mesh(mesh, motion="static", texture=rw.Texture(PICTURE), color=(1, 0.5, 1))
    assert patches_in(world) == pytest.approx(PATCHES * (1, 0.5, 1), abs=5)


@pytest.mark.parametrize("suffix", [".glb", ".obj"])
def test_a_files_normals_shade_it_smoothly_and_leave_its_surface_alone(tmp_path, suffix):
    ball = trimesh.creation.icosphere(1)
    steps, places = [], []
    for has_normals in (False, True):
        ball.export(tmp_path / f"a{suffix}", include_normals=has_normals)
        world = rw.World()
        world.add_mesh(tmp_path / f"a{suffix}", motion="static", scale=(1, 1.5, 1))
        frame = rw.Camera(world, (4, 0, 1), (0, 0, 0), (128, 128), 0.25).render()
        steps.append(np.abs(np.diff(frame.rgb.astype(int), axis=0)).max())
        dropped = world.add_sphere(0.1, (0.1, 0.2, 1.7))
        world.step(80)
        places.append(dropped.position)
    assert 2 * steps[1] < steps[0]
    assert places[1] == pytest.approx(places[0], abs=1e-3)


def test_any_size_of_picture_keeps_its_mean_and_its_way_up():
    picture = np.random.default_rng(1).integers(0, 256, (45, 100, 4), np.uint8)
    picture[:20, :, 0] = 255
    pixels = rw.Texture(picture).pixels
    expected = Image.fromarray(picture[..., :3]).resize((3200, 1440), Image.Resampling.NEAREST)
    assert pixels.shape == (32, 128, 3)
    assert pixels == pytest.approx(np.array(expected.reduce((25, 45))), abs=1)


@pytest.mark.parametrize("mode", ["RGB", "RGBA", "P", "CMYK", "I;16"])
def test_a_picture_reads_however_it_was_saved(tmp_path, mode):
    grey = PICTURE[..., 0]
    image = Image.fromarray(grey * np.uint16(257) if mode == "I;16" else grey).convert(mode)
    image.save(path := tmp_path / ("a.tiff" if mode == "CMYK" else "a.png"))
    assert (rw.Texture.load(path).pixels == grey[..., None]).all()


def test_a_picture_is_read_as_any_other_file_is(tmp_path):
    Image.fromarray(PICTURE).save(path := tmp_path / "a.png")
    expected = rw.Texture.load(path).pixels
    path.write_bytes(gzip.compress(path.read_bytes()))
    assert (rw.Texture.load(path).pixels == expected).all()
    path.write_text("version https://git-lfs")
    for source, cause in [(path, "a Git LFS pointer, not a picture"), (tmp_path, "is a folder")]:
        with pytest.raises(SceneFileError, match=cause):
            rw.Texture.load(source)


@pytest.mark.parametrize(
    ("method", "given"),
    [
        ("add_box", [(1, 1, 1)]),
        ("add_sphere", [1]),
        ("add_capsule", [1, 3]),
        ("add_cylinder", [1, 3]),
        ("add_mesh", ["a.obj"]),
        ("add_urdf", ["a.urdf"]),
    ],
)
def test_an_unknown_option_names_the_method_that_was_called(method, given):
    add = getattr(rw.World(), method)
    with pytest.raises(TypeError, match=f"^{method} has no option 'form'. That is a shape's"):
        add(*given, form="soft")
    with pytest.raises(TypeError, match=f"^{method} has no option 'colour'. Did you mean 'color'"):
        add(*given, colour=(1, 0, 0))


def test_bad_input_is_named(tmp_path):
    Image.fromarray(PICTURE).save(tmp_path / "a.png")
    (tmp_path / "a.png").write_bytes((tmp_path / "a.png").read_bytes()[:200])
    with pytest.raises(SceneFileError, match=r"a\.png: the file is damaged"):
        rw.Texture.load(tmp_path / "a.png")
    with pytest.raises(TypeError, match="uint8, not float64"):
        rw.Texture(PICTURE / 255)
    with pytest.raises(ValueError, match=r"uvs of shape \(4, 2\)"):
        rw.Mesh(SQUARE.vertices, SQUARE.faces, uvs=UVS * np.nan)
    world = rw.World()
    with pytest.raises(ValueError, match=r"'planks'.*not 'oak'"):
        world.add_box((1, 1, 1), texture="oak")
    with pytest.raises(ValueError, match=r"texture_size .* not 0"):
        world.add_box((1, 1, 1), texture="wood", texture_size=0)
    assert world.bodies == []
