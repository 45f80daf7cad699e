"""A scripted person, who makes demonstrations as someone in a headset would."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from rollwalk import rotations
from rollwalk.replicant import WheelchairReplicant
from rollwalk.tasks.arena import Play
from rollwalk.tasks.built_in import Fetch, Navigate, habits
from rollwalk.tasks.environment import Env, unwrapped
from rollwalk.tasks.game import Info
from rollwalk.tasks.observing import BODY_SIZE
from rollwalk.tasks.teleoperation import TaskSession
from rollwalk.teleop import Hand, Tracked

FRAME_RATE = 90

# What it moves: the sticks' speed and turn, the head's yaw and pitch, and the right wrist.
_FORWARD, _TURN, _YAW, _PITCH, _WRIST = 0, 1, 2, 3, slice(4, 7)
# Of each, in m/s, rad/s, radians and metres: the standard deviation of its wandering, and the most
# that it changes in a second.
_WANDERING = np.array([0.08, 0.25, 0.03, 0.03, 0.012, 0.012, 0.012])
_QUICKEST = np.array([5.0, 12.0, 2.0, 2.0, 0.8, 0.8, 0.8])
# Seconds: for which a wandering lasts, and of each of the two lags that round a movement off.
_WANDERING_TIME = 0.4
_LAG = 0.035

# Any further round, and a walker's feet would follow its head.
_WIDEST_GLANCE = 0.45
_NECK_TO_EYES = (0.088, 0.0, 0.074)


class ScriptedOperator:
    """Plays Navigate or Fetch with two controllers and their sticks, at 90 frames a second.

    It decides afresh after each of the environment's steps, from the state alone. Its head and
    hands then move smoothly, with a wandering that the episode's seed fixes.

    Args:
        env: An `Env` that has just been reset.

    Attributes:
        session: What its frames are for.
    """

    def __init__(self, env: gymnasium.Env[Any, Any]) -> None:
        self._env = env = unwrapped(env)
        check_playable(env)
        self.session = TaskSession(env, "stick")
        body, arena = env.replicant, env._game.arena
        self._build = habits.CHAIR if isinstance(body, WheelchairReplicant) else habits.WALKER
        self._random = np.random.default_rng(
            [int(arena.seeds[0]), arena.options.split == "test", 1]
        )
        # With the head here as it is centred, the play area is the replicant's own frame.
        eyes = self.session.operator.view.eyes[:3] - body.position
        self._neck = eyes @ rotations.to_matrix(body.rotation) - _NECK_TO_EYES
        self._wandering = np.zeros(len(_WANDERING))

    def play(self) -> Info:
        """Give the session every frame. Returns the last info."""
        self.session.run(self.frames())
        assert self.session.info is not None
        return self.session.info

    def frames(self) -> Iterator[Tracked]:
        """Until the episode is over. Give each to the session before asking for the next."""
        arena, operator = self._env._game.arena, self.session.operator
        sticks = operator.stick_speed, operator.turn_speed, operator.dead_zone
        share, most = -math.expm1(-1 / (FRAME_RATE * _LAG)), _QUICKEST / FRAME_RATE
        eager = shown = np.array([0, 0, 0, 0, *self._build.resting])
        decided, grips = -1, False
        for frame in itertools.count():
            yield self._frame(frame / FRAME_RATE, shown.tolist(), grips, *sticks)
            if self.session.info is not None:
                return
            if (turn := int(arena._episodes["steps"][0]) // arena.period) != decided:
                decided, (wanted, grips) = turn, self._decide(arena.period * arena.dt)
            eager = eager + np.minimum(np.maximum(share * (wanted - eager), -most), most)
            shown = shown + share * (eager - shown)

    def _decide(self, seconds: float) -> tuple[NDArray[np.float64], bool]:
        habit = habits.fetch if isinstance(self._env.task, Fetch) else habits.navigate
        intent = habit(self._build, self._senses())
        x, y, z = intent.sight[0] - self._neck
        yaw = min(max(math.atan2(y, x), -_WIDEST_GLANCE), _WIDEST_GLANCE)
        pitch = math.atan2(-z, math.hypot(x, y))
        wanted = np.array([intent.forward[0], intent.turn[0], yaw, pitch, *intent.wrist[0]])
        kept = math.exp(-seconds / _WANDERING_TIME)
        fresh = self._random.normal(0, _WANDERING * math.sqrt(1 - kept**2))
        self._wandering = kept * self._wandering + fresh
        wandering = self._wandering.copy()
        # A thumb that is doing nothing rests.
        wandering[:_YAW] *= min(abs(wanted[_FORWARD]) / 0.3 + abs(wanted[_TURN]), 1)
        return wanted + wandering, bool(intent.grips[0])

    def _senses(self) -> dict[str, NDArray[Any]]:
        """Its own, so that it plays alike whatever the environment observes."""
        arena = self._env._game.arena
        parts: dict[str, Any] = {
            "body": np.zeros((1, 1, BODY_SIZE), np.float32),
            "ranges": np.zeros((1, 1, habits.RAYS), np.float32),
        }
        arena._play(Play.sense, None, ray_count=habits.RAYS, ray_range=habits.RAY_RANGE, **parts)
        parts.update(self._env.task.observe(arena))  # type: ignore[arg-type]
        return {name: part[:, 0] for name, part in parts.items()}

    def _frame(
        self,
        time: float,
        shown: list[float],
        grips: bool,
        speed: float,
        turn_speed: float,
        dead_zone: float,
    ) -> Tracked:
        gaze = _gaze(shown[_YAW], shown[_PITCH])
        # A walker's stick goes where the head looks, so the thumb makes up for a glance.
        aside = 0.0 if self._build is habits.CHAIR else shown[_YAW]
        push = _pushed(shown[_FORWARD] / speed, dead_zone)
        x, y, z = self._build.resting
        return Tracked(
            time,
            (*(self._neck + _eyes_from_neck(shown[_YAW], shown[_PITCH])), *gaze),
            Hand((x, -y, z), stick=(push * math.sin(aside), push * math.cos(aside))),
            Hand(
                shown[_WRIST],
                trigger=float(grips),
                stick=(-_pushed(shown[_TURN] / turn_speed, dead_zone), 0.0),
            ),
        )


def check_playable(env: Env) -> None:
    """Refuses a task, or actions, that it has no habit for."""
    options = env._game.options
    if not isinstance(env.task, Navigate | Fetch):
        raise ValueError(
            f"the scripted operator plays Navigate and Fetch, not {type(env.task).__name__}; "
            "use the policy 'expert'"
        )
    if options.actions == "discrete":
        raise ValueError("the scripted operator has no skills; it needs actions='control'")
    if isinstance(env.task, Fetch) and options.hands not in ("right", "both"):
        raise ValueError(
            f"the scripted operator fetches with its right hand, but hands={options.hands!r}"
        )


def _gaze(yaw: float, pitch: float) -> tuple[float, float, float, float]:
    round_, down = (
        (math.sin(yaw / 2), math.cos(yaw / 2)),
        (math.sin(pitch / 2), math.cos(pitch / 2)),
    )
    return -round_[0] * down[0], round_[1] * down[0], round_[0] * down[1], round_[1] * down[1]


def _eyes_from_neck(yaw: float, pitch: float) -> tuple[float, float, float]:
    ahead, _, up = _NECK_TO_EYES
    out = ahead * math.cos(pitch) + up * math.sin(pitch)
    return out * math.cos(yaw), out * math.sin(yaw), up * math.cos(pitch) - ahead * math.sin(pitch)


def _pushed(share: float, dead_zone: float) -> float:
    """How far a stick goes for a share of its speed."""
    return math.copysign(dead_zone + (1 - dead_zone) * min(abs(share), 1), share) if share else 0.0
