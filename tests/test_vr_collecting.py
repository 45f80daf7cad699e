"""Buttons, episodes and the panel's words, from scripted frames and with no runtime."""

import errno
import os
import signal
import threading

import numpy as np
import pytest

import rollwalk as rw
from monado import PATIENCE, verified
from operators import Person, pose
from rollwalk.demos import mcap_writer
from rollwalk.demos.background import BackgroundRecorder
from rollwalk.demos.collection import Episodes
from rollwalk.demos.interrupts import interrupted_once
from rollwalk.teleop import Operator, Session, Tracked
from rollwalk.vr import HeadsetFrame
from rollwalk.vr.buttons import HOLD_SECONDS, Buttons, Command
from rollwalk.vr.collector import Collector
from rollwalk.vr.glance import glance
from rollwalk.vr.prompter import Prompter
from scenery import open_floor

LONG, SHORT = HOLD_SECONDS + 0.1, 0.1


def pressing(person, side, button, seconds):
    yield from person.set(side, buttons=[button]).wait(seconds)
    yield from person.set(side, buttons=[]).wait(0.05)


class Desk:
    """A walker with a stick, collecting into a folder. Call it with frames to run them."""

    def __init__(self, folder, has_stage=True, metadata=(), **options):
        self.world = open_floor()
        self.walker = rw.Replicant(self.world, solid=True)
        self.operator = Operator(self.walker, "stick")
        self.episodes = folder and Episodes(self.world, folder, "Walk", None)
        self.collector = Collector(Session(self.operator), **options)
        if folder:
            self.collector.record_in(self.episodes, metadata)
        self.person, self.has_stage = Person(), has_stage
        self(self.person.wait(0.1))

    def __call__(self, frames, state="focused", is_recentred=False, dropped=0):
        for tracked in frames:
            facts = (True, is_recentred, self.has_stage, dropped, ("touch", "touch"))
            self.status = self.collector.update(
                HeadsetFrame(state, tracked, np.zeros((2, 11)), *facts)
            )
        return self.status

    def press(self, side, button):
        seconds = LONG if button == "secondary" else SHORT
        return self(pressing(self.person, side, button, seconds)).notice

    def walk(self):
        self(self.person.set("left", stick=(0, 1)).wait(0.5))
        self(self.person.set("left", stick=(0, 0)).wait(0.5))

    def close(self, outcome="time_up"):
        self.collector.close(outcome)
        return [(episode.path.name, episode.outcome) for episode in self.episodes.saved]


@pytest.mark.parametrize(
    ("side", "button", "seconds", "commands"),
    [
        ("left", "primary", SHORT, [Command.CALIBRATE]),
        ("right", "primary", 3.0, [Command.START_OR_KEEP]),
        ("left", "secondary", LONG, [Command.RESET]),
        ("right", "secondary", 3.0, [Command.DISCARD]),
        ("right", "secondary", SHORT, []),
        ("left", "menu", SHORT, [Command.CALIBRATE]),
        ("left", "menu", LONG, [Command.RESET]),
        ("right", "menu", SHORT, [Command.START_OR_KEEP]),
        ("right", "menu", 3.0, [Command.DISCARD]),
        ("right", "touchpad", LONG, []),
    ],
)
def test_a_press_gives_its_command_once(side, button, seconds, commands):
    person, buttons = Person(), Buttons()
    frames = [person.frame(), *pressing(person, side, button, seconds)]
    assert [command for frame in frames for command in buttons.read(glance(frame))] == commands


@pytest.mark.parametrize("button", ["primary", "secondary", "menu"])
def test_a_button_that_is_down_as_a_hand_comes_or_goes_does_nothing(button):
    person, buttons = Person(), Buttons()
    frames = list(pressing(person, "right", button, LONG))
    if button != "primary":
        frames += person.set("right", buttons=[button]).wait(SHORT)
        person.poses["right"] = None
        frames += person.wait(LONG)
    assert not [command for frame in frames for command in buttons.read(glance(frame))]


def test_episodes_are_kept_discarded_and_numbered_after_those_that_exist(tmp_path):
    (tmp_path / "episode-0041.mcap").write_text("old")
    desk = Desk(tmp_path, metadata={"person": "P1"})
    assert desk.status.recording > 0
    desk.walk()
    assert desk.press("right", "primary") == "Kept"
    assert desk.status.recording is None
    assert desk.press("right", "secondary") == "Nothing to discard"
    (tmp_path / "episode-0043.mcap").write_text("another program's")
    assert desk.press("right", "primary") == "Started"
    assert desk.press("right", "secondary") == "Discarded"
    desk.press("right", "primary")
    assert (desk.status.episodes, desk.status.discarded) == (1, 1)
    first, second = desk.close()
    assert first == ("episode-0042.mcap", "kept") and second[1] == "time_up"
    assert len(list(tmp_path.iterdir())) == 4
    assert (tmp_path / "episode-0043.mcap").read_text() == "another program's"
    for episode in desk.episodes.saved:
        recording = verified(episode.path)
        assert len(recording) == episode.steps
        assert (recording.task, recording.metadata["person"]) == ("Walk", "P1")


