"""Exports hold what the live environment gave. These read them with h5py, pyarrow and PyAV."""

import hashlib
import io
import json
import pickle
import shutil

import av
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

import rollwalk as rw
from demonstrations import (
    IMAGES,
    PARTS,
    ROLL,
    SIZE,
    fetches,
    from_another_build,
    play,
    repeat,
    studio,
    wander,
)
from operators import fetch_mug, mug_scene
from rollwalk.datasets import View, Windows, export
from rollwalk.datasets.demonstration import BODY_NAMES
from rollwalk.tasks import registry
from task_episodes import Roll

h5py = pytest.importorskip("h5py")
pq = pytest.importorskip("pyarrow.parquet")
lerobot_piece = pytest.importorskip("rollwalk.datasets.lerobot_piece")


@pytest.fixture(scope="module")
def lives(tmp_path_factory):
    return fetches(tmp_path_factory.mktemp("fetches"))


def demos_of(recordings, out, **keywords):
    report = export(recordings, out / "a.hdf5", workers=1, overwrite=True, **keywords)
    assert report.skipped == {}
    data = h5py.File(io.BytesIO((out / "a.hdf5").read_bytes()))["data"]
    return [data[f"demo_{number}"] for number in range(len(data))]


def rows_of(root, folder="data"):
    return [
        row
        for path in sorted(root.glob(f"{folder}/*/*"))
        for row in pq.read_table(path).to_pylist()
    ]


def test_robomimic_holds_what_the_environment_gave(lives, tmp_path):
    demos = demos_of(lives[0].path.parent, tmp_path)
    for live, demo in zip(lives, demos, strict=True):
        assert live.is_success and demo.attrs["is_success"] and demo.attrs["is_exact"]
        assert demo.attrs["instruction"] == live.instruction
        assert demo.attrs["num_samples"] == len(live.actions) == len(demo["states"])
        for name, seen in live.seen.items():
            key = f"head_{name}" if name in IMAGES else name
            seen = seen[..., np.newaxis] if name in IMAGES[1:] else seen
            assert_array_equal(demo["obs"][key], seen[:-1], strict=True)
            assert_array_equal(demo["next_obs"][key], seen[1:], strict=True)
        for name in ("actions", "rewards", "takeover"):
            assert_array_equal(demo[name], getattr(live, name), strict=True)
        assert np.flatnonzero(demo["dones"]).tolist() == [len(live.actions) - 1]
    assert demo.parent.attrs["total"] == sum(len(live.actions) for live in lives)
    options = json.loads(demo.attrs["options"]) | {"scene": studio, "observation": "state"}
    rewards, world = repeat(demo.attrs["task"], options, demo.attrs["seed"], demo["actions"][:])
    assert rewards == live.rewards.tolist() and world.state_hash() == live.last_hash


def test_lerobot_holds_what_the_environment_gave(lives, tmp_path, monkeypatch):
    from rollwalk.datasets import lerobot_piece

    monkeypatch.setattr(lerobot_piece, "_PIXELS_AT_A_TIME", 100_000)
    export(lives[0].path.parent, tmp_path, workers=1)
    info, rows = json.loads((tmp_path / "meta/info.json").read_text()), rows_of(tmp_path)
    assert [row["index"] for row in rows] == list(range(info["total_frames"]))
    assert {*rows[0], "observation.images.head"} == set(info["features"])
    tasks = pq.read_table(tmp_path / "meta/tasks.parquet")["task"].to_pylist()
    for live, episode in zip(lives, rows_of(tmp_path, "meta/episodes"), strict=True):
        own = rows[episode["dataset_from_index"] : episode["dataset_to_index"]]
        column = {key: [row[key] for row in own] for key in own[0]}
        seen = {name: part[:-1] for name, part in live.seen.items()}
        assert {tasks[index] for index in column["task_index"]} == {live.instruction}
        assert_array_equal(column["action"], live.actions)
        assert_array_equal(column["takeover"], live.takeover)
        assert column["next.success"] == [False] * (len(own) - 1) + [True]
        assert_array_equal(column["observation.state"], seen["body"])
        others = np.hstack([seen[name] for name in PARTS[1:]])
        assert_array_equal(column["observation.environment_state"], others)
        assert_array_equal(column["segmentation.head"], seen["segmentation"])
        depths = [
            Image.open(io.BytesIO(it["bytes"])) for it in column["observation.images.head_depth"]
        ]
        assert_array_equal(np.array(depths), seen["depth"], strict=True)
        video = _video_of(tmp_path, info, episode, column["timestamp"])
        errors = [np.abs(video - np.roll(seen["rgb"], lag, 0)).mean() for lag in (0, 1, -1)]
        assert errors[0] < min(3.5, *errors[1:])
    stats = json.loads((tmp_path / "meta/stats.json").read_text())
    actions = np.concatenate([live.actions for live in lives]).astype(float)
    for name, expected in (("std", actions.std(0)), ("q90", np.quantile(actions, 0.9, 0))):
        assert_allclose(stats["action"][name], expected, atol=1e-9)
    colors = np.concatenate([live.seen["rgb"] for live in lives]).mean((0, 1, 2)) / 255
    assert_allclose(stats["observation.images.head"]["mean"], colors.reshape(3, 1, 1), atol=0.02)


