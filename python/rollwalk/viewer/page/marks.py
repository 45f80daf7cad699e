"""What is drawn over the world: routes, and the body parts that touch something."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
import viser

from rollwalk import _core
from rollwalk.viewer.messages import Touch
from rollwalk.viewer.page import drawing
from rollwalk.viewer.page.items import CYLINDER, ITEM, Items
from rollwalk.viewer.page.models import Array
from rollwalk.viewer.page.nodes import Nodes
from rollwalk.world import World

_TOUCH_COLOR = (255, 32, 16)
_ROUTE_COLOR = (20, 110, 255)

# A part is lit as a shell this many metres outside its shape, so that clothes do not hide it.
_SHELL = 0.018

# A touch stays lit for this many seconds on the clock, so that the briefest can be seen.
_AFTERGLOW = 0.5

_DOT_RADIUS = 0.026
_GOAL_RADIUS = 0.11


def touches_in(world: World) -> list[Touch]:
    """Those that there are now."""
    return [
        (replicant.id, part, other)
        for replicant in world.replicants
        for part, others in replicant.dynamic.collisions.items()
        for other in others
    ]


def lit_parts(world: World, touches: Iterable[Touch]) -> Items:
    """The shells of those parts."""
    found = [np.zeros(0, ITEM)]
    for id, part in sorted({touch[:2] for touch in touches}):
        shapes = np.frombuffer(_core.draw_parts(world._core, id), ITEM)
        found.append(shapes[shapes["id"] == part])
    items: Items = np.concatenate(found)
    items["half"] += _SHELL
    items["color"] = _TOUCH_COLOR
    return items


def routes_in(world: World) -> list[Array]:
    """What is left of each that a replicant is following, as points (K, 3)."""
    found = [_core.route_ahead(world._core, each.id) for each in world.replicants]
    return [np.frombuffer(points, np.float32).reshape(-1, 3) for points in found]


def route_dots(routes: Iterable[Array]) -> Items:
    """Discs along each, with a large one at its end."""
    found = [np.zeros(0, ITEM)]
    for points in routes:
        dots = np.zeros(len(points), ITEM)
        dots["position"] = points
        dots["half"] = (_DOT_RADIUS, _DOT_RADIUS, 0.008)
        dots["half"][-1:, :2] = _GOAL_RADIUS
        found.append(dots)
    items: Items = np.concatenate(found)
    items["kind"], items["rotation"], items["color"] = CYLINDER, (0, 0, 0, 1), _ROUTE_COLOR
    return items


class Marks:
    """They are children of `parent`."""

    def __init__(self, scene: viser.SceneApi, parent: str) -> None:
        self._parts = Nodes(scene, f"{parent}/touches", opacity=0.8)
        self._routes = Nodes(scene, f"{parent}/routes")
        self._fading: dict[Touch, float] = {}  # when each goes out

    def show(
        self, world: World, passed: Iterable[Touch], routes: list[Array], now: float
    ) -> list[Touch]:
        """`passed` have come and perhaps gone since the last call. Returns all that are lit."""
        self._fading.update(dict.fromkeys(passed, now + _AFTERGLOW))
        self._fading = {
            touch: end
            for touch, end in self._fading.items()
            if end > now and touch[0] in world._replicants
        }
        touches = sorted({*self._fading, *touches_in(world)})
        self._parts.show(drawing.primitive_batches(lit_parts(world, touches)))
        self._routes.show(drawing.primitive_batches(route_dots(routes)))
        return touches
