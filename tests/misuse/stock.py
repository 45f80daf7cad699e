"""Sound objects and arguments for any public call. A new name in the API may need a line here."""

import functools
import json
from pathlib import Path

import numpy as np

import houses
import rollwalk as rw
from fuzz import seeds
from meshes import block, write_obj
from misuse import hooks
from task_episodes import Roll

# Patterns for the names that are not called, and why.
LEFT_OUT = {
    r"rw\.vr\.(Headset\b|teleoperate).*": "they connect to the machine's VR runtime",
    r"rw\.viewer\.\w+\.wait": "it waits for Ctrl-C",
    r"rw\.tasks\.register": "it changes what every later test finds",
    r"rw\.tasks\.sb3_env": "it imports PyTorch",
    r"rw\.tasks\.Arena|rw\.BaseReplicant.*": "only rollwalk makes them",
    r"rw\.tasks\.(Task|Assist|Fetch|Navigate|Transport)\..*": (
        "an environment calls these hooks, so hooks.py gets their results wrong instead"
    ),
}
# Their methods are called, but a user does not make one.
HANDLES = (
    rw.Audit,
    rw.Avatar,
    rw.tasks.Task,
    rw.Body,
    rw.Assembly,
    rw.Joint,
    rw.Frame,
    rw.ik.HandPose,
)
# A large value of these is no mistake, and only takes long.
AMOUNTS = {"n", "timeout", "until", "episodes", "num_envs", "max_seconds", "workers", "seeds"}
AMOUNTS |= {"steps", "seconds", "shape"}
# These are never wrong. They would name an address to use, or wait for a browser.
FIXED = {"ray": None, "host": "127.0.0.1", "port": 0, "paused": False}
# These are given even where they have a default, which would take long.
ALWAYS = {"timeout", "within", "workers", "seeds", "seconds", "on_open"}

POSE, BLOCK = (0.3, -0.2, 1.0, 0, 0, 0, 1), block((0, 0, 0), (0.1, 0.1, 0.1))
SKELETON = rw.ik.Skeleton.default()


class Drill(Roll):
    things = ("word",)

    def build(self, seed):
        world = super().build(seed)
        world.add_sphere(0.1, (-3, 2, 0.1), name="word")
        return world

    def expert(self, arena):
        return np.ones((len(arena.seeds), 2), np.float32)


class Brief(rw.CustomAction):
    def step(self, replicant):
        self.succeed()


@functools.cache
def write_files(folder):
    """Those that are only read."""
    world = seeds.small_world()
    world.save(folder / "World")
    seeds.CLIP.save(folder / "Clip")
    write_obj(folder / "part.obj", BLOCK)
    rw.Camera(world, size=(4, 4)).render().save(folder / "picture.png")
    (folder / "avatar.glb").write_bytes(seeds.avatar_models()[0])
    (folder / "add_urdf").write_bytes(seeds.urdf_texts()[0])
    (folder / "load_scene").write_text(json.dumps(houses.cottage()))
    rw.tasks.record_episode(short_env(), "random", folder / "Recording")


@functools.cache
def _audit():
    return rw.audit(rw.scenes.room(2.4, 2.0))


@functools.cache
def _avatar(folder):
    return rw.Avatar.load(folder / "avatar.glb")


def short_env():
    return rw.tasks.Env(Drill(), max_seconds=0.2)


