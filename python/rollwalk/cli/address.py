"""The options that say where a viewer listens."""

import argparse

from rollwalk.viewer.link import LOOPBACK, PORT


def add_address(parser: argparse.ArgumentParser) -> None:
    """Declares --host and --port."""
    add = parser.add_argument
    add(
        "--host",
        default=LOOPBACK,
        help="the address that the viewer listens at; it has no password (default: %(default)s)",
    )
    add(
        "--port",
        type=int,
        default=PORT,
        help="the first port that the viewer tries (default: %(default)s)",
    )
