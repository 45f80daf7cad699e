"""The actions of the head, and clips."""

from __future__ import annotations

import math

from rollwalk import _checks
from rollwalk._files import FilePath
from rollwalk.actions.handle import Action
from rollwalk.actions.starter import KINDS, Axis, Starter, Target, axis_number
from rollwalk.clips import Clip
from rollwalk.clips.clip import find_clip


class Gesturing(Starter):
    """The head turns as far as the neck allows, ignores collisions, and stays as it is left."""

    __slots__ = ()

    def look_at(self, target: Target, *, duration: float = 0.1) -> Action:
        """Aim the eyes at a position (3,), a body's middle or a face, in `duration` seconds."""
        return self._start("look_at", target=self._target(target), duration=duration)

    def rotate_head(self, axis: Axis, angle: float, *, duration: float = 0.1) -> Action:
        """Turn the head by `angle` radians, in `duration` seconds.

        `axis` is "yaw", "pitch" or "roll", and a positive angle is then left, down or right.
        """
        return self._start("rotate_head", axis=axis_number(axis), angle=angle, duration=duration)

    def reset_head(self, *, duration: float = 0.1) -> Action:
        """Face forward again, in `duration` seconds."""
        return self._start("reset_head", duration=duration)

    def animate(
        self,
        animation: Clip | FilePath,
        *,
        loop: bool | None = None,
        speed: float = 1.0,
        blend: float = 0.25,
        upper_body: bool = False,
        duration: float | None = None,
    ) -> Action:
        """Play a clip, from where the replicant stands and the way that it faces.

        A hand that holds something goes on carrying it.

        Args:
            animation: A `Clip`, one of `Clip.BUILTINS`, or the path of a BVH file.
            loop: Whether it repeats until something ends it. By default, the clip decides.
            speed: 2 plays it twice as fast.
            blend: Seconds to ease in from rest, and out again.
            upper_body: Leaves the hips, legs and base to go on as they were. A rider's always do.
            duration: The most seconds that it plays for.
        """
        upper_body = _checks.flag(upper_body, "upper_body")
        clip = animation if isinstance(animation, Clip) else find_clip(animation)
        clip = clip if loop is None else clip.looped(loop)
        entries = {
            "speed": speed,
            "blend": blend,
            "upper_body": upper_body,
            "duration": math.inf if duration is None else duration,
        }
        # Bad numbers are refused before the world is given the clip.
        self._core.define_action(KINDS.index("animate"), entries)
        return self._start("animate", clip=self._world.add_clip(clip), **entries)
