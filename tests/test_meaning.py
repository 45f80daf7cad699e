"""Rooms, supports, what a replicant sees, and descriptions."""

import json
import math
import pickle

import numpy as np
import pytest
import shapely

import rollwalk as rw
from houses import named, wake_everything
from scenery import add_basket, add_ramp, add_wall, both_bodies, open_floor, succeed


def by_name(description):
    return {entry["name"]: entry for entry in description["objects"]}


def scene(kind=rw.Replicant):
    """A mug on a table ahead, a sofa behind, and a ball beyond a wall."""
    world = open_floor(category="floor")
    table = world.add_object("dining_table", (3, 0, 0.38), heading=math.pi)
    world.add_object("mug", on=table)
    world.add_object("sofa", (-3, 0, 0.45))
    world.add_box((0.1, 12, 2.5), (5, 0, 1.25), motion="static", category="wall", name="wall")
    world.add_sphere(0.5, (6, 0, 0.5), name="ball", asleep=True)
    return world, kind(world, name="me")


def names(bodies):
    return [body.name for body in bodies]


def test_the_flats_things_know_their_rooms_and_supports():
    world = rw.scenes.flat()
    for _ in range(2):
        for name, room, support in [
            ("mug", "kitchen", "dining_table"),
            ("dining_table", "kitchen", "kitchen_floor"),
            ("dining_chair_1", "kitchen", "kitchen_floor"),
            ("pillow", "living_room", "sofa"),
            ("television", "living_room", "tv_stand"),
            ("rug", "living_room", "living_room_floor"),
            ("vase", "living_room", "bookcase"),
            ("laptop", "bedroom", "desk"),
            ("mirror", "bathroom", None),
            ("front_door", "living_room", None),
        ]:
            body = named(world, name)
            assert (body.room, body.on and body.on.name, body.inside) == (room, support, None)
        wake_everything(world, 0.2)
    assert world.room_at((7, 2, 0)) == "kitchen" and world.room_at((-1, 2, 0)) is None
    assert names(world.find("book")) == ["book", "notebook"]
    assert names(world.find("book", room="bedroom")) == names(world.find(name="notebook"))


@pytest.mark.parametrize("seed", range(4))
def test_a_homes_description_agrees_with_its_geometry(seed):
    world = rw.scenes.home(seed, 8, seed % 2)
    rw.WheelchairReplicant(world, *world.start)
    found = world.describe()
    assert json.loads(json.dumps(found, allow_nan=False)) == found
    rooms = {room["name"]: shapely.Polygon(room["polygon"]) for room in found["rooms"]}
    assert len(found["doorways"]) == 7 and found["replicants"][0]["room"] == "living_room"
    assert {name for way in found["doorways"] for name in way["rooms"]} == set(rooms)
    assert all(len(way["rooms"]) == 2 for way in found["doorways"])
    for entry in found["objects"]:
        if entry["movable"]:
            assert rooms[entry["room"]].contains(shapely.Point(entry["position"][:2]))
            below = world.raycast(entry["position"], (0, 0, -1), ignore=entry["id"])
            assert entry["on"]["id"] == below.id
            support = world.get(below.id)
            is_shelved = (
                support.category == "shelving_unit" and entry["position"][2] < support.bounds[1, 2]
            )
            assert entry["inside"] == (entry["on"] if is_shelved else None)
    assert len(world.describe(building=True)["objects"]) == len(world.bodies)


def test_support_follows_the_physics():
    world = open_floor()
    add_ramp(world, 1, 4, 0.2)
    floor, ramp, _ = world.bodies
    box = world.add_box((0.3, 0.3, 0.3), (3, 0, 1))
    under = world.add_box((0.1, 0.1, 0.1), (-2, 0, 0.05))
    table = world.add_object("dining_table", (-2, 0, 0.38))
    assert box.on is None and box.room is None
    world.step(100)
    assert (box.on, under.on, under.inside, table.on) == (ramp, floor, None, floor)


def test_what_is_carried_is_on_nothing_and_its_contents_stay_inside():
    world = open_floor()
    walker = rw.Replicant(world)
    basket = add_basket(world, (0.45, -0.1, 0))
    apple = world.add_object("apple", inside=basket)
    succeed(lambda: walker.pick_up(basket, "right"))
    assert (basket.on, apple.on, apple.inside) == (None, basket, basket)
    found = walker.describe(look=False)
    assert found["replicants"][0]["holding"] == {
        "left": None,
        "right": {"id": basket.id, "name": "basket"},
    }
    assert by_name(found)["basket"]["holder"]["id"] == walker.id


