"""Finds copies of Bullet and stb that are already installed."""

import os
import shlex
import subprocess
import sys
from collections.abc import Iterator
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
            search = (f"-L{libraries}", f"-Wl,-rpath,{libraries}")
            # A run path into the system's folder would put its libraries ahead of conda's.
            is_system = libraries.parts[:3] in (("/", "usr", "lib"), ("/", "usr", "lib64"))
            names = tuple(f"-l{name}" for name in BULLET_LIBRARIES)
            return Library(include, names if is_system else search + names)
    return None


def find_stb() -> Library | None:
    """Only the header is needed, as the renderer compiles the implementation itself."""
    folders = [prefix / name for prefix in _prefixes() for name in ("include/stb", "include")]
    folders += _include_folders(_pkg_config("--cflags", "stb"))
    return next((Library(folder) for folder in folders if (folder / STB_HEADER).is_file()), None)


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
