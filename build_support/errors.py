"""How a build reports failure."""


class BuildError(Exception):
    """A failure whose message tells the user all that they need, without a traceback."""
