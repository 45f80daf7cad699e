"""What every action's method needs in order to start it."""

from __future__ import annotations

import contextlib
from collections.abc import Generator
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, cast, get_args
from weakref import WeakValueDictionary

import numpy as np

from rollwalk import _checks
from rollwalk._types import Vector
from rollwalk.actions.custom import CustomAction, Script, ScriptedAction
from rollwalk.actions.handle import Action
from rollwalk.body import Thing
from rollwalk.errors import Error

if TYPE_CHECKING:
    from rollwalk.replicant import BaseReplicant
    from rollwalk.roster import Entry
    from rollwalk.world import World

Target: TypeAlias = Vector | int | Thing
BoundsPoint: TypeAlias = Literal["center", "front", "back", "left", "right", "top", "bottom"]
Axis: TypeAlias = Literal["roll", "pitch", "yaw"]

_Identity: TypeAlias = tuple[int, int, int]  # a built-in action's serial, tag and kind

# In the core's order.
KINDS = (
    *("move_by", "move_to", "turn_by", "turn_to", "reach_for", "reset_arm", "grasp", "drop"),
    *("pick_up", "place", "put_in", "give", "look_at", "rotate_head", "reset_head", "animate"),
    *("navigate_to", "patrol", "open", "close"),
)


def bounds_point(value: BoundsPoint, name: str) -> int:
    """The core's number for a point on a body's box."""
    return _checks.choice(value, name, get_args(BoundsPoint))


def axis_number(value: Axis) -> int:
    """0, 1 or 2, for a turn about X, Y or Z."""
    return _checks.choice(value, "axis", get_args(Axis))


class Starter(Thing):
    """The part of a replicant that starts actions, and keeps their handles true."""

    __slots__ = ("_ending", "_handles", "_latest", "_unfinished")

    _entry: Entry

    def __init__(self, world: World, id: int) -> None:
        super().__init__(world, id)
        # A handle refers to this, so this refers to handles only weakly; see roster.py.
        self._latest: tuple[object, _Identity | None] = (None, None)  # the epoch, and the action
        self._ending: tuple[int, str] | None = None  # that action's, once this has been removed
        self._unfinished: WeakValueDictionary[int, Action] = WeakValueDictionary()  # by id()
        self._handles: WeakValueDictionary[tuple[int, int], Action] = WeakValueDictionary()

    @property
    def action(self) -> Action | None:
        """The action that was started last, other than by a custom one. Assigning one is `do`."""
        # While another thread has the world, the core cannot be asked.
        with contextlib.suppress(Error):
            if (latest := self._read_latest()) != self._latest:
                # A batch has started one, or the world has been restored.
                self._entry.action, self._latest = None, latest
        if self._entry.action is not None or self._latest[1] is None:
            return self._entry.action
        action = self._handles.get(self._latest[1][:2]) or self._handle(self._latest[1])
        if self._ending is not None:
            action._take(self._ending)
        return action

    @action.setter
    def action(self, action: CustomAction | Script) -> None:
        self.do(action)

    def do(self, action: CustomAction | Script) -> Action:
        """Start an action of your own, in place of any other such.

        It is a `CustomAction`, or a generator. The generator yields an action or a list of them to
        wait for, or nothing to wait for one step. If one fails, `ActionFailed` is raised there.
        """
        if isinstance(action, Generator):
            action = ScriptedAction(action)
        if not isinstance(action, CustomAction):
            raise TypeError(
                f"action must be a CustomAction or a generator, not {action!r}"
                + ("; call it first" if callable(action) else "")
            )
        if action._replicant is not None:
            raise ValueError(f"{action!r} has been started before; make a new one")
        self._core.describe(self._id)  # refuses a replicant that has been removed
        self._read_outcomes()
        action._replicant = self
        self._unfinished[id(action)] = action
        self._track(action)
        self._world._scripts.begin(action, cast("BaseReplicant", self))
        return action

    def _target(self, target: Target) -> int | Vector:
        is_thing = isinstance(target, Thing | int | np.integer)
        return self._world._id_of(target, "target") if is_thing else target  # type: ignore[arg-type, return-value]

    def _start(self, kind: str, **entries: Any) -> Action:
        self._read_outcomes()
        identity = self._core.start_action(self._id, KINDS.index(kind), entries)
        self._disown(identity)
        action = self._handle(identity)
        self._track(action)
        return action

    def _disown(self, identity: _Identity | None) -> None:
        """After a restore, a new action can look just like one that an old handle followed."""
        if identity is not None and (old := self._handles.pop(identity[:2], None)):
            old._serial = 0

    def _handle(self, identity: _Identity) -> Action:
        action = self._handles.get(identity[:2]) or Action()
        action._serial, action._tag, kind = identity
        action._name = KINDS[kind]
        action._replicant = self
        self._handles[identity[:2]] = self._unfinished[id(action)] = action
        return action

    def _read_latest(self) -> tuple[object, _Identity | None]:
        return self._world._epoch, self._core.latest_action(self._id)

    def _track(self, action: Action) -> None:
        if not self._world._scripts.adopt(action):
            self._entry.action = action if isinstance(action, CustomAction) else None
        elif self._entry.action is None and self._latest[1] is not None:
            self._entry.action = self._handle(self._latest[1])
        self._latest = self._read_latest()

    def _read_outcomes(self) -> None:
        """The core remembers only a few replaced actions, so their handles read them first."""
        if self._unfinished:
            for key, action in list(self._unfinished.items()):
                if action.done:
                    del self._unfinished[key]

    def _before_removal(self) -> None:
        latest = self.action  # while this is held, it is among the unfinished
        # An end hook may start more.
        while self._unfinished:
            for action in list(self._unfinished.values()):
                if not action.done:
                    action._cancel("the replicant was removed")
            self._read_outcomes()
        if (latest := self.action) is not None:
            self._ending = latest.status, latest.reason
