"""Scripted people in a real runtime: from the remote driver's input to recordings that verify."""

import math
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import rollwalk as rw
from monado import GRIP_TO_WRIST, PATIENCE, Player, complaints, in_sandbox, until, verified
from operators import SEATED_EYES, STANDING_EYES, in_play_area, mug_scene, on_rim, pose
from rollwalk import vr
from scenery import open_floor
from tools.monado_remote import Controller, Remote


def grip_for(wrist, side):
    return np.subtract(wrist, np.multiply(GRIP_TO_WRIST, (1, 1 if side == "left" else -1, 1)))


def frames_of(headset):
    """Blank frames, for as long as is plausible."""
    for _ in range(60 * PATIENCE):
        yield headset.next_frame()
    pytest.fail("the runtime never gave the frame that was wanted")


def first_frame(headset, condition):
    return next(filter(condition, frames_of(headset)))


@in_sandbox()
def test_arm_swings_walk_the_walker_while_python_drives_a_second_replicant(tmp_path):
    world = open_floor()
    walker = rw.Replicant(world, solid=True)
    helper = rw.WheelchairReplicant(world, (0, 3, 0), solid=True)
    player = Player(remote := Remote(STANDING_EYES))

    def script():
        remote.left.squeeze = remote.right.squeeze = 1
        phase, then = 0.0, player.tracked.time
        while walker.position[0] < 1.5:
            # A slow machine gets slower swings, and never one that falls between its frames.
            phase += min(9 * (player.tracked.time - then), 0.8)
            then, swing = player.tracked.time, 0.3 * math.sin(phase)
            remote.left.pose, remote.right.pose = (0.2 + swing, 0.25, 1), (0.2 - swing, -0.25, 1)
            yield
        remote.left.squeeze = remote.right.squeeze = 0
        yield from until(lambda: np.linalg.norm(walker.velocity) < 0.01)

    summary = player.play(
        walker,
        script(),
        record=tmp_path,
        instruction="Walk",
        before_step=lambda _: helper.drive(0.5),
    )
    assert abs(walker.position[1]) < 0.1
    assert helper.position[0] == pytest.approx(0.5 * world.time, abs=0.3)
    (episode,) = summary.episodes
    recording = verified(episode.path)
    assert (recording.task, recording.metadata["locomotion"]) == ("Walk", "armswing")
    assert recording.world_at(len(recording)).state_hash() == world.state_hash()
    assert len(recording.tracked) == summary.frames


class FeltHeadset(vr.Headset):
    """The driver discards pulses, so they are noted on their way to it."""

    def __init__(self):
        super().__init__()
        self.pulses = []

    def show(self, picture, pulses=(0.0, 0.0)):
        self.pulses.append(pulses)
        super().show(picture, pulses)


@in_sandbox()
def test_rim_pushes_drive_the_chair(tmp_path):
    chair = rw.WheelchairReplicant(open_floor(), solid=True)
    player = Player(remote := Remote(SEATED_EYES))

    def hold_rims(angle, squeeze):
        remote.left, remote.right = (
            Controller(grip_for(on_rim(side, angle), side), squeeze=squeeze)
            for side in ("left", "right")
        )

    def script():
        while chair.position[0] < 1.0:
            hold_rims(-0.6, squeeze=0)
            yield from until(lambda: player.tracked.left.pose[0] < -0.18)
            for angle in np.linspace(-0.6, 0.6, 10):
                hold_rims(angle, squeeze=float(angle > -0.4))
                yield
            hold_rims(0.6, squeeze=0)
            yield from until(lambda: not player.tracked.left.squeeze)
        hold_rims(0, squeeze=0)
        yield from until(lambda: abs(player.tracked.left.pose[0]) < 0.01)
        hold_rims(0, squeeze=1)
        yield from until(lambda: chair.control["brake"] > 0 and abs(chair.velocity[0]) < 1e-3)

    (episode,) = player.play(chair, script(), record=tmp_path).episodes
    assert chair.position[0] > 0.9 and abs(chair.heading) < 0.05
    assert verified(episode.path).controls["torques"].max() > 1


