"""Long jobs that make one file for each item: here, on every core, or on a Ray cluster."""

from rollwalk.jobs.job import Job, Report, UnusableError, Watcher
from rollwalk.jobs.runner import Runner

__all__ = ["Job", "Report", "Runner", "UnusableError", "Watcher"]
