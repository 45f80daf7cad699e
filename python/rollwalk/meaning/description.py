"""Turns sightings into plain dicts and lists, ready for `json.dumps`."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from rollwalk import rotations
from rollwalk.rooms import Atlas
from rollwalk.storage.tables import Records

if TYPE_CHECKING:
    from rollwalk.world import World

BUILDING = frozenset({"floor", "wall", "ceiling", "window", "door_frame"})
Json = dict[str, Any]


def _rounded(values: Any) -> Any:
    """To the millimetre, and with no minus before a zero."""
    return (np.asarray(values, dtype=np.float64).round(3) + 0.0).tolist()


def describe(world: World, records: Records, building: bool, is_memory: bool) -> Json:
    """With `is_memory`, it has only the rooms that things were seen in, and says when they were."""
    atlas = Atlas(world.rooms)
    found: Json = {"doorways": [], "objects": [], "replicants": []}
    known = set()
    for record in records:
        id = int(record["id"])
        entry = (_replicant if id in world._replicants else _body)(world, atlas, record)
        if is_memory:
            low, high = record["step"].view(np.uint32).tolist()
            entry["seen_at"] = round((high << 32 | low) * world.dt, 6)
            entry["missing"] = bool(record["missing"])
        category = entry.get("category")
        if category not in BUILDING or category == "floor":
            known.add(entry["room"])
        if category == "door_frame":
            found["doorways"].append(_doorway(atlas, entry))
        if building or category not in BUILDING:
            found["replicants" if category is None else "objects"].append(entry)
    rooms = [
        {"name": room.name, "polygon": _rounded(room.polygon)}
        for room in world.rooms
        if not is_memory or room.name in known
    ]
    return {"time": round(world.time, 6), "rooms": rooms, **found}


def _mention(world: World, id: int) -> Json | None:
    is_present = id in world._bodies or id in world._replicants
    return {"id": int(id), "name": world.get(id).name} if is_present else None


def _placed(record: np.void) -> Json:
    heading = _rounded(rotations.heading_of(record["pose"][3:]))
    if heading == _rounded(-math.pi):  # a hair to either side of a half turn is one heading
        heading = -heading
    return {"position": _rounded(record["pose"][:3]), "heading": heading}


def _body(world: World, atlas: Atlas, record: np.void) -> Json:
    body, bounds = world._body(int(record["id"])), record["bounds"].reshape(2, 3)
    joint = body.joint
    openness = None if joint is None else joint._openness_at(float(record["joint"]))
    return {
        "id": body.id,
        "name": body.name,
        "category": body.category,
        "room": atlas.room_of(body.category, bounds),
        **_placed(record),
        "bounds": _rounded(bounds),
        "movable": body.motion == "dynamic" and joint is None,
        "mass": _rounded(body.mass),
        **{key: _mention(world, int(record[key])) for key in ("on", "inside", "holder")},
    } | ({} if openness is None else {"openness": _rounded(openness)})


def _replicant(world: World, atlas: Atlas, record: np.void) -> Json:
    id = int(record["id"])
    fields, held = world._core.describe(id), record["held"].tolist()
    return {
        "id": id,
        "name": fields["name"],
        "body": "wheelchair" if fields["has_wheels"] else "walker",
        "room": next(iter(atlas.around(record["pose"])), None),
        **_placed(record),
        "holding": {"left": _mention(world, held[0]), "right": _mention(world, held[1])},
    }


def _doorway(atlas: Atlas, frame: Json) -> Json:
    low, high = np.array(frame["bounds"])
    middle = np.array([*(low + high)[:2] / 2, low[2]])
    return {
        "id": frame["id"],
        "name": frame["name"],
        "rooms": atlas.around(middle),
        "position": _rounded(middle),
    }
