"""Turns one call of an action's method into a record for each world of a batch."""

from __future__ import annotations

import functools
import inspect
import reprlib
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from rollwalk import _checks, _core
from rollwalk.actions.gestures import Gesturing
from rollwalk.actions.hands import Handling
from rollwalk.actions.moves import Moving
from rollwalk.actions.starter import KINDS
from rollwalk.body import Thing
from rollwalk.storage import tables

if TYPE_CHECKING:
    from rollwalk.replicant import BaseReplicant
    from rollwalk.world import World

_AMOUNTS = ("distance", "angle")
_TARGETS = ("target", "container", "receiver")


class _Drafter(Moving, Handling, Gesturing):
    """Stands in for a replicant: its methods check their arguments, but start nothing."""

    def __init__(self, replicant: BaseReplicant) -> None:
        super().__init__(replicant.world, replicant.id)
        vars(self).update(_SPEED=replicant._SPEED, _TURN_SPEED=replicant._TURN_SPEED)

    def _start(self, kind: str, **entries: Any) -> Any:
        return self._core.define_action(KINDS.index(kind), entries)


@functools.cache
def _definition_dtype() -> np.dtype[np.void]:
    return tables.dtype_of(dict(tables.current_layouts())["actions"])["def"]


@functools.cache
def _signature(action: str) -> inspect.Signature:
    return inspect.signature(getattr(_Drafter, action))


def blank(count: int) -> NDArray[np.void]:
    """Records that say nothing."""
    return np.zeros(count, _definition_dtype())


def actors(
    worlds: Sequence[World], indices: Iterable[int], replicant: int
) -> dict[int, BaseReplicant]:
    """The replicant at one place in each of some worlds, by the world's index."""
    place, found = _checks.whole_number(replicant, "replicant"), {}
    for index in indices:
        crowd = worlds[index].replicants
        if not 0 <= place < len(crowd):
            raise ValueError(f"replicant is {place}, but world {index} has {len(crowd)}")
        found[index] = crowd[place]
    return found


def targets(worlds: Sequence[World], target: Any) -> NDArray[np.void]:
    """Records that have only a target. It has no loop over the worlds, so it suits every step."""
    if isinstance(target, list | np.ndarray) and not _is_scalar(target):
        values = _per_world(target, "target", len(worlds), {})
    elif isinstance(target, Thing):
        values = np.array([target.id])
    elif isinstance(target, int | np.integer):
        values = np.array([_checks.whole_number(target, "target")])
    else:
        values = _core.vector(target, "target")[np.newaxis]
    records = blank(len(worlds))
    with np.errstate(over="ignore"):  # the core refuses what becomes infinite
        if values.ndim == 1:
            records["target"]["has_id"], records["target"]["id"] = True, values
        else:
            records["target"]["pose"][:, :3] = values[:, :3]
    return records


def definitions(
    actors: dict[int, BaseReplicant], count: int, action: str, *args: Any, **options: Any
) -> NDArray[np.void]:
    """A record for each of `count` worlds. `actors` has the replicants of those that act."""
    _checks.choice(action, "action", KINDS)
    try:
        arguments = _signature(action).bind(None, *args, **options).arguments
    except TypeError as error:
        raise TypeError(f"{action}() {error}") from None
    del arguments["self"]
    for name in _TARGETS:
        if isinstance(arguments.get(name), Thing):
            arguments[name] = arguments[name].id  # each world's own of that id
    varying = {
        name: _per_world(arguments[name], name, count, actors)
        for name in (*_AMOUNTS, *_TARGETS)
        if isinstance(arguments.get(name), list | np.ndarray) and not _is_scalar(arguments[name])
    }
    records = blank(count)
    for indices in _groups(actors, action):
        first = {name: values[indices[0]].tolist() for name, values in varying.items()}
        draft = getattr(_Drafter(actors[indices[0]]), action)(**arguments | first)
        records[indices] = np.frombuffer(draft, records.dtype)
    for name, values in varying.items():
        _spread(records, name, values)
    return records


def _is_scalar(value: object) -> bool:
    return isinstance(value, np.ndarray) and value.ndim == 0


def _groups(actors: dict[int, BaseReplicant], action: str) -> list[list[int]]:
    """Those that can share a draft: defaults follow the body and dt, and a clip's id the world."""
    groups: dict[object, list[int]] = {}
    for index, actor in actors.items():
        key = index if action == "animate" else (type(actor), actor._world._dt)
        groups.setdefault(key, []).append(index)
    return list(groups.values())


def _per_world(
    values: Sequence[Any] | NDArray[Any], name: str, count: int, actors: dict[int, BaseReplicant]
) -> NDArray[Any]:
    shared = "; give a tuple for one position in all" if name in _TARGETS else ""
    if len(values) != count:
        raise ValueError(
            f"{name} must have an entry for each of {count} worlds, not {len(values)}{shared}"
        )
    if isinstance(values, list):
        values = [each.id if isinstance(each, Thing) else each for each in values]
    if isinstance(values, list) and len({np.shape(each) for each in values}) > 1:
        raise ValueError(
            f"the entries of {name} must all be of one kind, not {reprlib.repr(values)}"
        )
    array = np.asarray(values)
    if name in _AMOUNTS:
        fits, forms = array.ndim == 1 and array.dtype.kind in "iuf", "numbers"
    else:
        are_ids = array.ndim == 1 and array.dtype.kind in "iu"
        fits = are_ids or (array.shape[1:] in ((3,), (7,)) and array.dtype.kind in "iuf")
        forms = "ids, bodies, positions or poses"
        if are_ids:
            _checks.whole_number(max(array.max(), -array.min()), f"each id in {name}")
    if not fits:
        raise ValueError(
            f"{name} must hold {forms}, not {array.dtype} of shape {array.shape}{shared}"
        )
    if array.shape[1:] == (7,):  # to the core, four zeros would mean any rotation
        for index in actors.keys() & np.flatnonzero(~array[:, 3:].any(axis=1)).tolist():
            raise ValueError(f"in world {index} of the batch, {name}'s rotation is four zeros")
    return array


def _spread(records: NDArray[np.void], name: str, values: NDArray[Any]) -> None:
    with np.errstate(over="ignore"):  # the core refuses what becomes infinite
        if name in _AMOUNTS:
            records["amount"] = values
            return
        # Two hands that reach for one target each have it.
        both = (records["kind"] == KINDS.index("reach_for")) & (records["sides"] == 3)
        for target, rows in ((records["target"], slice(None)), (records["right_target"], both)):
            if values.ndim == 1:
                target["id"][rows] = values[rows]
            else:
                target["pose"][rows, : values.shape[1]] = values[rows]
