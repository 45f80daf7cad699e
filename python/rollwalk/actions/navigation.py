"""The actions that follow a planned route, and questions about where a replicant can go."""

from __future__ import annotations

import math
import reprlib
from collections.abc import Iterable
from typing import Any, ClassVar

import numpy as np

from rollwalk import _checks, _core, routes
from rollwalk._types import Floats, Vector
from rollwalk.actions.handle import Action
from rollwalk.actions.hands import ArmName, one_or_either
from rollwalk.actions.starter import KINDS, Starter, Target
from rollwalk.routes import Inquiry, Question, Route, Seed


def resetting(reset_arms: bool, duration: float) -> dict[str, float]:
    """The entries with which an action of the base sends idle limbs to rest."""
    return {"reset_arms": _checks.flag(reset_arms, "reset_arms"), "reset_arms_duration": duration}


class Navigating(Starter):
    """Routes are planned over position and heading, for the body's own shape and its loads."""

    __slots__ = ()

    _SPEED: ClassVar[float]
    _TURN_SPEED: ClassVar[float]

    def navigate_to(
        self,
        target: Target,
        *,
        heading: float | None = None,
        arrived_at: float = 0.1,
        arm: ArmName | None = None,
        speed: float | None = None,
        turn_speed: float | None = None,
        patience: float = 15.0,
        reset_arms: bool = True,
        reset_arms_duration: float = 0.25,
    ) -> Action:
        """Plan a route to `target` and follow it, touching nothing and planning again if blocked.

        If there is no way it ends with `no_path`, and its `reason` says where and why.

        Args:
            target: For a body or a replicant, it goes to a place from which a hand can get to it.
            heading: To end at, in radians. By default, whichever is easiest.
            arrived_at: How near to a position it must stop, in metres over the ground.
            arm: The one that is to reach a body. By default, the one that `pick_up` would use.
            speed: The most, in m/s. It slows for bends and tight places.
            turn_speed: The most, in rad/s.
            patience: Seconds to wait for replicants that it cannot get round.
            reset_arms: Whether arms that have no action go to rest first. Otherwise it plans for
                them as they are.
            reset_arms_duration: Seconds for that.
        """
        entries = self._journey(arrived_at, speed, turn_speed, patience, arm, heading)
        entries |= resetting(reset_arms, reset_arms_duration)
        return self._start("navigate_to", target=self._target(target), **entries)

    def patrol(
        self,
        waypoints: Iterable[Vector],
        *,
        yields: bool = True,
        loop: bool = True,
        pause: float = 0.0,
        arrived_at: float = 0.3,
        speed: float | None = None,
        turn_speed: float | None = None,
        patience: float = 5.0,
        reset_arms: bool = True,
        reset_arms_duration: float = 0.25,
    ) -> Action:
        """Go to each of up to 16 positions (K, 3) in turn, as a pedestrian. No touch ends it.

        Args:
            waypoints: In the world. If the scene leaves no way to one, it ends with `no_path`.
            yields: Whether it waits for, goes round and makes way for other replicants. Otherwise
                it keeps to its route, and only their bodies stop it.
            loop: Whether it starts again after the last, and so never ends by itself.
            pause: Seconds to stand at each.
            arrived_at: How near to each it must come, in metres.
            speed: The most, in m/s.
            turn_speed: The most, in rad/s.
            patience: Seconds to wait for replicants, before it goes on to the next waypoint.
            reset_arms: As for `navigate_to`.
            reset_arms_duration: Likewise.
        """
        if not isinstance(waypoints, Iterable) or isinstance(waypoints, str):
            raise TypeError(f"waypoints must be a list of positions, not {reprlib.repr(waypoints)}")
        entries = self._journey(arrived_at, speed, turn_speed, patience)
        entries |= resetting(reset_arms, reset_arms_duration)
        entries |= {"yields": _checks.flag(yields, "yields"), "loops": _checks.flag(loop, "loop")}
        return self._start("patrol", waypoints=tuple(waypoints), pause=pause, **entries)

    def plan_route(
        self,
        target: Target,
        *,
        heading: float | None = None,
        arrived_at: float = 0.1,
        arm: ArmName | None = None,
        reset_arms: bool = True,
        dynamic: bool = True,
        replicants: bool = True,
    ) -> Route:
        """The route that `navigate_to` would plan now, or its barrier. Nothing moves.

        `dynamic` and `replicants` say whether dynamic bodies and other replicants are obstacles.
        """
        entries = self._journey(arrived_at, None, None, 0.0, arm, heading)
        entries |= resetting(reset_arms, 0.0)
        inquiry = Question.route.asking(dynamic, replicants)
        return routes.route_from(self._inquire(inquiry, target=self._target(target), **entries))

    def geodesic_distance(self, target: Target, *, dynamic: bool = True) -> float:
        """Metres along the floor to a position, or to a thing's bounds; infinite with no way.

        It is the shortest way for a disc as wide as the body, so it ignores headings, loads and
        other replicants. It takes microseconds while the target and the obstacles stay still.
        With `dynamic=False` only fixed bodies are obstacles.
        """
        return float(self._inquire(Question.distance.asking(dynamic), target=self._target(target)))

    def clearance(
        self,
        position: Vector | None = None,
        heading: float | None = None,
        *,
        limit: float = 1.0,
        dynamic: bool = True,
        replicants: bool = True,
    ) -> float:
        """Metres between the body's footprint and the nearest obstacle, up to `limit`.

        It is negative for an overlap. `position` (3,) in the world and `heading`, in radians, are
        by default its own. `dynamic` and `replicants` are as for `plan_route`.
        """
        place: dict[str, Any] = {}
        if position is not None or heading is not None:
            own: Any = self
            place = {
                "target": own.position if position is None else _core.vector(position, "position"),
                "heading": own.heading if heading is None else heading,
                "has_heading": True,
            }
        return float(self._inquire(Question.clearance.asking(dynamic, replicants, limit), **place))

    def reachable_places(
        self, *, within: float = math.inf, turning: bool = False, dynamic: bool = True
    ) -> Floats:
        """Rows (N, 4) of x, y, z and heading: one for each 0.1 m square that it can get to.

        It goes no further than `within` metres from where it is, and ignores other replicants.
        With `turning`, only places where it can turn right round on the spot are given. With
        `dynamic=False` only fixed bodies are obstacles.
        """
        is_turning = _checks.flag(turning, "turning")
        return routes.places_among(self._sites(within, dynamic), is_turning)

    def random_places(
        self,
        count: int = 1,
        *,
        seed: Seed = None,
        within: float = math.inf,
        turning: bool = False,
        dynamic: bool = True,
    ) -> Floats:
        """Rows (count, 4) drawn evenly from the `reachable_places` that have 0.05 m to spare.

        `seed` is a number or a NumPy generator.
        """
        number, random = routes.checked_count(count), np.random.default_rng(seed)
        is_turning = _checks.flag(turning, "turning")
        return routes.sample(self._sites(within, dynamic), number, random, is_turning)

    def _sites(self, within: float, dynamic: bool) -> Floats:
        sites: Floats = self._inquire(Question.places.asking(dynamic, limit=within))
        return sites

    def _inquire(self, inquiry: Inquiry, **entries: Any) -> Any:
        definition = self._core.define_action(KINDS.index("navigate_to"), entries)
        return _core.inquire(self._core, self._id, inquiry, definition)[0]

    def _journey(
        self,
        arrived_at: float,
        speed: float | None,
        turn_speed: float | None,
        patience: float,
        arm: ArmName | None = None,
        heading: float | None = None,
    ) -> dict[str, Any]:
        return {
            "arrived_at": arrived_at,
            "speed": self._SPEED if speed is None else speed,
            "turn_speed": self._TURN_SPEED if turn_speed is None else turn_speed,
            "patience": patience,
            "sides": one_or_either(arm),
            "yields": True,
        } | ({} if heading is None else {"heading": heading, "has_heading": True})
