"""Runs each program in tests/native, linked with the core and without Python."""

import os
import re
import subprocess

import pytest

from build_support.core import Core
from build_support.errors import BuildError

CORE = Core(sanitize=os.environ.get("ROLLWALK_SANITIZE") == "1", strict=True)


@pytest.fixture(autouse=True)
def plain_processes(monkeypatch):
    """The programs bring their own sanitizers, and unlike Python they may not leak."""
    monkeypatch.delenv("LD_PRELOAD", raising=False)
    monkeypatch.setenv("ASAN_OPTIONS", "detect_leaks=1:allocator_may_return_null=1")


def run_program(core, source, folder, prefix=()):
    program = folder / source.stem
    try:
        core.build_program(source, program)
    except BuildError as error:
        raise pytest.fail.Exception(str(error), pytrace=False) from None
    result = subprocess.run(
        [*prefix, program],
        cwd=folder,
        capture_output=True,
        text=True,
        errors="replace",
        timeout=300,
    )
    output = result.stdout + result.stderr
    assert result.returncode == 0, f"{source.name} exited with {result.returncode}:\n{output}"
    return output


@pytest.mark.parametrize("source", CORE.native_tests(), ids=lambda source: source.stem)
def test_program_passes(source, tmp_path):
    run_program(CORE, source, tmp_path)


def test_the_example_stops_with_its_footrest_at_the_crate(tmp_path):
    output = run_program(CORE, CORE.root / "examples/drive.c", tmp_path)
    place, reason = re.fullmatch(r"stopped at x = (\S+) m: (.*)\n", output).groups()
    # The crate's face is at 2 m, and the footrest ends 0.74 m ahead of the axle.
    assert float(place) == pytest.approx(1.26, abs=0.02) and reason.startswith("footrest")


@pytest.mark.skipif(not CORE.sanitize, reason="it is one of the checks of ./run sanitize")
def test_thread_sanitizer_finds_no_race(tmp_path):
    # Older runtimes cannot start where addresses are randomised as widely as newer kernels do.
    fixed = ["setarch", os.uname().machine, "-R"]
    is_allowed = subprocess.run([*fixed, "true"], capture_output=True).returncode == 0
    source = CORE.root / "tests/native/test_threads.c"
    run_program(Core(sanitize_threads=True), source, tmp_path, fixed if is_allowed else ())
