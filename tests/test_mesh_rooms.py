"""Rooms that are meshes: loading them, and living in them."""

import json

import numpy as np
import pytest
import trimesh
from PIL import Image

import rollwalk as rw
from meshes import block, join, sheet, two_rooms, wall, world_of, write_gltf
from rollwalk.cli import main
from rollwalk.scenes import SceneFileError
from rollwalk.scenes.mesh_scene import category_of
from scenery import succeed

BODIES = [rw.Replicant, rw.WheelchairReplicant]


@pytest.fixture(scope="module")
def flat(tmp_path_factory):
    path = write_gltf(tmp_path_factory.mktemp("flat") / "flat.glb", two_rooms(cell=0.3))
    return rw.load_scene(path, movable={"Mug*": {"mass": 0.3}})


def named(world, name):
    return next(body for body in world.bodies if body.name == name)


def test_parts_become_named_bodies_and_rooms(flat):
    assert {room.name: np.ptp(room.polygon, axis=0).round(2).tolist() for room in flat.rooms} == {
        "kitchen": [4, 4],
        "bedroom": [4, 4],
    }
    flat = flat.clone()
    flat.step(50)
    objects = {entry["name"]: entry for entry in json.loads(json.dumps(flat.describe()))["objects"]}
    assert objects.keys() == {"Table.001", "Table.002", "Mug"}
    assert (objects["Mug"]["category"], objects["Mug"]["room"]) == ("mug", "bedroom")
    assert objects["Mug"]["on"]["name"] == "Table.001"
    assert objects["Mug"]["inside"] is None
    assert named(flat, "Mug").mass == pytest.approx(0.3)
    assert named(flat, "Table.002").position == pytest.approx((-3.3, -0.8, 0), abs=1e-5)


@pytest.mark.parametrize(
    ("name", "category"),
    [
        ("FloorLamp.001", "floor_lamp"),
        ("kitchen_walls", "wall"),
        ("TableMug", "mug"),
        ("Cube", ""),
        ("KitchenTable.001", "table"),
        ("DiningTable", "dining_table"),
    ],
)
def test_a_name_gives_a_category(name, category):
    assert category_of(name) == category


@pytest.mark.parametrize("make", BODIES)
def test_a_mug_is_fetched_from_the_next_room(flat, make):
    world = flat.clone()
    replicant, mug, goal = make(world, *world.start), named(world, "Mug"), named(world, "Table.002")
    assert replicant.move_by(1.0).wait() == rw.ActionStatus.success
    succeed(lambda: replicant.navigate_to(mug))
    succeed(lambda: replicant.pick_up(mug))
    succeed(lambda: replicant.navigate_to(goal))
    succeed(lambda: replicant.place(goal))
    world.step(100)
    assert mug.on == goal
    assert mug.bounds[0, 2] == pytest.approx(0.75, abs=0.002)


@pytest.mark.parametrize("make", BODIES)
@pytest.mark.parametrize("roughness", [0, 0.002])
def test_one_unnamed_mesh_is_a_room_too(tmp_path, make, roughness):
    parts = two_rooms(cell=0.12)
    del parts["Mug"]
    whole = join(parts.values()).roughened(roughness).moved((3, 1, 0), 0.5)
    world = rw.load_scene(write_gltf(tmp_path / "scan.glb", {"Mesh": whole}, lift=-1.4))
    assert [room.name for room in world.rooms] == ["room"]
    replicant = make(world, *world.start)
    for x in (-2.0, 2.0):
        goal = rw.rotations.rotate(rw.rotations.from_heading(0.5), (x, -1, 0)) + (3, 1, 0)
        succeed(lambda goal=goal: replicant.navigate_to(goal))
        assert replicant.position == pytest.approx(goal, abs=0.15)


