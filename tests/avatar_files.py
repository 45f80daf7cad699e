"""Writes avatars: one mannequin, in any proportions, pose, axes and naming."""

import functools
import io
import itertools
import json
import struct
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

import rollwalk as rw

SIDES = {"left": 1, "right": -1}
FINGERS = ("thumb", "index", "middle", "ring", "little")
TO_GLTF = np.array([[0.0, 1, 0], [0, 0, 1], [1, 0, 0]])  # from forward, left and up

_MIXAMO = {"hips": "Hips", "spine": "Spine", "chest": "Spine1", "upper_chest": "Spine2"}
_MIXAMO |= {"neck": "Neck", "head": "Head", "shoulder": "Shoulder", "upper_arm": "Arm"}
_MIXAMO |= {"lower_arm": "ForeArm", "hand": "Hand", "upper_leg": "UpLeg", "lower_leg": "Leg"}
_MIXAMO |= {"foot": "Foot", "toes": "ToeBase"}
# Each bone's radius at its start and at its end.
_GIRTHS = {"hips": (0.105, 0.095), "spine": (0.095, 0.105), "chest": (0.105, 0.11)}
_GIRTHS |= {"upper_chest": (0.11, 0.055), "neck": (0.04, 0.04), "head": (0.085, 0.09)}
_GIRTHS |= {"shoulder": (0.05, 0.05), "upper_arm": (0.048, 0.038), "lower_arm": (0.038, 0.026)}
_GIRTHS |= {"hand": (0.016, 0.014), "upper_leg": (0.076, 0.054), "lower_leg": (0.054, 0.038)}
_GIRTHS |= {"foot": (0.04, 0.034), "toes": (0.025, 0.025)}
_WIDENING = {"hips": 1.5, "spine": 1.45, "chest": 1.45, "upper_chest": 1.45, "hand": 2.6}


def finger_joints(side, finger):
    return [f"{side}_{joint}" for joint in rw.ik.HAND_JOINTS if joint.startswith(finger)][-4:]


def stem(bone):
    return bone.removeprefix("left_").removeprefix("right_")


def turn(axis, degrees):
    return Rotation.from_euler(axis, degrees, degrees=True).as_matrix()


def matrix(linear=None, shift=(0, 0, 0)):
    whole = np.eye(4)
    whole[:3, :3], whole[:3, 3] = np.eye(3) if linear is None else linear, shift
    return whole


def mixamo_name(bone, prefix="mixamorig:"):
    side = bone.partition("_")[0] if stem(bone) != bone else ""
    if (finger := stem(bone).partition("_")[0]) in FINGERS:
        name = "Pinky" if finger == "little" else finger.title()
        return f"{prefix}{side.title()}Hand{name}{finger_joints(side, finger).index(bone) + 1}"
    return prefix + side.title() + _MIXAMO.get(stem(bone), stem(bone))


@dataclass
class Mannequin:
    """In rollwalk's axes. `weights` has a column for each of `joints`, parents first."""

    joints: dict
    parents: dict
    vertices: np.ndarray = field(default_factory=lambda: np.zeros((0, 3)))
    faces: np.ndarray = field(default_factory=lambda: np.zeros((0, 3), int))
    weights: np.ndarray = None
    colors: np.ndarray = field(default_factory=lambda: np.zeros((0, 3)))

    def add(self, vertices, faces, weights, color):
        """`weights` are by bone."""
        rows = np.zeros((len(vertices), len(self.joints)))
        for bone, share in weights.items():
            rows[:, list(self.joints).index(bone)] += share
        self.faces = np.vstack([self.faces, np.asarray(faces) + len(self.vertices)])
        self.vertices = np.vstack([self.vertices, vertices])
        self.weights = rows if self.weights is None else np.vstack([self.weights, rows])
        self.colors = np.vstack([self.colors, np.broadcast_to(color, (len(vertices), 3))])

    def moves(self, pose):
        """Each bone's motion (4, 4), when some are turned about their joints."""
        moves = {None: np.eye(4)}
        for bone, joint in self.joints.items():
            own = pose.get(bone, np.eye(3))
            moves[bone] = moves[self.parents[bone]] @ matrix(own, joint - own @ joint)
        return {bone: moves[bone] for bone in self.joints}

    def posed(self, pose):
        """As if it had been modelled so."""
        moves = self.moves(pose)
        blend = np.einsum("vb,bij->vij", self.weights, np.array(list(moves.values())))
        vertices = np.einsum("vij,vj->vi", blend[:, :3, :3], self.vertices) + blend[:, :3, 3]
        joints = {bone: (moves[bone] @ (*joint, 1))[:3] for bone, joint in self.joints.items()}
        return Mannequin(joints, self.parents, vertices, self.faces, self.weights, self.colors)

    def without(self, *words, skin=True):
        """Bones with these words in their names go. Their skin follows their parents, or goes."""
        bones = list(self.joints)
        gone = {bone for bone in bones if any(word in bone for word in words)}
        weights, parents = self.weights.copy(), dict(self.parents)
        is_kept = skin | ~np.isin(weights.argmax(axis=1), [bones.index(bone) for bone in gone])
        for bone in bones:
            if parents[bone] in gone:
                parents[bone] = parents[parents[bone]]
            if bone in gone:
                weights[:, bones.index(parents[bone])] += weights[:, bones.index(bone)]
        joints = {bone: joint for bone, joint in self.joints.items() if bone not in gone}
        weights = weights[:, [bones.index(bone) for bone in joints]]
        faces = self.faces[is_kept[self.faces].all(axis=1)]
        return Mannequin(joints, parents, self.vertices, faces, weights, self.colors)


