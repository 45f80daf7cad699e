"""Draws docs/images/avatars.jpg, of mannequins that the tests generate."""

import sys

from PIL import Image
from studio import IMAGES, PROJECT

import rollwalk as rw

sys.path.insert(0, str(PROJECT / "tests"))

from avatar_files import a_pose, hubs, load, mannequin, to_gltf


def main() -> None:
    figures = [
        mannequin(1.1, 1.15, 0.85, sides=18, shirt=(0.75, 0.25, 0.03)),
        mannequin(sides=18, shirt=(0.02, 0.3, 0.3)),
        mannequin(0.85, 0.7, 1.3, 1.6, sides=18, shirt=(0.45, 0.04, 0.08)),
        mannequin(0.8, 0.75, 0.9, 1.45, sides=18, shirt=(0.8, 0.55, 0.03)),
    ]
    tall, usual, stout, child = (load(to_gltf(it.posed(a_pose()), roll=0)) for it in figures)
    floating = load(to_gltf(hubs(mannequin(sides=18, shirt=(0.08, 0.15, 0.55)))))

    world = rw.World()
    world.add_box((60, 60, 0.2), (0, 0, -0.1), motion="static", color=(0.8, 0.78, 0.74))
    world.add_box((0.2, 12, 2.6), (-2.6, 0, 1.3), motion="static", color=(0.55, 0.63, 0.7))
    rider = rw.WheelchairReplicant(world, (0, -1.0, 0), 0.55, avatar=usual)
    rider.set_targets(right_hand=(0.42, -0.42, 1.3))
    rider.set_fingers("right", "flat")
    ghost = rw.Replicant(world, (0, 2.0, 0), -0.3, avatar=floating)
    ghost.set_targets(left_hand=(0.3, 0.35, 1.3), right_hand=(0.3, -0.35, 1.5))
    ghost.set_fingers("right", "point")
    carrier = rw.Replicant(world, (0, 0.1, 0), 0.2, avatar=stout)
    carrier.pick_up(
        world.add_box((0.1,) * 3, (0.45, 0, 0.05), mass=0.3, color=(0.2, 0.5, 0.9))
    ).wait()
    walker = rw.Replicant(world, (-1.2, -2.75, 0), 0.7, avatar=tall)
    walker.drive(1.1)
    rw.Replicant(world, (0.2, 1.0, 0), avatar=child, height=1.15).animate("wave")
    world.step(128)

    camera = rw.Camera(world, (7, 0, 1.9), (0, 0, 0.92), (1280, 560), 0.325, quality="high")
    Image.fromarray(camera.render().rgb).save(IMAGES / "avatars.jpg", quality=88)


if __name__ == "__main__":
    main()
