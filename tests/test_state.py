"""Snapshots, clones and saves continue bit for bit, whatever was going on."""

import copy
import itertools
import pickle
import subprocess
import sys

import numpy as np
import pytest

import rollwalk as rw
from random_runs import act, crowded_room
from rollwalk import _core
from rollwalk.actions.starter import KINDS
from rollwalk.storage import tables
from scenery import Status, add_basket, add_table, add_wall, both_bodies, open_floor

CONTINUE = """
import sys, rollwalk as rw
for path in sys.argv[1:]:
    world = rw.World.load(path)
    state = world.snapshot()
    world.step(60)
    first = world.state_hash()
    world.restore(state)
    world.step(60)
    print(first, world.state_hash())
"""


def tables_of(world):
    return tables.unpack(world.snapshot(), tables.current_layouts())


def hashes(world, steps):
    found = []
    for _ in range(steps):
        world.step()
        found.append(world.state_hash())
    return found


def wander(seed, orders):
    """Yields the world at many moments of a random run."""
    random = np.random.default_rng(seed)
    world = crowded_room()
    for _ in range(orders):
        act([world], random)
        world.step(int(random.integers(0, 45)))
        yield world


@pytest.mark.parametrize("seed", range(4))
def test_every_kind_of_copy_continues_as_the_original_does(seed):
    for world in wander(seed, 60):
        state = world.snapshot()
        copies = [world.clone(), pickle.loads(pickle.dumps(world))]
        assert [each.snapshot() for each in copies] == [state, state]
        expected = hashes(world, 25)
        end = world.snapshot()
        world.restore(state)
        for each in (world, *copies):
            assert hashes(each, 25) == expected
            assert each.snapshot() == end


def test_looking_at_a_world_never_changes_its_run():
    for plain, watched in zip(wander(7, 50), wander(7, 50), strict=True):
        watched.restore(watched.snapshot())
        watched.clone().step()
        watched.raycast((0, 0, 2), (0.1, 0.2, -1))
        watched.overlap(rw.Sphere(1.0))
        for replicant, twin in zip(watched.replicants, plain.replicants, strict=True):
            replicant.camera.size = twin.camera.size = (16, 16)  # it decides what they remember
            replicant.observe(images=True)
        assert all(body.id not in body.contents for body in watched.bodies)
        assert watched.snapshot() == plain.snapshot()


def two_at_a_table():
    world = open_floor()
    add_table(world, 0.45)
    walker = rw.Replicant(world)
    rw.WheelchairReplicant(world, (0, -1.0, 0), np.pi / 2 + 0.6, width=0.55)
    cube = world.add_box((0.05,) * 3, (0.5, 0.25, 0.78))
    basket = add_basket(world, np.array([0.6, -0.1, 0.75]))
    world.step(80)
    return world, walker, cube, basket


def every_action():
    """Yields the world a little way into each kind of action, and again later in it."""
    world, walker, cube, basket = two_at_a_table()
    drawer = world.add_box((0.2, 0.2, 0.1), (-1.6, 2.9, 1.0), asleep=True)
    world.add_joint(drawer, "prismatic", axis=(0, -1, 0), limits=(0, 0.1), friction=2.0)
    for start in [
        lambda: walker.look_at(cube, duration=0.5),
        lambda: walker.rotate_head("yaw", 0.5, duration=0.5),
        lambda: walker.reset_head(duration=0.5),
        lambda: walker.animate("wave"),
        lambda: walker.reach_for(cube, "left"),
        lambda: walker.grasp(cube, "left", angle=0.5),
        lambda: walker.reset_arm("left"),
        lambda: walker.put_in(basket),
        lambda: walker.pick_up(basket),
        lambda: walker.place(world.bodies[1]),
        lambda: walker.pick_up(basket),
        lambda: walker.move_by(-0.2),
        lambda: walker.turn_to(world.replicants[1]),
        lambda: walker.give(world.replicants[1]),
        lambda: world.replicants[1].drop(max_num_frames=900),
        lambda: walker.turn_by(-1.0),
        lambda: walker.move_to((-0.2, 1.5, 0)),
        lambda: walker.navigate_to((-1, 1.5, 0)),
        lambda: walker.patrol([(-1.6, 1.5, 0), (-1.6, 2.1, 0)], loop=False),
        lambda: walker.open(drawer),
        lambda: walker.close(drawer),
    ]:
        action = start()
        while not action.done:
            yield world
            action.wait(0.35)
        assert action.status == Status.success, action


