"""The people in the demo, and the log of what they do and touch."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
import shapely
from rich.console import Console

from rollwalk._types import Floats
from rollwalk.actions import Action
from rollwalk.body import Body
from rollwalk.cli.terminal import write
from rollwalk.enums import ActionStatus
from rollwalk.replicant import BaseReplicant
from rollwalk.scenes.plan import Point
from rollwalk.scenes.start import CHAIR_HALF_WIDTH, lane
from rollwalk.world import World

# Metres from a route within which someone is in a turning chair's way, and that they then go to.
_IN_THE_WAY, _WIDE_BERTH = 1.1, 1.25
_MOST_TRIES, _APART = 12, 0.7


@dataclass
class Actor:
    """A replicant whose actions and collisions go to the log."""

    world: World
    replicant: BaseReplicant
    console: Console
    style: str
    # Someone who steps aside for this actor.
    companion: "Actor | None" = None
    visited: set[str | None] = field(default_factory=set)

    @property
    def place(self) -> Point:
        """Where on the floor it is."""
        x, y, _ = self.replicant.position.tolist()
        return (x, y)

    @property
    def room(self) -> str | None:
        """The name of the room that it is in."""
        point = shapely.Point(self.place)
        rooms = self.world.rooms
        return next(
            (room.name for room in rooms if shapely.Polygon(room.polygon).covers(point)), None
        )

    def places(self) -> Floats:
        """Rows (N, 4) of x, y, z and heading that it can get to, nearest first."""
        places = self.replicant.reachable_places()
        return places[np.argsort(np.linalg.norm(places[:, :2] - self.place, axis=1), kind="stable")]

    def can_run(self, start: Point, heading: float, distance: float) -> bool:
        """Says whether a lane as wide as a chair has nothing in it but itself and its load."""
        own = {self.replicant.id, *self.replicant.dynamic.held_objects.values()}
        return own.issuperset(
            self.world.overlap(lane(start, heading, 0.0, distance, CHAIR_HALF_WIDTH))
        )

    def say(self, text: str, outcome: tuple[str, str] = ("", "")) -> None:
        """Logs a line, headed by the simulated time and this actor's name."""
        time, name = f"{self.world.time:6.1f} s  ", f"{self.replicant.name:<12}"
        write(self.console, (time, "dim"), (name, self.style), (text, ""), outcome)

    def do(self, description: str, action: Action) -> bool:
        """Waits for an action, logs how it ended, and says whether it succeeded."""
        status = action.wait()
        succeeded = status == ActionStatus.success
        self.say(f"{description}: ", (status.name, "green" if succeeded else "yellow"))
        if not succeeded:
            self._explain(action)
        return succeeded

    def move_by(self, distance: float) -> bool:
        """Goes straight forwards or backwards, and says whether it went the whole way."""
        return self.do(f"move_by {distance:.2f}", self.replicant.move_by(distance))

    def go_to(self, target: Body | Floats, heading: float | None = None) -> bool:
        """Goes to a place, or within reach of a thing. With no route, it says nothing and stays."""
        goal = target if isinstance(target, Body) else target[:3]
        name = (
            self._describe(goal.id) if isinstance(goal, Body) else "({:.2f}, {:.2f})".format(*goal)
        )
        route = self.replicant.plan_route(goal, heading=heading, replicants=False)
        if route and self.companion is not None:
            self.companion.make_way(route.places, self)
        if not route or not self.replicant.plan_route(goal, heading=heading):
            return False
        has_arrived = self.do(
            f"navigate_to {name}", self.replicant.navigate_to(goal, heading=heading)
        )
        if has_arrived and self.room not in self.visited:
            self.visited.add(self.room)
            self.say(f"is in the {self.room}")
        return has_arrived

    def make_way(self, route: Floats, other: "Actor") -> None:
        """Steps well away from another's route (N, 4), if it is near it and can."""
        way = shapely.MultiPoint(route[:, :2])
        if way.distance(shapely.Point(self.place)) > _IN_THE_WAY:
            return
        places = self.places()
        clear = places[shapely.distance(way, shapely.points(places[:, :2])) > _WIDE_BERTH]
        for place in spread(clear):
            if self.replicant.plan_route(place[:3]):
                self.say(f"makes way for the {other.replicant.name}")
                self.go_to(place)
                return

    def _explain(self, action: Action) -> None:
        collisions = self.replicant.dynamic.collisions
        for part, ids in collisions.items():
            self.say(f"  {part.name} touched {', '.join(self._describe(found) for found in ids)}")
        if action.reason and not collisions:
            self.say(f"  {action.reason}")

    def _describe(self, found: int) -> str:
        thing = self.world.get(found)
        return label(thing.name, getattr(thing, "category", ""))


def spread(places: Floats) -> Iterator[Floats]:
    """A few of these rows to try, in order. Those near one that has failed would fail too."""
    for _ in range(_MOST_TRIES):
        if len(places) == 0:
            return
        yield places[0]
        places = places[np.linalg.norm(places[:, :2] - places[0, :2], axis=1) > _APART]


def label(name: str, category: str) -> str:
    """Returns a body's name, with its category unless the name already says it."""
    return name if category in name else f"{name} ({category})"


def ahead_of(place: Point, heading: float, ahead: float, left: float = 0.0) -> Point:
    """Returns the point so many metres ahead and to the left of a place."""
    cosine, sine = math.cos(heading), math.sin(heading)
    return (place[0] + ahead * cosine - left * sine, place[1] + ahead * sine + left * cosine)
