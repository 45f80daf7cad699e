"""Textures, normals, parts, lights and high quality, against references worked out in NumPy."""

import itertools
import math
import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image
from scipy import ndimage

import ray_casting
import rollwalk as rw

WHITE, GREY = (1, 1, 1), (0.6, 0.6, 0.6)
TILT = tuple(rw.rotations.from_axis_angle((0.6, 0.8, 0), 0.7))
SHAPES = [
    rw.Box((0.5, 0.4, 0.3), position=(0, -0.9, 0.7), rotation=TILT),
    rw.Sphere(0.25, position=(0, -0.2, 0.6)),
    rw.Capsule(0.15, 0.7, position=(0, 0.4, 0.7), rotation=TILT),
    rw.Cylinder(0.2, 0.4, position=(0, 1.0, 0.7), rotation=TILT),
]
FLAT_LIGHT = rw.Lighting(sun=None, ambient=0.7, ambient_color=WHITE)  # 0.7 on a floor
NOISE = np.random.default_rng(0).integers(0, 256, (16, 32, 3), np.uint8)
# Those that lie between white and one colour are sampled in a way of their own.
PICTURES = {
    "colours": NOISE,
    "greys": NOISE[..., :1].repeat(3, axis=2),
    "browns": (255 - NOISE[..., :1] * (0.2, 0.3, 0.4)).round().astype(np.uint8),
    "one row": NOISE[:1, :, :1].repeat(3, axis=2),
}


def floor(color=GREY, **options):
    world = rw.World()
    world.add_box((200, 200, 0.2), (0, 0, -0.1), motion="static", color=color, **options)
    return world


def still_life(**options):
    world = floor()
    world.add_compound(SHAPES, motion="static", color=GREY)
    return rw.Camera(world, (-2.2, 0.3, 2.4), (0, 0, 0.3), (131, 101), **options)


def light_on(frame):
    """What falls on grey surfaces, by the documented rule that light is a value's square."""
    return (frame.rgb / 153.0) ** 2


def smooth_ball(normals=True):
    up, round = np.meshgrid(np.linspace(-1.5, 1.5, 13), np.linspace(0, math.tau, 25), indexing="ij")
    points = np.stack([np.cos(up) * np.cos(round), np.cos(up) * np.sin(round), np.sin(up)], -1)
    corners = (25 * np.arange(12)[:, None] + np.arange(24)).reshape(-1, 1)
    triangles = np.r_[corners + (0, 1, 26), corners + (0, 26, 25)]
    points = points.reshape(-1, 3)
    return rw.Mesh(points, triangles, normals=points if normals else None)


@pytest.fixture(scope="module")
def flat():
    world = rw.scenes.flat()
    rw.WheelchairReplicant(world, *world.start)
    world.add_box((0.4, 0.4, 0.4), np.add(world.start[0], (1, 1, 0.2)), texture=rw.Texture(NOISE))
    return world


@pytest.mark.parametrize("kind", ["box", "flat mesh", "mesh with uvs"])
def test_texels_are_where_the_mapping_says(kind):
    texture, corners = rw.Texture(NOISE), np.array([(-9, -9, 0), (9, -9, 0), (9, 9, 0), (-9, 9, 0)])
    world = floor(WHITE, texture=texture, texture_size=2) if kind == "box" else rw.World()
    uvs = corners[:, ::-1][:, 1:] / 3 if kind == "mesh with uvs" else None
    if kind != "box":
        mesh = rw.Mesh(corners, [(0, 1, 2), (0, 2, 3)], uvs=uvs)
        world.add_mesh(mesh, motion="static", color=WHITE, texture=texture, texture_size=2)
    frame = rw.Camera(world, (-0.7, -0.4, 1.5), (0, 0, 0), (93, 70), lighting=FLAT_LIGHT).render()
    x, y, _ = np.moveaxis(frame.points(), -1, 0)
    expected = ray_casting.bilinear(NOISE, *((x / 2, y / 2) if uvs is None else (y / 3, x / 3)))
    assert_allclose(frame.rgb, expected * math.sqrt(0.7), atol=7)  # a 64th of a texel, each way


