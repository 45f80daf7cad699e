"""Cameras, rendered on the CPU."""

from __future__ import annotations

import dataclasses
import math
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import numpy as np

from rollwalk import _checks, _core, rotations
from rollwalk._types import ORIGIN, Floats, Vector
from rollwalk.body import Thing
from rollwalk.enums import BodyPart
from rollwalk.frame import Frame

if TYPE_CHECKING:
    from rollwalk.world import World

# Takes OpenCV's camera axes to a camera that looks along +X with +Z up.
_OPTICAL = (-0.5, 0.5, -0.5, 0.5)

_Value = TypeVar("_Value")


@dataclasses.dataclass(frozen=True)
class _Settings:
    position: Vector
    look_at: Vector | None
    size: tuple[int, int]
    fov: float
    near: float
    far: float
    cutaway: float | None


class _Setting(Generic[_Value]):
    """A camera's attribute that is checked together with the others when it is set."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, camera: Camera | None, owner: type | None = None) -> _Value:
        value: _Value = self if camera is None else getattr(camera._settings, self._name)  # type: ignore[assignment]
        return value

    def __set__(self, camera: Camera, value: _Value) -> None:
        change: dict[str, Any] = {self._name: value}
        camera._configure(dataclasses.replace(camera._settings, **change))


def _aim(position: Floats, look_at: Floats | None) -> Floats:
    """The rotation that looks at a point with a level horizon; straight down, +Y is up."""
    x, y, z = (1.0, 0.0, 0.0) if look_at is None else look_at - position
    if math.hypot(x, y, z) < 1e-6:
        raise ValueError(f"look_at must differ from position, but both are {position.tolist()}")
    level = math.hypot(x, y)
    heading = rotations.from_heading(math.atan2(y, x) if level > 1e-9 else math.pi / 2)
    pitch = rotations.from_axis_angle((0, 1, 0), math.atan2(-z, level))
    return rotations.multiply(rotations.multiply(heading, pitch), _OPTICAL)


def _width_and_height(size: Any) -> tuple[int, int]:
    if np.ndim(size) != 1 or len(size) != 2:
        raise ValueError(f"size must be (width, height) in pixels, not {size!r}")
    return _checks.whole_number(size[0], "size's width"), _checks.whole_number(
        size[1], "size's height"
    )


class Camera:
    """A pinhole camera: free, or carried by a body, a replicant or one of its parts.

    All but `world`, `parent` and `part` can be changed afterwards, as attributes.

    Args:
        world: The world that it looks at.
        position: In metres (3,), in the frame that carries it; in the world for a free camera.
        look_at: A point (3,) in the same frame. None looks along that frame's +X.
        size: (width, height) in pixels, at most 8192 each.
        fov: The vertical field of view, in radians.
        near: Nothing nearer than this many metres is seen.
        far: Nor anything further than this.
        cutaway: Cuts bodies off at this height, to see into a building. Replicants stay whole.
        parent: The body or replicant that carries it.
        part: The replicant's part that carries it. A camera on a head does not see that head.
    """

    __slots__ = ("_fields", "_mount", "_settings", "_world")

    _fields: tuple[object, ...]
    _settings: _Settings

    position = _Setting[Vector]()
    look_at = _Setting[Vector | None]()
    size = _Setting[tuple[int, int]]()
    fov = _Setting[float]()
    near = _Setting[float]()
    far = _Setting[float]()
    cutaway = _Setting[float | None]()

    def __init__(
        self,
        world: World,
        position: Vector = ORIGIN,
        look_at: Vector | None = None,
        size: tuple[int, int] = (256, 256),
        fov: float = 0.95,
        *,
        near: float = 0.02,
        far: float = 1000.0,
        cutaway: float | None = None,
        parent: int | Thing | None = None,
        part: BodyPart | None = None,
    ) -> None:
        if not isinstance(getattr(world, "_core", None), _core.World) or isinstance(world, Thing):
            raise TypeError(f"world must be a World, not {world!r}")
        if part is not None and not isinstance(part, BodyPart):
            raise TypeError(f"part must be a BodyPart, not {part!r}")
        self._world = world
        self._mount = (0 if parent is None else world.get(parent).id, -1 if part is None else part)
        self._configure(_Settings(position, look_at, size, fov, near, far, cutaway))

    def render(self, simd: str | None = None) -> Frame:
        """Draw the world as it is now, with the GIL released.

        `simd` is one of `SIMD_PATHS`, which all give the same image. None takes the fastest.
        """
        paths = _core.SIMD_PATHS
        path = len(paths) - 1 if simd is None else _checks.choice(simd, "simd", paths)
        return Frame(*self._world._core.render(self._fields, path), self._settings.fov)

    def _copy_into(self, world: World) -> Camera:
        camera = Camera.__new__(Camera)
        camera._world, camera._mount = world, self._mount
        camera._fields, camera._settings = self._fields, self._settings
        return camera

    def _configure(self, settings: _Settings) -> None:
        position = _core.vector(settings.position, "position")
        look_at = None if settings.look_at is None else _core.vector(settings.look_at, "look_at")
        size = _width_and_height(settings.size)
        fields = (
            *self._mount,
            tuple(position),
            tuple(_aim(position, look_at)),
            *size,
            settings.fov,
            settings.near,
            settings.far,
            math.inf if settings.cutaway is None else settings.cutaway,
        )
        self._world._core.check_camera(fields)
        self._fields = fields
        # Tuples, because writing into an array that was handed out would not move the camera.
        self._settings = dataclasses.replace(
            settings,
            position=tuple(position.tolist()),
            look_at=None if look_at is None else tuple(look_at.tolist()),
            size=size,
        )
