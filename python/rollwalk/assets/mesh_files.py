"""Checks a mesh's file, and has trimesh read it and the files that it names."""

from __future__ import annotations

import io
import json
import re
import struct
import urllib.parse
import warnings
from pathlib import Path
from typing import Any, NoReturn

from rollwalk import _core, _files
from rollwalk._extras import imported
from rollwalk.errors import MALFORMED, SceneFileError, SceneWarning

MOST_BYTES = 512 * 2**20

# What each is, in the words of `_files.described`.
FORMATS = {
    ".glb": "a binary glTF model",
    ".gltf": "a binary glTF model",
    ".obj": "an OBJ mesh",
    ".stl": "an STL mesh",
    ".ply": "a PLY mesh",
    ".dae": "HTML or XML",
}
GLTF = (".glb", ".gltf")

# Without a decoder, these would be read as a heap of zeros.
_PACKINGS = ("KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_meshopt_compression")


def suffix_of(path: Path) -> str:
    """In lower case, and without a closing .gz."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def find_file(folder: Path, name: str) -> Path | None:
    """A file that another names, perhaps in the manner of Windows, or as a URL."""
    for text in (name, urllib.parse.unquote(name)):
        relative = Path(text.replace("\\", "/").replace("\0", ""))
        for path in (folder / relative, folder / relative.name):
            if path.is_file():
                return path
            others = sorted(path.parent.iterdir()) if path.parent.is_dir() else []
            for other in others:
                if other.name.lower() == path.name.lower() and other.is_file():
                    return other
    return None


class MeshFile:
    """One file. Its errors and warnings name it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.suffix = suffix_of(path)
        self._missing: list[str] = []

    def fail(self, problem: str) -> NoReturn:
        """Raises an error from the words that follow "the file"."""
        raise SceneFileError(f"{self.path}: the file {problem}") from None

    def check_count(self, triangles: int) -> None:
        """Refuses too many."""
        if triangles > _core.MAX_TRIANGLES:
            self.fail(
                f"has {triangles:,} triangles, and the limit is {_core.MAX_TRIANGLES:,}; "
                "decimate it"
            )

    def read(self) -> Any:
        """Returns a trimesh.Scene."""
        data = self._checked_bytes()
        trimesh = imported("trimesh", "reading a mesh", "meshes")
        imported("PIL.Image", "reading a mesh", "meshes")
        if self.suffix == ".dae":
            imported("collada", "reading a COLLADA file", "meshes")
        kind = "glb" if data.startswith(b"glTF") else self.suffix[1:]
        try:
            scene = trimesh.load_scene(
                io.BytesIO(data), kind, self._resolver(trimesh), process=False
            )
        except MemoryError:
            raise
        except Exception as error:  # its readers raise whatever a damaged file leads them to
            if self._missing:
                self.fail(f"names {self._missing[-1]!r}, which is missing")
            self.fail(f"is damaged, or is not {self.suffix[1:].upper()} ({error!r:.200})")
        if self._missing:
            names = ", ".join(map(repr, dict.fromkeys(self._missing)))
            warnings.warn(
                f"{self.path}: its colours may be wrong, as it names {names}, which is missing",
                SceneWarning,
                stacklevel=2,
            )
        return scene

    def _checked_bytes(self) -> bytes:
        if self.suffix not in FORMATS and not self.path.is_dir():
            self.path.stat()  # one that is missing says so
            self.fail(f"is not a mesh that can be read; its name must end in {', '.join(FORMATS)}")
        if self.path.stat().st_size > MOST_BYTES:
            self.fail(f"holds more than the limit of {MOST_BYTES // 2**20} MiB")
        data = _files.read_bytes(
            self.path, FORMATS.get(self.suffix, "a mesh"), MOST_BYTES, self.fail
        )
        if not data.strip():
            self.fail("is empty")
        if self.suffix in GLTF:
            return self._checked_gltf(data)
        if self.suffix == ".stl":
            return self._checked_stl(data)
        if self.suffix == ".ply" and (count := re.search(rb"element face (\d{1,18})", data[:9999])):
            self.check_count(int(count[1]))
        if self.suffix == ".obj":
            self.check_count(data.count(b"\nf "))
            return _tidied(data)
        return data

    def _checked_stl(self, data: bytes) -> bytes:
        count = int.from_bytes(data[80:84], "little")
        if len(data) != 84 + 50 * count:
            text = _tidied(data)
            if text[:5].lower() == b"solid" and b"\0" not in text[:1000]:
                self.check_count(text.count(b"endfacet"))
                if b"endsolid" not in text[-1000:].lower():
                    self.fail("is cut off: it does not end with 'endsolid'")
                return text
            if len(data) < 84 + 50 * count:
                self.fail("is cut off, or is not STL")
        self.check_count(count)
        return data[: 84 + 50 * count]

    def _checked_gltf(self, data: bytes) -> bytes:
        try:
            if data.startswith(b"glTF"):
                _, size, length = struct.unpack_from("<3I", data, 4)
                if size > len(data):
                    self.fail(f"is cut off: it has {len(data):,} of its {size:,} bytes")
                tree = parsed_gltf(data[20 : 20 + length])
            else:
                data = _files.decoded(data).encode()
                tree = parsed_gltf(data)
            version, count = str(tree["asset"]["version"]), _count_triangles(tree)
            packings = [name for name in _PACKINGS if name in tree.get("extensionsRequired", [])]
        except SceneFileError:
            raise
        except MALFORMED as error:
            self.fail(f"is damaged, or is not glTF ({error!r:.200})")
        if not version.startswith("2"):
            self.fail(f"is glTF {version}; export it as glTF 2")
        if packings:
            self.fail(f"is compressed with {packings[0]}; export it without")
        self.check_count(count)
        return data

    def _resolver(self, trimesh: Any) -> Any:
        # trimesh's own fails in silence, and knows only one spelling of a name.
        resolver = trimesh.resolvers.FilePathResolver(self.path.absolute())
        resolver.get = self._companion
        return resolver

    def _companion(self, name: str) -> bytes:
        # A material's map may follow options, such as "-s 1 1 1 wood.png".
        names = [name, name.split()[-1]] if name.startswith("-") else [name]
        path = next(filter(None, (find_file(self.path.parent, it) for it in names)), None)
        if path is None or path.stat().st_size > MOST_BYTES:
            self._missing.append(name)
            raise FileNotFoundError(name)
        data = path.read_bytes()
        return _tidied(data) if path.suffix.lower() == ".mtl" else data


