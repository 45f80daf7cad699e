"""Tracked input as a value, and what teleoperation refuses."""

import copy
import math
import pickle

import numpy as np
import pytest

import rollwalk as rw
from operators import Driving, Person
from rollwalk.teleop import TRACKED, ArmSwing, Hand, Operator, Session, Tracked
from scenery import both_bodies, open_floor

POSE = (0.25, -0.5, 1, 0, 0, 0, 1)


def test_a_frame_gives_back_what_it_was_given_and_survives_its_record():
    joints = np.arange(26 * 7).reshape(26, 7) / 256
    hand = Hand(POSE, 0.5, 0.25, (-1, 0.5), ["primary", "menu"], joints, age=0.125)
    frame = Tracked(1e9 + 0.001, (0, 0, 1.5), right=hand)
    record = np.frombuffer(bytes(frame), TRACKED)
    assert record["hands"]["tracked"].tolist() == [[0, 1]]
    assert record["hands"]["stick"][0, 1].tolist() == [-1, 0.5]
    copies = [Tracked.from_record(each) for each in (record, record[0], bytes(frame))]
    for back in (*copies, copy.copy(frame), pickle.loads(pickle.dumps(frame))):
        assert (back, back.time, back.left, back.right) == (frame, 1e9 + 0.001, None, hand)
    right = frame.right
    assert frame.head.tolist() == [0, 0, 1.5, 0, 0, 0, 1]
    assert (tuple(right.pose), right.squeeze, right.trigger, right.age) == (POSE, 0.5, 0.25, 0.125)
    assert (right.stick, right.buttons) == ((-1, 0.5), ("menu", "primary"))
    assert np.array_equal(right.joints, joints)
    assert np.array_equal(Hand(POSE, joints=joints[1:]).joints[1:], joints[1:])
    assert (Hand(POSE).joints, Tracked(0, None).head) == (None, None)
    assert repr(frame) == "<Tracked at 1e+09 s: head, right>"


def damaged(field, value):
    record = np.frombuffer(bytearray(bytes(Person().frame())), TRACKED)
    record["hands"][field] = value
    return record


@pytest.mark.parametrize(
    ("make", "error", "words"),
    [
        (lambda: Hand(None), TypeError, "pose"),
        (lambda: Hand((1, 2)), ValueError, "pose"),
        (lambda: Hand((0, 0, 1, 0, 0, 0, 0)), ValueError, "quaternion"),
        (lambda: Hand((0, math.nan, 1)), ValueError, "a hand's position"),
        (lambda: Hand((0, 0, 1100)), ValueError, "within 100 m"),
        (lambda: Hand(POSE, squeeze=1.5), ValueError, "squeeze must be from 0 to 1"),
        (lambda: Hand(POSE, trigger="on"), TypeError, "trigger"),
        (lambda: Hand(POSE, stick=1), TypeError, "stick"),
        (lambda: Hand(POSE, stick=(0, 0, 0)), ValueError, "stick"),
        (lambda: Hand(POSE, stick=(0, 2)), ValueError, "stick"),
        (lambda: Hand(POSE, buttons="menu"), TypeError, "buttons"),
        (lambda: Hand(POSE, buttons=["start"]), ValueError, "'menu'"),
        (lambda: Hand(POSE, joints=np.zeros((21, 3))), ValueError, "26 or 25"),
        (lambda: Hand(POSE, joints=np.full((26, 3), 1e300)), ValueError, "finger joint"),
        (lambda: Hand(POSE, age=-1), ValueError, "age"),
        (lambda: Tracked(math.inf, POSE), ValueError, "time"),
        (lambda: Tracked(None, POSE), TypeError, "time"),
        (lambda: Tracked(0, (0, 0, math.inf)), ValueError, "the head's position"),
        (lambda: Tracked(0, POSE, left=POSE), TypeError, "left must be a teleop.Hand"),
        (lambda: Tracked.from_record(np.zeros(3)), TypeError, "TRACKED"),
        (lambda: Tracked.from_record(np.zeros(2, TRACKED)), ValueError, "one record"),
        (lambda: Tracked.from_record(damaged("pose", math.nan)), ValueError, "a hand's"),
        (lambda: Tracked.from_record(damaged("buttons", 64)), ValueError, "buttons"),
        (lambda: ArmSwing(None), TypeError, "world"),
        (lambda: ArmSwing(open_floor(), scale=0), ValueError, "scale"),
        (lambda: ArmSwing(open_floor(), heading=90), ValueError, "degrees"),
        (lambda: ArmSwing(open_floor(), ignore=9), ValueError, "9"),
        (lambda: ArmSwing(open_floor(), top_sped=1), TypeError, "did you mean 'top_speed'"),
        (lambda: ArmSwing(open_floor()).update(POSE), TypeError, "tracked"),
        (lambda: ArmSwing(open_floor()).move_rig((0, math.nan, 0)), ValueError, "position"),
        (lambda: Operator(open_floor()), TypeError, "replicant"),
        (lambda: Driving(rw.Replicant, locomotion="pushrim"), ValueError, "needs a wheelchair"),
        (lambda: Driving(rw.Replicant, locomotion="fly"), ValueError, "'armswing'"),
        (lambda: Driving(rw.Replicant, head_radius=0.1), TypeError, "no setting 'head_radius'"),
        (lambda: Session(None), TypeError, "operator"),
        (lambda: Session(Driving(rw.Replicant).operator, before_step=1), TypeError, "before_step"),
        (lambda: Session(Driving(rw.Replicant).operator, longest_frame=0), ValueError, "longest"),
    ],
)
def test_bad_arguments_are_named(make, error, words):
    with pytest.raises(error, match=words):
        make()


