"""Calls the whole public API at random, rightly and wrongly, and prints each kind of fault once."""

import argparse
import faulthandler
import os
import re
import resource
import signal
import sys
import tempfile
import time
from pathlib import Path

from misuse.walk import Walk, all_calls, wrong_values

CALLS_A_WALK = 100
LONGEST_SECONDS = 20


def hang(*_):
    raise RuntimeError(f"it took {LONGEST_SECONDS} s of processor time")


def random_calls(walk, calls):
    # Reading an attribute takes no argument to get wrong.
    weights = [1 + min(len(it.required + it.optional), 8) ** 0.5 * 4 for it in calls]
    return [(call, None) for call in walk.random.choices(calls, weights, k=CALLS_A_WALK)]


def every_mistake(calls):
    """A list for each walk. Together they give each parameter each wrong value."""
    mistakes = [
        (call, {name: value})
        for call in calls
        for name in call.required + call.optional
        for value in wrong_values(name)
    ]
    return [mistakes[at : at + CALLS_A_WALK] for at in range(0, len(mistakes), CALLS_A_WALK)]


def main():
    parser = argparse.ArgumentParser(prog="python -m misuse", description=__doc__)
    parser.add_argument("--every", action="store_true", help="each wrong value for each parameter")
    parser.add_argument("--walks", type=int, help=f"of {CALLS_A_WALK} calls (default: 500, or all)")
    parser.add_argument("--seed", type=int, default=0, help="of the first (default: 0)")
    parser.add_argument("--only", default="", help="a pattern for the names to call")
    options, faults, accepted = parser.parse_args(), set(), []
    calls = [call for call in all_calls() if re.search(options.only, call.name)]
    planned = every_mistake(calls) if options.every else None
    seeds = range(options.seed, len(planned) if planned else 2**31)
    seeds, made = seeds[: options.walks or (None if planned else 500)], 0
    signal.signal(signal.SIGPROF, hang)
    faulthandler.enable()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for seed in seeds:
            print(f"walk {seed}", end="\r", file=sys.stderr)  # so that a crash can be found again
            walk = Walk(seed, Path(folder))
            for call, spoilt in planned[seed] if planned else random_calls(walk, calls):
                made += 1
                signal.setitimer(signal.ITIMER_PROF, LONGEST_SECONDS)
                try:
                    accepted += [call.name] * walk.make(call, spoilt)
                except AssertionError as error:
                    if (kind := str(error).rpartition(" at ")[2][-120:]) not in faults:
                        print(f"walk {seed}: {error}", flush=True)
                    faults.add(kind)
            signal.setitimer(signal.ITIMER_PROF, 0)
            walk.close()
    if not planned:
        print("Never accepted:", *sorted({it.name for it in calls} - set(accepted)))
    print(
        f"{made:,} calls of {len(calls)} kinds, "
        f"{len(accepted):,} accepted, {len(faults)} faults, "
        f"{time.process_time():.0f} s of processor time, at most "
        f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MiB"
    )
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
