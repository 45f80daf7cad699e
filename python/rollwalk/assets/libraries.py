"""The libraries of the `meshes` extra, which are imported when they are first needed."""

import importlib
from typing import Any

from rollwalk.errors import Error

_PACKAGES = {"PIL": "pillow", "collada": "pycollada"}


def require(module: str, purpose: str) -> Any:
    """Returns a module, or says how to get it."""
    try:
        return importlib.import_module(module)
    except ImportError:
        top = module.partition(".")[0]
        package = _PACKAGES.get(top, top)
        raise Error(
            f"{purpose} needs {package}: install rollwalk's `meshes` extra, or "
            f"`pip install {package}`"
        ) from None
