"""Things from the catalogue, put on and in other things."""

import math

import numpy as np
import pytest

import rollwalk as rw
from houses import wake_everything
from scenery import add_table, both_bodies, open_floor


def stays_put(world):
    return max(map(np.linalg.norm, wake_everything(world, 0.5).values())) < 0.003


def test_every_category_stands_on_a_floor():
    world = open_floor()
    (floor,) = world.bodies
    for index, category in enumerate(rw.scenes.CATEGORIES):
        place = (3 * (index % 12) - 18, 3 * (index // 12) - 18, 0)
        body = world.add_object(category, place, on=floor)
        assert (body.category, body.name, body.on) == (category, category, floor)
        assert body.position[:2] == pytest.approx(place[:2], abs=1e-4)
    assert stays_put(world)


@pytest.mark.parametrize(
    ("category", "height"),
    [
        ("dining_table", 0.76),
        ("counter_top", 0.94),
        ("sofa", 0.45),
        ("bed", 0.55),
        ("chair", 0.46),
        ("wardrobe", 2.0),
        ("shelving_unit", 0.755),
    ],
)
def test_a_mug_goes_on_the_main_surface(category, height):
    world = open_floor()
    support = world.add_object(category, (1, 2, 0), on=world.bodies[0], heading=0.6)
    mug = world.add_object("mug", on=support)
    assert mug.on is support and mug.asleep
    assert mug.bounds[0, 2] == pytest.approx(height, abs=0.002)
    assert stays_put(world)


def test_a_table_fills_up_with_nothing_overlapping():
    world = open_floor()
    table = world.add_object("side_table")
    books = []
    with pytest.raises(ValueError, match=r"no free, level place on .*side_table.* for a book"):
        while len(books) < 20:
            books.append(world.add_object("book", on=table))
    assert 2 <= len(books) <= 8 and len(world.bodies) == 2 + len(books)
    assert [book.name for book in books[:2]] == ["book", "book_2"]
    assert all(book.on is table for book in books) and stays_put(world)


def test_things_go_inside_containers_and_on_one_another():
    world = open_floor()
    table = add_table(world, 0)
    bowl, box = (world.add_object(category, on=table) for category in ("bowl", "box"))
    apple, bottle = (
        world.add_object("apple", inside=bowl),
        world.add_object("bottle", inside=box.id),
    )
    book = world.add_object("book", on=table)
    phone = world.add_object("cell_phone", on=book)
    for _ in range(2):
        assert [it.inside for it in (apple, bottle, phone, bowl)] == [bowl, box, None, None]
        assert [it.on for it in (apple, bottle, phone, bowl)] == [bowl, box, book, table]
        assert stays_put(world)
    with pytest.raises(ValueError, match="no free, level place inside"):
        world.add_object("apple", inside=table)


def test_seeds_vary_the_place_and_repeat():
    def place(seed):
        world = open_floor()
        return tuple(world.add_object("mug", on=add_table(world, 0), seed=seed).position)

    assert len({place(seed) for seed in range(5)}) == 5 and place(1) == place(1)


@both_bodies
def test_either_body_picks_up_what_was_put_on_a_table(kind):
    world = open_floor()
    table = world.add_object("dining_table", (1.3, 0, 0.38), heading=math.pi)
    mug = world.add_object("mug", on=table)
    replicant = kind(world, (0.3, 0, 0))
    assert replicant.pick_up(mug).wait() == rw.ActionStatus.success


def test_options_and_spellings():
    world = rw.World()
    sofa = world.add_object("Couch", size=(1, 3, 0.8), mass=9, motion="dynamic", name="mine")
    assert (sofa.category, sofa.name, sofa.mass, sofa.motion) == ("sofa", "mine", 9, "dynamic")
    np.testing.assert_allclose(sofa.bounds, [(-0.5, -1.5, 0), (0.5, 1.5, 0.8)], atol=1e-6)
    assert world.add_object("book", (0, 0, 3), color=(0, 1, 0)).color == (0, 1, 0)
    assert world.add_object("fridge").motion == "kinematic"


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"category": "mugg"}, ValueError, "did you mean 'mug'"),
        ({"category": 3}, TypeError, "category must be a string"),
        ({"on": 1, "inside": 1}, ValueError, "not both"),
        ({"on": 2}, TypeError, "on must be a body"),
        ({"on": 9}, ValueError, "9"),
        ({"on": "floor"}, TypeError, "on, if it is not a body"),
        ({"size": (1, 0, 1)}, ValueError, "size must be from"),
        ({"heading": math.nan}, ValueError, "heading must be finite"),
        ({"position": (0, math.nan, 0), "on": 1}, ValueError, "position"),
        ({"mass": -1}, ValueError, "mass"),
        ({"color": (2, 0, 0)}, ValueError, "color"),
        ({"motion": "heavy"}, ValueError, "motion must be one of"),
    ],
)
def test_bad_arguments_change_nothing(arguments, error, message):
    world = open_floor()
    rw.Replicant(world, (5, 5, 0))
    before = world.state_hash()
    with pytest.raises(error, match=message):
        world.add_object(**{"category": "mug", **arguments})
    assert world.state_hash() == before
