"""A user's own task in a real runtime: from the remote driver's input to actions that repeat."""

import pytest

import rollwalk as rw
from monado import PATIENCE, Player, in_sandbox, until, verified
from operators import SEATED_EYES
from rollwalk import vr
from rollwalk.cli.program import main
from task_episodes import play_again
from tools.monado_remote import Remote


@in_sandbox()
def test_a_person_takes_over_and_succeeds_and_the_command_plays_on(tmp_path):
    player, ended = Player(remote := Remote(SEATED_EYES)), []

    def script():
        yield from until(lambda: player.status.recording > 0.3)
        yield from player.press("right", "a_click", lambda: player.status.takeover)
        remote.left.stick = (0, 1)
        yield from until(lambda: player.status.notice == "Success")
        remote.left.stick = (0, 0)
        yield from until(lambda: player.status.recording)

    def advance(status, steps=script()):  # noqa: B008
        player.status = status
        is_over = status.frames and next(steps, ended) is ended
        remote.send()
        return is_over

    env = rw.tasks.Env("tests/Roll-v0", line=0.5, hands="both", max_seconds=PATIENCE)
    summary = vr.teleoperate_task(
        env, policy=lambda _: [0] * 10, seed=3, record=tmp_path, seconds=PATIENCE, until=advance
    )
    assert [episode.outcome for episode in summary.episodes] == ["success", "stopped"]
    recording = verified(summary.episodes[0].path)
    episode = recording.episode
    assert (
        not episode.takeover[0]
        and episode.takeover[-1]
        and "Monado" in recording.metadata["runtime"]
    )
    assert episode.actions[-1, 0] == pytest.approx(0.8)
    play_again(recording)

    options = ["--task", "task_episodes:tests/Roll-v0", "--locomotion", "pushrim", "-o", "line=2"]
    assert main(["teleop", *options, "--record", str(tmp_path), "--seconds", "1"]) == 0
    recording = verified(tmp_path / "episode-0003.mcap")
    assert recording.episode.action_names == ("left_torque", "right_torque", "brake")
    assert (recording.task, recording.episode.options["line"]) == ("Roll over the line.", 2)
    play_again(recording)
