"""The things that tasks bring into a scene."""

from __future__ import annotations

import math

import numpy as np

from rollwalk._types import IDENTITY, Vector
from rollwalk.body import Body
from rollwalk.shapes import Box, Cylinder
from rollwalk.tasks.built_in.setting import in_the_wings
from rollwalk.tasks.task import ImpossibleTaskError
from rollwalk.world import World

TABLE_HEIGHTS = (0.38, 1.0)
_MAT_THICKNESS = 0.004

_ITEMS = ("mug", "apple", "cup", "tomato", "salt_shaker", "potato")
_COLORS = {
    "red": (0.85, 0.1, 0.1),
    "blue": (0.1, 0.25, 0.9),
    "yellow": (0.95, 0.8, 0.1),
    "orange": (0.95, 0.45, 0.05),
    "purple": (0.5, 0.15, 0.75),
    "white": (0.95, 0.95, 0.95),
}
_PAINTED = ("mug", "cup", "salt_shaker")
MOST_ITEMS = len(_ITEMS)


def add_items(world: World, names: list[str], seed: int, category: str | None = None) -> list[Body]:
    """Small things, no two alike."""
    random = np.random.default_rng(seed)
    kinds, colors = random.permutation(_ITEMS).tolist(), random.permutation(list(_COLORS)).tolist()
    items = []
    for place, name in enumerate(names):
        kind = category or kinds[place]
        item = world.add_object(kind, position=in_the_wings(place), name=name, motion="dynamic")
        if category or kind in _PAINTED:
            item.color = _COLORS[colors[place]]
        items.append(item)
    return items


def require_liftable(item: Body, max_lift: float | None) -> None:
    """Otherwise every episode would run to its time limit, with no word of why."""
    if (
        max_lift is not None
        and item.mass > max_lift
        and not math.isclose(item.mass, max_lift, rel_tol=1e-5)
    ):
        raise ImpossibleTaskError(
            f"the {words_for(item)} weighs {item.mass:.3g} kg, and max_lift is {max_lift:g} kg"
        )


def words_for(item: Body) -> str:
    """Such as "red mug"."""
    color = item.color
    names = [name for name, paint in _COLORS.items() if math.dist(paint, color) < 0.01]
    return " ".join([*names, item.category.replace("_", " ")])


def add_basket(world: World, position: Vector, rotation: Vector = IDENTITY) -> Body:
    """One that holds six of the items."""
    depth, width, height, wall = 0.22, 0.3, 0.16, 0.012
    shapes = [Box((depth, width, wall), position=(0, 0, (wall - height) / 2))]
    for sign in (-1, 1):
        shapes += [
            Box((wall, width, height), position=(sign * (depth - wall) / 2, 0, 0)),
            Box((depth, wall, height), position=(0, sign * (width - wall) / 2, 0)),
        ]
    return world.add_compound(
        shapes,
        position,
        rotation,
        mass=0.4,
        name="basket",
        category="basket",
        color=(0.7, 0.5, 0.25),
        asleep=True,
    )


def add_mat(world: World, radius: float) -> Body:
    """It shows where things are to go, to cameras and to people."""
    return world.add_compound(
        [Cylinder(radius, _MAT_THICKNESS)],
        in_the_wings(MOST_ITEMS),
        motion="kinematic",
        name="mat",
        category="mat",
        color=(0.1, 0.8, 0.3),
    )


def listed(words: list[str]) -> str:
    """Such as "the mug, the cup and the apple"."""
    *others, last = [f"the {each}" for each in words]
    return f"{', '.join(others)} and {last}" if others else last
