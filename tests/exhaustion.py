"""Makes each allocation of the core, its bindings and Bullet fail in turn, in many kinds of call.

A call must then raise MemoryError or give its usual result. Its world must go on as if the call had
not been made, or refuse to step until it is restored. Nothing may leak.
"""

import argparse
import ctypes
import faulthandler
import gc
import os
import pickle
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import shapely

import rollwalk as rw
from build_support import toolchain
from fuzz import seeds
from meshes import cup

SOURCE = Path(__file__).with_name("fuzz") / "failing_malloc.c"
WATCHED = re.compile(
    r"^(\w+)-(\w+) r-x.*(rollwalk/_core\.|libLinearMath|libstdc\+\+)", re.MULTILINE
)
CUP = cup(segments=6)
NEAR = (-0.6, 0, 0)


def two(world):
    return rw.Batch([world, world.clone()], threads=2)


def record_and_verify(world):
    with rw.Recorder(world, "episode.mcap", overwrite=True):
        world.step(2)
        world.restore(world.snapshot())
    recording = rw.Recording.open("episode.mcap")
    return recording.verify(), recording.world_at(2).state_hash()


def play_task(world):
    env = rw.tasks.Env(TASK, scenes=1, observation="rays")
    env.reset(seed=0)
    return env.step(env.expert_action())[:2]


TASK = rw.tasks.Navigate(scene=rw.scenes.room(3.0, 3.0))
# If one of these fails, its world is as it was.
WHOLE_OR_NOTHING = {
    "add_box": lambda world: [world.add_box((1, 1, 1), (5, 5, 5)).id],
    "add_mesh": lambda world: world.add_mesh(CUP.mesh(), motion="static").id,
    "add_hull": lambda world: world.add_mesh(CUP.mesh(), texture=seeds.TEXTURE).id,
    "add_walker": lambda world: rw.Replicant(world, (4, 4, 0)).id,
    "add_chair": lambda world: rw.WheelchairReplicant(world, (4, 4, 0)).id,
    "add_joint": lambda world: world.add_joint(6, "revolute").position,
    "animate": lambda world: world.replicants[0].animate(seeds.CLIP).status,
    "rules": lambda world: world.replicants[0].collision_detection.exclude_objects.extend([1] * 20),
    "operator": lambda world: rw.teleop.Operator(world.replicants[1]).locomotion,
    "restore": lambda world: world.restore(LATER),
    "clone": lambda world: world.clone().state_hash(),
    "pickle": lambda world: pickle.loads(pickle.dumps(world)).state_hash(),
    "render": lambda world: (
        rw.Camera(world, (2, 2, 2), (0, 0, 0), (16, 12), quality="high").render().rgb
    ),
    "route": lambda world: world.replicants[0].plan_route(NEAR).length,
    "distance": lambda world: world.replicants[0].geodesic_distance(NEAR),
    "places": lambda world: world.replicants[0].reachable_places(within=0.2),
    "batch_render": lambda world: two(world).render(rw.Camera(world, size=(8, 8)))["depth"],
    "task": play_task,
}
CALLS = WHOLE_OR_NOTHING | {
    "step": lambda world: world.step(12),
    "navigate": lambda world: world.replicants[0].navigate_to(NEAR).wait(0.1),
    "batch_step": lambda world: two(world).step(n=12),
    "record": record_and_verify,
}


def crowded_start():
    """Its next body has the tree of boxes rebuilt."""
    world = seeds.small_world()
    for level in range(12):
        world.add_box((0.1, 0.1, 0.1), (-2, 2, 0.05 + 0.1 * level))
    return world


START = crowded_start()
LATER = START.clone()
LATER.replicants[0].animate(seeds.CLIP).wait(0.1)
LATER = LATER.snapshot()


def outcome(world, result):
    world.step(2)
    return pickle.dumps(result), world.state_hash()


def check_failure(name, world):
    """After the call has raised MemoryError."""
    if name in WHOLE_OR_NOTHING:
        assert world._core.store() == START._core.store(), "it was changed"
        return
    try:
        world.step()
    except MemoryError as error:
        assert "restore a snapshot" in str(error)
    world.restore(START.snapshot())


def attempt(allocator, name, first, end):
    """Returns the outcome, after a second try if need be; and how many allocations there were."""
    world = START.clone()
    allocator.refuse(first, end)
    try:
        result = CALLS[name](world)
    except (MemoryError, shapely.errors.GEOSException):  # shapely's name for the same
        count = allocator.refuse(0, 0)
        check_failure(name, world)
        return outcome(world, CALLS[name](world)), count
    count = allocator.refuse(0, 0)
    return outcome(world, result), count


def sweep(allocator, name, most):
    """Refuses one allocation, or all from one on. Returns how many times."""
    attempt(allocator, name, 0, 0)  # what is made once and kept is no leak
    expected, count = attempt(allocator, name, 0, 0)
    gc.collect()
    kept = allocator.unfreed()
    numbers = np.unique(np.linspace(0, count - 1, min(most, count)).astype(int)).tolist()
    cases = [(first, end) for first in numbers for end in (first + 1, 2**40)]
    for first, end in cases:
        try:
            assert attempt(allocator, name, first, end)[0] == expected, "the outcome differs"
        except Exception as error:
            allocator.refuse(0, 0)
            raise AssertionError(f"{name}, with allocations {first} to {end} refused") from error
    attempt(allocator, name, 0, 0)
    gc.collect()
    assert allocator.unfreed() <= kept, f"{name} leaked {allocator.unfreed() - kept} blocks"
    return len(cases)


def run_preloaded():
    with tempfile.TemporaryDirectory() as folder:
        library = f"{folder}/failing_malloc.so"
        flags = ["-O1", "-fno-builtin", "-shared", "-fPIC"]
        subprocess.run([*toolchain.compiler(SOURCE), *flags, SOURCE, "-o", library], check=True)
        paths = os.pathsep.join(str(Path(each).resolve()) for each in sys.path)
        environment = os.environ | {"LD_PRELOAD": library, "PYTHONPATH": paths}
        command = [sys.executable, __file__, *sys.argv[1:]]
        return subprocess.run(command, env=environment, cwd=folder).returncode


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("calls", nargs="*", help=f"by default all: {', '.join(CALLS)}")
    parser.add_argument("--most", type=int, default=300, help="allocations to try in each call")
    options, allocator = parser.parse_args(), ctypes.CDLL(None)
    if not hasattr(allocator, "unfreed"):
        sys.exit(run_preloaded() != 0)
    faulthandler.enable()
    allocator.refuse.argtypes = ctypes.c_long, ctypes.c_long
    for start, end, _ in WATCHED.findall(Path("/proc/self/maps").read_text()):
        allocator.watch(ctypes.c_size_t(int(start, 16)), ctypes.c_size_t(int(end, 16)))
    gc.freeze()  # so that collecting is quick
    for name in options.calls or CALLS:
        print(f"{name}: {sweep(allocator, name, options.most)} failures", flush=True)


if __name__ == "__main__":
    main()
