"""Turns recordings into a dataset."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from numbers import Real
from pathlib import Path
from typing import Any, Literal

from rollwalk import _checks, _host
from rollwalk._files import FilePath, checked_path
from rollwalk.datasets.lerobot import LeRobot
from rollwalk.datasets.pieces import ABOUT_FILE, Format, Piece, about_in
from rollwalk.datasets.reading import Reader, opened
from rollwalk.datasets.robomimic import Robomimic
from rollwalk.datasets.sources import recordings_in
from rollwalk.datasets.splitting import held_out, odd_ones_out
from rollwalk.datasets.views import View
from rollwalk.errors import Error
from rollwalk.jobs import Job, Report, Runner, Watcher, drafts

FORMATS = ("lerobot", "robomimic")
_HDF5_SUFFIXES = (".hdf5", ".h5")
_PIECE = re.compile(r"piece-([0-9a-f]{32}|joined|replaced)")


@dataclass
class ExportReport(Report):
    """Also tells what the dataset holds. Those figures stay 0 for a shard, which makes none.

    Attributes:
        episodes: How many it has.
        frames: Their actions, in all.
        valid: How many of them are held out.
        inexact: How many were observed from their stored poses, and not simulated again.
        left_out: How many recordings had another outcome.
        copies: How many were, byte for byte, one that came before.
    """

    episodes: int = 0
    frames: int = 0
    valid: int = 0
    inexact: int = 0
    left_out: int = 0
    copies: int = 0

    @property
    def finished(self) -> int:
        """How many recordings have been dealt with, in any way."""
        return min(super().finished + self.copies, self.total)


def export(
    recordings: Iterable[FilePath] | FilePath,
    out: FilePath,
    format: Literal["lerobot", "robomimic"] | None = None,
    *,
    observation: Iterable[str] | str | None = None,
    cameras: Iterable[View | str] | View | str | None = None,
    outcomes: Iterable[str] | str | None = None,
    valid: float = 0.0,
    lossless: bool = False,
    next_obs: bool = True,
    overwrite: bool = False,
    workers: int | None = None,
    shard: tuple[int, int] | None = None,
    ray: str | None = None,
    watch: Watcher | None = None,
    **options: Any,
) -> ExportReport:
    """Write a dataset, which appears whole or not at all. After an interruption, call it again.

    A recording that cannot be used is left out, and named in the report's `skipped`.

    Args:
        recordings: Files, and folders in which to find them.
        out: An HDF5 file for robomimic, or a folder for LeRobot.
        format: By default robomimic if `out` ends in .hdf5 or .h5, and otherwise LeRobot.
        observation: The parts that are not images: "body", "ranges", "description" and the task's
            own. By default those that the environment gave; or "body", if there was none.
        cameras: Each is a `View`, or words for one. By default, what the environment saw.
        outcomes: Those to keep, such as "success". By default, all.
        valid: The share of the scenes whose episodes are held out.
        lossless: Whether LeRobot's colour images are PNG, and not video.
        next_obs: Whether robomimic's file has that group, which is as large as `obs`.
        overwrite: Whether to replace a dataset that exists.
        workers: As for `collect`, as are `ray` and `watch`.
        shard: Converts that share and stops. A last call without it joins what all have made.
        options: `rays` and `ray_range`. For a recording with no task also `rate`, `base`, `hands`,
            `hand_targets`, `rotations` and `head`, of which the last two are True by default.
    """
    runner = Runner(workers, shard, ray, watch)
    target = checked_path(out, "dataset").resolve()
    reader = Reader(observation, cameras, outcomes, options)
    work = _Converter(reader, _format(format, target, reader, lossless, next_obs))
    if not isinstance(valid, Real) or not 0 <= valid < 1:
        raise ValueError(f"valid must be a share, from 0 and less than 1; not {valid!r}")
    _check_target(work.format, target, _checks.flag(overwrite, "overwrite"))
    paths = runner.share_of(recordings_in(recordings))
    folder = target.with_name(f"{target.name}.pieces")
    folder.mkdir(parents=True, exist_ok=True)
    report, named = ExportReport("Converting", len(paths)), dict[Path, str]()
    runner.run(work, _jobs(paths, work.fingerprint(), folder, named, report), folder, report)
    runner.tell(report)
    if shard is None:
        pieces = _chosen(named, valid, report)
        runner.tell(report)
        if not pieces:
            _clear(folder, named)  # a mistyped option must not cost the work of earlier runs
            raise Error(
                f"there is nothing to export: of {len(paths)} recordings, {report.left_out} have "
                f"other outcomes and {len(report.skipped)} cannot be used"
            )
        draft = _joined(work.format, pieces, folder, runner)
        _check_target(work.format, target, overwrite)  # hours may have passed
        _replace(target, draft)
        _clear(folder, _pieces_in(folder))
    return report


def _format(name: str | None, out: Path, reader: Reader, lossless: bool, next_obs: bool) -> Format:
    name = name or ("robomimic" if out.suffix.lower() in _HDF5_SUFFIXES else "lerobot")
    _checks.choice(name, "format", FORMATS)
    if name == "robomimic":
        return Robomimic(_checks.flag(next_obs, "next_obs"))
    format = LeRobot(_checks.flag(lossless, "lossless"))
    format.check_views(reader.views or ())
    return format


def _check_target(format: Format, target: Path, overwrite: bool) -> None:
    format.check(target)
    if not overwrite and (any(target.iterdir()) if target.is_dir() else target.exists()):
        raise ValueError(f"{target} exists already; choose another name, or ask to overwrite it")


@dataclass(frozen=True)
class _Converter:
    reader: Reader
    format: Format

    def __call__(self, path: Path, draft: Path) -> None:
        draft.mkdir()
        about = {}
        with opened(path) as recording:
            if self.reader.wants(recording):
                shown = self.reader.read(recording)
                self.format.convert(shown, recording, draft)
                about = {**shown.about, "layout": shown.layout(), "length": len(shown)}
        (draft / ABOUT_FILE).write_text(json.dumps(about))

    def fingerprint(self) -> bytes:
        settings = [_host.version(), repr(self.format), self.reader.settings()]
        return json.dumps(settings, sort_keys=True, default=repr).encode()


def _jobs(
    paths: Iterable[Path],
    settings: bytes,
    folder: Path,
    named: dict[Path, str],
    report: ExportReport,
) -> Iterator[Job]:
    """A piece is named by all that it is made from, so one that is found is never out of date."""
    for path in paths:
        digest = hashlib.sha256(settings)
        try:
            with path.open("rb") as file:
                while block := file.read(2**20):
                    digest.update(block)
        except OSError as error:
            report.skipped[str(path)] = error.strerror or str(error)
            continue
        target = folder / f"piece-{digest.hexdigest()[:32]}"
        if target not in named:
            named[target] = str(path)
            yield Job(str(path), path.absolute(), target)
        elif named[target] in report.skipped:
            report.skipped[str(path)] = report.skipped[named[target]]
        else:
            report.copies += 1


def _chosen(named: dict[Path, str], valid: float, report: ExportReport) -> list[Piece]:
    """In the order of the dataset. It fills the report in."""
    found, layouts, distinct = {}, {}, dict[str, Any]()
    for folder, name in named.items():
        if name in report.skipped:
            continue
        if about := about_in(folder):
            found[name] = folder, about["length"], about["scene"], about["is_exact"]
            layouts[name] = distinct.setdefault(json.dumps(about["layout"]), about["layout"])
        else:
            report.left_out += 1
    report.skipped |= odd_ones_out(layouts)
    found = {name: facts for name, facts in found.items() if name not in report.skipped}
    scenes = held_out((scene for _, _, scene, _ in found.values()), valid if found else 0)
    pieces = [
        Piece(folder, name, length, scene in scenes)
        for name, (folder, length, scene, _) in found.items()
    ]
    report.episodes, report.frames = len(pieces), sum(piece.length for piece in pieces)
    report.valid = sum(piece.is_valid for piece in pieces)
    report.inexact = sum(not is_exact for *_, is_exact in found.values())
    return sorted(pieces, key=lambda piece: piece.is_valid)


def _joined(format: Format, pieces: Sequence[Piece], folder: Path, runner: Runner) -> Path:
    report = Report("Joining", len(pieces))

    def watched() -> Iterator[Piece]:
        for piece in pieces:
            runner.tell(report)
            yield piece
            report.made += 1
        runner.tell(report)

    draft = folder / "piece-joined"
    drafts.remove(draft)
    format.join(watched(), sum(piece.length for piece in pieces), draft)
    return draft


def _replace(target: Path, draft: Path) -> None:
    replaced = draft.with_name("piece-replaced")
    drafts.remove(replaced)
    if target.is_dir():  # only a file can be replaced in one move
        target.replace(replaced)
    drafts.keep(draft, target)


def _pieces_in(folder: Path) -> list[Path]:
    """With their drafts. Anything else that is in a folder of that name is the user's."""
    found = [path for path in folder.iterdir() if _PIECE.fullmatch(path.name)]
    for name, abandoned in drafts.drafts_in(folder).items():
        found += abandoned if _PIECE.fullmatch(name) else []
    return found


def _clear(folder: Path, pieces: Iterable[Path]) -> None:
    for piece in pieces:
        drafts.remove(piece)
    if not any(folder.iterdir()):
        folder.rmdir()
