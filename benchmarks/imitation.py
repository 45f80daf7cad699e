"""Clones a policy from a scripted operator's demonstrations, and tests it in unseen rooms.

The demonstrations are teleoperated and recorded, exported for robomimic, and read back with h5py.
"fetch" learns from state. "pixels" drives to a marker with the head's camera and the body's senses.
"""

import argparse
import copy
import multiprocessing
import os
import time
from dataclasses import dataclass
from pathlib import Path

import h5py
import numpy as np
import torch
from torch import nn

import rollwalk as rw

SETTING = {"body": "wheelchair", "scene": "room", "scenes": None}
# Demonstrations and checks end after this long, since one that has not succeeded by then is stuck.
PATIENCE = 25
CHECKS = 4
FIGURES = ("seed", "is_success", "seconds", "path_efficiency", "collisions")
# Of the training split, and beyond any demonstration's. Only the last network meets the test split.
VALIDATION_SEEDS = range(1000, 1024)

# Places in an action, and in the observation's `body`.
BASE, WRIST_TARGET, GRIP = slice(0, 2), slice(2, 5), 5
WRIST, IS_CLOSED, TOUCHES = slice(16, 19), 25, slice(27, 30)

Parts = dict[str, np.ndarray]


class FromState(nn.Module):
    """Three hidden layers. Given the base's velocity, it would learn to copy that."""

    def __init__(self, inputs: list[torch.Tensor]) -> None:
        super().__init__()
        self.register_buffer("mean", inputs[0].mean(0))
        self.register_buffer("spread", inputs[0].std(0).clamp(min=0.2))
        self.layers = nn.Sequential(
            *(nn.Linear(len(self.mean), 128), nn.ReLU()),
            *(nn.Linear(128, 128), nn.ReLU(), nn.Linear(128, 128), nn.ReLU()),
            nn.Linear(128, GRIP + 1),
        )

    @staticmethod
    def inputs(parts: Parts) -> list[torch.Tensor]:
        body, goal = parts["body"], parts["goal"]
        thing, mat = goal[:, 0:3], goal[:, 8:11]
        aim = np.where(goal[:, 5:6] > 0, mat, thing)
        # Centimetres matter at the hand and beside the chair, and a room's metres would drown them.
        gaps = 3 * np.hstack([thing - body[:, WRIST], mat - thing])
        walls = np.maximum(1 - parts["ranges"] / 0.36, 0)
        near = np.tanh(np.hstack([gaps, aim / 1.5, parts["guide"] / np.float32([1, 1, 2])]))
        own = [body[:, WRIST], body[:, IS_CLOSED : TOUCHES.stop], goal[:, 5:6]]
        return [torch.from_numpy(np.hstack([*own, near, walls]))]

    @classmethod
    def examples(
        cls, parts: Parts, actions: np.ndarray
    ) -> tuple[list[torch.Tensor], np.ndarray, np.ndarray]:
        """Inputs, actions, and how often to draw each. A grip changes seldom, and decides all."""
        changes = (actions[:, GRIP] > 0) != (parts["body"][:, IS_CLOSED] > 0)
        nearly = np.convolve(changes, np.ones(9), "same") > 0
        return cls.inputs(parts), actions, 1.0 + 2 * nearly + 4 * changes

    def forward(self, state: torch.Tensor) -> torch.Tensor:
        return self.layers((state - self.mean) / self.spread)

    @staticmethod
    def loss(given: torch.Tensor, wanted: torch.Tensor) -> torch.Tensor:
        errors = nn.functional.smooth_l1_loss(given, wanted, reduction="none", beta=0.05)
        grip = nn.functional.binary_cross_entropy_with_logits(
            given[:, GRIP], (wanted[:, GRIP] > 0).float()
        )
        return errors[:, BASE].mean() + 3 * errors[:, WRIST_TARGET].mean() + 0.2 * grip


