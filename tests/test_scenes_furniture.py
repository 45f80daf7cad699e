"""Furniture and small things, as `load_scene` shapes and places them."""

import math
import warnings

import numpy as np
import pytest

import rollwalk as rw
from houses import (
    cottage,
    database,
    furnished_cottage,
    hit_name,
    load,
    named,
    save,
    thing,
    wake_everything,
)
from rollwalk.rotations import from_heading, heading_of, rotate
from rollwalk.scenes.catalogue import KINDS, find_category
from rollwalk.scenes.furnishing import Item, add_item

DOWN = (0, 0, -1)


def test_objects_keep_their_id_type_place_and_motion(tmp_path):
    world = load(tmp_path, furnished_cottage())
    table, mug = named(world, "table"), named(world, "mug")
    assert (table.category, table.motion) == ("dining_table", "kinematic")
    assert (mug.category, mug.motion, mug.asleep) == ("mug", "dynamic", True)
    assert mug.mass == pytest.approx(0.3)
    np.testing.assert_allclose(table.bounds, [(0.7, 3.05, 0), (2.3, 3.95, 0.76)], atol=0.005)
    np.testing.assert_allclose(mug.position, (1.5, 3.15, 0.81), atol=1e-5)
    assert heading_of(named(world, "chair").rotation) == pytest.approx(math.radians(30), abs=1e-5)


@pytest.mark.parametrize(
    ("angles", "axis", "expected"),
    [
        ((90, 0, 0), (1, 0, 0), DOWN),
        ((0, 0, 90), (0, 1, 0), DOWN),
        ((90, 90, 0), (0, 0, 1), (1, 0, 0)),
    ],
)
def test_tilts_follow_unitys_axes(tmp_path, angles, axis, expected):
    book = thing("Book_1", 2, 2, 1)
    book["rotation"] = dict(zip("xyz", angles, strict=True))
    rotation = named(load(tmp_path, cottage(book)), "Book_1").rotation
    np.testing.assert_allclose(rotate(rotation, axis), expected, atol=1e-5)


@pytest.mark.parametrize("measured", [True, False])
def test_house_stays_at_rest(tmp_path, measured):
    world = load(tmp_path, furnished_cottage(), measured=measured)
    before = [body.position for body in world.bodies]
    world.step(300)
    np.testing.assert_array_equal([body.position for body in world.bodies], before)


@pytest.mark.parametrize("measured", [True, False])
@pytest.mark.parametrize(
    ("parent", "spots"),
    [
        ("Dining_Table_1", [(0.5, 0.2, 0.76)]),
        ("Desk_1", [(0.3, 0.1, 0.74), (0, -0.2, 1.25)]),
        ("Bed_1", [(0.3, 0, 0.68), (-0.4, 0.5, 0.68)]),
        ("Bed_2", [(0, 0, 1.5)]),
        ("Sofa_1", [(0.3, 0.1, 0.38), (-0.3, -0.25, 0.38)]),
        ("Shelving_Unit_1", [(0.2, 0, 0.33), (-0.2, 0, 0.9), (0, 0, 1.8)]),
        ("Dresser_1", [(0.2, 0.1, 0.15), (0.2, 0.1, 0.6), (0, 0, 1.0)]),
        ("Fridge_1", [(0.3, 0, 1.1)]),
        ("Sink_1", [(0, 0.05, 0.78)]),
        ("Chair_1", [(0, 0.05, 0.5)]),
        ("Gizmo_1", [(0, 0, 0.2)]),
    ],
)
def test_woken_children_stay_on_their_parent(tmp_path, parent, spots, measured):
    mugs = [thing("Mug_1", 7 + x, 2 + y, z, name=f"mug {z} {x}") for x, y, z in spots]
    world = load(
        tmp_path, cottage(thing(parent, 7, 2, fixed=True, children=mugs)), measured=measured
    )
    moves = wake_everything(world)
    assert len(moves) == len(spots) + 1  # and the door
    assert np.abs(list(moves.values())).max() < 0.01


def test_mattress_is_at_the_height_that_its_children_show(tmp_path):
    world = load(tmp_path, furnished_cottage())
    assert world.raycast((8.6, 2.3, 2), DOWN).position[2] == pytest.approx(0.5, abs=0.002)


def test_table_has_knee_room_and_shelves_are_open(tmp_path):
    shelves = thing("Shelving_Unit_1", 7, 3.8, yaw=180, fixed=True)
    world = load(tmp_path, cottage(thing("Dining_Table_1", 2, 2, fixed=True), shelves))
    assert world.raycast((2, 2, 0.1), (0, 0, 1)).position[2] > 0.685
    assert hit_name(world, (2, 1, 0.5), (0, 1, 0)) == "wall|a|2"
    assert world.raycast((7, 2, 1.0), (0, 1, 0)).position[1] > 3.9


