"""MuJoCo with jointed arms, so that it too solves their IK and finds all that they touch.

Each wrist is tied to a mocap body, which is how MuJoCo's manual moves an end effector. It still
has no wheels, spine or gait.
"""

import numpy as np
import room_stand_ins as stand_ins
from room_mujoco import Mujoco, add_base, add_shapes, mujoco
from room_rollwalk import Script
from room_scene import DT, Scene, Thing

from rollwalk import rotations

_SHOULDERS, _WRISTS = [0, 3], [2, 5]
_DOWN, _FORWARD = np.array([0.0, 0.0, -1.0]), np.array([1.0, 0.0, 0.0])


class MujocoWithArms(Mujoco):
    """Each step sets the bases' velocities and the wrists' targets."""

    name = "MuJoCo with IK"

    def __init__(self, scene: Scene, script: Script) -> None:
        super().__init__(scene, script)
        self._model.opt.disableflags = 0
        roots = [self._model.body(f"person {index}") for index in range(len(scene.people))]
        self._base_dofs = np.array([root.dofadr + np.arange(3) for root in roots])
        for root, base in zip(roots, script.bases[0], strict=True):
            self._data.qpos[self._model.jnt_qposadr[root.jntadr] + np.arange(3)] = base

    def run(self, steps: slice = slice(None)) -> None:
        model, data, step = self._model, self._data, mujoco.mj_step
        velocities, dofs, targets = data.qvel, self._base_dofs, data.mocap_pos
        for velocity, wrists in self._steps[steps]:
            velocities[dofs], targets[...] = velocity, wrists
            step(model, data)
            _ = data.contact.geom

    def _add_people(self, spec: mujoco.MjSpec, scene: Scene, script: Script) -> None:
        for index, person in enumerate(scene.people):
            base = add_base(spec, index, person, mocap=False)
            parts = stand_ins.arms_of(person)
            # Where the shoulders come to be once the hands are out.
            step = min(50, len(script.arms) - 1)
            x, y, heading = script.bases[step + 1, index]
            offsets = script.arms[step, index, _SHOULDERS, :3] - (x, y, 0)
            for first, shoulder in zip(_SHOULDERS, offsets, strict=True):
                place = rotations.rotate(rotations.from_heading(-heading), shoulder)
                _add_arm(spec, base, place, parts[first : first + 3], f"{index} {first}")

    def _plan(self, scene: Scene, script: Script) -> list[tuple[np.ndarray, ...]]:
        wrists = script.arms[:, :, _WRISTS, :3].reshape(len(script.arms), -1, 3).copy()
        return list(zip(np.diff(script.bases, axis=0) / DT, wrists, strict=True))


def _add_arm(
    spec: mujoco.MjSpec, base: mujoco.MjsBody, shoulder: np.ndarray, parts: list[Thing], name: str
) -> None:
    """A ball and a hinge, with weak springs that keep the elbow down."""
    upper_length, lower_length, hand_length = (length for _, length in stand_ins.ARM_SIZES)
    spring = {"stiffness": 2.0, "damping": 0.5}
    upper = base.add_body(pos=shoulder)
    upper.add_joint(type=mujoco.mjtJoint.mjJNT_BALL, **spring)
    lower = upper.add_body(pos=_DOWN * (upper_length + 0.02))
    lower.add_joint(type=mujoco.mjtJoint.mjJNT_HINGE, axis=(0, 1, 0), **spring)
    centres = [
        (upper, _DOWN, upper_length / 2),
        (lower, _FORWARD, lower_length / 2),
        (lower, _FORWARD, lower_length + hand_length / 2),
    ]
    for part, (body, axis, distance) in zip(parts, centres, strict=True):
        frame = body.add_frame(pos=axis * distance, zaxis=axis)
        for geom in add_shapes(body, part, "arm", frame):
            # Touches, to within 1 cm, are reported but exert no force, which spares the solver.
            geom.margin, geom.gap = -1.0, 1.01
    lower.add_site(name=f"wrist {name}", pos=_FORWARD * lower_length)
    spec.worldbody.add_body(mocap=True).add_site(name=f"target {name}")
    spec.add_equality(
        type=mujoco.mjtEq.mjEQ_CONNECT,
        objtype=mujoco.mjtObj.mjOBJ_SITE,
        name1=f"wrist {name}",
        name2=f"target {name}",
    )
