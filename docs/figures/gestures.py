"""Draws docs/images/gestures.png: each built-in gesture at a telling moment."""

from mannequin import any_body
from PIL import Image, ImageDraw, ImageFont
from studio import IMAGES, smoothed

import rollwalk as rw

SECONDS = {
    "wave": 1.2,
    "bow": 0.9,
    "clap": 0.65,
    "nod": 0.7,
    "point": 1.0,
    "shake_head": 0.7,
    "shrug": 0.8,
}


def main() -> None:
    width, height = 140, 250
    sheet = Image.new("RGB", (width * len(rw.Clip.BUILTINS), height))
    for index, name in enumerate(rw.Clip.BUILTINS):
        pose = rw.Clip.builtin(name).pose(time=SECONDS[name])
        panel = smoothed(any_body(pose), (4.2, -3.4, 1.6), (0.12, 0, 0.86), (width, height), 0.4)
        font = ImageFont.load_default(14)
        ImageDraw.Draw(panel).text((width / 2, height - 4), name, "black", font, anchor="md")
        sheet.paste(panel, (index * width, 0))
    sheet.save(IMAGES / "gestures.png", optimize=True)


if __name__ == "__main__":
    main()
