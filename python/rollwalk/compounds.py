"""The methods of a world that add bodies made of shapes."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING, TypedDict, cast

from rollwalk import _checks
from rollwalk._types import IDENTITY, ORIGIN, Inertial, Vector
from rollwalk.body import MOTIONS, Body, Motion
from rollwalk.shapes import Box, Capsule, Cylinder, Part, Shape, Sphere, piece_fields
from rollwalk.textures import Covering

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from rollwalk.world import World


class BodyOptions(TypedDict, total=False):
    """The keywords of `World.add_compound`, which every `add_` method takes."""

    mass: float
    motion: Motion
    name: str
    category: str
    friction: float
    bounce: float
    rolling_resistance: float
    color: Vector | None
    texture: Covering | None
    texture_size: float | None
    asleep: bool
    inertial: Inertial | None


_SHAPES_OWN = ("form", "solid", "visible")


def check_options(options: Collection[str], method: str) -> None:
    """Python's own error would name `add_compound`, which the user has not called."""
    for name in _SHAPES_OWN:
        if name in options:
            raise TypeError(
                f"{method} has no option {name!r}. That is a shape's, as in "
                f"add_compound([rw.Box(size, {name}=...)])"
            )
    _checks.refuse_unknown(options, BodyOptions.__annotations__, method)


class Compounding:
    """A part of `World`."""

    def add_compound(
        self,
        shapes: Iterable[Shape | Part],
        position: Vector = ORIGIN,
        rotation: Vector = IDENTITY,
        *,
        mass: float = 1.0,
        motion: Motion = "dynamic",
        name: str = "",
        category: str = "",
        friction: float = 0.6,
        bounce: float = 0.0,
        rolling_resistance: float = 0.01,
        color: Vector | None = None,
        texture: Covering | None = None,
        texture_size: float | None = None,
        asleep: bool = False,
        inertial: Inertial | None = None,
    ) -> Body:
        """Add one rigid body made of several shapes.

        Args:
            shapes: Each placed in the body's own frame.
            position: Of that frame's origin (3,), in metres.
            rotation: A quaternion (x, y, z, w).
            mass: In kilograms, spread evenly through the solid shapes.
            motion: "static" is the building. "kinematic" is heavy furniture, which moves only
                when told to. "dynamic" falls and can be pushed and held.
            name: Any text, used in messages.
            category: What kind of thing it is.
            friction: From 0 to 10.
            bounce: From 0 to 1.
            rolling_resistance: What it offers to wheels and balls, as a fraction of their load.
            color: Red, green and blue from 0 to 1, for shapes that have none of their own.
            texture: Likewise: a `Texture`, or the name of a built-in one, such as "wood".
            texture_size: Likewise: the metres after which it repeats.
            asleep: Leaves a dynamic body where it is, even in mid-air, until it is disturbed.
            inertial: In place of an even spread: its centre of mass (3,) and the rotation (4,) of
                its principal axes, in its own frame, and its moments (3,) about them in kg m².
        """
        if not isinstance(shapes, Iterable):
            raise TypeError(f"shapes must be a list of shapes, not {shapes!r}")
        world = cast("World", self)
        id = world._core.add_body(
            tuple(piece_fields(shape, color, texture, texture_size) for shape in shapes),
            position,
            rotation,
            _checks.choice(motion, "motion", MOTIONS),
            _checks.flag(asleep, "asleep"),
            _checks.text(name, "name"),
            _checks.text(category, "category"),
            {
                "mass": mass,
                "friction": friction,
                "bounce": bounce,
                "rolling_resistance": rolling_resistance,
            },
            inertial,
        )
        return Body(world, id)

    def add_box(
        self,
        size: Vector,
        position: Vector = ORIGIN,
        rotation: Vector = IDENTITY,
        **options: Unpack[BodyOptions],
    ) -> Body:
        """Add a box with full extents `size` (3,), centred on `position`. See `add_compound`."""
        check_options(options, "add_box")
        return self.add_compound([Box(size)], position, rotation, **options)

    def add_sphere(
        self,
        radius: float,
        position: Vector = ORIGIN,
        rotation: Vector = IDENTITY,
        **options: Unpack[BodyOptions],
    ) -> Body:
        """Add a ball centred on `position`. See `add_compound`."""
        check_options(options, "add_sphere")
        return self.add_compound([Sphere(radius)], position, rotation, **options)

    def add_capsule(
        self,
        radius: float,
        height: float,
        position: Vector = ORIGIN,
        rotation: Vector = IDENTITY,
        **options: Unpack[BodyOptions],
    ) -> Body:
        """Add a capsule along its own Z. `height` includes both caps. See `add_compound`."""
        check_options(options, "add_capsule")
        return self.add_compound([Capsule(radius, height)], position, rotation, **options)

    def add_cylinder(
        self,
        radius: float,
        height: float,
        position: Vector = ORIGIN,
        rotation: Vector = IDENTITY,
        **options: Unpack[BodyOptions],
    ) -> Body:
        """Add a cylinder along its own Z, centred on `position`. See `add_compound`."""
        check_options(options, "add_cylinder")
        return self.add_compound([Cylinder(radius, height)], position, rotation, **options)
