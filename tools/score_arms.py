"""Measures the built solver's elbows against real ones, given the true trunk and the hands."""

import argparse

import numpy as np
import real_arms

import rollwalk as rw

CHOICES = (
    {},
    {"elbow_model": "position"},
    {"elbow_model": "rule"},
    {"shoulders": 0.0},
    {"shoulders": 0.25},
    {"shoulders": 0.5},
    {"shoulders": 1.0},
)


def errors(recording: real_arms.Recording, options: rw.ik.Options) -> np.ndarray:
    """The mean distances, in metres, from the real elbows and from the real wrists."""
    truth, sides = recording.truth, recording.sides
    solved = rw.ik.solve(
        truth.skeleton,
        **{f"{side}_hand": truth.bone(f"{side}_hand") for side in sides},
        options=options,
        only=[f"{side}_arm" for side in sides],
        start=truth,
    )
    distances = np.linalg.norm(solved.positions - truth.positions, axis=-1).mean(axis=0)
    index = truth.skeleton.index
    rows = [[index(f"{side}_{bone}") for side in sides] for bone in ("lower_arm", "hand")]
    return distances[rows].mean(axis=1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    real_arms.add_arguments(parser)
    paths = parser.parse_args()
    *clips, tracked = real_arms.read_all(paths.arm, paths.mocap)
    print(f"{'error in cm':26}{'CMU clips':>16}{'tracked arm':>16}")
    print(f"{'':26}" + f"{'elbow':>9}{'wrist':>7}" * 2)
    for choice in CHOICES:
        options = rw.ik.Options(**choice)
        means = np.mean([errors(clip, options) for clip in clips], axis=0), errors(tracked, options)
        name = ", ".join(f"{key}={value!r}" for key, value in choice.items()) or "the defaults"
        print(f"{name:26}" + "".join(f"{100 * a:9.1f}{100 * b:7.1f}" for a, b in means))


if __name__ == "__main__":
    main()
