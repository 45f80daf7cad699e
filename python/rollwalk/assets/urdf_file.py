"""Reads a URDF file into links and joints, and says what is wrong with one that it cannot."""

from __future__ import annotations

import math
import os
import re
import reprlib
import urllib.parse
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import numpy as np

from rollwalk import _files, rotations
from rollwalk._types import IDENTITY, ORIGIN, Floats, Vector
from rollwalk.assets.mesh_files import find_file
from rollwalk.errors import SceneFileError

MOST_BYTES = 16 * 2**20
MOST_LINKS = 1000
_LARGEST = 1e40  # so that no product of a few numbers overflows

_KINDS = ("fixed", "revolute", "continuous", "prismatic")


@dataclass(frozen=True, eq=False)
class Frame:
    """A position (3,) and a rotation (4,)."""

    position: Vector = ORIGIN
    rotation: Vector = IDENTITY

    def __matmul__(self, child: Frame) -> Frame:
        return Frame(
            rotations.rotate(self.rotation, child.position) + self.position,
            rotations.multiply(self.rotation, child.rotation),
        )


@dataclass(frozen=True, eq=False)
class Geometry:
    """A "box" has three sizes, a "mesh" three scales, and the rest a radius and any length."""

    name: str
    frame: Frame
    kind: str
    sizes: Floats
    path: Path | None = None
    color: Floats | None = None


@dataclass(frozen=True, eq=False)
class Link:
    """`inertia` (3, 3) is about `centre`, in its axes. `mass` is None if the file gives none."""

    name: str
    visuals: list[Geometry]
    collisions: list[Geometry]
    mass: float | None
    centre: Frame
    inertia: Floats
    friction: float | None


@dataclass(frozen=True, eq=False)
class JointLine:
    """`frame` is the child's in the parent's, and `axis` is in the child's."""

    name: str
    kind: str
    parent: str
    child: str
    frame: Frame
    axis: Floats
    limits: tuple[float, float] | None
    friction: float
    damping: float


