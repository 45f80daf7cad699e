"""Resident memory: what a world takes, and whether restoring or dropping worlds leaks.

Each measure has a new process, in which no freed memory lies ready to hide what it uses.
"""

import ctypes
import gc
import multiprocessing
import resource
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle
from pathlib import Path

import room_scene
from room_rollwalk import build, write_script
from room_state import moments, step_time
from room_timing import Figure

import rollwalk as rw

WORLDS, REPEATS = 1000, 10_000
WORLD_TARGET_KIB = 512

# A leak takes at least the allocator's smallest block, 32 bytes, each time.
_LEAK_BYTES = 16 * REPEATS
_TIMING_NOISE = 1.1
# Long enough for the chair to reach a box, so that the solver has grown its arrays.
_STEPS = 300


def figures() -> Iterator[Figure]:
    """Of the benchmark room."""
    for measure in (_per_world, _restores, _worlds_dropped):
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            yield pool.submit(measure).result()


def resident_bytes() -> int:
    # glibc keeps freed pages until it is asked for them.
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize()


def _moving_room(scene: room_scene.Scene) -> rw.World:
    world = build(scene)
    world.replicants[0].drive(room_scene.SPEED, room_scene.TURN_RATE)
    return world


def _per_world() -> Figure:
    """Each is built afresh, and the figure includes its Python objects."""
    scene = room_scene.room()
    gc.collect()
    before = resident_bytes()
    batch = rw.Batch([_moving_room(scene) for _ in range(WORLDS)])
    batch.step(n=_STEPS)
    each = (resident_bytes() - before) / WORLDS / 1024
    measure = f"Memory a room, over {WORLDS:,} that have stepped"
    target = f"at most {WORLD_TARGET_KIB} KiB"
    return Figure(measure, f"{each:.0f} KiB", target, each <= WORLD_TARGET_KIB)


def _restores() -> Figure:
    scene = room_scene.room()
    world, states = moments(scene, write_script(scene, 1000))
    upcoming = cycle(states)

    def restore() -> None:
        world.restore(next(upcoming))
        world.step()

    return _growth(f"{REPEATS:,} restores", restore, lambda: step_time(world, states))


def _worlds_dropped() -> Figure:
    scene = room_scene.room()
    world, states = moments(scene, write_script(scene, 1000))
    return _growth(
        f"{REPEATS:,} worlds made and dropped",
        lambda: _moving_room(scene).step(),
        lambda: step_time(world.clone(), states),
    )


def _growth(measure: str, work: Callable[[], None], time_a_step: Callable[[], float]) -> Figure:
    def after(repeats: int) -> tuple[float, int]:
        for _ in range(repeats):
            work()
        # The least of many, as the two timings are too far apart to share the machine's load.
        return min(time_a_step() for _ in range(100)), resident_bytes()

    # The allocators first grow to the most that is alive at once.
    step_before, bytes_before = after(REPEATS // 10)
    step_after, bytes_after = after(REPEATS)
    grown, slowed = bytes_after - bytes_before, step_after / step_before
    value = f"{grown / 1024:+.0f} KiB, {slowed:.2f}× the step time"
    return Figure(measure, value, "no growth", grown < _LEAK_BYTES and slowed < _TIMING_NOISE)