class Stock:
    """Two worlds and things in them. Calls change them, and add what they return."""

    def __init__(self, folder, random):
        write_files(folder)
        self.folder, self.random, self._serial = folder, random, 0
        self.world = world = seeds.small_world()
        for replicant in world.replicants:
            replicant.camera.size = (8, 6)
        rw.teleop.Operator(world.replicants[1])
        self.twin = world.clone()
        self.state = world.snapshot()
        gone = [world.add_sphere(0.1, (5, 5, 5)), rw.Replicant(world, (-5, 5, 0))]
        for thing in gone:
            world.remove(thing)
        self.strangers = [*gone, self.twin.bodies[3], self.twin.replicants[0], self.twin]
        self.objects = [world, *world.bodies, *world.replicants, *world.joints, *gone]

    def one(self, kind):
        found = [it for it in self.objects if isinstance(it, kind)]
        if not found:
            self.objects.append(MAKERS[kind](self))
        return self.random.choice(found or self.objects[-1:])

    def body(self):
        return self.one(rw.Body)

    def replicant(self):
        return self.one(rw.BaseReplicant)

    def point(self):
        return tuple(self.random.uniform(low, 1.2) for low in (-1.2, -1.2, 0))

    def new_path(self, suffix=""):
        return Path(f"{self.random.getrandbits(64):x}{suffix}")

    def tracked(self):
        self._serial += 1
        hand = rw.teleop.Hand(POSE, squeeze=1.0, stick=(0, 1))
        return rw.teleop.Tracked(self._serial / 50, (0, 0, 1.5, 0, 0, 0, 1), hand, hand)

    def status(self):
        facts = (np.zeros((2, 11)), True, False, True, 0, (None, None))
        frame = rw.vr.HeadsetFrame("focused", self.tracked(), *facts)
        return rw.vr.Status(frame, 1, 0, 90.0, None, 0, 0, "", "")


def _choice(*values):
    return lambda stock: stock.random.choice(values)


def _one(kind):
    return lambda stock: stock.one(kind)


def _file(name):
    return lambda stock: stock.folder / name


MAKERS = {
    rw.Ability: lambda stock: stock.world.replicants[0].ability,
    rw.Action: lambda stock: stock.twin.replicants[0].move_by(0.2),
    rw.Appearance: lambda stock: rw.Appearance(),
    rw.Assembly: lambda stock: stock.twin.add_urdf(stock.folder / "add_urdf", (4, 4, 0)),
    rw.Audit: lambda stock: _audit(),
    rw.Avatar: lambda stock: _avatar(stock.folder),
    rw.Batch: lambda stock: rw.Batch([stock.world, stock.twin], 2),
    rw.Camera: lambda stock: stock.twin.replicants[0].camera,
    rw.Clip: lambda stock: seeds.CLIP,
    rw.CollisionDetection: lambda stock: stock.twin.replicants[0].collision_detection,
    rw.CustomAction: lambda stock: stock.twin.replicants[0].do(Brief()),
    rw.FollowCamera: lambda stock: rw.FollowCamera(stock.twin.replicants[0], size=(8, 6)),
    rw.Frame: lambda stock: rw.Camera(stock.world, size=(16, 16)).render(),
    rw.Mesh: lambda stock: BLOCK.mesh(),
    rw.Recorder: lambda stock: rw.Recorder(stock.twin, stock.new_path()),
    rw.Recording: lambda stock: rw.Recording.open(stock.folder / "Recording"),
    rw.Texture: lambda stock: seeds.TEXTURE,
    rw.Video: lambda stock: rw.Video(stock.new_path(".gif")),
    rw.datasets.ExportReport: lambda stock: rw.datasets.ExportReport("Converting", 1),
    rw.datasets.Report: lambda stock: rw.datasets.Report("Collecting", 1),
    rw.datasets.View: lambda stock: rw.datasets.View(),
    rw.ik.HandPose: lambda stock: rw.ik.HandPose.from_angles(SKELETON, "left", np.zeros((5, 4))),
    rw.ik.Pose: lambda stock: seeds.CLIP.pose(SKELETON),
    rw.ik.Skeleton: lambda stock: SKELETON,
    rw.ik.Tracker: lambda stock: rw.ik.Tracker(SKELETON),
    rw.tasks.Arena: lambda stock: stock.one(rw.tasks.VectorEnv)._game.arena,
    rw.tasks.Env: lambda stock: _reset(short_env()),
    rw.tasks.Evaluation: lambda stock: rw.tasks.evaluate("random", Drill(), [0], max_seconds=0.2),
    rw.tasks.Options: lambda stock: rw.tasks.Options(),
    rw.tasks.RecordEpisodes: lambda stock: _reset(
        rw.tasks.RecordEpisodes(short_env(), stock.new_path())
    ),
    rw.tasks.ScriptedOperator: lambda stock: rw.tasks.ScriptedOperator(
        _reset(rw.tasks.Env("navigate", scene="room", scenes=1, max_seconds=0.2))
    ),
    rw.tasks.TaskSession: lambda stock: rw.tasks.TaskSession(_reset(short_env())),
    rw.tasks.VectorEnv: lambda stock: _reset(rw.tasks.VectorEnv(Drill(), 2)),
    rw.teleop.ArmSwing: lambda stock: rw.teleop.ArmSwing(stock.world),
    rw.teleop.Hand: lambda stock: stock.tracked().left,
    rw.teleop.Operator: lambda stock: rw.teleop.Operator(stock.twin.replicants[1]),
    rw.teleop.Session: lambda stock: rw.teleop.Session(stock.one(rw.teleop.Operator)),
    rw.teleop.Tracked: Stock.tracked,
    rw.viewer.Coach: lambda stock: rw.viewer.Coach(stock.twin.replicants[0], port=0),
    rw.viewer.Viewer: lambda stock: rw.viewer.Viewer(stock.world, port=0),
    rw.vr.Panel: lambda stock: rw.vr.Panel(),
    rw.vr.Stage: lambda stock: rw.vr.Stage(stock.one(rw.teleop.Operator)),
}


