"""A task's episode is recorded, and played again from the file alone."""

import json
import sys

import gymnasium
import numpy as np
import pytest
from mcap.reader import make_reader
from mcap_ros2.decoder import DecoderFactory

import rollwalk as rw
from recordings import rewritten
from rollwalk.demos import recorder
from rollwalk.demos.mcap_reader import OUTCOME_RECORD, signed
from rollwalk.tasks import registry, takes
from samples import SAMPLES
from task_episodes import Roll, play_again


def test_an_experts_episode_is_played_again_from_its_file(tmp_path):
    env = gymnasium.make("rollwalk/Fetch-v0", scene="room", split="test", hand_targets="delta")
    info = rw.tasks.record_episode(env, "expert", tmp_path / "a.mcap", seed=101)
    recording = rw.Recording.open(tmp_path / "a.mcap")
    episode = recording.episode
    assert (episode.task, episode.seed, episode.split) == ("rollwalk/Fetch-v0", 101, "test")
    assert episode.scene_seed == 2**32 + 1 and episode.options["hand_targets"] == "delta"
    assert episode.instruction == recording.task == env.unwrapped.instruction
    assert recording.outcome == "success" and episode.is_success and episode.terminated
    assert episode.steps.tolist() == list(range(0, len(recording), 10))
    assert episode.actions.shape == (len(episode), 6) and not episode.takeover.any()
    np.testing.assert_equal(episode.info, info)
    assert recording.verify()
    play_again(recording)


def test_skills_and_a_partner_that_is_a_function_are_played_again(tmp_path):
    dice = np.random.default_rng(0)
    partners = {"user_0": lambda observation: dice.integers(1, 5)}
    env = rw.tasks.Env("assist", scene="room", partners=partners, max_seconds=8)
    rw.tasks.record_episode(env, "expert", tmp_path / "a.mcap", seed=0)
    recording = rw.Recording.open(tmp_path / "a.mcap")
    episode = recording.episode
    assert (episode.task, episode.agent) == ("rollwalk/Assist-v0", "helper_0")
    assert episode.actions.dtype == np.int64 and len(set(np.diff(episode.steps))) > 1
    assert recording.outcome == "failure" and episode.truncated
    again = play_again(recording)
    again.reset(seed=100)
    with pytest.raises(rw.Error, match="user_0 can only repeat"):
        again.step(0)


@pytest.mark.parametrize("kind", ["world", "file", "function"])
def test_a_users_scene_travels_in_the_file(tmp_path, kind):
    rw.scenes.room(5, 4).save(tmp_path / "scene.rw")
    scene = {
        "world": rw.scenes.room(5, 4),
        "file": str(tmp_path / "scene.rw"),
        "function": lambda seed: rw.scenes.room(4 + seed, 4),
    }[kind]
    env = rw.tasks.Env("navigate", scene=scene, pedestrians=1, max_seconds=2)
    rw.tasks.record_episode(env, "random", tmp_path / "a.mcap", seed=2)
    (tmp_path / "scene.rw").unlink()
    play_again(rw.Recording.open(tmp_path / "a.mcap"))


def test_the_wrapper_numbers_its_files_and_records_what_the_task_was_given(tmp_path):
    (tmp_path / "episode-0004.mcap").touch()
    halved = gymnasium.wrappers.TransformAction(
        gymnasium.make("tests/Roll-v0"), lambda a: a / 2, None
    )
    env = rw.tasks.RecordEpisodes(halved, tmp_path, metadata={"who": "me"})
    env.reset(seed=0)
    env.reset(seed=1)  # the first had no step
    for env.takeover in (False, True, False):
        env.step(np.array([1.0, 0.5]))
    with pytest.raises(ValueError, match="finite"):
        env.step(np.array([np.nan, 0]))
    env.reset()
    while not any(env.step(np.array([1.0, 0.0]))[2:4]):
        pass
    env.reset()
    env.close()
    stopped, whole = map(rw.Recording.open, sorted(tmp_path.iterdir())[1:])
    assert (stopped.path.name, whole.path.name) == ("episode-0005.mcap", "episode-0006.mcap")
    assert (stopped.outcome, whole.outcome, whole.metadata) == ("stopped", "success", {"who": "me"})
    assert stopped.episode.actions.tolist() == [[0.5, 0.25]] * 3 and stopped.episode.info == {}
    assert stopped.episode.takeover.tolist() == [False, True, False]
    play_again(whole)


def test_a_standard_reader_decodes_the_turns(tmp_path):
    chunk = [[0.5, 0.0], [0.25, 0.125], [1.0, 1.0]]
    env = rw.tasks.Env("tests/Roll-v0")
    rw.tasks.record_episode(env, lambda _: chunk, tmp_path / "a.mcap", seed=0, chunk=2)
    episode = rw.Recording.open(tmp_path / "a.mcap").episode
    with (tmp_path / "a.mcap").open("rb") as file:
        reader = make_reader(file, validate_crcs=True, decoder_factories=[DecoderFactory()])
        turns = [each.decoded_message for each in reader.iter_decoded_messages(["/turn"])]
    assert [[number.value for number in it.action] for it in turns[:3]] == [*chunk[:2], chunk[0]]
    assert [it.turn.reward for it in turns] == episode.rewards.tolist()
    assert [it.turn.first_step for it in turns] == episode.steps.tolist()


