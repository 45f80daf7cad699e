"""The loop of teleoperation: frames come at the display's rate, and steps at the world's."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from rollwalk import _checks, _core
from rollwalk.teleop.operator import Operator
from rollwalk.teleop.tracked import Tracked
from rollwalk.world import World


class Session:
    """Applies each frame to an operator, and steps its world to keep up with the frames' times.

    It reads no clock, so the same frames give the same run.

    Args:
        operator: Whose world it steps.
        before_step: Called with the world before each step, as to drive another replicant.
        longest_frame: The most seconds that one frame simulates, from a step's length to 1000.
            The rest is dropped, so that one stall does not cause the next.
    """

    def __init__(
        self,
        operator: Operator,
        *,
        before_step: Callable[[World], object] | None = None,
        longest_frame: float = 0.1,
    ) -> None:
        if not isinstance(operator, Operator):
            raise TypeError(f"operator must be a teleop.Operator, not {operator!r}")
        _checks.callbacks(before_step=before_step)
        self._operator = operator
        self._world = operator.replicant.world
        self._before_step = before_step
        self._longest_frame = _checks.number(
            longest_frame, "longest_frame", self._world.dt, 1000, "s"
        )

    @property
    def operator(self) -> Operator:
        """The one that it was given."""
        return self._operator

    @property
    def world(self) -> World:
        """The one that it steps."""
        return self._world

    @property
    def remainder(self) -> float:
        """The share of a step, from 0 to 1, by which the latest frame is ahead of the world.

        For smooth motion, draw this far from the last step but one to the last.
        """
        return min(max(self._operator._status().steps_owed, 0.0), 1.0)

    def update(self, tracked: Tracked) -> int:
        """Apply a frame, and take the steps that are due. Returns how many, which may be none."""
        self._operator.apply(tracked)
        steps = _core.operator_steps_due(*self._operator._place(), self._longest_frame)
        if self._before_step is not None:
            for _ in range(steps):
                self._before_step(self._world)
                self._world.step()
        elif steps:
            self._world.step(steps)
        return steps

    def run(self, frames: Iterable[Tracked]) -> int:
        """`update` with each frame in turn. Returns the number of steps taken."""
        return sum(map(self.update, frames))
