"""What this process has to work with."""

import functools
import os


@functools.cache
def version() -> str:
    """rollwalk's, as it was installed."""
    from importlib import metadata  # it is slow to import, and slower to ask

    return metadata.version("rollwalk")


def processors() -> int:
    """Those that this process may use, which under a scheduler are fewer than the machine has."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
