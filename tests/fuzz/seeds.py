"""Sound inputs for the fuzzers to start from. They are small, so that each run is quick."""

import contextlib
import json
import struct
import tempfile
from pathlib import Path

import numpy as np

import avatar_files
import bvh_files
import houses
import rollwalk as rw
from meshes import block, cup, revolved, sheet
from rollwalk import _core
from rollwalk.storage import tables
from scenery import add_basket, open_floor

TOPICS = [topic for topic, _ in _core.message_layouts()]
CLIP = rw.Clip.builtin("wave").trimmed(0.5, 0.6).looped()
TEXTURE = rw.Texture(np.arange(48, dtype=np.uint8).reshape(4, 4, 3))
DOOR, CUBE, BASKET = 2, 4, 5


def small_world():
    """One of everything that is stored."""
    world = open_floor(0.02, texture="wood")
    door = world.add_box((0.04, 0.7, 1.8), (1.5, 0, 1), mass=8.0, category="door")
    world.add_joint(door, "revolute", anchor=(0, 0.35, 0), limits=(-1.5, 0), friction=0.3)
    world.add_box((0.3, 0.3, 0.7), (0.6, -0.2, 0.35), motion="kinematic", texture=TEXTURE)
    world.add_mesh(block((-0.03,) * 3, (0.03,) * 3).mesh(), (0.5, -0.2, 0.73), mass=0.2)
    add_basket(world, (0.6, 0.3, 0.8), asleep=True)
    world.add_sphere(0.03, (0.6, 0.3, 0.84), asleep=True)
    world.add_mesh(revolved([(0.3, 0), (0, 0.015)], 4).mesh(), (0, 1.2, 0), motion="static")
    rw.Replicant(world, appearance=rw.Appearance.random(1))
    rw.WheelchairReplicant(world, (0, 1.2, 0), -0.5, solid=True)
    return world


def _operate(replicant, locomotion):
    hand = rw.teleop.Hand((0.3, -0.3, 0.7, 0, 0, 0, 1), squeeze=1.0, stick=(0.2, 0.8))
    operator = rw.teleop.Operator(replicant, locomotion=locomotion)
    operator.apply(rw.teleop.Tracked(0.0, (0, 0, 1.3, 0, 0, 0, 1), right=hand))


def _carry(walker, then):
    walker.pick_up(CUBE).wait()
    then()


PASTIMES = [
    lambda walker, chair: (walker.pick_up(BASKET), chair.move_by(1.0)),
    lambda walker, chair: (walker.pick_up(BASKET).wait(), walker.drive(-0.3), chair.animate(CLIP)),
    lambda walker, chair: (walker.open(DOOR), chair.patrol([(-1, 2, 0), (1, 2, 0)])),
    lambda walker, chair: (walker.animate(CLIP), chair.navigate_to((-1, -1, 0), heading=1)),
    lambda walker, chair: (walker.reach_for(CUBE, "both"), chair.turn_to(walker)),
    lambda walker, chair: (walker.move_to(chair), walker.look_at(chair), chair.reset_arm("both")),
    lambda walker, chair: (_operate(walker, "armswing"), _operate(chair, "pushrim")),
    lambda walker, chair: _carry(walker, lambda: walker.place((0.6, -0.2, 0.7))),
    lambda walker, chair: _carry(walker, lambda: walker.put_in(BASKET)),
    lambda walker, chair: _carry(walker, lambda: walker.give(chair)),
    lambda walker, chair: _carry(walker, lambda: walker.drop(velocity=(1, 0, 1))),
]


def busy_worlds():
    for pastime in PASTIMES:
        for steps in (3, 45):
            world = small_world()
            world.get(CUBE).color = (1, 0, 0)
            world.replicants[0].collision_detection.exclude_objects.append(3)
            pastime(*world.replicants)
            world.replicants[0].visible_objects()
            world.step(steps)
            yield world


def _entry(topic, data):
    message = b"\0\1\0\0" + struct.pack("<I", len(data)) + data
    return struct.pack("<III", TOPICS.index(topic), len(message), 0) + message


def _whole(world):
    """Without fingerprints, so that what things are made of can change."""
    found = tables.unpack(world._core.store(), tables.current_layouts())
    for name in ("bodies", "replicants"):
        found[name] = found[name].copy()
        found[name]["identity"]["fingerprint"] = 0
    return _entry("world", tables.pack(found))


def world_blocks():
    return [_whole(world) for world in busy_worlds()]


def snapshots():
    return [_whole(small_world()) + _entry("restore", it.snapshot()) for it in busy_worlds()]


def _edits(world):
    """Each makes some, and is followed by a step."""
    ball, door = world.bodies[5], world.get(DOOR).joint

    def move_ball():
        ball.position, ball.rotation, ball.color = (1, 1, 1), (0, 1, 0, 0), (0, 1, 0)
        ball.velocity = ball.angular_velocity = (1, 0, 0)
        ball.apply_force((1, 2, 3), (1, 1, 1))

    def rejoin():
        door.position, door.velocity, door.friction = -0.5, 0.2, 1.0
        world.add_joint(ball, "prismatic", DOOR, limits=(0, 0.2)).remove()

    return [
        move_ball,
        rejoin,
        lambda: (world.add_clip(CLIP), world.replicants[1].teleport((-2, 0, 0), 1.0)),
        lambda: world.add_mesh(block((0, 0, 0), (0.1, 0.2, 0.1)).mesh(), (0, 0, 2), name="new"),
        lambda: (rw.WheelchairReplicant(world, (-2, -2, 0)), world.remove(CUBE)),
        lambda: world.remove(world.replicants[0]),
    ]


