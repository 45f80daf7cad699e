"""The action spaces, and the names of their entries."""

from __future__ import annotations

import reprlib
from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from rollwalk.replicant import BaseReplicant, WheelchairReplicant
from rollwalk.tasks.options import Options

# In the order of csrc/tasks/skills.h.
_DIRECTIONS = (
    *("ahead", "ahead_left", "left", "behind_left"),
    *("behind", "behind_right", "right", "ahead_right"),
)
_SKILLS = (
    *("wait", "forward", "back", "turn_left", "turn_right"),
    *(f"{kind}_{direction}" for kind in ("hop", "go") for direction in _DIRECTIONS),
    "drop",
)
_VERBS = ("go_to", "pick_up", "put")


def action_names(options: Options, agent: BaseReplicant, things: Sequence[str]) -> tuple[str, ...]:
    """Of each skill, or of each number of a view."""
    if options.actions == "discrete":
        return (*_SKILLS, *(f"{verb} {thing}" for thing in things for verb in _VERBS))
    if not isinstance(agent, WheelchairReplicant):
        names = ["forward", "left", "turn"]
    elif options.base == "torque":
        names = ["left_torque", "right_torque", "brake"]
    else:
        names = ["forward", "turn"]
    names += ["head_yaw", "head_pitch"] if options.head else []
    axes = [f"{axis}_axis_{part}" for axis in "xy" for part in "xyz"] if options.rotations else []
    for side in ("left", "right"):
        if options.hands in (side, "both"):
            names += [f"{side}_hand_{entry}" for entry in ("x", "y", "z", *axes, "grip")]
    return tuple(names)


def action_space(options: Options, names: Sequence[str]) -> spaces.Space[Any]:
    """For one agent."""
    if options.actions == "discrete":
        return spaces.Discrete(len(names))
    return spaces.Box(-1.0, 1.0, (len(names),), np.float32)


def size_of(space: spaces.Space[Any]) -> int:
    """How many numbers one of its actions is. A skill is one."""
    return space.shape[0] if space.shape else 1


def checked(
    actions: object, space: spaces.Space[Any], leading: tuple[int, ...], name: str
) -> NDArray[Any]:
    """Refuses the wrong shape or type. The core checks the values."""
    shape, is_discrete = (*leading, *(space.shape or ())), isinstance(space, spaces.Discrete)
    try:
        array = np.asarray(actions)
    except ValueError:
        raise ValueError(f"{name} must have shape {shape}, not {reprlib.repr(actions)}") from None
    if array.dtype.kind not in ("iu" if is_discrete else "iuf"):
        kind = "whole numbers" if is_discrete else "numbers"
        raise TypeError(f"{name} must hold {kind}, not {reprlib.repr(actions)}")
    if array.shape != shape:
        raise ValueError(f"{name} must have shape {shape}, not {array.shape}")
    return array
