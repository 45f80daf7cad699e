"""Recordings hold all that happened, repeat it exactly, and play back without the physics."""

import subprocess
import sys

import av
import numpy as np
import pytest
from mcap.reader import make_reader
from mcap_ros2.decoder import DecoderFactory

import rollwalk as rw
from random_runs import act, crowded_room
from recordings import rewritten
from rollwalk.cli import main
from samples import sample_episode, sample_world
from scenery import add_wall, open_floor


def picture(world):
    return rw.Camera(world, (1.9, -1.9, 2.4), (0, 0, 0.5), (48, 36), 1.3, cutaway=1.0).render()


def look(world):
    things = world.bodies + world.replicants
    return {
        "time": world.time,
        "poses": {thing.id: thing.pose.tolist() for thing in things},
        "velocities": [thing.velocity.tolist() for thing in things],
        "observations": [
            {k: v.tolist() for k, v in each.observe().items()} for each in world.replicants
        ],
        "holders": [body.holder for body in world.bodies],
        "picture": picture(world).rgb.tobytes(),
    }


@pytest.fixture(scope="module", params=range(3))
def busy(request, tmp_path_factory):
    """A random run with edits, restores, and a replicant that comes and goes; and notes on it."""
    random, world = np.random.default_rng(request.param), crowded_room()
    world.replicants[0].move_by(0.3).wait(0.2)
    path, hashes, looks, controls = tmp_path_factory.mktemp("busy") / "run.mcap", {}, {}, {}
    with rw.Recorder(world, path) as recorder:
        for order in range(50):
            if order % 10 == 3:
                state = world.snapshot()
                world.replicants[1].animate("wave", loop=order > 20).wait(0.3)
                world.restore(state)
            elif order == 25:
                guest = rw.Replicant(world, (3, 0, 0), height=1.2)
                world.step(30)
                world.remove(guest)
            act([world], random)
            world.step(int(random.integers(1, 70)))
            step = recorder.steps
            hashes[step], looks[step] = world.state_hash(), look(world)
            controls[step] = [each.last_control for each in world.replicants]
    return rw.Recording.open(path), hashes, looks, controls


def test_it_verifies_and_has_every_steps_controls(busy):
    recording, hashes, _, controls = busy
    assert recording.verify() and recording.complete
    assert len(recording) == max(hashes) and recording.controls.shape == (len(recording), 5)
    for step, records in controls.items():
        assert recording.hashes[step - 1] == hashes[step]
        assert recording.controls[step - 1, :4].tobytes() == np.array(records).tobytes()


def test_seeking_gives_the_exact_world(busy):
    recording, hashes, looks, _ = busy
    for step in list(hashes)[::-3]:
        world = recording.world_at(step)
        assert world.state_hash() == hashes[step]
        assert look(world) == looks[step]


def test_playback_looks_as_the_run_did(busy):
    recording, _, looks, _ = busy
    for step, world in enumerate(recording.play()):
        if step in looks:
            assert look(world) == looks[step]
    assert step == len(recording)
    late = sorted(looks)[-9]
    camera = rw.Camera(rw.World(), (1.9, -1.9, 2.4), (0, 0, 0.5), (48, 36), 1.3, cutaway=1.0)
    frames = list(recording.frames(camera, late, late + 25, every=10))
    assert len(frames) == 3 and frames[0].rgb.tobytes() == looks[late]["picture"]


def test_recording_does_not_change_a_run(tmp_path):
    world, twin = sample_world(), sample_world()
    with rw.Recorder(world, tmp_path / "run.mcap"):
        world.step(450)
    twin.step(450)
    assert world.snapshot() == twin.snapshot()
    assert len(rw.Recording.open(tmp_path / "run.mcap")) == 450


def test_edits_by_a_python_action_inside_one_long_step_and_in_a_batch(tmp_path):
    worlds = [open_floor(), open_floor()]

    def rain(world):
        for index in range(300):
            if index % 50 == 0:
                world.add_sphere(0.1, (1, 0.01 * index, 1)).velocity = (-1, 0, 0)
            yield

    with rw.Recorder(worlds[0], tmp_path / "0.mcap"), rw.Recorder(worlds[1], tmp_path / "1.mcap"):
        rw.WheelchairReplicant(worlds[0]).do(rain(worlds[0]))
        rw.Replicant(worlds[1]).drive(0.5, 0.5)
        worlds[0].step(120)
        rw.Batch(worlds, 2).step(n=700)
    for index, world in enumerate(worlds):
        recording = rw.Recording.open(tmp_path / f"{index}.mcap")
        assert recording.verify() and len(recording) == round(world.time / world.dt)
        assert recording.world_at(len(recording)).state_hash() == world.state_hash()
    assert len(worlds[0].bodies) == 7


