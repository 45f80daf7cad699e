"""Frames the demo's pictures and saves them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal

import numpy as np
import shapely
from numpy.typing import NDArray

from rollwalk.camera import Camera
from rollwalk.cli.cast import Actor, ahead_of
from rollwalk.frame import Frame
from rollwalk.world import World

_SIZE = (1280, 720)
_OWN_SIZE = (640, 360)
_TRIAL_SIZE = (96, 54)
_FOV = math.radians(54)
_OVERVIEW_FOV = math.radians(22)
_EYE_HEIGHT = 1.45
_CUTAWAY = 1.2
_BEARINGS = [math.radians(degrees) for degrees in range(-170, 180, 20)]


class Album:
    """A folder of pictures of one world."""

    def __init__(self, world: World, folder: Path):
        self._world = world
        self._folder = folder
        self.saved: list[str] = []

    def overview(self, name: str) -> None:
        """Saves the whole home as a doll's house."""
        corners = np.concatenate([room.polygon for room in self._world.rooms])
        points = np.array([(x, y, z) for x, y in corners.tolist() for z in (-0.2, _CUTAWAY + 0.3)])
        target, position = _framing(points)
        camera = Camera(
            self._world,
            position=position,
            look_at=target,
            size=doubled(_SIZE),
            fov=_OVERVIEW_FOV,
            cutaway=_CUTAWAY,
        )
        self._save(name, halved(camera.render()))

    def portrait(self, name: str, actors: Sequence[Actor], distance: float) -> Frame:
        """Saves the best view of some actors from about `distance` metres, and returns it."""
        target = np.array([*np.mean([actor.place for actor in actors], axis=0), 0.88])
        scores = {
            position: appeal * self._showing(actors, position, target)
            for position, appeal in self._viewpoints(actors[0], target, distance)
        }
        x, y, _ = target.tolist()
        position = max(scores, key=scores.__getitem__, default=(x, y - 1.0, distance + 1.0))
        camera = Camera(
            self._world, position=position, look_at=target, size=doubled(_SIZE), fov=_FOV
        )
        frame = halved(camera.render())
        self._save(name, frame)
        return frame

    def own_view(self, name: str, actor: Actor) -> None:
        """Saves what an actor sees."""
        camera = actor.replicant.camera
        camera.size = doubled(_OWN_SIZE)
        self._save(name, halved(camera.render()))

    def depth_and_ids(self, frame: Frame) -> None:
        """Saves a frame's other two images."""
        self._save("depth", frame, "depth")
        self._save("ids", frame, "segmentation")

    def _viewpoints(
        self, lead: Actor, target: NDArray[np.float64], distance: float
    ) -> Iterator[tuple[tuple[float, float, float], float]]:
        """Yields places indoors round the target, and how flattering each is."""
        floor = shapely.union_all([shapely.Polygon(room.polygon) for room in self._world.rooms])
        indoors = floor.buffer(-0.15)
        for bearing in _BEARINGS:
            for scale in (1.0, 0.85, 0.7, 0.55):
                centre = (float(target[0]), float(target[1]))
                place = ahead_of(centre, lead.replicant.heading + bearing, scale * distance)
                if shapely.contains_xy(indoors, *place):
                    # A three-quarter view shows both the face and the wheels.
                    angle = 0.2 + math.exp(-(((abs(bearing) - math.radians(55)) / 0.6) ** 2))
                    yield (*place, _EYE_HEIGHT), angle * scale**2

    def _showing(
        self, actors: Sequence[Actor], position: Sequence[float], target: NDArray[np.float64]
    ) -> float:
        """Scores a view: actors whole and large, little in front of them, and much behind."""
        camera = Camera(self._world, position=position, look_at=target, size=_TRIAL_SIZE, fov=_FOV)
        frame = camera.render()
        masks = [frame.segmentation == actor.replicant.id for actor in actors]
        people = np.any(masks, axis=0)
        if not people.any():
            return 0.0
        cropped = people.sum() > people[1:-1, 1:-1].sum()
        foreground = np.mean((frame.depth > 0) & (frame.depth < 0.9 * frame.depth[people].min()))
        variety = len(np.unique(frame.segmentation))
        pixels = min(int(mask.sum()) for mask in masks)
        held = [
            found for actor in actors for found in actor.replicant.dynamic.held_objects.values()
        ]
        pixels *= 1 + int(np.isin(frame.segmentation, held).sum())
        return float(pixels * variety * (1 - foreground) ** 4 * (0.1 if cropped else 1.0))

    def _save(
        self, name: str, frame: Frame, image: Literal["rgb", "depth", "segmentation"] = "rgb"
    ) -> None:
        frame.save(self._folder / f"{name}.png", image)
        self.saved.append(f"{name}.png")


def _framing(points: NDArray[np.float64]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Returns where to aim a camera, and where to put it, for the points to fill its view."""
    back = np.array([0.1, -0.66, 0.74])
    right = np.cross((0.0, 0.0, 1.0), back)
    axes = np.array([axis / np.linalg.norm(axis) for axis in (right, np.cross(back, right), back)])
    local = points @ axes.T
    slopes = 0.96 * math.tan(_OVERVIEW_FOV / 2) * np.array([_SIZE[0] / _SIZE[1], 1.0])
    # Each edge of the view is pushed in until it meets a point.
    high = (local[:, :2] + slopes * local[:, 2:]).max(axis=0)
    low = (local[:, :2] - slopes * local[:, 2:]).min(axis=0)
    position = np.array([*(high + low) / 2, ((high - low) / 2 / slopes).max()]) @ axes
    return position - axes[2], position


def doubled(size: tuple[int, int]) -> tuple[int, int]:
    """The size to render at, for `halved`."""
    return (2 * size[0], 2 * size[1])


def halved(frame: Frame) -> Frame:
    """Averages each four pixels' colour into one, which smooths the edges."""
    rgb = frame.rgb.astype(np.uint16)
    total = rgb[::2, ::2] + rgb[1::2, ::2] + rgb[::2, 1::2] + rgb[1::2, 1::2]
    return replace(
        frame,
        rgb=((total + 2) // 4).astype(np.uint8),
        depth=frame.depth[::2, ::2],
        segmentation=frame.segmentation[::2, ::2],
    )
