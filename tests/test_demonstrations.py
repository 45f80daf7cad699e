"""Operators' episodes are recorded with their raw input, and verify in a fresh process."""

import subprocess
import sys

import numpy as np

import rollwalk as rw
from operators import fetch_mug, mocap, mug_scene, needs_mocap
from rollwalk.teleop import Operator, Session, Tracked


def record(operator, frames, path):
    """Returns the frames, which may depend on what happens."""
    session, given = Session(operator), []
    with rw.Recorder(session.world, path):
        for frame in frames:
            given.append(frame)
            session.update(frame)
    return given


def verified_elsewhere(path):
    command = [sys.executable, "-m", "rollwalk", "replay", path, "--verify"]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert "Verified" in output
    return output


def test_a_scripted_operator_fetches_a_mug(tmp_path):
    _, chair, mug = mug_scene()
    operator = Operator(chair, locomotion="pushrim")
    given = record(operator, fetch_mug(operator, mug), tmp_path / "mug.mcap")
    assert "takes mug" in verified_elsewhere(tmp_path / "mug.mcap")
    recording = rw.Recording.open(tmp_path / "mug.mcap")
    end = recording.world_at(len(recording)).get(mug.id)
    assert end.holder == chair.id and end.position[0] < 0.5

    # The stored input alone, given to a new operator, makes the same episode.
    frames = [Tracked.from_record(each) for each in recording.tracked["frame"]]
    assert frames == given
    again = recording.world_at(0)
    Session(Operator(again.get(chair.id), locomotion="pushrim")).run(frames)
    assert again.state_hash() == recording.hashes[-1]


@needs_mocap
def test_real_head_and_wrist_tracks_drive_a_walker(tmp_path):
    height, frames = mocap("16_15.bvh")
    world = rw.scenes.room(14.0, 14.0)
    walker = rw.Replicant(world, height=height, solid=True)
    record(Operator(walker, locomotion="stick"), frames, tmp_path / "walk.mcap")
    verified_elsewhere(tmp_path / "walk.mcap")
    controls = rw.Recording.open(tmp_path / "walk.mcap").controls[:, 0]
    assert np.linalg.norm(walker.position) > 3
    assert (controls["limb_modes"][5:, rw.Limb.head] == rw.LimbMode.target).all()
