"""What a pilot's clicks, drags and keys make a replicant do. All of it ends in control records."""

from __future__ import annotations

from collections.abc import Callable, Generator
from typing import TypeAlias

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
        self._replicant = replicant
        self._action: Action | None = None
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
            self._begin(f"Going to {label}", lambda: replicant.navigate_to(thing))
        elif (openness := _openness(thing)) is not None:
            verb, work = (
                ("Opening", replicant.open) if openness < 0.5 else ("Closing", replicant.close)
            )
            self._begin(f"{verb} {label}", lambda: work(thing))
        elif thing.motion == "dynamic":
            self._begin(f"Fetching {label}", lambda: replicant.do(self._fetch(thing)))
        elif self._is_floor(thing, point):
            words = f"Going to ({point[0]:.1f}, {point[1]:.1f})"
            self._begin(words, lambda: replicant.navigate_to(point))
        elif replicant.dynamic.held_objects:
            self._begin(f"Placing on {label}", lambda: replicant.do(self._deliver(thing)))
        else:
            self._begin(f"Going to {label}", lambda: replicant.navigate_to(thing))

    def move(self, distance: float) -> None:
        """Straight on, with the arms left as they are."""
        words = "Moving forward" if distance > 0 else "Moving back"
        self._begin(words, lambda: self._replicant.move_by(distance, reset_arms=False))

    def turn(self, angle: float) -> None:
        """On the spot."""
        words = "Turning left" if angle > 0 else "Turning right"
        self._begin(words, lambda: self._replicant.turn_by(angle, reset_arms=False))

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
        arms = self._replicant.ability.arms
        self._begin("Resting the arms", lambda: self._replicant.reset_arm(arms, duration=0.5))

    def grip(self, arm: Arm) -> None:
        """Closes a hand that is empty, and opens one that is not."""
        held = self._replicant.dynamic.held_objects.get(arm)
        self._replicant.set_grip(arm, held is None)
        if held is None:
            self._closing = arm
        else:
            self.notice = f"Let go of {label_of(self._replicant.world.get(held))}"

    def after_step(self) -> None:
        """Says how things have turned out."""
        if self._steering > (dt := self._replicant.world.dt):
            self._steering -= dt
        elif self._steering:
            self.stop()
        if (arm := self._closing) is not None:
            self._closing = None
            if held := self._replicant.dynamic.held_objects.get(arm):
                self.notice = f"Took {label_of(self._replicant.world.get(held))}"
            else:
                self._replicant.set_grip(arm, False)  # a hand takes things only as it closes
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

    def _begin(self, words: str, start: Callable[[], Action]) -> None:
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

    def _fetch(self, body: Body) -> _Steps:
        yield self._replicant.navigate_to(body)
        yield self._replicant.pick_up(body)

    def _deliver(self, furniture: Body) -> _Steps:
        arm = max(self._replicant.dynamic.held_objects)
        yield self._replicant.navigate_to(furniture, arm=arm)
        yield self._replicant.place(furniture, arm)
