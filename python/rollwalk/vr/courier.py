"""Makes calls on a thread of its own, so that one which never returns cannot hang the program.

OpenXR's calls have no time limits, and a signal that lands in one can break its connection.
"""

from __future__ import annotations

import queue
import signal
import threading
from collections.abc import Callable
from typing import Any, TypeVar

_Result = TypeVar("_Result")
_Reply = queue.SimpleQueue[tuple[Any, BaseException | None]]


class Courier:
    """Its calls are made one at a time, in order."""

    def __init__(self, name: str) -> None:
        self._calls: queue.SimpleQueue[tuple[Callable[[], Any], _Reply] | None] = (
            queue.SimpleQueue()
        )
        threading.Thread(target=self._serve, name=name, daemon=True).start()

    def call(self, function: Callable[[], _Result], seconds: float) -> _Result:
        """Its result or exception. After a TimeoutError or Ctrl-C, the call itself goes on."""
        try:
            result: _Result
            result, error = self.post(function).get(timeout=seconds)
        except queue.Empty:
            raise TimeoutError from None
        if error is not None:
            raise error
        return result

    def post(self, function: Callable[[], object]) -> _Reply:
        """Does not wait."""
        reply: _Reply = queue.SimpleQueue()
        self._calls.put((function, reply))
        return reply

    def dismiss(self) -> None:
        """The thread ends when it has made the calls that it has."""
        self._calls.put(None)

    def _serve(self) -> None:
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        while (call := self._calls.get()) is not None:
            function, reply = call
            try:
                reply.put((function(), None))
            except Exception as error:  # it is raised on the thread that asked
                reply.put((None, error))
