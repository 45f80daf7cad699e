"""Runs one of the Python readers under atheris: `python -m fuzz.guided READER FOLDER FLAGS...`.

It goes on after a fault, and keeps the first input for each place that raised.
"""

import random
import resource
import signal
import sys
import traceback
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["rollwalk"], enable_loader_override=False):
    from fuzz.readers import READERS

LONGEST_SECONDS = 10
MOST_MEMORY = 3 * 2**30


class HangError(BaseException):
    """Nothing in a reader may catch it."""


def hang(*_):
    raise HangError(f"it took {LONGEST_SECONDS} s of processor time")


def main(name, folder, *flags):
    reader, folder = READERS[name], Path(folder)

    def mutate(data, most, seed):
        return reader.mutate(data, random.Random(seed), folder / "scratch")[:most]

    def read(data):
        signal.setitimer(signal.ITIMER_PROF, LONGEST_SECONDS)
        try:
            reader.accepts(data, folder / "scratch")
        except (Exception, HangError) as error:
            frames = traceback.extract_tb(error.__traceback__)
            last = ([it for it in frames if "/rollwalk/" in it.filename] or frames)[-1]
            place = f"{type(error).__name__}-{Path(last.filename).stem}-{last.lineno}"
            if not (path := folder / "faults" / place).exists():
                path.write_bytes(data)
                traceback.print_exc()
        signal.setitimer(signal.ITIMER_PROF, 0)

    signal.signal(signal.SIGPROF, hang)
    resource.setrlimit(resource.RLIMIT_AS, (MOST_MEMORY, MOST_MEMORY))
    atheris.Setup([name, *flags], read, custom_mutator=mutate)
    atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
