"""The people in the demo, and the log of what they do and touch."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import shapely
from rich.console import Console

from rollwalk.actions import Action
from rollwalk.cli.terminal import write
from rollwalk.cli.waypoints import Footprint, Roadmap
from rollwalk.enums import ActionStatus
from rollwalk.replicant import BaseReplicant
from rollwalk.scenes.plan import Point
from rollwalk.world import World


@dataclass
class Actor:
    """A replicant whose actions and collisions go to the log."""

    world: World
    replicant: BaseReplicant
    footprint: Footprint
    # Places within easy reach: how far ahead of the origin, and how far to one side.
    reaches: Sequence[Point]
    console: Console
    style: str
    # Someone who steps aside for this actor, and so is no obstacle to its plans.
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

    def roadmap(self) -> Roadmap:
        """Surveys where it can go now."""
        party = [actor.replicant for actor in (self, self.companion) if actor]
        held = [found for member in party for found in member.dynamic.held_objects.values()]
        return Roadmap(self.world, self.footprint, [*(member.id for member in party), *held])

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

    def follow(self, waypoints: Sequence[Point]) -> bool:
        """Goes to each waypoint in turn, and says whether it got to the last."""
        self.clear_way(waypoints)
        for x, y in waypoints:
            move = self.replicant.move_to((x, y, 0), arrived_at=0.02)
            if not self.do(f"move_to ({x:.2f}, {y:.2f})", move):
                return False
        if self.room not in self.visited:
            self.visited.add(self.room)
            self.say(f"is in the {self.room}")
        return True

    def clear_way(self, waypoints: Sequence[Point]) -> None:
        """Has the companion step well away from a route, if it is near it and can."""
        other = self.companion
        if other is None or not waypoints:
            return
        route = shapely.LineString([self.place, *waypoints])
        gap = self.footprint.turning_radius + other.footprint.turning_radius

        def is_clear(place: Point) -> bool:
            return route.distance(shapely.Point(place)) > gap

        if not is_clear(other.place) and (aside := other.roadmap().route(other.place, is_clear)):
            other.say(f"makes way for the {self.replicant.name}")
            other.follow(aside)

    def _explain(self, action: Action) -> None:
        collisions = self.replicant.dynamic.collisions
        for part, ids in collisions.items():
            self.say(f"  {part.name} touched {', '.join(self._describe(found) for found in ids)}")
        if action.reason and not collisions:
            self.say(f"  {action.reason}")

    def _describe(self, found: int) -> str:
        thing = self.world.get(found)
        return label(thing.name, getattr(thing, "category", ""))


def label(name: str, category: str) -> str:
    """Returns a body's name, with its category unless the name already says it."""
    return name if category in name else f"{name} ({category})"


def ahead_of(place: Point, heading: float, ahead: float, left: float = 0.0) -> Point:
    """Returns the point so many metres ahead and to the left of a place."""
    cosine, sine = math.cos(heading), math.sin(heading)
    return (place[0] + ahead * cosine - left * sine, place[1] + ahead * sine + left * cosine)
