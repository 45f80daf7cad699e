"""Random actions, removals and teleports at once, beside a twin that only replays the records."""

import numpy as np
import pytest

from random_runs import act, crowded_room
from scenery import Status


@pytest.mark.parametrize("seed", range(5))
def test_every_action_ends_with_a_reason_and_the_records_replay_them_all(seed):
    random = np.random.default_rng(seed)
    world, twin = crowded_room(), crowded_room()
    actions = []
    for order in range(130):
        if order < 100 and (action := act([world, twin], random)):
            actions.append(action)
        for _ in range(40):
            world.step()
            for replicant in world.replicants:
                twin.get(replicant.id).control = replicant.last_control
            twin.step()
        # A throw and a fall from as high as a hand goes make less than this.
        assert max(np.linalg.norm(body.velocity) for body in world.bodies) < 10
    assert all(
        each.done and (each.status == Status.success) != bool(each.reason) for each in actions
    )
    assert sum(each.status == Status.success for each in actions) > 10
    for thing in world.bodies + world.replicants:
        assert np.array_equal(thing.pose, twin.get(thing.id).pose)
        assert np.abs(thing.position[:2]).max() < 2.2
