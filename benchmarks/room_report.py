"""Prints the benchmark's figures as Markdown."""

import os
import platform
from collections.abc import Iterable, Sequence
from importlib.metadata import version
from pathlib import Path

from room_timing import Figure, Race

import rollwalk as rw


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    cells = [header, *rows]
    widths = [max(len(row[column]) for row in cells) for column in range(len(header))]
    cells.insert(1, ["-" * width for width in widths])
    lines = (" | ".join(map(str.ljust, row, widths)) for row in cells)
    return "".join(f"| {line} |\n" for line in lines)


def _verdict(met: bool) -> str:
    return "met" if met else "**missed**"


def processor() -> str:
    """Its model, and how many cores this process may use."""
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return f"{next(names, platform.machine())}, {len(os.sched_getaffinity(0))} cores"


def machine() -> str:
    """The hardware and the versions."""
    return (
        f"{processor()}, {rw.SIMD_PATHS[-1]}; Python {platform.python_version()}, "
        f"pybullet {version('pybullet')}, MuJoCo {version('mujoco')}"
    )


def race_table(races: Sequence[Race]) -> str:
    """The races must be between the same simulators."""
    header = ["A second", *races[0].rates, "Over the fastest peer", "Target", ""]
    rows = [
        [
            race.measure,
            *(f"{rate:,.0f}" for rate in race.rates.values()),
            f"{race.lead:.{1 if race.lead >= 2 else 2}f}×",
            f"{race.target}×",
            _verdict(race.lead >= race.target),
        ]
        for race in races
    ]
    return _table(header, rows)


def figure_table(figures: Sequence[Figure]) -> str:
    """Measures of rollwalk alone."""
    rows = [[found.measure, found.value, found.target, _verdict(found.met)] for found in figures]
    return _table(["Measure", "Figure", "Target", ""], rows)


def outcome_table(outcomes: Sequence) -> str:
    """What `room_races.compare` found."""
    header = ["Run", "People off by", "Things pushed", "Time pushing", "Most rise", "Same depth"]
    rows = [
        [
            f"{found.simulator}, {found.scene}",
            f"{1000 * found.strayed:.0f} mm",
            ", ".join(f"#{index}" for index in found.pushed) or "none",
            f"{found.pushing:.0%}",
            f"{1000 * found.lifted:.0f} mm",
            f"{found.same_depth:.1%}",
        ]
        for found in outcomes
    ]
    return _table(header, rows)