def journals():
    found = []
    for place, world in enumerate(busy_worlds()):
        start, pending = _whole(world), []
        world._core.begin_journal(pending, lambda steps: None, 1000)
        with contextlib.suppress(ValueError):  # the ball may be in a basket that is held
            _edits(world)[place % 6]()
        world.step(2)
        world._core.end_journal()
        found.append(start + b"".join(pending))
    return found


def assets():
    world = rw.World()
    square = sheet((-0.3, -0.3, 0), (0.6, 0, 0), (0, 0.6, 0), 0.3)
    painted = rw.Mesh(square.vertices, square.faces, uvs=square.vertices[:, :2])
    for mesh in (painted, cup(0.2, 0.2, segments=6).mesh(), block((-0.1,) * 3, (0.1,) * 3).mesh()):
        world.add_mesh(mesh, motion="static", texture=TEXTURE)
    world.add_mesh(mesh)
    world.add_mesh(revolved([(0, -0.1), (0.2, 0), (0, 0.1)], 7).mesh())
    found = tables.unpack(world._core.store(), tables.current_layouts())
    ends = np.cumsum(found["assets"]["size"])
    return [part.tobytes() for part in np.split(found["asset_bytes"], ends[:-1])]


def avatar_models():
    """With a texture, and as VRM."""
    figure = avatar_files.mannequin(sides=3)
    plain, vrm = avatar_files.to_gltf(figure, roll=1), avatar_files.to_gltf(figure, vrm=1)
    texture = {"baseColorTexture": plain.texture(TEXTURE.pixels), "baseColorFactor": [1, 1, 1, 1]}
    primitive = plain.tree["meshes"][0]["primitives"][0]
    primitive["material"] = plain.add("materials", {"pbrMetallicRoughness": texture})
    primitive["attributes"]["TEXCOORD_0"] = plain.array(figure.vertices[:, 1:])
    return [plain.bytes(), vrm.bytes()]


def avatar_blocks():
    with tempfile.NamedTemporaryFile(suffix=".glb") as file:
        Path(file.name).write_bytes(avatar_models()[0])
        return [_core.asset_block(rw.Avatar.load(file.name)._asset)]


def clips():
    return [bytes(CLIP), bytes(CLIP.trimmed(0, 0)), bytes(rw.Clip.builtin("bow").trimmed(1, 1.04))]


def bvh_texts():
    motion = bvh_files.walk(rate=10, seconds=0.4)
    manners = [{"names": name} for name in bvh_files.SCHEMES]
    manners += [{"up": "z", "rest": "A", "order": "mixed"}, {"positions": "replace", "rest": "x"}]
    return [bvh_files.export(motion, **manner).encode() for manner in manners]


def house_texts():
    pair = {"house": houses.furnished_cottage(), "assets": houses.database()}
    return [json.dumps(each).encode() for each in (pair, pair | {"assets": None})]


def floor_plans():
    rooms = {
        "living": [(0, 0), (4, 0), (4, 2), (3, 2), (3, 4), (0, 4)],
        "bath": [(3, 2), (4, 2), (5, 4), (3, 4)],
        "hall": [(4, 0), (7, 0), (7, 2), (4, 2)],
    }
    ramp = {"start": (4, 0.5), "end": (4, 1.5), "ramp": 0.1, "threshold": 0.0, "leaf": None}
    plan = {"rooms": rooms, "doors": [[(0, 1), (0, 2)], ("living", "bath"), ramp], "height": 2.5}
    plan |= {"levels": {"hall": 0.1}, "windows": [[(1, 0), (2, 0)]], "furnish": False, "seed": 1}
    bare = {"rooms": {"study": [(0, 0), (3, 0), (3, 3), (0, 3)]}, "leaves": "mixed"}
    return [json.dumps(each).encode() for each in (plan, bare)]


def urdf_texts():
    shapes = ['box size="0.4 0.6 1"', 'sphere radius="0.1"', 'cylinder radius="0.1" length="0.3"']
    shapes += ['capsule radius="0.1" length="0.2"', 'mesh filename="part.obj" scale="1 2 1"']
    parts = ['<material name="red"><color rgba="1 0 0 1"/></material>']
    for place, shape in enumerate(shapes):
        geometry = f'<origin xyz="0 0 0.1" rpy="0 0.2 0"/><geometry><{shape}/></geometry>'
        parts.append(
            f'<link name="{"abcde"[place]}"><visual>{geometry}<material name="red"/></visual>'
            f'<collision>{geometry}</collision><inertial><origin xyz="0 0 0.1"/><mass value="2"/>'
            '<inertia ixx="0.02" iyy="0.02" izz="0.03" ixy="0.001" ixz="0" iyz="0"/></inertial>'
            '<contact><lateral_friction value="0.5"/></contact></link>'
        )
    for kind, parent, child in zip(
        ("revolute", "prismatic", "fixed", "continuous"), "aabd", "bcde", strict=True
    ):
        parts.append(
            f'<joint name="{child}" type="{kind}"><parent link="{parent}"/><child link="{child}"/>'
            '<origin xyz="0.5 0 0.2" rpy="0 0 1"/><axis xyz="0 0 1"/><limit lower="0" upper="1"/>'
            '<dynamics friction="0.2" damping="0.1"/></joint>'
        )
    return [f'<robot name="thing">{"".join(parts)}</robot>'.encode()]
