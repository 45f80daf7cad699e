"""The options that say how to read a scene's file, for every command that takes one."""

import argparse
from pathlib import Path
from typing import Any

from rollwalk import _files
from rollwalk.scenes import flat, load_scene
from rollwalk.world import World

# Keywords of load_scene.
_NAMES = ("assets", "scale", "up", "tolerance", "movable")


def add_scene_options(parser: argparse.ArgumentParser) -> None:
    """Declares --assets, --scale, --up, --tolerance and --movable."""
    add = parser.add_argument_group("reading a scene's file").add_argument
    add(
        "--assets", type=Path, metavar="FILE", help="ProcTHOR's asset-database.json, for true sizes"
    )
    add(
        "--scale",
        type=float,
        metavar="METRES",
        help="the metres in each of a mesh's units (default: 1)",
    )
    add("--up", choices=["x", "y", "z"], help="a mesh's upward axis (default: y for glTF, or z)")
    add("--tolerance", type=float, metavar="METRES", help="smooth a scanned mesh by this much")
    add(
        "--movable",
        action="append",
        metavar="NAME",
        help="a mesh's part that is loose, where * stands for anything; may be repeated",
    )


def refuse_scene_options(arguments: argparse.Namespace, because: str) -> None:
    """Raises a ValueError if any was given. `because` ends its sentence."""
    if name := next(iter(_given(arguments)), None):
        raise ValueError(f"--{name} says how to read a house or a mesh, {because}")


def open_scene(path: Path | None, arguments: argparse.Namespace) -> World:
    """A house, a mesh or a saved world; with no path, the flat."""
    if path is None:
        refuse_scene_options(arguments, "so it needs --scene too")
        return flat()
    if not _files.is_of_kind(path, ".rw", "a saved world"):
        return load_scene(path, **_given(arguments))
    refuse_scene_options(arguments, f"but {path} is a saved world")
    return World.load(path)


def _given(arguments: argparse.Namespace) -> dict[str, Any]:
    return {name: value for name in _NAMES if (value := getattr(arguments, name, None)) is not None}
