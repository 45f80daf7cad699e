"""What a pilot's clicks, drags and keys make a replicant do. All of it ends in control records."""

from __future__ import annotations

from collections.abc import Callable, Generator
from typing import Protocol, TypeAlias

import numpy as np

from rollwalk._types import Vector
from rollwalk.actions import Action
from rollwalk.body import Body
from rollwalk.enums import ActionStatus, Arm
from rollwalk.replicant import BaseReplicant, Replicant, WheelchairReplicant

# A click on the building is on its floor if it is no higher than this above the replicant's.
_FLOOR_HEIGHT = 0.5

# With keys held, in m/s and rad/s. A page tells of them ten times a second, so after this many
# seconds without a word it has gone.
SPEED, TURN_RATE = 0.7, 1.0
_KEY_PATIENCE = 0.5

_Steps: TypeAlias = Generator[Action, None, None]


class Job(Protocol):
    """What an order has begun, such as an action."""

    @property
    def done(self) -> bool:
        """Whether it has ended."""

    @property
    def status(self) -> ActionStatus:
        """How."""

    @property
    def reason(self) -> str:
        """Why, if it has failed."""

    def cancel(self) -> object:
        """Ends it."""


def label_of(thing: Body | BaseReplicant) -> str:
    """What to call it."""
    kind = thing.category or "body" if isinstance(thing, Body) else "replicant"
    return thing.name or f"{kind} {thing.id}"


def _openness(body: Body) -> float | None:
    """Of the door or drawer that it is, or is fixed to."""
    joint = body.joint
    while joint is not None and joint.kind == "fixed" and joint.parent is not None:
        joint = joint.parent.joint
    return None if joint is None or joint.kind == "fixed" else joint.openness