def test_an_episode_with_no_steps_leaves_no_file(tmp_path):
    episodes = Episodes(open_floor(), tmp_path / "new" / "folder", "", None)
    episodes.start({})
    episodes.close("time_up")
    assert not episodes.saved and not list((tmp_path / "new" / "folder").iterdir())


def test_a_reset_puts_the_world_back_keeps_the_calibration_and_records_afresh(tmp_path):
    resets = []
    desk = Desk(tmp_path, after_reset=lambda world: resets.append(world.time))
    desk.person.poses.update(
        head=pose((0, 0, 1.5)), left=pose((0, 0.7, 1.3)), right=pose((0, -0.7, 1.3))
    )
    assert desk.press("left", "primary").startswith("Calibrated: height 1.60 m")
    fit = desk.operator.calibration
    desk.walk()
    assert desk.walker.position[0] > 0.4
    assert desk.press("left", "secondary") == "Reset, and recording afresh"
    assert resets == [0] and abs(desk.walker.position[0]) < 0.02
    assert desk.operator.calibration == fit
    assert desk.status.discarded == 1 and len(desk.close()) == 1
    assert verified(desk.episodes.saved[0].path).world_at(0).time == 0


def test_a_reset_that_cannot_be_made_loses_nothing(tmp_path):
    desk = Desk(tmp_path)
    desk.world.add_sphere(0.1, (2, 2, 1))
    assert desk.press("left", "secondary").startswith("Cannot reset")
    assert desk.close() == [("episode-0001.mcap", "time_up")]


def test_a_calibration_that_cannot_be_right_is_refused_and_a_guessed_floor_is_not_measured():
    for has_stage, notice in ((True, "Not calibrated"), (False, "Recentred")):
        desk = Desk(None, has_stage)
        desk.person.poses["head"] = pose((0, 0, 0.4))
        assert desk.press("left", "primary").startswith(notice)
    assert desk.press("right", "primary") == "No folder was given to record in"
    assert desk(desk.person.wait(3.1)).notice == ""


def test_a_person_with_no_height_to_measure_is_told_whether_their_arms_were():
    desk = Desk(None, has_stage=False)
    assert desk.press("left", "primary") == "Recentred. To be measured, hold your arms out"
    desk.person.poses.update(left=pose((0, 0.65, 1.4)), right=pose((0, -0.65, 1.4)))
    assert desk.press("left", "primary") == "Calibrated: height 1.62 m, span 1.62 m"


@pytest.mark.parametrize("state", ["unfocused", "taken_off", "idle"])
def test_the_world_waits_for_a_person_who_is_away_and_does_not_lunge_after_them(state):
    desk = Desk(None)
    stopped = desk.world.time
    away = (Tracked(frame.time, frame.head) for frame in desk.person.walk((1.0, 0.5, 0), 0.2))
    status = desk(away, state)
    assert desk.world.time == stopped and status.frame_rate == 0 and status.trouble
    status = desk(desk.person.wait(1.5))
    assert np.linalg.norm(desk.walker.position) < 0.02
    assert status.frame_rate == pytest.approx(90) and not status.trouble


def test_putting_the_headset_on_again_recentres_but_closing_a_menu_does_not():
    for state, heading in (("taken_off", 0.0), ("unfocused", 0.5)):
        desk = Desk(None)
        desk.person.poses["head"] = pose(desk.person.poses["head"][:3], 0.5)
        desk(desk.person.wait(0.1), state)
        desk(desk.person.wait(0.1))
        assert rw.rotations.heading_of(desk.operator.view.eyes[3:]) == pytest.approx(
            heading, abs=0.01
        )


def test_what_is_lost_is_named_and_dropped_frames_add_up():
    desk = Desk(None)
    for part, words in (("right", "right controller"), ("left", "Both"), ("head", "headset")):
        desk.person.poses[part] = None
        assert words in desk([desk.person.frame()], dropped=2).trouble
    assert desk.status.dropped_frames == 6


def test_the_base_comes_to_rest_afterwards(tmp_path):
    desk = Desk(tmp_path)
    desk(desk.person.set("left", stick=(0, 1)).wait(0.5))
    desk.close()
    desk.world.step(100)
    assert np.linalg.norm(desk.walker.velocity) < 1e-3


