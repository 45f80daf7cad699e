"""Contacts that must not depend on luck in the last bits."""

import numpy as np
import pytest
from pytest import approx

import rollwalk as rw
from tests.scenery import open_floor


@pytest.mark.parametrize("shape", [rw.Box((0.2, 0.2, 0.1)), rw.Cylinder(0.1, 0.1)], ids=repr)
def test_a_stack_stands_wherever_it_is_built(shape):
    random = np.random.default_rng(0)
    for _ in range(20):
        world = open_floor()
        centre = random.uniform(-1, 1, 2)
        stack = [
            world.add_compound([shape], (*random.normal(centre, 1e-4), 0.05 + 0.1 * level))
            for level in range(8)
        ]
        world.step(300)
        assert stack[-1].position[2] == approx(0.75, abs=2e-3)
        assert np.linalg.norm(stack[-1].position[:2] - centre) < 0.01
        assert stack[-1].asleep
