"""Generated homes, measured against the US Access Board's figures.

HOMES=200 in the environment checks that many of each kind.
"""

import functools
import os
import pickle
import subprocess
import sys
import zlib

import numpy as np
import pytest
import shapely

import rollwalk as rw
from houses import named, wake_everything
from scenery import both_bodies, touched
from surveys import Survey

SEEDS = range(int(os.environ.get("HOMES", "16")))
each_seed = pytest.mark.parametrize("seed", SEEDS)


def make(seed, accessible):
    return rw.scenes.home(seed, rooms=1 + seed % 8, accessible=accessible)


def measured_barriers(survey):
    """The kind and body of each figure that is missed, but for ramps and steps."""
    found = set()
    for frame in survey.of("door_frame"):
        if survey.doorway(frame)[2] < 0.815:
            found.add(("narrow_door", frame.name))
    for door in survey.of("door"):
        if (
            not door.joint and np.ptp(door.bounds[:, :2], axis=0).max() - 0.12 < 0.815
        ):  # less its frame
            found.add(("narrow_door", door.name))
    for strip in survey.of("threshold"):
        if np.ptp(strip.bounds[:, 2]) > 0.0064:
            found.add(("threshold", strip.name))
    for body in survey.of("desk") + survey.of("dining_table") + survey.of("sink"):
        if not survey.has_knee_room(body):
            found.add(("no_knee_room", body.name))
    for body, height in survey.small_things():
        if not 0.38 <= height <= 1.22:
            found.add(("out_of_reach", body.name))
    return found


@each_seed
def test_an_accessible_home_meets_the_figures(seed):
    survey = Survey(make(seed, True))
    assert survey.world.barriers == []
    assert measured_barriers(survey) == set()
    routes = survey.reached(0.915, doorways_too=False)
    for name, room in survey.rooms.items():
        circles = survey.clear.intersection(room).buffer(-1.525 / 2)
        assert circles.intersects(routes), name
    for body, height in survey.small_things():
        room = next(
            room
            for room in survey.rooms.values()
            if room.contains(shapely.Point(body.position[:2]))
        )
        over = routes.intersection(room).distance(shapely.Point(body.position[:2])) - 0.915 / 2
        assert over < 0.51 or (over < 0.635 and height <= 1.12), body.name
    for body in survey.of("desk") + survey.of("dining_table") + survey.of("sink"):
        middle = survey.before(body, 0.62, 0.9)
        assert not survey.world.overlap(
            rw.Box((1.22, 0.76, 1.7), position=middle, rotation=body.rotation)
        )
        assert routes.contains(shapely.Point(middle[:2])), body.name
    for ramp in survey.of("ramp"):
        rise = max(survey.levels.values())
        head = ramp.position - rw.rotations.rotate(ramp.rotation, (1.525 / 2, 0, 0))
        for (x, y, _), level in ((survey.before(ramp, 1.525 / 2, 0), 0), (head, rise)):
            landing = rw.Box(
                (1.525, 0.915, 1.8), position=(x, y, level + 0.907), rotation=ramp.rotation
            )
            assert not survey.world.overlap(landing)
    for frame in survey.of("door_frame"):
        heights = survey.profile(frame)
        assert np.abs(np.diff(heights)).max() <= 0.0064
        assert np.abs(heights[10:] - heights[:-10]).max() <= 0.1 / 12