@in_sandbox()
def test_the_trigger_picks_up_a_mug_and_the_hand_feels_it(tmp_path):
    _, chair, mug = mug_scene()
    chair.teleport((1.45, 0, 0), 0)
    player = Player(remote := Remote(SEATED_EYES))

    def move_wrist(point):
        wrist = in_play_area(rw.teleop.Operator.of(chair), point)
        remote.right.pose = grip_for(wrist, "right")
        yield from until(
            lambda: math.dist(chair.dynamic.body_parts[rw.BodyPart.right_hand][:3], point) < 0.03
        )

    def script():
        remote.head = pose((0.3, -0.02, 1.23), -0.2, -0.5)
        beside = mug.position + (-0.07, -0.085, 0.015)
        yield from move_wrist((1.8, -0.35, 1.0))
        yield from move_wrist(beside)
        assert not chair.dynamic.held_objects
        headset.pulses.clear()
        remote.right.trigger = 1
        yield from until(lambda: chair.dynamic.held_objects)
        yield from move_wrist(beside + (-0.05, 0, 0.25))
        assert mug.position[2] > 1.0

    with FeltHeadset() as headset:
        (episode,) = player.play(chair, script(), record=tmp_path, headset=headset).episodes
    left, right = np.max(headset.pulses, axis=0)
    assert left == 0 and right >= 0.5
    recording = verified(episode.path)
    end = recording.world_at(len(recording))
    assert end.replicants[0].dynamic.held_objects == {rw.Arm.right: mug.id}


@in_sandbox()
def test_tracked_fingers_reach_the_fingers_and_stand_in_for_buttons(tmp_path):
    walker = rw.Replicant(open_floor(), solid=True)
    player = Player(remote := Remote(STANDING_EYES))

    def reaches(joints):
        """From the wrist to the tips of the index to the little finger, in metres."""
        return np.linalg.norm(joints[10::5, :3] - joints[1, :3], axis=1)

    def curl(*curls):
        """Waits until the replicant's fingers are as far closed as the tracked ones."""
        remote.right.curl = curls
        wanted = np.array(curls[3::-1]) > 0.5
        yield from until(lambda: player.tracked.right.joints is not None)
        yield from until(
            lambda: np.array_equal(reaches(player.tracked.right.joints) < 0.13, wanted)
        )
        yield from until(
            lambda: np.array_equal(reaches(walker.hand_joints("right")) < 0.13, wanted)
        )

    def pressed():
        return player.tracked.right.trigger, player.tracked.right.squeeze

    def script():
        yield from curl(1, 1, 1, 1, 1)
        assert pressed() == (0, 0)  # fingers round a controller press nothing
        remote.right.is_on = False
        yield from curl(0, 0, 0, 0, 0)
        assert pressed() == (0, 0) and player.status.trouble == ""
        # The driver's hand is flat, palm down and pointing ahead, so a right thumb is on the left.
        hand = player.tracked.right
        assert np.allclose(rw.rotations.to_matrix(hand.pose[3:]).T[::2], np.eye(3)[:2], atol=0.01)
        middle_finger = rw.rotations.to_matrix(hand.joints[12, 3:])
        assert -middle_finger[0, 2] > 0.95 and middle_finger[2, 1] > 0.95
        assert hand.joints[5, 1] > hand.joints[25, 1]
        yield from curl(1, 1, 1, 0, 0)
        assert pressed() == (0, 1)
        yield from curl(0, 0, 0, 1, 1)
        assert pressed() == (1, 0)
        yield from until(lambda: walker.control["grip_closed"][rw.Arm.right])
        assert player.tracked.left.joints is None

    (episode,) = player.play(walker, script(), record=tmp_path).episodes
    assert np.abs(verified(episode.path).controls["fingers"][:, 0, rw.Arm.right]).max() > 0.8


