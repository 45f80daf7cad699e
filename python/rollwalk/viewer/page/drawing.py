"""Sorts the core's draw items into batches, so that what is still need not be sent again."""

from __future__ import annotations

import math
from collections.abc import Hashable
from typing import NamedTuple, TypeAlias

import numpy as np

from rollwalk import _core, rotations
from rollwalk.viewer.page import models
from rollwalk.viewer.page.items import (
    CAPSULE,
    CYLINDER,
    DYNAMIC,
    ITEM,
    MESH,
    PRIMITIVES,
    REPLICANT,
    SPHERE,
    Items,
    Stock,
)
from rollwalk.viewer.page.models import Model
from rollwalk.viewer.page.puppets import Assembly, Figure, Pose, Puppet
from rollwalk.world import World

# Items that have one model, by their layer and a key of that model's.
Batches: TypeAlias = dict[tuple[int, Hashable], tuple[Model, Items]]

# Each layer costs a browser a few calls to draw, so beyond this many, things that move share them.
_MOVING_LAYERS = 32

_CAP_COLOR = (84, 88, 98)
_CAP_THICKNESS = 0.004


def primitive_batches(items: Items, layer: int = 0) -> Batches:
    """For items that have no mesh."""
    items = _without_capsules(items)
    return {
        (layer, kind): (PRIMITIVES[kind], items[items["kind"] == kind])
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


def _with_caps(items: Items, cutaway: float) -> Items:
    """Cut faces get lids of one colour, as on a plan. Without them, those that overlap flicker."""
    caps = items[(items["is_cut"] != 0) & (items["kind"] != MESH)]
    caps["mesh"], caps["texture"], caps["color"] = 0, 0, _CAP_COLOR
    caps["position"][:, 2], caps["half"][:, 2] = cutaway + _CAP_THICKNESS / 2, _CAP_THICKNESS / 2
    return np.concatenate([items, caps])


class _Variant(NamedTuple):
    """A mesh as it is drawn."""

    mesh: int
    plane: tuple[float, ...] | None  # for models.cut
    coat: bytes | None  # unless the browser can colour each instance of it


class _Layer(NamedTuple):
    data: bytes
    batches: Batches
    puppet: tuple[Assembly, Pose] | None  # of its textured shapes


class Drawing:
    """A body starts in the layer of its kind of motion, and gets another when it first changes.

    Attributes:
        items: The latest.
        puppets: The latest, each with its pose.
    """

    def __init__(self) -> None:
        self.items: Items = np.zeros(0, ITEM)
        self.puppets: list[tuple[Puppet, Pose]] = []
        self._stock = Stock()
        self._cutaway = math.inf
        self._looks: dict[int, bytes] = {}  # by id
        self._movers: dict[int, int] = {}  # their layers
        self._layers: dict[int, _Layer] = {}
        self._figures: dict[int, Figure] = {}  # by id

    def batches(self, world: World, cutaway: float) -> Batches:
        """All but the puppets. A batch's items are the same object until its layer changes."""
        stock = self._stock
        data, bones = _core.draw_all(world._core, cutaway, stock.meshes, stock.textures)
        self.items = np.frombuffer(data, ITEM)
        if cutaway != self._cutaway:
            self._cutaway, self._looks, self._layers = cutaway, {}, {}
        self._layers = {
            layer: self._layer(layer, b"".join(looks)) for layer, looks in self._sort(data).items()
        }
        self.puppets = [it.puppet for it in self._layers.values() if it.puppet is not None]
        self.puppets += self._pose_figures(np.frombuffer(bones, np.float32).reshape(-1, 7))
        stock.keep_only(self.items)
        return {key: batch for it in self._layers.values() for key, batch in it.batches.items()}

    def _pose_figures(self, bones: models.Array) -> list[tuple[Puppet, Pose]]:
        skins, before = self.items[self.items["bone_count"] > 0], self._figures
        self._figures, posed = {}, list[tuple[Puppet, Pose]]()
        for id in np.unique(skins["id"]).tolist():
            own, figure = skins[skins["id"] == id], before.get(id)
            if figure is None or not figure.wears(own):
                figure = Figure(own, self._stock)
            self._figures[id] = figure
            posed.append((figure, figure.pose(own, bones)))
        return posed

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

    def _layer(self, layer: int, data: bytes) -> _Layer:
        known = self._layers.get(layer, _Layer(b"", {}, None))
        if known.data == data:
            return known
        items = np.frombuffer(data, ITEM)
        items = _with_caps(items[items["bone_count"] == 0], self._cutaway)
        is_textured = (items["texture"] != 0) & (items["kind"] != MESH)
        textured, items = items[is_textured], items[~is_textured]
        found = primitive_batches(items[items["mesh"] == 0], layer)
        rows: dict[_Variant, list[int]] = {}
        for row in np.flatnonzero(items["mesh"]).tolist():
            rows.setdefault(self._variant(items[row]), []).append(row)
        for variant, chosen in rows.items():
            kept = known.batches.get((layer, variant))
            model = kept[0] if kept else self._model(variant, items[chosen[0]])
            if len(model.triangles):
                found[layer, variant] = model, items[chosen]
        return _Layer(data, found, self._puppet(textured, known) if len(textured) else None)

    def _puppet(self, items: Items, known: _Layer) -> tuple[Assembly, Pose]:
        puppet = known.puppet[0] if known.puppet else None
        if puppet is None or not puppet.has(items):
            puppet = Assembly(items, self._stock)
        return puppet, puppet.pose(items)

    def _variant(self, item: np.void) -> _Variant:
        plane = None
        # One that tumbles would need cutting afresh in every frame, so it is left whole.
        if item["is_cut"] and item["kind"] == MESH and item["motion"] != DYNAMIC:
            up = rotations.to_matrix(item["rotation"])[2]
            level = self._cutaway - float(item["position"][2])
            plane = tuple(np.round([*up, level], 3).tolist())
        mesh = self._stock.model_of(item)
        has_colors = mesh.colors is not None and not item["is_painted"]
        is_plain = not (has_colors or item["texture"] or mesh.normals is not None)
        is_instanced = is_plain or item["kind"] != MESH
        return _Variant(int(item["mesh"]), plane, None if is_instanced else Stock.coat_of(item))

    def _model(self, variant: _Variant, item: np.void) -> Model:
        model = self._stock.model_of(item)
        model = model._replace(colors=None) if variant.coat is None else self._stock.coated(item)
        return model if variant.plane is None else models.cut(model, variant.plane)