def parsed_gltf(text: bytes) -> Any:
    """glTF lets an index or a count be written as 3.0."""

    def number(digits: str) -> float:
        value = float(digits)
        return int(value) if value.is_integer() and abs(value) < 2**53 else value

    return json.loads(text, parse_float=number)


def _tidied(data: bytes) -> bytes:
    """Lines of words in UTF-8, with single spaces between them, and without comments."""
    text = _files.decoded(data).replace("\r\n", "\n").replace("\r", "\n").replace("\t", " ")
    text = text.replace("\\\n", " ")
    if "#" in text:
        text = re.sub(r"(?m)(^| )#.*", "", text)
    while "  " in text:
        text = text.replace("  ", " ")
    return text.replace("\n ", "\n").replace(" \n", "\n").strip().encode() + b"\n"


def _count_triangles(tree: dict[str, Any]) -> int:
    """Of every node, so that a mesh counts each time that it is placed."""

    def count_in(primitive: dict[str, Any]) -> int:
        accessor = primitive.get("indices", primitive["attributes"].get("POSITION"))
        count = 0 if accessor is None else int(tree["accessors"][accessor]["count"])
        return count // 3 if primitive.get("mode", 4) <= 4 else count

    counts = [sum(map(count_in, mesh["primitives"])) for mesh in tree.get("meshes", [])]
    placed = sum(counts[node["mesh"]] for node in tree.get("nodes", []) if "mesh" in node)
    return max(placed, sum(counts))
