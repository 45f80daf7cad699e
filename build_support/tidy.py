"""Runs clang-tidy on every C and C++ file, with the build's own include folders."""

import re
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from build_support.compilation import processor_count, run_tool
from build_support.core import Core

CLANG_TIDY = Path(sys.executable).with_name("clang-tidy")


def findings(core: Core, source: Path) -> str:
    """What clang-tidy objects to in `source`, or an empty string."""
    flags = core.unit(source).flags
    result = run_tool([str(CLANG_TIDY), "--quiet", str(source), "--", *flags, "-w"])
    if result.returncode == 0:
        return ""
    # The count includes thousands from system headers, which are not shown.
    report = re.sub(r"(?m)^\d+ warnings? generated\.\n", "", result.stdout)
    return report or f"clang-tidy failed on {source}\n"


def main() -> None:
    core = Core()
    # C++ is the slowest, so it goes first.
    sources = sorted(core.sources() + core.native_tests(), key=lambda path: path.suffix == ".c")
    with ThreadPoolExecutor(processor_count()) as pool:
        report = "".join(pool.map(lambda source: findings(core, source), sources))
    if report:
        sys.exit(report.rstrip())
    print(f"{len(sources)} files are clean")


if __name__ == "__main__":
    main()
