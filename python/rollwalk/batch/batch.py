"""Steps, observes and renders many worlds in one call."""

from __future__ import annotations

import contextlib
import functools
import reprlib
import warnings
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rollwalk import _checks, _core, _host
from rollwalk.batch import orders, outputs
from rollwalk.batch.inquiries import Inquiring
from rollwalk.batch.outputs import Arrays, Forms
from rollwalk.batch.pictures import draw, given_cameras, head_cameras, image_forms
from rollwalk.body import Thing
from rollwalk.camera import Camera
from rollwalk.enums import Arm, BodyPart
from rollwalk.frame import image_names
from rollwalk.world import World

_STATE: Forms = {
    "pose": ((7,), np.float32),
    "velocity": ((6,), np.float32),
    "body_parts": ((len(BodyPart), 7), np.float32),
    "collisions": ((len(BodyPart),), np.int32),
    "held": ((len(Arm),), np.int32),
}


class Batch(Inquiring):
    """Worlds that are worked on together, by a pool of threads and with the GIL released.

    The worlds stay ordinary ones between calls. They may all differ, and each gives the same run
    as it would alone. `batch[i] = world` puts another in a place.

    A method with `out` writes into arrays like those that it returns. One with `replicant` is for
    the replicant at that place in each world's `replicants`. A target that is a list or an array
    has an entry for each world, and any other is for them all.

    Args:
        worlds: Each one once.
        threads: By default, one for each processor that this process may use.
    """

    def __init__(self, worlds: Iterable[World], threads: int | None = None) -> None:
        if not isinstance(worlds, Iterable):
            raise TypeError(f"worlds must be a list of worlds, not {worlds!r}")
        self._worlds = tuple(worlds)
        seen: dict[int, int] = {}
        for index, world in enumerate(self._worlds):
            if not isinstance(world, World):
                raise TypeError(f"worlds[{index}] must be a World, not {reprlib.repr(world)}")
            if (first := seen.setdefault(id(world), index)) != index:
                raise ValueError(f"worlds[{first}] and worlds[{index}] are one world; use clone()")
        self._running = [world._scripts.running for world in self._worlds]
        self._actors: object = None  # the latest handles, so that they need not be made again
        self.threads = threads

    @property
    def worlds(self) -> tuple[World, ...]:
        """In the order of the first axis of every array."""
        return self._worlds

    @property
    def threads(self) -> int:
        """How many work at once, counting the caller's. Setting it never changes a run."""
        return self._threads

    @threads.setter
    def threads(self, threads: int | None) -> None:
        count = _host.processors() if threads is None else _checks.whole_number(threads, "threads")
        cores = tuple(world._core for world in self._worlds)
        self._core = _core.Batch(cores, min(count, len(cores)))
        self._threads = count

    @property
    def shape(self) -> tuple[int, ...]:
        """The leading axes of controls and observations: (worlds,) or (worlds, replicants).

        It is the first if no world has more than one replicant. Worlds with fewer than the most
        are padded with zeros.
        """
        width, _ = self._core.widths()
        return (len(self),) if width == 1 else (len(self), width)

    @property
    def failed(self) -> NDArray[np.bool_]:
        """Which worlds (worlds,) have stopped being finite. They stand still until restored."""
        return self._core.failed()

    def step(self, controls: NDArray[np.void] | None = None, n: int = 1) -> None:
        """Take `n` steps in every world. Ctrl-C stops them all after the same step.

        `controls`, of dtype `CONTROL` and shape `shape`, are assigned to the replicants first,
        which cancels their built-in actions. If any is bad, nothing changes.
        """
        count = _checks.whole_number(n, "n", largest=2**62)
        if count < 0:
            raise ValueError(f"n must be 0 or more, not {count}")
        records = None if controls is None else self._records(controls)
        failures = 0
        while count > 0 and any(self._running):
            with self._calling_hooks(range(len(self))):
                failures += self._core.step(records, 1)
            records, count = None, count - 1
        if failures := failures + self._core.step(records, count):
            warnings.warn(
                f"{failures} of the batch's worlds stopped being finite; see Batch.failed",
                RuntimeWarning,
                stacklevel=2,
            )

    def observe(
        self,
        images: bool = False,
        out: Arrays | None = None,
        *,
        normals: bool = False,
        parts: bool = False,
    ) -> Arrays:
        """Each replicant's `observe`, stacked: every array begins with the axes of `shape`."""
        shape = self.shape
        forms: Forms = {name: (shape + form[0], form[1]) for name, form in _STATE.items()}
        names = image_names(normals, parts)
        if images := _checks.flag(images, "images") or normals or parts:
            cameras, size = head_cameras(self._worlds, shape)
            forms |= image_forms(names, shape, size)
        arrays = outputs.arrays_for(forms, out)
        if images:
            draw(self._core, cameras, size, arrays)
        outputs.fill(self._core.observe, *(arrays[name] for name in _STATE))
        return arrays

    def render(
        self,
        camera: Camera | Sequence[Camera] | None = None,
        out: Arrays | None = None,
        *,
        normals: bool = False,
        parts: bool = False,
    ) -> Arrays:
        """The arrays "rgb", "depth" and "segmentation" of many frames of one size.

        Args:
            camera: One, whose settings are used in every world, or one for each. The arrays then
                begin with (worlds,). By default the replicants' own are used, and `shape`.
            out: Arrays to write into, by name.
            normals: Adds the frames' "normals".
            parts: Adds their "parts".
        """
        shape = self.shape if camera is None else (len(self),)
        if camera is None:
            cameras, size = head_cameras(self._worlds, shape)
        else:
            cameras, size = given_cameras(camera, len(self))
        arrays = outputs.arrays_for(image_forms(image_names(normals, parts), shape, size), out)
        draw(self._core, cameras, size, arrays)
        return arrays

    def poses(
        self, ids: Iterable[int | Thing] | None = None, out: NDArray[np.float32] | None = None
    ) -> NDArray[np.float32]:
        """The poses (worlds, ids, 7) of the bodies or replicants that have these ids in each world.

        By default they are each world's `bodies`, padded with zeros.
        """
        if ids is None:
            packed, width = None, self._core.widths()[1]
        elif isinstance(ids, Iterable):
            numbers = [
                it.id if isinstance(it, Thing) else _checks.whole_number(it, "each id")
                for it in ids
            ]
            packed, width = np.array(numbers, np.int32).tobytes(), len(numbers)
        else:
            raise TypeError(f"ids must be a list of ids or bodies, not {ids!r}")
        array = outputs.array_for(out, (len(self), width, 7), np.float32)
        outputs.fill(functools.partial(self._core.poses, packed, width), array)
        return array

    def start(
        self,
        action: str,
        /,
        *args: Any,
        mask: ArrayLike | None = None,
        replicant: int = 0,
        **options: Any,
    ) -> None:
        """Start one kind of built-in action in many worlds. If any argument is bad, none starts.

        Args:
            action: The name of a replicant's method, such as "move_by".
            args: That method's. A list or array for its distance, angle, target, container or
                receiver has an entry for each world; any other value is for them all.
            mask: Which worlds (worlds,). By default, all.
            replicant: Its place in each world's `replicants`.
            options: That method's too.
        """
        place = _checks.whole_number(replicant, "replicant")
        chosen = self._mask(mask)
        actors = self._actors = orders.actors(self._worlds, np.flatnonzero(chosen).tolist(), place)
        for index in actors:
            for each in self._worlds[index]._replicants.in_use():
                each._read_outcomes()
        self._core.start(
            place, orders.definitions(actors, len(self), action, *args, **options), chosen
        )
        for actor in actors.values():
            if actor._handles:
                actor._disown(actor._core.latest_action(actor.id))

    def statuses(self, out: NDArray[np.int32] | None = None) -> NDArray[np.int32]:
        """The `ActionStatus` of each replicant's latest built-in action, in an array of `shape`.

        It is `success` where none has been started, and `failure` in a world that has failed.
        """
        array = outputs.array_for(out, self.shape, np.int32)
        outputs.fill(self._core.statuses, array)
        return array

    def snapshot(self) -> list[bytes]:
        """Each world's."""
        return [world.snapshot() for world in self._worlds]

    def restore(self, states: bytes | Sequence[bytes], mask: ArrayLike | None = None) -> None:
        """Restore the worlds where `mask` (worlds,) is true. If one refuses, none changes.

        `states` is one snapshot for them all, or a list with an entry for every world.
        """
        if not isinstance(states, list | tuple):
            states = [_checks.snapshot(states, "states")] * len(self)
        if len(states) != len(self):
            raise ValueError(
                f"states must have one for each of {len(self)} worlds, not {len(states)}"
            )
        indices = np.flatnonzero(self._mask(mask)).tolist()
        snapshots: list[bytes | None] = [None] * len(self)
        for index in indices:
            snapshots[index] = _checks.snapshot(states[index], f"states[{index}]")
        if any(self._running):
            self._core.restore(tuple(snapshots), True)  # only checks them
        for index in indices:
            self._worlds[index]._before_restore()
        self._core.restore(tuple(snapshots), False)
        for index in indices:
            self._worlds[index]._after_restore(snapshots[index] or b"")

    @contextlib.contextmanager
    def _calling_hooks(self, rows: Sequence[int]) -> Iterator[None]:
        """For a block in which these worlds take one step."""
        for row in rows:
            self._worlds[row]._scripts.before_step()
        yield
        failed = self.failed
        # They have all taken the step, so one hook that raises must not cost the others theirs.
        with contextlib.ExitStack() as hooks:
            for row in reversed(rows):
                if self._running[row] and not failed[row]:
                    hooks.callback(self._worlds[row]._scripts.after_step)

    def _records(self, controls: NDArray[np.void]) -> NDArray[np.void]:
        if not isinstance(controls, np.ndarray) or controls.dtype != _core.CONTROL:
            given = controls.dtype if isinstance(controls, np.ndarray) else reprlib.repr(controls)
            raise TypeError(f"controls must be an array of dtype rw.CONTROL, not {given}")
        shape = self.shape
        if controls.shape != shape and controls.shape != (*shape, 1)[:2]:
            raise ValueError(f"controls must have shape {shape}, not {controls.shape}")
        packed = np.ascontiguousarray(controls)
        # NumPy takes a packed record to need no alignment, but the core reads it as floats.
        return packed if packed.ctypes.data % 4 == 0 else packed.copy()

    def _mask(self, mask: ArrayLike | None) -> NDArray[np.bool_]:
        array = np.ones(len(self), bool) if mask is None else np.asarray(mask)
        if array.dtype != bool:
            raise TypeError(f"mask must hold True or False for each world, not {array.dtype}")
        if array.shape != (len(self),):
            raise ValueError(f"mask must have shape ({len(self)},), not {array.shape}")
        return array.astype(bool)

    def __len__(self) -> int:
        return len(self._worlds)

    def __getitem__(self, index: int) -> World:
        return self._worlds[index]

    def __setitem__(self, index: int, world: World) -> None:
        place = range(len(self))[_checks.whole_number(index, "index")]
        if not isinstance(world, World):
            raise TypeError(f"a batch holds worlds, not {reprlib.repr(world)}")
        if world is self._worlds[place]:
            return
        if world in self._worlds:
            raise ValueError(f"that is world {self._worlds.index(world)} already; use clone()")
        self._core.replace(place, world._core)
        self._worlds = (*self._worlds[:place], world, *self._worlds[place + 1 :])
        self._running[place] = world._scripts.running

    def __iter__(self) -> Iterator[World]:
        return iter(self._worlds)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._worlds, self._threads)

    def __repr__(self) -> str:
        return f"<Batch of {len(self)} worlds on {self._threads} threads>"
