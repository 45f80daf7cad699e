"""The avatars and hands in ../shared/data, and an independent reader of glTF skins."""

import json
import struct
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from avatar_files import FINGERS, SIDES, finger_joints, mannequin, matrix

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
needs_data = pytest.mark.skipif(
    not (DATA / "avatars").exists(), reason="the real avatars are not in ../shared/data"
)


class Skin:
    """The first primitive of a binary file, with its first skin."""

    def __init__(self, path):
        data = Path(path).read_bytes()
        end = 20 + struct.unpack_from("<I", data, 12)[0]
        self._tree, self._binary = json.loads(data[20:end]), data[end + 8 :]
        skin, primitive = self._tree["skins"][0], self._tree["meshes"][0]["primitives"][0]
        nodes = self._tree["nodes"]
        self._parents = {it: i for i, node in enumerate(nodes) for it in node.get("children", ())}
        self.names = [nodes[joint]["name"] for joint in skin["joints"]]
        self.lineages = [[nodes[it]["name"] for it in self._line(j)] for j in skin["joints"]]
        self.frames = np.array([self._frame(joint) for joint in skin["joints"]])
        self.inverses = self._array(skin["inverseBindMatrices"]).reshape(-1, 4, 4).swapaxes(1, 2)
        self.faces = self._array(primitive["indices"]).reshape(-1, 3).astype(int)
        self.vertices, slots, shares = (
            self._array(primitive["attributes"][it]) for it in ("POSITION", "JOINTS_0", "WEIGHTS_0")
        )
        self.weights = np.zeros((len(slots), len(self.names)))
        np.add.at(self.weights, (np.arange(len(slots))[:, None], slots), shares)

    def posed(self, frames):
        """glTF's skinning, for each joint's frame (4, 4) in the scene."""
        blend = np.einsum("vj,jab->vab", self.weights, frames @ self.inverses)
        return np.einsum("vab,vb->va", blend[:, :3, :3], self.vertices) + blend[:, :3, 3]

    def _array(self, index):
        accessor = self._tree["accessors"][index]
        view = self._tree["bufferViews"][accessor["bufferView"]]
        dtype = {5121: "u1", 5123: "u2", 5125: "u4", 5126: "f4"}[accessor["componentType"]]
        width = {"SCALAR": 1, "VEC3": 3, "VEC4": 4, "MAT4": 16}[accessor["type"]]
        start = view.get("byteOffset", 0) + accessor.get("byteOffset", 0)
        return np.frombuffer(self._binary, dtype, width * accessor["count"], start).reshape(
            -1, width
        )

    def _line(self, node):
        return [node, *(self._line(self._parents[node]) if node in self._parents else ())]

    def _frame(self, index):
        frame = np.eye(4)
        for node in (self._tree["nodes"][it] for it in self._line(index)):
            turn = Rotation.from_quat(node.get("rotation", (0, 0, 0, 1))).as_matrix()
            local = matrix(turn * node.get("scale", 1), node.get("translation", 0))
            frame = np.reshape(node.get("matrix", local.T), (4, 4)).T @ frame
        return frame


def joint_name(webxr):
    words = webxr.replace("pinky", "little").split("-")
    return "_".join(word for word in words if word not in ("finger", "phalanx"))


def with_webxr_hands():
    """The mannequin, with WebXR's generic hands for its own. Also gives each side's `Skin`."""
    figure, skins = mannequin(), {}
    is_hand = [("hand" in it or any(f in it for f in FINGERS)) for it in figure.joints]
    figure.faces = figure.faces[(figure.weights[:, is_hand].sum(axis=1) == 0)[figure.faces].all(1)]
    for side, sign in SIDES.items():
        skin = skins[side] = Skin(DATA / "hands" / f"generic-hand-{side}.glb")
        names = [f"{side}_{joint_name(name)}" for name in skin.names]
        # WebXR's wrist has -Z along the fingers, and +Y out of the back of the hand.
        wrist = matrix(
            np.array([[sign, 0, 0], [0, 0, -sign], [0, 1, 0]]), figure.joints[f"{side}_hand"]
        )
        placing = wrist @ np.linalg.inv(skin.frames[names.index(f"{side}_wrist")])
        fingers = {joint for finger in FINGERS for joint in finger_joints(side, finger)}
        weights = {}
        for name, frame, column in zip(names, placing @ skin.frames, skin.weights.T, strict=True):
            bone = name if name in fingers else f"{side}_hand"
            weights[bone] = weights.get(bone, 0) + column
            if name in fingers:
                figure.joints[name] = frame[:3, 3]
        figure.add(skin.posed(placing @ skin.frames), skin.faces, weights, (0.7, 0.45, 0.33))
    return figure, skins
