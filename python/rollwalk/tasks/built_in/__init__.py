"""The tasks that come with rollwalk. Their per-step work is in csrc/tasks."""

from rollwalk.tasks.built_in.assist import Assist
from rollwalk.tasks.built_in.deliver import Fetch, Transport
from rollwalk.tasks.built_in.navigate import Navigate

__all__ = ["Assist", "Fetch", "Navigate", "Transport"]
