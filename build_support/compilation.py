"""Parallel, incremental compilation, and linking."""

import hashlib
import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from build_support import toolchain
from build_support.errors import BuildError
from build_support.locking import locked


@dataclass(frozen=True)
class Unit:
    """A source file, and the compiler and flags for it."""

    source: Path
    flags: tuple[str, ...]

    @property
    def command(self) -> tuple[str, ...]:
        return (*toolchain.compiler(self.source), *self.flags)

    def object_in(self, folder: Path) -> Path:
        """Named after the command, so that builds with different flags can share a folder."""
        digest = hashlib.sha256(repr((str(self.source), self.command)).encode()).hexdigest()
        return folder / f"{self.source.stem}-{digest[:16]}.o"


def compile_units(units: Sequence[Unit], folder: Path, *, strict: bool = False) -> list[Path]:
    """Brings the units' objects up to date and returns them. `strict` makes warnings errors."""
    with locked(folder):
        stale = [unit for unit in units if not _is_current(unit.object_in(folder))]
        # C++ is the slowest, so starting with it keeps every processor busy to the end.
        stale.sort(key=lambda unit: unit.source.suffix == ".c")
        with ThreadPoolExecutor(processor_count()) as pool:
            failures = list(pool.map(lambda unit: _compile(unit, folder, strict), stale))
    if any(failures):
        raise BuildError("".join(failures).rstrip())
    return [unit.object_in(folder) for unit in units]


def link(command: Sequence[str], output: Path) -> None:
    """Replaces `output` in one move, as a running process may have the old file mapped."""
    output.parent.mkdir(parents=True, exist_ok=True)
    partial = output.with_name(f"{output.name}.{os.getpid()}.partial")
    result = run_tool([*command, "-o", str(partial)])
    if result.returncode != 0:
        raise BuildError(f"could not link {output}:\n{result.stdout}")
    partial.replace(output)


def run_tool(command: Sequence[str]) -> subprocess.CompletedProcess[str]:
    """Runs a program, gathering all that it prints in `stdout`."""
    return subprocess.run(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace"
    )


def processor_count() -> int:
    """The processors that this process may use, which on a cluster is not all of them."""
    return len(os.sched_getaffinity(0))


def _compile(unit: Unit, folder: Path, strict: bool) -> str:
    """Returns the description of a failure, or an empty string."""
    output = unit.object_in(folder)
    rule = output.with_suffix(".d")
    _record_of(output).unlink(missing_ok=True)
    sys.stdout.write(f"compiling {unit.source.parent.name}/{unit.source.name}\n")
    sys.stdout.flush()
    started = time.time_ns()
    arguments = ["-MD", "-MF", str(rule), "-MT", "object", "-c", str(unit.source)]
    result = run_tool([*unit.command, *(["-Werror"] * strict), *arguments, "-o", str(output)])
    if result.returncode != 0:
        return f"could not compile {unit.source}:\n{result.stdout}"
    if result.stdout:
        # Left unrecorded, so that a later strict build meets the warning too.
        sys.stderr.write(result.stdout)
    else:
        _record_inputs(output, _prerequisites(rule), started)
    return ""


def _prerequisites(rule: Path) -> list[str]:
    """The files that the compiler read, from the Makefile rule that it wrote."""
    text = os.fsdecode(rule.read_bytes()).removeprefix("object:").replace("\\\n", " ")
    words = re.findall(r"(?:\\ |\S)+", text)
    return [re.sub(r"\\([ #])", r"\1", word).replace("$$", "$") for word in words]


def _record_of(output: Path) -> Path:
    return output.with_suffix(".json")


def _record_inputs(output: Path, inputs: list[str], started: int) -> None:
    times = {name: _modified(name) for name in inputs}
    # A file saved during the compilation may or may not be in the object.
    if all(moment is not None and moment <= started for moment in times.values()):
        _record_of(output).write_text(json.dumps(times))


def _is_current(output: Path) -> bool:
    try:
        times = json.loads(_record_of(output).read_text())
    except (OSError, ValueError):
        return False
    # Any change counts, because package managers give upgraded headers times in the past.
    return output.exists() and all(_modified(name) == moment for name, moment in times.items())


def _modified(name: str) -> int | None:
    try:
        return Path(name).stat().st_mtime_ns
    except OSError:
        return None
