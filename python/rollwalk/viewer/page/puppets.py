"""Puppets: models that a browser is sent once, and then poses by their bones.

viser's own skinned meshes have no textures and its instanced ones no mapping, so these go as
glTF, which page.js poses.
"""

from __future__ import annotations

from collections import Counter
from typing import TypeAlias

import numpy as np

from rollwalk.viewer.page.items import COAT, Items, Stock
from rollwalk.viewer.page.models import Array, Model

# A row for each bone: its position, its rotation (x, y, z, w) and its scale along each axis.
Pose: TypeAlias = Array

_FULL_WEIGHT = 255


class Puppet:
    """Models whose vertices follow `bone_count` bones."""

    def __init__(self, parts: list[Model], bone_count: int) -> None:
        self.parts, self.bone_count = parts, bone_count

    def _hidden(self) -> Pose:
        pose = np.zeros((self.bone_count, 10), np.float32)
        pose[:, 6] = 1
        return pose


class Figure(Puppet):
    """A person's skins, which share their bones."""

    def __init__(self, skins: Items, stock: Stock) -> None:
        super().__init__([stock.coated(skin) for skin in skins], int(skins["bone_count"].max()))
        self._outfit = _looks(skins, "skin_scale")

    def wears(self, skins: Items) -> bool:
        """Whether these are the ones that it was made of."""
        return _looks(skins, "skin_scale") == self._outfit

    def pose(self, skins: Items, bones: Array) -> Pose:
        """`bones` (B, 7) are the whole draw list's."""
        pose = self._hidden()
        pose[:, :7], pose[:, 7:] = bones[skins["first_bone"][0] :][: self.bone_count], 1
        return pose


class Assembly(Puppet):
    """Rigid shapes, with a bone each. One that leaves is shrunk away, so the rest stay as sent."""

    def __init__(self, items: Items, stock: Stock) -> None:
        parts = [_on_bone(stock.coated(item), bone) for bone, item in enumerate(items)]
        super().__init__(parts, len(items))
        self._bones = {name: bone for bone, name in enumerate(_names(items))}
        self._sizes = items["half"].copy()

    def has(self, items: Items) -> bool:
        """Whether they are all among those that it was made of."""
        return all(name in self._bones for name in _names(items))

    def pose(self, items: Items) -> Pose:
        """A shape that is being cut off lower or higher than it was is stretched to suit."""
        pose, bones = self._hidden(), [self._bones[name] for name in _names(items)]
        stretch = items["half"] / self._sizes[bones]
        pose[bones] = np.hstack([items["position"], items["rotation"], stretch])
        return pose


def _on_bone(model: Model, bone: int) -> Model:
    influences = np.zeros((len(model.vertices), 2, 4), np.uint16)
    influences[:, :, 0] = bone, _FULL_WEIGHT
    return model._replace(influences=influences)


def _looks(items: Items, *more: str) -> list[bytes]:
    columns = [items[field].reshape(len(items), -1) for field in ("mesh", *COAT, *more)]
    table = np.hstack([np.ascontiguousarray(column).view(np.uint8) for column in columns])
    return [row.tobytes() for row in table]


def _names(items: Items) -> list[tuple[object, int]]:
    """What tells each from the others, however it moves or is cut."""
    seen: Counter[object] = Counter()
    names: list[tuple[object, int]] = []
    for name in zip(_looks(items, "id", "kind"), items["half"][:, 0].tolist(), strict=True):
        seen[name] += 1
        names.append((name, seen[name]))
    return names
