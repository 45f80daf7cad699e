"""LeRobot and robomimic read the exports. tools/official-loaders installs them."""

import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from demonstrations import IMAGES, PARTS, SIZE, fetches, repeat, studio
from rollwalk.datasets import export

CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"))
LOADERS = Path(os.environ.get("ROLLWALK_LOADERS", CACHE / "rollwalk/loaders"))

pytestmark = pytest.mark.skipif(
    not (LOADERS / "ready").exists() or "ROLLWALK_SANITIZE" in os.environ,
    reason="needs the environment that tools/official-loaders makes, and a plain build",
)


@pytest.fixture(scope="module")
def lives(tmp_path_factory):
    pytest.importorskip("h5py"), pytest.importorskip("pyarrow")
    return fetches(tmp_path_factory.mktemp("fetches"))


def loaded(format, dataset, scratch):
    offline = {"HF_HUB_OFFLINE": "1", "HF_DATASETS_OFFLINE": "1", "HF_HOME": str(scratch / "hub")}
    script, out = Path(__file__).with_name("official_loaders.py"), scratch / "read.npz"
    command = [LOADERS / "bin/python", "-I", script, format, dataset, out]
    subprocess.run(command, env=os.environ | offline, check=True)
    return dict(np.load(out))


def test_lerobot_reads_what_the_environment_gave(lives, tmp_path):
    export(lives[0].path.parent, tmp_path / "set", workers=1)
    read = loaded("lerobot", tmp_path / "set", tmp_path)
    seen = {name: np.concatenate([it.seen[name][:-1] for it in lives]) for name in PARTS + IMAGES}
    actions = np.concatenate([live.actions for live in lives])
    for backend in ("torchcodec", "pyav"):
        got = {key.removeprefix(f"{backend}/"): it for key, it in read.items()}
        assert got["task"].tolist() == [live.instruction for live in lives for _ in live.actions]
        assert_array_equal(got["action"], actions, strict=True)
        assert_array_equal(got["takeover"], np.concatenate([live.takeover for live in lives]))
        assert got["next.success"].sum() == 2
        assert_array_equal(got["observation.state"], seen["body"], strict=True)
        others = np.hstack([seen[name] for name in PARTS[1:]])
        assert_array_equal(got["observation.environment_state"], others)
        assert_array_equal(got["observation.images.head_depth"][:, 0], seen["depth"], strict=True)
        assert_array_equal(got["segmentation.head"], seen["segmentation"])
        video = 255 * got["observation.images.head"].transpose(0, 2, 3, 1)
        errors = [np.abs(video - np.roll(seen["rgb"], lag, 0)).mean() for lag in (0, 1, -1)]
        print(f"{backend}: mean error of 255, in step and a frame off: {errors}")
        assert errors[0] < min(3.5, *errors[1:])
    assert_array_equal(read["chunk"], lives[1].actions[:3])
    assert_allclose(read["mean"], actions.mean(axis=0), atol=1e-5)
    second = got["action"][got["episode_index"] == 1]
    _, world = repeat("rollwalk/Fetch-v0", {"scene": studio, "rate": 5}, lives[1].seed, second)
    assert world.state_hash() == lives[1].last_hash


def test_robomimic_reads_what_the_environment_gave(lives, tmp_path):
    export(lives[0].path.parent, tmp_path / "a.hdf5", valid=0.5, workers=1)
    read = loaded("robomimic", tmp_path / "a.hdf5", tmp_path)
    assert read["env_name"] == "rollwalk/Fetch-v0" and tuple(read["rgb_shape"]) == (3, *SIZE[::-1])
    by_length = {len(live.actions): live for live in lives}
    for mask in ("train", "valid"):
        live = by_length.pop(len(read[f"{mask}/actions"]))
        assert_array_equal(read[f"{mask}/actions"][:, 0], live.actions)
        assert_array_equal(read[f"{mask}/takeover"][:, 0], live.takeover)
        for name, seen in live.seen.items():
            key = f"head_{name}" if name in IMAGES else name
            assert_array_equal(read[f"{mask}/obs/{key}"].squeeze(), seen[:-1])
            assert_array_equal(read[f"{mask}/next_obs/{key}"].squeeze(), seen[1:])