@in_sandbox()
def test_buttons_collect_episodes_through_a_controller_that_is_switched_off(tmp_path):
    (tmp_path / "episode-0007.mcap").write_text("someone else's")
    walker = rw.Replicant(open_floor(), solid=True)
    player = Player(remote := Remote((0, 0, 1.5)))

    def notice(words):
        return lambda: player.status.notice.startswith(words)

    def script():
        assert player.status.recording is not None
        remote.left.stick = (0, 1)
        yield from until(lambda: walker.position[0] > 0.3)
        remote.left.is_on = False
        yield from until(lambda: "left controller is off" in player.status.trouble)
        yield from until(lambda: np.linalg.norm(walker.velocity) < 0.01)
        remote.left = Controller((0.075, 0.67, 1.3))
        remote.right = Controller((0.075, -0.67, 1.3))
        yield from until(lambda: not player.status.trouble)
        yield from player.press("right", "a_click", notice("Kept"))
        yield from player.press("left", "a_click", notice("Calibrated"))
        yield from player.press("right", "a_click", notice("Started"))
        yield from player.press("right", "b_click", notice("Discarded"))
        yield from player.press("left", "b_click", notice("Reset"))
        assert abs(walker.position[0]) < 0.1
        yield from player.press("right", "a_click", notice("Started"))
        yield from until(lambda: player.status.recording)

    summary = player.play(walker, script(), locomotion="stick", record=tmp_path)
    assert [episode.outcome for episode in summary.episodes] == ["kept", "stopped"]
    assert summary.discarded == 1
    assert summary.calibration.height == pytest.approx(1.6, abs=0.02)
    assert len(list(tmp_path.iterdir())) == 3
    assert (tmp_path / "episode-0007.mcap").read_text() == "someone else's"
    first, second = (verified(episode.path) for episode in summary.episodes)
    assert first.path.name == "episode-0008.mcap"
    assert second.metadata["calibration"]["height"] == summary.calibration.height


@in_sandbox()
def test_each_controller_is_bound_and_poses_arrive_in_rollwalks_axes():
    remote = Remote(pose((0.2, 0.1, 1.5), 0.4, -0.3, 0.1))
    held = pose((0.5, 0.3, 1.1), -0.5, 0.2, 0.6)
    remote.left = Controller(
        held, 1.0, 0.6, (0.25, -0.5), ["a_click", "thumbstick_click", "trigger_click"]
    )
    remote.right.pressed = ["b_click"]
    remote.send()
    # The driver's controllers pass for all but the Vive's, whose bindings Monado can only check.
    expected = {
        "index": (1, 0.6, (0.25, -0.5), ("touchpad", "primary"), ("secondary",)),
        "touch": (1, 0.6, (0.25, -0.5), ("touchpad", "primary"), ("secondary",)),
        "simple": (1, 1, (0, 0), (), ("menu",)),
    }
    for name, (trigger, squeeze, stick, left_buttons, right_buttons) in expected.items():
        with vr.Headset(controllers=[name, "vive"]) as headset:
            frame = first_frame(headset, lambda frame: frame.controllers[0] and frame.tracked.left)
            headset.show(None, (1.0, 0.5))
        left = frame.tracked.left
        assert frame.controllers == (name, name)
        assert (left.trigger, left.squeeze, *left.stick) == pytest.approx(
            (trigger, squeeze, *stick)
        )
        assert (left.buttons, frame.tracked.right.buttons) == (left_buttons, right_buttons)
    wrist = held[:3] + rw.rotations.rotate(held[3:], GRIP_TO_WRIST)
    assert np.allclose(left.pose, (*wrist, *held[3:]), atol=1e-5)
    assert np.allclose(frame.tracked.head, remote.head, atol=1e-5)
    between = rw.rotations.rotate(remote.head[3:], (0, 0.063, 0))
    assert np.allclose(frame.eyes[0, :3] - frame.eyes[1, :3], between, atol=1e-4)


