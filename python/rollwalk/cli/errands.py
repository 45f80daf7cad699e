"""What the people in the demo do: visit the rooms, pick something up and bump into a wall."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np
import shapely

from rollwalk.body import Body
from rollwalk.cli.cast import Actor, ahead_of, label
from rollwalk.cli.waypoints import Roadmap
from rollwalk.enums import Arm
from rollwalk.scenes.plan import Point
from rollwalk.scenes.start import lane

_HEADINGS = [index * math.tau / 32 - math.pi for index in range(32)]
_MOST_ROOMS = 8
_MOST_THINGS = 12
_LARGEST_THING = 0.3
_LOWEST_THING, _HIGHEST_THING = 0.7, 1.3
_RUN_UPS = (0.3, 0.6, 1.0, 1.5)
_SHORTEST_RUN, _FARTHEST_WALL = 0.1, 2.5


def tour(actor: Actor) -> None:
    """Visits the nearest room not yet seen, for as long as there is a way to one."""
    if not unseen_rooms(actor):
        return
    roadmap = actor.roadmap()
    middles = {
        room.name: _middle(roadmap, shapely.Polygon(room.polygon)) for room in actor.world.rooms
    }
    while len(actor.visited) < _MOST_ROOMS:
        goals = {place: name for name in unseen_rooms(actor) for place in middles[name]}
        route = roadmap.route(actor.place, goals.__contains__)
        if not route or not actor.follow(route):
            return
        actor.visited.add(goals[route[-1]])


def unseen_rooms(actor: Actor) -> list[str]:
    """Returns the names of the rooms that an actor has yet to visit, if it means to go on."""
    if len(actor.visited) >= _MOST_ROOMS:
        return []
    return [room.name for room in actor.world.rooms if room.name not in actor.visited]


def _middle(roadmap: Roadmap, room: shapely.Polygon) -> list[Point]:
    """Returns a room's free places that are well away from its walls, and so from its doors."""
    inside = [place for place in roadmap.places if shapely.contains_xy(room, *place)]
    depths = [room.exterior.distance(shapely.Point(place)) for place in inside]
    enough = 0.75 * max(depths, default=0.0)
    return [place for place, depth in zip(inside, depths, strict=True) if depth >= enough]


@dataclass(frozen=True)
class _Approach:
    thing: Body
    arm: Arm
    turning_place: Point
    stand: Point


def pick_something_up(actor: Actor) -> float | None:
    """Draws up beside something small and lifts it.

    Returns how many metres to reverse to have room to turn again, or None if it holds nothing.
    """
    roadmap = actor.roadmap()
    for thing in _small_things(actor):
        approaches = {way.turning_place: way for way in _approaches(actor, roadmap, thing)}
        roadmap.places.extend(approaches)
        if route := roadmap.route(actor.place, approaches.__contains__):
            return _fetch(actor, route, approaches[route[-1]])
    actor.say("finds nothing within reach to pick up")
    return None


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


def _approaches(actor: Actor, roadmap: Roadmap, thing: Body) -> Iterator[_Approach]:
    x, y, _ = thing.position.tolist()
    size = actor.footprint
    for heading, (ahead, aside) in product(_HEADINGS, actor.reaches):
        for arm, side in ((Arm.right, 1), (Arm.left, -1)):
            stand = ahead_of((x, y), heading, -ahead, side * aside)
            if not roadmap.is_free(lane(stand, heading, size.behind, size.ahead, size.half_width)):
                continue
            if _is_shut_away(actor, thing, stand):
                continue
            for run_up in _RUN_UPS:
                place = ahead_of(stand, heading, -run_up)
                if roadmap.can_turn(place) and roadmap.can_run(place, stand):
                    yield _Approach(thing, arm, place, stand)
                    break


def _is_shut_away(actor: Actor, thing: Body, stand: Point) -> bool:
    """Says whether a wall, a cupboard door or clutter lies between the thing and a place."""
    eye = np.array([*stand, thing.position[2] + 0.3])
    hit = actor.world.raycast(eye, thing.position - eye)
    return hit is not None and hit.id not in (thing.id, actor.replicant.id)


def _fetch(actor: Actor, route: list[Point], approach: _Approach) -> float | None:
    replicant, thing, arm = actor.replicant, approach.thing, approach.arm
    if not actor.follow([*route, approach.stand]):
        return None
    run_up = math.dist(approach.turning_place, approach.stand)
    name = label(thing.name, thing.category)
    if actor.do(f"pick_up {name}", replicant.pick_up(thing, arm)):
        return run_up
    actor.do("reset_arm", replicant.reset_arm(arm))
    actor.move_by(-run_up)
    return None


def bump_into_a_wall(actor: Actor) -> None:
    """Heads for a wall until avoidance stops it, goes on with that off, then backs away."""
    replicant, roadmap = actor.replicant, actor.roadmap()
    route = roadmap.route(actor.place, lambda place: any(_runs_at_walls(actor, roadmap, place)))
    if route is None:
        actor.say("finds no clear run at a wall")
        return
    start = route[-1] if route else actor.place
    distance, heading = min(_runs_at_walls(actor, roadmap, start))
    wall = ahead_of(start, heading, distance)
    actor.clear_way([*route, wall])
    if not actor.follow(route):
        return
    actor.do("turn_to a wall", replicant.turn_to((*wall, 0)))
    actor.move_by(distance)
    replicant.collision_detection.avoid = False
    actor.do(f"move_by {distance:.2f}, with avoid off", replicant.move_by(distance, speed=0.4))
    replicant.collision_detection.avoid = True
    actor.move_by(-math.dist(actor.place, start))


def _runs_at_walls(actor: Actor, roadmap: Roadmap, place: Point) -> Iterator[tuple[float, float]]:
    """Yields the distance and heading to each nearby wall that has nothing else before it."""
    world = actor.world
    for heading in _HEADINGS[::4]:
        direction = (math.cos(heading), math.sin(heading), 0.0)
        hit = world.raycast((*place, 0.3), direction, _FARTHEST_WALL, ignore=actor.replicant)
        if hit is None or getattr(world.get(hit.id), "category", "") != "wall":
            continue
        run = hit.distance - actor.footprint.ahead - 0.05
        if run > _SHORTEST_RUN and roadmap.can_run(place, ahead_of(place, heading, run)):
            yield hit.distance, heading
