"""The stubs tell the truth about the extension."""

import ast
from pathlib import Path

import rollwalk as rw
from rollwalk import _core


def public(names):
    return {name for name in names if not name.startswith("_")}


def declared(nodes):
    named = (ast.FunctionDef, ast.ClassDef)
    return public(
        [node.name for node in nodes if isinstance(node, named)]
        + [node.target.id for node in nodes if isinstance(node, ast.AnnAssign)]
    )


def test_the_stubs_declare_exactly_what_the_extension_has():
    files = Path(rw.__file__).parent.glob("_core*.pyi")
    stubs = [node for file in files for node in ast.parse(file.read_text()).body]
    assert declared(stubs) == public(vars(_core))
    for node in stubs:
        if isinstance(node, ast.ClassDef):
            assert declared(node.body) == public(vars(getattr(_core, node.name)))
