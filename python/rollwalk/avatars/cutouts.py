"""Cuts hair, lashes and lace out of their triangles, since nothing is drawn see-through."""

from __future__ import annotations

import numpy as np

from rollwalk._types import Floats
from rollwalk.assets.surface import Indices
from rollwalk.avatars.materials import Picture
from rollwalk.avatars.patches import Patch
from rollwalk.textures import texels_at

EXTRA_TRIANGLES = 40_000
_ROUNDS = 6

# Points spread over a triangle, as shares of its corners.
_SAMPLES = (np.array([(a, b, 4 - a - b) for a in range(5) for b in range(5 - a)]) + 0.25) / 4.75


def cut_out(patch: Patch, picture: Picture | None, budget: int) -> Patch:
    """Quarters the triangles that are partly clear, and keeps the pieces that are mostly solid."""
    faces, kept = patch.faces, []
    for _ in range(_ROUNDS):
        solid = _solid_share(patch, picture, faces)
        is_mixed = (solid > 0) & (solid < 1)
        budget -= 3 * int(is_mixed.sum())
        if budget < 0 or not is_mixed.any():
            break
        kept.append(faces[solid == 1])
        patch, faces = _quartered(patch, faces[is_mixed])
    kept.append(faces[_solid_share(patch, picture, faces) >= 0.4])
    return patch.with_faces(np.concatenate(kept))


def _solid_share(patch: Patch, picture: Picture | None, faces: Indices) -> Floats:
    opacity = patch.colors[faces, 3] @ _SAMPLES.T
    if picture is not None:
        opacity = opacity * texels_at(picture, _SAMPLES @ patch.uvs[faces])[..., 3] / 255
    return np.asarray((opacity >= patch.material.cutoff).mean(axis=1))


def _quartered(patch: Patch, faces: Indices) -> tuple[Patch, Indices]:
    """The patch with a vertex added in the middle of each side, and the new triangles."""
    sides = np.sort(np.stack([faces, np.roll(faces, -1, axis=1)], axis=2).reshape(-1, 2), axis=1)
    edges, numbers = np.unique(sides, axis=0, return_inverse=True)
    middles = len(patch.vertices) + numbers.reshape(-1, 3)
    grown = {
        name: np.concatenate([array, array[edges].mean(axis=1)])
        for name, array in patch.per_vertex().items()
    }
    corners = np.stack([faces, middles, np.roll(middles, 1, axis=1)], axis=2).reshape(-1, 3)
    return Patch(patch.material, patch.faces, **grown), np.concatenate([corners, middles])


def filled(picture: Picture) -> Picture:
    """Gives clear texels the colour of solid ones nearby, since some will show at a cut's edge."""
    solid = (picture[..., 3:] > 25).astype(np.float32)
    levels = [np.concatenate([picture[..., :3] * solid, solid], axis=2)]
    while min(levels[-1].shape[:2]) > 1 and not levels[-1][..., 3].all():
        last = levels[-1]
        levels.append(last[::2, ::2] + last[1::2, ::2] + last[::2, 1::2] + last[1::2, 1::2])
    sums = levels.pop()
    for finer in reversed(levels):
        sums = np.where(finer[..., 3:] > 0, finer, sums.repeat(2, axis=0).repeat(2, axis=1))
    return np.asarray(np.round(sums[..., :3] / np.maximum(sums[..., 3:], 1)), np.uint8)
