"""A recorded episode."""

from __future__ import annotations

import bisect
import contextlib
import functools
import itertools
import json
import platform
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rollwalk import _checks, _core, _host
from rollwalk._files import FilePath, checked_path
from rollwalk.camera import Camera
from rollwalk.demos import messages
from rollwalk.demos.episode import TaskEpisode
from rollwalk.demos.mcap_reader import OUTCOME_RECORD, TASK_RECORD, Entry, EpisodeFile
from rollwalk.demos.recorder import FORMAT
from rollwalk.demos.replay import DivergenceError, Player
from rollwalk.errors import MALFORMED, Error, StateError
from rollwalk.frame import Frame
from rollwalk.storage import world_file, worlds
from rollwalk.world import World


class Recording:
    """One episode. Open it with `Recording.open`; its length is its count of steps.

    Step 0 is the world as the recorder found it, and step n is just after the nth. Data is read
    from the file when it is asked for, so the file must stay.

    Attributes:
        path: Of its file.
        dt: The length of a step, in seconds.
        task: What the recorder was given, as are `metadata` and `outcome`.
        complete: False if the recorder never closed it. It then has no outcome.
        versions: Of rollwalk, Python, NumPy and the platform that recorded it.
        created: When, in ISO 8601.
    """

    def __init__(self, path: FilePath) -> None:
        self.path: Path = checked_path(path, "recording").absolute()
        with self._naming_file():
            self._file = EpisodeFile(self.path)
            about = self._checked_description()
            assert self._file.world is not None
            self._stored = world_file.decode(self._file.world)
            self._start = worlds.from_stored(World, self._stored)
            try:
                decoder = messages.Decoder(json.loads(about["messages"]))
                episode = self._file.metadata["rollwalk.episode"]
                self.task: str = episode["task"]
                self.metadata: dict[str, Any] = {**json.loads(episode["metadata"])}
                self.versions: dict[str, str] = {
                    name: str(version) for name, version in json.loads(about["versions"]).items()
                }
                self.created: str = about["created"]
            except StateError:
                raise
            except MALFORMED as error:
                raise StateError(f"it is damaged: its description is wrong ({error!r})") from None
            ending = self._file.metadata.get(OUTCOME_RECORD, {})
            if ending.get("steps", None if self._file.complete else str(len(self))) != str(
                len(self)
            ):
                raise StateError(f"it is damaged: what follows step {len(self)} is missing")
            assets = _core.assets_of(self._start._core)
            assets += [_core.make_asset(*decoder.parts("asset", it)) for it in self._file.assets]
        self._player = Player(decoder, self._stored.notes["layouts"], tuple(assets))
        self.dt: float = self._start.dt
        self.outcome: str = ending.get("outcome", "")
        self.complete: bool = bool(ending)

    @classmethod
    def open(cls, path: FilePath) -> Recording:
        """Check a file. One that cannot be used raises StateError, with the cause."""
        return cls(path)

    def __len__(self) -> int:
        return self._file.steps

    @property
    def duration(self) -> float:
        """In simulated seconds."""
        return len(self) * self.dt

    @property
    def controls(self) -> NDArray[np.void]:
        """The records (steps, replicants) that each step obeyed; zeros where one was absent."""
        return self._commands[1]

    @property
    def replicant_ids(self) -> list[int]:
        """Of the columns of `controls`: each that was there at the start, or in any step."""
        return list(self._commands[0])

    @functools.cached_property
    def hashes(self) -> NDArray[np.uint64]:
        """The `state_hash` (steps,) after each step."""
        return np.frombuffer(b"".join(part for _, part in self._first_parts("hash")), np.uint64)

    @functools.cached_property
    def collisions(self) -> NDArray[np.void]:
        """Each touch after each step: `step`, `replicant`, `part`, `other` and `distance`."""
        return self._with_steps("collisions", messages.record_dtype("collisions"))

    @functools.cached_property
    def tracked(self) -> NDArray[np.void]:
        """What operators were given, and after which step: `step`, `frame` and `replicant`.

        A frame is of dtype `teleop.TRACKED`, which `Tracked.from_record` takes.
        """
        return self._with_steps("tracked", messages.TRACKED_INPUT)

    @functools.cached_property
    def episode(self) -> TaskEpisode | None:
        """What an environment did in it, if it is of a task; and otherwise None."""
        if TASK_RECORD not in self._file.metadata:
            return None
        with self._naming_file():
            return TaskEpisode(self._file, self._player.decoder, self._start)

    def routes_at(self, step: int) -> dict[int, NDArray[np.float32]]:
        """The routes that were being followed after `step` steps, by their replicants' ids.

        Each is points (K, 3) on the ground, to its end from at least as far back as its replicant.
        """
        steps, parts = self._routes
        latest = bisect.bisect_right(steps, self._checked_step(step, "step")) - 1
        found = np.frombuffer(parts[latest], messages.record_dtype("routes"))
        owners = found["replicant"]
        return {id: found["point"][owners == id] for id in np.unique(owners).tolist()}

    def verify(self) -> bool:
        """Simulate it again from its controls and edits, and compare every step bit for bit.

        It is True, or raises DivergenceError with the first step that differs.
        """
        try:
            with self._naming_file():
                for _ in self._player.simulate(self._start.clone(), self._entries_after(0)):
                    pass
        except DivergenceError as error:
            raise DivergenceError(
                f"{self.path} diverges at step {error.step} of {len(self)}: {error}{self._why()}",
                error.step,
            ) from None
        return True

    def world_at(self, step: int) -> World:
        """A new world as it was after `step` steps, with no actions running.

        It is exact, and can be stepped on. If this version's physics no longer repeats the
        recording, it is posed as `play` would pose it.
        """
        step = self._checked_step(step, "step")
        with self._naming_file():
            world, reached = self._keyframe_before(step)
            posed = world.clone()
            try:
                _exhaust(self._player.simulate(world, self._entries_after(reached)), step - reached)
            except DivergenceError:
                world = posed
                _exhaust(self._player.show(world, self._entries_after(reached)), step - reached)
        return world

    def play(self, start: int = 0, stop: int | None = None, every: int = 1) -> Iterator[World]:
        """Yield one world again and again, posed at steps `start`, `start + every`… up to `stop`.

        No physics runs. Look at the world and render it, but do not step or change it.
        """
        first = self._checked_step(start, "start")
        last = len(self) if stop is None else self._checked_step(stop, "stop")
        if _checks.whole_number(every, "every") < 1:
            raise ValueError(f"every must be 1 or more, not {every}")
        return self._play(range(first, last + 1, every))

    def frames(
        self, camera: Camera, start: int = 0, stop: int | None = None, every: int = 1
    ) -> Iterator[Frame]:
        """Render what `play` yields. The camera may be of any world, such as `world_at(0)`."""
        if not isinstance(camera, Camera):
            raise TypeError(f"camera must be a Camera, not {camera!r}")
        return (camera._copy_into(world).render() for world in self.play(start, stop, every))

    def _play(self, steps: range) -> Iterator[World]:
        with self._naming_file():
            world, reached = self._keyframe_before(steps.start)
            later = self._player.show(world, self._entries_after(reached))
            for step in steps:
                _exhaust(later, step - reached)
                reached = step
                yield world

    def _checked_description(self) -> dict[str, str]:
        about = self._file.metadata.get("rollwalk")
        if about is None and self._file.complete:
            raise StateError("it is an MCAP file, but not one that rollwalk recorded")
        version = about.get("format", "") if about else "1"
        if not version.isdecimal() or int(version) > FORMAT:
            raise StateError(
                f"it has the newer format version {version}, and this rollwalk reads up to "
                f"{FORMAT}; upgrade rollwalk"
            )
        if about is None or self._file.world is None:
            raise StateError("it is damaged, or cut off before its world was written")
        if self._file.gap:
            raise StateError(f"it is damaged: step {len(self) + 1} is missing")
        return about

    def _checked_step(self, step: int, name: str) -> int:
        number = _checks.whole_number(step, name)
        if not 0 <= number <= len(self):
            raise ValueError(f"{name} must be from 0 to {len(self)}, not {number}")
        return number

    def _keyframe_before(self, step: int) -> tuple[World, int]:
        """The latest stored world, restored to the latest snapshot after it; and its step."""
        latest = {topic: at for at, topic in self._file.keyframes if at <= step}
        reached = latest.get("world", 0)
        if reached > 0:
            world = self._player.world_in(self._entry_at(reached, "world"), self._start)
        else:
            world = self._start.clone()
        if latest.get("snapshot", 0) > reached:
            reached = latest["snapshot"]
            world.restore(self._player.block_in(self._entry_at(reached, "snapshot")))
        world._core.cancel_actions()
        return world, reached

    def _entry_at(self, step: int, topic: str) -> Entry:
        return next(entry for entry in self._file.entries(step) if entry.topic == topic)

    def _entries_after(self, step: int) -> Iterator[Entry]:
        own = ("controls", "poses", "collisions", "hash")
        return (it for it in self._file.entries(step) if it.step > step or it.topic not in own)

    def _first_parts(self, topic: str) -> Iterator[tuple[int, bytes]]:
        with self._naming_file():
            for entry in self._file.entries():
                if entry.topic == topic and entry.step <= len(self):
                    yield entry.step, self._player.decoder.parts(topic, entry.data)[0]

    def _with_steps(self, topic: str, dtype: np.dtype[np.void]) -> NDArray[np.void]:
        steps, data = [], bytearray()
        for step, part in self._first_parts(topic):
            steps += [step] * (len(part) // dtype.itemsize)
            data += part
        records, names = np.frombuffer(data, dtype), dtype.names or ()
        found = np.zeros(len(records), [("step", "i8"), *((name, dtype[name]) for name in names)])
        found["step"] = steps
        for name in names:
            found[name] = records[name]
        return found

    @functools.cached_property
    def _routes(self) -> tuple[Sequence[int], Sequence[bytes]]:
        steps, parts = zip((0, b""), *self._first_parts("routes"), strict=True)
        return steps, parts

    @functools.cached_property
    def _commands(self) -> tuple[list[int], NDArray[np.void]]:
        commands = self._with_steps("controls", messages.COMMAND)
        ids = np.union1d(commands["id"], np.array([it.id for it in self._start.replicants], "i4"))
        controls = np.zeros((len(self), len(ids)), _core.CONTROL)
        controls[commands["step"] - 1, np.searchsorted(ids, commands["id"])] = commands["control"]
        return ids.tolist(), controls

    def _why(self) -> str:
        then, now = self.versions.get("rollwalk"), _host.version()
        same = then == now and platform.machine() in self.versions.get("platform", "")
        origin = (
            ""
            if same
            else f"It was recorded by rollwalk {then} on {self.versions.get('platform')}. "
        )
        return f". {origin}Only the same build is sure to repeat a run; playback still works."

    @contextlib.contextmanager
    def _naming_file(self) -> Iterator[None]:
        try:
            yield
        except DivergenceError:
            raise
        except (ValueError, Error) as error:
            raise StateError(f"cannot read {self.path}: {error}") from None

    def __repr__(self) -> str:
        return f"<Recording of {len(self)} steps from {str(self.path)!r}>"


def _exhaust(steps: Iterator[int], count: int) -> None:
    for _ in itertools.islice(steps, count):
        pass
