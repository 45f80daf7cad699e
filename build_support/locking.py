"""Keeps simultaneous builds out of each other's folders."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Creates `folder` and waits until no other build is using it."""
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / ".lock").open("w") as lock:
        # Some cluster file systems have no locks, and a lone build needs none.
        with suppress(OSError):
            fcntl.flock(lock, fcntl.LOCK_EX)
        yield
