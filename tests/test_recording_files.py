"""Recordings survive crashes and full disks, and files that cannot be used say why."""

import json
import re
import signal
import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from mcap.writer import CompressionType, Writer

import rollwalk as rw
from recordings import rewritten
from rollwalk.demos import messages, recorder
from rollwalk.demos.mcap_reader import EpisodeFile, signed
from rollwalk.storage import tables, world_file
from samples import SAMPLES, sample_episode
from scenery import open_floor

PROGRAM = """
import os, resource, signal, sys, time, rollwalk as rw
world = rw.scenes.room(6, 6)
chair = rw.WheelchairReplicant(world)
chair.drive(0.5, 0.8)
recorder = rw.Recorder(world, sys.argv[1])
"""


def run(ending, path):
    command = [sys.executable, "-c", PROGRAM + ending, path]
    return subprocess.run(command, capture_output=True, text=True, timeout=120)


@pytest.fixture(scope="module")
def episode(tmp_path_factory):
    path = tmp_path_factory.mktemp("episode") / "episode.mcap"
    sample_episode(path)
    return path


@pytest.mark.parametrize(
    ("ending", "steps", "least"),
    [
        ("world.step(2519)", 2519, 2419),
        ("for _ in range(799): world.step()", 799, 699),
        ("world.step(7)\nwhile len(rw.Recording.open(sys.argv[1])) < 7: time.sleep(0.05)", 7, 7),
    ],
)
def test_after_kill_9_all_but_the_last_second_opens(tmp_path, ending, steps, least):
    assert (
        run(ending + "\nos.kill(os.getpid(), 9)", tmp_path / "run.mcap").returncode
        == -signal.SIGKILL
    )
    recording = rw.Recording.open(tmp_path / "run.mcap")
    assert least <= len(recording) <= steps and not recording.complete
    assert recording.verify() and recording.controls.shape == (len(recording), 1)


def test_a_full_disk_raises_and_keeps_what_was_written(tmp_path):
    ending = """
resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))
try:
    with recorder:
        world.step(10**6)
except OSError as error:
    print(round(world.time / world.dt), error)
world.step(200)
"""
    result = run(ending, tmp_path / "run.mcap")
    assert result.returncode == 0 and not result.stderr
    steps, words = result.stdout.split(" ", 1)
    recording = rw.Recording.open(tmp_path / "run.mcap")
    assert "run.mcap" in words and "the recording stops after step" in words
    assert 200 < int(steps) - 100 <= len(recording) and recording.verify()


def test_a_recorder_that_is_never_closed_is_finished_at_exit_and_not_by_a_fork(tmp_path):
    ending = """
world.step(50)
if os.fork() == 0:
    world.step(500)
    sys.exit()
os.wait()
world.step(25)
"""
    assert run(ending, tmp_path / "run.mcap").returncode == 0
    recording = rw.Recording.open(tmp_path / "run.mcap")
    assert len(recording) == 75 and recording.complete and recording.verify()


def test_a_file_cut_anywhere_opens_up_to_its_last_whole_chunk(episode, tmp_path):
    data, lengths = episode.read_bytes(), []
    for size in range(0, len(data), len(data) // 60):
        (tmp_path / "cut.mcap").write_bytes(data[:size] + bytes(size % 3 * 500))
        try:
            recording = rw.Recording.open(tmp_path / "cut.mcap")
        except rw.StateError as error:
            assert not lengths and re.search("cut off|empty|damaged", str(error))
        else:
            lengths.append(len(recording))
            assert recording.world_at(len(recording)).replicants
    assert lengths == sorted(lengths) and lengths[-1] > 380 and len(set(lengths)) > 5


def test_a_changed_byte_is_refused_or_changes_nothing(episode, tmp_path):
    data, original, refused = episode.read_bytes(), rw.Recording.open(episode), 0
    for at in np.random.default_rng(0).integers(len(data), size=60).tolist() + list(
        range(0, 99, 3)
    ):
        (tmp_path / "bad.mcap").write_bytes(data[:at] + bytes([data[at] ^ 16]) + data[at + 1 :])
        try:
            recording = rw.Recording.open(tmp_path / "bad.mcap")
        except rw.StateError as error:
            refused += "bad.mcap" in str(error)
        else:
            assert recording.controls.tobytes() == original.controls.tobytes()
            assert (recording.task, recording.outcome) == (original.task, original.outcome)
    assert refused > 50


@pytest.mark.parametrize(
    "options", [{"use_chunking": False}, {"compression": CompressionType.LZ4, "chunk_size": 3000}]
)
def test_a_file_that_another_tool_has_rewritten_reads_the_same(episode, tmp_path, options):
    recording = rw.Recording.open(rewritten(episode, tmp_path / "new.mcap", **options))
    assert recording.verify() and recording.outcome == "success"
    assert recording.world_at(430).state_hash() == rw.Recording.open(episode).hashes[429]


def foreign(path):
    with path.open("wb") as file:
        writer = Writer(file)
        writer.start()
        writer.add_message(writer.register_channel("/hash", "json", 0), 0, b"{}", 0)
        writer.finish()


def newer(name, values):
    return signed({**values, "format": "99"}) if name == "rollwalk" else values


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda _, path: path.write_bytes(b""), "is empty"),
        (lambda _, path: path.write_text("time,x\n0,1\n"), "not a recording"),
        (lambda _, path: path.mkdir(), "is a folder"),
        (lambda _, path: rw.World().save(path), "is a saved world"),
        (lambda _, path: foreign(path), "not one that rollwalk recorded"),
        (lambda old, path: rewritten(old, path, change_metadata=newer), "newer format version 99"),
        (
            lambda old, path: rewritten(
                old, path, lambda _, step, data: None if step == 90 else data
            ),
            "step 90 is missing",
        ),
        (
            lambda old, path: rewritten(
                old, path, lambda _, step, data: None if step > 90 else data
            ),
            "follows step 90",
        ),
    ],
)
def test_a_file_that_cannot_be_used_is_refused_with_the_cause(episode, tmp_path, make, cause):
    make(episode, tmp_path / "other.mcap")
    with pytest.raises(rw.StateError, match=rf"other\.mcap: .*{cause}"):
        rw.Recording.open(tmp_path / "other.mcap")


