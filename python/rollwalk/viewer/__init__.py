"""A live view of a world or a recording in a browser. It needs the `viewer` extra."""

from rollwalk.viewer.coach import Coach
from rollwalk.viewer.pilot import teleoperate
from rollwalk.viewer.task_pilot import teleoperate_task
from rollwalk.viewer.viewer import Viewer

__all__ = ["Coach", "Viewer", "teleoperate", "teleoperate_task"]
