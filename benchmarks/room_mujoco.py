"""A benchmark scene in MuJoCo, set up to be as quick as its manual allows.

The chair slides and turns on three joints and is given its velocity. The walker and the arms are
mocap bodies, which MuJoCo tests against what can move but not against walls or fixed furniture.
"""

import math
import os

# Mesa's llvmpipe, with no display and on the calling thread. Both are read on import.
os.environ.update(MUJOCO_GL="egl", LIBGL_ALWAYS_SOFTWARE="1", LP_NUM_THREADS="0")
os.environ.update(EGL_PLATFORM="surfaceless")

import mujoco
import numpy as np
import room_stand_ins as stand_ins
from room_rollwalk import Script
from room_scene import DT, FAR, FOV, NEAR, Person, Scene, Thing, View

import rollwalk as rw
from rollwalk import rotations
from rollwalk.shapes import Shape

_LARGEST_SIDE = 512
_HIDDEN_GROUP = 3
_SCALAR_FIRST = [3, 0, 1, 2]

# Each is a contype and a conaffinity, so that only the pairs that matter are ever tested.
_LOOSE, _BASE, _ARM = 1, 2, 4
_FILTERS = {
    "floor": (0, _LOOSE),
    "fixed": (0, _LOOSE | _BASE | _ARM),
    "loose": (_LOOSE, _LOOSE),
    "base": (_BASE, _LOOSE | _BASE),
    "arm": (_ARM, _LOOSE),
    "rider": (0, _LOOSE),
    "walker": (0, _LOOSE | _BASE),
}


class Mujoco:
    """Has the methods of `Rollwalk`."""

    name = "MuJoCo"

    def __init__(self, scene: Scene, script: Script) -> None:
        self._scene = scene
        spec = _new_spec()
        # The chair comes first, which spares the solver's factorisation some fill-in.
        self._add_people(spec, scene, script)
        for index, thing in enumerate(scene.things):
            _add_thing(spec, thing, f"thing {index}")
        for view in scene.views:
            _add_camera(spec, view)
        self._model = spec.compile()
        self._data = mujoco.MjData(self._model)
        self._data.qpos[:3] = script.bases[0, 0]
        self._steps = self._plan(scene, script)
        self._painter: _Painter | None = None

    def run(self, steps: slice = slice(None)) -> None:
        model, data, step = self._model, self._data, mujoco.mj_step
        chair, positions, rotations = data.qvel[:3], data.mocap_pos, data.mocap_quat
        for velocity, position, rotation in self._steps[steps]:
            chair[...], positions[...], rotations[...] = velocity, position, rotation
            step(model, data)
            _ = data.contact.geom

    def things(self) -> np.ndarray:
        mujoco.mj_kinematics(self._model, self._data)
        return np.array(
            [
                self._data.body(f"thing {index}").xpos
                if thing.motion == "dynamic"
                else thing.position
                for index, thing in enumerate(self._scene.things)
            ]
        )

    def people(self) -> np.ndarray:
        names = (f"person {index}" for index in range(len(self._scene.people)))
        return np.array([self._data.body(name).xpos[:2] for name in names])

    def render(self, view: View, side: int) -> tuple[np.ndarray, ...]:
        self._painter = self._painter or _Painter(self._model)
        return self._painter.paint(self._data, self._scene.views.index(view), side)

    def picture(self, view: View, side: int) -> tuple[np.ndarray, np.ndarray]:
        rgb, depth, _ = self.render(view, side)
        return rgb[::-1], stand_ins.metres_from_depth_buffer(depth[::-1], NEAR, FAR)

    def close(self) -> None:
        if self._painter:
            self._painter.close()

    def _add_people(self, spec: mujoco.MjSpec, scene: Scene, script: Script) -> None:
        for index, person in enumerate(scene.people):
            add_base(spec, index, person, mocap=not person.wheels)
        for person in scene.people:
            for part in stand_ins.arms_of(person):
                body = spec.worldbody.add_body(mocap=True, pos=part.position)
                add_shapes(body, part, "rider" if person.wheels else "walker")

    def _plan(self, scene: Scene, script: Script) -> list[tuple[np.ndarray, ...]]:
        """For each step, the chair's velocity and the mocap bodies' positions and rotations."""
        poses = stand_ins.placed_poses(scene, script)
        positions = np.ascontiguousarray(poses[..., :3])
        turns = np.ascontiguousarray(poses[..., 3:][..., _SCALAR_FIRST])
        return list(zip(stand_ins.chair_velocities(script), positions, turns, strict=True))


