"""Fuzzes readers one after another, and prints what each reached and found."""

import argparse
import ast
import fnmatch
import re
import shutil
import subprocess
import sys
from pathlib import Path

import coverage

import rollwalk as rw
from build_support.core import PROJECT, Core
from fuzz import seeds
from fuzz.readers import READERS

FOLDER = PROJECT / "build/fuzz"
_STATE = ("state/block.c", "base/layout.c", "world/restore.c", "world/snapshot_check.c")
# For each: its program, its seeds, and the files of csrc whose coverage counts.
NATIVE = {
    "world": ("episode", seeds.world_blocks, (*_STATE, "world/copy.c", "world/stored_assets.c")),
    "snapshot": ("episode", seeds.snapshots, _STATE),
    "journal": ("episode", seeds.journals, ("world/playback.c", "world/edit*.c")),
    "asset": (
        "asset",
        seeds.assets,
        ("assets/asset.c", "assets/hull_faces.c", "assets/mesh_tree.c"),
    ),
    "avatar": ("asset", seeds.avatar_blocks, ("replicant/avatar.c", "replicant/outfit.c")),
    "clip": ("clip", seeds.clips, ("assets/clip.c", "ik/playback.c")),
}
_FUNCTION = re.compile(r"COVERED_FUNC: hits: \d+ edges: (\d+)/(\d+) .*?csrc/(\S+):\d+")


def prepare(name):
    """The corpus is kept between runs, and the faults are not."""
    folder = FOLDER / name
    shutil.rmtree(folder / "faults", ignore_errors=True)
    for part in ("corpus", "faults", "scratch"):
        (folder / part).mkdir(parents=True, exist_ok=True)
    inputs = NATIVE[name][1]() if name in NATIVE else READERS[name].seeds(folder / "scratch")
    for place, data in enumerate(inputs):
        (folder / "corpus" / f"seed-{place}").write_bytes(data)
    return folder


def run(command, folder, options):
    """Returns what libFuzzer printed, which is also in the folder's log."""
    flags = [f"-max_total_time={options.seconds}", f"-runs={options.runs}", "-max_len=400000"]
    flags += [f"-timeout={options.timeout}", "-print_final_stats=1", "-malloc_limit_mb=512"]
    flags += [f"-artifact_prefix={folder}/faults/", "-mutate_depth=3", str(folder / "corpus")]
    with (folder / "log").open("w") as log:
        subprocess.run([*command, *flags], stdout=log, stderr=log)
    return (folder / "log").read_text(errors="replace")


def fuzz_native(name, folder, options):
    source, _, files = NATIVE[name]
    program = FOLDER / "programs" / source
    Core(fuzz=True).build_program(Path(__file__).with_name(f"{source}.c"), program)
    log = run([program, "-print_coverage=1"], folder, options)
    functions = [
        (int(reached), int(edges))
        for reached, edges, file in _FUNCTION.findall(log)
        if any(fnmatch.fnmatch(file, pattern) for pattern in files)
    ]
    reached, edges = map(sum, zip((0, 0), *functions, strict=True))
    return log, f"{reached / edges:.0%} of {edges:,} edges" if edges else "not measured"


def fuzz_python(name, folder, options):
    log = run([sys.executable, "-m", "fuzz.guided", name, folder], folder, options)
    files = [str(Path(rw.__file__).parent / file) for file in READERS[name].files]
    measure = coverage.Coverage(data_file=None, include=files)
    with measure.collect():
        for path in (folder / "corpus").iterdir():
            try:
                READERS[name].accepts(path.read_bytes(), folder / "scratch")
            except Exception:  # it is among the faults
                continue
    return log, _share_of_statements(measure)


def _share_of_statements(measure):
    """Of those in functions."""
    reached = statements = 0
    for file in measure.get_data().measured_files():
        _, lines, _, missing, _ = measure.analysis2(file)
        inner = {
            line
            for node in ast.walk(ast.parse(Path(file).read_text()))
            if isinstance(node, ast.FunctionDef)
            for line in range(node.body[0].lineno, node.end_lineno + 1)
        }.intersection(lines)
        reached, statements = reached + len(inner - set(missing)), statements + len(inner)
    return f"{reached / statements:.0%} of {statements:,} statements"


def main():
    names = [*NATIVE, *READERS]
    parser = argparse.ArgumentParser(prog="./run fuzz", description=__doc__)
    parser.add_argument("targets", nargs="*", help=f"by default all: {', '.join(names)}")
    parser.add_argument("--seconds", type=int, default=60, help="the most for each (default: 60)")
    parser.add_argument("--runs", type=int, default=-1, help="the most inputs for each")
    parser.add_argument("--timeout", type=int, default=30, help="seconds that make a hang")
    options = parser.parse_args()
    for name in set(options.targets) - set(names):
        parser.error(f"there is no target {name!r}")
    is_clean = True
    for name in options.targets or names:
        folder = prepare(name)
        log, reached = (fuzz_native if name in NATIVE else fuzz_python)(name, folder, options)
        runs = re.search(r"number_of_executed_units: (\d+)", log)
        faults = len(list((folder / "faults").iterdir()))
        is_clean &= runs is not None and faults == 0
        print(
            f"{name}: {int(runs[1]) if runs else 0:,} runs, {reached}, {faults} faults", flush=True
        )
    sys.exit(0 if is_clean else f"The logs and the faults' inputs are in {FOLDER}")


if __name__ == "__main__":
    main()