def _video_of(root, info, episode, timestamps):
    key = "observation.images.head"
    own = {name.rpartition("/")[2]: episode[name] for name in episode if f"videos/{key}/" in name}
    with av.open(str(root / info["video_path"].format(video_key=key, **own))) as video:
        frames = {round(it.time, 4): it.to_ndarray(format="rgb24") for it in video.decode(video=0)}
    return np.array([frames[round(own["from_timestamp"] + at, 4)] for at in timestamps], float)


def test_an_operators_exported_actions_repeat_the_demonstration(tmp_path):
    rw.datasets.collect("fetch", 1, tmp_path / "all", "operator", scene=studio, workers=1)
    (demo,) = demos_of(tmp_path / "all", tmp_path)
    recording = rw.Recording.open(tmp_path / "all/episode-000000.mcap")
    assert len(recording.tracked) > 0 and demo.attrs["is_success"] and demo.attrs["is_exact"]
    options = json.loads(demo.attrs["options"]) | {"scene": studio}
    rewards, world = repeat(demo.attrs["task"], options, demo.attrs["seed"], demo["actions"][:])
    assert rewards == demo["rewards"][:].tolist() and world.state_hash() == recording.hashes[-1]


def test_a_video_has_the_same_bytes_without_the_processors_vector_code(
    lives, tmp_path, monkeypatch
):
    def video_in(folder):
        export(lives[0].path, folder, cameras="head:48", workers=1)
        (path,) = folder.rglob("*.mp4")
        return hashlib.sha256(path.read_bytes()).hexdigest()

    usual = video_in(tmp_path / "usual")
    plain = ":".join(filter(None, [lerobot_piece._ENCODING.get("x264-params"), "asm=0"]))
    monkeypatch.setitem(lerobot_piece._ENCODING, "x264-params", plain)
    assert video_in(tmp_path / "plain") == usual


def test_lossless_colour_may_have_any_size(lives, tmp_path):
    with pytest.raises(ValueError, match="even width and height"):
        export(lives[0].path, tmp_path, cameras="head:9x7", workers=1)
    export(lives[0].path, tmp_path, cameras="head:9x7", lossless=True, workers=1)
    picture = Image.open(io.BytesIO(rows_of(tmp_path)[40]["observation.images.head"]["bytes"]))
    camera = rw.Recording.open(lives[0].path).world_at(40 * 20).replicants[0].camera
    camera.size = (9, 7)
    assert_array_equal(picture, camera.render().rgb)


def test_what_another_build_recorded_is_observed_from_its_poses(lives, tmp_path):
    live, old = lives[0], from_another_build(lives[0].path, tmp_path / "old.mcap")
    (demo,) = demos_of(old, tmp_path)
    assert not demo.attrs["is_exact"] and demo.attrs["is_success"]
    assert_array_equal(demo["actions"], live.actions)
    assert live.seen["body"][:, BODY_NAMES.index("right_hand_holds")].any()
    for name in PARTS:
        assert_allclose(demo["next_obs"][name], live.seen[name][1:], atol=1e-4, err_msg=name)
    assert_array_equal(demo["obs/head_rgb"], live.seen["rgb"][:-1])


def test_collisions_are_felt_from_poses_too(tmp_path):
    env = rw.tasks.Env(ROLL, line=9.0, observation=["body"])
    (live,) = play(env, tmp_path, [0], lambda observation: [7.0, 0.0])
    assert 0 < live.seen["body"][:, BODY_NAMES.index("body_collided")].mean() < 1
    (demo,) = demos_of(from_another_build(live.path, tmp_path / "old.mcap"), tmp_path)
    assert_allclose(demo["obs/body"], live.seen["body"][:-1], atol=1e-5)
    assert demo["actions"][0].tolist() == [1, 0] and not demo.attrs["is_success"]


def test_without_its_task_an_episode_has_its_senses_and_no_goal(lives, tmp_path, monkeypatch):
    monkeypatch.delitem(registry._FACTORIES, "rollwalk/Fetch-v0")
    with pytest.warns(RuntimeWarning, match="not registered.*only body and ranges"):
        assert len(Windows(lives[0].path)) == 0
    (demo,) = demos_of(lives[0].path, tmp_path, observation="ranges", cameras=[])
    assert_allclose(demo["obs/ranges"], lives[0].seen["ranges"][:-1], atol=1e-5)


