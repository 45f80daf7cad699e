"""Cameras, rendered on the CPU."""

from __future__ import annotations

import dataclasses
import math
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeAlias, TypeVar, cast, get_args

from rollwalk import _checks, _core, framing, rotations
from rollwalk._types import ORIGIN, Floats, Vector
from rollwalk.body import Thing
from rollwalk.enums import BodyPart
from rollwalk.frame import Frame
from rollwalk.lighting import Lighting, Randomization

if TYPE_CHECKING:
    from rollwalk.world import World

# Takes OpenCV's camera axes to a camera that looks along +X with +Z up.
_OPTICAL = (-0.5, 0.5, -0.5, 0.5)

_DAYLIGHT = Lighting()._packed()
_MOST_FINE_PIXELS = 4096 * 4096

Quality: TypeAlias = Literal["fast", "high"]
QUALITIES: tuple[Quality, ...] = get_args(Quality)

_Value = TypeVar("_Value")
_Kind = TypeVar("_Kind", bound="Camera")


@dataclasses.dataclass(frozen=True)
class _Settings:
    position: Vector
    look_at: Vector | None
    size: tuple[int, int]
    fov: float
    near: float
    far: float
    cutaway: float | None
    quality: Quality
    textures: bool
    lighting: Lighting | None
    randomization: Randomization | None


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


def _style(settings: _Settings, size: tuple[int, int]) -> tuple[tuple[object, ...], int]:
    """The last two of the core's fields."""
    lighting, varied = settings.lighting, settings.randomization
    quality = _checks.choice(settings.quality, "quality", QUALITIES)
    if not isinstance(lighting, Lighting | None):
        raise TypeError(f"lighting must be a Lighting or None, not {lighting!r}")
    if not isinstance(varied, Randomization | None):
        raise TypeError(f"randomization must be a Randomization(seed) or None, not {varied!r}")
    if quality and size[0] * size[1] > _MOST_FINE_PIXELS:
        raise ValueError(
            f"at high quality, size must have no more pixels than (4096, 4096), not {size}"
        )
    lights = lighting._packed() if lighting else _DAYLIGHT if quality or varied else None
    amounts = (varied.colors, varied.lighting) if varied else (0.0, 0.0)
    is_untextured = not _checks.flag(settings.textures, "textures")
    return (quality, is_untextured, lights, *amounts), varied.seed if varied else 0


def refuse_placing(options: dict[str, Any], what: str) -> None:
    """For the cameras that work out where to be."""
    if given := sorted(options.keys() & {"position", "look_at", "parent", "part"}):
        raise TypeError(f"{what} places itself, so it takes no {given[0]}")


def reseeded(fields: tuple[object, ...], seed: int) -> tuple[object, ...]:
    """A camera's fields with another seed for its randomization."""
    return (*fields[:-1], seed)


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
        quality: "high" adds shadows, reflections and smooth edges, for figures and video.
        textures: Without them, each surface has its average colour, which is quicker.
        lighting: None is the quickest at "fast" quality, and otherwise means `Lighting()`.
        randomization: A seeded change of the colours and the lights.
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
    quality = _Setting[Quality]()
    textures = _Setting[bool]()
    lighting = _Setting[Lighting | None]()
    randomization = _Setting[Randomization | None]()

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
        quality: Quality = "fast",
        textures: bool = True,
        lighting: Lighting | None = None,
        randomization: Randomization | None = None,
    ) -> None:
        if not isinstance(getattr(world, "_core", None), _core.World) or isinstance(world, Thing):
            raise TypeError(f"world must be a World, not {world!r}")
        if part is not None and not isinstance(part, BodyPart):
            raise TypeError(f"part must be a BodyPart, not {part!r}")
        self._world = world
        self._mount = (0 if parent is None else world.get(parent).id, -1 if part is None else part)
        style = quality, textures, lighting, randomization
        self._configure(_Settings(position, look_at, size, fov, near, far, cutaway, *style))

    @staticmethod
    def overhead(
        world: World,
        size: tuple[int, int] = (960, 600),
        *,
        bearing: float = -1.4,
        elevation: float = 0.9,
        **options: Any,
    ) -> Camera:
        """A camera that looks down on all that a world holds now, as into a doll's house.

        Args:
            world: Its rooms are cut off 1.3 m above the floor, unless `cutaway` is given.
            size: (width, height) in pixels.
            bearing: Where the camera is from the scene, in radians to the left of +X.
            elevation: Radians above the level, up to pi / 2 for a plan.
            options: Any others of a `Camera`, but for its place and its parent.
        """
        refuse_placing(options, "an overhead camera")
        bearing = _checks.number(bearing, "bearing", -math.tau, math.tau)
        # Straight down, a camera would forget its bearing.
        elevation = min(_checks.number(elevation, "elevation", 0, math.pi / 2), math.pi / 2 - 1e-3)
        camera = Camera(world, size=size, **{"fov": 0.4, **options})
        cutaway = options["cutaway"] if "cutaway" in options else framing.natural_cutaway(world)
        points, (width, height) = framing.outline(world, cutaway), camera.size
        position, look_at = framing.fit(points, bearing, elevation, camera.fov, width / height)
        far = options.get("far", max(camera.far, 4 * math.dist(position, look_at)))
        camera._configure(
            dataclasses.replace(
                camera._settings, position=position, look_at=look_at, cutaway=cutaway, far=far
            )
        )
        return camera

    def render(
        self, simd: str | None = None, *, normals: bool = False, parts: bool = False
    ) -> Frame:
        """Draw the world as it is now, with the GIL released.

        `simd` is one of `SIMD_PATHS`, which all give the same image. None takes the fastest.
        `normals` and `parts` ask for the frame's images of those names.
        """
        paths = _core.SIMD_PATHS
        path = len(paths) - 1 if simd is None else _checks.choice(simd, "simd", paths)
        if normals is not False or parts is not False:
            normals, parts = _checks.flag(normals, "normals"), _checks.flag(parts, "parts")
        found = self._world._core.render(self._fields, path, normals, parts)
        return Frame(found[0], found[1], found[2], found[3], self._settings.fov, found[4], found[5])

    def _copy_into(self, world: World) -> Camera:
        return self._copy_as(Camera, world)

    def _copy_as(self, kind: type[_Kind], world: World | None) -> _Kind:
        """With no world, the copy only keeps the settings for a later one."""
        camera = kind.__new__(kind)
        camera._world, camera._mount = cast("World", world), self._mount
        camera._fields, camera._settings = self._fields, self._settings
        return camera

    def _configure(self, settings: _Settings) -> None:
        position = _core.vector(settings.position, "position")
        look_at = None if settings.look_at is None else _core.vector(settings.look_at, "look_at")
        size = _checks.image_size(settings.size)
        fields = (
            *self._mount,
            tuple(position),
            tuple(_aim(position, look_at)),
            *size,
            settings.fov,
            settings.near,
            settings.far,
            math.inf if settings.cutaway is None else settings.cutaway,
            *_style(settings, size),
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
