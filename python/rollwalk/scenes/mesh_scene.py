"""Loads a room or a building from a mesh's file, with a body for each of its named parts."""

from __future__ import annotations

import dataclasses
import fnmatch
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import shapely

from rollwalk import _checks
from rollwalk.assets import blocks, reading
from rollwalk.assets.mesh import Mesh
from rollwalk.assets.mesh_files import MeshFile
from rollwalk.assets.reading import Node, Scale, Up
from rollwalk.assets.surface import Surface, distinct_faces, joined
from rollwalk.rooms import Room
from rollwalk.scenes.catalogue import words_of
from rollwalk.scenes.objects import CATEGORIES
from rollwalk.world import World

Movable: TypeAlias = Iterable[str] | Mapping[str, Mapping[str, Any]]

_BUILDING = ("floor", "wall", "ceiling", "door", "window", "ramp", "stairs")
# The catalogue has only kinds of these, such as "dining_table".
_FAMILIES = ("table", "lamp", "light", "fan", "mat", "shelf")

# Metres. A file that holds something taller is more likely to be in another unit.
_TALLEST, _USUAL_HEIGHT = 60.0, 2.8

_LAYER = 0.02  # level triangles are counted by height in layers this thick
_THICKEST_SLAB = 0.6
_HIGHEST_STEP = 0.3  # a floor this far from the main one is on the same storey
_SMALLEST_ROOM = 1.0  # square metres
_DENSITY = 200.0  # of a movable thing's box, in kilograms a cubic metre


def build_scene(
    world: World, path: Path, scale: Scale | None, up: Up | None, movable: Movable, tolerance: float
) -> None:
    """Adds the bodies and the rooms, with the main floor at z = 0."""
    file, wishes = MeshFile(path), _checked_wishes(movable)
    nodes = reading.read_nodes(path, scale, up)
    whole = joined([node.shape for node in nodes])
    height = float(np.ptp(whole.bounds[:, 2]))
    if scale is None and (doubt := reading.doubt_about(height, _TALLEST, _USUAL_HEIGHT)):
        file.fail(f"would be {height:.4g} m high, {doubt}, or scale=1 if it is that high")
    if np.abs(whole.bounds).max() > reading.FURTHEST:
        file.fail(f"reaches more than {reading.FURTHEST:g} m from its origin")
    if up is None:
        _check_floors_lie_down(file, nodes)
    level = _floor_level(whole)
    if level is None:
        file.fail(f"has no level floor of {_SMALLEST_ROOM:g} m²; check its `scale` and `up` axis")
    parts: dict[str, list[Node]] = {}
    for node in nodes:
        parts.setdefault(node.name, []).append(_shifted(node, (0.0, 0.0, -level)))
    for pattern in wishes:
        if not fnmatch.filter(parts, pattern):
            names = ", ".join(map(repr, list(parts)[:12]))
            raise ValueError(f"movable {pattern!r} matches no part of {path}, such as {names}")
    for name, own in parts.items():
        matches = [wish for pattern, wish in wishes.items() if fnmatch.fnmatch(name, pattern)]
        _add_part(world, file, name, own, matches[0] if matches else None, tolerance)
    world.rooms = _rooms_of(parts)
    if not world.rooms:
        file.fail(f"has no level floor of {_SMALLEST_ROOM:g} m² in one piece")


def _check_floors_lie_down(file: MeshFile, nodes: list[Node]) -> None:
    """A room on its side has a wall to stand on, and so would load without a word."""
    floors = [node for node in nodes if category_of(node.name) == "floor"]
    if floors:
        sizes = np.ptp(joined([node.shape for node in floors]).bounds, axis=0)
        if sizes[2] > 3 * sizes[:2].min():
            file.fail(f"would have {floors[0].name!r} standing on edge; give its `up` axis")


def _checked_wishes(movable: Movable) -> dict[str, Mapping[str, Any]]:
    if isinstance(movable, str) or not isinstance(movable, Iterable):
        raise TypeError(f"movable must be a list of names, or a dict of them, not {movable!r}")
    wishes = dict(movable) if isinstance(movable, Mapping) else {name: {} for name in movable}
    for name, wish in wishes.items():
        _checks.text(name, "each name in movable")
        if not isinstance(wish, Mapping):
            raise TypeError(f"movable[{name!r}] must be keywords of add_mesh, not {wish!r}")
    return wishes


def _shifted(node: Node, shift: Any) -> Node:
    def moved(surface: Surface) -> Surface:
        return dataclasses.replace(surface, vertices=surface.vertices + shift)

    return Node(node.name, moved(node.shape), moved(node.drawn))