def mannequin(arms=1.0, legs=1.0, girth=1.0, head=1.0, sides=6, shirt=(0.1, 0.3, 0.7)):
    """The default skeleton with its limbs stretched, in tubes that bend at the joints."""
    skeleton = rw.ik.Skeleton.default()
    usual = dict(zip(skeleton.bones, skeleton.joints, strict=True))
    parents = {b: skeleton.bones[p] for b, p in zip(usual, skeleton.parents, strict=True)}
    parents["hips"], joints = None, {"hips": usual["hips"] + (0, 0, 0.83 * (legs - 1))}
    stretch = {"lower_arm": arms, "hand": arms, "lower_leg": legs, "foot": legs}
    for bone in skeleton.bones[1:]:
        span = (usual[bone] - usual[parents[bone]]) * stretch.get(stem(bone), 1)
        joints[bone] = joints[parents[bone]] + span * (1, girth**0.6 if "upper" in bone else 1, 1)
    for side in SIDES:
        flat = rw.ik.HandPose.from_angles(skeleton, side, rw.ik.hand_shape("flat")).positions
        for finger in FINGERS:
            chain = [f"{side}_hand", *finger_joints(side, finger)]
            for above, bone in itertools.pairwise(chain):
                place = flat[rw.ik.HAND_JOINTS.index(stem(bone)), :3] - flat[1, :3]
                joints[bone], parents[bone] = joints[chain[0]] + place, above
    figure = Mannequin(joints, parents)
    for bone in (bone for bone in joints if not bone.endswith("tip")):
        _add_tube(figure, bone, head if bone == "head" else girth, sides, shirt)
    _add_face(figure, head, sides)
    return figure


def _add_tube(figure, bone, girth, sides, shirt):
    name, start, parent = stem(bone), figure.joints[bone], figure.parents[bone] or bone
    child = next((it for it, above in figure.parents.items() if above == bone), bone)
    end, radii = figure.joints[child], np.array(_GIRTHS.get(name, (0.0095, 0.009)))
    if name == "head":
        start, end = (
            start + np.array([0.01, 0, 0.07]) * girth,
            start + np.array([0.01, 0, 0.09]) * girth,
        )
    elif name == "hand":
        end = figure.joints[f"{bone[:-4]}middle_proximal"]
    elif name == "foot":
        start, end = start + (-0.025, 0, -0.04), end + (0, 0, 0.009)
    elif name == "toes":
        end = start + (0.04, 0, 0)
    is_fleshy = name in _GIRTHS and name not in ("hand", "foot", "toes")
    radii *= girth if is_fleshy else 1
    wide = (0, 1, 0) if stem(bone) == bone or name in ("foot", "toes") else (1, 0, 0.01)
    vertices, faces, along = tube(start, end, radii, wide, _WIDENING.get(name, 1), sides)
    is_blended = name not in ("head", "foot", "toes", "upper_leg", "hips")
    above = np.clip(0.5 - 2 * along, 0, 0.5) * is_blended
    color = shirt if name in ("spine", "chest", "upper_chest", "shoulder", "upper_arm") else None
    if color is None:
        color = (
            (0.05, 0.06, 0.09) if name in ("hips", "upper_leg", "lower_leg") else (0.8, 0.8, 0.78)
        )
    weights = {bone: 1 - above} | ({parent: above} if parent != bone else {})
    figure.add(vertices, faces, weights, color)


