"""A room of 300,000 triangles beside the same room of boxes.

    python benchmarks/mesh_room.py

Both have the same walls, furniture, loose objects and script. Times are CPU times.
"""

import argparse
import functools
import itertools
import math
import statistics
import tempfile
import time
from pathlib import Path

import numpy as np
import trimesh

import rollwalk as rw

TRIANGLES = 300_000
# How far each vertex is moved at random, and the tolerance that it is loaded with, in metres.
ROOMS = {"Modelled": (0.0, 0.0), "Scanned": (0.001, 0.0), "Scanned, smoothed": (0.001, 0.004)}

# Each is a centre and a size. The room is 8 m by 6 m, and the first is its floor.
BUILDING = [
    ((0, 0, -0.1), (8.2, 6.2, 0.2)),
    *[((x, 0, 1.25), (0.1, 6.2, 2.5)) for x in (-4.05, 4.05)],
    *[((0, y, 1.25), (8, 0.1, 2.5)) for y in (-3.05, 3.05)],
]
FURNITURE = [
    ((0, 0, 0.375), (1.2, 0.8, 0.75)),
    *[((x, y, 0.4), (1.6, 0.6, 0.8)) for x in (-2.5, 0, 2.5) for y in (-2.65, 2.65)],
    *[((x, 0, 0.9), (0.5, 2, 1.8)) for x in (-3.7, 3.7)],
]
CORNERS = [(2, 1.4, 0), (-2, 1.4, 0), (-2, -1.4, 0), (2, -1.4, 0)]


def tessellated(centre, size, cell, roundness):
    """A box that is cut into squares, and whose sides bulge unless `roundness` is 0."""
    half, sides = np.array(size) / 2, []
    for axis, sign in itertools.product(range(3), (-1, 1)):
        u, v = (np.linspace(-1, 1, 2 + int(size[axis - k] / cell)) for k in (1, 2))
        points = np.zeros((len(u), len(v), 3))
        points[..., axis], points[..., axis - 1], points[..., axis - 2] = sign, u[:, None], v
        index = np.arange(len(u) * len(v)).reshape(len(u), -1)
        a, b, c, d = index[:-1, :-1], index[1:, :-1], index[1:, 1:], index[:-1, 1:]
        points = points.reshape(-1, 3)
        if roundness:
            points /= np.linalg.norm(points, 2 / roundness, axis=1, keepdims=True)
        faces = np.stack([a, b, c, a, c, d], -1).reshape(-1, 3)
        sides.append(trimesh.Trimesh(centre + half * points, faces, process=False))
    return trimesh.util.concatenate(sides)


def write_room(path, roughness):
    """Flat walls and rounded furniture. With roughness, no two triangles are in one plane."""
    area = sum(2 * (x * y + y * z + z * x) for _, (x, y, z) in BUILDING + FURNITURE)
    cell = math.sqrt(2 * area / TRIANGLES)
    parts = [tessellated(*box, cell, 0) for box in BUILDING]
    room = trimesh.util.concatenate(parts + [tessellated(*box, cell, 0.2) for box in FURNITURE])
    room.merge_vertices()
    random = np.random.default_rng(0)
    room.vertices += random.uniform(-roughness, roughness, room.vertices.shape)
    room.visual.vertex_colors = random.integers(150, 154, (len(room.vertices), 3), np.uint8)
    room.export(path)
    return len(room.faces)


def box_room():
    world = rw.World()
    for centre, size in BUILDING + FURNITURE:
        world.add_box(size, centre, motion="static")
    return world


def populate(world):
    """Twenty loose boxes, and a rider who laps the table with an arm out, pushing one of them."""
    for number in range(19):
        world.add_box((0.1,) * 3, (-2.7 + 0.3 * number, -2.15, 0.06))
    world.add_box((0.25,) * 3, (1.2, -1.4, 0.13))
    world.step(300)
    chair = rw.WheelchairReplicant(world, (0, -1.4, 0))
    chair.set_targets(right_hand=(0.45, -0.3, 0.95))
    return chair


def lapping(world):
    world.replicants[0].drive(0.8, 0.8 / 1.5)


def pushing(world):
    world.replicants[0].drive(0.3, 0.0)


def scraping(world):
    """The walker slides along the furniture's side."""
    walker = rw.Replicant(world, (-3.1, -1.0, 0), math.pi / 2 + 0.4)
    walker.drive(0.3, 0.0)


SCRIPTS = {"Driving round": lapping, "Pushing a box": pushing, "Walking along a cupboard": scraping}


def timed(work):
    start = time.process_time()
    result = work()
    return time.process_time() - start, result


def step_time(world, script, steps=600):
    copy = world.clone()
    script(copy)
    return timed(lambda: copy.step(steps))[0] / steps


def frame_time(world):
    cameras = [rw.Camera(world, (x, y, 1.3), (0, 0, 0.8), (128, 128)) for x, y, _ in CORNERS]
    return timed(lambda: [camera.render() for camera in cameras])[0] / len(cameras)


def plan_time(world):
    seconds, route = timed(lambda: world.replicants[0].plan_route(CORNERS[1]))
    assert route, route
    return seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=15)
    repeats = parser.parse_args().repeats
    worlds = {"Boxes": box_room()}
    with tempfile.TemporaryDirectory() as folder:
        for name, (roughness, tolerance) in ROOMS.items():
            path = Path(folder, "room.glb")
            count = write_room(path, roughness)
            load = functools.partial(rw.load_scene, path, up="z", tolerance=tolerance)
            seconds, worlds[name] = timed(load)
            print(f"{name}: {count:,} triangles, loaded in {seconds:.1f} s")
    for world in worlds.values():
        populate(world)
    measures = {
        f"{name}, µs a step": (1e6, lambda world, script=script: step_time(world, script))
        for name, script in SCRIPTS.items()
    }
    measures |= {
        "A 128 by 128 frame, ms": (1e3, frame_time),
        "A route across the room, ms": (1e3, plan_time),
        "A clone, ms": (1e3, lambda world: timed(world.clone)[0]),
        "A snapshot, kB": (1e-3, lambda world: len(world.snapshot())),
    }
    print(f"\n| | {' | '.join(worlds)} |\n|---|---|---|---|---|")
    for name, (unit, measure) in measures.items():
        rounds = [[measure(world) for world in worlds.values()] for _ in range(repeats)]
        base, *others = (unit * statistics.median(column) for column in zip(*rounds, strict=True))
        cells = [f"{base:.3g}", *(f"{value:.3g} ({value / base:.1f}×)" for value in others)]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
