"""An operator whose record is only a wish, which something else carries out."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from typing import Any, Literal

import numpy as np

from rollwalk import _core
from rollwalk.replicant import BaseReplicant
from rollwalk.teleop.operator import Operator, View
from rollwalk.teleop.tracked import Tracked


class WishingOperator(Operator):
    """It writes a record of its own, and leaves its replicant's as it was.

    Attributes:
        wish: That record. Its displacement is how far the view has gone ahead of the base, so
            whoever moves the base takes that much from it.
    """

    __slots__ = ("_control", "wish")

    def __init__(
        self,
        replicant: BaseReplicant,
        locomotion: Literal["armswing", "stick", "pushrim"] | None = None,
        **settings: Any,
    ) -> None:
        super().__init__(replicant, locomotion, **settings)
        self.wish = np.zeros((), _core.CONTROL)
        # As bytes, which are many times quicker to copy than fields.
        self._control = [each.reshape(1).view(np.uint8) for each in (replicant.control, self.wish)]

    @contextlib.contextmanager
    def in_force(self) -> Iterator[None]:
        """Lends the replicant the wish, for whatever reads it there. Do not step meanwhile."""
        control, wish = self._control
        obeyed = control.copy()
        control[:] = wish
        try:
            yield
        finally:
            wish[:] = control
            control[:] = obeyed

    def apply(self, tracked: Tracked) -> None:
        """Write the wish for a frame."""
        with self.in_force():
            super().apply(tracked)

    @property
    def view(self) -> View:
        """Where the play area and the person's eyes are in the world now."""
        with self.in_force():
            return super().view
