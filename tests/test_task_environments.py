"""One task in each library's environment."""

import copy
import pickle
import sys
import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode

import rollwalk as rw
from own_tasks import Reach, play

rw.tasks.register("tests/Reach-v0", Reach)

SMALL = {"scene": "room", "scenes": 2}
ALONE = {"partners": {"helper_0": "scripted"}}
CASES = [
    ("tests/Reach-v0", {}),
    ("rollwalk/Navigate-v0", {**SMALL, "observation": "rays", "pedestrians": 2, "base": "torque"}),
    (
        "rollwalk/Navigate-v0",
        {**SMALL, "observation": "images", "body": "walker", "image_size": (16, 12)},
    ),
    ("rollwalk/Fetch-v0", {**SMALL, "rotations": True, "hand_targets": "delta", "head": True}),
    ("rollwalk/Transport-v0", {**SMALL, "observation": "text"}),
    ("rollwalk/Assist-v0", {**SMALL, **ALONE, "sight": "seen"}),
]
each_case = pytest.mark.parametrize(("id", "options"), CASES)


@pytest.fixture(autouse=True)
def no_warnings():
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        yield


@each_case
def test_gymnasiums_checker_passes(id, options):
    check_env(gymnasium.make(id, render_mode="rgb_array", **options).unwrapped)


@pytest.mark.parametrize(
    ("task", "options"),
    [
        (Reach(), {}),
        ("Assist-v0", {**SMALL, "max_seconds": 8}),
        ("Assist-v0", {**SMALL, "max_seconds": 2, "actions": "control"}),
    ],
)
def test_pettingzoos_checkers_pass(task, options):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # its tests import its own deprecated environments
        from pettingzoo import test
    test.parallel_api_test(rw.tasks.parallel_env(task, **options), num_cycles=30)
    test.parallel_seed_test(lambda: rw.tasks.parallel_env(task, **options), num_cycles=10)


@each_case
@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
def test_the_native_vector_is_gymnasiums_own_over_single_environments(id, options, mode):
    options = {"max_seconds": 1.5 if "rollwalk" in id else 2.0, **options}
    native = gymnasium.make_vec(id, 3, autoreset_mode=mode, threads=2, **options)
    plain = gymnasium.make_vec(id, 3, "sync", {"autoreset_mode": mode}, **options)
    assert isinstance(native, rw.tasks.VectorEnv)
    assert native.metadata["autoreset_mode"] is mode
    assert native.observation_space == plain.observation_space
    assert data_equivalence(native.reset(seed=7), plain.reset(seed=7), exact=True)
    native.action_space.seed(0)
    endings = np.zeros(3)
    while endings.min() < 2:
        actions = abs(native.action_space.sample())
        if id == "tests/Reach-v0":
            actions[:, 1] = 0  # so that some succeed, at different times
        ours, theirs = native.step(actions), plain.step(actions)
        assert data_equivalence(ours, theirs, exact=True)
        assert ours[0] in native.observation_space
        endings += ours[2] | ours[3]


def test_some_worlds_are_reset_by_a_mask_and_the_rest_are_left():
    envs = rw.tasks.VectorEnv(Reach(), 3, autoreset_mode="Disabled")
    first, _ = envs.reset(seed=0)
    moved, *_ = envs.step(np.full((3, 2), 0.5))
    observations, infos = envs.reset(seed=0, options={"reset_mask": np.array([False, True, False])})
    assert np.array_equal(observations, [moved[0], first[1], moved[2]])
    assert infos["_seed"].tolist() == [False, True, False]
    while not envs.step(np.zeros((3, 2)))[3].any():
        pass
    with pytest.raises(rw.Error, match="call reset"):
        envs.step(np.zeros((3, 2)))


def test_gymnasiums_step_limit_is_kept_by_the_vector():
    envs = gymnasium.make_vec("tests/Reach-v0", 2, max_episode_steps=3)
    envs.reset(seed=0)
    assert [envs.step(np.zeros((2, 2)))[3].all() for _ in range(7)] == [0, 0, 1, 0, 0, 0, 1]


