"""What the tests of the Vulkan renderer share."""

import os

import numpy as np
import pytest

import rollwalk as rw
from rollwalk.vr.offscreen import Offscreen

# As csrc/render/plain_item.h has it.
ITEM = np.dtype(
    [
        ("kind", "i4"),
        ("half", "f4", 3),
        ("position", "f4", 3),
        ("rotation", "f4", 4),
        ("mesh", "i4"),
        ("id", "i4"),
        ("color", "u1", 3),
        ("is_painted", "u1"),
        ("texture", "i4"),
        ("texture_offset", "f4", 3),
        ("texture_size", "f4"),
        ("first_bone", "i4"),
        ("skin_scale", "f4"),
        ("is_closed", "i4"),
    ]
)


def unavailable(reason):
    if os.environ.get("ROLLWALK_REQUIRE_VR") == "1":
        pytest.fail(f"ROLLWALK_REQUIRE_VR=1, but {reason}", pytrace=False)
    pytest.skip(reason)


def validated(size, samples=1):
    """A renderer that fails the test, as it closes, if the validation layer has objected."""
    try:
        return Offscreen(size, samples=samples, validate=True)
    except rw.Error as error:
        assert "undefined symbol: rw_" not in str(error), "add its source to build_support/vr.py"
        unavailable(str(error))


def items_of(picture, thing=None):
    items = np.frombuffer(picture.items, ITEM)
    return items if thing is None else items[items["id"] == thing.id]
