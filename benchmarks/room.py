"""Times rollwalk from Python beside pybullet and MuJoCo, and prints each figure and its target."""

import argparse
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import room_batch
import room_memory
import room_report as report
import room_scaling
import room_scene
import room_state
from room_rollwalk import Script, write_script
from room_timing import Figure

import rollwalk as rw

SECTIONS = ["steps", "batch", "frames", "match", "threads", "scaling", "state", "memory"]
HOUSES = Path(__file__).resolve().parents[2] / "shared" / "data" / "houses"

Run = tuple[room_scene.Scene, Script]


def positive(text: str) -> int:
    """An argument that counts something."""
    if int(text) < 1:
        raise argparse.ArgumentTypeError(f"must be at least 1, not {text}")
    return int(text)


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--only", nargs="+", choices=SECTIONS, default=SECTIONS, help="the sections to run")
    add("--steps", type=positive, default=2500, help="in each round; 1,257 is one lap of the room")
    add("--rounds", type=positive, default=7, help="each figure is their median")
    add("--house", type=Path, help=f"a ProcTHOR house (default: {HOUSES / 'house_1.json'})")
    add("--assets", type=Path, help="its asset database (default: asset-database.json beside it)")
    add("--picture", type=Path, help="save each simulator's view of the scenes as a PNG")
    add("--plot", type=Path, help="save the steps and frames a second as a bar chart")
    options = parser.parse_args()
    if options.plot and not {"steps", "batch", "frames"} & set(options.only):
        parser.error("--plot needs the section steps, batch or frames")
    for path in filter(None, (options.picture, options.plot)):
        if not path.parent.is_dir():
            parser.error(f"there is no folder {path.parent} to save {path.name} in")
    return options


def home(house: Path | None, assets: Path | None) -> room_scene.Scene:
    """The house that was asked for, or else the default one, or else the built-in flat."""
    if house is None:
        house = HOUSES / "house_1.json"
        if not house.exists():
            print(f"There is no {house}, so the built-in flat stands in for a ProcTHOR house.")
            print("Name one with --house.\n")
            return room_scene.home("flat", rw.scenes.flat)
    beside = house.with_name("asset-database.json")
    assets = assets or (beside if beside.exists() else None)
    return room_scene.home("house", partial(rw.load_scene, house, assets))


def run_races(runs: list[Run], options: argparse.Namespace) -> None:
    """The sections in which the peers take part."""
    # Imported here, so that the other sections' processes start without the peers.
    import room_races

    panels = {}
    if {"steps", "batch"} & set(options.only):
        races = panels["Steps a second"] = []
        for scene, script in runs:
            race = partial(room_races.race_steps, scene, script, options.rounds)
            races.append(race())
            if "batch" in options.only:
                races += room_batch.race_batch(scene, options.steps, options.rounds, race)
        # MuJoCo soon sheds the box that the others push, so here all do the same work.
        clear = room_scene.room(clear=True)
        script = write_script(clear, options.steps)
        races.append(room_races.race_steps(clear, script, options.rounds))
        print(report.race_table(races))
    if "frames" in options.only:
        races = [race for run in runs for race in room_races.race_frames(*run, options.rounds)]
        panels["Frames of colour, depth and ids a second"] = races
        print(report.race_table(races))
    if "match" in options.only or options.picture:
        outcomes = [outcome for run in runs for outcome in room_races.compare(*run)]
        print(report.outcome_table(outcomes))
        if options.picture:
            room_races.save_picture(outcomes, options.picture)
    if options.plot:
        from room_plot import save_plot

        save_plot(panels, options.plot)


def figures(runs: list[Run], options: argparse.Namespace) -> Iterator[Figure]:
    """The sections that measure rollwalk alone."""
    room, script = runs[0]
    if "threads" in options.only:
        yield room_batch.two_threads(room, options.steps, options.rounds)
    if "scaling" in options.only:
        yield room_scaling.more_bodies(room, script, options.rounds)
        yield room_scaling.more_walkers(options.steps, options.rounds)
    if "state" in options.only:
        for run in runs:
            yield from room_state.costs(*run, options.rounds)
    if "memory" in options.only:
        yield from room_memory.figures()


def main() -> None:
    options = read_options()
    sys.stdout.reconfigure(line_buffering=True)
    try:
        scenes = [room_scene.room(), home(options.house, options.assets)]
    except (OSError, ValueError) as error:
        sys.exit(f"error: {error}")
    print(f"{report.machine()}\n")
    runs = [(scene, write_script(scene, options.steps)) for scene in scenes]
    run_races(runs, options)
    if found := list(figures(runs, options)):
        print(report.figure_table(found))


if __name__ == "__main__":
    main()
