import collections
import os
import signal

# The tests run on every core already, and these libraries' idle threads spin.
for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
    os.environ.setdefault(variable, "1")

# A job in the background inherits an ignored Ctrl-C, and the tests that send one would never end.
signal.signal(signal.SIGINT, signal.default_int_handler)

# Each of their cases is a program or a page of its own.
NEVER_THINNED = ("test_native.py", "test_docs.py")


def pytest_addoption(parser):
    parser.addoption(
        "--cases",
        type=int,
        help="run only this many cases of each test, evenly spread, as for a second build",
    )


def pytest_collection_modifyitems(config, items):
    most = config.getoption("cases")
    by_test = collections.defaultdict(list)
    for item in items:
        if most and item.path.name not in NEVER_THINNED:
            by_test[item.nodeid.partition("[")[0]].append(item)
    dropped = set()
    for cases in by_test.values():
        kept = {cases[-1 - index * len(cases) // most] for index in range(most)}
        dropped |= set(cases) - kept
    config.hook.pytest_deselected(items=list(dropped))
    items[:] = [item for item in items if item not in dropped]
