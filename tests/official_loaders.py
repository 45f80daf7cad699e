"""Reads a dataset with its own project's loader. It runs in the environment of those loaders.

python official_loaders.py lerobot|robomimic DATASET OUT.npz
"""

import sys

import numpy as np


def read_lerobot(root):
    from lerobot.datasets.lerobot_dataset import LeRobotDataset

    found = {}
    for backend in ("torchcodec", "pyav"):
        dataset = LeRobotDataset("local/test", root, video_backend=backend, depth_output_unit="m")
        found |= _stacked([dataset[index] for index in range(len(dataset))], f"{backend}/")
    chunks = {"action": [step / dataset.fps for step in range(3)]}
    second = LeRobotDataset("local/test", root, episodes=[1], delta_timestamps=chunks)
    return found | {"chunk": second[0]["action"], "mean": dataset.meta.stats["action"]["mean"]}


def read_robomimic(path):
    from robomimic.utils import file_utils, obs_utils
    from robomimic.utils.dataset import SequenceDataset

    kinds = {"low_dim": ["body", "goal", "guide", "ranges", "head_segmentation"]}
    kinds |= {"rgb": ["head_rgb"], "depth": ["head_depth"]}
    obs_utils.initialize_obs_utils_with_obs_specs({"obs": kinds})
    keys = [key for listed in kinds.values() for key in listed]
    shapes = file_utils.get_shape_metadata_from_dataset(path, keys)
    found = {
        "env_name": file_utils.get_env_metadata_from_dataset(path)["env_name"],
        "rgb_shape": shapes["all_shapes"]["head_rgb"],
    }
    for mask in ("train", "valid"):
        columns = ("actions", "rewards", "dones", "takeover")
        dataset = SequenceDataset(path, keys, columns, filter_by_attribute=mask)
        found |= _stacked([dataset[index] for index in range(len(dataset))], f"{mask}/")
    return found


def _stacked(items, prefix):
    found = {}
    for key, first in items[0].items():
        column = [item[key] for item in items]
        if isinstance(first, dict):
            found |= _stacked(column, f"{prefix}{key}/")
        else:
            found[prefix + key] = np.array([np.asarray(cell) for cell in column])
    return found


if __name__ == "__main__":
    format, source, out = sys.argv[1:]
    np.savez(out, **{"lerobot": read_lerobot, "robomimic": read_robomimic}[format](source))
