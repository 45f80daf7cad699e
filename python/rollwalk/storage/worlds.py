"""Takes a world to bytes and back, with what Python keeps beside the core."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from rollwalk import _checks, _core, _host
from rollwalk.barriers import Barrier
from rollwalk.errors import MALFORMED, StateError
from rollwalk.lighting import Lamp, Lighting, Randomization, Sun
from rollwalk.rooms import Room
from rollwalk.storage import sightings, world_file

if TYPE_CHECKING:
    from rollwalk.camera import Camera
    from rollwalk.world import World

_World = TypeVar("_World", bound="World")


def to_bytes(world: World) -> bytes:
    """The contents of its file."""
    block = sightings.stored_in(world._core.store(), world)
    try:
        notes = _notes_on(world)
    except (TypeError, ValueError, AttributeError) as error:
        raise ValueError(
            "world.rooms must be a list of Rooms, and world.start a (position, heading), and "
            f"world.barriers a list of Barriers: {error}"
        ) from None
    return world_file.encode(block, notes)


def from_stored(kind: type[_World], stored: world_file.Stored) -> _World:
    """Raises StateError, with words that follow the file's name."""
    core = _core.load_world(stored.block)
    try:
        world = kind._around(core, float(stored.notes["dt"]))
        _apply_notes(world, stored.notes)
        sightings.recall(world, stored.block)
    except MALFORMED as error:
        raise StateError(f"it is damaged: its description is wrong ({error!r})") from None
    return world


def from_bytes(kind: type[_World], data: bytes) -> _World:
    """The inverse of `to_bytes`. Pickles name this function, so it must stay here."""
    return from_stored(kind, world_file.decode(data))


def _notes_on(world: World) -> dict[str, Any]:
    position, heading = world.start
    return {
        "rollwalk": _host.version(),
        "dt": world.dt,
        "start": [_core.vector(position, "its position").tolist(), float(heading)],
        "rooms": [
            [_checks.text(room.name, "a room's name"), _outline(room.polygon).tolist()]
            for room in world.rooms
        ],
        "barriers": [
            dataclasses.astuple(_barrier(*dataclasses.astuple(it))) for it in world.barriers
        ],
        "cameras": [_settings_of(replicant.camera) for replicant in world.replicants],
    }


def _outline(corners: object) -> np.ndarray[Any, np.dtype[np.float64]]:
    return np.array(corners, dtype=np.float64).reshape(-1, 2)


def _barrier(kind: str, room: str, body: str, at: Any, measured: float, limit: float) -> Barrier:
    x, y, z = map(float, at)
    return Barrier(str(kind), str(room), str(body), (x, y, z), float(measured), float(limit))


def _settings_of(camera: Camera) -> dict[str, Any]:
    settings = dataclasses.asdict(camera._settings)
    return {name: np.asarray(value).tolist() for name, value in settings.items()}


def _lighting(sun: Any, lamps: Any, **others: Any) -> Lighting:
    return Lighting(None if sun is None else Sun(**sun), [Lamp(**it) for it in lamps], **others)


def _revived(settings: dict[str, Any]) -> dict[str, Any]:
    """A camera's settings, with objects again where `_settings_of` made dicts of them."""
    kinds: dict[str, Callable[..., object]] = {
        "lighting": _lighting,
        "randomization": Randomization,
    }
    return {
        name: kinds[name](**value) if name in kinds and value is not None else value
        for name, value in settings.items()
    }


def _apply_notes(world: World, notes: dict[str, Any]) -> None:
    if not math.isclose(world.dt, world._core.summary()[0], rel_tol=1e-6):
        raise ValueError("it gives two values of dt")
    position, heading = notes["start"]
    world.start = (_core.vector(position, "start"), float(heading))
    world.rooms = [Room(str(name), _outline(corners)) for name, corners in notes["rooms"]]
    world.barriers = [_barrier(*fields) for fields in notes.get("barriers", [])]
    for replicant, settings in zip(world.replicants, notes["cameras"], strict=True):
        camera = replicant.camera
        camera._configure(dataclasses.replace(camera._settings, **_revived(settings)))
