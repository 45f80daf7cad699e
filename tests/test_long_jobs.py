"""Collecting and exporting: on several workers, in shards, interrupted, and with bad input."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import houses
import rollwalk as rw
from demonstrations import ROLL, runs_in, wander
from recordings import rewritten
from rollwalk.cli import main
from rollwalk.datasets import collect, export
from rollwalk.demos.mcap_reader import TASK_RECORD, signed
from rollwalk.jobs import Job, Report, Runner

h5py = pytest.importorskip("h5py")


@pytest.fixture(scope="module")
def six(tmp_path_factory):
    folder = tmp_path_factory.mktemp("six")
    assert collect(ROLL, 6, folder, wander, workers=1).made == 6
    return folder


@pytest.fixture
def command(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    return lambda words: (main([*words.split(), "--workers=1"]), *capsys.readouterr())


def seeds_in(path):
    with h5py.File(path) as file:
        return [file[f"data/demo_{at}"].attrs["seed"] for at in range(len(file["data"]))]


def names_in(folder):
    return [path.name for path in folder.iterdir()]


def interrupt_after(number):
    def watch(report):
        if report.made == number:
            raise KeyboardInterrupt

    return watch


def test_workers_give_the_same_episodes_though_one_is_killed(six, tmp_path, monkeypatch):
    monkeypatch.setenv("PERILS", str(tmp_path))
    for name in ("2.once", "6.impossible"):
        (tmp_path / name).touch()
    report = collect("tests/Perilous-v0", 7, tmp_path / "out", lambda it: wander(it), workers=2)
    assert report.skipped == {"seed 6": "there is no way through"}
    assert not (tmp_path / "2.once").exists()
    assert runs_in(tmp_path / "out") == runs_in(six)
    assert len({tuple(run) for run in runs_in(six).values()}) == 6


def test_a_workers_error_stops_the_job_and_leaves_no_draft(tmp_path):
    with pytest.raises(ZeroDivisionError) as caught:
        collect(ROLL, 1, tmp_path, lambda observation: 1 / 0, workers=2)
    assert "in <lambda>" in str(caught.value.__cause__)
    assert names_in(tmp_path) == ["collection.json"]
    assert collect(ROLL, 1, tmp_path, wander, workers=1).made == 1


@pytest.mark.parametrize("indices", [(0, 1, 2), (1, 2, 3)])
def test_shards_together_make_the_whole(six, tmp_path, indices):
    for index in indices:
        assert collect(ROLL, 6, tmp_path / "out", wander, workers=1, shard=(index, 3)).made == 2
        assert export(six, tmp_path / "a.h5", workers=1, shard=(index, 3)).made == 2
    assert runs_in(tmp_path / "out") == runs_in(six) and not (tmp_path / "a.h5").exists()
    assert export(six, tmp_path / "a.h5").found == 6
    assert seeds_in(tmp_path / "a.h5") == list(range(6))


def test_collecting_resumes_after_kill_9(six, tmp_path):
    (tmp_path / "4.once").touch()
    words = "collect --task demonstrations:tests/Perilous-v0 --episodes 6 --workers 1 "
    words += f"--policy demonstrations:wander --out {tmp_path}/out"
    environment = os.environ | {"PERILS": str(tmp_path)}
    program = [sys.executable, "-m", "rollwalk", *words.split()]
    assert subprocess.run(program, cwd=Path(__file__).parent, env=environment).returncode == -9
    (tmp_path / "out/.episode-000004.mcap.0123abcd.part").write_bytes(b"half")
    before = {path: path.stat().st_mtime_ns for path in (tmp_path / "out").glob("*.mcap")}
    assert len(before) == 4 and main(words.split()) == 0
    assert all(path.stat().st_mtime_ns == then for path, then in before.items())
    assert runs_in(tmp_path / "out") == runs_in(six) and len(names_in(tmp_path / "out")) == 7


def test_exporting_resumes_but_never_from_other_settings(six, tmp_path):
    for options in ({"observation": "ranges"}, {}):
        with pytest.raises(KeyboardInterrupt):
            export(six, tmp_path / "a.h5", workers=1, watch=interrupt_after(4), **options)
    with pytest.raises(KeyboardInterrupt):  # only joining gets so far
        export(six, tmp_path / "a.h5", workers=1, watch=interrupt_after(3))
    assert not (tmp_path / "a.h5").exists()
    assert export(six, tmp_path / "a.h5", workers=1).found == 6
    assert seeds_in(tmp_path / "a.h5") == list(range(6)) and names_in(tmp_path) == ["a.h5"]


def test_damaged_recordings_are_named_and_skipped(command, tmp_path):
    words = f"collect --task {ROLL} --episodes 5 --out all --policy demonstrations:wander"
    assert command(words)[:2] == (0, "Recorded 5 episodes in all.\n")
    paths = sorted(tmp_path.glob("all/*.mcap"))
    data = paths[1].read_bytes()
    paths[1].write_bytes(data[: len(data) // 2] + bytes(64) + data[len(data) // 2 + 64 :])
    paths[2].write_bytes(paths[2].read_bytes()[: len(data) * 3 // 4])
    paths[3].write_bytes(b"")
    (tmp_path / "all/gone\x1b[2J.mcap").symlink_to("nowhere")
    (tmp_path / "all/._episode-000000.mcap").write_bytes(b"macOS")
    status, out, errors = command("export all --out a.h5")
    assert status == 3 and "Exported 2 episodes" in out and "Skipped 4 of 6" in errors
    for why in (
        "1.mcap: it is damaged",
        "2.mcap: it is cut off",
        "3.mcap: it is empty",
        r"\x1b[2J",
    ):
        assert why in errors
    assert seeds_in(tmp_path / "a.h5") == [0, 4]
    assert command(f"export {paths[2]} --out b.h5 --outcome unfinished")[0] == 0
    status, _, errors = command(words)
    assert status == 3 and "episode-000002.mcap: it is damaged" in errors


def test_collecting_counts_the_successes_with_those_of_an_earlier_run(command, tmp_path):
    words = "collect --task navigate --scene room -o max_seconds=7 --out all --episodes"
    command(f"{words} 2")
    errors = command(f"{words} 6")[2]
    outcomes = [rw.Recording.open(path).outcome for path in tmp_path.glob("all/*.mcap")]
    assert 0 < outcomes.count("success") < 6
    assert f"achieved in {outcomes.count('success')} of 6." in errors


def test_a_policy_may_be_a_class_in_a_file_that_gives_chunks(command, tmp_path):
    (tmp_path / "mine.py").write_text(
        "class Policy:\n    def __call__(self, observation):\n        return [[1, 0], [0.5, 0]]"
    )
    words = f"collect --task {ROLL} --episodes 1 --out all --policy mine.py:Policy --first-seed 7 "
    assert command(words + "-o observation=rgb,body -o image_size=8x6 -o scenes=None")[0] == 0
    episode = rw.Recording.open(tmp_path / "all/episode-000007.mcap").episode
    assert episode.actions[:3, 0].tolist() == [1, 0.5, 1] and episode.is_success
    options = [episode.options[name] for name in ("observation", "image_size", "scenes")]
    assert options == [["rgb", "body"], [8, 6], None]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("collect --task nothing", "there is no task 'nothing'"),
        ("collect --task nowhere:a/B-v0", "No module named 'nowhere'"),
        ("collect -o lime=2", "Did you mean 'line'"),
        ("collect -o rays=many", "rays must be"),
        ("collect -o rays", "must be NAME=VALUE"),
        ("collect -o workers=2", "not one for --option"),
        ("collect --episodes 0", "episodes must be from 1"),
        ("collect --shard 4/3", "index must be from 0 to 3"),
        ("collect --shard 2", "must be I/N"),
        ("collect --policy expret", "policy must be 'expert'"),
        ("collect --policy math:tao", "math has no policy named 'tao'"),
        ("collect --policy math:pi", "is not a function"),
        ("collect --policy gone.py:act", "cannot load the policy"),
        ("collect --policy expert", "Roll has no expert"),
        ("collect --out SIX -o line=2", "was collected with policy="),
        ("export nowhere", "nowhere: No such file"),
        ("export .", "there are no .mcap files"),
        ("export SIX --camera tail", "a camera must be head,"),
        ("export SIX --camera head:0x4", "size must be from 1"),
        ("export SIX --camera head:colour", "image must be"),
        ("export SIX --camera a:position=1,2", "'position=1,2' in the camera"),
        ("export SIX --camera head --camera head:8", "two cameras are named"),
        ("export SIX --observation rgb", "asked for with a camera"),
        ("export SIX --observation gaol", "no observation 'gaol'"),
        ("export SIX -o rate=5", "taken with rate=None"),
        ("export SIX -o scene=room", "has no option 'scene'"),
        ("collect --assets assets.json", "so it needs --scene too"),
        ("collect --scene house.json -o scene=room", "but not both"),
        ("collect --scene room --assets assets.json", "room is built in"),
        ("export SIX --valid 1", "valid must be a share"),
        ("export SIX --import nowhere", "cannot import 'nowhere'"),
    ],
)
def test_a_mistake_is_named_and_leaves_nothing(command, six, tmp_path, words, message):
    name, _, rest = words.replace("SIX", str(six)).partition(" ")
    usual = f"--task {ROLL} --episodes 1 --policy random" if name == "collect" else ""
    status, _, errors = command(f"{name} {usual} --out out {rest}")
    assert status == 1 and message in errors
    assert names_in(tmp_path) == []


def test_a_house_is_collected_in_with_its_assets(command, tmp_path):
    house = houses.save(tmp_path, houses.furnished_cottage())
    assets = houses.save(tmp_path, houses.database(), "assets.json")
    words = f"collect --task navigate -o max_seconds=0.2 --out demos --scene {house.name}"
    status, _, errors = command(f"{words} --assets {assets.name} --episodes 1")
    assert status == 0 and "warning" not in errors

    recording = rw.Recording.open(tmp_path / "demos/episode-000000.mcap")
    env = rw.tasks.Env("navigate", scene=rw.load_scene(house, assets))
    env.reset(seed=0)
    assert recording.world_at(0).state_hash() == env.world.state_hash()

    assert "had 1 already" in command(f"{words} --assets {assets.name} --episodes 2")[1]


@pytest.mark.parametrize("name", ["set/data/notes.txt", "set/videos/mine.mp4", "set.h5"])
def test_overwriting_spares_what_is_not_a_dataset(six, tmp_path, name):
    out = tmp_path / Path(name).parts[0]
    export(six / "episode-000000.mcap", out, workers=1)
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("mine")
    with pytest.raises(ValueError, match="choose another"):
        export(six, out, overwrite=True, workers=1)
    assert (tmp_path / name).read_text() == "mine"


def test_what_the_user_saves_during_an_export_is_kept(six, tmp_path):
    source, out = six / "episode-000000.mcap", tmp_path / "set"
    out.mkdir()
    with pytest.raises(ValueError, match=r"dataset \(notes\.txt\)"):
        export(source, out, workers=1, watch=lambda _: (out / "notes.txt").touch())
    (out / "notes.txt").rename(tmp_path / "set.pieces/piece-notes.txt")
    assert export(source, out, workers=1).found == 1
    assert names_in(tmp_path / "set.pieces") == ["piece-notes.txt"]


@pytest.mark.parametrize("text", ['{"stamps": 3}', "my stamps"])
def test_a_collection_json_of_the_users_own_is_kept(tmp_path, text):
    (tmp_path / "collection.json").write_text(text)
    with pytest.raises(ValueError, match=r"collection\.json"):
        collect(ROLL, 1, tmp_path, wander, workers=1)
    assert (tmp_path / "collection.json").read_text() == text


def test_a_run_that_has_no_episode_yet_keeps_its_folder_from_other_settings(tmp_path):
    def meanwhile(report):
        if report.finished == 0:
            with pytest.raises(ValueError, match="was collected with policy="):
                collect(ROLL, 2, tmp_path, "random", workers=1)
            assert collect(ROLL, 2, tmp_path, wander, workers=1, shard=(1, 2)).made == 1

    assert collect(ROLL, 2, tmp_path, wander, workers=1, shard=(0, 2), watch=meanwhile).made == 1
    assert len(names_in(tmp_path)) == 3


def test_an_edited_policy_is_noticed_on_resuming(tmp_path):
    source, out = tmp_path / "mine.py", tmp_path / "out"

    def resume(text, episodes):
        source.write_bytes(text)
        return collect(ROLL, episodes, out, f"{source}:act", workers=1).made

    assert resume(b"def act(seen):\n    return (1, 0)\n", 1) == 1
    assert resume(b"def act(seen):\r\n    return (1, 0)\r\n", 2) == 1
    with pytest.raises(ValueError, match="has been edited"):
        resume(b"act = lambda seen: (0.9, 0)", 3)
    settings = json.loads((out / "collection.json").read_text())
    del settings["policy_digest"]  # which a released version did not write
    (out / "collection.json").write_text(json.dumps(settings))
    assert resume(b"act = lambda seen: (0.9, 0)", 3) == 1


@pytest.mark.parametrize("wrong", [{}, {"rate": "fast"}, {"observation": 3}, {"image_size": None}])
def test_a_recording_with_missing_or_wrong_options_is_skipped(six, tmp_path, wrong):
    def change(name, values):
        if name != TASK_RECORD:
            return values
        options = json.loads(values["options"])
        del options["rays" if not wrong else next(iter(wrong))]
        return signed(values | {"options": json.dumps(options | wrong)})

    good, other = sorted(six.glob("*.mcap"))[:2]
    bad = rewritten(other, tmp_path / "bad.mcap", change_metadata=change)
    report = export([bad, good], tmp_path / "a.h5", workers=1)
    assert report.episodes == 1 and "its options" in report.skipped[str(bad)]


def test_two_shards_may_make_the_same_piece_at_once(tmp_path):
    def work(item, draft):
        for folder in (draft, tmp_path / "piece"):
            folder.mkdir()
            (folder / "rows").touch()

    report = Report("Converting", 1)
    Runner(workers=1).run(work, [Job("copy", 0, tmp_path / "piece")], tmp_path, report)
    assert report.finished == 1 and names_in(tmp_path) == ["piece"]


def test_a_mistyped_join_keeps_what_the_shards_made(six, tmp_path):
    export(six, tmp_path / "a.h5", workers=1, shard=(0, 3))
    with pytest.raises(rw.Error, match="nothing to export"):
        export(six, tmp_path / "a.h5", outcomes="sucess", workers=1)
    assert export(six, tmp_path / "a.h5", workers=1).found == 2
    assert names_in(tmp_path) == ["a.h5"]


@pytest.mark.parametrize("words", ["--import ./mine.py", "--policy ./mine:act"])
def test_a_path_is_refused_where_a_module_is_meant(command, words):
    status, _, error = command(f"collect --task {ROLL} --episodes 1 --out all {words}")
    assert status == 1 and "module" in error and "./mine" in error


def test_colour_may_not_take_the_name_of_a_depth_image(six, tmp_path):
    with pytest.raises(ValueError, match="another's depth"):
        export(six, tmp_path / "set", cameras=["head:depth", "head_depth:position=1,0,1"])
