"""Colour, depth and ids, from free and mounted cameras."""

import math

import numpy as np
import pytest
from PIL import Image
from pytest import approx

import rollwalk as rw
from references import random_shape, signed_distance
from scenery import Part, both_bodies, open_floor


@pytest.mark.parametrize("seed", range(6))
def test_unprojected_depth_lies_within_a_millimetre_of_the_surface(seed):
    random, world = np.random.default_rng(seed), rw.World()
    shapes = [random_shape(random, kind, 0.8) for kind in (rw.Box, rw.Sphere, rw.Capsule) * 3]
    shapes += [random_shape(random, rw.Cylinder, 0.8), rw.Box((30, 30, 1), position=(0, 0, -2))]
    bodies = [world.add_compound([shape], motion="static") for shape in shapes]
    eye = (*random.uniform(1.5, 1.5 + 2 * seed, 2), 1)
    frame = rw.Camera(world, eye, (0, 0, 0), (203, 150), 1.2 / (1 + seed)).render()
    points = frame.points()
    assert len(np.unique(frame.segmentation)) > 7
    for body, shape in zip(bodies, shapes, strict=True):
        seen = points[frame.segmentation == body.id]
        assert np.abs(signed_distance(shape, seen)).max(initial=0) < 0.001
    assert np.array_equal(frame.depth == 0, frame.segmentation == 0)
    assert np.isnan(points[frame.segmentation == 0]).all()


@pytest.mark.parametrize("size", [(1, 1), (37, 21), (256, 192)])
def test_every_simd_path_gives_the_same_image(size):
    world = rw.scenes.flat()
    chair = rw.WheelchairReplicant(world, *world.start)
    camera = rw.Camera(world, (1.2, 0.5, 1.4), (0, 0, 0.7), size, parent=chair)
    best = camera.render()
    assert rw.SIMD_PATHS[0] == "portable"
    assert (best.depth > 0).mean() > 0.5
    for path in rw.SIMD_PATHS:
        frame = camera.render(simd=path)
        for image in ("rgb", "depth", "segmentation"):
            assert np.array_equal(getattr(frame, image), getattr(best, image))


def test_intrinsics_and_pose_project_as_opencv_does():
    world = rw.World()
    ball = world.add_sphere(0.05, (3, 0.8, 1.6), motion="static", color=(1, 0, 0))
    frame = rw.Camera(world, (0, 0, 1), (3, 0, 1), (320, 240), math.radians(60)).render()
    assert (frame.rgb.shape, frame.rgb.dtype) == ((240, 320, 3), np.uint8)
    assert (frame.depth.dtype, frame.segmentation.dtype) == (np.float32, np.int32)
    assert frame.intrinsics[1, 1] == approx(120 / math.tan(math.radians(30)))
    local = (np.linalg.inv(frame.pose) @ (*ball.position, 1))[:3]
    assert local == approx((-0.8, -0.6, 3), abs=1e-5)  # left of the middle, and above it
    rows, columns = np.nonzero(frame.segmentation == ball.id)
    assert (columns.mean(), rows.mean()) == approx((frame.intrinsics @ local)[:2] / 3, abs=0.3)
    red, green, blue = frame.rgb[rows, columns].mean(axis=0)
    assert red > 100 + max(green, blue)


@both_bodies
def test_the_head_camera_looks_where_the_head_does_and_sees_its_own_hand(kind):
    world = open_floor()
    replicant = kind(world, heading=math.pi / 2)
    ahead = world.add_box((1, 1, 4), (0, 4, 2), motion="static")
    left = world.add_box((1, 1, 4), (-3, 3, 2), motion="static")
    seen = replicant.camera.render().segmentation
    assert seen[128, 128] == ahead.id
    assert replicant.id not in seen
    head = replicant.dynamic.body_parts[Part.head][2]
    replicant.set_targets(
        head=(0.03, 0, head, *rw.rotations.from_heading(math.pi / 4)), left_hand=(0.3, 0.4, head)
    )
    world.step(60)
    seen = replicant.camera.render().segmentation
    assert seen[40, 128] == left.id
    assert replicant.id in seen


def test_a_camera_rides_on_any_part_or_body():
    world = open_floor()
    chair, ball = rw.WheelchairReplicant(world), world.add_sphere(0.1, (3, 3, 5))
    cameras = {
        part: rw.Camera(world, (0.1, 0, 0), size=(8, 8), parent=chair, part=part) for part in Part
    }
    on_ball = rw.Camera(world, (0, 0, 1), size=(8, 8), parent=ball)
    chair.drive(1, 1)
    world.step(60)
    for part, pose in chair.dynamic.body_parts.items():
        axis = rw.rotations.rotate(pose[3:], (1, 0, 0))
        expected = np.column_stack([axis, pose[:3] + 0.1 * axis])
        assert cameras[part].render().pose[:3, 2:] == approx(expected, abs=1e-5)
    assert on_ball.render().pose[:3, 3] == approx(ball.position + (0, 0, 1), abs=1e-5)
    world.remove(ball)
    with pytest.raises(rw.RemovedError):
        on_ball.render()


def test_a_cutaway_lowers_the_walls_and_leaves_replicants_whole():
    world = rw.scenes.room(4, 4)
    walker = rw.Replicant(world)
    camera = rw.Camera(world, (5, 0, 3), (0, 0, 1))
    assert walker.id not in camera.render().segmentation
    camera.cutaway = 0.5
    frame = camera.render()
    heights, is_walker = frame.points()[..., 2], frame.segmentation == walker.id
    assert np.nanmax(heights[~is_walker]) == approx(0.5, abs=1e-3)
    assert heights[is_walker].max() == approx(1.75, abs=0.03)


def test_a_png_holds_the_frame(tmp_path):
    frame = rw.Camera(rw.scenes.flat(), (0, 0, 12), (0, 0, 0), (75, 41)).render()
    frame.save(tmp_path / "vue à 1.png")
    assert np.array_equal(Image.open(tmp_path / "vue à 1.png"), frame.rgb)
    frame.save(tmp_path / "ids.png", "segmentation")
    assert len(Image.open(tmp_path / "ids.png").getcolors()) == len(np.unique(frame.segmentation))
    with pytest.raises(ValueError, match=r"must end in \.png"):
        frame.save(tmp_path / "view.jpg")
    with pytest.raises(FileNotFoundError):
        frame.save(tmp_path / "missing" / "view.png")
