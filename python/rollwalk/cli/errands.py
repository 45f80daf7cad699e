"""What the people in the demo do: visit the rooms, pick something up and bump into a wall."""

import math
from collections.abc import Iterator
from itertools import islice

import numpy as np
import shapely

from rollwalk._types import Floats
from rollwalk.body import Body
from rollwalk.cli.cast import Actor, label, spread
from rollwalk.rooms import Room

_HEADINGS = [eighths * math.pi / 4 for eighths in range(-3, 5)]
_MOST_ROOMS = 8
_DOORWAY = 0.3  # nearer than this to a room's edge, a body has hardly come in
_MOST_THINGS = _MOST_RUNS = 12
_LARGEST_THING = 0.3
_LOWEST_THING, _HIGHEST_THING = 0.7, 1.3
_NEAREST_WALL, _FARTHEST_WALL = 1.3, 2.5


def tour(actor: Actor) -> None:
    """Goes to the middle of each room that it has not seen and can get to, nearest first."""
    places = actor.places()
    middles = {room.name: _middle(room, places) for room in actor.world.rooms}
    goals = {name: middle for name, middle in middles.items() if len(middle)}
    while names := [name for name in unseen_rooms(actor) if name in goals]:
        nearest = min(names, key=lambda name: actor.replicant.geodesic_distance(goals[name][0, :3]))
        any(actor.go_to(place) for place in spread(goals.pop(nearest)))


def unseen_rooms(actor: Actor) -> list[str]:
    """Returns the names of the rooms that an actor has yet to visit, if it means to go on."""
    if len(actor.visited) >= _MOST_ROOMS:
        return []
    return [room.name for room in actor.world.rooms if room.name not in actor.visited]


def _middle(room: Room, places: Floats) -> Floats:
    """Returns those places (N, 4) that are in a room, furthest from its walls first."""
    outline = shapely.Polygon(room.polygon)
    inside = places[shapely.contains_xy(outline, places[:, 0], places[:, 1])]
    depths = np.asarray(shapely.distance(outline.exterior, shapely.points(inside[:, :2])))
    order = np.argsort(-depths, kind="stable")
    return inside[order[depths[order] > _DOORWAY]]


def pick_something_up(actor: Actor) -> bool:
    """Draws up beside something small and lifts it. Says whether it did."""
    for thing in _small_things(actor):
        name = label(thing.name, thing.category)
        if actor.go_to(thing) and actor.do(f"pick_up {name}", actor.replicant.pick_up(thing)):
            return True
    actor.say("finds nothing within reach to pick up")
    return False


def _small_things(actor: Actor) -> list[Body]:
    """Returns the things at hand height, those that show well in a picture first."""
    things = [
        body
        for body in actor.world.bodies
        if body.motion == "dynamic"
        and _LOWEST_THING < body.position[2] < _HIGHEST_THING
        and np.ptp(body.bounds, axis=0).max() < _LARGEST_THING
    ]
    things.sort(key=lambda body: (body.category != "mug", -np.ptp(body.bounds, axis=0).min()))
    return things[:_MOST_THINGS]


def bump_into_a_wall(actor: Actor) -> None:
    """Heads for a wall until avoidance stops it, goes on with that off, then backs away."""
    replicant = actor.replicant
    runs = (run for place in actor.places()[::3] for run in _runs_at_walls(actor, place))
    reached = (
        far for place, heading, far in islice(runs, _MOST_RUNS) if actor.go_to(place, heading)
    )
    if (distance := next(reached, None)) is None:
        actor.say("finds no clear run at a wall")
        return
    start = actor.place
    actor.move_by(distance)
    replicant.collision_detection.avoid = False
    actor.do(f"move_by {distance:.2f}, with avoid off", replicant.move_by(distance, speed=0.4))
    replicant.collision_detection.avoid = True
    actor.move_by(-math.dist(actor.place, start))


def _runs_at_walls(actor: Actor, place: Floats) -> Iterator[tuple[Floats, float, float]]:
    """Yields the place, with the heading and distance to each wall that has nothing before it."""
    world, (x, y, z, _) = actor.world, place
    for heading in _HEADINGS:
        direction = (math.cos(heading), math.sin(heading), 0.0)
        hit = world.raycast((x, y, z + 0.3), direction, _FARTHEST_WALL, ignore=actor.replicant)
        if hit is None or not _is_wall(world.get(hit.id)):
            continue
        if hit.distance > _NEAREST_WALL and actor.can_run((x, y), heading, hit.distance - 0.05):
            yield place, heading, hit.distance


def _is_wall(thing: object) -> bool:
    """A room that is a mesh has no categories, so any of its fixed parts will do."""
    return isinstance(thing, Body) and thing.motion == "static" and thing.category in ("wall", "")
