"""A batch's questions about where its replicants can go."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from rollwalk import _checks, routes
from rollwalk._types import Floats
from rollwalk.batch import orders, outputs
from rollwalk.routes import Inquiry, Question, Route, Seed

if TYPE_CHECKING:
    from rollwalk import _core
    from rollwalk.world import World


class Inquiring:
    """A part of `Batch`."""

    _core: _core.Batch
    _worlds: tuple[World, ...]

    def geodesic_distances(
        self,
        target: Any,
        *,
        replicant: int = 0,
        dynamic: bool = True,
        out: NDArray[np.float32] | None = None,
    ) -> NDArray[np.float32]:
        """Each one's `geodesic_distance`, in an array (worlds,)."""
        records = orders.targets(self._worlds, target)
        return self._numbers(Question.distance.asking(dynamic), replicant, records, out)

    def clearances(
        self,
        *,
        replicant: int = 0,
        limit: float = 1.0,
        dynamic: bool = True,
        replicants: bool = True,
        out: NDArray[np.float32] | None = None,
    ) -> NDArray[np.float32]:
        """Each one's `clearance` where it is, in an array (worlds,)."""
        inquiry = Question.clearance.asking(dynamic, replicants, limit)
        return self._numbers(inquiry, replicant, orders.blank(len(self._worlds)), out)

    def plan_routes(
        self,
        target: Any,
        *,
        replicant: int = 0,
        heading: float | None = None,
        arrived_at: float = 0.1,
        arm: str | None = None,
        reset_arms: bool = True,
        dynamic: bool = True,
        replicants: bool = True,
    ) -> list[Route]:
        """Each one's `plan_route`."""
        count = len(self._worlds)
        actors = orders.actors(self._worlds, range(count), replicant)
        options = {
            "heading": heading,
            "arrived_at": arrived_at,
            "arm": arm,
            "reset_arms": reset_arms,
        }
        records = orders.definitions(actors, count, "navigate_to", target, **options)
        answers = self._inquire(Question.route.asking(dynamic, replicants), replicant, records)
        return [routes.route_from(answer) for answer in answers]

    def random_places(
        self,
        count: int = 1,
        *,
        replicant: int = 0,
        seed: Seed = None,
        within: float = math.inf,
        turning: bool = False,
        dynamic: bool = True,
    ) -> Floats:
        """Each one's `random_places`, in an array (worlds, count, 4)."""
        number, random = routes.checked_count(count), np.random.default_rng(seed)
        is_turning = _checks.flag(turning, "turning")
        inquiry = Question.places.asking(dynamic, limit=within)
        places = np.zeros((len(self._worlds), number, 4))
        answers = self._inquire(inquiry, replicant, orders.blank(len(self._worlds)))
        for index in np.flatnonzero(~self._core.failed()).tolist():
            try:
                places[index] = routes.sample(answers[index], number, random, is_turning)
            except ValueError as error:
                raise ValueError(f"in world {index} of the batch, {error}") from None
        return places

    def _inquire(self, inquiry: Inquiry, replicant: int, records: NDArray[np.void]) -> Any:
        return self._core.inquire(_checks.whole_number(replicant, "replicant"), inquiry, records)

    def _numbers(
        self,
        inquiry: Inquiry,
        replicant: int,
        records: NDArray[np.void],
        out: NDArray[np.float32] | None,
    ) -> NDArray[np.float32]:
        array = outputs.array_for(out, (len(self._worlds),), np.float32)
        array[...] = self._inquire(inquiry, replicant, records)
        return array
