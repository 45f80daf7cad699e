"""A benchmark scene in rollwalk, and the script of its run that every simulator follows."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import cycle, repeat

import numpy as np
from room_scene import DT, FAR, FOV, NEAR, SPEED, TURN_RATE, Person, Scene, Triple, View

import rollwalk as rw

ARM_PARTS = [
    rw.BodyPart[f"{side}_{part}"]
    for side in ("left", "right")
    for part in ("upper_arm", "lower_arm", "hand")
]

_VIEW_RANGE = 3.0

Command = tuple[float, float]
# A new speed and rate of turn, if they change, and the targets of both wrists.
Move = tuple[Command | None, Triple, Triple]


@dataclass(frozen=True)
class Script:
    """What each person is told at each step, and what rollwalk made of it.

    Attributes:
        moves: (steps, people).
        controls: The same as control records (steps, people).
        bases: Each person's x, y and heading (steps + 1, people, 3). Headings do not wrap.
        arms: Poses of `ARM_PARTS` in the world (steps, people, 6, 7).
    """

    moves: list[list[Move]]
    controls: np.ndarray
    bases: np.ndarray
    arms: np.ndarray


def build(scene: Scene) -> rw.World:
    """The scene before its first step."""
    world = rw.World(DT)
    for thing in scene.things:
        world.add_compound(**vars(thing))
    for person in scene.people:
        kind = rw.WheelchairReplicant if person.wheels else rw.Replicant
        kind(world, person.position, person.heading)
    return world


def write_script(scene: Scene, steps: int) -> Script:
    """Runs the scene once, steering each person."""
    world = build(scene)
    replicants = world.replicants
    drivers = [_moves(*pair) for pair in zip(scene.people, replicants, strict=True)]
    moves, controls, arms = [], [], []
    bases = [[_base(replicant) for replicant in replicants]]
    for _ in range(steps):
        moves.append([next(driver) for driver in drivers])
        play(world, [list(zip(replicants, moves[-1], strict=True))])
        controls.append([replicant.last_control for replicant in replicants])
        bases.append([_base(replicant) for replicant in replicants])
        arms.append([replicant.observe()["body_parts"][ARM_PARTS] for replicant in replicants])
    track = np.array(bases)
    track[..., 2] = np.unwrap(track[..., 2], axis=0)
    records = np.array(controls, dtype=rw.CONTROL).reshape(steps, len(replicants))
    return Script(moves, records, track, np.array(arms, dtype=float))


def views_of_walkers(scene: Scene, script: Script) -> Iterator[View]:
    """Of each where it ends the run, from the side with the most room."""
    world = build(replace(scene, people=[]))
    ways = [np.array([math.cos(turn), math.sin(turn), 0.2]) for turn in np.arange(16) * math.pi / 8]
    for person, (x, y, _) in zip(scene.people, script.bases[-1], strict=True):
        if not person.wheels:
            hits = [world.raycast((x, y, 1.2), way, _VIEW_RANGE) for way in ways]
            ranges = [hit.distance if hit else _VIEW_RANGE for hit in hits]
            eye = (x, y, 1.2) + 0.85 * max(ranges) * ways[np.argmax(ranges)]
            yield View(tuple(eye), (x, y, 0.9))


def _base(replicant: rw.BaseReplicant) -> Triple:
    x, y, _ = replicant.position
    return x, y, replicant.heading


def _moves(person: Person, replicant: rw.BaseReplicant) -> Iterator[Move]:
    """Each wrist draws a circle every two seconds."""
    commands = _steer(person, replicant) if person.route else repeat((SPEED, TURN_RATE))
    height, previous = 0.95 if person.wheels else 1.2, None
    for step, command in enumerate(commands):
        x, z = 0.1 * math.cos(math.pi * DT * step), 0.1 * math.sin(math.pi * DT * step)
        change = None if command == previous else command
        yield change, (0.35 + x, 0.25, height + z), (0.35 - x, -0.25, height - z)
        previous = command


def _steer(person: Person, replicant: rw.BaseReplicant) -> Iterator[Command]:
    """Turns to face each waypoint, and then goes straight to it."""
    for goal_x, goal_y in cycle(person.route):
        while True:
            x, y, heading = _base(replicant)
            distance = math.hypot(goal_x - x, goal_y - y)
            if distance < 0.03:
                break
            error = math.remainder(math.atan2(goal_y - y, goal_x - x) - heading, math.tau)
            speed = min(SPEED, 0.1 + 2 * distance) if abs(error) < 0.1 else 0.0
            yield speed, max(-1.2, min(1.2, 4 * error))


def cast(world: rw.World, moves: list[list[Move]]) -> list[list[tuple[rw.BaseReplicant, Move]]]:
    """Pairs each move with the replicant that makes it, for `play`."""
    replicants = world.replicants
    return [list(zip(replicants, step, strict=True)) for step in moves]


def play(world: rw.World, steps: list[list[tuple[rw.BaseReplicant, Move]]]) -> None:
    """The timed loop: each step sets the hands' targets and reads `dynamic.collisions`."""
    for step in steps:
        for replicant, (command, left, right) in step:
            if command:
                replicant.drive(*command)
            replicant.set_targets(left_hand=left, right_hand=right)
        world.step()
        for replicant, _ in step:
            _ = replicant.dynamic.collisions


class Rollwalk:
    """The peers' classes have the same methods."""

    name = "rollwalk"

    def __init__(self, scene: Scene, script: Script) -> None:
        self._world = build(scene)
        self._steps = cast(self._world, script.moves)
        self._cameras: dict[tuple[View, int], rw.Camera] = {}

    def run(self, steps: slice = slice(None)) -> None:
        """Takes these of the script's steps."""
        play(self._world, self._steps[steps])

    def things(self) -> np.ndarray:
        """Where each of the scene's things is (things, 3)."""
        return np.array([body.position for body in self._world.bodies])

    def people(self) -> np.ndarray:
        """Where each person is on the floor (people, 2)."""
        return np.array([replicant.position[:2] for replicant in self._world.replicants])

    def render(self, view: View, side: int) -> tuple[np.ndarray, ...]:
        """Colour, depth and ids, in whatever form the simulator gives them soonest."""
        if (camera := self._cameras.get((view, side))) is None:
            camera = self._cameras[view, side] = rw.Camera(
                self._world,
                view.eye,
                view.look_at,
                (side, side),
                FOV,
                near=NEAR,
                far=FAR,
                textures=False,
            )
        frame = camera.render()
        return frame.rgb, frame.depth, frame.segmentation

    def picture(self, view: View, side: int) -> tuple[np.ndarray, np.ndarray]:
        """Upright colour (side, side, 3), and depth in metres (side, side)."""
        rgb, depth, _ = self.render(view, side)
        return rgb, np.where(depth > 0, depth, FAR)

    def close(self) -> None:
        """A world needs no closing."""