def test_messages_with_an_earlier_layout_are_migrated(episode, tmp_path):
    """This earlier version had no `clip_weight`, the last word of the control record."""

    def change_metadata(name, values):
        if name != "rollwalk":
            return values
        layouts = json.loads(values["messages"])
        command = layouts["controls"][0][2]
        control = command[1][1]
        command[0], control[2], control[4][0] = command[0] - 4, control[2] - 4, control[4][0] - 4
        assert control[4][1].pop()[0] == "clip_weight"
        return signed({**values, "messages": json.dumps(layouts)})

    def change(topic, step, data):
        words = np.frombuffer(data, "u4", offset=8) if topic == "/controls" else None
        return data if words is None else data[:8] + words.reshape(2, -1)[:, :-1].tobytes()

    earlier = rw.Recording.open(rewritten(episode, tmp_path / "old.mcap", change, change_metadata))
    expected = rw.Recording.open(episode).controls.copy()
    expected["clip_weight"] = 0
    assert earlier.controls.tobytes() == expected.tobytes()


@pytest.mark.parametrize("version", range(1, recorder.FORMAT + 1))
def test_the_sample_of_each_format_version_opens_whole(version):
    recording = rw.Recording.open(SAMPLES / f"recording_{version}.mcap")
    assert (recording.task, recording.outcome) == ("Carry [b]it[/b] \u2192 door", "success")
    assert recording.metadata == {"seed": 3} and recording.controls.shape == (450, 2)
    assert recording.tracked["step"].tolist() == list(range(10, 50))
    assert rw.teleop.Tracked.from_record(recording.tracked["frame"][7]).left.stick[1] == 1
    assert recording.controls["velocity"][30, 0, 0] < 0 < recording.controls["velocity"][30, 1, 0]
    *_, played = recording.play()
    for world in (played, recording.world_at(450)):
        walker, ball = world.replicants[0], world.bodies[-1]
        assert walker.position[0] == pytest.approx(-1, abs=0.02) and walker.dynamic.held_objects
        assert (world.replicants[1].avatar is None) == (version == 1)
        assert ball.name == "ball" and ball.position[2] == pytest.approx(0.125, abs=0.01)


def test_a_change_of_layout_comes_with_a_new_format_version():
    sample = EpisodeFile(SAMPLES / f"recording_{recorder.FORMAT}.mcap")
    advice = "see 'Changing what is stored' in docs/state.md"
    assert json.loads(sample.metadata["rollwalk"]["messages"]) == messages.current_messages(), (
        advice
    )
    assert world_file.decode(sample.world).notes["layouts"] == tables.current_layouts(), advice


def test_a_file_is_never_overwritten_silently(tmp_path):
    world, path = open_floor(), tmp_path / "run.mcap"
    path.write_text("an earlier episode")
    with pytest.raises(FileExistsError, match="overwrite=True"):
        rw.Recorder(world, path)
    with pytest.raises(TypeError, match="JSON"):
        rw.Recorder(world, path, metadata={"world": world}, overwrite=True)
    assert path.read_text() == "an earlier episode"
    with rw.Recorder(world, path, overwrite=True), pytest.raises(rw.Error, match="already"):
        rw.Recorder(world, tmp_path / "second.mcap")
    empty = rw.Recording.open(path)
    assert len(empty) == 0 and empty.verify() and empty.controls.shape == (0, 0)
    assert [each.name for each in tmp_path.iterdir()] == ["run.mcap"]


def test_an_open_recording_never_reads_the_episode_that_replaced_it(tmp_path):
    opened = []
    for speed in (0.5, -0.5):
        world = open_floor()
        rw.Replicant(world).drive(speed)
        with rw.Recorder(world, tmp_path / "run.mcap", overwrite=True):
            world.step(30)
        opened.append(rw.Recording.open(tmp_path / "run.mcap"))
    with pytest.raises(rw.StateError, match="replaced since it was opened"):
        opened[0].verify()


def test_outcomes_discarding_and_steps_out_of_range(tmp_path):
    world = open_floor()
    with pytest.raises(KeyboardInterrupt), rw.Recorder(world, tmp_path / "stopped.mcap"):
        world.step(5)
        raise KeyboardInterrupt
    with rw.Recorder(world, tmp_path / "spoilt.mcap") as spoilt:
        world.step(150)
        spoilt.discard()
    recording = rw.Recording.open(tmp_path / "stopped.mcap")
    assert (len(recording), recording.outcome) == (5, "interrupted")
    assert [each.name for each in tmp_path.iterdir()] == ["stopped.mcap"]
    for step in (-1, 6):
        with pytest.raises(ValueError, match="from 0 to 5"):
            recording.world_at(step)


def test_one_long_step_holds_little_of_the_recording_in_memory(tmp_path):
    world = open_floor()
    rw.Replicant(world).drive(0.5, 0.5)
    with rw.Recorder(world, tmp_path / "long.mcap"):
        tracemalloc.start()
        world.step(4000)
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
    assert peak < 1.5e6 < 4000 * rw.CONTROL.itemsize
