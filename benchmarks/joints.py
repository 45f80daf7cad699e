"""Whether both bodies open and close the doors and drawers of accessible homes.

python benchmarks/joints.py [--homes 40]
"""

import argparse
import statistics
import time
from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np

import rollwalk as rw

BODIES = (rw.WheelchairReplicant, rw.Replicant)
MOVED = 0.001  # metres that any other body may shift, and still count as undisturbed
TIMEOUT = 300.0


@dataclass
class Tally:
    """What became of one kind of attempt."""

    count: int = 0
    slowest_steps: list[float] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)


def attempt(name: str, replicant: rw.Replicant, verb: str, body: rw.Body, tally: Tally) -> None:
    """A success must leave the joint at its end, and every body that has no joint where it was."""
    world = replicant.world
    loose = [each for each in world.bodies if each.motion == "dynamic" and each.joint is None]
    before = np.array([each.position for each in loose])
    began, deadline = time.thread_time(), world.time + TIMEOUT
    action = getattr(replicant, verb)(body)
    slowest = time.thread_time() - began
    while not action.done and world.time < deadline:
        began = time.thread_time()
        world.step()
        slowest = max(slowest, time.thread_time() - began)
    moved = np.abs([each.position for each in loose] - before).max() > MOVED
    is_there = abs(body.joint.openness - (verb == "open")) < 0.06
    tally.count += 1
    tally.slowest_steps.append(slowest)
    if action.status != rw.ActionStatus.success or moved or not is_there:
        tally.failures.append(
            f"{name}, {body.name}: {action}{', and moved something' * int(moved)}"
        )


def start_in(replicant: rw.Replicant, body: rw.Body, side: int) -> None:
    """Puts it at the nearest roomy place on the side that a door opens to (1), or the other."""
    out = body.joint.axis[2] * rw.rotations.rotate(body.rotation, (0, 1, 0))
    room = replicant.world.room_at(body.position + 0.3 * side * out)
    wish = body.position + 1.5 * side * out
    level = body.bounds[0, 2]
    grid = np.mgrid[-1.5:1.6:0.1, -1.5:1.6:0.1].reshape(2, -1).T
    for x, y in wish[:2] + grid[np.argsort(np.linalg.norm(grid, axis=1), kind="stable")]:
        is_roomy = all(replicant.clearance((x, y, level), heading) > 0.1 for heading in (0, np.pi))
        if is_roomy and replicant.world.room_at((x, y, level)) == room:
            replicant.teleport((x, y, level), 0.0)
            return


def main() -> None:
    """Opens and then closes two doors of each home from each side, and one chest's drawers."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--homes", type=int, default=40, help="how many generated homes")
    tallies: dict[tuple[str, ...], Tally] = defaultdict(Tally)
    for seed in range(parser.parse_args().homes):
        home = rw.scenes.home(seed, rooms=3 + seed % 6, doors="closed")
        doors = [body for body in home.find("door") if body.joint][-2:]
        jobs = [(door, side) for door in doors for side in (1, -1)]
        for body, side in jobs + [(drawer, 0) for drawer in home.find("drawer")[:3]]:
            for kind in BODIES:
                world = home.clone()
                replicant, target = kind(world, *world.start), world.get(body.id)
                if side:
                    start_in(replicant, target, side)
                what = ("a drawer", "a door towards itself", "a door away from itself")[side]
                for verb in ("open", "close"):
                    attempt(
                        f"home {seed}", replicant, verb, target, tallies[kind.__name__, verb, what]
                    )
    for (kind, verb, what), tally in sorted(tallies.items()):
        plans = tally.slowest_steps
        print(
            f"{kind}, {verb} {what}: {tally.count - len(tally.failures)} of {tally.count}; slowest "
            f"step {1e3 * statistics.median(plans):.0f} ms (at most {1e3 * max(plans):.0f})"
        )
        for failure in tally.failures:
            print(f"    {failure}")


if __name__ == "__main__":
    main()
