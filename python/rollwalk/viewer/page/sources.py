"""Where the page's world comes from: a simulation in another process, or a recording."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np

from rollwalk import _core
from rollwalk.demos import Recording
from rollwalk.errors import Error, StateError
from rollwalk.viewer.messages import Glimpse, Order, Progress, Touch, Want
from rollwalk.viewer.page.marks import routes_in, touches_in
from rollwalk.viewer.page.models import Array
from rollwalk.world import World

# Going further than this many steps, it is quicker to start from one of the file's snapshots.
_LONGEST_RUN = 100


class Source:
    """What the two kinds share.

    Attributes:
        world: None until there is one.
        passed: The touches that the latest update went through.
        changes: How often its world has changed.
        is_another: Whether that update brought another world.
        sought: The step that the slider was last put at, unless time has moved on from it.
        fault: Why there is no newer world, if something has gone wrong.
    """

    def __init__(self) -> None:
        self.world: World | None = None
        self.passed: list[Touch] = []
        self.is_paused = self.is_another = False
        self.progress = Progress()
        self.sought: int | None = None
        self.fault, self.changes = "", 0

    def update(self, seconds: float) -> None:
        """That many have gone by on the clock."""
        raise NotImplementedError

    def obey(self, order: Order) -> None:
        """Pauses, steps and so on."""
        raise NotImplementedError

    def routes(self, world: World) -> list[Array]:
        """What is left of each that is being followed in its world, as points (K, 3)."""
        raise NotImplementedError


class Replica(Source):
    """A copy of a running world, which is restored to each snapshot that comes."""

    def __init__(
        self, ask: Callable[[Want], Glimpse | str | None], tell: Callable[[Order], None]
    ) -> None:
        super().__init__()
        self._ask, self._tell = ask, tell
        self._block: bytes | None = None  # None while the whole world is needed

    def update(self, seconds: float) -> None:
        self.passed, self.is_another = [], False
        glimpse = self._ask(Want(whole=self._block is None))
        if isinstance(glimpse, str):
            self.fault = glimpse
        elif glimpse is not None:
            self.passed, self.is_paused = glimpse.touches, glimpse.is_paused
            self.progress, self.is_another = glimpse.progress, glimpse.is_another
            try:
                self._take(glimpse)
                self._block, self.fault = glimpse.block, ""
            except StateError as error:
                # For a snapshot, this is how we learn that things have been added or removed.
                self._block, self.fault = None, str(error) if glimpse.is_whole else self.fault

    def obey(self, order: Order) -> None:
        self._tell(order)

    def routes(self, world: World) -> list[Array]:
        return [*routes_in(world), np.frombuffer(self.progress.route, np.float32).reshape(-1, 3)]

    def _take(self, glimpse: Glimpse) -> None:
        self.changes += glimpse.is_whole or glimpse.block != self._block
        if glimpse.is_whole or self.world is None:
            self.world = World._around(_core.load_world(glimpse.block), glimpse.dt)
        elif glimpse.block != self._block:
            self.world.restore(glimpse.block)
        for replicant in self.world.replicants:
            settings = glimpse.cameras.get(replicant.id, replicant.camera._settings)
            if settings != replicant.camera._settings:
                replicant.camera._configure(settings)
                self.changes += 1


class Playback(Source):
    """A recording, which starts paused.

    Attributes:
        step: The one that is to be shown.
    """

    def __init__(self, recording: Recording) -> None:
        super().__init__()
        self.recording, self.is_paused = recording, True
        self.progress = Progress(recording.task)
        self.step = 0
        self._speed, self._owed = 1.0, 0.0
        self._reached = 0
        self._later: Iterator[World] | None = None

    def update(self, seconds: float) -> None:
        if not self.is_paused:
            steps, self._owed = divmod(self._owed + seconds * self._speed / self.recording.dt, 1)
            self.step = min(self.step + int(steps), len(self.recording))
            self.is_paused = self.step == len(self.recording)
        self.passed = []
        try:
            self._go_to(self.step)
            self.fault = ""
        except (Error, OSError) as error:
            self._later, self.is_paused, self.fault = None, True, str(error)

    def obey(self, order: Order) -> None:
        last = len(self.recording)
        self.sought = order.arguments[0] if order.verb == "seek" else None
        if order.verb == "pause":
            (self.is_paused,) = order.arguments
            self.step = 0 if self.step == last and not self.is_paused else self.step
        elif order.verb == "speed":
            (self._speed,) = order.arguments
        elif order.verb in ("seek", "step", "back"):
            near = self.step + (1 if order.verb == "step" else -1)
            step = order.arguments[0] if order.verb == "seek" else near
            self.step, self.is_paused = min(max(step, 0), last), True

    def routes(self, world: World) -> list[Array]:
        return [
            points[np.linalg.norm(points - world.get(id).position, axis=1).argmin() :]
            for id, points in self.recording.routes_at(self._reached).items()
            if id in world._replicants
        ]

    def _go_to(self, step: int) -> None:
        self.changes += self._later is None or step != self._reached
        if self._later is None or not 0 <= step - self._reached <= _LONGEST_RUN:
            self._later = self.recording.play(step)
            self.world, self._reached = next(self._later), step
        for _ in range(step - self._reached):
            self.world = next(self._later)
            self.passed += [] if self.is_paused else touches_in(self.world)
        self._reached = step
