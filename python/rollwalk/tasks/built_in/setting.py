"""Where a built-in task takes place, and who is in it."""

from __future__ import annotations

import os
import reprlib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Literal, TypeAlias

from rollwalk import _checks, _files, scenes
from rollwalk._types import Vector
from rollwalk.avatars.avatar import AvatarSource, loaded
from rollwalk.replicant import BaseReplicant, Replicant, WheelchairReplicant
from rollwalk.tasks.task import ImpossibleTaskError
from rollwalk.world import World

SceneChoice: TypeAlias = str | os.PathLike[str] | World | Callable[[int], World]
BodyName: TypeAlias = Literal["wheelchair", "walker"]

NAMED_SCENES = ("home", "room", "flat")

_KINDS: dict[str, Callable[..., BaseReplicant]] = {
    "wheelchair": WheelchairReplicant,
    "walker": Replicant,
}
_OF_A_PERSON = ("height", "max_speed", "max_lift", "max_reach")
_OF_A_CHAIR = ("width", "length", "wheel_radius", "seat_height", "mass", "max_torque", "max_brake")


class Setting:
    """Makes a scene from a seed.

    Attributes:
        avatar: The agent's, or None.
        varies: Whether different seeds give different scenes.
    """

    def __init__(
        self,
        scene: SceneChoice,
        rooms: int | None,
        accessible: bool,
        avatar: AvatarSource | None = None,
    ) -> None:
        self.avatar = loaded(avatar)
        self._rooms, self._accessible = rooms, _checks.flag(accessible, "accessible")
        self._scene = _opened(scene)
        self.varies = not isinstance(self._scene, World)
        if rooms is not None and scene != "home":
            raise ValueError("rooms is for scene='home' alone")

    def build(self, seed: int) -> World:
        """One with nobody in it yet."""
        if isinstance(self._scene, str):
            return scenes.home(seed, 1 if self._scene == "room" else self._rooms, self._accessible)
        world = self._scene if isinstance(self._scene, World) else self._scene(seed)
        if not isinstance(world, World):
            raise TypeError(
                f"the function that is given as scene must return a World, not {world!r}"
            )
        if world.replicants:
            raise ImpossibleTaskError(
                "the scene must have no replicants, since the task adds its own"
            )
        return world.clone()


def _opened(scene: SceneChoice) -> str | World | Callable[[int], World]:
    if isinstance(scene, World):
        return scene.clone()
    if callable(scene) or (isinstance(scene, str) and scene in NAMED_SCENES):
        return scenes.flat() if scene == "flat" else scene
    if not isinstance(scene, str | os.PathLike):
        raise TypeError(
            f"scene must be a name, a file, a World or a function of a seed, not {scene!r}"
        )
    path = Path(scene)
    if not path.suffix and not path.exists():
        raise ValueError(
            f"scene must be {', '.join(map(repr, NAMED_SCENES))} or a file, not {scene!r}"
        )
    is_saved = _files.is_of_kind(path, ".rw", "a saved world")
    return World.load(path) if is_saved else scenes.load_scene(path)


def checked_measurements(body: BodyName, given: Mapping[str, float] | None) -> dict[str, Any]:
    """Keywords for `add_agent`, which are refused here so that no scene gets the blame."""
    _checks.choice(body, "body", list(_KINDS))
    if given is None:
        return {}
    if not isinstance(given, Mapping):
        raise TypeError(f"measurements must be a dict of numbers, not {reprlib.repr(given)}")
    known = [*_OF_A_PERSON, *(_OF_A_CHAIR if body == "wheelchair" else ())]
    _checks.refuse_unknown(given, known, f"measurements, for a {body},")
    _KINDS[body](World(), **given)
    return dict(given)


def add_agent(world: World, body: BodyName, name: str, **keywords: Any) -> BaseReplicant:
    """A solid one, at the world's start. A touch is counted against it, and ends no skill."""
    try:
        agent = _KINDS[body](world, *world.start, solid=True, name=name, **keywords)
    except ValueError as error:
        raise ImpossibleTaskError(f"there is no room at the scene's start: {error}") from None
    agent.collision_detection.objects = False
    return agent


def in_the_wings(place: int) -> Vector:
    """Far from any scene: where people and things wait until an episode brings them on."""
    return (-9000.0 + 2.0 * (place % 1000), -9000.0 + 2.0 * (place // 1000), 0.0)
