"""Whether both bodies arrive where a route was found, and how long a plan takes.

python benchmarks/routes.py [--homes 200] [--goals 4] [--houses FOLDER] [--only arrival|speed]
                            [--doors open closed]

FOLDER has ProcTHOR houses, named house_*.json, and their asset-database.json.
"""

import argparse
import itertools
import math
import statistics
import time
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import shapely

import rollwalk as rw

BODIES = (rw.WheelchairReplicant, rw.Replicant)
MOVED = 0.001  # metres that any body may shift, and still count as undisturbed
TIMEOUT = 300.0


@dataclass
class Tally:
    """What became of one body's goals."""

    goals: int = 0
    routes: int = 0
    arrivals: int = 0
    disturbed: int = 0
    stranded: int = 0
    opened: int = 0
    rooms: int = 0
    rooms_with_routes: int = 0
    refusals: Counter[str] = field(default_factory=Counter)
    failures: list[str] = field(default_factory=list)


def random_points(polygon: shapely.Polygon, random: np.random.Generator) -> Iterator[tuple]:
    """Points of a room, whether or not anything stands there."""
    low, high = np.reshape(polygon.bounds, (2, 2))
    while True:
        x, y = random.uniform(low, high)
        if shapely.contains_xy(polygon, x, y):
            yield float(x), float(y), 0.0


def goals_of(world: rw.World, count: int, random: np.random.Generator) -> Iterator:
    """Random points and random things by turns, with no regard to whether they can be got to."""
    things = [body for body in world.bodies if body.motion != "static"]
    for index in range(count):
        if index % 2 and things:
            yield things[random.integers(len(things))]
        else:
            room = world.rooms[random.integers(len(world.rooms))]
            yield next(random_points(shapely.Polygon(room.polygon), random))


def travel(name: str, replicant: rw.Replicant, goal, tally: Tally) -> None:
    """Goes to one goal. An arrival is a success that ends at it, and moves nothing but doors."""
    bodies = [
        body
        for body in replicant.world.bodies
        if body.motion != "static" and body.category != "door"
    ]
    before = np.array([body.position for body in bodies]).reshape(-1, 3)
    start = f"{name} from {replicant.position.round(3)} {replicant.heading:.3f} to {goal}"
    route = replicant.plan_route(goal)
    tally.goals += 1
    if not route:
        tally.refusals[route.barrier.kind] += 1
        return
    tally.routes += 1
    action = replicant.navigate_to(goal)
    action.wait(TIMEOUT)
    after = np.array([body.position for body in bodies]).reshape(-1, 3)
    moved = np.linalg.norm(after - before, axis=1).max(initial=0.0) > MOVED
    is_there = not isinstance(goal, tuple) or math.dist(replicant.position[:2], goal[:2]) <= 0.1
    tally.disturbed += moved
    if not (back := replicant.plan_route(replicant.world.start[0])):
        tally.stranded += 1
        tally.failures.append(f"{start}: no way back: {back.reason}")
        replicant.teleport(*replicant.world.start)
    if action.status == rw.ActionStatus.success and is_there and not moved:
        tally.arrivals += 1
    else:
        tally.failures.append(f"{start}: {action}{', and moved something' * int(moved)}")


def count_rooms(name: str, replicant: rw.Replicant, tally: Tally) -> None:
    """A room has a route if there is one to any of its roomiest places, well inside it."""
    for room in replicant.world.rooms:
        points = random_points(shapely.Polygon(room.polygon).buffer(-0.4), np.random.default_rng(0))
        roomiest = sorted(itertools.islice(points, 60), key=replicant.clearance, reverse=True)
        tally.rooms += 1
        if any(replicant.plan_route(point, arrived_at=0.2) for point in roomiest[:10]):
            tally.rooms_with_routes += 1
        else:
            tally.failures.append(f"{name}: no route to {room.name}")


def shut_doors(replicant: rw.Replicant) -> list[rw.Joint]:
    """Shuts every door that the replicant is not standing in, and returns those."""
    shut = []
    for joint in replicant.world.joints:
        if joint.body.category == "door":
            before, joint.position = joint.position, 0.0
            if replicant.clearance() < 0.02:
                joint.position = before
            else:
                shut.append(joint)
    return shut


def arrival(
    scenes: Iterable[tuple[str, rw.World]], goals: int, seed: int = 0, *, shut: bool = False
) -> dict[str, Tally]:
    """Each body goes from goal to goal in each scene, until it has had routes to `goals`.

    With `shut`, the doors are shut again before each goal.
    """
    tallies = {kind.__name__: Tally() for kind in BODIES}
    random = np.random.default_rng(seed)
    for name, scene in scenes:
        for kind in BODIES:
            world, tally = scene.clone(), tallies[kind.__name__]
            replicant = kind(world, *world.start)
            if shut:
                shut_doors(replicant)
            count_rooms(name, replicant, tally)
            enough = tally.routes + goals
            for goal in goals_of(world, 10 * goals, random):
                if tally.routes < enough:
                    doors = shut_doors(replicant) if shut else []
                    travel(name, replicant, goal, tally)
                    tally.opened += sum(door.position > 0.5 for door in doors)
    return tallies


def report(title: str, tallies: dict[str, Tally]) -> None:
    """Prints the tallies."""
    print(title)
    for body, tally in tallies.items():
        print(
            f"  {body}: arrived at {tally.arrivals} of {tally.routes} "
            f"({tally.arrivals / max(tally.routes, 1):.2%}), moved something in {tally.disturbed}; "
            f"opened {tally.opened} doors; no way back from {tally.stranded}; "
            f"routes to {tally.rooms_with_routes} of {tally.rooms} rooms; "
            f"refused {dict(tally.refusals.most_common())}"
        )
        for failure in tally.failures:
            print(f"    {failure}")


