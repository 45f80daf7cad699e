"""Homes from a user's own outlines."""

import math

import numpy as np
import pytest
import shapely

import rollwalk as rw
from houses import named, wake_everything
from rollwalk.scenes import Door, SceneWarning, from_floorplan
from scenery import touched
from surveys import Survey, solids

# An L, a clockwise room with a corner in the middle of an edge, and one with a slanted wall.
ROOMS = {
    "Living room": [(0, 0), (8, 0), (8, 4), (5, 4), (5, 7), (0, 7)],
    "bathroom": [(5, 4), (5, 7), (6.5, 7), (8, 7), (8, 4), (5, 4)],
    "bedroom": [(8, 0), (13, 0), (13, 3), (11.5, 5), (8, 5)],
}
DOORS = [[(0, 1), (0, 2)], [(5, 4.5), (5, 5.5)], [(8, 2.5), (8, 3.5)]]
PAIR = {"a": [(0, 0), (4, 0), (4, 4), (0, 4)], "b": [(4, 0), (8, 0), (8, 4), (4, 4)]}


def turned(points, angle):
    cosine, sine = math.cos(angle), math.sin(angle)
    return np.array(points) @ [[cosine, sine], [-sine, cosine]] + (-20, 7)


@pytest.mark.parametrize("seed", range(4))
def test_rooms_of_any_shape_and_bearing_are_furnished_accessibly(seed):
    rooms = {name: turned(outline, 0.7 * seed) for name, outline in ROOMS.items()}
    world = from_floorplan(rooms, [turned(door, 0.7 * seed) for door in DOORS], seed=seed)
    survey = Survey(world)
    assert list(survey.rooms) == list(rooms) and world.barriers == []
    routes = survey.reached(0.915)
    for name, area in survey.rooms.items():
        assert area.symmetric_difference(shapely.Polygon(rooms[name])).area < 1e-6
        assert survey.clear.intersection(area).buffer(-1.525 / 2).intersects(routes)
        assert named(world, f"{name}_floor").room == name
    for category, room in [
        ("sofa", "Living room"),
        ("stove", "Living room"),
        ("toilet", "bathroom"),
        ("bed", "bedroom"),
    ]:
        assert world.find(category, room=room)
    for body, corners in solids(world):
        if body.motion != "static":
            inside = survey.rooms[body.room].buffer(-0.048, join_style="mitre")
            assert inside.contains(shapely.multipoints(corners[:, :2])), body.name
    chair = rw.WheelchairReplicant(world, *world.start)
    chair.collision_detection.avoid = False
    assert chair.move_by(1).wait() == rw.ActionStatus.success and not touched(chair)
    assert max(map(np.linalg.norm, wake_everything(world, 0.5).values())) < 0.003


def test_doors_and_windows_are_where_they_were_drawn():
    doors = [Door((4, 1), (4, 1.7), threshold=0.03), [(1, 0), (2, 0)]]
    world = from_floorplan(PAIR, doors, [[(5, 4), (7, 4)]], furnish=False, height=3)
    assert {body.motion for body in world.bodies if not body.joint} == {"static"}
    middle, _, width = Survey(world).doorway(named(world, "b_doorway"))
    assert (*middle, width) == pytest.approx((4, 1.35, 0.7), abs=1e-3)
    assert world.get(world.raycast((1.5, 1, 1), (0, -1, 0)).id).name == "front_door"
    assert [world.get(world.raycast((6, 1, 1.5), (0, 1, 0)).id)] == world.find("window")
    assert named(world, "a_floor_ceiling").bounds[0, 2] == pytest.approx(3)
    assert [(it.kind, it.room, it.measured) for it in world.barriers] == [
        ("narrow_door", "b", 0.7),
        ("threshold", "b", 0.03),
    ]


@pytest.mark.parametrize(("ramp", "kinds"), [(None, ["step"]), (1 / 12, []), (0.2, ["steep_ramp"])])
def test_a_change_of_level_gets_steps_or_a_ramp(ramp, kinds):
    door = Door((4, 1), (4, 2), ramp=ramp)
    world = from_floorplan(PAIR, [door], levels={"a": 0.25}, furnish=False)
    heights = Survey(world).profile(named(world, "a_doorway"))
    assert (heights.min(), heights.max()) == pytest.approx(
        (0.25 - 2.5 / 12 if kinds == [] else 0, 0.25), abs=2e-3
    )
    assert np.abs(np.diff(heights)).max() == pytest.approx(0.01 * ramp if ramp else 0.125, rel=0.02)
    assert [barrier.kind for barrier in world.barriers] == kinds
    walker = rw.Replicant(world, *world.start)
    world.step(20)
    assert walker.room == "a" and walker.position[2] == pytest.approx(0.25, abs=1e-3)