@each_seed
def test_another_home_has_the_barriers_that_it_lists_and_lets_a_walker_in(seed):
    survey = Survey(make(seed, False))
    listed = {(barrier.kind, barrier.body): barrier for barrier in survey.world.barriers}
    expected = measured_barriers(survey)
    expected |= {("step", body.name) for body in survey.of("step")}
    expected |= {("steep_ramp", body.name) for body in survey.of("ramp")}
    assert {key for key in listed if key[0] not in ("no_turning_space", "narrow_route")} == expected
    for name, room in survey.rooms.items():
        if barrier := listed.get(("no_turning_space", f"{name}_floor")):
            # Furniture counts as its bounding box, so round things leave a little more.
            assert survey.can_turn_in(name, barrier.measured - 0.07)
            assert not survey.can_turn_in(name, barrier.measured + 0.2)
            assert (("narrow_route", barrier.body) in listed) == (barrier.measured < 0.915)
        else:
            assert survey.can_turn_in(name, 1.525 - 0.07)
        assert survey.reached(0.58).intersection(room.buffer(-0.3)).area > 0, name
    stops = len(survey.rooms) == 1
    for frame in survey.of("door_frame"):
        width, heights = survey.doorway(frame)[2], survey.profile(frame)
        jump, gradient = (
            np.abs(np.diff(heights)).max(),
            np.abs(heights[20:] - heights[:-20]).max() / 0.2,
        )
        assert jump < 0.2
        stops |= width < 0.65 or jump > 0.02 or gradient > 0.24
        for kind, body, value in [
            ("narrow_door", frame.name, width),
            ("threshold", f"{frame.name}_threshold", jump),
            ("step", f"{frame.name}_step", jump),
            ("steep_ramp", f"{frame.name}_ramp", gradient),
        ]:
            if (kind, body) in listed:
                assert listed[kind, body].measured == pytest.approx(value, abs=0.002)
    assert stops
    assert listed


@pytest.mark.parametrize("accessible", [True, False])
@each_seed
def test_a_home_is_whole_and_at_rest(seed, accessible):
    world = make(seed, accessible)
    assert len(world.rooms) == len({room.name for room in world.rooms}) == 1 + seed % 8
    assert len({body.name for body in world.bodies}) == len(world.bodies)
    assert {"bed", "sofa", "counter_top", "dining_table", "mug"} <= {
        it.category for it in world.bodies
    }
    floor = shapely.union_all([shapely.Polygon(room.polygon) for room in world.rooms])
    assert floor.geom_type == "Polygon"
    outline = floor.exterior.segmentize(0.2)
    for height in (0.45, 1.5):
        assert all(world.overlap(rw.Sphere(0.01, position=(*at, height))) for at in outline.coords)
    for kind in (rw.WheelchairReplicant, rw.Replicant):
        copy = world.clone()
        replicant = kind(copy, *copy.start, solid=True)
        replicant.collision_detection.avoid = False
        assert replicant.move_by(1.0).wait() == rw.ActionStatus.success
        assert not touched(replicant)
    moves = wake_everything(world, 0.6)
    assert {name: move for name, move in moves.items() if np.linalg.norm(move) > 0.003} == {}


@functools.cache
def seed_with(category, accessible):
    homes = ((seed, rw.scenes.home(seed, 4, accessible)) for seed in range(100))
    return next(seed for seed, it in homes if any(body.category == category for body in it.bodies))


def cross(kind, category, accessible):
    """Drives at a ramp or step from its foot, and returns how much of its rise was climbed."""
    survey = Survey(rw.scenes.home(seed_with(category, accessible), 4, accessible))
    body = survey.of(category)[0]
    foot = np.array(survey.before(body, 0.78, 0)) * (1, 1, 0)
    replicant = kind(survey.world, foot, rw.rotations.heading_of(body.rotation) + np.pi)
    replicant.collision_detection.avoid = False
    replicant.move_by(np.linalg.norm(foot - body.position) + 0.3).wait()
    return replicant.position[2] / max(survey.levels.values())


@both_bodies
def test_both_bodies_climb_an_accessible_ramp(kind):
    assert cross(kind, "ramp", True) == pytest.approx(1, abs=0.05)


def test_a_step_stops_only_the_chair():
    assert cross(rw.Replicant, "step", False) == pytest.approx(1, abs=0.05)
    assert cross(rw.WheelchairReplicant, "step", False) == pytest.approx(0, abs=0.05)