# Each call is given a structure of the wrong type, which only a validation layer would print.
MISTAKES = """
import ctypes, struct
handle = ctypes.byref(instance := ctypes.c_void_p())
ctypes.CDLL("libvulkan.so.1").vkCreateInstance(bytes(64), None, handle)
xr = ctypes.CDLL("libopenxr_loader.so.1")
xr.xrCreateInstance(struct.pack("iPQ128s136xQ32x", 3, 0, 0, b"mistakes", 1 << 48), handle)
xr.xrGetSystem(instance, bytes(24), ctypes.byref(ctypes.c_uint64()))
xr.xrDestroyInstance(instance)
"""


@in_sandbox()
def test_both_validation_layers_watch_the_client_and_would_be_heard():
    with vr.Headset():
        libraries = Path("/proc/self/maps").read_text()
        with pytest.raises(rw.Error, match="connected to the VR runtime already"):
            vr.Headset()
    assert "libXrApiLayer_core_validation" in libraries
    assert "libVkLayer_khronos_validation" in libraries
    run = subprocess.run([sys.executable, "-c", MISTAKES], capture_output=True, text=True)
    heard = "\n".join(complaints(run.stdout + run.stderr))
    assert "VkInstanceCreateInfo-sType" in heard and "XrSystemGetInfo-type" in heard


@in_sandbox()
def test_the_local_space_has_a_floor_and_an_exit_goes_through_the_runtime():
    Remote((0, 0, 1.6))
    with vr.Headset(space="local", eye_height=1.2, hand_tracking=False) as headset:
        assert not headset.description.has_stage and not headset.description.tracks_hands
        frame = first_frame(headset, lambda frame: frame.is_seen)
        assert frame.tracked.head[2] == pytest.approx(1.2, abs=1e-3) and not frame.has_stage
        with pytest.raises(ValueError, match="scale"):
            headset.show(vr.Picture(b"", (0, 0, 0, 0, 0, 0, 1), scale=-1.0))
        chair = rw.WheelchairReplicant(open_floor(), solid=True)
        states = []

        def leave(status):
            states.append(status.frame.state)
            if status.frames == 5:
                headset.request_exit()

        vr.teleoperate(chair, headset=headset, on_frame=leave, seconds=PATIENCE)
        assert states[-1] == "exiting"
    with pytest.raises(rw.Error, match="closed"):
        headset.next_frame()


RIVAL = """
import select, sys
from rollwalk import vr
with vr.Headset() as headset:
    while not select.select([sys.stdin], [], [], 0)[0]:
        headset.next_frame()
"""


@in_sandbox()
def test_the_world_waits_while_the_focus_is_lost_and_recentring_faces_forward(tmp_path):
    world = open_floor()
    chair = rw.WheelchairReplicant(world, solid=True)
    player = Player(remote := Remote(SEATED_EYES))

    def gaze():
        return rw.rotations.heading_of(rw.teleop.Operator.of(chair).view.eyes[3:])

    def script():
        with subprocess.Popen([sys.executable, "-c", RIVAL], stdin=subprocess.PIPE) as rival:
            yield from until(lambda: player.status.frame.state != "focused")
            stopped = world.time
            for _ in range(5):
                yield
                assert world.time == stopped and player.status.trouble.startswith("Paused")
            rival.stdin.close()
            yield from until(lambda: world.time > stopped)
        assert player.tracked.left is not None
        remote.head = pose(SEATED_EYES, 0.8)
        yield from until(lambda: abs(gaze() - 0.8) < 0.01)
        subprocess.run([os.environ["MONADO_CTL"], "-c"], check=True)
        yield from until(lambda: abs(gaze()) < 0.01)

    (episode,) = player.play(chair, script(), record=tmp_path).episodes
    verified(episode.path)
