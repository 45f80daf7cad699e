"""Draws a survey as a floor plan."""

from __future__ import annotations

import io
import itertools
import math
from typing import TYPE_CHECKING, Any

import numpy as np
import shapely

from rollwalk import _core
from rollwalk._extras import imported
from rollwalk._text import plain
from rollwalk._types import Floats
from rollwalk.accessibility.survey import CELL, Survey, extent
from rollwalk.camera import Camera
from rollwalk.routes import Barrier
from rollwalk.shapes import Box
from rollwalk.world import World

if TYPE_CHECKING:
    from PIL.Image import Image

_SIDE = 1400  # pixels along the plan's longer side
_LEGEND = 440
_MARGIN = 0.4
_DISTANCE = 20  # of the camera, in widths of the plan: far enough for walls to look upright
_CUTAWAY = 1.3
_COARSEST_SQUARE, _FINEST_SQUARE = 2048, 4  # pixels
_WALL = (85, 85, 85)

# Told apart by lightness as well as by hue.
_GO, _TURN, _CUT_OFF = (140, 200, 240), (20, 110, 190), (240, 170, 60)
_REACHED, _BARRIER = (0, 120, 60), (200, 20, 40)


def require_pillow() -> None:
    """Refuses at once, and not after the survey."""
    imported("PIL.ImageDraw", "the floor plan", "audit")


def caption(barrier: Barrier) -> str:
    """A few words, with the measurement if there is one."""
    if barrier.kind in ("gap", "step"):
        return f"{barrier.measure:.2f} m {barrier.kind}"
    if barrier.kind == "slope":
        return f"1:{1 / barrier.measure:.1f} slope"
    words = {"turn": "no room to turn", "obstacle": "way closed"}
    return words.get(barrier.kind, barrier.kind.replace("_", " "))


