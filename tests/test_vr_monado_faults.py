"""`rollwalk teleop` and `rollwalk doctor` on a real runtime, which is frozen and killed."""

import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import rollwalk as rw
from monado import PATIENCE, Player, in_sandbox, until, verified
from operators import SEATED_EYES
from rollwalk import vr
from rollwalk.cli import main
from scenery import open_floor
from tools.monado_remote import Remote
from wires import Wire


def service():
    return int(os.environ["MONADO_SERVICE_PID"])


def interrupted_run(folder, fault, outcome="interrupted"):
    """Runs the command until it has recorded something, then the fault. Gives (status, errors)."""
    rw.scenes.room(4.0, 4.0).save(folder / "room.rw")
    command = [sys.executable, "-m", "rollwalk", "teleop", "--scene", folder / "room.rw"]
    with subprocess.Popen(
        [*command, "--record", folder], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as process:
        for line in process.stdout:
            print(line, end="")
            if re.search(r"frames/s .* recording, [1-9]", line):
                break
        fault(process)
        output, errors = process.communicate(timeout=PATIENCE)
    print(output, errors)
    assert "Traceback" not in errors and "episodes: 1 kept" in output
    recording = verified(folder / "episode-0001.mcap")
    assert recording.outcome == outcome and recording.duration >= 0.5
    return process.returncode, errors.strip().rpartition("\n")[2]


@in_sandbox()
def test_a_killed_service_keeps_the_episode_and_is_then_reported_as_stopped(
    tmp_path, capsys, monkeypatch
):
    status, error = interrupted_run(tmp_path, lambda _: os.kill(service(), signal.SIGKILL))
    assert status == 1 and error.startswith("rollwalk: error: the VR runtime has stopped")

    monkeypatch.delenv("XR_ENABLE_API_LAYERS")  # the layer itself trips if there is no instance
    assert main(["teleop", "--record", str(tmp_path / "more")]) == 1
    assert "installed but not running. Start" in capsys.readouterr().err
    assert not (tmp_path / "more").exists()
    assert main(["doctor", "--require-vr"]) == 1
    assert re.search("missing OpenXR runtime .* not running", capsys.readouterr().out)


@in_sandbox()
def test_ctrl_c_and_kill_keep_the_episode(tmp_path_factory):
    first, second = (tmp_path_factory.mktemp(name) for name in ("interrupted", "killed"))
    outcome = interrupted_run(first, lambda process: process.send_signal(signal.SIGINT))
    assert outcome == (130, "rollwalk: interrupted")
    status, _ = interrupted_run(second, lambda process: process.terminate(), "stopped")
    assert status == -signal.SIGTERM


@in_sandbox()
def test_a_frozen_service_is_given_up(tmp_path):
    chair = rw.WheelchairReplicant(open_floor(), solid=True)
    player = Player(Remote(SEATED_EYES))

    def script():
        yield from until(lambda: player.status.recording)
        headset._patience = 0.5  # only now, as a slow machine may need longer to start
        os.kill(service(), signal.SIGSTOP)
        yield from until(lambda: False)

    with pytest.raises(rw.Error, match="has not answered"), vr.Headset() as headset:
        player.play(chair, script(), record=tmp_path, headset=headset)
    assert verified(tmp_path / "episode-0001.mcap").outcome == "interrupted"


@in_sandbox()
def test_seconds_keeps_the_episode_in_progress_and_the_doctor_finds_the_runtime(tmp_path, capsys):
    assert main(["doctor", "--require-vr"]) == 0
    assert re.search(r"ok +OpenXR runtime +Monado.*ok +Headset", capsys.readouterr().out, re.DOTALL)

    options = ["--body", "walker", "--locomotion", "stick", "--instruction", "Look round"]
    assert main(["teleop", *options, "--record", str(tmp_path), "--seconds", "1.5"]) == 0
    assert re.search(r"\d+ frames, \d+ dropped; episodes: 1 kept", capsys.readouterr().out)
    recording = verified(tmp_path / "episode-0001.mcap")
    assert (recording.task, recording.outcome) == ("Look round", "time_up")
    assert (recording.metadata["body"], recording.metadata["locomotion"]) == ("walker", "stick")
    unscaled = rw.teleop.Operator(rw.Replicant(open_floor())).calibration
    assert rw.teleop.Calibration(**recording.metadata["calibration"]) == unscaled
    assert recording.duration < 1.8 and len(recording.world_at(0).rooms) > 1


@in_sandbox()
def test_a_coach_watches_the_command_play_a_task():
    pytest.importorskip("viser")
    Remote(SEATED_EYES)
    command = [sys.executable, "-m", "rollwalk", "teleop", "--view", "--port", "0"]
    task = ["--task", "task_episodes:tests/Roll-v0"]
    with subprocess.Popen(
        [*command, *task], cwd=Path(__file__).parent, stdout=subprocess.PIPE
    ) as process:
        try:
            url = re.search(r"http://\S+", process.stdout.readline().decode())[0]
            with Wire(url) as wire:
                wire.read_until("Roll over the line.")
                while not re.search(r"step \d{2}", str(wire.read())):
                    pass
        finally:
            process.send_signal(signal.SIGINT)
            process.communicate(timeout=PATIENCE)
    assert process.returncode == 130
