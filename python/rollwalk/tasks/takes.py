"""Adds an environment's steps to the recording of its world. demos/episode.py reads them."""

from __future__ import annotations

import contextlib
import json
from collections.abc import Mapping
from typing import Any

import numpy as np

from rollwalk._files import FilePath
from rollwalk.avatars.avatar import Avatar
from rollwalk.demos import messages
from rollwalk.demos.collection import Episodes
from rollwalk.demos.episode import attachment_for
from rollwalk.demos.mcap_reader import TASK_RECORD
from rollwalk.demos.recorder import Preface, Recorder, as_stored
from rollwalk.storage import worlds
from rollwalk.tasks import acting, registry
from rollwalk.tasks.built_in.setting import NAMED_SCENES, Setting
from rollwalk.tasks.environment import Env
from rollwalk.tasks.game import Info
from rollwalk.tasks.options import NAMES
from rollwalk.world import World

# For a person, the world stands still for this many seconds after an episode.
INTERVAL = 1.5


class Take:
    """The recording of one episode, from just after its reset.

    Attributes:
        takeover: Whether a person has taken over, in the step that ends next.
        is_open: False once the episode has ended or been stopped.
    """

    def __init__(self, env: Env, recorder: Recorder) -> None:
        self.recorder, self.takeover, self.is_open = recorder, False, True
        self._env, self._first_step = env, 0
        env._take = self

    @classmethod
    def to_file(
        cls, env: Env, path: FilePath, metadata: Mapping[str, Any] | None, overwrite: bool
    ) -> Take:
        """Opens the file on this thread."""
        return cls(env, _TaskRecorder(env, path, metadata, overwrite))

    def note(self, reward: float, terminated: bool, info: Info) -> None:
        """The environment calls it after each step. Only the last has an info."""
        game, agent = self._env._game, self._env._agent
        size = acting.size_of(self._env.action_space)
        message = messages.turn_message(
            (reward, self._first_step, self.takeover),
            game.taken[0, agent, :size],
            np.delete(game.taken[0], agent, axis=0),
        )
        self.recorder._note("turn", message)
        self._first_step = self.recorder.steps
        if info:
            self.recorder._ending = {
                "ended": "terminated" if terminated else "truncated",
                "info": json.dumps(_storable(info)),
            }
            self.stop("success" if info["is_success"] else "failure")

    def stop(self, outcome: str | None = "stopped") -> None:
        """Finishes the file; or deletes it, if it is empty or has no outcome."""
        if self.is_open:
            self.is_open, self._env._take = False, None
            if outcome is None or self.recorder.steps == 0:
                self.recorder.discard()
            else:
                self.recorder.close(outcome)


class _TaskRecorder(Recorder):
    def __init__(
        self, env: Env, path: FilePath, metadata: Mapping[str, Any] | None, overwrite: bool
    ) -> None:
        self._preface = preface_of(env)
        super().__init__(env.world, path, env.instruction, metadata=metadata, overwrite=overwrite)


def open_take(env: Env, episodes: Episodes, metadata: Mapping[str, Any]) -> None:
    """Starts recording the episode that a reset has just begun."""
    episodes.move_to(env.world, env.instruction)
    Take(env, episodes.start(metadata, preface_of(env)))


def end_take(env: Env, episodes: Episodes | None, outcome: str | None) -> None:
    """Keeps the episode that is being recorded, if any; or with no outcome, discards it."""
    if env._take is not None:
        env._take.stop(outcome)
    if episodes is not None:
        episodes.end(outcome)


def leave_take(env: Env, episodes: Episodes | None, verb: str, has_ended: bool) -> str:
    """For a person who asks to "keep", "discard" or "reset". Returns what became of it."""
    before = episodes.kept if episodes else 0
    end_take(env, episodes, "kept" if verb == "keep" else None)
    if verb == "reset":
        return "Begun again"
    if episodes is not None and has_ended:
        return "Kept already, as it had ended"
    return "Kept" if episodes is not None and episodes.kept > before else "Skipped"


def preface_of(env: Env) -> Preface:
    """All that it takes to begin the present episode again."""
    game, task = env._game, env.task
    id = "" if game.name is None else registry.id_of(game.name)
    given = _keywords(env)
    options = _storable(given)
    about = {
        "id": id,
        "class": type(task).__name__,
        "module": registry.module_of(id) or type(task).__module__,
        "options": json.dumps(options),
        "left_out": json.dumps([name for name in given if name not in options]),
        "seed": str(game.arena.seeds[0]),
        "scene_seed": str(game.arena._scenes[0].seed),
        "agent": task.agents[env._agent],
        "partners": json.dumps([name for name in task.agents if name in game.options.partners]),
        "instruction": env.instruction,
        "action_names": json.dumps(env.action_names),
    }
    attachments = {
        attachment_for(name): worlds.to_bytes(value)
        for name, value in given.items()
        if isinstance(value, World)
    }
    if wearers := _wearers(given, env.world):
        about["wearers"] = json.dumps(wearers)
    return Preface({TASK_RECORD: about}, attachments)


def _wearers(options: Mapping[str, Any], world: World) -> dict[str, int]:
    """For each option that is an avatar, the id of a replicant that the recording holds it for."""
    return {
        name: replicant.id
        for name, value in options.items()
        if isinstance(value, Avatar)
        for replicant in world.replicants
        if replicant.avatar == value
    }


def _keywords(env: Env) -> dict[str, Any]:
    """With the defaults written out, since they may depend on the scene, or change."""
    game = env._game
    given = game.given | {name: getattr(game.options, name) for name in NAMES}
    given["partners"] = _storable(game.options.partners)
    setting, scene = getattr(env.task, "_setting", None), given.get("scene", "home")
    if isinstance(setting, Setting) and scene not in NAMED_SCENES:
        given["scene"] = setting.build(game.arena._scenes[0].seed)
    if isinstance(setting, Setting) and setting.avatar is not None:
        given["avatar"] = setting.avatar
    return given


def _storable(values: Mapping[str, Any]) -> dict[str, Any]:
    """Those that JSON can hold, as it gives them back."""
    plain = {}
    for name, value in values.items():
        with contextlib.suppress(TypeError, ValueError):
            plain[name] = as_stored(value)
    return plain
