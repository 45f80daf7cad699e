"""Finds the recordings that the user means."""

from __future__ import annotations

import errno
import os
import re
from collections.abc import Iterable
from pathlib import Path

from rollwalk._files import FilePath, checked_path


def recordings_in(sources: Iterable[FilePath] | FilePath) -> list[Path]:
    """Files as they are given, and in each folder every .mcap at any depth, in counting order."""
    given = [sources] if isinstance(sources, str | os.PathLike) else list(sources)
    found: dict[Path, Path] = {}
    for source in (checked_path(source, "recording") for source in given):
        if not source.exists():
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), os.fspath(source))
        for path in sorted(_within(source), key=_counting_order) if source.is_dir() else [source]:
            found.setdefault(path.resolve(), path)
    if not found:
        raise ValueError(f"there are no .mcap files in {', '.join(map(str, given)) or 'nothing'}")
    return list(found.values())


def _within(folder: Path) -> Iterable[Path]:
    for path in folder.rglob("*.[mM][cC][aA][pP]"):
        # Hidden files are drafts, or what macOS leaves beside a copy.
        if not any(part.startswith(".") for part in path.relative_to(folder).parts):
            yield path


def _counting_order(path: Path) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(24), str(path))
