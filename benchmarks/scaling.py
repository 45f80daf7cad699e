"""Whether time and memory grow in step with the job: each at its usual size, and at ten times that.

Each run is in a process of its own. Time is the processor's, and memory is how far the peak rose.
"""

import argparse
import json
import multiprocessing
import os
import re
import tempfile
import time
import warnings
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from room_memory import resident_bytes

import rollwalk as rw

Work = Callable[[], object]


def _floor() -> rw.World:
    world = rw.World()
    world.add_box((400, 400, 0.2), (0, 0, -0.1), motion="static")
    return world


def _grid(count: int, spacing: float) -> list[tuple[float, float]]:
    side = int(count**0.5) + 1
    return [(place % side * spacing, place // side * spacing) for place in range(count)]


def _use(world: rw.World, steps: int) -> None:
    world.step(steps)
    world.clone().restore(world.snapshot())
    world.save("world.rw")
    rw.World.load("world.rw")


def bodies(count: int) -> Work:
    """Bodies: add, step, copy, save, load, remove"""

    def work() -> None:
        world = _floor()
        boxes = [world.add_box((0.2, 0.2, 0.2), (x, y, 0.15)) for x, y in _grid(count, 0.5)]
        _use(world, 20)
        for box in boxes:
            world.remove(box)

    return work


def replicants(count: int) -> Work:
    """Replicants: add, walk, copy, save, load"""

    def work() -> None:
        world = _floor()
        for place, (x, y) in enumerate(_grid(count, 3.0)):
            (rw.Replicant, rw.WheelchairReplicant)[place % 2](world, (x, y, 0)).move_by(1.0)
        _use(world, 100)

    return work


def triangles(count: int) -> Work:
    """Triangles: make a rough floor, roll on it, draw, save, load"""
    side = round((count / 2) ** 0.5) + 1
    x, y = np.mgrid[-3 : 3 : side * 1j, -3 : 3 : side * 1j].reshape(2, -1)
    heights = np.random.default_rng(0).uniform(-0.001, 0, len(x))
    corners = np.arange(side**2).reshape(side, side)[:-1, :-1].reshape(-1, 1, 1)
    faces = (corners + [[0, side, 1], [1, side, side + 1]]).reshape(-1, 3)

    def work() -> None:
        world = rw.World()
        world.add_mesh(rw.Mesh(np.column_stack([x, y, heights]), faces), motion="static")
        chair = rw.WheelchairReplicant(world)
        chair.drive(0.5)
        chair.camera.render()
        _use(world, 50)

    return work


def clip_frames(count: int) -> Work:
    """Clip frames: pose, write BVH, read it"""
    wave = rw.Clip.builtin("wave").looped()

    def work() -> None:
        wave.pose(time=np.arange(count) / 60).save_bvh("clip.bvh", 1 / 60)
        rw.Clip.load("clip.bvh")

    return work


def recording_steps(count: int) -> Work:
    """Recorded steps: record, open, verify, play"""
    world = rw.scenes.room(6.0, 4.0)
    rw.WheelchairReplicant(world).drive(0.5, 0.6)

    def work() -> None:
        with rw.Recorder(world, "episode.mcap"):
            world.step(count)
        recording = rw.Recording.open("episode.mcap")
        recording.verify()
        for _ in recording.play():
            pass

    return work


def _square(x: float, y: float) -> list[tuple[float, float]]:
    return [(x, y), (x + 4, y), (x + 4, y + 4), (x, y + 4)]


def house_rooms(count: int) -> Work:
    """Rooms of a ProcTHOR house, with five objects each: load"""
    house: dict[str, Any] = {
        "metadata": {"schema": "1.0.0"},
        "rooms": [],
        "walls": [],
        "objects": [],
    }
    for place, (x, z) in enumerate(_grid(count, 4.0)):
        corners = [{"x": a, "y": 0, "z": b} for a, b in _square(x, z)]
        house["rooms"].append({"id": f"{place}", "roomType": "Bedroom", "floorPolygon": corners})
        for side in range(4):
            ends = [corners[side - 1], corners[side]]
            face = ends + [end | {"y": 2.5} for end in ends]
            house["walls"].append({"id": f"{place}|{side}", "roomId": f"{place}", "polygon": face})
        for each in range(5):
            position = {"x": x + 0.6 + 0.7 * each, "y": 0.45, "z": z + 0.5}
            thing = {"id": f"Chair|{place}|{each}", "assetId": "Chair_1", "position": position}
            house["objects"].append(thing | {"rotation": {"x": 0, "y": 0, "z": 0}})
    Path("house.json").write_text(json.dumps(house))
    return lambda: rw.load_scene("house.json")


def plan_rooms(count: int) -> Work:
    """Rooms of a floor plan: build, furnish"""
    rooms = {f"bedroom {place}": _square(4 * place, 0) for place in range(count)}
    doors = [(f"bedroom {place - 1}", f"bedroom {place}") for place in range(1, count)]
    return lambda: rw.scenes.from_floorplan(rooms, doors)


def batch_worlds(count: int) -> Work:
    """Worlds of a batch: clone, start, step, observe, draw"""
    world = rw.scenes.room(6.0, 4.0)
    rw.WheelchairReplicant(world).camera.size = (32, 32)

    def work() -> None:
        batch = rw.Batch([world.clone() for _ in range(count)], threads=1)
        batch.start("move_by", 1.0)
        batch.step(n=30)
        batch.observe(images=True)

    return work


def pixels(count: int) -> Work:
    """Pixels: draw the flat, save"""
    world, side = rw.scenes.flat(), round(count**0.5)
    camera = rw.Replicant(world, *world.start).camera
    camera.size = (side, side)
    return lambda: camera.render().save("view.png")


def episodes(count: int) -> Work:
    """Episodes: collect, export for robomimic"""

    def work() -> None:
        options = {"scene": "room", "scenes": 1, "max_seconds": 2}
        rw.datasets.collect("navigate", count, "episodes", workers=1, **options)
        rw.datasets.export("episodes", "dataset.hdf5", workers=1)

    return work


USUAL = {
    bodies: 1000,
    replicants: 20,
    triangles: 20_000,
    clip_frames: 1000,
    recording_steps: 2000,
    house_rooms: 10,
    plan_rooms: 8,
    batch_worlds: 200,
    pixels: 512 * 512,
    episodes: 10,
}


def _measure(job: Callable[[int], Work], size: int) -> tuple[float, float]:
    """Seconds and MiB. A small run comes first, for all that is imported or made only once."""
    warnings.simplefilter("ignore", rw.scenes.SceneWarning)
    for each in (max(USUAL[job] // 10, 2), size):
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            work, before = job(each), resident_bytes()
            Path("/proc/self/clear_refs").write_text("5")  # forgets the peak so far
            start = time.process_time()
            work()
            seconds = time.process_time() - start
    (peak,) = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
    return seconds, int(peak) / 1024 - before / 2**20


def main() -> None:
    jobs = {job.__name__: job for job in USUAL}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="*", help=f"by default all: {', '.join(jobs)}")
    print("| Job | Sizes | Seconds | Growth | MiB | Growth |\n|---|---|---|---|---|---|")
    for job in (jobs[name] for name in parser.parse_args().jobs or jobs):
        sizes, found = (USUAL[job], 10 * USUAL[job]), []
        for size in sizes:
            with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
                found.append(pool.submit(_measure, job, size).result())
        (brief, little), (long, much) = found
        print(
            f"| {job.__doc__} | {sizes[0]:,}, {sizes[1]:,} | {brief:.2f}, {long:.2f} | "
            f"{long / brief:.1f}× | {little:.1f}, {much:.1f} | {much / max(little, 0.1):.1f}× |",
            flush=True,
        )


if __name__ == "__main__":
    main()
