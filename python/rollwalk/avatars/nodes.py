"""A file's tree of nodes, and where each of them rests."""

from __future__ import annotations

from typing import Any, NoReturn

import numpy as np

from rollwalk._types import Floats
from rollwalk.avatars.gltf import GltfFile, numbers
from rollwalk.clips import matrices
from rollwalk.clips.bvh_reader import Joint

_MOST_NODES = 10_000
_DEEPEST = 100
_LONGEST_NAME = 100


class Nodes:
    """The nodes of the file's scene, as joints whose `line` is their index.

    Attributes:
        root: Stands for the scene.
        all: By index, parents first.
        frames: For each node, the matrix (4, 4) from its own frame to the scene's.
        skins: For each skin that is used, its nodes' indices and their inverse bind matrices.
    """

    def __init__(self, file: GltfFile) -> None:
        self.file = file
        self.root = Joint("", -1, None)
        self.all: dict[int, Joint] = {}
        count = len(file.tree.get("nodes", []))
        if count > _MOST_NODES:
            file.fail(f"has {count:,} nodes, and the limit is {_MOST_NODES:,}")
        for index in self._tops():
            self._add(index, self.root, 0)
        used = (node["skin"] for node in map(self.fields, self.all.values()) if "skin" in node)
        self.skins = {index: self._read_skin(index) for index in dict.fromkeys(used)}
        self.frames = np.tile(np.eye(4), (count, 1, 1))
        self._place()

    def fields(self, joint: Joint) -> dict[str, Any]:
        """The file's description of a node."""
        return self.file.item("nodes", joint.line)  # type: ignore[no-any-return]

    def position(self, joint: Joint) -> Floats:
        """In the scene's frame."""
        return np.array(self.frames[joint.line, :3, 3])

    def is_bone(self, joint: Joint) -> bool:
        """Beside a skin, a node that only holds a mesh is none, though it may be called Head."""
        return bool(joint.children) or not self.skins or "mesh" not in self.fields(joint)

    def joints(self) -> list[Joint]:
        """Those that may be bones."""
        return [joint for joint in self.all.values() if self.is_bone(joint)]

    def fail(self, joint: Joint, problem: str) -> NoReturn:
        """Raises an error about a node."""
        self.file.fail(f"cannot be mapped: {problem}")

    def _tops(self) -> list[int]:
        tree = self.file.tree
        nodes = tree.get("nodes", [])
        below = {child for node in nodes for child in node.get("children", [])}
        if not tree.get("scenes"):
            return [index for index in range(len(nodes)) if index not in below]
        listed = self.file.item("scenes", tree.get("scene", 0)).get("nodes", [])
        return [index for index in dict.fromkeys(listed) if index not in below] or listed

    def _add(self, index: int, parent: Joint, depth: int) -> None:
        fields = self.file.item("nodes", index)
        if index in self.all:
            self.file.fail(f"is damaged: nodes[{index}] is its own ancestor, or has two parents")
        if depth > _DEEPEST:
            self.file.fail(f"has nodes that are nested more than {_DEEPEST} deep")
        joint = self.all[index] = Joint(str(fields.get("name", ""))[:_LONGEST_NAME], index, parent)
        for child in fields.get("children", []):
            self._add(child, joint, depth + 1)
        parent.children.append(joint)

    def _read_skin(self, index: int) -> tuple[list[int], Floats]:
        skin = self.file.item("skins", index)
        joints = list(skin["joints"])
        self.file.spend(100 * len(joints))
        if not all(type(joint) is int and joint in self.all for joint in joints):
            self.file.fail(f"is damaged: skins[{index}] has a joint that is not in the scene")
        if "inverseBindMatrices" not in skin:
            return joints, np.tile(np.eye(4), (len(joints), 1, 1))
        columns = self.file.floats(skin["inverseBindMatrices"], slice(len(joints)))
        return joints, matrices.inverse(columns.reshape(len(joints), 4, 4))

    def _place(self) -> None:
        # A VRM's nodes rest in a T-pose. Other files are often saved in mid-stride.
        is_vrm = {"VRM", "VRMC_vrm"} & self.file.tree.get("extensions", {}).keys()
        bound = {} if is_vrm else self._bound_frames()
        for index, joint in self.all.items():
            local = _local_frame(self.fields(joint))
            if index in bound:
                local = _turned_as(local, bound[index])
            assert joint.parent is not None
            above = np.eye(4) if joint.parent is self.root else self.frames[joint.parent.line]
            self.frames[index] = above @ local
        if not np.all(np.abs(self.frames) < 1e12):
            self.file.fail("is damaged: it places a node by numbers that are too large")

    def _bound_frames(self) -> dict[int, Floats]:
        """Each joint's frame in its parent's when the skin was bound, if that has both."""
        frames: dict[int, Floats] = {}
        for joints, inverses in sorted(self.skins.values(), key=lambda skin: -len(skin[0])):
            inverse_of = dict(zip(joints, inverses, strict=True))
            for index in inverse_of.keys() - frames.keys():
                parent = self.all[index].parent
                if parent and parent.line in inverse_of and np.linalg.det(inverse_of[index]) != 0:
                    frames[index] = inverse_of[parent.line] @ np.linalg.inv(inverse_of[index])
        return frames


def _local_frame(node: dict[str, Any]) -> Floats:
    if "matrix" in node:
        return numbers(node["matrix"], 16).reshape(4, 4).T
    frame = np.eye(4)
    rotation = matrices.from_quaternions(numbers(node.get("rotation", (0, 0, 0, 1)), 4))
    frame[:3, :3] = rotation * numbers(node.get("scale", (1, 1, 1)), 3)
    frame[:3, 3] = numbers(node.get("translation", (0, 0, 0)), 3)
    return frame


def _turned_as(local: Floats, bound: Floats) -> Floats:
    """Keeps its place and scale, which are proportions. A joint bound elsewhere is no guide."""
    offset = local[:3, 3]
    if not matrices.length(bound[:3, 3] - offset) <= 0.05 * matrices.length(offset) + 1e-6:
        return local
    turned = local.copy()
    turned[:3, :3] = matrices.unit(bound[:3, :3].T).T * matrices.length(local[:3, :3].T)
    return turned
