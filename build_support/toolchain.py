"""The compilers, and the flags that all code is built with."""

import os
import shlex
import shutil
from pathlib import Path

from build_support.errors import BuildError

C_LANGUAGE = ("-std=c11",)
CPP_LANGUAGE = ("-std=c++17", "-fvisibility-inlines-hidden")

# These follow the user's flags, because exact replay depends on them.
FLOATING_POINT = ("-fno-fast-math", "-ffp-contract=off", "-fno-math-errno")
LAYOUT = ("-fPIC", "-fvisibility=hidden", "-ffunction-sections", "-fdata-sections", "-pthread")

RELEASE = ("-O3", "-DNDEBUG", "-fno-plt")
# More optimisation, or more than lines for debugging, would double the time to compile these.
SANITIZED = (
    "-O1",
    "-g1",
    "-fno-omit-frame-pointer",
    "-fsanitize=address,undefined,float-cast-overflow",
    "-fno-sanitize-recover=all",
)

# For Clang. Only a program's own link adds libFuzzer's main().
FUZZED = ("-O1", "-gline-tables-only", *SANITIZED[2:], "-fsanitize=fuzzer-no-link")

THREAD_SANITIZED = ("-Og", "-g1", "-fsanitize=thread")

WARNINGS = ("-Wall", "-Wextra", "-Wconversion", "-Wformat=2", "-Wshadow", "-Wundef", "-Wvla")
C_WARNINGS = (*WARNINGS, "-Wmissing-prototypes", "-Wstrict-prototypes")


def compiler(source: Path) -> tuple[str, ...]:
    return _program("CC", "cc") if source.suffix == ".c" else _program("CXX", "c++")


def flags(source: Path, mode: tuple[str, ...]) -> tuple[str, ...]:
    """The flags for the language of `source`, including the user's CFLAGS or CXXFLAGS."""
    is_c = source.suffix == ".c"
    user = _words("CFLAGS" if is_c else "CXXFLAGS")
    language = C_LANGUAGE if is_c else CPP_LANGUAGE
    return (*mode, *user, *language, *LAYOUT, *FLOATING_POINT)


def link_command(mode: tuple[str, ...]) -> tuple[str, ...]:
    return (*_program("CXX", "c++"), *mode, *_words("LDFLAGS"), "-pthread", "-Wl,--gc-sections")


def warnings(source: Path) -> tuple[str, ...]:
    return C_WARNINGS if source.suffix == ".c" else WARNINGS


def _words(variable: str) -> tuple[str, ...]:
    return tuple(shlex.split(os.environ.get(variable, "")))


def _program(variable: str, default: str) -> tuple[str, ...]:
    command = _words(variable) or (default,)
    if shutil.which(command[0]) is None:
        raise BuildError(
            f"rollwalk needs a C and a C++ compiler, and {command[0]!r} was not found. "
            f"Name one in {variable}, or run one of:\n"
            "    sudo apt-get install g++\n"
            "    conda install -c conda-forge c-compiler cxx-compiler"
        )
    return command
