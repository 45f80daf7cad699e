"""Posing a replicant's fingers, and reading where they are."""

from __future__ import annotations

from numpy.typing import ArrayLike

from rollwalk import _core
from rollwalk._types import Floats
from rollwalk.actions.hands import ArmName, Arms, side_of, sides_of
from rollwalk.actions.starter import Starter
from rollwalk.ik.hand import ShapeName, checked_angles, hand_shape


class Fingers(Starter):
    """Fingers are seen by cameras, but touch nothing and grasp nothing."""

    __slots__ = ()

    def set_fingers(self, arm: Arms, angles: ArrayLike | ShapeName) -> None:
        """Pose the fingers of one hand or "both", from the next step until they are set again.

        Args:
            arm: Whose fingers.
            angles: A name that `ik.hand_shape` knows, or radians away from rest (5, 4): for each
                finger from the thumb, its spread and then three bends. They are clamped to
                `ik.finger_limits`. A finger of four zeros rests, or closes round what is held.
        """
        sides = sides_of(arm)
        values = hand_shape(angles) if isinstance(angles, str) else checked_angles(angles)  # type: ignore[arg-type]
        if values.ndim != 2:
            raise ValueError(f"angles must have shape (5, 4), not {values.shape}")
        self._core.control(self._id)["fingers"][sides] = values

    def hand_joints(self, arm: ArmName) -> Floats:
        """The poses (26, 7) in the world of `ik.HAND_JOINTS`, after the latest step.

        They have OpenXR's axes: -Z along the bone, and +Y out of the back of the hand.
        """
        self._core.describe(self._id)  # refuses a replicant that has been removed
        return _core.replicant_hand_joints(self._core, self._id, bool(side_of(arm)))
