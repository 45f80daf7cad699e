"""Windows of observations and actions, straight from recordings."""

from __future__ import annotations

import functools
import operator
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from rollwalk._checks import count
from rollwalk._files import FilePath
from rollwalk.datasets.demonstration import Demonstration
from rollwalk.datasets.reading import Reader, opened
from rollwalk.datasets.sources import recordings_in
from rollwalk.datasets.splitting import odd_ones_out
from rollwalk.datasets.views import View
from rollwalk.demos import Recording
from rollwalk.jobs import UnusableError

_OPEN_RECORDINGS = 128


class Windows:
    """A sequence with an item for each action of each recording. `DataLoader` takes it as it is.

    An item is a dict. Each part of the observation, and each image such as "head_rgb", has the last
    `history` frames along a first axis. "action", "reward" and "takeover" have the next `horizon`,
    beginning with the one that follows the last frame. Beyond an episode's ends the nearest is
    repeated, and "observation_is_pad" or "action_is_pad" says so. It also has the episode's
    "instruction", "is_success" and "episode", which is its place in `paths`, and its own "frame".

    All but the images is worked out as it is made, and kept. They are rendered for each item.

    Args:
        recordings: As for `export`, as are `observation`, `cameras`, `outcomes` and `options`.

    Attributes:
        paths: Of the recordings that it holds.
        episodes: For each of those, what an export tells of it, such as its "scene".
        skipped: Why each of the unusable ones is, by its name. Each also gave a warning.
    """

    def __init__(
        self,
        recordings: Iterable[FilePath] | FilePath,
        history: int = 1,
        horizon: int = 1,
        *,
        observation: Iterable[str] | str | None = None,
        cameras: Iterable[View | str] | View | str | None = None,
        outcomes: Iterable[str] | str | None = None,
        **options: Any,
    ) -> None:
        self._history = count(history, "history", 1, 2**20)
        self._horizon = count(horizon, "horizon", 1, 2**20)
        self.skipped: dict[str, str] = {}
        read = dict(self._read(recordings, Reader(observation, cameras, outcomes, options)))
        odd = odd_ones_out({str(path): each.layout() for path, each in read.items()})
        self.skipped |= odd
        for name, why in self.skipped.items():
            warnings.warn(f"skipped {name}: {why}", RuntimeWarning, stacklevel=2)
        self._demonstrations = [each for path, each in read.items() if str(path) not in odd]
        self.paths = [path.absolute() for path in read if str(path) not in odd]
        self.episodes = [each.about for each in self._demonstrations]
        self._starts = np.cumsum([0, *map(len, self._demonstrations)])

    def _read(
        self, recordings: Iterable[FilePath] | FilePath, reader: Reader
    ) -> Iterator[tuple[Path, Demonstration]]:
        for path in recordings_in(recordings):
            try:
                with opened(path.absolute()) as recording:
                    if reader.wants(recording):
                        yield path, reader.read(recording)
            except UnusableError as error:
                self.skipped[str(path)] = str(error)

    def __len__(self) -> int:
        return int(self._starts[-1])

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return (self[index] for index in range(len(self)))

    def __getitem__(self, index: int) -> dict[str, Any]:
        if not -len(self) <= operator.index(index) < len(self):
            raise IndexError(f"there are {len(self)} windows, so {index} is not one")
        index = operator.index(index) % len(self)
        episode = int(np.searchsorted(self._starts, index, side="right")) - 1
        shown, frame = self._demonstrations[episode], index - int(self._starts[episode])
        before, after = frame + np.arange(1 - self._history, 1), frame + np.arange(self._horizon)
        seen, taken = before.clip(0), after.clip(max=len(shown) - 1)
        item: dict[str, Any] = {
            name: part[seen].tolist() if part.dtype == object else part[seen]
            for name, part in shown.observations.items()
        }
        if shown.views:
            images = list(shown.images(self._open(self.paths[episode]), seen[0], frame + 1))
            item |= {key: np.stack([images[at][key] for at in seen - seen[0]]) for key in images[0]}
        return item | {
            "action": shown.actions[taken],
            "reward": shown.rewards[taken].astype(np.float32),
            "takeover": shown.takeover[taken],
            "observation_is_pad": before != seen,
            "action_is_pad": after != taken,
            "instruction": shown.about["instruction"],
            "is_success": shown.about["is_success"],
            "episode": episode,
            "frame": frame,
        }

    @functools.cached_property
    def _open(self) -> Any:
        return functools.lru_cache(_OPEN_RECORDINGS)(Recording.open)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_open"}
