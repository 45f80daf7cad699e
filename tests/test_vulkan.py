"""The Vulkan renderer's pixels, against the CPU cameras and against geometry."""

import math
import os
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest
import trimesh
from scipy import ndimage
from scipy.spatial.transform import Rotation

import rollwalk as rw
from avatar_files import load, mannequin, to_gltf
from graphics import ITEM, unavailable, validated
from houses import REAL, REAL_ASSETS, load_quietly, needs_real_houses
from meshes import block, cup, join, two_rooms
from operators import pose
from real_avatars import DATA, needs_data
from rollwalk.teleop import Operator
from rollwalk.vr.offscreen import Eye, Offscreen
from rollwalk.vr.stage import Picture, Placard, Stage

WIDTH, HEIGHT, FOCAL = 240, 200, 130.0
SIDE = 400
ORIGIN = (0, 0, 0, 0, 0, 0, 1)
SKY = (226, 234, 242)


@pytest.fixture(scope="module")
def screen():
    with validated((WIDTH, HEIGHT)) as screen:
        yield screen


def eye_at(at=ORIGIN, left=WIDTH // 2, top=HEIGHT // 2):
    """An eye whose axis is this many pixels from the left and the top of its image."""
    edges = (-left, WIDTH - left, top, top - HEIGHT)
    return Eye(at, *(math.atan(edge / FOCAL) for edge in edges))


def render(screen, picture, left=None, right=None):
    screen.draw(picture, left or eye_at(), right or left or eye_at())
    return screen.read()


def eye_pose(frame):
    right, down, forward = frame.pose[:3, :3].T
    return (*frame.pose[:3, 3], *Rotation.from_matrix(np.c_[forward, -right, -down]).as_quat())


def photograph(world, size=(WIDTH, HEIGHT), **options):
    """The middle of a camera's frame that is large enough to have a headset's detail."""
    frame = rw.Camera(world, size=(SIDE, SIDE), fov=2 * math.atan(SIDE / 2 / FOCAL), **options)
    frame = frame.render()
    middle = tuple(slice((SIDE - side) // 2, (SIDE + side) // 2) for side in size[::-1])
    images = {name: getattr(frame, name)[middle] for name in ("rgb", "segmentation")}
    return SimpleNamespace(pose=frame.pose, **images)


def whole_world(replicant):
    return Stage(Operator(replicant)).picture()._replace(rig=ORIGIN)


def assert_alike(drawn, reference, loosely=False):
    """Outlines may move by a pixel, as round shapes are polygons. Nothing else may differ, but for
    `loosely`: the CPU takes one mipmap where this mixes two, and lights a mesh at its vertices."""
    levels, strays = (5, 0.002) if loosely else (2, 0.0005)
    error = drawn.astype(int) - reference
    close = np.abs(error).max(axis=-1) <= levels
    assert close.mean() > 0.985
    assert abs(error[close].mean()) < 0.35
    low = ndimage.minimum_filter(reference, (3, 3, 1)).astype(int) - 8
    high = ndimage.maximum_filter(reference, (3, 3, 1)).astype(int) + 8
    assert ((drawn < low) | (drawn > high)).any(axis=-1).mean() < strays
    assert len(np.unique(reference.reshape(-1, 3), axis=0)) > 100


def test_users_meshes_are_drawn_as_the_cameras_draw_them(screen):
    world, room = rw.World(), join(two_rooms(cell=1.5).values())
    colors = np.random.default_rng(0).uniform(0.2, 1, room.faces.shape)
    world.add_mesh(room.mesh(colors), motion="static")
    walker = rw.Replicant(world, (-3, 1, 0))
    crate = block((0, 0, 0), (0.4, 0.4, 0.4))
    # Each is new to the renderer. The first fits in its buffer, and the last does not.
    for add in (
        lambda: world.add_mesh(crate.mesh(colors[:12]), (2, 0.5, 0), (0.1, 0, 0.3, 1)),
        lambda: world.add_mesh(crate.mesh(colors[:12]), (2, -0.6, 0), color=(1, 0, 0)),
        lambda: world.add_mesh(cup(0.3, 0.5, 0.05, 40).mesh(), (1, 0, 0), color=(0, 0.5, 1)),
    ):
        body = add()
        frame = photograph(world, position=(3.5, -1, 1.5), look_at=(1, 0, 0.5))
        assert (frame.segmentation == body.id).sum() > 300
        picture = whole_world(walker)
        assert_alike(render(screen, picture, eye_at(eye_pose(frame)))[0], frame.rgb)
    for body in world.bodies:
        world.remove(body)
    crate = None  # only the picture keeps the meshes now
    with validated((WIDTH, HEIGHT)) as other:
        assert_alike(render(other, picture, eye_at(eye_pose(frame)))[0], frame.rgb)


def plaid(seed):
    """A smooth pattern that tells its two sides, and their two directions, apart."""
    u, v = np.meshgrid(np.arange(32) / 32, np.arange(16) / 16)
    waves = [u + 0 * v, v + 0 * u, u + 2 * v + seed / 3]
    pixels = 150 + 90 * np.sin(2 * np.pi * np.stack(waves, axis=-1) + 1)
    return rw.Texture(pixels.astype(np.uint8))


def test_textures_lie_on_every_shape_as_the_cameras_lay_them(screen):
    world, random = rw.World(), np.random.default_rng(1)
    walker = rw.Replicant(world, (-30, 0, 0))
    ball = trimesh.creation.icosphere(1, 0.35)
    round_one = rw.Mesh(ball.vertices, ball.faces, normals=ball.vertices)
    mapped = rw.Mesh(ball.vertices, ball.faces, normals=ball.vertices, uvs=ball.vertices[:, 1:])
    shapes = [
        (world.add_box, [(0.4, 0.5, 0.6)]),
        (world.add_sphere, [0.35]),
        (world.add_capsule, [0.2, 0.8]),
        (world.add_cylinder, [0.25, 0.6]),
        (world.add_mesh, [block((0, 0, 0), (0.4, 0.4, 0.4)).mesh()]),
        (world.add_mesh, [mapped]),
    ]
    world.add_mesh(round_one, (1.6, 0, 0), color=(0.9, 0.7, 0.2))
    for number, (add, size) in enumerate(shapes):
        place = (1.4, math.cos(number), 0.85 * math.sin(number))
        turn = Rotation.random(random_state=random).as_quat()
        add(*size, position=place, rotation=turn, motion="static", texture=plaid(number % 3))
        if number == 2:  # so that the rest come to a renderer that has some
            render(screen, whole_world(walker))
    frame = photograph(world, position=(-0.2, 0, 0), look_at=(1, 0, 0))
    picture = whole_world(walker)
    for body in world.bodies:
        assert (frame.segmentation == body.id).sum() > 500
        world.remove(body)
    shapes = mapped = round_one = size = None  # only the picture keeps them now
    assert_alike(render(screen, picture, eye_at(eye_pose(frame)))[0], frame.rgb, loosely=True)


def test_a_far_texture_fades_to_its_mean_without_shimmering(screen):
    world = rw.World()
    checks = np.indices((64, 64, 3))[:2].sum(axis=0) % 2 * 255
    world.add_box((1, 90, 90), (30, 0, 0), texture=rw.Texture(checks.astype(np.uint8)))
    picture = whole_world(rw.Replicant(world, (-30, 0, 0)))
    frame = photograph(world, position=(0, 0, 0), look_at=(1, 0, 0))
    assert np.abs(render(screen, picture)[0].astype(int) - frame.rgb).max() <= 2


def boxes(*rows):
    """Each row is (position, half extents, colour)."""
    items = np.zeros(len(rows), ITEM)
    items["position"], items["half"], items["color"] = zip(*rows, strict=True)
    items["rotation"], items["mesh"] = (0, 0, 0, 1), -1
    return items


def picture_of(items, **fields):
    return Picture(items.tobytes(), ORIGIN)._replace(**fields)


def centre_of(mask):
    """(x, y) in pixels from the top left corner."""
    return np.array(ndimage.center_of_mass(mask))[::-1] + 0.5


@pytest.fixture(scope="module")
def clutter():
    """Every kind of shape at every attitude, a walker and a chair: (world, picture)."""
    world, random = rw.scenes.room(7.0, 6.0), np.random.default_rng(3)
    rw.WheelchairReplicant(world, (1.5, 1.0, 0), heading=2.0)
    rw.Replicant(world, (1.5, -1.0, 0), heading=3.0)
    watcher = rw.Replicant(world, (-30, 0, 0))
    for rotation in Rotation.random(12, random).as_quat():
        for add, size in (
            (world.add_box, [random.uniform(0.05, 0.4, 3)]),
            (world.add_sphere, [random.uniform(0.02, 0.2)]),
            (world.add_capsule, [random.uniform(0.02, 0.1), 0.5]),
            (world.add_cylinder, [random.uniform(0.02, 0.2), 0.3]),
        ):
            place = random.uniform((-3, -2.5, 0.2), (3, 2.5, 2.2))
            add(*size, position=place, rotation=rotation, color=random.random(3))
    return world, whole_world(watcher)


@pytest.mark.parametrize("seed", range(4))
def test_leaning_frusta_show_their_part_of_a_wider_cpu_camera(screen, clutter, seed):
    world, picture = clutter
    random = np.random.default_rng(seed)
    position = random.uniform((-2, -2, 0.5), (0, 2, 2))
    frame = photograph(world, (400, 400), position=position, look_at=(1.5, 0, 0.8))
    axes = random.integers(45, 195, (2, 2))
    eyes = [eye_at(eye_pose(frame), left, top) for left, top in axes]
    for drawn, (left, top) in zip(render(screen, picture, *eyes), axes, strict=True):
        assert_alike(drawn, frame.rgb[200 - top :, 200 - left :][:HEIGHT, :WIDTH], loosely=True)


def look_down_at_oneself(screen, world, kind):
    body = kind(world, *world.start)
    body.set_targets(left_hand=(0.4, 0.12, 1.1), right_hand=(0.35, -0.12, 1.15))
    world.step(80)
    mount = {"parent": body, "part": rw.BodyPart.head}
    frame = photograph(world, position=(0.09, 0, 0.07), look_at=(1, 0.1, -1), **mount)
    assert 0.03 < (frame.segmentation == body.id).mean() < 0.5
    assert_alike(
        render(screen, whole_world(body), eye_at(eye_pose(frame)))[0], frame.rgb, loosely=True
    )


@pytest.mark.parametrize("kind", [rw.WheelchairReplicant, rw.Replicant])
def test_an_operator_sees_what_the_camera_on_their_head_does(screen, kind):
    look_down_at_oneself(screen, rw.scenes.flat(), kind)


@pytest.mark.parametrize("real", [None, pytest.param("CesiumMan.glb", marks=needs_data)])
def test_avatars_are_posed_as_the_cameras_pose_them_and_outlast_their_wearers(screen, real):
    world = rw.World()
    avatar = rw.Avatar.load(DATA / "avatars" / real) if real else load(to_gltf(mannequin(), roll=1))
    operator = rw.Replicant(world, avatar=avatar)
    other = rw.WheelchairReplicant(world, (1.1, 0, 0), 2.8, avatar=avatar)
    operator.set_targets(right_hand=(0.35, -0.15, 0.75 * operator.height))
    world.step(60)
    mount = {"parent": operator, "part": rw.BodyPart.head}
    frame = photograph(world, position=(0.09, 0, 0.07), look_at=(1, 0, -0.7), **mount)
    assert all((frame.segmentation == each.id).sum() > 300 for each in (operator, other))
    picture = whole_world(operator)
    world = avatar = operator = other = mount = None
    drawn = render(screen, picture, eye_at(eye_pose(frame)))[0].astype(int)
    assert ((np.abs(drawn - SKY).max(axis=-1) > 1) != (frame.segmentation > 0)).mean() < 0.001
    # On meshes this coarse, lighting each pixel and lighting each vertex differ.
    assert (np.abs(drawn - frame.rgb).max(axis=-1) <= 20).mean() > 0.995


@needs_real_houses
def test_in_a_real_house_too(screen):
    world = load_quietly(REAL / "house_1.json", REAL_ASSETS)
    look_down_at_oneself(screen, world, rw.WheelchairReplicant)


def test_a_point_lands_where_each_eye_of_a_moved_and_scaled_play_area_projects_it(screen):
    rig, scale = pose((900, -700, 3), 2.0, 0.1, -0.05), 1.25
    eyes = [pose((0, 0.032 * side, 1.2), 0.3, -0.2, 0.6) for side in (1, -1)]
    point = np.array([0.5, 0.2, 1.15])
    in_world = rig[:3] + scale * Rotation.from_quat(rig[3:]).apply(point)
    items = boxes((in_world, (0.03,) * 3, (255, 0, 0)))
    items["kind"] = 1
    drawn = render(screen, picture_of(items, rig=rig, scale=scale), *map(eye_at, eyes))
    centres = [centre_of(image[..., 1] < 100) for image in drawn]
    for eye, centre in zip(eyes, centres, strict=True):
        ahead, left, up = Rotation.from_quat(eye[3:]).inv().apply(point - eye[:3])
        expected = (WIDTH / 2 - FOCAL * left / ahead, HEIGHT / 2 - FOCAL * up / ahead)
        assert centre == pytest.approx(expected, abs=0.35)
    assert centres[0][0] > centres[1][0] + 10


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("distance", [0.05, 3.0, 300.0])
def test_depth_parts_surfaces_that_are_a_hundred_thousandth_of_their_distance_apart(
    screen, distance, order
):
    half = np.array([0.25, 2, 2]) * distance
    front = ((1.25 * distance, 0, 0), half, (255, 0, 0))
    back = ((1.25001 * distance, 0, 0), half, (0, 255, 0))
    assert (render(screen, picture_of(boxes(front, back)[::order]))[..., 1] <= 1).all()


@pytest.mark.parametrize("most", [1, 3, 4, 64])
def test_edges_are_mixed_in_linear_light_from_as_many_samples_as_the_device_has(most):
    # A black box whose edge runs down the middle of the fifth column.
    picture = picture_of(boxes(((1.5, 1 - 0.125, 0), (0.5, 1, 9), (0, 0, 0))))
    eye = Eye(ORIGIN, *np.array([-1, 1, 1, -1]) * math.pi / 4)
    with validated((8, 8), most) as screen:
        row = render(screen, picture, eye)[0, 4, :, 0]
    assert min(most, 4) // 4 * 4 <= screen.samples <= most
    assert (row[3], row[5]) == pytest.approx((0, SKY[0]), abs=1)
    # Half of the sky's light is 166 in sRGB, where half of its number would be 113.
    assert row[4] == pytest.approx(166, abs=2) if screen.samples > 1 else row[4] in row[[3, 5]]


@pytest.mark.parametrize("fade", [0.0, 0.25, 0.5, 1.0])
def test_a_fade_dims_evenly_to_black(screen, fade):
    drawn = render(screen, Picture(b"", ORIGIN, fade=fade))
    assert np.abs(drawn - np.multiply(SKY, 1 - fade)).max() <= (1 if fade in (0, 1) else 3)


def test_the_vignette_is_a_ring_about_each_eyes_axis(screen):
    eyes = eye_at(left=150), eye_at(left=90, top=110)
    weak, strong = (render(screen, Picture(b"", ORIGIN, vignette=v), *eyes) for v in (0.5, 1.0))
    assert weak.mean() > strong.mean() + 50
    for image, axis in zip(strong[..., 0], [(150, 100), (90, 110)], strict=True):
        assert centre_of(image > 113) == pytest.approx(axis, abs=0.5)
        assert image[axis[::-1]] == pytest.approx(SKY[0], abs=1)
        assert image[0, 0] == 0


def placard(pixels, breadth=1.0):
    return Placard(pixels.tobytes(), pixels.shape[1::-1], pose((1, 0, 0)), breadth)


def test_the_panel_is_upright_and_true_in_colour_over_a_wall_and_a_fade(screen):
    wall = boxes(((0.6, 0, 0), (0.1, 5, 5), (0, 255, 0)))
    random = np.random.default_rng(0)
    for height, width in [(40, 60), (40, 60), (50, 30), (2, 2)]:
        pixels = random.integers(0, 256, (height, width, 4), np.uint8)
        pixels[..., 3] = 255
        panel = placard(pixels, width / FOCAL)
        picture = picture_of(wall, panel=panel, fade=1.0, scale=0.8, rig=pose((0, 0.1, 0), 0.2))
        top, left = (HEIGHT - height) // 2, (WIDTH - width) // 2
        expected = np.zeros((HEIGHT, WIDTH, 3), int)
        expected[top:-top, left:-left] = pixels[..., :3]
        assert np.abs(render(screen, picture) - expected).max() <= 3
    assert not render(screen, picture._replace(panel=None)).any()


def test_a_far_panel_is_averaged_and_a_clear_one_lets_the_scene_through(screen):
    stripes = np.full((256, 256, 4), 255, np.uint8)
    stripes[:, ::2, :3] = 0
    stripes[128:, :, 3] = 0
    drawn = render(screen, Picture(b"", ORIGIN, panel=placard(stripes, 0.37)))[0].astype(int)
    assert np.abs(drawn[85:95, 105:135] - 188).max() <= 3
    assert np.abs(drawn[105:] - SKY).max() <= 1


def test_frames_in_flight_do_not_disturb_one_another(screen, clutter):
    eye = eye_at(pose((-2, 0, 1.2)))
    expected = render(screen, clutter[1], eye)
    for count in (1, 3000, 0, 50, 7000):
        crowd = np.repeat(boxes(((1, 0, 1), (0.01,) * 3, (9, 9, 9))), count)
        screen.draw(picture_of(crowd), eye, eye)
    assert (render(screen, clutter[1], eye) == expected).all()


@pytest.mark.parametrize(
    ("field", "value"),
    [
        *[("half", value) for value in (0, -1, math.nan, math.inf)],
        *[("position", value) for value in (math.nan, math.inf)],
        ("rotation", math.nan),
        *[(field, value) for field in ("kind", "mesh", "texture") for value in (-2, 99)],
    ],
)
def test_an_item_that_makes_no_sense_is_passed_over(screen, field, value):
    items = boxes(((2, 0, 0), (1, 1, 1), (0, 0, 0)))
    items[field] = value
    assert np.abs(render(screen, picture_of(items)).astype(int) - SKY).max() <= 1


DOT = Placard(bytes(4), (1, 1), ORIGIN, 1.0)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"items": b"abc"}, "whole records"),
        ({"rig": (math.nan, *ORIGIN[1:])}, "position"),
        ({"rig": (0, 0, 0)}, "rotation"),
        ({"scale": 0}, "scale"),
        ({"fade": 1.5}, "fade"),
        ({"vignette": math.nan}, "vignette"),
        ({"panel": DOT._replace(size=(2, 2))}, "4 bytes for each"),
        ({"panel": DOT._replace(size=(-1, -1))}, "pixels a side"),
        ({"panel": DOT._replace(size=(4096, 1), rgba=bytes(4 * 4096))}, "pixels a side"),
        ({"panel": DOT._replace(breadth=-1)}, "breadth"),
    ],
)
def test_a_bad_picture_is_refused(screen, change, words):
    with pytest.raises(ValueError, match=words):
        render(screen, Picture(b"", ORIGIN)._replace(**change))


