"""Frames the demo's pictures and saves them."""

import argparse
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import shapely
from numpy.typing import NDArray

from rollwalk.camera import QUALITIES, Camera, Quality
from rollwalk.cli.cast import Actor, ahead_of
from rollwalk.frame import Frame, ImageName
from rollwalk.world import World

_SIZE = (1280, 720)
_OWN_SIZE = (640, 360)
_TRIAL_SIZE = (96, 54)
_FOV = math.radians(54)
_EYE_HEIGHT = 1.45
_BEARINGS = [math.radians(degrees) for degrees in range(-170, 180, 20)]


class Album:
    """A folder of pictures of one world."""

    def __init__(self, world: World, folder: Path, quality: Quality):
        self._world = world
        self._quality = quality
        self._folder = folder
        self.saved: list[str] = []

    def overview(self, name: str) -> None:
        """Saves the whole home as a doll's house."""
        self._save(name, photograph(Camera.overhead(self._world, _SIZE), _SIZE, self._quality))

    def portrait(self, name: str, actors: Sequence[Actor], distance: float) -> Frame:
        """Saves the best view of some actors from about `distance` metres, and returns it."""
        target = np.array([*np.mean([actor.place for actor in actors], axis=0), 0.88])
        scores = {
            position: appeal * self._showing(actors, position, target)
            for position, appeal in self._viewpoints(actors[0], target, distance)
        }
        x, y, _ = target.tolist()
        position = max(scores, key=scores.__getitem__, default=(x, y - 1.0, distance + 1.0))
        frame = photograph(Camera(self._world, position, target, fov=_FOV), _SIZE, self._quality)
        self._save(name, frame)
        return frame

    def own_view(self, name: str, actor: Actor) -> None:
        """Saves what an actor sees."""
        self._save(name, photograph(actor.replicant.camera, _OWN_SIZE, self._quality))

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
        """Scores a view: nobody cut off, actors large, little in front of them, much behind."""
        camera = Camera(self._world, position=position, look_at=target, size=_TRIAL_SIZE, fov=_FOV)
        frame = camera.render()
        masks = [frame.segmentation == actor.replicant.id for actor in actors]
        people = np.any(masks, axis=0)
        if not people.any():
            return 0.0
        anyone = np.isin(frame.segmentation, [each.id for each in self._world.replicants])
        framing = 0.01 if _is_cut_off(people) else 0.1 if _is_cut_off(anyone) else 1.0
        foreground = np.mean((frame.depth > 0) & (frame.depth < 0.9 * frame.depth[people].min()))
        variety = len(np.unique(frame.segmentation))
        pixels = min(int(mask.sum()) for mask in masks)
        held = [
            found for actor in actors for found in actor.replicant.dynamic.held_objects.values()
        ]
        pixels *= 1 + int(np.isin(frame.segmentation, held).sum())
        return float(pixels * variety * (1 - foreground) ** 4 * framing)

    def _save(self, name: str, frame: Frame, image: ImageName = "rgb") -> None:
        frame.save(self._folder / f"{name}.png", image)
        self.saved.append(f"{name}.png")


def _is_cut_off(mask: NDArray[np.bool_]) -> bool:
    return bool(mask.sum() > mask[1:-1, 1:-1].sum())


def add_quality_option(parser: argparse.ArgumentParser, default: Quality) -> None:
    """Declares --quality."""
    parser.add_argument(
        "--quality",
        choices=QUALITIES,
        default=default,
        help="high adds shadows, for a second or two a million pixels (default: %(default)s)",
    )


def photograph(camera: Camera, size: tuple[int, int], quality: Quality) -> Frame:
    """A frame with smooth edges. A fast one is drawn at twice the size, and averaged."""
    camera.size = size if quality == "high" else (2 * size[0], 2 * size[1])
    camera.quality = quality
    frame = camera.render()
    if quality == "high":
        return frame
    rgb = frame.rgb.astype(np.uint16)
    total = rgb[::2, ::2] + rgb[1::2, ::2] + rgb[::2, 1::2] + rgb[1::2, 1::2]
    return replace(
        frame,
        rgb=((total + 2) // 4).astype(np.uint8),
        depth=frame.depth[::2, ::2],
        segmentation=frame.segmentation[::2, ::2],
    )
