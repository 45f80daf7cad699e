"""What a runner is given, and what it tells."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol, TypeAlias

from rollwalk.errors import Error

# How often a job is begun before it is taken to be what kills its worker.
ATTEMPTS = 3
KILLED = f"its worker was killed {ATTEMPTS} times; it may need more memory"


class UnusableError(Error):
    """One item cannot be done, though the others can. The message says why."""


@dataclass(frozen=True)
class Job:
    """One item of work.

    Attributes:
        name: For the user.
        item: What the work is given. A `Path` is a file, which is sent to a worker that is remote.
        target: The file or folder to make. It appears whole or not at all.
    """

    name: str
    item: Any
    target: Path


# It is given a job's item, and a path at which to make the result.
Work: TypeAlias = Callable[[Any, Path], None]


class Workers(Protocol):
    """Where jobs are done."""

    def has_room(self) -> bool:
        """Whether another job should be started now."""

    def start(self, job: Job, draft: Path) -> None:
        """Begins to make a job's result at `draft`."""

    def wait(self) -> tuple[Job, str | None]:
        """A job that has ended, and why if it is unusable. Any other failure is raised."""

    def close(self) -> None:
        """Stops whatever is running."""


@dataclass
class Report:
    """How far a job has got.

    Attributes:
        stage: A word for what it is doing.
        total: How many episodes that has.
        made: How many this run has done.
        found: How many an earlier run had done.
        skipped: Why each could not be done, by its name.
        successes: Once `collect` has ended, how many of those made or found achieved their task.
    """

    stage: str
    total: int
    made: int = 0
    found: int = 0
    skipped: dict[str, str] = field(default_factory=dict)
    successes: int | None = None

    @property
    def finished(self) -> int:
        """How many have been dealt with, in any way."""
        return self.made + self.found + len(self.skipped)


Watcher: TypeAlias = Callable[[Report], object]


def attempt(work: Work, item: Any, draft: Path) -> str | None:
    """Does one job. Returns why, if it is unusable."""
    try:
        work(item, draft)
    except UnusableError as error:
        return str(error)
    return None
