"""Runs the command line as `python -m rollwalk`."""

import sys

from rollwalk.cli import main

if __name__ == "__main__":
    sys.exit(main())
