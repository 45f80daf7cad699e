"""The processor time to generate a home and build its world, for each count of rooms."""

import argparse
import time

import numpy as np
from room_report import processor

import rollwalk as rw

TARGET_MILLISECONDS = 50


def measure(seed: int, rooms: int, repeats: int) -> tuple[float, int]:
    """Returns the milliseconds of the fastest try, and the count of bodies."""
    times = []
    for _ in range(repeats):
        start = time.thread_time()
        world = rw.scenes.home(seed, rooms, accessible=seed % 2 == 0)
        times.append(time.thread_time() - start)
    return 1000 * min(times), len(world.bodies)


def main() -> None:
    """Prints a table, with half of each row's homes accessible."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--homes", type=int, default=100, help="for each count of rooms")
    parser.add_argument("--repeats", type=int, default=3, help="of each home; the fastest counts")
    options = parser.parse_args()
    count, repeats = options.homes, options.repeats
    rw.scenes.home()  # imports and caches are not a home's cost
    print(f"{processor()}; {count} homes a row; the target is {TARGET_MILLISECONDS} ms a home\n")
    print("| Rooms | Bodies | Median, ms | 95th percentile | Slowest |\n|---|---|---|---|---|")
    for rooms in range(1, 9):
        times, bodies = np.transpose([measure(seed, rooms, repeats) for seed in range(count)])
        cells = (np.median(bodies), *np.percentile(times, (50, 95, 100)))
        print(f"| {rooms} | {' | '.join(f'{cell:.0f}' for cell in cells)} |")


if __name__ == "__main__":
    main()
