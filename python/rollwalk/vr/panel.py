"""The small panel of text that floats in front of a person in VR."""

from __future__ import annotations

import functools
import math
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from rollwalk._files import checked_path
from rollwalk._types import Vector
from rollwalk.vr.lettering import SYSTEM_FONTS, Lettering
from rollwalk.vr.stage import Placard

if TYPE_CHECKING:
    from PIL.Image import Image

# In pixels. At its distance this is 24 to a degree, about what a headset shows.
_WIDTH, _MARGIN, _GAP, _LAMP = 704, 20, 8, 24
_STATUS_LINES, _INSTRUCTION_LINES, _FOOTER_LINES = 1, 5, 2

_BACKGROUND, _OPACITY = (20, 22, 28), 245
_BRIGHT, _DIM = (255, 255, 255, 255), (190, 198, 210, 255)
_LAMP_COLORS = {True: (240, 56, 56, 255), False: (110, 116, 128, 255)}

# In metres and radians. It is above the line of sight, as the hands' work is below.
_BREADTH, _DISTANCE, _ELEVATION = 0.52, 1.0, 0.26
# It stays put until the head has turned or moved this far, so that it can be read by looking at it.
_FREE_TURN, _FREE_SHIFT = 0.3, 0.08


class Panel:
    """Makes placards: a status line with a recording lamp, an instruction, and a footer.

    Text is shown as it is, with no markup. It is wrapped, and cut short with an ellipsis. The
    pixels are made again only when the text changes.

    Args:
        fonts: Files of fonts, by path or by their name in the system's folders. Each text takes
            the first that has the most of its letters. Those that are absent are passed over.
    """

    def __init__(self, fonts: Sequence[str] = SYSTEM_FONTS) -> None:
        if isinstance(fonts, str) or not isinstance(fonts, Iterable):
            raise TypeError(f"fonts must be a list of files' names, not {fonts!r}")
        names = [str(checked_path(font, "font")) for font in fonts]
        self._large, self._small = Lettering(30, names), Lettering(22, names)
        self._pixels = functools.lru_cache(1)(self._paint)
        self._card = functools.lru_cache(2)(self._paint_card)
        self._anchor: tuple[float, float, float] | None = None
        self._heading = 0.0

    def placard(
        self,
        head: Vector | None,
        instruction: str = "",
        status: str = "",
        footer: str = "",
        *,
        recording: bool = False,
    ) -> Placard:
        """The panel for one frame, which follows `head`: the eyes' pose (7,) in the play area.

        With None for the head it stays where it was.
        """
        for name, text in (("instruction", instruction), ("status", status), ("footer", footer)):
            if not isinstance(text, str):
                raise TypeError(f"{name} must be a string, not {text!r}")
        if head is not None:
            self._follow([float(value) for value in head])
        rgba, size = self._pixels(instruction, status, footer, bool(recording))
        return Placard(rgba, size, self._pose(), _BREADTH)

    def _follow(self, head: list[float]) -> None:
        if len(head) != 7 or not all(map(math.isfinite, head)):
            raise ValueError(f"head must be a pose of 7 finite numbers, not {head}")
        x, y, z, w = head[3:]
        # The turn about the vertical alone, which still holds when the person looks straight down.
        heading = 2 * math.atan2(z, w) if x * x + y * y < 99 * (z * z + w * w) else self._heading
        if self._anchor is None:
            self._anchor, self._heading = (head[0], head[1], head[2]), heading
        turn = math.remainder(heading - self._heading, math.tau)
        self._heading += turn - min(max(turn, -_FREE_TURN), _FREE_TURN)
        share = 1 - _FREE_SHIFT / max(math.dist(self._anchor, head[:3]), _FREE_SHIFT)
        x, y, z = (old + share * (new - old) for old, new in zip(self._anchor, head, strict=False))
        self._anchor = (x, y, z)

    def _pose(self) -> tuple[float, ...]:
        x, y, z = self._anchor or (0.0, 0.0, 1.5)
        level, heading = _DISTANCE * math.cos(_ELEVATION), self._heading
        turn_sine, turn_cosine = math.sin(heading / 2), math.cos(heading / 2)
        tilt_sine, tilt_cosine = math.sin(-_ELEVATION / 2), math.cos(_ELEVATION / 2)
        return (
            x + level * math.cos(heading),
            y + level * math.sin(heading),
            z + _DISTANCE * math.sin(_ELEVATION),
            -turn_sine * tilt_sine,
            turn_cosine * tilt_sine,
            turn_sine * tilt_cosine,
            turn_cosine * tilt_cosine,
        )

    def _paint(
        self, instruction: str, status: str, footer: str, recording: bool
    ) -> tuple[bytes, tuple[int, int]]:
        from PIL import ImageDraw

        image = self._card(instruction).copy()
        top = _MARGIN + (self._large.line_height - _LAMP) // 2
        lamp = (_MARGIN, top, _MARGIN + _LAMP, top + _LAMP)
        ImageDraw.Draw(image).ellipse(lamp, fill=_LAMP_COLORS[recording])
        left = _MARGIN + _LAMP + 2 * _GAP
        line = self._large.mask(status, _WIDTH - left - _MARGIN, _STATUS_LINES)
        image.paste(_BRIGHT, (left, _MARGIN), line)
        top = image.height - _MARGIN - _FOOTER_LINES * self._small.line_height
        image.paste(
            _DIM, (_MARGIN, top), self._small.mask(footer, _WIDTH - 2 * _MARGIN, _FOOTER_LINES)
        )
        return image.tobytes(), image.size

    def _paint_card(self, instruction: str) -> Image:
        """What seldom changes. Only this sets the size, as a new size makes the renderer wait."""
        from PIL import Image, ImageDraw

        words = self._large.mask(instruction, _WIDTH - 2 * _MARGIN, _INSTRUCTION_LINES)
        top = _MARGIN + self._large.line_height + _GAP
        height = top + words.height + _GAP + _FOOTER_LINES * self._small.line_height + _MARGIN
        # Even clear pixels have the colour, which filtering would otherwise mix into the edge.
        image = Image.new("RGBA", (_WIDTH, height), (*_BACKGROUND, 0))
        outline = (1, 1, _WIDTH - 2, height - 2)
        ImageDraw.Draw(image).rounded_rectangle(outline, _MARGIN, fill=(*_BACKGROUND, _OPACITY))
        image.paste(_BRIGHT, (_MARGIN, top), words)
        return image
