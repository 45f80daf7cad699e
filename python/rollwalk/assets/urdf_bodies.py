"""Makes bodies and joints of a URDF file. Links that are fixed to each other are one body."""

from __future__ import annotations

import dataclasses
import itertools
import re
import warnings
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from rollwalk import _core, rotations
from rollwalk._extras import imported
from rollwalk._types import Floats, Inertial
from rollwalk.assets import reading
from rollwalk.assets.mesh import LARGEST_THING, USUAL_THING, Mesh
from rollwalk.assets.urdf_file import Frame, Geometry, JointLine, Link, UrdfFile
from rollwalk.body import Body
from rollwalk.errors import SceneFileError, SceneWarning
from rollwalk.joints import Joint
from rollwalk.shapes import Box, Capsule, Cylinder, Part, Shape, Sphere

if TYPE_CHECKING:
    from rollwalk.world import World

_THINNEST = 2e-4
_MASS_OF_MARKER = 0.01  # for a link that moves, but is given none
_HANDLE = re.compile("handle|knob|pull", re.IGNORECASE)


class Assembly(Body):
    """The body of a URDF file's root link, with the rest of the model.

    Attributes:
        links: The body of each link, by its name. Those that are fixed together share one.
        joints: Each joint that moves, by its name.
    """

    __slots__ = ("joints", "links")

    links: dict[str, Body]
    joints: dict[str, Joint]


@dataclass(eq=False)
class _Group:
    """Links that are fixed together, each with its frame in the first one's."""

    frame: Frame  # in the root's
    joint: JointLine | None
    links: list[tuple[Link, Frame]] = field(default_factory=list)

    def placed(self, role: Literal["visuals", "collisions"]) -> list[Geometry]:
        return [
            dataclasses.replace(each, frame=frame @ each.frame)
            for link, frame in self.links
            for each in getattr(link, role)
        ]


def _groups_of(file: UrdfFile) -> list[_Group]:
    groups = [_Group(Frame(), None, [(file.links[file.root], Frame())])]
    places = {file.root: (groups[0], Frame())}
    for line in file.joints:
        group, frame = places[line.parent]
        frame = frame @ line.frame
        if line.kind != "fixed":
            group, frame = _Group(group.frame @ frame, line), Frame()
            groups.append(group)
        group.links.append((file.links[line.child], frame))
        places[line.child] = group, frame
    return groups


