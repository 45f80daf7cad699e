"""Draws docs/images/people.jpg and furnishings.jpg: the built-in look."""

from PIL import Image
from studio import floor, save

import rollwalk as rw
from rollwalk.appearance import SKIN_TONES

WIDTH = 1500
STUDIO = rw.Lighting(sun=rw.Sun(heading=-0.6, elevation=0.75, intensity=0.62, radius=0.12))
DARK, GREY, AUBURN = (0.13, 0.11, 0.1), (0.68, 0.67, 0.66), (0.56, 0.28, 0.14)
# Each has a height, whether they use a wheelchair, and an appearance.
CAST = [
    (
        1.84,
        False,
        rw.Appearance(
            build="broad",
            hair_style="cropped",
            skin=SKIN_TONES[6],
            hair=DARK,
            shirt=(0.9, 0.88, 0.84),
            trousers=(0.36, 0.4, 0.29),
        ),
    ),
    (
        1.68,
        True,
        rw.Appearance(
            figure="feminine", hair_style="bob", sleeves="long", skin=SKIN_TONES[1], hair=AUBURN
        ),
    ),
    (
        1.7,
        False,
        rw.Appearance(
            figure="feminine",
            hair_style="curly",
            skin=SKIN_TONES[5],
            hair=DARK,
            shoes=(0.9, 0.9, 0.88),
        ),
    ),
    (
        1.28,
        False,
        rw.Appearance(
            build="slim",
            skin=SKIN_TONES[2],
            shirt=(0.78, 0.31, 0.24),
            trousers=(0.42, 0.52, 0.66),
            shoes=(0.2, 0.2, 0.22),
        ),
    ),
    (
        1.78,
        True,
        rw.Appearance(
            skin=SKIN_TONES[4],
            hair=DARK,
            shirt=(0.55, 0.7, 0.82),
            trousers=(0.66, 0.56, 0.44),
            frame=(0.16, 0.39, 0.75),
        ),
    ),
    (
        1.6,
        False,
        rw.Appearance(
            build="heavy",
            figure="feminine",
            hair_style="bun",
            sleeves="long",
            skin=SKIN_TONES[0],
            hair=GREY,
            shirt=(0.54, 0.33, 0.51),
            trousers=(0.22, 0.22, 0.24),
        ),
    ),
    (
        1.76,
        False,
        rw.Appearance(
            build="heavy",
            hair_style="bald",
            sleeves="long",
            skin=SKIN_TONES[3],
            shirt=(0.36, 0.54, 0.33),
        ),
    ),
]


def photograph(world: rw.World, eye: tuple, aim: tuple, size: tuple, fov: float) -> Image.Image:
    lighting = None if world.rooms else STUDIO
    camera = rw.Camera(world, eye, aim, size, fov, quality="high", lighting=lighting)
    return Image.fromarray(camera.render().rgb)


def people() -> list[list[Image.Image]]:
    world, cast, y = floor(), [], -2.75
    for height, rolls, appearance in CAST:
        kind, room = (rw.WheelchairReplicant, 0.54) if rolls else (rw.Replicant, 0.335)
        heading = (0.75 if rolls else 0.3) * (1 if y < 0 else -1)
        place = (0, y + room - 0.2 * heading * rolls, 0)
        cast.append(kind(world, place, heading, height=height, appearance=appearance))
        y += 2 * room
    cast[2].animate("wave")
    cast[1].look_at((4, 0, 1.4))
    cast[4].look_at((4, 0, 1.4))
    world.step(120)
    side = (WIDTH // 5, 330)
    details = []
    for person in (cast[0], cast[1], cast[2]):
        face = person.dynamic.body_parts[rw.BodyPart.head][:3] + (0, 0, 0.02)
        details.append(photograph(world, face + (1.1, 0.15, 0.06), face, side, 0.38))
    chair = cast[4]
    for eye, aim, fov in (
        ((1.0, 1.2, 0.9), (0.08, 0.26, 0.38), 0.55),
        ((1.4, 0.9, 0.5), (0.5, 0.1, 0.22), 0.42),
    ):
        place = chair.position + rw.rotations.rotate(chair.rotation, [eye, aim])
        details.append(photograph(world, *place, side, fov))
    return [[photograph(world, (11, 0, 1.7), (0, 0, 0.92), (WIDTH, 570), 0.195)], details]


def furnishings() -> list[list[Image.Image]]:
    world = rw.scenes.flat()
    views = [
        ((4.2, 1.1, 1.4), (0.9, 2.6, 0.85)),
        ((6.0, 2.6, 1.55), (9.2, 2.2, 0.8)),
        ((3.5, 5.6, 1.45), (0.9, 6.9, 0.8)),
        ((6.1, 5.6, 1.55), (8.8, 6.9, 0.7)),
    ]
    pictures = [photograph(world, *view, (640, 380), 0.9) for view in views]
    return [pictures[:2], pictures[2:]]


if __name__ == "__main__":
    save("people.jpg", people())
    save("furnishings.jpg", furnishings())