@pytest.mark.parametrize("kind", PICTURES)
@pytest.mark.parametrize(("color", "x"), [(WHITE, 0), ((0.9, 0.3, 0.6), -90)])
def test_the_quickest_frames_have_the_same_texels(kind, color, x):
    world = floor(color, texture=rw.Texture(PICTURES[kind]), texture_size=2)
    camera, plain = (
        rw.Camera(it, (x - 0.7, -0.4, 1.5), (x, 0, 0), (93, 70)) for it in (world, floor(color))
    )
    u, v, _ = np.moveaxis(plain.render().points() / 2, -1, 0)
    expected = ray_casting.bilinear(PICTURES[kind], u, v) * plain.render().rgb / 255
    for path in rw.SIMD_PATHS:
        assert_allclose(camera.render(path).rgb, expected, atol=7)
        assert_array_equal(camera.render(path).rgb, camera.render().rgb)
    assert np.abs(camera.render().rgb - expected).mean() < 1


def test_a_large_picture_is_right_in_its_large_levels_and_its_small_ones():
    v, u = np.mgrid[:512, :1024] + 0.5
    waves = np.stack([u / 1024, v / 512, u / 1024 + v / 512], axis=-1)
    picture = (128 + 100 * np.sin(math.tau * waves)).astype(np.uint8)
    camera, plain = (
        rw.Camera(it, (0, 0, 0.15), (0.15, 0.1, 0), (96, 96))
        for it in (floor(WHITE, texture=rw.Texture(picture), texture_size=2), floor(WHITE))
    )
    u, v, _ = np.moveaxis(plain.render().points() / 2, -1, 0)
    expected = ray_casting.bilinear(picture, u, v) * plain.render().rgb / 255
    for path in rw.SIMD_PATHS:
        assert_allclose(camera.render(path).rgb, expected, atol=4)


@pytest.mark.parametrize("finish", ["planks", "tile", "carpet", "wood", "fabric", "stone"])
def test_a_finish_is_the_same_in_the_quickest_frames_and_in_lit_ones(finish):
    def pattern(**options):
        camera = rw.Camera(floor(texture=finish), (0, 0, 0.25), (0, 0, 0), (45, 37), **options)
        textured, camera.textures = camera.render().rgb, False
        return textured / camera.render().rgb

    assert pattern().std() > 0.004
    assert_allclose(pattern(), pattern(lighting=FLAT_LIGHT), atol=0.03)


def test_a_frame_is_never_drawn_over_what_is_left_of_an_earlier_one():
    camera, kept = still_life(), []
    for keep in [lambda it: it, lambda it: it[5:9].T, memoryview, np.ravel] * 4:
        camera.fov -= 0.01
        frame = camera.render(normals=True, parts=True)
        images = frame.rgb, frame.depth, frame.segmentation, frame.normals, frame.parts
        kept += [(keep(image), np.array(keep(image))) for image in images]
    for image, copy in kept:
        assert_array_equal(image, copy)


@pytest.mark.parametrize("options", [{}, {"lighting": FLAT_LIGHT}, {"quality": "high"}])
def test_a_fine_pattern_does_not_shimmer_at_a_grazing_angle(options):
    checks = np.repeat((np.indices((64, 64)).sum(axis=0) % 2 * 255)[..., None], 3, axis=2)
    world = floor(WHITE, texture=rw.Texture(checks.astype(np.uint8)), texture_size=0.3)
    first, second = (
        rw.Camera(world, (x, 0, 0.5), (x + 9, 1, 0), (64, 64), **options).render()
        for x in (0, 0.013)
    )
    assert first.rgb[40:].min() > 100  # the light of black and white, averaged
    assert np.abs(first.rgb.astype(int) - second.rgb)[32:].max() <= 2


def test_without_textures_a_surface_has_their_mean():
    camera = rw.Camera(floor(texture="planks"), (0, 0, 1), (1, 0, 0), (64, 64), textures=False)
    plain = rw.Camera(floor(), (0, 0, 1), (1, 0, 0), (64, 64)).render().rgb
    assert_array_equal(camera.render().rgb, plain)
    camera.textures = True
    assert 1 < np.abs(camera.render().rgb.astype(int) - plain).mean() < 20


def test_normals_are_the_slopes_of_the_shapes():
    camera = still_life()
    frame = camera.render(normals=True)
    seen = frame.segmentation == 2
    errors = np.linalg.norm(
        frame.normals[seen] - ray_casting.normals(SHAPES, frame.points()[seen]), axis=1
    )
    assert seen.sum() > 900 and np.sort(errors)[-4] < 2e-3  # but for a pixel or two on an edge
    assert_allclose(frame.normals[frame.segmentation == 1] - (0, 0, 1), 0, atol=1e-6)
    assert camera.render().normals is None and camera.render().parts is None


