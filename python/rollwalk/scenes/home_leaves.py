"""Decides which of a home's doorways have leaves, and which way those swing."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import shapely

from rollwalk.scenes.doorways import DOOR_HEIGHT, Doorway
from rollwalk.scenes.leaves import THICKNESS, Leaf, leaves_between
from rollwalk.scenes.plan import RoomPlan

# Rooms that people pass through. A door does not open into one if it need not.
_SHARED = ("hall", "living", "studio", "kitchen", "dining")
_USUAL_WIDTHS = (0.5, 1.05)
# In metres: half a wall, the way past an open leaf's edge, and the floor that each doorway needs.
_FACE = 0.05
_WAY_PAST = 0.7
_DOORSTEP = (0.2, 1.3)


def hung(ways: Sequence[Doorway], way: Doorway, uses: Mapping[str, str]) -> Doorway:
    """Returns one of the doorways with its leaves, if it should have any and they have room.

    `uses` has each room's use by its key.
    """
    if way.upper is None or way.door.leaf is False:
        return way

    def publicity(room: RoomPlan) -> tuple[bool, bool, bool]:
        use = uses[room.key]
        return use == "hall", use.startswith(_SHARED), use != "bathroom"

    # A leaf cannot swing over steps or a ramp.
    rooms = sorted([way.upper] if way.rise else [way.upper, way.lower], key=publicity)
    if not way.door.leaf:
        is_usual = _USUAL_WIDTHS[0] <= way.width <= _USUAL_WIDTHS[1] and not way.rise
        rooms = [room for room in rooms if is_usual and not publicity(room)[1]]
    for room in rooms:
        others = [_doorstep(it) for it in ways if it is not way and room in (it.lower, it.upper)]
        for leaves in _hangings(way, room, way.upper.level):
            if all(_has_room(leaf, room, others) for leaf in leaves):
                return replace(way, leaves=tuple(leaves), swings_into=room)
    return way


def _hangings(way: Doorway, room: RoomPlan, level: float) -> list[list[Leaf]]:
    """From either jamb. First is the one nearer to a corner, which leaves room by the handle."""
    first, second = way.point(0, -way.width / 2), way.point(0, way.width / 2)
    side, name = -1 if room is way.lower else 1, way.name.replace("_doorway", "_door")
    heights = level + way.door.threshold, level + DOOR_HEIGHT
    both = [
        leaves_between(name, first, second, side, _FACE, *heights),
        leaves_between(name, second, first, -side, _FACE, *heights),
    ]

    def behind(leaves: list[Leaf]) -> float:
        line = shapely.LineString([leaves[0].point(along, 0.5) for along in (0, -3)])
        return round(float(line.intersection(room.polygon).length), 3)

    return sorted(both, key=behind)


def _doorstep(way: Doorway) -> shapely.Polygon:
    beside, depth = way.width / 2 + _DOORSTEP[0], _DOORSTEP[1]
    corners = [
        (-depth, -beside),
        (depth + way.run, -beside),
        (depth + way.run, beside),
        (-depth, beside),
    ]
    return shapely.Polygon([way.point(*corner) for corner in corners])


def _has_room(leaf: Leaf, room: RoomPlan, others: Sequence[shapely.Polygon]) -> bool:
    along = (-THICKNESS - _FACE - 0.005, leaf.width)
    swing = shapely.Polygon(leaf.area(along, (0.0, leaf.reach)))
    past = shapely.Polygon(leaf.area(along, (0.0, leaf.reach + _WAY_PAST)))
    return room.polygon.contains(past) and not any(swing.intersects(other) for other in others)