def test_a_world_saved_in_any_action_continues_in_another_process(tmp_path):
    paths, expected, running, most_carried = [], [], set(), 0
    for world in every_action():
        stored = tables_of(world)
        outcomes = stored["actions"]["outcome"]
        running |= {KINDS[kind] for kind in outcomes["kind"][outcomes["status"] == Status.ongoing]}
        most_carried = max(most_carried, len(stored["carried"]))
        paths.append(tmp_path / f"{len(paths)}.rw")
        world.save(paths[-1])
        state = world.snapshot()
        world.step(60)
        expected += [world.state_hash()] * 2
        world.restore(state)
    assert running == set(KINDS)
    assert most_carried == 1
    command = [sys.executable, "-c", CONTINUE, *paths]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert list(map(int, output.split())) == expected


@both_bodies
def test_a_snapshot_brings_its_clip_to_a_world_that_lacks_it(kind):
    world, other = open_floor(), open_floor()
    actor, _ = kind(world), kind(other)
    other.add_clip(rw.Clip.builtin("wave").looped(True))
    actor.animate("wave").wait(0.5)
    other.restore(world.snapshot())
    assert other.replicants[0].control["clip"] == 2
    assert hashes(other, 100) == hashes(world, 100)
    assert other.replicants[0].action.wait() == actor.action.wait() == Status.success
    assert other.time == world.time


def test_a_sleeping_pile_is_restored_asleep_and_falls_the_same_way():
    world = open_floor()
    pile = [world.add_box((0.2,) * 3, (0.003 * i, 0, 0.1 + 0.2 * i)) for i in range(6)]
    world.step(300)
    state = world.snapshot()
    ends = []
    for _ in range(2):
        assert all(box.asleep for box in pile)
        pile[1].velocity = (8, 1, 0)
        ends.append(hashes(world, 200))
        assert pile[-1].position[2] < 1
        world.restore(state)
    assert ends[0] == ends[1]


def test_the_hash_notices_the_least_change_but_not_actions_or_colours():
    world = open_floor()
    box, chair = world.add_box((0.2,) * 3, (2, 0, 1)), rw.WheelchairReplicant(world)
    seen = [world.state_hash()]
    chair.move_by(1)
    box.color = (1, 0, 0)
    assert world.state_hash() == seen[0]
    for change in [
        lambda: setattr(box, "position", (2, 0, np.nextafter(np.float32(1), np.float32(2)))),
        lambda: setattr(box, "velocity", (1e-30, 0, 0)),
        lambda: box.apply_force((0, 1, 0)),
        lambda: chair.teleport((0, 1e-6, 0)),
        world.step,
    ]:
        change()
        seen.append(world.state_hash())
    assert len(set(seen)) == len(seen)


def test_handles_follow_the_world_back_and_forth():
    world = open_floor()
    chair = rw.WheelchairReplicant(world)
    before = world.snapshot()
    move = chair.move_by(1.0)
    move.wait(0.5)
    during = world.snapshot()
    assert move.wait() == Status.success
    end = world.state_hash()
    turn = chair.turn_by(1.0)
    world.restore(during)
    assert (move.status, chair.action.status) == (Status.ongoing, Status.ongoing)
    assert turn.status == Status.cancelled and "restored" in turn.reason
    assert move.wait() == Status.success and world.state_hash() == end
    world.restore(before)
    assert chair.action is None
    other = chair.move_by(-1.0)  # it has the serial that `move` had
    assert (move.status, other.status) == (Status.success, Status.ongoing)
    world.restore(during)
    assert (move.status, other.status) == (Status.ongoing, Status.cancelled)


