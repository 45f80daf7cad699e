"""The loop of a person who drives a replicant from a browser."""

from __future__ import annotations

import contextlib
import queue
import time
from collections.abc import Callable, Mapping
from typing import Any, ClassVar

from rollwalk import _checks
from rollwalk._files import FilePath, checked_path
from rollwalk.demos import orders
from rollwalk.demos.collection import Episode, Episodes
from rollwalk.demos.interrupts import interrupted_once
from rollwalk.demos.recorder import checked_metadata, require_unrecorded
from rollwalk.replicant import BaseReplicant
from rollwalk.viewer.helm import Helm
from rollwalk.viewer.link import LOOPBACK, PORT
from rollwalk.viewer.messages import Order, Progress, Role
from rollwalk.viewer.viewer import Viewer
from rollwalk.world import World

LOCOMOTION = "browser"  # as an episode's metadata has it

# How often a loop that is standing still looks for a reason to end, in seconds.
_IDLE_SECONDS = 0.02


def teleoperate(
    replicant: BaseReplicant,
    *,
    record: FilePath | None = None,
    seconds: float | None = None,
    instruction: str = "",
    metadata: Mapping[str, Any] | None = None,
    host: str = LOOPBACK,
    port: int = PORT,
    on_open: Callable[[str], object] | None = print,
    before_step: Callable[[World], object] | None = None,
    after_reset: Callable[[World], object] | None = None,
    on_episode: Callable[[Episode], object] | None = None,
    until: Callable[[], object] | None = None,
) -> list[Episode]:
    """Let a person drive this replicant from a browser, and return the episodes that they kept.

    The world runs in real time, and stands still while no browser has the page open. However it
    ends, the episode in progress is kept. Every callback is made on the calling thread.

    Args:
        replicant: A walker or a wheelchair user. Make it with `solid=True`.
        record: A folder for the episodes, which is made if need be. Record starts each one.
        seconds: How long to go on, by the clock. By default, until Ctrl-C.
        instruction: Shown on the page, and kept as each episode's task.
        metadata: Kept in each episode, as JSON.
        host: As for `Viewer`.
        port: Likewise.
        on_open: Called with the page's address, once it can be opened.
        before_step: Called with the world before each step, as to drive a second replicant.
        after_reset: Called with the world when Reset has put it back, as to shuffle it.
        on_episode: Called with each episode that is kept, when its file is finished.
        until: Called between steps. It ends the loop by returning true.
    """
    if not isinstance(replicant, BaseReplicant):
        raise TypeError(f"replicant must be a replicant, not {replicant!r}")
    folder = None if record is None else checked_path(record, "recording")
    limit, task = _checks.time_limit(seconds, "seconds"), _checks.text(instruction, "instruction")
    about = orders.about_driver(replicant, LOCOMOTION) | checked_metadata(metadata)
    _checks.callbacks(
        on_open=on_open,
        before_step=before_step,
        after_reset=after_reset,
        on_episode=on_episode,
        until=until,
    )
    if folder:
        require_unrecorded(replicant.world)
    episodes = Episodes(replicant.world, folder, task, on_episode) if folder else None
    desk = Desk(replicant, episodes, about, after_reset, task, before_step)
    return fly(desk, (host, port), limit, on_open, until)


def fly(
    desk: Desk,
    address: tuple[str, int],
    seconds: float,
    on_open: Callable[[str], object] | None,
    until: Callable[[], object] | None,
) -> list[Episode]:
    """Serves a desk's page until it is time to stop, and returns the episodes that were kept."""
    outcome = "interrupted"
    with interrupted_once(), contextlib.ExitStack() as cleanup:
        cleanup.callback(lambda: desk.close(outcome))
        cockpit = cleanup.enter_context(_Cockpit(desk, *address))
        if on_open is not None:
            on_open(cockpit.url)
        outcome = cockpit.run(time.monotonic() + seconds, until)
    return desk.episodes.saved if desk.episodes else []


class Desk:
    """Carries out the page's orders: those about episodes itself, and the rest at the helm."""

    ROLE: ClassVar[Role] = "pilot"

    def __init__(
        self,
        replicant: BaseReplicant,
        episodes: Episodes | None,
        metadata: Mapping[str, Any],
        after_reset: Callable[[World], object] | None,
        instruction: str = "",
        before_step: Callable[[World], object] | None = None,
    ) -> None:
        self.replicant, self.instruction = replicant, instruction
        self.helm, self.episodes = Helm(replicant), episodes
        self._world, self._start = replicant.world, replicant.world.snapshot()
        self._metadata, self._after_reset, self._before_step = metadata, after_reset, before_step

    def wants_step(self) -> bool:
        """Whether the world should go on, if it is not paused."""
        return True

    def step(self, sync: Callable[[int], object]) -> None:
        """Takes one of the world's. `sync` is for one that bypasses `world.step`."""
        if self._before_step is not None:
            self._before_step(self._world)
        self._world.step()
        self.helm.after_step(self._world.dt)

    def close(self, outcome: str) -> None:
        """Keeps the episode in progress, and waits for the files."""
        if self.episodes is not None:
            self.episodes.close(outcome)

    def obey(self, order: Order) -> None:
        """An order that cannot be carried out leaves a notice."""
        if order.verb == "reset":
            self.helm.stop()
            self.helm.notice = orders.start_over(
                self._world, self._start, self.episodes, self._metadata, self._after_reset
            )
        elif order.verb in ("record", "keep", "discard"):
            self.helm.notice = orders.manage(self.episodes, order.verb, self._metadata)
        else:
            try:
                getattr(self.helm, order.verb)(*order.arguments)
            except ValueError as error:
                self.helm.notice = f"Refused: {error}"

    def progress(self) -> Progress:
        """Also raises any error of the disk's."""
        plain = Progress(self.instruction, self.helm.notice, replicant=self.replicant.id)
        if (episodes := self.episodes) is None:
            return plain
        episodes.poll()
        return plain._replace(
            recording=episodes.seconds, kept=episodes.kept, discarded=episodes.discarded
        )


class _Cockpit(Viewer):
    def __init__(self, desk: Desk, host: str, port: int) -> None:
        self._desk, self._role = desk, desk.ROLE
        super().__init__(desk.replicant.world, speed=1.0, host=host, port=port)

    def run(self, deadline: float, until: Callable[[], object] | None) -> str:
        """Returns the outcome of the episode in progress."""
        desk = self._desk
        while time.monotonic() < deadline:
            if until is not None and until():
                return "stopped"
            if self._has_ended:
                self.wait()  # which says so
            may_step = self._browsers and (self._steps_allowed or not self.paused)
            may_step = may_step and desk.wants_step()
            self.show(desk.replicant.world)
            self._feed.progress = desk.progress()
            with contextlib.suppress(queue.Empty):
                desk.obey(self._orders.get(not may_step, _IDLE_SECONDS))
                continue
            if may_step:
                desk.step(self.sync)
        return "time_up"

    def _wait_for_turn(self) -> None:
        # The loop does the waiting, so that a paused episode can still be kept.
        with self._change:
            self._steps_allowed = max(self._steps_allowed - 1, 0)

    def _extras(self) -> dict[str, Any]:
        return {"records": self._desk.episodes is not None}
