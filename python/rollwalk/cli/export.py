"""`rollwalk export`: turns recordings into a dataset."""

import argparse
import inspect
from pathlib import Path

from rich.console import Console

from rollwalk.cli import long_jobs
from rollwalk.cli.terminal import write
from rollwalk.datasets import ExportReport, export
from rollwalk.datasets.exporting import FORMATS
from rollwalk.datasets.reading import Reader

SUMMARY = "Turn recordings into a LeRobot or robomimic dataset."
EXAMPLES = {
    "demos --out fetch --camera head:96x96": "For LeRobot, with video from the head",
    "demos --out fetch.hdf5 --outcome success --valid 0.1": "For robomimic, with a split",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declares the command's options."""
    add = parser.add_argument
    add("recordings", nargs="+", type=Path, metavar="RECORDINGS", help=".mcap files, or folders")
    add(
        "--out",
        required=True,
        type=Path,
        metavar="PATH",
        help="the dataset to make: a folder, or an .hdf5 file",
    )
    add(
        "--format",
        choices=FORMATS,
        help="the kind of dataset (default: robomimic for .hdf5 and .h5, else lerobot)",
    )
    add(
        "--camera",
        action="append",
        metavar="NAME:WxH:IMAGES",
        help="a camera to render, such as head:96x96:rgb,depth,segmentation; also left_wrist, "
        "right_wrist, behind, above, or none. Repeat it for more "
        "(default: what the environment saw)",
    )
    add(
        "--observation",
        type=_words,
        action="extend",
        metavar="PARTS",
        help="the parts that are not images, such as body,goal,guide,ranges, or none "
        "(default: what the environment gave)",
    )
    add(
        "--outcome",
        type=_words,
        action="extend",
        metavar="WORDS",
        help="keep only these outcomes, such as success or kept (default: all that were finished)",
    )
    add(
        "--valid",
        type=float,
        default=0.0,
        metavar="SHARE",
        help="hold this share of the scenes out for validation, from 0 to 1",
    )
    add("--lossless", action="store_true", help="LeRobot: keep colour as PNG, and not as video")
    add("--no-next-obs", action="store_true", help="robomimic: leave next_obs out")
    add("--overwrite", action="store_true", help="replace a dataset that exists")
    long_jobs.add_arguments(
        parser, "set rays or ray_range; for recordings with no task, also rate, base, hands…"
    )


def run(arguments: argparse.Namespace) -> int:
    """Runs the command."""
    reserved = set(inspect.signature(export).parameters)
    with long_jobs.keywords(arguments, reserved) as keywords:
        options = {name: value for name, value in keywords.items() if name not in reserved}
        try:
            Reader(None, None, None, options)
        except TypeError as error:
            raise ValueError(error) from None
        report = export(
            arguments.recordings,
            arguments.out,
            arguments.format,
            observation=[] if arguments.observation == ["none"] else arguments.observation,
            cameras=[] if arguments.camera == ["none"] else arguments.camera,
            outcomes=arguments.outcome,
            valid=arguments.valid,
            lossless=arguments.lossless,
            next_obs=not arguments.no_next_obs,
            overwrite=arguments.overwrite,
            **keywords,
        )
    console = Console()
    for line in _summary(report, arguments):
        write(console, (line, ""))
    return long_jobs.status_of(report)


def _words(text: str) -> list[str]:
    return [word.strip() for word in text.split(",")]


def _summary(report: ExportReport, arguments: argparse.Namespace) -> list[str]:
    if arguments.shard is not None:
        return [
            f"Converted this shard's {report.made + report.found} recordings. When all are done, "
            "run the same without --shard to join them."
        ]
    notes = {
        "Held out for validation": report.valid,
        "Converted by an earlier run": report.found,
        "Left out for their outcomes": report.left_out,
        "Left out as copies of others": report.copies,
        "Taken from stored poses, so their actions may not repeat them": report.inexact,
    }
    whole = f"Exported {report.episodes} episodes, {report.frames} frames, to {arguments.out}."
    return [whole, *(f"{words}: {number}" for words, number in notes.items() if number)]
