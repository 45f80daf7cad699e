"""Draws docs/images/homes.jpg: generated homes from above, and at eye level."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from studio import IMAGES

import rollwalk as rw

# Seed, rooms and whether it is accessible.
HOMES = [(1, 3, True), (5, 6, True), (12, 8, True), (2, 2, False), (9, 5, False), (7, 8, False)]
WIDTH = 450


def from_above(world: rw.World) -> NDArray[np.uint8]:
    rw.WheelchairReplicant(world, *world.start)
    return rw.Camera.overhead(world, (WIDTH, WIDTH * 4 // 5), quality="high").render().rgb


def at_eye_level(world: rw.World, room: rw.Room) -> NDArray[np.uint8]:
    """From the corner that shows the most things."""
    middle = room.polygon.mean(axis=0)
    places = [corner + 0.3 * np.sign(middle - corner) for corner in room.polygon]
    cameras = [
        rw.Camera(world, (*place, 1.6), (*middle, 0.9), (WIDTH, WIDTH * 2 // 3), 1.1)
        for place in places
    ]
    best = max(cameras, key=lambda camera: len(np.unique(camera.render().segmentation)))
    best.quality = "high"
    return best.render().rgb


if __name__ == "__main__":
    worlds = [rw.scenes.home(*arguments) for arguments in HOMES]
    plans = [from_above(world) for world in worlds]
    views = [
        at_eye_level(worlds[home], worlds[home].rooms[room])
        for home, room in ((0, 0), (4, 0), (4, 3))
    ]
    sheet = Image.fromarray(np.vstack([np.hstack(row) for row in (plans[:3], plans[3:], views)]))
    sheet.save(IMAGES / "homes.jpg", quality=86, optimize=True)
