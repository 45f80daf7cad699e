"""The optional module: when it is built, what it holds, and what is said when it is not."""

import os
import subprocess
import sys

import pytest

from build_support import shaders, vr
from build_support.core import VR_EXTENSION_NAME, Core
from build_support.errors import BuildError
from graphics import unavailable
from rollwalk import _core
from test_build_core import run_program, write

SHADER = """#version 450
#extension GL_GOOGLE_include_directive : require
#include "size.glsl"
void main() { gl_Position = vec4(SIZE); }
"""


@pytest.fixture
def bare_machine(tmp_path, monkeypatch):
    for name in list(os.environ):
        if name.startswith(("CONDA_", "PKG_CONFIG", "ROLLWALK_VR")):
            monkeypatch.delenv(name)
    monkeypatch.setattr(sys, "base_prefix", str(tmp_path / "python"))
    monkeypatch.setenv("PATH", str(tmp_path))


@pytest.fixture
def kit():
    found = vr.find_kit()
    if isinstance(found, str):
        unavailable(found)
    return found


def install(prefix, *names):
    (prefix / "conda-meta").mkdir(parents=True, exist_ok=True)
    for name in names:
        write(prefix, name, "").chmod(0o755)


@pytest.mark.usefixtures("bare_machine")
def test_without_its_libraries_it_is_left_out_in_one_line(tmp_path, capsys):
    stale = write(tmp_path, VR_EXTENSION_NAME, "")
    Core(tmp_path).build_vr_extension(stale)
    [line] = capsys.readouterr().out.splitlines()
    assert "OpenXR and Vulkan and a GLSL compiler could not be found" in line
    assert vr.REMEDY in line
    assert not stale.exists()


@pytest.mark.usefixtures("bare_machine")
def test_conda_may_have_them_and_only_what_is_missing_is_named(tmp_path):
    prefix = tmp_path / "python"
    install(prefix, "include/vulkan/vulkan.h", "lib/libvulkan.so", "include/openxr/openxr.h")
    install(prefix, "bin/glslc")
    assert "as OpenXR could not" in vr.find_kit()
    install(prefix, "lib/libopenxr_loader.so")
    assert vr.find_kit().shader_compiler == prefix / "bin/glslc"
    assert f"-Wl,-rpath,{prefix}/lib" in vr.find_kit().link_arguments


@pytest.mark.usefixtures("bare_machine")
def test_it_can_be_required_or_forbidden(monkeypatch):
    for choice, words in [("yes", "libopenxr-dev"), ("1", "auto, yes or no")]:
        monkeypatch.setenv("ROLLWALK_VR", choice)
        with pytest.raises(BuildError, match=words):
            vr.find_kit()
    monkeypatch.setenv("ROLLWALK_VR", "no")
    assert vr.find_kit() == "leaving out VR, as ROLLWALK_VR=no"


def test_the_core_is_built_without_its_sources(tmp_path):
    theirs = [write(tmp_path, f"csrc/{name}", "#error\n") for name in ("bindings/xr_a.c", "xr/b.c")]
    assert (Core(tmp_path).sources(), Core(tmp_path).vr_sources()) == ([], theirs)
    assert run_program(Core(tmp_path), "int main(void) { return 3; }\n").returncode == 3


def test_a_change_to_an_included_file_compiles_the_shaders_again(kit, tmp_path):
    def compile_with(size):
        write(tmp_path, "in/size.glsl", f"const float SIZE = {size};\n")
        return shaders.compile_shaders(kit.shader_compiler, tmp_path / "in", tmp_path / "out")

    write(tmp_path, "in/a.vert", SHADER)
    output = compile_with(2.0) / "a.vert.inc"
    assert "0x07230203" in output.read_text()  # how SPIR-V begins
    written = output.stat().st_mtime_ns
    compile_with(2.0)
    assert output.stat().st_mtime_ns == written
    with pytest.raises(BuildError, match=r"size\.glsl"):
        compile_with("?")
    compile_with(3.0)
    assert "0x40400000" in output.read_text()


@pytest.mark.usefixtures("kit")
def test_neither_module_holds_what_belongs_to_the_other():
    from rollwalk import _xr

    core, other = (subprocess.check_output(["nm", it.__file__], text=True) for it in (_core, _xr))
    assert "rw_physics_step" in core
    assert " vk" not in core
    assert " xr" not in core
    assert " U vkQueueSubmit" in other
    assert "rw_physics" not in other
    assert " U rw_" not in other
