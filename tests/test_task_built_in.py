"""The built-in tasks and their experts. benchmarks/tasks.py tries them on many more seeds."""

import math

import numpy as np
import pytest

import rollwalk as rw
from own_tasks import play

HOME = {"rooms": 3, "scenes": 1, "split": "test"}
each_body = pytest.mark.parametrize("body", ["wheelchair", "walker"])


def named(env, name):
    return env.world.find(name=name)[-1]


def on_mat(env, body):
    mat = named(env, "mat")
    return (
        body.holder is None
        and math.dist(body.position[:2], mat.position[:2]) < 0.25
        and body.position[2] > mat.position[2]
    )


@pytest.mark.parametrize("task", ["navigate", "fetch"])
def test_a_chair_of_ones_own_is_played_recorded_and_made_again(task, tmp_path):
    given = {"width": np.float32(0.75), "max_speed": 0.5}
    env = rw.tasks.Env(task, scene="room", scenes=1, measurements=given)
    rw.tasks.record_episode(env, "expert", tmp_path / "a.mcap", seed=1)
    recording = rw.Recording.open(tmp_path / "a.mcap")
    assert recording.outcome == "success"
    again = rw.tasks.Env(task, **recording.episode.options)
    again.reset(seed=1)
    assert again.replicant.ability.max_speed == 0.5
    again.replicant.teleport((100, 100, 0), 0.0)
    assert np.ptp(again.replicant.bounds[:, 1]) == pytest.approx(0.75, abs=1e-3)


@pytest.mark.parametrize(
    ("body", "given", "cause"),
    [
        ("walker", {"width": 0.7}, "for a walker.*width"),
        ("wheelchair", {"width": 70}, "^width must be"),
        ("wheelchair", {"solid": False}, "solid"),
        ("wheelchair", {0.7: "width"}, "has no option 0.7"),
        ("wheelchair", 0.7, "must be a dict"),
    ],
)
def test_bad_measurements_are_refused_by_name(body, given, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        rw.tasks.Transport(body, measurements=given)


def test_one_who_could_not_lift_the_full_basket_carries_things_singly():
    weak = {"max_lift": 0.5}
    assert rw.tasks.evaluate("expert", "transport", 1, scene="room", measurements=weak)[
        "is_success"
    ]


def test_a_thing_that_is_too_heavy_to_fetch_is_named():
    options = {"scene": "room", "object": "apple"}
    mass = rw.World().add_object("apple", position=(0, 0, 0)).mass
    rw.tasks.Env("fetch", **options, measurements={"max_lift": round(mass, 4)})
    with pytest.raises(rw.tasks.ImpossibleTaskError, match=f"apple weighs {mass:.3g} kg"):
        rw.tasks.Env("fetch", **options, measurements={"max_lift": 0.99 * mass})


@each_body
@pytest.mark.parametrize("options", [{}, {"actions": "discrete"}, {"pedestrians": 2}, {"rate": 20}])
def test_the_expert_gets_to_the_marker(body, options):
    env = rw.tasks.Env("Navigate-v0", body=body, **HOME, **options)
    env.reset(seed=1)
    goal = tuple(named(env, "marker").position)
    shortest = env.replicant.geodesic_distance(goal, dynamic=False) - 0.5
    results = play(env, 1)
    info = results[-1][4]
    assert info["is_success"]
    assert math.dist(env.replicant.position, goal) <= 0.5
    assert info["path_efficiency"] == pytest.approx(min(shortest / info["distance"], 1), rel=0.035)
    assert ("work" in info) == (body == "wheelchair")
    if not info["collisions"].any():
        progress = shortest + 0.5 - env.replicant.geodesic_distance(goal, dynamic=False)
        assert sum(each[1] for each in results) == pytest.approx(
            10 + progress - 0.1 * info["seconds"], rel=0.02
        )


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"body": "walker"},
        {"actions": "discrete"},
        {"body": "walker", "actions": "discrete", "sight": "seen"},
        {
            "base": "torque",
            "hand_targets": "delta",
            "hands": "left",
            "rotations": True,
            "head": True,
        },
    ],
)
def test_the_expert_brings_the_object_to_the_mat(options):
    env = rw.tasks.Env("Fetch-v0", **HOME, **options)
    info = play(env, 2)[-1][4]
    assert info["is_success"]
    assert on_mat(env, named(env, "object"))
    assert 0.4 < info["path_efficiency"] <= 1


@each_body
@pytest.mark.parametrize("actions", ["discrete", "control"])
def test_the_expert_carries_things_in_the_basket(body, actions):
    env = rw.tasks.Env("Transport-v0", body=body, actions=actions, objects=2, **HOME)
    assert play(env, 0)[-1][4]["is_success"]
    assert on_mat(env, named(env, "basket"))
    assert {named(env, f"object_{number}").id for number in range(2)} == set(
        named(env, "basket").contents
    )


