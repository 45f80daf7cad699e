"""Results are made under hidden names, and renamed when they are whole."""

from __future__ import annotations

import os
import re
import secrets
import shutil
from pathlib import Path

_DRAFT = re.compile(r"\.(.+)\.[0-9a-f]{8}\.part")


def draft_for(target: Path) -> Path:
    """A hidden name beside it, which no other run will choose."""
    return target.with_name(f".{target.name}.{secrets.token_hex(4)}.part")


def keep(draft: Path, target: Path) -> None:
    """Renames a file or a folder once it is on the disk, so a power cut leaves no half of one."""
    for path in [draft, *draft.rglob("*")]:
        if path.is_file():
            with path.open("rb") as file:
                os.fsync(file.fileno())
    draft.replace(target)


def remove(path: Path) -> None:
    """A file or a folder, if it is there."""
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)


def drafts_in(folder: Path) -> dict[str, list[Path]]:
    """By their targets' names. Those of other shards may still be in use."""
    drafts: dict[str, list[Path]] = {}
    for path in folder.glob(".*.part"):
        if match := _DRAFT.fullmatch(path.name):
            drafts.setdefault(match[1], []).append(path)
    return drafts