def _add_part(
    world: World,
    file: MeshFile,
    name: str,
    nodes: list[Node],
    wish: Mapping[str, Any] | None,
    tolerance: float,
) -> None:
    low, high = joined([node.shape for node in nodes]).bounds
    if (high - low).max() < 1e-4:
        return
    foot = np.array([*(low + high)[:2] / 2, low[2]])
    mesh = Mesh._of([_shifted(node, -foot) for node in nodes], file.fail).smoothed(tolerance)
    text = name.encode(errors="replace").decode().replace("\0", "")
    options: dict[str, Any] = {"name": text, "category": category_of(name), "motion": "static"}
    if wish is not None:
        mass = float(np.clip(_DENSITY * np.prod(high - low), 0.01, 1000))
        options |= {"motion": "dynamic", "mass": mass, "asleep": True, **wish}
    if wish is None and options["category"] == "ceiling":
        parts = [dataclasses.replace(it, visible="from_below") for it in mesh._parts("triangles")]
        world.add_compound(parts, foot, **options)
    else:
        world.add_mesh(mesh, foot, **options)


def category_of(name: str) -> str:
    """The last thing that a name mentions, so that "FloorLamp.001" is no floor."""
    words, known = words_of(name), {*_BUILDING, *CATEGORIES}
    for end in range(len(words), 0, -1):
        for start in range(end):
            phrase = "_".join(words[start:end])
            if found := known & {phrase, phrase.removesuffix("s")}:
                return min(found)
        if words[end - 1] in _FAMILIES:
            return words[end - 1]
    return ""


def _level_areas(surface: Surface) -> tuple[Any, Any]:
    """Each triangle's height, and its area if it is nearly level."""
    crosses = surface.crosses
    is_level = np.abs(crosses[:, 2]) > 0.9 * np.linalg.norm(crosses, axis=1)
    return surface.corners[..., 2].mean(axis=1), np.abs(crosses[:, 2]) / 2 * is_level


def _floor_level(whole: Surface) -> float | None:
    heights, areas = _level_areas(whole)
    layers, places = np.unique(np.round(heights / _LAYER), return_inverse=True)
    levels, totals = layers * _LAYER, np.bincount(places, areas)
    if totals.max() < _SMALLEST_ROOM:
        return None
    is_wide = totals >= 0.3 * totals.max()
    lowest = int(np.argmax(is_wide))
    # The lowest may be the underside of a slab, whose top is as wide.
    is_near = levels <= levels[lowest] + _THICKEST_SLAB
    level = levels[is_near & (totals >= 0.8 * totals[lowest])].max()
    if (is_wide & (layers == 0)).any() and not 0 < level <= _THICKEST_SLAB:
        level = 0.0
    is_floor = np.abs(heights - level) <= 0.51 * _LAYER
    found = float(np.average(heights[is_floor], weights=areas[is_floor]))
    return found if abs(found) > 0.005 else 0.0


def _outlines(nodes: Iterable[Node]) -> list[Any]:
    """The corners (K, 2) of each stretch of floor, largest first."""
    surface = joined([node.shape for node in nodes])
    heights, areas = _level_areas(surface)
    faces = surface.faces[(areas > 0) & (np.abs(heights) < _HIGHEST_STEP)]
    if len(faces) == 0:
        return []
    flat = Surface(surface.vertices * (1, 1, 0), faces).welded()
    corners = flat.vertices[blocks.simplified(flat.vertices, distinct_faces(flat.faces), 0.01)]
    triangles = shapely.buffer(shapely.polygons(corners[..., :2]), 0.02, join_style="bevel")
    floor = shapely.union_all(triangles).buffer(-0.02, join_style="mitre").simplify(0.01)
    stretches = sorted(shapely.get_parts(floor), key=lambda it: -it.area)
    return [np.array(it.exterior.coords[:-1]) for it in stretches if it.area >= _SMALLEST_ROOM]


def _rooms_of(parts: Mapping[str, list[Node]]) -> list[Room]:
    """One for each part that is named as a floor, or else for each stretch of all the floor."""
    found = [
        ("_".join(word for word in words_of(name) if word not in ("floor", "floors")), outline)
        for name, nodes in parts.items()
        if category_of(name) == "floor"
        for outline in _outlines(nodes)
    ] or [("", it) for it in _outlines(node for nodes in parts.values() for node in nodes)]
    names = [name or "room" for name, _ in found]
    return [
        Room(f"{name}_{names[: place + 1].count(name)}" if names.count(name) > 1 else name, outline)
        for place, (name, (_, outline)) in enumerate(zip(names, found, strict=True))
    ]
