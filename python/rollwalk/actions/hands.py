"""The actions of the arms and hands."""

from __future__ import annotations

from collections.abc import Sequence
from numbers import Real
from typing import Any, Literal, TypeAlias

import numpy as np

from rollwalk import _checks
from rollwalk._types import ORIGIN, Vector
from rollwalk.actions.handle import Action
from rollwalk.actions.starter import Axis, BoundsPoint, Starter, Target, axis_number, bounds_point
from rollwalk.body import Thing
from rollwalk.enums import Arm, IkPlanType

ArmName: TypeAlias = Arm | Literal["left", "right"]
Arms: TypeAlias = ArmName | Literal["both"] | Sequence[ArmName]
PlanName: TypeAlias = IkPlanType | Literal["vertical_horizontal", "reset"]

_EITHER = 3


def side_of(arm: ArmName, name: str = "arm") -> int:
    """0 for the left arm and 1 for the right."""
    return int(arm) if isinstance(arm, Arm) else _checks.choice(arm, name, ["left", "right"])


def sides_of(arms: Any, name: str = "arm") -> list[int]:
    """The sides of one arm, of "both", or of a list of different arms."""
    if isinstance(arms, str) and arms == "both":
        return [0, 1]
    sides = [side_of(arm, name) for arm in (arms if isinstance(arms, list | tuple) else [arms])]
    if len(set(sides)) < len(sides):
        raise ValueError(f"{name} must name each arm once, not {arms!r}")
    return sides


def _bits(arms: Arms) -> int:
    if not (sides := sides_of(arms)):
        raise ValueError("arm must name at least one arm")
    return sum(1 << side for side in sides)


def one_or_either(arm: ArmName | None, name: str = "arm") -> int:
    """The core's bit for an arm, or both bits to let it choose."""
    return _EITHER if arm is None else 1 << side_of(arm, name)


def _plan_number(plan: PlanName | None) -> int:
    if plan is None or isinstance(plan, IkPlanType):
        return int(plan or 0)
    return 1 + _checks.choice(plan, "plan", [each.name for each in IkPlanType])


def _is_list_of_targets(target: Any) -> bool:
    """No position has fewer than three numbers, and no one has more than two hands."""
    is_listed = isinstance(target, list | tuple) or (isinstance(target, np.ndarray) and target.ndim)
    floats = (float, np.floating)
    return bool(is_listed and 0 < len(target) < 3 and not isinstance(target[0], floats))


