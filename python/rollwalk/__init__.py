"""A simulator of people who roll and people who walk, for embodied-agent research.

Units are metres, seconds, kilograms and radians. +X is forward, +Y left and +Z up. A quaternion
is (x, y, z, w), and a pose is a position and then a quaternion.
"""

import importlib
from typing import TYPE_CHECKING

from rollwalk import (
    _gymnasium,
    _host,
    clips,
    ik,
    rotations,
    routes,
    textures,
)
from rollwalk._core import CONTROL, SIMD_PATHS
from rollwalk.ability import Ability
from rollwalk.actions import Action, ActionFailed, CustomAction, wait_all, wait_any
from rollwalk.appearance import Appearance
from rollwalk.assets.mesh import Mesh
from rollwalk.assets.urdf_bodies import Assembly
from rollwalk.avatars.avatar import Avatar
from rollwalk.batch import Batch
from rollwalk.body import Body
from rollwalk.camera import Camera
from rollwalk.clips import Clip
from rollwalk.collision_detection import CollisionDetection
from rollwalk.enums import ActionStatus, Arm, BodyPart, IkPlanType, Limb, LimbMode
from rollwalk.errors import Error, RemovedError, StateError
from rollwalk.following import FollowCamera
from rollwalk.frame import Frame
from rollwalk.joints import Joint
from rollwalk.lighting import Lamp, Lighting, Randomization, Sun
from rollwalk.replicant import BaseReplicant, Replicant, WheelchairReplicant
from rollwalk.shapes import Box, Capsule, Cylinder, Sphere
from rollwalk.textures import Texture
from rollwalk.video import Video
from rollwalk.world import RayHit, Room, World

if TYPE_CHECKING:
    from rollwalk import datasets, scenes, tasks, teleop, viewer, vr
    from rollwalk.accessibility.report import Audit, audit
    from rollwalk.demos import DivergenceError, Recorder, Recording
    from rollwalk.scenes import load_scene

    __version__: str

__all__ = [
    "CONTROL",
    "SIMD_PATHS",
    "Ability",
    "Action",
    "ActionFailed",
    "ActionStatus",
    "Appearance",
    "Arm",
    "Assembly",
    "Audit",
    "Avatar",
    "BaseReplicant",
    "Batch",
    "Body",
    "BodyPart",
    "Box",
    "Camera",
    "Capsule",
    "Clip",
    "CollisionDetection",
    "CustomAction",
    "Cylinder",
    "DivergenceError",
    "Error",
    "FollowCamera",
    "Frame",
    "IkPlanType",
    "Joint",
    "Lamp",
    "Lighting",
    "Limb",
    "LimbMode",
    "Mesh",
    "Randomization",
    "RayHit",
    "Recorder",
    "Recording",
    "RemovedError",
    "Replicant",
    "Room",
    "Sphere",
    "StateError",
    "Sun",
    "Texture",
    "Video",
    "WheelchairReplicant",
    "World",
    "audit",
    "clips",
    "datasets",
    "ik",
    "load_scene",
    "rotations",
    "routes",
    "scenes",
    "tasks",
    "teleop",
    "textures",
    "viewer",
    "vr",
    "wait_all",
    "wait_any",
]

# These are imported when they are first used, so that a script pays only for what it needs.
_LATE_MODULES = ("scenes", "teleop", "demos", "tasks", "jobs", "datasets", "vr", "viewer")
_LATE_NAMES = {
    "load_scene": "scenes",
    **dict.fromkeys(["Audit", "audit"], "accessibility.report"),
    **dict.fromkeys(["DivergenceError", "Recorder", "Recording"], "demos"),
}

if not TYPE_CHECKING:  # to a type checker, any name would then exist

    def __getattr__(name: str) -> object:
        if name in _LATE_MODULES:
            return importlib.import_module(f"rollwalk.{name}")
        if name in _LATE_NAMES:
            return getattr(importlib.import_module(f"rollwalk.{_LATE_NAMES[name]}"), name)
        if name == "__version__":
            return _host.version()
        raise AttributeError(f"module 'rollwalk' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})


_gymnasium.announce_built_in()
