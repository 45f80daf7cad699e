"""Hands jobs to workers, and keeps each result only when it is whole."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from rollwalk import _checks, _host
from rollwalk._checks import count
from rollwalk.jobs.drafts import draft_for, drafts_in, keep, remove
from rollwalk.jobs.job import Job, Report, Watcher, Work, Workers
from rollwalk.jobs.processes import Inline, Processes

_Item = TypeVar("_Item")


@dataclass(frozen=True)
class Runner:
    """Where and how jobs run. See `rw.datasets.collect` for the attributes."""

    workers: int | None = None
    shard: tuple[int, int] | None = None
    ray: str | None = None
    watch: Watcher | None = None

    def __post_init__(self) -> None:
        if self.workers is not None:
            count(self.workers, "workers", 1, 2**20)
        if self.ray is not None and not _checks.text(self.ray, "ray"):
            raise ValueError("ray must be a cluster's address, or 'auto'; not empty")
        if self.shard is not None:
            if not isinstance(self.shard, tuple | list) or len(self.shard) != 2:
                raise TypeError(f"shard must be (index, count), not {self.shard!r}")
            shards = count(self.shard[1], "the count of shards", 1, 2**20)
            count(self.shard[0], "the shard's index", 0, shards)

    def share_of(self, items: Sequence[_Item]) -> Sequence[_Item]:
        """This shard's. The last index is the same as 0, so that arrays may count from 0 or 1."""
        index, shards = self.shard or (0, 1)
        return items[index % shards :: shards]

    def tell(self, report: Report) -> None:
        """Lets the watcher know of a change."""
        if self.watch is not None:
            self.watch(report)

    def run(self, work: Work, jobs: Iterable[Job], folder: Path, report: Report) -> None:
        """Does those whose targets, which are in `folder`, are not there yet."""
        abandoned = drafts_in(folder)
        drafts: dict[Path, Path] = {}
        self.tell(report)
        with contextlib.ExitStack() as stack:
            stack.callback(_remove_all, drafts.values())
            workers: Workers | None = None
            for job in jobs:
                for draft in abandoned.pop(job.target.name, []):
                    remove(draft)
                if job.target.exists():
                    report.found += 1
                    self.tell(report)
                    continue
                if workers is None:
                    workers = stack.enter_context(contextlib.closing(self._workers(work)))
                while not workers.has_room():
                    self._finish_one(workers, drafts, report)
                drafts[job.target] = draft_for(job.target)
                workers.start(job, drafts[job.target])
            while workers is not None and drafts:
                self._finish_one(workers, drafts, report)

    def _workers(self, work: Work) -> Workers:
        if self.ray is not None:
            from rollwalk.jobs.cluster import Cluster

            return Cluster(work, self.ray, self.workers)
        number = self.workers or _host.processors()
        return Inline(work) if self.workers == 1 else Processes(work, number)

    def _finish_one(self, workers: Workers, drafts: dict[Path, Path], report: Report) -> None:
        job, fault = workers.wait()
        if job.target.exists():  # another shard had a copy of the item, and was quicker
            report.found += 1
        elif fault is None:
            keep(drafts[job.target], job.target)
            report.made += 1
        else:
            report.skipped[job.name] = fault
        remove(drafts.pop(job.target))
        self.tell(report)


def _remove_all(drafts: Iterable[Path]) -> None:
    for draft in drafts:
        remove(draft)
