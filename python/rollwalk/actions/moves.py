"""The actions of the base."""

from __future__ import annotations

import math

from rollwalk.actions.handle import Action
from rollwalk.actions.navigation import resetting
from rollwalk.actions.opening import Opening
from rollwalk.actions.starter import BoundsPoint, Target, bounds_point

_ONE_DEGREE = math.radians(1)


class Moving(Opening):
    """Straight runs, and turns on the spot."""

    __slots__ = ()

    def move_by(
        self,
        distance: float,
        *,
        speed: float | None = None,
        arrived_at: float = 0.1,
        reset_arms: bool = True,
        reset_arms_duration: float = 0.25,
    ) -> Action:
        """Go `distance` metres along the present heading; backwards if it is negative.

        It goes the whole way, at up to `speed` m/s. If it stalls, being within `arrived_at`
        metres of the destination is still a success. With `reset_arms`, arms and a turned head
        that have no action go to rest as it sets off, in `reset_arms_duration` seconds.
        """
        return self._start(
            "move_by",
            distance=distance,
            speed=self._SPEED if speed is None else speed,
            arrived_at=arrived_at,
            **resetting(reset_arms, reset_arms_duration),
        )

    def move_to(
        self,
        target: Target,
        *,
        speed: float | None = None,
        turn_speed: float | None = None,
        arrived_at: float = 0.1,
        aligned_at: float = _ONE_DEGREE,
        bounds_position: BoundsPoint = "center",
        reset_arms: bool = True,
        reset_arms_duration: float = 0.25,
    ) -> Action:
        """Turn to face `target` within `aligned_at` radians, then go straight to it.

        It stops just inside `arrived_at` metres of the target, measured over the ground. For a
        body, it aims at `bounds_position` on the body's own box, and also succeeds on coming
        up against the body or the furniture under it. It plans no route; `navigate_to` does.
        `turn_speed` is in rad/s, and the rest is as for `move_by`.
        """
        return self._start(
            "move_to",
            target=self._target(target),
            speed=self._SPEED if speed is None else speed,
            turn_speed=self._TURN_SPEED if turn_speed is None else turn_speed,
            arrived_at=arrived_at,
            aligned_at=aligned_at,
            bounds_point=bounds_point(bounds_position, "bounds_position"),
            **resetting(reset_arms, reset_arms_duration),
        )

    def turn_by(
        self,
        angle: float,
        *,
        speed: float | None = None,
        arrived_at: float = _ONE_DEGREE,
        reset_arms: bool = True,
        reset_arms_duration: float = 0.25,
    ) -> Action:
        """Turn on the spot by `angle` radians, to the left if positive, at up to `speed` rad/s.

        If it stalls, being within `arrived_at` radians is still a success. The arms are reset
        as for `move_by`.
        """
        return self._start(
            "turn_by",
            angle=angle,
            speed=self._TURN_SPEED if speed is None else speed,
            arrived_at=arrived_at,
            **resetting(reset_arms, reset_arms_duration),
        )

    def turn_to(
        self,
        target: Target,
        *,
        speed: float | None = None,
        arrived_at: float = _ONE_DEGREE,
        reset_arms: bool = True,
        reset_arms_duration: float = 0.25,
    ) -> Action:
        """Turn the shorter way to face where `target` is now. Otherwise like `turn_by`."""
        return self._start(
            "turn_to",
            target=self._target(target),
            speed=self._TURN_SPEED if speed is None else speed,
            arrived_at=arrived_at,
            **resetting(reset_arms, reset_arms_duration),
        )
