"""Keeps a browser's nodes equal to a set of batches, or of puppets."""

from __future__ import annotations

import itertools
from collections.abc import Hashable
from typing import Any

import numpy as np
import viser

from rollwalk.viewer.page.drawing import Batches
from rollwalk.viewer.page.glb import LINEAR, glb_of
from rollwalk.viewer.page.items import MESH, Items
from rollwalk.viewer.page.models import Array, Model
from rollwalk.viewer.page.puppets import Pose, Puppet
from rollwalk.viewer.page.script import BONES

_LINEAR_BYTES = np.round(255 * LINEAR).astype(np.uint8)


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
            data, arrays = glb_of([model]), _arrays(model, items)
            return self._scene.add_batched_glb(next(self._names), data, **arrays, lod="off")
        return self._scene.add_batched_meshes_simple(
            next(self._names),
            model.vertices,
            model.triangles,
            **_arrays(model, items),
            lod="off",
            flat_shading=model.normals is None,
            side="double" if items["kind"][0] == MESH else "front",
            opacity=self._opacity,
            cast_shadow=self._opacity is None,
            receive_shadow=self._opacity is None,
        )


class Theatre:
    """Its puppets are children of `parent`."""

    def __init__(self, scene: viser.SceneApi, parent: str) -> None:
        self._scene = scene
        self._names = (f"{parent}/{number}" for number in itertools.count())
        self._shown: dict[Puppet, tuple[viser.GlbHandle, viser.BatchedAxesHandle, Pose]] = {}

    def show(self, puppets: list[tuple[Puppet, Pose]]) -> None:
        """Sends only the poses of those that it has shown before."""
        for gone in self._shown.keys() - dict(puppets).keys():
            self._shown.pop(gone)[0].remove()
        for puppet, pose in puppets:
            if puppet not in self._shown:
                name = next(self._names)
                node = self._scene.add_glb(name, glb_of(puppet.parts, puppet.bone_count))
                bones = self._scene.add_batched_axes(name + BONES, **_bones(pose), visible=False)
            else:
                node, bones, before = self._shown[puppet]
                if pose is not before:
                    for name, array in _bones(pose).items():
                        setattr(bones, name, array)
            self._shown[puppet] = node, bones, pose


def _bones(pose: Pose) -> dict[str, Any]:
    return _placing(pose[:, :3], pose[:, 3:7], pose[:, 7:])


def _placing(positions: Array, rotations: Array, scales: Array) -> dict[str, Any]:
    return {
        "batched_positions": np.array(positions),
        "batched_wxyzs": np.roll(rotations, 1, axis=1),
        "batched_scales": np.array(scales),
    }


def _arrays(model: Model, items: Items) -> dict[str, Any]:
    arrays = _placing(items["position"], items["rotation"], items["half"])
    colors = {"batched_colors": _LINEAR_BYTES[items["color"]]}
    return arrays | colors if model.colors is None else arrays
