"""Runs tests against Monado, a real OpenXR runtime, in tools/monado-sandbox."""

import functools
import importlib.util
import inspect
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import rollwalk as rw
from graphics import unavailable
from rollwalk import vr

PROJECT = Path(__file__).resolve().parents[1]
SANDBOX = PROJECT / "tools" / "monado-sandbox"
HAS_EXTENSION = importlib.util.find_spec("rollwalk._xr") is not None
needs_extension = pytest.mark.skipif(not HAS_EXTENSION, reason="rollwalk was built without VR")

# Nothing waits this long unless it has hung. No test depends on how fast the machine is.
PATIENCE = 240

# From the middle of a controller to the left wrist.
GRIP_TO_WRIST = (-0.075, 0.025, 0)

_COMPLAINT = re.compile(r"\[VALID_|VUID-|Validation (Error|Warning|Performance)|UNASSIGNED-|SYNC-")


def complaints(output):
    """What the OpenXR and Vulkan validation layers have printed."""
    return [line for line in output.splitlines() if _COMPLAINT.search(line)]


def _build_quirks(folder):
    from build_support.vr import find_kit

    if isinstance(kit := find_kit(), str):
        unavailable(kit)
    source, library = PROJECT / "tests/native/vr/quirks.c", folder / "quirks.so"
    options = ["-shared", "-fPIC", f"-I{PROJECT / 'csrc'}", f"-I{kit.openxr.include}"]
    command = ["cc", *options, source, "-o", library, "-ldl"]
    subprocess.run(command, env=os.environ | {"LD_PRELOAD": ""}, check=True)
    return library


def _sandboxed(command, settings):
    environment = os.environ | settings
    # A sanitizer is for rollwalk, and not for the service or the X server.
    preload = f"LD_PRELOAD={environment.pop('LD_PRELOAD', '')}"
    return subprocess.run(
        [SANDBOX, "--validate", "env", preload, *command],
        cwd=PROJECT,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        errors="replace",
        timeout=3 * PATIENCE,
    )


@functools.cache
def _obstacle():
    if not HAS_EXTENSION:
        return "rollwalk was built without VR"
    trial = _sandboxed(["true"], {})
    return trial.returncode and f"Monado's sandbox cannot run: {trial.stdout.strip()[-300:]}"


def in_sandbox(resolution=10, quirks=False):
    """Runs the test in a pytest of its own, with a new Monado and silent validation layers.

    `resolution` is a percentage. Software draws every pixel, so it is small unless they matter.
    With `quirks`, tests/native/vr/quirks.c stands between the client and the runtime.
    """

    def decorate(test):
        if "MONADO_SERVICE_PID" in os.environ:
            return test

        @functools.wraps(test)
        def outside(request, **_):
            if obstacle := _obstacle():
                unavailable(obstacle)
            command = [sys.executable, "-m", "pytest", "-qs", "-p", "no:cacheprovider"]
            settings = {
                "XRT_COMPOSITOR_SCALE_PERCENTAGE": str(resolution),
                "XRT_MESH_SIZE": "2",  # there is no lens to correct for
                "PYTEST_ADDOPTS": "",
                "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
            }
            if quirks:
                library = _build_quirks(request.getfixturevalue("tmp_path"))
                settings["LD_PRELOAD"] = f"{os.environ.get('LD_PRELOAD', '')} {library}"
            run = _sandboxed([*command, request.node.nodeid], settings)
            print(run.stdout)
            assert run.returncode == 0 and "1 passed" in run.stdout
            assert not complaints(run.stdout)

        request = inspect.Parameter("request", inspect.Parameter.POSITIONAL_OR_KEYWORD)
        outside.__signature__ = inspect.Signature(
            [request, *inspect.signature(test).parameters.values()]
        )
        return outside

    return decorate


class Player:
    """A scripted person at Monado's remote driver.

    A script is a generator. It changes `remote`, and each `yield` lets one frame go by.
    """

    def __init__(self, remote):
        self.remote = remote
        self.status = None

    @property
    def tracked(self):
        return self.status.frame.tracked

    def play(self, replicant, script, **options):
        """Teleoperates until the script ends, which it must."""
        ended = []

        def advance(status):
            self.status = status
            if status.frames and next(script, ended) is ended:
                ended.append(True)
            self.remote.send()
            return ended

        summary = vr.teleoperate(replicant, seconds=PATIENCE, until=advance, **options)
        assert ended, f"the script stuck at line {script.gi_frame.f_lineno}: {self.status}"
        return summary

    def press(self, side, button, done):
        """Holds a button until that has done something, and lets go."""
        controller = getattr(self.remote, side)
        controller.pressed = [button]
        yield from until(done)
        controller.pressed = []
        yield from until(lambda: not getattr(self.tracked, side).buttons)


def until(condition):
    while not condition():
        yield


def verified(path):
    """A recording that was closed, and that repeats bit for bit."""
    recording = rw.Recording.open(path)
    assert recording.complete and len(recording) > 0
    recording.verify()
    return recording
