"""Draws solved poses as capsules, with rollwalk's own camera."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

import rollwalk as rw
from rollwalk.shapes import Shape

SIZE, CAPTION_HEIGHT, OVERSAMPLING = (220, 270), 36, 3
TRUNK, SKIN, DARK = (0.45, 0.6, 0.78), (0.93, 0.8, 0.66), (0.25, 0.3, 0.4)
TARGET, PROP = (0.95, 0.2, 0.15), (0.7, 0.7, 0.7)
SIDE_COLORS = {"left": (0.25, 0.5, 0.85), "right": (0.9, 0.5, 0.2)}
PLAIN, EYES = (0.8, 0.76, 0.7), (0.15, 0.15, 0.18)

# Directions from the body to the camera.
FRONT, SIDE, BACK = (1, 0, 0.12), (0, -1, 0.08), (-0.8, -0.6, 0.2)
OBLIQUE = (0.8, -0.6, 0.2)


@dataclass(frozen=True)
class Panel:
    """One picture of a strip. `extent` is the height that it shows, in metres."""

    caption: str
    pose: rw.ik.Pose
    targets: Sequence[Sequence[float]] = ()
    view: Sequence[float] = OBLIQUE
    centre: Sequence[float] = (0.1, 0, 1.3)
    extent: float = 1.3
    props: Sequence[Shape] = field(default_factory=list)


def rod(start: np.ndarray, end: np.ndarray, radius: float, color: Sequence[float]) -> Shape:
    """A capsule whose caps are centred on two points."""
    x, y, z = span = np.subtract(end, start)
    length = float(np.linalg.norm(span))
    turn = (-y, x, 0, length + z) if length + z > 1e-6 else (1, 0, 0, 0)
    height = length + 2 * radius
    return rw.Capsule(radius, height, position=start + span / 2, rotation=turn, color=color)


def body(pose: rw.ik.Pose) -> Iterator[Shape]:
    """A pose of the default skeleton, with a trunk that shows how the spine bends."""

    def on(bone: str, *offset: float) -> np.ndarray:
        place = pose.bone(bone)
        return place[:3] + rw.rotations.rotate(place[3:], offset or (0, 0, 0))

    def slab(bone: str, size: Sequence[float], offset: Sequence[float], color: tuple) -> Shape:
        return rw.Box(size, position=on(bone, *offset), rotation=pose.bone(bone)[3:], color=color)

    yield rod(on("hips", 0, 0.07, -0.02), on("hips", 0, -0.07, -0.02), 0.085, DARK)
    yield rod(on("hips"), on("spine"), 0.08, DARK)
    for start, end in (("spine", "chest"), ("chest", "upper_chest")):
        for y in (-0.05, 0.05):
            yield rod(on(start, 0, y, 0), on(end, 0, y, 0), 0.075, TRUNK)
    yield rod(on("upper_chest", 0, 0.06, 0.01), on("upper_chest", 0, -0.06, 0.01), 0.08, TRUNK)
    yield rod(on("upper_chest"), on("neck"), 0.04, SKIN)
    yield rod(on("neck"), on("head"), 0.04, SKIN)
    yield rod(on("head", 0.015, 0, 0.05), on("head", 0.01, 0, 0.09), 0.085, SKIN)
    yield rod(on("head", 0.08, 0.035, 0.08), on("head", 0.08, -0.035, 0.08), 0.022, DARK)
    for side, sign in (("left", 1), ("right", -1)):
        for start, end, radius, color in (
            ("shoulder", "upper_arm", 0.045, TRUNK),
            ("upper_arm", "lower_arm", 0.042, TRUNK),
            ("lower_arm", "hand", 0.032, SKIN),
            ("upper_leg", "lower_leg", 0.065, DARK),
            ("lower_leg", "foot", 0.047, TRUNK),
        ):
            yield rod(on(f"{side}_{start}"), on(f"{side}_{end}"), radius, color)
        hand = f"{side}_hand"
        yield slab(hand, (0.075, 0.14, 0.025), (0, 0.085 * sign, 0), SKIN)
        yield rod(on(hand, 0.03, 0.04 * sign, 0), on(hand, 0.075, 0.09 * sign, 0), 0.012, SKIN)
        yield rod(on(f"{side}_foot"), on(f"{side}_foot", 0.03, 0, -0.035), 0.04, DARK)
        yield slab(f"{side}_foot", (0.24, 0.085, 0.05), (0.06, 0, -0.055), DARK)


def any_body(pose: rw.ik.Pose) -> list[Shape]:
    """A pose of any skeleton. Eyes, thumbs and soles show how the bones are twisted."""
    skeleton = pose.skeleton
    scale = skeleton.joints[skeleton.index("head"), 2] / 1.57

    def on(bone: str, *offset: float) -> np.ndarray:
        place = pose.bone(bone)
        return place[:3] + rw.rotations.rotate(place[3:], np.multiply(offset, scale))

    def slab(bone: str, size: tuple, offset: tuple, color: tuple) -> rw.Box:
        place = {"position": on(bone, *offset), "rotation": pose.bone(bone)[3:]}
        return rw.Box(np.multiply(size, scale), color=color, **place)

    shapes = [rod(on("head", 0.01, 0, 0.06), on("head", 0.01, 0, 0.1), 0.09 * scale, PLAIN)]
    for index, bone in enumerate(skeleton.bones[1:], start=1):
        color = SIDE_COLORS.get(bone.partition("_")[0], PLAIN)
        radius = 0.095 if bone in ("spine", "chest", "upper_chest") else 0.04
        if not bone.endswith("toes"):
            ends = pose.positions[[skeleton.parents[index], index]]
            shapes.append(rod(*ends, radius * scale, color))
    for (side, color), sign in zip(SIDE_COLORS.items(), (1, -1), strict=True):
        hand, foot, toes = (f"{side}_{bone}" for bone in ("hand", "foot", "toes"))
        ankle, ball = (skeleton.joints[skeleton.index(bone), 2] / scale for bone in (foot, toes))
        shapes += [
            rw.Sphere(0.016 * scale, position=on("head", 0.087, sign * 0.035, 0.1), color=EYES),
            slab(hand, (0.08, 0.15, 0.025), (0, sign * 0.1, 0), color),
            rod(on(hand, 0.03, sign * 0.04, 0), on(hand, 0.08, sign * 0.09, 0), 0.012, color),
            slab(foot, (0.19, 0.085, 0.05), (0.04, 0, 0.025 - ankle), color),
            slab(toes, (0.07, 0.085, 0.03), (0.035, 0, 0.015 - ball), color),
        ]
    return shapes


def render(panel: Panel) -> Image.Image:
    world = rw.World()
    marks = [rw.Sphere(0.042, position=target[:3], color=TARGET) for target in panel.targets]
    for shape in (*body(panel.pose), *marks, *panel.props):
        world.add_compound([shape], motion="static")
    distance = 6.0
    eye = panel.centre + distance * np.divide(panel.view, np.linalg.norm(panel.view))
    size = (SIZE[0] * OVERSAMPLING, SIZE[1] * OVERSAMPLING)
    fov = 2 * np.arctan(panel.extent / 2 / distance)
    frame = rw.Camera(world, eye, panel.centre, size, fov).render()
    pixels = np.where(frame.segmentation[..., None] == 0, np.uint8(255), frame.rgb)
    return Image.fromarray(pixels).reduce(OVERSAMPLING)


def save(path: Path, *rows: Sequence[Panel]) -> None:
    """Rows of panels, each with its caption under it."""
    width, height = SIZE[0], SIZE[1] + CAPTION_HEIGHT
    sheet = Image.new("RGB", (width * max(map(len, rows)), height * len(rows)), "white")
    draw, font = ImageDraw.Draw(sheet), ImageFont.load_default(13)
    for row, panels in enumerate(rows):
        for column, panel in enumerate(panels):
            sheet.paste(render(panel), (column * width, row * height))
            place = ((column + 0.5) * width, row * height + SIZE[1] + 2)
            draw.text(place, panel.caption, "black", font, anchor="ma", align="center")
    sheet.quantize(128, Image.Quantize.FASTOCTREE).save(path, optimize=True)
