"""A handle to an action that has been started."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from rollwalk import _checks
from rollwalk.enums import ActionStatus

if TYPE_CHECKING:
    from rollwalk.actions.starter import Starter

_FOR_EVER = 2**62


class Action:
    """An action that has been started. It advances as the world steps."""

    # Set here, so that a subclass's __init__ need not call this one's.
    _replicant: Starter | None = None
    _name = ""
    _serial = 0  # the core's number for it; 0 if it runs in Python, or its result is final
    _tag = 0
    _epoch: object = None  # the world's, when the status was last read
    _status = ActionStatus.ongoing
    _reason = ""

    @property
    def status(self) -> ActionStatus:
        """`ongoing`, `success`, or how it failed. It goes back with the world, in a restore."""
        replicant = self._replicant
        if self._serial and replicant is not None and not replicant._removed:
            epoch = replicant.world._epoch
            if self._status == ActionStatus.ongoing or self._epoch is not epoch:
                self._take(replicant._core.outcome(replicant.id, self._serial, self._tag))
                self._epoch = epoch
                if self._status == ActionStatus.ongoing:
                    replicant._unfinished[id(self)] = self
        return self._status

    def _take(self, outcome: tuple[int, str] | None) -> None:
        if outcome is not None:
            self._status, self._reason = ActionStatus(outcome[0]), outcome[1]
        elif self._status == ActionStatus.ongoing:
            self._status = ActionStatus.cancelled
            self._reason = "the world was restored to a state without it"

    @property
    def reason(self) -> str:
        """Why it failed, in words. It is empty otherwise."""
        return self._reason if self.done else ""

    @property
    def done(self) -> bool:
        """Whether it has ended."""
        return self.status != ActionStatus.ongoing

    def wait(self, timeout: float | None = None) -> ActionStatus:
        """Step the world until this action ends, and return its status.

        After `timeout` simulated seconds it returns `ongoing`, and the action goes on.
        """
        step_until_any([self], timeout)
        return self.status

    def cancel(self) -> None:
        """End it as `cancelled`, leaving its limbs where they are. Does nothing if it has ended."""
        if not self.done:
            self._cancel("cancel() was called")

    def _cancel(self, reason: str) -> None:
        replicant = self._started()
        replicant._core.cancel_action(replicant.id, self._serial, reason)

    def _started(self) -> Starter:
        if self._replicant is None:
            raise ValueError(f"{self!r} has not been started; pass it to a replicant's do()")
        return self._replicant

    def __repr__(self) -> str:
        reason = f" ({self.reason})" if self.reason else ""
        return f"<Action {self._name or type(self).__name__}: {self.status}{reason}>"


def steps_in(timeout: float | None, dt: float) -> int:
    """The steps that it takes for `timeout` seconds to pass."""
    if timeout is None:
        return _FOR_EVER
    seconds = _checks.number(timeout, "timeout", 0, unit="seconds")
    return math.ceil(min(seconds / dt - 1e-6, _FOR_EVER))


def step_until_any(actions: Sequence[Action], timeout: float | None) -> None:
    """Step the actions' world until one of them has ended, or the time is up."""
    replicants = [action._started() for action in actions]
    world = replicants[0].world
    if any(replicant.world is not world for replicant in replicants):
        raise ValueError("the actions to wait for must be in one world")
    steps = steps_in(timeout, world.dt)
    while steps > 0 and not any(action.done for action in actions):
        if world._scripts.running or world._watcher is not None:
            world.step()
            steps -= 1
        else:
            pairs = [(each._started().id, each._serial) for each in actions]
            world._core.wait(steps, pairs)
            return