class Helm:
    """Each public method is an order that the page can give.

    Attributes:
        notice: What it is doing, or how that ended.
    """

    def __init__(self, replicant: BaseReplicant) -> None:
        self.notice = ""
        self._replicant, self._arms = replicant, list(replicant.ability.arms)
        self._action: Job | None = None
        self._closing: Arm | None = None
        self._steering = 0.0  # the seconds for which held keys still count

    def click(self, id: int, point: Vector) -> None:
        """Goes to the floor, works a door, fetches a thing, or sets a load down on furniture."""
        replicant = self._replicant
        thing = replicant.world.get(id)
        if thing is replicant or (isinstance(thing, Body) and thing.holder == replicant.id):
            return
        label = label_of(thing)
        if not isinstance(thing, Body):
            self._begin(f"Going to {label}", lambda: self._go_to(thing))
        elif (openness := _openness(thing)) is not None:
            verb = "Opening" if (opens := openness < 0.5) else "Closing"
            self._begin(f"{verb} {label}", lambda: self._work(thing, opens))
        elif thing.motion == "dynamic" and not self._has_full_hands():
            self._begin(f"Fetching {label}", lambda: self._fetch(thing))
        elif thing.motion != "dynamic" and self._is_floor(thing, point):
            self._begin(f"Going to ({point[0]:.1f}, {point[1]:.1f})", lambda: self._go_to(point))
        elif replicant.dynamic.held_objects:
            where = "in" if thing.motion == "dynamic" else "on"
            self._begin(f"Placing {where} {label}", lambda: self._deliver(thing))
        else:
            self._begin(f"Going to {label}", lambda: self._go_to(thing))

    def move(self, distance: float) -> None:
        """Straight on, with the arms left as they are."""
        words = "Moving forward" if distance > 0 else "Moving back"
        self._begin(words, lambda: self._nudge(distance, 0.0))

    def turn(self, angle: float) -> None:
        """On the spot."""
        words = "Turning left" if angle > 0 else "Turning right"
        self._begin(words, lambda: self._nudge(0.0, angle))

    def steer(self, forward: float, turn: float) -> None:
        """Drives at these shares of full speed, until it is told otherwise or hears no more."""
        if forward or turn:
            self._cancel()
            self._drive(SPEED * forward, TURN_RATE * turn)
            self._steering, self.notice = _KEY_PATIENCE, "Driving"
        elif self._steering:
            self.stop()

    def stop(self) -> None:
        """Ends whatever a click or a key began."""
        self._cancel()
        self.notice = "Stopped"

    def reach(self, arm: Arm, target: Vector) -> None:
        """Sends a wrist to a position or a pose in the replicant's frame."""
        self._replicant.set_targets(**{f"{arm.name}_hand": target})

    def rest(self) -> None:
        """Brings the arms back."""
        self._begin("Resting the arms", self._rest_arms)

    def grip(self, arm: Arm) -> None:
        """Closes a hand that is empty, and opens one that is not."""
        held = self._replicant.dynamic.held_objects.get(arm)
        self._set_grip(arm, held is None)
        if held is None:
            self._closing = arm
        else:
            self.notice = f"Let go of {label_of(self._replicant.world.get(held))}"

    def after_step(self, seconds: float) -> None:
        """Says how things have turned out, now that so many have gone by."""
        if self._steering > seconds:
            self._steering -= seconds
        elif self._steering:
            self.stop()
        if (arm := self._closing) is not None:
            self._closing = None
            if held := self._replicant.dynamic.held_objects.get(arm):
                self.notice = f"Took {label_of(self._replicant.world.get(held))}"
            else:
                self._set_grip(arm, False)  # a hand takes things only as it closes
                self.notice = f"The {arm.name} hand is near nothing that it can take"
        if (action := self._action) is not None and action.done:
            self._action = None
            has_worked = action.status == ActionStatus.success
            self.notice = "Done" if has_worked else f"Stopped: {action.reason}"

    def _is_floor(self, body: Body, point: Vector) -> bool:
        low, high = body.bounds
        rise = point[2] - self._replicant.position[2]
        is_rug = high[2] - low[2] < 0.05 and np.abs(rise) < 0.05
        return bool(is_rug or (body.motion == "static" and rise < _FLOOR_HEIGHT))

    def _begin(self, words: str, start: Callable[[], Job]) -> None:
        self._cancel()
        self._action, self.notice = start(), words

    def _cancel(self) -> None:
        if self._action is not None:
            self._action.cancel()
        if self._steering:
            self._drive(0.0, 0.0)
        self._action, self._steering = None, 0.0

    def _drive(self, forward: float, turn: float) -> None:
        assert isinstance(self._replicant, Replicant | WheelchairReplicant)
        self._replicant.drive(forward=forward, turn=turn)

    def _has_full_hands(self) -> bool:
        return set(self._arms) <= self._replicant.dynamic.held_objects.keys()

    def _set_grip(self, arm: Arm, is_closed: bool) -> None:
        self._replicant.set_grip(arm, is_closed)

    def _nudge(self, distance: float, angle: float) -> Job:
        if angle:
            return self._replicant.turn_by(angle, reset_arms=False)
        return self._replicant.move_by(distance, reset_arms=False)

    def _rest_arms(self) -> Job:
        return self._replicant.reset_arm(self._replicant.ability.arms, duration=0.5)

    def _go_to(self, target: Body | BaseReplicant | Vector) -> Job:
        return self._replicant.navigate_to(target)

    def _work(self, door: Body, opens: bool) -> Job:
        return self._replicant.open(door) if opens else self._replicant.close(door)

    def _fetch(self, body: Body) -> Job:
        def steps() -> _Steps:
            yield self._replicant.navigate_to(body)
            yield self._replicant.pick_up(body)

        return self._replicant.do(steps())

    def _deliver(self, target: Body) -> Job:
        def steps() -> _Steps:
            arm = max(self._replicant.dynamic.held_objects)
            yield self._replicant.navigate_to(target, arm=arm)
            yield self._replicant.place(target, arm)

        return self._replicant.do(steps())
