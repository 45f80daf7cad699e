"""Where a file's joints are in each frame, in the file's own axes and units."""

import numpy as np

from rollwalk._types import Floats
from rollwalk.clips import matrices
from rollwalk.clips.bvh_reader import Bvh, Joint


class Figure:
    """Poses the joints that are asked for: fingers and faces are most of a file, and go unused.

    With `at_rest`, it has one frame, in which no joint is rotated.
    """

    def __init__(self, bvh: Bvh, frames: slice = slice(None), *, at_rest: bool = False) -> None:
        self._bvh, self._frames, self._at_rest = bvh, frames, at_rest
        self._poses: dict[Joint, tuple[Floats, Floats]] = {}

    def position(self, joint: Joint) -> Floats:
        """Returns a joint's positions (frames, 3)."""
        return self._pose(joint)[0]

    def rotation(self, joint: Joint) -> Floats:
        """Returns a joint's whole rotations (frames, 3, 3)."""
        return self._pose(joint)[1]

    def span(self, start: Joint, end: Joint) -> Floats:
        """Returns the vectors (frames, 3) from one joint to another."""
        return self.position(end) - self.position(start)

    def _pose(self, joint: Joint) -> tuple[Floats, Floats]:
        if joint not in self._poses:
            position, rotation = self._local(joint)
            if joint.parent:
                origin, turn = self._pose(joint.parent)
                position, rotation = origin + matrices.rotate(turn, position), turn @ rotation
            self._poses[joint] = position, rotation
        return self._poses[joint]

    def _local(self, joint: Joint) -> tuple[Floats, Floats]:
        translations = _translations(joint, self._bvh.values)
        if self._at_rest:
            return np.median(translations, axis=0, keepdims=True), np.eye(3)[None]
        values = self._bvh.values[self._frames]
        rotations = np.broadcast_to(np.eye(3), (len(values), 3, 3))
        for channel, column in joint.columns.items():
            if channel.endswith("rotation"):
                angles = np.radians(values[:, column])
                rotations = rotations @ matrices.about("xyz".index(channel[0]), angles)
        return translations[self._frames], rotations


def _translations(joint: Joint, values: Floats) -> Floats:
    """Position channels replace the offset, except where an exporter plainly adds them to it."""
    translations = np.tile(joint.offset, (len(values), 1))
    axes = [axis for axis in range(3) if f"{'xyz'[axis]}position" in joint.columns]
    if axes:
        moves = values[:, [joint.columns[f"{'xyz'[axis]}position"] for axis in axes]]
        usual = np.median(moves, axis=0)
        added = joint.parent and matrices.length(usual) < 0.5 * matrices.length(joint.offset[axes])
        translations[:, axes] = moves + joint.offset[axes] if added else moves
    return translations
