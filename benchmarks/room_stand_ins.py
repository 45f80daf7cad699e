"""What the peers have in place of a replicant: one rigid body, and six capsules for its arms.

So they are spared the wheels, the gait and the IK. The arms are put where rollwalk's were.
"""

import math
from dataclasses import replace

import numpy as np
from room_rollwalk import Script
from room_scene import DT, Person, Scene, Thing, Triple

import rollwalk as rw
from rollwalk import rotations
from rollwalk.shapes import Shape

# Radius and length of the upper arm, the lower arm and the hand.
ARM_SIZES = [(0.043, 0.29), (0.034, 0.25), (0.035, 0.06)]
_ALONG_X = tuple(rotations.from_axis_angle((0, 1, 0), math.pi / 2))
_ALONG_Y = tuple(rotations.from_axis_angle((1, 0, 0), math.pi / 2))
_SKIN, _TROUSERS, _DARK = (0.84, 0.64, 0.5), (0.24, 0.31, 0.44), (0.2, 0.21, 0.24)
_RIDER_SHIRT, _WALKER_SHIRT = (0.13, 0.55, 0.55), (0.9, 0.6, 0.16)


def _limb(radius: float, length: float, position: Triple, color: Triple, **options) -> Shape:
    return rw.Capsule(radius, length + 2 * radius, position=position, color=color, **options)


def _chair() -> list[Shape]:
    shapes = [
        rw.Box((0.52, 0.45, 0.28), position=(0.18, 0, 0.34), color=_DARK),
        rw.Box((0.04, 0.45, 0.4), position=(-0.07, 0, 0.68), color=_DARK),
        rw.Box((0.26, 0.33, 0.02), position=(0.61, 0, 0.07), color=_DARK),
        _limb(0.15, 0.35, (0.06, 0, 0.82), _RIDER_SHIRT),
        _limb(0.095, 0.035, (0.07, 0, 1.28), _SKIN),
    ]
    for side in (1, -1):
        shapes += [
            rw.Cylinder(
                0.3, 0.06, position=(0, 0.295 * side, 0.32), rotation=_ALONG_Y, color=_DARK
            ),
            rw.Sphere(0.065, position=(0.48, 0.225 * side, 0.085), color=_DARK),
            _limb(0.07, 0.39, (0.26, 0.09 * side, 0.56), _TROUSERS, rotation=_ALONG_X),
            _limb(0.05, 0.39, (0.5, 0.09 * side, 0.36), _TROUSERS),
        ]
    return shapes


def _walker() -> list[Shape]:
    """One capsule collides, and four others are seen."""
    seen = [
        _limb(0.15, 0.35, (0, 0, 1.17), _WALKER_SHIRT),
        _limb(0.095, 0.035, (0.01, 0, 1.63), _SKIN),
        *(_limb(0.065, 0.8, (0, y, 0.47), _TROUSERS) for y in (0.09, -0.09)),
    ]
    column = rw.Capsule(0.22, 1.74, position=(0, 0, 0.88), visible=False)
    return [column, *(replace(shape, solid=False) for shape in seen)]


def base_of(person: Person) -> Thing:
    """A chair is dynamic, and is given its velocity. A walker is put in its place."""
    place = person.position, rotations.from_heading(person.heading)
    if person.wheels:
        return Thing(_chair(), *place, mass=90.0, friction=0.15)
    return Thing(_walker(), *place, mass=70.0, motion="kinematic")


def arms_of(person: Person) -> list[Thing]:
    """Capsules about their own centres, in the order of `ARM_PARTS`."""
    colors = [_RIDER_SHIRT if person.wheels else _WALKER_SHIRT, _SKIN, _SKIN]
    return [
        Thing([_limb(radius, length, (0, 0, 0), color)], (0, 0, -1), motion="kinematic")
        for (radius, length), color in zip(ARM_SIZES * 2, colors * 2, strict=True)
    ]


def chair_velocities(script: Script) -> np.ndarray:
    """The rates of x, y and heading (steps, 3) of the chair, which is a scene's first person."""
    return np.diff(script.bases[:, 0], axis=0) / DT


def placed_poses(scene: Scene, script: Script) -> np.ndarray:
    """The poses (steps, bodies, 7) of the walkers, and then of everyone's arms."""
    walks = [not person.wheels for person in scene.people]
    arms = _arm_poses(script.arms).reshape(len(script.arms), -1, 7)
    return np.concatenate([_base_poses(script.bases[1:, walks]), arms], axis=1)


def _arm_poses(joints: np.ndarray) -> np.ndarray:
    """The capsules' poses, from those of rollwalk's joints. Both are (steps, people, 6, 7)."""
    x, y, z, w = np.moveaxis(joints[..., 3:], -1, 0)
    # An arm lies along its joint's Y, and a capsule along its own Z.
    along = np.stack([2 * (x * y - w * z), 1 - 2 * (x * x + z * z), 2 * (y * z + w * x)], axis=-1)
    reach = np.array([side * length / 2 for side in (1, -1) for _, length in ARM_SIZES])
    turned = np.stack([x + w, y + z, z - y, w - x], axis=-1) / math.sqrt(2)
    return np.concatenate([joints[..., :3] + along * reach[:, None], turned], axis=-1)


def _base_poses(bases: np.ndarray) -> np.ndarray:
    """Poses (..., 7) from x, y and heading (..., 3)."""
    poses = np.zeros((*bases.shape[:-1], 7))
    poses[..., :2] = bases[..., :2]
    poses[..., 5], poses[..., 6] = np.sin(bases[..., 2] / 2), np.cos(bases[..., 2] / 2)
    return poses


def metres_from_depth_buffer(buffer: np.ndarray, near: float, far: float) -> np.ndarray:
    """Undoes OpenGL's projection, in which 0 is the near plane and 1 the far one."""
    return near * far / (far - buffer.astype(float) * (far - near))
