"""A batch gives each world the run that it would have alone."""

import ctypes
import ctypes.util
import itertools
import multiprocessing
import os
import pickle
import signal
import threading
import warnings

import numpy as np
import pytest

import rollwalk as rw
from random_runs import act, crowded_room
from rollwalk.storage import tables
from scenery import Status, add_table, open_floor


def small_world(seed, kinds=(rw.WheelchairReplicant,)):
    random = np.random.default_rng(seed)
    world = rw.scenes.room(5, 5)
    for _ in range(3 + seed % 2):
        world.add_box(
            (0.2,) * 3, (random.uniform(0.9, 2), random.uniform(-0.5, 0.5), random.uniform(0.2, 1))
        )
    for index, kind in enumerate(kinds):
        kind(world, (0, -1.2 * index, 0)).camera.size = (24, 16)
    return world


def pair(count=5, threads=2, **options):
    worlds = [small_world(seed, **options) for seed in range(count)]
    return rw.Batch(worlds, threads), [world.clone() for world in worlds]


def states(worlds):
    return [world.snapshot() for world in worlds]


def random_controls(random, shape):
    controls = np.zeros(shape, rw.CONTROL)
    controls["velocity"][..., ::2] = random.uniform(-0.3, 1, (*shape, 2))
    controls["limb_modes"][..., rw.Limb.right_hand] = rw.LimbMode.target
    controls["limb_targets"][..., rw.Limb.right_hand, :3] = random.uniform(0.2, 1, (*shape, 3))
    return controls


def test_controls_give_the_same_runs_as_alone_whatever_the_threads():
    batch, alone = pair(7, kinds=(rw.WheelchairReplicant, rw.Replicant))
    random = np.random.default_rng(0)
    assert batch.shape == (7, 2)
    for threads in (1, 2, 3, 16, None):
        batch.threads = threads
        controls = random_controls(random, (2, 7)).T  # not contiguous
        batch.step(controls, 30)
        for world, row in zip(alone, controls, strict=True):
            for replicant, record in zip(world.replicants, row, strict=True):
                replicant.control = record
            world.step(30)
        assert batch.snapshot() == states(alone)
    assert len({world.state_hash() for world in batch}) == 7


def test_any_action_runs_in_a_batch_as_it_does_alone():
    batch, alone = (
        rw.Batch([crowded_room() for _ in range(3)], 2),
        [crowded_room() for _ in range(3)],
    )
    randoms = [np.random.default_rng(seed % 3) for seed in range(6)]
    for _ in range(40):
        for world, random in zip([*batch, *alone], randoms, strict=True):
            act([world], random)
        batch.step(n=25)
        for world in alone:
            world.step(25)
    assert batch.snapshot() == states(alone)


def test_observations_are_the_replicants_own_stacked():
    batch, _ = pair()
    batch.step(random_controls(np.random.default_rng(1), (5, 1)), 150)
    seen = batch.observe(images=True)
    expected = [world.replicants[0].observe(images=True) for world in batch]
    assert seen.keys() == expected[0].keys() and seen["collisions"].any()
    for name, array in seen.items():
        assert array.dtype == expected[0][name].dtype
        assert np.array_equal(array, np.stack([each[name] for each in expected]))
    assert np.array_equal(batch.render()["depth"], seen["depth"])


def test_worlds_with_fewer_replicants_or_bodies_are_padded():
    worlds = [small_world(0, ()), small_world(1, (rw.Replicant,) * 2), small_world(2)]
    batch = rw.Batch(worlds)
    batch.step(random_controls(np.random.default_rng(2), (3, 2)), 20)
    seen, poses = batch.observe(images=True), batch.poses()
    for name, array in seen.items():
        assert not array[0].any() and not array[2, 1].any()
        assert np.array_equal(array[1, 1], worlds[1].replicants[1].observe(images=True)[name])
    for row, world in zip(poses, worlds, strict=True):
        assert np.array_equal(row[: len(world.bodies)], [body.pose for body in world.bodies])
    assert not poses[0, -1].any() and poses[1, -1].any()