def test_other_mistakes_are_refused(screen):
    empty = Picture(b"", ORIGIN)
    for eye in (Eye(ORIGIN, -45, 45), Eye(ORIGIN, 0.5, -0.5), Eye(ORIGIN, up=math.nan)):
        with pytest.raises(ValueError, match="radians"):
            render(screen, empty, eye)
    with pytest.raises(TypeError, match="must be a Picture"):
        render(screen, list(empty))
    for options, words in [({"size": (0, 4)}, "size"), ({"samples": 0}, "samples")]:
        with pytest.raises(ValueError, match=words):
            Offscreen(**options)
    with Offscreen((4, 4)) as other, pytest.raises(ValueError, match="nothing has been drawn"):
        other.read()
    with pytest.raises(ValueError, match="closed"):
        render(other, empty)


@pytest.mark.usefixtures("screen")
def test_a_machine_with_no_driver_is_told_what_to_install(tmp_path):
    nothing = dict.fromkeys(["VK_ICD_FILENAMES", "VK_DRIVER_FILES"], str(tmp_path / "none.json"))
    program = [sys.executable, "-c", "from rollwalk.vr.offscreen import *; Offscreen()"]
    result = subprocess.run(program, env=os.environ | nothing, capture_output=True, text=True)
    assert "rollwalk.Error" in result.stderr
    assert "mesa-vulkan-drivers" in result.stderr


@pytest.mark.usefixtures("screen")
def test_calls_are_few_and_each_may_fail(tmp_path, monkeypatch):
    from build_support.core import Core

    monkeypatch.delenv("LD_PRELOAD", raising=False)
    core = Core(sanitize=os.environ.get("ROLLWALK_SANITIZE") == "1", strict=True)
    if isinstance(core.vr_kit, str):
        unavailable(core.vr_kit)
    core.build_vr_program(core.root / "tests/native/vr/test_vulkan_calls.c", tmp_path / "calls")
    result = subprocess.run([tmp_path / "calls"], capture_output=True, text=True, timeout=300)
    assert result.returncode == 0, result.stdout + result.stderr
