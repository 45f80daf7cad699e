"""The core's draw items, and the meshes and textures that they name."""

from __future__ import annotations

from typing import Any, Final, TypeAlias

import numpy as np
from numpy.typing import NDArray

from rollwalk.viewer.page import models
from rollwalk.viewer.page.models import Model, Picture

# As in csrc/bindings/overview.c. The first two are keys, or 0.
ITEM: Final = np.dtype(
    [
        ("mesh", "u8"),
        ("texture", "u8"),
        ("kind", "i4"),
        ("half", "f4", 3),
        ("position", "f4", 3),
        ("rotation", "f4", 4),
        ("id", "i4"),
        ("color", "u1", 3),
        ("motion", "u1"),
        ("is_painted", "u1"),
        ("is_cut", "u1"),
        ("bone_count", "u2"),
        ("first_bone", "i4"),
        ("skin_scale", "f4"),
        ("texture_offset", "f4", 3),
        ("texture_size", "f4"),
    ]
)

Items: TypeAlias = NDArray[np.void]

BOX, SPHERE, CAPSULE, CYLINDER, HULL, MESH = range(6)
DYNAMIC, REPLICANT = 2, 3  # as an item's motion

PRIMITIVES = {BOX: models.box(), SPHERE: models.sphere(), CYLINDER: models.cylinder()}

# All that says how an item is coloured.
COAT = ("color", "is_painted", "texture", "texture_offset", "texture_size")


class Stock:
    """The core adds to these dicts whatever its items name and they lack."""

    def __init__(self) -> None:
        self.meshes: dict[int, tuple[Any, ...]] = {}
        self.textures: dict[int, Picture] = {}

    def keep_only(self, items: Items) -> None:
        """Forgets what these do not name."""
        for field, known in (("mesh", self.meshes), ("texture", self.textures)):
            for key in known.keys() - set(items[field].tolist()):
                del known[key]

    def model_of(self, item: np.void) -> Model:
        """Its mesh or its primitive, as that is before it is stretched."""
        if item["mesh"]:
            return models.unpacked(*self.meshes[int(item["mesh"])])
        return PRIMITIVES[SPHERE if item["kind"] == CAPSULE else int(item["kind"])]

    def coated(self, item: np.void) -> Model:
        """Its model at its own size, with all its colours and its texture."""
        model = self.model_of(item)
        if item["bone_count"]:
            model = models.stretched(model, np.full(3, item["skin_scale"]))
        elif item["kind"] == CAPSULE:
            model = models.capsule(*item["half"][1:])
        else:
            model = models.stretched(model, item["half"])
        if model.colors is None or item["is_painted"] or item["texture"]:
            model = model._replace(colors=np.array([item["color"]]))
        if not item["texture"]:
            return model._replace(uvs=None)
        if model.uvs is None:
            model = models.mapped_flat(model, item["texture_offset"], item["texture_size"])
        return model._replace(picture=self.textures[int(item["texture"])])

    @staticmethod
    def coat_of(item: np.void) -> bytes:
        """The same for items that `coated` colours alike."""
        return b"".join(item[field].tobytes() for field in COAT)