def test_results_go_into_the_users_arrays_and_no_others():
    batch, _ = pair()
    kept, out = batch.observe(), batch.observe(images=True)
    before = kept["pose"].copy()
    batch.step(random_controls(np.random.default_rng(3), (5,)), 50)
    assert batch.observe(images=True, out=out) is out
    rollout = np.zeros((5, 4, 7), np.float32)
    batch.observe(out={"pose": rollout[:, 2]})
    assert np.array_equal(rollout[:, 2], out["pose"]) and not rollout[:, [0, 1, 3]].any()
    assert np.array_equal(kept["pose"], before) and not np.array_equal(before, out["pose"])
    box = batch[0].bodies[-1]
    poses = batch.poses([box, 1], out=rollout[:, :2])
    assert np.array_equal(poses[:, 0], [world.get(box.id).pose for world in batch])


def test_one_camera_or_one_for_each_world():
    batch, _ = pair()
    cameras = [
        rw.Camera(world, (-2, 0.2 * i, 2), (1, 0, 0), (32, 20)) for i, world in enumerate(batch)
    ]
    assert np.array_equal(batch.render(cameras)["rgb"], [each.render().rgb for each in cameras])
    same = [rw.Camera(world, (-2, 0, 2), (1, 0, 0), (32, 20)).render() for world in batch]
    assert np.array_equal(
        batch.render(cameras[0])["segmentation"], [each.segmentation for each in same]
    )


def table_world(seed):
    world = open_floor()
    add_table(world, 0.5 if seed % 2 else 0.78)
    (rw.Replicant if seed % 2 else rw.WheelchairReplicant)(world)
    for y in (-0.2, 0.2):
        world.add_box((0.05,) * 3, (0.55 if seed % 2 else 0.82, y, 0.776))
    return world


@pytest.mark.parametrize(
    ("action", "each", "options"),
    [
        ("move_by", [-0.3, -0.5, -0.2, -1], {}),
        ("turn_by", np.array([0.2, -0.3, 0.1, 0.4]), {"speed": 0.5}),
        ("turn_to", np.array([[2, 0.3, 0], [2, -1, 0], [2, -0.2, 0], [0, 1, 0]]), {}),
        ("pick_up", [4, 5, 5, 4], {}),
        ("reach_for", [(0.3, 0, 1.1), (0.3, 0, 1), (0.3, 0.1, 1), (0.4, 0, 1.2)], {"arm": "both"}),
        ("look_at", (2.0, 1.0, 1.0), {}),
        ("animate", "wave", {"upper_body": True}),
    ],
)
def test_actions_start_in_the_masked_worlds(action, each, options):
    batch, alone = rw.Batch(map(table_world, range(4))), list(map(table_world, range(4)))
    mask = [True, True, False, True]
    batch.start(action, each, mask=mask, **options)
    assert batch.statuses().tolist() == [
        Status.ongoing,
        Status.ongoing,
        Status.success,
        Status.ongoing,
    ]
    for index in np.flatnonzero(mask):
        argument = each[index] if isinstance(each, list | np.ndarray) else each
        getattr(alone[index].replicants[0], action)(argument, **options)
    batch.step(n=400)
    for world in alone:
        world.step(400)
    assert batch.snapshot() == states(alone)
    assert (batch.statuses() == Status.success).all()
    assert action in repr(batch[0].replicants[0].action) and batch[2].replicants[0].action is None


def test_a_masked_restore_leaves_the_others_running():
    batch, _ = pair()
    start = batch.snapshot()
    batch.start("move_by", -1.0)
    moves = [world.replicants[0].action for world in batch]
    batch.step(n=50)
    later = batch.snapshot()
    batch.restore(start, mask=np.arange(5) % 2 == 0)
    assert batch.snapshot() == [start[0], later[1], start[2], later[3], start[4]]
    assert [move.status for move in moves[:2]] == [Status.cancelled, Status.ongoing]
    batch.restore(later[0], np.arange(5) == 2)
    assert batch[2].snapshot() == later[0]


def test_a_restore_takes_back_what_replicants_have_seen():
    batch, _ = pair(2)
    chair = batch[0].replicants[0]
    assert chair.visible_objects()
    seen, states = chair.describe(), batch.snapshot()
    chair.forget()
    batch.restore(states)
    assert batch.snapshot() == states and chair.describe() == seen


