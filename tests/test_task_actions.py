"""What a task's actions do, and what its senses and tallies say of it."""

import json
import math

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import rollwalk as rw
from own_tasks import Open, act, opened, play

CHAIR, WALKER = rw.WheelchairReplicant, rw.Replicant


def wrist(env, part=rw.BodyPart.right_hand):
    return env.replicant.dynamic.body_parts[part]


@pytest.mark.parametrize("body", [CHAIR, WALKER])
def test_a_views_base_goes_at_its_share_of_the_top_speeds(body):
    env = opened(body)
    observation, *_ = act(env, 20, forward=0.5, turn=-0.25)
    assert observation[:3] == pytest.approx((0.75, 0, -0.5), abs=0.02)
    assert env.world.time == pytest.approx(2.0)
    assert act(env, 20, forward=7.0)[0][0] == pytest.approx(1.5, abs=0.01)


def test_torques_speed_a_chair_up_as_newton_says_and_are_counted_as_work():
    env = opened(base="torque", max_seconds=1.0)
    observation, _, _, _, info = act(env, 10, left_torque=0.25, right_torque=0.25)
    force = 2 * 10 / 0.3
    assert observation[0] == pytest.approx((force - 0.01 * 90 * 9.81) / 90, rel=0.02)
    assert info["work"] == pytest.approx(force * info["distance"], rel=0.02)
    assert info["distance"] == pytest.approx(env.replicant.position[0], rel=0.02)


def test_work_at_a_steady_speed_is_the_energy_gained_and_lost_and_braking_returns_none():
    env = opened(max_seconds=6.0)
    act(env, 40, forward=2 / 3)
    rolled = env.replicant.position[0]
    info = act(env, 20)[4]
    assert info["work"] == pytest.approx(0.5 * 90 * 1.0**2 + 0.01 * 90 * 9.81 * rolled, rel=0.04)


@pytest.mark.parametrize("body", [CHAIR, WALKER])
def test_absolute_and_delta_targets_move_a_wrist_as_far_as_they_say(body):
    for targets, numbers, steps in (("absolute", 0.15 / 1.1, 3), ("delta", 1 / 3, 3)):
        env = opened(body, hand_targets=targets)
        act(env, 5, **({"right_hand_z": 0.3} if targets == "delta" else {}))
        act(env, 2)
        before = wrist(env)
        act(env, steps, right_hand_x=numbers)
        assert wrist(env)[:3] - before[:3] == pytest.approx((0.15, 0, 0), abs=0.01)


def test_a_hand_moves_evenly_through_its_turn(tmp_path):
    env = opened()
    act(env, 5)
    with rw.Recorder(env.world, tmp_path / "a.mcap"):
        act(env, right_hand_z=0.1)
    targets = rw.Recording.open(tmp_path / "a.mcap").controls["limb_targets"][
        :, 0, rw.Limb.right_hand
    ]
    assert np.diff(targets[:, 2]) == pytest.approx(0.011, abs=1e-5)


def test_six_numbers_turn_a_hand_even_if_they_are_not_orthonormal():
    env = opened(hands="left", rotations=True)
    wanted = Rotation.from_euler("zy", (-1.3, 0.3))
    x, y, _ = wanted.as_matrix().T
    for _ in range(5):
        observation, *_ = env.step([0, 0, 0, 0, 0, *0.5 * x, *(0.4 * y + 0.3 * x), 0])
    assert (
        wanted.inv() * Rotation.from_quat(wrist(env, rw.BodyPart.left_hand)[3:])
    ).magnitude() < 0.02
    assert observation[8:14] == pytest.approx([*x, *y], abs=0.02)


def test_the_head_turns_left_and_down():
    env = opened(head=True)
    observation, *_ = act(env, 5, head_yaw=0.5, head_pitch=0.25)
    assert observation[3:5] == pytest.approx((0.7, 0.3), abs=0.02)


@pytest.mark.parametrize("targets", ["absolute", "delta"])
@pytest.mark.parametrize(
    ("body", "base"), [(CHAIR, "torque"), (CHAIR, "velocity"), (WALKER, "velocity")]
)
def test_the_action_for_a_record_is_the_one_that_wrote_it(body, base, targets):
    options = {"base": base, "hand_targets": targets, "head": True}
    env, twin, random = opened(body, **options), opened(body, **options), np.random.default_rng(1)
    for _ in range(10):
        action = random.uniform(-0.8, 0.8, env.action_space.shape)
        for place, name in enumerate(env.action_names):
            action[place] = np.sign(action[place]) if "grip" in name else action[place]
            action[place] = abs(action[place]) if name == "brake" else action[place]
        env.step(action)
        assert twin.action_for(env.replicant.last_control) == pytest.approx(action, abs=1e-4)
        twin.step(action)


def test_a_velocity_becomes_the_torques_that_hold_it():
    env = opened(base="torque")
    control = np.zeros((), rw.CONTROL)
    control["velocity"] = (0.6, 0, 0.4)
    for _ in range(10):
        observation, *_ = env.step(env.action_for(control))
    assert observation[:3] == pytest.approx((0.6, 0, 0.4), abs=0.03)


def test_rate_sets_how_long_an_action_lasts():
    env = opened(rate=25)
    act(env)
    assert env.world.time == pytest.approx(0.04)
    with pytest.raises(ValueError, match="rate must divide the world's 100 steps"):
        opened(rate=30)


