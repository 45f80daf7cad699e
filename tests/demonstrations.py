"""Episodes to export, with what their live environments gave."""

import os
import signal
from dataclasses import dataclass
from pathlib import Path

import gymnasium
import numpy as np

import rollwalk as rw
from recordings import rewritten
from task_episodes import Roll

ROLL = "tests/Roll-v0"
PARTS = ["body", "goal", "guide", "ranges"]
IMAGES = ["rgb", "depth", "segmentation"]
SIZE = (48, 32)


@dataclass
class Live:
    """`seen` has each part for every frame, the last one too."""

    path: Path
    seed: int
    instruction: str
    seen: dict
    actions: np.ndarray
    rewards: np.ndarray
    takeover: np.ndarray
    is_success: bool
    last_hash: int


def play(env, folder, seeds, policy=None):
    """Records episodes in which a person takes over for the third and fourth steps."""
    recorder, lives = rw.tasks.RecordEpisodes(env, folder), []
    for seed in seeds:
        observation, opening = recorder.reset(seed=seed)
        observations, steps, info = [observation], [], {}
        while not info:
            recorder.takeover = len(steps) in (2, 3)
            action = policy(observation) if policy else env.expert_action()
            observation, reward, *_, info = recorder.step(action)
            observations.append(observation)
            steps.append((action, reward, recorder.takeover))
        seen = {name: np.array([each[name] for each in observations]) for name in observation}
        columns = map(np.array, zip(*steps, strict=True))
        ending = info["is_success"], env.world.state_hash()
        lives.append(Live(recorder.path, seed, opening["instruction"], seen, *columns, *ending))
    return lives


def studio(seed):
    """A small room of its own size, with two tables."""
    world = rw.scenes.room(4.0 + 0.2 * seed, 4.0)
    for name, y in (("desk", 1.5), ("bench", -1.5)):
        world.add_box((1.0, 0.6, 0.72), (0.5, y, 0.36), motion="kinematic", name=name)
    return world


def fetches(folder):
    """Two of the expert's, with every kind of observation."""
    env = rw.tasks.Env("fetch", scene=studio, observation=PARTS + IMAGES, image_size=SIZE, rate=5)
    return play(env, folder, [0, 1])


def from_another_build(source, target):
    """A copy whose states this build no longer gives."""

    def change(topic, step, data):
        return data[:-1] + bytes([data[-1] ^ 1]) if topic == "/hash" else data

    return rewritten(source, target, change)


def repeat(task, options, seed, actions):
    """The rewards that an export's actions earn, and the world that they leave."""
    env = gymnasium.make(task, **options)
    env.reset(seed=int(seed))
    return [env.step(action)[1] for action in actions], env.unwrapped.world


def runs_in(folder):
    """Every step's state, for each recording by its name."""
    paths = sorted(folder.glob("*.mcap"))
    return {path.name: rw.Recording.open(path).hashes.tolist() for path in paths}


def wander(observation):
    """A policy that draws from NumPy's global generator."""
    return np.random.uniform((0.5, -0.3), (1.0, 0.3))  # noqa: NPY002


class Perilous(Roll):
    """Roll over the line, at some risk to the process."""

    def reset(self, arena, rows):
        """If a file is named for the seed, it kills its process; and the file too, for "once"."""
        super().reset(arena, rows)
        for marker in Path(os.environ.get("PERILS", os.devnull)).glob(f"{arena.seeds[0]}.*"):
            if marker.suffix == ".impossible":
                raise rw.tasks.ImpossibleTaskError("there is no way through")
            if marker.suffix == ".once":
                marker.unlink()
            os.kill(os.getpid(), signal.SIGKILL)


rw.tasks.register("tests/Perilous-v0", Perilous)