def test_it_takes_another_worlds_rooms_and_doors_by_name():
    joins = [("living_room", "kitchen"), ("living_room", "bedroom"), ("bedroom", "bathroom")]
    world = from_floorplan(rw.scenes.flat().rooms, joins)
    assert [set(it["rooms"]) for it in world.describe()["doorways"]].count(set(joins[2])) == 1
    assert Survey(world).reached(0.9).intersects(shapely.Polygon(world.rooms[3].polygon))


def test_a_room_too_small_for_its_furniture_keeps_its_doors_clear():
    rooms = {**PAIR, "bedroom": [(0, 4), (1.4, 4), (1.4, 6), (0, 6)]}
    world = from_floorplan(rooms, [("a", "b"), ("a", "bedroom")])
    assert not world.find("bed") and Survey(world).reached(0.9).contains(shapely.Point(0.7, 4.6))
    assert [(it.kind, it.room) for it in world.barriers] == [("no_turning_space", "bedroom")]


@pytest.mark.parametrize(
    "outline",
    [
        [(0, 0), (5, 0), (5, 2), (9, 2.02), (5, 2.04), (5, 5), (0, 5)],
        shapely.Point(0, 0).buffer(40, 12),
    ],
    ids=["spike", "rotunda"],
)
def test_an_odd_room_has_a_floor_throughout(outline):
    world = from_floorplan({"living": outline}, furnish=False)
    for x, y in shapely.Polygon(outline).buffer(-0.1).exterior.segmentize(1).coords:
        assert world.raycast((x, y, 1), (0, 0, -1)).distance == pytest.approx(1)


def test_it_warns_of_a_room_with_no_way_in_and_of_no_start():
    with pytest.warns(SceneWarning, match="no doorway leads from 'a' to 'b'"):
        from_floorplan(PAIR)
    with pytest.warns(SceneWarning, match="world.start may be blocked"):
        from_floorplan({"cupboard": shapely.box(0, 0, 1, 1)})


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"rooms": {}}, ValueError, "at least one room"),
        ({"rooms": [PAIR["a"]]}, TypeError, "rooms must be a dict"),
        ({"rooms": {1: PAIR["a"]}}, TypeError, "a room's name must be a string"),
        ({"rooms": {"a": [(0, 0), (1, 1)]}}, ValueError, "from 3 to 100 corners"),
        ({"rooms": {"a": [(0, 0), (3, 3), (3, 0), (0, 3)]}}, ValueError, "not cross itself"),
        ({"rooms": {"a": [(0, 0), (3, 0), (3, math.nan)]}}, ValueError, "must be finite"),
        ({"rooms": {"a": np.array(PAIR["a"]) * 1000}}, ValueError, "millimetres"),
        ({"rooms": {"a": np.array(PAIR["a"]) * 100}}, ValueError, "is it in metres"),
        ({"rooms": {"a": np.array(PAIR["a"]) / 100}}, ValueError, "more than 0.3 m wide"),
        ({"rooms": {"a": np.zeros((4, 3))}}, ValueError, r"shape \(4, 3\)"),
        ({"rooms": {**PAIR, "c": [(1, 1), (2, 1), (2, 2)]}}, ValueError, "'a' and 'c' overlap"),
        ({"rooms": dict.fromkeys(map(str, range(201)))}, ValueError, "no more than 200 rooms"),
        ({"doors": [[(1, 1), (2, 1)]]}, ValueError, r"doors\[0\].*along a room's outline"),
        ({"doors": [[(3.5, 0), (4.5, 0)]]}, ValueError, "cross no corner"),
        ({"doors": [[(4, 1), (4, 1)]]}, ValueError, "at least 0.2 m wide"),
        ({"doors": [("a", "b"), ("b", "a")]}, ValueError, r"doors\[1\] overlaps"),
        ({"doors": [("a", "c")]}, ValueError, "must be one of 'a', 'b', not 'c'"),
        ({"doors": [("a", "a")]}, ValueError, "share no wall"),
        ({"doors": [Door((4, 1), (4, 2), threshold=-1)]}, ValueError, "threshold of doors"),
        ({"doors": [Door((4, 1), (4, 2), ramp=12)]}, ValueError, "ramp of doors"),
        ({"doors": [Door((4, 1), (4, 2), ramp=0.05)], "levels": {"a": 0.5}}, ValueError, "10.00 m"),
        ({"doors": 3}, TypeError, "doors must be a list"),
        ({"windows": [[(0, 1), (0, 2), (0, 3)]]}, ValueError, "two ends"),
        ({"levels": {"c": 0.1}}, ValueError, "'c', which is not a room"),
        ({"levels": {"a": -0.1}}, ValueError, "level of 'a' must be from 0 to 1"),
        ({"height": 1}, ValueError, "height must be from 2.2"),
    ],
)
def test_bad_plans_are_named(arguments, error, message):
    with pytest.raises(error, match=message):
        from_floorplan(**{"rooms": PAIR, **arguments})
