"""`rollwalk doctor`: what this installation has, and what to do about anything that it lacks."""

import argparse
import os
import platform
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from rich.console import Console

from rollwalk import _core, _host
from rollwalk._extras import require
from rollwalk.camera import Camera
from rollwalk.cli.teleop import quieten_loader
from rollwalk.cli.terminal import write
from rollwalk.errors import Error
from rollwalk.replicant import WheelchairReplicant
from rollwalk.scenes import room
from rollwalk.vr import Description, Headset
from rollwalk.vr.extension import require_extension
from rollwalk.vr.panel import Panel

SUMMARY = "Report the build, the extras and the VR runtime, and how to get what is missing."
EXAMPLES = {
    "": "Check this installation",
    "--require-vr": "In a script, stop unless a headset is ready",
}

# What each is for, and its modules.
_EXTRAS = {
    "meshes": ("reading meshes", "trimesh", "scipy", "PIL", "collada", "coacd"),
    "video": ("writing video", "av"),
    "datasets": ("exporting", "h5py", "pyarrow", "av", "PIL"),
    "viewer": ("the viewer", "viser", "PIL"),
}


class _Finding(NamedTuple):
    topic: str
    words: str
    is_well: bool = True


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declares the command's options."""
    parser.add_argument("--require-vr", action="store_true", help="fail unless VR is ready")


def run(arguments: argparse.Namespace) -> None:
    """Runs the command. What is optional and missing is no failure."""
    console = Console()
    for finding in _core_findings():
        _print(console, finding)
    for finding in _vr_findings():
        _print(console, finding)
    if arguments.require_vr and not finding.is_well:
        raise Error("VR is not ready")


def _print(console: Console, finding: _Finding) -> None:
    mark = ("ok      ", "green") if finding.is_well else ("missing ", "yellow")
    write(console, mark, (f"{finding.topic:<16}", "bold"), (finding.words, ""))


def _core_findings() -> Iterator[_Finding]:
    yield _Finding("rollwalk", f"{_host.version()}, in {Path(_core.__file__).parent}")
    system = f"{platform.system()} {platform.machine()}"
    yield _Finding("Python", f"{platform.python_version()}, NumPy {np.__version__}, {system}")
    yield _Finding("Build", _try_the_core())
    paths = _core.SIMD_PATHS
    yield _Finding("SIMD path", f"{paths[-1]} (this processor can run: {', '.join(paths)})")
    for extra, (purpose, *modules) in _EXTRAS.items():
        try:
            require(extra, *modules, purpose=purpose)
        except Error as error:
            yield _Finding(extra.title(), str(error), False)
        else:
            yield _Finding(extra.title(), f"{purpose} has what it needs")


def _try_the_core() -> str:
    world = room(4.0, 4.0)
    WheelchairReplicant(world).drive(0.5)
    world.step(10)
    Camera(world, (-1.5, 0, 1.5), (0, 0, 0.5), (32, 32)).render()
    return f"{Path(_core.__file__).name} steps and renders"


def _vr_findings() -> Iterator[_Finding]:
    """The last says whether VR is ready."""
    try:
        require_extension()
    except Error as error:
        yield _Finding("VR module", str(error), False)
        return
    yield _Finding("VR module", "built with OpenXR and Vulkan")
    try:
        Panel()
    except Error as error:
        yield _Finding("VR panel", str(error), False)
    if (manifest := _manifest()) is not None:
        exists = manifest.is_file()
        yield _Finding("Manifest", str(manifest) + ("" if exists else " does not exist"), exists)
    quieten_loader()
    try:
        with Headset() as headset:
            about = headset.description
    except Error as error:
        yield _Finding("OpenXR runtime", str(error), False)
        return
    yield from _headset_findings(about)


def _manifest() -> Path | None:
    """The file that names the active runtime, in the order of the loader's search."""
    if named := os.environ.get("XR_RUNTIME_JSON"):
        return Path(named)
    folders = [
        os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"),  # noqa: PTH111
        *(os.environ.get("XDG_CONFIG_DIRS") or "/etc/xdg").split(":"),
        "/etc",
    ]
    files = (Path(folder, "openxr/1/active_runtime.json") for folder in folders)
    return next((file.resolve() for file in files if os.path.lexists(file)), None)


def _headset_findings(about: Description) -> Iterator[_Finding]:
    yield _Finding("OpenXR runtime", f"{about.runtime} {'.'.join(map(str, about.version))}")
    if "llvmpipe" in about.gpu:
        advice = "which is software and too slow to wear: install the GPU's Vulkan driver"
        yield _Finding("GPU", f"{about.gpu}, {advice}", False)
    else:
        yield _Finding("GPU", about.gpu)
    if about.has_stage:
        yield _Finding("Play area", "the stage, on the real floor")
    else:
        yield _Finding("Play area", "the floor is guessed: run the runtime's room set-up", False)
    if about.tracks_hands:
        yield _Finding("Hand tracking", "offered")
    else:
        yield _Finding("Hand tracking", "use controllers, or turn it on in the headset", False)
    size = "×".join(map(str, about.size))
    yield _Finding("Headset", f"{about.headset}, {size} pixels an eye, {about.samples} samples")
