"""Bringing things to a place."""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from rollwalk import _checks
from rollwalk._checks import count
from rollwalk.avatars.avatar import AvatarSource
from rollwalk.body import Body
from rollwalk.tasks.arena import Arena
from rollwalk.tasks.built_in import props
from rollwalk.tasks.built_in.floor import ON_THE_FLOOR, Floor, Point, Spot, drawn, set_down
from rollwalk.tasks.built_in.mission import Kind, Mission, bring_on, plans
from rollwalk.tasks.built_in.setting import (
    BodyName,
    SceneChoice,
    Setting,
    add_agent,
    checked_measurements,
    in_the_wings,
)
from rollwalk.tasks.task import ImpossibleTaskError
from rollwalk.world import World

# What overhangs the mat by this much is still on it.
_TOLERANCE = 0.04
_ITEM_RADIUS = 0.09
# Metres from the mat, so that nothing is done without going anywhere.
_LEAST_CARRY = 1.2


@dataclass(frozen=True, eq=False)
class _Survey:
    floor: Floor
    bodies: dict[str, Body]  # in the survey's own world
    item_spots: list[Spot]
    wide_spots: list[Spot]
    destinations: list[Spot]
    last_resorts: list[Spot]  # anywhere on the floor


@dataclass(frozen=True)
class _Plan:
    start: Point
    destination: Spot
    spots: list[Spot]  # of the items, and then of any basket


class _Deliver(Mission):
    """Its things are the items, then any basket, and then the mat."""

    _KIND = Kind.deliver
    _MAT_RADIUS: float

    def __init__(
        self,
        body: BodyName,
        measurements: Mapping[str, float] | None,
        setting: Setting,
        items: list[str],
        has_basket: bool,
        category: str | None,
        place: str | None,
        collision_cost: float,
    ) -> None:
        super().__init__(collision_cost)
        self._measurements = checked_measurements(body, measurements)
        self._body, self._setting, self._items, self._has_basket = body, setting, items, has_basket
        self._category = None if category is None else _checks.text(category, "object")
        self._place = None if place is None else _checks.text(place, "place")
        self.things = (*items, *["basket"] * has_basket, "mat")

    def build(self, seed: int) -> World:
        world = self._setting.build(seed)
        items = props.add_items(world, self._items, seed, self._category)
        if self._has_basket:
            props.add_basket(world, np.add(in_the_wings(props.MOST_ITEMS), (0, 2, 0)))
        props.add_mat(world, self._MAT_RADIUS)
        agent = add_agent(
            world, self._body, self.agents[0], avatar=self._setting.avatar, **self._measurements
        )
        for item in items:
            props.require_liftable(item, agent.ability.max_lift)
        return world

    def survey(self, world: World, seed: int) -> _Survey:
        floor = Floor(world.replicants[0], world.snapshot(), seed)
        bodies = dict(zip(self.things, world.bodies[-len(self.things) :], strict=True))
        size = max(
            float(np.hypot(*np.ptp(bodies[name].bounds, axis=0)[:2])) for name in self._items
        )
        wide = floor.spots(props.TABLE_HEIGHTS, self._MAT_RADIUS)
        radius = max(_ITEM_RADIUS, size / 2)
        narrow = floor.spots(props.TABLE_HEIGHTS, radius)
        # Where the furniture is too full, some things have to be on the floor.
        wide += floor.corners(self._MAT_RADIUS) if len(wide) < 2 + self._has_basket else []
        narrow += floor.corners(radius) if len(narrow) < len(self.things) + 1 else []
        destinations = self._destinations(world, floor) or wide
        return _Survey(
            floor,
            bodies,
            narrow,
            wide,
            destinations,
            floor.spots(ON_THE_FLOOR, max(radius, self._MAT_RADIUS)),
        )

    def _destinations(self, world: World, floor: Floor) -> list[Spot]:
        if self._place is None:
            return []
        supports = world.find(name=self._place) or world.find(self._place)
        if not supports:
            raise ImpossibleTaskError(
                f"the scene has no body with the name or category {self._place!r}"
            )
        spots = [
            spot
            for support in supports[:4]
            for spot in floor.spots((0.0, 1.4), self._MAT_RADIUS, support.id)
        ]
        if not spots:
            raise ImpossibleTaskError(
                f"there is no free, level place within reach on {self._place!r}"
            )
        return spots

    def _set(self, arena: Arena, row: int, mission: np.void) -> None:
        survey, random = arena.survey(row), arena.random(row)
        destination, spots = self._choose_spots(survey, random)
        for name, spot in zip(self.things, [*spots, destination], strict=True):
            set_down(arena.thing(row, name), spot.position)
        start = bring_on(arena.agents(row)[0], survey.floor.starts, survey.floor, random)
        plans(arena)[row] = _Plan(start, destination, spots)
        items = len(self._items)
        mission["goal"], mission["radius"] = destination.position, self._MAT_RADIUS + _TOLERANCE
        mission["item_count"], mission["wanted"] = items, (1 << items) - 1
        mission["destination"] = len(self.things) - 1
        if self._has_basket:
            mission["container"] = items

    def _choose_spots(
        self, survey: _Survey, random: np.random.Generator
    ) -> tuple[Spot, list[Spot]]:
        floor, item = survey.floor, survey.bodies[self._items[0]]
        reaches = functools.partial(floor.stand_for, body=item)
        spare = survey.last_resorts if self._place is None else []
        for destination in _drawn_in_turn(random, reaches, survey.destinations, spare):
            taken: list[Spot] = []
            for name in reversed(self.things[:-1]):
                taken += _spot_for(survey, name, destination, taken, random)
            if len(taken) == len(self.things) - 1:
                return destination, taken[::-1]
        raise ImpossibleTaskError(
            f"the scene needs {len(self.things)} free places that the {self._body} can reach, "
            f"one of them {_LEAST_CARRY} m from the rest"
            + (f": {floor.refusal}" if floor.refusal else "")
        )

    def _word(self, arena: Arena, row: int, agent: int) -> str:
        plan = plans(arena)[row]
        things = [
            f"{props.words_for(arena.thing(row, name))} from {spot.words}"
            for name, spot in zip(self._items, plan.spots, strict=False)
        ]
        words = f"Bring {props.listed(things)} to the green mat on {plan.destination.words}."
        return words + (
            f" There is a basket on {plan.spots[-1].words}." if self._has_basket else ""
        )

    def shortest_path(self, arena: Arena, row: int) -> float:
        survey, plan = arena.survey(row), plans(arena)[row]
        floor, item = survey.floor, survey.bodies[self._items[0]]
        stops = [floor.stand_for(spot, item) for spot in plan.spots[: len(self._items)]]
        first = (
            floor.stand_for(plan.spots[-1], survey.bodies["basket"]) if self._has_basket else None
        )
        return float(floor.tour(plan.start, stops, first, floor.stand_for(plan.destination, item)))