def test_asking_the_expert_changes_nothing_and_it_recovers_from_being_ignored():
    asked, twin = (rw.tasks.Env("Fetch-v0", **HOME) for _ in range(2))
    asked.reset(seed=3), twin.reset(seed=3)
    asked.action_space.seed(0)
    for _ in range(30):
        assert np.array_equal(asked.expert_action(), asked.expert_action())
        action = 0.3 * asked.action_space.sample()
        asked.step(action), twin.step(action)
    assert asked.world.snapshot() == twin.world.snapshot()
    while not any((result := asked.step(asked.expert_action()))[2:4]):
        pass
    assert result[4]["is_success"]


@pytest.mark.parametrize(
    ("offset", "height", "counts"), [(0, 0.06, True), (0, 0.44, False), (0.22, 0.06, False)]
)
def test_an_object_counts_only_at_rest_on_the_mat(offset, height, counts):
    env = rw.tasks.Env("Fetch-v0", scene="room", rate=5)
    env.reset(seed=0)
    named(env, "object").position = named(env, "mat").position + (offset, 0, height)
    assert env.step(np.zeros(6))[2] == counts


def test_the_goal_is_in_the_agents_frame_and_the_guide_leads_there():
    env = rw.tasks.Env("Navigate-v0", body="walker", observation=["goal", "guide"], **HOME)
    observation, _ = env.reset(seed=4)
    offset = named(env, "marker").position - env.replicant.position
    own = rw.rotations.rotate(rw.rotations.from_heading(-env.replicant.heading), offset)
    assert observation["goal"][[0, 1, 4]] == pytest.approx(
        [*own[:2], math.hypot(*own[:2])], abs=1e-4
    )
    assert play(env, 4, lambda seen: [*0.6 * seen["guide"][:2], 0])[-1][4]["path_efficiency"] > 0.9


def test_a_marker_in_sight_is_in_the_first_picture():
    env = rw.tasks.Env(
        "Navigate-v0", scene="room", scenes=2, in_sight=True, observation=["segmentation"]
    )
    for seed in range(12):
        observation, _ = env.reset(seed=seed)
        assert (observation["segmentation"] == named(env, "marker").id).any()


def test_pedestrians_start_apart_and_keep_walking():
    env = rw.tasks.Env(
        "Navigate-v0", scene=rw.scenes.room(14.0, 14.0), pedestrians=30, max_seconds=3
    )
    env.reset(seed=0)
    starts = np.array([each.position for each in env.world.replicants])
    gaps = np.linalg.norm(starts[:, np.newaxis] - starts, axis=2)
    assert np.sort(gaps, axis=1)[:, 1].min() > 0.69
    play(env, 0, lambda _: [0, 0])
    moved = np.linalg.norm([each.position for each in env.world.replicants] - starts, axis=1)
    assert (moved[1:] > 0.5).mean() > 0.8


def test_a_users_scene_is_a_world_a_file_or_a_function(tmp_path):
    flat = rw.scenes.flat()
    flat.save(tmp_path / "flat.rw")
    before, options = flat.state_hash(), {"object": "bottle", "place": "dining_table"}
    firsts = []
    for scene in (flat, tmp_path / "flat.rw", "flat", lambda seed: flat):
        env = rw.tasks.Env("Fetch-v0", scene=scene, **options)
        firsts.append(env.reset(seed=0)[0])
        assert "bottle from" in env.instruction
        assert named(env, "mat").on.category == "dining_table"
    assert np.allclose(firsts, firsts[0])
    assert flat.state_hash() == before


def peopled():
    world = rw.scenes.room(5.0, 5.0)
    rw.Replicant(world, (2, 2, 0))
    return world


@pytest.mark.parametrize(
    ("task", "options", "words"),
    [
        ("Navigate-v0", {"scene": rw.World()}, "no floor on which the body has room to turn"),
        ("Navigate-v0", {"scene": rw.scenes.room(0.5, 0.5)}, "no room at the scene's start"),
        ("Navigate-v0", {"scene": rw.scenes.room(2.0, 2.0)}, "no place more than 1 m from a start"),
        (
            "Navigate-v0",
            {"scene": "room", "pedestrians": 200},
            r"room for about \d+ pedestrians, not 200",
        ),
        ("Navigate-v0", {"scene": peopled()}, "must have no replicants"),
        (
            "Fetch-v0",
            {"scene": "room", "place": "altar"},
            "no body with the name or category 'altar'",
        ),
        (
            "Fetch-v0",
            {"scene": "room", "place": "painting"},
            "no free, level place within reach on 'painting'",
        ),
        (
            "Assist-v0",
            {"scene": rw.scenes.room(6.0, 6.0)},
            "three free places that the user can reach",
        ),
    ],
)
def test_a_scene_where_the_task_is_impossible_says_why(task, options, words):
    with pytest.raises(rw.tasks.ImpossibleTaskError, match=words):
        rw.tasks.parallel_env(task, **options)


