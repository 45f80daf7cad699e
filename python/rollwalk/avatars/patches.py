"""A file's triangles as they rest, with the weight of each of rollwalk's bones at each vertex."""

from __future__ import annotations

import dataclasses
import itertools
import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rollwalk._types import Floats
from rollwalk.assets.surface import Indices, Surface, unit_vectors
from rollwalk.avatars.bones import COLUMN, SKIN_BONES
from rollwalk.avatars.gltf import GltfFile, numbers
from rollwalk.avatars.materials import Material, read_material
from rollwalk.avatars.nodes import Nodes
from rollwalk.clips import matrices, naming
from rollwalk.clips.bvh_reader import Joint
from rollwalk.errors import SceneWarning

MOST_VERTICES = MOST_TRIANGLES = 500_000
_MOST_PATCHES = 500
_TRIANGLES, _STRIP, _FAN = 4, 5, 6


@dataclass(frozen=True, eq=False)
class Patch:
    """Triangles of one material. All the arrays but `faces` have a row for each vertex."""

    material: Material
    faces: Indices
    vertices: Floats
    normals: Floats
    uvs: Floats
    colors: Floats  # linear red, green, blue and opacity
    weights: NDArray[np.float32]  # by SKIN_BONES

    def per_vertex(self) -> dict[str, NDArray[Any]]:
        """Those arrays, by name."""
        return {field.name: getattr(self, field.name) for field in dataclasses.fields(self)[2:]}

    def with_faces(self, faces: Indices) -> Patch:
        """It keeps only the vertices that these use."""
        used, renumbered = np.unique(faces, return_inverse=True)
        kept = {name: array[used] for name, array in self.per_vertex().items()}
        return Patch(self.material, renumbered.reshape(-1, 3), **kept)


def read_patches(nodes: Nodes, bones: dict[str, Joint], placing: Floats) -> list[Patch]:
    """`placing` (4, 4) takes the file's scene to where they are wanted."""
    reader = _Reader(nodes, bones, placing)
    body = naming.fork(bones["hips"], bones["head"])
    patches, strays = [], []
    for joint in nodes.all.values():
        node = nodes.fields(joint)
        if "mesh" in node and "skin" not in node and body not in joint.lineage():
            strays.append(joint)
        elif "mesh" in node:
            mesh = nodes.file.item("meshes", node["mesh"])
            morphs = node.get("weights", mesh.get("weights", []))
            patches += [reader.patch(joint, primitive, morphs) for primitive in mesh["primitives"]]
    if strays:
        names = ", ".join(repr(joint.name) for joint in strays[:10])
        message = f"{nodes.file.path}: meshes that follow no bone are left out: {names}"
        warnings.warn(message, SceneWarning, stacklevel=2)
    return [patch for patch in patches if patch is not None]