class _Sheet:
    """The scene from above, in pale greys, with room for a legend on its right."""

    def __init__(self, survey: Survey) -> None:
        from PIL import Image, ImageDraw

        low, high = extent(survey.world) + np.array([[-_MARGIN], [_MARGIN]])
        self.scale = _SIDE / max(high - low)
        self._corner = np.array([low[0], high[1]])
        self.width, height = (max(round(side * self.scale), 1) for side in high - low)
        level, distance = float(survey.start[0][2]), _DISTANCE * max(high - low)
        x, y = (low + high) / 2
        camera = Camera(
            survey.world,
            (x, y - 1e-4 * distance, level + distance),
            (x, y, level),
            (self.width, height),
            2 * math.atan((high - low)[1] / 2 / distance),
            near=distance / 2,
            far=2 * distance,
            cutaway=level + _CUTAWAY,
        )
        frame = camera.render()
        # The higher, the darker, so that walls and furniture stand out from any floor.
        heights = np.clip(frame.points()[..., 2] - level, 0, _CUTAWAY) / _CUTAWAY
        grey = np.where(
            frame.segmentation > 0, 215 + frame.rgb.mean(axis=2) / 8 - 150 * heights, 255
        )
        self.image: Image.Image = Image.new(
            "RGB", (self.width + _LEGEND, max(height, 500)), "white"
        )
        self.image.paste(Image.fromarray(np.nan_to_num(grey, nan=255).astype(np.uint8)))
        self.draw = ImageDraw.Draw(self.image, "RGBA")
        if _core.assets_of(survey.world._core):
            self._trace_meshes(survey.world, level + _CUTAWAY, (0, 0), _COARSEST_SQUARE)

    def _trace_meshes(self, world: World, height: float, at: tuple[int, int], side: int) -> None:
        """A mesh's walls have no top to be seen from above, so they are felt for in squares."""
        x, y = self._corner + (np.array(at) + side / 2) / (self.scale, -self.scale)
        size = side / self.scale
        if not world.overlap(Box((size, size, 0.01), position=(x, y, height))):
            return
        if side <= _FINEST_SQUARE:
            self.draw.rectangle((*at, at[0] + side, at[1] + side), _WALL)
            return
        for across, down in itertools.product((0, side // 2), repeat=2):
            corner = at[0] + across, at[1] + down
            if corner[0] < self.width and corner[1] < self.image.height:
                self._trace_meshes(world, height, corner, side // 2)

    def at(self, point: Floats) -> tuple[float, float]:
        x, y = (point[:2] - self._corner) * (self.scale, -self.scale)
        return float(x), float(y)

    def shade(self, places: Floats, color: tuple[int, int, int]) -> None:
        for centre in np.unique(np.round(places[:, :2] / CELL), axis=0) * CELL:
            left, top = self.at(centre + np.array([-CELL, CELL]) / 2)
            right, bottom = self.at(centre + np.array([CELL, -CELL]) / 2)
            self.draw.rectangle((left, top, right, bottom), color)

    def write(self, place: tuple[float, float], text: str, **style: Any) -> None:
        style = {"fill": "black", "anchor": "lm", "font_size": 22, **style}
        self.draw.text(place, plain(text), stroke_width=3, stroke_fill="white", **style)

    def mark_thing(self, place: tuple[float, float], is_reached: bool) -> None:
        x, y = place
        if is_reached:
            self.draw.ellipse((x - 7, y - 7, x + 7, y + 7), _REACHED, "white", 2)
        else:
            for side in (-7, 7):
                self.draw.line((x - 7, y - side, x + 7, y + side), _BARRIER, 4)

    def mark_barrier(self, place: tuple[float, float], number: str) -> None:
        x, y = place
        self.draw.ellipse((x - 16, y - 16, x + 16, y + 16), _BARRIER, "white", 2)
        self.draw.text(place, number, "white", anchor="mm", font_size=22)

    def mark_start(self, place: tuple[float, float], heading: float) -> None:
        corners = [
            (place[0] + size * math.cos(heading + turn), place[1] - size * math.sin(heading + turn))
            for size, turn in ((20, 0), (15, 2.4), (15, -2.4))
        ]
        self.draw.polygon(corners, "black", "white", 2)


def _add_legend(sheet: _Sheet, title: str, heading: float) -> None:
    left = sheet.width + 30
    rows = [(left, 90 + 38 * index) for index in range(8)]
    sheet.write((left - 15, 40), title, font_size=24)
    for (x, y), color in zip(rows, (_GO, _TURN, _CUT_OFF), strict=False):
        sheet.draw.rectangle((x - 14, y - 14, x + 14, y + 14), color)
    sheet.mark_thing(rows[3], True)
    sheet.mark_thing(rows[4], False)
    sheet.mark_barrier(rows[5], "")
    sheet.mark_start(rows[6], heading)
    texts = ["The rear axle's middle can go here", "It can also turn on the spot"]
    texts += ["It would fit, but cannot get here", "Within the rider's reach", "Out of reach"]
    for (x, y), text in zip(rows, [*texts, "Barrier", "Start"], strict=False):
        sheet.write((x + 28, y), text)
    metres = 10.0 ** math.floor(math.log10(300 / sheet.scale))
    x, y = rows[7]
    sheet.draw.line((x - 14, y, x - 14 + metres * sheet.scale, y), "black", 4)
    sheet.write((x + metres * sheet.scale, y), f"{metres:g} m")


def draw(survey: Survey, title: str) -> Image:
    """The plan, with a legend."""
    sheet = _Sheet(survey)
    for places, color in (
        (survey.cut_off, _CUT_OFF),
        (survey.places, _GO),
        (survey.turning, _TURN),
    ):
        sheet.shade(places, color)
    for body, route in survey.things:
        sheet.mark_thing(sheet.at(body.bounds.mean(axis=0)), bool(route))
    for room in survey.world.rooms:
        middle = shapely.get_coordinates(shapely.Polygon(room.polygon).representative_point())[0]
        x, y = sheet.at(middle)
        start = sheet.at(survey.start[0])
        is_under_start = abs(x - start[0]) < 100 and abs(y - start[1]) < 32
        y = start[1] + 32 if is_under_start else y
        sheet.write((x, y), room.name.replace("_", " "), anchor="mm")
    sheet.mark_start(sheet.at(survey.start[0]), survey.start[1])
    for number, barrier in enumerate(survey.barriers, 1):
        x, y = sheet.at(barrier.position)
        sheet.mark_barrier((x, y), str(number))
        sheet.write((x + 22, y), caption(barrier), fill=_BARRIER, font_size=24)
    _add_legend(sheet, title, survey.start[1])
    return sheet.image


def png_of(image: Image) -> bytes:
    """The bytes of its file."""
    file = io.BytesIO()
    image.save(file, "PNG")
    return file.getvalue()
