"""Where the build takes Bullet and stb from, and what it says when it cannot."""

import os
import shutil
import subprocess
import sys

import pytest

from build_support import archive, libraries, toolchain
from build_support.compilation import link
from build_support.errors import BuildError
from build_support.installed import BULLET_HEADER, BULLET_LIBRARIES, STB_HEADER

needs_pkg_config = pytest.mark.skipif(not shutil.which("pkg-config"), reason="needs pkg-config")


@pytest.fixture(autouse=True)
def bare_machine(tmp_path, monkeypatch):
    """Nothing is installed, and pip has no index."""
    for name in list(os.environ):
        if name.startswith(("CONDA_", "PIP_", "PKG_CONFIG", "ROLLWALK_")):
            monkeypatch.delenv(name)
    monkeypatch.setattr(sys, "base_prefix", str(tmp_path / "python"))
    monkeypatch.setenv("PKG_CONFIG_LIBDIR", str(tmp_path))
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_DISABLE_PIP_VERSION_CHECK", "1")
    monkeypatch.setenv("PIP_NO_INDEX", "1")


@pytest.fixture
def cache(tmp_path):
    """A cache that already holds a miniature of the unpacked archive."""
    sources = tmp_path / "cache" / archive.PYBULLET.stem
    write(sources / archive.STB_FOLDER / STB_HEADER)
    for name, library in zip(libraries.UNITY_FILES, BULLET_LIBRARIES, strict=True):
        write(sources / archive.BULLET_FOLDER / name, f'extern "C" int {library}() {{ return 2; }}')
    return sources.parent


def write(path, text=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def install_bullet(prefix):
    write(prefix / "include/bullet" / BULLET_HEADER)
    for name in BULLET_LIBRARIES:
        source = write(prefix / f"{name}.c", f"int {name}(void) {{ return 1; }}")
        command = [*toolchain.compiler(source), "-shared", "-fPIC", str(source)]
        link(command, prefix / f"lib/lib{name}.so")
    return prefix


def conda(prefix):
    (prefix / "conda-meta").mkdir(parents=True)
    return prefix


def register_bullet(prefix, version="3.24", flags=""):
    write(
        prefix.parent / "bullet.pc",
        f"Name: bullet\nDescription: Bullet\nVersion: {version}\n"
        f"Libs: -L{prefix}/lib -lBulletSoftBody\nCflags: {flags} -I{prefix}/include/bullet\n",
    )


def linked_copy(bullet, folder):
    """Links and runs a program that calls all three libraries, and tells which copy answered."""
    declarations = "".join(f'extern "C" int {name}();' for name in BULLET_LIBRARIES)
    total = " + ".join(f"{name}()" for name in BULLET_LIBRARIES)
    source = write(folder / "main.cpp", f"{declarations} int main() {{ return {total}; }}")
    link([*toolchain.link_command(()), str(source), *bullet.link_arguments], folder / "main")
    return {3: "installed", 6: "archive"}[subprocess.run([folder / "main"]).returncode]


@needs_pkg_config
def test_bullet_comes_from_pkg_config_and_is_found_when_run(tmp_path, cache):
    register_bullet(install_bullet(tmp_path / "opt"))
    bullet = libraries.bullet(cache)
    assert bullet.include == tmp_path / "opt/include/bullet"
    assert linked_copy(bullet, tmp_path) == "installed"


@needs_pkg_config
@pytest.mark.parametrize("fault", [{"version": "2.88"}, {"flags": "-DBT_USE_DOUBLE_PRECISION"}])
def test_an_unsuitable_bullet_is_passed_over(tmp_path, cache, fault):
    register_bullet(install_bullet(tmp_path / "opt"), **fault)
    assert linked_copy(libraries.bullet(cache), tmp_path) == "archive"


@needs_pkg_config
def test_stb_can_be_installed_while_bullet_is_not(tmp_path, cache):
    include = write(tmp_path / "opt/stb" / STB_HEADER).parent
    write(tmp_path / "stb.pc", f"Name: stb\nDescription: stb\nVersion: 0\nCflags: -I{include}\n")
    assert libraries.stb(cache).include == include
    assert cache in libraries.bullet(cache).include.parents


def test_the_active_conda_environment_serves_without_pkg_config(tmp_path, cache, monkeypatch):
    monkeypatch.setenv("PKG_CONFIG", "no-such-program")
    monkeypatch.setenv("CONDA_PREFIX", str(conda(install_bullet(tmp_path / "conda"))))
    assert linked_copy(libraries.bullet(cache), tmp_path) == "installed"
    assert cache in libraries.stb(cache).include.parents


def test_the_conda_environment_of_this_python_serves_unactivated(tmp_path, cache):
    header = write(conda(tmp_path / "python") / "include" / STB_HEADER)
    assert libraries.stb(cache).include == header.parent


def test_headers_without_their_libraries_are_passed_over(tmp_path, cache):
    prefix = conda(install_bullet(tmp_path / "python"))
    (prefix / "lib/libLinearMath.so").unlink()
    assert linked_copy(libraries.bullet(cache), tmp_path) == "archive"


def test_the_archive_can_be_forced_and_is_compiled_once(tmp_path, cache, monkeypatch, capsys):
    conda(install_bullet(tmp_path / "python"))
    monkeypatch.setenv("ROLLWALK_LIBRARIES", "archive")
    libraries.bullet(cache)
    assert capsys.readouterr().out.count("compiling") == 3
    assert linked_copy(libraries.bullet(cache), tmp_path) == "archive"
    assert "compiling" not in capsys.readouterr().out


def test_the_archive_can_be_forbidden(cache, monkeypatch):
    monkeypatch.setenv("ROLLWALK_LIBRARIES", "system")
    with pytest.raises(BuildError, match=r"(?s)Bullet is not installed.*apt-get install"):
        libraries.bullet(cache)


def test_an_unknown_choice_lists_the_valid_ones(cache, monkeypatch):
    monkeypatch.setenv("ROLLWALK_LIBRARIES", "conda")
    with pytest.raises(BuildError, match="auto, system or archive, not 'conda'"):
        libraries.stb(cache)


def test_with_no_library_and_no_index_the_build_stops_with_the_commands_to_run(tmp_path):
    with pytest.raises(BuildError, match="cannot be built without Bullet") as failure:
        libraries.bullet(tmp_path / "empty")
    lines = [line.strip() for line in str(failure.value).splitlines()]
    assert "sudo apt-get install libbullet-dev libstb-dev pkg-config" in lines
    assert "pip download --no-deps --no-binary pybullet pybullet==3.2.7" in lines
    assert 'export ROLLWALK_ARCHIVE="$PWD/pybullet-3.2.7.tar.gz"' in lines


def test_the_cache_is_the_users_unless_it_cannot_be_made(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "new"))
    assert libraries.cache_folder(tmp_path / "fallback") == tmp_path / "new/rollwalk"
    monkeypatch.setenv("XDG_CACHE_HOME", str(write(tmp_path / "file")))
    assert libraries.cache_folder(tmp_path / "fallback") == tmp_path / "fallback"
