"""Reads users' files however they were saved, and writes files whole or not at all."""

import contextlib
import gzip
import io
import json
import os
import reprlib
import secrets
import shutil
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import BinaryIO, NoReturn

FilePath = str | os.PathLike[str]

PIECE_SIZE = 2**22
_MOST_UNCOUNTED = 2**26
_GZIP = b"\x1f\x8b"
_OTHER_FORMATS = {
    b"\x89PNG": "a PNG picture",
    b"\xff\xd8\xff": "a JPEG picture",
    b"GIF8": "a GIF picture",
    b"PK\x03\x04": "a ZIP archive",
    b"%PDF": "a PDF document",
    b"glTF": "a binary glTF model",
    b"Kaydara FBX": "an FBX scene",
    b"; FBX": "an FBX scene",
    b"BLENDER": "a Blender scene",
    b"version https://git-lfs": "a Git LFS pointer",
    b"\x89RWW": "a saved world (World.load opens it)",
    b"RWSN": "a snapshot (World.restore takes it)",
    b"\x89MCAP": "a recording (Recording.open opens it)",
    b"\x80\x04": "a pickle",
    b"\x80\x05": "a pickle",
    b"<": "HTML or XML",
    _GZIP: "gzip inside gzip",
}


def checked_path(path: FilePath, kind: str) -> Path:
    """Refuses what is not a path. `kind` names the file's format."""
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"expected the path of a {kind} file, not {reprlib.repr(path)}")
    return Path(path)


def read_bytes(path: Path, kind: str, limit: int, fail: Callable[[str], NoReturn]) -> bytes:
    """As `contents`, but refuses a file that is known to have another format than `kind`."""
    data = contents(path, limit, fail)
    if (description := described(data)) and not description.startswith(kind):
        fail(f"is {description}, not {kind}")
    return data


def contents(path: Path, limit: int, fail: Callable[[str], NoReturn]) -> bytes:
    """Returns a file's bytes, unpacked if it is gzipped.

    `limit` is in bytes, both before and after unpacking. `fail` raises an error from the words
    that follow "the file".
    """
    if path.is_dir():
        fail("is a folder; give the path of a file")
    with path.open("rb") as file:
        if file.peek(2).startswith(_GZIP):
            try:
                data = _read_at_most(gzip.GzipFile(fileobj=file), limit, file.seekable())
            except (EOFError, gzip.BadGzipFile, zlib.error) as error:
                fail(f"is a cut-off or damaged gzip file ({error})")
        else:
            is_small = os.fstat(file.fileno()).st_size <= limit
            data = _read_at_most(file, limit, False) if is_small else None
    if data is None:
        fail(f"holds more than the limit of {limit // 2**20} MiB")
    return data


def _read_at_most(file: io.BufferedIOBase, limit: int, can_rewind: bool) -> bytes | None:
    def pieces() -> Iterator[bytes]:
        if can_rewind:
            file.seek(0)
        return iter(lambda: file.read(PIECE_SIZE), b"")

    return joined(pieces, limit, can_rewind)


def joined(pieces: Callable[[], Iterator[bytes]], limit: int, can_repeat: bool) -> bytes | None:
    """All of them, or None if they come to more than `limit` bytes.

    A small file can unpack to any size, so what is large is counted first and then read again.
    """
    kept, size, most_kept = [], 0, _MOST_UNCOUNTED if can_repeat else limit
    for piece in pieces():
        size += len(piece)
        if size > limit:
            return None
        if size <= most_kept:
            kept.append(piece)
    return b"".join(kept) if size <= most_kept else joined(pieces, limit, False)


def decoded(data: bytes) -> str:
    """Text in UTF-8, UTF-16, UTF-32 or an 8-bit encoding."""
    # The test for JSON suits any text that starts in ASCII, with a byte-order mark or without.
    encoding = json.detect_encoding(data)
    if encoding != "utf-8":
        return data.decode(encoding, errors="ignore")
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data.decode("latin-1")


def described(data: bytes) -> str:
    """Words for the kind of file that begins so, or none if it is not known."""
    return next((words for start, words in _OTHER_FORMATS.items() if data.startswith(start)), "")


def is_of_kind(path: Path, suffix: str, kind: str) -> bool:
    """Whether a file's name ends so, or it begins as one that is `described` as `kind`."""
    if path.name.lower().removesuffix(".gz").endswith(suffix):
        return True
    if not path.is_file():  # a pipe can be read only once
        return False
    with path.open("rb") as file:
        return described(file.read(64)).startswith(kind)


def write_bytes(path: Path, data: bytes) -> None:
    """Replaces a file, as `replacing` does. A name that ends in .gz is gzipped."""
    if path.suffix.lower() == ".gz":
        data = gzip.compress(data, mtime=0)
    with replacing(path) as file:
        file.write(data)


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A draft that takes a file's place as the block ends. A failure leaves the old as it was."""
    if path.exists() and not path.is_file():
        with path.open("wb") as file:  # A pipe or a device is written to, never replaced.
            yield file
        return
    target = path.resolve()
    draft = target.with_name(f".{secrets.token_hex(8)}.part")
    try:
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    finally:
        draft.unlink(missing_ok=True)
