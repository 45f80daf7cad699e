"""A handle to an action that the core is running."""

from __future__ import annotations

from rollwalk import _core
from rollwalk.enums import ActionStatus


class Action:
    """An action that has been started. It advances as the world steps, and always ends."""

    __slots__ = ("_core", "_name", "_outcomes", "_replicant")

    def __init__(self, core: _core.World, replicant: int, name: str, serials: list[int]) -> None:
        self._core = core
        self._replicant = replicant
        self._name = name
        # One for each limb that it drives.
        self._outcomes = dict.fromkeys(serials, (ActionStatus.ongoing, ""))

    @property
    def status(self) -> ActionStatus:
        """`ongoing`, `success`, or how it failed."""
        return self._outcome()[0]

    @property
    def reason(self) -> str:
        """Why it failed, in words. It is empty otherwise."""
        return self._outcome()[1]

    @property
    def done(self) -> bool:
        """Whether it has ended."""
        return self.status != ActionStatus.ongoing

    def wait(self) -> ActionStatus:
        """Step the world until this action ends, and return its status."""
        for serial in self._running():
            self._core.wait(self._replicant, serial)
        return self.status

    def _running(self) -> list[int]:
        """Read and keep the outcomes that have come, and return the serials that have none."""
        running = []
        for serial, (known, _) in self._outcomes.items():
            if known == ActionStatus.ongoing:
                status, reason = self._core.outcome(self._replicant, serial)
                self._outcomes[serial] = ActionStatus(status), reason
                if status == ActionStatus.ongoing:
                    running.append(serial)
        return running

    def _outcome(self) -> tuple[ActionStatus, str]:
        if self._running():
            return ActionStatus.ongoing, ""
        failures = (each for each in self._outcomes.values() if each[0] != ActionStatus.success)
        return next(failures, (ActionStatus.success, ""))

    def _abandon(self, reason: str) -> None:
        for serial in self._running():
            self._outcomes[serial] = ActionStatus.cancelled, reason

    def __repr__(self) -> str:
        status, reason = self._outcome()
        return f"<Action {self._name}: {status}{f' ({reason})' if reason else ''}>"
