"""An observation in words, for a language model."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import Any

from rollwalk.enums import ActionStatus
from rollwalk.tasks.arena import Arena
from rollwalk.tasks.task import Task

# In characters. A home of eight rooms takes about 20,000.
LONGEST = 1_000_000

_KEPT = ("name", "category", "room", "position", "on", "inside", "holder", "missing")


def describe(task: Task, arena: Arena, row: int, agent: int, action_names: Sequence[str]) -> str:
    """JSON in ASCII, with what to do, the world as the agent knows it, and what it can do."""
    replicant, is_limited = arena.agents(row)[agent], arena.options.sight == "seen"
    known = replicant.describe() if is_limited else arena.worlds[row].describe()
    found: dict[str, Any] = {
        "instruction": task.instruction(arena, row, agent),
        "seconds_left": round(arena.options.max_seconds - float(arena.time[row]), 2),
        "you": next(each for each in known["replicants"] if each["id"] == replicant.id),
        "others": [each for each in known["replicants"] if each["id"] != replicant.id],
        "rooms": [room["name"] for room in known["rooms"]],
        "doorways": [
            {key: each[key] for key in ("rooms", "position")} for each in known["doorways"]
        ],
        "objects": [_brief(each) for each in known["objects"]],
    }
    if arena.options.actions == "discrete":
        found["last_action"] = _last_action(arena, row, agent, action_names)
        found["actions"] = dict(enumerate(action_names))
    text = json.dumps(found, separators=(",", ":"))
    if len(text) > LONGEST:
        raise ValueError(f"the description has {len(text)} characters, and the most is {LONGEST}")
    return text


def _brief(entry: dict[str, Any]) -> dict[str, Any]:
    kept = {key: entry[key] for key in _KEPT if entry.get(key)}
    return {key: value["name"] if isinstance(value, dict) else value for key, value in kept.items()}


def _last_action(arena: Arena, row: int, agent: int, names: Sequence[str]) -> dict[str, str]:
    record, action = arena._agents[row, agent], arena.agents(row)[agent].action
    status = ActionStatus(int(record["status"]))
    last = {"action": names[record["skill"]], "status": status.name}
    if status not in (ActionStatus.success, ActionStatus.ongoing):
        has_reason = record["serial"] != 0 and action is not None
        last["reason"] = (
            action.reason if action and has_reason else "it is out of sight, or in hand"
        )
    return last
