"""The methods of a world that add users' assets."""

from __future__ import annotations

import dataclasses
import os
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from rollwalk._files import FilePath
from rollwalk._types import IDENTITY, ORIGIN, Vector
from rollwalk.assets.mesh import Collision, Mesh, is_of_trimesh
from rollwalk.assets.reading import Scale, Up
from rollwalk.body import Body

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from rollwalk.world import BodyOptions, World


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
        is_painted = "color" in options and parts[0].color is not None
        if is_painted:
            parts[0] = dataclasses.replace(parts[0], color=None)
        body = cast("World", self).add_compound(parts, position, rotation, **options)
        if is_painted:
            body.color = options["color"]
        return body


def name_from(path: Path) -> str:
    """A file's name without its endings, as valid text."""
    return Path(path.name.removesuffix(".gz")).stem.encode(errors="replace").decode()
