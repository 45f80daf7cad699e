"""Decides whether the optional module, rollwalk._xr, is built, and says what it is made of."""

import os
from dataclasses import dataclass
from pathlib import Path

from build_support import installed, shaders
from build_support.errors import BuildError
from build_support.installed import Library

OWN_SOURCES = ("csrc/xr/*.c", "csrc/bindings/xr*.c")
# What it has of the core. The linker drops all of this that it does not call.
SHARED_SOURCES = (
    "csrc/base/*.c",
    "csrc/assets/*.c",
    "csrc/teleop/tracked.c",
    "csrc/bindings/convert.c",
)

REMEDY = "sudo apt-get install libopenxr-dev libvulkan-dev glslang-tools pkg-config"


@dataclass(frozen=True)
class Kit:
    """What the module is built with."""

    openxr: Library
    vulkan: Library
    shader_compiler: Path

    @property
    def link_arguments(self) -> tuple[str, ...]:
        return (*self.openxr.link_arguments, *self.vulkan.link_arguments, "-ldl")


def find_kit() -> Kit | str:
    """The kit, or one line that says why the module is left out."""
    choice = os.environ.get("ROLLWALK_VR") or "auto"
    if choice not in ("auto", "yes", "no"):
        raise BuildError(f"ROLLWALK_VR must be auto, yes or no, not {choice!r}")
    if choice == "no":
        return "leaving out VR, as ROLLWALK_VR=no"
    openxr = installed.find_library("openxr", "openxr/openxr.h", "openxr_loader")
    vulkan = installed.find_library("vulkan", "vulkan/vulkan.h", "vulkan")
    compiler = installed.find_program(shaders.COMPILERS)
    if openxr and vulkan and compiler:
        return Kit(openxr, vulkan, compiler)
    found = {"OpenXR": openxr, "Vulkan": vulkan, "a GLSL compiler": compiler}
    missing = " and ".join(name for name, part in found.items() if part is None)
    reason = f"{missing} could not be found. On Debian or Ubuntu, run: {REMEDY}"
    if choice == "yes":
        raise BuildError(f"ROLLWALK_VR=yes, but {reason}")
    return f"leaving out VR, as {reason}"
