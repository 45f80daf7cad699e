"""Sorts the core's draw items into batches, so that what is still need not be sent again."""

from __future__ import annotations

import math
from collections.abc import Hashable
from typing import Final, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from rollwalk import _core, rotations
from rollwalk.viewer.page import models
from rollwalk.viewer.page.models import Model
from rollwalk.world import World

ITEM: Final = np.dtype(
    [
        ("mesh", "u8"),
        ("kind", "i4"),
        ("half", "f4", 3),
        ("position", "f4", 3),
        ("rotation", "f4", 4),
        ("id", "i4"),
        ("color", "u1", 3),
        ("motion", "u1"),
        ("is_painted", "u1"),
        ("is_cut", "u1"),
        ("spare", "u1", 2),
    ]
)

Items: TypeAlias = NDArray[np.void]

# Items that have one model, by their layer and a key of that model's.
Batches: TypeAlias = dict[tuple[int, Hashable], tuple[Model, Items]]

BOX, SPHERE, CAPSULE, CYLINDER, HULL, MESH = range(6)
DYNAMIC, REPLICANT = 2, 3  # as an item's motion

_PRIMITIVES = {BOX: models.box(), SPHERE: models.sphere(), CYLINDER: models.cylinder()}

# Each layer costs a browser a few calls to draw, so beyond this many, things that move share them.
_MOVING_LAYERS = 32


def primitive_batches(items: Items, layer: int = 0) -> Batches:
    """For items that have no mesh."""
    items = _without_capsules(items)
    return {
        (layer, kind): (_PRIMITIVES[kind], items[items["kind"] == kind])
        for kind in np.unique(items["kind"]).tolist()
    }


def _without_capsules(items: Items) -> Items:
    """A browser can only stretch a model, so a capsule becomes a cylinder and two balls."""
    is_capsule = items["kind"] == CAPSULE
    if not is_capsule.any():
        return items
    shafts = items[is_capsule]
    shafts["kind"] = CYLINDER
    shafts["half"][:, 2] = np.maximum(shafts["half"][:, 2] - shafts["half"][:, 0], 1e-5)
    x, y, z, w = shafts["rotation"].T
    axes = np.stack([2 * (x * z + w * y), 2 * (y * z - w * x), 1 - 2 * (x * x + y * y)], axis=1)
    offsets = axes * shafts["half"][:, 2:]
    caps = np.tile(shafts, 2)
    caps["kind"] = SPHERE
    caps["half"][:, 2] = caps["half"][:, 0]
    caps["position"] += np.concatenate([offsets, -offsets])
    return np.concatenate([items[~is_capsule], shafts, caps])


def _with_stepped_cuts(items: Items, cutaway: float) -> Items:
    """Cut faces that overlap would flicker, so each is raised by up to 3 mm, the larger by more."""
    items = items.copy()
    half, position = items["half"], items["position"]
    is_cut = np.abs(position[:, 2] + half[:, 2] - cutaway) < 1e-5
    rises = 0.0015 * (half[is_cut, 0] * half[is_cut, 1]).clip(max=1) ** 0.2
    half[is_cut, 2] += rises
    position[is_cut, 2] += rises
    return items


class _Variant(NamedTuple):
    """A mesh as it is drawn."""

    mesh: int
    is_painted: bool
    plane: tuple[float, ...] | None  # for models.cut


class Drawing:
    """A body starts in the layer of its kind of motion, and gets another when it first changes.

    Attributes:
        items: The latest.
    """

    def __init__(self) -> None:
        self.items: Items = np.zeros(0, ITEM)
        self._meshes: dict[int, tuple[bytes, bytes, bytes | None]] = {}
        self._cutaway = math.inf
        self._looks: dict[int, bytes] = {}  # by id
        self._movers: dict[int, int] = {}  # their layers
        self._layers: dict[int, tuple[bytes, Batches]] = {}

    def batches(self, world: World, cutaway: float) -> Batches:
        """All that there is. A batch's items are the same object until its layer changes."""
        data = _core.draw_all(world._core, cutaway, self._meshes)
        self.items = np.frombuffer(data, ITEM)
        if cutaway != self._cutaway:
            self._cutaway, self._looks, self._layers = cutaway, {}, {}
        self._layers = {
            layer: self._layer(layer, b"".join(looks)) for layer, looks in self._sort(data).items()
        }
        for key in self._meshes.keys() - set(self.items["mesh"].tolist()):
            del self._meshes[key]
        return {key: batch for _, found in self._layers.values() for key, batch in found.items()}

    def _sort(self, data: bytes) -> dict[int, list[bytes]]:
        ids = self.items["id"]
        starts = np.flatnonzero(np.diff(ids, prepend=0))
        edges = [*(starts * ITEM.itemsize).tolist(), len(data)]
        motions = self.items["motion"][starts].tolist()
        before, self._looks = self._looks, {}
        layers: dict[int, list[bytes]] = {}
        for index, id in enumerate(ids[starts].tolist()):
            look = self._looks[id] = data[edges[index] : edges[index + 1]]
            has_changed = motions[index] == REPLICANT or before.get(id, look) != look
            if has_changed and id not in self._movers:
                self._movers[id] = REPLICANT + len(self._movers) % _MOVING_LAYERS
            layers.setdefault(self._movers.get(id, motions[index]), []).append(look)
        return layers

    def _layer(self, layer: int, data: bytes) -> tuple[bytes, Batches]:
        if (known := self._layers.get(layer)) and known[0] == data:
            return known
        items = _with_stepped_cuts(np.frombuffer(data, ITEM), self._cutaway)
        found = primitive_batches(items[items["mesh"] == 0], layer)
        rows: dict[_Variant, list[int]] = {}
        for row in np.flatnonzero(items["mesh"]).tolist():
            rows.setdefault(self._variant(items[row]), []).append(row)
        for variant, chosen in rows.items():
            kept = known[1].get((layer, variant)) if known else None
            model = kept[0] if kept else self._model(variant)
            if len(model.triangles):
                found[layer, variant] = model, items[chosen]
        return data, found

    def _variant(self, item: np.void) -> _Variant:
        plane = None
        # One that tumbles would need cutting afresh in every frame, so it is left whole.
        if item["is_cut"] and item["motion"] != DYNAMIC:
            up = rotations.to_matrix(item["rotation"])[2]
            level = self._cutaway - float(item["position"][2])
            plane = tuple(np.round([*up, level], 3).tolist())
        return _Variant(int(item["mesh"]), bool(item["is_painted"]), plane)

    def _model(self, variant: _Variant) -> Model:
        model = models.unpacked(*self._meshes[variant.mesh])
        model = model._replace(colors=None) if variant.is_painted else model
        return model if variant.plane is None else models.cut(model, variant.plane)
