"""The messages of a recording: their schemas, and decoding them. See csrc/world/messages.h."""

from __future__ import annotations

import functools
import json
import struct
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from rollwalk import _core
from rollwalk.errors import StateError
from rollwalk.storage import tables
from rollwalk.teleop import TRACKED

# Each topic's parts: a name, whether it is a list, and a layout.
Messages: TypeAlias = dict[str, list[Any]]

# The frame comes first, because CDR aligns its time to eight bytes.
TRACKED_INPUT = np.dtype([("frame", TRACKED), ("replicant", "i4")])

COMMAND = np.dtype([("id", "i4"), ("control", _core.CONTROL)])
# One step of an environment. It is written as it ends, and the reward is first for the same reason.
TURN = np.dtype([("reward", "f8"), ("first_step", "i4"), ("takeover", "i4")])
_NUMBER = np.dtype([("value", "f4")])

_LITTLE_ENDIAN_CDR = b"\0\1\0\0"
_CDR_HEADER_SIZE = len(_LITTLE_ENDIAN_CDR)
_COUNT = struct.Struct("<I")
_ROS_NUMBERS = {"d": ("float64", 8), "f": ("float32", 4), "i": ("int32", 4), "u": ("uint8", 1)}


@functools.cache
def current_messages(has_task: bool = False) -> Messages:
    """This version's, in the core's order, and as they are after a trip through JSON."""
    messages = dict(_core.message_layouts())
    messages["tracked"] = [("input", 0, tables.layout_of(TRACKED_INPUT))]
    if has_task:
        number = tables.layout_of(_NUMBER)
        turn = tables.layout_of(TURN)
        messages["turn"] = [("turn", 0, turn), ("action", 1, number), ("partners", 1, number)]
    plain: Messages = json.loads(json.dumps(messages))
    return plain


def turn_message(turn: tuple[float, int, bool], action: ArrayLike, partners: ArrayLike) -> bytes:
    """From the fields of a `TURN`, the player's action, and those of the others in a row."""
    lists = [np.asarray(numbers, "<f4") for numbers in (action, partners)]
    parts = [_COUNT.pack(each.size) + each.tobytes() for each in lists]
    return b"".join([_LITTLE_ENDIAN_CDR, np.array(turn, TURN).tobytes(), *parts])


def schema_of(topic: str) -> tuple[str, str]:
    """The name and the text of its ROS 2 message definition, with those that it uses."""
    definitions: dict[str, list[str]] = {}
    lines = []
    for name, is_list, layout in current_messages(has_task=True)[topic]:
        kind = (
            "uint8" if layout[0] == 1 else _define(_camel(f"{topic}_{name}"), layout, definitions)
        )
        lines.append(f"{kind}{'[]' if is_list else ''} {name}")
    for name, fields in definitions.items():
        lines += ["=" * 80, f"MSG: {name}", *fields]
    return f"rollwalk/msg/{_camel(topic)}", "\n".join(lines) + "\n"


def _define(name: str, layout: tables.Layout, definitions: dict[str, list[str]]) -> str:
    lines = definitions.setdefault(f"rollwalk/{name}", [])
    for field, _, size, storage, inner in layout[1]:
        if inner is None:
            kind, item_size = _ROS_NUMBERS[storage]
        else:
            kind, item_size = _define(name + _camel(field), inner, definitions), inner[0]
        lines.append(f"{kind}{f'[{size // item_size}]' if size > item_size else ''} {field}")
    return f"rollwalk/{name}"


def _camel(name: str) -> str:
    return name.title().replace("_", "")


class Decoder:
    """Splits the messages of one file into their parts, as bytes in this version's layouts."""

    def __init__(self, messages: Messages) -> None:
        current = current_messages(has_task=True)
        self._parts: dict[str, list[tuple[bool, int, Any]]] = {}
        for topic, parts in messages.items():
            if [part[:2] for part in parts] != [part[:2] for part in current.get(topic, [])]:
                raise StateError(f"it has messages on /{topic} that this version does not know")
            self._parts[topic] = [
                (
                    is_list,
                    old[0],
                    None if old == new else (tables.dtype_of(old), tables.dtype_of(new)),
                )
                for (_, is_list, old), (_, _, new) in zip(parts, current[topic], strict=True)
            ]

    def parts(self, topic: str, message: bytes) -> list[bytes]:
        """Raises StateError if it is not as long as its counts say."""
        if topic not in self._parts:
            raise StateError(f"it is damaged: it does not describe its messages on /{topic}")
        found, at = [], _CDR_HEADER_SIZE
        for is_list, size, change in self._parts[topic]:
            if is_list:
                size *= int.from_bytes(message[at : at + _COUNT.size], "little")
                at += _COUNT.size
            part, at = message[at : at + size], at + size
            if at > len(message):
                raise StateError(f"it is damaged: a message on /{topic} is too short")
            if change is not None:
                part = tables.converted(np.frombuffer(part, change[0]), change[1]).tobytes()
            found.append(part)
        return found


def record_dtype(topic: str, part: int = 0) -> np.dtype[np.void]:
    """Of the records in one part of a message."""
    return tables.dtype_of(current_messages()[topic][part][2])
