"""Turns a recording into a demonstration, as exactly as this build can."""

from __future__ import annotations

import contextlib
import dataclasses
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rollwalk import _checks
from rollwalk._checks import refuse_unknown
from rollwalk.datasets import posing
from rollwalk.datasets.demonstration import Arrays, Demonstration, building_of
from rollwalk.datasets.own_tasks import OwnTasks
from rollwalk.datasets.simulating import Replay, check_same_start
from rollwalk.datasets.views import IMAGES, View, checked_views
from rollwalk.demos import DivergenceError, Recording, TaskEpisode
from rollwalk.errors import Error
from rollwalk.jobs import UnusableError
from rollwalk.tasks import Env, Options
from rollwalk.tasks.game import Game
from rollwalk.world import World

UNFINISHED = "unfinished"

_SENSING = ("rays", "ray_range")
_ACTING = ("base", "hands", "hand_targets", "rotations", "head", "rate")
# All that a person in a headset does, as far as a view can hold it.
_PLAIN_DEFAULTS = {"rotations": True, "head": True}
_RECORDED = (*_SENSING, "observation", "actions", "rate", "image_size", "partners")
_SENSES = ("body", "ranges")


class Reader:
    """What to take from each recording. It keeps the last environment, for the next.

    See `rw.datasets.export` for the arguments.
    """

    def __init__(
        self,
        observation: Iterable[str] | str | None,
        cameras: Iterable[View | str] | View | str | None,
        outcomes: Iterable[str] | str | None,
        options: Mapping[str, Any],
    ) -> None:
        self.parts = _words(observation, "observation")
        self.views = None if cameras is None else checked_views(cameras)
        self.outcomes = _words(outcomes, "outcomes")
        for part in set(self.parts or ()) & set(IMAGES):
            raise ValueError(f"{part} is asked for with a camera, as 'head:64x64:{part}'")
        refuse_unknown(options, [*_SENSING, *_ACTING], "reading a recording")
        Options(**options)
        self.options, self._own_tasks = dict(options), OwnTasks()
        self._kept: tuple[object, Env] | None = None
        self._recorded_parts: list[str] = []

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_kept": None}

    def settings(self) -> list[object]:
        """All that decides what it gives."""
        views = None if self.views is None else [dataclasses.asdict(view) for view in self.views]
        return [self.parts, views, self.outcomes, self.options]

    def wants(self, recording: Recording) -> bool:
        """Whether it has one of the outcomes. One that stops short must be asked for."""
        if not recording.complete and UNFINISHED not in (self.outcomes or ()):
            raise UnusableError(
                f"it is cut off, or was never closed; the outcome {UNFINISHED!r} takes such ones"
            )
        return self.outcomes is None or _outcome_of(recording) in self.outcomes

    def read(self, recording: Recording) -> Demonstration:
        """All but its images."""
        start, episode = recording.world_at(0), recording.episode
        if episode is None:
            return self._plain(recording, start)
        if len(episode) == 0:
            raise UnusableError("it ends before its first action does")
        _check_options(episode)
        for name in self.options.keys() & set(_ACTING):
            if self.options[name] != episode.options.get(name):
                raise UnusableError(
                    f"its actions were taken with {name}={episode.options.get(name)!r}, and only "
                    "those of a recording with no task can be changed"
                )
        try:
            env = self._env_for(episode)
            env.reset(seed=episode.seed)
            check_same_start(env, start, episode)
        except (Error, ValueError, TypeError) as error:
            return self._without_task(recording, start, episode, error)
        return self._with_task(recording, env, episode)

    def _env_for(self, episode: TaskEpisode) -> Env:
        """Building its scenes is most of the work, so episodes share one where they can."""
        scenes = {name: data for name, data in episode._attachments.items() if "/" in name}
        repeats = any(name not in episode.options["partners"] for name in episode._partners)
        key = episode if repeats else (episode.task, json.dumps(episode.options), scenes)
        if self._kept is None or self._kept[0] != key:
            self._own_tasks.register()
            env = episode.make_env(**self._sensing(episode))
            self._kept = key, env
            self._recorded_parts = env._game.observer.names
            _observe_only(env._game, [])
        return self._kept[1]

    def _sensing(self, episode: TaskEpisode) -> dict[str, Any]:
        return {name: self.options.get(name, episode.options[name]) for name in _SENSING}

    def _with_task(self, recording: Recording, env: Env, episode: TaskEpisode) -> Demonstration:
        game, agent = env._game, env._agent
        _observe_only(game, self._parts_among(self._recorded_parts))
        replay = Replay(recording)
        try:
            frames = _Frames(game, replay.frames(env, episode))
            is_exact = True
        except DivergenceError:
            env.reset(seed=episode.seed)
            steps = _steps_of(recording, episode)
            frames = _Frames(game, posing.posed_frames(game, agent, recording, steps))
            is_exact = False
        scene = building_of(game.arena._scenes[0].original)
        made = self._of_episode(recording, episode, frames, env.replicant.id, scene, is_exact)
        # A stored pose is from before what a task changes as its step ends.
        if is_exact and made.views and replay.has_edits:
            made.live = _Simulation(self)
        return made

    def _without_task(
        self, recording: Recording, start: World, episode: TaskEpisode, why: Exception
    ) -> Demonstration:
        recorded = episode.options["observation"]
        parts = self._parts_among([recorded] if isinstance(recorded, str) else recorded)
        if not set(parts) <= set(_SENSES):
            raise UnusableError(
                f"{why}. Without its task, the observation can have only {' and '.join(_SENSES)}"
            )
        names = [replicant.name for replicant in start.replicants]
        agent = names.index(episode.agent) if episode.agent in names else 0
        game = posing.game_without_task(start, agent, self._sensing(episode))
        _observe_only(game, parts)
        steps = _steps_of(recording, episode)
        frames = _Frames(game, posing.posed_frames(game, agent, recording, steps))
        replicant = start.replicants[agent].id
        return self._of_episode(recording, episode, frames, replicant, building_of(start), False)

    def _of_episode(
        self,
        recording: Recording,
        episode: TaskEpisode,
        frames: _Frames,
        replicant: int,
        scene: str,
        is_exact: bool,
    ) -> Demonstration:
        about = _about(recording, scene, is_exact) | {
            "task": episode.task or "",
            "options": episode.options,
            "seed": episode.seed,
            "is_success": episode.is_success,
            "terminated": episode.terminated,
        }
        # The environment clamps a view in the same way, and learners expect its range.
        actions = episode.actions if episode.actions.ndim == 1 else episode.actions.clip(-1, 1)
        return Demonstration(
            about,
            *frames.arrays(),
            actions,
            episode.action_names,
            episode.rewards,
            episode.takeover,
            recording.dt,
            _rate(_period(recording, episode), recording.dt),
            replicant,
            _recorded_views(episode) if self.views is None else self.views,
        )

    def _plain(self, recording: Recording, start: World) -> Demonstration:
        ids = [replicant.id for replicant in start.replicants]
        if not ids:
            raise UnusableError("it begins with no replicant")
        named = recording.metadata.get("replicant")
        agent, options = ids.index(named) if named in ids else 0, _PLAIN_DEFAULTS | self.options
        game = posing.game_without_task(start, agent, options)
        _observe_only(game, self._parts_among(["body"]))
        period = game.arena.period
        steps = np.arange(0, len(recording) + 1, period)
        if len(steps) < 2:
            raise UnusableError(f"it has {len(recording)} steps, and one action takes {period}")
        controls = posing.controls_of(recording, ids[agent], period)
        actions: list[NDArray[Any]] = []

        def acting() -> Iterator[Arrays]:
            for parts in posing.posed_frames(game, agent, recording, steps):
                if len(actions) < len(steps) - 1:
                    actions.append(game.actions_for(next(controls), agent)[0])
                yield parts

        frames = _Frames(game, acting())
        return Demonstration(
            _about(recording, building_of(start), False) | {"options": options},
            *frames.arrays(),
            np.array(actions),
            game.action_names[agent],
            np.zeros(len(actions)),
            np.zeros(len(actions), bool),
            recording.dt,
            _rate(period, recording.dt),
            ids[agent],
            self.views or (),
        )

    def _parts_among(self, recorded: Sequence[str]) -> Sequence[str]:
        return (
            [name for name in recorded if name not in IMAGES] if self.parts is None else self.parts
        )


