"""Scripted and motion-captured people for driving rigs and operators, as generators of Tracked."""

import math
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import rollwalk as rw
from benchmarks import score_ik
from rollwalk.teleop import Hand, Operator, Session, Tracked
from scenery import add_table, open_floor

MOCAP = Path(__file__).resolve().parents[2] / "shared" / "data" / "mocap"
needs_mocap = pytest.mark.skipif(
    not MOCAP.is_dir(), reason="the motion capture is not in ../shared/data"
)

SIDES = {"left": 1, "right": -1}
# Of a person 1.75 m tall, from over the feet or from between the chair's rear wheels.
STANDING_EYES = (0.0875, 0, 1.6435)
SEATED_EYES = (0.1475, 0, 1.2835)
EYES_FROM_HEAD = np.array([0.05, 0, 0.042])


def pose(position, heading=0.0, pitch=0.0, roll=0.0):
    """A positive pitch points upwards."""
    return (*position, *Rotation.from_euler("ZYX", (heading, -pitch, roll)).as_quat())


class Person:
    """A scripted person in a play area. Each move is a generator of frames.

    `poses` holds the head's and the hands' (None is untracked), and `inputs` each hand's keywords.
    """

    def __init__(self, seated=False, rate=90):
        self.rate = rate
        self.time = 0.0
        self.poses = {"head": pose(SEATED_EYES if seated else STANDING_EYES)}
        for side, sign in SIDES.items():
            self.poses[side] = pose((0.25, 0.25 * sign, 0.8 if seated else 1.05))
        self.inputs = {"left": {}, "right": {}}

    def set(self, sides=SIDES, **inputs):
        """Set squeeze, trigger and so on, for one hand or several."""
        for side in [sides] if isinstance(sides, str) else sides:
            self.inputs[side].update(inputs)
        return self

    def frame(self):
        self.time += 1 / self.rate
        hands = {
            side: self.poses[side] and Hand(self.poses[side], **self.inputs[side]) for side in SIDES
        }
        return Tracked(self.time, self.poses["head"], **hands)

    def act(self, seconds, **paths):
        """Each path gives a part's pose at a time from the start."""
        for count in range(1, round(seconds * self.rate) + 1):
            for part, path in paths.items():
                self.poses[part] = tuple(path(count / self.rate))
            yield self.frame()

    def wait(self, seconds):
        return self.act(seconds)

    def glide(self, seconds, **goals):
        """Move parts smoothly to positions or poses."""

        def path(start, goal):
            start = np.array(start)
            change = np.array([*goal, *start[len(goal) :]]) - start
            return lambda time: start + change * (1 - math.cos(math.pi * time / seconds)) / 2

        seconds = round(seconds * self.rate) / self.rate
        paths = {part: path(self.poses[part], goal) for part, goal in goals.items()}
        yield from self.act(seconds, **paths)

    def walk(self, shift, seconds):
        """Carry the head and hands through the play area."""
        goals = {part: np.add(at[:3], shift) for part, at in self.poses.items() if at}
        yield from self.glide(seconds, **goals)

    def turn(self, angle, seconds):
        """Turn the whole body to the left, about the head's joint."""
        starts = {part: at for part, at in self.poses.items() if at}
        head = starts["head"]
        pivot = head[:3] - Rotation.from_quat(head[3:]).apply(1.75 * EYES_FROM_HEAD)

        def path(start):
            def at(time):
                turn = Rotation.from_euler("z", angle * min(time / seconds, 1))
                rotation = turn * Rotation.from_quat(start[3:])
                return (*(pivot + turn.apply(start[:3] - pivot)), *rotation.as_quat())

            return at

        yield from self.act(seconds, **{part: path(start) for part, start in starts.items()})

    def point(self, heading=0.0, pitch=0.0, roll=0.0, sides=SIDES):
        for side in sides:
            self.poses[side] = pose(self.poses[side][:3], heading, pitch, roll)
        return self

    def circle(self, seconds, left=1.5, right=1.5):
        """Wind the hands round at steady speeds, in m/s, which makes a rig's speed exact."""

        def path(start, speed):
            x, y, z, *rotation = start
            return lambda time: (
                *(x + 0.5 * math.sin(2 * speed * time), y),
                z + 0.5 * (math.cos(2 * speed * time) - 1),
                *rotation,
            )

        speeds = {"left": left, "right": right}
        paths = {side: path(at, speeds[side]) for side in SIDES if (at := self.poses[side])}
        yield from self.act(seconds, **paths)

    def swing(self, seconds, frequency=1.5, reach=0.25):
        """Swing the arms against each other, as when walking."""

        def path(start, sign):
            x, *rest = start
            return lambda time: (x + sign * reach * math.sin(2 * math.pi * frequency * time), *rest)

        paths = {side: path(at, sign) for side, sign in SIDES.items() if (at := self.poses[side])}
        yield from self.act(seconds, **paths)

    def stroke(self, left=1, right=1, seconds=0.4):
        """Take the rims, push (1) or pull (-1) each through 70°, and let go. 0 leaves one free."""
        ways = {side: way for side, way in {"left": left, "right": right}.items() if way}

        def path(side, way):
            return lambda time: (*on_rim(side, way * (1.2 * time / seconds - 0.6)), 0, 0, 0, 1)

        yield from self.glide(0.3, **{side: path(side, way)(0) for side, way in ways.items()})
        for count, frame in enumerate(
            self.act(seconds, **{side: path(side, way) for side, way in ways.items()})
        ):
            yield frame
            self.set(ways, squeeze=float(count >= 1))  # the hand is moving before it closes
        self.set(ways, squeeze=0.0)

    def hover(self):
        """Bring both hands to the tops of the rims, unless they are there."""
        if any(math.dist(self.poses[side][:3], on_rim(side)) > 1e-6 for side in SIDES):
            yield from self.glide(0.15, **{side: on_rim(side) for side in SIDES})

    def brake(self, seconds=0.6):
        """Hold both rims still, and go on holding them."""
        yield from self.hover()
        self.set(squeeze=1.0)
        yield from self.wait(seconds)


