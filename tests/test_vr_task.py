"""A task's episodes, buttons and pictures in VR, from scripted frames and with no runtime."""

import numpy as np
import pytest

import rollwalk as rw
from graphics import ITEM
from monado import verified
from operators import Person
from rollwalk.cli import teleop
from rollwalk.cli.program import main
from rollwalk.demos.collection import Episodes
from rollwalk.tasks.takes import INTERVAL
from rollwalk.vr import HeadsetFrame
from rollwalk.vr.buttons import HOLD_SECONDS
from rollwalk.vr.prompter import Prompter
from rollwalk.vr.task_collector import TaskCollector
from task_episodes import play_again


class Desk:
    """A rider, collecting into a folder. Call it with frames to run them."""

    def __init__(self, folder, task="tests/Roll-v0", policy=None, **options):
        self.env, self.person = rw.tasks.Env(task, **options), Person(seated=True)
        self.collector = TaskCollector(self.env, 7, None, 0.0, policy=policy)
        self.episodes = Episodes(self.env.world, folder, "", None)
        self.collector.record_in(self.episodes, {"who": "me"})
        self(self.person.wait(0.1))

    def __call__(self, frames, state="focused"):
        for tracked in frames:
            facts = (True, False, True, 0, ("touch", "touch"))
            self.status = self.collector.update(
                HeadsetFrame(state, tracked, np.zeros((2, 11)), *facts)
            )
        return self.status

    def press(self, side, button):
        seconds = HOLD_SECONDS + 0.1 if button == "secondary" else 0.1
        self(self.person.set(side, buttons=[button]).wait(seconds))
        return self(self.person.set(side, buttons=[]).wait(0.2)).notice

    def close(self):
        self.collector.close("time_up")
        return [verified(episode.path) for episode in self.episodes.saved]


def test_success_and_failure_are_kept_and_the_next_episode_begins(tmp_path):
    desk = Desk(tmp_path, max_seconds=2)
    assert desk.status.instruction == "Roll over the line."
    desk(desk.person.set("left", stick=(0, 1)).wait(0.4))
    desk(desk.person.wait(0.2), "unfocused")  # which must not disturb the action under way
    while not desk(desk.person.wait(0.02)).notice:
        pass
    assert (desk.status.notice, desk.status.episodes, desk.status.recording) == ("Success", 1, None)
    desk(desk.person.set("left", stick=(0, 0)).wait(INTERVAL - 0.1))
    assert desk.env.replicant.position[0] > 1 and desk.collector.picture().fade > 0.5
    desk(desk.person.wait(0.2))
    assert desk.env.replicant.position[0] < 0.01 and desk.collector.picture().fade == 0
    assert desk(desk.person.wait(2.2)).notice == "Failed"
    desk(desk.person.wait(INTERVAL))
    recordings = desk.close()
    assert [it.outcome for it in recordings] == ["success", "failure", "time_up"]
    assert [it.episode.seed for it in recordings] == [7, 8, 9]
    for recording in recordings:
        assert recording.metadata["who"] == "me" and recording.metadata["locomotion"] == "stick"
        play_again(recording)


def test_buttons_begin_again_skip_and_keep(tmp_path):
    desk = Desk(tmp_path)
    desk.collector._operator.calibrate(height=1.6)
    assert desk.press("left", "secondary") == "Begun again"
    assert desk.press("right", "primary") == "Kept"
    assert desk.press("right", "secondary") == "Skipped"
    assert (desk.status.episodes, desk.status.discarded) == (1, 2)
    recordings = desk.close()
    assert [(it.episode.seed, it.outcome) for it in recordings] == [(7, "kept"), (9, "time_up")]
    assert recordings[1].metadata["calibration"]["height"] == pytest.approx(1.6)
    assert len(list(tmp_path.iterdir())) == 2


def test_a_button_takes_over_and_hands_back(tmp_path):
    desk, prompter = Desk(tmp_path, policy=lambda _: [0.25, 0]), Prompter("", records=True)
    desk.person.set("left", stick=(0, -1))
    assert prompter.headline(desk.status).startswith("The policy drives | Recording")
    assert "A: take over" in prompter.footer(desk.status)
    assert desk.press("right", "primary") == "Taken over"
    assert prompter.headline(desk.status).startswith("You drive")
    assert desk.press("right", "primary") == "Handed back"
    (episode,) = (recording.episode for recording in desk.close())
    assert episode.takeover.sum() == 3 and len(episode) >= 6
    assert episode.actions[:, 0] == pytest.approx(np.where(episode.takeover, -0.8, 0.25))


def test_the_view_and_the_drawn_hands_follow_every_frame(tmp_path):
    desk = Desk(tmp_path, hands="right", rate=2)
    base, offsets = desk.env.replicant.position, []
    for frame in desk.person.glide(0.3, right=(0.5, -0.3, 1.1), head=(0.2, 0.1, 1.25)):
        desk([frame])
        items = np.frombuffer(desk.collector.picture().items, ITEM)
        pale = items[(items["color"] == (140, 205, 255)).all(axis=1)]
        offsets.append(pale["position"][len(pale) // 2] - base - frame.right.pose[:3])
        eyes = desk.collector._operator.view.eyes
        assert eyes[:3] - base == pytest.approx(frame.head[:3], abs=0.002)
    assert np.ptp(offsets, axis=0).max() < 0.002 and np.linalg.norm(offsets[0]) < 0.06
    # The next action has not begun, so the body has not followed.
    assert desk.env.replicant.dynamic.body_parts[rw.BodyPart.right_hand][0] < 0.35
    desk.close()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("--policy expert", "needs --task"),
        ("--task fetch --instruction Hurry", "its own instruction"),
        ("--task nonesuch", "there is no task 'nonesuch'"),
        ("--task tests/Roll-v0 --body walker", "has no option 'body'"),
        ("--task tests/Roll-v0 -o actions=discrete", "needs actions='control'"),
        ("--task tests/Roll-v0 --locomotion pushrim -o rate=10", "rate of 50 or more"),
        ("--task tests/Roll-v0 --turn snap", "must be 'smooth'"),
        ("--task tests/Roll-v0 --policy absent.py:act", "cannot load the policy"),
        (
            "--task navigate -o scene=room --body walker --locomotion pushrim",
            "walker has no wheels",
        ),
        ("--task assist -o scene=room", "partners="),
    ],
)
def test_the_command_finds_mistakes_before_it_opens_a_headset(
    monkeypatch, capsys, arguments, words
):
    monkeypatch.setattr(teleop, "Headset", None)
    assert main(["teleop", *arguments.split()]) == 1
    assert words in capsys.readouterr().err
