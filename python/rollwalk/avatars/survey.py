"""An avatar's skin as points, sorted by the bone that each mostly follows."""

from __future__ import annotations

import numpy as np

from rollwalk._types import Floats
from rollwalk.assets.surface import Surface
from rollwalk.avatars.bones import COLUMN
from rollwalk.avatars.patches import Patch
from rollwalk.clips import matrices

# Of a triangle's corners. With these, a long one shows what lies between its ends.
_INSIDE = np.full((3, 3), 1 / 6) + np.eye(3) / 2


class Survey:
    """For measuring."""

    def __init__(self, patches: list[Patch]) -> None:
        points, owners, areas = [np.zeros((0, 3))], [np.zeros(0, np.int64)], [np.zeros(0)]
        for patch in patches:
            owner = patch.weights.argmax(axis=1)
            area = matrices.length(Surface(patch.vertices, patch.faces).crosses)
            points += [patch.vertices, (_INSIDE @ patch.vertices[patch.faces]).reshape(-1, 3)]
            owners += [owner, owner[patch.faces].ravel()]
            areas += [np.zeros(len(owner)), area.repeat(3)]
        self._points, self._areas = np.concatenate(points), np.concatenate(areas)
        self._owners = np.concatenate(owners)

    def points(self, *bones: str) -> Floats:
        """Those (N, 3) of some bones."""
        return self.samples(*bones)[0]

    def samples(self, *bones: str) -> tuple[Floats, Floats]:
        """Those points, and the area that each stands for."""
        chosen = np.isin(self._owners, [COLUMN[bone] for bone in bones])
        return self._points[chosen], self._areas[chosen]


def quantile(values: Floats, areas: Floats, share: float) -> float:
    """The value that this share of the area lies below."""
    order = np.argsort(values)
    totals = np.cumsum(areas[order])
    return float(values[order[np.searchsorted(totals, share * totals[-1])]])
