"""The parts of the side panel that every page has."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
import viser

from rollwalk.camera import Camera
from rollwalk.replicant import BaseReplicant
from rollwalk.viewer.helm import label_of
from rollwalk.viewer.messages import Opening, Order, Touch
from rollwalk.viewer.page import words
from rollwalk.viewer.page.sources import Playback, Source
from rollwalk.world import World

Post: TypeAlias = Callable[[Order], None]

_SPEEDS = {"0.1×": 0.1, "0.25×": 0.25, "1×": 1.0, "4×": 4.0}
_LOWEST_CUTAWAY, _NO_CUTAWAY = 0.1, 3.0  # the ends of its slider

# A person in a headset sees far more than a replicant's camera does, and their own hands.
_WIDE_SIZE, _WIDE_FOV = (448, 308), 1.45
_TOWARDS_HANDS = (1.0, 0.0, -0.65)  # a pilot cannot bow the head to look
_LONGEST_SIDE = 448


def posting(post: Post, verb: str, *arguments: Any) -> Callable[[Any], Any]:
    """A callback that gives an order. viser keeps those that are coroutines in order."""

    async def callback(_: Any) -> None:
        post(Order(verb, arguments))

    return callback


def on_choice(group: viser.GuiButtonGroupHandle, post: Post, orders: dict[str, Order]) -> None:
    """Has each of a row of buttons give its order."""

    async def callback(_: Any) -> None:
        post(orders[group.value])

    group.on_click(callback)


class Transport:
    """The time, and what pauses, steps and scrubs it."""

    def __init__(self, gui: viser.GuiApi, source: Source, post: Post, may_pause: bool) -> None:
        self._source, self._post = source, post
        self._clock = gui.add_html("")
        self._slider: viser.GuiSliderHandle[int] | None = None
        self._shown_step = 0
        orders = {"Play": Order("pause", (False,)), "Pause": Order("pause", (True,))}
        if isinstance(source, Playback):
            orders["Back"] = Order("back")
            self._slider = gui.add_slider("Step", 0, max(len(source.recording), 1), 1, 0)
            self._slider.on_update(self._scrub)
            speeds = {label: Order("speed", (speed,)) for label, speed in _SPEEDS.items()}
            on_choice(gui.add_button_group("Speed", list(speeds)), post, speeds)
        if may_pause:
            orders["Step"] = Order("step")
            on_choice(gui.add_button_group("Time", list(orders)), post, orders)

    def show(self, world: World) -> None:
        """Call it each frame."""
        source = self._source
        step = source.step if isinstance(source, Playback) else world._core.step_count()
        self._clock.content = words.clock(step, world.dt, source.is_paused, source.fault)
        # Echoing a scrub would pull the slider back from under the hand that has moved on.
        if self._slider is not None and step not in (self._shown_step, source.sought):
            self._slider.value = step  # type: ignore[misc]
        self._shown_step = step

    async def _scrub(self, event: viser.GuiEvent[viser.GuiSliderHandle[int]]) -> None:
        if event.client is not None:  # and so it is not our own doing
            self._post(Order("seek", (int(event.target.value),)))


class Portrait:
    """One replicant: what it sees, holds and touches."""

    def __init__(self, gui: viser.GuiApi, opening: Opening) -> None:
        self._is_operated, self._is_piloted = opening.role != "script", opening.is_driven
        self._ids: dict[str, int] = {}
        self._choice: viser.GuiDropdownHandle[str] = gui.add_dropdown(
            "Replicant", [""], visible=False
        )
        self._pixels = np.zeros((1, 1, 3), np.uint8)
        self._view = gui.add_image(self._pixels, format="jpeg", jpeg_quality=85, visible=False)
        self._senses = gui.add_html("")

    def chosen(self, world: World, operated: int) -> BaseReplicant | None:
        """The one that is operated, or that the person has picked."""
        if not self._is_operated:
            ids = {
                f"{words.shortened(label_of(it))} (id {it.id})": it.id for it in world.replicants
            }
            if ids != self._ids:
                self._ids, self._choice.options = ids, list(ids) or [""]
                self._choice.visible = len(ids) > 1
            return world._replicants.get(ids.get(self._choice.value, 0))
        return world._replicants.get(operated)

    def show(self, replicant: BaseReplicant | None, touches: list[Touch]) -> None:
        """Call it each frame."""
        self._view.visible = self._senses.visible = replicant is not None
        if replicant is not None:
            self._senses.content = words.senses(replicant, touches)

    def look(self, replicant: BaseReplicant | None) -> None:
        """Renews its view."""
        if replicant is not None:
            pixels = self._camera(replicant).render().rgb
            if not np.array_equal(pixels, self._pixels):
                self._view.image = self._pixels = pixels

    def _camera(self, replicant: BaseReplicant) -> Camera:
        camera = replicant.camera._copy_into(replicant.world)
        if self._is_operated:
            camera.size, camera.fov = _WIDE_SIZE, _WIDE_FOV
            if self._is_piloted:
                camera.look_at = np.add(camera.position, _TOWARDS_HANDS)
        elif (shrink := max(camera.size) / _LONGEST_SIDE) > 1:
            camera.size = math.ceil(camera.size[0] / shrink), math.ceil(camera.size[1] / shrink)
        return camera


def first_cutaway(height: float | None) -> float:
    """Where its slider starts. A building that is out of the slider's range is shown whole."""
    if height is None or not _LOWEST_CUTAWAY <= height <= _NO_CUTAWAY:
        return _NO_CUTAWAY
    return round(height, 1)


class Options:
    """How the scene is shown."""

    def __init__(self, gui: viser.GuiApi, opening: Opening) -> None:
        with gui.add_folder("View", expand_by_default=not opening.is_driven):
            self.follow = gui.add_checkbox("Follow", True, hint="Keep the replicant in view")
            self.shadows = gui.add_checkbox("Shadows", True)
            self._cutaway = gui.add_slider(
                "Cut at (m)",
                _LOWEST_CUTAWAY,
                _NO_CUTAWAY,
                0.1,
                first_cutaway(opening.cutaway),
                marks=((_NO_CUTAWAY, "none"),),
            )

    @property
    def cutaway(self) -> float:
        """In metres; it may be infinite."""
        height = self._cutaway.value
        return height if 0 < height < _NO_CUTAWAY else math.inf
