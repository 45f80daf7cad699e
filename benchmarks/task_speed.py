"""A vector environment's steps a second, resets included, over those of a bare `Batch`.

The batch is given the very episodes that the environment played: the same worlds, from the same
states, with the same control records. It steps and observes them, and its resets are not timed.
"""

import argparse
import statistics
import time

import numpy as np

import rollwalk as rw

ROWS = [
    ("Navigate", {"scene": "room"}),
    ("Navigate", {"scene": "room", "observation": "rays"}),
    ("Navigate", {}),
    ("Navigate", {"observation": "rays"}),
    ("Fetch", {"scene": "room"}),
    ("Fetch", {}),
]


def rehearse(envs: rw.tasks.VectorEnv, policy: str, steps: int, clock):
    """Returns the actions, and the bare batch's seconds for each step."""
    envs.reset(seed=0)
    envs.action_space.seed(0)
    bare = rw.Batch([world.clone() for world in envs.worlds], envs._game.arena.batch.threads)
    seen, actions, script = bare.observe(), [], []
    for _ in range(steps):
        actions.append(envs.expert_actions() if policy == "expert" else envs.action_space.sample())
        infos = envs.step(actions[-1])[4]
        controls = np.array([world.replicants[0].last_control for world in envs.worlds])
        fresh = {row: envs.worlds[row].clone() for row in np.flatnonzero(infos.get("_seed", []))}
        script.append((controls, fresh))
    seconds = 0.0
    for controls, fresh in script:
        start = clock()
        bare.step(controls, n=10)
        bare.observe(out=seen)
        seconds += clock() - start
        for row, world in fresh.items():
            bare[row] = world
    return actions, seconds, sum(len(fresh) for _, fresh in script)


def play(envs: rw.tasks.VectorEnv, actions, clock) -> float:
    envs.reset(seed=0)
    start = clock()
    for action in actions:
        envs.step(action)
    return clock() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--worlds", type=int, default=64)
    parser.add_argument("--steps", type=int, default=620)
    parser.add_argument("--scenes", type=int, default=16)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--rows", type=int, nargs="+", default=range(len(ROWS)))
    parser.add_argument("--processor-time", action="store_true", help="for a busy machine")
    options = parser.parse_args()
    clock = time.process_time if options.processor_time else time.perf_counter
    for task, keywords in (ROWS[row] for row in options.rows):
        envs = rw.tasks.VectorEnv(
            f"{task}-v0",
            options.worlds,
            autoreset_mode="SameStep",
            threads=options.threads,
            scenes=options.scenes,
            **keywords,
        )
        for policy in ("random", "expert"):
            rounds = []
            for _ in range(options.rounds):
                actions, bare, resets = rehearse(envs, policy, options.steps, clock)
                rounds.append((play(envs, actions, clock), bare))
            share = statistics.median(bare / own for own, bare in rounds)
            rate = options.worlds * options.steps / statistics.median(own for own, _ in rounds)
            print(
                f"{task} {keywords} {policy}: {rate:,.0f} steps/s, "
                f"{share:.0%} of the batch; {resets} resets",
                flush=True,
            )


if __name__ == "__main__":
    main()
