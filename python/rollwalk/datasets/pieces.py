"""An export is made in pieces, one for each recording, which are then joined."""

from __future__ import annotations

import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from rollwalk.datasets.demonstration import Demonstration
from rollwalk.demos import Recording

ABOUT_FILE = "about.json"


@dataclass(frozen=True, slots=True)
class Piece:
    """One episode that has been converted.

    Attributes:
        folder: It holds `ABOUT_FILE`, and the format's own files.
        source: The recording's name, as the user gave it.
        length: Its count of actions.
        is_valid: Whether it is held out. Those come last.
    """

    folder: Path
    source: str
    length: int
    is_valid: bool

    def about(self) -> dict[str, Any]:
        """A demonstration's `about`, with its "layout", "length" and "recording"."""
        return {**about_in(self.folder), "recording": self.source}


def about_in(folder: Path) -> dict[str, Any]:
    """It is empty for a recording whose outcome was not wanted."""
    about: dict[str, Any] = json.loads((folder / ABOUT_FILE).read_bytes())
    return about


class Format(Protocol):
    """A kind of dataset."""

    def check(self, out: Path) -> None:
        """Refuses to begin if a library is missing, or if `out` is a thing not to replace."""

    def convert(self, shown: Demonstration, recording: Recording, folder: Path) -> None:
        """Writes one piece."""

    def join(self, pieces: Iterable[Piece], frames: int, draft: Path) -> None:
        """Makes the dataset, from one piece at a time. `frames` is their total length."""


def storable(text: str) -> str:
    """Spells out what neither HDF5 nor Arrow can hold: a NUL, or a file name's stray byte."""
    return text.replace("\0", "\\x00").encode(errors="backslashreplace").decode()
