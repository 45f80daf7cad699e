"""Finds where a wheelchair can go in a scene, what its rider can reach, and what stops it."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import shapely

from rollwalk import routes
from rollwalk._types import Floats
from rollwalk.body import Body
from rollwalk.enums import ActionStatus
from rollwalk.replicant import WheelchairReplicant
from rollwalk.routes import Barrier, Route
from rollwalk.world import World

CELL = 0.1  # metres between the planner's places

_PROBE_SPACING = 0.25
_MOST_PROBES = 20_000
_COVERED = 0.3  # a probe this near to a place that was explored needs no exploring of its own
_ROOM_TO_STAND = 0.04
_DOORSTEP = 0.3  # a chair has entered a room once it is this far in
_SAME_BARRIER = 0.6
_HIGHEST_FLOOR = 1.0
_LONGEST_OPENING = 300.0  # seconds, with the way there


@dataclass(frozen=True, eq=False)
class Survey:
    """Rows of `places` and `turning` are x, y, z and heading."""

    world: World
    start: tuple[Floats, float]
    places: Floats
    turning: Floats
    cut_off: Floats  # places that the chair fits in, but cannot get to
    things: list[tuple[Body, Route]]
    barriers: list[Barrier]


def survey(scene: World, start: tuple[Floats, float], chair_options: dict[str, Any]) -> Survey:
    """Works on a copy of the scene, with any replicants taken out."""
    world = scene.clone()
    for replicant in world.replicants:
        world.remove(replicant)
    chair = WheelchairReplicant(world, *start, **chair_options)
    _open_doors(chair)
    sites = chair._sites(math.inf, dynamic=True)
    things = [(body, chair.plan_route(body)) for body in world.bodies if body.motion != "static"]
    barriers, cut_off = _explore_beyond(chair, sites)
    for _, route in things:
        if route.barrier is not None and route.barrier.kind in ("gap", "step", "slope"):
            _note(barriers, route.barrier)
    world.remove(chair)
    places, turning = (routes.places_among(sites, turns) for turns in (False, True))
    return Survey(world, start, places, turning, cut_off, things, barriers)


def _open_doors(chair: WheelchairReplicant) -> None:
    """Leaves each door as far open as the rider gets it, so that its doorway shows as floor."""
    for joint in chair.world.joints:
        if joint.body.category != "door" or joint.openness is None or joint.openness > 0.99:
            continue
        trial, before = chair.world.clone(), joint.position
        opening = trial.replicants[0].open(joint.body.id)
        if opening.wait(_LONGEST_OPENING) == ActionStatus.success:
            joint.position = next(it for it in trial.joints if it.body.id == joint.body.id).position
            if chair.clearance() <= 0:  # it starts in the leaf's way
                joint.position = before


def inside(polygon: Floats, places: Floats, depth: float = 0.0) -> Floats:
    """Those of some places that are more than `depth` metres inside an outline."""
    area = shapely.Polygon(polygon).buffer(-depth)
    return places[shapely.contains_xy(area, places[:, 0], places[:, 1])]


def is_entered(polygon: Floats, places: Floats) -> bool:
    """Whether any of the places is well inside a room."""
    return len(inside(polygon, places, _DOORSTEP)) > 0


def extent(world: World) -> Floats:
    """The least and greatest x and y (2, 2) of the rooms, or else of the bodies."""
    corners = [room.polygon for room in world.rooms] or [
        body.bounds[:, :2] for body in world.bodies
    ]
    points = np.concatenate(corners)
    return np.array([points.min(axis=0), points.max(axis=0)])


def _note(barriers: list[Barrier], barrier: Barrier | None) -> None:
    if barrier is not None and not any(
        math.dist(known.position[:2], barrier.position[:2]) < _SAME_BARRIER
        or (known.kind == barrier.kind != "gap" and known.ids and known.ids == barrier.ids)
        for known in barriers
    ):
        barriers.append(barrier)


def _probes(chair: WheelchairReplicant) -> Floats:
    """Rows of x, y, z, heading and clearance all over the floor, roomiest first."""
    world, level = chair.world, float(chair.position[2])
    low, high = extent(world)
    spacing = max(_PROBE_SPACING, math.sqrt(np.prod(high - low) / _MOST_PROBES))
    axes = [
        np.arange(near + spacing / 2, far, spacing) for near, far in zip(low, high, strict=True)
    ]
    points = np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, 2)
    if world.rooms:
        points = np.concatenate([inside(room.polygon, points) for room in world.rooms])
    rows = []
    for x, y in points.tolist():
        hit = world.raycast((x, y, level + _HIGHEST_FLOOR), (0, 0, -1), max_distance=3.0)
        if hit is not None and getattr(world.get(hit.id), "motion", None) == "static":
            position = (x, y, level + _HIGHEST_FLOOR - hit.distance)
            headings = np.arange(-2, 2) * math.pi / 2
            rooms = [chair.clearance(position, heading, limit=0.5) for heading in headings]
            rows.append((*position, headings[np.argmax(rooms)], max(rooms)))
    probes = np.array(rows).reshape(-1, 5)
    return probes[np.argsort(-probes[:, 4], kind="stable")]


def _apart_from(probes: Floats, places: Floats) -> Floats:
    tree = shapely.STRtree(np.asarray(shapely.points(places[:, :2])))
    near = tree.query(shapely.points(probes[:, :2]), "dwithin", _COVERED)[0]
    return np.delete(probes, near, axis=0)


def _explore_beyond(chair: WheelchairReplicant, sites: Floats) -> tuple[list[Barrier], Floats]:
    """Asks for a way into each part of the floor that is cut off, and for a way back out of it.

    The way out finds a barrier that lies behind another.
    """
    home, heading = chair.position, chair.heading
    everywhere = _probes(chair)
    probes = _apart_from(everywhere[everywhere[:, 4] >= _ROOM_TO_STAND], sites)
    barriers: list[Barrier] = []
    cut_off = np.zeros((0, 4))
    while len(probes) > 0:
        probe, probes = probes[0], probes[1:]
        if way_in := chair.plan_route(probe[:3], arrived_at=_COVERED):
            continue
        _note(barriers, way_in.barrier)
        chair.teleport(probe[:3], probe[3])
        _note(barriers, chair.plan_route(home, arrived_at=_COVERED).barrier)
        beyond = chair.reachable_places()
        chair.teleport(home, heading)
        cut_off = np.concatenate([cut_off, beyond])
        probes = _apart_from(probes, beyond)
    for room in chair.world.rooms:
        # The chair may fit nowhere in it.
        cramped = inside(room.polygon, everywhere, _DOORSTEP)
        if len(cramped) > 0 and not is_entered(
            room.polygon, np.concatenate([sites[:, :4], cut_off])
        ):
            _note(barriers, chair.plan_route(cramped[0, :3]).barrier)
    return barriers, cut_off
