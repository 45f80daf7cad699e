"""The rules that decide when a contact ends an action."""

from __future__ import annotations

import weakref
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, SupportsIndex

from rollwalk import _checks
from rollwalk.body import Thing, nothing

if TYPE_CHECKING:
    from rollwalk.replicant import BaseReplicant

_SWITCHES = ("objects", "avoid", "held", "previous_was_same")


class _WatchedList(list[Any]):
    """The excluded objects. Its rules approve each change, and may amend it, before it is made."""

    def __init__(self, rules: CollisionDetection) -> None:
        super().__init__(rules._excluded)
        self.rules = rules

    def __reduce_ex__(self, protocol: SupportsIndex) -> tuple[Any, ...]:
        return list, (list(self),)


def _watch(name: str) -> None:
    def method(self: _WatchedList, *arguments: Any, **options: Any) -> Any:
        self.rules._refresh()
        trial = list(self)
        if name == "remove":
            arguments = tuple(each.id if isinstance(each, Thing) else each for each in arguments)
        result = getattr(trial, name)(*arguments, **options)
        self.rules._fill(self.rules._send(trial, self.rules._switches))
        return self if result is trial else result

    setattr(_WatchedList, name, method)


for _name in ("append", "clear", "extend", "insert", "pop", "remove", "reverse", "sort"):
    _watch(_name)
for _name in ("delitem", "iadd", "imul", "setitem"):
    _watch(f"__{_name}__")


class _Switch:
    """One of the rules that are on or off."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, rules: CollisionDetection, owner: type | None = None) -> bool:
        if rules is None:
            return self  # type: ignore[unreachable, unused-ignore]
        rules._refresh()
        return rules._switches[self._name]

    def __set__(self, rules: CollisionDetection, value: bool) -> None:
        rules._refresh()
        switches = {**rules._switches, self._name: _checks.flag(value, self._name)}
        rules._send(rules._excluded, switches)
        rules._switches = switches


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

    __slots__ = ("__weakref__", "_epoch", "_excluded", "_list", "_replicant", "_switches")

    objects = _Switch()
    avoid = _Switch()
    held = _Switch()
    previous_was_same = _Switch()

    def __init__(
        self,
        objects: bool = True,
        avoid: bool = True,
        held: bool = True,
        exclude_objects: Iterable[int | Thing] = (),
        previous_was_same: bool = True,
    ) -> None:
        self._replicant: BaseReplicant | None = None
        self._epoch: object = None
        values = zip(_SWITCHES, (objects, avoid, held, previous_was_same), strict=True)
        self._switches = {name: _checks.flag(value, name) for name, value in values}
        self._excluded: list[Any] = []
        self._list: Callable[[], _WatchedList | None] = nothing  # weak, as it refers to these
        self.exclude_objects = exclude_objects

    @property
    def exclude_objects(self) -> list[Any]:
        """Always the same list, so that a reference to it that was taken earlier stays true."""
        self._refresh()
        if (watched := self._list()) is None:
            watched = _WatchedList(self)
            self._list = weakref.ref(watched)
        return watched

    @exclude_objects.setter
    def exclude_objects(self, things: Iterable[int | Thing]) -> None:
        if not isinstance(things, Iterable) or isinstance(things, str):
            raise TypeError(f"exclude_objects must be a list of ids or bodies, not {things!r}")
        self.exclude_objects[:] = things

    def _fill(self, excluded: Iterable[Any]) -> None:
        self._excluded = list(excluded)
        if (watched := self._list()) is not None:
            list.__setitem__(watched, slice(None), self._excluded)

    @classmethod
    def _of(cls, replicant: BaseReplicant) -> CollisionDetection:
        """Those that the core has, which are read when they are first needed."""
        rules = cls.__new__(cls)
        rules._replicant, rules._epoch, rules._list = replicant, None, nothing
        return rules

    def _refresh(self) -> None:
        replicant = self._replicant
        if replicant is not None and self._epoch is not replicant.world._epoch:
            switches, excluded = replicant._read_rules()
            self._switches = dict(zip(_SWITCHES, map(bool, switches), strict=True))
            self._fill(excluded)
            self._epoch = replicant.world._epoch

    def _send(self, excluded: list[Any], switches: dict[str, bool]) -> list[Any]:
        """Give the core the rules, if they are a replicant's. Returns the excluded ids."""
        replicant = self._replicant
        if replicant is None:
            return excluded
        ids = [replicant.world._id_of(each, "an excluded object") for each in excluded]
        objects, avoid, held, same = switches.values()
        replicant._core.set_rules(replicant.id, objects, avoid, held, same, ids)
        return ids

    def _give_to(self, replicant: BaseReplicant) -> None:
        CollisionDetection._of(replicant)._send(self.exclude_objects, self._switches)

    def __reduce__(self) -> tuple[Any, ...]:
        excluded = list(self.exclude_objects)
        return type(self), (self.objects, self.avoid, self.held, excluded, self.previous_was_same)

    def __repr__(self) -> str:
        fields = (f"{name}={getattr(self, name)!r}" for name in (*_SWITCHES, "exclude_objects"))
        return f"CollisionDetection({', '.join(fields)})"
