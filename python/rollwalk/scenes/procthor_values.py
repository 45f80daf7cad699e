"""ProcTHOR's values, converted from Unity's axes: left-handed, Y up, in degrees."""

import math

import numpy as np
from numpy.typing import NDArray

from rollwalk.rotations import from_axis_angle, from_heading, multiply
from rollwalk.scenes.json_file import Node
from rollwalk.scenes.materials import Color
from rollwalk.scenes.sketch import Vector

_FARTHEST = 1000.0
_MOST_DEGREES = 36_000.0


def read_position(node: Node) -> Vector:
    """Returns a point in metres, with Z up."""
    x, y, z = (node[axis].number(-_FARTHEST, _FARTHEST) for axis in "xyz")
    return (x, z, y)


def read_heading(node: Node) -> float:
    """Returns the heading of a rotation, in radians."""
    return math.remainder(math.pi / 2 - _angle(node, "y"), math.tau)


def read_rotation(node: Node) -> NDArray[np.float64]:
    """Returns Unity's Euler angles (roll, then pitch, then yaw) as a quaternion."""
    rotation = from_heading(read_heading(node))
    for axis, angle in (((0, 1, 0), _angle(node, "x")), ((-1, 0, 0), _angle(node, "z"))):
        if angle:
            rotation = multiply(rotation, from_axis_angle(axis, angle))
    return rotation


def _angle(node: Node, axis: str) -> float:
    degrees = node[axis].number(-_MOST_DEGREES, _MOST_DEGREES)
    return math.radians(math.remainder(degrees, 360))


def read_material(node: Node | None) -> tuple[str, Color | None]:
    """Returns a material's name, and its colour if it states one."""
    if node is None:
        return "", None
    if isinstance(node.value, str):
        return node.text(), None
    name, color = node.get("name"), node.get("color")
    text = name.text() if name else ""
    if color is None:
        return text, None
    red, green, blue = (color[channel].number(0, 1) for channel in "rgb")
    return text, (red, green, blue)
