"""Draws the races as bars."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import StrMethodFormatter
from room_timing import Race

_COLORS = ["#0072b2", "#e69f00", "#555555", "#aaaaaa"]


def save_plot(panels: dict[str, Sequence[Race]], path: Path) -> None:
    """One panel for each title. Every race's bars are scaled to its fastest peer."""
    figure = Figure(figsize=(5.5 * len(panels), 6.0), dpi=100, layout="constrained")
    all_axes = figure.subplots(1, len(panels), squeeze=False)[0]
    for axes, (title, races) in zip(all_axes, panels.items(), strict=True):
        _draw(axes, races)
        axes.set_title(title, loc="left", fontweight="bold")
    handles, names = all_axes[0].get_legend_handles_labels()
    figure.legend(handles, names, loc="outside lower center", ncols=len(names), frameon=False)
    figure.savefig(path)


def _draw(axes: Axes, races: Sequence[Race]) -> None:
    names, rows = list(races[0].rates), range(len(races))
    height = 0.8 / len(names)
    for index, name in enumerate(names):
        lengths = [race.rates[name] / race.fastest_peer for race in races]
        places = [row - 0.4 + (index + 0.5) * height for row in rows]
        bars = axes.barh(places, lengths, height, color=_COLORS[index], label=name)
        axes.bar_label(bars, [f"{race.rates[name]:,.0f}" for race in races], padding=3, fontsize=8)
    targets = [race.target for race in races]
    tops, bottoms = [row - 0.4 for row in rows], [row + 0.4 for row in rows]
    axes.vlines(targets, tops, bottoms, color="#d55e00", linestyle=":", label="target")
    axes.set_yticks(rows, [race.measure.replace(", ", ",\n") for race in races])
    axes.set_xlabel("Times the fastest peer")
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:g}×"))
    axes.margins(x=0.15)
    axes.invert_yaxis()
    axes.spines[["top", "right"]].set_visible(False)
