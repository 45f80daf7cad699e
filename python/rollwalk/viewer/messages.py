"""What passes between a simulation and the process that serves its page.

The page asks for one glimpse at a time, so nothing ever queues up behind a slow one.
"""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeAlias

# A script is watched and may be paused; a pilot drives from the page, and a player does so in a
# task; a coach only looks on.
Role: TypeAlias = Literal["script", "pilot", "player", "coach"]

# A replicant's id, one of its parts, and the id of what that touched.
Touch: TypeAlias = tuple[int, int, int]


@dataclass(frozen=True)
class Opening:
    """The first message to the page. It answers with its port, or with why it has none."""

    host: str
    port: int
    role: Role
    cutaway: float | None
    recording: Path | None = None  # which the page then plays by itself
    records: bool = False  # whether a pilot has a folder for episodes

    @property
    def is_driven(self) -> bool:
        """From the page."""
        return self.role in ("pilot", "player")


class Progress(NamedTuple):
    """How a pilot or a person in VR is getting on."""

    instruction: str = ""
    notice: str = ""
    trouble: str = ""
    recording: float | None = None  # the seconds of the episode in progress
    kept: int = 0
    discarded: int = 0
    replicant: int = 0  # the one that they are
    route: bytes = b""  # points, of one that the world does not know of


@dataclass(frozen=True)
class Glimpse:
    """A moment of a world."""

    block: bytes  # a snapshot, or a whole world
    is_whole: bool
    is_another: bool  # world than the last
    dt: float
    cameras: dict[int, Any]  # each replicant's settings
    touches: list[Touch]  # since the last glimpse
    is_paused: bool
    progress: Progress


class Want(NamedTuple):
    """Asks for a glimpse. The answer is one; or text, if the world has failed; or None, if busy."""

    whole: bool


class Audience(NamedTuple):
    """How many browsers there are now."""

    browsers: int


class Order(NamedTuple):
    """Something that a person has done on the page."""

    verb: str
    arguments: tuple[Any, ...] = ()
