"""Runs clang-tidy, with the build's own flags, on the files named or else on all C and C++."""

import re
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from build_support.compilation import processor_count, run_tool
from build_support.core import Core

CLANG_TIDY = Path(sys.executable).with_name("clang-tidy")
START_OF_FINDING = re.compile(r"^(?=.+:\d+:\d+: error: )", re.MULTILINE)
# These counts include thousands of findings in system headers, which are not shown.
COUNT = re.compile(r"^\d+ .* generated\.\n", re.MULTILINE)
# The analyser follows paths through a function until it has made this many nodes. Its default is
# five times as many, which it spends on loops over shapes, and would take a quarter of CI's time.
EFFORT = ("-Xclang", "-analyzer-config", "-Xclang", "max-nodes=45000")


def findings(core: Core, source: Path) -> list[str]:
    """What clang-tidy objects to in `source` and the project's headers that it includes."""
    flags = core.unit(source).flags
    result = run_tool([str(CLANG_TIDY), "--quiet", str(source), "--", *flags, "-w", *EFFORT])
    if result.returncode == 0:
        return []
    preamble, *found = START_OF_FINDING.split(COUNT.sub("", result.stdout))
    if result.returncode != 1 or preamble or not found:
        return [f"clang-tidy failed on {source}:\n{result.stdout}"]
    # The analyser follows calls into Bullet and stb. What it finds there is not ours to fix, and
    # would make the verdict depend on which versions are installed.
    ours = tuple(str(core.root / folder) for folder in ("csrc", "examples", "tests"))
    return [text for text in found if text.startswith(ours) or "[clang-analyzer-" not in text]


def _vr_sources(core: Core) -> list[Path]:
    if isinstance(core.vr_kit, str):
        print(core.vr_kit)
        return []
    return core.vr_sources() + core.vr_tests()


def main() -> None:
    core = Core()
    named = [Path(name).resolve() for name in sys.argv[1:]]
    programs = [*core.native_tests(), *core.fuzz_sources(), *core.root.glob("examples/*.c")]
    sources = named or core.sources() + programs + _vr_sources(core)
    # C++ is the slowest, so it goes first.
    sources.sort(key=lambda source: source.suffix == ".c")
    with ThreadPoolExecutor(processor_count()) as pool:
        by_source = pool.map(lambda source: findings(core, source), sources)
        # A fault in a header is found once for each file that includes it.
        distinct = sorted({text for found in by_source for text in found})
    if distinct:
        sys.exit("".join(distinct).rstrip())
    print(f"{len(sources)} files are clean")


if __name__ == "__main__":
    main()