@contextlib.contextmanager
def opened(path: Path) -> Iterator[Recording]:
    """Whatever is wrong with it, now or later in the block, raises UnusableError."""
    try:
        try:
            recording = Recording.open(path)
        except OSError as error:
            raise UnusableError(error.strerror or str(error)) from None
        yield recording
    except (Error, ValueError) as error:
        raise UnusableError(str(error).removeprefix(f"cannot read {path}: ")) from None


class _Frames:
    """Runs through a game's frames, and keeps what each shows."""

    def __init__(self, game: Game, frames: Iterator[Arrays]) -> None:
        self._parts, self._poses, self._steps = [], [], []
        for parts in frames:
            self._parts.append(parts)
            self._poses.append(game.arena._located().ravel())
            self._steps.append(int(game.arena._episodes["steps"][0]))

    def arrays(self) -> tuple[NDArray[np.int64], Arrays, NDArray[np.float32]]:
        observations = {
            name: np.array([parts[name] for parts in self._parts], getattr(first, "dtype", object))
            for name, first in self._parts[0].items()
        }
        return np.array(self._steps, np.int64), observations, np.array(self._poses)


@dataclasses.dataclass
class _Simulation:
    """Plays an episode again for its worlds."""

    reader: Reader

    def __call__(self, recording: Recording) -> Iterator[World]:
        assert recording.episode is not None
        env = self.reader._env_for(recording.episode)
        env.reset(seed=recording.episode.seed)
        return (env.world for _ in Replay(recording).frames(env, recording.episode))


