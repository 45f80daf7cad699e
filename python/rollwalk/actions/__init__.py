"""Actions: starting them, waiting for them, and writing your own."""

from rollwalk.actions.custom import ActionFailed, CustomAction
from rollwalk.actions.handle import Action
from rollwalk.actions.waiting import wait_all, wait_any

__all__ = ["Action", "ActionFailed", "CustomAction", "wait_all", "wait_any"]
