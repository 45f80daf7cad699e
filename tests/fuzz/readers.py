"""The readers that are written in Python: how to feed each, and what it may raise."""

import contextlib
import hashlib
import json
import struct
import warnings
import zlib
from collections.abc import Callable
from dataclasses import dataclass

from mcap.writer import CompressionType

import rollwalk as rw
from fuzz import mutations, seeds
from meshes import block, write_obj
from recordings import rewritten
from rollwalk.demos.mcap_reader import signed
from rollwalk.storage import tables, world_file
from task_episodes import Roll

_UNCHECKED = {"compression": CompressionType.NONE, "enable_crcs": False}


@dataclass(frozen=True)
class Reader:
    """Each function is also given a folder to work in. `files` are those whose coverage counts."""

    seeds: Callable
    mutate: Callable
    read: Callable
    refusals: tuple
    files: tuple

    def accepts(self, data, folder):
        """Anything that it raises is a fault."""
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            warnings.simplefilter("ignore", rw.scenes.SceneWarning)
            try:
                found = self.read(data, folder)
            except self.refusals:
                return False
            if isinstance(found, rw.World):
                _use(found)
        return True


def _use(world):
    with contextlib.suppress(rw.Error, ValueError):  # a damaged state may stop being finite
        world.step(2)
        world.clone()
    rw.Camera(world, (2, 2, 6), (2, 2, 0), (8, 8)).render()
    world.describe()
    for replicant in world.replicants:
        replicant.camera.size = (8, 8)
        replicant.describe()
        repr(replicant.action)


def _saved(folder, data, name="input"):
    (folder / name).write_bytes(data)
    return folder / name


def _world_contents(folder):
    """What is inside the checksum and the compression."""
    world = seeds.small_world()
    world.rooms, world.barriers = rw.scenes.room(4, 4).rooms, rw.scenes.home(0, 2, False).barriers
    world.replicants[0].visible_objects()
    world.save(folder / "seed")
    return [world_file._inflate(world_file._checked_payload((folder / "seed").read_bytes()))]


def _mutate_world(data, random, folder):
    end = 4 + int.from_bytes(data[:4], "little")
    if random.random() < 0.2:
        with contextlib.suppress(ValueError, struct.error):
            found = tables.unpack(data[end:], tables.current_layouts())
            name = random.choice(["sightings", "sightings", "text", *found])
            changed = mutations.of_bytes(found[name].tobytes(), random)
            return data[:end] + tables.pack(found | {name: memoryview(changed)})
    if random.random() < 0.05:
        return mutations.of_bytes(data, random)
    text = mutations.of_json(data[4:end], random)
    return struct.pack("<I", len(text)) + text + data[end:]


def _read_world(data, folder):
    packed = zlib.compress(data, 0)
    sealed = world_file._HEAD.pack(world_file._MAGIC, world_file.FORMAT, len(packed)) + packed
    return rw.World.load(_saved(folder, sealed + hashlib.sha256(sealed).digest()))


def _recordings(folder):
    world = seeds.small_world()
    with rw.Recorder(world, folder / "plain", metadata={"replicant": 8}, overwrite=True):
        state = world.snapshot()
        seeds.PASTIMES[6](*world.replicants)
        world.step()
        world.restore(state)
        world.add_mesh(block((0, 0, 0), (0.1, 0.2, 0.1)).mesh(), (0, 0, 2))
        world.step(2)
    env = rw.tasks.Env(Roll(), max_seconds=0.04, rate=50)
    rw.tasks.record_episode(env, "random", folder / "task", overwrite=True)
    bare = [rewritten(folder / it, folder / f"{it}2", **_UNCHECKED) for it in ("plain", "task")]
    return [path.read_bytes() for path in (*bare, folder / "task")]


def _mutate_recording(data, random, folder):
    def change(topic, step, message):
        if way < 3 and random.random() < 0.1:
            return None if way == 0 else mutations.of_bytes(message, random)
        return message

    def change_metadata(name, values):
        if way < 3 or random.random() < 0.6 or not values:
            return values
        key = random.choice(list(values))
        if way == 3:
            return signed({it: value for it, value in values.items() if it != key})
        return signed(values | {key: mutations.of_json(values[key].encode(), random).decode()})

    if (way := random.randrange(10)) < 8:
        with contextlib.suppress(Exception):  # the library cannot read what is already damaged
            source = _saved(folder, data)
            return rewritten(
                source, folder / "new", change, change_metadata, **_UNCHECKED
            ).read_bytes()
    return mutations.of_bytes(data, random)


