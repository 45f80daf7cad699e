"""Floors with walls of any shape, and a check on a whole journey."""

import math
from itertools import pairwise

import numpy as np
import shapely

import rollwalk as rw


def walled_in(floor):
    """A world in which the free space is exactly a polygon without holes."""
    world = rw.World()
    world.add_box((60, 60, 0.2), (0, 0, -0.1), motion="static")
    corners = shapely.get_coordinates(shapely.geometry.polygon.orient(floor.simplify(1e-6)))
    for start, end in pairwise(corners):
        heading = math.atan2(*(end - start)[::-1])
        centre = (start + end) / 2 + 0.02 * np.array([math.sin(heading), -math.cos(heading)])
        size, rotation = (math.dist(start, end), 0.04, 2.5), rw.rotations.from_heading(heading)
        world.add_box(size, (*centre, 1.25), rotation, motion="static", name="wall")
    return world


def add_partition(world, gap, middle=0.0):
    """A wall across x = 0, with a gap in it."""
    for side in (-1, 1):
        centre = (0, middle + side * (2.5 + gap / 2), 1.25)
        world.add_box((0.1, 5, 2.5), centre, motion="static", name="partition")


def drive_cleanly(replicant, target, **options):
    """Arrives, with the rule on that ends an action at any touch. Returns the track."""
    assert replicant.collision_detection.objects
    action, track = replicant.navigate_to(target, **options), [replicant.position]
    while action.wait(0.1) == rw.ActionStatus.ongoing and len(track) < 3000:
        track.append(replicant.position)
    assert action.status == rw.ActionStatus.success, action
    if isinstance(target, tuple):
        assert math.dist(replicant.position[:2], target[:2]) <= 0.1
    return np.array(track)