@pytest.mark.parametrize("eye", [(-3, 0.5, 1), (0.2, 0.1, 0.0)], ids=["outside", "inside"])
def test_a_mesh_with_normals_is_shaded_smoothly(eye):
    frames = []
    for normals in (True, False):
        world = rw.World()
        world.add_mesh(smooth_ball(normals), motion="static", color=GREY)
        frames.append(rw.Camera(world, eye, (1, 0, 0), (80, 80)).render(normals=True))
    smooth, faceted = frames
    seen = ndimage.binary_erosion(smooth.depth > 0, iterations=4)
    points = smooth.points()[seen] * (1 if eye[0] < -1 else -1)
    assert_allclose(
        smooth.normals[seen], points / np.linalg.norm(points, axis=1)[:, None], atol=1e-3
    )
    assert 0.05 < np.abs(faceted.normals - smooth.normals)[seen].max() < 0.2
    steps = [np.abs(np.diff(it.rgb[..., 0].astype(int)))[seen[:, 1:]].max() for it in frames]
    assert steps[0] <= 3 and steps[0] < steps[1]
    assert np.abs(smooth.rgb.astype(int) - faceted.rgb)[seen].mean() < 2


@pytest.mark.parametrize("side", [160, 330], ids=["low detail", "high detail"])
def test_parts_are_those_that_rays_meet(side):
    world = floor()
    chair = rw.WheelchairReplicant(world)
    frame = rw.Camera(world, (1.5, 1.0, 1.2), (0.1, 0, 0.65), (side, side)).render(parts=True)
    assert_array_equal(frame.parts >= 0, frame.segmentation == chair.id)
    eye, points = frame.pose[:3, 3], frame.points()
    for name in (
        "head",
        "chest",
        "left_upper_arm",
        "left_upper_leg",
        "right_lower_leg",
        "left_wheel",
    ):
        hits = [
            world.raycast(eye, point - eye)
            for point in points[frame.parts == rw.BodyPart[name]][::5]
        ]
        assert np.mean([hit.part == rw.BodyPart[name] for hit in hits if hit]) > 0.5, name


def test_the_sun_and_a_lamp_follow_lambert_and_the_inverse_square():
    sun, lamp = rw.Sun(1.0, 0.5, 0.4, (1, 0, 0)), rw.Lamp((0.5, 0.2, 1.2), 0.9, (0, 0, 1), radius=0)
    lighting = rw.Lighting(sun, [lamp], ambient=0.2, ambient_color=(0, 1, 0))
    matt = floor(texture="carpet", texture_size=0.001)
    frame = rw.Camera(matt, (0, 0, 3), (0, 0, 0), (40, 40), lighting=lighting).render()
    distance = np.linalg.norm(frame.points() - lamp.position, axis=-1)
    expected = np.broadcast_arrays(0.4 * math.sin(0.5), 0.2, 0.9 * 1.2 / distance**3)
    assert_allclose(light_on(frame), np.stack(expected, axis=-1), atol=0.015)


@pytest.mark.parametrize("source", ["sun", "lamp"])
def test_shadows_lie_where_the_light_is_blocked(source):
    sun, lamp = rw.Sun(0.6, 1.0, 0.9, WHITE, radius=0), rw.Lamp((0.8, 0.2, 2.5), 5, radius=0)
    lighting = rw.Lighting(sun if source == "sun" else None, [lamp] * (source == "lamp"), ambient=0)
    camera = still_life(lighting=lighting)
    unshadowed = light_on(camera.render())[..., 0]
    camera.quality = "high"
    frame = camera.render()
    points, on_floor = (
        frame.points().reshape(-1, 3),
        ndimage.binary_erosion(frame.segmentation == 1, iterations=2),
    )
    way = (math.cos(0.6) * math.cos(1), math.sin(0.6) * math.cos(1), math.sin(1))
    ends = points + 1.5 * np.array(way) if source == "sun" else lamp.position
    is_blocked = (ray_casting.clearances(SHAPES, points, ends, 30) < 0).reshape(on_floor.shape)
    dark = on_floor & ndimage.binary_erosion(is_blocked, iterations=4)
    bright = on_floor & ~ndimage.binary_dilation(is_blocked, np.ones((3, 3)), iterations=4)
    assert dark.sum() > 30 and frame.rgb[dark].max() < 25
    assert_allclose(light_on(frame)[bright, 0], unshadowed[bright], atol=0.025)  # so no acne


