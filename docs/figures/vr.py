"""Draws docs/images/vr.jpg: Monado's screen, and the CPU cameras' view. Run it in the sandbox."""

import sys
import tempfile

import numpy as np
from PIL import Image
from studio import IMAGES, PROJECT

import rollwalk as rw

sys.path.extend(str(PROJECT / folder) for folder in ("", "tests"))
from monado import Player
from operators import SEATED_EYES, pose
from test_vr_monado_picture import cpu_images
from tools.monado_remote import Controller, Remote, screenshot


def script(player: Player, chair: rw.WheelchairReplicant):
    remote = player.remote
    for _ in range(3):
        yield
    remote.head = pose((0.17, 0, 1.28), -0.1, -0.3)
    remote.left = Controller(pose((0.6, 0.17, 1.0), -0.2, 0.2, 0.7))
    remote.right = Controller(pose((0.62, -0.2, 1.03), 0.1, 0.3, -0.5), squeeze=1)
    for _ in range(12):
        yield
    left_camera, _ = cpu_images(chair, player.status.frame.eyes)
    image = Image.fromarray(np.hstack([screenshot(), left_camera]))
    image.save(IMAGES / "vr.jpg", quality=88, subsampling=0)


if __name__ == "__main__":
    world = rw.scenes.flat()
    chair = rw.WheelchairReplicant(world, *world.start, solid=True)
    player = Player(Remote(SEATED_EYES))
    with tempfile.TemporaryDirectory() as folder:
        instruction = "Fetch the mug from the kitchen"
        player.play(chair, script(player, chair), record=folder, instruction=instruction)