def test_python_actions_run_in_a_batch():
    batch, alone = pair(3)

    def errand(chair):
        yield chair.turn_by(0.5)
        yield chair.move_by(-0.3)

    scripts = [
        world.replicants[0].do(errand(world.replicants[0])) for world in (batch[1], alone[1])
    ]
    batch.step(n=400)
    for world in alone:
        world.step(400)
    assert [script.status for script in scripts] == [Status.success] * 2
    assert batch.snapshot() == states(alone)


def test_a_hook_that_raises_does_not_cost_other_worlds_theirs():
    batch, _ = pair(2)
    calls = []

    def count(limit):
        for index in itertools.count():
            yield
            calls.append(limit)
            assert index != limit

    for world, limit in zip(batch, (2, -1), strict=True):
        world.replicants[0].do(count(limit))
    with pytest.raises(AssertionError):
        batch.step(n=10)
    assert calls == [2, -1] * 3


def test_a_body_stands_for_its_id_in_every_world():
    batch = rw.Batch(map(table_world, range(2)))
    cube = table_world(0).bodies[-1]
    batch.start("pick_up", cube)
    batch.step(n=400)
    assert batch.observe()["held"].max(axis=1).tolist() == [cube.id] * 2


def poisoned(controls):
    controls["velocity"][3, 0] = np.nan
    return controls


def larger_camera(batch):
    batch[4].replicants[0].camera.size = (8, 8)
    batch.render()


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda b: b.step(poisoned(np.zeros(5, rw.CONTROL))), ValueError, "world 3.*forward.*nan"),
        (lambda b: b.step(np.zeros(4, rw.CONTROL)), ValueError, r"shape \(5,\), not \(4,\)"),
        (lambda b: b.step(np.zeros((5, 169))), TypeError, "rw.CONTROL"),
        (lambda b: b.step(n=-1), ValueError, "0 or more"),
        (lambda b: b.step(n=1.5), TypeError, "whole number"),
        (lambda b: b.observe(out={"pose": np.zeros((5, 7))}), TypeError, "float32, not float64"),
        (lambda b: b.observe(out={"pose": np.zeros((4, 7), "f4")}), ValueError, r"\(5, 7\)"),
        (lambda b: b.observe(out={"poses": None}), ValueError, "'poses'"),
        (lambda b: b.poses([999]), ValueError, "world 0.*unknown id 999"),
        (larger_camera, ValueError, r"world 4.*\(8, 8\)"),
        (lambda b: b.start("fly"), ValueError, "move_by"),
        (lambda b: b.start("move_by"), TypeError, "distance"),
        (lambda b: b.start("move_by", [1, 1, 1, np.nan, 1]), ValueError, "world 3.*distance"),
        (lambda b: b.start("move_by", [1, 1]), ValueError, "each of 5 worlds"),
        (lambda b: b.start("move_to", [1, 1, 1, 1, 99]), ValueError, "world 4.*unknown id 99"),
        (lambda b: b.start("move_to", [1, (1, 0, 0), 1, 1, 1]), ValueError, "of one kind"),
        (
            lambda b: b.start("reach_for", np.eye(7)[[6, 6, 0, 6, 6]], "left"),
            ValueError,
            "world 2.*zeros",
        ),
        (lambda b: b.start("move_by", 1, replicant=1), ValueError, "world 0 has 1"),
        (lambda b: b.start("move_by", 1, mask=[0, 3]), TypeError, "True or False"),
        (lambda b: b.restore(b[0].snapshot()), rw.StateError, "world 1.*different world"),
        (lambda b: b.restore(b.snapshot()[:2]), ValueError, "each of 5"),
        (lambda b: rw.Batch([b[0], b[1], b[0]]), ValueError, r"\[0\] and worlds\[2\]"),
        (lambda b: rw.Batch([]), ValueError, "at least one"),
        (lambda b: rw.Batch([1]), TypeError, "must be a World"),
        (lambda b: rw.Batch(b, threads=0), ValueError, "threads"),
    ],
)
def test_bad_input_changes_nothing(call, error, cause):
    batch, _ = pair()
    batch.step(n=3)
    before = batch.snapshot()
    with pytest.raises(error, match=cause):
        call(batch)
    assert batch.snapshot() == before


