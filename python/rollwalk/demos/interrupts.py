"""Keeps Ctrl-C and `kill` from cutting short the very work that saves an episode."""

from __future__ import annotations

import contextlib
import math
import signal
import threading
import time
from collections.abc import Callable, Iterator

_ECHO_SECONDS = 3.0


@contextlib.contextmanager
def _intercepted(decide: Callable[[Callable[[], object]], object]) -> Iterator[None]:
    """Each Ctrl-C gives `decide` a function that does what would have been done."""
    handler = signal.getsignal(signal.SIGINT)
    if not callable(handler) or threading.current_thread() is not threading.main_thread():
        yield
        return
    signal.signal(signal.SIGINT, lambda number, frame: decide(lambda: handler(number, frame)))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)


@contextlib.contextmanager
def uninterrupted() -> Iterator[None]:
    """Puts Ctrl-C off until the block has run."""
    caught: list[Callable[[], object]] = []
    try:
        with _intercepted(caught.append):
            yield
    finally:
        if caught:
            caught[0]()


def interrupted_once() -> contextlib.AbstractContextManager[None]:
    """Ignores a Ctrl-C that closely follows another, as from `timeout` or an impatient finger."""
    latest = -math.inf

    def decide(interrupt: Callable[[], object]) -> None:
        nonlocal latest
        if time.monotonic() - latest > _ECHO_SECONDS:
            latest = time.monotonic()
            interrupt()

    return _intercepted(decide)


@contextlib.contextmanager
def termination_put_off() -> Iterator[list[int]]:
    """Lists each `kill` or closing of the terminal, and lets it end the process after the block."""
    caught: list[int] = []
    may_catch = threading.current_thread() is threading.main_thread()
    fatal = [
        number
        for number in (signal.SIGTERM, signal.SIGHUP)
        if may_catch and signal.getsignal(number) == signal.SIG_DFL
    ]
    for number in fatal:
        signal.signal(number, lambda received, _: caught.append(received))
    try:
        yield caught
    finally:
        for number in fatal:
            signal.signal(number, signal.SIG_DFL)
        if caught:
            signal.raise_signal(caught[0])
