"""Rays and overlaps, against signed distances worked out independently in NumPy."""

import numpy as np
import pytest
from pytest import approx

import rollwalk as rw
from references import outline, random_shape, signed_distance
from scenery import Part, hold_new_box, open_floor


@pytest.mark.parametrize("kind", [rw.Box, rw.Sphere, rw.Capsule, rw.Cylinder])
def test_rays_hit_the_true_surface(kind):
    random = np.random.default_rng(1)
    hits = 0
    for _ in range(150):
        shape = random_shape(random, kind)
        world = rw.World()
        body = world.add_compound([shape], motion="static")
        origin = 3 * (direction := random.normal(size=3)) / np.linalg.norm(direction)
        direction = shape.position + random.normal(0, 0.15, 3) - origin
        direction /= np.linalg.norm(direction)
        hit = world.raycast(origin, 7 * direction)
        clear_until = 6 if hit is None else hit.distance - 1e-4
        path = origin + np.linspace(0, clear_until, 2000)[:, None] * direction
        assert signed_distance(shape, path).min() > -1e-5
        if hit is not None:
            hits += 1
            assert hit.id == body.id
            assert signed_distance(shape, hit.position) == approx(0, abs=1e-5)
            assert signed_distance(shape, hit.position + 0.01 * hit.normal) == approx(
                0.01, abs=1e-4
            )
    assert 30 < hits < 150


@pytest.mark.parametrize("first_kind", [rw.Box, rw.Sphere, rw.Capsule, rw.Cylinder])
@pytest.mark.parametrize("second_kind", [rw.Box, rw.Sphere, rw.Capsule, rw.Cylinder])
def test_overlaps_agree_with_signed_distances(first_kind, second_kind):
    random = np.random.default_rng(2)
    outcomes = set()
    for _ in range(40):
        first, second = random_shape(random, first_kind), random_shape(random, second_kind)
        world = rw.World()
        world.add_compound([first], motion="static")
        gap = min(
            signed_distance(first, outline(second)).min(),
            signed_distance(second, outline(first)).min(),
        )
        if not -0.001 < gap < 0.01:  # the outline's points are this far apart
            assert world.overlap(second) == ([1] if gap < 0 else [])
            outcomes.add(gap < 0)
    assert outcomes == {True, False}


def test_a_ray_finds_the_nearest_of_many_and_respects_its_limits():
    world = rw.World()
    boxes = [world.add_box((0.2, 1, 1), (x, 0, 0), motion="static") for x in range(50, 0, -1)]
    assert world.raycast((0, 0, 0), (1, 0, 0)).id == boxes[-1].id
    assert world.raycast((0, 0, 0), (1, 0, 0), ignore=boxes[-1]).distance == approx(1.9)
    assert world.raycast((1, 0, 0), (1, 0, 0)).id == boxes[-2].id
    assert world.raycast((0, 0, 0), (1, 0, 0), max_distance=0.89) is None


def test_queries_see_a_replicants_parts_and_what_it_holds():
    world = open_floor()
    walker = rw.Replicant(world)
    box = hold_new_box(walker)
    hit = world.raycast((0, 0, 3), (0, 0, -1))
    assert (hit.id, hit.part) == (walker.id, Part.head)
    assert hit.position[2] == approx(1.75, abs=0.01)
    assert world.raycast((0, 0, 3), (0, 0, -1), ignore=walker).id == 1
    assert world.raycast(box.position + (0, 0, 1), (0, 0, -1), ignore=walker).id == box.id
    assert world.overlap(rw.Box((3, 3, 3))) == [1, walker.id, box.id]
    assert world.overlap(rw.Sphere(0.02, position=(0, 0, 0.3))) == []  # between the legs


def test_queries_follow_edits_at_once():
    world = rw.World()
    box = world.add_box((1, 1, 1), motion="static")
    probe = rw.Sphere(0.1, position=(10, 0, 0))
    assert world.overlap(probe) == []
    box.position = (10, 0, 0)
    assert world.overlap(probe) == [box.id]
    world.remove(box)
    assert world.overlap(probe) == []