def test_a_policy_that_fails_or_a_file_that_is_cut_leaves_the_steps_so_far(tmp_path):
    actions = iter([[0.1, 0.0]] * 30)
    with pytest.raises(StopIteration):
        env = rw.tasks.Env("tests/Roll-v0")
        rw.tasks.record_episode(env, lambda _: next(actions), tmp_path / "a.mcap", seed=0)
    recording = rw.Recording.open(tmp_path / "a.mcap")
    assert recording.outcome == "interrupted" and len(recording.episode) == 30
    data = recording.path.read_bytes()
    (tmp_path / "cut.mcap").write_bytes(data[: len(data) * 2 // 3])
    cut = rw.Recording.open(tmp_path / "cut.mcap")
    assert 0 < len(cut.episode) <= len(cut) // 10 < 30 and not cut.episode.is_success


@pytest.mark.parametrize("id", ["theirs/Roll-v0", "this:tests/Roll-v0"])
def test_nothing_that_a_file_names_is_imported(tmp_path, monkeypatch, id):
    env = rw.tasks.Env("tests/Roll-v0", max_seconds=0.2)
    with monkeypatch.context() as patch:
        patch.setattr(registry, "id_of", lambda name: id)
        patch.setattr(registry, "module_of", lambda name: "this")
        rw.tasks.record_episode(env, "random", tmp_path / "a.mcap")
    with pytest.raises(rw.Error, match=r"not registered.*module 'this'.*import it first"):
        rw.Recording.open(tmp_path / "a.mcap").episode.make_env()
    assert "this" not in sys.modules


def test_what_a_file_cannot_hold_is_asked_for(tmp_path):
    rw.tasks.record_episode(rw.tasks.Env(Roll(0.5)), lambda _: [1, 0], tmp_path / "a.mcap")
    recording = rw.Recording.open(tmp_path / "a.mcap")
    with pytest.raises(rw.Error, match="'Roll', was not made by name"):
        recording.episode.make_env()
    play_again(recording, task=Roll(0.5))
    env = rw.tasks.Env("tests/Roll-v0", shaping=np.square)
    rw.tasks.record_episode(env, lambda _: [1, 0], tmp_path / "b.mcap")
    recording = rw.Recording.open(tmp_path / "b.mcap")
    with pytest.raises(rw.Error, match="'shaping' could not be stored"):
        recording.episode.make_env()
    play_again(recording, shaping=np.square)


@pytest.mark.parametrize("info", ['{"collisions": [2147483648]}', "[" * 100_000, "3"], ids=len)
def test_an_ending_that_is_wrong_is_damage(tmp_path, info):
    def spoil(name, values):
        return signed(values | {"info": info}) if name == OUTCOME_RECORD else values

    rw.tasks.record_episode(rw.tasks.Env("tests/Roll-v0"), lambda _: [1, 0], tmp_path / "a.mcap")
    rewritten(tmp_path / "a.mcap", tmp_path / "b.mcap", change_metadata=spoil)
    with pytest.raises(rw.StateError, match=r"b\.mcap: it is damaged: its task's episode"):
        _ = rw.Recording.open(tmp_path / "b.mcap").episode


def test_a_description_that_is_wrong_is_damage_and_a_plain_recording_has_none(
    tmp_path, monkeypatch
):
    real = takes.preface_of

    def wrong(env):
        preface = real(env)
        preface.records["rollwalk.task"]["action_names"] = json.dumps(["a", "b", "c"])
        return preface

    monkeypatch.setattr(takes, "preface_of", wrong)
    rw.tasks.record_episode(rw.tasks.Env("tests/Roll-v0"), lambda _: [1, 0], tmp_path / "a.mcap")
    with pytest.raises(rw.StateError, match=r"a\.mcap: it is damaged"):
        _ = rw.Recording.open(tmp_path / "a.mcap").episode
    rw.Recorder(rw.World(), tmp_path / "plain.mcap").close()
    assert rw.Recording.open(tmp_path / "plain.mcap").episode is None
    with pytest.raises(TypeError, match="give all but one a partner"):
        rw.tasks.record_episode(gymnasium.make("CartPole-v1"), "expert", tmp_path / "b.mcap")


@pytest.mark.parametrize("version", range(1, recorder.FORMAT + 1))
def test_the_sample_of_each_format_version_opens_and_plays_again(version):
    recording = rw.Recording.open(SAMPLES / f"task_{version}.mcap")
    episode = recording.episode
    assert (episode.task, episode.seed, episode.is_success) == ("rollwalk/Navigate-v0", 3, True)
    assert episode.action_names == ("forward", "turn") and len(recording.tracked) > len(episode)
    assert recording.verify()
    env = episode.make_env()
    env.reset(seed=episode.seed)
    assert [env.step(action)[1] for action in episode.actions] == episode.rewards.tolist()
    assert rw.datasets.Windows(recording.path).episodes[0]["is_exact"]