class Handling(Starter):
    """The trunk leans, and a walker crouches, for whatever the arm alone cannot reach.

    A `duration` is in simulated seconds for each motion of the arm. One that needs a deep lean or
    crouch takes longer.
    """

    __slots__ = ()

    def reach_for(
        self,
        target: Target | Sequence[Target],
        arm: Arms,
        *,
        absolute: bool = True,
        offhand_follows: bool = False,
        arrived_at: float = 0.09,
        max_distance: float = 1.5,
        duration: float = 0.25,
        from_held: bool = False,
        held_point: BoundsPoint = "bottom",
        plan: PlanName | None = None,
    ) -> Action:
        """Move one hand or both to a target, and keep them there.

        Args:
            target: For a position (3,) or a pose (7,), the wrist goes straight to it. For a body,
                the fingers stop just short of it, going round whatever is in the way. Two arms
                take one target, or a list of two.
            arm: One arm, "both", or a list.
            absolute: If not, positions are in the replicant's own frame.
            offhand_follows: The other hand keeps its place relative to this one.
            arrived_at: How near the hand must come, in metres.
            max_distance: It is refused if the hand starts more metres away than this.
            duration: In seconds.
            from_held: The load's `held_point` goes to the target, in place of the wrist.
            held_point: A point on the load's own box.
            plan: What to do first: "vertical_horizontal" rises or sinks to the target's height in
                half of the time, and "reset" goes to rest.
        """
        sides, bits = sides_of(arm), _bits(arm)
        targets: Any = target if _is_list_of_targets(target) else [target] * len(sides)
        if len(targets) != len(sides):
            raise ValueError(
                "target must be 3 numbers (x, y, z), a pose, a body, or a list with one of those "
                f"for each arm, not {target!r}"
            )
        places = [self._target(targets[sides.index(side)]) for side in sorted(sides)]
        return self._start(
            "reach_for",
            **dict(zip(("target", "right_target"), places, strict=False)),
            sides=bits,
            relative=not _checks.flag(absolute, "absolute"),
            offhand_follows=_checks.flag(offhand_follows, "offhand_follows"),
            arrived_at=arrived_at,
            max_distance=max_distance,
            duration=duration,
            from_held=_checks.flag(from_held, "from_held"),
            bounds_point=bounds_point(held_point, "held_point"),
            plan=_plan_number(plan),
        )

    def reset_arm(self, arm: Arms, *, duration: float = 0.25) -> Action:
        """Bring one arm, "both" or a list back to rest, in `duration` seconds.

        A hand with a load carries it in front.
        """
        return self._start("reset_arm", sides=_bits(arm), duration=duration)

    def grasp(
        self,
        target: int | Thing,
        arm: ArmName,
        *,
        angle: float | None = None,
        axis: Axis | None = "pitch",
        relative_to_hand: bool = True,
        offset: float = 0.0,
    ) -> Action:
        """Take hold of a dynamic body within 0.15 m of the palm, without moving the arm.

        Args:
            target: The body. What rests in or on it comes along.
            arm: The hand.
            angle: The body is turned to this many radians about `axis`, and kept so. With None
                for either, it is held as it lies.
            axis: "roll", "pitch" or "yaw": X, Y or Z.
            relative_to_hand: Whether those are the hand's axes, or else the replicant's. An angle
                of 0 from the replicant's keeps the body level, however the hand turns.
            offset: Shifts the body this many metres towards the back of the hand.
        """
        number = -1 if axis is None else axis_number(axis)
        return self._start(
            "grasp",
            target=self._world._id_of(target, "target"),
            sides=1 << side_of(arm),
            angle=0.0 if angle is None else angle,
            axis=-1 if angle is None else number,
            level=not _checks.flag(relative_to_hand, "relative_to_hand"),
            offset=offset,
        )

    def drop(
        self,
        arm: ArmName | None = None,
        *,
        max_num_frames: int | None = None,
        offset: float | Vector = 0.0,
        velocity: Vector = ORIGIN,
    ) -> Action:
        """Let go, and wait for the body to come to rest.

        Args:
            arm: By default the one that holds something; the right, if both do.
            max_num_frames: After so many steps (by default, 1 s) it ends with `still_dropping`.
            offset: First shifts the body by up to 0.25 m, as far as nothing blocks it: this many
                metres along its own X, or to this position (3,) in the world.
            velocity: Throws it, at (3,) m/s in the world's axes.
        """
        steps = round(1 / self._world.dt) if max_num_frames is None else max_num_frames
        return self._start(
            "drop",
            sides=one_or_either(arm),
            max_steps=_checks.whole_number(steps, "max_num_frames"),
            velocity=velocity,
            **{"offset" if isinstance(offset, Real) else "target": offset},
        )

    def pick_up(
        self, target: int | Thing, arm: ArmName | None = None, *, duration: float = 0.6
    ) -> Action:
        """Reach for a body, take it with its contents, and bring it to the carrying pose.

        The base stays where it is. `arm` is by default the nearer free hand. Each motion of the
        arm takes `duration` seconds, or longer for a deep lean or crouch.
        """
        body = self._world._id_of(target, "target")
        return self._start("pick_up", target=body, sides=one_or_either(arm), duration=duration)

    def place(self, target: Target, arm: ArmName | None = None, *, duration: float = 0.6) -> Action:
        """Set a load down, let go, and bring the hand back to rest.

        It goes on the surface at or under a position (3,), or on the nearest free, level spot of a
        body. `arm` is by default the one that holds something; the right, if both do. `duration`
        is as for `pick_up`.
        """
        where = self._target(target)
        return self._start("place", target=where, sides=one_or_either(arm), duration=duration)

    def put_in(
        self, container: int | Thing, arm: ArmName | None = None, *, duration: float = 0.6
    ) -> Action:
        """Like `place`, but into a body that is open at the top. That may be in a hand."""
        body = self._world._id_of(container, "container")
        return self._start("put_in", target=body, sides=one_or_either(arm), duration=duration)

    def give(
        self,
        receiver: int | Thing,
        arm: ArmName | None = None,
        *,
        receiver_arm: ArmName | None = None,
        duration: float = 0.6,
    ) -> Action:
        """Hold a load out to another replicant, which takes it with a free hand.

        Neither base moves. It ends with the load in the receiver's carrying pose. `arm` and
        `duration` are as for `place`, and `receiver_arm` is by default either.
        """
        other = self._world.get(self._world._id_of(receiver, "receiver"))
        if isinstance(other, Starter):
            other._read_outcomes()
        return self._start(
            "give",
            target=other.id,
            sides=one_or_either(arm),
            other_sides=one_or_either(receiver_arm, "receiver_arm"),
            duration=duration,
        )
