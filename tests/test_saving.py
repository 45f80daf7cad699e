"""Saved worlds: their file, damage to it, and files from other versions."""

import gzip
import json
import os
import pickle
import resource
import signal
import struct
from pathlib import Path

import numpy as np
import pytest

import rollwalk as rw
from random_runs import act, crowded_room
from rollwalk import _core
from rollwalk.storage import tables, world_file, worlds
from samples import SAMPLES, sample_world
from scenery import Status

LAYOUTS = tables.current_layouts()


@pytest.fixture(scope="module")
def world():
    return sample_world()


@pytest.fixture(scope="module")
def data(world):
    return worlds.to_bytes(world)


def load(data, tmp_path):
    (tmp_path / "scene.rw").write_bytes(data)
    return rw.World.load(tmp_path / "scene.rw")


@pytest.mark.parametrize("name", ["scene.rw", "sc\u00e8ne 1", "scene.rw.gz"])
def test_a_saved_world_is_the_same_world(world, tmp_path, name):
    world.save(str(tmp_path / name))
    assert [path.name for path in tmp_path.iterdir()] == [name]
    loaded = rw.World.load(tmp_path / name)
    assert loaded.snapshot() == world.snapshot()
    assert worlds.to_bytes(loaded) == worlds.to_bytes(world)


def test_an_empty_world_and_one_with_gaps_in_its_ids(tmp_path):
    world = rw.World(dt=1 / 240)
    for _ in range(2):
        world.step(3)
        world.save(tmp_path / "scene.rw")
        loaded = rw.World.load(tmp_path / "scene.rw")
        assert (loaded.dt, loaded.time) == (1 / 240, world.time)
        assert loaded.add_sphere(0.1).id == world.add_sphere(0.1).id
        world.add_box((1, 1, 1), (9999, 0, 0)).velocity = (400, 0, 0)  # it leaves the map
        world.remove(world.add_sphere(0.1, (3, 0, 0)))
    with pytest.raises(rw.RemovedError):
        loaded.get(3)


def test_a_save_that_fails_leaves_the_old_file(world, tmp_path):
    path = tmp_path / "scene.rw"
    rw.World().save(path)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    handler = signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        with pytest.raises(OSError, match=r"scene\.rw"):
            world.save(path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)
    assert rw.World.load(path).bodies == [] and [each.name for each in tmp_path.iterdir()] == [
        "scene.rw"
    ]


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


def test_loading_runs_no_code(tmp_path):
    with pytest.raises(rw.StateError, match="is a pickle, not a saved world"):
        load(pickle.dumps(Trap(tmp_path / "ran")), tmp_path)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda data: b"", "is empty"),
        (lambda data: data[:5], "cut off"),
        (lambda data: data[:-1], "cut off"),
        (lambda data: data + b"\n", "checksum"),
        (lambda data: data[:900] + bytes([data[900] ^ 4]) + data[901:], "checksum"),
        (lambda data: data.replace(b"\r\n", b"\n"), "as text"),
        (lambda data: data[:8] + struct.pack("<I", 99) + data[12:], "newer format version 99"),
        (lambda data: gzip.compress(data)[:-20], "gzip"),
        (lambda data: b'{"rooms": []}', "not a saved world"),
        (lambda data: rw.World().snapshot(), "is a snapshot"),
        (lambda data: world_file.encode(rw.World().snapshot()[:-4], {}), "damaged"),
        (
            lambda data: world_file.encode(world_file.decode(data).block, {"dt": 0.01}),
            "description",
        ),
    ],
)
def test_a_file_that_cannot_be_used_is_refused_with_the_cause(data, tmp_path, change, cause):
    with pytest.raises(rw.StateError, match=rf"scene\.rw: .*{cause}"):
        load(change(data), tmp_path)


def test_a_file_is_not_a_snapshot_nor_a_folder(world, data, tmp_path):
    with pytest.raises(rw.StateError, match=r"World\.load"):
        world.restore(data)
    with pytest.raises(rw.StateError, match="is a folder"):
        rw.World.load(tmp_path)
    with pytest.raises(FileNotFoundError):
        rw.World.load(tmp_path / "absent.rw")


def with_layouts(data, change):
    """The file as a version with other layouts would have written it."""
    stored = world_file.decode(data)
    layouts = json.loads(json.dumps(LAYOUTS))
    change(dict(layouts))
    found = tables.unpack(stored.block, LAYOUTS)
    counts = [len(found[name]) for name, _ in layouts]
    block = struct.pack(f"<4sI8x{len(counts)}I", b"RWSN", len(counts), *counts)
    for name, layout in layouts:
        records = np.zeros(len(found[name]), tables.dtype_of(layout))
        for field in set(records.dtype.names) & set(found[name].dtype.names):
            records[field] = found[name][field]
        block += records.tobytes() + bytes(-records.nbytes % 4)
    return world_file.encode(block + bytes(8), stored.notes, layouts)


