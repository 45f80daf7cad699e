"""Plain text as pixels: choosing a font that has its letters, and breaking it into lines."""

from __future__ import annotations

import bisect
import contextlib
import unicodedata
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from rollwalk._extras import imported
from rollwalk.errors import Error

if TYPE_CHECKING:
    from PIL.Image import Image
    from PIL.ImageFont import FreeTypeFont

# Those that desktops have, best first. Pillow's own, which has little but ASCII, comes last.
SYSTEM_FONTS = (
    "DejaVuSans.ttf",
    "NotoSans-Regular.ttf",
    "LiberationSans-Regular.ttf",
    "NotoSansCJK-Regular.ttc",
    "DroidSansFallbackFull.ttf",
    "wqy-microhei.ttc",
    "NotoSansDevanagari-Regular.ttf",
    "NotoSansThai-Regular.ttf",
    "FreeSerif.ttf",
)

_IN_NO_FONT = "\U0010ffff"
_MOST_CHARACTERS = 2000  # far more than fits, and little enough to measure quickly


class Lettering:
    """Sets text at one size in pixels, in the first of these fonts that has the most of it."""

    def __init__(self, size: int, fonts: Sequence[str] = SYSTEM_FONTS) -> None:
        imported("PIL", "the VR panel", "vr")
        from PIL import ImageFont

        self.line_height = round(1.3 * size)
        self._size = size
        self._fonts: list[FreeTypeFont] = []
        for name in fonts:
            with contextlib.suppress(OSError):
                self._fonts.append(ImageFont.truetype(name, size))
        own = ImageFont.load_default(size)
        if not isinstance(own, ImageFont.FreeTypeFont):
            raise Error("the VR panel needs a Pillow that was built with FreeType")
        self._fonts.append(own)
        self._known: dict[tuple[FreeTypeFont, str], bool] = {}

    def wrap(self, text: str, width: int, most_lines: int) -> tuple[list[str], FreeTypeFont]:
        """The lines, and their font. What does not fit ends in an ellipsis."""
        text = unicodedata.normalize("NFC", text.strip()[:_MOST_CHARACTERS])
        paragraphs = [_printable(line) for line in text.splitlines()]
        font = self._font_for("".join(paragraphs))
        lines: list[str] = []
        for paragraph in paragraphs:
            spelled = "".join(self._spell(letter, font) for letter in paragraph)
            for line in _break(spelled, font, width):
                if len(lines) == most_lines:
                    room = width - font.getlength("…")
                    lines[-1] = lines[-1][: _fitting(lines[-1], font, room)].rstrip() + "…"
                    return lines, font
                lines.append(line)
        return lines, font

    def mask(self, text: str, width: int, most_lines: int) -> Image:
        """How much of each pixel the letters cover. It is as tall as the lines that there are."""
        from PIL import Image, ImageDraw

        lines, font = self.wrap(text, width, most_lines)
        image = Image.new("L", (width, self.line_height * len(lines)))
        for row, line in enumerate(lines):
            baseline = row * self.line_height + self._size
            ImageDraw.Draw(image).text((0, baseline), line, fill=255, font=font, anchor="ls")
        return image

    def _font_for(self, text: str) -> FreeTypeFont:
        letters = set(text)
        if all(self._has(self._fonts[0], letter) for letter in letters):
            return self._fonts[0]
        return max(self._fonts, key=lambda font: sum(self._has(font, each) for each in letters))

    def _has(self, font: FreeTypeFont, letter: str) -> bool:
        """A font draws every letter that it lacks alike."""
        if letter.isascii() and font is self._fonts[0]:
            return True
        if (font, letter) not in self._known:
            drawn, lacking = (bytes(font.getmask(each)) for each in (letter, _IN_NO_FONT))
            self._known[font, letter] = letter == " " or drawn != lacking
        return self._known[font, letter]

    def _spell(self, letter: str, font: FreeTypeFont) -> str:
        """The letter; failing that, the same without its accents; failing that, a question mark."""
        if self._has(font, letter):
            return letter
        parts = unicodedata.normalize("NFKD", letter)
        bare = "".join(part for part in parts if not unicodedata.combining(part))
        return bare if all(self._has(font, part) for part in bare) else "?"


def _printable(line: str) -> str:
    kept = (" " if unicodedata.category(each) in ("Cc", "Cs") else each for each in line)
    return "".join(kept).strip()


def _break(text: str, font: FreeTypeFont, width: int) -> Iterator[str]:
    """Between words where it can, and otherwise anywhere, as Chinese and long paths need."""
    while text:
        count = max(_fitting(text, font, width), 1)
        if count < len(text) and (space := text.rfind(" ", 1, count + 1)) > 0:
            count = space
        yield text[:count].rstrip()
        text = text[count:].lstrip()


def _fitting(text: str, font: FreeTypeFont, width: float) -> int:
    """How many of its first characters fit."""
    most = min(len(text), int(width) // 2)
    if font.getlength(text[:most]) <= width:
        return most
    return bisect.bisect(range(1, most), width, key=lambda count: font.getlength(text[:count]))
