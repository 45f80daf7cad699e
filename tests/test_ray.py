"""Ray runs only in tools/ray-sandbox, where it can reach nothing. Never import it here."""

import hashlib
import importlib.util
import re
import subprocess
import sys
from pathlib import Path

import pytest

from demonstrations import runs_in, wander
from rollwalk.datasets import collect, export

TESTS = Path(__file__).resolve().parent
SANDBOX = TESTS.parent / "tools" / "ray-sandbox"


def sandboxed(argument, *modules):
    for module in modules:
        if importlib.util.find_spec(module) is None:
            pytest.skip(f"needs {module}")
    if (trial := subprocess.run([SANDBOX, "true"], capture_output=True, text=True)).returncode:
        pytest.skip(trial.stderr)
    command = [SANDBOX, sys.executable, TESTS / "ray_cluster.py", argument]
    result = subprocess.run(command, cwd=TESTS, capture_output=True, text=True, timeout=900)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout + result.stderr


def files_in(folder):
    """Digests, so that a failure names the file and does not print it."""
    paths = (it for it in folder.rglob("*") if it.is_file())
    return {
        str(it.relative_to(folder)): hashlib.sha256(it.read_bytes()).hexdigest() for it in paths
    }


def test_a_cluster_gives_what_one_machine_does_though_workers_are_killed(tmp_path):
    output = sandboxed(tmp_path, "ray", "pyarrow")
    assert "seed 6: its worker was killed 3 times" in output
    assert "damaged.mcap: it is empty" in output
    collect("tests/Perilous-v0", 6, tmp_path / "local", wander, workers=1)
    assert runs_in(tmp_path / "episodes") == runs_in(tmp_path / "local")
    export(tmp_path / "episodes", tmp_path / "local_set", cameras="head:16", workers=1)
    assert files_in(tmp_path / "set") == files_in(tmp_path / "local_set") != {}


def test_rllib_trains_as_the_manual_says(tmp_path):
    """`tree` comes with ray[rllib], which holds Gymnasium back and so is in no extra."""
    page = (TESTS.parent / "docs" / "clusters.md").read_text("utf-8")
    (example,) = re.findall(r"^```python\n(.*?)^```", page, re.MULTILINE | re.DOTALL)
    (tmp_path / "example.py").write_text(example)
    output = sandboxed(tmp_path / "example.py", "ray", "tree", "torch")
    assert re.search(r"^\d+ steps, mean return -?\d", output, re.MULTILINE)