def _read_recording(data, folder):
    recording = rw.Recording.open(_saved(folder, data))
    for name in ("controls", "hashes", "collisions", "tracked", "episode"):
        getattr(recording, name)
    recording.metadata.get("replicant")
    with contextlib.suppress(rw.DivergenceError):
        recording.verify()
    for world in recording.play():
        world.state_hash()
    return recording.world_at(len(recording))


def _read_clip(data, folder):
    clip = rw.Clip.load(_saved(folder, data))
    clip.pose(rw.ik.Skeleton.default())
    world = rw.World()
    rw.Replicant(world).animate(clip)
    world.step(3)


def _read_house(data, folder):
    try:
        parts = dict(json.loads(data))
    except (ValueError, TypeError):
        return rw.load_scene(_saved(folder, data))
    house, assets = (
        _saved(folder, json.dumps(parts.get(name)).encode(), name) for name in ("house", "assets")
    )
    return rw.load_scene(house, assets if parts.get("assets") else None)


def _read_plan(data, folder):
    plan = dict(json.loads(data))
    if isinstance(doors := plan.get("doors"), list):
        plan["doors"] = [rw.scenes.Door(**it) if isinstance(it, dict) else it for it in doors]
    return rw.scenes.from_floorplan(**plan)


def _read_urdf(data, folder):
    if not (folder / "part.obj").exists():
        write_obj(folder / "part.obj", block((0, 0, 0), (0.1, 0.1, 0.1)))
    world = rw.World()
    try:
        world.add_urdf(_saved(folder, data))
    except rw.Error:
        assert world.snapshot() == rw.World().snapshot(), "a part of it was added"
        raise
    return world


def _mutate_model(data, random):
    end = 20 + int.from_bytes(data[12:16], "little")
    text, rest = data[20:end], data[end:]
    if random.random() < 0.03:
        return mutations.of_bytes(data, random)
    if random.random() < 0.75 or len(rest) < 16:
        text = mutations.of_json(text, random)
        text += b" " * (-len(text) % 4)
    else:
        at, number = 4 * random.randrange(2, len(rest) // 4), random.choice(mutations.FLOATS)
        rest = rest[:at] + struct.pack("<f", number) + rest[at + 4 :]
    sizes = 20 + len(text) + len(rest), len(text)
    return struct.pack("<4s3I4s", b"glTF", 2, *sizes, b"JSON") + text + rest


def _read_avatar(data, folder):
    avatar, world = rw.Avatar.load(_saved(folder, data, "input.glb")), rw.World()
    rw.WheelchairReplicant(world, avatar=avatar)
    return world


def _plain(function):
    """For one that needs no folder."""
    return lambda *arguments: function(*arguments[:-1])


READERS = {
    "world_file": Reader(
        _world_contents, _mutate_world, _read_world, (rw.StateError,), ("storage/*",)
    ),
    "mcap": Reader(
        _recordings,
        _mutate_recording,
        _read_recording,
        (rw.StateError,),
        ("demos/mcap_reader.py", "demos/recording.py", "demos/replay.py"),
    ),
    "bvh": Reader(
        _plain(seeds.bvh_texts),
        _plain(mutations.of_lines),
        _read_clip,
        (rw.clips.ClipFileError,),
        tuple(f"clips/{it}.py" for it in ("bvh_reader", "importing", "bones", "calibration")),
    ),
    "house": Reader(
        _plain(seeds.house_texts),
        _plain(mutations.of_json),
        _read_house,
        (rw.scenes.SceneFileError,),
        ("scenes/procthor*", "scenes/json_file.py", "scenes/walls.py"),
    ),
    "floor_plan": Reader(
        _plain(seeds.floor_plans),
        _plain(mutations.of_json),
        _read_plan,
        (ValueError, TypeError),
        ("scenes/floorplan.py", "scenes/sketch.py", "scenes/dwelling.py"),
    ),
    "gltf_avatar": Reader(
        _plain(seeds.avatar_models),
        _plain(_mutate_model),
        _read_avatar,
        (rw.scenes.SceneFileError,),
        ("avatars/*",),
    ),
    "urdf": Reader(
        _plain(seeds.urdf_texts),
        _plain(mutations.of_xml),
        _read_urdf,
        (rw.scenes.SceneFileError,),
        ("assets/urdf*",),
    ),
}
