"""Times what a viewer costs a loop of single steps, with no browser, a live one and a stalled one.

A chair patrols the furnished flat. The browser is headless Chromium, as in the tests; a stalled one
has had its processes stopped. Rounds of each case take turns with rounds that have no viewer.
"""

import contextlib
import os
import signal
import statistics
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import rollwalk as rw

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from browsers import Tab, chromium

STEPS, ROUNDS = 5000, 15


def patrolled() -> rw.World:
    world = rw.scenes.flat()
    chair = rw.WheelchairReplicant(world, *world.start)
    chair.patrol([(7, 2, 0), world.start[0]])
    return world


def microseconds(world: rw.World, start: bytes) -> tuple[float, float]:
    """For a step: of this process's time, in all its threads, and on the clock."""
    world.restore(start)
    began = time.process_time(), time.perf_counter()
    for _ in range(STEPS):
        world.step()
    ended = time.process_time(), time.perf_counter()
    return 1e6 * (ended[0] - began[0]) / STEPS, 1e6 * (ended[1] - began[1]) / STEPS


def report(case: str, world: rw.World, start: bytes) -> None:
    plain = patrolled()
    rounds = [(*microseconds(plain, start), *microseconds(world, start)) for _ in range(ROUNDS)]
    alone, alone_clock, watched, watched_clock = map(statistics.median, zip(*rounds, strict=True))
    print(
        f"{case:18} processor {alone:5.1f} -> {watched:5.1f} µs a step;"
        f" clock {alone_clock:5.1f} -> {watched_clock:5.1f}"
    )


@contextlib.contextmanager
def stopped(browser) -> Iterator[None]:
    session = browser.new_browser_cdp_session()
    ids = [process["id"] for process in session.send("SystemInfo.getProcessInfo")["processInfo"]]
    try:
        for id in ids:
            os.kill(id, signal.SIGSTOP)
        yield
    finally:
        for id in ids:
            os.kill(id, signal.SIGCONT)


def main() -> None:
    world = patrolled()
    start = world.snapshot()
    with rw.viewer.Viewer(world, port=0) as viewer:
        report("No browser", world, start)
        with chromium() as browser, Tab(browser, viewer.url):
            viewer.wait_for_browser()
            report("A live browser", world, start)
            with stopped(browser):
                report("A stalled browser", world, start)
                assert viewer.browsers == 1, "the server gave the browser up before the end"


if __name__ == "__main__":
    main()
