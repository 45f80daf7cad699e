"""Hinges, slides and fixed joints between bodies."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, cast, get_args

import numpy as np

from rollwalk import _checks, _core, rotations
from rollwalk._types import ORIGIN, Floats, Vector
from rollwalk.errors import RemovedError

if TYPE_CHECKING:
    from rollwalk.body import Body, Thing
    from rollwalk.world import World

JointKind: TypeAlias = Literal["fixed", "revolute", "prismatic"]
JOINT_KINDS: tuple[JointKind, ...] = get_args(JointKind)


class Joint:
    """What holds a body to its parent. `World.add_joint` makes one, and `Body.joint` finds it.

    A revolute joint's units are radians and newton metres; a prismatic one's, metres and newtons.
    """

    __slots__ = ("_body",)

    def __init__(self, body: Body) -> None:
        self._body = body

    @property
    def body(self) -> Body:
        """The body that it moves."""
        return self._body

    @property
    def parent(self) -> Body | None:
        """The body that it hangs from, or None for the world."""
        id = self._read("parent")
        return self._body.world._body(id) if id else None

    @property
    def kind(self) -> JointKind:
        """Whether it is "revolute", "prismatic" or "fixed"."""
        return JOINT_KINDS[int(self._read("kind"))]

    @property
    def anchor(self) -> Floats:
        """A point (3,) on its axis, in the body's frame."""
        return np.asarray(self._read("anchor"))

    @property
    def axis(self) -> Floats:
        """The unit vector (3,) that it turns about or slides along, in the body's frame."""
        return np.asarray(self._read("axis"))

    @property
    def handles(self) -> Floats:
        """Where its handles are now (N, 3), in the world."""
        local = self._read("handles")[: self._read("handle_count")]
        return self._body.position + rotations.rotate(self._body.rotation, local)

    @property
    def position(self) -> float:
        """How far it has turned or slid. Setting it teleports the body there, at rest."""
        return float(self._read("position"))

    @position.setter
    def position(self, value: float) -> None:
        self._core.move_joint(self._body.id, value, False)

    @property
    def velocity(self) -> float:
        """How fast its position changes, each second."""
        return float(self._read("velocity"))

    @velocity.setter
    def velocity(self, value: float) -> None:
        self._core.move_joint(self._body.id, value, True)

    @property
    def openness(self) -> float | None:
        """Its position, from 0 at zero to 1 at the limit on that side. None without limits."""
        return self._openness_at(self.position)

    def _openness_at(self, position: float) -> float | None:
        low, high = self.limits
        if self.kind == "fixed" or math.isinf(high - low):
            return None
        limit = high if position > 0 else low
        return min(abs(position / limit), 1.0) if limit else 0.0

    @property
    def limits(self) -> tuple[float, float]:
        """Its lowest and highest positions. Setting both to its position locks it."""
        return float(self._read("low")), float(self._read("high"))

    @limits.setter
    def limits(self, value: Sequence[float] | None) -> None:
        self._change(**_limit_entries(value, self.kind))

    @property
    def friction(self) -> float:
        """The torque or force that it takes to move it at all."""
        return float(self._read("friction"))

    @friction.setter
    def friction(self, value: float) -> None:
        self._change(friction=value)

    @property
    def damping(self) -> float:
        """The torque or force that resists it, for each unit of velocity."""
        return float(self._read("damping"))

    @damping.setter
    def damping(self, value: float) -> None:
        self._change(damping=value)

    def remove(self) -> None:
        """Set the body free. Removing the body or its parent does this too."""
        self._core.remove_joint(self._body.id)

    @property
    def _core(self) -> _core.World:
        self._read("kind")  # refuses one that has been removed
        return self._body._core

    def _read(self, field: str) -> Any:
        fields = self._body._core.joint(self._body.id)
        if fields is None:
            raise RemovedError(f"the joint of {self._body!r} has been removed")
        return fields[field]

    def _change(self, **changes: float) -> None:
        settings = {name: self._read(name) for name in ("low", "high", "friction", "damping")}
        self._core.set_joint(self._body.id, settings | changes)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Joint) and other._body is self._body

    def __hash__(self) -> int:
        return hash(self._body)

    def __reduce__(self) -> tuple[Any, ...]:
        return Joint, (self._body,)

    def __repr__(self) -> str:
        return f"<Joint of {self._body!r}>"


def _limit_entries(limits: Sequence[float] | None, kind: str) -> dict[str, float]:
    if limits is None:
        limits = (0.0, 0.0) if kind == "fixed" else (-math.inf, math.inf)
    try:
        low, high = limits
    except (TypeError, ValueError):
        raise TypeError(f"limits must be (low, high) or None, not {limits!r}") from None
    return {"low": low, "high": high}


class Jointing:
    """A part of `World`."""

    @property
    def joints(self) -> list[Joint]:
        """In the order of their bodies."""
        world = cast("World", self)
        return [Joint(world._body(id)) for id in world._core.jointed_bodies()]

    def add_joint(
        self,
        body: int | Thing,
        kind: JointKind,
        parent: int | Thing | None = None,
        *,
        anchor: Vector = ORIGIN,
        axis: Vector = (0.0, 0.0, 1.0),
        limits: Sequence[float] | None = None,
        position: float | None = None,
        friction: float = 0.0,
        damping: float = 0.0,
        handles: Sequence[Vector] = (),
    ) -> Joint:
        """Hang a dynamic body from another. Where the two are now is the joint's position 0.

        A body has one joint and any number of children, and passes through its parent.

        Args:
            body: The body that it moves.
            kind: "revolute" turns about the axis, by the right-hand rule, in radians.
                "prismatic" slides along it, in metres. "fixed" does neither.
            parent: A body of any motion, or None for the world.
            anchor: A point (3,) on the axis, in the body's frame.
            axis: A direction (3,) in the body's frame.
            limits: The lowest and highest positions. A door or drawer is shut at 0.
            position: Where to start. By default, as near to 0 as the limits allow.
            friction: The torque or force that it takes to move it at all, in N m or N.
            damping: The torque or force that resists it, for each rad/s or m/s.
            handles: Up to two points (3,) in the body's frame, where `open` and `close` take hold.
        """
        world = cast("World", self)
        child = world.get(body)
        holder = None if parent is None else world.get(parent)
        place, turn = child.pose[:3], child.pose[3:]
        if holder is not None:
            back = holder.pose[3:] * (-1, -1, -1, 1)
            place = rotations.rotate(back, place - holder.pose[:3])
            turn = rotations.multiply(back, turn)
        if not isinstance(handles, Sequence | np.ndarray):
            raise TypeError(f"handles must be a list of points, not {handles!r}")
        numbers = {"friction": friction, "damping": damping} | _limit_entries(limits, kind)
        world._core.add_joint(
            child.id,
            _checks.choice(kind, "kind", JOINT_KINDS),
            0 if holder is None else holder.id,
            place,
            turn,
            anchor,
            axis,
            tuple(handles),
            numbers if position is None else numbers | {"position": position},
        )
        return Joint(world._body(child.id))
