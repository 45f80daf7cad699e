"""The empty room and the furnished flat."""

import math

import numpy as np
import pytest
import shapely

import rollwalk as rw
from houses import named, wake_everything
from rollwalk.scenes.start import column


def test_room_has_its_inner_size_and_no_lid():
    world = rw.scenes.room(6.0, 4.0)
    assert [body.category for body in world.bodies] == ["floor"] + ["wall"] * 4
    assert {body.motion for body in world.bodies} == {"static"}
    for direction, distance in [((1, 0, 0), 3), ((-1, 0, 0), 3), ((0, 1, 0), 2), ((0, -1, 0), 2)]:
        assert world.raycast((0, 0, 1), direction).distance == pytest.approx(distance, abs=1e-3)
    assert world.raycast((0, 0, 10), (0, 0, -1)).distance == pytest.approx(10, abs=1e-3)
    assert shapely.Polygon(world.rooms[0].polygon).equals(shapely.box(-3, -2, 3, 2))
    np.testing.assert_array_equal(world.start[0], 0)


@pytest.mark.parametrize("size", [(6, 4), (2.6, 2.6), (1.0, 3.0), (900, 900)])
@pytest.mark.parametrize("body", [rw.WheelchairReplicant, rw.Replicant])
def test_room_start_has_a_metre_clear(size, body):
    world = rw.scenes.room(*size)
    position, heading = world.start
    replicant = body(world, position=position, heading=heading)
    assert replicant.move_by(1.0).wait() == rw.ActionStatus.success


@pytest.mark.parametrize("bad", [0, -2.0, math.nan, math.inf, 4000])
def test_room_refuses_a_bad_size(bad):
    with pytest.raises(ValueError, match=f"depth must be from 0.1 to 1000 metres, not {bad}"):
        rw.scenes.room(4, bad)


@pytest.mark.parametrize("bad", ["6", None, (6, 4), True])
def test_room_refuses_what_is_not_a_number(bad):
    with pytest.raises(TypeError, match="width must be a number"):
        rw.scenes.room(bad, 4)


def test_flat_has_named_rooms_and_uniquely_named_bodies():
    world = rw.scenes.flat()
    assert [room.name for room in world.rooms] == ["living_room", "kitchen", "bedroom", "bathroom"]
    assert len({body.name for body in world.bodies}) == len(world.bodies)
    assert {"sofa", "bed", "toilet", "fridge", "mug"} <= {body.category for body in world.bodies}


def test_everything_in_the_flat_rests_on_something():
    moves = wake_everything(rw.scenes.flat())
    assert {name: move for name, move in moves.items() if np.linalg.norm(move) > 0.005} == {}


def test_every_room_of_the_flat_has_a_turning_circle():
    world = rw.scenes.flat()
    for place in [(4.2, 2.8), (7.5, 2.7), (4.2, 6.3), (7.4, 6.3)]:
        assert world.overlap(column(place, 1.525 / 2)) == []


def test_chair_drives_through_every_doorway_of_the_flat_touching_nothing():
    world = rw.scenes.flat()
    chair = rw.WheelchairReplicant(world, *world.start)
    for x, y in [(7.5, 2.8), (4.25, 2.8), (4.25, 5.95), (7.4, 5.95)]:
        assert chair.move_to((x, y, 0)).wait() == rw.ActionStatus.success
    assert all(body.asleep for body in world.bodies if body.motion == "dynamic")


@pytest.mark.parametrize(("name", "heading"), [("dining_table", -1), ("desk", 1)])
def test_knees_go_under_the_flats_tables(name, heading):
    world = rw.scenes.flat()
    table = named(world, name)
    x, edge = table.position[0], table.bounds[int(heading < 0), 1]
    chair = rw.WheelchairReplicant(world, (x, edge - heading * 1.2, 0), heading * math.pi / 2)
    chair.collision_detection.avoid = False
    chair.move_by(1.2, speed=0.3).wait()
    assert abs(chair.position[1] - edge) < 0.74 - 0.2
