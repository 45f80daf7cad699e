"""Libraries that are not installed with rollwalk."""

import importlib.util
from typing import Any

from rollwalk.errors import Error

_PACKAGES = {"PIL": "pillow", "collada": "pycollada"}


def require(extra: str, *modules: str, purpose: str = "this") -> None:
    """Names the extra to install, if one of its modules is missing. It imports none of them."""
    for module in modules:
        if importlib.util.find_spec(module) is None:
            raise _lack_of(module, purpose, extra)


def imported(module: str, purpose: str, extra: str) -> Any:
    """Returns a module, or says how to get it."""
    try:
        return importlib.import_module(module)
    except ImportError:
        raise _lack_of(module, purpose, extra) from None


def _lack_of(module: str, purpose: str, extra: str) -> Error:
    top = module.partition(".")[0]
    package = _PACKAGES.get(top, top)
    return Error(
        f"{purpose} needs {package}: install rollwalk's `{extra}` extra, or `pip install {package}`"
    )
