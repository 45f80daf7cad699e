"""Many worlds at once."""

from rollwalk.batch.batch import Batch

__all__ = ["Batch"]
