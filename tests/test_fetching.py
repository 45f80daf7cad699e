"""Going to a thing, picking it up and putting it down, in many random scenes."""

import numpy as np
import pytest

import rollwalk as rw
from scenery import Status, add_table, both_bodies, open_floor, tilt


def on_a_table(world, random, motion):
    return add_table(world, 1.5, motion), random.uniform((1.58, -0.25, 0.75), (1.95, 0.25, 0.75))


def on_a_counter(world, random, motion):
    height = random.uniform(0.45, 0.95)
    counter = world.add_box((0.6, 3, height), (1.8, 0, height / 2), motion=motion)
    return counter, random.uniform((1.58, -0.2, height), (1.8, 0.2, height))


def in_a_bookcase(world, random, motion):
    height = random.uniform(0.7, 1.3)
    boards = [rw.Box((0.35, 0.9, 0.02), position=(0, 0, height + z)) for z in (-0.36, -0.01, 0.34)]
    sides = [rw.Box((0.35, 0.02, 2), position=(0, y, 1)) for y in (-0.45, 0.45)]
    back = rw.Box((0.02, 0.9, 2), position=(0.18, 0, 1))
    bookcase = world.add_compound([*boards, *sides, back], (1.7, 0, 0), motion=motion)
    return bookcase, random.uniform((1.6, -0.2, height), (1.72, 0.2, height))


def fetch(kind, furnish, seed):
    """Returns the action that failed, or None."""
    random, world = np.random.default_rng(seed), open_floor()
    furniture, place = furnish(world, random, str(random.choice(["static", "kinematic"])))
    size = random.uniform(0.04, (0.11, 0.11, 0.2))
    turned = rw.rotations.from_heading(random.uniform(0, 3))
    thing = world.add_box(size, place + (0, 0, size[2] / 2), turned)
    replicant = kind(world, solid=bool(seed % 2))
    for start in (
        lambda: replicant.move_to(thing),
        lambda: replicant.pick_up(thing),
        lambda: replicant.place(place),
        lambda: replicant.pick_up(thing),
        lambda: replicant.place(furniture),
    ):
        if start().wait() != Status.success:
            return replicant.action
        assert tilt(thing) < 0.05
    assert furniture.contents == [thing.id]
    return None


@both_bodies
@pytest.mark.parametrize("furnish", [on_a_table, on_a_counter, in_a_bookcase])
def test_nearly_every_fetch_succeeds_and_the_rest_say_why(kind, furnish):
    failures = [action for seed in range(100) if (action := fetch(kind, furnish, seed))]
    assert len(failures) <= 3, failures
    assert all(action.reason for action in failures)