def test_a_finished_handle_keeps_its_result_when_an_episode_is_run_again():
    world = open_floor()
    chair, wall = rw.WheelchairReplicant(world), add_wall(world, 1.5, motion="kinematic")
    state, moves = world.snapshot(), []
    for x in (1.5, 5, 1.5):
        world.restore(state)
        wall.position = (x, 0, 1.25)
        if len(moves) < 2:
            chair.move_by(2)
        else:
            rw.Batch([world]).start("move_by", 2)
        for earlier in moves:
            earlier.cancel()
        moves.append(chair.action)
        moves[-1].wait()
    assert [move.status for move in moves] == [
        Status.detected_obstacle,
        Status.success,
        Status.detected_obstacle,
    ]


def test_controls_rules_and_colours_are_restored():
    world = open_floor()
    wall, chair = add_wall(world, 3), rw.WheelchairReplicant(world)
    rules, record, color = chair.collision_detection, chair.control, wall.color
    excluded = rules.exclude_objects
    rules.avoid = False
    excluded.append(wall)
    chair.drive(0.5)
    state = world.snapshot()
    rules.avoid, rules.objects, wall.color = True, False, (0, 0, 1)
    excluded.clear()
    chair.drive(-1)
    world.restore(state)
    excluded.append(1)
    for each in (rules, world.clone().replicants[0].collision_detection):
        assert (each.avoid, each.objects, each.exclude_objects) == (False, True, [wall.id, 1])
    assert record["velocity"][0] == 0.5 and wall.color == color


def test_a_restore_cancels_python_actions_but_not_the_actions_they_had_started():
    world = open_floor()
    walker, ended = rw.Replicant(world), []

    def errand():
        try:
            yield walker.move_by(1.0)
            yield walker.turn_by(1.0)
        finally:
            ended.append(world.time)

    script = walker.do(errand())
    script.wait(0.3)
    state, twin = world.snapshot(), world.clone()
    with pytest.raises(rw.StateError):
        world.restore(state[:-1])
    assert script.wait(0.1) == Status.ongoing and walker.action is script
    world.restore(state)
    assert script.status == Status.cancelled and ended == [pytest.approx(0.4)]
    assert walker.action.wait() == twin.replicants[0].action.wait() == Status.success
    assert hashes(world, 50) == hashes(twin, 50)
    assert walker.position[0] == pytest.approx(1, abs=0.02) and abs(walker.heading) < 0.01


def test_a_hook_cannot_restore_its_world():
    world = open_floor()
    walker = rw.Replicant(world)
    state = world.snapshot()

    def meddle():
        yield
        world.restore(state)

    with pytest.raises(rw.Error, match="cannot restore"):
        walker.do(meddle()).wait()


def test_an_id_that_a_restore_gives_out_again_does_not_revive_an_old_handle():
    world = open_floor()
    state = world.snapshot()
    old = world.add_box((1, 1, 1))
    world.remove(old)
    world.restore(state)
    new = world.add_sphere(0.5)
    assert new.id == old.id
    for use in (lambda: old.position, lambda: world.remove(old), lambda: pickle.dumps(old)):
        with pytest.raises(rw.RemovedError):
            use()
    assert world.bodies[-1] is new


def scene(dt=0.01, size=0.2, mass=1.0, name="box", height=1.75, kind=rw.Replicant, extra=False):
    world = open_floor(dt)
    world.add_box((size,) * 3, (1, 0, 1), mass=mass, name=name)
    kind(world, height=height)
    if extra:
        world.add_sphere(0.1, (3, 0, 1), name="ball")
    world.step(3)
    return world


