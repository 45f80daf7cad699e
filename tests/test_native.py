"""Runs each program in tests/native, linked with the core and without Python."""

import os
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


@pytest.mark.parametrize("source", CORE.native_tests(), ids=lambda source: source.stem)
def test_program_passes(source, tmp_path):
    program = tmp_path / source.stem
    try:
        CORE.build_program(source, program)
    except BuildError as error:
        raise pytest.fail.Exception(str(error), pytrace=False) from None
    result = subprocess.run(
        [program], cwd=tmp_path, capture_output=True, text=True, errors="replace", timeout=300
    )
    output = result.stdout + result.stderr
    assert result.returncode == 0, f"{source.name} exited with {result.returncode}:\n{output}"
