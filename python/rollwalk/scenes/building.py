"""Builds a plan in a world: floors, ceilings, walls, doors and windows, all static."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from rollwalk.rotations import from_heading
from rollwalk.scenes.floors import FLOOR_THICKNESS, add_floor
from rollwalk.scenes.materials import CHARCOAL, STEEL, TEAL, WHITE, Color, shade
from rollwalk.scenes.plan import Plan
from rollwalk.scenes.walls import Hole, Side, Wall, lay_out
from rollwalk.shapes import Box, Form
from rollwalk.world import Room, World

Span = tuple[float, float]
# Each room's floor's texture, by its key. It decides between tiled walls and curtains.
Floors = dict[str | None, str | None]

_SMALLEST = 0.001
_SKIRTING_HEIGHT = 0.09
_TILING_HEIGHT = 1.2
_TRIM_DEPTH = 0.012
_FRAME_WIDTH = 0.06
# A frame stands this far proud of the hole, or it would flicker against the wall's cut end.
_FRAME_LIP = 0.002
_WIDEST_LEAF = 1.3
_WIDEST_PANE = 0.8
_WALL_TILE = (0.9, 0.92, 0.92)


def add_building(world: World, plan: Plan, walls: list[Wall] | None = None) -> None:
    """Adds the plan's bodies, or its floors and `walls`, to the world. Sets `world.rooms`."""
    heights = {face.room: face.height for face in sorted(plan.faces, key=lambda face: face.height)}
    for room in plan.rooms:
        add_floor(world, room, ceiling=heights.get(room.key))
    floors: Floors = {room.key: room.flooring.texture for room in plan.rooms}
    for wall in walls or lay_out(plan):
        _add_wall(world, wall, floors)
    world.rooms = [Room(room.name, np.array(room.outline, dtype=float)) for room in plan.rooms]


def _add_wall(world: World, wall: Wall, floors: Floors) -> None:
    def add(name: str, category: str, shapes: list[Box]) -> None:
        if shapes:
            world.add_compound(
                shapes,
                position=(*wall.start, 0),
                rotation=from_heading(wall.heading),
                motion="static",
                name=name,
                category=category,
            )

    if wall.empty:
        # There is no ground outside, so an open side of the house still holds everyone in.
        add(wall.name, "wall", [_barrier(wall, (0, wall.length), (0, wall.height))])
        return
    add(
        wall.name,
        "wall",
        [*_layer(wall, wall.left, 1, floors), *_layer(wall, wall.right, -1, floors)],
    )
    for hole in wall.holes:
        if hole.opening.kind == "window":
            shapes = [*_frame(wall, hole), *_glazing(wall, hole), *_curtains(wall, hole, floors)]
            add(hole.opening.name, "window", shapes)
        elif hole.opening.kind == "door" or wall.exterior:
            add(hole.opening.name, "door", [*_frame(wall, hole), *_shut_door(wall, hole)])
        else:
            add(hole.opening.name, "door_frame", list(_frame(wall, hole)))


def _box(
    along: Span,
    across: Span,
    up: Span,
    color: Color,
    *,
    solid: bool = False,
    visible: bool = True,
    form: Form = "plain",
    texture: str | None = None,
) -> Box:
    """Returns a box in a wall's frame: along it from its start, to its left, and up."""
    (x0, x1), (y0, y1), (z0, z1) = along, across, up
    size = max(abs(x1 - x0), _SMALLEST), max(abs(y1 - y0), _SMALLEST), max(abs(z1 - z0), _SMALLEST)
    centre = (x0 + x1) / 2, (y0 + y1) / 2, (z0 + z1) / 2
    return Box(
        size, position=centre, color=color, solid=solid, visible=visible, form=form, texture=texture
    )


def _layer(wall: Wall, side: Side, sign: int, floors: Floors) -> Iterator[Box]:
    """Yields one side of a wall, in pieces round its holes, with a skirting board indoors."""
    face = sign * side.thickness
    base = -FLOOR_THICKNESS if side.room is None else 0.0
    edges = {-side.overhang[0], wall.length + side.overhang[1]}
    edges.update(edge for hole in wall.holes for edge in (hole.near, hole.far))
    for along in pairwise(sorted(edges)):
        for up in _solid_heights(wall, sum(along) / 2, base):
            yield _box(along, (0, face), up, side.color, solid=True)
            if side.room is not None and up[0] == 0 and up[1] > side.level + _SKIRTING_HEIGHT:
                board = (face, face + sign * _TRIM_DEPTH)
                yield _box(along, board, (side.level, side.level + _SKIRTING_HEIGHT), WHITE)
                if floors[side.room] == "tile":
                    tiled = (side.level, min(side.level + _TILING_HEIGHT, up[1]))
                    yield _box(
                        along,
                        (face, face + sign * 0.003),
                        tiled,
                        _WALL_TILE,
                        form="trim",
                        texture="tile",
                    )


