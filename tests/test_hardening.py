"""Short, seeded forms of the long checks in docs/limits.md."""

import gc
import os
import random
import subprocess
import sys
import weakref
from pathlib import Path

import numpy as np
import pytest

import rollwalk as rw
import soak
from fuzz.readers import READERS
from misuse import wrong
from misuse.stock import MAKERS, Stock
from misuse.walk import Walk, all_calls

TESTS = Path(__file__).parent
CALLS = all_calls()

with_the_usual_allocator = pytest.mark.skipif(
    os.environ.get("ROLLWALK_SANITIZE") == "1",
    reason="ASan has its own allocator, and takes terabytes of address space",
)


def run_script(name, *arguments):
    paths = os.pathsep.join([str(TESTS.parent), os.environ.get("PYTHONPATH", "")])
    command, environment = [sys.executable, TESTS / name, *arguments], {"PYTHONPATH": paths}
    result = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@with_the_usual_allocator
def test_every_limit_refuses_with_little_memory_to_spare():
    run_script("limits.py", "--quick")


@with_the_usual_allocator
def test_failed_allocations_become_memory_errors():
    assert ": 0 failures" not in run_script("exhaustion.py", "--most=4")


@pytest.mark.parametrize("seed", [4, 7])
def test_nobody_leaves_a_home_or_tips(seed):
    fault, metres = soak.run(seed, 2000)
    assert fault is None and metres > 10


def test_the_soak_notices_someone_outside_the_rooms(monkeypatch):
    world, generator = soak.peopled_home(4)
    world.rooms = [rw.Room(room.name, room.polygon + 50) for room in world.rooms]
    monkeypatch.setattr(soak, "peopled_home", lambda seed: (world, generator))
    assert "is beyond the outer wall" in soak.run(4, 200)[0]


@pytest.mark.parametrize("name", READERS)
def test_a_reader_takes_or_refuses_damaged_files(name, tmp_path):
    reader, generator = READERS[name], random.Random(0)
    inputs = reader.seeds(tmp_path)
    assert reader.accepts(inputs[0], tmp_path)
    damaged = (reader.mutate(generator.choice(inputs), generator, tmp_path) for _ in range(12))
    assert False in [reader.accepts(data, tmp_path) for data in damaged]


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    return tmp_path_factory.mktemp("files")


def test_no_public_call_is_left_out_unnoticed(files):
    stocked = {type(each) for each in Stock(files, random.Random(0)).objects} | MAKERS.keys()
    assert {call.owner for call in CALLS} - {None} <= stocked, "add one to misuse.stock.MAKERS"
    lacking = [
        (call.name, parameter)
        for call in CALLS
        for parameter in call.required
        if not call.is_setter and call.key_for(parameter) is None
    ]
    assert lacking == [], "add values to misuse.stock.ARGUMENTS"


def test_misuse_is_refused_whole_and_leaks_nothing(files, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    probes = [each for each in wrong.OTHERS if isinstance(each, list | dict | np.ndarray)]
    references, worlds, accepted = list(map(sys.getrefcount, probes)), [], []
    shuffled = random.Random(0).sample(CALLS, len(CALLS))
    for seed in range(6):
        walk = Walk(seed, files)
        accepted += map(walk.make, shuffled[seed::6])
        worlds += map(weakref.ref, (walk.stock.world, walk.stock.twin))
        walk.close()
    del walk
    gc.collect()
    assert 0.2 < sum(accepted) / len(accepted) < 0.9
    assert [world() for world in worlds] == [None] * len(worlds)
    assert list(map(sys.getrefcount, probes)) == references