class _Painter:
    """Two passes, one for colour and depth and one for ids.

    `mujoco.Renderer` would take three, and convert the depths and ids in Python.
    """

    def __init__(self, model: mujoco.MjModel) -> None:
        self._model = model
        self._gl = mujoco.GLContext(_LARGEST_SIDE, _LARGEST_SIDE)
        self._gl.make_current()
        self._context = mujoco.MjrContext(model, mujoco.mjtFontScale.mjFONTSCALE_50)
        mujoco.mjr_setBuffer(mujoco.mjtFramebuffer.mjFB_OFFSCREEN, self._context)
        self._scene = mujoco.MjvScene(model, model.ngeom)
        for name in ("SHADOW", "REFLECTION", "SKYBOX", "HAZE"):
            self._scene.flags[getattr(mujoco.mjtRndFlag, f"mjRND_{name}")] = False
        self._scene.flags[mujoco.mjtRndFlag.mjRND_IDCOLOR] = True
        self._options, self._camera = mujoco.MjvOption(), mujoco.MjvCamera()
        self._options.sitegroup[:] = False
        self._camera.type = mujoco.mjtCamera.mjCAMERA_FIXED
        self._side = _LARGEST_SIDE

    def paint(self, data: mujoco.MjData, camera: int, side: int) -> tuple[np.ndarray, ...]:
        scene, context, area = self._scene, self._context, mujoco.MjrRect(0, 0, side, side)
        if side != self._side:
            mujoco.mjr_resizeOffscreen(side, side, context)
            self._side = side
        self._camera.fixedcamid = camera
        everything = mujoco.mjtCatBit.mjCAT_ALL
        mujoco.mjv_updateScene(
            self._model, data, self._options, None, self._camera, everything, scene
        )
        rgb, ids = np.empty((2, side, side, 3), np.uint8)
        depth = np.empty((side, side), np.float32)
        for segment, images in ((False, (rgb, depth)), (True, (ids, None))):
            scene.flags[mujoco.mjtRndFlag.mjRND_SEGMENT] = segment
            mujoco.mjr_render(area, scene, context)
            mujoco.mjr_readPixels(*images, area, context)
        return rgb, depth, ids

    def close(self) -> None:
        self._context.free()
        self._gl.free()


def _new_spec() -> mujoco.MjSpec:
    spec = mujoco.MjSpec()
    option, visual = spec.option, spec.visual
    option.timestep = DT
    option.enableflags |= mujoco.mjtEnableBit.mjENBL_SLEEP
    option.sleep_tolerance = 0.02  # as in rollwalk
    option.fricmix = mujoco.mjtFricMix.mjFRICMIX_GEOMETRIC
    option.iterations, option.tolerance = 20, 1e-4
    for name in ("EQUALITY", "FRICTIONLOSS", "LIMIT", "SPRING", "DAMPER", "ACTUATION", "SENSOR"):
        option.disableflags |= getattr(mujoco.mjtDisableBit, f"mjDSBL_{name}")
    spec.stat.extent, visual.map.znear, visual.map.zfar = 1.0, NEAR, FAR
    visual.global_.offwidth = visual.global_.offheight = _LARGEST_SIDE
    quality = visual.quality
    quality.offsamples, quality.shadowsize, quality.numquads = 0, 0, 1
    quality.numslices, quality.numstacks = 8, 4  # about the fewest that still look round
    visual.headlight.ambient, visual.headlight.diffuse = [0.55] * 3, [0.45] * 3
    visual.headlight.specular = [0.0] * 3
    # A plane is the cheapest thing to rest on, so the floors only show.
    spec.worldbody.add_geom(
        type=mujoco.mjtGeom.mjGEOM_PLANE, size=(0, 0, 1), group=_HIDDEN_GROUP, **_surface("floor")
    )
    return spec