def test_the_floor_is_the_top_of_its_slab(tmp_path):
    parts = {"Slab": block((-2, -2, 0), (2, 2, 0.2)), "Roof": block((-2, -2, 2.7), (2, 2, 2.9))}
    world = rw.load_scene(write_gltf(tmp_path / "slab.gltf", parts))
    assert world.raycast((0, 0, 1), (0, 0, -1)).distance == pytest.approx(1.0, abs=1e-5)


def hall(*parts):
    sides = [wall((-3, y), (3, y)) for y in (-0.8, 0.8)]
    sides += [wall((x, -0.8), (x, 0.8)) for x in (-3, 3)]
    return world_of(sheet((-3, -0.8, 0), (6, 0, 0), (0, 1.6, 0), 0.5), *sides, *parts)


def ramp(rise, run):
    top = block((run - 1, -0.8, 0), (3, 0.8, rise))
    return sheet((-1, -0.8, 0), (run, 0, rise), (0, 1.6, 0), 0.4) + top


@pytest.mark.parametrize(
    ("part", "height", "kind", "measure", "stops_walker"),
    [
        (block((0, -0.8, 0), (0.1, 0.8, 0.012)), 0, None, 0, False),
        (ramp(0.15, 2.0), 0.15, None, 0, False),
        (block((0, -0.8, 0), (3, 0.8, 0.15), 0.1), 0.15, "step", 0.15, False),
        (ramp(0.2, 0.7), 0.2, "slope", 0.2 / 0.7, False),
        (wall((0, -0.8), (0, -0.3)) + wall((0, 0.3), (0, 0.8)), 0, "gap", 0.6, False),
        (wall((0, -0.8), (0, 0.8), 1.5), 0, None, 0, True),
        (wall((0, -0.8), (0, 0.8), 0, 0.6), 0, "obstacle", None, True),
    ],
)
def test_routes_know_what_each_body_can_take(part, height, kind, measure, stops_walker):
    goal, world = (2.0, 0, height), hall(part)
    other = world.clone()
    chair = rw.WheelchairReplicant(world, (-2.4, 0, 0))
    if kind is None:
        succeed(lambda: chair.navigate_to(goal))
    else:
        barrier = chair.plan_route(goal).barrier
        assert barrier.kind == kind
        assert measure is None or barrier.measure == pytest.approx(measure, abs=0.01)
    status = rw.Replicant(other, (-2.4, 0, 0)).navigate_to(goal).wait()
    assert status == (rw.ActionStatus.no_path if stops_walker else rw.ActionStatus.success)


def test_a_route_keeps_off_a_hole():
    sides = [
        ((-3, -2), (6, 1.5)),
        ((-3, -0.5), (2.5, 1)),
        ((0.5, -0.5), (2.5, 1)),
        ((-3, 0.5), (6, 1.5)),
    ]
    world = world_of(join([sheet((*at, 0), (x, 0, 0), (0, y, 0)) for at, (x, y) in sides]))
    chair = rw.WheelchairReplicant(world, (-2, 0, 0))
    action, widest = chair.navigate_to((2, 0, 0)), 0
    while action.status == rw.ActionStatus.ongoing:
        world.step(10)
        widest = max(widest, abs(chair.position[1]))
    assert action.status == rw.ActionStatus.success
    assert widest > 0.8


def test_a_load_goes_on_a_shelf_that_is_within_reach():
    boards = [block((0.45, -0.5, z - 0.02), (0.8, 0.5, z)) for z in (0.3, 0.95, 1.6, 2.3)]
    world = world_of(sheet((-2, -2, 0), (4, 0, 0), (0, 4, 0)), join(boards))
    walker, shelves = rw.Replicant(world), world.bodies[1]
    cube = world.add_box((0.05,) * 3, (0.5, -0.2, 1.625))
    succeed(lambda: walker.pick_up(cube))
    succeed(lambda: walker.place(shelves))
    world.step(50)
    assert cube.bounds[0, 2] == pytest.approx(0.95, abs=0.002)


