"""Runs a notebook. As a script, it runs those named or else all, and stores their outputs.

python tests/kernels.py [NOTEBOOK...]
"""

import base64
import io
import sys
import tempfile
from pathlib import Path

import nbformat
from jupyter_client import AsyncKernelManager
from nbclient import NotebookClient
from PIL import Image

NOTEBOOKS = sorted((Path(__file__).parents[1] / "notebooks").glob("*.ipynb"))


def executed(path):
    """Run in an empty folder, by a kernel that listens on no port."""
    notebook = nbformat.read(path, as_version=4)
    with tempfile.TemporaryDirectory() as folder:
        kernel = AsyncKernelManager(transport="ipc", ip=f"{folder}/kernel")
        client = NotebookClient(notebook, kernel, timeout=300, record_timing=False)
        return client.execute(cwd=folder, cleanup_kc=True)


def pictures_in(notebook):
    """The data of each output that has one."""
    outputs = (it.get("data", {}) for cell in notebook.cells for it in cell.get("outputs", []))
    return [data for data in outputs if {"image/png", "image/jpeg"} & set(data)]


def opened(data):
    return Image.open(io.BytesIO(base64.b64decode(data.get("image/png") or data["image/jpeg"])))


def shrink(data):
    """A shaded picture takes a tenth of the room as a JPEG."""
    image, file = opened(data).convert("RGB"), io.BytesIO()
    if len(data["image/png"]) > 50_000:
        image.thumbnail((1000, 1000))
        image.save(file, "JPEG", quality=88)
        data["image/jpeg"] = base64.b64encode(file.getvalue()).decode()
        del data["image/png"]


if __name__ == "__main__":
    for path in sys.argv[1:] or NOTEBOOKS:
        notebook = executed(path)
        for data in pictures_in(notebook):
            shrink(data)
        nbformat.write(notebook, path)
