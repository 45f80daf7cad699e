"""The benchmark room as plain numbers, so that each simulator builds the same one."""

import math
from dataclasses import dataclass

import numpy as np

DT = 0.01
SPEED, TURN_RATE = 0.8, 0.5
START = (0.0, -SPEED / TURN_RATE, 0.0)  # so that the chair circles the origin
EYE, LOOK_AT, FOV = (3.6, -3.6, 2.2), (0.0, 0.0, 0.3), 0.95

Triple = tuple[float, float, float]


@dataclass(frozen=True)
class Block:
    """A box. One with no mass is static."""

    size: Triple
    position: Triple
    color: Triple
    mass: float = 0.0


def _on_circle(radius: float, turns: float, size: Triple, color: Triple, mass: float) -> Block:
    angle = 2 * math.pi * turns
    return Block(
        size, (radius * math.cos(angle), radius * math.sin(angle), size[2] / 2), color, mass
    )


def blocks() -> list[Block]:
    """A floor, four walls, 15 pieces of furniture and 20 loose boxes."""
    random = np.random.default_rng(0)

    def triple(low: float, high: float) -> Triple:
        x, y, z = random.uniform(low, high, 3).tolist()
        return x, y, z

    wall = (0.85, 0.83, 0.78)
    found = [Block((8.2, 8.2, 0.2), (0, 0, -0.1), (0.6, 0.45, 0.3))]
    for side in (-4.05, 4.05):
        found.append(Block((0.1, 8.2, 2.5), (side, 0, 1.25), wall))
        found.append(Block((8.2, 0.1, 2.5), (0, side, 1.25), wall))
    found += [_on_circle(3.4, i / 15, triple(0.4, 0.9), triple(0.2, 0.8), 0) for i in range(15)]
    # Two boxes stand in the chair's way, and the rest on either side of its path.
    radii = [1.6] * 2 + [0.75] * 6 + [2.6] * 12
    turns = [0.0, 0.4, *np.arange(6) / 6, *np.arange(12) / 12]
    for radius, turn in zip(radii, turns, strict=True):
        found.append(_on_circle(radius, turn, triple(0.15, 0.3), triple(0.2, 1.0), 1.0))
    return found


def hand_targets(steps: int) -> list[tuple[Triple, Triple]]:
    """Both wrists at each step, in the chair's frame. Each draws a circle every two seconds."""
    angles = math.pi * DT * np.arange(steps)
    return [
        ((0.35 + x, 0.25, 0.95 + z), (0.35 - x, -0.25, 0.95 - z))
        for x, z in zip(
            (0.1 * np.cos(angles)).tolist(), (0.1 * np.sin(angles)).tolist(), strict=True
        )
    ]
