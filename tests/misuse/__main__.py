"""Calls the whole public API at random, rightly and wrongly, and prints each kind of fault once."""

import argparse
import os
import re
import resource
import signal
import sys
import tempfile
import time
from pathlib import Path

from misuse.walk import Walk, all_calls

CALLS_A_WALK = 100
LONGEST_SECONDS = 20


def hang(*_):
    raise RuntimeError(f"it took {LONGEST_SECONDS} s of processor time")


def main():
    parser = argparse.ArgumentParser(prog="python -m misuse", description=__doc__)
    parser.add_argument("--walks", type=int, default=500, help=f"of {CALLS_A_WALK} calls each")
    parser.add_argument("--seed", type=int, default=0, help="of the first (default: 0)")
    parser.add_argument("--only", default="", help="a pattern for the names to call")
    options, faults, accepted = parser.parse_args(), set(), []
    calls = [call for call in all_calls() if re.search(options.only, call.name)]
    signal.signal(signal.SIGPROF, hang)
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for seed in range(options.seed, options.seed + options.walks):
            walk = Walk(seed, Path(folder))
            # Reading an attribute takes no argument to get wrong.
            weights = [1 + min(len(it.required + it.optional), 8) ** 0.5 * 4 for it in calls]
            for call in walk.random.choices(calls, weights, k=CALLS_A_WALK):
                signal.setitimer(signal.ITIMER_PROF, LONGEST_SECONDS)
                try:
                    accepted += [call.name] * walk.make(call)
                except AssertionError as error:
                    if (kind := str(error).rpartition(" at ")[2][-120:]) not in faults:
                        print(f"walk {seed}: {error}", flush=True)
                    faults.add(kind)
            walk.close()
    signal.setitimer(signal.ITIMER_PROF, 0)
    print("Never accepted:", *sorted({it.name for it in calls} - set(accepted)))
    print(
        f"{options.walks * CALLS_A_WALK:,} calls of {len(calls)} kinds, "
        f"{len(accepted):,} accepted, {len(faults)} faults, "
        f"{time.process_time():.0f} s of processor time, at most "
        f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MiB"
    )
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
