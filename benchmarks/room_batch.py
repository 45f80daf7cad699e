"""Many worlds in one `rw.Batch`: steps a second on one thread, and what a second thread adds."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from statistics import median

import numpy as np
from room_rollwalk import build, cast, play, write_script
from room_scene import Scene
from room_timing import Figure, Race, seconds

import rollwalk as rw

WORLD_COUNTS = (64, 1000)
BATCH_TARGET, THREAD_TARGET = 5, 1.8

_STEPS_A_ROUND = 25_000


class Staggered:
    """Worlds spread evenly through a scene's run.

    Worlds in step with each other would flatter the processor's branch predictor.
    """

    def __init__(self, scene: Scene, steps: int, count: int, rounds: int) -> None:
        self._length = _STEPS_A_ROUND // count
        self.steps_a_round = self._length * count
        script = write_script(scene, steps + rounds * self._length)
        self._controls = script.controls[:, 0] if len(scene.people) == 1 else script.controls
        self._places = np.arange(count) * steps // count
        leader, self.worlds = build(scene), []
        moves = cast(leader, script.moves)
        for start, end in zip([0, *self._places], self._places, strict=False):
            play(leader, moves[start:end])
            self.worlds.append(leader.clone())

    def run(self, batch: rw.Batch) -> None:
        """A round. As in a training loop, each step takes controls and gives observations."""
        controls, seen = self._controls[self._places], batch.observe()
        for _ in range(self._length):
            np.take(self._controls, self._places, axis=0, out=controls, mode="clip")
            batch.step(controls)
            batch.observe(out=seen)
            self._places += 1

    def rate(self, batch: rw.Batch) -> float:
        """Steps a second of processor time, in one round."""
        return self.steps_a_round / seconds(self.run, batch)


def race_batch(scene: Scene, steps: int, rounds: int, race: Callable[..., Race]) -> Iterator[Race]:
    """`race` is `race_steps` for this scene, in which each peer steps one world."""
    for count in WORLD_COUNTS:
        crowd = Staggered(scene, steps, count, rounds)
        rates = race(partial(crowd.rate, rw.Batch(crowd.worlds, threads=1))).rates
        yield Race(f"Steps a thread, {count:,} {scene.name}s", rates, BATCH_TARGET)


def two_threads(scene: Scene, steps: int, rounds: int) -> Figure:
    """By the wall clock, so it needs two idle cores."""
    count = WORLD_COUNTS[-1]
    crowd = Staggered(scene, steps, count, 2 * rounds)
    batches = [rw.Batch(crowd.worlds, threads=threads) for threads in (1, 2)]
    times = [
        [seconds(crowd.run, batch, clock=time.perf_counter) for batch in batches]
        for _ in range(rounds)
    ]
    gain = median(one / two for one, two in times)
    measure = f"Two threads against one, {count:,} {scene.name}s"
    return Figure(measure, f"{gain:.2f}×", f"at least {THREAD_TARGET}×", gain >= THREAD_TARGET)
