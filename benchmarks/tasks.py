"""How often the experts and random actions succeed, on the test split of accessible homes."""

import argparse
import time
from concurrent.futures import ProcessPoolExecutor

import rollwalk as rw

# The experts were developed on the seeds below this.
FIRST_SEED = 1000
BODIES = ({"body": "wheelchair"}, {"body": "walker"})
DEFAULTS = [(task, body) for task in ("Navigate", "Fetch", "Transport") for body in BODIES]
DEFAULTS += [("Assist", {})]
OTHERS = [
    *(("Navigate", body | {"actions": "discrete"}) for body in BODIES),
    *(("Navigate", body | {"pedestrians": 3}) for body in BODIES),
    ("Navigate", {"base": "torque"}),
    *(("Fetch", body | {"actions": "discrete"}) for body in BODIES),
    ("Fetch", {"base": "torque", "hand_targets": "delta", "rotations": True}),
    *(("Transport", body | {"actions": "control"}) for body in BODIES),
    ("Assist", {"hide_goal": True, "sight": "seen"}),
    ("Assist", {"actions": "control"}),
]


def measure(task: str, options: dict[str, object], policy: str, seeds: int) -> str:
    start = time.process_time()
    unseen = range(FIRST_SEED, FIRST_SEED + seeds)
    result = rw.tasks.evaluate(policy, f"rollwalk/{task}-v0", unseen, scenes=None, **options)
    means, successes = result.means, result["is_success"]
    figures = " ".join(
        f"{name} {means[name]:.2f}"
        for name in ("path_efficiency", "collisions", "work", "gain", "seconds")
        if name in means
    )
    failures = f" failed {result['seed'][~successes].tolist()}" if policy == "expert" else ""
    return (
        f"{task} {options} {policy}: {successes.sum()} of {seeds}; {figures};{failures}"
        f" ({time.process_time() - start:.0f} s)"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=100, help="each is another home")
    parser.add_argument("--policies", nargs="+", default=["expert", "random"])
    parser.add_argument("--only", default="", help="words that a row must have, such as Fetch")
    parser.add_argument("--others", action="store_true", help="other options than the defaults")
    parser.add_argument("--workers", type=int)
    options = parser.parse_args()
    rows = [row for row in (OTHERS if options.others else DEFAULTS) if options.only in str(row)]
    with ProcessPoolExecutor(options.workers) as pool:
        jobs = [
            pool.submit(measure, *row, policy, options.seeds)
            for policy in options.policies
            for row in rows
        ]
        for job in jobs:
            print(job.result(), flush=True)


if __name__ == "__main__":
    main()
