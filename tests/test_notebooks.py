"""Each notebook runs in a real kernel, and shows as many pictures as its stored copy."""

import nbformat
import numpy as np
import pytest

from kernels import NOTEBOOKS, executed, opened, pictures_in


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_runs_and_is_full_of_pictures(path):
    pictures = pictures_in(executed(path))
    assert len(pictures) == len(pictures_in(nbformat.read(path, as_version=4))) >= 3
    assert all(np.std(opened(data).convert("L")) > 10 for data in pictures)