class Builder:
    """Adds one file's bodies, or none of them."""

    def __init__(self, file: UrdfFile, decomposes: bool) -> None:
        self._file, self._decomposes = file, decomposes
        self._meshes: dict[tuple[Path, tuple[float, ...]], Mesh] = {}
        # A file that has only one kind of geometry uses it for both.
        links = file.links.values()
        self._seen: Literal["visuals", "collisions"] = (
            "visuals" if any(it.visuals for it in links) else "collisions"
        )
        self._solid: Literal["visuals", "collisions"] = (
            "collisions" if any(it.collisions for it in links) else "visuals"
        )

    def add(self, world: World, place: Frame, options: dict[str, Any]) -> Assembly:
        """`options` are those of `World.add_compound`."""
        file, groups = self._file, _groups_of(self._file)
        if not any(group.placed(self._seen) for group in groups):
            file.fail("has no link with any geometry")
        weightless = all(not link.mass for link, _ in groups[0].links)
        is_fixed = file.root == "world" or (weightless and file.links[file.root].mass == 0)
        options = {"motion": "static" if is_fixed else "dynamic", "name": file.name, **options}
        plans = [self._plan(group, options) for group in groups]
        if "mass" in options:
            _share_mass([plan for _, plan in plans], options["mass"])
        # Adding and then removing would use ids up, so whatever is refused is refused in a trial.
        trial = world._like(_core.World(world.dt))
        own = {name: value for name, value in options.items() if name != "mass"}
        trial.add_sphere(0.1, place.position, **own)
        try:
            self._build(trial, place, groups, plans, options)
        except ValueError as error:
            raise SceneFileError(f"{file.path}: {error}") from None
        root = self._build(world, place, groups, plans, options)
        if file.doubts:
            warnings.warn(f"{file.path}: {'; '.join(file.doubts)}", SceneWarning, stacklevel=3)
        return root

    def _build(
        self,
        world: World,
        place: Frame,
        groups: list[_Group],
        plans: list[tuple[list[Shape | Part], dict[str, Any]]],
        options: dict[str, Any],
    ) -> Assembly:
        bodies: list[Body] = []
        try:
            for group, (shapes, plan) in zip(groups, plans, strict=True):
                frame = place @ group.frame
                bodies.append(world.add_compound(shapes, frame.position, frame.rotation, **plan))
                if "color" in options:
                    bodies[-1].color = options["color"]
            root = bodies[0] = Assembly(world, bodies[0].id)
            self._join(root, groups, bodies)
        except BaseException:
            for body in reversed(bodies):
                world.remove(body)
            raise
        return root

    def _join(self, root: Assembly, groups: list[_Group], bodies: list[Body]) -> None:
        pairs = list(zip(groups, bodies, strict=True))
        root.links = {link.name: body for group, body in pairs for link, _ in group.links}
        # From the tips inwards, since a joint that cannot start at 0 takes what is beyond with it.
        joints = {
            line.name: root.world.add_joint(
                body,
                "prismatic" if line.kind == "prismatic" else "revolute",
                root.links[line.parent],
                axis=line.axis,
                limits=line.limits,
                friction=line.friction,
                damping=line.damping,
                handles=self._handles(group),
            )
            for group, body in reversed(pairs)
            if (line := group.joint)
        }
        root.joints = dict(reversed(joints.items()))

    def _handles(self, group: _Group) -> list[Floats]:
        found = [
            self._corners(dataclasses.replace(each, frame=frame @ each.frame)).mean(axis=0)
            for link, frame in group.links
            for each in link.visuals or link.collisions
            if _HANDLE.search(f"{link.name} {each.name}")
        ]
        return found[:2]

    def _plan(
        self, group: _Group, options: dict[str, Any]
    ) -> tuple[list[Shape | Part], dict[str, Any]]:
        plan = dict(options)
        if group.joint is not None:
            name = "/".join(filter(None, [options["name"], group.joint.child]))
            plan |= {"motion": "dynamic", "name": name, "category": ""}
        moves = plan["motion"] == "dynamic"
        seen, solid = group.placed(self._seen), group.placed(self._solid)
        shapes = [shape for each in seen for shape in self._looks(each)]
        shapes += [shape for each in solid for shape in self._solids(each, moves)]
        if not solid and (moves or not seen):  # the physics has nothing else to move
            shapes.append(Sphere(_THINNEST, visible=False, solid=moves))
        frictions = [link.friction for link, _ in group.links if link.friction is not None]
        if frictions:
            plan.setdefault("friction", float(np.clip(frictions[0], 0, 10)))
        plan["mass"], inertial = self._weigh(group, solid or seen, moves and not group.joint)
        plan.setdefault("inertial", inertial)
        return shapes, plan

    def _mesh(self, geometry: Geometry) -> Mesh:
        assert geometry.path is not None
        key = geometry.path, tuple(geometry.sizes)
        if key not in self._meshes:
            try:
                mesh = self._meshes[key] = Mesh.load(geometry.path, scale=geometry.sizes)
            except ValueError as error:
                raise SceneFileError(f"{self._file.path}: {error}") from None
            sizes = np.ptp(mesh.bounds, axis=0)
            doubt = reading.doubt_about(sizes.max(), LARGEST_THING, USUAL_THING)
            if doubt and sizes.min() > 0.02 * sizes.max():  # and so it is not the ground
                self._file.doubts.append(
                    f"{geometry.path.name} is {sizes.max():.4g} m across, {doubt}"
                )
        return self._meshes[key]

    def _looks(self, geometry: Geometry) -> list[Shape | Part]:
        color = geometry.color
        if geometry.path is None:
            return [_primitive(geometry, color=color, solid=False)]
        parts = [_placed(part, geometry.frame) for part in self._mesh(geometry)._looks]
        # As in ROS, a mesh's own colours come before the link's material.
        return [
            it if it.color is not None else dataclasses.replace(it, color=color) for it in parts
        ]

    def _solids(self, geometry: Geometry, moves: bool) -> list[Shape | Part]:
        if geometry.path is None:
            return [_primitive(geometry, visible=False)]
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", SceneWarning)  # about colours, which are not seen
            mesh = self._mesh(geometry)
        if moves:
            parts = mesh._hulls if self._decomposes else mesh._hulls_as_given
        else:
            parts = [dataclasses.replace(mesh._triangles, visible=False)]
        return [_placed(part, geometry.frame) for part in parts]

    def _corners(self, geometry: Geometry) -> Floats:
        """Of its box (8, 3), in its body's frame."""
        if geometry.path is not None:
            bounds = self._mesh(geometry).bounds
        else:
            sizes, radius = geometry.sizes, geometry.sizes[0]
            length = {"cylinder": sizes[-1] / 2, "capsule": sizes[-1] / 2 + radius}
            half = (
                sizes / 2
                if geometry.kind == "box"
                else (radius, radius, length.get(geometry.kind, radius))
            )
            bounds = np.outer([-1, 1], half)
        corners = np.array(list(itertools.product(*bounds.T)))
        return rotations.rotate(geometry.frame.rotation, corners) + geometry.frame.position

    def _weigh(
        self, group: _Group, geometries: list[Geometry], is_free: bool
    ) -> tuple[float, Inertial | None]:
        weighed = [
            (link.mass, frame @ link.centre, link.inertia)
            for link, frame in group.links
            if link.mass
        ]
        if not weighed and geometries:
            return 1.0, None
        if not weighed:
            return _MASS_OF_MARKER, (np.zeros(3), Frame().rotation, np.full(3, 1e-5))
        mass = sum(each for each, _, _ in weighed)
        centre = (
            sum((each * np.asarray(at.position) for each, at, _ in weighed), np.zeros(3)) / mass
        )
        tensor = np.zeros((3, 3))
        for each, at, own in weighed:
            axes, offset = rotations.to_matrix(at.rotation), at.position - centre
            tensor += axes @ own @ axes.T + each * _tensor_of(offset[None])
        moments = np.linalg.eigvalsh(tensor)
        if is_free:
            centre = self._within_reason(centre, group)
        offsets = np.concatenate(
            [self._corners(it) - centre for it in geometries] or [np.eye(3) / 20]
        )
        # Many files have a stand-in, such as 1 or 0, which no body of their size could have.
        is_too_large = bool(geometries) and moments[-1] > 2 * mass * (offsets**2).sum(axis=1).max()
        if moments[0] <= 1e-15 or is_too_large:
            tensor = mass * (_tensor_of(offsets) / 3 + 1e-9 * np.eye(3))
        moments, axes = np.linalg.eigh(tensor)
        turns = imported("scipy.spatial.transform", "add_urdf", "meshes").Rotation
        turn = turns.from_matrix(axes * np.sign(np.linalg.det(axes))).as_quat()
        return max(mass, 1e-5), (centre, turn, np.maximum(moments, 1e-14))

    def _within_reason(self, centre: Floats, group: _Group) -> Floats:
        """A free body whose mass is outside it would roll for ever, as a pendulum swings."""
        geometries = group.placed(self._seen) + group.placed(self._solid)
        corners = np.concatenate([self._corners(it) for it in geometries] or [centre[None]])
        low, high = corners.min(axis=0), corners.max(axis=0)
        if np.linalg.norm(centre - np.clip(centre, low, high)) <= 0.01 * np.linalg.norm(high - low):
            return centre
        self._file.doubts.append(
            f"the centre of mass of {self._file.root!r} is outside it, so its middle is used"
        )
        return np.asarray((low + high) / 2)