def test_no_light_leaks_into_a_closed_box_and_its_corners_are_darker():
    world = rw.World()
    for axis, side in itertools.product(range(3), (-1.5, 1.5)):
        size = np.where(np.arange(3) == axis, 0.002, 3.002)
        world.add_box(size, side * np.eye(3)[axis], motion="static", color=GREY)
    outside = rw.Lighting(rw.Sun(intensity=50), [rw.Lamp((0, 0, 2), 50)], ambient=0)
    camera = rw.Camera(
        world, (0, 0, 0), (1, 1, -1), (64, 64), 1.5, quality="high", lighting=outside
    )
    assert camera.render().rgb.max() == 0
    camera.lighting = FLAT_LIGHT
    light = light_on(camera.render())
    assert light[32, 32, 0] < 0.65 * light[-1, 32, 0]


def test_high_quality_smooths_edges_by_how_much_they_cover():
    world = rw.World()
    world.add_box((9, 9, 0.1), (4.5, 0, -0.05), motion="static", color=(0, 0, 0), texture="carpet")
    lighting = rw.Lighting(None, background=WHITE)
    camera = rw.Camera.overhead(world, (8, 8), elevation=math.pi / 2, lighting=lighting)
    camera.position, camera.look_at, camera.quality = (0, 0, -3), (0, 0, 0), "high"
    pixel = 2 * 2.9 * math.tan(camera.fov / 2) / 8
    for shift in (0, 0.25, 0.5, 0.875):
        camera.position, camera.look_at = (-shift * pixel, 0, -3), (-shift * pixel, 0, 0)
        uncovered = ((camera.render().rgb[4, :, 0] / 255) ** 2).sum()
        assert uncovered == pytest.approx(4 + shift, abs=0.07)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"lighting": rw.Lighting(lamps=[rw.Lamp((3, 2, 2))])},
        {"randomization": rw.Randomization(1)},
        {"quality": "high"},
    ],
)
def test_every_path_agrees_and_only_the_colours_depend_on_the_style(flat, options):
    place = np.add(flat.start[0], (1.8, -0.3, 1.4)), np.add(flat.start[0], (0, 0.5, 0.6))
    plain = rw.Camera(
        flat, *place, (43, 29), textures=False, quality=options.get("quality", "fast")
    )
    plain, camera = (
        plain.render(normals=True, parts=True),
        rw.Camera(flat, *place, (43, 29), **options),
    )
    frames = [camera.render(path, normals=True, parts=True) for path in rw.SIMD_PATHS]
    for frame in frames:
        assert_array_equal(frame.rgb, camera.render().rgb)
        for name in ("depth", "segmentation", "normals", "parts"):
            assert_array_equal(getattr(frame, name), getattr(plain, name))


def test_high_quality_leaves_depth_ids_and_normals_exact():
    fast, high = (still_life(quality=it).render(normals=True) for it in ("fast", "high"))
    for name in ("depth", "segmentation", "normals"):
        assert_array_equal(getattr(high, name), getattr(fast, name))


def test_rooms_are_bright_and_their_ceilings_white_with_no_lights_set(flat):
    eye = np.add(flat.start[0], (1.2, 0, 1.4))
    frame = rw.Camera(flat, eye, eye + (-3, 1, 0.3), (64, 48), 1.2, quality="high").render()
    ceilings = [body.id for body in flat.bodies if body.category == "ceiling"]
    assert np.median(frame.rgb[np.isin(frame.segmentation, ceilings)]) > 220
    assert frame.rgb.mean() > 160 and np.mean(frame.rgb.min(axis=-1) > 252) < 0.01


def test_a_seed_gives_one_look_and_leaves_the_world_alone(flat):
    before, camera = flat.state_hash(), rw.Camera.overhead(flat, (48, 32))

    def look(*arguments, **amounts):
        camera.randomization = rw.Randomization(*arguments, **amounts)
        return camera.render().rgb

    assert_array_equal(look(2**64 - 1), look(2**64 - 1))
    for amounts in ({"colors": 0}, {"lighting": 0}):
        assert len({look(seed, **amounts).tobytes() for seed in range(20)}) == 20
    assert_array_equal(look(1, 0, 0), look(2, 0, 0))
    assert flat.state_hash() == before


def test_a_batch_and_observe_give_what_the_cameras_do(flat):
    batch = rw.Batch([flat.clone(), flat.clone(), rw.World()])
    for seed in range(2):
        camera = batch[seed].replicants[0].camera
        camera.size, camera.look_at, camera.randomization = (
            (21, 17),
            (1, 0, -2),
            rw.Randomization(seed),
        )
    both, one = batch.observe(normals=True, parts=True), batch.render(parts=True)
    for seed in range(2):
        replicant = batch[seed].clone().replicants[0]
        frame, seen = (
            replicant.camera.render(normals=True, parts=True),
            replicant.observe(normals=True, parts=True),
        )
        for name in ("rgb", "normals", "parts"):
            assert_array_equal(both[name][seed], getattr(frame, name), strict=True)
            assert_array_equal(seen[name], getattr(frame, name), strict=True)
    assert "normals" not in one and one["parts"].max() >= 0
    assert_array_equal(one["parts"], both["parts"])
    assert (both["parts"][2] == -1).all() and not both["normals"][2].any()


