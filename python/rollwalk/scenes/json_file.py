"""Reads JSON however it was saved, and checks its values with errors that say where they are."""

import json
import os
import re
import reprlib
from dataclasses import dataclass
from typing import NoReturn

from rollwalk._files import FilePath, checked_path, read_bytes
from rollwalk.errors import SceneFileError

# The limit holds both before and after unpacking. A large house is about 1 MB.
MOST_BYTES = 32 * 2**20

_LONGEST_TEXT = 1000


@dataclass(frozen=True)
class Node:
    """A value in a JSON file, and the path that leads to it."""

    value: object
    file: str
    path: str = ""

    def fail(self, problem: str) -> NoReturn:
        """Raises an error about this value."""
        raise SceneFileError(f"{self.file}: {self.path or 'the file'} {problem}")

    def expected(self, what: str) -> NoReturn:
        """Raises an error saying what this value should have been."""
        self.fail(f"must be {what}, not {reprlib.repr(self.value)}")

    def members(self) -> dict[str, object]:
        """Returns the members of an object."""
        if not isinstance(self.value, dict):
            self.expected("an object")
        return self.value

    def get(self, key: str) -> "Node | None":
        """Returns an object's member, or None if it is absent or null."""
        return None if self.members().get(key) is None else self[key]

    def __getitem__(self, key: str) -> "Node":
        """Returns a member that an object must have."""
        members = self.members()
        if key not in members:
            self.fail(f"has no {key!r}")
        return Node(members[key], self.file, f"{self.path}.{key}" if self.path else key)

    def items(self, least: int = 0, most: int = 100_000) -> list["Node"]:
        """Returns the items of a list."""
        if not isinstance(self.value, list):
            self.expected("a list")
        if not least <= len(self.value) <= most:
            self.fail(f"must have from {least} to {most} items, not {len(self.value)}")
        return [
            Node(item, self.file, f"{self.path}[{index}]") for index, item in enumerate(self.value)
        ]

    def list_at(self, key: str, most: int) -> list["Node"]:
        """Returns the items of a member that is a list, or none if it is absent."""
        member = self.get(key)
        return member.items(most=most) if member else []

    def flag_at(self, key: str) -> bool:
        """Returns a member that is true or false, or False if it is absent."""
        member = self.get(key)
        if member and not isinstance(member.value, bool):
            member.expected("true or false")
        return bool(member and member.value)

    def number(self, low: float, high: float) -> float:
        """Returns a number within a range, which NaN never is."""
        value = self.value
        if isinstance(value, bool) or not isinstance(value, int | float):
            self.expected("a number")
        if not low <= value <= high:
            self.expected(f"a number from {low:g} to {high:g}")
        return float(value)

    def text(self) -> str:
        """Returns a string that can serve as a name."""
        if not isinstance(self.value, str):
            self.expected("a string")
        if len(self.value) > _LONGEST_TEXT:
            self.expected(f"at most {_LONGEST_TEXT} characters long")
        if re.search("[\0\ud800-\udfff]", self.value):
            self.expected("valid text, with no null character")
        return self.value


def read_json(path: FilePath) -> Node:
    """Reads a JSON file in UTF-8, UTF-16 or UTF-32, gzipped or not."""
    file = checked_path(path, "JSON")
    root = Node(None, os.fspath(path))
    data = read_bytes(file, "JSON", MOST_BYTES, root.fail)
    try:
        return Node(json.loads(data), root.file)
    except json.JSONDecodeError as error:
        problem = _describe(error)
    except UnicodeDecodeError as error:
        cut = error.end == len(error.object)
        problem = "is cut off" if cut else f"is not UTF-8 or UTF-16 text (at byte {error.start})"
    except RecursionError:
        problem = "is nested too deeply"
    except ValueError:
        problem = "holds a number with too many digits"
    root.fail(problem)


def _describe(error: json.JSONDecodeError) -> str:
    text, rest = error.doc.strip(), error.doc[error.pos :].strip()
    where = f"line {error.lineno}, column {error.colno}"
    if not text:
        return "is empty"
    if error.msg == "Extra data" and rest.startswith("{"):
        return f"holds a second JSON value at {where}; save one house to a file"
    unfinished = error.msg.startswith("Unterminated") or not any(mark in rest for mark in "}]")
    if unfinished and text[0] in "{[" and error.msg != "Extra data":
        return f"is cut off: its JSON stops short at {where}"
    cause = error.msg.removesuffix(" at")
    return f"is not valid JSON: {cause} at {where}, which reads {rest[:20]!r}"
