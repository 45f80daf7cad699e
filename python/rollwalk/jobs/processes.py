"""Workers on this machine.

The standard library's pools do not suit: one dead worker breaks or hangs them, their workers
outlive a parent that is killed, and they run the user's script again as they start.
"""

from __future__ import annotations

import contextlib
import os
import pickle
import subprocess
import sys
import traceback
from dataclasses import dataclass
from multiprocessing.connection import Connection, Pipe, wait
from pathlib import Path

import cloudpickle

from rollwalk.errors import Error
from rollwalk.jobs.drafts import remove
from rollwalk.jobs.job import ATTEMPTS, KILLED, Job, Work, attempt

_PROGRAM = """
import sys
sys.path[:] = sys.argv[2:]
from rollwalk.jobs.processes import serve
serve(int(sys.argv[1]))
"""


class Inline:
    """Does each job in this process, when it is waited for."""

    def __init__(self, work: Work) -> None:
        self._work = work
        self._waiting: list[tuple[Job, Path]] = []

    def has_room(self) -> bool:
        return not self._waiting

    def start(self, job: Job, draft: Path) -> None:
        self._waiting.append((job, draft))

    def wait(self) -> tuple[Job, str | None]:
        job, draft = self._waiting.pop()
        return job, attempt(self._work, job.item, draft)

    def close(self) -> None:
        self._waiting.clear()


@dataclass
class _Assignment:
    job: Job
    draft: Path
    attempts: int = 0


class Processes:
    """Starts each process when it is first needed, and replaces any that dies."""

    def __init__(self, work: Work, number: int) -> None:
        self._work, self._number = pickled(work), number
        self._processes: dict[Connection, subprocess.Popen[bytes]] = {}
        self._busy: dict[Connection, _Assignment] = {}

    def has_room(self) -> bool:
        return len(self._busy) < self._number

    def start(self, job: Job, draft: Path) -> None:
        self._assign(_Assignment(job, draft))

    def wait(self) -> tuple[Job, str | None]:
        while True:
            ready = wait(list(self._busy))
            line = next(line for line in self._busy if line in ready)
            assignment = self._busy.pop(line)
            try:
                answer = line.recv_bytes()
            except (EOFError, OSError):
                self._end(line)
                if assignment.attempts == ATTEMPTS:
                    return assignment.job, KILLED
                self._assign(assignment)
                continue
            return assignment.job, _fault_in(answer)

    def close(self) -> None:
        for line in list(self._processes):
            self._end(line)

    def _assign(self, assignment: _Assignment) -> None:
        idle = [line for line in self._processes if line not in self._busy]
        line = idle[0] if idle else self._launch()
        assignment.attempts += 1
        self._busy[line] = assignment
        with contextlib.suppress(OSError):  # waiting finds that it has died
            if not idle:
                line.send_bytes(self._work)
            line.send((assignment.job.item, assignment.draft))

    def _launch(self) -> Connection:
        ours, theirs = Pipe()
        with theirs:
            self._processes[ours] = subprocess.Popen(
                [sys.executable, "-c", _PROGRAM, str(theirs.fileno()), *map(str, sys.path)],
                stdin=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                # Every core has a worker already, so a policy's own threads would only contend.
                env={"OMP_NUM_THREADS": "1", **os.environ},
                start_new_session=True,  # Ctrl-C is for the parent to deal with
            )
        return ours

    def _end(self, line: Connection) -> None:
        process = self._processes.pop(line)
        process.kill()
        process.wait()
        line.close()


def pickled(work: Work) -> bytes:
    """With the functions and classes of the user's script, which a worker cannot import."""
    try:
        return bytes(cloudpickle.dumps(work))
    except (TypeError, pickle.PicklingError) as error:
        raise Error(
            f"the policy or the task cannot be sent to a worker ({error}). Give it by name, as "
            "'module:name', or use one worker"
        ) from None


class _WorkerError(Exception):
    """Holds the traceback that an error had in its own process."""


def _fault_in(answer: bytes) -> str | None:
    fault, error, trace = pickle.loads(answer)
    if error is not None:
        raise error from _WorkerError(f"in a worker:\n{trace}")
    return None if fault is None else str(fault)


def serve(descriptor: int) -> None:
    """A worker's whole life. It ends when its parent does."""
    with Connection(descriptor) as line, contextlib.suppress(EOFError, ConnectionError):
        given, work = line.recv_bytes(), None
        while True:
            item, draft = line.recv()
            try:
                work = work or pickle.loads(given)
                remove(draft)  # a worker that died may have left some of it
                answer = pickle.dumps((attempt(work, item, draft), None, ""))
            except Exception as error:
                answer = _failure(error)
            line.send_bytes(answer)


def _failure(error: Exception) -> bytes:
    trace = "".join(traceback.format_exception(error))
    try:
        answer = bytes(cloudpickle.dumps((None, error, trace)))
        pickle.loads(answer)
    except Exception:  # not every exception survives the trip
        return pickle.dumps((None, Error(repr(error)), trace))
    return answer
