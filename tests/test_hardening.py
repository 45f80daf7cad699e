"""Short, seeded forms of the long checks in docs/developing.md."""

import contextlib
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
from fuzz import seeds
from fuzz.readers import READERS
from misuse import wrong
from misuse.hooks import play_with
from misuse.stock import MAKERS, Stock
from misuse.walk import Walk, all_calls
from recordings import rewritten
from rollwalk.demos.mcap_reader import signed
from rollwalk.storage import tables

TESTS = Path(__file__).parent
CALLS = all_calls()
# Each viewer starts a process, so a test of their own shares one.
OF_VIEWERS = [call for call in CALLS if call.name.startswith("rw.viewer.")]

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


# In home 103 a walker that is not solid steps up on to a bed, with its knee to the outer wall.
@pytest.mark.parametrize(("seed", "steps"), [(4, 2000), (7, 2000), (103, 4500)])
def test_nobody_leaves_a_home_or_tips(seed, steps):
    fault, metres = soak.run(seed, steps)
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


def test_stored_counts_do_not_overflow():
    world = rw.World()
    rw.Replicant(world).animate(seeds.CLIP)
    stored = tables.unpack(world.snapshot(), tables.current_layouts())
    stored = {name: records.copy() for name, records in stored.items()}
    stored["actions"]["steps"] = stored["world"]["next_id"] = 2**31 - 2
    world.restore(tables.pack(stored))
    world.step(3)
    with pytest.raises(ValueError, match="all its ids"):
        world.add_sphere(0.1)
    assert world.clone().state_hash() == world.state_hash()


def test_a_stored_speed_that_no_body_has_still_finds_the_obstacle():
    world = rw.World()
    world.add_box((1, 1, 1), (3, 0, 0.5), motion="static")
    rw.Replicant(world).move_by(5.0)
    stored = tables.unpack(world.snapshot(), tables.current_layouts())
    stored = {name: records.copy() for name, records in stored.items()}
    stored["replicants"]["velocity"][0, 0] = stored["actions"]["drive"]["goal"][0, 0] = 1e15
    world.restore(tables.pack(stored))
    world.step()
    assert world.replicants[0].action.status == rw.ActionStatus.detected_obstacle


@pytest.mark.parametrize(
    "old, new", [('"2"', '"1e308"'), ('"2"', '"2e9"'), ('axis xyz="0 0 1"', 'axis xyz="0 0 1e-9"')]
)
def test_a_model_with_an_impossible_number_is_refused_whole(old, new, tmp_path):
    text = seeds.urdf_texts()[0].decode()
    assert not READERS["urdf"].accepts(text.replace(old, new).encode(), tmp_path)


@pytest.mark.parametrize("key", ["metadata", "versions"])
def test_a_recording_whose_notes_are_no_dict_is_refused(key, tmp_path):
    def change(name, values):
        return signed(values | {key: "3"}) if key in values else values

    rw.Recorder(rw.World(), tmp_path / "good").close()
    with pytest.raises(rw.StateError, match="description is wrong"):
        rw.Recording.open(rewritten(tmp_path / "good", tmp_path / "bad", change_metadata=change))


def test_a_layout_of_tiny_records_cannot_fill_the_memory():
    with pytest.raises(rw.StateError, match="far too small"):
        tables.converted(np.zeros(10**6, tables.dtype_of([1, []])), rw.CONTROL)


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
    calls = [call for call in CALLS if call not in OF_VIEWERS]
    shuffled = random.Random(0).sample(calls, len(calls))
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


def test_a_viewer_refuses_misuse(files):
    pytest.importorskip("viser")
    methods = [it for it in OF_VIEWERS if it.owner is rw.viewer.Coach and "close" not in it.name]
    with contextlib.closing(Walk(0, files)) as walk:
        assert {walk.make(call) for call in methods * 8} == {True, False}
        coach = walk.stock.one(rw.viewer.Coach)
        with pytest.raises(ValueError, match="timeout must be"):
            coach.wait_for_browser(np.nan)
        with pytest.raises(TypeError, match="instruction must be"):
            coach.instruction = None


@pytest.mark.parametrize(("hook", "result"), [("instruction", None), ("shortest_path", np.nan)])
def test_a_hook_that_gives_nonsense_is_named(hook, result):
    with pytest.raises((TypeError, ValueError), match=rf"what {hook}\(\) gives must be"):
        play_with(hook, result)


def test_a_shortest_path_below_zero_gives_no_negative_efficiency():
    assert play_with("shortest_path", -1)["path_efficiency"] == 0


def test_an_arena_counts_rows_as_an_array_does(files):
    arena = Stock(files, random.Random(0)).one(rw.tasks.Arena)
    assert arena.random(-1) is arena.random(1)
    with pytest.raises(ValueError, match="row must be from -2 to 1, not 2"):
        arena.agents(2)


def test_a_period_is_refused_for_a_step_that_no_world_has():
    assert [rw.tasks.Options().period(rw.World(dt).dt) for dt in (0.0001, 0.05)] == [1000, 2]
    with pytest.raises(ValueError, match="dt must be"):
        rw.tasks.Options().period(0)
