"""Runs a bare arm-swing rig, and builds the ground that its tests need."""

import math
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import rollwalk as rw
from operators import Person, pose
from rollwalk.teleop import ArmSwing
from scenery import add_stairs, add_step, add_wall, open_floor

READINGS = ("position", "head_position", "speed", "swinging", "reason", "response", "fade")
EYE_HEIGHT = 1.6

any_rate = pytest.mark.parametrize("rate", [45, 90, 144])


class Rig:
    """A rig, and a scripted person over its origin who has stood there for a frame."""

    def __init__(self, world=None, rate=90, squeeze=1.0, **settings):
        self.swing = ArmSwing(world or open_floor(), **settings)
        self.person = Person(rate=rate)
        self.person.poses["head"] = pose((0, 0, EYE_HEIGHT))
        self.swing.update(self.person.frame())
        self.person.set(squeeze=squeeze)

    def run(self, frames, until=None):
        """Each of READINGS after each frame, stopping once the rig's attribute `until` is true."""
        rows = []
        for frame in frames:
            self.swing.update(frame)
            rows.append([getattr(self.swing, name) for name in READINGS])
            if until and getattr(self.swing, until):
                break
        columns = zip(READINGS, zip(*rows, strict=True), strict=True)
        log = SimpleNamespace(**{name: np.array(column) for name, column in columns})
        log.faults = set(zip(log.reason, log.response, strict=True)) - {(None, None)}
        return log

    def go(self, seconds, speed=2.0, until=None):
        """Swing both arms, so that the default settings give `speed`."""
        return self.run(self.person.circle(seconds, 3 * speed / 8, 3 * speed / 8), until)

    def rest(self, seconds):
        self.person.set(squeeze=0.0)
        return self.run(self.person.wait(seconds))

    def walk(self, shift, seconds, until=None):
        self.person.set(squeeze=0.0)
        return self.run(self.person.walk(shift, seconds), until)


def slope(degrees, x=1.0):
    """Level ground that ends at `x`, and a long slope from there: upwards if positive."""
    world = rw.World()
    world.add_box((30, 60, 0.2), (x - 15, 0, -0.1), motion="static")
    rotation = Rotation.from_euler("y", -math.radians(degrees))
    middle = (x, 0, 0) + rotation.apply([15, 0, -0.1])
    world.add_box((30, 60, 0.2), middle, rotation.as_quat(), motion="static")
    return world


def cliff(depth, x=1.0):
    world = rw.World()
    world.add_box((30, 60, depth), (x - 15, 0, -depth / 2), motion="static")
    world.add_box((60, 60, 0.2), (0, 0, -depth - 0.1), motion="static")
    return world


def walled(x=1.0, **options):
    world = open_floor()
    add_wall(world, x, **options)
    return world


def stepped(height):
    world = open_floor()
    add_step(world, 1.0, height, 20)
    return world


def stairs(rise=0.18):
    world = open_floor()
    add_stairs(world, 1.0, 10, rise)
    return world


def across(degrees, uphill, **settings):
    """A rig on a hillside that rises along +X, facing along it and a little up or down."""
    rig = Rig(slope(degrees), position=(3, 0, 2 * math.tan(math.radians(degrees))), **settings)
    rig.person.point(math.pi / 2 - uphill)
    return rig