def doom(world):
    """No checked input does this, so a snapshot is given an absurd impulse to start from."""
    stored = {
        name: each.copy()
        for name, each in tables.unpack(world.snapshot(), tables.current_layouts()).items()
    }
    stored["replicants"]["hull"]["velocity"] = 3e38
    world.restore(tables.pack(stored))


def test_a_world_that_goes_non_finite_is_flagged_and_can_be_restored():
    batch, alone = pair()
    start = batch.snapshot()
    doom(batch[2])
    with pytest.warns(RuntimeWarning, match="1 of the batch"):
        batch.step(n=20)
    batch.step(np.zeros(5, rw.CONTROL), 10)
    assert batch.failed.tolist() == [False, False, True, False, False]
    assert batch.statuses()[2] == Status.failure
    for array in (*batch.observe(images=True).values(), batch.poses()):
        assert np.isfinite(array).all() and not array[2].any()
    for use in (batch[2].step, batch[2].snapshot):
        with pytest.raises(rw.Error, match="stopped being finite in step 1"):
            use()
    batch.restore(start, batch.failed)
    batch[2].step(30)
    for world in alone:
        world.step(30)
    assert not batch.failed.any() and batch.snapshot() == states(alone)


def run_in_worker(batch, results):
    batch.step(n=40)
    results.put(batch.snapshot())


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_a_batch_whose_threads_are_running_goes_to_a_worker(method):
    batch, _ = pair()
    batch.start("move_by", 1.0)
    batch.step(n=10)
    context = multiprocessing.get_context(method)
    results = context.Queue()
    worker = context.Process(target=run_in_worker, args=(batch, results))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)  # Python's, about forking with threads
        worker.start()
    batch.step(n=40)
    assert results.get(timeout=120) == batch.snapshot()
    worker.join(60)
    assert worker.exitcode == 0
    assert pickle.loads(pickle.dumps(batch)).threads == 2


def test_ctrl_c_stops_every_world_after_the_same_step():
    batch, _ = pair()
    timer = threading.Timer(0.05, os.kill, (os.getpid(), signal.SIGINT))
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            timer.start()
            batch.step(n=10**12)
    finally:
        signal.signal(signal.SIGINT, previous)
    batch.step()
    assert len({world.time for world in batch}) == 1


def test_two_threads_on_one_world_get_a_clear_error_and_a_true_run():
    batch, alone = pair(2)
    state, refusals = batch[0].snapshot(), set()
    finished = threading.Event()

    def meddle():
        while not finished.is_set():
            for use in (
                batch[0].step,
                batch.step,
                batch[1].clone,
                batch.observe,
                lambda: batch[0].restore(state),
            ):
                try:
                    use()
                except rw.Error as error:
                    refusals.add(str(error))
                assert batch[0].bodies and batch[0].replicants[0].action is None

    threads = [threading.Thread(target=meddle) for _ in range(2)]
    for thread in threads:
        thread.start()
    while not refusals:
        finished.wait(0.1)
    finished.set()
    for thread in threads:
        thread.join()
    assert all("in use by another thread" in refusal for refusal in refusals)
    for world, twin in zip(batch, alone, strict=True):
        twin.step(round(world.time / world.dt))
        assert world.state_hash() == twin.state_hash()


@pytest.mark.skipif(os.uname().machine != "x86_64", reason="the constant is this processor's")
def test_a_library_that_changes_the_threads_arithmetic_does_not_change_a_run():
    batch, alone = pair()

    def meddle(world):
        world.add_cylinder(0.1, 0.3, (0.7, 0, 0.6), (0.3, 0.1, 0, 0.9))
        world.replicants[0].move_to((2, 0.3, 0))
        world.step(60)

    library, upwards = ctypes.CDLL(ctypes.util.find_library("m")), 0x800
    library.fesetround(upwards)
    try:
        batch.step(n=50)
        copies = [batch[0].clone(), pickle.loads(pickle.dumps(batch[0]))]
        for world in (batch[0], *copies):
            meddle(world)
    finally:
        library.fesetround(0)
    for world in alone:
        world.step(50)
    meddle(alone[0])
    assert batch.snapshot() + states(copies) == states([*alone, alone[0], alone[0]])
