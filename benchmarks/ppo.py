"""Trains PPO to drive a wheelchair across furnished rooms, and tests it on rooms that it never saw.

It has range rays and the straight-line way to the marker, and no map or guide.
"""

import argparse
import time
from pathlib import Path

import numpy as np
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.vec_env import VecNormalize

import rollwalk as rw

TASK = "rollwalk/Navigate-v0"
OPTIONS = {"body": "wheelchair", "scene": "room", "observation": "rays"}


class Clock(BaseCallback):
    """Stops on time, and notes how the latest training episodes went."""

    def __init__(self, seconds: float, clock) -> None:
        super().__init__()
        self.seconds, self.clock, self.start, self.curve = seconds, clock, clock(), []

    @property
    def elapsed(self) -> float:
        return self.clock() - self.start

    def _on_step(self) -> bool:
        return self.elapsed < self.seconds

    def _on_rollout_end(self) -> None:
        # Until every world has had an episode, the only ones that have ended are the successes.
        if len(self.model.ep_success_buffer) >= self.training_env.num_envs:
            self.curve.append(
                (self.elapsed, self.num_timesteps, np.mean(self.model.ep_success_buffer))
            )
            if len(self.curve) % 10 == 0:
                print("{:4.0f} s {:10,} steps {:4.0%}".format(*self.curve[-1]), flush=True)


def train(clock: Clock, seed: int, threads: int):
    # Short episodes teach more in the time. The test has the task's usual limit.
    envs = rw.tasks.sb3_env(TASK, 128, threads=threads, max_seconds=20, scenes=200, **OPTIONS)
    envs = VecNormalize(envs, gamma=0.98)
    model = PPO(
        "MlpPolicy",
        envs,
        n_steps=64,
        batch_size=1024,
        n_epochs=4,
        gamma=0.98,
        learning_rate=lambda _: 1e-3 * max(1 - clock.elapsed / clock.seconds, 0.03),
        policy_kwargs={
            "net_arch": [128, 128],
            "activation_fn": torch.nn.ReLU,
            "log_std_init": -0.7,
        },
        stats_window_size=500,
        seed=seed,
        device="cpu",
    )
    model.learn(10**9, clock)
    return lambda observation: model.predict(envs.normalize_obs(observation), deterministic=True)[0]


def plot(curve, tested: float, path: Path) -> None:
    from matplotlib import pyplot

    seconds, _, success = np.transpose(curve)
    figure, axes = pyplot.subplots(figsize=(6.4, 3.2), dpi=110, layout="constrained")
    axes.plot(seconds / 60, 100 * success, label="The last 500 training episodes")
    axes.plot(seconds[-1] / 60, 100 * tested, "o", label="Unseen rooms")
    axes.axhline(90, color="grey", linestyle=":", label="Target")
    axes.set(xlabel="Minutes", ylabel="Success, %", ylim=(0, 102), xlim=(0, None))
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(loc="lower right", frameon=False)
    figure.savefig(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=2.0, help="including the scenes' building")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--episodes", type=int, default=200, help="of the test")
    parser.add_argument("--plot", type=Path, help="a PNG file for the learning curve")
    parser.add_argument("--processor-time", action="store_true", help="for a busy machine")
    options = parser.parse_args()
    torch.set_num_threads(1)  # the networks are too small to gain from more
    clock = Clock(
        60 * options.minutes, time.process_time if options.processor_time else time.perf_counter
    )
    policy = train(clock, options.seed, options.threads)
    print(f"Trained for {clock.elapsed:.0f} s and {clock.num_timesteps:,} steps")
    result = rw.tasks.evaluate(policy, TASK, options.episodes, scenes=None, **OPTIONS)
    print(result)
    if options.plot:
        plot(clock.curve, result.means["is_success"], options.plot)


if __name__ == "__main__":
    main()