def count_calls(envs):
    envs.reset(seed=0)
    actions, calls = np.zeros(envs.action_space.shape), []
    sys.setprofile(lambda *_: calls.append(0))
    envs.step(actions)
    sys.setprofile(None)
    return len(calls)


@pytest.mark.parametrize("observation", ["rays", "images"])
def test_a_step_makes_no_more_python_calls_for_more_worlds(observation):
    options = {**SMALL, "observation": observation, "image_size": (8, 8)}
    few, many = (
        count_calls(gymnasium.make_vec("rollwalk/Fetch-v0", count, **options)) for count in (2, 24)
    )
    assert many == few


def test_an_episode_depends_on_its_seed_alone():
    used, fresh = (rw.tasks.Env("Fetch-v0", **SMALL) for _ in range(2))
    play(used, 1)
    seed = used.reset()[1]["seed"]
    play(used, seed + 2)
    assert data_equivalence(play(used, seed), play(fresh, seed), exact=True)
    assert used.world.state_hash() == fresh.world.state_hash()


def test_the_splits_share_no_scene_and_no_episode():
    built = {"train": set(), "test": set()}
    spots = {}
    for split, seeds in built.items():

        class Noting(Reach):
            def build(self, seed, seeds=seeds):
                seeds.add(seed)
                return super().build(0)

        env = rw.tasks.Env(Noting(), split=split, scenes=None)
        spots[split] = {env.reset(seed=seed)[0][-3] for seed in (0, 1, 2**32, 2**40 + 5)}
    assert len(built["train"]) == 3
    assert not built["train"] & built["test"]
    assert not spots["train"] & spots["test"]


def test_each_scene_is_built_once():
    builds = []

    class Counting(Reach):
        def build(self, seed):
            builds.append(seed)
            return super().build(seed)

    envs = rw.tasks.VectorEnv(Counting(), 4, max_seconds=0.1)
    envs.reset(seed=0)
    for _ in range(20):
        envs.step(np.zeros((4, 2)))
    assert sorted(builds) == [0, 1, 2]


def test_observations_are_the_users_to_keep_and_change():
    envs = rw.tasks.VectorEnv(Reach(), 2, observation=["goal"])
    first, _ = envs.reset(seed=0)
    kept = first["goal"].copy()
    second, *_ = envs.step(np.ones((2, 2)))
    assert np.array_equal(first["goal"], kept)
    assert not np.array_equal(second["goal"], kept)


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_of_an_environment_goes_on_as_it_does(duplicate):
    env = rw.tasks.Env("Fetch-v0", **SMALL)
    env.reset(seed=0)
    for _ in range(20):
        env.step(env.expert_action())
    twin = duplicate(env)
    for _ in range(20):
        assert data_equivalence(
            env.step(env.expert_action()), twin.step(twin.expert_action()), exact=True
        )
    assert data_equivalence(env.reset(), twin.reset(), exact=True)


def test_stable_baselines_gets_the_episodes_that_its_own_vector_would():
    pytest.importorskip("stable_baselines3")
    from stable_baselines3 import PPO
    from stable_baselines3.common.vec_env import DummyVecEnv

    ours, theirs = rw.tasks.sb3_env(Reach(), 3), DummyVecEnv([lambda: rw.tasks.Env(Reach())] * 3)
    ours.seed(4), theirs.seed(4)
    assert np.array_equal(ours.reset(), theirs.reset())
    actions, cuts = np.array([[1, 0], [0.5, 0], [0, 0]], np.float32), set()
    for _ in range(45):
        (*own, own_infos), (*other, other_infos) = ours.step(actions), theirs.step(actions)
        assert data_equivalence(own, other, exact=True)
        for row in np.flatnonzero(own[2]):
            cuts.add(own_infos[row]["TimeLimit.truncated"])
            for key, value in other_infos[row].items():
                assert np.array_equal(own_infos[row][key], value)
    assert cuts == {False, True}
    model = PPO("MlpPolicy", ours, n_steps=32, batch_size=96, n_epochs=1, seed=0).learn(96)
    assert len(model.ep_info_buffer) >= 3
    assert len(model.ep_success_buffer) >= 3


