"""A person's own body, from a file."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from rollwalk import _core, _files
from rollwalk._types import Floats
from rollwalk.avatars import bundle
from rollwalk.avatars.reading import Reading
from rollwalk.ik.skeleton import Skeleton


class Avatar:
    """A skinned body and its skeleton. Any number of replicants and worlds share one. Immutable.

    Make one with `load`. Two are equal if they would look and move alike.
    """

    __slots__ = ("_asset", "_bones", "_digest", "_height", "_skeleton")

    def __init__(self) -> None:
        raise TypeError("make an Avatar with rw.Avatar.load(path)")

    @classmethod
    def load(cls, path: _files.FilePath, *, bones: Mapping[str, str] | None = None) -> Avatar:
        """Read a `.glb`, `.gltf` or `.vrm` (0.x or 1.0) file.

        Args:
            path: The file.
            bones: The names of nodes, by bone, for any that are not recognised, as in
                `{"left_hand": "L_Paw"}`. The bones are those of `ik.Skeleton.from_tpose`.

        Raises:
            SceneFileError: It is damaged, or bones are not found, which the message lists. This
                is also a `ValueError`.
            OSError: It is missing, or cannot be read.
        """
        reading = Reading(path, bones)
        return cls._around(reading.asset(), reading.names)

    @classmethod
    def _around(cls, asset: object, bones: dict[str, str]) -> Avatar:
        avatar = cls.__new__(cls)
        avatar._set(asset, bones)
        return avatar

    def _to_bytes(self) -> bytes:
        return _core.asset_block(self._asset)

    def _set(self, asset: object, bones: dict[str, str]) -> None:
        self._asset, self._bones = asset, bones
        self._digest, notes = _core.avatar_notes(asset)
        self._height, self._skeleton = bundle.unpack(notes)

    @property
    def height(self) -> float:
        """Standing, in metres, which a replicant takes unless it is given another."""
        return self._height

    @property
    def skeleton(self) -> Skeleton:
        """Its joints in the T-pose, at that height."""
        return self._skeleton

    @property
    def bones(self) -> dict[str, str]:
        """The name of the node that each bone was found at. A world does not keep these."""
        return dict(self._bones)

    def __getstate__(self) -> dict[str, Any]:
        return {"block": self._to_bytes(), "bones": self._bones}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._set(_core.make_asset(state["block"]), state["bones"])

    def __deepcopy__(self, memo: object) -> Avatar:
        return self

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Avatar) and self._digest == other._digest

    def __hash__(self) -> int:
        return hash(self._digest)

    def __repr__(self) -> str:
        return f"<Avatar {self._digest:016x}, {self._height:.2f} m tall>"


AvatarSource: TypeAlias = Avatar | _files.FilePath


def loaded(avatar: AvatarSource | None) -> Avatar | None:
    """What an `avatar` argument stands for."""
    return avatar if avatar is None or isinstance(avatar, Avatar) else Avatar.load(avatar)


def skin_of(core: _core.World, id: int) -> tuple[Floats, NDArray[np.int64]]:
    """The vertices and triangles of all a replicant's skins, as one mesh."""
    skins = _core.avatar_skins(core, id)
    if skins is None:
        raise ValueError("this replicant has no avatar")
    vertices, faces, count = [], [], 0
    for points, corners in skins:
        vertices.append(np.frombuffer(points, np.float32).reshape(-1, 3))
        faces.append(np.frombuffer(corners, np.uint32).reshape(-1, 3).astype(np.int64) + count)
        count += len(vertices[-1])
    return np.concatenate(vertices, dtype=np.float64), np.concatenate(faces)