@pytest.mark.parametrize("measured", [True, False])
@pytest.mark.parametrize(
    ("asset", "x", "mug_x", "arms"),
    [
        ("Countertop_C_8x6", 2.5, None, [True, True]),
        ("Countertop_L_8x6", 2.5, 1.6, [True, False]),
        ("Countertop_L_8x6", 2.5, 3.4, [False, True]),
        ("Countertop_L_8x6", 1.25, None, [True, False]),
        ("Countertop_L_8x6", 3.75, None, [False, True]),
    ],
)
def test_counter_arms_follow_children_then_walls(tmp_path, asset, x, mug_x, arms, measured):
    mugs = [thing("Mug_1", mug_x, 2.5, 0.94)] if mug_x else []
    counter = thing(asset, x, 3.06, yaw=180, name="counter", fixed=True, children=mugs)
    world = load(tmp_path, cottage(counter), measured=measured)
    covered = [hit_name(world, (x + offset, 2.3, 2), DOWN) == "counter" for offset in (-1, 0, 1)]
    assert covered == [arms[0], False, arms[1]]
    assert hit_name(world, (x, 3.7, 2), DOWN) == "counter"


@pytest.mark.parametrize("measured", [True, False])
def test_picture_shows_on_its_own_side_of_the_wall(tmp_path, measured):
    world = load(tmp_path, furnished_cottage(), measured=measured)
    picture = named(world, "picture")
    for x, shows in ((4, True), (6, False)):
        frame = rw.Camera(
            world, position=(x, 3.3, 1.5), look_at=(5, 3.3, 1.5), size=(32, 32)
        ).render()
        assert (frame.segmentation == picture.id).any() == shows
    assert picture.bounds[1, 0] <= 4.976


def test_guessed_size_comes_from_the_floor_and_the_wall_behind(tmp_path):
    bed = named(load(tmp_path, furnished_cottage(), measured=False), "bed")
    np.testing.assert_allclose(bed.bounds[:, 1:], [(1.975, 0), (3.975, 1.0)], atol=0.005)


@pytest.mark.parametrize("openness", [0, 1])
def test_guessed_size_keeps_out_of_a_doorway_whose_door_can_be_opened(tmp_path, openness):
    house = cottage(thing("Sofa_1", 4.1, 2, fixed=True))
    house["doors"][0]["openness"] = openness
    sofa = named(load(tmp_path, house, measured=False), "Sofa_1")
    assert np.ptp(sofa.bounds[:, 0]) == pytest.approx(1.15, abs=0.005)


def test_typical_sizes_are_announced_once(tmp_path):
    path = save(tmp_path, furnished_cottage())
    with pytest.warns(rw.scenes.SceneWarning, match="typical sizes .* no asset database") as caught:
        rw.load_scene(path)
    assert [warning.filename for warning in caught] == [__file__]
    assets = database()
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        rw.load_scene(path, save(tmp_path, assets, "assets.json"))
    del assets["Mug"]
    with pytest.warns(rw.scenes.SceneWarning, match="1 of 6 objects, such as 'Mug_1'"):
        rw.load_scene(path, save(tmp_path, assets, "assets.json"))


def test_unknown_type_is_a_box(tmp_path):
    house = cottage(thing("Gizmo_1", 2, 2))
    gizmo = named(load(tmp_path, house), "Gizmo_1")
    assert gizmo.category == "flux_capacitor"
    np.testing.assert_allclose(np.ptp(gizmo.bounds, axis=0), (0.3, 0.4, 0.5), atol=0.005)
    assert named(load(tmp_path, house, measured=False), "Gizmo_1").category == "object"


@pytest.mark.parametrize(
    ("asset", "category"),
    [
        ("RoboTHOR_desk_lamp_x_v", "desk_lamp"),
        ("Armchair_7", "arm_chair"),
        ("TV_Stand_3", "tv_stand"),
        ("Vase_Open_1", "vase"),
        ("bin_9", "garbage_can"),
        ("Cabin_1", None),
    ],
)
def test_category_is_found_in_an_assets_name(asset, category):
    assert find_category(asset) == category


def test_every_kind_stands_on_the_floor_within_its_size():
    world = rw.scenes.room(40, 40)
    for index, (category, kind) in enumerate(KINDS.items()):
        centre = (3 * (index % 11) - 15, 3 * (index // 11) - 15, kind.size[2] / 2)
        add_item(world, Item(category, category, centre, from_heading(0), kind.size))
        extent = np.ptp(world.bodies[-1].bounds, axis=0)
        assert (extent < np.add(kind.size, 0.1)).all(), category
    moves = wake_everything(world)
    assert {name for name, move in moves.items() if np.linalg.norm(move) > 0.01} == set()


@pytest.mark.parametrize("size", [(0.002, 0.002, 0.002), (50, 0.002, 50), (0.002, 50, 0.3)])
def test_every_kind_can_be_built_at_any_size(size):
    world = rw.World()
    for category in KINDS:
        add_item(world, Item(category, category, (0, 0, 0), from_heading(0), size, fixed=True))
    assert [body.category for body in world.bodies] == list(KINDS)
