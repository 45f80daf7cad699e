"""What `rollwalk collect` and `rollwalk export` share: their options, and their progress."""

import argparse
import contextlib
import importlib
import itertools
import json
import re
import signal
import sys
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rich import progress
from rich.console import Console

from rollwalk.cli.terminal import write
from rollwalk.jobs import Report

SOME_SKIPPED = 3

_SECONDS_BETWEEN_LINES = 10.0


def add_arguments(parser: argparse.ArgumentParser, option_help: str) -> None:
    """Declares the options that both have."""
    add = parser.add_argument
    add("--option", "-o", action="append", default=[], metavar="NAME=VALUE", help=option_help)
    add(
        "--import",
        dest="modules",
        action="append",
        default=[],
        metavar="MODULE",
        help="import a module that registers your own task",
    )
    add("--workers", type=int, metavar="N", help="episodes at once (default: one for each core)")
    add("--shard", metavar="I/N", help="do every Nth episode from the Ith, counting from 0 or 1")
    add("--ray", metavar="ADDRESS", help="run on a Ray cluster: HOST:PORT, or auto")


@contextlib.contextmanager
def keywords(arguments: argparse.Namespace, reserved: set[str]) -> Iterator[dict[str, Any]]:
    """Those options as the functions take them, with a display of progress for the block."""
    options = dict(map(parse_option, arguments.option))
    for name in options.keys() & reserved:
        raise ValueError(f"{name} is not one for --option; see --help")
    find_modules_here()
    for module in arguments.modules:
        if not module or module.startswith("."):
            raise ValueError(f"--import takes a module's name, such as my_task; not {module!r}")
        try:
            importlib.import_module(module)
        except ModuleNotFoundError as error:
            raise ValueError(f"cannot import {module!r}: {error}") from None
    shared = {"workers": arguments.workers, "shard": _shard(arguments.shard), "ray": arguments.ray}
    with _termination_as_interrupt(), contextlib.closing(_Display()) as display:
        yield {**options, **shared, "watch": display.show}


def status_of(report: Report) -> int:
    """Sums up what was skipped, which has been named already, and returns the exit status."""
    if not report.skipped:
        return 0
    words = f"Skipped {len(report.skipped)} of {report.total}, as named above."
    write(Console(stderr=True), (words, "yellow"))
    return SOME_SKIPPED


def find_modules_here() -> None:
    """As for `python -m`, so that the user's modules are found."""
    if "" not in sys.path:
        sys.path.append(str(Path.cwd()))


def parse_option(text: str) -> tuple[str, Any]:
    """The name and the value of an --option."""
    name, equals, value = (part.strip() for part in text.partition("="))
    if not equals or not name:
        raise ValueError(f"--option must be NAME=VALUE, as in rays=16; not {text!r}")
    return name.replace("-", "_"), _value(value)


def _value(text: str) -> Any:
    """JSON, or a word; or a list, if it has commas or is a size such as 64x48."""
    for attempt in (text, {"none": "null"}.get(text.lower(), text.lower())):
        with contextlib.suppress(ValueError):
            value = json.loads(attempt)
            if attempt is text or not isinstance(value, str | list | dict):
                return value
    if re.fullmatch(r"\d+x\d+", text):
        return [int(side) for side in text.split("x")]
    if "," in text and not Path(text).exists():
        return [_value(part.strip()) for part in text.strip("()[]").split(",") if part.strip()]
    return text


def _shard(text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    if not (match := re.fullmatch(r"\s*(\d+)\s*/\s*(\d+)\s*", text)):
        raise ValueError(f"--shard must be I/N, as in 2/8; not {text!r}")
    return int(match[1]), int(match[2])


@contextlib.contextmanager
def _termination_as_interrupt() -> Iterator[None]:
    """A scheduler ends a job with SIGTERM, and it should tidy up as it does for Ctrl-C."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)


class _Display:
    """A bar on a terminal, and a line now and then in a log. It names each one that is skipped."""

    def __init__(self) -> None:
        self._console = Console(stderr=True)
        self._bar = progress.Progress(
            progress.TextColumn("{task.description}"),
            progress.BarColumn(),
            progress.MofNCompleteColumn(),
            progress.TimeElapsedColumn(),
            progress.TimeRemainingColumn(),
            console=self._console,
            transient=True,
            disable=not self._console.is_terminal,
        )
        self._report: Report | None = None

    def show(self, report: Report) -> None:
        if report is not self._report:
            self._report, self._named, self._next_line = report, 0, 0.0
            self._task = self._bar.add_task(report.stage, total=report.total)
            self._bar.start()
        for name, why in itertools.islice(report.skipped.items(), self._named, None):
            write(self._console, ("Skipped ", "yellow"), (f"{name}: {why}", ""))
        self._named = len(report.skipped)
        self._bar.update(self._task, completed=report.finished)
        if self._bar.disable and time.monotonic() >= self._next_line:
            self._next_line = time.monotonic() + _SECONDS_BETWEEN_LINES
            write(self._console, (f"{report.stage}: {report.finished} of {report.total}", ""))

    def close(self) -> None:
        if not self._bar.disable:
            self._bar.stop()
