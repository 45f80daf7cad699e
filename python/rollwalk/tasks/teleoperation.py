"""A person plays a task's episode: tracked frames go in, and the environment's actions come out."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, Literal, TypeAlias

import gymnasium
import numpy as np
from numpy.typing import NDArray

from rollwalk import _checks, _core
from rollwalk.enums import Arm, Limb, LimbMode
from rollwalk.replicant import WheelchairReplicant
from rollwalk.tasks.environment import Env, unwrapped
from rollwalk.tasks.game import Info
from rollwalk.tasks.options import Policy
from rollwalk.tasks.player import Player
from rollwalk.teleop import Session, Tracked
from rollwalk.teleop.wishing import WishingOperator
from rollwalk.world import World

Locomotion: TypeAlias = Literal["armswing", "stick", "pushrim"]

# A hand is coupled to its rim so stiffly that a torque which is held for longer makes it chatter.
RIM_RATE = 50.0
# What 1 stands for in a walker's action.
_TOP_VELOCITY = np.array(_core.task_sizes()["top_velocity"])
# Seconds that the hands take to go from where a policy had them to the person's.
_HANDOVER = 0.5
_HANDS = {Arm.left: Limb.left_hand, Arm.right: Limb.right_hand}


class TaskSession(Session):
    """One episode of an environment that has just been reset, played by a person.

    Each frame goes to an operator, whose view moves at once. As each of the environment's steps
    begins, what the operator asks for becomes an action, and the body obeys that alone. So the
    actions play the episode again. It needs no headset, and reads no clock.

    Args:
        env: An `Env`, whose actions are "control". Of its wrappers, only `RecordEpisodes` applies.
        locomotion: As for `teleop.Operator`. By default "stick"; or "pushrim", if the environment
            has `base="torque"` and a `rate` of 50 or more, which that needs.
        policy: As for `evaluate`, as is `chunk`, but not "operator". It drives until `takeover`
            is set.
        before_step: Called with the world before each of its steps. It must change nothing.
        settings: The operator's.

    Attributes:
        action: The one that is being taken, or None before the first.
        rewards: Of each of the environment's steps so far.
        info: The last step's, once the episode is over; until then, None.
    """

    def __init__(
        self,
        env: gymnasium.Env[Any, Any],
        locomotion: Locomotion | None = None,
        *,
        policy: Policy | Literal["expert", "random"] | None = None,
        chunk: int | None = None,
        before_step: Callable[[World], object] | None = None,
        **settings: Any,
    ) -> None:
        self._env = env = unwrapped(env)
        self._game = game = env._game
        game.require_episode()
        locomotion = checked_locomotion(env, locomotion, settings)
        self._player = None if policy is None else Player(policy, game, env._agent, chunk)
        # No action can jump back, so a drop just stops the base.
        settings = {**settings, "step_down_response": "push_back"}
        self._wisher = WishingOperator(env.replicant, locomotion, **settings)
        super().__init__(self._wisher, before_step=before_step)
        self.action: NDArray[np.float32] | None = None
        self.rewards: list[float] = []
        self.info: Info | None = None
        self._takeover = self._is_in_turn = self._was_person = False
        self._drift: NDArray[np.float64] | None = None  # of the base towards the view, each step
        self._clasped: set[Arm] = set()
        self._handover_steps = 0.0
        if self._player is not None:
            self._player.reset(int(game.arena.seeds[0]))

    @property
    def takeover(self) -> bool:
        """Whether the person has taken over from the policy. A change counts from the next action.

        A hand that has a load then keeps it until the person has closed their own, and opened it.
        """
        return self._takeover

    @takeover.setter
    def takeover(self, takeover: bool) -> None:
        if _checks.flag(takeover, "takeover") and self._player is None:
            raise ValueError("there is no policy to take over from")
        self._takeover = takeover

    @property
    def remainder(self) -> float:
        """As for a `Session`; and 1 once the episode is over."""
        return super().remainder if self.info is None else 1.0

    def update(self, tracked: Tracked) -> int:
        """Apply a frame, and take the world's steps that are due. Returns how many.

        Once the episode is over, only the view moves.
        """
        self._wisher.apply(tracked)
        due = _core.operator_steps_due(*self._wisher._place(), self._longest_frame)
        if self._clasped:
            self._clasped = {it for it in self._clasped if not self._wisher.wish["grip_closed"][it]}
        for taken in range(due):
            if self.info is not None:
                return taken
            self._step()
        return due

    def _step(self) -> None:
        env, game = self._env, self._game
        if self._before_step is not None:
            self._before_step(self._world)
        if self._is_in_turn:
            self._is_in_turn = game.advance(1)
        else:
            self.action = self._choose()
            self._is_in_turn = game.start_turn({env._agent: self.action}, (), 1)
        if self._drift is not None:
            self._wisher.wish["displacement"] -= self._drift
        if not self._is_in_turn:
            _, reward, _, _, info = env._result(*game.finish_turn())
            self.rewards.append(reward)
            self.info = info or None

    def _choose(self) -> Any:
        is_person = self._player is None or self._takeover
        if self._env._take is not None:
            self._env._take.takeover = self._takeover
        if is_person and not self._was_person:
            self._clasped = set(self._env.replicant.dynamic.held_objects)
            self._handover_steps = _HANDOVER / self._world.dt if self._takeover else 0.0
        self._was_person, self._drift = is_person, None
        if self._player is None or self._takeover:
            if self._player is not None:
                self._player.forget()
            return self._persons_action()
        self._wisher.wish["displacement"] = 0
        return self._player.act()

    def _persons_action(self) -> NDArray[np.float32]:
        wish, period = self._wisher.wish.copy(), self._game.arena.period
        for arm in self._clasped:
            wish["grip_closed"][arm] = True
        if self._handover_steps > period:
            self._ease_hands(wish, period / self._handover_steps)
            self._handover_steps -= period
        action = self._env.action_for(wish)
        if wish["displacement"].any():
            # Only a walker has one. What is beyond its top speed is left for the next action.
            own = np.clip(wish["velocity"], -_TOP_VELOCITY, _TOP_VELOCITY)
            self._drift = (action[:3] * _TOP_VELOCITY - own) * self._world.dt
        return action

    def _ease_hands(self, wish: NDArray[np.void], share: float) -> None:
        control = self._env.replicant.control
        for limb in _HANDS.values():
            if control["limb_modes"][limb] == wish["limb_modes"][limb] == LimbMode.target:
                now, wanted = control["limb_targets"][limb, :3], wish["limb_targets"][limb, :3]
                wanted[:] = now + share * (wanted - now)


def options_for(locomotion: Locomotion | None) -> dict[str, Any]:
    """The environment's options that a way of moving needs."""
    rims = {"base": "torque", "rate": RIM_RATE} if locomotion == "pushrim" else {}
    return {"actions": "control", **rims}


def checked_locomotion(
    env: Env, locomotion: Locomotion | None, settings: dict[str, Any]
) -> Locomotion:
    """Chooses the default, and refuses what the environment's actions cannot express."""
    options, has_wheels = env._game.options, isinstance(env.replicant, WheelchairReplicant)
    if options.actions == "discrete":
        raise ValueError("a person's movements are not skills; the task needs actions='control'")
    suits_rims = options.base == "torque" and (
        env._game.rate > RIM_RATE or math.isclose(env._game.rate, RIM_RATE)
    )
    if locomotion == "pushrim" and has_wheels and not suits_rims:
        raise ValueError(
            f"locomotion 'pushrim' needs base='torque' and a rate of {RIM_RATE:g} or more, not "
            f"base={options.base!r} and a rate of {env._game.rate:g}"
        )
    if settings.get("turn") == "snap" and has_wheels:
        raise ValueError("no action turns a wheelchair at once, so turn must be 'smooth'")
    if settings.get("step_down_response", "push_back") != "push_back":
        raise ValueError("no action jumps back, so step_down_response must be 'push_back'")
    return locomotion or ("pushrim" if suits_rims and has_wheels else "stick")