class FromPixels(nn.Module):
    """Filters on 4 by 4 pixels; where across the picture each peaks; and a coarse map."""

    def __init__(self, inputs: list[torch.Tensor]) -> None:
        super().__init__()
        self.filters = nn.Linear(48, 12)
        self.map = nn.Sequential(nn.Linear(32 * 12, 24), nn.ReLU(), nn.Dropout(0.3))
        self.head = nn.Sequential(
            *(nn.Linear(24 + 2 * 12 + 3, 96), nn.ReLU(), nn.Linear(96, 64), nn.ReLU()),
            nn.Linear(64, BASE.stop),
        )

    @staticmethod
    def inputs(parts: Parts) -> list[torch.Tensor]:
        patches = parts["rgb"].reshape(-1, 16, 4, 16, 4, 3).swapaxes(2, 3).reshape(-1, 16, 16, 48)
        return [torch.from_numpy(patches), torch.from_numpy(parts["body"][:, TOUCHES].copy())]

    @classmethod
    def examples(
        cls, parts: Parts, actions: np.ndarray
    ) -> tuple[list[torch.Tensor], np.ndarray, np.ndarray]:
        """Each step is also seen in a mirror."""
        both = {
            "rgb": np.concatenate([parts["rgb"], parts["rgb"][:, :, ::-1]]),
            "body": np.tile(parts["body"], (2, 1)),
        }
        actions = np.vstack([actions, actions * np.float32([1, -1])])
        return cls.inputs(both), actions, np.ones(len(actions))

    def forward(self, patches: torch.Tensor, touches: torch.Tensor) -> torch.Tensor:
        maps = self.filters(patches.float().sub_(128).div_(64)).permute(0, 3, 1, 2)
        columns = nn.functional.max_pool2d(maps, (16, 1))[:, :, 0]
        across = (4 * columns).softmax(2) @ torch.linspace(-2, 2, 16)
        coarse = self.map(nn.functional.avg_pool2d(maps[:, :, 8:].relu(), 2).flatten(1))
        return self.head(torch.cat([coarse, across, columns.amax(2), touches], 1))

    @staticmethod
    def loss(given: torch.Tensor, wanted: torch.Tensor) -> torch.Tensor:
        return nn.functional.smooth_l1_loss(given, wanted, beta=0.2)


@dataclass(frozen=True)
class Lesson:
    task: str
    options: dict
    network: type[FromState | FromPixels]
    batch: int
    updates: int


LESSONS = {
    "fetch": Lesson(
        "rollwalk/Fetch-v0",
        {"observation": ["body", "goal", "guide", "ranges"]},
        FromState,
        192,
        40_000,
    ),
    "pixels": Lesson(
        "rollwalk/Navigate-v0",
        {"observation": ["rgb", "body"], "in_sight": True},
        FromPixels,
        48,
        4000,
    ),
}


def processor_seconds() -> float:
    """Of this process, and of the workers that have ended."""
    return sum(os.times()[:4])


def demonstrate(lesson: Lesson, episodes: int, workers: int, folder: Path) -> Path:
    """What the folder has already is kept."""
    recordings, dataset = folder / "recordings", folder / "successes.hdf5"
    start = processor_seconds()
    options = {**SETTING, **lesson.options, "max_seconds": PATIENCE}
    report = rw.datasets.collect(
        lesson.task, episodes, recordings, "operator", workers=workers, **options
    )
    print(f"Recorded {report.made} episodes in {processor_seconds() - start:.0f} s", flush=True)
    if report.made or not dataset.exists():
        start = processor_seconds()
        rw.datasets.export(
            recordings, dataset, outcomes="success", next_obs=False, overwrite=True, workers=workers
        )
        print(f"Exported in {processor_seconds() - start:.0f} s", flush=True)
    return dataset


def read(dataset: Path, names: list[str]) -> tuple[Parts, np.ndarray]:
    with h5py.File(dataset) as file:
        demos = list(file["data"].values())

        def column(key: str) -> np.ndarray:
            return np.concatenate([demo[key][()] for demo in demos])

        keys = {name: "obs/head_rgb" if name == "rgb" else f"obs/{name}" for name in names}
        parts, actions = {name: column(key) for name, key in keys.items()}, column("actions")
    print(f"Read {len(demos)} demonstrations, of {len(actions):,} steps in all", flush=True)
    return parts, actions


