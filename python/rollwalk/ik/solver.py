"""A whole body from a few targets, with no memory."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from rollwalk import _checks, _core
from rollwalk._types import Floats, Vector
from rollwalk.ik import _arrays
from rollwalk.ik.options import Options
from rollwalk.ik.pose import Pose, count_bones
from rollwalk.ik.skeleton import Skeleton

Cast: TypeAlias = Callable[[Floats, float, float], float | tuple[float, Vector] | None]

# Both are in the core's order.
_TARGETS = (
    *("head", "hips", "chest"),
    *(f"{side}_{end}" for end in ("hand", "foot", "elbow", "knee") for side in ("left", "right")),
)
_PARTS = ("trunk", "left_arm", "right_arm", "left_leg", "right_leg")

_DEFAULTS = Options()


def _checked_cast(cast: Cast) -> Callable[[Vector, float, float], tuple[Vector, Vector] | None]:
    def checked(start: Vector, depth: float, radius: float) -> tuple[Vector, Vector] | None:
        hit: Any = cast(np.array(start), depth, radius)
        if hit is None:
            return None
        height, normal = hit if isinstance(hit, tuple) and len(hit) == 2 else (hit, (0, 0, 1))
        height = _arrays.numbers(height, "the ground's height")
        if height.ndim != 0 or not abs(height) < 1e12:
            raise ValueError(f"ground must give a height, (height, normal) or None, not {hit!r}")
        normal = _core.vector(normal, "the ground's normal")
        if not normal[2] > 0:
            raise ValueError(f"the ground's normal must point up, not {normal.tolist()}")
        return (start[0], start[1], float(height)), tuple(normal / np.linalg.norm(normal))

    return checked


def _read_weights(weights: object, targets: Mapping[str, Floats]) -> dict[str, Floats]:
    if weights is None:
        return {}
    if not isinstance(weights, Mapping):
        raise TypeError(f"weights must map targets' names to weights, not {weights!r:.120}")
    for name in weights:
        _checks.choice(name, "a weight's name", _TARGETS)
        if name not in targets:
            raise ValueError(f"{name} has a weight, but no target")
    return {name: _arrays.numbers(value, f"{name}'s weight") for name, value in weights.items()}


def _check_options(options: Options, skeleton: Skeleton, targets: Mapping[str, Floats]) -> None:
    if not isinstance(options, Options):
        raise TypeError(f"options must be an ik.Options, not {options!r:.120}")
    for parent in (options.left_hand_parent, options.right_hand_parent):
        if parent is not None:
            _checks.choice(parent.bone, "a hand parent's bone", skeleton.bones)
    for side, straddles in (("left", options.left_straddle), ("right", options.right_straddle)):
        if straddles and f"{side}_knee" not in targets:
            raise ValueError(f"{side}_straddle needs a {side}_knee target")


def _read_parts(only: str | Iterable[str] | None, start: Pose | None, skeleton: Skeleton) -> int:
    if (only is None) != (start is None):
        raise ValueError("only and start go together: the parts to solve, and a pose for the rest")
    if only is None:
        return 0
    if not isinstance(start, Pose):
        raise TypeError(f"start must be an ik.Pose, not {start!r:.120}")
    if start.skeleton != skeleton:
        raise ValueError(f"start must be a pose of {skeleton}, not of {start.skeleton}")
    names = only if isinstance(only, Iterable) and not isinstance(only, str) else [only]
    return sum({1 << _checks.choice(name, "a part in only", _PARTS) for name in names})


def solve(
    skeleton: Skeleton,
    head: ArrayLike | None = None,
    left_hand: ArrayLike | None = None,
    right_hand: ArrayLike | None = None,
    *,
    hips: ArrayLike | None = None,
    chest: ArrayLike | None = None,
    left_foot: ArrayLike | None = None,
    right_foot: ArrayLike | None = None,
    left_elbow: ArrayLike | None = None,
    right_elbow: ArrayLike | None = None,
    left_knee: ArrayLike | None = None,
    right_knee: ArrayLike | None = None,
    weights: Mapping[str, ArrayLike] | None = None,
    options: Options | None = None,
    ground: float | Cast = 0.0,
    scale: float = 1.0,
    only: str | Iterable[str] | None = None,
    start: Pose | None = None,
) -> Pose:
    """Pose a skeleton to meet its targets. The same arguments always give the same pose.

    A target is a joint's pose (..., 7), or its position (..., 3) if the solver is to choose the
    rotation. Positions are in metres with +Z up, and rotations are away from the T-pose. Batch
    shapes broadcast. Every target may be left out.

    Args:
        skeleton: The body's proportions.
        head: The joint at the top of the neck. Without it, the trunk rests on the hips.
        left_hand: The wrist. Without it, the arm hangs.
        right_hand: Likewise.
        hips: Without them, they are estimated from the head and the ground.
        chest: Guides the spine between hips and head.
        left_foot: The ankle. Without it, the foot stands on the ground under the trunk.
        right_foot: Likewise.
        left_elbow: What the elbow points at. Its rotation is not used.
        right_elbow: Likewise.
        left_knee: What the knee points at. Its rotation is not used.
        right_knee: Likewise.
        weights: By a target's name, one number or one for each pose. 0 is the same as leaving
            the target out, and the default is 1.
        options: How the solver behaves.
        ground: The floor's height, or `ground(start, depth, radius)`. That drops a sphere from
            `start` (3,) by at most `depth`, and gives the height of the surface that it meets,
            `(height, normal)`, or None. Only estimated hips and feet use it.
        scale: Multiplies the skeleton, and the lengths in `options`. The pose has the scaled
            skeleton.
        only: Solves just these, of "trunk", "left_arm", "right_arm", "left_leg" and "right_leg".
        start: The pose that a partial solve takes the other parts from.
    """
    bones = count_bones(skeleton)
    hands, feet = (left_hand, right_hand), (left_foot, right_foot)
    given = (head, hips, chest, *hands, *feet, left_elbow, right_elbow, left_knee, right_knee)
    targets = {
        name: _arrays.floats(target, name, (7,), (3,))
        for name, target in zip(_TARGETS, given, strict=True)
        if target is not None
    }
    blends = _read_weights(weights, targets)
    options = _DEFAULTS if options is None else options
    _check_options(options, skeleton, targets)
    scaled = skeleton.scaled(scale)
    parts = _read_parts(only, start, scaled)
    batch = _arrays.common_batch(
        {name: target.shape[:-1] for name, target in targets.items()}
        | {f"{name}'s weight": weight.shape for name, weight in blends.items()}
        | ({} if start is None else {"start": start.shape})
    )
    tracks = tuple(
        (
            _TARGETS.index(name),
            _arrays.rows(target, batch, target.shape[-1:]),
            _arrays.rows(blends[name], batch, ()) if name in blends else None,
        )
        for name, target in targets.items()
    )
    partial = None
    if start is not None:
        positions = _arrays.rows(start.positions, batch, (bones, 3))
        partial = parts, positions, _arrays.rows(start.rotations, batch, (bones, 4))
    solved = _core.ik_solve(
        skeleton,
        scale,
        vars(options)["_packed"],
        math.prod(batch),
        tracks,
        _checked_cast(ground) if callable(ground) else ground,
        partial,
    )
    return Pose(scaled, *(array.reshape(batch + array.shape[1:]) for array in solved))