def add_table(world):
    world.add_box((1.0, 3.0, 0.03), (2.0, 0, 0.72), motion="kinematic")  # with no legs
    world.add_box((1.0, 1.0, 0.01), (-1.0, 0, 0.005), motion="kinematic")  # a rug
    world.add_box((1.0, 1.0, 0.1), (0, -1.5, 2.2), motion="kinematic")  # overhead
    world.add_box((0.4, 0.4, 0.3), (0, 1.0, 0.15), rw.rotations.from_heading(math.pi / 4))


@pytest.mark.parametrize("body", [CHAIR, WALKER])
def test_ranges_meet_what_is_at_any_height_of_the_body(body):
    env = opened(body, add_table, observation=["ranges"], rays=12, ray_range=4.0)
    ranges = 4 * env.reset(seed=0)[0]["ranges"]
    slanted = 1.5 / math.cos(math.pi / 6)
    assert ranges[[0, 1, 11, 3]] == pytest.approx(
        [1.5, slanted, slanted, 1 - 0.2 * 2**0.5], abs=1e-3
    )
    assert (ranges[[2, *range(4, 11)]] == 4).all()


def test_ranges_meet_a_mesh_where_its_triangles_are():
    trimesh = pytest.importorskip("trimesh")
    walls = trimesh.creation.box(
        (4, 3, 2), trimesh.transformations.translation_matrix((0, 0, 0.99))
    )
    env = opened(
        furnish=lambda world: world.add_mesh(walls, motion="static"), observation=["ranges"], rays=4
    )
    assert 3 * env.reset(seed=0)[0]["ranges"] == pytest.approx([2, 1.5, 2, 1.5], abs=1e-3)


def test_a_collision_is_counted_once_on_its_part_until_that_has_been_clear():
    def add_wall(world):
        world.add_box((0.2, 3.0, 2.0), (1.2, 0, 1.0), motion="static")

    env = opened(furnish=add_wall, hands="none", max_seconds=7.0)
    assert act(env, 25, forward=0.3)[0][27] == 1
    assert act(env, 10, forward=-0.3)[0][27] == 0
    collisions = act(env, 35, forward=0.3)[4]["collisions"]
    assert collisions[rw.BodyPart.footrest] == 2
    assert collisions[rw.BodyPart.head] == collisions[rw.BodyPart.left_wheel] == 0


@pytest.mark.parametrize("body", [CHAIR, WALKER])
def test_skills_go_as_far_as_their_names_say(body):
    env = opened(body, actions="discrete")
    number = env.action_names.index
    env.step(number("forward"))
    assert env.replicant.position == pytest.approx((0.5, 0, 0), abs=0.03)
    env.step(number("turn_right"))
    assert env.replicant.heading == pytest.approx(-math.pi / 6, abs=0.03)
    env.reset(seed=0)
    env.step(number("go_behind_left"))
    assert math.dist(env.replicant.position[:2], np.array([-1.75, 1.75]) / 2**0.5) <= 0.35


def test_a_skill_that_cannot_be_done_fails_in_its_least_time_and_says_why():
    env = rw.tasks.Env(
        "Fetch-v0", scene="room", actions="discrete", observation=["body", "description"]
    )
    env.reset(seed=0)
    start = env.world.time
    observation, *_ = env.step(env.action_names.index("put mat"))
    assert env.world.time - start == pytest.approx(0.5)
    assert observation["body"][-2:].tolist() == [0, 1]
    text = json.loads(observation["description"])
    assert text["last_action"] == {
        "action": "put mat",
        "status": "not_holding",
        "reason": "both hands are empty",
    }
    assert text["instruction"] == env.instruction
    assert {"object", "mat"} <= {each["name"] for each in text["objects"]}


def test_images_are_the_heads_camera():
    env = opened(
        furnish=add_table, observation=["rgb", "depth", "segmentation"], image_size=(48, 32)
    )
    observation, *_ = act(env, 3, turn=0.3)
    frame = env.replicant.camera.render()
    assert frame.rgb.shape == (32, 48, 3)
    for name in observation:
        assert np.array_equal(observation[name], getattr(frame, name))


def test_a_hook_that_raises_does_not_cost_an_environments_other_worlds_theirs():
    steps = [0, 0]

    def count(row):
        while row == 1 or steps[row] < 3:
            yield
            steps[row] += 1
        raise LookupError

    envs = rw.tasks.VectorEnv(Open(), 2)
    envs.reset(seed=0)
    for row, world in enumerate(envs.worlds):
        rw.Replicant(world, (3, 3, 0)).do(count(row))
    with pytest.raises(LookupError):
        envs.step(np.zeros(envs.action_space.shape))
    assert steps == [3, 3]


def test_a_python_action_that_a_task_starts_runs_in_its_turns():
    def pace(walker):
        yield walker.move_by(0.5)
        yield walker.turn_by(1.0)

    class Crowded(Open):
        def reset(self, arena, rows):
            for row in rows:
                walker = rw.Replicant(arena.worlds[row], (3, 3, 0))
                walker.do(pace(walker))

    env = rw.tasks.Env(Crowded(), max_seconds=3.0)
    for seed in (0, 1):
        play(env, seed, lambda _: np.zeros(env.action_space.shape))
        _, walker = env.world.replicants
        assert (walker.position[0], walker.heading) == pytest.approx((3.5, 1.0), abs=0.11)