class _Reader:
    def __init__(self, nodes: Nodes, bones: dict[str, Joint], placing: Floats) -> None:
        self._nodes, self._file = nodes, nodes.file
        self._frames = placing @ nodes.frames
        self._totals = np.zeros(3, np.int64)
        # Hair, tails and bones in between follow the nearest mapped bone above them.
        mapped = {joint: COLUMN[bone] for bone, joint in bones.items() if bone in COLUMN}
        self._columns = np.full(len(nodes.frames) + 1, COLUMN["hips"])
        for index, joint in nodes.all.items():
            self._columns[index] = mapped.get(joint, self._columns[(joint.parent or joint).line])

    def patch(self, joint: Joint, primitive: dict[str, Any], morphs: list[float]) -> Patch | None:
        file, attributes = self._file, primitive["attributes"]
        corners = _corners(file, primitive)
        used, faces = np.unique(corners, return_inverse=True)
        self._count(1, len(used), len(corners))
        if len(corners) == 0:
            return None
        faces = faces.reshape(-1, 3)
        frames, weights = self._skinned(joint, attributes, used)
        linear = frames[:, :3, :3]
        positions = _morphed(file, primitive, "POSITION", used, morphs)
        vertices = matrices.rotate(linear, positions) + frames[:, :3, 3]
        is_mirrored = np.linalg.det(linear) < 0
        faces = np.where(is_mirrored[faces[:, :1]], faces[:, ::-1], faces)
        normals = _normals_of(vertices, faces)
        if "NORMAL" in attributes:
            given = _turned(linear, _morphed(file, primitive, "NORMAL", used, morphs))
            given[is_mirrored] *= -1
            normals = np.where(matrices.length(given)[:, None] > 0.5, given, normals)
        material = read_material(file, primitive.get("material"))
        uvs, colors = np.zeros((len(used), 2)), np.ones((len(used), 4))
        if f"TEXCOORD_{material.uv_set}" in attributes:
            uvs = material.placed(file.floats(attributes[f"TEXCOORD_{material.uv_set}"], used))
        if "COLOR_0" in attributes and material.has_vertex_colors:
            shades = np.clip(file.floats(attributes["COLOR_0"], used), 0, 1)
            colors[:, : shades.shape[1]] = shades
        return Patch(material, faces, vertices, normals, uvs, colors * material.color, weights)

    def _count(self, *more: int) -> None:
        self._totals += more
        limits = {"primitives": _MOST_PATCHES, "vertices": MOST_VERTICES}
        limits["triangles"] = MOST_TRIANGLES
        for total, (name, limit) in zip(self._totals, limits.items(), strict=True):
            if total > limit:
                self._file.fail(f"has more than {limit:,} {name}, which is an avatar's limit")

    def _skinned(
        self, joint: Joint, attributes: dict[str, int], used: Indices
    ) -> tuple[Floats, NDArray[np.float32]]:
        """Each vertex's matrix and weights."""
        file, node, rows = self._file, self._nodes.fields(joint), np.arange(len(used))
        weights = np.zeros((len(used), len(SKIN_BONES)), np.float32)
        if "skin" not in node or "JOINTS_0" not in attributes:
            weights[:, self._columns[joint.line]] = 1
            return np.broadcast_to(self._frames[joint.line], (len(used), 4, 4)), weights
        joints, inverses = self._nodes.skins[node["skin"]]
        sets = list(itertools.takewhile(lambda n: f"JOINTS_{n}" in attributes, range(4)))
        slots = np.hstack([file.integers(attributes[f"JOINTS_{n}"], used) for n in sets])
        shares = np.hstack([file.floats(attributes[f"WEIGHTS_{n}"], used) for n in sets]).clip(0)
        slots[shares == 0] = 0
        if slots.shape[1] > 16 or slots.min() < 0 or slots.max() >= len(joints):
            file.fail(f"is damaged: a vertex follows a joint that skins[{node['skin']}] lacks")
        shares[shares.sum(axis=1) == 0, 0] = 1
        shares /= shares.sum(axis=1, keepdims=True)
        moves, columns = self._frames[joints] @ inverses, self._columns[joints]
        frames = np.zeros((len(used), 4, 4))
        for slot, share in zip(slots.T, shares.T, strict=True):
            frames += moves[slot] * share[:, None, None]
            weights[rows, columns[slot]] += share
        return frames, weights


def _corners(file: GltfFile, primitive: dict[str, Any]) -> Indices:
    """The three vertices of each triangle. Points and lines have none."""
    mode, position = primitive.get("mode", _TRIANGLES), primitive["attributes"].get("POSITION")
    if position is None or mode not in (_TRIANGLES, _STRIP, _FAN):
        return np.zeros((0, 3), np.int64)
    count = int(file.item("accessors", position)["count"])
    if "indices" in primitive:
        order = file.integers(primitive["indices"]).ravel()
    else:
        file.spend(count)
        order = np.arange(count)
    if len(order) and not 0 <= order.min() <= order.max() < count:
        file.fail(f"is damaged: a triangle has a corner that is not among its {count} vertices")
    if mode == _TRIANGLES:
        return order[: len(order) // 3 * 3].reshape(-1, 3)
    corners = np.stack([order[:-2], order[1:-1], order[2:]], axis=1)
    if mode == _FAN:
        corners[:, 0] = order[:1]
    else:
        corners[1::2] = corners[1::2, ::-1]
    return corners


def _morphed(
    file: GltfFile, primitive: dict[str, Any], name: str, used: Indices, morphs: list[float]
) -> Floats:
    values = file.floats(primitive["attributes"][name], used).reshape(len(used), 3)
    targets = primitive.get("targets", [])[: len(morphs)]
    for target, weight in zip(targets, numbers(morphs[: len(targets)], len(targets)), strict=True):
        if weight != 0 and name in target:
            values = values + weight * file.floats(target[name], used)
    return values


def _turned(linear: Floats, normals: Floats) -> Floats:
    """By the cofactors, which keep a normal square to its surface under any stretch."""
    x, y, z = np.moveaxis(linear, -1, 0)
    cofactors = np.stack([np.cross(y, z), np.cross(z, x), np.cross(x, y)], axis=-1)
    return matrices.unit(matrices.rotate(cofactors, normals))


def _normals_of(vertices: Floats, faces: Indices) -> Floats:
    crosses = np.repeat(Surface(vertices, faces).crosses, 3, axis=0)
    sums = [np.bincount(faces.ravel(), axis, len(vertices)) for axis in crosses.T]
    return unit_vectors(np.stack(sums, axis=1))
