"""The cameras that place themselves: over a whole scene, and behind a replicant."""

import io
import math

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PIL import Image

import rollwalk as rw


@pytest.mark.parametrize(("size", "elevation"), [((160, 90), 0.9), ((70, 150), math.pi / 2)])
def test_an_overhead_view_is_filled_by_the_whole_home_with_its_walls_capped(size, elevation):
    world = rw.scenes.home(3, 4)
    camera = rw.Camera.overhead(world, size, elevation=elevation)
    frame = camera.render()
    seen = frame.depth > 0
    assert seen.sum() == seen[1:-1, 1:-1].sum()
    assert max(seen.any(axis=0).mean(), seen.any(axis=1).mean()) > 0.85
    assert {it.id for it in world.bodies if it.category == "floor"} <= set(frame.segmentation.flat)
    caps = frame.rgb[np.abs(frame.points()[..., 2] - camera.cutaway) < 1e-4]
    assert (
        len(caps) > 100
        and np.mean(np.ptp(caps.astype(int) - np.median(caps, axis=0), axis=1) < 3) > 0.95
    )
    assert np.median(caps) < 100


def test_an_overhead_view_frames_things_and_not_the_ground():
    world = rw.World()
    world.add_box((100, 100, 1), (0, 0, -0.5), motion="static")
    ball = world.add_sphere(0.2, (7, 3, 0.2))
    assert np.mean(rw.Camera.overhead(world, (32, 32)).render().segmentation == ball.id) > 0.15


def test_worlds_and_frames_show_in_notebooks():
    world = rw.World()
    assert np.asarray(Image.open(io.BytesIO(world._repr_png_()))).min() > 200
    world.add_sphere(1, (3, 0, 0))
    frame = rw.Camera(world, size=(20, 10)).render()
    assert (np.asarray(Image.open(io.BytesIO(frame._repr_png_()))) == frame.rgb).all()


@pytest.mark.parametrize("kind", [rw.WheelchairReplicant, rw.Replicant])
def test_a_follower_glides_through_doorways_and_keeps_the_replicant_in_sight(kind):
    world = rw.scenes.flat()
    replicant = kind(world, *world.start)
    camera, places, shares = rw.FollowCamera(replicant, (32, 24)), [], []
    rooms = {room.name: room.polygon.mean(axis=0) for room in world.rooms}
    for room in ("bedroom", "kitchen"):
        action = replicant.navigate_to((*rooms[room], 0))
        while action.status == rw.ActionStatus.ongoing:
            world.step(8)
            shares.append(np.mean(camera.render().segmentation == replicant.id))
            places.append(camera.position)
        assert action.status == rw.ActionStatus.success
    moves = np.linalg.norm(np.diff(places, axis=0), axis=1)
    assert len(moves) > 60 and min(shares) > 0.015
    assert moves.max() < 0.3 and np.median(shares) < 0.25


def test_a_follower_takes_its_bearing_in_the_open_and_cuts_after_a_teleport():
    world = rw.scenes.room(30, 30)
    walker = rw.Replicant(world, (5, 5, 0))
    camera = rw.FollowCamera(walker, (8, 8), distance=2, elevation=0, bearing=math.pi / 2)
    assert_allclose(camera.position[:2], (5, 7), atol=0.02)
    walker.teleport((9, 9, 0))
    camera.render()
    assert_allclose(camera.position[:2], (9, 11), atol=0.02)


def test_bad_input_is_named():
    world = rw.scenes.room(3, 3)
    walker = rw.Replicant(world)
    with pytest.raises(TypeError, match="must be a replicant"):
        rw.FollowCamera(world.bodies[0])
    with pytest.raises(TypeError, match="takes no position"):
        rw.FollowCamera(walker, position=(0, 0, 1))
    with pytest.raises(ValueError, match="elevation"):
        rw.Camera.overhead(world, elevation=45)
