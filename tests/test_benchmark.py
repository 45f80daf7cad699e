"""The benchmark times what it says that it does. These need none of the peers."""

import importlib
from pathlib import Path

import numpy as np
import pytest

import rollwalk as rw

STEPS = 600


@pytest.fixture
def load(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).resolve().parents[1] / "benchmarks")
    return importlib.import_module


def test_a_home_is_rebuilt_exactly_from_its_description(load):
    scene = load("room_scene").home("flat", rw.scenes.flat)
    rebuilt, original = load("room_rollwalk").build(scene), rw.scenes.flat()
    for replicant in rebuilt.replicants:
        type(replicant)(original, replicant.position, replicant.heading)
    frames = [rw.Camera(world, (4, 4, 9), (4, 4, 0)).render() for world in (rebuilt, original)]
    np.testing.assert_array_equal(frames[0].rgb, frames[1].rgb)
    for ours, theirs in zip(rebuilt.bodies, original.bodies, strict=True):
        assert (ours.motion, ours.mass, ours.asleep) == (theirs.motion, theirs.mass, theirs.asleep)


def test_both_people_keep_moving_in_a_home(load):
    scene = load("room_scene").home("flat", rw.scenes.flat)
    bases = load("room_rollwalk").write_script(scene, 2500).bases
    each_second = np.abs(np.diff(bases[::100], axis=0)).sum(axis=2)
    assert each_second.shape == (25, 2)
    assert each_second.min() > 0.05


def test_the_shelves_add_bodies_but_change_nothing_in_the_run(load):
    rollwalk, room = load("room_rollwalk"), load("room_scene").room()
    shelved, script = load("room_scaling").shelved(room), rollwalk.write_script(room, STEPS)
    runs = [rollwalk.Rollwalk(scene, script) for scene in (room, shelved)]
    before = runs[1].things()
    for run in runs:
        run.run()
    count = len(room.things)
    assert len(shelved.things) == 10 * count
    assert np.abs(runs[0].things() - before[:count]).max() > 0.5
    np.testing.assert_allclose(runs[1].things()[:count], runs[0].things(), atol=1e-3)
    np.testing.assert_array_equal(runs[1].things()[count:], before[count:])


def test_the_worlds_of_a_batch_go_on_with_the_scenes_run(load):
    room = load("room_scene").room()
    crowd = load("room_batch").Staggered(room, steps=STEPS, count=50, rounds=1)
    crowd.run(rw.Batch(crowd.worlds))
    bases = load("room_rollwalk").write_script(room, 2 * STEPS).bases
    steps = [round(world.time / world.dt) for world in crowd.worlds]
    assert len(set(steps)) == 50
    positions = [world.replicants[0].position[:2] for world in crowd.worlds]
    np.testing.assert_array_equal(positions, bases[steps, 0, :2])


def test_the_picture_of_a_home_shows_its_walker(load):
    rollwalk, scene = load("room_rollwalk"), load("room_scene").home("flat", rw.scenes.flat)
    script = rollwalk.write_script(scene, STEPS)
    run = rollwalk.Rollwalk(scene, script)
    run.run()
    (view,) = rollwalk.views_of_walkers(scene, script)
    ids = run.render(view, 64)[2]
    assert np.mean(ids == len(scene.things) + 2) > 0.03
