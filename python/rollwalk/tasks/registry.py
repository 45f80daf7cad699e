"""Tasks by name."""

from __future__ import annotations

import importlib
import inspect
from collections.abc import Callable, Mapping
from typing import Any

from rollwalk import _checks, _gymnasium
from rollwalk._checks import refuse_unknown
from rollwalk.tasks.built_in import Assist, Fetch, Navigate, Transport
from rollwalk.tasks.options import NAMES, Options
from rollwalk.tasks.task import Task

_FACTORIES: dict[str, Callable[..., Task]] = {
    f"rollwalk/{task.__name__}-v0": task for task in (Navigate, Fetch, Transport, Assist)
}


def register(id: str, task: Callable[..., Task]) -> None:
    """Give a task's class a name such as "mine/Push-v0", for Gymnasium and the command line.

    Keywords that are not among an environment's `Options` are then passed to the class.
    """
    if not callable(task):
        raise TypeError(
            f"task must be a subclass of Task, or a function that makes one; not {task!r}"
        )
    _gymnasium.announce(_checks.text(id, "id"))
    _FACTORIES[id] = task


def resolve(task: Task | str, given: Mapping[str, Any]) -> tuple[Task, Options]:
    """Makes a task that is named, and parts its keywords from the environment's."""
    if isinstance(task, str):
        factory = _FACTORIES[id_of(task)]
        parameters = inspect.signature(factory).parameters.values()
        if not any(each.kind is each.VAR_KEYWORD for each in parameters):
            refuse_unknown(given, [*(each.name for each in parameters), *NAMES], task)
        task = factory(**{name: value for name, value in given.items() if name not in NAMES})
    elif isinstance(task, Task):
        refuse_unknown(given, NAMES, f"an environment of {type(task).__name__}")
    if not isinstance(task, Task):
        hint = "; call it first" if isinstance(task, type) else ""
        raise TypeError(f"task must be a Task or the name of one, not {task!r}{hint}")
    refuse_unknown(task.defaults, NAMES, f"{type(task).__name__}.defaults")
    return task, Options(
        **{**task.defaults, **{name: given[name] for name in NAMES if name in given}}
    )


def module_of(id: str) -> str | None:
    """The name of the module that defines a task, or None if no task has exactly this id."""
    return getattr(_FACTORIES[id], "__module__", "") if id in _FACTORIES else None


def id_of(name: str) -> str:
    """The whole id of a registered task, from any name for it."""
    # As in Gymnasium, "module:id" imports the module that registers it.
    module, _, id = name.rpartition(":")
    if module:
        importlib.import_module(module)
    for candidate in (id, f"rollwalk/{id}", f"rollwalk/{id.capitalize()}-v0"):
        if candidate in _FACTORIES:
            return candidate
    raise ValueError(f"there is no task {id!r}; there are {', '.join(_FACTORIES)}")
