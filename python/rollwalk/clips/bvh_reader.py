"""Parses BVH into joints and numbers, and says at which line a file goes wrong."""

import os
import re
import reprlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NoReturn

import numpy as np

from rollwalk._files import FilePath, checked_path, decoded, read_bytes
from rollwalk._types import Floats
from rollwalk.errors import Error

# The limit holds both before and after unpacking. A minute of capture is about 5 MB.
MOST_BYTES = 256 * 2**20

_DEEPEST = 200
_LARGEST = 1e9
_CHANNELS = [axis + kind for kind in ("position", "rotation", "scale") for axis in "xyz"]
_COMMENTS = ("#", "//")


class ClipFileError(Error, ValueError):
    """A clip's file cannot be used. The message names the file, the line and the cause."""


@dataclass(eq=False)
class Joint:
    """A joint of the hierarchy, or an End Site, which has no name and no channels."""

    name: str
    line: int
    parent: "Joint | None"
    offset: Floats = field(default_factory=lambda: np.zeros(3))
    columns: dict[str, int] = field(default_factory=dict)  # by lower-case channel, in their order
    children: "list[Joint]" = field(default_factory=list)

    def lineage(self) -> "list[Joint]":
        """Returns the joints from the root down to this one."""
        return [*self.parent.lineage(), self] if self.parent else [self]

    def descendants(self) -> "list[Joint]":
        """Returns all the joints below this one, in the file's order."""
        return [joint for child in self.children for joint in (child, *child.descendants())]


@dataclass(frozen=True)
class Bvh:
    """A file as it was written: in its own axes and units, with angles in degrees."""

    file: str
    root: Joint
    frame_time: float
    values: Floats  # (frames, channels)

    def joints(self) -> list[Joint]:
        """Returns the named joints, in the file's order."""
        return [joint for joint in (self.root, *self.root.descendants()) if joint.name]

    def fail(self, joint: Joint, problem: str) -> NoReturn:
        """Raises an error about the place where a joint is declared."""
        raise ClipFileError(f"{self.file}, line {joint.line}: {problem}")


def read_bvh(path: FilePath) -> Bvh:
    """Reads a BVH file in UTF-8, UTF-16, UTF-32 or an 8-bit encoding, gzipped or not."""
    file = checked_path(path, "BVH")

    def fail(problem: str) -> NoReturn:
        raise ClipFileError(f"{os.fspath(path)}: the file {problem}")

    text = decoded(read_bytes(file, "BVH", MOST_BYTES, fail)).rstrip("\0\x1a \t\r\n")
    if not text:
        fail("is empty")
    return _Parser(os.fspath(path), text).parse()


def _to_number(word: str) -> float | None:
    """BVH separates with spaces, so a comma can only be a decimal mark."""
    try:
        return float(word.replace(",", "."))
    except ValueError:
        return None


