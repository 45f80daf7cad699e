"""Small ProcTHOR houses written for the tests, and the real ones where they are at hand."""

import json
import warnings
from itertools import pairwise
from pathlib import Path

import pytest

import rollwalk as rw

REAL = Path(__file__).resolve().parents[2] / "shared" / "data" / "houses"
REAL_ASSETS = REAL / "asset-database.json"
needs_real_houses = pytest.mark.skipif(
    not REAL_ASSETS.exists(), reason="the real ProcTHOR houses are not in ../shared/data/houses"
)

HEIGHT = 2.6
RED, BLUE = {"r": 0.9, "g": 0.1, "b": 0.1}, {"r": 0.1, "g": 0.1, "b": 0.9}

# Type, then width, depth and height.
SIZES = {
    "Dining_Table_1": ("DiningTable", 1.6, 0.9, 0.76),
    "Desk_1": ("Desk", 1.3, 0.6, 1.6),
    "Bed_1": ("Bed", 1.4, 2.0, 1.0),
    "Bed_2": ("Bed", 1.0, 2.0, 1.6),
    "Sofa_1": ("Sofa", 2.0, 0.9, 0.9),
    "Shelving_Unit_1": ("ShelvingUnit", 0.9, 0.35, 1.8),
    "Dresser_1": ("Dresser", 1.2, 0.5, 1.0),
    "Fridge_1": ("Fridge", 0.9, 0.7, 1.8),
    "Sink_1": ("Sink", 0.7, 0.55, 0.9),
    "Countertop_I_8x2": ("CounterTop", 2.44, 0.61, 0.94),
    "Countertop_L_8x6": ("CounterTop", 2.44, 1.83, 0.94),
    "Countertop_C_8x6": ("CounterTop", 2.44, 1.83, 0.94),
    "Chair_1": ("Chair", 0.45, 0.5, 0.9),
    "Mug_1": ("Mug", 0.12, 0.09, 0.1),
    "Book_1": ("Book", 0.2, 0.3, 0.04),
    "Wall_Decor_Photo_1": ("Painting", 0.8, 0.02, 0.6),
    "Gizmo_1": ("FluxCapacitor", 0.3, 0.4, 0.5),
}


def unity(x, y, z=0.0):
    return {"x": x, "y": z, "z": y}


def database():
    groups = {}
    for asset, (kind, width, depth, height) in SIZES.items():
        entry = {"assetId": asset, "objectType": kind, "boundingBox": unity(width, depth, height)}
        groups.setdefault(kind, []).append(entry)
    return groups


def thing(asset, x, y, base=0.0, *, yaw=0, name=None, fixed=False, children=()):
    """An object with its underside at `base`. A yaw of 0 faces +Y, and one of 90 faces +X."""
    return {
        "assetId": asset,
        "id": name or asset,
        "kinematic": fixed,
        "position": unity(x, y, base + SIZES[asset][3] / 2),
        "rotation": {"x": 0, "y": yaw, "z": 0},
        "children": list(children),
    }


def wall(name, room, start, end, color=None):
    heights = (HEIGHT, 0) if "exterior" in name else (0, HEIGHT)
    return {
        "id": name,
        "roomId": room,
        "material": {"name": "PureWhite", "color": color},
        "polygon": [unity(*corner, height) for height in heights for corner in (start, end)],
    }


def hole(name, wall_id, near, far, bottom=0.0, top=2.1, **more):
    corners = [{"x": near, "y": bottom, "z": 0}, {"x": far, "y": top, "z": 0}]
    return {"id": name, "wall0": wall_id, "holePolygon": corners, **more}


def house_of(*rooms):
    """A bare house from (id, type, floor material, wall colour, outline) for each room."""
    house = {"metadata": {"schema": "1.0.0"}, "rooms": [], "walls": [], "objects": []}
    edges = []
    for key, kind, material, color, outline in rooms:
        polygon = [unity(*corner) for corner in outline]
        house["rooms"].append(
            {
                "id": key,
                "roomType": kind,
                "floorMaterial": {"name": material},
                "floorPolygon": polygon,
            }
        )
        for index, ends in enumerate(pairwise([*outline, outline[0]])):
            house["walls"].append(wall(f"wall|{key}|{index}", key, *ends, color))
            edges.append((key, index, ends))
    for key, index, ends in edges:
        if sum(set(ends) == set(other) for _, _, other in edges) == 1:
            house["walls"].append(wall(f"wall|exterior|{key}|{index}", key, *ends))
    return house


def cottage(*objects):
    """A red living room (x 0 to 5) and a blue bedroom (x 5 to 9), both 4 m deep.

    The doorway between them spans y 1.5 to 2.5. The living room has the front door at x 1 to 2 of
    its south wall, and a window down to the floor at x 3 to 4.5.
    """
    house = house_of(
        ("a", "LivingRoom", "LightWood", RED, [(0, 0), (5, 0), (5, 4), (0, 4)]),
        ("b", "Bedroom", "CarpetGray", BLUE, [(5, 0), (9, 0), (9, 4), (5, 4)]),
    )
    house["doors"] = [
        hole("inner", "wall|a|1", 1.5, 2.5, wall1="wall|b|3", room0="a", room1="b", openness=1),
        hole("front", "wall|a|0", 1.0, 2.0, room0="a", room1="a", openness=0),
    ]
    house["windows"] = [hole("window", "wall|a|0", 3.0, 4.5)]
    house["metadata"]["agent"] = {
        "position": unity(2.5, 2.0, 0.95),
        "rotation": {"x": 0, "y": 90, "z": 0},
    }
    house["objects"] = list(objects)
    return house


def furnished_cottage():
    mug = thing("Mug_1", 1.5, 3.15, 0.76, name="mug")
    book = thing("Book_1", 8.2, 3.0, 0.5, name="book")
    return cottage(
        thing("Dining_Table_1", 1.5, 3.5, yaw=180, name="table", fixed=True, children=[mug]),
        thing("Bed_1", 8.25, 2.975, yaw=180, name="bed", fixed=True, children=[book]),
        thing("Chair_1", 0.4, 0.5, yaw=60, name="chair"),
        thing("Wall_Decor_Photo_1", 4.98, 3.3, 1.2, yaw=270, name="picture", fixed=True),
    )


def save(folder, content, name="house.json"):
    path = folder / name
    path.write_text(json.dumps(content))
    return path


def load(folder, house, *, measured=True):
    assets = save(folder, database(), "assets.json") if measured else None
    return load_quietly(save(folder, house), assets)


def load_quietly(path, assets):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", rw.scenes.SceneWarning)
        return rw.load_scene(path, assets)


def named(world, name):
    (body,) = (body for body in world.bodies if body.name == name)
    return body


def hit_name(world, origin, direction, reach=20.0):
    hit = world.raycast(origin, direction, max_distance=reach)
    return hit and world.get(hit.id).name


def wake_everything(world, seconds=1.5):
    """Lets go of every movable body, and returns how far each then moves, by name."""
    bodies = [body for body in world.bodies if body.motion == "dynamic"]
    before = [body.position for body in bodies]
    for body in bodies:
        body.velocity = (0, 0, -0.01)
    assert not any(body.asleep for body in bodies)
    world.step(round(seconds / world.dt))
    return {body.name: body.position - start for body, start in zip(bodies, before, strict=True)}
