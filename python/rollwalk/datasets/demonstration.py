"""One recording as a learner sees it: observations and actions, in step with each other."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rollwalk.datasets.views import View
from rollwalk.demos import Recording
from rollwalk.world import World

Arrays = dict[str, NDArray[Any]]

BODY_NAMES = (
    *("forward_velocity", "left_velocity", "turn_velocity", "head_yaw", "head_pitch"),
    *(
        f"{side}_hand_{entry}"
        for side in ("left", "right")
        for entry in (
            *"xyz",
            *(f"{axis}_axis_{part}" for axis in "xy" for part in "xyz"),
            *("closed", "holds"),
        )
    ),
    *("body_collided", "left_arm_collided", "right_arm_collided", "skill_running", "skill_failed"),
)


@dataclass(eq=False)
class Demonstration:
    """Its length is its count of actions. It has one frame more: before each, and after the last.

    Attributes:
        about: What an export tells of it, as JSON can hold.
        steps: The world's step at each frame.
        observations: Each part that is not an image (frames, ...).
        poses: Of the agents' bases and then of the task's things (frames, 7 × their count).
        rate: Actions a second; for skills, the most.
        replicant: The id of the one that it is about.
        live: Gives each frame's world by simulating, where the stored poses would miss something.
    """

    about: dict[str, Any]
    steps: NDArray[np.int64]
    observations: Arrays
    poses: NDArray[np.float32]
    actions: NDArray[Any]
    action_names: tuple[str, ...]
    rewards: NDArray[np.float64]
    takeover: NDArray[np.bool_]
    dt: float
    rate: Fraction
    replicant: int
    views: tuple[View, ...]
    live: Callable[[Recording], Iterator[World]] | None = None

    def __len__(self) -> int:
        return len(self.actions)

    def layout(self) -> dict[str, Any]:
        """All that must be the same for two to be in one dataset."""
        return {
            "rate": str(self.rate),
            "actions": list(self.action_names),
            "skills": self.actions.ndim == 1,
            "observations": {name: part.shape[1:] for name, part in self.observations.items()},
            "images": {key: view.size for view in self.views for key in view.keys},
            "poses": self.poses.shape[1],
        }

    def images(self, recording: Recording, start: int, stop: int) -> Iterator[Arrays]:
        """Renders the frames from `start` up to `stop`, one at a time."""
        for world in self._worlds(recording, start, stop) if self.views else ():
            replicant, images = world.get(self.replicant), Arrays()
            for view in self.views:
                frame = view.camera_on(replicant).render()  # type: ignore[arg-type]
                images |= {key: getattr(frame, kind) for key, kind in view.keys.items()}
            yield images

    def _worlds(self, recording: Recording, start: int, stop: int) -> Iterator[World]:
        if self.live is None:
            return posed(recording, self.steps[start:stop])
        frames = zip(range(stop), self.live(recording), strict=False)
        return (world for frame, world in frames if frame >= start)


def posed(recording: Recording, steps: NDArray[np.int64]) -> Iterator[World]:
    """One world, at each of these steps in turn. They may repeat, but never go back."""
    worlds, reached = recording.play(int(steps[0]), int(steps[-1])), int(steps[0]) - 1
    for step in steps.tolist():
        for _ in range(step - reached):
            world = next(worlds)
        reached = step
        yield world


def building_of(world: World) -> str:
    """A short name that is the same wherever the static bodies are, to the centimetre."""
    bounds = [body.bounds for body in world.bodies if body.motion == "static"]
    return hashlib.sha256(np.round(np.array(bounds) * 100).astype("<i8").tobytes()).hexdigest()[:12]