class _Parser:
    """Reads the header word by word, since exporters break its lines in different places."""

    def __init__(self, file: str, text: str) -> None:
        self._file = file
        self._lines = self._numbered(text)
        self._line = 1
        self._words: list[str] = []  # the rest of the line, last first
        self._labels: list[str] = []  # one for each column of the motion
        self._depth = 0

    @staticmethod
    def _numbered(text: str) -> Iterator[tuple[int, str]]:
        for number, line in enumerate(re.split(r"\r*\n|\r", text), start=1):
            if (stripped := line.strip()) and not stripped.startswith(_COMMENTS):
                yield number, stripped

    def parse(self) -> Bvh:
        first = self._peek("HIERARCHY")
        if first not in ("hierarchy", "root") and not "hierarchy".startswith(first):
            start = reprlib.repr(self._words[-1])
            self._fail(f"the file is not BVH: it starts with {start}, not HIERARCHY")
        if first != "root":
            self._expect("HIERARCHY")
        self._expect("ROOT")
        root = self._joint(None, self._name())
        if self._peek("MOTION") == "root":
            self._fail("the file has a second ROOT; export one skeleton to a file")
        if not self._labels:
            self._fail("the hierarchy has no CHANNELS")
        self._expect("MOTION")
        self._expect("Frames")
        count = self._count("the number of frames", int(_LARGEST))
        self._expect("Frame")
        self._expect("Time")
        frame_time = self._number("the frame time")
        if not 1e-4 <= frame_time <= 10:
            self._require_more("the first frame")
            self._fail(f"the frame time must be from 0.0001 to 10 seconds, not {frame_time:g}")
        return Bvh(self._file, root, frame_time, self._motion(count))

    def _fail(self, problem: str) -> NoReturn:
        raise ClipFileError(f"{self._file}, line {self._line}: {problem}")

    def _peek(self, what: str) -> str:
        """Returns the next word in lower case."""
        while not self._words:
            self._line, text = next(self._lines, (self._line, ""))
            if not text:
                self._fail(f"the file is cut off before {what}")
            if text[:5].lower() == "frame":
                text = text.replace(":", " ")
            self._words = re.findall(r"[{}]|[^\s{}]+", text)[::-1]
        return self._words[-1].lower()

    def _take(self, what: str) -> str:
        self._peek(what)
        return self._words.pop()

    def _require_more(self, what: str) -> None:
        """A last word that makes no sense has been cut short."""
        line = self._line
        self._peek(what)
        self._line = line

    def _unexpected(self, word: str, what: str) -> NoReturn:
        self._require_more(what)
        self._fail(f"expected {what}, not {reprlib.repr(word)}")

    def _expect(self, keyword: str) -> None:
        if (word := self._take(keyword)).lower() != keyword.lower():
            self._unexpected(word, keyword)

    def _number(self, what: str) -> float:
        number = _to_number(word := self._take(what))
        if number is None or not abs(number) <= _LARGEST:
            self._unexpected(word, f"a finite number for {what}")
        return number

    def _count(self, what: str, most: int) -> int:
        number = self._number(what)
        if not (0 <= number <= most and number.is_integer()):
            self._fail(f"{what} must be a whole number from 0 to {most}, not {number:g}")
        return int(number)

    def _name(self) -> str:
        """Returns the rest of the line, up to any brace: names may hold spaces."""
        words = []
        while self._words and self._words[-1] != "{":
            words.append(self._words.pop())
        return " ".join(words).strip('"') or "unnamed"

    def _joint(self, parent: Joint | None, name: str) -> Joint:
        joint = Joint(name, self._line, parent)
        label = repr(name) if name else "an End Site"
        self._depth += 1
        if self._depth > _DEEPEST:
            self._fail(f"joints are nested more than {_DEEPEST} deep")
        self._expect("{")
        self._expect("OFFSET")
        joint.offset = np.array([self._number(f"the OFFSET of {label}") for _ in range(3)])
        if self._peek(f"the end of {label}") == "channels":
            self._words.pop()
            self._channels(joint, label)
        while (word := self._take(f"the end of {label}")) != "}":
            if word.lower() not in ("joint", "end"):
                self._unexpected(word, f"JOINT, End Site or the closing brace of {label}")
            child = self._name()
            joint.children.append(self._joint(joint, child if word.lower() == "joint" else ""))
        self._depth -= 1
        return joint

    def _channels(self, joint: Joint, label: str) -> None:
        for _ in range(self._count(f"the number of CHANNELS of {label}", len(_CHANNELS))):
            word = self._take(f"the CHANNELS of {label}")
            if word.lower() not in _CHANNELS or word.lower() in joint.columns:
                self._unexpected(word, f"a new channel of {label}, such as Xposition or Zrotation")
            joint.columns[word.lower()] = len(self._labels)
            self._labels.append(f"{word} of {label}")

    def _motion(self, count: int) -> Floats:
        """Frames beyond the declared count are kept: recorders write the count first."""
        width = len(self._labels)
        lines = [(self._line, " ".join(self._words[::-1]))] if self._words else []
        lines += self._lines
        rows: list[Floats] = []
        total = 0
        for self._line, text in lines:
            rows.append(self._row(text, total, last=self._line == lines[-1][0]))
            total += len(rows[-1])
        # Only a file that wraps its frames over several lines has rows of other lengths.
        wrapped = bool(rows) and len(rows) > count > 0 and total == count * width
        for index, row in enumerate([] if wrapped else rows):
            if len(row) != width:
                self._line = lines[index][0]
                cut = index == len(rows) - 1 and len(row) < width
                self._fail(
                    f"{'the file is cut off: ' if cut else ''}frame {index + 1} of {count} has "
                    f"{len(row)} numbers, but the hierarchy has {width} channels"
                )
        if total < count * width:
            self._fail(f"the file is cut off after {len(rows)} of its {count} frames")
        if not rows:
            self._fail("the file has a skeleton but no frames")
        return np.concatenate(rows).reshape(-1, width)

    def _row(self, text: str, before: int, last: bool) -> Floats:
        words = text.replace(",", ".").split()
        try:
            row = np.array(words, dtype=np.float64)
        except ValueError:
            row = np.array([_to_number(word) for word in words], dtype=np.float64)
        good = np.abs(row) <= _LARGEST
        if good.all():
            return row
        index = int(np.argmin(good))
        word = text.split()[index]
        if last and index == len(words) - 1 and re.fullmatch(r"[-+]?[\d.]*([eE][-+]?)?", word):
            self._fail(f"the file is cut off in the middle of the number {reprlib.repr(word)}")
        if word.lower() == "hierarchy":
            self._fail("a second HIERARCHY starts here; save one clip to a file")
        label = self._labels[(before + index) % len(self._labels)]
        self._fail(f"{label} must be a finite number, not {reprlib.repr(word)}")
