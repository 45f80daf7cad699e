"""A benchmark scene in pybullet, set up to be as quick as its manual allows.

The chair is one rigid body that is given its velocity. Overlaps are the chair's contact list, and a
bounding-box query for the walker and for each part of the arms.
"""

import math
import tempfile
from pathlib import Path

import numpy as np
import pybullet
import room_stand_ins as stand_ins
from room_rollwalk import Script
from room_scene import DT, FAR, FOV, NEAR, Scene, Thing, View

import rollwalk as rw
from rollwalk.shapes import Shape

_GRAVITY = 9.81

# Each is a group and a mask, so that only the pairs that matter are ever tested.
_LOOSE, _CHAIR, _FLOOR, _FIXED, _RIDER = 1, 2, 4, 8, 16
_FILTERS = {
    "floor": (_FLOOR, _LOOSE),
    "fixed": (_FIXED, _LOOSE | _CHAIR),
    "loose": (_LOOSE, _LOOSE | _CHAIR | _FLOOR | _FIXED | _RIDER),
    "chair": (_CHAIR, _LOOSE | _FIXED),
    "rider": (_RIDER, _LOOSE),
}


class Pybullet:
    """Has the methods of `Rollwalk`."""

    name = "pybullet"

    def __init__(self, scene: Scene, script: Script) -> None:
        pybullet.connect(pybullet.DIRECT)
        pybullet.setGravity(0, 0, -_GRAVITY)
        pybullet.setPhysicsEngineParameter(
            fixedTimeStep=DT, numSolverIterations=10, collisionFilterMode=0
        )
        self._things = [_add(thing, _role_of(thing)) for thing in scene.things]
        self._people, placed = [], []
        for person in scene.people:
            self._people.append(
                _add(stand_ins.base_of(person), "chair" if person.wheels else "fixed")
            )
            placed += [] if person.wheels else [self._people[-1]]
        for person in scene.people:
            role = "rider" if person.wheels else "fixed"
            placed += [_add(part, role) for part in stand_ins.arms_of(person)]
        self._steps = _steps(scene, script, placed)
        self._projection = pybullet.computeProjectionMatrixFOV(math.degrees(FOV), 1, NEAR, FAR)

    def run(self, steps: slice = slice(None)) -> None:
        chair = self._people[0]
        for velocity, spin, placements in self._steps[steps]:
            pybullet.resetBaseVelocity(chair, velocity, spin)
            for body, position, rotation, _, _ in placements:
                pybullet.resetBasePositionAndOrientation(body, position, rotation)
            pybullet.stepSimulation()
            pybullet.getContactPoints(chair)
            for _, _, _, low, high in placements:
                pybullet.getOverlappingObjects(low, high)

    def things(self) -> np.ndarray:
        return np.array([pybullet.getBasePositionAndOrientation(body)[0] for body in self._things])

    def people(self) -> np.ndarray:
        found = [pybullet.getBasePositionAndOrientation(body)[0] for body in self._people]
        return np.array(found)[:, :2]

    def render(self, view: View, side: int) -> tuple[np.ndarray, ...]:
        matrix = pybullet.computeViewMatrix(view.eye, view.look_at, (0, 0, 1))
        return pybullet.getCameraImage(side, side, matrix, self._projection, shadow=0)[2:]

    def picture(self, view: View, side: int) -> tuple[np.ndarray, np.ndarray]:
        rgba, depth, _ = self.render(view, side)
        metres = stand_ins.metres_from_depth_buffer(np.reshape(depth, (side, side)), NEAR, FAR)
        return np.asarray(rgba, np.uint8).reshape(side, side, 4)[..., :3], metres

    def close(self) -> None:
        pybullet.disconnect()


def _role_of(thing: Thing) -> str:
    if thing.motion == "dynamic":
        return "loose"
    return "floor" if thing.category == "floor" else "fixed"


