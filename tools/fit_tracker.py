"""Fits the tracker's numbers to motion capture, and writes csrc/ik/tracker_fit.h.

It runs the built tracker, so build before and after. The clips are those of
benchmarks/score_ik.py, which credits them; a file's name starts with its subject's number.
"""

import argparse
import sys
from pathlib import Path

import numpy as np

import rollwalk as rw
from rollwalk import _core

PROJECT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(PROJECT))

from benchmarks.score_ik import Take, mean_of, measure, print_table, read_folder  # noqa: E402

HEADER = PROJECT / "csrc/ik/tracker_fit.h"

# Each number's range and meaning. Every search starts in the middle of the ranges, so that a fit
# which leaves a subject out does not start from one that saw them.
NUMBERS = {
    "hands_line": (0, 1, "the pull on the heading of the line between the hands; the gaze's is 1"),
    "hands_middle": (0, 1, "likewise, of the point between the hands"),
    "lean_pitch": (0, 0.3, "the trunk's lean for each radian of the head's pitch"),
    "lean_roll": (0, 1, "likewise, sideways, for the head's roll"),
    "bend_share": (0, 1, "the share of a level head's drop that bending explains, not crouching"),
    "bend_pitch": (0, 1, "what each radian of the head's pitch adds to that share"),
    "lean_memory": (0, 1, "how much of a low head's movement is lean over feet that stay"),
    "chest_tilt": (0, 0.3, "the share of the head's tilt from the trunk that the chest takes"),
    "chest_roll": (0, 0.3, "the chest's roll for each arm's length that one hand is higher"),
    "balance": (0, 0.6, "how far from the hips to the head the point over the feet is"),
    "stride_lead": (0, 0.2, "how far ahead of that point a walk's steps are centred, in metres"),
    "cue_lead": (-0.1, 0.2, "how far arm swing and sway run ahead of the steps, in seconds"),
}
LOW, HIGH = np.array([entry[:2] for entry in NUMBERS.values()], float).T

GENERATIONS, PAIRS, SURVIVORS = 35, 12, 8

# In centimetres, for a number at the end of its range. It holds those that the clips leave open.
RIDGE = 0.1

Rows = list[dict[str, float]]


def score(takes: list[Take], numbers: np.ndarray) -> Rows:
    by_name = dict(zip(NUMBERS, numbers, strict=True))
    packed = np.array([by_name[name] for name in _core.ik_tracker_fit()], np.float32).tobytes()
    rows = []
    for take in takes:
        times = np.full((len(take.tracked[0]), 1), take.dt)
        *_, arrays = _core.ik_track(take.skeleton, b"", *take.tracked, times, 0.0, None, packed)
        rows.append(measure(take, rw.ik.Pose(take.skeleton, *arrays)))
    return rows


def loss(takes: list[Take], shares: np.ndarray) -> float:
    mean = mean_of(score(takes, LOW + shares * (HIGH - LOW)))
    return mean["all"] + 0.5 * mean["elbows"] + RIDGE * float(np.sum((2 * shares - 1) ** 2))


def fit(takes: list[Take]) -> np.ndarray:
    """An evolution strategy: a step taken or not makes the loss jump, so it has no useful slope."""
    random = np.random.default_rng(0)
    middle, spread = np.full(len(NUMBERS), 0.5), np.full(len(NUMBERS), 0.2)
    for _ in range(GENERATIONS):
        noise = random.normal(size=(PAIRS, len(NUMBERS)))
        tried = np.clip(middle + spread * np.vstack([noise, -noise]), 0, 1)
        best = tried[np.argsort([loss(takes, shares) for shares in tried])[:SURVIVORS]]
        spread = np.sqrt(0.8 * spread**2 + 0.2 * np.mean((best - middle) ** 2, axis=0))
        middle = best.mean(axis=0)
    return np.round(LOW + middle * (HIGH - LOW), 2)


def validate(takes: dict[str, Take]) -> None:
    """Scores each subject with numbers that were fitted to the others."""
    subject_of = {name: name.partition("_")[0] for name in takes}
    table, every_row = {}, []
    for subject in sorted(set(subject_of.values())):
        numbers = fit([take for name, take in takes.items() if subject_of[name] != subject])
        rows = score([take for name, take in takes.items() if subject_of[name] == subject], numbers)
        print(f"without subject {subject}: {numbers.tolist()}", flush=True)
        table[f"subject {subject}"] = mean_of(rows)
        every_row += rows
    print_table(table | {"mean over clips": mean_of(every_row)})


def write_header(numbers: np.ndarray) -> None:
    entries = [f"    X({name}, {value:.2f}f)" for name, value in zip(NUMBERS, numbers, strict=True)]
    *continued, last = "#define RW_TRACKER_FIT(X)", *entries
    lines = [
        "// Written by tools/fit_tracker.py, which says what each number is.",
        "#ifndef RW_IK_TRACKER_FIT_H",
        "#define RW_IK_TRACKER_FIT_H\n",
        *(f"{line:99}\\" for line in continued),
        last,
        "\n#endif\n",
    ]
    HEADER.write_text("\n".join(lines))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, help="of CMU clips as BVH, such as 14_04.bvh")
    parser.add_argument(
        "--validate", action="store_true", help="leave each subject out in turn, and write nothing"
    )
    arguments = parser.parse_args()
    takes = read_folder(arguments.folder)
    if arguments.validate:
        if len({name.partition("_")[0] for name in takes}) < 2:
            parser.error("--validate needs clips of at least two subjects")
        validate(takes)
        return
    numbers = fit(list(takes.values()))
    for (name, (*_, meaning)), value in zip(NUMBERS.items(), numbers, strict=True):
        print(f"{name:14}{value:6.2f}  {meaning}")
    print_table({"mean over clips": mean_of(score(list(takes.values()), numbers))})
    write_header(numbers)


if __name__ == "__main__":
    main()
