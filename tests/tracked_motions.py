"""Heads and hands that move as people's do, as functions of time, for the tracker's tests."""

from typing import NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

import rollwalk as rw

BODY = rw.ik.Skeleton.default()
HEAD_HEIGHT = BODY.joints[BODY.index("head"), 2]
SIDES = ("left", "right")


class Frames(NamedTuple):
    heads: np.ndarray
    lefts: np.ndarray
    rights: np.ndarray


def seconds(duration, rate=60):
    return np.arange(round(duration * rate) + 1) / rate


def ease(t, start, end):
    share = np.clip((t - start) / (end - start), 0, 1)
    return share * share * (3 - 2 * share)


def person(t, x=0, y=0, drop=0, heading=0, pitch=0, look=0, swing=0):
    """The hands hang under the shoulders: the right `swing` ahead, and the left as far behind."""
    x, y, drop, heading, pitch, look, swing, _ = np.broadcast_arrays(
        x, y, drop, heading, pitch, look, swing, t
    )
    head = np.column_stack([x, y, HEAD_HEIGHT - drop])
    gaze = Rotation.from_euler("ZY", np.column_stack([heading + look, pitch]))
    facing = Rotation.from_euler("z", heading[:, None])
    hands = []
    for sign in (1, -1):
        offset = np.column_stack([0.03 - sign * swing, 0.22 * sign + 0 * t, -0.68 + swing**2])
        turn = facing * Rotation.from_euler("x", -sign * np.pi / 2)
        hands.append(np.hstack([head + facing.apply(offset), turn.as_quat()]))
    return Frames(np.hstack([head, gaze.as_quat()]), *hands)


def stride_angle(t, period, phase):
    """0 when the left foot is furthest ahead. `period` is a step's."""
    return np.pi * t / period + phase


def walk(t, speed=1.1, period=0.58, phase=0.0, stop=np.inf, arms=0.11, sway=0.03, bob=0.03):
    """Along +X, setting off over the first second."""

    def gone(since):
        rising = np.clip(since, 0, 1)
        return rising**3 - rising**4 / 2 + np.maximum(since - 1, 0)

    going = ease(t, 0, 1) - ease(t - stop, 0, 1)
    angle = stride_angle(t, period, phase)
    return person(
        t,
        x=speed * (gone(t) - gone(t - stop)),
        y=going * sway * np.sin(angle),
        drop=0.005 + going * (0.01 + bob * np.cos(angle) ** 2),
        swing=going * arms * np.cos(angle),
    )


def squat(t):
    low = ease(t, 0.5, 1.5) - ease(t, 3, 4)
    return person(t, x=0.12 * low, drop=0.6 * low)


def bend(t):
    low = ease(t, 0.5, 1.7) - ease(t, 3, 4.2)
    angle = 1.45 * low
    return person(t, x=0.46 * np.sin(angle), drop=0.62 * (1 - np.cos(angle)), pitch=angle)


def sit(t, rise=np.inf):
    """Forward and down, and then back and upright with the hips on a chair 0.4 m behind."""
    low = ease(t, 0.5, 1.6) - ease(t - rise, 0.8, 1.8)
    back = ease(t, 1.3, 2.5) - ease(t - rise, 0, 1)
    return person(
        t, x=0.1 * low - 0.48 * back, drop=0.55 * low - 0.16 * back, pitch=0.4 * (low - back)
    )


def leap(t, distance):
    """Off the ground from 1 s to 1.6 s, with the knees giving before and after."""
    flight = np.clip(t - 1, 0, 0.6)
    give = sum(np.sin(np.pi * np.clip((t - start) / 0.3, 0, 1)) for start in (0.7, 1.6))
    return person(t, x=distance * flight / 0.6, drop=0.25 * give - 4.9 * flight * (0.6 - flight))


def track(frames, dt=1 / 60, skeleton=BODY, **settings):
    return rw.ik.Tracker(skeleton, **settings).run(*frames, dt=dt)


def at(pose, bone):
    return pose.bone(bone)[..., :3]


def heading_of(pose, bone):
    rotation = pose.bone(bone)[..., 3:]
    return np.unwrap(2 * np.arctan2(rotation[..., 2], rotation[..., 3]))


def travel(points):
    """From each frame to the next, over the ground."""
    return np.linalg.norm(np.diff(points[:, :2], axis=0), axis=1)


def toe_lift(pose, side):
    """Above the floor. A raised heel rolls the toes' joint up on the ball of the foot."""
    toes = pose.skeleton.index(f"{side}_toes")
    pitch = np.arcsin(
        np.clip(-Rotation.from_quat(pose.rotations[:, toes]).apply((1, 0, 0))[:, 2], 0, 1)
    )
    return pose.positions[:, toes, 2] - pose.skeleton.joints[toes, 2] * (1 + pitch / 2)


def count_steps(pose):
    moving = [travel(at(pose, f"{side}_toes")) > 1e-3 for side in SIDES]
    return sum(int(np.sum(each[1:] & ~each[:-1])) for each in moving)
