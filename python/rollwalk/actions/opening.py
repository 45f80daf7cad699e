"""The actions that move a door, a drawer or a lid."""

from __future__ import annotations

from rollwalk.actions.handle import Action
from rollwalk.actions.hands import ArmName
from rollwalk.actions.navigation import Navigating, resetting
from rollwalk.body import Thing


class Opening(Navigating):
    """Each goes to a place clear of the body's way, takes hold, and moves with it if need be."""

    __slots__ = ()

    def open(
        self,
        target: int | Thing,
        *,
        amount: float = 1.0,
        arm: ArmName | None = None,
        speed: float | None = None,
        turn_speed: float | None = None,
        patience: float = 15.0,
    ) -> Action:
        """Go to a body that turns or slides between limits, and open it.

        It ends with `no_path` if it cannot get near, `cannot_reach` if it has no place to work
        from, `cannot_grasp` with no hand free, and `failed_to_move` if the body is locked, too
        stiff or stopped by something.

        Args:
            target: The leaf or drawer itself, or a body that is fixed to it.
            amount: How far open to leave it, from 0 to 1 at the limit that is further from 0.
            arm: By default, whichever suits.
            speed: On the way there, as for `navigate_to`.
            turn_speed: Likewise.
            patience: Likewise.
        """
        entries = self._journey(0.1, speed, turn_speed, patience, arm) | resetting(True, 0.25)
        return self._start("open", target=self._target(target), amount=amount, **entries)

    def close(
        self,
        target: int | Thing,
        *,
        arm: ArmName | None = None,
        speed: float | None = None,
        turn_speed: float | None = None,
        patience: float = 15.0,
    ) -> Action:
        """Like `open`, but back to position 0. It stays on its own side of a door, if it can."""
        entries = self._journey(0.1, speed, turn_speed, patience, arm) | resetting(True, 0.25)
        return self._start("close", target=self._target(target), **entries)