@both_bodies
def test_it_sees_what_is_in_front_and_not_hidden(kind):
    world, replicant = scene(kind)
    seen = replicant.visible_objects()
    assert names(seen) == ["dining_table", "mug"]
    shown = set(np.unique(replicant.camera.render().segmentation)) - {0, replicant.id}
    assert {body.id for body in replicant.visible_objects(building=True)} == shown
    assert names(replicant.visible_objects(min_pixels=300)) == ["dining_table"]
    assert replicant.visible_objects(max_distance=2) == []
    succeed(lambda: replicant.turn_by(math.pi))
    assert names(replicant.visible_objects()) == ["sofa"]
    assert by_name(replicant.describe()).keys() == {"dining_table", "mug", "sofa"}
    assert by_name(world.describe()).keys() == {"dining_table", "mug", "sofa", "ball"}


def test_it_remembers_things_as_it_last_saw_them():
    world, walker = scene()
    other = rw.Replicant(world, (2, 0.8, 0), math.pi / 2, name="other")
    mug, first = named(world, "mug"), by_name(walker.describe())["mug"]
    assert (first["on"]["name"], first["seen_at"], first["missing"]) == ("dining_table", 0, False)
    assert [it["name"] for it in walker.describe()["replicants"]] == ["me", "other"]
    assert other.describe()["objects"] == []
    walker.teleport((0, 0, 0), math.pi)
    place, mug.position = mug.position, (6, 3, 0.05)
    world.step(50)
    assert by_name(walker.describe())["mug"] == first
    walker.teleport((0, 0, 0), 0)
    screen = add_wall(world, 1)
    assert by_name(walker.describe())["mug"] == first
    world.remove(screen)
    assert by_name(walker.describe())["mug"] == first | {"missing": True}
    mug.position = place
    assert by_name(walker.describe())["mug"] == first | {"seen_at": 0.5}
    world.remove(mug)
    assert "mug" not in by_name(walker.describe(look=False))
    walker.forget()
    assert walker.describe(look=False)["objects"] == []


def test_it_knows_only_the_rooms_that_it_has_seen():
    world = rw.scenes.flat()
    found = rw.Replicant(world, (7.5, 2.7, 0), 0).describe()
    assert [room["name"] for room in found["rooms"]] == ["kitchen"] and found["doorways"] == []


def test_memory_is_state_that_never_changes_a_run(tmp_path):
    world, walker = scene()
    blind, hash = world.snapshot(), world.state_hash()
    seen = walker.describe()
    state = world.snapshot()
    assert world.state_hash() == hash and state != blind
    world.save(tmp_path / "seen.rw")
    twin, _ = scene()
    twin.restore(state)
    for copy in (
        world.clone(),
        rw.World.load(tmp_path / "seen.rw"),
        pickle.loads(pickle.dumps(world)),
        twin,
    ):
        assert copy.replicants[0].describe(look=False) == seen and copy.snapshot() == state
        copy.replicants[0].forget()
        assert copy.snapshot() == blind
    with pytest.raises(rw.StateError):
        world.restore(state[:-1])
    assert walker.describe(look=False) == seen
    world.restore(blind)
    assert walker.describe(look=False)["objects"] == []
    world.restore(state)
    assert walker.describe(look=False) == seen
    rw.Batch([world]).restore(blind)
    assert walker.describe(look=False)["objects"] == []


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda it: it.visible_objects(max_distance=math.nan), ValueError, "max_distance"),
        (lambda it: it.visible_objects(max_distance="far"), TypeError, "max_distance"),
        (lambda it: it.visible_objects(min_pixels=0), ValueError, "min_pixels"),
        (lambda it: it.describe(look="no"), TypeError, "look must be True or False"),
        (lambda it: it.world.find(room="attic"), ValueError, "room must be one of 'room'"),
        (lambda it: it.world.room_at((1, 2)), ValueError, "position"),
        (lambda it: (it.world.remove(it), it.describe()), rw.RemovedError, "removed"),
    ],
)
def test_bad_arguments_are_named(call, error, message):
    with pytest.raises(error, match=message):
        call(rw.Replicant(rw.scenes.room(4, 4)))
