"""The methods of a world that add users' assets."""

from __future__ import annotations

import dataclasses
import math
import numbers
import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, cast

from rollwalk import _checks, _core
from rollwalk._files import FilePath, checked_path
from rollwalk._types import IDENTITY, ORIGIN, Vector
from rollwalk.assets.mesh import Collision, Mesh, is_of_trimesh
from rollwalk.assets.reading import Scale, Up
from rollwalk.assets.urdf_bodies import Assembly, Builder
from rollwalk.assets.urdf_file import Frame, UrdfFile
from rollwalk.body import Body
from rollwalk.compounds import BodyOptions, check_options

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from rollwalk.world import World


class Importing:
    """A part of `World`."""

    def add_mesh(
        self,
        mesh: FilePath | Mesh | Any,
        position: Vector = ORIGIN,
        rotation: Vector = IDENTITY,
        *,
        scale: Scale | None = None,
        up: Up | None = None,
        collision: Collision | None = None,
        **options: Unpack[BodyOptions],
    ) -> Body:
        """Add a body made of a mesh, whose origin goes to `position`. See `add_compound`.

        Args:
            mesh: A file's path, a `Mesh`, or a `trimesh.Trimesh` or `Scene`.
            position: In metres (3,).
            rotation: A quaternion (x, y, z, w).
            scale: As for `Mesh.load`.
            up: As for `Mesh.load`.
            collision: "triangles" is the surface as it is, and the default for a static or
                kinematic body. "hull" wraps it, and is the default for a dynamic one. "decompose"
                follows its hollows with up to 64 hulls. "none" is only seen.
            options: Its name is by default the file's. A `color` replaces the mesh's own.
        """
        check_options(options, "add_mesh")
        if isinstance(mesh, Mesh):
            if scale is not None or up is not None:
                raise ValueError("a Mesh has its scale and up axis already; give them to Mesh.load")
        elif is_of_trimesh(mesh):
            mesh = Mesh.from_trimesh(mesh, scale=scale, up=up)
        else:
            path, mesh = mesh, Mesh.load(mesh, scale=scale, up=up)
            options.setdefault("name", name_from(Path(os.fspath(path))))
        if collision is None:
            collision = "hull" if options.get("motion", "dynamic") == "dynamic" else "triangles"
        parts = mesh._parts(collision)
        color = options.get("color")
        is_painted = color is not None and any(part.color is not None for part in parts)
        if is_painted:
            parts = [dataclasses.replace(part, color=None) for part in parts]
        body = cast("World", self).add_compound(parts, position, rotation, **options)
        if is_painted and color is not None:
            body.color = color
        return body

    def add_urdf(
        self,
        path: FilePath,
        position: Vector = ORIGIN,
        rotation: Vector = IDENTITY,
        *,
        scale: float = 1.0,
        collision: Literal["hull", "decompose"] = "hull",
        packages: Mapping[str, FilePath] | None = None,
        **options: Unpack[BodyOptions],
    ) -> Assembly:
        """Add furniture or an object from a URDF file, with its root link at `position`.

        Args:
            path: The file.
            position: In metres (3,).
            rotation: A quaternion (x, y, z, w).
            scale: Multiplies every length. Masses stay as they are.
            collision: For the meshes of links that move, as in `add_mesh`. A file of convex parts
                keeps those. Links that are fixed in place collide as triangles.
            packages: The folder of each package that a `package://` path names, if it is neither
                above the file nor in `ROS_PACKAGE_PATH`.
            options: As for `add_compound`. `motion` is the root's: by default "static" if that is
                called "world" or has a mass of 0, and otherwise "dynamic". `mass` is the total.

        Raises:
            SceneFileError: The file or a mesh cannot be used. This is also a `ValueError`.
            OSError: The file is missing, or cannot be read.
        """
        check_options(options, "add_urdf")
        decomposes = bool(_checks.choice(collision, "collision", ["hull", "decompose"]))
        for name, value in (("scale", scale), ("mass", options.get("mass", 1.0))):
            if not isinstance(value, numbers.Real):
                raise TypeError(f"{name} must be one number, not {value!r}")
            if not 0 < float(value) < math.inf:
                raise ValueError(f"{name} must be finite and more than 0, not {value!r}")
        if not isinstance(packages, Mapping | None):
            raise TypeError(f"packages must be a dict from names to folders, not {packages!r}")
        file = UrdfFile(checked_path(path, "URDF"), float(scale), packages or {})
        place = Frame(_core.vector(position, "position"), _checked_rotation(rotation))
        return Builder(file, decomposes).add(cast("World", self), place, dict(options))


def _checked_rotation(rotation: Vector) -> Vector:
    try:
        x, y, z, w = map(float, rotation)
    except (TypeError, ValueError):
        raise TypeError(f"rotation must be a quaternion (x, y, z, w), not {rotation!r}") from None
    if not 0 < math.hypot(x, y, z, w) < math.inf:
        raise ValueError(f"rotation must be finite and not zero, not {rotation!r}")
    return x, y, z, w


def name_from(path: Path) -> str:
    """A file's name without its endings, as valid text."""
    return Path(path.name.removesuffix(".gz")).stem.encode(errors="replace").decode()
