"""Goes just beyond each limit in docs/limits.md, with little memory to spare."""

import argparse
import functools
import gzip
import hashlib
import os
import resource
import sys
import tempfile
import time
import zlib
from pathlib import Path

import av  # noqa: F401 (libraries are loaded before the cap)
import numpy as np
import trimesh  # noqa: F401
from mcap.writer import Writer

import avatar_files
import houses
import rollwalk as rw
from fuzz import seeds
from rollwalk.storage import world_file

MIB = 2**20
SPARE_MEMORY = 160 * MIB
SQUARE = [(0, 0), (3, 0), (3, 3), (0, 3)]


def written(name, data):
    Path(name).write_bytes(data)
    return name


def sparse(name, mebibytes):
    os.truncate(written(name, b""), mebibytes * MIB + 1)
    return name


def gzipped(name, mebibytes):
    return written(name, gzip.compress(b" " * MIB) * (mebibytes + 1))


def packed_world():
    stream = zlib.compressobj()
    start, more = (stream.compress(bytes(MIB)) + stream.flush(zlib.Z_FULL_FLUSH) for _ in "ab")
    packed = start + more * 1024
    data = world_file._HEAD.pack(world_file._MAGIC, 1, len(packed)) + packed
    return written("world.rw", data + hashlib.sha256(data).digest())


def boastful_recording(size):
    """Its one chunk claims that size."""
    with Path("episode.mcap").open("w+b") as file:
        writer = Writer(file)
        writer.start()
        writer.add_message(writer.register_channel("/hash", "cdr", 0), 0, b"", 0)
        writer.finish()
        file.seek(0)
        file.seek(file.read().index(b"\4\0\0\0zstd") - 12)
        file.write(size.to_bytes(8, "little"))
    return "episode.mcap"


def house(key, count):
    content = houses.furnished_cottage()
    content[key] = [{}] * count
    return houses.save(Path(), content)


def house_with(objects=(), outline=SQUARE):
    content = houses.house_of(("a", "Kitchen", "Wood", None, outline))
    return houses.save(Path(), content | {"objects": list(objects)})


def nested(depth, width=1):
    return houses.thing("Mug_1", 1, 1, children=[nested(depth - 1)] * width if depth else ())


def ring(corners):
    return [(9 * np.cos(turn), 9 * np.sin(turn)) for turn in np.linspace(0, 6.2, corners)]


def chain(links):
    joint = '<joint name="{1}" type="fixed"><parent link="{0}"/><child link="{1}"/></joint>'
    parts = [f'<link name="{n}"/>' + joint.format(n - 1, n) * (n > 0) for n in range(links)]
    return written("chain.urdf", f'<robot name="chain">{"".join(parts)}</robot>'.encode())


def long_clip(frames):
    block = bytes(seeds.CLIP)
    return block[:4] + frames.to_bytes(4, "little") + block[8:]


@functools.cache
def figure():
    return avatar_files.mannequin(sides=3)


def load_avatar(change):
    model = avatar_files.to_gltf(figure())
    change(model.tree, model.tree["meshes"][0]["primitives"])
    return rw.Avatar.load(written("avatar.glb", model.bytes()))


def repeat_a_triangle(tree, primitives):
    tree["accessors"][primitives[0]["indices"]]["count"] = 3
    primitives *= 501


def claim_vertices(tree, primitives):
    zeros = {"componentType": 5126, "type": "VEC3", "count": 500_001}
    tree["accessors"][primitives[0]["attributes"]["POSITION"]] = zeros
    del primitives[0]["indices"]


def walker():
    return rw.Replicant(rw.World())


def box(*arguments, **options):
    return rw.World().add_box(*arguments, **options)


def add_urdf(path):
    return rw.World().add_urdf(path)


def plan(rooms=None, **options):
    return rw.scenes.from_floorplan(rooms or {"hall": SQUARE}, **options)