def test_a_goal_is_refused_where_the_task_is_now_set_up_otherwise(tmp_path, monkeypatch):
    rw.tasks.record_episode(rw.tasks.Env(ROLL), wander, tmp_path / "a.mcap", seed=0)
    assert Windows(tmp_path).episodes[0]["is_exact"]
    monkeypatch.setattr(Roll, "reset", lambda *_: None)
    assert not Windows(tmp_path, observation="body").episodes[0]["is_exact"]
    with pytest.warns(RuntimeWarning, match="sets tests/Roll-v0 up in another way"):
        Windows(tmp_path, observation="goal")


class Tease(Roll):
    """Roll after a box that keeps moving away."""

    things = ("box",)

    def build(self, seed):
        world = super().build(seed)
        world.add_box((0.5, 0.5, 2.0), (2, 0, 1), motion="kinematic", name="box")
        return world

    def update(self, arena, mask):
        arena.thing(0, "box").position = (2 + arena.time[0], np.sin(9 * arena.time[0]), 1)


rw.tasks.register("tests/Tease-v0", Tease)


def test_images_show_what_a_task_changed_as_the_step_ended(tmp_path):
    env = rw.tasks.Env("tests/Tease-v0", observation=["depth"], image_size=(8, 8))
    (live,) = play(env, tmp_path, [0], wander)
    (demo,) = demos_of(live.path, tmp_path)
    assert demo.attrs["is_exact"]
    assert_array_equal(demo["next_obs/head_depth"][..., 0], live.seen["depth"][1:])
    assert_array_equal(Windows(live.path, 2)[5]["head_depth"], live.seen["depth"][4:6])


def test_skills_and_text_are_exported(tmp_path):
    options = {"scene": studio, "actions": "discrete", "observation": ["description"]}
    (live,) = play(rw.tasks.Env("fetch", **options), tmp_path, [0])
    (demo,) = demos_of(live.path, tmp_path)
    assert demo["obs/description"].asstr()[:].tolist() == live.seen["description"][:-1].tolist()
    assert_array_equal(demo["actions"][:, 0], live.actions, strict=True)
    assert np.ptp(np.diff(demo["seconds"])) > 0.5
    export(live.path, tmp_path / "set", workers=1)
    assert [row["action"] for row in rows_of(tmp_path / "set")] == live.actions.tolist()


def test_a_plain_recordings_actions_are_the_view_of_its_controls(tmp_path):
    world = rw.scenes.room(8.0, 6.0)
    rw.Replicant(world, (-3, 2, 0))
    chair = rw.WheelchairReplicant(world)
    with rw.Recorder(world, tmp_path / "a.mcap", 'Drive\n"é"', metadata={"replicant": chair.id}):
        for forward, steps in ((0.75, 30), (0.0, 10), (-0.3, 25)):
            chair.drive(forward, turn=0.5)
            chair.set_grip("left", forward < 0)
            world.step(steps)
    (demo,) = demos_of(
        tmp_path / "a.mcap", tmp_path, rate=5, hands="left", head=False, rotations=False
    )
    expected = [[0.5, 0.25, -1], [0.25, 0.25, -1], [-0.2, 0.25, 1]]
    assert_allclose(demo["actions"][:, [0, 1, 5]], expected, atol=1e-6)
    assert demo["next_obs/body"][:, BODY_NAMES.index("left_hand_closed")].tolist() == [0, 0, 1]
    assert json.loads(demo.attrs["ep_meta"]) == {"lang": 'Drive\n"é"'}


def test_teleoperation_with_no_task_is_exported_with_any_camera(tmp_path):
    world, chair, mug = mug_scene()
    operator = rw.teleop.Operator(chair)
    with rw.Recorder(world, tmp_path / "a.mcap"):
        rw.teleop.Session(operator).run(fetch_mug(operator, mug))
    fixed = View("door", (16, 12), ["depth"], position=(-2, 1, 2), look_at=(1, 0, 0.5))
    windows = Windows(tmp_path, cameras=["right_wrist:16x12:segmentation", fixed], base="torque")
    recording, names = rw.Recording.open(tmp_path / "a.mcap"), BODY_NAMES
    last, then = windows[-1], recording.world_at(10 * (len(windows) - 1))
    assert last["body"][0, names.index("right_hand_holds")] == last["action"][0, -1] == 1
    assert mug.id in last["right_wrist_segmentation"]
    camera = rw.Camera(then, fixed.position, fixed.look_at, fixed.size)
    assert_array_equal(last["door_depth"][0], camera.render().depth)
    assert_allclose(
        np.hypot(*last["body"][0, :2]), np.hypot(*then.replicants[0].velocity[:2]), atol=1e-5
    )


