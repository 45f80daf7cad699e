"""People play tasks through their action spaces, from scripted frames and with no runtime."""

import numpy as np
import pytest

import rollwalk as rw
from operators import Person, pose
from rollwalk.tasks import Env, RecordEpisodes, ScriptedOperator, TaskSession, record_episode
from task_episodes import Roll, play_again


@pytest.mark.parametrize("body", ["wheelchair", "walker"])
@pytest.mark.parametrize("task", ["navigate", "fetch"])
def test_the_scripted_operator_succeeds_and_its_actions_repeat_that(tmp_path, task, body):
    env = Env(task, body=body, scene="room", head=True, max_seconds=30)
    assert record_episode(env, "operator", tmp_path / "a.mcap", seed=0)["is_success"]
    recording = rw.Recording.open(tmp_path / "a.mcap")
    frames = recording.tracked["frame"]
    assert len(frames) == pytest.approx(90 * recording.duration, abs=3)
    speeds = 90 * np.linalg.norm(np.diff(frames["hands"]["pose"][:, 1, :3], axis=0), axis=1)
    assert 0.01 < speeds.max() < 1.6 and np.abs(np.diff(speeds)).max() < 0.4
    assert recording.verify() and not recording.episode.takeover.any()
    play_again(recording)


def test_evaluating_the_scripted_operator_scores_what_it_records(tmp_path):
    options = {"scene": "room", "split": "test", "max_seconds": 8}
    (row,) = rw.tasks.evaluate("operator", "navigate", [2], **options).rows
    info = record_episode(Env("navigate", **options), "operator", tmp_path / "a.mcap", seed=2)
    rewards = rw.Recording.open(tmp_path / "a.mcap").episode.rewards
    assert (row["is_success"], row["distance"]) == (info["is_success"], info["distance"])
    assert (row["steps"], row["return"]) == (len(rewards), pytest.approx(rewards.sum(), abs=1e-4))


def test_the_scripted_operator_is_fixed_by_the_seed_and_not_by_the_observation():
    hashes = []
    for observation in ("state", "rays"):
        env = Env("navigate", scene="room", observation=observation, rays=4, max_seconds=1)
        env.reset(seed=3)
        ScriptedOperator(env).play()
        hashes.append(env.world.state_hash())
    assert hashes[0] == hashes[1]


@pytest.mark.parametrize(
    ("task", "options", "words"),
    [
        ("tests/Roll-v0", {}, "plays Navigate and Fetch, not Roll"),
        ("navigate", {"scene": "room", "actions": "discrete"}, "needs actions='control'"),
        ("fetch", {"scene": "room", "hands": "left"}, "its right hand"),
    ],
)
def test_the_scripted_operator_refuses_what_it_cannot_play(tmp_path, task, options, words):
    with pytest.raises(ValueError, match=words):
        record_episode(Env(task, **options), "operator", tmp_path / "a.mcap")
    assert not list(tmp_path.iterdir())


class Stroll(Roll):
    """Walk over the line."""

    def build(self, seed):
        world = rw.scenes.room(8.0, 6.0)
        rw.Replicant(world, solid=True)
        return world


def begun(task, folder=None, **options):
    env = Env(task, **options)
    env = RecordEpisodes(env, folder) if folder else env
    env.reset(seed=0)
    return env


@pytest.mark.parametrize("rate", [72, 120])
def test_the_body_obeys_only_actions_whatever_the_rate_of_frames(tmp_path, rate):
    env, person = begun("tests/Roll-v0", tmp_path), Person(seated=True, rate=rate)
    session = TaskSession(env)
    session.run(person.wait(0.23))
    session.run(person.set("left", stick=(0, 1)).wait(3))
    assert session.info["is_success"] and session.update(person.frame()) == 0
    recording = rw.Recording.open(env.path)
    speeds = recording.controls["velocity"][:, 0, 0].reshape(-1, 10)
    assert (speeds == speeds[:, :1]).all() and speeds[:5, 0] == pytest.approx([0, 0, 0, 1.2, 1.2])
    assert not recording.controls["limb_modes"].any()  # this task has neither head nor hands
    play_again(recording)


def test_rims_drive_a_task_as_they_drive_a_plain_world():
    env = begun(Roll(3.5), base="torque", rate=50)
    chair, speeds = env.world.clone().replicants[0], []
    for session in (TaskSession(env), rw.teleop.Session(rw.teleop.Operator(chair))):
        person = Person(seated=True)
        session.run(person.stroke())
        session.run(person.stroke())
        speeds.append(session.operator.replicant.velocity[0])
        session.run(person.brake())
    assert speeds[0] == pytest.approx(speeds[1], abs=0.02) and speeds[0] > 1
    assert env.replicant.position == pytest.approx(chair.position, abs=0.04)
    assert abs(env.replicant.velocity[0]) < 1e-3