def test_a_steep_ramp_stops_only_the_chair():
    assert cross(rw.Replicant, "ramp", False) == pytest.approx(1, abs=0.05)
    assert cross(rw.WheelchairReplicant, "ramp", False) < 0.5


@both_bodies
def test_the_narrowest_doors_stop_only_the_chair(kind):
    rooms = {"a": shapely.box(0, 0, 4, 4), "b": shapely.box(4, 0, 8, 4)}
    world = rw.scenes.from_floorplan(rooms, [[(4, 1.7), (4, 2.3)]], furnish=False)
    replicant = kind(world, (3, 2, 0), solid=True)
    replicant.collision_detection.avoid = False
    replicant.move_by(2).wait()
    assert replicant.room == ("b" if kind is rw.Replicant else "a")


def test_no_ramp_or_step_stands_before_another_door():
    count = 0
    for seed in range(40):
        world = rw.scenes.home(seed, 4, seed % 2)
        for body in world.find("ramp") + world.find("step"):
            count += 1
            for door in world.find("door_frame") + world.find("door", name="front_door"):
                middle = shapely.Point(door.bounds.mean(axis=0)[:2])
                if not body.name.startswith(door.name):
                    assert shapely.box(*body.bounds[:, :2].flat).distance(middle) > 0.4
    assert count >= 8


def test_homes_vary():
    worlds = [rw.scenes.home(seed) for seed in range(20)]
    plans = {tuple(np.concatenate([room.polygon for room in it.rooms]).flat) for it in worlds}
    assert len(plans) == len(worlds)
    assert {len(world.rooms) for world in worlds} == {3, 4, 5, 6, 7}
    bodies = [body for world in worlds for body in world.bodies]
    assert {"ramp", "threshold", "shelving_unit", "book", "bowl", "desk"} <= {
        it.category for it in bodies
    }
    assert {round(it.rolling_resistance, 4) for it in bodies if it.category == "floor"} == {
        0.01,
        0.0218,
    }


def test_a_seed_gives_the_same_home_in_any_process():
    homes = "[rw.scenes.home(2**40 + seed, 8, seed % 2).state_hash() for seed in range(4)]"
    script = f"import rollwalk as rw; print({homes})"
    environment = os.environ | {"PYTHONHASHSEED": "123"}
    other = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert other.strip() == str(eval(homes))


def test_a_seed_gives_the_same_home_under_any_python_and_numpy():
    """Only a change to the generator may change this digest."""
    worlds = [rw.scenes.home(seed, 8 - seed, seed % 2) for seed in range(4)]
    places = [(body.name, body.position.tolist()) for world in worlds for body in world.bodies]
    assert zlib.crc32(repr(places).encode()) == 3151415575


def test_copies_keep_the_barriers(tmp_path):
    world = rw.scenes.home(3, accessible=False)
    world.save(tmp_path / "home.rw")
    for copy in (
        world.clone(),
        rw.World.load(tmp_path / "home.rw"),
        pickle.loads(pickle.dumps(world)),
    ):
        assert copy.barriers == world.barriers != []
        assert all(named(copy, barrier.body) for barrier in copy.barriers)


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"seed": -1}, ValueError, "seed must not be negative"),
        ({"seed": 1.5}, TypeError, "seed must be a whole number"),
        ({"seed": 2**64}, ValueError, "seed must be no larger"),
        ({"rooms": 0}, ValueError, "rooms must be from 1 to 8, not 0"),
        ({"rooms": 9}, ValueError, "rooms must be from 1 to 8, not 9"),
        ({"rooms": "3"}, TypeError, "rooms must be a whole number"),
        ({"accessible": "no"}, TypeError, "accessible must be True or False"),
        ({"dt": 0}, ValueError, "dt"),
    ],
)
def test_bad_arguments_are_named(arguments, error, message):
    with pytest.raises(error, match=message):
        rw.scenes.home(**arguments)
