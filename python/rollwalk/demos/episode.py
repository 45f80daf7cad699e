"""What a recording holds of a task's episode. tasks/takes.py writes it."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from rollwalk.demos import messages
from rollwalk.demos.mcap_reader import OUTCOME_RECORD, TASK_RECORD, EpisodeFile
from rollwalk.errors import MALFORMED, Error, StateError
from rollwalk.storage import worlds
from rollwalk.world import World

if TYPE_CHECKING:
    from rollwalk.tasks import Env, Task


def attachment_for(option: str) -> str:
    """The name of the one that holds an option whose value is a world."""
    return f"options/{option}.rw"


class TaskEpisode:
    """The steps of an environment, as `Recording.episode` gives them. Its length is their count.

    To play it again, call `make_env()`, reset with `seed`, and give it the `actions`.

    Attributes:
        task: Its registered id; or None, if the environment was given a `Task` and not a name.
        options: The task's keywords and all of the environment's, as far as JSON holds them.
        seed: Of the episode.
        split: "train" or "test".
        scene_seed: What the task's `build` was given.
        agent: The name of the one that was played.
        instruction: What it was to do.
        action_names: Of each skill, or of each number of an action.
        actions: Float32 (steps, numbers) as they were given; or for skills, int64 (steps,).
        rewards: Float64 (steps,).
        takeover: Whether a person had taken over from a policy, in each step (steps,).
        steps: The world's step (steps,) at which each began, as for `Recording.world_at`.
        info: The last step's. It is empty if the episode was not played to its end.
        terminated: Whether the task ended it.
        truncated: Whether the time limit did.
    """

    def __init__(self, file: EpisodeFile, decoder: messages.Decoder, start: World) -> None:
        self._attachments = file.attachments
        try:
            self._read_description(file.metadata[TASK_RECORD])
            self._read_avatars(file.metadata[TASK_RECORD], start)
            self._read_ending(file.metadata.get(OUTCOME_RECORD, {}))
            self._read_turns(file, decoder)
        except MALFORMED as error:
            raise StateError(f"it is damaged: its task's episode is wrong ({error!r})") from None

    def _read_description(self, about: dict[str, str]) -> None:
        self.task: str | None = about["id"] or None
        self.options: dict[str, Any] = json.loads(about["options"])
        self.split: str = self.options["split"]
        self.seed, self.scene_seed = int(about["seed"]), int(about["scene_seed"])
        self.agent, self.instruction = about["agent"], about["instruction"]
        self.action_names: tuple[str, ...] = tuple(json.loads(about["action_names"]))
        self._class, self._module = about["class"], about["module"]
        self._left_out = [str(name) for name in json.loads(about["left_out"])]
        self._partners = [str(name) for name in json.loads(about["partners"])]

    def _read_avatars(self, about: dict[str, str], start: World) -> None:
        replicants = {replicant.id: replicant for replicant in start.replicants}
        wearers = json.loads(about.get("wearers", "{}"))
        self._avatars = {name: replicants[id].avatar for name, id in wearers.items()}

    def _read_ending(self, ending: dict[str, str]) -> None:
        self.info: dict[str, Any] = dict(json.loads(ending.get("info", "{}")))
        if "collisions" in self.info:
            self.info["collisions"] = np.array(self.info["collisions"], np.int32)
        self.terminated = ending.get("ended") == "terminated"
        self.truncated = ending.get("ended") == "truncated"

    def _read_turns(self, file: EpisodeFile, decoder: messages.Decoder) -> None:
        found = [
            decoder.parts("turn", entry.data)
            for entry in file.entries()
            if entry.topic == "turn" and entry.step <= file.steps
        ]
        records, own, others = (b"".join(parts[place] for parts in found) for place in range(3))
        turns = np.frombuffer(records, messages.TURN)
        self.rewards: NDArray[np.float64] = turns["reward"].copy()
        self.takeover: NDArray[np.bool_] = turns["takeover"] != 0
        self.steps: NDArray[np.int64] = turns["first_step"].astype(np.int64)
        if (np.diff(self.steps, prepend=0, append=file.steps) < 0).any():
            raise ValueError("its steps are out of order")
        numbers = np.frombuffer(own, "<f4")
        self.actions: NDArray[Any] = (
            numbers.reshape(len(turns)).astype(np.int64)
            if self.options["actions"] == "discrete"
            else numbers.reshape(len(turns), len(self.action_names)).copy()
        )
        self._others = np.frombuffer(others, "<f4")

    def __len__(self) -> int:
        return len(self.steps)

    @property
    def is_success(self) -> bool:
        """Whether it was played to its end, and succeeded."""
        return bool(self.info.get("is_success", False))

    def make_env(self, task: Task | None = None, **options: Any) -> Env:
        """An environment like the one that was recorded. It imports nothing that the file names.

        An avatar, and a scene that was a file, a world or a function, come from the recording. A
        partner that was a function repeats what it did.

        Args:
            task: The task itself, if it had no name.
            options: To replace those recorded, as to change the `observation`; and any that could
                not be stored.
        """
        from rollwalk.tasks import Env
        from rollwalk.tasks.options import NAMES

        stored: dict[str, Any] = self.options | self._avatars | self._attached()
        if task is not None:
            stored = {name: value for name, value in stored.items() if name in NAMES}
        repeaters = {
            name: _Repeater(self, place)
            for place, name in enumerate(self._partners)
            if name not in stored["partners"]
        }
        stored["partners"] = {**stored["partners"], **repeaters}
        env = Env(self._registered(options) if task is None else task, **(stored | options))
        for repeater in repeaters.values():
            repeater.env = env
        return env

    def _attached(self) -> dict[str, object]:
        return {
            name: worlds.from_bytes(World, self._attachments[attachment_for(name)])
            for name in self._left_out
            if attachment_for(name) in self._attachments
        }

    def _registered(self, given: dict[str, Any]) -> str:
        from rollwalk.tasks.registry import module_of

        if self.task is None:
            raise Error(
                f"the episode's task, a {self._class!r}, was not made by name. Register it before "
                "recording, or pass one to make_env"
            )
        # A name with a colon would have its module imported.
        if ":" in self.task or module_of(self.task) is None:
            raise Error(
                f"the episode's task {self.task!r} is not registered. The file says that it is "
                f"from the module {self._module!r}; if you trust that, import it first"
            )
        for name in self._left_out:
            is_held = name in self._avatars or attachment_for(name) in self._attachments
            if name not in given and not is_held:
                raise Error(f"the option {name!r} could not be stored; pass it to make_env")
        return self.task

    def __repr__(self) -> str:
        return f"<TaskEpisode of {len(self)} steps of {self.task or self._class}, seed {self.seed}>"


class _Repeater:
    """A partner that does what one did in an episode."""

    env: Env

    def __init__(self, episode: TaskEpisode, place: int) -> None:
        self._episode, self._place = episode, place

    def __call__(self, observation: object) -> NDArray[Any]:
        episode, game = self._episode, self.env._game
        name = episode._partners[self._place]
        (turns,) = np.nonzero(episode.steps == game.arena._episodes["steps"][0])
        if game.arena.seeds[0] != episode.seed or len(turns) == 0:
            raise Error(f"{name} can only repeat the recorded episode; pass partners to make_env")
        space = game.action_spaces[list(game.task.agents).index(name)]
        row = episode._others.reshape(len(episode), len(episode._partners), -1)[turns[0]]
        shape = space.shape or ()
        return np.array(row[self._place, : (shape or (1,))[0]], space.dtype).reshape(shape)