def test_windows_are_padded_at_both_ends_and_batched_by_pytorch(lives):
    torch = pytest.importorskip("torch")
    windows = Windows(lives[0].path.parent, history=2, horizon=3)
    length, second = len(lives[0].actions), lives[1]
    assert len(windows) == length + len(second.actions)
    first, last = windows[length], windows[-1]
    assert first["observation_is_pad"].tolist() == [True, False] and first["episode"] == 1
    assert_array_equal(first["head_rgb"], second.seen["rgb"][[0, 0]])
    assert_array_equal(first["action"], second.actions[:3])
    assert last["action_is_pad"].tolist() == [False, True, True]
    assert_array_equal(last["head_depth"], second.seen["depth"][-3:-1])
    assert_array_equal(last["goal"], second.seen["goal"][-3:-1])
    with pytest.raises(IndexError):
        windows[len(windows)]
    batch = next(iter(torch.utils.data.DataLoader(pickle.loads(pickle.dumps(windows)), 4)))
    assert batch["head_rgb"].shape == (4, 2, *SIZE[::-1], 3)
    assert list(batch["instruction"]) == [lives[0].instruction] * 4


class Rooms(Roll):
    """Roll over the line, in a room of some size."""

    def build(self, seed):
        world = rw.scenes.room(4.0 + seed, 6.0)
        rw.WheelchairReplicant(world, solid=True)
        return world


rw.tasks.register("tests/Rooms-v0", Rooms)


def test_scenes_are_split_and_outcomes_chosen(tmp_path, monkeypatch):
    options = {"scenes": 4, "max_seconds": 0.2, "workers": 1}
    rw.datasets.collect("tests/Rooms-v0", 8, tmp_path / "all", wander, **options)
    demos = demos_of(tmp_path / "all", tmp_path, valid=0.25, outcomes=["failure"])
    masks = demos[0].file["mask"]
    seeds = {name: [demos[0].parent[it].attrs["seed"] for it in masks[name]] for name in masks}
    assert len(seeds["valid"]) == 2 and len(seeds["train"]) == 6
    assert {seed % 4 for seed in seeds["valid"]}.isdisjoint(seed % 4 for seed in seeds["train"])
    monkeypatch.setattr("rollwalk.datasets.lerobot_joining._SECONDS_IN_A_FILE", 1)
    export(tmp_path / "all", tmp_path / "set", valid=0.25, workers=1)
    assert [row["data/file_index"] for row in rows_of(tmp_path / "set", "meta/episodes")] == [
        0
    ] * 5 + [1] * 3
    assert [row["index"] for row in rows_of(tmp_path / "set")] == list(range(16))
    splits = json.loads((tmp_path / "set/meta/info.json").read_text())["splits"]
    assert splits == {"train": "0:6", "valid": "6:8"}
    assert [row["seed"] for row in rows_of(tmp_path / "set", "meta/episodes")][6:] == seeds["valid"]
    with pytest.raises(rw.Error, match="8 have other outcomes"):
        export(tmp_path / "all", tmp_path / "none.h5", outcomes="success", workers=1)
    with pytest.raises(ValueError, match="all in one; leave it out"):
        export(tmp_path / "all/episode-000000.mcap", tmp_path / "one.h5", valid=0.5, workers=1)


def test_copies_and_episodes_of_another_shape_are_left_out(lives, tmp_path):
    rw.datasets.collect(ROLL, 2, tmp_path / "all", wander, workers=1)
    shutil.copy(tmp_path / "all/episode-000001.mcap", tmp_path / "all/copy.MCAP")
    report = export([lives[0].path, tmp_path / "all"], tmp_path / "a.h5", cameras=[], workers=1)
    assert (report.episodes, report.copies) == (2, 1)
    assert 'for rate it has "5", where most have "10"' in report.skipped[str(lives[0].path)]


def test_only_a_dataset_is_ever_replaced(tmp_path):
    rw.datasets.collect(ROLL, 1, tmp_path / "all", wander, workers=1)
    with pytest.raises(ValueError, match="holds more than a LeRobot dataset"):
        export(tmp_path / "all", tmp_path / "all", overwrite=True)
    export(tmp_path / "all", tmp_path / "set", cameras="above:8", workers=1)
    with pytest.raises(ValueError, match="exists already"):
        export(tmp_path / "all", tmp_path / "set")
    export(tmp_path / "all", tmp_path / "set", overwrite=True, workers=1)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["all", "set"]
    assert not (tmp_path / "set/videos").exists()
