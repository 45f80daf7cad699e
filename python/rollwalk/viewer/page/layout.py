"""Puts a page together for its role, and keeps it up to date."""

from __future__ import annotations

import contextlib
import queue

import viser

from rollwalk.viewer.messages import Opening, Order
from rollwalk.viewer.page import words
from rollwalk.viewer.page.controls import Controls
from rollwalk.viewer.page.marks import Marks
from rollwalk.viewer.page.panel import Options, Portrait, Transport
from rollwalk.viewer.page.scenery import ROOT, Scenery
from rollwalk.viewer.page.script import run_script
from rollwalk.viewer.page.sources import Source

_PILOTS_HINT = "Click the floor to go there, a thing to fetch it, or furniture to set it down."


class Page:
    """viser's callbacks only post orders, so one thread has the world to itself."""

    def __init__(self, server: viser.ViserServer, opening: Opening, source: Source) -> None:
        self._server, self._source = server, source
        self._orders: queue.SimpleQueue[Order] = queue.SimpleQueue()
        gui, post, role = server.gui, self._orders.put, opening.role
        self._scenery, self._marks = Scenery(server), Marks(server.scene, ROOT)
        self._heading = gui.add_html("")
        self._transport = Transport(gui, source, post, may_pause=role != "coach")
        self._controls = Controls(server, post, opening) if opening.is_driven else None
        self._tally = gui.add_html("", visible=opening.records or role == "coach")
        self._news = gui.add_html("", visible=role != "script")
        self._portrait = Portrait(gui, opening)
        self._picked = gui.add_html("")
        self._options = Options(gui, opening)
        self._sight: object = None  # all that the latest drawing depended on
        self._is_aimed, self._is_operated = False, role != "script"
        run_script(server, self._controls.keys if self._controls else None)
        server.scene.on_click()(self._post_click)  # type: ignore[arg-type]  # it takes coroutines

    def update(self, now: float, seconds: float) -> None:
        """Obeys what has been done on the page, and shows the next frame."""
        while not self._orders.empty():
            if (order := self._orders.get()).verb == "ray":
                self._click(order)
            else:
                self._source.obey(order)
        self._source.update(seconds)
        if (world := self._source.world) is None:
            return
        progress, options = self._source.progress, self._options
        replicant = self._portrait.chosen(world, progress.replicant)
        if self._source.is_another:
            self._scenery.forget()
        # Drawing is most of this process's work, and a world often stands still.
        sight = (
            self._source.changes,
            replicant and replicant.id,
            options.cutaway,
            options.shadows.value,
        )
        is_stale, self._sight = sight != self._sight, sight
        with self._server.atomic():
            if is_stale:
                self._scenery.show(world, *sight[2:])
                self._portrait.look(replicant)
            if not self._is_aimed and (replicant is not None or not self._is_operated):
                self._scenery.aim(replicant)
                self._is_aimed = True
            self._scenery.follow(replicant if options.follow.value else None)
            lit = self._marks.show(world, self._source.passed, self._source.routes(world), now)
            self._portrait.show(replicant, lit)
            self._transport.show(world)
            self._heading.content = words.heading(progress)
            self._tally.content = words.tally(progress)
            self._news.content = words.news(progress, _PILOTS_HINT if self._controls else "")
            if self._controls is not None:
                self._controls.show(replicant)

    async def _post_click(self, event: viser.SceneClickEvent) -> None:
        self._orders.put(Order("ray", (event.ray_origin, event.ray_direction)))

    def _click(self, ray: Order) -> None:
        world, hit = self._source.world, None
        with contextlib.suppress(ValueError):  # from a camera that has flown out of range
            hit = world and self._scenery.pick(world, self._options.cutaway, *ray.arguments)
        if world and hit and self._controls is not None:
            self._source.obey(Order("click", hit))
        else:
            self._picked.content = words.picked(world, *hit) if world and hit else ""
