"""Gives each triangle one colour, from a mesh's vertex or face colours, material and texture."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from rollwalk._types import Floats
from rollwalk.assets.surface import Colors, Surface

# A triangle whose colour varies is cut up, until a file has gained about this many, or the pieces
# are this many pixels of the texture long.
EXTRA_TRIANGLES = 60_000
_TEXELS_IN_A_SIDE = 3.0
_LARGEST_TEXTURE = 1024
_FLAT = 0.03  # a smaller difference of colour is not worth a cut


def srgb_from_linear(levels: Floats) -> Floats:
    """Both from 0 to 1."""
    return np.where(levels > 0.0031308, 1.055 * np.abs(levels) ** (1 / 2.4) - 0.055, 12.92 * levels)


@dataclass(frozen=True, eq=False)
class Finish:
    """A mesh's colour is the product of what it has of these, each in sRGB from 0 to 1."""

    tint: Floats | None = None  # (3,), or (M, 3) for each triangle
    at_vertices: Floats | None = None
    image: Floats | None = None  # its bottom row is first
    uv: Floats | None = None

    @property
    def varies(self) -> bool:
        """Within a triangle."""
        return self.image is not None or self.at_vertices is not None


def finish_of(mesh: Any, is_linear: bool) -> Finish:
    """Of a trimesh.Trimesh. glTF gives colours, but not textures, in linear light."""
    visual = mesh.visual

    def levels(values: Any) -> Floats:
        array = np.asarray(values)
        top = np.iinfo(array.dtype).max if array.dtype in (np.uint8, np.uint16) else 1
        shares = np.clip(np.nan_to_num(array[..., :3] / top), 0.0, 1.0)
        return srgb_from_linear(shares) if is_linear else shares

    if visual.kind == "face":
        return Finish(levels(visual.face_colors))
    if visual.kind == "vertex":
        return Finish(at_vertices=levels(visual.vertex_colors))
    material = getattr(visual, "material", None)
    if material is None:
        return Finish()
    image = getattr(material, "baseColorTexture", None) or getattr(material, "image", None)
    tint = getattr(material, "baseColorFactor", None)
    if hasattr(material, "diffuse"):
        # trimesh gives a grey stand-in where the file has no material. In OBJ, a map replaces Kd.
        is_stand_in = not {"kd", "diffuse"} & set(material.kwargs) and _is_grey_stand_in(material)
        image = None if is_stand_in else image
        tint = None if is_stand_in or image is not None else material.diffuse
    elif tint is None:
        tint = np.ones(3)
    at_vertices = visual.vertex_attributes.data.get("color")
    has_uv = visual.uv is not None and len(visual.uv) == len(mesh.vertices)
    return Finish(
        None if tint is None else levels(tint),
        None if at_vertices is None else levels(at_vertices),
        _pixels(image) if image is not None and has_uv else None,
        np.nan_to_num(np.asarray(visual.uv, float)[:, :2], posinf=0, neginf=0) if has_uv else None,
    )


def _is_grey_stand_in(material: Any) -> bool:
    image = material.image
    return tuple(material.diffuse[:3]) == (102, 102, 102) and (
        image is None or (image.format is None and max(image.size) <= 2)
    )


def _pixels(image: Any) -> Floats:
    picture = image.convert("RGB")
    picture.thumbnail((_LARGEST_TEXTURE, _LARGEST_TEXTURE))
    return np.asarray(np.asarray(picture)[::-1] / 255, float)


def painted(surface: Surface, finish: Finish, longest: float) -> Surface:
    """With its colours, and with triangles cut down to sides of `longest` where those vary."""
    faces = surface.faces
    tints = np.broadcast_to(1.0 if finish.tint is None else finish.tint, faces.shape)
    if not finish.varies:
        return surface if finish.tint is None else Surface(surface.vertices, faces, _bytes(tints))
    count = len(surface.vertices)
    shades = np.ones((count, 3)) if finish.at_vertices is None else finish.at_vertices
    texels = np.zeros((count, 2))
    if finish.image is not None and finish.uv is not None:
        texels = finish.uv * finish.image.shape[1::-1]
    corners = np.hstack([surface.vertices, shades, texels])[faces]
    corners[..., 3:6] *= tints[:, None]
    corners = _cut_up(corners, longest)
    colors = corners[..., 3:6].mean(axis=1)
    if finish.image is not None:
        colors = colors * _sampled(finish.image, corners[..., 6:])
    if len(corners) == len(faces):
        return Surface(surface.vertices, faces, _bytes(colors))
    vertices = corners[..., :3].reshape(-1, 3)
    return Surface(vertices, np.arange(len(vertices)).reshape(-1, 3), _bytes(colors))


def _bytes(levels: Floats) -> Colors:
    return np.round(255 * levels).astype(np.uint8)


def _cut_up(corners: Floats, longest: float) -> Floats:
    """Halves longest sides. Each corner is a position, a colour and a place in the texture."""
    done, most = [], len(corners) + 4 * EXTRA_TRIANGLES
    while len(corners) > 0:
        sides = np.linalg.norm(np.roll(corners[..., :3], -1, axis=1) - corners[..., :3], axis=2)
        spans = np.ptp(corners, axis=1)
        varies = (spans[:, 3:6].max(axis=1) > _FLAT) | (
            spans[:, 6:].max(axis=1) > _TEXELS_IN_A_SIDE
        )
        is_cut = varies & (sides.max(axis=1) > longest) & (len(corners) < most)
        done.append(corners[~is_cut])
        most -= len(done[-1])
        order = (sides[is_cut].argmax(axis=1)[:, None] + np.arange(3)) % 3
        start, end, apex = np.take_along_axis(corners[is_cut], order[..., None], 1).swapaxes(0, 1)
        middle = (start + end) / 2
        corners = np.concatenate(
            [np.stack([start, middle, apex], 1), np.stack([middle, end, apex], 1)]
        )
    return np.concatenate(done)


def _sampled(image: Floats, texels: Floats) -> Floats:
    """The mean of seven points of each triangle (M, 3, 2), in a texture that repeats."""
    weights = np.vstack([np.full(3, 1 / 3), 0.55 * np.eye(3) + 0.15, 0.45 - 0.35 * np.eye(3)])
    total = np.zeros((len(texels), 3))
    for point in weights:
        column, row = np.floor(np.clip(point @ texels, -1e15, 1e15)).astype(np.int64).T
        total += image[row % image.shape[0], column % image.shape[1]]
    return total / len(weights)