def houses(folder: Path) -> Iterator[tuple[str, rw.World]]:
    """The ProcTHOR houses in a folder."""
    for path in sorted(folder.glob("house_*.json")):
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", rw.scenes.SceneWarning)
            yield path.stem, rw.load_scene(path, folder / "asset-database.json")


def homes(seeds: Iterable[int], doors: str = "open") -> Iterator[tuple[str, rw.World]]:
    """Accessible homes of every size."""
    for seed in seeds:
        yield f"home {seed}", rw.scenes.home(seed, rooms=1 + seed % 8, accessible=True, doors=doors)


def grid_of_rooms(columns: int, rows: int, seed: int) -> rw.World:
    """Furnished rooms of 4 m square, each with a door to the next. Only its size varies."""
    world, random = rw.World(), np.random.default_rng(seed)
    legs = [
        rw.Box((0.05, 0.05, 0.7), position=(x, y, 0.35)) for x in (-0.5, 0.5) for y in (-0.3, 0.3)
    ]
    table = [rw.Box((1.1, 0.7, 0.04), position=(0, 0, 0.72)), *legs]
    for column, row in np.ndindex(columns + 1, rows + 1):
        corner = np.array([4.0 * column, 4.0 * row, 0.0])
        for axis, length, is_outer in (
            (0, column < columns, row % rows == 0),
            (1, row < rows, column % columns == 0),
        ):
            door = random.uniform(1.4, 2.6)
            spans = [(0, 4)] if is_outer else [(0, door - 0.45), (door + 0.45, 4)]
            for near, far in spans * length:
                size, centre = np.array([0.1, 0.1, 2.5]), corner + (0, 0, 1.25)
                size[axis], centre[axis] = far - near, centre[axis] + (near + far) / 2
                world.add_box(size, centre, motion="static")
        if column < columns and row < rows:
            world.add_box((4, 4, 0.2), corner + (2, 2, -0.1), motion="static")
            world.add_compound(table, corner + (2, 2, 0), motion="kinematic")
            for x, y in ((0.45, 0.45), (3.55, 0.45), (0.45, 3.55), (3.55, 3.55)):
                world.add_box((0.6, 0.6, 0.9), corner + (x, y, 0.45), motion="kinematic")
    world.start = np.array([1.2, 1.2, 0.0]), 0.0
    return world


def plan_times(world: rw.World, kind: type, count: int) -> list[float]:
    """CPU seconds of plans between places that are more than half the floor's diagonal apart."""
    replicant = kind(world, *world.start)
    places = replicant.random_places(40 * count, seed=0)
    width = math.dist(places[:, :2].min(axis=0), places[:, :2].max(axis=0))
    pairs = [pair for pair in places.reshape(-1, 2, 4) if math.dist(*pair[:, :2]) > width / 2]
    times = []
    for start, goal in pairs[:count]:
        replicant.teleport(start[:3], start[3])
        began = time.process_time()
        replicant.plan_route(goal[:3])
        times.append(time.process_time() - began)
    world.remove(replicant)
    return times


def report_times(title: str, worlds: list[rw.World], count: int) -> dict[type, float]:
    """Prints the median and 95th percentile for each body, and returns the medians."""
    medians, words = {}, []
    for kind in BODIES:
        times = [each for world in worlds for each in plan_times(world, kind, count)]
        medians[kind] = statistics.median(times)
        words.append(
            f"{kind.__name__} {1e3 * medians[kind]:.2f} ms ({1e3 * np.quantile(times, 0.95):.1f})"
        )
    print(f"  {title}: {', '.join(words)}")
    return medians


def speed(folder: Path | None) -> None:
    """Prints the times of plans. Each plan starts from nothing: no map is kept between them."""
    print("Median time of a plan across, with the 95th percentile")
    if folder is not None:
        report_times("ProcTHOR houses", [world for _, world in houses(folder)], 30)
    report_times("homes of 8 rooms", [world for _, world in homes(range(7, 80, 8))], 10)
    shut = [world for _, world in homes(range(7, 80, 8), "closed")]
    report_times("the same, with the doors closed", shut, 10)
    small = report_times("96 m2 of rooms", [grid_of_rooms(3, 2, seed) for seed in range(3)], 20)
    large = report_times("960 m2 of rooms", [grid_of_rooms(10, 6, seed) for seed in range(3)], 20)
    print("  growth:", ", ".join(f"{large[kind] / small[kind]:.1f} times" for kind in BODIES))


def main() -> None:
    """Runs what the command line asks for."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--homes", type=int, default=200, help="how many generated homes")
    parser.add_argument("--goals", type=int, default=4, help="with routes, for each body in each")
    parser.add_argument("--houses", type=Path, help="a folder of ProcTHOR houses")
    parser.add_argument("--only", choices=["arrival", "speed"])
    parser.add_argument(
        "--doors", nargs="+", choices=["open", "closed"], default=["open", "closed"]
    )
    options = parser.parse_args()
    for doors in options.doors if options.only != "speed" else ():
        shut = doors == "closed"
        if options.houses is not None:
            tallies = arrival(houses(options.houses), 25 * options.goals, shut=shut)
            report(f"ProcTHOR houses, doors {doors}", tallies)
        tallies = arrival(homes(range(options.homes), doors), options.goals, shut=shut)
        report(f"{options.homes} accessible homes, doors {doors}", tallies)
    if options.only != "arrival":
        speed(options.houses)


if __name__ == "__main__":
    main()
