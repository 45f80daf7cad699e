"""Fetching, checking and unpacking a source distribution, with real pip and local archives."""

import dataclasses
import hashlib
import io
import os
import tarfile

import pytest

from build_support.archive import STB_FOLDER, Release, unpacked
from build_support.errors import BuildError

SETUP = """\
import pathlib, setuptools
pathlib.Path({marker!r}).touch()
setuptools.setup(name="specimen", version="1.0", packages=[])
"""


@pytest.fixture
def index(tmp_path, monkeypatch):
    """A folder that is the only place where pip looks."""
    folder = tmp_path / "index"
    folder.mkdir()
    for name in [name for name in os.environ if name.startswith(("PIP_", "ROLLWALK_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_DISABLE_PIP_VERSION_CHECK", "1")
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", folder.as_uri())
    return folder


@pytest.fixture
def cache(tmp_path):
    return tmp_path / "cache"


def publish(index, extra_members=()):
    files = {
        "setup.py": SETUP.format(marker=str(index / "setup-ran")),
        "src/LinearMath/btScalar.h": "bullet",
        f"{STB_FOLDER}/stb_image_write.h": "stb",
        "data/robot.urdf": "unwanted",
    }
    path = index / "specimen-1.0.tar.gz"
    with tarfile.open(path, "w:gz") as archive:
        for name, text in files.items():
            member = tarfile.TarInfo(f"specimen-1.0/{name}")
            member.size = len(text.encode())
            archive.addfile(member, io.BytesIO(text.encode()))
        for member in extra_members:
            archive.addfile(member)
    return Release("specimen", "1.0", hashlib.sha256(path.read_bytes()).hexdigest())


def files_under(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if not path.is_dir())


def test_pip_fetches_the_release_once_and_only_the_libraries_are_kept(index, cache):
    release = publish(index)
    sources = unpacked(release, cache)
    assert files_under(sources) == [f"{STB_FOLDER}/stb_image_write.h", "src/LinearMath/btScalar.h"]
    assert (index / "setup-ran").exists()
    (index / release.file_name).unlink()
    assert (unpacked(release, cache) / "src/LinearMath/btScalar.h").read_text() == "bullet"


def test_a_download_with_the_wrong_hash_is_neither_run_nor_kept(index, cache):
    release = dataclasses.replace(publish(index), sha256="0" * 64)
    with pytest.raises(BuildError, match=r"(?s)could not download.*0{64}"):
        unpacked(release, cache)
    assert not (index / "setup-ran").exists()
    assert files_under(cache) == [".lock"]


def test_a_given_archive_is_used_without_pip(index, cache, tmp_path, monkeypatch):
    release = publish(index)
    given = (index / release.file_name).rename(tmp_path / "renamed.tgz")
    monkeypatch.setenv("ROLLWALK_ARCHIVE", str(given))
    assert (unpacked(release, cache) / STB_FOLDER / "stb_image_write.h").read_text() == "stb"
    assert given.exists()


def test_a_cut_off_archive_is_refused_and_a_whole_one_then_works(index, cache, monkeypatch):
    release = publish(index)
    path = index / release.file_name
    whole = path.read_bytes()
    monkeypatch.setenv("ROLLWALK_ARCHIVE", str(path))
    path.write_bytes(whole[:-20])
    with pytest.raises(BuildError, match=f"is damaged.*not {release.sha256}"):
        unpacked(release, cache)
    path.write_bytes(whole)
    assert (unpacked(release, cache) / "src").is_dir()


def test_a_missing_archive_is_named(index, cache, monkeypatch):
    monkeypatch.setenv("ROLLWALK_ARCHIVE", str(index / "mistyped.tar.gz"))
    with pytest.raises(BuildError, match=r"cannot read .*mistyped\.tar\.gz: No such file"):
        unpacked(publish(index), cache)


def test_links_and_paths_that_leave_the_folder_are_not_unpacked(
    index, cache, tmp_path, monkeypatch
):
    link = tarfile.TarInfo("specimen-1.0/src/link")
    link.type, link.linkname = tarfile.SYMTYPE, str(tmp_path)
    names = ("specimen-1.0/src/../../../../escaped", str(tmp_path / "escaped"))
    through_link = tarfile.TarInfo("specimen-1.0/src/link/escaped")
    release = publish(index, [link, through_link, *map(tarfile.TarInfo, names)])
    monkeypatch.setenv("ROLLWALK_ARCHIVE", str(index / release.file_name))
    sources = unpacked(release, cache)
    assert list(tmp_path.rglob("escaped")) == [sources / "src/link/escaped"]
    assert not (sources / "src/link").is_symlink()
