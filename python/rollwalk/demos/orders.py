"""What a person's orders do to their episodes, whether from a headset or a browser."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from rollwalk.demos.collection import Episodes
from rollwalk.errors import StateError
from rollwalk.replicant import BaseReplicant, WheelchairReplicant
from rollwalk.world import World


def about_driver(replicant: BaseReplicant, locomotion: str) -> dict[str, Any]:
    """The metadata that each of their episodes has."""
    body = "wheelchair" if isinstance(replicant, WheelchairReplicant) else "walker"
    return {"replicant": replicant.id, "body": body, "locomotion": locomotion}


def is_recording(episodes: Episodes | None) -> bool:
    """Whether one is in progress."""
    return episodes is not None and episodes.seconds is not None


def manage(episodes: Episodes | None, verb: str, metadata: Mapping[str, Any]) -> str:
    """Obeys "record", "keep" or "discard", and returns words for what it did."""
    if episodes is None:
        return "No folder was given to record in"
    if verb == "record":
        if episodes.seconds is None:
            episodes.start(metadata)
        return "Started"
    if episodes.seconds is None:
        return f"Nothing to {verb}"
    return "Kept" if episodes.end("kept" if verb == "keep" else None) else "Discarded"


def start_over(
    world: World,
    start: bytes,
    episodes: Episodes | None,
    metadata: Mapping[str, Any],
    after_restore: Callable[[World], object] | None,
) -> str:
    """Goes back to a snapshot, with a new episode in place of any in progress. Returns words."""
    try:
        world._core.restore(start, True)  # only checks it
    except StateError:
        return "Cannot reset: things have been added or removed"
    restarts = is_recording(episodes)
    manage(episodes, "discard", metadata)
    world.restore(start)
    if after_restore is not None:
        after_restore(world)
    if not restarts:
        return "Reset"
    manage(episodes, "record", metadata)
    return "Reset, and recording afresh"
