"""How a mesh looks, from its vertex or face colours, material, texture and normals."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from rollwalk._types import Floats
from rollwalk.assets.surface import Colors, Surface, unit_vectors
from rollwalk.textures import Texture, longest_side_within, texels_at

# A triangle has one colour, so those whose corners differ are cut up, until a file has gained
# about this many.
EXTRA_TRIANGLES = 60_000
_FLAT = 0.03  # a smaller difference of colour is not worth a cut

_MOST_TEXELS = 2**26  # of one file; its textures are made smaller to fit
_FURTHEST_UV = 1e5  # as in the core


def srgb_from_linear(levels: Floats) -> Floats:
    """Both from 0 to 1."""
    return np.where(levels > 0.0031308, 1.055 * np.abs(levels) ** (1 / 2.4) - 0.055, 12.92 * levels)


@dataclass(frozen=True, eq=False)
class Coloring:
    """A mesh's colour is the product of what it has of these, each in sRGB from 0 to 1."""

    tint: Floats | None = None  # (3,), or (M, 3) for each triangle
    at_vertices: Floats | None = None
    image: Any = None  # of Pillow
    uvs: Floats | None = None

    @property
    def needs_cutting(self) -> bool:
        """To show how its colour varies within a triangle."""
        return self.image is None and self.at_vertices is not None


def coloring_of(mesh: Any, is_linear: bool) -> Coloring:
    """Of a trimesh.Trimesh. glTF gives colours, but not textures, in linear light."""
    visual = mesh.visual

    def levels(values: Any) -> Floats:
        array = np.asarray(values)
        top = np.iinfo(array.dtype).max if array.dtype in (np.uint8, np.uint16) else 1
        shares = np.clip(np.nan_to_num(array[..., :3] / top), 0.0, 1.0)
        return srgb_from_linear(shares) if is_linear else shares

    if visual.kind == "face":
        return Coloring(levels(visual.face_colors))
    if visual.kind == "vertex":
        return Coloring(at_vertices=levels(visual.vertex_colors))
    material = getattr(visual, "material", None)
    if material is None:
        return Coloring()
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
    is_textured = image is not None and has_uv
    return Coloring(
        None if tint is None else levels(tint),
        None if at_vertices is None else levels(at_vertices),
        image if is_textured else None,
        _from_top_left(visual.uv) if is_textured else None,
    )


def _from_top_left(uvs: Any) -> Floats:
    """trimesh measures from the bottom left."""
    across, up = np.nan_to_num(np.asarray(uvs, float)[:, :2], posinf=0, neginf=0).T
    return np.column_stack([across, 1 - up]).clip(-_FURTHEST_UV, _FURTHEST_UV).astype(float)


def _is_grey_stand_in(material: Any) -> bool:
    image = material.image
    return tuple(material.diffuse[:3]) == (102, 102, 102) and (
        image is None or (image.format is None and max(image.size) <= 2)
    )


def textures_of(colorings: Iterable[Coloring]) -> dict[int, Texture]:
    """By the `id` of each image."""
    images = {id(it.image): it.image for it in colorings if it.image is not None}
    side = longest_side_within([image.size for image in images.values()], _MOST_TEXELS)
    return {key: Texture.from_image(image, side) for key, image in images.items()}


def painted(
    surface: Surface, coloring: Coloring, texture: Texture | None, longest: float
) -> Surface:
    """With its colours, and with triangles cut down to sides of `longest` where those vary."""
    if texture is not None and coloring.uvs is not None:
        tint = np.ones(3) if coloring.tint is None else coloring.tint
        tint = tint if coloring.at_vertices is None else tint * coloring.at_vertices.mean(axis=0)
        return textured(replace(surface, uvs=coloring.uvs, tint=tuple(tint)), texture)
    faces = surface.faces
    tints = np.broadcast_to(1.0 if coloring.tint is None else coloring.tint, faces.shape)
    if coloring.at_vertices is None:
        return surface if coloring.tint is None else replace(surface, colors=_bytes(tints))
    normals = [] if surface.normals is None else [surface.normals]
    corners = np.hstack([surface.vertices, coloring.at_vertices, *normals])[faces]
    corners[..., 3:6] *= tints[:, None]
    corners = _cut_up(corners, longest)
    colors = _bytes(corners[..., 3:6].mean(axis=1))
    if len(corners) == len(faces):
        return replace(surface, colors=colors)
    rows = corners.reshape(-1, corners.shape[2])
    faces = np.arange(len(rows)).reshape(-1, 3)
    return Surface(rows[:, :3], faces, colors, unit_vectors(rows[:, 6:]) if normals else None)


def textured(surface: Surface, texture: Texture) -> Surface:
    """For a surface with uvs. Each triangle's own colour is the mean of seven of its points."""
    assert surface.uvs is not None
    pixels, corners = texture.pixels, surface.uvs[surface.faces]
    weights = np.vstack([np.full(3, 1 / 3), 0.55 * np.eye(3) + 0.15, 0.45 - 0.35 * np.eye(3)])
    total = np.zeros((len(corners), 3))
    for point in weights:
        total += texels_at(pixels, point @ corners)
    colors = _bytes(total * surface.tint / (255 * len(weights)))
    return replace(surface, colors=colors, texture=texture)


def _bytes(levels: Floats) -> Colors:
    return np.round(255 * levels).astype(np.uint8)


def _cut_up(corners: Floats, longest: float) -> Floats:
    """Halves longest sides. Each corner is a position, a colour and perhaps a normal."""
    done, most = [], len(corners) + 4 * EXTRA_TRIANGLES
    while len(corners) > 0:
        sides = np.linalg.norm(np.roll(corners[..., :3], -1, axis=1) - corners[..., :3], axis=2)
        varies = np.ptp(corners[..., 3:6], axis=1).max(axis=1) > _FLAT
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
