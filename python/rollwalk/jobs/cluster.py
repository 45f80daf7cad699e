"""Workers on a Ray cluster. Files travel through Ray, so its machines need no disk in common."""

from __future__ import annotations

import functools
import logging
import pickle
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

from rollwalk import _host
from rollwalk._extras import require
from rollwalk.errors import Error
from rollwalk.jobs.job import ATTEMPTS, KILLED, Job, Work, attempt
from rollwalk.jobs.processes import pickled

# Jobs that wait keep the workers busy, and tell an autoscaler that more are wanted.
_JOBS_FOR_EACH_CORE = 2
_FEWEST_JOBS = 4

_Files = dict[str, bytes]


class _SentFile(NamedTuple):
    name: str
    data: bytes


class Cluster:
    """It uses the process's connection to Ray if there is one, and otherwise makes its own."""

    def __init__(self, work: Work, address: str, most: int | None) -> None:
        require("ray", "ray")
        import ray

        given = pickled(work)
        self._ray: Any = ray
        self._is_own = not ray.is_initialized()
        if self._is_own:
            try:
                ray.init(address, logging_level=logging.ERROR)
            except (ConnectionError, RuntimeError, ValueError) as error:
                raise Error(f"cannot use a Ray cluster at {address!r}: {error}") from None
        self._most, self._work = most, ray.put(given)
        self._remote = self._ray.remote(num_cpus=1, max_retries=ATTEMPTS - 1)(_do)
        self._running: dict[Any, tuple[Job, Path]] = {}

    def has_room(self) -> bool:
        cores = int(self._ray.cluster_resources().get("CPU", 0))
        return len(self._running) < (self._most or max(_JOBS_FOR_EACH_CORE * cores, _FEWEST_JOBS))

    def start(self, job: Job, draft: Path) -> None:
        item = job.item
        if isinstance(item, Path):
            item = _SentFile(item.name, item.read_bytes())
        self._running[self._remote.remote(self._work, item, _host.version())] = job, draft

    def wait(self) -> tuple[Job, str | None]:
        errors = self._ray.exceptions
        (result,), _ = self._ray.wait(list(self._running))
        job, draft = self._running.pop(result)
        try:
            fault, files = self._ray.get(result)
        except (errors.WorkerCrashedError, errors.NodeDiedError, errors.OutOfMemoryError):
            return job, KILLED
        except errors.RayTaskError as error:
            raise error.cause from error
        except errors.RayError as error:
            raise Error(f"the Ray cluster failed at {job.name}: {error}") from None
        _unpack(files, draft)
        return job, fault

    def close(self) -> None:
        try:
            for result in self._running:
                self._ray.cancel(result)
        finally:
            if self._is_own:
                self._ray.shutdown()


@functools.lru_cache(maxsize=1)
def _loaded(work: bytes) -> Work:
    """A worker keeps its work between jobs, and with it the scenes that it has built."""
    loaded: Work = pickle.loads(work)
    return loaded


def _do(work: bytes, item: Any, version: str) -> tuple[str | None, _Files]:
    if version != _host.version():
        raise Error(f"a Ray worker has rollwalk {_host.version()}, and this machine has {version}")
    with tempfile.TemporaryDirectory(prefix="rollwalk-") as scratch:
        draft = Path(scratch, "result")
        if isinstance(item, _SentFile):
            path = Path(scratch, "item", item.name)
            _unpack({".": item.data}, path)
            item = path
        fault = attempt(_loaded(work), item, draft)
        paths = [] if fault else [path for path in [draft, *draft.rglob("*")] if path.is_file()]
        return fault, {str(path.relative_to(draft)): path.read_bytes() for path in paths}


def _unpack(files: _Files, root: Path) -> None:
    for name, data in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(data)
