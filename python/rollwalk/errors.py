"""rollwalk's own exceptions. Bad input raises ValueError or TypeError."""

import struct

from rollwalk._core import Error, RemovedError, StateError

__all__ = ["Error", "RemovedError", "SceneFileError", "SceneWarning", "StateError"]

# What Python raises on values from a file that are missing, of another type, too large or too deep.
MALFORMED = (
    ArithmeticError,
    AttributeError,
    LookupError,
    RecursionError,
    TypeError,
    ValueError,
    struct.error,
)


class SceneFileError(Error, ValueError):
    """A scene's file cannot be used. The message names the file, the place in it and the cause."""


class SceneWarning(UserWarning):
    """A scene was loaded, but something in it had to be guessed or could not be found."""
