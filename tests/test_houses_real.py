"""Houses from the ProcTHOR generator, with and without the asset database."""

import json
import math

import numpy as np
import pytest
import shapely

import rollwalk as rw
from houses import REAL, REAL_ASSETS, load_quietly, needs_real_houses, wake_everything
from rollwalk.scenes.catalogue import KINDS, find_category, words_of

pytestmark = needs_real_houses
BODIES = [rw.WheelchairReplicant, rw.Replicant]


@pytest.fixture(params=["house_0", "house_1", "house_987654321"])
def path(request):
    return REAL / f"{request.param}.json"


@pytest.fixture(params=[REAL_ASSETS, None], ids=["measured", "typical"])
def world(request, path):
    return load_quietly(path, request.param)


def flatten(objects):
    for entry in objects:
        yield entry
        yield from flatten(entry.get("children", []))


def test_every_object_and_wall_is_there_once(world, path):
    house = json.loads(path.read_text())
    bodies = {body.name: body for body in world.bodies}
    assert len(bodies) == len(world.bodies)
    assert sum(body.category == "wall" for body in world.bodies) == len(house["walls"]) / 2
    for entry in flatten(house["objects"]):
        body = bodies[entry["id"]]
        assert body.category in KINDS
        assert body.motion == ("kinematic" if entry["kinematic"] else "dynamic")
        np.testing.assert_allclose(body.position, [entry["position"][a] for a in "xzy"], atol=0.03)


def test_types_are_told_from_asset_names_alone():
    wrong = [
        entry["assetId"]
        for kind, entries in json.loads(REAL_ASSETS.read_text()).items()
        if kind not in ("Doorframe", "Doorway", "Window")
        for entry in entries
        if find_category(entry["assetId"]) != "_".join(words_of(kind))
    ]
    # The one name that mentions two types.
    assert wrong == ["RoboTHOR_salt_pepper_shaker_bnyd_salt_v"]


def test_house_stays_at_rest(world):
    before = [body.position for body in world.bodies]
    world.step(300)
    np.testing.assert_array_equal([body.position for body in world.bodies], before)


def test_woken_things_settle_where_they_are(world):
    moves = wake_everything(world)
    assert {name: move for name, move in moves.items() if np.linalg.norm(move) > 0.15} == {}


@pytest.mark.parametrize("body", BODIES)
def test_start_has_a_metre_clear(world, body):
    replicant = body(world, *world.start)
    assert replicant.move_by(1.0).wait() == rw.ActionStatus.success


@pytest.mark.parametrize("body", BODIES)
def test_replicant_goes_from_room_to_room(world, path, body):
    replicant = body(world, *world.start)
    places = replicant.reachable_places(turning=True)[:, :3]
    for room in world.rooms:
        # A bed stands across half of this room's only door.
        if (path.stem, room.name) == ("house_1", "bathroom"):
            continue
        area = shapely.Polygon(room.polygon)
        goals = places[shapely.contains_xy(area.buffer(-0.4), *places.T[:2])]
        assert replicant.navigate_to(goals[len(goals) // 2]).wait() == rw.ActionStatus.success
        assert shapely.contains_xy(area, *replicant.position[:2])


@pytest.mark.parametrize("body", BODIES)
def test_nobody_gets_out(path, body):
    world = load_quietly(path, REAL_ASSETS)
    floor = shapely.union_all([shapely.Polygon(room.polygon) for room in world.rooms])
    exits = [
        found.bounds.mean(axis=0) for found in world.bodies if found.category in ("door", "window")
    ]
    corners = [(x, y, 0) for x, y in floor.exterior.coords]
    places = rw.WheelchairReplicant(world.clone(), *world.start).reachable_places(turning=True)[
        :, :2
    ]
    replicant = body(world, *world.start)
    for x, y, _ in exits + corners:
        place = min(places, key=lambda place: math.dist(place, (x, y)))
        replicant.teleport((*place, 0), math.atan2(y - place[1], x - place[0]))
        replicant.drive(forward=1.5, turn=0.0)
        world.step(300)
        assert shapely.contains_xy(floor, *replicant.position[:2])
        assert abs(replicant.position[2]) < 0.25