ONE = (1, 1, 1)
TRIANGLE = np.eye(3)
# For each: words of the refusal, and the call.
CASES = {
    "dt": ("0.05", lambda: rw.World(0.051)),
    "coordinate": ("10000", lambda: box(ONE, (10_001, 0, 0))),
    "size": ("size", lambda: box((5e-5, 1, 1))),
    "mass": ("1e+06", lambda: box(ONE, mass=1.1e6)),
    "speed": ("500", lambda: setattr(box(ONE), "velocity", (501, 0, 0))),
    "shapes": ("4096", lambda: rw.World().add_compound([rw.Sphere(0.1)] * 4097)),
    "handles": (
        "handles",
        lambda: (it := box(ONE)).world.add_joint(it, "revolute", handles=[ONE] * 3),
    ),
    "height": ("2.3", lambda: rw.Replicant(rw.World(), height=2.31)),
    "waypoints": ("16", lambda: walker().patrol([ONE] * 17)),
    "places": ("10000000", lambda: walker().random_places(10_000_001)),
    "image": ("8192", lambda: rw.Camera(rw.World(), size=(8193, 8192))),
    "high_quality": ("4096", lambda: rw.Camera(rw.World(), size=(4097, 4096), quality="high")),
    "lamps": ("32", lambda: rw.Lighting(lamps=[rw.Lamp(ONE)] * 33)),
    "gif": (
        "pixels in all",
        lambda: rw.Video("a.gif").add(np.broadcast_to(np.uint8(0), (2**15, 2**15, 3))),
    ),
    "avatar_file": ("512 MiB", lambda: rw.Avatar.load(sparse("avatar.glb", 512))),
    "avatar_nodes": (
        "10000",
        lambda: load_avatar(lambda tree, _: tree["nodes"].extend([{}] * 10_000)),
    ),
    "avatar_primitives": ("500", lambda: load_avatar(repeat_a_triangle)),
    "avatar_vertices": ("500000", lambda: load_avatar(claim_vertices)),
    "threads": ("1024", lambda: rw.Batch([rw.World() for _ in range(1025)], 1025)),
    "rays": ("1024", lambda: rw.tasks.Options(rays=1025)),
    "triangles": (
        "5,000,000",
        lambda: rw.Mesh(TRIANGLE, np.broadcast_to([0, 1, 2], (5_000_001, 3))),
    ),
    "mesh_size": ("5000", lambda: rw.Mesh(TRIANGLE * 5001, [[0, 1, 2]])),
    "mesh_file": ("512 MiB", lambda: rw.Mesh.load(sparse("mesh.obj", 512))),
    "picture_file": ("256 MiB", lambda: rw.Texture.load(sparse("picture.png", 256))),
    "urdf_file": ("16 MiB", lambda: add_urdf(sparse("model.urdf", 16))),
    "urdf_links": ("1000", lambda: add_urdf(chain(1001))),
    "clip_file": ("256 MiB", lambda: rw.Clip.load(sparse("clip.bvh", 256))),
    "clip_gzipped": ("256 MiB", lambda: rw.Clip.load(gzipped("clip.bvh", 256))),
    "clip_frames": ("1000000", lambda: rw.Clip(long_clip(1_000_001))),
    "clip_nesting": (
        "200",
        lambda: rw.Clip.load(written("a", b"ROOT" + b" a { OFFSET 0 0 0\nJOINT" * 202)),
    ),
    "world_file": ("1024 MiB", lambda: rw.World.load(sparse("world.rw", 1024))),
    "chunk": ("too large", lambda: rw.Recording.open(boastful_recording(2**31 + 1))),
    "false_chunk": ("too large", lambda: rw.Recording.open(boastful_recording(2**30))),
    "house_file": ("32 MiB", lambda: rw.load_scene(sparse("house.json", 32))),
    "house_gzipped": ("32 MiB", lambda: rw.load_scene(gzipped("house.json", 1024))),
    **{
        f"house_{key}": (
            str(most),
            functools.partial(lambda *it: rw.load_scene(house(*it)), key, most + 1),
        )
        for key, most in {
            "rooms": 500,
            "walls": 10_000,
            "doors": 2000,
            "windows": 2000,
            "objects": 20_000,
        }.items()
    },
    "house_corners": ("200", lambda: rw.load_scene(house_with(outline=ring(201)))),
    "house_children": ("500", lambda: rw.load_scene(house_with([nested(1, 501)]))),
    "house_nesting": ("16", lambda: rw.load_scene(house_with([nested(17)]))),
    "house_coordinate": (
        "1000",
        lambda: rw.load_scene(house_with([houses.thing("Mug_1", 1001, 0)])),
    ),
    "home_rooms": ("8", lambda: rw.scenes.home(0, 9)),
    "plan_rooms": ("200", lambda: plan({f"hall {place}": SQUARE for place in range(201)})),
    "plan_corners": ("100", lambda: plan({"hall": ring(102)})),
    "plan_size": ("200", lambda: plan({"hall": np.multiply(SQUARE, 67)})),
    "plan_doors": ("1000", lambda: plan(doors=[SQUARE[:2]] * 1001)),
    "plan_windows": ("1000", lambda: plan(windows=[SQUARE[:2]] * 1001)),
}
# Each must unpack its whole limit to find that there is more.
SLOW_CASES = {
    "mesh_gzipped": ("512 MiB", lambda: rw.Mesh.load(gzipped("mesh.obj", 512))),
    "world_packed": ("1024 MiB", lambda: rw.World.load(packed_world())),
}


def cap_memory():
    used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    _, hard = resource.getrlimit(resource.RLIMIT_AS)
    resource.setrlimit(resource.RLIMIT_AS, (used + SPARE_MEMORY, hard))


def outcome_of(call):
    cap_memory()
    try:
        call()
    except Exception as error:
        error.__context__ = None
        return error.with_traceback(None)  # whose frames would keep their memory
    return None


def check_running_out():
    """Within the limits, but beyond the memory."""
    world = seeds.small_world()
    twin = world.clone()
    for greedy in (
        lambda: rw.Camera(world, size=(8192, 8192)).render(),
        lambda: [world.clone() for _ in range(10**6)],
    ):
        assert isinstance(outcome_of(greedy), MemoryError)
    # There is no room for these threads' stacks, so fewer do the work.
    rw.Batch([world, twin, *(rw.World() for _ in range(254))], 256).step(n=5)
    assert world.time > 0 and world.state_hash() == twin.state_hash()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="leave out the two slowest")
    cases, missed = CASES | ({} if parser.parse_args().quick else SLOW_CASES), []
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name, (words, call) in cases.items():
            start, error = time.process_time(), outcome_of(call)
            print(f"{name}: {time.process_time() - start:.2f} s, {error!r:.150}", flush=True)
            plain = str(error).replace(",", "")
            missed += [name] * (
                not isinstance(error, ValueError) or words.replace(",", "") not in plain
            )
        check_running_out()
    sys.exit(f"not refused as they should be: {', '.join(missed)}" if missed else 0)


if __name__ == "__main__":
    main()