@pytest.mark.parametrize(
    ("action", "error", "words"),
    [
        ([0.0], ValueError, r"action must have shape \(2,\), not \(1,\)"),
        ([[0.0, 0.0]], ValueError, r"must have shape \(2,\)"),
        ([0.0, [1.0]], ValueError, r"must have shape \(2,\)"),
        ([0.0, np.nan], ValueError, r"action\[1\] must be finite, not -?nan"),
        ([1e300, 0.0], ValueError, r"action\[0\] must be finite"),
        ("up", TypeError, "action must hold numbers"),
        (None, TypeError, "action must hold numbers"),
    ],
)
def test_a_bad_action_is_named_and_changes_nothing(action, error, words):
    env = rw.tasks.Env(Reach())
    env.reset(seed=0)
    before = env.world.snapshot()
    with pytest.raises(error, match=words):
        env.step(action)
    assert env.world.snapshot() == before
    assert env.step([1.0, 0.0])[0][0] > 0


def test_one_bad_action_among_many_moves_no_world():
    envs = rw.tasks.VectorEnv(Reach(), 3, actions="discrete")
    envs.reset(seed=0)
    with pytest.raises(ValueError, match="in world 2, the action must be from 0 to 21, not 22"):
        envs.step([1, 1, 22])
    with pytest.raises(TypeError, match="whole numbers"):
        envs.step([1.0, 1.0, 1.0])
    assert [world.time for world in envs.worlds] == [0, 0, 0]


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"pedestrian": 2}, TypeError, "no option 'pedestrian'. Did you mean 'pedestrians'"),
        ({"body": "bike"}, ValueError, "body must be one of 'wheelchair', 'walker'"),
        ({"observation": "lidar"}, ValueError, "observation must be one of 'state'"),
        ({"observation": ["rgb", "sound"]}, ValueError, "a list of some of 'body'"),
        ({"body": "walker", "base": "torque"}, ValueError, "a walker has no wheels"),
        ({"scene": "castle"}, ValueError, "scene must be 'home', 'room', 'flat' or a file"),
        ({"scenes": 0}, ValueError, "scenes must be from 1"),
        ({"max_seconds": np.nan}, ValueError, "max_seconds must be more than 0"),
        ({"partners": {"nobody": "scripted"}}, ValueError, "the agents are agent_0"),
        ({"render_mode": "human"}, ValueError, "render_mode"),
    ],
)
def test_a_bad_option_is_named(options, error, words):
    with pytest.raises(error, match=words):
        rw.tasks.Env("Navigate-v0", **{"scene": "room", **options})


@pytest.mark.parametrize(
    ("method", "result", "words"),
    [
        ("reward", [np.nan], r"reward\(\) must be finite"),
        ("reward", 1.0, r"reward\(\) must have shape \(1,\)"),
        ("done", [0.0], r"done\(\) must give booleans"),
        ("observe", [1.0, 2.0], r"observe\(\) must give 'goal' the shape"),
        ("observe", [[np.inf]], "NaN or beyond"),
    ],
)
def test_a_tasks_own_mistake_is_named(method, result, words):
    class Plain(Reach):
        def reward(self, arena):
            return [0.0]

        def done(self, arena):
            return [False]

    task = type("Faulty", (Plain,), {method: lambda self, arena: result})()
    with pytest.raises(ValueError, match=words):
        play(rw.tasks.Env(task), 0, lambda _: [0, 0])


def test_stepping_needs_an_episode():
    env = rw.tasks.Env(Reach())
    for _ in range(2):
        with pytest.raises(rw.Error, match="call reset"):
            env.step([0, 0])
        play(env, 0, lambda _: [1, 0])
    with pytest.raises(ValueError, match=r"2 agents\. Use rw\.tasks\.parallel_env"):
        rw.tasks.Env("Assist-v0", scene="room")


