"""The flags and layering that the core is built with, shown on miniature projects."""

import importlib.util
import os
import subprocess
import sys

import pytest

from build_support import tidy
from build_support.core import EXTENSION_NAME, PROJECT, Core
from build_support.errors import BuildError

MODULE = """\
#include <Python.h>
int rw_internal(void);
int rw_internal(void) { return 7; }
static PyModuleDef definition = {.m_base = PyModuleDef_HEAD_INIT, .m_name = "_core"};
PyMODINIT_FUNC PyInit__core(void);
PyMODINIT_FUNC PyInit__core(void) { return PyModule_Create(&definition); }
"""

# Exactly, the product is 1 + 2^-11 + 2^-24. Rounded before the sum, it loses the last term.
ARITHMETIC = """\
#include <math.h>
int main(void) {
    volatile float factor = 1.0f + 0x1p-12f, sum = -1.0f - 0x1p-11f, zero = 0.0f;
    return factor * factor + sum == 0.0f && isnan(zero / zero) ? 0 : 1;
}
"""


def write(root, name, text):
    path = root / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def run_program(core, text):
    core.build_program(write(core.root, "tests/native/main.c", text), core.root / "main")
    environment = os.environ | {"ASAN_OPTIONS": "detect_leaks=1"}
    return subprocess.run([core.root / "main"], env=environment, capture_output=True, text=True)


def test_the_extension_loads_and_exports_only_its_entry_point(tmp_path):
    write(tmp_path, "csrc/bindings/module.c", MODULE)
    output = tmp_path / EXTENSION_NAME
    Core(tmp_path, strict=True).build_extension(output)
    module = importlib.util.module_from_spec(
        importlib.util.spec_from_file_location("_core", output)
    )
    exported = subprocess.check_output(["nm", "--dynamic", "--defined-only", output], text=True)
    assert module.__name__ == "_core"
    assert "PyInit__core" in exported
    assert "rw_internal" not in exported


def test_a_program_links_the_core_but_not_the_bindings(tmp_path):
    write(tmp_path, "csrc/base/five.c", "int five(void);\nint five(void) { return 5; }\n")
    write(tmp_path, "csrc/bindings/module.c", "#error this needs Python\n")
    main = "int five(void);\nint main(void) { return five(); }\n"
    assert run_program(Core(tmp_path), main).returncode == 5


@pytest.mark.parametrize("header", ["Python.h", "btBulletDynamicsCommon.h"])
def test_outside_headers_are_hidden_from_other_layers(tmp_path, header):
    write(tmp_path, "csrc/world/step.c", f"#include <{header}>\n")
    with pytest.raises(BuildError, match=f"{header}.*(No such file|not found)"):
        Core(tmp_path).build_extension(tmp_path / EXTENSION_NAME)


def test_the_users_flags_cannot_change_the_arithmetic(tmp_path, monkeypatch):
    monkeypatch.setenv("CFLAGS", "-march=native -ffast-math -ffp-contract=fast")
    assert run_program(Core(tmp_path), ARITHMETIC).returncode == 0


@pytest.mark.parametrize(
    ("fault", "report"),
    [
        ("block[8] = 1; free(block);", "heap-buffer-overflow"),
        ("for (int i = 0; i < 99; i++) { block = malloc(8); }", "detected memory leaks"),
        ("volatile int big = 1 << 30; big += big; free(block);", "signed integer overflow"),
        ("volatile float far = 1e30f; block[0] = (char)(int)far;", "outside the range"),
    ],
)
def test_any_sanitizer_report_fails_the_program(tmp_path, fault, report):
    main = f"""#include <stdlib.h>
    int main(void) {{ volatile char *volatile block = malloc(8); {fault} return 0; }}"""
    result = run_program(Core(tmp_path, sanitize=True), main)
    assert result.returncode != 0
    assert report in result.stderr


def test_clang_tidy_finds_a_fault_in_a_header_and_passes_clean_code(tmp_path):
    write(tmp_path, ".clang-tidy", (PROJECT / ".clang-tidy").read_text())
    source = write(tmp_path, "csrc/base/half.c", '#include "base/half.h"\n')
    write(tmp_path, "csrc/base/half.h", "static inline float half(int n) { return n / 2; }\n")
    [finding] = tidy.findings(Core(tmp_path), source)
    assert "bugprone-integer-division" in finding
    write(tmp_path, "csrc/base/half.h", "static inline int half(int n) { return n / 2; }\n")
    assert tidy.findings(Core(tmp_path), source) == []


def test_the_analyser_counts_only_faults_in_the_projects_own_files(tmp_path, monkeypatch):
    core = Core(tmp_path / "project")
    write(core.root, ".clang-tidy", (PROJECT / ".clang-tidy").read_text())
    fault = "static inline int fault(void) { int *nowhere = 0; return *nowhere; }\n"
    caller = "int call(void) { return fault(); }\n"
    monkeypatch.setenv("CFLAGS", f"-isystem {write(tmp_path, 'outside/fault.h', fault).parent}")
    theirs = write(core.root, "csrc/base/theirs.c", "#include <fault.h>\n" + caller)
    assert tidy.findings(core, theirs) == []
    [finding] = tidy.findings(core, write(core.root, "csrc/base/ours.c", fault + caller))
    assert "core.NullDereference" in finding


def test_clang_tidy_fails_on_a_file_that_it_cannot_compile(tmp_path):
    write(tmp_path, ".clang-tidy", (PROJECT / ".clang-tidy").read_text())
    [finding] = tidy.findings(Core(tmp_path), write(tmp_path, "csrc/base/a.c", '#include "b.h"\n'))
    assert "'b.h' file not found" in finding


def test_a_sanitized_build_never_replaces_the_ordinary_one():
    command = [sys.executable, "-m", "build_support", "--sanitize"]
    result = subprocess.run(command, cwd=PROJECT, capture_output=True, text=True)
    assert result.returncode == 2
    assert "--sanitize needs --into" in result.stderr
