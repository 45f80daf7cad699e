"""`rollwalk doctor`, and asking for VR where something that it needs is missing."""

import argparse
import os
import re
import subprocess
import sys

import pytest

import rollwalk as rw
from houses import furnished_cottage, save
from monado import PATIENCE, needs_extension
from rollwalk import vr
from rollwalk.cli import main, teleop
from rollwalk.cli.scene_options import open_scene

WITHOUT = """
import sys
sys.modules[{!r}] = None  # as if it were not there
from rollwalk.cli import main
sys.exit(main())
"""


def command(*arguments, without="nothing", folder):
    """Runs with no runtime, whatever the machine has."""
    run = subprocess.run(
        [sys.executable, "-c", WITHOUT.format(without), *arguments],
        env=os.environ | {"XR_RUNTIME_JSON": str(folder / "absent.json")},
        capture_output=True,
        text=True,
        timeout=PATIENCE,
    )
    return run.returncode, run.stdout, run.stderr


def test_without_the_module_the_rest_works_and_vr_names_what_to_install(tmp_path):
    status, report, _ = command("doctor", without="rollwalk._xr", folder=tmp_path)
    assert status == 0
    assert re.search(r"ok +Build +_core\S+ steps and renders", report)
    assert re.search(rf"ok +SIMD path +{rw.SIMD_PATHS[-1]} ", report)
    assert re.search("missing VR module .*libopenxr-dev libvulkan-dev", report)
    status, _, error = command("teleop", without="rollwalk._xr", folder=tmp_path)
    assert status == 1 and re.fullmatch("rollwalk: error: .* without VR.*libopenxr-dev.*\n", error)


@needs_extension
def test_no_runtime_is_said_plainly(tmp_path):
    status, report, _ = command("doctor", "--require-vr", without="PIL", folder=tmp_path)
    assert status == 1
    assert re.search("missing Meshes .*`meshes` extra, or `pip install pillow`", report)
    assert re.search("ok +Video", report)
    assert re.search("missing VR panel .*pip install pillow", report)
    assert re.search("missing Manifest .*absent.json does not exist", report)
    assert re.search("missing OpenXR runtime +no OpenXR runtime was found. Install SteamVR", report)
    status, _, error = command("teleop", "--record", str(tmp_path / "new"), folder=tmp_path)
    assert status == 1 and re.fullmatch("rollwalk: error: no OpenXR runtime was found.*\n", error)
    assert not (tmp_path / "new").exists()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("--body walker --locomotion pushrim", "needs a wheelchair"),
        ("--seconds 0", "--seconds must be more than 0"),
        ("--seconds nan", "--seconds must be more than 0"),
        ("--vignette 2", "from 0 to 1"),
        ("--record file", "must be a folder"),
        ("--assets file", "needs --scene"),
        ("--scene absent.rw", "absent.rw"),
        ("--scene file", "file"),
        ("--scene chair.rw --assets file", "is a saved world"),
        ("--scene chair.rw --body walker", "has no walker"),
    ],
)
def test_mistakes_are_found_before_a_headset_is_needed(
    arguments, words, tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(teleop, "Headset", None)
    (tmp_path / "file").write_text("words")
    rw.WheelchairReplicant(rw.scenes.room(4.0, 4.0)).world.save("chair.rw")
    assert main(["teleop", *arguments.split()]) == 1
    assert words in capsys.readouterr().err


def test_a_scene_is_a_house_or_a_saved_world_of_any_name(tmp_path):
    no_options = argparse.Namespace()
    with pytest.warns(rw.scenes.SceneWarning, match="typical sizes"):
        house = open_scene(save(tmp_path, furnished_cottage()), no_options)
    walker = teleop._cast(house, "walker")
    assert walker.solid and walker.position == pytest.approx(house.start[0], abs=1e-3)
    house.save(tmp_path / "saved")
    again = open_scene(tmp_path / "saved", no_options)
    assert teleop._cast(again, None).id == walker.id and len(again.replicants) == 1


@pytest.mark.parametrize(
    ("options", "kind", "words"),
    [
        ({"seconds": -1}, ValueError, "seconds"),
        ({"seconds": "1"}, TypeError, "seconds"),
        ({"record": 3}, TypeError, "path"),
        ({"instruction": None}, TypeError, "instruction"),
        ({"metadata": {"a": object()}}, TypeError, "metadata"),
        ({"locomotion": "pushrim"}, ValueError, "wheelchair"),
        ({"before_step": 1}, TypeError, "before_step"),
        ({"calibration": 1.7}, TypeError, "calibration"),
        ({"vignette": 2}, ValueError, "vignette"),
        ({"trun": "snap"}, TypeError, "trun"),
    ],
)
def test_bad_arguments_are_refused_and_change_nothing(options, kind, words):
    walker = rw.Replicant(rw.scenes.room(4.0, 4.0))
    before = walker.world.snapshot()
    with pytest.raises(kind, match=words):
        vr.teleoperate(walker, **options)
    assert walker.world.snapshot() == before


@pytest.mark.parametrize(
    "options",
    [{"space": "room"}, {"controllers": ["wand"]}, {"patience": 0}, {"hand_tracking": "no"}],
)
def test_a_headsets_bad_options_are_named(options):
    with pytest.raises((ValueError, TypeError), match=next(iter(options))):
        vr.Headset(**options)