@pytest.mark.parametrize(
    "make", [lambda: ArmSwing(open_floor()), lambda: Driving(rw.Replicant).operator]
)
def test_every_setting_refuses_what_is_out_of_range_and_changes_nothing(make):
    holder = make()
    before = holder.settings
    for name, value in before.items():
        wrong = {
            float: [-1, 1e9, math.nan],
            int: [0, 10**6, 1.5],
            bool: [2],
            str: [0],
            tuple: [[2, 2]],
        }
        for bad in [*wrong[type(value)], "fast", None]:
            with pytest.raises((TypeError, ValueError), match=name):
                holder.configure(**{"one_hand_gain": 0.1, name: bad})
    zeros = [{name: 0} for name in ("full_hand_speed", "stopping_inertia_time", "top_speed")]
    for changes in [*zeros, {"checkpoints_rewound": 29}, {"curve": [0] * 34}, {"fall_angle": 60}]:
        with pytest.raises(ValueError, match=next(iter(changes))):
            holder.configure(**changes)
    with pytest.raises(AttributeError):
        holder.top_sped = 1
    assert holder.settings == before


@both_bodies
def test_what_an_operator_refuses_changes_nothing(kind):
    run = Driving(kind)
    operator, world = run.operator, run.body.world
    state = world.snapshot()
    for use, words in [
        (lambda: operator.apply(Tracked(-5, POSE)), "backwards"),
        (lambda: operator.calibrate(Tracked(9, None)), "tracked head"),
        (lambda: operator.calibrate(Tracked(9, (0, 0, 0)), seated=False), "standing height"),
        (lambda: operator.calibrate(height=175), "height must be from 0.8 to 2.6 m"),
        (lambda: operator.calibrate(height=1.7, arm_span=0), "arm_span"),
        (lambda: operator.calibrate(arm_span=2.8), "arm_span that stands in for the height"),
        (lambda: Operator(run.body, snap_angle=30), "snap_angle"),
    ]:
        with pytest.raises(ValueError, match=words):
            use()
        assert world.snapshot() == state
    run.body.control["displacement"] = math.nan
    with pytest.raises(ValueError, match="displacement"):
        operator.apply(run.person.frame())
    assert np.isfinite(operator.view.eyes).all()


def test_an_operator_of_a_removed_replicant_says_so():
    run = Driving(rw.Replicant)
    run.body.world.remove(run.body)
    with pytest.raises(rw.RemovedError):
        run.operator.apply(run.person.frame())


def wild_frames(random, count):
    """Valid, but like no person: any jump, at any interval, and parts that come and go."""

    def pose():
        size = random.choice([0.3, 2, 99])
        return (*random.uniform(-size, size, 3), *random.normal(0, random.choice([1, 1e3]), 4))

    def hand():
        joints = random.normal(0, 0.05, (26, 3)) if random.random() < 0.2 else None
        inputs = *random.random(2), random.uniform(-1, 1, 2), (), joints
        return (
            Hand(pose(), *inputs, age=random.choice([0, 0.005, 1]))
            if random.random() < 0.9
            else None
        )

    for time in np.cumsum(random.choice([0, 1e-30, 1e-6, 1e-3, 0.01, 0.01, 0.2, 1e4], count)):
        yield Tracked(time, pose() if random.random() < 0.9 else None, hand(), hand())


@pytest.mark.parametrize(
    ("kind", "locomotion"),
    [
        (rw.Replicant, "armswing"),
        (rw.Replicant, "stick"),
        (rw.WheelchairReplicant, "armswing"),
        (rw.WheelchairReplicant, "pushrim"),
    ],
)
def test_wild_input_keeps_a_replicant_in_its_room_and_its_world_restorable(kind, locomotion):
    body = kind(rw.scenes.room(4.0, 4.0), solid=True)
    operator, swing = Operator(body, locomotion, turn="snap"), ArmSwing(body.world, ignore=body)
    session = Session(operator, longest_frame=0.03)
    for frame in wild_frames(np.random.default_rng(len(locomotion)), 250):
        session.update(frame)
        swing.update(frame)
        body.world.restore(body.world.snapshot())
        assert np.abs(body.position).max() < 2
        assert np.isfinite([*swing.position, *operator.view.rig, operator.fade]).all()