def _tensor_of(offsets: Floats) -> Floats:
    """The inertia of one kilogram that is shared among some points (N, 3)."""
    spread = offsets.T @ offsets / len(offsets)
    return np.asarray(np.trace(spread) * np.eye(3) - spread)


def _share_mass(plans: list[dict[str, Any]], total: float) -> None:
    factor = total / sum(plan["mass"] for plan in plans)
    for plan in plans:
        plan["mass"] *= factor
        if plan["inertial"] is not None:
            centre, axes, moments = plan["inertial"]
            plan["inertial"] = centre, axes, factor * np.asarray(moments)


def _placed(part: Part, frame: Frame) -> Part:
    whole = frame @ Frame(part.position, part.rotation)
    return dataclasses.replace(part, position=whole.position, rotation=whole.rotation)


def _primitive(geometry: Geometry, **look: Any) -> Shape:
    sizes = np.maximum(geometry.sizes, _THINNEST)
    look |= {"position": geometry.frame.position, "rotation": geometry.frame.rotation}
    if geometry.kind == "box":
        return Box(sizes, **look)
    if geometry.kind == "sphere":
        return Sphere(sizes[0], **look)
    if geometry.kind == "cylinder":
        return Cylinder(sizes[0], sizes[1], **look)
    return Capsule(sizes[0], sizes[1] + 2 * sizes[0], **look)