def test_evaluation_takes_chunks_and_tells_the_policy_of_each_episode():
    class Chunked:
        calls = resets = 0

        def reset(self):
            self.resets += 1

        def __call__(self, observation):
            self.calls += 1
            return np.tile([0.3, 0.0], (4, 1))

    single = rw.tasks.evaluate(lambda _: [0.3, 0.0], Reach(), 6)
    assert 0 < single.means["is_success"] < 1
    for chunk in (None, 2):
        policy = Chunked()
        assert rw.tasks.evaluate(policy, Reach(), range(6), chunk=chunk).rows == single.rows
        assert (policy.resets, policy.calls) == (6, np.ceil(single["steps"] / (chunk or 4)).sum())
    assert f"{single.means['work']:.3f}" in str(single)


def test_a_batch_takes_another_world_in_a_place():
    worlds = [rw.scenes.room(4.0, 4.0) for _ in range(3)]
    batch = rw.Batch(worlds[:2])
    batch[-1] = worlds[2]
    batch.step(n=5)
    worlds[1].step(2)
    assert [round(world.time, 2) for world in worlds] == [0.05, 0.02, 0.05]
    with pytest.raises(ValueError, match="that is world 0 already"):
        batch[1] = worlds[0]
    with pytest.raises(IndexError):
        batch[2] = worlds[1]


@pytest.mark.parametrize(
    ("members", "error", "words"),
    [
        ({"things": "crate"}, TypeError, "things must be a tuple of names, not 'crate'"),
        ({"agents": "me"}, TypeError, "agents must be a tuple of names, not 'me'"),
        ({"things": ("a", "a")}, ValueError, "things must have different names"),
        ({"agents": ()}, ValueError, "at least one agent"),
        ({"reset": lambda _, arena, rows: arena.thing(0, "mug")}, ValueError, "'mug' is not one"),
        ({"update": lambda _, arena, mask: arena.memory("spot", 2)}, ValueError, r"\(3,\), not"),
        ({"observe": lambda _, arena: arena.in_own_frame((1, 2))}, ValueError, "points must"),
    ],
)
def test_a_tasks_misuse_of_names_and_shapes_is_named(members, error, words):
    with pytest.raises(error, match=words):
        rw.tasks.Env(type("Mistaken", (Reach,), members)())


def test_a_reset_sees_its_own_moves_and_takes_several_points_into_its_frame():
    seen = []

    class Turned(Reach):
        def reset(self, arena, rows):
            for row in rows:
                arena.agents(row)[0].teleport(arena.poses[row, 0, :3] + (row, 0, 0), np.pi / 2)
            seen.append(arena.in_own_frame([[(0, 1, 0), (2, 0, 1)]] * 2))

    rw.tasks.VectorEnv(Turned(), 2).reset(seed=0)
    expected = [[(1, 0, 0), (0, -2, 1)], [(1, 1, 0), (0, -1, 1)]]
    np.testing.assert_allclose(seen[-1], expected, atol=1e-5)


def test_a_limit_on_steps_is_a_count():
    with pytest.raises(TypeError, match="max_cycles"):
        rw.tasks.parallel_env(Reach(), max_cycles="3")
    with pytest.raises(ValueError, match="max_episode_steps"):
        rw.tasks.VectorEnv(Reach(), max_episode_steps=0)


def test_an_evaluation_averages_a_figure_over_the_episodes_that_have_it():
    class Uneven(Reach):
        def report(self, arena, row):
            return {"lead": arena.seeds[row]} if arena.seeds[row] else {"excuse": "late"}

    result = rw.tasks.evaluate("random", Uneven(), 3)
    assert (result.means["lead"], result["excuse"].tolist()) == (1.5, ["late"])
    assert "lead" in str(result)


def test_a_subclass_with_no_docstring_has_its_parents_instruction():
    _, info = rw.tasks.Env(type("Variant", (Reach,), {})()).reset(seed=0)
    assert info["instruction"] == "Drive to the spot."
