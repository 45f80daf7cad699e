"""Fits the elbow's rule to real arms, validates it, and writes csrc/ik/elbow_fit.h.

The rule is that of csrc/ik/elbow.c, restated here in NumPy. Errors are those of the swivel alone:
the shoulder and the wrist are where they really were. score_arms.py measures the built solver.
"""

import argparse
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import real_arms
from scipy.optimize import least_squares
from scipy.spatial.transform import Rotation

HEADER = Path(__file__).parents[1] / "csrc/ik/elbow_fit.h"
POSITION_TERMS, HAND_TERMS = 6, 4

# The axis along which the unswivelled elbow points straight down. Its opposite is singular.
HOME = np.array([0.8, 0.6, 0.0])

# Each clip counts once. The tracked arm sweeps the whole of its reach, which no clip does.
TRACKED_ARM_WEIGHT = 4.0

# Everyday poses that the recordings lack, of a left arm: the wrist in arm lengths, where the elbow
# points, and a weight. They are model-labelled, not measured, and no reported error includes them.
EVERYDAY = {
    "hanging": ((0.05, 0.1, -0.975), (-1, 0.1, 0), 1),
    "catching a wheel's rim": ((-0.25, 0.2, -0.72), (-1, 0.35, 0.3), 3),
    "on top of the rim": ((0, 0.2, -0.7), (-1, 0.4, 0), 3),
    "leaving the rim": ((0.35, 0.2, -0.8), (-1, 0.3, -0.3), 1),
    "carrying": ((0.55, -0.05, -0.45), (-0.6, 0.35, -0.7), 1),
    "on the belly": ((0.35, -0.4, -0.55), (0, 0.9, -0.4), 2),
    "behind the back": ((-0.3, -0.3, -0.65), (-0.5, 0.8, 0), 1),
    "forward": ((0.85, 0, 0), (0, 0.5, -0.85), 1),
    "sideways": ((0, 0.85, 0), (-0.5, 0, -0.8), 1),
    "across the body": ((0.55, -0.6, -0.1), (0.3, 0.4, -0.8), 1),
    "on the other shoulder": ((0.2, -0.55, 0), (0.7, 0.2, -0.7), 1),
    "at the mouth": ((0.3, -0.3, 0.2), (0.5, 0.3, -0.8), 1),
    "waving": ((0.15, 0.5, 0.4), (0, 0.6, -0.8), 1),
    "at a high shelf": ((0.6, 0, 0.6), (0.4, 0.7, -0.4), 1),
    "overhead": ((0.1, 0.1, 0.9), (0.5, 0.85, 0), 1),
    "behind the head": ((-0.15, -0.25, 0.4), (0.6, 0.7, 0.4), 1),
}
EVERYDAY_WEIGHT = 0.16

# Under this many metres an error counts by its square, and above it by its size, as scores do.
SMALL_ERROR = 0.01


@dataclass(frozen=True)
class Arms:
    """Samples of a left arm, in its chest's frame."""

    wrist: np.ndarray  # from the upper arm's joint, in arm lengths (N, 3)
    hand: np.ndarray  # rotation matrices (N, 3, 3)
    elbow: np.ndarray  # from the line between that joint and the wrist, in metres (N, 3)


