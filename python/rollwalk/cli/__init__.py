"""The `rollwalk` command."""

from rollwalk.cli.program import main

__all__ = ["main"]
