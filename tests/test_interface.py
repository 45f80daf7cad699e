"""What the extension offers and what it needs."""

import ast
import inspect
import re
import shutil
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import pytest

import rollwalk as rw
from public_names import public, public_things
from rollwalk import _core

INEXACT = r"(a?(sin|cos|tan)h?|sincos|atan2|exp(2|m1)?|log(2|10|1p)?|pow|hypot|cbrt)f?"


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


@pytest.mark.skipif(shutil.which("nm") is None, reason="it needs binutils")
def test_the_core_takes_no_inexact_function_from_the_c_library():
    """Those change with the library's version. See csrc/base/elementary.h."""
    command = ["nm", "--dynamic", "--undefined-only", _core.__file__]
    listing = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    names = set(re.findall(r" U (\w+)", listing))
    if not any(name.startswith("_ZN11btRigidBody") for name in names):
        pytest.skip("a static Bullet's own needs are mixed in with ours")
    # The renderer's focal length is no part of a run.
    assert {name for name in names if re.fullmatch(INEXACT, name)} == {"tan"}


def is_described(thing):
    """A dataclass without a docstring is given its signature as one."""
    text = inspect.getdoc(thing)
    return bool(text) and not (inspect.isclass(thing) and text.startswith(f"{thing.__name__}("))


def test_every_public_name_has_a_docstring():
    things = {
        name: it
        for name, it in public_things("rw", rw)
        if isinstance(it, property) or not inspect.isdatadescriptor(it)  # a class describes those
    }
    assert {"rw.Replicant.move_by", "rw.ik.solve", "rw.rotations.rotate"} <= set(things)
    assert [name for name, it in things.items() if not is_described(it)] == []


LATE = """
import sys, gymnasium, rollwalk as rw
late = {"mcap", "rich", "cloudpickle", *(f"rollwalk.{name}" for name in rw._LATE_MODULES)}
assert not late & sys.modules.keys(), late & sys.modules.keys()
known = {id for id in gymnasium.registry if id.startswith("rollwalk/")}
gymnasium.make("rollwalk/Fetch-v0", scene="room")
assert known == set(rw.tasks.registry._FACTORIES)
from rollwalk import *
assert set(rw.__all__) <= set(dir(rw)) and Recorder is rw.demos.Recorder and not hasattr(rw, "gym")
print(rw.__version__)
"""


def test_importing_it_registers_the_tasks_and_leaves_the_upper_layers_until_they_are_used():
    run = subprocess.run([sys.executable, "-c", LATE], capture_output=True, text=True)
    assert (run.stdout.strip(), run.stderr) == (metadata.version("rollwalk"), "")
