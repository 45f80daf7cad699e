"""Demonstrations: recording them, and playing them back."""

from rollwalk.demos.episode import TaskEpisode
from rollwalk.demos.recorder import Recorder
from rollwalk.demos.recording import Recording
from rollwalk.demos.replay import DivergenceError

__all__ = ["DivergenceError", "Recorder", "Recording", "TaskEpisode"]
