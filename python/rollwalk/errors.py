"""rollwalk's own exceptions. Bad input raises ValueError or TypeError."""

from rollwalk._core import Error, RemovedError, StateError

__all__ = ["Error", "RemovedError", "SceneFileError", "SceneWarning", "StateError"]


class SceneFileError(Error, ValueError):
    """A scene's file cannot be used. The message names the file, the place in it and the cause."""


class SceneWarning(UserWarning):
    """A scene was loaded, but something in it had to be guessed or could not be found."""
