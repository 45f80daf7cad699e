"""Reads the rooms, walls, doors and windows of a ProcTHOR house."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Literal, TypeVar

import shapely

from rollwalk.scenes.catalogue import words_of
from rollwalk.scenes.json_file import Node
from rollwalk.scenes.materials import color_of, flooring_of
from rollwalk.scenes.plan import Opening, Plan, Point, RoomPlan, WallFace
from rollwalk.scenes.procthor_values import read_material, read_position
from rollwalk.scenes.walls import TOLERANCE

# ProcTHOR leaves this much between furniture and its walls, which have no thickness.
LINING = 0.025

_MOST_ROOMS = 500
_MOST_CORNERS = 200
_MOST_WALLS = 10_000
_MOST_OPENINGS = 2_000

_Value = TypeVar("_Value")


def read_plan(house: Node) -> Plan:
    """Returns the building that a house's JSON describes."""
    rooms: dict[str, RoomPlan] = {}
    names: Counter[str] = Counter()
    for node in house["rooms"].items(1, _MOST_ROOMS):
        rooms[_new_id(node, rooms)] = _room(node, names)
    faces: dict[str, WallFace] = {}
    for node in house["walls"].items(most=_MOST_WALLS):
        faces[_new_id(node, faces)] = _face(node, rooms)
    doors = [_door(node, rooms, faces) for node in house.list_at("doors", _MOST_OPENINGS)]
    windows = [
        _opening(node, "window", rooms, faces) for node in house.list_at("windows", _MOST_OPENINGS)
    ]
    return Plan(list(rooms.values()), list(faces.values()), doors + windows, lining=LINING)


def _new_id(node: Node, taken: Mapping[str, object]) -> str:
    key = node["id"].text()
    if key in taken:
        node["id"].fail(f"repeats the id {key!r}")
    return key


def _look_up(node: Node, known: Mapping[str, _Value], what: str) -> _Value:
    if node.text() not in known:
        node.fail(f"names {node.value!r}, but no {what} has that id")
    return known[node.text()]


def _room(node: Node, names: Counter[str]) -> RoomPlan:
    polygon = node["floorPolygon"]
    outline = []
    for corner in polygon.items(3, _MOST_CORNERS):
        x, y, height = read_position(corner)
        if abs(height) > TOLERANCE:
            corner["y"].expected("0, as only houses of one storey can be loaded")
        outline.append((x, y))
    room_type = node.get("roomType")
    name = "_".join(words_of(room_type.text() if room_type else "")) or "room"
    names[name] += 1
    name = name if names[name] == 1 else f"{name}_{names[name]}"
    flooring = flooring_of(*read_material(node.get("floorMaterial")))
    room = RoomPlan(node["id"].text(), name, outline, flooring)
    if not room.polygon.is_valid:
        polygon.fail(f"is not a simple outline: {shapely.is_valid_reason(room.polygon)}")
    if room.polygon.buffer(-TOLERANCE).is_empty:
        polygon.fail("encloses no floor")
    return room


def _face(node: Node, rooms: Mapping[str, RoomPlan]) -> WallFace:
    name = node["id"].text()
    corners = [read_position(corner) for corner in node["polygon"].items(4, 4)]
    # The first two corners are one long edge: the foot indoors, the top outdoors.
    start, end = corners[0][:2], corners[1][:2]
    height = max(corner[2] for corner in corners)
    if math.dist(start, end) <= TOLERANCE:
        node["polygon"].fail("must begin with the two ends of the wall, but they are at one place")
    if height <= TOLERANCE:
        node["polygon"].fail("has no height above the floor")
    room_id = node.get("roomId")
    room = _look_up(room_id, rooms, "room").key if room_id and "exterior" not in name else None
    material, color = read_material(node.get("material"))
    empty = node.flag_at("empty")
    return WallFace(name, start, end, height, room, color or color_of(material), empty)


def _door(node: Node, rooms: Mapping[str, RoomPlan], faces: Mapping[str, WallFace]) -> Opening:
    """A bare frame has no openness."""
    openness = node.get("openness")
    return replace(
        _opening(node, "doorway", rooms, faces),
        openness=openness.number(0, 1) if openness else None,
        locked=node.get("openable") is not None and not node.flag_at("openable"),
    )


def _opening(
    node: Node,
    kind: Literal["doorway", "window"],
    rooms: Mapping[str, RoomPlan],
    faces: Mapping[str, WallFace],
) -> Opening:
    face = _look_up(node["wall0"], faces, "wall")
    if other_face := node.get("wall1"):
        _look_up(other_face, faces, "wall")
    for room in filter(None, (node.get("room0"), node.get("room1"))):
        _look_up(room, rooms, "room")
    hole = node["holePolygon"]
    corners = [read_position(corner) for corner in hole.items(2, 2)]
    near, far = sorted(corner[0] for corner in corners)
    bottom, top = sorted(corner[2] for corner in corners)
    length = math.dist(face.start, face.end)
    if min(far - near, top - max(bottom, 0.0)) <= 2 * TOLERANCE:
        hole.fail("has no width or no height")
    if near < -0.1 or far > length + 0.1 or bottom >= face.height:
        hole.fail(f"lies outside its wall, which is {length:.2f} m by {face.height:.2f} m")
    start, end = _along(face, near / length), _along(face, far / length)
    return Opening(node["id"].text(), kind, start, end, max(bottom, 0.0), top)


def _along(face: WallFace, fraction: float) -> Point:
    (x, y), (end_x, end_y) = face.start, face.end
    return (x + (end_x - x) * fraction, y + (end_y - y) * fraction)