def _check_options(episode: TaskEpisode) -> None:
    """Those that are read here, and not only handed to its environment."""
    try:
        options = Options(**{name: episode.options[name] for name in _RECORDED})
        _words(options.observation, "observation")
    except KeyError as error:
        raise UnusableError(f"it is damaged: its options lack {error}") from None
    except (TypeError, ValueError) as error:
        raise UnusableError(f"it is damaged: in its options, {error}") from None


def _observe_only(game: Game, parts: Sequence[str]) -> None:
    observer = game.observer
    for part in parts:
        if part not in (known := [*_SENSES, "description", *observer._sizes]):
            raise UnusableError(f"it has no observation {part!r}, only {', '.join(known)}")
    observer.names, observer.is_dict = list(parts), True


def _period(recording: Recording, episode: TaskEpisode) -> int:
    options = episode.options
    return Options(actions=options["actions"], rate=options["rate"]).period(recording.dt)


def _steps_of(recording: Recording, episode: TaskEpisode) -> NDArray[np.int64]:
    """One that was cut off may stop some way into an action that it does not hold."""
    is_skill = episode.actions.ndim == 1
    last = min(len(recording), episode.steps[-1] + _period(recording, episode))
    return np.append(episode.steps, len(recording) if is_skill else last)


def _rate(period: int, dt: float) -> Fraction:
    return Fraction(1 / (period * dt)).limit_denominator(1001)


def _recorded_views(episode: TaskEpisode) -> tuple[View, ...]:
    wanted = episode.options["observation"]
    wanted = {"images": ["rgb", "depth"]}.get(wanted, []) if isinstance(wanted, str) else wanted
    images = [image for image in IMAGES if image in wanted]
    return (View("head", episode.options["image_size"], images),) if images else ()


def _outcome_of(recording: Recording) -> str:
    return recording.outcome if recording.complete else UNFINISHED


def _about(recording: Recording, scene: str, is_exact: bool) -> dict[str, Any]:
    return {
        "instruction": recording.task,
        "outcome": _outcome_of(recording),
        "is_success": recording.outcome == "success",
        "terminated": False,
        "is_exact": is_exact,
        "scene": scene,
        "task": "",
        "seed": -1,
    }


def _words(words: Iterable[str] | str | None, name: str) -> list[str] | None:
    if words is None:
        return None
    listed = [words] if isinstance(words, str) else words
    return list(dict.fromkeys(_checks.text(word, f"each of {name}") for word in listed))
