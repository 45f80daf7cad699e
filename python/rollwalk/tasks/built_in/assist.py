"""A wheelchair user gathers things, and a walking helper fetches those out of their reach."""

from __future__ import annotations

import itertools
import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from rollwalk import _checks, rotations
from rollwalk._checks import count
from rollwalk.avatars.avatar import Avatar, AvatarSource
from rollwalk.body import Body
from rollwalk.enums import BodyPart
from rollwalk.replicant import BaseReplicant, WheelchairReplicant
from rollwalk.tasks.arena import Arena
from rollwalk.tasks.built_in import props
from rollwalk.tasks.built_in.floor import Floor, Point, Spot, drawn, set_down
from rollwalk.tasks.built_in.mission import Kind, Mission, bring_on, plans
from rollwalk.tasks.built_in.setting import SceneChoice, Setting, add_agent, in_the_wings
from rollwalk.tasks.task import ImpossibleTaskError
from rollwalk.world import World

# The user cannot lean, so their wrist stays this near to their shoulder, which is this high. With
# the length of a hand and its grasp, that leaves out the floor and all above 1.8 m.
_USERS_REACH, _SHOULDER = 0.55, 1.06
_HIGH_UP = (1.8, 1.92)
_SPOT_RADIUS = 0.07
_APART = 1.3


@dataclass(frozen=True, eq=False)
class _Survey:
    floors: tuple[Floor, Floor]
    item: Body  # in the survey's own world
    spots: tuple[list[Spot], list[Spot]]  # that the user may reach, and that only the helper may


@dataclass(frozen=True)
class _Plan:
    starts: tuple[Point, Point]
    spots: list[Spot]
    wanted: list[int]
    beyond_reach: list[int]


class Assist(Mission):
    """Get the things that are wanted into the basket that the wheelchair user carries.

    Its agents are "user_0" and "helper_0", who share one reward. There are six things. Three are
    beyond the user's reach, on the floor or high up.

    Args:
        scene: As for `Navigate`, as are `rooms`, `accessible` and `collision_cost`.
        wanted: How many of the things, from 1 to 6.
        out_of_reach: How many of those are beyond the user's reach, from 0 to 3.
        hide_goal: Whether the helper is left to work out which are wanted.
        avatar: The user's: a file, or an `Avatar`. It is sized to the usual shoulder height, so
            that the same things are beyond their reach.
    """

    _KIND = Kind.gather
    agents = ("user_0", "helper_0")
    things = (*(f"object_{number}" for number in range(props.MOST_ITEMS)), "basket", *agents)

    def __init__(
        self,
        scene: SceneChoice = "home",
        *,
        rooms: int | None = None,
        accessible: bool = True,
        wanted: int = 3,
        out_of_reach: int = 2,
        hide_goal: bool = False,
        collision_cost: float = 0.1,
        avatar: AvatarSource | None = None,
    ) -> None:
        super().__init__(collision_cost)
        half = props.MOST_ITEMS // 2
        self._setting = Setting(scene, rooms, accessible, avatar)
        self._user = _users_body(self._setting.avatar)
        self._wanted = count(wanted, "wanted", 1, props.MOST_ITEMS)
        self._out_of_reach = count(
            out_of_reach, "out_of_reach", max(wanted - half, 0), min(wanted, half)
        )
        self._hides_goal = _checks.flag(hide_goal, "hide_goal")
        self.defaults = {
            "actions": "discrete",
            "max_seconds": 120.0 + 60.0 * wanted,
        }

    def build(self, seed: int) -> World:
        world = self._setting.build(seed)
        _give_basket(add_agent(world, "wheelchair", "user_0", max_reach=_USERS_REACH, **self._user))
        start, world.start = world.start, (in_the_wings(2 * props.MOST_ITEMS), 0.0)
        add_agent(world, "walker", "helper_0")
        world.start = start
        props.add_items(world, list(self.things[: props.MOST_ITEMS]), seed)
        return world

    def survey(self, world: World, seed: int) -> _Survey:
        user, helper = world.replicants
        users = Floor(user, world.snapshot(), seed)
        near = users.spots(props.TABLE_HEIGHTS, _SPOT_RADIUS)
        user.teleport(in_the_wings(3 * props.MOST_ITEMS), 0.0)
        helper.teleport(*world.start)
        helpers = Floor(helper, world.snapshot(), seed)
        low = helpers.corners(_SPOT_RADIUS, users.standing)
        return _Survey(
            (users, helpers), world.bodies[-1], (near, helpers.spots(_HIGH_UP, _SPOT_RADIUS) + low)
        )

    def _set(self, arena: Arena, row: int, mission: np.void) -> None:
        survey, random, half = arena.survey(row), arena.random(row), props.MOST_ITEMS // 2
        slots = random.permutation(props.MOST_ITEMS).tolist()
        spots = dict(zip(slots, _choose_spots(survey, random), strict=True))
        for slot, spot in spots.items():
            set_down(arena.thing(row, self.things[slot]), spot.position)
        (user, helper), (users, helpers) = arena.agents(row), survey.floors
        first = bring_on(user, users.starts, users, random)
        far = [place for place in helpers.starts if math.dist(place, first) > _APART]
        wanted = (
            slots[: self._wanted - self._out_of_reach] + slots[half : half + self._out_of_reach]
        )
        starts = first, bring_on(helper, far, helpers, random)
        plans(arena)[row] = _Plan(
            starts, [spots[slot] for slot in sorted(spots)], sorted(wanted), slots[half:]
        )
        mission["item_count"], mission["hides_goal"] = props.MOST_ITEMS, self._hides_goal
        mission["wanted"], mission["beyond_reach"] = _bits(wanted), _bits(slots[half:])
        mission["container"], mission["destination"] = (
            self.things.index("basket"),
            self.things.index("user_0"),
        )

    def _word(self, arena: Arena, row: int, agent: int) -> str:
        if agent == 1 and self._hides_goal:
            return "Help the wheelchair user to gather what they want."
        names = [self.things[slot] for slot in plans(arena)[row].wanted]
        things = props.listed(
            [f"{props.words_for(arena.thing(row, name))} ({name})" for name in names]
        )
        return (
            f"Help the wheelchair user to gather {things}."
            if agent
            else f"Gather {things} in your basket."
        )

    def shortest_path(self, arena: Arena, row: int) -> float:
        survey, plan, total = arena.survey(row), plans(arena)[row], 0.0
        for agent, floor in enumerate(survey.floors):
            own = [slot for slot in plan.wanted if (slot in plan.beyond_reach) == bool(agent)]
            total += floor.tour(
                plan.starts[agent], [floor.stand_for(plan.spots[slot], survey.item) for slot in own]
            )
        return total

    def report(self, arena: Arena, row: int) -> dict[str, float]:
        mission = self._missions(arena)[row]
        gathered = int(mission["finished"] & mission["wanted"]).bit_count() / self._wanted
        unaided = 1 - self._out_of_reach / self._wanted
        return {"gathered": gathered, "unaided": unaided, "gain": gathered - unaided}


