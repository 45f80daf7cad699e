"""Writes LeRobot's format v3.0, with pyarrow and PyAV. LeRobot itself needs Python 3.12."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from rollwalk._extras import require
from rollwalk.datasets.demonstration import Demonstration
from rollwalk.datasets.pieces import Piece
from rollwalk.datasets.views import View
from rollwalk.demos import Recording

_OWN_FILE = re.compile(
    r"meta/(info\.json|stats\.json|tasks\.parquet)"
    r"|(data|meta/episodes|videos/[^/]+)/chunk-\d+/file-\d+\.(parquet|mp4)"
)


@dataclass(frozen=True)
class LeRobot:
    """The two halves of the work are in modules that need the extra."""

    lossless: bool

    def check(self, out: Path) -> None:
        require("datasets", "pyarrow", "av", "PIL")
        if out.exists() and not out.is_dir():
            raise ValueError(f"a LeRobot dataset is a folder, but {out} is a file")
        if out.exists() and (stranger := _stranger_in(out)):
            raise ValueError(
                f"{out} holds more than a LeRobot dataset ({stranger}); choose another folder"
            )

    def check_views(self, views: Sequence[View]) -> None:
        """Refuses a size that video cannot have, and two images under one feature's name."""
        depths = {f"{view.name}_depth" for view in views if "depth" in view.images}
        for view in views:
            if view.name in depths and "rgb" in view.images:
                raise ValueError(f"the camera {view.name} has the name of another's depth image")
            if not self.lossless and "rgb" in view.images and any(side % 2 for side in view.size):
                raise ValueError(
                    f"video needs an even width and height, but the camera {view.name} is "
                    f"{view.size[0]}x{view.size[1]}; change that, or ask for lossless images"
                )

    def convert(self, shown: Demonstration, recording: Recording, folder: Path) -> None:
        from rollwalk.datasets.lerobot_piece import write_piece

        self.check_views(shown.views)
        write_piece(shown, recording, folder, self.lossless)

    def join(self, pieces: Iterable[Piece], frames: int, draft: Path) -> None:
        from rollwalk.datasets.lerobot_joining import join

        join(pieces, frames, draft)


def _stranger_in(folder: Path) -> str | None:
    """A file, at any depth, that no export would have written."""
    paths = (path for path in folder.rglob("*") if path.is_symlink() or not path.is_dir())
    names = (path.relative_to(folder).as_posix() for path in paths)
    return next((name for name in names if not _OWN_FILE.fullmatch(name)), None)
