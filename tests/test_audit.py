"""`rollwalk audit`, on scenes whose barriers are known."""

import argparse
import json
import math

import numpy as np
import pytest
from PIL import Image

import houses
import rollwalk as rw
from rollwalk.accessibility import picture as survey_picture
from rollwalk.cli import audit
from rollwalk.rooms import Room
from ways import add_partition


def run(folder, *words):
    parser = argparse.ArgumentParser()
    audit.add_arguments(parser)
    audit.run(parser.parse_args([*map(str, words), "--out", str(folder)]))
    return json.loads((folder / "audit.json").read_text())


@pytest.fixture
def suite(tmp_path):
    """A hall, a den behind a 0.6 m door, and a stage that is a step up from the den."""
    world = rw.scenes.room(7.0, 3.0)
    add_partition(world, 0.6, middle=0.5)
    world.add_box((1.5, 3, 0.15), (2.75, 0, 0.075), motion="static", name="stage")
    world.add_box((0.4, 0.4, 0.7), (-3.2, 1.2, 0.35), motion="static")
    world.add_box((0.3, 0.6, 0.04), (-3.35, -1, 1.98), motion="static")
    for name, place in [("low", (-3.1, 1.1, 0.73)), ("high", (-3.25, -1, 2.03))]:
        world.add_box((0.06,) * 3, place, asleep=True, name=name)
    rw.Replicant(world, (-1, -1, 0))
    world.rooms = [
        Room(name, np.array([(left, -1.5), (right, -1.5), (right, 1.5), (left, 1.5)]))
        for name, left, right in [("hall", -3.5, 0), ("den", 0, 2), ("stage", 2, 3.5)]
    ]
    world.start = np.array([-1.7, 0, 0]), 0.0
    world.save(tmp_path / "suite.rw")
    return tmp_path / "suite.rw"


def test_each_barrier_is_measured_even_behind_another(suite, tmp_path, capsys):
    report = run(tmp_path / "out", suite)
    barriers = {each["kind"]: each for each in report["barriers"]}
    assert len(report["barriers"]) == 2
    assert (barriers["gap"]["measure"], barriers["step"]["measure"]) == (0.6, 0.15)
    assert math.dist(barriers["gap"]["position"], (0, 0.5, 0)) < 0.06
    assert [room["can_enter"] for room in report["rooms"]] == [True, False, False]
    assert {each["name"]: each["reachable"] for each in report["objects"]} == {
        "low": True,
        "high": False,
    }
    assert max(x for x, _, _ in report["can_go"]) < 0 < min(x for x, _, _ in report["cut_off"])
    assert max(abs(y) for _, y, _ in report["can_turn"]) == pytest.approx(1.5 - 0.78, abs=0.1)
    assert "a 0.60 m gap for a 0.65 m chair" in capsys.readouterr().out

    # The plan is 7.8 m wide with its margins, and shows what the JSON says where it says it.
    image = Image.open(tmp_path / "out" / "audit.png")
    colors = [survey_picture._TURN, survey_picture._GO, survey_picture._CUT_OFF]
    for (x, y), color in zip([(-1.2, -0.4), (-1.5, 1.0), (1, -0.6)], colors, strict=True):
        assert image.getpixel((int((x + 3.9) * 1400 / 7.8), int((1.9 - y) * 1400 / 7.8))) == color


def test_a_narrower_chair_gets_further(suite, tmp_path):
    report = run(tmp_path, suite, "--width", 0.52, "--height", 1.6, "--start", -1, 0, 0)
    assert [room["can_enter"] for room in report["rooms"]] == [True, True, False]
    assert [each["kind"] for each in report["barriers"]] == ["step"]


def test_houses_and_generated_homes_are_opened(tmp_path):
    house = houses.save(tmp_path, houses.furnished_cottage())
    assets = houses.save(tmp_path, houses.database(), "assets.json")
    report = run(tmp_path, house, "--assets", assets)
    assert [room["can_turn"] for room in report["rooms"]] == [True, True]
    assert next(each for each in report["objects"] if each["name"] == "mug")["reachable"]
    assert (
        audit._open("home:3", argparse.Namespace()).state_hash() == rw.scenes.home(3).state_hash()
    )
    other = rw.scenes.home(3, accessible=False)
    assert audit._open("inaccessible:3", argparse.Namespace()).state_hash() == other.state_hash()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["home:x"], "seed"),
        (["flat", "--width", 650], "width"),
        (["flat", "--assets", "a.json"], "--assets"),
        (["flat", "--start", 50, 50, 0], "no floor"),
        (["flat", "--start", 1, 6.5, 0], "bed"),
        (["missing.json"], "missing.json"),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(tmp_path, words, message):
    with pytest.raises((ValueError, OSError), match=message):
        run(tmp_path / "out", *words)
    assert not (tmp_path / "out").exists()