def test_the_panel_tells_the_state_the_count_and_the_buttons(tmp_path):
    desk, prompter = Desk(tmp_path), Prompter("Walk", records=True)
    recording = prompter.placard(desk.status).rgba
    assert prompter.headline(desk.status) == "Recording episode 1 | 0 kept"
    assert prompter.footer(desk.status) == "X: calibrate | Hold Y: reset\nA: keep | Hold B: discard"
    assert prompter.placard(desk(desk.person.wait(1.5))).rgba is recording
    desk.press("right", "primary")
    assert prompter.headline(desk.status) == "Ready | 1 kept"
    assert prompter.footer(desk.status).startswith("Kept")
    assert prompter.footer(desk(desk.person.wait(3.1))).endswith("A: start")
    assert prompter.placard(desk.status).rgba != recording
    desk.close()


def test_frames_go_on_while_the_disk_does_not_answer(tmp_path, monkeypatch):
    answers, threads = threading.Event(), set()

    def stuck(function):
        def wait(*arguments):
            threads.add(threading.current_thread())
            assert answers.wait(PATIENCE)
            return function(*arguments)

        return wait

    for owner, name in (
        (mcap_writer._File, "__init__"),
        (mcap_writer._File, "write"),
        (os, "fsync"),
    ):
        monkeypatch.setattr(owner, name, stuck(getattr(owner, name)))
    desk = Desk(tmp_path)
    for button in ("primary", "primary", "secondary", "primary"):
        desk.walk()
        desk.press("right", button)
    assert desk.status.episodes == 1 and not list(tmp_path.iterdir())
    answers.set()
    assert len(desk.close()) == 2 == len(list(tmp_path.iterdir()))
    assert threads and threading.current_thread() not in threads
    for episode in desk.episodes.saved:
        verified(episode.path)


def test_an_episode_takes_the_number_of_one_that_is_slow_to_be_discarded(tmp_path, monkeypatch):
    answers, abandon = threading.Event(), mcap_writer.EpisodeWriter.abandon
    monkeypatch.setattr(
        mcap_writer.EpisodeWriter,
        "abandon",
        lambda writer: answers.wait(PATIENCE) and abandon(writer),
    )
    desk = Desk(tmp_path)
    for side, button in [("left", "secondary")] * 2 + [("right", "primary")] * 2:
        desk.press(side, button)
    answers.set()
    assert desk.close() == [("episode-0001.mcap", "kept"), ("episode-0002.mcap", "time_up")]


def test_a_full_disk_is_reported_and_what_was_written_opens(tmp_path, monkeypatch):
    write = mcap_writer._File.write

    def fill(file, data):
        if file.tell() > 50000:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        return write(file, data)

    monkeypatch.setattr(mcap_writer._File, "write", fill)
    desk = Desk(tmp_path)
    with pytest.raises(OSError, match="No space"):
        while desk.person.time < 100 * PATIENCE:
            desk.walk()
    with pytest.raises(OSError, match="No space"):
        desk.close()
    rw.Recording.open(tmp_path / "episode-0001.mcap").verify()


def test_a_folder_that_vanishes_is_reported(tmp_path):
    episodes = Episodes(open_floor(), tmp_path / "gone", "", None)
    (tmp_path / "gone").rmdir()
    episodes.start({})
    episodes._recorder._errand.done.wait(PATIENCE)
    with pytest.raises(FileNotFoundError):
        episodes.poll()
    assert episodes.seconds is None and episodes.discarded == 0


def test_ctrl_c_cannot_leave_an_episode_half_closed(tmp_path, monkeypatch):
    desk, detach = Desk(tmp_path), BackgroundRecorder._detach

    def interrupted(recorder, writer):
        detach(recorder, writer)
        signal.raise_signal(signal.SIGINT)
        return writer

    monkeypatch.setattr(BackgroundRecorder, "_detach", interrupted)
    with pytest.raises(KeyboardInterrupt):
        desk.press("right", "primary")
    assert desk.close() == [("episode-0001.mcap", "kept")]
    verified(tmp_path / "episode-0001.mcap")


def test_a_second_ctrl_c_does_not_cut_short_the_saving_that_the_first_began():
    saved, handler = [], signal.getsignal(signal.SIGINT)
    with pytest.raises(KeyboardInterrupt), interrupted_once():
        try:
            signal.raise_signal(signal.SIGINT)
        finally:
            signal.raise_signal(signal.SIGINT)
            saved.append(True)
    assert saved and signal.getsignal(signal.SIGINT) is handler
