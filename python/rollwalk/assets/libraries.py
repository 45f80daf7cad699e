"""The libraries of the `meshes` extra, which are imported when they are first needed."""

from typing import Any

from rollwalk._extras import imported


def require(module: str, purpose: str) -> Any:
    """Returns a module, or says how to get it."""
    return imported(module, purpose, "meshes")
