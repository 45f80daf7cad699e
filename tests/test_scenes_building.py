"""Rooms, floors, walls, doors and windows, as `load_scene` builds them."""

import math

import numpy as np
import pytest
import shapely

import rollwalk as rw
from houses import BLUE, RED, cottage, hit_name, hole, house_of, load, named, thing
from rollwalk.scenes.start import column, places_in
from rollwalk.shapes import Sphere

BODIES = [rw.WheelchairReplicant, rw.Replicant]
L_SHAPE = [(0, 0), (3, 0), (6, 0), (6, 2), (2, 2), (2, 5), (0, 5)]
SLANTED = [(0, 0), (5, 1), (6, 4), (3, 3), (1, 5)]
TURNED = [(0.8 * x - 0.6 * y, 0.6 * x + 0.8 * y) for x, y in L_SHAPE]


def one_room(outline):
    return house_of(("a", "Kitchen", "Tiles", RED, outline))


def color_ahead(world, position, look_at):
    frame = rw.Camera(world, position=position, look_at=look_at, size=(9, 9)).render()
    return frame.rgb[4, 4].astype(int)


def test_rooms_are_named_by_type(tmp_path):
    house = cottage()
    assert [room.name for room in load(tmp_path, house).rooms] == ["living_room", "bedroom"]
    house["rooms"][0]["roomType"] = "Bedroom"
    rooms = load(tmp_path, house).rooms
    assert [room.name for room in rooms] == ["bedroom", "bedroom_2"]
    np.testing.assert_array_equal(rooms[1].polygon, [(5, 0), (9, 0), (9, 4), (5, 4)])


@pytest.mark.parametrize("outline", [L_SHAPE, L_SHAPE[::-1], SLANTED, TURNED])
def test_floor_fills_the_outline_and_no_more(tmp_path, outline):
    world, area = load(tmp_path, one_room(outline)), shapely.Polygon(outline)
    for x, y in places_in(area, 0.04, 0.2):
        assert world.raycast((x, y, 9), (0, 0, -1)).distance == pytest.approx(9, abs=1e-3)
    for x, y in places_in(area.envelope.difference(area), 0.2, 0.2):
        assert world.raycast((x, y, 9), (0, 0, -1)) is None


@pytest.mark.parametrize("outline", [L_SHAPE, L_SHAPE[::-1], SLANTED, TURNED])
def test_walls_leave_no_gap_or_notch_at_corners(tmp_path, outline):
    world, area = load(tmp_path, one_room(outline)), shapely.Polygon(outline)
    for offset in (-0.02, 0.09):
        ring = area.buffer(offset, quad_segs=4).exterior.segmentize(0.25)
        assert all(world.overlap(Sphere(0.002, position=(x, y, 1))) for x, y in ring.coords)


def test_floor_is_continuous_under_a_doorway(tmp_path):
    world = load(tmp_path, cottage())
    for x in np.linspace(4.9, 5.1, 41):
        assert world.raycast((x, 2, 1), (0, 0, -1)).distance == pytest.approx(1, abs=1e-3)


def test_chair_coasts_less_far_on_carpet(tmp_path):
    distances = []
    for material in ("OakWood", "CarpetBeige"):
        hall = ("a", "Hall", material, RED, [(0, 0), (12, 0), (12, 3), (0, 3)])
        world = load(tmp_path, house_of(hall))
        chair = rw.WheelchairReplicant(world, position=(1, 1.5, 0))
        chair.drive(forward=0.6, turn=0.0)
        world.step(200)
        start = chair.position[0]
        chair.set_wheel_torques(0.0, 0.0, brake=0.0)
        world.step(1200)
        distances.append(chair.position[0] - start)
    assert distances[0] / distances[1] == pytest.approx(0.0218 / 0.01, rel=0.15)


def test_each_wall_is_one_static_body_coloured_for_each_room(tmp_path):
    world = load(tmp_path, cottage())
    walls = [body for body in world.bodies if body.category == "wall"]
    assert len(walls) == 7
    assert {body.motion for body in world.bodies if not body.joint} == {"static"}
    assert (
        hit_name(world, (4, 1, 1), (1, 0, 0))
        == hit_name(world, (6, 1, 1), (-1, 0, 0))
        == "wall|a|1"
    )
    assert color_ahead(world, (4, 1, 1), (5, 1, 1)).argmax() == 0
    assert color_ahead(world, (6, 1, 1), (5, 1, 1)).argmax() == 2


def test_a_long_wall_is_shared_with_two_short_ones(tmp_path):
    house = house_of(
        ("a", "Hall", "", RED, [(0, 0), (3, 0), (3, 6), (0, 6)]),
        ("b", "Bedroom", "", BLUE, [(3, 0), (6, 0), (6, 3), (3, 3)]),
        ("c", "Bedroom", "", BLUE, [(3, 3), (6, 3), (6, 6), (3, 6)]),
    )
    house["doors"] = [hole("door", "wall|a|1", 4.0, 5.0)]
    world = load(tmp_path, house)
    assert len(world.overlap(Sphere(0.2, position=(3, 1.5, 1)))) == 1
    assert hit_name(world, (1, 4.5, 1), (1, 0, 0)) == "wall|c|1"


