"""A page that shows a world while a script steps it, or plays a recording."""

from __future__ import annotations

import html
import queue
import reprlib
import threading
import warnings
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from rollwalk import _checks, framing
from rollwalk.demos import Recording
from rollwalk.errors import Error
from rollwalk.viewer.feed import Feed
from rollwalk.viewer.link import LOOPBACK, PORT, Link, checked_address
from rollwalk.viewer.messages import Audience, Opening, Order, Role
from rollwalk.viewer.pace import Pace
from rollwalk.world import World

if TYPE_CHECKING:
    from typing_extensions import Self

# With nobody watching, a browser that arrives waits for at most this many steps.
_UNWATCHED_STEPS = 64


class Viewer:
    """Serves a page that shows a world as `world.step` and `action.wait` advance it.

    It never changes the world, and only its Pause button or `speed` holds the script up. Use it in
    a `with` block, or close it. In a notebook it shows as its page.

    Args:
        subject: A world, or a recording to play and scrub through.
        speed: The most simulated seconds for each on the clock; 1 is real time. By default the
            script runs as fast as it can.
        paused: Whether the first step waits for someone to press Play.
        host: The address to listen on. Any but loopback gives a warning, as there is no password.
        port: The first to try; 0 takes any that is free.
    """

    _role: Role = "script"

    def __init__(
        self,
        subject: World | Recording,
        *,
        speed: float | None = None,
        paused: bool = False,
        host: str = LOOPBACK,
        port: int = PORT,
    ) -> None:
        if not isinstance(subject, World | Recording):
            raise TypeError(f"subject must be a World or a Recording, not {reprlib.repr(subject)}")
        if isinstance(subject, Recording) and speed is not None:
            raise ValueError("speed is for a world; a recording's is chosen on the page")
        world = _unwatched(subject) if isinstance(subject, World) else subject.world_at(0)
        self._is_live = world is subject
        self._feed = Feed(world)
        self._feed.is_paused = _checks.flag(paused, "paused")
        self._pace = None if speed is None else Pace(_checks.number(speed, "speed", 1e-3))
        self._browsers = self._steps_allowed = 0
        self._is_closed = self._has_ended = False
        self._change = threading.Condition()
        self._orders: queue.SimpleQueue[Order] = queue.SimpleQueue()
        address = checked_address(host, port)
        cutaway = framing.natural_cutaway(world)
        path = subject.path if isinstance(subject, Recording) else None
        self._link = Link(Opening(*address, self._role, cutaway, recording=path, **self._extras()))
        self._link.listen(self._feed.answer, self._hear, self._end)
        world._watcher = self._take_steps

    @property
    def url(self) -> str:
        """Where to point a browser."""
        return self._link.url

    @property
    def browsers(self) -> int:
        """How many have the page open."""
        return self._browsers

    @property
    def paused(self) -> bool:
        """Whether steps are being held up. The last browser to leave ends a pause."""
        return self._feed.is_paused

    def show(self, world: World) -> None:
        """Go over to another world, as when a reset has made a new one."""
        if not isinstance(world, World):
            raise TypeError(f"world must be a World, not {reprlib.repr(world)}")
        if self._is_closed or not self._is_live:
            raise Error("a viewer that is closed, or is playing a recording, cannot show a world")
        if world is not self._feed.world:
            _unwatched(world)._watcher = self._take_steps
            self._feed.world._watcher = None
            self._feed.world = world

    def sync(self, steps: int = 1) -> None:
        """Call it after a `Batch` has taken `steps` steps, since that bypasses `world.step`."""
        self._after_steps(_checks.count(steps, "steps", 0, 2**62))
        if self._feed.is_paused:
            self._wait_for_turn()

    def wait_for_browser(self, timeout: float | None = None) -> bool:
        """Wait until the page is open somewhere, or for `timeout` seconds. Says whether it is."""
        if timeout is not None:
            timeout = min(_checks.number(timeout, "timeout"), threading.TIMEOUT_MAX)
        with self._change:
            self._change.wait_for(lambda: self._browsers or self._has_ended, timeout)
        return self._browsers > 0

    def wait(self) -> None:
        """Keep the page up until Ctrl-C, or until another thread closes it."""
        with self._change:
            self._change.wait_for(lambda: self._has_ended)
        if not self._is_closed:
            raise Error("the viewer's process has ended")

    def close(self) -> None:
        """Stop serving the page. Closing again does nothing."""
        if not self._is_closed:
            self._is_closed = True
            self._feed.world._watcher = self._pace = None
            self._link.close()

    def _extras(self) -> dict[str, Any]:
        """More fields of the opening."""
        return {}

    def _take_steps(self, step: Callable[[int], None], count: int) -> None:
        if type(count) is not int or count <= 0:
            count = _checks.whole_number(count, "n", largest=2**62)
            step(min(count, 0))  # which refuses a negative count
        feed = self._feed
        while count > 0:
            if feed.is_paused:
                self._wait_for_turn()
            if self._browsers or self._pace or feed.wanted:
                step(1)
                count -= 1
                self._after_steps(1)
            else:
                step(count if count < _UNWATCHED_STEPS else _UNWATCHED_STEPS)
                count -= _UNWATCHED_STEPS

    def _after_steps(self, count: int) -> None:
        feed = self._feed
        if self._browsers:
            feed.note_touches()
        if feed.wanted is not None:
            feed.serve()
        if pace := self._pace:
            pace.wait(count * feed.world.dt)

    def _wait_for_turn(self) -> None:
        with self._change:
            self._change.wait_for(lambda: self._steps_allowed or not self._feed.is_paused)
            self._steps_allowed = max(self._steps_allowed - 1, 0)
        if pace := self._pace:
            pace.restart()

    def _hear(self, message: Audience | Order) -> None:
        with self._change:
            if isinstance(message, Audience):
                if self._browsers and not message.browsers:
                    self._pause(False)
                self._browsers = message.browsers
            elif message.verb == "pause":
                self._pause(*message.arguments)
            elif message.verb == "step":
                self._feed.is_paused = True
                self._steps_allowed += 1
            else:
                self._orders.put(message)
            self._change.notify_all()

    def _pause(self, is_paused: bool) -> None:
        self._feed.is_paused, self._steps_allowed = is_paused, 0

    def _end(self) -> None:
        with self._change:
            self._browsers, self._has_ended = 0, True
            self._pause(False)
            self._change.notify_all()
        if not self._is_closed:
            warnings.warn("the viewer's process has ended, so its page is gone", stacklevel=1)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _repr_html_(self) -> str | None:
        style = "width: 100%; height: 600px; border: 0"
        frame = f'<iframe src="{html.escape(self.url)}" style="{style}"></iframe>'
        return None if self._is_closed else frame

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {'closed' if self._is_closed else f'at {self.url}'}>"


def _unwatched(world: World) -> World:
    if world._watcher is not None:
        raise Error("this world has a viewer already; close that one first")
    return world
