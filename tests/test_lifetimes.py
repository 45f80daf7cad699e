"""A world is freed as soon as nothing refers to it or to a handle into it."""

import gc
import pickle
import weakref

import pytest

import rollwalk as rw
from random_runs import crowded_room
from scenery import Status, both_bodies, open_floor


@pytest.fixture(autouse=True)
def without_the_cycle_collector():
    gc.disable()
    yield
    gc.enable()


def used_room():
    world = crowded_room()
    for replicant in world.replicants:
        replicant.collision_detection.exclude_objects.append(world.bodies[0])
        replicant.camera.size = (8, 8)
        replicant.visible_objects()
        replicant.move_by(0.5)
    world.step(3)
    world.restore(world.snapshot())
    world.remove(world.replicants[0])
    return world


MAKERS = {
    "used": used_room,
    "clone": lambda: used_room().clone(),
    "pickle": lambda: pickle.loads(pickle.dumps(used_room())),
    "flat": rw.scenes.flat,
    "home": lambda: rw.scenes.home(seed=0),
    "batch": lambda: rw.Batch([used_room()])[0],
}


@pytest.mark.parametrize("make", MAKERS.values(), ids=MAKERS)
def test_a_dropped_world_is_freed_at_once(make):
    world = weakref.ref(make())
    assert world() is None


HANDLES = {
    "body": lambda world: world.bodies[0],
    "joint": lambda world: world.joints[0],
    "replicant": lambda world: world.replicants[0],
    "camera": lambda world: world.replicants[0].camera,
    "action": lambda world: world.replicants[0].action,
    "dynamic": lambda world: world.replicants[0].dynamic,
    "rules": lambda world: world.replicants[0].collision_detection,
    "excluded": lambda world: world.replicants[0].collision_detection.exclude_objects,
}


@pytest.mark.parametrize("name", HANDLES)
def test_a_handle_keeps_its_world_and_stays_the_same_one(name):
    world = used_room()
    handle, world = HANDLES[name](world), weakref.ref(world)
    assert name in ("joint", "dynamic") or HANDLES[name](world()) is handle
    world().step()
    del handle
    assert world() is None


@both_bodies
def test_nothing_is_lost_with_a_replicants_last_handle(kind):
    world = open_floor()
    dropped = weakref.ref(kind(world, height=1.6123456789, solid=True))
    assert dropped() is None
    world.replicants[0].camera.size = (8, 6)
    world.replicants[0].collision_detection.avoid = False
    world.replicants[0].collision_detection.exclude_objects.append(1)
    world.replicants[0].move_by(0.3)
    for each in (world.clone().replicants[0], world.replicants[0]):
        assert (type(each), each.height, each.solid) == (kind, 1.6123456789, True)
        assert each.camera.render().rgb.shape == (6, 8, 3)
        rules = each.collision_detection
        assert (rules.avoid, rules.exclude_objects) == (False, [1])
        assert each.action.wait() == Status.success


def test_a_subclass_and_a_custom_action_are_kept_as_they_are():
    class Named(rw.Replicant):
        pass

    class Brief(rw.CustomAction):
        def start(self, replicant):
            self.succeed()

    world = open_floor()
    Named(world).title = "nurse"
    rw.Replicant(world, (2, 0, 0)).do(Brief())
    gc.collect()
    assert world.replicants[0].title == "nurse" and isinstance(world.replicants[1].action, Brief)


def test_a_removed_replicant_still_tells_how_its_action_ended_and_frees_its_world():
    world = open_floor()
    walker = rw.Replicant(world)
    walker.move_by(1.0)
    walker.collision_detection.avoid = False
    world.remove(walker)
    assert not walker.collision_detection.avoid
    assert (walker.action.status, walker.action.reason) == (
        Status.cancelled,
        "the replicant was removed",
    )
    world, walker = weakref.ref(world), None
    assert world() is None
