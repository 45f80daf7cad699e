"""Decides where Bullet and stb come from: the system if it has them, else the source archive."""

import os
from collections.abc import Callable
from pathlib import Path

from build_support import archive, installed, toolchain
from build_support.archive import PYBULLET
from build_support.compilation import Unit, compile_units
from build_support.errors import BuildError
from build_support.installed import Library

UNITY_FILES = ("btBulletDynamicsAll.cpp", "btBulletCollisionAll.cpp", "btLinearMathAll.cpp")

INSTALL_REMEDY = """\
To install Bullet and stb on Debian or Ubuntu, run:
    sudo apt-get install libbullet-dev libstb-dev pkg-config"""

ARCHIVE_REMEDY = f"""\
Without root, fetch their sources on a machine where pip can reach an index:
    pip download --no-deps --no-binary {PYBULLET.name} {PYBULLET.name}=={PYBULLET.version}
Then, in the folder that you copy the file to, run this and build again:
    export ROLLWALK_ARCHIVE="$PWD/{PYBULLET.file_name}"
"""


def bullet(cache: Path) -> Library:
    found = _installed("Bullet", installed.find_bullet)
    return found or _static_bullet(_sources("Bullet", cache) / archive.BULLET_FOLDER, cache)


def stb(cache: Path) -> Library:
    found = _installed("stb_image_write.h", installed.find_stb)
    return found or Library(_sources("stb_image_write.h", cache) / archive.STB_FOLDER)


def cache_folder(fallback: Path) -> Path:
    """The user's cache, which outlives pip's temporary build folders, if it can be written."""
    try:
        folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "rollwalk"
        existing = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    except (OSError, RuntimeError):
        return fallback
    return folder.absolute() if existing.is_dir() and os.access(existing, os.W_OK) else fallback


def _installed(name: str, find: Callable[[], Library | None]) -> Library | None:
    choice = os.environ.get("ROLLWALK_LIBRARIES") or "auto"
    if choice not in ("auto", "system", "archive"):
        raise BuildError(f"ROLLWALK_LIBRARIES must be auto, system or archive, not {choice!r}")
    found = None if choice == "archive" else find()
    if found is None and choice == "system":
        raise BuildError(
            f"{name} is not installed, and ROLLWALK_LIBRARIES=system forbids fetching it.\n"
            f"{INSTALL_REMEDY}"
        )
    return found


def _sources(name: str, cache: Path) -> Path:
    try:
        return archive.unpacked(PYBULLET, cache)
    except BuildError as error:
        raise BuildError(
            f"{error}\n\nrollwalk cannot be built without {name}.\n"
            f"{INSTALL_REMEDY}\n{ARCHIVE_REMEDY}"
        ) from None


def _static_bullet(sources: Path, cache: Path) -> Library:
    flags = ("-O2", "-DNDEBUG", "-w", f"-I{sources}")
    files = [sources / name for name in UNITY_FILES]
    units = [Unit(file, toolchain.flags(file, flags)) for file in files]
    return Library(sources, tuple(map(str, compile_units(units, cache / "objects"))))
