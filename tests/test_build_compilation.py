"""What the build compiles again, and what it does with warnings and errors."""

import os
import subprocess
import time

import pytest

from build_support import toolchain
from build_support.compilation import Unit, compile_units, link
from build_support.errors import BuildError


@pytest.fixture
def folder(tmp_path):
    """Named with every character that a Makefile rule escapes."""
    folder = tmp_path / "my $1 #2 é"
    folder.mkdir()
    (folder / "value.h").write_text("#define VALUE 3\n")
    (folder / "main.c").write_text('#include "value.h"\nint main(void) { return VALUE; }\n')
    (folder / "other.c").write_text("int other(void) { return 1; }\n")
    return folder


def build(folder, flags=(), strict=False):
    """Returns the names of the files that were compiled."""
    units = [Unit(source, flags) for source in sorted(folder.glob("*.c"))]
    before = {path: path.stat().st_mtime_ns for path in folder.glob("objects/*.o")}
    objects = compile_units(units, folder / "objects", strict=strict)
    link([*toolchain.link_command(()), *map(str, objects)], folder / "program")
    changed = [path for path in objects if before.get(path) != path.stat().st_mtime_ns]
    return [path.name.split("-")[0] for path in changed]


def result(folder):
    return subprocess.run([folder / "program"]).returncode


def test_a_second_build_compiles_nothing(folder):
    assert build(folder) == ["main", "other"]
    assert build(folder) == []
    assert result(folder) == 3


def test_a_changed_header_recompiles_only_its_includers(folder):
    build(folder)
    (folder / "value.h").write_text("#define VALUE 4\n")
    assert build(folder) == ["main"]
    assert result(folder) == 4


def test_an_upgraded_system_header_counts_though_it_is_dated_in_the_past(folder):
    (folder / "main.c").write_text("#include <value.h>\nint main(void) { return VALUE; }\n")
    flags = ("-isystem", str(folder))
    build(folder, flags)
    (folder / "value.h").write_text("#define VALUE 5\n")
    os.utime(folder / "value.h", (1e9, 1e9))
    assert build(folder, flags) == ["main"]
    assert result(folder) == 5


def test_a_file_saved_after_compilation_began_is_compiled_again(folder):
    later = time.time() + 60
    os.utime(folder / "value.h", (later, later))
    build(folder)
    assert build(folder) == ["main"]


def test_a_deleted_header_is_an_error_rather_than_a_stale_object(folder):
    build(folder)
    (folder / "value.h").unlink()
    with pytest.raises(BuildError, match=r"value\.h"):
        build(folder)


def test_a_deleted_object_is_made_again(folder):
    build(folder)
    next(folder.glob("objects/other-*.o")).unlink()
    assert build(folder) == ["other"]


def test_builds_with_different_flags_keep_their_own_objects(folder):
    (folder / "value.h").write_text("")
    build(folder, ("-DVALUE=6",))
    assert build(folder, ("-DVALUE=7",)) == ["main", "other"]
    assert build(folder, ("-DVALUE=6",)) == []
    assert result(folder) == 6


def test_a_warning_fails_only_a_strict_build_even_after_a_lenient_one(folder, capsys):
    (folder / "other.c").write_text("void other(void) { int forgotten; }\n")
    build(folder, ("-Wall",))
    assert "forgotten" in capsys.readouterr().err
    with pytest.raises(BuildError, match="forgotten"):
        build(folder, ("-Wall",), strict=True)


def test_a_strict_build_reuses_clean_objects(folder):
    build(folder, ("-Wall",))
    assert build(folder, ("-Wall",), strict=True) == []


def test_every_broken_file_is_reported_at_once(folder):
    (folder / "main.c").write_text("#error first fault\n")
    (folder / "other.c").write_text("#error second fault\n")
    with pytest.raises(BuildError, match=r"(?s)first fault.*second fault"):
        build(folder)


def test_a_failed_link_leaves_the_last_program_in_place(folder):
    build(folder)
    (folder / "main.c").write_text("int absent(void);\nint main(void) { return absent(); }\n")
    with pytest.raises(BuildError, match=r"(?s)could not link.*absent"):
        build(folder)
    assert result(folder) == 3


def test_a_missing_compiler_is_named_with_the_command_to_install_one(folder, monkeypatch):
    monkeypatch.setenv("CC", "no-such-compiler")
    with pytest.raises(BuildError, match=r"(?s)no-such-compiler.*apt-get install g\+\+"):
        build(folder)
