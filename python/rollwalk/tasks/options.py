"""How an environment presents a task."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, TypeAlias

from rollwalk import _checks, _core
from rollwalk.camera import Camera
from rollwalk.lighting import Randomization

Policy: TypeAlias = Callable[[Any], Any]

HANDS = ("none", "left", "right", "both")
MOST_SCENES = 2**32
_MOST_RAYS: int = _core.task_sizes()["most_rays"]
_CHOICES = {
    "actions": ("control", "discrete"),
    "base": ("velocity", "torque"),
    "hands": HANDS,
    "hand_targets": ("absolute", "delta"),
    "sight": ("all", "seen"),
    "split": ("train", "test"),
}


@dataclasses.dataclass(frozen=True)
class Options:
    """The keywords that every environment takes. A task's `defaults` replace those here.

    Attributes:
        observation: "state", "rays", "images", "text", or a list of the parts of a Dict.
        actions: "control" is a view of the control record, from -1 to 1. "discrete" is skills.
        base: Whether a chair's view has its "velocity" or its wheels' "torque".
        hands: Those that the view drives: "none", "left", "right" or "both".
        hand_targets: Whether a wrist's position is "absolute", or a "delta" from its last target.
        rotations: Whether the view has each hand's rotation, in six numbers.
        head: Whether the view has the head's yaw and pitch.
        rate: Steps a second: by default 10. A skill lasts for at least one: by default 0.5 s.
        max_seconds: Of simulated time, after which an episode is truncated.
        sight: With "seen", an agent knows of a thing only where it last saw it.
        rays: How many range rays go round the base.
        ray_range: In metres.
        image_size: (width, height) of the head's camera.
        split: "train" or "test". No scene or episode is in both.
        scenes: How many are prepared and kept. Seed s plays in scene s % scenes. With None, each
            seed has its own, and none is kept.
        partners: For each agent that the environment is to drive, "scripted" or a policy.
        image_textures: Whether the head's camera draws them.
        random_colors: From 0 to 1, as `Randomization.colors`. Each episode's seed gives its look.
        random_lighting: Likewise, as `Randomization.lighting`.
    """

    observation: str | Sequence[str] = "state"
    actions: Literal["control", "discrete"] = "control"
    base: Literal["velocity", "torque"] = "velocity"
    hands: Literal["none", "left", "right", "both"] = "both"
    hand_targets: Literal["absolute", "delta"] = "absolute"
    rotations: bool = False
    head: bool = False
    rate: float | None = None
    max_seconds: float = 60.0
    sight: Literal["all", "seen"] = "all"
    rays: int = 32
    ray_range: float = 3.0
    image_size: tuple[int, int] = (64, 64)
    split: Literal["train", "test"] = "train"
    scenes: int | None = 100
    partners: Mapping[str, Literal["scripted"] | Policy] = dataclasses.field(default_factory=dict)
    image_textures: bool = True
    random_colors: float = 0.0
    random_lighting: float = 0.0

    def __post_init__(self) -> None:
        for name, choices in _CHOICES.items():
            _checks.choice(getattr(self, name), name, choices)
        for name in ("rotations", "head", "image_textures"):
            _checks.flag(getattr(self, name), name)
        for name in ("random_colors", "random_lighting"):
            _checks.number(getattr(self, name), name, 0, 1)
        _checks.positive(self.max_seconds, "max_seconds", 1e5)
        _checks.positive(self.ray_range, "ray_range", 1000)
        if self.rate is not None:
            _checks.positive(self.rate, "rate", 1e4)
        _checks.count(self.rays, "rays", 1, _MOST_RAYS)
        if self.scenes is not None:
            _checks.count(self.scenes, "scenes", 1, MOST_SCENES)
        object.__setattr__(self, "image_size", _checks.image_size(self.image_size))
        if not isinstance(self.partners, Mapping):
            raise TypeError(f"partners must be a dict by agents' names, not {self.partners!r}")
        for name, partner in self.partners.items():
            if not callable(partner):
                _checks.choice(partner, f"partners[{name!r}], if it is not a policy,", ["scripted"])

    def set_up(self, camera: Camera) -> None:
        """Gives an agent's camera these options. The seed of its look is left to each episode."""
        if not isinstance(camera, Camera):
            raise TypeError(f"camera must be a Camera, not {camera!r}")
        camera.size = self.image_size
        if not self.image_textures:
            camera.textures = False
        if self.random_colors or self.random_lighting:
            camera.randomization = Randomization(0, self.random_colors, self.random_lighting)

    def period(self, dt: float) -> int:
        """How many of a world's steps make one of the environment's."""
        dt = _checks.positive(dt, "dt")
        if self.rate is None:
            return max(round((0.5 if self.actions == "discrete" else 0.1) / dt), 1)
        steps = 1 / (self.rate * dt)
        if round(steps) < 1 or not math.isclose(steps, round(steps), rel_tol=1e-6):
            raise ValueError(
                f"rate must divide the world's {1 / dt:g} steps a second, and {self.rate} does not"
            )
        return round(steps)


NAMES = tuple(field.name for field in dataclasses.fields(Options))


def step_limit(value: object, name: str) -> int | None:
    """Returns a number of steps, or None for no limit."""
    return None if value is None else _checks.count(value, name, 1, 2**63)
