"""Records many episodes of a task."""

from __future__ import annotations

import contextlib
import functools
import hashlib
import importlib
import json
import os
import random
import runpy
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from rollwalk import _checks, _files
from rollwalk._checks import count
from rollwalk._files import FilePath
from rollwalk.avatars.avatar import Avatar
from rollwalk.datasets.claiming import POLICY_DIGEST, claimed
from rollwalk.datasets.own_tasks import OwnTasks
from rollwalk.demos.mcap_reader import has_its_end, indexed_outcome
from rollwalk.jobs import Job, Report, Runner, UnusableError, Watcher
from rollwalk.tasks import Env, ImpossibleTaskError, Task, record_episode, registry
from rollwalk.tasks.game import LARGEST_SEED
from rollwalk.tasks.options import Policy
from rollwalk.tasks.player import SCRIPTED
from rollwalk.world import World


def collect(
    task: str,
    episodes: int,
    out: FilePath,
    policy: Policy | str = "expert",
    *,
    first_seed: int = 0,
    chunk: int | None = None,
    workers: int | None = None,
    shard: tuple[int, int] | None = None,
    ray: str | None = None,
    watch: Watcher | None = None,
    **options: Any,
) -> Report:
    """Record one episode for each seed, as `episode-000007.mcap`, unless the folder has it.

    Args:
        task: The name of one that is registered.
        episodes: How many seeds, from `first_seed` on.
        out: The folder. One that holds a collection with other settings is refused.
        policy: As for `record_episode`; or where to find one, as "module:name" or "file.py:name".
            A class is called once in each worker, with no arguments. The global generators of
            `random`, NumPy and PyTorch are seeded for each episode, and put back after it.
        chunk: As for `evaluate`.
        workers: How many episodes at once: by default, one for each core. 1 uses this process.
        shard: (I, N) does every Nth episode from the Ith, counting from 0 or from 1.
        ray: The address of a Ray cluster to run on.
        watch: Called with the report whenever it changes.
        options: As for `Env`.
    """
    runner = Runner(workers, shard, ray, watch)
    first_seed = count(first_seed, "first_seed", 0, LARGEST_SEED - 2**32)
    seeds = runner.share_of(range(first_seed, first_seed + count(episodes, "episodes", 1, 2**31)))
    chunk = None if chunk is None else count(chunk, "chunk", 1, 2**31)
    work = _Collector(registry.id_of(_checks.text(task, "task")), options, policy, chunk)
    settings = work.settings()
    folder = _files.checked_path(out, "collection").absolute()
    report = Report("Collecting", len(seeds))

    def jobs() -> Iterator[Job]:
        for seed in seeds:
            path = _path_of(folder, seed)
            if path.exists() and not has_its_end(path):
                report.skipped[str(path)] = "it is damaged; delete it to have it recorded again"
                runner.tell(report)
            else:
                yield Job(f"seed {seed}", seed, path)

    with claimed(folder, settings):
        runner.run(work, jobs(), folder, report)
    report.successes = sum(indexed_outcome(_path_of(folder, seed)) == "success" for seed in seeds)
    return report


def _path_of(folder: Path, seed: int) -> Path:
    return folder / f"episode-{seed:06}.mcap"


@dataclass
class _Collector:
    """Each worker's copy makes one environment and one policy, and keeps them."""

    task: str
    options: Mapping[str, Any]
    policy: Policy | str
    chunk: int | None
    own_tasks: OwnTasks = field(default_factory=OwnTasks)
    digest: str | None = None  # of the policy's file, when the first copy loaded it

    def __call__(self, seed: int, draft: Path) -> None:
        env, policy = self._env, self._policy
        try:
            with _seeded(seed):
                record_episode(env, policy, draft, seed=seed, chunk=self.chunk)
        except ImpossibleTaskError as error:
            raise UnusableError(str(error)) from None

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if not name.startswith("_")}

    @functools.cached_property
    def _env(self) -> Env:
        self.own_tasks.register()
        return Env(self.task, **self.options)

    @functools.cached_property
    def _policy(self) -> Any:
        policy, digest = load_policy(self.policy), _digest_of(self.policy)
        if self.digest not in (None, digest):
            raise ValueError(f"the file of the policy {self.policy!r} was edited during the run")
        self.digest = digest
        return policy

    def settings(self) -> dict[str, Any]:
        """What decides the episodes. Making them finds mistakes before anything is written."""
        options = vars(self._env._game.options) | dict(self.options)
        if self._policy == "expert" and type(self._env.task).expert is Task.expert:
            raise ValueError(f"{type(self._env.task).__name__} has no expert; give it a policy")
        settings = {"task": self.task, "policy": self.policy, "chunk": self.chunk, **options}
        settings |= {POLICY_DIGEST: self.digest} if self.digest else {}
        plain: dict[str, Any] = json.loads(json.dumps(settings, default=_described))
        return plain


def load_policy(policy: Policy | str) -> Any:
    """A function or a scripted policy's name, from anything that `collect` takes."""
    if isinstance(policy, str) and policy in SCRIPTED:
        return policy
    with _seeded(0):
        found = _find(policy) if isinstance(policy, str) else policy
        found = found() if isinstance(found, type) else found
    if not callable(found):
        raise ValueError(f"the policy {policy!r} is not a function, but {found!r}")
    return found


def _find(name: str) -> object:
    place, _, attribute = name.rpartition(":")
    is_file = place.endswith(".py")
    if not place or (place.startswith(".") and not is_file):
        choices = ", ".join(map(repr, SCRIPTED))
        raise ValueError(f"policy must be {choices}, 'module:name' or 'file.py:name'; not {name!r}")
    try:
        names = runpy.run_path(place) if is_file else vars(importlib.import_module(place))
    except (FileNotFoundError, ModuleNotFoundError) as error:
        raise ValueError(f"cannot load the policy {name!r}: {error}") from None
    if attribute not in names:
        raise ValueError(f"{place} has no policy named {attribute!r}")
    return names[attribute]


def _digest_of(policy: Policy | str) -> str | None:
    """Of the source file that names a policy which has been loaded, whatever its line endings."""
    place = policy.rpartition(":")[0] if isinstance(policy, str) else ""
    file = place if place.endswith(".py") else getattr(sys.modules.get(place), "__file__", None)
    if not file or not Path(file).is_file():
        return None
    return hashlib.sha256(b"\n".join(Path(file).read_bytes().splitlines())).hexdigest()[:16]


def _described(value: Any) -> object:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, World):
        return f"a world, {hashlib.sha256(value.snapshot()).hexdigest()[:16]}"
    if isinstance(value, Avatar):
        return repr(value)
    named = value if hasattr(value, "__qualname__") else type(value)
    return f"{named.__module__}:{named.__qualname__}"


@contextlib.contextmanager
def _seeded(seed: int) -> Iterator[None]:
    """So that a policy that draws at random does the same on any worker."""
    legacy: Any = np.random
    with contextlib.ExitStack() as stack:
        stack.callback(random.setstate, random.getstate())
        stack.callback(legacy.set_state, legacy.get_state())
        random.seed(seed)
        legacy.seed(divmod(seed, 2**32))
        if torch := sys.modules.get("torch"):
            stack.callback(torch.set_rng_state, torch.get_rng_state())
            torch.manual_seed(seed)
        yield