def test_a_walker_catches_up_with_the_view_while_the_play_area_stays_put():
    env, person = begun(Stroll(3.5)), Person()
    session, start = TaskSession(env, turn="snap"), env.replicant.position
    session.update(person.frame())
    rig = session.operator.view.rig
    for frame in [*person.walk((0.6, 0.3, 0), 1.0), *person.turn(1.2, 0.8), *person.wait(0.7)]:
        session.update(frame)
        assert session.operator.view.rig == pytest.approx(rig, abs=0.005)
    assert env.replicant.position - start == pytest.approx((0.6, 0.3, 0), abs=0.06)
    before = env.replicant.heading
    assert before == pytest.approx(1.2, abs=0.1)
    session.update(person.set("right", stick=(-1, 0)).frame())
    snapped = session.operator.view.rig
    assert rw.rotations.heading_of(snapped[3:]) == pytest.approx(np.radians(30), abs=0.01)
    session.run(person.wait(0.6))
    assert env.replicant.heading - before == pytest.approx(np.radians(30), abs=0.1)
    assert session.operator.view.rig == pytest.approx(snapped, abs=0.005)


def test_arm_swings_walk_a_task():
    session, person = TaskSession(begun(Stroll()), "armswing"), Person()
    session.run(person.set(squeeze=1).swing(3))
    assert session.info["is_success"]


def test_a_takeover_keeps_the_load_eases_the_hand_and_is_flagged(tmp_path):
    env, person = begun("fetch", tmp_path, scene="room"), Person(seated=True)
    session, body = TaskSession(env, policy="expert"), env.unwrapped.replicant
    while not body.dynamic.held_objects:
        session.update(person.frame())
    session.run(person.wait(2))
    person.poses["right"] = pose((0.2, -0.35, 1.35))
    session.takeover, wrists = True, []
    for frame in person.wait(0.8):
        session.update(frame)
        wrists.append(body.control["limb_targets"][rw.Limb.right_hand, :3].copy())
    assert body.dynamic.held_objects and wrists[-1] == pytest.approx((0.2, -0.35, 1.35), abs=0.01)
    assert np.linalg.norm(np.diff(wrists, axis=0), axis=1).max() < 0.03
    session.takeover = False
    session.run(person.wait(0.5))
    session.takeover = True
    session.run(person.set("right", trigger=1).wait(0.3))
    assert body.dynamic.held_objects
    session.run(person.set("right", trigger=0).wait(0.3))
    assert not body.dynamic.held_objects
    env.close()
    recording = rw.Recording.open(env.path)
    changes = np.flatnonzero(np.diff(recording.episode.takeover))
    assert np.diff(changes).tolist() == [8, 5] and recording.episode.takeover[-1]
    play_again(recording)


def test_the_rest_of_a_chunk_is_dropped_by_a_takeover():
    chunks = iter([[[0.125, 0]] * 50, [[0.25, 0]] * 50])
    session = TaskSession(begun("tests/Roll-v0"), policy=lambda _: next(chunks))
    person, speeds = Person(seated=True), []
    for session.takeover in (False, True, False):
        session.run(person.wait(0.3))
        speeds.append(session.action[0])
    assert speeds == [0.125, 0, 0.25]


@pytest.mark.parametrize(
    ("options", "keywords", "words"),
    [
        ({"actions": "discrete"}, {}, "needs actions='control'"),
        ({}, {"locomotion": "pushrim"}, "not base='velocity'"),
        ({"base": "torque"}, {"locomotion": "pushrim"}, "rate of 50 or more.*rate of 10"),
        ({}, {"turn": "snap"}, "must be 'smooth'"),
        ({}, {"step_down_response": "rewind"}, "no action jumps back"),
        ({}, {"policy": "operator"}, "policy"),
    ],
)
def test_what_actions_cannot_express_is_refused(options, keywords, words):
    with pytest.raises(ValueError, match=words):
        TaskSession(begun("tests/Roll-v0", **options), **keywords)


def test_a_session_needs_an_episode_and_a_takeover_needs_a_policy():
    with pytest.raises(rw.Error, match="call reset"):
        TaskSession(Env("tests/Roll-v0"))
    with pytest.raises(ValueError, match="no policy"):
        TaskSession(begun("tests/Roll-v0")).takeover = True