def dot(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return np.sum(first * second, axis=-1, keepdims=True)


def length(vectors: np.ndarray) -> np.ndarray:
    return np.sqrt(dot(vectors, vectors))


def across(vectors: np.ndarray, line: np.ndarray) -> np.ndarray:
    return vectors - line * dot(vectors, line) / dot(line, line)


def swivel(bend: np.ndarray, axis: np.ndarray, tangent: np.ndarray) -> np.ndarray:
    return ((1 - tangent**2) * bend + 2 * tangent * np.cross(axis, bend)) / (1 + tangent**2)


def bend_for_position(weights: np.ndarray, wrist: np.ndarray) -> np.ndarray:
    """Where the elbow points (N, 3), if the hand's rotation is unknown."""
    axis, fold = wrist / length(wrist), 1 - dot(wrist, wrist)
    middle = axis + HOME
    bend = (0, 0, -1) + middle * 2 * middle[:, 2:] / dot(middle, middle)
    x, y, z = np.hsplit(axis, 3)
    terms = np.hstack([np.ones_like(x), x, y, x * y, y * z, fold * z * (1 - x)])
    return swivel(bend, axis, terms @ weights[:POSITION_TERMS, None])


def bend_for_hand(weights: np.ndarray, wrist: np.ndarray, hand: np.ndarray) -> np.ndarray:
    """Where the elbow points (N, 3)."""
    axis, bend = wrist / length(wrist), bend_for_position(weights, wrist)
    forearm = wrist - bend * np.sqrt(np.maximum(1 - dot(wrist, wrist), 0))
    thumb, palm, aside = hand[:, :, 0], -hand[:, :, 2], np.cross(axis, bend)
    terms = [dot(edge, aside) * dot(edge, forearm) for edge in (thumb, palm)]
    terms += [dot(thumb, aside), dot(palm, aside) * (1 + axis[:, 2:])]
    return swivel(bend, axis, np.hstack(terms) @ weights[POSITION_TERMS:, None])


def left_arms(recording: real_arms.Recording) -> Arms:
    """Every fourth frame of each arm, with the right one mirrored."""
    truth = recording.truth[::4]
    to_chest = Rotation.from_quat(truth.bone("upper_chest")[:, 3:]).inv()
    samples = []
    for side in recording.sides:
        mirror = np.diag([1, 1 if side == "left" else -1, 1])
        root, elbow, wrist = (
            to_chest.apply(truth.bone(f"{side}_{bone}")[:, :3]) @ mirror
            for bone in ("upper_arm", "lower_arm", "hand")
        )
        hand = (to_chest * Rotation.from_quat(truth.bone(f"{side}_hand")[:, 3:])).as_matrix()
        reach = (wrist - root) / (length(elbow - root) + length(wrist - elbow))
        samples.append((reach, mirror @ hand @ mirror, across(elbow - root, reach)))
    return Arms(*map(np.concatenate, zip(*samples, strict=True)))


def misses(weights: np.ndarray, arms: Arms) -> np.ndarray:
    """From the real elbows to the rule's (2, N, 3): by position alone, and with the hand."""
    bends = bend_for_position(weights, arms.wrist), bend_for_hand(weights, arms.wrist, arms.hand)
    return np.array(bends) * length(arms.elbow) - arms.elbow


def everyday_misses(weights: np.ndarray) -> np.ndarray:
    wrists, wanted, counts = map(np.array, zip(*EVERYDAY.values(), strict=True))
    wanted = across(wanted, wrists)
    miss = bend_for_position(weights, wrists) - wanted / length(wanted)
    return miss * np.sqrt(EVERYDAY_WEIGHT * counts[:, None])


def fit(takes: list[tuple[real_arms.Recording, Arms]]) -> np.ndarray:
    """The position terms serve with and without the hand's, so both errors are minimised."""

    def residuals(weights: np.ndarray) -> np.ndarray:
        parts = [everyday_misses(weights)]
        for recording, arms in takes:
            miss = misses(weights, arms)
            share = (TRACKED_ARM_WEIGHT if len(recording.sides) == 1 else 1) / len(arms.wrist)
            parts.append(miss * np.sqrt(share / np.hypot(length(miss), SMALL_ERROR)))
        return np.concatenate([part.ravel() for part in parts])

    return least_squares(residuals, np.zeros(POSITION_TERMS + HAND_TERMS), ftol=1e-7).x


def validate(takes: list[tuple[real_arms.Recording, Arms]], weights: np.ndarray) -> None:
    """Prints mean errors, with each subject in the fit and left out of it."""
    print(f"{'error in cm':16}{'position alone':>22}{'with the hand':>22}")
    print(f"{'':16}" + f"{'fitted':>12}{'left out':>10}" * 2)
    clips = []
    for subject in dict.fromkeys(recording.subject for recording, _ in takes):
        without = fit([take for take in takes if take[0].subject != subject])
        errors = [
            100
            * np.hstack([length(misses(each, arms)).mean(axis=1) for each in (weights, without)])
            for recording, arms in takes
            if recording.subject == subject
        ]
        print_row(subject, errors)
        clips += errors if subject.startswith("CMU") else []
    print_row("all CMU clips", clips)


def print_row(name: str, errors: list[np.ndarray]) -> None:
    cells = (f"{fitted:12.1f}{left_out:10.1f}" for fitted, left_out in np.mean(errors, axis=0))
    print(f"{name:16}" + "".join(cells))


def header(weights: np.ndarray) -> str:
    position, hand = (
        ", ".join(f"{weight:.3f}f" for weight in part)
        for part in np.split(weights, [POSITION_TERMS])
    )
    return (
        "// Written by tools/fit_elbow.py, which credits the data. elbow.c has the terms.\n"
        "#ifndef RW_IK_ELBOW_FIT_H\n#define RW_IK_ELBOW_FIT_H\n\n"
        f"static const float position_weights[] = {{{position}}};\n"
        f"static const float hand_weights[] = {{{hand}}};\n\n#endif\n"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    real_arms.add_arguments(parser)
    parser.add_argument("--output", type=Path, default=HEADER, help="the header to write")
    options = parser.parse_args()
    takes = [(each, left_arms(each)) for each in real_arms.read_all(options.arm, options.mocap)]
    weights = fit(takes)
    validate(takes, weights)
    options.output.write_text(header(weights))
    print(f"Wrote {len(weights)} weights to {options.output}.")


if __name__ == "__main__":
    main()
