"""Draws docs/images/assets.jpg from files that come with pybullet."""

import math
import warnings
from pathlib import Path

import pybullet_data
from PIL import Image
from studio import IMAGES

import rollwalk as rw
from rollwalk.rotations import from_heading

DATA = Path(pybullet_data.getDataPath())
TOP = 0.75


def furnish(world: rw.World) -> rw.Body:
    world.add_urdf(DATA / "table/table.urdf", (1.15, 0, 0), from_heading(math.pi / 2), scale=1.2)
    arm = world.add_urdf(
        DATA / "franka_panda/panda.urdf",
        (1.55, 0.3, TOP),
        from_heading(2.9),
        motion="static",
        name="panda",
    )
    for number, angle in {2: -0.2, 4: -2.0, 6: 1.8, 7: 0.8}.items():
        arm.joints[f"panda_joint{number}"].position = angle
    for joint in arm.joints.values():
        joint.limits = (joint.position, joint.position)
    world.add_urdf(DATA / "tray/traybox.urdf", (1.05, 0.35, TOP), scale=0.7)
    world.add_urdf(DATA / "soccerball.urdf", (1.35, -0.6, TOP + 0.115), scale=0.22, asleep=True)
    for number in range(3):
        world.add_urdf(
            DATA / "jenga/jenga.urdf",
            (0.95, -0.6, TOP + 0.02 + 0.04 * number),
            from_heading(0.5 * number),
        )
    mug = world.add_mesh(
        DATA / "objects/mug.obj",
        (0.65, -0.3, TOP),
        from_heading(-1.5),
        collision="decompose",
        mass=0.3,
        color=(0.15, 0.45, 0.8),
    )
    world.add_sphere(0.025, (0.65, -0.3, TOP + 0.2), mass=0.02, color=(1, 0.5, 0.1))
    return mug


def main() -> None:
    warnings.simplefilter("ignore", rw.scenes.SceneWarning)
    world = rw.scenes.room(7, 6)
    mug = furnish(world)
    chair = rw.WheelchairReplicant(world, (0, -0.1, 0))
    world.step(150)
    chair.reach_for(mug, "right").wait()
    sheet = Image.new("RGB", (1500, 640), "white")
    views = [
        (0, 1000, (0.3, -2.75, 1.7), (0.75, -0.2, 0.7), 0.7),
        (1008, 492, (0.8, -0.12, 1.2), (0.62, -0.3, 0.8), 0.75),
    ]
    for left, width, eye, target, fov in views:
        frame = rw.Camera(world, eye, target, (width, 640), fov, quality="high").render()
        sheet.paste(Image.fromarray(frame.rgb), (left, 0))
    sheet.save(IMAGES / "assets.jpg", quality=86, optimize=True)


if __name__ == "__main__":
    main()
