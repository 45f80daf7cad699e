"""Includes and imports only point down the layers of docs/architecture.md, and names are unique."""

import ast
import re
from collections import Counter
from pathlib import Path

PROJECT = Path(__file__).parents[1]
CORE, PACKAGE = PROJECT / "csrc", PROJECT / "python/rollwalk"

# Conveniences that the public API has on a lower class. Each imports when it is called.
CALLS_UPWARDS = {
    ("ik/pose.py", "clips"),  # Pose.save_bvh
    ("ik/skeleton.py", "avatars"),  # Skeleton.from_avatar
    ("meaning/world_methods.py", "scenes"),  # World.add_object
    ("demos/episode.py", "tasks"),  # TaskEpisode.make_env
}


def layers(heading):
    """The place of each name in the first column of the table with this heading."""
    page = (PROJECT / "docs/architecture.md").read_text("utf-8")
    table = page.partition(f"| {heading} |")[2].partition("\n\n")[0]
    cells = "".join(re.findall(r"^\|([^|]*)\|", table, re.MULTILINE))
    return {name: place for place, name in enumerate(re.findall(r"`(\w+)`", cells))}


def imports(node, is_deferred=False):
    """Each module of the package that is imported at run time, and whether inside a function."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.If) and ast.unparse(child.test) == "TYPE_CHECKING":
            continue
        if isinstance(child, ast.Import | ast.ImportFrom):
            assert not getattr(child, "level", 0), "relative imports would not be checked"
            prefix = f"{child.module}." if isinstance(child, ast.ImportFrom) else ""
            for top, *rest in ((prefix + it.name).split(".") for it in child.names):
                if top == "rollwalk":
                    yield rest[0] if rest else "__init__", is_deferred
        yield from imports(child, is_deferred or isinstance(child, ast.FunctionDef))


def test_includes_point_down():
    places = layers("Folder")
    assert set(places) == {folder.name for folder in CORE.iterdir()}
    upwards = [
        f"{file.relative_to(CORE)} includes {folder}"
        for file in CORE.glob("*/*.[ch]*")
        for folder in re.findall(r'#include "([\w.]+)/', file.read_text("utf-8"))
        if places[folder] > places[file.parent.name]
    ]
    assert upwards == []


def test_no_two_headers_define_one_name():
    """A compiler only says so once some file comes to include both."""
    definition = r"^(?:\} |#define |static inline [^(]*?(?=\w+\())((?:rw|RW)_\w+)"
    homes = Counter(
        name
        for file in CORE.glob("*/*.h")
        for name in set(re.findall(definition, file.read_text("utf-8"), re.MULTILINE))
    )
    assert len(homes) > 500
    assert [name for name, count in homes.items() if count > 1] == []


def test_imports_point_down():
    places = layers("Module")
    files = [it.relative_to(PACKAGE) for it in PACKAGE.rglob("*.py")]
    assert set(places) - {"_core", "_xr"} == {Path(it.parts[0]).stem for it in files}
    upwards = {
        (str(file), module, is_deferred)
        for file in files
        for module, is_deferred in imports(ast.parse((PACKAGE / file).read_text("utf-8")))
        if places[module] > places[Path(file.parts[0]).stem]
    }
    assert upwards == {(*pair, True) for pair in CALLS_UPWARDS}