@pytest.mark.parametrize(("near", "far"), [(1.5, 2.5), (0.0, 0.815), (3.1, 4.0)])
def test_doorway_keeps_its_width_and_height(tmp_path, near, far):
    house = cottage()
    house["doors"][0] = hole("inner", "wall|a|1", near, far)
    world = load(tmp_path, house)
    clear = [
        y
        for y in np.arange(0.0025, 4, 0.005)
        if not hit_name(world, (4.5, y, 1), (1, 0, 0), 1) and 0.025 < y < 3.975
    ]
    assert len(clear) * 0.005 == pytest.approx(far - near, abs=0.006)
    assert world.raycast((5, (near + far) / 2, 1), (0, 0, 1)).distance == pytest.approx(
        1.1, abs=1e-3
    )


def test_hole_is_measured_from_the_first_corner_of_its_wall(tmp_path):
    house = cottage()
    house["doors"][0] = hole("inner", "wall|b|3", 0.5, 1.5)
    house["windows"] = [hole("window", "wall|exterior|b|1", 0.5, 1.5, 1.0, 2.0)]
    world = load(tmp_path, house)
    assert hit_name(world, (4, 3, 1), (1, 0, 0)) == "wall|b|1"
    assert hit_name(world, (4, 1, 1), (1, 0, 0)) == "wall|a|1"
    assert hit_name(world, (8, 1, 1.5), (1, 0, 0)) == "window"
    assert hit_name(world, (8, 1, 0.9), (1, 0, 0)) == "wall|b|1"


def test_empty_wall_is_open_between_rooms_but_not_to_the_outside(tmp_path):
    house = cottage()
    for face in house["walls"]:
        face["empty"] = face["id"] in ("wall|a|1", "wall|b|3", "wall|b|1")
    world = load(tmp_path, house)
    assert hit_name(world, (1, 0.5, 1), (1, 0, 0)) == "wall|b|1"


@pytest.mark.parametrize("openness", [0, 0.25, 1])
def test_inner_door_has_a_leaf_that_stands_by_its_openness(tmp_path, openness):
    house = cottage()
    house["doors"][0]["openness"] = openness
    world = load(tmp_path, house)
    assert named(world, "inner_leaf").joint.openness == pytest.approx(openness)
    assert (hit_name(world, (4, 2, 1), (1, 0, 0)) == "inner_leaf") == (openness < 1)


def test_a_bare_frame_has_no_leaf_and_a_door_that_is_not_openable_is_locked(tmp_path):
    house = cottage()
    house["doors"][0] |= {"openness": 0, "openable": False}
    assert [joint.limits for joint in load(tmp_path, house).joints] == [(0, 0)]
    del house["doors"][0]["openness"]
    assert load(tmp_path, house).joints == []


def test_window_is_seen_through_and_ceiling_only_from_below(tmp_path):
    world = load(tmp_path, cottage())

    def seen(position, look_at):
        frame = rw.Camera(world, position=position, look_at=look_at, size=(9, 9)).render()
        return frame.segmentation[4, 4] and world.get(int(frame.segmentation[4, 4])).category

    assert seen((3.3, 2, 1.5), (3.3, 0, 1.5)) == 0
    assert seen((2, 2, 1), (2.1, 2, 3)) == "ceiling"
    assert seen((2, 2, 9), (2.1, 2, 0)) == "floor"


@pytest.mark.parametrize("body", BODIES)
def test_replicant_goes_from_room_to_room(tmp_path, body):
    replicant = body(load(tmp_path, cottage()), position=(2.5, 2, 0))
    assert replicant.move_by(4.5).wait() == rw.ActionStatus.success
    assert replicant.position[0] == pytest.approx(7, abs=0.1)


@pytest.mark.parametrize("body", BODIES)
@pytest.mark.parametrize(("x", "barrier"), [(1.5, "front"), (3.75, "window")])
def test_nobody_leaves_by_the_front_door_or_a_window(tmp_path, body, x, barrier):
    house = cottage()
    house["doors"][1]["openness"] = 1
    world = load(tmp_path, house)
    replicant = body(world, position=(x, 2, 0), heading=-math.pi / 2)
    replicant.drive(forward=1.5, turn=0.0)
    world.step(500)
    assert replicant.position[1] > 0.2
    assert any(named(world, barrier).id in ids for ids in replicant.dynamic.collisions.values())


def test_start_is_the_agents_place_if_that_is_free(tmp_path):
    position, heading = load(tmp_path, cottage()).start
    np.testing.assert_allclose([*position, heading], [2.5, 2, 0, 0], atol=1e-6)


@pytest.mark.parametrize("body", BODIES)
@pytest.mark.parametrize("has_agent", [True, False])
def test_start_moves_clear_of_furniture(tmp_path, body, has_agent):
    house = cottage(thing("Dining_Table_1", 2.5, 2.3, fixed=True))
    if not has_agent:
        del house["metadata"]
    world = load(tmp_path, house)
    position, heading = world.start
    assert math.dist(position[:2], (2.5, 2)) < 1.5
    assert world.overlap(column(position[:2], 0.77)) == []
    replicant = body(world, position=position, heading=heading)
    assert replicant.move_by(1.0).wait() == rw.ActionStatus.success