def test_fields_that_have_moved_or_are_new_are_migrated_by_name(world, data, tmp_path):
    def earlier(layouts):
        size, fields = layouts["replicants"]
        for field in fields:
            field[1] = size - field[1] - field[2]
        del layouts["body_models"][1][2]  # the material

    loaded = load(with_layouts(data, earlier), tmp_path)
    assert loaded.bodies[-1].friction == 0
    for own, other in zip(world.replicants, loaded.replicants, strict=True):
        assert np.array_equal(own.observe()["body_parts"], other.observe()["body_parts"])
        assert own.dynamic.held_objects == other.dynamic.held_objects


def test_a_field_that_this_version_lacks_is_never_dropped(data, tmp_path):
    def later(layouts):
        layouts["bodies"][1].append(["heat", layouts["bodies"][0], 4, "f", None])
        layouts["bodies"][0] += 4

    with pytest.raises(rw.StateError, match="has heat, which this version does not know"):
        load(with_layouts(data, later), tmp_path)


@pytest.mark.parametrize("version", range(1, world_file.FORMAT + 1))
def test_the_sample_of_each_format_version_opens_whole(version):
    loaded = rw.World.load(SAMPLES / f"world_{version}.rw")
    walker, chair = loaded.replicants
    table, basket, cube = (
        body for body in loaded.bodies if body.name in ("table", "basket", "cube")
    )
    assert (walker.name, walker.height, chair.ability.max_lift) == ("Ana\u00efs", 1.68, 4.5)
    assert [room.name for room in loaded.rooms] == ["room"] and loaded.start[1] == 0.25
    assert chair.camera.size == (32, 24) and table.color == pytest.approx((0.2, 0.4, 0.6))
    assert chair.collision_detection.exclude_objects == [table.id]
    assert version == 1 or chair.avatar_mesh()[0][:, 2].max() == pytest.approx(1.39, abs=0.03)
    assert basket.contents == [cube.id] and basket.holder == cube.holder == walker.id
    assert (walker.action.status, chair.action.status) == (Status.ongoing, Status.ongoing)
    assert rw.wait_all(walker, chair) == [Status.success] * 2
    assert walker.position[0] == pytest.approx(-1.0, abs=0.02) and cube.position[2] > 0.5


def test_a_change_of_layout_comes_with_a_new_format_version():
    sample = world_file.decode((SAMPLES / f"world_{world_file.FORMAT}.rw").read_bytes())
    assert sample.notes["layouts"] == LAYOUTS, "see 'Changing what is stored' in docs/state.md"


INTERESTING = np.concatenate(
    [
        np.array([0, 1, 2, 3, -1, 7, 16, 17, 255, 2**31 - 2, -(2**31)], np.int32),
        np.array([1, -1, 1e-30, 1e4, -1e10, 3e38, np.inf, np.nan], np.float32).view(np.int32),
    ]
)


def mutated(stored, random):
    """The block with a few words of one table changed, or its records dropped or repeated."""
    name = random.choice([name for name in stored if stored[name].nbytes >= 4])
    records = stored[name].copy()
    if random.random() < 0.1:
        records = records[
            np.sort(random.integers(len(records), size=len(records) + random.integers(-1, 2)))
        ]
    else:
        words = np.frombuffer(records.view(np.uint8), np.int32, records.nbytes // 4)
        words[random.integers(len(words), size=3)] = random.choice(INTERESTING, 3)
    return tables.pack({**stored, name: records})


@pytest.mark.parametrize("seed", range(int(os.environ.get("ROLLWALK_FUZZ_SEEDS", "2"))))
def test_forged_state_with_a_good_checksum_is_refused_or_harmless(seed):
    random = np.random.default_rng(seed)
    world, outcomes = crowded_room(), set()
    for _ in range(25):
        act([world], random)
        world.step(30)
        state, stored = world.snapshot(), tables.unpack(world._core.store(), LAYOUTS)
        for _ in range(12):
            block = mutated(stored, random)
            try:
                _core.load_world(block)
                world.restore(block)
                world.step(3)
                world.replicants[0].camera.size = (8, 8)
                world.replicants[0].observe(images=True)
                outcomes.add("ran")
            except (ValueError, rw.Error) as error:
                outcomes.add(type(error).__name__)
            world.restore(state)
            assert world.snapshot() == state
    assert {"ran", "StateError"} <= outcomes
