"""A user's task with one hook or attribute that may be wrong, played for an episode."""

from numbers import Real

import numpy as np

import rollwalk as rw
from task_episodes import Roll

# A sound value of each.
ATTRIBUTES = {"agents": ("rider",), "things": (), "defaults": {"hands": "none"}}
RESULTS = {
    "build": Roll().build(0),
    "survey": None,
    "reset": None,
    "update": None,
    "observe": {"goal": np.ones((1, 2))},
    "reward": np.ones(1),
    "done": np.zeros(1, bool),
    "succeeded": np.ones(1, bool),
    "instruction": "Roll",
    "shortest_path": 0.01,
    "report": {"figure": 1.0},
    "expert": np.ones((1, 2)),
}


def play_with(name, result):
    """What the environment accepts, it must pass on as documented. Returns the last info."""
    members = ATTRIBUTES | {key: lambda *_, it=it: it for key, it in RESULTS.items()}
    members[name] = result if name in ATTRIBUTES else lambda *_: result
    env = rw.tasks.Env(type("Hooked", (rw.tasks.Task,), members)(), max_seconds=0.1)
    (_, opening), info = env.reset(seed=0), {}
    while not info:
        observation, reward, *_, info = env.step(env.expert_action())
        assert observation in env.observation_space and np.isfinite(reward)
    assert isinstance(opening["instruction"], str)
    assert all(isinstance(key, str) for key in info)
    efficiency = info.get("path_efficiency", 0)
    assert isinstance(efficiency, Real) and 0 <= efficiency <= 1
    return info
