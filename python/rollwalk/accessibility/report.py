"""An audit, as plain data and as files."""

import inspect
import json
import reprlib
from typing import Any

import numpy as np

from rollwalk import _core, _files
from rollwalk._types import Floats, Vector
from rollwalk.accessibility import picture
from rollwalk.accessibility.survey import CELL, Survey, inside, is_entered, survey
from rollwalk.replicant import WheelchairReplicant
from rollwalk.routes import Barrier
from rollwalk.world import World


class Audit:
    """What `audit` found. In a notebook it shows as a floor plan.

    Attributes:
        report: JSON's types, with the keys `chair`, `start`, `rooms`, `barriers`, `objects`,
            `cell_size`, `can_go`, `can_turn` and `cut_off`. Lengths are metres, in the world.
    """

    def __init__(self, found: Survey, chair: dict[str, Any]) -> None:
        self._found = found
        self.report = {"chair": chair, **_report(found)}

    def save(self, folder: _files.FilePath) -> None:
        """Write audit.json and audit.png there. The picture needs the `audit` extra."""
        place, plan = _files.checked_path(folder, "folder of an audit"), self._repr_png_()
        text = json.dumps(self.report, default=_as_json)
        place.mkdir(parents=True, exist_ok=True)
        _files.write_bytes(place / "audit.json", text.encode() + b"\n")
        _files.write_bytes(place / "audit.png", plan)

    def _repr_png_(self) -> bytes:
        picture.require_pillow()
        title = "A chair of {width:.2f} by {length:.2f} m".format(**self.report["chair"])
        return picture.png_of(picture.draw(self._found, title))

    def __repr__(self) -> str:
        rooms, barriers = self.report["rooms"], self.report["barriers"]
        entered = sum(room["can_enter"] for room in rooms)
        return f"<Audit: {entered} of {len(rooms)} rooms can be entered; barriers: {len(barriers)}>"


def audit(world: World, start: tuple[Vector, float] | None = None, **chair: Any) -> Audit:
    """Find where a wheelchair can go and turn, what its rider can reach, and each barrier.

    It works on a copy of the world, with any replicants left out, and takes a few seconds.

    Args:
        world: A scene with a floor.
        start: A free position (3,) in metres, and a heading in radians. By default, the world's.
        chair: Keywords of `WheelchairReplicant`, such as `width` and `max_reach`.
    """
    if not isinstance(world, World):
        raise TypeError(f"world must be a World, not {reprlib.repr(world)}")
    if not world.bodies:
        raise ValueError("the scene is empty, so there is no floor to audit")
    try:
        position, heading = world.start if start is None else start
    except (TypeError, ValueError):
        raise TypeError(f"start must be (position, heading), not {reprlib.repr(start)}") from None
    usual = inspect.signature(WheelchairReplicant).parameters
    chair = {name: usual[name].default for name in ("width", "length")} | chair
    return Audit(survey(world, (_core.vector(position, "start"), heading), chair), chair)


def _as_json(value: object) -> object:
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else repr(value)


def _rounded(numbers: Floats) -> Any:
    return (np.round(numbers, 3) + 0.0).tolist()


def _barrier(barrier: Barrier) -> dict[str, Any]:
    return {
        "kind": barrier.kind,
        "position": _rounded(barrier.position),
        "measure": round(barrier.measure, 3),
        "limit": round(barrier.limit, 3),
        "ids": list(barrier.ids),
        "reason": barrier.reason,
    }


def _report(found: Survey) -> dict[str, Any]:
    rooms = [
        {
            "name": room.name,
            "can_enter": is_entered(room.polygon, found.places),
            "can_turn": len(inside(room.polygon, found.turning)) > 0,
            "reachable_area": round(len(inside(room.polygon, found.places)) * CELL**2, 2),
        }
        for room in found.world.rooms
    ]
    objects = [
        {
            "id": body.id,
            "name": body.name,
            "category": body.category,
            "room": body.room,
            "position": _rounded(body.bounds.mean(axis=0)),
            "reachable": bool(route),
            "from": _rounded(route.places[-1]) if route else None,
            "reason": route.reason,
        }
        for body, route in found.things
    ]
    return {
        "start": _rounded(np.append(*found.start)),
        "rooms": rooms,
        "barriers": [_barrier(barrier) for barrier in found.barriers],
        "objects": objects,
        "cell_size": CELL,
        "can_go": _rounded(found.places[:, :3]),
        "can_turn": _rounded(found.turning[:, :3]),
        "cut_off": _rounded(found.cut_off[:, :3]),
    }
