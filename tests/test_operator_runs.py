"""Whole runs: scripted and recorded people, sessions, replay from records, and snapshots."""

import pickle

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import rollwalk as rw
from operators import EYES_FROM_HEAD, Person, fetch_mug, mocap, mug_scene, needs_mocap
from rollwalk.teleop import Operator, Session, Tracked
from scenery import add_wall, open_floor, tilt, touched


@pytest.mark.parametrize("rate", [45, 90, 144])
def test_a_scripted_operator_wheels_to_a_table_and_carries_a_mug_away(rate):
    world, chair, mug = mug_scene()
    operator = Operator(chair, locomotion="pushrim")
    session, nearest = Session(operator), -1.0
    for frame in fetch_mug(operator, mug, rate):
        session.update(frame)
        nearest = max(nearest, chair.position[0])
        assert touched(chair) <= {mug.id} or chair.dynamic.held_objects
    assert 1.2 < nearest < 1.6
    assert chair.dynamic.held_objects == {rw.Arm.right: mug.id}
    assert mug.position[0] < -0.5
    assert tilt(mug) < 0.1
    assert np.linalg.norm(chair.velocity) < 1e-3
    assert world.time == pytest.approx(frame.time, abs=0.03)


def busy_walker():
    """A walker by a wall and a drop, and frames that use all that its operator remembers."""
    world = rw.World()
    world.add_box((6, 8, 0.2), (-1, 0, -0.1), motion="static")
    add_wall(world, -1.0)
    world.add_box((0.06, 0.06, 0.06), (0.4, -0.25, 1.05), asleep=True)
    walker, person = rw.Replicant(world, solid=True), Person(rate=72)

    def frames():
        yield from person.wait(0.2)
        yield from person.set("right", trigger=1.0).walk((-1.4, 0.3, 0), 1.0)
        yield from person.set("right", stick=(1, 0)).wait(0.1)
        yield from person.set("right", stick=(0, 0)).turn(0.7, 0.3)
        yield from person.set(squeeze=1.0).swing(3.5)
        yield from person.set("right", trigger=0.0).swing(0.5)

    return Operator(walker, turn="snap"), list(frames())


def busy_rider():
    world, chair, mug = mug_scene()
    operator = Operator(chair)
    start, session, frames = world.snapshot(), Session(operator), []
    for frame in fetch_mug(operator, mug, rate=72):
        session.update(frame)
        frames.append(frame)
    world.restore(start)
    return operator, frames


@pytest.mark.parametrize("run", [busy_walker, busy_rider])
def test_the_control_records_alone_replay_a_run(run):
    operator, frames = run()
    driven = operator.replicant
    twin = driven.world.clone()

    def copy_record(world):
        assert twin.state_hash() == world.state_hash()
        twin.get(driven.id).control = driven.control
        twin.step()

    assert Session(operator, before_step=copy_record).run(frames) > 500
    assert twin.state_hash() == driven.world.state_hash()


@pytest.mark.parametrize("run", [busy_walker, busy_rider])
def test_a_world_restored_in_the_middle_goes_on_bit_for_bit(run):
    operator, frames = run()
    world, session, states, rewinds = operator.replicant.world, Session(operator), [], 0
    for frame in frames:
        states.append(world.snapshot())
        session.update(frame)
        rewinds += operator.rewinding
    assert rewinds > 10 or run is busy_rider
    for start in range(0, len(frames) - 20, 13):
        world.restore(states[start])
        session.run(frames[start : start + 20])
        assert world.snapshot() == states[start + 20], start


@pytest.mark.parametrize("copy", [rw.World.clone, lambda world: pickle.loads(pickle.dumps(world))])
def test_a_copy_of_a_world_has_its_operator(copy):
    operator, frames = busy_walker()
    world = operator.replicant.world
    Session(operator).run(frames[:150])
    twin = Operator.of(copy(world).get(operator.replicant.id))
    assert twin.settings == operator.settings
    for each in (operator, twin):
        Session(each).run(frames[150:])
    assert twin.replicant.world.snapshot() == world.snapshot()


def test_restoring_to_before_there_was_an_operator_removes_it():
    walker = rw.Replicant(open_floor())
    state = walker.world.snapshot()
    operator = Operator(walker)
    walker.world.restore(state)
    for use in (lambda: operator.apply(Person().frame()), lambda: Operator.of(walker)):
        with pytest.raises(ValueError, match="has no operator"):
            use()


def test_applying_frames_changes_no_simulation_state():
    operator, frames = busy_walker()
    world = operator.replicant.world
    still = world.clone()
    for frame in frames:
        operator.apply(frame)
        assert operator.fade <= 1
    operator.replicant.control = np.zeros((), rw.CONTROL)
    assert world.time == 0
    for each in (world, still):
        each.step(5)
    assert world.state_hash() == still.state_hash()


