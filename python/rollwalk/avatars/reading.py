"""The steps from a file to an avatar."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

import numpy as np

from rollwalk import _core, _files
from rollwalk.avatars import bundle, mapping
from rollwalk.avatars.figure import between_eyes, make_figure, stand_up
from rollwalk.avatars.garments import make_garments
from rollwalk.avatars.gltf import GltfFile
from rollwalk.avatars.materials import read_pictures
from rollwalk.avatars.nodes import Nodes
from rollwalk.avatars.patches import read_patches
from rollwalk.avatars.survey import Survey
from rollwalk.clips import matrices, naming
from rollwalk.errors import MALFORMED, SceneFileError
from rollwalk.ik.skeleton import Skeleton

USUAL_HEIGHT = 1.75
_SHORTEST, _TALLEST = 0.9, 2.3
_UNITS = (1.0, 0.01, 0.001, 100.0)  # the last is a file whose centimetres were converted twice


class Reading:
    """A file whose bones have been found and measured.

    Attributes:
        names: Of each bone's node.
        height: Its own, in metres.
    """

    def __init__(self, path: _files.FilePath, table: Mapping[str, str] | None) -> None:
        self._path = _files.checked_path(path, "glTF or VRM")
        table = {} if table is None else table
        naming.check_table(table, "bones", mapping.MAPPABLE)
        with _blaming(self._path, "is damaged, or is not glTF", repr):
            self._file = GltfFile(self._path)
            nodes = Nodes(self._file)
            placing, bones = stand_up(nodes, mapping.find_bones(nodes, table))
            self._patches = read_patches(nodes, bones, placing)
            eyes = mapping.find_eyes(nodes, bones["head"])
        self.names = {bone: bones[bone].name for bone in mapping.MAPPABLE if bone in bones}
        with _blaming(self._path, "has proportions that cannot work", str):
            places = {bone: (placing @ nodes.frames[it.line])[:3, 3] for bone, it in bones.items()}
            self._survey = Survey(self._patches)
            self._figure = make_figure(places, self._survey)
        self._eyes = between_eyes(
            self._figure, [(placing @ nodes.frames[eye.line])[:3, 3] for eye in eyes]
        )
        size = self._figure.height / float(matrices.length(placing[0, :3]))
        heights = (round(size * unit, 3) for unit in _UNITS)
        self.height = next((it for it in heights if _SHORTEST <= it <= _TALLEST), USUAL_HEIGHT)

    def skeleton(self, height: float) -> Skeleton:
        """For a person of this many metres."""
        return self._figure.skeleton.scaled(height / self._figure.height)

    def asset(self) -> object:
        """The core's, which it has checked."""
        with _blaming(self._path, "is damaged, or is not glTF", repr):
            images = {it.material.image for it in self._patches if it.material.image is not None}
            pictures = read_pictures(self._file, images)
            garments = make_garments(self._patches, pictures, self._figure)
        if not garments:
            self._file.fail("has a skeleton, but no mesh that can be seen")
        with _blaming(self._path, "has proportions that cannot work", str):
            block = bundle.pack(self._figure, self._survey, garments, self.height, self._eyes)
            asset = _core.make_asset(block)
            _core.avatar_notes(asset)
        return asset


@contextlib.contextmanager
def _blaming(path: Path, problem: str, words: Callable[[object], str]) -> Iterator[None]:
    """The description's every value could be of any type, so its faults are caught here."""
    try:
        with np.errstate(all="ignore"):
            yield
    except SceneFileError:
        raise
    except MALFORMED as error:
        raise SceneFileError(f"{path}: the file {problem} ({words(error):.300})") from None
