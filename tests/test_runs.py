"""Runs repeat exactly, whatever else happens in the process."""

import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import rollwalk as rw


def busy_room(before_building=None, between_steps=None):
    """Both replicants ploughing through a heap. Returns every final pose, as bytes."""
    world, random = rw.scenes.room(6, 4), np.random.default_rng(0)
    spares = [world.add_box((0.3, 0.3, 0.3), (i, 20, 0), motion="kinematic") for i in range(40)]
    if before_building:
        before_building(world, spares)
    adders = (
        lambda at: world.add_box((0.2, 0.3, 0.25), at, random.normal(size=4)),
        lambda at: world.add_sphere(0.1, at, bounce=0.5),
        lambda at: world.add_cylinder(0.1, 0.2, at, random.normal(size=4)),
    )
    heap = [adders[i % 3]((*random.uniform(-0.4, 0.4, 2), 0.3 * i + 0.3)) for i in range(8)]
    cast = [rw.WheelchairReplicant(world, (-2, 0, 0)), rw.Replicant(world, (2, 0.3, 0), 3)]
    for replicant in cast:
        replicant.drive(0.8, 0.1)
    for _ in range(40):
        world.step(10)
        if between_steps:
            between_steps(world)
    return b"".join(thing.pose.tobytes() for thing in heap + cast)


def test_the_broadphase_has_no_history():
    def stir(world, spares):
        random = np.random.default_rng(1)
        for spare in random.permutation(spares):
            home = spare.position
            for _ in range(5):
                spare.position = random.uniform(-3, 3, 3)
            spare.position = home

    assert busy_room(before_building=stir) == busy_room()


def test_looking_at_a_run_does_not_change_it():
    def look(world):
        world.raycast((0, 0, 2), (0, 0, -1))
        world.overlap(rw.Sphere(2))
        for replicant in world.replicants:
            replicant.observe(images=True)

    assert busy_room(between_steps=look) == busy_room()


def test_worlds_on_threads_and_in_another_process_give_the_same_run():
    expected = busy_room()
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(lambda _: busy_room(), range(8))) == {expected}
    script = "from test_runs import busy_room; print(busy_room().hex())"
    folder = Path(__file__).parent
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=folder, text=True)
    assert bytes.fromhex(printed) == expected


def test_a_long_step_releases_the_gil_refuses_a_second_thread_and_stops_at_ctrl_c():
    world = rw.scenes.room(6, 4)
    rw.Replicant(world).drive(1, 1)
    errors = []

    def intrude():
        while not errors:
            try:
                world.bodies[0].position  # noqa: B018
            except rw.Error as error:
                errors.append(error)
        signal.raise_signal(signal.SIGINT)

    thread = threading.Thread(target=intrude)
    with pytest.raises(KeyboardInterrupt):
        thread.start()
        world.step(10**12)
    thread.join()
    assert "another thread" in str(errors[0])
    before = world.time
    world.step()
    assert world.time > before
