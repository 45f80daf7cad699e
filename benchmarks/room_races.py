"""Steps and frames a second in each simulator, and the evidence that they did the same thing."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
from PIL import Image, ImageDraw
from room_mujoco import Mujoco
from room_mujoco_arms import MujocoWithArms
from room_pybullet import Pybullet
from room_rollwalk import Rollwalk, Script, views_of_walkers
from room_scene import Scene
from room_timing import Race, seconds

STEPPERS = [Rollwalk, Pybullet, Mujoco, MujocoWithArms]
RENDERERS = [Rollwalk, Pybullet, Mujoco]
STEP_TARGET = 4
FRAME_TARGETS = {128: 12, 256: 6}

_STRIDE = 25
_MOVED = 0.01
_SAME_DEPTH = 0.02
_PICTURE_SIDE = 256


@dataclass(frozen=True)
class Outcome:
    """How a run ended. Lengths are metres.

    Attributes:
        strayed: The furthest that a person ended from where rollwalk's did.
        pushed: The indices of the things that moved.
        pushing: The share of the run in which something was moving.
        lifted: The most that a thing ever rose or sank, which would show an explosion.
        same_depth: The share of pixels, over all the views, within 2% of rollwalk's depth.
        pictures: Of each view.
    """

    scene: str
    simulator: str
    strayed: float
    pushed: list[int]
    pushing: float
    lifted: float
    same_depth: float
    pictures: Sequence[np.ndarray]


def step_rate(kind: type, scene: Scene, script: Script) -> float:
    """Steps a second in one run of one simulator."""
    with closing(kind(scene, script)) as simulator:
        return len(script.moves) / seconds(simulator.run)


def race_steps(
    scene: Scene, script: Script, rounds: int, our_rate: Callable[[], float] | None = None
) -> Race:
    """The simulators take turns within each round, so that a busy spell slows them all.

    `our_rate` times a round of rollwalk in some other way than one world's run.
    """
    timers = {kind.name: partial(step_rate, kind, scene, script) for kind in STEPPERS}
    timers[Rollwalk.name] = our_rate or timers[Rollwalk.name]
    found = [{name: timer() for name, timer in timers.items()} for _ in range(rounds)]
    rates = {name: median(each[name] for each in found) for name in timers}
    return Race(f"Steps, {scene.name}", rates, STEP_TARGET)


def race_frames(scene: Scene, script: Script, rounds: int) -> Iterator[Race]:
    """Each simulator draws all the views of the scene as its own run left it."""
    simulators = [kind(scene, script) for kind in RENDERERS]
    for simulator in simulators:
        simulator.run()
    for side, target in FRAME_TARGETS.items():
        times = {simulator.name: [] for simulator in simulators}
        for simulator in simulators * rounds:
            draw = partial(_draw_views, simulator, scene, side)
            repeats = 1 + int(0.05 / seconds(draw))  # which also warms it up
            times[simulator.name].append(seconds(draw, repeats=repeats))
        rates = {name: len(scene.views) / median(found) for name, found in times.items()}
        yield Race(f"{side}×{side} frames, {scene.name}", rates, target)
    for simulator in simulators:
        simulator.close()


def _draw_views(simulator: Rollwalk, scene: Scene, side: int) -> None:
    for view in scene.views:
        simulator.render(view, side)


def compare(scene: Scene, script: Script) -> Iterator[Outcome]:
    """Runs the scene in each simulator. The timed views are fixed, so a walker gets its own."""
    scene = replace(scene, views=[*views_of_walkers(scene, script), *scene.views])
    reference = None
    for kind in STEPPERS:
        with closing(kind(scene, script)) as simulator:
            trail = [simulator.things()]
            for start in range(0, len(script.moves), _STRIDE):
                simulator.run(slice(start, start + _STRIDE))
                trail.append(simulator.things())
            strayed = np.linalg.norm(simulator.people() - script.bases[-1, :, :2], axis=1).max()
            frames = [simulator.picture(view, _PICTURE_SIDE) for view in scene.views]
        pictures, depths = zip(*frames, strict=True)
        reference = np.array(depths) if reference is None else reference
        same = np.mean(np.abs(depths / reference - 1) < _SAME_DEPTH)
        yield Outcome(scene.name, kind.name, strayed, *_pushes(np.array(trail)), same, pictures)


def _pushes(trail: np.ndarray) -> tuple[list[int], float, float]:
    """`trail` holds the things' positions, `_STRIDE` steps apart (samples, things, 3)."""
    moving = np.linalg.norm(np.diff(trail, axis=0), axis=2) > _MOVED
    lifted = np.abs(trail[..., 2] - trail[0, :, 2]).max()
    return np.flatnonzero(moving.any(axis=0)).tolist(), moving.any(axis=1).mean(), lifted


def save_picture(outcomes: Sequence[Outcome], path: Path) -> None:
    """A row for each renderer, with the room's first view and then up to four of the house."""
    rows = []
    for kind in RENDERERS:
        room, *homes = (found for found in outcomes if found.simulator == kind.name)
        pictures = [room.pictures[0], *(view for home in homes for view in home.pictures[:4])]
        row = Image.fromarray(np.hstack(pictures))
        label = {"fill": "white", "stroke_fill": "black", "stroke_width": 2, "font_size": 18}
        ImageDraw.Draw(row).text((8, _PICTURE_SIDE - 28), kind.name, **label)
        rows.append(np.asarray(row))
    picture = Image.fromarray(np.vstack(rows))
    picture.quantize(256, kmeans=1, dither=Image.Dither.NONE).save(path, optimize=True)
