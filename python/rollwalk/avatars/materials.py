"""A material's base colour and picture. Nothing else of it is drawn."""

from __future__ import annotations

import io
import math
import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rollwalk import _extras
from rollwalk._types import Floats
from rollwalk.avatars.gltf import GltfFile, numbers
from rollwalk.errors import SceneWarning
from rollwalk.textures import LARGEST_SIDE, as_rgba, kept_sides, longest_side_within

# For all an avatar's pictures together: as they are kept, and as the file has them.
_MOST_TEXELS = 4 * LARGEST_SIDE**2
_MOST_DECODED = 400_000_000

_CLAMPED = 33071
_INSET = 1 / 2048  # so that a clamped picture's far edge does not show at its near one

# What is blended is drawn solid where it is at least this opaque.
_BLENDED_CUTOFF = 0.4

Picture = NDArray[np.uint8]


@dataclass(frozen=True, eq=False)
class Material:
    """Of a primitive."""

    color: Floats  # linear red, green, blue and opacity
    image: int | None
    uv_set: int
    uv_matrix: Floats  # (2, 3)
    clamps: tuple[bool, bool]
    cutoff: float  # the least opacity that is drawn
    has_vertex_colors: bool

    def placed(self, uvs: Floats) -> Floats:
        """From the mesh's coordinates to the picture's."""
        moved = uvs @ self.uv_matrix[:, :2].T + self.uv_matrix[:, 2]
        # One that stays within the picture is the usual case, and wraps alike either way.
        is_cut = np.array(self.clamps) & ((moved < 0) | (moved > 1))
        return np.asarray(np.where(is_cut, moved.clip(_INSET, 1 - _INSET), moved).clip(-1e4, 1e4))


def read_material(file: GltfFile, index: int | None) -> Material:
    """With no index, glTF's default one."""
    fields = {} if index is None else file.item("materials", index)
    base = fields.get("pbrMetallicRoughness", {})
    color, use = base.get("baseColorFactor"), base.get("baseColorTexture")
    if older := fields.get("extensions", {}).get("KHR_materials_pbrSpecularGlossiness"):
        color, use = older.get("diffuseFactor"), older.get("diffuseTexture")
    texture = {} if use is None else file.item("textures", use["index"])
    sources = [texture, *texture.get("extensions", {}).values()]
    image = next((source["source"] for source in sources if "source" in source), None)
    if image is not None:
        file.item("images", image)
    sampler = file.item("samplers", texture["sampler"]) if "sampler" in texture else {}
    transform = (use or {}).get("extensions", {}).get("KHR_texture_transform", {})
    cutoffs = {"MASK": float(fields.get("alphaCutoff", 0.5)), "BLEND": _BLENDED_CUTOFF}
    return Material(
        numbers(color or (1, 1, 1, 1), 4).clip(0, 1),
        image,
        int(transform.get("texCoord", (use or {}).get("texCoord", 0))),
        _uv_matrix(transform),
        (sampler.get("wrapS") == _CLAMPED, sampler.get("wrapT") == _CLAMPED),
        cutoffs.get(fields.get("alphaMode", ""), 0.0),
        index is None or not _is_toon(file, index),
    )


def _is_toon(file: GltfFile, index: int) -> bool:
    """VRM's shader, MToon, ignores vertex colours, so files keep other things in them."""
    older = file.tree.get("extensions", {}).get("VRM", {}).get("materialProperties", [])
    return "VRMC_materials_mtoon" in file.item("materials", index).get("extensions", {}) or (
        index < len(older) and older[index].get("shader") == "VRM/MToon"
    )


def _uv_matrix(transform: dict[str, Any]) -> Floats:
    angle = float(transform.get("rotation", 0))
    turn = np.array([[math.cos(angle), math.sin(angle)], [-math.sin(angle), math.cos(angle)]])
    linear = turn * numbers(transform.get("scale", (1, 1)), 2)
    return np.column_stack([linear, numbers(transform.get("offset", (0, 0)), 2)])


def read_pictures(file: GltfFile, indices: set[int]) -> dict[int, Picture]:
    """sRGB and opacity (H, W, 4), for each that can be read. The largest shrink to fit."""
    if not indices:
        return {}
    library = _extras.imported("PIL.Image", "reading an avatar's textures", "meshes")
    unreadable = (OSError, ValueError, SyntaxError, library.DecompressionBombError)
    opened, pictures = {}, {}
    for index in sorted(indices):
        data = file.picture_bytes(index) or b""
        file.spend(len(data) // 8)
        try:
            opened[index] = library.open(io.BytesIO(data), formats=("PNG", "JPEG", "WEBP"))
        except unreadable:
            continue
    if sum(image.width * image.height for image in opened.values()) > _MOST_DECODED:
        file.fail(f"has textures of more than {_MOST_DECODED:,} pixels in all; shrink them")
    longest = longest_side_within([image.size for image in opened.values()], _MOST_TEXELS)
    for index in list(opened):
        try:
            image = opened.pop(index)
            # Band by band, as Pillow would blacken the colour of what is clear.
            bands = as_rgba(image).split()
            sides, box = kept_sides(image.size, longest), library.Resampling.BOX
            pictures[index] = np.stack([band.resize(sides, box) for band in bands], axis=2)
        except unreadable:
            continue
    if lost := sorted(indices - pictures.keys()):
        warnings.warn(
            f"{file.path}: its colours will be wrong, as images{lost} are missing, damaged, or "
            "not PNG, JPEG or WebP",
            SceneWarning,
            stacklevel=2,
        )
    return pictures