def _bits(slots: list[int]) -> int:
    return sum(1 << slot for slot in slots)


def _users_body(avatar: Avatar | None) -> dict[str, Any]:
    """The keywords that give them an avatar."""
    if avatar is None:
        return {}
    heights = (0.9, 2.3)
    riders = (WheelchairReplicant(World(), height=height, avatar=avatar) for height in heights)
    shoulders = [rider.dynamic.body_parts[BodyPart.left_upper_arm][2] for rider in riders]
    return {"avatar": avatar, "height": round(float(np.interp(_SHOULDER, shoulders, heights)), 2)}


def _give_basket(user: BaseReplicant) -> None:
    world = user.world
    user.set_targets(left_hand=(0.3, 0.2, 0.85))
    world.step(round(0.3 / world.dt))
    place = user.position + rotations.rotate(user.rotation, (0.47, 0.06, 0.8))
    basket = props.add_basket(world, place, user.rotation)
    user.grasp(basket, "left").wait()
    user.reset_arm("left").wait()
    if basket.holder != user.id:
        raise ImpossibleTaskError("there is no room at the scene's start for the user's basket")


def _choose_spots(survey: _Survey, random: np.random.Generator) -> list[Spot]:
    """Three that the user can reach, and then three that only the helper can."""
    chosen: list[Spot] = []
    for floor, spots, who in zip(
        survey.floors, survey.spots, ("user", "helper alone"), strict=True
    ):

        def suits(spot: Spot, floor: Floor = floor) -> object:
            is_free = all(math.dist(spot.position, other.position) > 0.25 for other in chosen)
            return is_free and floor.stand_for(spot, survey.item)

        before = len(chosen)
        for spot in itertools.islice(drawn(random, spots, suits), props.MOST_ITEMS // 2):
            chosen.append(spot)  # the next must keep clear of it
        if len(chosen) - before < props.MOST_ITEMS // 2:
            raise ImpossibleTaskError(f"the scene needs three free places that the {who} can reach")
    return chosen