def _reset(env):
    env.reset(seed=0)
    return env


# By a parameter's name, which may follow its function's. A function here is given the stock.
_ARGUMENTS = {
    "position origin direction force torque impulse velocity angular_velocity look_at axis vector "
    "anchor color hips": Stock.point,
    "target": lambda stock: stock.random.choice([stock.body, stock.point, stock.replicant])(),
    "body container thing id parent ignore on": Stock.body,
    "grasp.target pick_up.target open.target close.target": Stock.body,
    "receiver Operator.replicant of.replicant camera_on.replicant start.replicant step.replicant "
    "end.replicant FollowCamera.replicant": Stock.replicant,
    "distance angle radius height tolerance scale dt friction damping timeout within left right "
    "time speed duration width_ max_speed arm_span until Joint.position Joint.velocity floor near "
    "fov cutaway": _choice(0.2, 0.05, 1.0),
    "n count step steps seed episodes workers threads total": 1,
    "Batch.start.replicant": 0,
    "width depth far": 3.0,
    "name reason message outcome instruction": "word",
    "arm side": _choice("left", "right"),
    "closed seated takeover objects avoid held previous_was_same": _choice(True, False),
    "rotation first second": (0, 0.6, 0, 0.8),
    "pose head left_hand right_hand wrist": POSE,
    "heads": np.array([POSE] * 3),
    "size": (0.1, 0.2, 0.1),
    "Camera.size FollowCamera.size overhead.size View.size": (8, 6),
    "limits": (-1, 0),
    "handles": [(0, 0, 0.1)],
    "inertial": ((0, 0, 0), (0, 0, 0, 1), (0.01, 0.01, 0.01)),
    "normals": BLOCK.vertices + 1,
    "uvs": BLOCK.vertices[:, :2],
    "Mesh.colors": np.ones(BLOCK.faces.shape),
    "texture": seeds.TEXTURE,
    "stick": (0, 1),
    "lefts rights": np.array([POSE] * 3),
    "chest left_foot right_foot left_elbow right_elbow left_knee right_knee": Stock.point,
    "weights": {"head": 0.5},
    "quality": "high",
    "waypoints": [(1, 1, 0), (-1, 1, 0)],
    "angles": np.zeros((5, 4)),
    "rotate_head.axis": "yaw",
    "kind": _choice("revolute", "prismatic", "fixed"),
    "category": "mug",
    "bone": "head",
    "joint.name": "wrist",
    "bone.name": "head",
    "builtin.name": "wave",
    "hand_shape.name": "fist",
    "View.name text": "head",
    "shape": rw.Sphere(0.5),
    "shapes": [rw.Sphere(0.1), rw.Box((0.1, 0.1, 0.3))],
    "vertices": BLOCK.vertices,
    "faces": BLOCK.faces,
    "pixels add.image": np.zeros((16, 16, 3), np.uint8),
    "from_image.image": lambda stock: __import__("PIL.Image").Image.new("RGB", (4, 4)),
    "source": lambda stock: __import__("trimesh").Trimesh(BLOCK.vertices, BLOCK.faces),
    "data": bytes(seeds.CLIP),
    "state states": lambda stock: stock.random.choice([stock.state, stock.world.snapshot()]),
    "world": lambda stock: stock.world,
    "audit.world": lambda stock: rw.scenes.room(2.4, 2.0),
    "worlds": lambda stock: [stock.world, stock.twin],
    "mask": np.array([True, False]),
    "controls": lambda stock: np.array([[it.control for it in stock.twin.replicants]] * 2),
    "control": lambda stock: stock.twin.replicants[0].control.copy(),
    "observe.out": lambda stock: stock.one(rw.Batch).observe(),
    "statuses.out": np.zeros((2, 2), np.int32),
    "exclude_objects ids": [1, 2],
    "Batch.start.action": "reset_head",
    "action": lambda stock: Brief(),
    "step.action": np.zeros(2, np.float32),
    "actions": np.zeros((2, 2), np.float32),
    "animation clip": seeds.CLIP,
    "mesh": _one(rw.Mesh),
    "camera": lambda stock: rw.Camera(stock.world, size=(16, 16)),
    "collision_detection": _one(rw.CollisionDetection),
    "skeleton": SKELETON,
    "from_pose.pose": _one(rw.ik.Pose),
    "positions": lambda stock: seeds.CLIP.pose(SKELETON, 0).positions,
    "rotations": lambda stock: seeds.CLIP.pose(SKELETON, 0).rotations,
    "joints": dict(zip(SKELETON.bones, seeds.CLIP.pose(SKELETON, 0).positions, strict=True)),
    "retarget_hand.joints": lambda stock: stock.one(rw.ik.HandPose).joints,
    "awaited": _one(rw.Action),
    "ScriptedOperator.env": lambda stock: stock.one(rw.tasks.ScriptedOperator)._env,
    "seat": rw.ik.Seat(),
    "tracked": Stock.tracked,
    "run.frames": lambda stock: [stock.tracked()],
    "record": lambda stock: np.zeros((), rw.teleop.TRACKED),
    "operator": _one(rw.teleop.Operator),
    "from_floorplan.rooms": {"hall": [(0, 0), (3, 0), (3, 2), (0, 2)]},
    "home.rooms": 1,
    "Door.start Door.end": (0, 1),
    "task": "tests/Roll-v0",
    "env": lambda stock: _reset(short_env()),
    "policy": "random",
    "seeds": [0],
    "path folder collect.out": Stock.new_path,
    "Video.path": lambda stock: stock.new_path(".gif"),
    "Frame.save.path": lambda stock: stock.new_path(".png"),
    "export.out": lambda stock: stock.new_path(".h5"),
    "recordings Recording.path open.path": _file("Recording"),
    "Avatar.load.path from_avatar.path": _file("avatar.glb"),
    "avatar": _one(rw.Avatar),
    "Mesh.load.path": _file("part.obj"),
    **{f"{name}.load.path": _file(name) for name in ("World", "Clip")},
    "Texture.load.path": _file("picture.png"),
    "row agent": 0,
    "points": Stock.point,
    "memory.shape": 3,
    "dtype": "i4",
    **{f"{name}.result": it for name, it in (hooks.ATTRIBUTES | hooks.RESULTS).items()},
    "subject": lambda stock: stock.random.choice([stock.world, stock.one(rw.Recording)]),
    "Viewer.speed": 1000,
    "Coach.replicant teleoperate.replicant": Stock.replicant,
    "teleoperate.record teleoperate_task.record": Stock.new_path,
    "seconds remainder vignette wait_for_browser.timeout": 0.05,
    "on_open teleoperate.until teleoperate_task.until": bool,
    "note_status.status": Stock.status,
    "placard.status footer": "word",
    "fonts": ["DejaVuSans.ttf"],
    "panel": lambda stock: stock.one(rw.vr.Panel).placard(None),
    **{f"{name}.path": _file(name) for name in ("add_urdf", "load_scene")},
}
ARGUMENTS = {name: value for names, value in _ARGUMENTS.items() for name in names.split()}
