"""The `rollwalk` command and its demo."""

import argparse
import re
import shlex
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

import rollwalk as rw
from houses import (
    REAL,
    REAL_ASSETS,
    RED,
    database,
    furnished_cottage,
    house_of,
    needs_real_houses,
    save,
)
from meshes import join, two_rooms, write_obj
from rollwalk.cli import main, pictures, program
from rollwalk.cli.scene_options import open_scene

PICTURES = {"together", "overview", "depth", "ids", "wheelchair_view", "walker_view", "picking_up"}


@pytest.fixture
def demo(tmp_path, capsys, monkeypatch):
    def run(*arguments, full_size=False):
        if not full_size:  # the pictures would take most of the time
            monkeypatch.setattr(pictures, "_SIZE", (64, 36))
            monkeypatch.setattr(pictures, "_OWN_SIZE", (64, 36))
        status = main(
            ["demo", "--out", str(tmp_path / "out"), "--quality=fast", *map(str, arguments)]
        )
        return status, *capsys.readouterr()

    return run


def rooms_entered(log, who):
    return set(re.findall(rf"{who} +is in the (\w+)", log))


def test_module_prints_its_version():
    command = [sys.executable, "-m", "rollwalk", "--version"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert re.fullmatch(r"rollwalk \d+\.\d+\S*\n", result.stdout)


def test_a_command_is_required(capsys):
    with pytest.raises(SystemExit, match="2"):
        main([])
    assert "usage: rollwalk" in capsys.readouterr().err


@pytest.mark.parametrize("name", program._COMMANDS)
def test_help_explains_each_option_and_gives_examples_that_parse(name, capsys):
    parser = argparse.ArgumentParser()
    program._COMMANDS[name].add_arguments(parser)
    assert [it.dest for it in parser._actions if (it.help or "(").startswith("(")] == []
    with pytest.raises(SystemExit):
        main([name, "--help"])
    text = capsys.readouterr().out
    examples = re.findall(rf"^  rollwalk {name}(.*)", text, re.MULTILINE)
    assert examples and "None" not in text
    for example in examples:
        parser.parse_args(shlex.split(example))


@pytest.mark.parametrize("name", ["room.rw.gz", "room"])
def test_commands_and_tasks_know_a_saved_world_however_it_is_named(name, tmp_path):
    world, path = rw.scenes.room(4, 4), tmp_path / name
    world.save(path)
    assert open_scene(path, argparse.Namespace()).state_hash() == world.state_hash()
    assert rw.tasks.Navigate(scene=path).build(0).rooms[0].name == world.rooms[0].name


def test_demo_tours_the_flat(demo, tmp_path):
    status, log, errors = demo(full_size=True)
    assert (status, errors) == (0, "")
    assert rooms_entered(log, "walker") == {"kitchen", "bedroom", "bathroom"}
    assert rooms_entered(log, "wheelchair") == {"kitchen", "bedroom", "bathroom"}
    assert re.search("wheelchair +pick_up mug: success", log)
    for who in ("wheelchair", "walker"):
        assert re.search(rf"{who} +move_by [\d.]+: detected_obstacle", log)
        assert re.search(rf"with avoid off: collision\n.*{who} +\w+ touched \w+_wall", log)
    assert {path.stem for path in (tmp_path / "out").iterdir()} == PICTURES
    for path in (tmp_path / "out").iterdir():
        with Image.open(path) as picture:
            assert picture.size == ((640, 360) if path.stem.endswith("_view") else (1280, 720))
            assert np.asarray(picture).std() > 10


def test_names_from_a_file_are_printed_as_plain_text(demo, tmp_path):
    house = furnished_cottage()
    house["objects"][0]["children"][0]["id"] = "[/red]:smile:\x1b[2J\nmug"
    assets = save(tmp_path, database(), "assets.json")
    status, log, _ = demo("--scene", save(tmp_path, house), "--assets", assets)
    assert status == 0
    assert r"pick_up [/red]:smile:\x1b[2J\nmug: success" in log


def test_demo_says_what_it_cannot_do_in_a_cramped_house(demo, tmp_path):
    house = furnished_cottage()
    house["doors"][0]["holePolygon"][1]["x"] = 1.9
    house["objects"] = house["objects"][2:]
    status, log, errors = demo("--scene", save(tmp_path, house))
    assert status == 0
    assert log.count("finds no way into the bedroom") == 2
    assert log.count("finds nothing within reach") == 2
    assert re.fullmatch(r"rollwalk: warning: .*typical sizes.*\n", errors)


def test_demo_meets_the_walls_of_a_room_that_is_a_mesh(demo, tmp_path):
    status, log, _ = demo("--scene", write_obj(tmp_path / "a.obj", join(two_rooms().values())))
    assert status == 0 and log.count("with avoid off: collision") == 2


def test_failures_are_one_line(demo, tmp_path):
    cut = tmp_path / "cut\x1b[0m.json"
    cut.write_text('{"rooms": [')
    closet = save(
        tmp_path, house_of(("a", "Closet", "", RED, [(0, 0), (2.4, 0), (2.4, 1), (0, 1)]))
    )
    rw.World().save(tmp_path / "void.rw")
    for arguments, cause in [
        (["--scene", tmp_path / "void.rw"], "rooms, and this one has none"),
        (["--scene", tmp_path / "absent.json"], "absent.json: No such file or directory"),
        (["--scene", cut], r"cut\x1b[0m.json: the file is cut off"),
        (["--scene", closet], "no free floor for a walker"),
        (["--assets", cut], "needs --scene"),
        (["--out", cut], "--out must be a folder"),
    ]:
        status, log, errors = demo(*arguments)
        assert (status, log) == (1, "")
        assert re.fullmatch(rf"rollwalk: error: .*{re.escape(cause)}.*\n", errors)
    assert not (tmp_path / "out").exists()


@needs_real_houses
@pytest.mark.parametrize(
    ("house", "is_measured"), [("house_0", True), ("house_1", False), ("house_987654321", True)]
)
def test_demo_goes_from_room_to_room_in_real_houses(demo, house, is_measured):
    assets = ["--assets", REAL_ASSETS] if is_measured else []
    status, log, _ = demo("--scene", REAL / f"{house}.json", *assets)
    assert status == 0
    assert len(rooms_entered(log, "wheelchair")) >= 2
    assert len(rooms_entered(log, "walker")) >= 2
    assert "with avoid off: collision" in log