@pytest.mark.parametrize(
    ("theirs", "ours", "cause"),
    [
        ({"dt": 0.02}, {}, "its dt is 0.02 s"),
        ({"size": 0.21}, {}, r"'box' \(id 2\) has another"),
        ({"mass": 2}, {}, r"'box' \(id 2\) has another"),
        ({"name": "crate"}, {}, r"'box' \(id 2\) has another"),
        ({"height": 1.7}, {}, "replicant 3 has another"),
        ({"kind": rw.WheelchairReplicant}, {}, "replicant 3 has another"),
        ({"extra": True}, {}, "it has id 4, which this one lacks"),
        ({}, {"extra": True}, r"it lacks this one's 'ball' \(id 4\)"),
    ],
)
def test_a_snapshot_of_a_different_world_is_refused(theirs, ours, cause):
    world = scene(**ours)
    before = world.snapshot()
    with pytest.raises(rw.StateError, match=f"different world.*{cause}"):
        world.restore(scene(**theirs).snapshot())
    assert world.snapshot() == before


def test_a_damaged_snapshot_is_refused():
    world = scene()
    state = world.snapshot()
    world.step()
    before = world.snapshot()
    flipped = (
        state[:at] + bytes([state[at] ^ 1 << at % 8]) + state[at + 1 :] for at in range(len(state))
    )
    for damaged in itertools.chain(flipped, (state[:at] for at in range(0, len(state), 7))):
        with pytest.raises(rw.StateError, match=r"damaged|not a snapshot"):
            world.restore(damaged)
    with pytest.raises(TypeError, match="bytes that snapshot"):
        world.restore("state.bin")
    assert world.snapshot() == before
    world.restore(memoryview(b"x" + state)[1:])
    assert world.snapshot() == state


def test_copies_are_independent_and_keep_what_python_knows():
    world = rw.scenes.room(5, 4)
    box = world.add_box((0.2,) * 3, (1, 1, 0.1), name="caf\u00e9 \U0001f9fa", category="crate")
    box.color = (0.2, 0.4, 0.6)
    chair = rw.WheelchairReplicant(
        world, height=1.62, max_lift=4.4, arms="left", solid=True, name="A"
    )
    chair.camera.size, chair.camera.fov = (40, 30), np.float32(1.2)
    world.step(7)
    for twin in (world.clone(), copy.deepcopy(world), copy.copy(world)):
        rider = twin.replicants[0]
        assert type(rider) is rw.WheelchairReplicant and rider.world is twin
        assert (rider.ability, rider.solid, rider.name) == (chair.ability, True, "A")
        assert (twin.dt, twin.time) == (world.dt, world.time)
        assert [(b.id, b.name, b.category, b.color, b.mass) for b in twin.bodies] == [
            (b.id, b.name, b.category, b.color, b.mass) for b in world.bodies
        ]
        assert np.array_equal(rider.camera.render().rgb, chair.camera.render().rgb)
        assert np.array_equal(twin.start[0], world.start[0]) and twin.start[1] == world.start[1]
        assert np.array_equal(twin.rooms[0].polygon, world.rooms[0].polygon)
        assert not np.shares_memory(twin.rooms[0].polygon, world.rooms[0].polygon)
        before = world.snapshot()
        rider.move_by(1).wait()
        twin.remove(box.id)
        assert world.snapshot() == before


def test_handles_are_pickled_with_their_world():
    world = open_floor()
    world.goal = world.add_box((0.2,) * 3, (2, 0, 0.1))
    walker = rw.Replicant(world)
    action = walker.move_by(1.0)
    action.wait(0.2)
    twin, other, its_action, camera = pickle.loads(
        pickle.dumps((world, walker, action, walker.camera))
    )
    assert other is twin.replicants[0] and twin.goal is twin.bodies[-1]
    assert its_action.wait() == action.wait() == Status.success
    assert twin.state_hash() == world.state_hash()
    assert np.array_equal(camera.render().depth, walker.camera.render().depth)


def test_every_byte_of_every_stored_struct_is_described():
    def check(layout, path):
        size, fields = layout
        at = 0
        for name, offset, field_size, _, inner in fields:
            assert offset == at, f"{path} has padding or an undescribed member before {name}"
            at += field_size
            if inner is not None:
                assert field_size % inner[0] == 0
                check(inner, f"{path}.{name}")
        assert at == size, f"{path} ends in padding or an undescribed member"

    for name, layout in _core.table_layouts():
        check(layout, name)
