"""Parses the command line, runs a subcommand and turns its failures into one line."""

import argparse
import sys
import textwrap
import warnings
from collections.abc import Sequence

from rollwalk import _host
from rollwalk._text import plain
from rollwalk.cli import audit, collect, demo, doctor, export, replay, teleop, view
from rollwalk.errors import Error

# Each is a module with a SUMMARY, EXAMPLES (what some arguments do), add_arguments(parser) and
# run(arguments), which may return an exit status.
_COMMANDS = {
    "demo": demo,
    "teleop": teleop,
    "replay": replay,
    "collect": collect,
    "export": export,
    "view": view,
    "audit": audit,
    "doctor": doctor,
}
_INTERRUPTED = 130
_WIDTH = 78  # argparse's own, on a terminal of 80 columns


def main(argv: Sequence[str] | None = None) -> int:
    """Runs the command line, by default the process's own, and returns its exit status."""
    arguments = _parser().parse_args(argv)
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: _report("warning", str(message))
            status: int | None = arguments.run(arguments)
    except OSError as error:
        _report("error", f"{error.filename}: {error.strerror}" if error.filename else str(error))
        return 1
    except (Error, ValueError) as error:
        _report("error", str(error))
        return 1
    except KeyboardInterrupt:
        print("rollwalk: interrupted", file=sys.stderr)
        return _INTERRUPTED
    return status or 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="rollwalk",
        description="A simulator of people who roll and people who walk.",
        epilog="`rollwalk COMMAND --help` gives its options, with examples.",
    )
    version = f"rollwalk {_host.version()}"
    parser.add_argument("--version", action="version", version=version)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, module in _COMMANDS.items():
        command = commands.add_parser(
            name,
            help=module.SUMMARY,
            description=textwrap.fill(module.SUMMARY, _WIDTH),
            epilog=_examples(name, module.EXAMPLES),
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return parser


def _examples(name: str, examples: dict[str, str]) -> str:
    shown = (
        f"  # {words}\n  rollwalk {name} {given}".rstrip() for given, words in examples.items()
    )
    return "examples:\n" + "\n\n".join(shown)


def _report(severity: str, message: str) -> None:
    print(f"rollwalk: {severity}: {plain(message)}", file=sys.stderr)
