"""The benchmark room in pybullet, set up to be as quick as its manual allows.

It has maximal coordinates and sleeping. It is spared the wheel model and the IK: the chair is one
rigid body that is given its velocity, and the arms are put where rollwalk's were. Its overlaps are
the chair's contact list and a bounding-box query for each of the six parts of the arms.
"""

import math
from collections.abc import Sequence

import numpy as np
import pybullet
from room_scene import DT, EYE, FOV, LOOK_AT, SPEED, START, TURN_RATE, Block

# Radius and length of the upper arm, the lower arm and the hand.
_ARM_PARTS = [(0.043, 0.29), (0.034, 0.25), (0.035, 0.06)]
_ALONG_X, _ALONG_Y = (0, 0.7071, 0, 0.7071), (0.7071, 0, 0, 0.7071)
_UPRIGHT = (0, 0, 0, 1)
_CENTRE_OF_MASS = np.array([0.14, 0.0, 0.3])
_BOX, _CAPSULE, _CYLINDER = pybullet.GEOM_BOX, pybullet.GEOM_CAPSULE, pybullet.GEOM_CYLINDER

# Kind, half extents, radius, length, position and rotation.
_CHAIR = [
    (_BOX, (0.26, 0.225, 0.14), 0, 0, (0.18, 0, 0.34), _UPRIGHT),
    (_BOX, (0.02, 0.225, 0.2), 0, 0, (-0.07, 0, 0.68), _UPRIGHT),
    (_BOX, (0.13, 0.165, 0.04), 0, 0, (0.61, 0, 0.04), _UPRIGHT),
    (_CAPSULE, (0, 0, 0), 0.15, 0.35, (0.06, 0, 0.82), _UPRIGHT),
    (_CAPSULE, (0, 0, 0), 0.095, 0.035, (0.07, 0, 1.28), _UPRIGHT),
    *((_CYLINDER, (0, 0, 0), 0.3, 0.06, (0, y, 0.3), _ALONG_Y) for y in (-0.295, 0.295)),
    *((_CAPSULE, (0, 0, 0), 0.07, 0.39, (0.26, y, 0.56), _ALONG_X) for y in (-0.09, 0.09)),
    *((_CAPSULE, (0, 0, 0), 0.05, 0.39, (0.5, y, 0.36), _UPRIGHT) for y in (-0.09, 0.09)),
]


class PybulletRoom:
    """`arm_poses` (steps, 6, 7) are the joints of rollwalk's arms, in the world."""

    def __init__(self, blocks: Sequence[Block], arm_poses: np.ndarray) -> None:
        pybullet.connect(pybullet.DIRECT)
        pybullet.setGravity(0, 0, -9.81)
        pybullet.setTimeStep(DT)
        for block in blocks:
            _add_block(block)
        self._chair = _add_chair()
        self._arms = [_add_arm_part(*part, side) for side in (1, -1) for part in _ARM_PARTS]
        for part in self._arms:
            pybullet.setCollisionFilterPair(self._chair, part, -1, -1, False)
        self._script = [
            (_chair_velocity(step), [_placement(pose) for pose in poses])
            for step, poses in enumerate(arm_poses)
        ]
        self._view = pybullet.computeViewMatrix(EYE, LOOK_AT, (0, 0, 1))
        self._projection = pybullet.computeProjectionMatrixFOV(math.degrees(FOV), 1, 0.02, 100)

    def run(self) -> None:
        """Take all the steps."""
        for velocity, placements in self._script:
            pybullet.resetBaseVelocity(self._chair, velocity, (0, 0, TURN_RATE))
            for part, (position, rotation, _, _) in zip(self._arms, placements, strict=True):
                pybullet.resetBasePositionAndOrientation(part, position, rotation)
            pybullet.stepSimulation()
            pybullet.getContactPoints(self._chair)
            for _, _, low, high in placements:
                pybullet.getOverlappingObjects(low, high)

    def render(self, side: int) -> np.ndarray:
        """Draw colour, depth and ids, and return the colour."""
        image = pybullet.getCameraImage(side, side, self._view, self._projection, shadow=0)
        return np.asarray(image[2], dtype=np.uint8).reshape(side, side, 4)[..., :3]

    def close(self) -> None:
        pybullet.disconnect()


def _add_block(block: Block) -> None:
    half = [side / 2 for side in block.size]
    body = pybullet.createMultiBody(
        block.mass,
        pybullet.createCollisionShape(_BOX, halfExtents=half),
        pybullet.createVisualShape(_BOX, halfExtents=half, rgbaColor=(*block.color, 1)),
        block.position,
        useMaximalCoordinates=True,
    )
    # pybullet multiplies two bodies' friction, where rollwalk takes their geometric mean.
    pybullet.changeDynamics(body, -1, lateralFriction=math.sqrt(0.6))
    pybullet.changeDynamics(body, -1, activationState=pybullet.ACTIVATION_STATE_ENABLE_SLEEPING)


def _add_chair() -> int:
    # pybullet crashes if these are tuples.
    kinds, halves, radii, lengths, positions, rotations = map(list, zip(*_CHAIR, strict=True))
    sizes = {"shapeTypes": kinds, "halfExtents": halves, "radii": radii, "lengths": lengths}
    positions = (positions - _CENTRE_OF_MASS).tolist()
    chair = pybullet.createMultiBody(
        90,
        pybullet.createCollisionShapeArray(
            **sizes, collisionFramePositions=positions, collisionFrameOrientations=rotations
        ),
        pybullet.createVisualShapeArray(
            **sizes, visualFramePositions=positions, visualFrameOrientations=rotations
        ),
        START + _CENTRE_OF_MASS,
        useMaximalCoordinates=True,
    )
    pybullet.changeDynamics(chair, -1, lateralFriction=0, linearDamping=0, angularDamping=0)
    return int(chair)


def _add_arm_part(radius: float, length: float, side: int) -> int:
    centre = (0, side * length / 2, 0)
    return int(
        pybullet.createMultiBody(
            0,
            pybullet.createCollisionShape(
                _CAPSULE,
                radius=radius,
                height=length,
                collisionFramePosition=centre,
                collisionFrameOrientation=_ALONG_Y,
            ),
            pybullet.createVisualShape(
                _CAPSULE,
                radius=radius,
                length=length,
                visualFramePosition=centre,
                visualFrameOrientation=_ALONG_Y,
            ),
            useMaximalCoordinates=True,
        )
    )


def _chair_velocity(step: int) -> tuple[float, float, float]:
    heading, sideways = TURN_RATE * DT * step, TURN_RATE * _CENTRE_OF_MASS[0]
    cosine, sine = math.cos(heading), math.sin(heading)
    return SPEED * cosine - sideways * sine, SPEED * sine + sideways * cosine, 0.0


def _placement(pose: np.ndarray) -> tuple[list[float], ...]:
    """A position, a rotation, and the corners of a box to look for overlaps in."""
    return (
        pose[:3].tolist(),
        pose[3:].tolist(),
        (pose[:3] - 0.15).tolist(),
        (pose[:3] + 0.15).tolist(),
    )