def _add_face(figure, head, sides):
    middle = figure.joints["head"] + np.array([0.078, 0, 0.088]) * head
    across = np.array([0, 0.032, 0]) * head
    visor = tube(middle - across, middle + across, np.full(2, 0.027 * head), (1, 0, 0), 1, sides)
    figure.add(*visor[:2], {"head": 1}, (0.01, 0.012, 0.02))


def tube(start, end, radii, wide, widening, sides):
    """With round ends. Also gives how far along it each vertex is, from 0 to 1."""
    axis = (end - start) / np.linalg.norm(end - start)
    across = wide - axis * (axis @ wide)
    across /= np.linalg.norm(across)
    bends = np.linspace(-np.pi / 2, 0, sides // 3 + 1)
    shares = np.r_[0 * bends, 0.25, 0.6, 1 + 0 * bends]
    tilts = np.r_[bends, 0, 0, -bends[::-1]]
    radius = np.interp(shares, (0, 1), radii)
    centres = start + np.outer(shares, end - start) + np.outer(radius * np.sin(tilts), axis)
    angles = np.arange(sides) * 2 * np.pi / sides
    ring = np.outer(np.cos(angles) * widening, across)
    ring += np.outer(np.sin(angles), np.cross(axis, across))
    vertices = centres[:, None] + (radius * np.cos(tilts))[:, None, None] * ring
    here = np.arange(len(shares) * sides).reshape(-1, sides)
    beside = np.roll(here, -1, axis=1)
    halves = [here[:-1], beside[:-1], beside[1:]], [here[:-1], beside[1:], here[1:]]
    faces = np.vstack([np.stack(half, axis=2).reshape(-1, 3) for half in halves])
    return vertices.reshape(-1, 3), faces, np.repeat(shares, sides)


def a_pose(degrees=45, elbows=0, legs=0):
    """Arms lowered, elbows bent forwards, and legs apart with the feet still flat."""
    pose = {}
    for side, sign in SIDES.items():
        pose[f"{side}_upper_arm"] = turn("x", -sign * degrees)
        pose[f"{side}_lower_arm"] = turn("z", -sign * elbows)
        pose[f"{side}_upper_leg"], pose[f"{side}_foot"] = (
            turn("x", sign * legs),
            turn("x", -sign * legs),
        )
    return pose


class Gltf:
    """A file in the making. Change `tree` at will before saving it."""

    def __init__(self):
        self.tree = {"asset": {"version": "2.0"}, "nodes": [], "scenes": [{"nodes": []}]}
        self.binary = bytearray()

    def add(self, kind, item):
        self.tree.setdefault(kind, []).append(item)
        return len(self.tree[kind]) - 1

    def view(self, data, **more):
        place = {"buffer": 0, "byteOffset": len(self.binary), "byteLength": len(data)}
        self.binary += data + bytes(-len(data) % 4)
        return self.add("bufferViews", place | more)

    def array(self, values, dtype="f4", **more):
        values = np.asarray(values).astype(dtype).reshape(len(values), -1)
        kind = {1: "SCALAR", 16: "MAT4"}.get(values.shape[1], f"VEC{values.shape[1]}")
        component = {"i1": 5120, "u1": 5121, "i2": 5122, "u2": 5123, "u4": 5125, "f4": 5126}[dtype]
        accessor = {"componentType": component, "count": len(values), "type": kind}
        return self.add("accessors", accessor | {"bufferView": self.view(values.tobytes())} | more)

    def texture(self, pixels):
        from PIL import Image

        png = io.BytesIO()
        Image.fromarray(np.asarray(pixels, np.uint8)).save(png, "PNG")
        image = self.add("images", {"bufferView": self.view(png.getvalue())})
        return {"index": self.add("textures", {"source": image})}

    def node(self, parent, **fields):
        index = self.add("nodes", fields)
        holder = self.tree["scenes"][0] if parent is None else self.tree["nodes"][parent]
        holder.setdefault("nodes" if parent is None else "children", []).append(index)
        return index

    def named(self, name):
        return next(i for i, node in enumerate(self.tree["nodes"]) if node.get("name") == name)

    def bytes(self):
        text = json.dumps({"buffers": [{"byteLength": len(self.binary)}]} | self.tree).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text
        chunks += struct.pack("<I4s", len(self.binary), b"BIN\0") + self.binary
        return struct.pack("<4s2I", b"glTF", 2, 12 + len(chunks)) + chunks

    def save(self, path):
        path.write_bytes(self.bytes())
        return path


def to_gltf(figure, name=mixamo_name, roll=None, armature=None, unit=1.0, node_pose=None, vrm=None):
    """A skinned file of the figure.

    Args:
        roll: A seed, by which each bone gets axes and a scale of its own.
        armature: A matrix (3, 3) for a node above everything.
        unit: Of the bones and the mesh, in metres.
        node_pose: Turns the nodes away from the pose in which the skin was bound.
        vrm: 0 or 1, to give VRM's roles.
    """
    file, bones = Gltf(), list(figure.joints)
    axes = matrix((turn("y", 180) if vrm == 0 else np.eye(3)) @ TO_GLTF / unit)
    random, rolls = np.random.default_rng(roll), [None] * len(bones)
    if roll is not None:
        rolls = Rotation.from_quat(random.normal(size=(len(bones), 4))).as_matrix()
        rolls *= random.uniform(0.5, 2, (len(bones), 1, 1))
    bound = {
        bone: matrix(own, (axes @ (*figure.joints[bone], 1))[:3])
        for bone, own in zip(bones, rolls, strict=True)
    }
    moves = figure.moves(node_pose or {})
    frames = {bone: axes @ moves[bone] @ np.linalg.inv(axes) @ bound[bone] for bone in bones}
    frames[None] = np.eye(4)
    nodes = {None: file.node(None, name="Armature", matrix=matrix(armature).T.ravel().tolist())}
    local = np.linalg.solve(
        [frames[figure.parents[it]] for it in bones], [frames[it] for it in bones]
    )
    scales = np.linalg.norm(local[:, :3, :3], axis=1)
    rotations = Rotation.from_matrix(local[:, :3, :3] / scales[:, None]).as_quat()
    for bone, *parts in zip(bones, local[:, :3, 3], rotations, scales, strict=True):
        fields = dict(zip(("translation", "rotation", "scale"), map(list, parts), strict=True))
        nodes[bone] = file.node(nodes[figure.parents[bone]], name=name(bone), **fields)
    inverses = file.array([np.linalg.inv(bound[bone]).T for bone in bones])
    skin = file.add(
        "skins", {"joints": [nodes[it] for it in bones], "inverseBindMatrices": inverses}
    )
    strongest = np.argsort(-figure.weights, axis=1, kind="stable")[:, :4]
    attributes = {
        "POSITION": file.array(figure.vertices @ axes[:3, :3].T),
        "COLOR_0": file.array(np.round(figure.colors * 65535), "u2", normalized=True),
        "JOINTS_0": file.array(strongest, "u1"),
        "WEIGHTS_0": file.array(np.take_along_axis(figure.weights, strongest, axis=1)),
    }
    primitive = {"attributes": attributes, "indices": file.array(figure.faces.ravel(), "u4")}
    mesh = file.add("meshes", {"primitives": [primitive]})
    file.node(nodes[None], name="Head", mesh=mesh, skin=skin)  # as some exporters call theirs
    if vrm is not None:
        _add_roles(file, {bone: nodes[bone] for bone in bones if not bone.endswith("tip")}, vrm)
    return file


def _add_roles(file, nodes, version):
    roles = {}
    for bone, node in nodes.items():
        if version == 0 and "thumb" in bone:
            bone = bone.replace("proximal", "intermediate").replace("metacarpal", "proximal")
        first, *rest = bone.split("_")
        roles[first + "".join(map(str.title, rest))] = {"node": node}
    listed = [{"bone": role} | entry for role, entry in roles.items()]
    humanoid = {"humanoid": {"humanBones": roles if version else listed}}
    file.tree["extensions"] = {"VRMC_vrm" if version else "VRM": humanoid}


def load(file, **options):
    """Through a file that is gone again."""
    with tempfile.TemporaryDirectory() as folder:
        return rw.Avatar.load(file.save(Path(folder) / "avatar.glb"), **options)


@functools.cache
def stout():
    """Short in its limbs, broad, and with a large head; in few triangles."""
    return load(to_gltf(mannequin(0.85, 0.75, 1.3, 1.5, sides=3).posed(a_pose())))


@functools.cache
def tiny():
    """With as few bones and triangles as will do."""
    return load(to_gltf(mannequin(sides=3).without(*FINGERS[2:], "tip", "toes", skin=False)))


def hubs(figure):
    """With no arms or legs, and its hands in front of it."""
    pose = {f"{side}_upper_arm": turn("z", -80 * sign) for side, sign in SIDES.items()}
    figure = figure.posed(pose).without("shoulder", "arm", "leg", "foot", "toes", skin=False)
    return figure.without("chest", "tip")
