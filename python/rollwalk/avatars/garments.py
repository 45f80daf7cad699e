"""Gathers an avatar's patches into the fewest skins that the renderers can draw."""

from __future__ import annotations

import itertools
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rollwalk import _sections
from rollwalk.assets.colors import srgb_from_linear
from rollwalk.assets.surface import unit_vectors
from rollwalk.avatars import cutouts, weights
from rollwalk.avatars.bones import PART_OF, SKIN_BONES
from rollwalk.avatars.figure import Figure
from rollwalk.avatars.materials import Picture
from rollwalk.avatars.patches import Patch
from rollwalk.clips.bones import SIDES
from rollwalk.enums import BodyPart
from rollwalk.textures import texels_at

_PARTS = np.array([PART_OF[bone] for bone in SKIN_BONES])


@dataclass(frozen=True)
class Garment:
    """As rw_garment. The blocks are those of assets."""

    skin: bytes
    texture: bytes | None
    color: tuple[int, ...]
    is_head: bool


def make_garments(
    patches: list[Patch], pictures: dict[int, Picture], figure: Figure
) -> list[Garment]:
    """One for each picture and tint, and another for whatever of it is on the head."""
    groups: dict[tuple[int | None, tuple[int, ...]], list[Patch]] = {}
    for patch in _cut(patches, pictures):
        image = patch.material.image if patch.material.image in pictures else None
        mean = _srgb(np.ones(3) if image is None else patch.colors.mean(axis=0))
        groups.setdefault((image, tuple(map(int, mean))), []).append(patch)
    clear = {patch.material.image for patch in patches if patch.material.cutoff > 0}
    textures = {image: _texture(picture, image in clear) for image, picture in pictures.items()}
    mittens = [side for side in SIDES if weights.is_mitten(patches, figure, side)]
    garments = []
    for (image, tint), group in groups.items():
        whole = _joined(group)
        weights.spread_twist(whole, figure)
        for side in mittens:
            weights.mend_mitten(whole, figure, side)
        parts = _parts_of(whole)
        for is_head in (False, True):
            if (chosen := (parts == BodyPart.head) == is_head).any():
                picture = None if image is None else pictures[image]
                skin = _skin(whole.with_faces(whole.faces[chosen]), parts[chosen], picture)
                texture = None if image is None else textures[image]
                garments.append(Garment(skin, texture, tint, is_head))
    return garments


def _cut(patches: list[Patch], pictures: dict[int, Picture]) -> list[Patch]:
    clear = [patch for patch in patches if patch.material.cutoff > 0]
    cut = [patch for patch in patches if patch not in clear]
    for patch in clear:
        picture = None if patch.material.image is None else pictures.get(patch.material.image)
        cut.append(cutouts.cut_out(patch, picture, cutouts.EXTRA_TRIANGLES // len(clear)))
    return [patch for patch in cut if len(patch.faces)]


def _srgb(colors: NDArray[np.float64]) -> NDArray[np.uint8]:
    return np.round(255 * srgb_from_linear(colors[..., :3])).astype(np.uint8)


def _texture(picture: Picture, has_cutouts: bool) -> bytes:
    texels = cutouts.filled(picture) if has_cutouts else picture[..., :3]
    sides = np.array(picture.shape[1::-1])
    return _sections.make_block("texture", sides=sides, texels=texels.reshape(-1, 3))


def _joined(patches: list[Patch]) -> Patch:
    starts = itertools.accumulate((len(patch.vertices) for patch in patches), initial=0)
    faces = np.concatenate([it.faces + start for it, start in zip(patches, starts, strict=False)])
    arrays = {
        name: np.concatenate([patch.per_vertex()[name] for patch in patches])
        for name in patches[0].per_vertex()
    }
    return Patch(patches[0].material, faces, **arrays)


def _parts_of(patch: Patch) -> NDArray[np.int64]:
    """Each triangle's BodyPart."""
    by_part = patch.weights @ np.eye(BodyPart.frame, dtype=np.float32)[_PARTS]
    return np.asarray(by_part[patch.faces].sum(axis=1).argmax(axis=1))


def _skin(patch: Patch, parts: NDArray[np.int64], picture: Picture | None) -> bytes:
    """A textured one has colours too, for the cameras that draw no textures."""
    colors = _srgb(patch.colors[patch.faces].mean(axis=1))
    if picture is not None:
        texels = texels_at(picture, patch.uvs[patch.faces].mean(axis=1))
        colors = np.round(colors * (texels[:, :3] / 255)).astype(np.uint8)
    return _sections.make_block(
        "skin",
        vertices=patch.vertices,
        triangles=patch.faces,
        colors=colors,
        normals=unit_vectors(patch.normals),
        uvs=None if picture is None else patch.uvs,
        influences=weights.influences(patch.weights),
        parts=parts + 1,
    )
