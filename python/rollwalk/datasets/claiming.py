"""Keeps a folder of episodes to one set of settings.

Episodes of two kinds under one set of names would pass for each other on resuming.
"""

from __future__ import annotations

import contextlib
import fcntl
import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

from rollwalk import _files
from rollwalk.errors import MALFORMED

SETTINGS_FILE = "collection.json"
# Of the file that a policy is in. A collection that lacks it is taken to match.
POLICY_DIGEST = "policy_digest"


@contextlib.contextmanager
def claimed(folder: Path, settings: dict[str, Any]) -> Iterator[None]:
    """Refuses a folder that has other settings, if it has episodes or a run is using it."""
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"episodes are recorded in a folder, but {folder} is a file")
    path = folder / SETTINGS_FILE
    if _has_episodes(folder):  # then its settings will never change
        _compare(path, path.read_bytes() if path.exists() else b"", settings)
        yield
        return
    folder.mkdir(parents=True, exist_ok=True)
    with path.open("a+b", buffering=0) as file:
        if _lock(file, fcntl.LOCK_EX | fcntl.LOCK_NB) and not _has_episodes(folder):
            _replace(path, file, settings)
        _lock(file, fcntl.LOCK_SH)
        # Another run may have had its turn between the two locks.
        _compare(path, _contents(file), settings)
        yield


def _has_episodes(folder: Path) -> bool:
    return any(folder.glob("episode-*.mcap"))


def _lock(file: BinaryIO, kind: int) -> bool:
    """False if another run has it. Some clusters' file systems have no locks, and never refuse."""
    try:
        fcntl.flock(file, kind)
    except OSError as error:
        return not isinstance(error, BlockingIOError)
    return True


def _contents(file: BinaryIO) -> bytes:
    file.seek(0)
    return file.read()


def _replace(path: Path, file: BinaryIO, settings: dict[str, Any]) -> None:
    """In place, because the lock is the file's and not its name's."""
    earlier = _contents(file)
    if earlier and _settings_in(path, earlier) == settings:
        return
    file.truncate(0)
    file.write(json.dumps(settings, indent=2).encode() + b"\n")
    os.fsync(file.fileno())


def _compare(path: Path, data: bytes, settings: dict[str, Any]) -> None:
    if not data:
        raise ValueError(f"{path.parent} has episodes that were not collected; use another folder")
    earlier = _settings_in(path, data)
    for name in {**earlier, **settings}:
        if name != POLICY_DIGEST and earlier.get(name) != settings.get(name):
            raise ValueError(
                f"{path.parent} was collected with {name}={earlier.get(name)!r}, and not "
                f"{settings.get(name)!r}; use another folder"
            )
    if earlier.get(POLICY_DIGEST) not in (None, settings.get(POLICY_DIGEST)):
        raise ValueError(
            f"the file of the policy {settings['policy']!r} has been edited since {path.parent} "
            f"was collected; use another folder, or, if it acts the same, delete {POLICY_DIGEST} "
            f"from {path.name}"
        )


def _settings_in(path: Path, data: bytes) -> dict[str, Any]:
    """Refuses a file of the user's own that has the same name."""
    try:
        settings = dict(json.loads(_files.decoded(data)))
    except MALFORMED as error:
        raise ValueError(f"{path} is damaged ({error})") from None
    if not {"task", "policy", "chunk"} <= settings.keys():
        raise ValueError(f"{path} does not hold a collection's settings; use another folder")
    return settings
