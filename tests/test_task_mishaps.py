"""The built-in tasks, when a policy cheats or a user changes the world in mid-episode."""

import json

import numpy as np
import pytest

import rollwalk as rw

ROOM = {"scene": "room", "scenes": 1}


def named(env, name):
    return env.world.find(name=name)[-1]


def two_rooms(leaves):
    rooms = {
        "hall": [(0, 0), (3, 0), (3, 3), (0, 3)],
        "bedroom": [(3, 0), (7, 0), (7, 3), (3, 3)],
    }
    return rw.scenes.from_floorplan(rooms, [((3, 1), (3, 2))], leaves=leaves, furnish=False)


def test_the_way_to_a_thing_is_not_paid_for_again_and_again():
    env = rw.tasks.Env("Fetch-v0", body="walker", collision_cost=0, **ROOM)
    observation, _ = next(each for seed in range(20) if (each := env.reset(seed=seed))[0][-1] > 3)
    walker, thing = env.replicant, named(env, "object")
    home, far, near = thing.position, walker.position, walker.plan_route(thing).places[-1, :3]
    laps = []
    for _ in range(4):
        laps.append(0.0)
        # It goes back while the thing is in the air, as it would be if it had been thrown.
        for place, height in ((near, 0.0), (far, 0.6), (far, 0.0)):
            walker.teleport(place, 0.0)
            thing.position = home + (0, 0, height)
            laps[-1] += env.step(np.zeros(env.action_space.shape))[1]
    assert laps[0] > 1.5
    assert sum(laps) < observation[-1] + 1.5


def test_the_expert_outlives_the_place_that_it_is_going_to():
    env = rw.tasks.Env("Fetch-v0", body="walker", **ROOM)
    env.reset(seed=0)
    while named(env, "object").holder is None or np.abs(env.expert_action()[0]) < 0.2:
        assert not any(env.step(env.expert_action())[2:4])
    env.world.remove(named(env, "mat"))
    for _ in range(30):
        assert env.step(env.expert_action())[0] in env.observation_space


@pytest.mark.parametrize("task", ["Fetch-v0", "Assist-v0"])
def test_the_instruction_outlives_what_it_names(task):
    env = rw.tasks.parallel_env(task, observation="text", **ROOM)
    _, infos = env.reset(seed=0)
    for name in env.task.things:
        if name.startswith("object"):
            env.world.remove(named(env, name))
    for agent, text in env.step(env.expert_actions())[0].items():
        assert json.loads(text)["instruction"] == infos[agent]["instruction"]


def test_a_pedestrian_is_not_driven_in_place_of_an_agent_that_has_gone():
    env = rw.tasks.Env("Navigate-v0", pedestrians=1, **ROOM)
    first, _ = env.reset(seed=0)
    env.world.remove(env.replicant)
    with pytest.raises(ValueError, match="agent 0's replicant has been removed"):
        env.step([0.0, 0.0])
    np.testing.assert_array_equal(env.reset(seed=0)[0], first)


def test_nobody_learns_of_a_fall_that_they_did_not_see():
    env = rw.tasks.parallel_env("Assist-v0", sight="seen", observation=["goal"], **ROOM)
    observations, _ = env.reset(seed=0)
    for _ in range(12):  # it looks all round
        rows = observations["user_0"]["goal"].reshape(-1, 8)
        if slots := [slot for slot in range(6) if rows[slot, 3] and not rows[slot, 7]]:
            break
        observations, *_ = env.step({"user_0": 3, "helper_0": 0})
    named(env, f"object_{slots[0]}").position = (50, 50, 0.1)
    after = env.step({"user_0": 0, "helper_0": 0})[0]["user_0"]["goal"].reshape(-1, 8)
    assert after[slots[0], 2:] == pytest.approx(rows[slots[0], 2:], abs=0.02)


@pytest.mark.parametrize("sight", ["all", "seen"])
def test_a_helper_who_is_not_told_gets_the_same_whatever_is_wanted(sight):
    options = {"sight": sight, "observation": ["body", "goal", "description"], **ROOM}
    seen = []
    for beyond in (0, 3):
        env = rw.tasks.parallel_env("Assist-v0", hide_goal=True, out_of_reach=beyond, **options)
        results = [env.reset(seed=0), env.step({"user_0": 3, "helper_0": 4})]
        seen.append([[part["helper_0"] for part in result] for result in results])
    np.testing.assert_equal(*seen)


def is_across_the_door(env, seed):
    env.reset(seed=seed)
    return env.replicant.room != env.world.room_at(named(env, "marker").position)


def test_nothing_is_set_behind_a_closed_door():
    env = rw.tasks.Env("Navigate-v0", scene=two_rooms("closed"))
    assert not any(is_across_the_door(env, seed) for seed in range(12))


@pytest.mark.parametrize("body", ["wheelchair", "walker"])
@pytest.mark.parametrize("actions", ["control", "discrete"])
def test_a_door_that_is_shut_later_stops_only_the_expert_on_a_view_and_harmlessly(body, actions):
    options = {"body": body, "actions": actions, "max_seconds": 40}
    env = rw.tasks.Env("Navigate-v0", scene=two_rooms("open"), **options)
    assert any(is_across_the_door(env, seed) for seed in range(12))
    named(env, "bedroom_door").joint.position = 0.0
    ended = False
    while not ended:
        state = env.world.snapshot()
        action = env.expert_action()
        assert env.world.snapshot() == state
        *_, terminated, truncated, info = env.step(action)
        ended = terminated or truncated
    assert info["is_success"] == (actions == "discrete")
    assert actions == "discrete" or not info["collisions"].any()
