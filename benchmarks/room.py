"""Times rollwalk from Python beside pybullet and MuJoCo, and prints each figure and its target."""

import argparse
import sys
from functools import partial
from pathlib import Path

import room_races as races
import room_report as report
import room_scene
from room_rollwalk import write_script

import rollwalk as rw

SECTIONS = ["steps", "frames", "match"]
HOUSES = Path(__file__).resolve().parents[2] / "shared" / "data" / "houses"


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
    return parser.parse_args()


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


def main() -> None:
    options = read_options()
    sys.stdout.reconfigure(line_buffering=True)
    print(f"{report.machine()}\n")
    scenes = [room_scene.room(), home(options.house, options.assets)]
    runs = [(scene, write_script(scene, options.steps)) for scene in scenes]
    if "steps" in options.only:
        print(report.race_table([races.race_steps(*run, options.rounds) for run in runs]))
    if "frames" in options.only:
        frames = [race for run in runs for race in races.race_frames(*run, options.rounds)]
        print(report.race_table(frames))
    if "match" in options.only or options.picture:
        outcomes = [outcome for run in runs for outcome in races.compare(*run)]
        print(report.outcome_table(outcomes))
        if options.picture:
            races.save_picture(outcomes, options.picture)


if __name__ == "__main__":
    main()