def test_audit_measures_a_narrow_doorway(tmp_path):
    path = write_gltf(tmp_path / "narrow.glb", two_rooms(door=0.6))
    main(["audit", str(path), "--out", str(tmp_path)])
    report = json.loads((tmp_path / "audit.json").read_text())
    (barrier,) = report["barriers"]
    assert (barrier["kind"], barrier["measure"]) == ("gap", pytest.approx(0.6, abs=0.01))
    # The wall between the rooms is drawn, though it is seen edge on.
    assert np.asarray(Image.open(tmp_path / "audit.png"))[100:250, 695:705].min(axis=1).max() < 100


def test_arm_swing_follows_the_floor_and_stops_at_a_wall():
    world = hall(ramp(0.15, 2.0), wall((2, -0.8), (2, 0.8)))
    swing = rw.teleop.ArmSwing(world, position=(-2, 0, 0))
    for frame in range(900):
        reach = 0.25 * np.sin(frame / 7)
        left, right = (
            rw.teleop.Hand((side * reach, 0.2 * side, 1, 0, 0, 0, 1), squeeze=1.0)
            for side in (1, -1)
        )
        swing.update(rw.teleop.Tracked(frame / 90, (0, 0, 1.6, 0, 0, 0, 1), left, right))
        assert swing.position[0] < 2
    assert swing.position[0] > 1.4
    assert swing.position[2] == pytest.approx(0.15, abs=0.005)


def test_a_room_that_cannot_be_used_says_why(tmp_path):
    path = write_gltf(tmp_path / "tall.glb", two_rooms(), scale=1000)
    with pytest.raises(SceneFileError, match=r"2500 m high.*millimetres.*scale=0\.001"):
        rw.load_scene(path)
    assert len(rw.load_scene(path, scale=0.001).rooms) == 2
    with pytest.raises(ValueError, match=r"'cup' matches no part.*'Mug'"):
        rw.load_scene(path, scale=0.001, movable=["cup"])
    with pytest.raises(TypeError, match="movable must be a list"):
        rw.load_scene(path, movable="Mug")
    with pytest.raises(SceneFileError, match="no level floor"):
        rw.load_scene(write_gltf(tmp_path / "wall.glb", {"Wall": wall((0, 0), (3, 0))}))


def test_audit_is_told_a_meshs_scale_up_axis_and_loose_parts(tmp_path):
    path = write_gltf(tmp_path / "narrow.glb", two_rooms(door=0.6))
    options = ["--scale", "1.1", "--up", "y", "--movable", "Mug*", "--tolerance", "0.001"]
    main(["audit", str(path), "--out", str(tmp_path), *options])
    report = json.loads((tmp_path / "audit.json").read_text())
    assert report["barriers"][0]["measure"] == pytest.approx(0.66, abs=0.01)
    assert [each["name"] for each in report["objects"]] == ["Mug"]


@pytest.mark.parametrize("command", [["audit", "flat"], ["demo"], ["teleop"], ["view"]])
@pytest.mark.parametrize("option", [["--scale", "0.001"], ["--up", "z"]])
def test_a_meshs_options_are_refused_without_one(command, option, capsys):
    assert main([*command, *option]) != 0
    assert f"{option[0]} says how to read" in capsys.readouterr().err


def test_a_room_on_its_side_is_refused_until_its_up_axis_is_given(tmp_path):
    path = tmp_path / "z_up.glb"
    floor = trimesh.creation.box((4, 3, 0.1))
    side = trimesh.creation.box(bounds=[(-2, -1.6, 0), (2, -1.5, 2.5)])
    trimesh.Scene({"Floor": floor, "Wall": side}).export(path)
    with pytest.raises(SceneFileError, match="'Floor' standing on edge; give its `up` axis"):
        rw.load_scene(path)
    assert np.ptp(rw.load_scene(path, up="z").rooms[0].polygon, axis=0).round(2).tolist() == [4, 3]