@pytest.fixture(scope="module")
def episode(tmp_path_factory):
    path = tmp_path_factory.mktemp("episode") / "episode.mcap"
    return path, sample_episode(path)


def test_a_standard_reader_decodes_every_message_by_its_schema(episode):
    path, world = episode
    recording, latest = rw.Recording.open(path), {}
    with path.open("rb") as file:
        reader = make_reader(file, validate_crcs=True, decoder_factories=[DecoderFactory()])
        for _, channel, message, decoded in reader.iter_decoded_messages():
            assert message.log_time == message.sequence * 10**7
            latest[channel.topic] = decoded
        topics = {channel.topic for channel in reader.get_summary().channels.values()}
        assert len(latest) == 10 and topics - latest.keys() == {"/routes"}  # it follows none
        (attachment,) = reader.iter_attachments()
    walker = world.replicants[0]
    figure = latest["/poses"].replicants[0]
    assert (figure.id, list(figure.pose)) == (walker.id, walker.pose.tolist())
    assert (
        list(latest["/controls"].replicants[0].control.velocity)
        == walker.last_control["velocity"].tolist()
    )
    assert (
        latest["/hash"].hash.low % 2**32 + (latest["/hash"].hash.high % 2**32 << 32)
        == world.state_hash()
    )
    assert latest["/tracked"].input.frame.time == recording.tracked["frame"]["time"][-1] > 0
    assert latest["/tracked"].input.replicant == world.replicants[1].id
    assert (
        bytes(latest["/edit"].data) == b"ball\0\0"
        and latest["/edit"].pieces[0].shape.half[0] == 0.125
    )
    (path.parent / "start.rw").write_bytes(attachment.data)
    assert (
        rw.World.load(path.parent / "start.rw").state_hash() == recording.world_at(0).state_hash()
    )


def test_collisions_are_stored_by_step_and_part(tmp_path):
    world = open_floor()
    wall, chair, seen = add_wall(world, 0.9), rw.WheelchairReplicant(world), []
    chair.drive(0.5)
    with rw.Recorder(world, tmp_path / "bump.mcap"):
        for step in range(1, 101):
            world.step()
            seen += [(step, part) for part in chair.dynamic.collisions]
    touches = rw.Recording.open(tmp_path / "bump.mcap").collisions
    assert len(seen) > 10 and sorted(touches[["step", "part"]].tolist()) == seen
    assert set(touches["other"]) == {wall.id} and set(touches["replicant"]) == {chair.id}


def test_a_run_that_no_longer_repeats_names_its_step_and_still_plays(episode, tmp_path, capsys):
    def veer(topic, step, data):
        """As if the physics had changed: the walker's controls no longer give its poses."""
        return (
            data[:24] + np.float32(2).tobytes() + data[28:]
            if topic == "/controls" and step >= 37
            else data
        )

    path, _ = episode
    original, changed = (
        rw.Recording.open(path),
        rw.Recording.open(rewritten(path, tmp_path / "new.mcap", veer)),
    )
    with pytest.raises(
        rw.DivergenceError, match=rf"new\.mcap diverges at step 37 of {len(original)}"
    ) as caught:
        changed.verify()
    assert caught.value.step == 37
    for step in (36, 120, len(original)):
        assert look(changed.world_at(step))["picture"] == look(original.world_at(step))["picture"]
        assert look(changed.world_at(step))["poses"] == look(original.world_at(step))["poses"]
    posed = changed.world_at(120)
    posed.step(50)
    assert posed.replicants[0].dynamic.held_objects
    assert main(["replay", str(changed.path), "--verify"]) == 1
    assert "step 37" in capsys.readouterr().err


def test_the_command_verifies_in_a_fresh_process(episode):
    command = [sys.executable, "-m", "rollwalk", "replay", episode[0], "--verify"]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    for words in ("Task: Carry [b]it[/b]", "Outcome: success", "takes basket", "Verified: all 450"):
        assert words in output


@pytest.mark.parametrize("view", ["follow", "behind", "head", "overhead"])
def test_the_command_makes_a_video_of_the_right_length(episode, tmp_path, view, capsys):
    command = ["replay", str(episode[0]), "--video", str(tmp_path / "out.mp4"), "--view", view]
    assert main([*command, "--size", "96", "64"]) == 0
    with av.open(tmp_path / "out.mp4") as video:
        frames = list(video.decode(video=0))
    assert len(frames) == 113 and frames[-1].time == pytest.approx(4.48)
    first, last = (frames[i].to_ndarray(format="rgb24").astype(int) for i in (0, -1))
    change = np.abs(first - last)  # from overhead, only the replicant moves
    assert first.shape == (64, 96, 3) and first.std() > 10
    assert change.max() > 60 if view == "overhead" else change.mean() > 3
    assert main(command) == 1 and "--overwrite" in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["out.mp4"]
