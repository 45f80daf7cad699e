"""The rules that decide when a contact ends an action."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from rollwalk import _checks
from rollwalk.body import Thing

if TYPE_CHECKING:
    from rollwalk.replicant import BaseReplicant

_SWITCHES = ("objects", "avoid", "held", "previous_was_same")


class _WatchedList(list[Any]):
    """A list that has each change approved, and perhaps amended, before it takes effect."""

    def __init__(self, items: Iterable[Any] = ()) -> None:
        super().__init__(items)
        self.approve: Callable[[list[Any]], list[Any]] = list


def _watch(name: str) -> None:
    def method(self: _WatchedList, *arguments: Any) -> Any:
        trial = list(self)
        if name == "remove":
            arguments = tuple(each.id if isinstance(each, Thing) else each for each in arguments)
        result = getattr(trial, name)(*arguments)
        list.__setitem__(self, slice(None), self.approve(trial))
        return self if result is trial else result

    setattr(_WatchedList, name, method)


for _name in ("append", "clear", "extend", "insert", "pop", "remove"):
    _watch(_name)
for _name in ("delitem", "iadd", "imul", "setitem"):
    _watch(f"__{_name}__")


class CollisionDetection:
    """When a replicant's actions end. The rules can change at any time, and never alter physics.

    Attributes:
        objects: A contact ends the action with `collision`.
        avoid: A move or a chair's turn ends with `detected_obstacle` before it would hit something.
        held: What the replicant holds may touch its own body without ending an action.
        previous_was_same: A motion that has just ended in a collision is refused if repeated.
        exclude_objects: A list of ids that neither `objects` nor `avoid` heeds. Bodies and
            replicants that are put in it become their ids.
    """

    __slots__ = ("_replicant", "avoid", "exclude_objects", "held", "objects", "previous_was_same")

    objects: bool
    avoid: bool
    held: bool
    previous_was_same: bool
    exclude_objects: list[Any]
    _replicant: BaseReplicant | None

    def __init__(
        self,
        objects: bool = True,
        avoid: bool = True,
        held: bool = True,
        exclude_objects: Iterable[int | Thing] = (),
        previous_was_same: bool = True,
    ) -> None:
        self._replicant = None
        self.objects = objects
        self.avoid = avoid
        self.held = held
        self.previous_was_same = previous_was_same
        self.exclude_objects = exclude_objects  # type: ignore[assignment]

    def __setattr__(self, name: str, value: Any) -> None:
        if name in _SWITCHES:
            value = _checks.flag(value, name)
            if self._replicant is not None:
                self._send(self.exclude_objects, **{name: value})
        elif name == "exclude_objects":
            if not isinstance(value, Iterable) or isinstance(value, str):
                raise TypeError(f"exclude_objects must be a list of ids or bodies, not {value!r}")
            value = self._watched(value)
        super().__setattr__(name, value)

    def _watched(self, things: Iterable[int | Thing]) -> _WatchedList:
        """Refill the one list, so that a reference to it that was taken earlier stays true."""
        watched = getattr(self, "exclude_objects", None)
        if not isinstance(watched, _WatchedList):
            watched = _WatchedList()
            watched.approve = self._send
        watched[:] = things
        return watched

    def _send(self, excluded: list[Any], **changes: bool) -> list[Any]:
        """Give the core the rules, if they are a replicant's. Returns the excluded ids."""
        replicant = self._replicant
        if replicant is None:
            return excluded
        ids = [replicant.world._id_of(each, "an excluded object") for each in excluded]
        objects, avoid, held, same = (changes.get(name, getattr(self, name)) for name in _SWITCHES)
        replicant._core.set_rules(replicant.id, objects, avoid, held, same, ids)
        return ids

    def _copy_for(self, replicant: BaseReplicant) -> CollisionDetection:
        rules = CollisionDetection(**{name: getattr(self, name) for name in _SWITCHES})
        rules._replicant = replicant
        rules.exclude_objects = self.exclude_objects
        return rules

    def __repr__(self) -> str:
        fields = (f"{name}={getattr(self, name)!r}" for name in (*_SWITCHES, "exclude_objects"))
        return f"CollisionDetection({', '.join(fields)})"
