"""Small scenes and measurements that many tests share."""

import math

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import rollwalk as rw

GRAVITY = 9.81
Status = rw.ActionStatus
Part = rw.BodyPart

both_bodies = pytest.mark.parametrize("kind", [rw.WheelchairReplicant, rw.Replicant])


def open_floor(dt=0.01, **options):
    world = rw.World(dt)
    world.add_box((60, 60, 0.2), (0, 0, -0.1), motion="static", name="floor", **options)
    return world


def add_wall(world, x, thickness=0.1, motion="static"):
    """A wall across +X whose near face is at `x`."""
    centre = x + math.copysign(thickness / 2, x)
    return world.add_box((thickness, 12, 2.5), (centre, 0, 1.25), motion=motion, name="wall")


def add_step(world, x, height, length=4.0):
    centre = x + math.copysign(length / 2, x)
    return world.add_box((length, 6, height), (centre, 0, height / 2), motion="static")


def add_ramp(world, x, run, gradient, landing=4.0):
    """A ramp that rises from the floor at `x`, and a landing at its top."""
    angle = math.atan(gradient)
    rotation = Rotation.from_euler("y", -angle)
    middle = np.array([x + run / 2, 0, run * gradient / 2]) - rotation.apply([0, 0, 0.05])
    size = (run / math.cos(angle), 6, 0.1)
    world.add_box(size, middle, rotation.as_quat(), motion="static", name="ramp")
    add_step(world, x + run, run * gradient, landing)


def add_stairs(world, x, count, rise=0.18, tread=0.28):
    for index in range(count):
        add_step(world, x + index * tread, (index + 1) * rise, (count - index) * tread + 3)


def add_table(world, x, motion="kinematic", underside=0.71):
    """A table, 0.8 m deep and 1.3 m wide, whose near edge is at `x`."""
    legs = [
        rw.Box((0.05, 0.05, underside), position=(along, across, underside / 2))
        for along in (-0.36, 0.36)
        for across in (-0.6, 0.6)
    ]
    top = rw.Box((0.8, 1.3, 0.04), position=(0, 0, underside + 0.02))
    return world.add_compound([top, *legs], (x + 0.4, 0, 0), motion=motion, name="table")


def rules_off(replicant):
    replicant.collision_detection = rw.CollisionDetection(
        objects=False, avoid=False, previous_was_same=False
    )
    return replicant


def touched(replicant):
    return {id for ids in replicant.dynamic.collisions.values() for id in ids}


def parts_touching(replicant, thing):
    return {part for part, ids in replicant.dynamic.collisions.items() if thing.id in ids}


def wrist(replicant, arm="right"):
    return replicant.dynamic.body_parts[Part[f"{arm}_hand"]][:3]


def in_own_frame(replicant, point):
    return Rotation.from_quat(replicant.rotation).inv().apply(point - replicant.position)


def tilt(thing):
    return math.acos(min(Rotation.from_quat(thing.rotation).apply([0, 0, 1])[2], 1))


def hold_new_box(replicant, size=(0.08, 0.08, 0.08), arm="right", **options):
    """Put a box just ahead of a hand that is held out in front, and take it."""
    side = -0.2 if arm == "right" else 0.2
    height = 0.9 if isinstance(replicant, rw.WheelchairReplicant) else 1.2
    assert replicant.reach_for((0.4, side, height), arm, absolute=False).wait() == Status.success
    ahead = Rotation.from_quat(replicant.rotation).apply([0.15 + size[0] / 2, 0, 0])
    box = replicant.world.add_box(
        size, wrist(replicant, arm) + ahead, replicant.rotation, asleep=True, **options
    )
    assert replicant.grasp(box, arm).wait() == Status.success
    return box


def joint(replicant, part):
    return replicant.dynamic.body_parts[Part[part]][:3]


def add_basket(world, position, width=0.24, height=0.12, **options):
    """An open box whose underside is at `position`."""
    half = width / 2
    walls = [
        rw.Box(size, position=(x, y, height / 2))
        for sign in (-1, 1)
        for size, x, y in [
            ((0.01, width, height), sign * half, 0),
            ((width, 0.01, height), 0, sign * half),
        ]
    ]
    floor = rw.Box((width, width, 0.01), position=(0, 0, 0.005))
    return world.add_compound([floor, *walls], position, name="basket", **options)


def succeed(*starts):
    """Start and finish each action in turn."""
    for start in starts:
        action = start()
        assert action.wait() == Status.success, action
