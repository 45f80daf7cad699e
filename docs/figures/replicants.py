"""Draws docs/images/moving.jpg and reaching.jpg: film strips of both replicants."""

from collections.abc import Callable

import numpy as np
from studio import RED, WOOD, Strip, floor, save, shot

import rollwalk as rw

FRAMES = 7


def under_way(replicant: rw.BaseReplicant, speed: float, steps: int, eye: tuple) -> Strip:
    replicant.drive(speed)
    replicant.world.step(250)
    strip = []
    for _ in range(FRAMES):
        replicant.world.step(steps)
        strip.append(shot(replicant, eye, (0.12, 0, 0.27 * -eye[1])))
    return strip


def during(replicant: rw.BaseReplicant, start: Callable[[], rw.Action], view: tuple) -> Strip:
    action, states = start(), [replicant.world.snapshot()]
    while not action.done:
        action.wait(timeout=0.05)
        states.append(replicant.world.snapshot())
    if action.status != rw.ActionStatus.success:
        raise SystemExit(repr(action))
    strip = []
    for index in np.linspace(0, len(states) - 1, FRAMES).round().astype(int):
        replicant.world.restore(states[index])
        strip.append(shot(replicant, *view))
    return strip


def stairs() -> Strip:
    world = floor()
    for index in range(12):
        height = 0.17 * (index + 1)
        centre = (1.2 + 0.28 * index, 0, height / 2)
        world.add_box((0.28, 0.8, height), centre, motion="static", color=WOOD, texture="wood")
    return under_way(rw.Replicant(world), 0.6, 13, (0.2, -3.4, 1.1))


def from_the_floor() -> Strip:
    walker = rw.Replicant(floor())
    box = walker.world.add_box((0.1, 0.1, 0.1), (0.42, -0.1, 0.05), color=RED)
    return during(walker, lambda: walker.pick_up(box), ((1.5, -3, 1.3), (0.15, 0, 0.85)))


def across_a_table() -> Strip:
    chair = rw.WheelchairReplicant(floor())
    world = chair.world
    world.add_box((0.8, 0.9, 0.04), (0.72, 0, 0.73), motion="static", color=WOOD, texture="wood")
    mug = world.add_cylinder(0.04, 0.1, (1.02, -0.1, 0.8), color=RED)
    return during(chair, lambda: chair.pick_up(mug), ((0.7, -3.2, 1.4), (0.4, 0, 0.7)))


def handing_over() -> Strip:
    walker = rw.Replicant(floor())
    box = walker.world.add_box((0.1, 0.1, 0.1), (0.42, -0.1, 0.05), color=RED)
    walker.pick_up(box).wait()
    chair = rw.WheelchairReplicant(walker.world, (1.15, 0.35, 0), -2.2)
    return during(walker, lambda: walker.give(chair), ((0.9, -3.9, 1.5), (0.6, 0, 0.85)))


if __name__ == "__main__":
    walking = under_way(rw.Replicant(floor()), 1.1, 16, (0.5, -3.3, 1.2))
    wheeling = under_way(rw.WheelchairReplicant(floor()), 0.8, 12, (0.8, -2.7, 1.1))
    save("moving.jpg", [walking, stairs(), wheeling])
    save("reaching.jpg", [from_the_floor(), across_a_table(), handing_over()])
