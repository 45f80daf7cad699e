"""Draws docs/images/tracker.png and tracker_seated.png: film strips of rw.ik.Tracker.

The first needs the CMU clips that benchmarks/score_ik.py reads and credits.
"""

import argparse
import sys
from pathlib import Path

import numpy as np
from mannequin import any_body
from PIL import Image, ImageDraw, ImageFont
from studio import IMAGES, PROJECT, smoothed

import rollwalk as rw

sys.path.insert(0, str(PROJECT / "tools"))

from real_arms import read_cmu

WIDTH, HEIGHT = 112, 150

# A label, a clip, and the first and last second of its strip.
STRIPS = [
    ("walking", "16_15", 2.0, 2.7),
    ("jogging", "16_35", 0.75, 1.3),
    ("crouching", "14_14_1000-1700", 0.6, 1.6),
    ("bending over", "14_20_1700-2750", 1.1, 2.1),
    ("sitting down", "14_31_0-1150", 1.2, 3.2),
    ("jumping", "14_07_0-1100", 7.35, 7.9),
]


def panel(
    shapes: list[rw.shapes.Shape],
    middle: np.ndarray,
    bearing: float,
    size: tuple[int, int] = (WIDTH, HEIGHT),
) -> Image.Image:
    """Seen from `bearing`, in radians from +X."""
    target = np.array([*middle[:2], 1.05])
    eye = target + np.array([8 * np.cos(bearing), 8 * np.sin(bearing), 1.6])
    return smoothed(shapes, eye, target, size, 0.29)


def sheet_of(rows: list[list[Image.Image]], labels: dict[tuple[int, int], str]) -> Image.Image:
    """`labels` are by row and column."""
    width, height = rows[0][0].size
    sheet = Image.new("RGB", (width * len(rows[0]), height * len(rows)))
    for row, panels in enumerate(rows):
        for column, picture in enumerate(panels):
            sheet.paste(picture, (column * width, row * height))
    for (row, column), label in labels.items():
        corner = (column * width + 3, row * height + 2)
        ImageDraw.Draw(sheet).text(corner, label, "black", ImageFont.load_default(12))
    return sheet


def compare(folder: Path, strips: list[tuple[str, str, float, float]], count: int) -> Image.Image:
    """Each row has the real motion on the left, and the tracker's from the same cameras."""
    rows, labels = [], {}
    for label, clip, first, last in strips:
        real = read_cmu(folder / f"{clip}.bvh").truth
        given = (real.bone(bone) for bone in ("head", "left_hand", "right_hand"))
        tracked = rw.ik.Tracker(real.skeleton).run(*given)
        frames = np.linspace(60 * first, 60 * last, count).round().astype(int)
        hips = real.bone("hips")
        bearing = 2 * np.arctan2(*hips[frames[-1], 5:]) - 1.25
        middles = (hips[:, :3] + real.bone("head")[:, :3]) / 2
        labels |= {(len(rows), 0): f"{label}: real", (len(rows), count): "tracked"}
        rows.append(
            [
                panel(any_body(pose[i]), middles[i], bearing)
                for pose in (real, tracked)
                for i in frames
            ]
        )
    sheet = sheet_of(rows, labels)
    ImageDraw.Draw(sheet).line([(count * WIDTH, 0), (count * WIDTH, sheet.height)], "white", 3)
    return sheet


def seated() -> Image.Image:
    """The head's target stays where it is, while the right hand's is at the red ball."""
    reaches = {
        "near": ((0.35, -0.2, 0.8), -1.25),
        "ahead": ((0.85, -0.2, 0.85), -1.25),
        "aside": ((0.1, -0.8, 0.8), -0.2),
        "across": ((0.5, 0.45, 0.9), -0.5),
        "low": ((0.5, -0.3, 0.3), -1.25),
        "too high": ((0.4, -0.2, 1.85), -1.25),
    }
    seat, wood = rw.ik.Seat(position=(0, 0), heading=0, height=0.45), (0.55, 0.4, 0.3)
    chair = [
        rw.Box((0.42, 0.42, 0.45), position=(0.08, 0, 0.225), color=wood),
        rw.Box((0.04, 0.42, 0.85), position=(-0.15, 0, 0.425), color=wood),
    ]
    panels = []
    for point, bearing in reaches.values():
        tracker = rw.ik.Tracker(rw.ik.Skeleton.default(), seat=seat)
        pose = tracker.update((0, 0, 1.18, 0, 0, 0, 1), right=point)
        ball = rw.Sphere(0.05, position=point, color=(0.85, 0.15, 0.15))
        shapes = [*any_body(pose), *chair, ball]
        panels.append(panel(shapes, np.multiply(point, 0.5), bearing, (149, 230)))
    return sheet_of([panels], {(0, column): label for column, label in enumerate(reaches)})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, help="of CMU clips as BVH, such as 16_15.bvh")
    strips = compare(parser.parse_args().folder, STRIPS, 4)
    for name, picture in (("tracker", strips), ("tracker_seated", seated())):
        picture.quantize(256, Image.Quantize.MEDIANCUT, kmeans=3, dither=Image.Dither.NONE).save(
            IMAGES / f"{name}.png", optimize=True
        )


if __name__ == "__main__":
    main()
