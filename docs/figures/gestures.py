"""Draws docs/images/gestures.png: each built-in gesture at a telling moment."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

import rollwalk as rw

PICTURE = Path(__file__).parents[1] / "images" / "gestures.png"
COLORS = {"left": (0.25, 0.5, 0.85), "right": (0.9, 0.5, 0.2)}
PLAIN, DARK = (0.8, 0.76, 0.7), (0.15, 0.15, 0.18)
SECONDS = {
    "wave": 1.2,
    "bow": 0.9,
    "clap": 0.65,
    "nod": 0.7,
    "point": 1.0,
    "shake_head": 0.7,
    "shrug": 0.8,
}


def capsule(start: np.ndarray, end: np.ndarray, radius: float, color: tuple) -> rw.Capsule:
    length = np.linalg.norm(end - start)
    x, y, z = end - start
    rotation = (-y, x, 0, length + z) if length + z > 1e-6 else (1, 0, 0, 0)
    height = length + 2 * radius
    return rw.Capsule(radius, height, position=(start + end) / 2, rotation=rotation, color=color)


def mannequin(pose: rw.ik.Pose) -> list[rw.shapes.Shape]:
    """One pose as shapes. Eyes, thumbs and soles show how the bones are twisted."""
    skeleton = pose.skeleton
    scale = skeleton.joints[skeleton.index("head"), 2] / 1.57

    def on(bone: str, *offset: float) -> np.ndarray:
        place = pose.bone(bone)
        return place[:3] + rw.rotations.rotate(place[3:], np.multiply(offset, scale))

    def slab(bone: str, size: tuple, offset: tuple, color: tuple) -> rw.Box:
        place = {"position": on(bone, *offset), "rotation": pose.bone(bone)[3:]}
        return rw.Box(np.multiply(size, scale), color=color, **place)

    shapes = [capsule(on("head", 0.01, 0, 0.06), on("head", 0.01, 0, 0.1), 0.09 * scale, PLAIN)]
    for index, bone in enumerate(skeleton.bones[1:], start=1):
        color = COLORS.get(bone.partition("_")[0], PLAIN)
        radius = 0.095 if bone in ("spine", "chest", "upper_chest") else 0.04
        if not bone.endswith("toes"):
            ends = pose.positions[[skeleton.parents[index], index]]
            shapes.append(capsule(*ends, radius * scale, color))
    for (side, color), sign in zip(COLORS.items(), (1, -1), strict=True):
        hand, foot, toes = (f"{side}_{bone}" for bone in ("hand", "foot", "toes"))
        ankle, ball = (skeleton.joints[skeleton.index(bone), 2] / scale for bone in (foot, toes))
        shapes += [
            rw.Sphere(0.016 * scale, position=on("head", 0.087, sign * 0.035, 0.1), color=DARK),
            slab(hand, (0.08, 0.15, 0.025), (0, sign * 0.1, 0), color),
            capsule(on(hand, 0.03, sign * 0.04, 0), on(hand, 0.08, sign * 0.09, 0), 0.012, color),
            slab(foot, (0.19, 0.085, 0.05), (0.04, 0, 0.025 - ankle), color),
            slab(toes, (0.07, 0.085, 0.03), (0.035, 0, 0.015 - ball), color),
        ]
    return shapes


def portrait(pose: rw.ik.Pose, eye: tuple, look_at: tuple, size: tuple[int, int]) -> Image.Image:
    world = rw.World()
    world.add_box((200, 200, 0.1), (0, 0, -0.05), motion="static", color=(0.95, 0.95, 0.95))
    world.add_compound(mannequin(pose), motion="static")
    # The camera does not smooth edges, so it draws large and the picture is shrunk.
    camera = rw.Camera(world, eye, look_at, size=(3 * size[0], 3 * size[1]), fov=0.4)
    return Image.fromarray(camera.render().rgb).reduce(3)


def main() -> None:
    width, height = 140, 250
    sheet = Image.new("RGB", (width * len(rw.Clip.BUILTINS), height))
    for index, name in enumerate(rw.Clip.BUILTINS):
        pose = rw.Clip.builtin(name).pose(time=SECONDS[name])
        panel = portrait(pose, (4.2, -3.4, 1.6), (0.12, 0, 0.86), (width, height))
        font = ImageFont.load_default(14)
        ImageDraw.Draw(panel).text((width / 2, height - 4), name, "black", font, anchor="md")
        sheet.paste(panel, (index * width, 0))
    sheet.save(PICTURE, optimize=True)


if __name__ == "__main__":
    main()