def _surface(role: str | None, friction: float = 0.6) -> dict:
    contype, conaffinity = _FILTERS[role] if role else (0, 0)
    return {"contype": contype, "conaffinity": conaffinity, "friction": (friction, 0.005, 0.0001)}


def add_base(spec: mujoco.MjSpec, index: int, person: Person, mocap: bool) -> mujoco.MjsBody:
    """A person without arms, who is either put in place or slides and turns on the floor."""
    body = spec.worldbody.add_body(name=f"person {index}", mocap=mocap)
    add_shapes(body, stand_ins.base_of(person), "walker" if mocap else "base")
    if not mocap:
        slide, hinge = mujoco.mjtJoint.mjJNT_SLIDE, mujoco.mjtJoint.mjJNT_HINGE
        body.sleep = mujoco.mjtSleepPolicy.mjSLEEP_NEVER
        for kind, axis in zip((slide, slide, hinge), np.eye(3), strict=True):
            body.add_joint(type=kind, axis=axis)
    return body


def _add_thing(spec: mujoco.MjSpec, thing: Thing, name: str) -> None:
    place = {"pos": thing.position, "quat": np.take(thing.rotation, _SCALAR_FIRST)}
    if thing.motion != "dynamic":
        role = None if thing.category == "floor" else "fixed"
        add_shapes(spec.worldbody, thing, role, spec.worldbody.add_frame(**place))
        return
    body = spec.worldbody.add_body(name=name, **place)
    body.add_freejoint()
    if thing.asleep:
        body.sleep = mujoco.mjtSleepPolicy.mjSLEEP_INIT
    add_shapes(body, thing, "loose")


def add_shapes(
    body: mujoco.MjsBody, thing: Thing, role: str | None, frame: mujoco.MjsFrame | None = None
) -> list[mujoco.MjsGeom]:
    """`role` says what the solid shapes collide with."""
    geoms = []
    solid_count = sum(shape.solid for shape in thing.shapes)
    for shape in thing.shapes:
        kind, size = _geometry(shape)
        geom = body.add_geom(
            type=kind,
            size=size,
            pos=shape.position,
            quat=np.take(shape.rotation, _SCALAR_FIRST),
            rgba=(*(thing.color if shape.color is None else shape.color), 1),
            mass=thing.mass / solid_count if shape.solid else 0,
            group=0 if shape.visible else _HIDDEN_GROUP,
            **_surface(role if shape.solid else None, thing.friction),
        )
        if frame is not None:
            geom.set_frame(frame)
        geoms.append(geom)
    return geoms


def _geometry(shape: Shape) -> tuple[mujoco.mjtGeom, tuple[float, ...]]:
    match shape:
        case rw.Box():
            return mujoco.mjtGeom.mjGEOM_BOX, tuple(side / 2 for side in shape.size)
        case rw.Sphere():
            return mujoco.mjtGeom.mjGEOM_SPHERE, (shape.radius, 0, 0)
        case rw.Cylinder():
            return mujoco.mjtGeom.mjGEOM_CYLINDER, (shape.radius, shape.height / 2, 0)
    return mujoco.mjtGeom.mjGEOM_CAPSULE, (shape.radius, shape.height / 2 - shape.radius, 0)


def _add_camera(spec: mujoco.MjSpec, view: View) -> None:
    """A MuJoCo camera looks along its -Z, with +Y up."""
    x, y, z = np.subtract(view.look_at, view.eye)
    pitch = rotations.from_axis_angle((1, 0, 0), math.pi / 2 + math.atan2(z, math.hypot(x, y)))
    rotation = rotations.multiply(rotations.from_heading(math.atan2(y, x) - math.pi / 2), pitch)
    spec.worldbody.add_camera(pos=view.eye, quat=rotation[_SCALAR_FIRST], fovy=math.degrees(FOV))