def _solid_heights(wall: Wall, distance: float, base: float) -> Iterator[Span]:
    """Yields the heights between which there is wall, `distance` along it."""
    holes = [hole.opening for hole in wall.holes if hole.near < distance < hole.far]
    for opening in sorted(holes, key=lambda opening: opening.bottom):
        if opening.bottom - base > _SMALLEST:
            yield (base, opening.bottom)
        base = max(base, opening.top)
    if wall.height - base > _SMALLEST:
        yield (base, wall.height)


def _heights(wall: Wall, hole: Hole) -> Span:
    return (hole.opening.bottom, min(hole.opening.top, wall.height))


def _barrier(wall: Wall, along: Span, up: Span) -> Box:
    across = (-wall.right.thickness, wall.left.thickness)
    return _box(along, across, up, WHITE, solid=True, visible=False)


def _frame(wall: Wall, hole: Hole) -> Iterator[Box]:
    """Yields the trim round a hole. It only shows, so a doorway keeps its width."""
    bottom, top = _heights(wall, hole)
    across = (-wall.right.thickness - 1.5 * _TRIM_DEPTH, wall.left.thickness + 1.5 * _TRIM_DEPTH)
    first = max(hole.near - _FRAME_WIDTH, 0.0)
    last = min(hole.far + _FRAME_WIDTH, wall.length)
    yield _box((first, hole.near + _FRAME_LIP), across, (bottom, top), WHITE)
    yield _box((hole.far - _FRAME_LIP, last), across, (bottom, top), WHITE)
    yield _box((first, last), across, (top - _FRAME_LIP, top + _FRAME_WIDTH), WHITE)
    if bottom > _FRAME_WIDTH:
        yield _box((first, last), across, (bottom - _FRAME_WIDTH, bottom + _FRAME_LIP), WHITE)


def _glazing(wall: Wall, hole: Hole) -> Iterator[Box]:
    up = _heights(wall, hole)
    yield _barrier(wall, (hole.near, hole.far), up)
    panes = min(round((hole.far - hole.near) / _WIDEST_PANE), 20)
    for bar in np.linspace(hole.near, hole.far, panes + 1)[1:-1].tolist():
        yield _box((bar - 0.02, bar + 0.02), (-0.02, 0.02), up, WHITE)


def _curtains(wall: Wall, hole: Hole, floors: Floors) -> Iterator[Box]:
    """Yields a pole and a pair that are drawn back, on each side that has boards or carpet."""
    bottom, top = _heights(wall, hole)
    first = max(hole.near - 2.5 * _FRAME_WIDTH, wall.margin[0])
    last = min(hole.far + 2.5 * _FRAME_WIDTH, wall.length - wall.margin[1])
    width, pole = min(0.17 * (last - first), 0.3), top + 1.5 * _FRAME_WIDTH
    for side, sign in ((wall.left, 1), (wall.right, -1)):
        if floors.get(side.room) in ("planks", "carpet") and pole < wall.height - 0.02:
            near, middle, far = (sign * (side.thickness + out) for out in (0.02, 0.045, 0.07))
            yield _box((first, last), (near, middle), (pole, pole + 0.02), CHARCOAL, form="trim")
            color, up = _deepened(side.color), (max(bottom - 0.1, side.level), pole)
            for along in ((first, first + width), (last - width, last)):
                yield _box(along, (near, far), up, color, form="pleated")


def _deepened(color: Color) -> Color:
    """Returns a darker and richer tone of a paint."""
    red, green, blue = (0.85 * channel**2.2 for channel in color)
    return (red, green, blue)


def _shut_door(wall: Wall, hole: Hole) -> Iterator[Box]:
    bottom, top = _heights(wall, hole)
    low, high = -wall.right.thickness, wall.left.thickness
    yield _box((hole.near, hole.far), (low, high), (bottom, top), TEAL, solid=True)
    middle, waist = (hole.near + hole.far) / 2, bottom + 0.47 * (top - bottom)
    wide = hole.far - hole.near > _WIDEST_LEAF
    for hinge, latch in (
        [(hole.near, middle), (hole.far, middle)] if wide else [(hole.near, hole.far)]
    ):
        width = latch - hinge
        panel = (hinge + 0.16 * width, hinge + 0.84 * width)
        for up in ((bottom + 0.2, waist - 0.12), (waist + 0.12, top - 0.18)):
            yield _box(panel, (low - 0.004, high + 0.004), up, shade(TEAL, 1.15))
        handle = (hinge + 0.8 * width, hinge + 0.93 * width)
        yield _box(handle, (low - 0.03, high + 0.03), (waist - 0.012, waist + 0.012), STEEL)
