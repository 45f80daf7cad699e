"""A pilot's orders in a task, where they must become the environment's actions."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import NDArray

from rollwalk import _core
from rollwalk._types import Vector
from rollwalk.body import Body
from rollwalk.enums import ActionStatus, Arm, Limb, LimbMode
from rollwalk.replicant import BaseReplicant
from rollwalk.tasks import Env
from rollwalk.viewer.helm import SPEED, TURN_RATE, Helm, Job

_ARRIVING, _TAKING, _PUTTING = 1, 2, 3  # as rw_intent_kind


class _Errand:
    """What a click or an arrow began. With `turns` it holds a velocity; else the escort drives."""

    def __init__(self, turns: int | None = None) -> None:
        self.status, self.reason, self.turns = ActionStatus.ongoing, "", turns

    @property
    def done(self) -> bool:
        return self.status != ActionStatus.ongoing

    def cancel(self) -> None:
        self.status = ActionStatus.cancelled


class TaskHelm(Helm):
    """It writes a record of its own, and never the replicant's. Make one for each episode.

    Attributes:
        route: The points of what is left of it.
    """

    _action: _Errand | None

    def __init__(self, env: Env) -> None:
        super().__init__(env.replicant)
        self.route = b""
        self._env, self._escort = env, _core.escort_create()
        hands = env._game.options.hands
        self._arms = [arm for arm in self._arms if hands in (arm.name, "both")]
        self._wish = np.zeros((), _core.CONTROL)
        self._hold_loads()

    @property
    def is_busy(self) -> bool:
        """Whether a click is being carried out, or keys are held."""
        return self._action is not None or self._steering > 0

    def action(self) -> NDArray[np.float32]:
        """The environment's next."""
        errand, self.route = self._action, b""
        if errand is not None and errand.turns is None:
            period = self._env._game.arena.period
            record, status, errand.reason, self.route = _core.escort_advise(*self._place(), period)
            self._wish[()] = np.frombuffer(record, _core.CONTROL)[0]
            errand.status = ActionStatus(status)
        elif errand is not None and errand.turns is not None:
            errand.turns -= 1
            errand.status = ActionStatus.ongoing if errand.turns else ActionStatus.success
        action = self._env.action_for(self._wish)
        if errand is not None and errand.done:
            self._drive(0.0, 0.0)
        return action

    def reach(self, arm: Arm, target: Vector) -> None:
        """As for any helm. A rotation counts only if the task's actions have them."""
        self._require(arm)
        if not np.isfinite(target).all():
            raise ValueError(f"a hand's target must be finite, not {target}")
        if self._action is not None and self._action.turns is None:
            self._cancel()
        limb = Limb[f"{arm.name}_hand"]
        self._wish["limb_modes"][limb] = LimbMode.target
        self._wish["limb_targets"][limb] = np.pad(target, (0, 7 - len(target)))

    def _place(self) -> tuple[object, _core.World, int]:
        return self._escort, self._replicant.world._core, self._replicant.id

    def _require(self, arm: Arm) -> None:
        if arm not in self._arms:
            raise ValueError(f"this task's actions do not drive the {arm.name} hand")

    def _hold_loads(self) -> None:
        held = self._replicant.dynamic.held_objects
        self._wish["grip_closed"] = [arm in held for arm in Arm]

    def _cancel(self) -> None:
        if self._action is not None:
            self._drive(0.0, 0.0)
            self._hold_loads()
        super()._cancel()

    def _drive(self, forward: float, turn: float) -> None:
        self._wish["velocity"] = forward, 0.0, turn

    def _set_grip(self, arm: Arm, is_closed: bool) -> None:
        self._require(arm)
        if self._action is not None and self._action.turns is None:
            self._cancel()
        self._wish["grip_closed"][arm] = is_closed

    def _nudge(self, distance: float, angle: float) -> Job:
        turn_seconds = 1 / self._env._game.rate
        turns = math.ceil(max(abs(distance) / SPEED, abs(angle) / TURN_RATE, 1e-3) / turn_seconds)
        self._drive(distance / (turns * turn_seconds), angle / (turns * turn_seconds))
        return _Errand(turns)

    def _rest_arms(self) -> Job:
        self._wish["limb_modes"] = LimbMode.rest
        return self._nudge(0.0, 0.0)

    def _send(self, intent: int, arm: Arm, target: Body | BaseReplicant | Vector) -> Job:
        id, point = (
            (target.id, (0, 0, 0)) if isinstance(target, Body | BaseReplicant) else (0, target)
        )
        _core.escort_begin(*self._place(), intent, arm, id, point)
        return _Errand()

    def _go_to(self, target: Body | BaseReplicant | Vector) -> Job:
        return self._send(_ARRIVING, max(self._arms or self._replicant.ability.arms or Arm), target)

    def _work(self, door: Body, opens: bool) -> Job:
        raise ValueError("in a task, take the handle and drive to work a door or a drawer")

    def _fetch(self, body: Body) -> Job:
        free = set(self._arms) - self._replicant.dynamic.held_objects.keys()
        return self._send(_TAKING, max(free), body)

    def _deliver(self, target: Body) -> Job:
        laden = set(self._arms) & self._replicant.dynamic.held_objects.keys()
        return self._send(_PUTTING, max(laden), target) if laden else self._go_to(target)
