"""Waiting on several actions or replicants at once."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TypeVar

from rollwalk.actions.handle import Action, step_until_any, steps_in
from rollwalk.actions.starter import Starter
from rollwalk.enums import ActionStatus

_Awaited = TypeVar("_Awaited", bound=Action | Starter)


def wait_any(
    *awaited: _Awaited | Iterable[_Awaited], timeout: float | None = None
) -> _Awaited | None:
    """Step the world until one of several actions has ended, and return that one.

    They are given as arguments or in a list. A replicant stands for its latest action, and is
    returned in its place. If some have ended already, it returns the first without stepping. After
    `timeout` simulated seconds it returns None.
    """
    pairs = _with_actions(awaited)
    step_until_any([action for _, action in pairs], timeout)
    return next((item for item, action in pairs if action.done), None)


def wait_all(
    *awaited: Action | Starter | Iterable[Action | Starter], timeout: float | None = None
) -> list[ActionStatus]:
    """Step the world until every one has ended, and return their statuses. See `wait_any`."""
    actions = [action for _, action in _with_actions(awaited)]
    step_until_any(actions, 0)
    world = actions[0]._started().world
    deadline = world.time + steps_in(timeout, world.dt) * world.dt
    for action in actions:
        action.wait(max(deadline - world.time, 0))
    return [action.status for action in actions]


def _with_actions(
    arguments: Iterable[_Awaited | Iterable[_Awaited]],
) -> list[tuple[_Awaited, Action]]:
    items = [
        item
        for argument in arguments
        for item in (argument if isinstance(argument, Iterable) else [argument])
    ]
    if not items:
        raise ValueError("there must be at least one action or replicant to wait for")
    return [(item, _action_of(item)) for item in items]


def _action_of(item: object) -> Action:
    if isinstance(item, Action):
        return item
    if not isinstance(item, Starter):
        raise TypeError(f"only actions and replicants can be waited for, not {item!r}")
    if item.action is None:
        raise ValueError(f"{item!r} has not started any action")
    return item.action
