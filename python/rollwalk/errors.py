"""rollwalk's own exceptions. Bad input raises ValueError or TypeError."""

from rollwalk._core import Error, RemovedError, StateError

__all__ = ["Error", "RemovedError", "StateError"]
