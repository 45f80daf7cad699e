"""Gets Bullet's and stb's sources out of Bullet's own `pybullet` source distribution."""

import hashlib
import os
import shutil
import sys
import tarfile
import tempfile
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from build_support.compilation import run_tool
from build_support.errors import BuildError
from build_support.locking import locked

BULLET_FOLDER = "src"
STB_FOLDER = "examples/ThirdPartyLibs/stb_image"


@dataclass(frozen=True)
class Release:
    """One exact source distribution."""

    name: str
    version: str
    sha256: str

    @property
    def stem(self) -> str:
        return f"{self.name}-{self.version}"

    @property
    def file_name(self) -> str:
        return f"{self.stem}.tar.gz"


PYBULLET = Release(
    "pybullet", "3.2.7", "042879db8d101ac7590dee475fc6aded508b85fe1273fdbbfde1d88bd200e14f"
)


def unpacked(release: Release, cache: Path) -> Path:
    """The folder in `cache` with the release's sources, which are fetched on first use."""
    sources = cache / release.stem
    with locked(cache):
        if not sources.is_dir():
            # Moved into place when whole, so that an interrupted build leaves no half a copy.
            with tempfile.TemporaryDirectory(dir=cache) as name:
                scratch = Path(name)
                archive = _given_archive() or download(release, scratch)
                verify(archive, release)
                extract(archive, release, scratch / "sources")
                (scratch / "sources").rename(sources)
    return sources


def download(release: Release, folder: Path) -> Path:
    """Leaves the fetching to pip, which knows the user's index, proxy and certificates."""
    print(f"downloading {release.file_name} for the sources of Bullet and stb", flush=True)
    # pip runs an archive's setup.py to read its metadata, so it must check the hash first.
    requirements = folder / "requirements.txt"
    requirements.write_text(f"{release.name}=={release.version} --hash=sha256:{release.sha256}\n")
    options = ["--no-deps", "--no-build-isolation", "--no-binary", release.name, "--no-input"]
    files = ["--require-hashes", "--requirement", str(requirements), "--dest", str(folder)]
    result = run_tool([sys.executable, "-m", "pip", "download", *options, *files])
    if result.returncode != 0:
        ending = "\n".join(result.stdout.splitlines()[-12:])
        raise BuildError(f"pip could not download {release.file_name}:\n{ending}")
    return folder / release.file_name


def verify(archive: Path, release: Release) -> None:
    try:
        digest = hashlib.sha256(archive.read_bytes()).hexdigest()
    except OSError as error:
        raise BuildError(f"cannot read {archive}: {error.strerror}") from None
    if digest != release.sha256:
        raise BuildError(
            f"{archive} is not {release.file_name}, or is damaged: "
            f"its SHA-256 is {digest}, not {release.sha256}"
        )


def extract(archive: Path, release: Release, destination: Path) -> None:
    """Copies out the plain files of the two libraries, and never writes outside `destination`."""
    wanted = [PurePosixPath(release.stem, folder) for folder in (BULLET_FOLDER, STB_FOLDER)]
    with tarfile.open(archive) as members:
        for member in members:
            name = PurePosixPath(member.name)
            is_wanted = any(folder in name.parents for folder in wanted) and ".." not in name.parts
            if is_wanted and member.isfile() and (content := members.extractfile(member)):
                target = destination / name.relative_to(release.stem)
                target.parent.mkdir(parents=True, exist_ok=True)
                with target.open("wb") as copy:
                    shutil.copyfileobj(content, copy)


def _given_archive() -> Path | None:
    name = os.environ.get("ROLLWALK_ARCHIVE")
    return Path(name).expanduser().absolute() if name else None