def _drawn_in_turn(
    random: np.random.Generator, suits: Callable[[Spot], object], *lists: list[Spot]
) -> Iterator[Spot]:
    for spots in lists:
        yield from drawn(random, spots, suits)


def _spot_for(
    survey: _Survey, name: str, destination: Spot, taken: list[Spot], random: np.random.Generator
) -> list[Spot]:
    """One, or none. The items are so alike in size that the first stands for them all."""
    is_basket = name == "basket"
    body = survey.bodies["basket" if is_basket else next(iter(survey.bodies))]
    lists = (survey.wide_spots if is_basket else survey.item_spots, survey.last_resorts)
    free = [[spot for spot in spots if _is_apart(spot, destination, taken)] for spots in lists]
    reaches = functools.partial(survey.floor.stand_for, body=body)
    return list(itertools.islice(_drawn_in_turn(random, reaches, *free), 1))


def _is_apart(spot: Spot, destination: Spot, taken: list[Spot]) -> bool:
    return math.dist(spot.position, destination.position) > _LEAST_CARRY and all(
        math.dist(spot.position, other.position) > 0.34 for other in taken
    )


class Fetch(_Deliver):
    """Bring an object to a mat, and leave it at rest there.

    Args:
        body: "wheelchair" or "walker".
        scene: As for `Navigate`, as are `rooms`, `accessible`, `collision_cost`, `avatar` and
            `measurements`.
        object: Its category, such as "bottle". By default each scene has its own.
        place: The name or category of what the mat lies on. By default, any furniture.
    """

    _MAT_RADIUS = 0.14

    def __init__(
        self,
        body: BodyName = "wheelchair",
        scene: SceneChoice = "home",
        *,
        rooms: int | None = None,
        accessible: bool = True,
        object: str | None = None,
        place: str | None = None,
        collision_cost: float = 0.5,
        avatar: AvatarSource | None = None,
        measurements: Mapping[str, float] | None = None,
    ) -> None:
        setting = Setting(scene, rooms, accessible, avatar)
        super().__init__(
            body, measurements, setting, ["object"], False, object, place, collision_cost
        )
        self.defaults = {"hands": "right", "max_seconds": 120.0}


class Transport(_Deliver):
    """Bring several objects to a mat. A basket can carry them, and may be left there with them.

    Args:
        body: "wheelchair" or "walker".
        scene: As for `Navigate`, as are `rooms`, `accessible`, `collision_cost`, `avatar` and
            `measurements`.
        objects: How many, from 1 to 6.
        place: As for `Fetch`.
    """

    _MAT_RADIUS = 0.19

    def __init__(
        self,
        body: BodyName = "wheelchair",
        scene: SceneChoice = "home",
        *,
        rooms: int | None = None,
        accessible: bool = True,
        objects: int = 3,
        place: str | None = None,
        collision_cost: float = 0.5,
        avatar: AvatarSource | None = None,
        measurements: Mapping[str, float] | None = None,
    ) -> None:
        items = [
            f"object_{number}" for number in range(count(objects, "objects", 1, props.MOST_ITEMS))
        ]
        super().__init__(
            body,
            measurements,
            Setting(scene, rooms, accessible, avatar),
            items,
            True,
            None,
            place,
            collision_cost,
        )
        self.defaults = {"actions": "discrete", "max_seconds": 120.0 + 60.0 * objects}