class UrdfFile:
    """Its lengths are multiplied by `scale` as they are read.

    Attributes:
        joints: Each after the one that leads to its parent.
        doubts: What was left out or guessed.
    """

    def __init__(self, path: Path, scale: float, packages: Mapping[str, _files.FilePath]) -> None:
        self.path, self._scale, self._packages = path, scale, packages
        self.doubts: list[str] = []
        self._where = "the file"
        robot = self._parse()
        self.name = robot.get("name", "")
        self._colors = {
            material.get("name"): color
            for material in robot.iter("material")
            if (color := self._color(material)) is not None
        }
        elements = robot.findall("link")
        if not 1 <= len(elements) <= MOST_LINKS:
            self.fail(f"has {len(elements):,} links, and must have from 1 to {MOST_LINKS:,}")
        self.links: dict[str, Link] = {}
        for link in map(self._link, elements):
            if self.links.setdefault(link.name, link) is not link:
                self.fail("is there twice")
        self.root, self.joints = self._tree([self._joint(it) for it in robot.findall("joint")])

    def fail(self, problem: str) -> NoReturn:
        """Raises an error about what is being read."""
        raise SceneFileError(f"{self.path}: {self._where} {problem}") from None

    def _parse(self) -> Element:
        data = _files.read_bytes(self.path, "HTML or XML", MOST_BYTES, self.fail)
        text = _files.decoded(data).strip("\0\x1a \t\r\n")
        if not text:
            self.fail("is empty")
        if re.search(r"<xacro:|\$[{(]", re.sub(r"(?s)<!--.*?(-->|$)", "", text)):
            self.fail("has xacro macros; run xacro on it first")
        try:
            robot = ElementTree.fromstring(text)
        except ElementTree.ParseError as error:
            self.fail(f"is damaged, or is not URDF ({error})")
        for element in robot.iter():
            element.tag = element.tag.rpartition("}")[2]
        if robot.tag != "robot":
            self.fail(f"is not URDF: it holds <{robot.tag}>, and not <robot>")
        return robot

    def _numbers(
        self, element: Element | None, name: str, count: int, default: float | Vector | None = None
    ) -> Floats:
        text = None if element is None else element.get(name)
        if element is None or text is None:
            if default is None:
                self.fail(
                    f"has no {name}" + ("" if element is None else f" in its <{element.tag}>")
                )
            return np.full(count, default, float)
        try:
            values = np.array([float(word.rstrip(",")) for word in text.split()])
        except ValueError:
            values = np.zeros(0)
        if len(values) == 1 and name == "scale":
            values = np.repeat(values, count)
        # Exporters write the largest number that there is for a joint with no limit.
        most = math.inf if name in ("lower", "upper") else _LARGEST
        if len(values) != count or not (np.abs(values) < most).all():
            wanted = "a number" if count == 1 else f"{count} numbers"
            self.fail(f"must have {wanted} as {name} in <{element.tag}>, not {reprlib.repr(text)}")
        return values

    def _number(self, element: Element | None, name: str, default: float | None = None) -> float:
        return float(self._numbers(element, name, 1, default)[0])

    def _frame(self, parent: Element | None) -> Frame:
        origin = None if parent is None else parent.find("origin")
        rotation: Vector = IDENTITY
        for axis, angle in zip(np.eye(3), self._numbers(origin, "rpy", 3, 0.0), strict=True):
            rotation = rotations.multiply(rotations.from_axis_angle(axis, angle), rotation)
        return Frame(self._scale * self._numbers(origin, "xyz", 3, 0.0), rotation)

    def _color(self, material: Element) -> Floats | None:
        color = material.find("color")
        return None if color is None else np.clip(self._numbers(color, "rgba", 4, 1.0)[:3], 0, 1)

    def _link(self, element: Element) -> Link:
        name = element.get("name", "")
        self._where = f"link {name!r}"
        inertial = element.find("inertial")
        mass = None if inertial is None else self._number(inertial.find("mass"), "value", 0.0)
        if mass is not None and mass < 0:
            self.fail(f"has a mass of {mass:g}")
        tensor = element.find("inertial/inertia")
        inertia = [
            [self._number(tensor, f"i{min(a, b)}{max(a, b)}", 0.0) for a in "xyz"] for b in "xyz"
        ]
        friction = element.find("contact/lateral_friction")
        return Link(
            name,
            [shape for it in element.findall("visual") if (shape := self._geometry(it))],
            [shape for it in element.findall("collision") if (shape := self._geometry(it))],
            mass,
            self._frame(inertial),
            self._scale**2 * np.array(inertia),
            None if friction is None else self._number(friction, "value"),
        )

    def _geometry(self, element: Element) -> Geometry | None:
        shape = element.find("geometry/*")
        if shape is None:
            self.fail(f"has a <{element.tag}> with no geometry")
        path = self._mesh_path(shape.get("filename", "")) if shape.tag == "mesh" else None
        if shape.tag in ("box", "mesh"):
            is_box = shape.tag == "box"
            sizes = self._numbers(shape, "size" if is_box else "scale", 3, None if is_box else 1.0)
        elif shape.tag in ("sphere", "cylinder", "capsule"):
            names = ["radius"] if shape.tag == "sphere" else ["radius", "length"]
            sizes = np.array([self._number(shape, name) for name in names])
        else:
            self.fail(f"has a <{shape.tag}>, and not a box, sphere, cylinder, capsule or mesh")
        if path is None and (sizes < 0).any():
            self.fail(f"has a <{shape.tag}> with a negative size")
        if not sizes.any():
            return None  # it only marks a frame
        material = element.find("material")
        color = None if material is None else self._color(material)
        if material is not None and color is None:
            color = self._colors.get(material.get("name"))
        frame = self._frame(element)
        return Geometry(element.get("name", ""), frame, shape.tag, self._scale * sizes, path, color)

    def _mesh_path(self, name: str) -> Path:
        scheme, _, rest = name.rpartition("://")
        here = self.path.absolute().parent
        places = [(here, rest)]
        if scheme in ("package", "model"):
            package, _, inside = rest.partition("/")
            search = os.environ.get("ROS_PACKAGE_PATH", "").split(os.pathsep)
            above = [here, *here.parents]
            places = [(Path(self._packages[package]), inside)] if package in self._packages else []
            places += [(folder, rest) for folder in above + [Path(it) for it in search if it]]
            places += [(folder, inside) for folder in above[:3]]  # it may have been renamed
        elif scheme not in ("", "file"):
            self.fail(f"names the mesh {name!r}, but only files on this computer are read")
        exact = (folder / urllib.parse.unquote(it) for folder, it in places)
        found = next(filter(os.path.isfile, exact), None) or find_file(here, rest)
        if found is None:
            advice = "; give its package's folder in `packages`" if scheme == "package" else ""
            self.fail(f"names the mesh {name!r}, which is missing{advice}")
        return found

    def _joint(self, element: Element) -> JointLine:
        name, kind = element.get("name", ""), element.get("type", "")
        self._where = f"joint {name!r}"
        if kind not in _KINDS:
            self.fail(
                f"is of the unsupported type {kind!r}; those supported are {', '.join(_KINDS)}"
            )
        ends = [
            str(getattr(element.find(end), "attrib", {}).get("link")) for end in ("parent", "child")
        ]
        for end in ends:
            if end not in self.links:
                self.fail(f"joins the link {end!r}, which the file does not have")
        if element.find("mimic") is not None:
            self.doubts.append(f"joint {name!r} moves by itself, as <mimic> is not supported")
        axis = self._numbers(element.find("axis"), "xyz", 3, (1.0, 0.0, 0.0))
        if kind != "fixed" and not axis.any():
            self.fail("has an axis of no length")
        dynamics = element.find("dynamics")
        friction, damping = (
            max(self._number(dynamics, it, 0.0), 0) for it in ("friction", "damping")
        )
        limits = self._limits(element.find("limit"), kind)
        return JointLine(
            name, kind, ends[0], ends[1], self._frame(element), axis, limits, friction, damping
        )

    def _limits(self, limit: Element | None, kind: str) -> tuple[float, float] | None:
        if limit is None or kind not in ("revolute", "prismatic"):
            return None
        unit = self._scale if kind == "prismatic" else 1.0
        low, high = (unit * self._number(limit, end, 0.0) for end in ("lower", "upper"))
        is_free = low > high or (kind == "revolute" and max(-low, high) > 4 * math.pi)
        return None if is_free else (low, high)

    def _tree(self, lines: list[JointLine]) -> tuple[str, list[JointLine]]:
        self._where = "the file"
        children: set[str] = set()
        for line in lines:
            if line.child in children:
                self.fail(f"has two joints that lead to the link {line.child!r}")
            children.add(line.child)
        reached = [name for name in self.links if name not in children]
        if len(reached) != 1:
            self.fail(f"must have one link that no joint leads to, not {reprlib.repr(reached)}")
        ordered: list[JointLine] = []
        for name in reached:  # it grows
            below = [line for line in lines if line.parent == name]
            ordered += below
            reached += [line.child for line in below]
        if len(ordered) < len(lines):
            self.fail("has joints that form a loop")
        return reached[0], ordered
