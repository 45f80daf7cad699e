"""Draws docs/images/pictures.jpg and looks.jpg: high quality, other images, and seeded looks."""

import tempfile
from pathlib import Path

import numpy as np
from PIL import Image
from studio import IMAGES

import rollwalk as rw
from rollwalk.frame import ImageName


def for_people(frame: rw.Frame, image: ImageName) -> np.ndarray:
    with tempfile.TemporaryDirectory() as folder:
        frame.save(Path(folder) / "image.png", image)
        return np.asarray(Image.open(Path(folder) / "image.png"))


if __name__ == "__main__":
    world = rw.scenes.flat()
    position, heading = world.start
    chair = rw.WheelchairReplicant(world, position, heading)
    rw.Replicant(world, np.add(position, (0.2, 1.3, 0)), heading - 0.9)
    world.step(5)
    eye, target = np.add(position, (2.5, -1.0, 1.35)), np.add(position, (-0.3, 0.4, 0.72))
    camera = rw.Camera(world, eye, target, (760, 520), 0.88, quality="high")
    top = [camera.render().rgb, rw.Camera.overhead(world, (760, 520), quality="high").render().rgb]
    camera.size, camera.quality = (380, 260), "fast"
    frame = camera.render(normals=True, parts=True)
    below = [frame.rgb, *(for_people(frame, name) for name in ("depth", "normals", "parts"))]
    Image.fromarray(np.vstack([np.hstack(top), np.hstack(below)])).save(
        IMAGES / "pictures.jpg", quality=85, optimize=True
    )

    camera.size, looks = (256, 192), []
    for seed in range(5):
        camera.randomization = rw.Randomization(seed)
        looks.append(camera.render().rgb)
    Image.fromarray(np.hstack(looks)).save(IMAGES / "looks.jpg", quality=85, optimize=True)
