"""Adds one thing from the catalogue to any world."""

import difflib
from dataclasses import replace

import numpy as np

from rollwalk import _checks, _core, rotations
from rollwalk._dice import Dice
from rollwalk._types import Vector
from rollwalk.body import Body, Motion, Thing
from rollwalk.scenes.catalogue import FIXED, KINDS, spelt
from rollwalk.scenes.drawers import add_drawers
from rollwalk.scenes.dwelling import Names
from rollwalk.scenes.sketch import Sketch
from rollwalk.scenes.surfaces import find_place
from rollwalk.shapes import Shape
from rollwalk.world import World

CATEGORIES = tuple(sorted(KINDS))
_SMALLEST, _LARGEST = 0.002, 50.0


def add_object(
    world: World,
    category: str,
    position: Vector | None,
    on: int | Thing | None,
    inside: int | Thing | None,
    heading: float | None,
    size: Vector | None,
    mass: float | None,
    motion: Motion | None,
    name: str | None,
    color: Vector | None,
    seed: int | None,
) -> Body:
    """Does the work of `World.add_object`, which describes the arguments."""
    category = _known(category)
    kind, dice = KINDS[category], None if seed is None else Dice(seed)
    depth, width, height = kind.size if size is None else _checked_size(size)
    usual = kind.colors[0] if dice is None else dice.pick(kind.colors)
    red, green, blue = usual if color is None else _core.vector(color, "color").tolist()
    sketch = Sketch(
        (depth, width, height), (red, green, blue), "working" if category == "dresser" else ""
    )
    kind.model(sketch)
    shapes, support = sketch.shapes(), _support(world, on, inside)
    if heading is None:
        heading = 0.0 if support is None else rotations.heading_of(support.rotation)
    rotation = rotations.from_heading(_checked_heading(heading))
    if support is not None:
        near = None if position is None else _core.vector(position, "position")
        turned = [_turned(shape, rotation) for shape in shapes if shape.solid]
        position = find_place(
            support, sketch.size, rotation, turned, inside is not None, near, dice
        )
        if position is None:
            where = "on" if inside is None else "inside"
            raise ValueError(
                f"there is no free, level place {where} {support!r} for a {category} of "
                f"{depth:g} by {width:g} by {height:g} m"
            )
    if motion is None:
        motion = "kinematic" if category in FIXED else "dynamic"
    is_still = support is not None and not (support.velocity.any() or support.holder)
    body = world.add_compound(
        shapes,
        (0, 0, height / 2) if position is None else position,
        rotation,
        mass=kind.mass if mass is None else mass,
        motion=motion,
        name=Names(body.name for body in world.bodies)(category) if name is None else name,
        category=category,
        asleep=is_still and motion == "dynamic",
    )
    add_drawers(body, sketch)
    return body


def _known(category: str) -> str:
    if found := spelt(_checks.text(category, "category")):
        return found
    similar = " or ".join(map(repr, difflib.get_close_matches(category.lower(), CATEGORIES)))
    hint = f"; did you mean {similar}?" if similar else ""
    raise ValueError(f"category must be one of rw.scenes.CATEGORIES, not {category!r}{hint}")


def _checked_size(size: Vector) -> list[float]:
    lengths: list[float] = _core.vector(size, "size").tolist()
    if not all(_SMALLEST <= length <= _LARGEST for length in lengths):
        raise ValueError(f"size must be from {_SMALLEST} to {_LARGEST:g} m each way, not {size!r}")
    return lengths


def _checked_heading(heading: object) -> float:
    if isinstance(heading, bool) or not isinstance(heading, int | float | np.integer | np.floating):
        raise TypeError(f"heading must be a number of radians, not {heading!r}")
    if not np.isfinite(heading):
        raise ValueError(f"heading must be finite, not {heading}")
    return float(heading)


def _support(world: World, on: int | Thing | None, inside: int | Thing | None) -> Body | None:
    if on is not None and inside is not None:
        raise ValueError("give either on or inside, not both")
    name, given = ("on", on) if inside is None else ("inside", inside)
    if given is None:
        return None
    support = world.get(world._id_of(given, name))
    if not isinstance(support, Body):
        raise TypeError(f"{name} must be a body, not {support!r}")
    return support


def _turned(shape: Shape, rotation: Vector) -> Shape:
    return replace(
        shape,
        position=rotations.rotate(rotation, shape.position),
        rotation=rotations.multiply(rotation, shape.rotation),
    )
