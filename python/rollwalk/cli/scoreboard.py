"""Shows in the terminal how a time in VR is going. A terminal can block, so a thread writes it."""

import queue
import threading
import time

from rich.console import Console
from rich.live import Live
from rich.text import Text

from rollwalk.cli.terminal import write
from rollwalk.vr import Episode, Status

_REFRESH_SECONDS = 0.5
_SECONDS_BETWEEN_LINES = 2.0  # in a log, where a line cannot be rewritten


class Scoreboard:
    """Keeps one line up to date, and prints what happens above it."""

    def __init__(self, console: Console) -> None:
        self._console = console
        self._status: Status | None = None
        self._saved = 0
        self._trouble = ""
        self._news: queue.SimpleQueue[tuple[str, str]] = queue.SimpleQueue()
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._serve, name="rollwalk terminal", daemon=True)
        self._thread.start()

    def note_status(self, status: Status) -> None:
        """Takes each frame's."""
        if status.notice and (self._status is None or status.notice != self._status.notice):
            self._news.put((status.notice, "dim"))
        self._status = status

    def note_episode(self, episode: Episode) -> None:
        """Takes each one that is saved."""
        self._saved += 1
        self._news.put((f"Saved {episode.path}: {episode.steps} steps, {episode.outcome}", "green"))

    def close(self) -> None:
        """Prints the rest, and the totals."""
        self._closing.set()
        self._thread.join()
        self._print_news()
        if (status := self._status) is not None:
            totals = f"{status.frames} frames, {status.dropped_frames} dropped"
            episodes = f"episodes: {self._saved} kept, {status.discarded} discarded"
            write(self._console, (f"In all: {totals}; {episodes}", "bold"))

    def _serve(self) -> None:
        is_live, printed = self._console.is_interactive, -_SECONDS_BETWEEN_LINES
        line = Live(console=self._console, auto_refresh=False, transient=True)
        if is_live:
            line.start()
        try:
            while not self._closing.wait(_REFRESH_SECONDS):
                self._print_news()
                if (status := self._status) is None:
                    continue
                self._print_trouble(status.trouble)
                if is_live:
                    line.update(Text(_line(status)), refresh=True)
                elif time.monotonic() - printed >= _SECONDS_BETWEEN_LINES:
                    write(self._console, (_line(status), ""))
                    printed = time.monotonic()
        finally:
            line.stop()

    def _print_news(self) -> None:
        while not self._news.empty():
            write(self._console, self._news.get())

    def _print_trouble(self, trouble: str) -> None:
        if trouble != self._trouble:
            write(self._console, (trouble, "yellow") if trouble else ("All is tracked", "dim"))
        self._trouble = trouble


def _line(status: Status) -> str:
    state = "not recording" if status.recording is None else f"recording, {status.recording:.0f} s"
    return (
        f"{status.frame_rate:.0f} frames/s | {status.dropped_frames} dropped | "
        f"episodes: {status.episodes} kept, {status.discarded} discarded | {state}"
    )
