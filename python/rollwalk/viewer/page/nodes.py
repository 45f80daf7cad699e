"""Keeps a browser's instanced meshes equal to a set of batches."""

from __future__ import annotations

import itertools
from collections.abc import Hashable
from typing import Any

import numpy as np
import viser

from rollwalk.viewer.page.drawing import MESH, Batches, Items
from rollwalk.viewer.page.glb import glb_of
from rollwalk.viewer.page.models import Model

# viser takes an instance's colour to be linear, and ours are sRGB.
_LEVELS = np.arange(256) / 255
_LINEAR = np.where(_LEVELS <= 0.04045, _LEVELS / 12.92, ((_LEVELS + 0.055) / 1.055) ** 2.4)
_LINEAR_BYTES = np.round(255 * _LINEAR).astype(np.uint8)


class Nodes:
    """They are children of `parent`. With an `opacity`, they are a veil that casts no shadow."""

    def __init__(self, scene: viser.SceneApi, parent: str, opacity: float | None = None) -> None:
        self._scene, self._opacity = scene, opacity
        self._names = (f"{parent}/{number}" for number in itertools.count())
        self._shown: dict[Hashable, tuple[viser.SceneNodeHandle, Items]] = {}

    def show(self, batches: Batches) -> None:
        """Sends only the arrays that differ, since viser passes over one that is set to itself."""
        for gone in self._shown.keys() - batches.keys():
            self._shown.pop(gone)[0].remove()
        for key, (model, items) in batches.items():
            if key not in self._shown:
                node = self._add(model, items)
            else:
                node, before = self._shown[key]
                if items is not before:
                    for name, array in _arrays(model, items).items():
                        setattr(node, name, array)
            self._shown[key] = node, items

    def _add(self, model: Model, items: Items) -> viser.SceneNodeHandle:
        if model.colors is not None:
            data = glb_of(model.vertices[model.triangles], _LINEAR[model.colors])
            arrays = _arrays(model, items)
            return self._scene.add_batched_glb(next(self._names), data, **arrays, lod="off")
        return self._scene.add_batched_meshes_simple(
            next(self._names),
            model.vertices,
            model.triangles,
            **_arrays(model, items),
            lod="off",
            flat_shading=not model.is_smooth,
            side="double" if items["kind"][0] == MESH else "front",
            opacity=self._opacity,
            cast_shadow=self._opacity is None,
            receive_shadow=self._opacity is None,
        )


def _arrays(model: Model, items: Items) -> dict[str, Any]:
    arrays = {
        "batched_positions": np.array(items["position"]),
        "batched_wxyzs": np.roll(items["rotation"], 1, axis=1),
        "batched_scales": np.array(items["half"]),
    }
    colors = {"batched_colors": _LINEAR_BYTES[items["color"]]}
    return arrays | colors if model.colors is None else arrays
