"""Puts furniture in a world, together with whatever lies on or in it."""

import zlib
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from rollwalk.rotations import to_matrix
from rollwalk.scenes.catalogue import kind_of
from rollwalk.scenes.drawers import add_drawers
from rollwalk.scenes.materials import Color
from rollwalk.scenes.sketch import Load, Sketch, Vector
from rollwalk.world import World

# How far, in metres, a thing may have been left above its surface, or sunk into it.
_MOST_HOVER = 0.07
_MOST_SINKING = 0.04
_THINNEST = 0.002


@dataclass(frozen=True)
class Item:
    """An object in the world's frame, facing along its own +X.

    `position` is the centre of its bounding box, and `size` its depth, width and height in metres.
    If the size is not `measured`, its height gives way to the surface that it stands on. Items
    with the same `style` get the same colour, unless they name one.
    """

    name: str
    category: str
    position: Vector
    rotation: NDArray[np.float64]
    size: Vector
    fixed: bool = False
    measured: bool = True
    style: str = ""
    color: Color | None = None
    variant: str = ""
    children: tuple["Item", ...] = ()


def add_item(world: World, item: Item) -> None:
    """Adds an item and its children: kinematic if fixed, otherwise dynamic and asleep."""
    kind = kind_of(item.category)
    color = item.color or kind.colors[zlib.crc32(item.style.encode()) % len(kind.colors)]
    loads = {
        index: _load(item, child) for index, child in enumerate(item.children) if not child.fixed
    }
    sketch = Sketch(item.size, color, item.variant, list(loads.values()))
    kind.model(sketch)
    for load in loads.values():
        sketch.make_room(load)
    gaps = {index: load.bottom - sketch.bear(load) for index, load in loads.items()}
    shapes = sketch.shapes()
    movable = not item.fixed and any(shape.solid for shape in shapes)
    body = world.add_compound(
        shapes,
        position=item.position,
        rotation=item.rotation,
        mass=kind.mass,
        motion="dynamic" if movable else "kinematic",
        name=item.name,
        category=item.category,
        asleep=movable,
    )
    add_drawers(body, sketch)
    for index, child in enumerate(item.children):
        add_item(world, _standing(child, gaps.get(index, 0.0) * sketch.height))


def box_in_frame_of(parent: Item, child: Item) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Returns the centre and half extents of the box round a child, along its parent's axes."""
    to_parent = _axes(parent)
    centre = to_parent @ np.subtract(child.position, parent.position)
    return centre, np.abs(to_parent @ _axes(child).T) @ np.array(child.size) / 2


def _axes(item: Item) -> NDArray[np.float64]:
    return np.ascontiguousarray(to_matrix(item.rotation).T)


def _load(parent: Item, child: Item) -> Load:
    centre, half = box_in_frame_of(parent, child)
    x, y, z = (np.stack([centre - half, centre + half]) / parent.size + 0.5).T.tolist()
    doubt = 0.0 if child.measured else float(half[2])
    hover = _MOST_HOVER + doubt
    sinking = min(_MOST_SINKING + doubt / 2, float(half[2]) - _THINNEST / 2)
    footing = (z[0] - hover / parent.size[2], z[0] + max(sinking, 1e-6) / parent.size[2])
    return Load(((x[0], x[1]), (y[0], y[1]), (z[0], z[1])), footing)


def _standing(item: Item, gap: float) -> Item:
    """Fits the height of an item whose underside is `gap` above a surface, keeping its centre."""
    depth, width, height = item.size
    if (gap > 0 and item.measured) or gap == 0 or _axes(item)[2, 2] < 0.95:
        return item
    fitted = min(height + 2 * gap, 2 * height)
    return replace(item, size=(depth, width, max(fitted, _THINNEST)))