class Driving:
    """A solid body with an operator, and a scripted person who has been there for a frame.

    Call it with frames to run them. It returns the torques and brake after each: (T, 3).
    """

    def __init__(self, kind, world=None, rate=90, place=None, **settings):
        self.body = kind(world or open_floor(), solid=True, **(place or {}))
        self.operator = Operator(self.body, **settings)
        self.session = Session(self.operator)
        self.person = Person(kind is rw.WheelchairReplicant, rate)
        self([self.person.frame()])

    def __call__(self, frames):
        record, rows = self.body.control, []
        for frame in frames:
            self.session.update(frame)
            rows.append([*record["torques"], record["brake"]])
        return np.array(rows)


def on_rim(side, angle=0.0):
    """A wrist at the default chair's push rim, this far forward of the top."""
    return (0.33 * math.sin(angle), 0.34 * SIDES[side], 0.3 + 0.33 * math.cos(angle))


def mug_scene(dt=0.01):
    """A room with a chair that faces a table, 3 m off, with a mug on it: (world, chair, mug)."""
    world = rw.scenes.room(8.0, 5.0, dt=dt)
    add_table(world, 2.0)
    mug = world.add_cylinder(
        0.04, 0.1, (2.15, -0.22, 0.8), mass=0.3, name="mug", color=(0.8, 0.15, 0.1)
    )
    return world, rw.WheelchairReplicant(world, (-1.0, 0, 0), solid=True), mug


def in_play_area(operator, point):
    view = operator.view
    return Rotation.from_quat(view.rig[3:]).inv().apply(point - view.rig[:3]) / view.scale


def fetch_mug(operator, mug, rate=90):
    """Wheel up to the mug of `mug_scene`, pick it up, back off, turn round and carry it away.

    The script watches the world, so step that between its frames, as `Session.run` does.
    """
    chair, person = operator.replicant, Person(seated=True, rate=rate)

    def room_left():
        return mug.position[0] - 0.85 - chair.position[0]

    yield from person.wait(0.1)
    while room_left() > 0.8:
        yield from person.stroke()
    yield from person.hover()
    while room_left() > 0.12 and person.time < 20:
        yield person.frame()
    yield from person.brake(0.4)

    person.set("right", squeeze=0.0)
    beside = in_play_area(operator, mug.position) + (-0.07, -0.085, 0.015)
    yield from person.glide(0.5, right=(0.3, -0.35, 0.95), head=pose((0.25, 0, 1.25), -0.2, -0.5))
    yield from person.glide(0.7, right=beside, head=pose((0.38, -0.03, 1.19), -0.3, -0.6))
    yield from person.wait(0.1)
    person.set("right", trigger=1.0)
    yield from person.wait(0.1)
    yield from person.glide(0.3, right=beside + (0, 0, 0.12))
    yield from person.glide(0.6, right=(0.25, -0.36, 0.9), head=pose(SEATED_EYES))

    # The hand that has the mug still has fingers to spare for its rim.
    person.set(squeeze=0.0)
    for _ in range(2):
        yield from person.stroke(-1, -1)
    yield from person.brake(0.3)
    person.set(squeeze=0.0)
    yield from person.stroke(-1, 1, seconds=0.8)
    yield from person.hover()
    while abs(chair.heading) < 2.9 and person.time < 30:
        yield person.frame()
    yield from person.brake(0.3)
    person.set(squeeze=0.0)
    for _ in range(2):
        yield from person.stroke()
    yield from person.brake()


def mocap(name, rate=60, **inputs):
    """A CMU clip's head and wrists, from 120 Hz: (the performer's height, the frames).

    The first frame's time is 0, and `inputs` are both hands' keywords. The data was obtained from
    mocap.cs.cmu.edu. That database was created with funding from NSF EIA-0196217.
    """
    positions, rotations = score_ik.read_bvh(MOCAP / name)
    height = (positions["Head"][0, 2] - positions["LeftToeBase"][0, 2] + 0.025) * 1.75 / 1.57

    def track(joint, turned_by, offset=(0, 0, 0), heading=0.0, roll=0.0):
        turns = Rotation.from_matrix(rotations[turned_by][1:] @ rotations[turned_by][0].T)
        held = turns * Rotation.from_euler("ZX", (heading, roll))
        return np.hstack([positions[joint][1:] + turns.apply(offset), held.as_quat()])

    # In the T-pose a hand points sideways, with its thumb ahead.
    head = track("Head", "Head", height * EYES_FROM_HEAD)
    left = track("LeftHand", "LeftFingerBase", heading=math.pi / 2, roll=math.pi / 2)
    right = track("RightHand", "RightFingerBase", heading=-math.pi / 2, roll=-math.pi / 2)

    def frames():
        for count in range(int((len(head) - 1) * rate / 120) + 1):
            before, share = divmod(count * 120 / rate, 1)
            eyes, *wrists = (_between(each, int(before), share) for each in (head, left, right))
            yield Tracked(count / rate, eyes, *(Hand(wrist, **inputs) for wrist in wrists))

    return height, frames()


def _between(poses, index, share):
    first, second = poses[index], poses[min(index + 1, len(poses) - 1)].copy()
    second[3:] *= math.copysign(1, first[3:] @ second[3:])
    return first + share * (second - first)
