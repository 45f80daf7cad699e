"""Actions that are written in Python."""

from __future__ import annotations

from collections.abc import Callable, Generator, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

from rollwalk import _checks
from rollwalk.actions.handle import Action
from rollwalk.enums import ActionStatus
from rollwalk.errors import Error

if TYPE_CHECKING:
    from rollwalk.replicant import BaseReplicant

Script: TypeAlias = Generator[Action | Sequence[Action] | None, Any, object]


class ActionFailed(Error):
    """Raised inside a script when an action that it yielded fails. A script may raise it too.

    If the script lets it out, the script's action ends with its `status` and `reason`.
    """

    def __init__(self, reason: str, status: ActionStatus = ActionStatus.failure) -> None:
        super().__init__(reason)
        self.reason = reason
        self.status = status


class CustomAction(Action):
    """The base of an action of your own: override the hooks, and give one to `replicant.do`.

    A hook may read the world, start other actions and use direct control, but not step or wait.
    """

    _children: Sequence[Action] = ()

    def start(self, replicant: BaseReplicant) -> None:
        """Called once, by `do`."""

    def step(self, replicant: BaseReplicant) -> None:
        """Called after each step of the world, until `succeed` or `fail` is called."""

    def end(self, replicant: BaseReplicant) -> None:
        """Called once, however it ended. Actions that it started have been cancelled by then."""

    def succeed(self) -> None:
        """End with `success`."""
        self._end_as(ActionStatus.success, "")

    def fail(self, reason: str, status: ActionStatus = ActionStatus.failure) -> None:
        """End with a reason in words."""
        if ActionStatus(status) in (ActionStatus.ongoing, ActionStatus.success):
            raise ValueError(f"status must be a way to fail, not {ActionStatus(status)}")
        self._end_as(ActionStatus(status), _checks.text(reason, "reason"))

    def _cancel(self, reason: str) -> None:
        self.fail(reason, ActionStatus.cancelled)

    def _end_as(self, status: ActionStatus, reason: str) -> None:
        scripts = self._started().world._scripts
        if not self.done:
            self._status, self._reason = status, reason
            scripts.conclude(self)


class ScriptedAction(CustomAction):
    """Runs a generator, which yields what it waits for."""

    def __init__(self, script: Script) -> None:
        self._script = script
        self._name = getattr(script, "__name__", "script")
        self._awaited: Sequence[Action] = ()

    def start(self, replicant: BaseReplicant) -> None:
        self.step(replicant)

    def step(self, replicant: BaseReplicant) -> None:
        try:
            while not self.done and self._resume():
                pass
        except StopIteration:
            self.succeed()
        except ActionFailed as failure:
            self.fail(failure.reason, failure.status)

    def end(self, replicant: BaseReplicant) -> None:
        self._script.close()

    def _resume(self) -> bool:
        """Runs the script to its next yield if it can. Returns whether it may go on at once."""
        failures = (
            each for each in self._awaited if each.done and each.status != ActionStatus.success
        )
        if failed := next(failures, None):
            yielded = self._script.throw(ActionFailed(failed.reason, failed.status))
        elif all(each.done for each in self._awaited):
            yielded = next(self._script)
        else:
            return False
        awaited = yielded if isinstance(yielded, list | tuple) else [yielded]
        if yielded is not None and not all(isinstance(each, Action) for each in awaited):
            raise TypeError(
                f"a script must yield an action, a list of them or nothing, not {yielded!r}"
            )
        self._awaited = [each for each in awaited if isinstance(each, Action)]
        if any(each._started().world is not self._started().world for each in self._awaited):
            raise ValueError("a script can wait only for actions in its own world")
        return bool(self._awaited)


class Scripts:
    """The custom actions that are running in a world."""

    def __init__(self) -> None:
        # By id(), since a user's class may compare by value, or have no hash.
        self.running: dict[int, tuple[CustomAction, BaseReplicant]] = {}
        self._in_hooks: list[CustomAction] = []  # the innermost last

    def adopt(self, child: Action) -> bool:
        """Notes an action that a hook has started. Returns whether its own replicant's did."""
        if not self._in_hooks:
            return False
        parent = self._in_hooks[-1]
        parent._children = [*(each for each in parent._children if not each.done), child]
        return parent._replicant is child._replicant

    def begin(self, action: CustomAction, replicant: BaseReplicant) -> None:
        """Starts it, in place of the replicant's other custom actions unless one of those asks."""
        if not any(each._replicant is replicant for each in self._in_hooks):
            for other, owner in list(self.running.values()):
                if owner is replicant and not other.done:
                    other._cancel("replaced by a later action")
        self.running[id(action)] = action, replicant
        self._call(action, action.start)

    def step(self, step_core: Callable[[int], None], count: int) -> None:
        """Takes steps one at a time, for as long as there are hooks to call."""
        self.before_step()
        while count > 0 and self.running:
            step_core(1)
            count -= 1
            self.after_step()
        step_core(count)

    def before_step(self) -> None:
        """Refuses a step that a hook asks for."""
        if self._in_hooks:
            raise Error("a custom action cannot step the world or wait; yield the action instead")

    def after_step(self) -> None:
        """Calls the hooks, newest first, so that a parent sees at once that its child has ended."""
        for action, _ in reversed(list(self.running.values())):
            if id(action) in self.running:
                self._call(action, action.step)

    def cancel_all(self, reason: str) -> None:
        """Ends them all, and any that their end hooks start."""
        if self._in_hooks:
            raise Error("a custom action cannot restore its own world")
        while self.running:
            action, _ = next(iter(self.running.values()))
            action._cancel(reason)

    def conclude(self, action: CustomAction) -> None:
        """Cleans up after one that has ended, unless it is still inside a hook."""
        if any(each is action for each in self._in_hooks) or id(action) not in self.running:
            return
        _, replicant = self.running[id(action)]
        self._in_hooks.append(action)
        try:
            for child in action._children:
                if not child.done:
                    child._cancel("the action that started it ended")
            action.end(replicant)
        finally:
            self._in_hooks.pop()
            del self.running[id(action)]

    def _call(self, action: CustomAction, hook: Callable[[BaseReplicant], None]) -> None:
        self._in_hooks.append(action)
        try:
            if not action.done:
                hook(self.running[id(action)][1])
        except BaseException as error:
            action.fail(f"it raised {error!a}")
            raise
        finally:
            self._in_hooks.pop()
            if action.done:
                self.conclude(action)
