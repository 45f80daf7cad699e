"""The manual's first study runs in a small house, from the command line and in Python."""

import re
import shlex
from pathlib import Path

import numpy as np
import pytest

import houses
import rollwalk as rw
from rollwalk.cli import main

pytest.importorskip("h5py")
pytest.importorskip("PIL")

PROJECT = Path(__file__).parents[1]


@pytest.fixture(autouse=True)
def beside_a_house(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    houses.save(tmp_path, houses.furnished_cottage())
    houses.save(tmp_path, houses.database(), "asset-database.json")


def shortened(text, changes):
    for old, new in changes.items():
        assert old in text
        text = text.replace(old, new)
    return text


def test_the_readmes_commands_make_a_dataset():
    changes = {"--episodes 50": "--episodes 1 --workers 1", "--outcome": "--workers 1 --outcome"}
    readme = shortened((PROJECT / "README.md").read_text("utf-8"), changes)
    for words in re.findall(r"^rollwalk ((?:audit|collect|export) .*)", readme, re.MULTILINE):
        assert main(shlex.split(words, comments=True)) == 0
    assert Path("demos.hdf5").exists() and Path("rollwalk-audit/audit.png").exists()


def test_the_script_clones_the_actions_that_it_collected():
    pytest.importorskip("torch")
    page = (PROJECT / "docs/study.md").read_text("utf-8")
    (script,) = re.findall(r"^```python\n(.*?)^```", page, re.MULTILINE | re.DOTALL)
    changes = {
        "episodes=50": "episodes=1, workers=1",
        'outcomes="success"': 'outcomes="success", workers=1',
        "(1500, 256)": "(300, 32)",
        "seeds=30": "seeds=1, max_seconds=1",
        'split="test"': 'split="test", max_seconds=1',
        'quality="high"': "size=(64, 40)",
    }
    names = {}
    exec(shortened(script, changes), names)

    # The policy is given observations as the environment lays them out.
    episode = rw.Recording.open("demos/episode-000000.mcap").episode
    env, misses = episode.make_env(), []
    observation, _ = env.reset(seed=episode.seed)
    for action in episode.actions:
        misses.append(names["policy"](observation) - action)
        observation = env.step(action)[0]
    assert np.mean(np.square(misses)) < 0.2 * episode.actions.var(axis=0).mean()
    assert Path("learned.png").exists()