def train(lesson: Lesson, dataset: Path, seed: int) -> list[tuple[float, float, nn.Module]]:
    """Returns the processor's seconds, the loss and the network, at each check."""
    torch.manual_seed(seed)
    inputs, actions, odds = lesson.network.examples(*read(dataset, lesson.options["observation"]))
    network, actions, odds = lesson.network(inputs), torch.tensor(actions), torch.tensor(odds)
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 5e-3, lesson.updates, pct_start=0.1)
    checks, start = [], time.process_time()
    for _ in range(CHECKS):
        drawn = torch.multinomial(odds, lesson.updates // CHECKS * lesson.batch, replacement=True)
        losses = []
        for rows in drawn.view(-1, lesson.batch):
            loss = network.loss(
                network(*(each.index_select(0, rows) for each in inputs)), actions[rows]
            )
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            schedule.step()
            losses.append(loss.item())
        checks.append((time.process_time() - start, np.mean(losses), copy.deepcopy(network).eval()))
        print("{:4.0f} s  loss {:.4f}".format(*checks[-1][:2]), flush=True)
    return checks


def play(lesson: Lesson, network: nn.Module, seeds: range, options: dict) -> list[dict]:
    @torch.inference_mode()
    def policy(observation: Parts) -> np.ndarray:
        return network(*network.inputs({name: part[None] for name, part in observation.items()}))[
            0
        ].numpy()

    result = rw.tasks.evaluate(policy, lesson.task, seeds, **SETTING, **lesson.options, **options)
    return [{name: row[name] for name in FIGURES} for row in result.rows]


def evaluate(
    lesson: Lesson, network: nn.Module, seeds: range, workers: int, **options
) -> rw.tasks.Evaluation:
    shares = [
        (lesson, network, seeds[first::workers], options)
        for first in range(min(workers, len(seeds)))
    ]
    with multiprocessing.get_context("fork").Pool(workers) as pool:
        return rw.tasks.Evaluation([row for rows in pool.starmap(play, shares) for row in rows])


def plot(curve: np.ndarray, tested: float, path: Path) -> None:
    from matplotlib import pyplot

    seconds, losses, success = curve.T
    figure, (left, right) = pyplot.subplots(1, 2, figsize=(7.2, 2.8), dpi=110, layout="constrained")
    left.plot(seconds, losses, ".-")
    left.set(ylabel="Training loss", ylim=(0, None))
    right.plot(seconds, 100 * success, ".-", label="Validation")
    right.plot(seconds[-1], 100 * tested, "o", label="Test")
    right.axhline(70, color="grey", linestyle=":", label="Target")
    right.set(ylabel="Success, %", ylim=(0, 102))
    right.legend(loc="lower right", frameon=False)
    for axes in (left, right):
        axes.set(xlabel="Processor seconds of training", xlim=(0, None))
        axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lesson", choices=list(LESSONS))
    parser.add_argument("folder", type=Path, help="for the recordings and the dataset")
    parser.add_argument("--demonstrations", type=int, default=300, help="counting the failures")
    parser.add_argument("--episodes", type=int, default=100, help="of the test")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--plot", type=Path, help="a PNG file for the curves")
    options = parser.parse_args()
    if not 0 < options.demonstrations <= VALIDATION_SEEDS.start:
        parser.error(f"--demonstrations must be from 1 to {VALIDATION_SEEDS.start}")
    lesson = LESSONS[options.lesson]
    torch.set_num_threads(1)  # the networks are too small to gain from more
    dataset = demonstrate(lesson, options.demonstrations, options.workers, options.folder)
    checks = train(lesson, dataset, options.seed)
    network, curve = checks[-1][2], []
    torch.save(network.state_dict(), options.folder / "policy.pt")
    print(f"It has {sum(each.numel() for each in network.parameters()):,} parameters")
    result = evaluate(lesson, network, range(options.episodes), options.workers)
    print(result, flush=True)
    for seconds, loss, earlier in checks if options.plot else []:
        checked = evaluate(
            lesson, earlier, VALIDATION_SEEDS, options.workers, split="train", max_seconds=PATIENCE
        )
        curve.append((seconds, loss, checked.means["is_success"]))
        print("{:4.0f} s  loss {:.4f}  validation {:4.0%}".format(*curve[-1]), flush=True)
    if options.plot:
        plot(np.array(curve), result.means["is_success"], options.plot)


if __name__ == "__main__":
    main()