def _add(thing: Thing, role: str) -> int:
    """Goes through a URDF file, as pybullet's own arrays of shapes stop at 16."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "body.urdf")
        path.write_text(_urdf(thing))
        body = pybullet.loadURDF(
            str(path),
            thing.position,
            thing.rotation,
            useMaximalCoordinates=True,
            flags=pybullet.URDF_USE_IMPLICIT_CYLINDER,
        )
    pybullet.setCollisionFilterGroupMask(body, -1, *_FILTERS[role])
    # pybullet multiplies two bodies' friction, where rollwalk takes their geometric mean.
    pybullet.changeDynamics(body, -1, lateralFriction=math.sqrt(thing.friction))
    if role == "chair":
        upright = (1e9, 1e9, 5.0)
        pybullet.changeDynamics(
            body,
            -1,
            mass=thing.mass,
            localInertiaDiagonal=upright,
            linearDamping=0,
            angularDamping=0,
        )
        return int(body)
    pybullet.changeDynamics(body, -1, activationState=pybullet.ACTIVATION_STATE_ENABLE_SLEEPING)
    if thing.asleep or thing.motion != "dynamic":
        pybullet.changeDynamics(body, -1, activationState=pybullet.ACTIVATION_STATE_SLEEP)
    return int(body)


def _numbers(values) -> str:
    return " ".join(repr(float(value)) for value in values)


def _urdf(thing: Thing) -> str:
    mass = thing.mass if thing.motion == "dynamic" else 0
    # pybullet works the inertia out from the shapes.
    parts = [
        f'<inertial><mass value="{mass}"/>'
        '<inertia ixx="1" ixy="0" ixz="0" iyy="1" iyz="0" izz="1"/></inertial>'
    ]
    for index, shape in enumerate(thing.shapes):
        angles = pybullet.getEulerFromQuaternion(shape.rotation)
        form = (
            f'<origin xyz="{_numbers(shape.position)}" rpy="{_numbers(angles)}"/>'
            f"<geometry>{_geometry(shape)}</geometry>"
        )
        color = _numbers(thing.color if shape.color is None else shape.color)
        if shape.solid:
            parts.append(f"<collision>{form}</collision>")
        if shape.visible:
            paint = f'<material name="{index}"><color rgba="{color} 1"/></material>'
            parts.append(f"<visual>{form}{paint}</visual>")
    # The reader breaks long lines.
    return "\n".join(['<robot name="body"><link name="base">', *parts, "</link></robot>"])


def _geometry(shape: Shape) -> str:
    match shape:
        case rw.Box():
            return f'<box size="{_numbers(shape.size)}"/>'
        case rw.Sphere():
            return f'<sphere radius="{shape.radius}"/>'
        case rw.Cylinder():
            return f'<cylinder radius="{shape.radius}" length="{shape.height}"/>'
    return f'<capsule radius="{shape.radius}" length="{shape.height - 2 * shape.radius}"/>'


def _steps(scene: Scene, script: Script, placed: list[int]) -> list[tuple]:
    """For each step, the chair's velocities, and each placed body's pose and box of overlap."""
    poses = stand_ins.placed_poses(scene, script)
    walkers = sum(not person.wheels for person in scene.people)
    low, high = poses[..., :3] - 0.15, poses[..., :3] + 0.15
    low[:, :walkers] += (-0.07, -0.07, 0.16)
    high[:, :walkers] += (0.07, 0.07, 1.6)
    columns = [column.tolist() for column in (poses[..., :3], poses[..., 3:], low, high)]
    # The chair is filtered from the floor, which is cheaper than sliding on it, so it is given
    # back what gravity takes in a step.
    return [
        ((x, y, _GRAVITY * DT), (0, 0, turn), list(zip(placed, *placement, strict=True)))
        for (x, y, turn), *placement in zip(
            stand_ins.chair_velocities(script).tolist(), *columns, strict=True
        )
    ]
