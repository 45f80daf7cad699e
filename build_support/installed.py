"""Finds copies of libraries and tools that are already installed."""

import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

BULLET_HEADER = "btBulletDynamicsCommon.h"
BULLET_LIBRARIES = ("BulletDynamics", "BulletCollision", "LinearMath")
STB_HEADER = "stb_image_write.h"


@dataclass(frozen=True)
class Library:
    """Where a library's headers are, and what to add to the link command."""

    include: Path
    link_arguments: tuple[str, ...] = ()


def find_bullet() -> Library | None:
    for include, libraries in _bullet_candidates():
        if (include / BULLET_HEADER).is_file() and _has_bullet_libraries(libraries):
            return Library(include, _link_arguments(libraries, BULLET_LIBRARIES))
    return None


def find_stb() -> Library | None:
    """Only the header is needed, as the renderer compiles the implementation itself."""
    folders = [prefix / name for prefix in _prefixes() for name in ("include/stb", "include")]
    folders += _include_folders(_pkg_config("--cflags", "stb"))
    return next((Library(folder) for folder in folders if (folder / STB_HEADER).is_file()), None)


def find_library(package: str, header: str, name: str) -> Library | None:
    """The library libNAME.so and its header, in conda or as pkg-config's `package`."""
    candidates = [(prefix / "include", prefix / "lib") for prefix in _prefixes()]
    candidates += [
        (Path(include), Path(libraries))
        for include in _pkg_config("--variable=includedir", package)
        for libraries in _pkg_config("--variable=libdir", package)
    ]
    for include, libraries in candidates:
        if (include / header).is_file() and (libraries / f"lib{name}.so").is_file():
            return Library(include, _link_arguments(libraries, [name]))
    return None


def find_program(names: Iterable[str]) -> Path | None:
    """The first of these that is in conda or on the path."""
    folders = [*(str(prefix / "bin") for prefix in _prefixes()), *os.get_exec_path()]
    found = (shutil.which(name, path=os.pathsep.join(folders)) for name in names)
    return next((Path(path) for path in found if path), None)


def _link_arguments(folder: Path, libraries: Iterable[str]) -> tuple[str, ...]:
    names = tuple(f"-l{name}" for name in libraries)
    # A run path into the system's folder would put its libraries ahead of conda's.
    if folder.parts[:3] in (("/", "usr", "lib"), ("/", "usr", "lib64")):
        return names
    return (f"-L{folder}", f"-Wl,-rpath,{folder}", *names)


def _bullet_candidates() -> Iterator[tuple[Path, Path]]:
    """Pairs of an include folder and a library folder, best first."""
    for prefix in _prefixes():
        yield prefix / "include/bullet", prefix / "lib"
    flags = _pkg_config("--cflags", "bullet >= 3")
    if "-DBT_USE_DOUBLE_PRECISION" in flags:
        return
    linked = [flag[2:] for flag in _pkg_config("--libs", "bullet") if flag.startswith("-L")]
    for libraries in (*linked, *_pkg_config("--variable=libdir", "bullet")):
        for include in _include_folders(flags):
            yield include, Path(libraries)


def _has_bullet_libraries(folder: Path) -> bool:
    return all((folder / f"lib{name}.so").is_file() for name in BULLET_LIBRARIES)


def _prefixes() -> list[Path]:
    """The conda environment that this Python belongs to, then the active one."""
    names = (sys.base_prefix, os.environ.get("CONDA_PREFIX"))
    return [Path(name) for name in names if name and Path(name, "conda-meta").is_dir()]


def _include_folders(flags: list[str]) -> list[Path]:
    return [Path(flag[2:]) for flag in flags if flag.startswith("-I")]


def _pkg_config(*arguments: str) -> list[str]:
    """pkg-config's answer, which is empty if the package or pkg-config itself is missing."""
    command = [os.environ.get("PKG_CONFIG") or "pkg-config", *arguments]
    try:
        answer = subprocess.run(command, capture_output=True, text=True, check=True)
    except (OSError, subprocess.CalledProcessError):
        return []
    return shlex.split(answer.stdout)
