"""What a replicant sees, and what it remembers seeing."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from rollwalk import _checks
from rollwalk.body import Body, Thing
from rollwalk.frame import Frame
from rollwalk.meaning import description
from rollwalk.rooms import Atlas
from rollwalk.storage import sightings
from rollwalk.storage.tables import Records

if TYPE_CHECKING:
    from rollwalk.camera import Camera

# Something that has moved less than this, in metres, is still where it was seen.
_MOVED = 0.05


class Seeing(Thing):
    """A replicant's sight. Looking changes its memory, but never the course of a run."""

    __slots__ = ()

    if TYPE_CHECKING:

        @property
        def camera(self) -> Camera:
            """The camera between its eyes."""

    @property
    def room(self) -> str | None:
        """The name of the room that its `position` is in, if any."""
        return next(iter(Atlas(self._world.rooms).around(self.pose)), None)

    def visible_objects(
        self, *, max_distance: float = math.inf, min_pixels: int = 1, building: bool = False
    ) -> list[Body]:
        """The bodies that show in its `camera`, nearest first. It remembers them for `describe`.

        Args:
            max_distance: In metres from its eyes. Nothing further is seen.
            min_pixels: How many of the camera's pixels must show a body.
            building: Whether to list floors, walls, ceilings, windows and door frames too.
        """
        building, world = _checks.flag(building, "building"), self._world
        ids = self._look(max_distance, min_pixels)
        bodies = [world._body(id) for id in ids if id in world._bodies]
        return [it for it in bodies if building or it.category not in description.BUILDING]

    def describe(self, *, look: bool = True, building: bool = False) -> dict[str, Any]:
        """Like `World.describe`, but of only what it has seen, and as it last saw each thing.

        It always knows about itself and what it holds.

        Args:
            look: Whether it first takes in what it can see now.
            building: Whether to list floors, walls, ceilings, windows and door frames too.
        """
        building, world = _checks.flag(building, "building"), self._world
        if _checks.flag(look, "look"):
            self._look(math.inf, 1)
        own, seen = self._felt(), self._seen()
        records = np.concatenate([own, seen[~np.isin(seen["id"], own["id"])]])
        found = description.describe(world, records[np.argsort(records["id"])], building, True)
        return {"observer": self._id, **found}

    def forget(self) -> None:
        """Empty its memory of what it has seen."""
        self._describe("name")  # refuses one that has been removed
        records = sightings.remembered(self._world)
        sightings.keep(self._world, records[records["observer"] != self._id])

    def _seen(self) -> Records:
        records = sightings.remembered(self._world)
        own: Records = records[records["observer"] == self._id]
        return own

    def _felt(self) -> Records:
        held = set(self._core.observe(self._id)["held"].tolist()) - {0}
        return sightings.look_over(self._world, [self._id, *sorted(held)], self._id)

    def _look(self, max_distance: float, min_pixels: int) -> list[int]:
        """Notes what is in view, and returns those ids from near to far."""
        _checks.positive(max_distance, "max_distance")
        if _checks.whole_number(min_pixels, "min_pixels") < 1:
            raise ValueError(f"min_pixels must be at least 1, not {min_pixels}")
        world, felt, frame = self._world, self._felt(), self.camera.render()
        ids = [id for id in _shown(frame, max_distance, min_pixels) if id != self._id]
        old = self._seen()
        old = old[~np.isin(old["id"], ids)]
        gone = old[_sees_past(frame, old, max_distance)]
        now = sightings.look_over(world, gone["id"].tolist())
        gone = gone[np.abs(now["bounds"] - gone["bounds"]).max(axis=1) > _MOVED]
        gone["missing"] = 1
        fresh = sightings.look_over(world, ids, self._id)
        sightings.keep(world, np.concatenate([felt, fresh, gone, sightings.remembered(world)]))
        return ids


def _shown(frame: Frame, max_distance: float, min_pixels: int) -> list[int]:
    (focal, _, middle_x), (_, _, middle_y), _ = frame.intrinsics
    height, width = frame.depth.shape
    rows, columns = (np.arange(height) - middle_y) / focal, (np.arange(width) - middle_x) / focal
    distances = (frame.depth * np.sqrt(1 + np.add.outer(rows**2, columns**2))).ravel()
    ids = np.where(distances <= max_distance, frame.segmentation.ravel(), 0)
    # Neighbouring pixels mostly show one thing, so runs of them are far fewer to sort.
    starts = np.flatnonzero(np.diff(ids, prepend=-1))
    shown, owners = np.unique(ids[starts], return_inverse=True)
    pixels = np.bincount(owners, np.diff(starts, append=len(ids)))
    nearest = np.full(len(shown), np.inf)
    np.minimum.at(nearest, owners, np.minimum.reduceat(distances, starts))
    order = np.argsort(nearest, kind="stable").tolist()
    return [int(shown[index]) for index in order if shown[index] and pixels[index] >= min_pixels]


def _sees_past(frame: Frame, records: Records, max_distance: float) -> list[bool]:
    """Whether the view reaches the middle of the place where each was."""
    middles = (records["bounds"][:, :3] + records["bounds"][:, 3:]) / 2
    points = (middles - frame.pose[:3, 3]) @ frame.pose[:3, :3]
    height, width = frame.depth.shape
    found = []
    for point, (x, y, depth) in zip(points, (points @ frame.intrinsics.T).tolist(), strict=True):
        column, row = (round(x / depth), round(y / depth)) if depth > 0.01 else (-1, -1)
        in_view = 0 <= column < width and 0 <= row < height and math.hypot(*point) <= max_distance
        found.append(in_view and not 0 < frame.depth[row, column] < depth)
    return found
