"""The option that gives an avatar, for every command that makes a replicant."""

import argparse
from pathlib import Path


def add_avatar_option(parser: argparse.ArgumentParser) -> None:
    """Declares --avatar."""
    about = "a .glb, .gltf or .vrm body (default: the built-in person)"
    parser.add_argument("--avatar", type=Path, metavar="FILE", help=about)