def test_a_world_that_notes_tracked_input_gets_each_frame_that_passes(monkeypatch):
    walker, notes = rw.Replicant(open_floor()), []
    monkeypatch.setattr(walker.world, "_note_tracked", lambda *note: notes.append(note), False)
    operator, frame = Operator(walker), Person().frame()
    operator.apply(frame)
    with pytest.raises(ValueError, match="backwards"):
        operator.apply(Tracked(-1.0, None))
    assert notes == [(walker.id, bytes(frame))]


@pytest.mark.parametrize("rate", [30, 72, 90, 100, 144])
@pytest.mark.parametrize("dt", [0.01, 1 / 240])
def test_a_session_keeps_the_world_within_a_step_of_the_frames(rate, dt):
    world = open_floor(dt)
    session = Session(Operator(rw.Replicant(world)))
    for count in range(rate):
        steps = session.update(Tracked(1e6 + count / rate, (0, 0, 1.6)))
        assert world.time + session.remainder * dt == pytest.approx(count / rate, abs=2e-5)
        assert steps == 1 or rate * dt != 1 or count == 0


def test_a_session_drops_the_time_of_a_stall():
    session = Session(Operator(rw.Replicant(open_floor())), longest_frame=0.05)
    times = [0, 0.02, 60.02, 60.03]
    assert [session.update(Tracked(time, (0, 0, 1.6))) for time in times] == [0, 2, 5, 1]


def test_a_session_drives_a_second_replicant_before_each_step():
    world = open_floor()
    operator, other = Operator(rw.Replicant(world)), rw.Replicant(world, (0, 2, 0))
    session = Session(operator, before_step=lambda world: other.drive(world.time))
    session.run(Tracked(count / 30, (0, 0, 1.6)) for count in range(31))
    assert other.position[0] == pytest.approx(0.495, abs=1e-3)  # the sum of 0.01 k × 0.01


def follow_errors(name, size=1.75, rate=60):
    """Metres from the replicant's head and wrists to the performer's, in each frame: (T, 3)."""
    height, frames = mocap(name, rate)
    walker = rw.Replicant(open_floor(), height=size, solid=True)
    operator = Operator(walker)
    operator.calibrate(height=height)
    session, errors, rig = Session(operator), [], None
    for frame in frames:
        session.update(frame)
        view = operator.view
        rig = view.rig if rig is None else rig
        assert view.rig == pytest.approx(rig, abs=2e-3)  # the play area stays where it is
        head = frame.head[:3] - Rotation.from_quat(frame.head[3:]).apply(height * EYES_FROM_HEAD)
        real = np.array([head, frame.left.pose[:3], frame.right.pose[:3]])
        wanted = rig[:3] + view.scale * Rotation.from_quat(rig[3:]).apply(real)
        parts = walker.observe()["body_parts"]
        found = parts[[rw.BodyPart.head, rw.BodyPart.left_hand, rw.BodyPart.right_hand], :3]
        errors.append(np.linalg.norm(found - wanted, axis=1))
    return np.array(errors[rate // 3 :]), walker


@needs_mocap
@pytest.mark.parametrize(
    ("name", "size", "walks"),
    [
        ("16_15.bvh", 1.75, 3.5),
        ("16_17.bvh", 1.5, 1.5),
        ("14_04.bvh", 1.9, 0),
        ("14_14_1000-1700.bvh", 1.75, 0),
        ("14_20_1700-2750.bvh", 1.75, 0),
    ],
)
def test_a_walker_follows_a_real_head_and_wrists(name, size, walks):
    errors, walker = follow_errors(name, size)
    assert np.all(errors.mean(0) < 0.03)
    assert errors.max() < 0.2
    assert np.linalg.norm(walker.position) > walks


@needs_mocap
def test_a_real_walk_at_a_wall_stops_there():
    world = open_floor()
    add_wall(world, 1.5, thickness=0.01)
    walker = rw.Replicant(world, solid=True)
    operator = Operator(walker)
    session = Session(operator)
    for frame in mocap("16_15.bvh")[1]:
        session.update(frame)
        assert walker.observe()["body_parts"][:, 0].max() < 1.5
        assert operator.view.eyes[0] < 1.5
    assert walker.position[0] > 1.0


@needs_mocap
@pytest.mark.parametrize("name", ["16_15.bvh", "16_35.bvh", "14_10_0-1500.bvh"])
def test_real_arms_swing_a_rig_equally_far_at_any_rate(name):
    def distance(rate):
        swing, gone = rw.teleop.ArmSwing(open_floor()), 0.0
        for frame in mocap(name, rate, squeeze=1.0)[1]:
            before = swing.position
            swing.update(frame)
            gone += np.linalg.norm(swing.position - before)
        return gone / frame.time

    distances = [distance(rate) for rate in (45, 90, 144)]
    assert 1 < min(distances) <= max(distances) < 1.03 * min(distances)