def assist(**options):
    return rw.tasks.parallel_env(
        "Assist-v0", **{"scene": "room", "scenes": 1, "max_seconds": 120, **options}
    )


def finish(env, seed, choose=None):
    env.reset(seed=seed)
    while env.agents:
        infos = env.step(choose(env) if choose else env.expert_actions())[4]
    return infos


@pytest.mark.parametrize(
    "options", [{}, {"hide_goal": True, "sight": "seen"}, {"actions": "control"}]
)
def test_helped_the_user_gathers_everything(options):
    env = assist(**options)
    info = finish(env, 0)["user_0"]
    assert (info["is_success"], info["gain"]) == (True, pytest.approx(2 / 3))
    contents = {env.world.get(id).name for id in named(env, "basket").contents}
    instruction = env.reset(seed=0)[1]["user_0"]["instruction"]
    assert {name for name in env.task.things[:6] if name in instruction} <= contents


def test_unaided_the_user_gathers_what_is_reported_and_can_reach_no_more():
    env = assist(max_seconds=40, partners={"helper_0": lambda observation: 0})
    info = finish(env, 0)["user_0"]
    assert (info["is_success"], info["gathered"], info["gain"]) == (
        False,
        pytest.approx(1 / 3),
        pytest.approx(0),
    )
    for seed in range(2):
        things = env.reset(seed=seed)[0]["user_0"][32:].reshape(-1, 8)
        beyond = np.flatnonzero(things[:, 7])
        assert len(beyond) == 3
        route = env.world.replicants[0].plan_route(
            named(env, f"object_{beyond[0]}"), replicants=False
        )
        assert not route


def test_a_hidden_goal_leaves_no_trace_in_what_the_helper_gets():
    hidden, told = assist(hide_goal=True), assist()
    (seen, infos), (open_seen, open_infos) = hidden.reset(seed=0), told.reset(seed=0)
    wanted = {name: each[32:].reshape(-1, 8)[:, 4].sum() for name, each in seen.items()}
    assert wanted == {"user_0": 3, "helper_0": 0}
    assert open_seen["helper_0"][32:].reshape(-1, 8)[:, 4].sum() == 3
    assert "object_" in open_infos["helper_0"]["instruction"]
    assert "object_" not in infos["helper_0"]["instruction"]


def test_an_agent_knows_a_thing_only_where_it_last_saw_it():
    env = rw.tasks.Env(
        "Fetch-v0", sight="seen", actions="discrete", observation=["goal", "body"], **HOME
    )
    seed = next(seed for seed in range(40) if not env.reset(seed=seed)[0]["goal"][3])
    thing, chair = named(env, "object"), env.replicant
    hiding = thing.position
    observation, *_ = env.step(env.action_names.index("go_to object"))
    assert (observation["body"][-1], observation["goal"][:4].tolist()) == (1, [0, 0, 0, 0]), seed
    thing.position = chair.position + rw.rotations.rotate(chair.rotation, (0, 0.6, 0.06))
    assert env.step(0)[0]["goal"][:4] == pytest.approx((0, 0.6, 0.05, 1), abs=0.03)
    thing.position = hiding
    assert env.step(0)[0]["goal"][:4] == pytest.approx((0, 0.6, 0.05, 1), abs=0.03)


@pytest.mark.parametrize("partner", ["user_0", "helper_0"])
def test_either_agent_can_be_left_to_a_script(partner):
    env = rw.tasks.Env(
        "Assist-v0",
        scene="room",
        scenes=1,
        wanted=2,
        out_of_reach=1,
        partners={partner: "scripted"},
    )
    assert play(env, 1)[-1][4]["is_success"]
    env.reset(seed=1)
    assert env.replicant.name != partner


def test_the_guides_length_is_the_geodesic_distance_on_a_small_floor_and_a_vast_one():
    vast = rw.scenes.room(45.0, 45.0)
    vast.add_box((0.2, 12.0, 1.0), (4.0, 0, 0.5), motion="static")
    for scene, seeds in (("home", range(8)), (vast, [0])):
        env = rw.tasks.Env("Navigate-v0", scene=scene, scenes=2, observation=["guide"])
        for seed in seeds:
            length = env.reset(seed=seed)[0]["guide"][2]
            true = env.replicant.geodesic_distance(
                tuple(named(env, "marker").position), dynamic=False
            )
            assert 0.98 * true <= length <= 1.04 * true
