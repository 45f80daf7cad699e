"""A folder of numbered episodes."""

import re
import tempfile
from pathlib import Path

_NAME = re.compile(r"episode-(\d+)\.mcap")


def last_number(folder: Path) -> int:
    """Makes the folder, and finds out now, before anyone has worked, if it cannot be written."""
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"episodes are recorded in a folder, but {folder} is a file")
    folder.mkdir(parents=True, exist_ok=True)
    try:
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(folder)) from None
    matches = (_NAME.fullmatch(path.name) for path in folder.iterdir())
    return max((int(match[1]) for match in matches if match), default=0)
