"""Libraries that are not installed with rollwalk."""

import importlib.util

from rollwalk.errors import Error


def require(extra: str, *modules: str) -> None:
    """Names the extra to install, if one of its modules is missing."""
    for module in modules:
        if importlib.util.find_spec(module) is None:
            raise Error(f"this needs {module}: install rollwalk's `{extra}` extra")
