"""Random actions, removals and teleports at once, beside a twin that only replays the records."""

import numpy as np
import pytest

import rollwalk as rw
from scenery import Status, add_basket

CLIP = rw.Clip.builtin("wave")


def crowded_room():
    world = rw.scenes.room(4, 4)
    world.add_clip(CLIP)
    for x in (-0.7, 0.7):
        rw.Replicant(world, (x, 0.8, 0), np.pi * (x > 0), max_lift=3 if x > 0 else None)
        rw.WheelchairReplicant(world, (1.6 * x, -0.8, 0), np.pi * (x > 0))
    return world


def add_things(world, place, in_basket):
    cube = world.add_box((0.05,) * 3, place + (0, 0, 0.036), asleep=True)
    return add_basket(world, place, asleep=True) if in_basket else cube


def act(worlds, random):
    """Does something in the first world, and makes any edit in both."""
    world = worlds[0]
    actor, other = (world.replicants[i] for i in random.choice(4, 2, replace=False))
    body, arm = world.bodies[-1], rw.Arm(random.integers(2))
    ahead = random.uniform((0.3, -0.4, 0.3), (0.6, 0.4, 1.3))
    place = np.clip(actor.position + rw.rotations.rotate(actor.rotation, ahead), -1.8, 1.8)
    target, in_basket = (body, other, place)[random.integers(3)], random.random() < 0.3
    floor, heading = (*random.uniform(-1.7, 1.7, 2), 0), random.uniform(-3, 3)

    is_static = body.motion == "static"

    def fetch():
        thing, _ = (add_things(each, place, in_basket) for each in worlds)
        return actor.pick_up(thing)

    def edit(change):
        for each in worlds:
            try:
                change(each)
            except ValueError as error:
                assert "inside" in str(error) or "beyond a wall" in str(error)

    choices = [
        *[fetch] * 4,
        lambda: actor.move_to(target),
        lambda: actor.move_by(heading, reset_arms=in_basket),
        lambda: actor.reach_for(target, arm, from_held=in_basket, plan="reset"),
        lambda: actor.place(place),
        lambda: actor.put_in(body),
        lambda: actor.give(other),
        lambda: actor.drop(velocity=4 * ahead, offset=0.1 * in_basket),
        lambda: actor.look_at(target),
        lambda: actor.animate(CLIP, upper_body=in_basket),
        lambda: actor.set_targets(head=ahead),
        lambda: actor.set_targets(head="rest"),
        lambda: edit(lambda each: each.get(actor.id).teleport(floor, heading)),
        lambda: edit(lambda each: is_static or each.remove(body.id)),
    ]
    return choices[random.integers(len(choices))]()


@pytest.mark.parametrize("seed", range(8))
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
    assert all(
        each.done and (each.status == Status.success) != bool(each.reason) for each in actions
    )
    assert sum(each.status == Status.success for each in actions) > 10
    for thing in world.bodies + world.replicants:
        assert np.array_equal(thing.pose, twin.get(thing.id).pose)
        assert np.abs(thing.position[:2]).max() < 2.2