def test_a_task_has_a_new_look_for_each_seed_and_the_same_physics():
    options = {
        "observation": ["rgb", "normals", "parts", "body"],
        "image_size": (16, 16),
        "scenes": 1,
    }
    plain, varied = (
        rw.tasks.Env("rollwalk/Navigate-v0", **options, random_colors=it, random_lighting=it)
        for it in (0, 1)
    )
    seen = [varied.reset(seed=seed)[0] for seed in (3, 4, 3)]
    assert seen[0] in varied.observation_space
    assert_array_equal(seen[0]["rgb"], seen[2]["rgb"])
    changes = [
        it["rgb"].mean(axis=(0, 1)) / plain.reset(seed=seed)[0]["rgb"].mean(axis=(0, 1))
        for seed, it in zip((3, 4), seen, strict=False)
    ]
    assert np.abs(changes[0] - changes[1]).max() > 0.05
    for name in ("normals", "parts", "body"):
        assert_array_equal(seen[0][name], plain.reset(seed=3)[0][name])


@pytest.mark.parametrize("sun", [None, rw.Sun(heading=1, color=np.float32([1, 0.5, 0.2]))])
def test_copies_of_a_world_keep_the_look_of_its_replicants_cameras(sun, tmp_path):
    world = rw.scenes.room(4, 4)
    camera = rw.Replicant(world).camera
    camera.size, camera.quality, camera.textures = (24, 16), "high", False
    camera.lighting = rw.Lighting(sun, [rw.Lamp((1, 0, 2), 3)], 0.2, background=(0, 0.3, 0))
    camera.randomization = rw.Randomization(2**64 - 1, colors=np.float32(0.25))
    world.save(tmp_path / "world.rww")
    loaded = rw.World.load(tmp_path / "world.rww")
    for copy in (loaded, pickle.loads(pickle.dumps(world)), world.clone()):
        copied = copy.replicants[0].camera
        assert (copied.lighting, copied.randomization) == (camera.lighting, camera.randomization)
        assert np.array_equal(copied.render().rgb, camera.render().rgb)


def test_normals_and_parts_are_saved_for_people(flat, tmp_path):
    camera = rw.FollowCamera(flat.replicants[0], (64, 48))
    frame = camera.render(normals=True, parts=True)
    frame.save(tmp_path / "n.png", "normals")
    frame.save(tmp_path / "p.png", "parts")
    normals, parts = (np.asarray(Image.open(tmp_path / name)) for name in ("n.png", "p.png"))
    assert_allclose(
        (normals[frame.depth > 0] - 128.0) / 127, frame.normals[frame.depth > 0], atol=0.01
    )
    assert len(np.unique(parts[frame.parts >= 0], axis=0)) == len(np.unique(frame.parts)) - 1
    with pytest.raises(ValueError, match=r"render\(normals=True\)"):
        camera.render().save(tmp_path / "n.png", "normals")


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: rw.Sun(elevation=45), "elevation must be from"),
        (lambda: rw.Sun(color=(255, 0, 0)), "color must be 3 numbers from 0 to 1"),
        (lambda: rw.Lamp((0, 0)), "position"),
        (lambda: rw.Lamp((0, 0, 1), math.nan), "intensity"),
        (lambda: rw.Lighting(lamps=rw.Lamp((0, 0, 1))), "list of Lamps"),
        (lambda: rw.Lighting(lamps=[rw.Lamp((0, 0, 1))] * 33), "lamps must be from 0 to 32"),
        (lambda: rw.Randomization(-1), "seed"),
        (lambda: still_life(randomization=3), r"Randomization\(seed\)"),
        (lambda: still_life(quality="best"), "'fast', 'high'"),
        (lambda: still_life(textures="no"), "True or False"),
        (lambda: still_life().render(parts="yes"), "True or False"),
        (lambda: rw.Camera(rw.World(), size=(8192, 8192), quality="high"), "at high quality"),
    ],
)
def test_bad_input_is_named(make, words):
    with pytest.raises((TypeError, ValueError), match=words):
        make()
