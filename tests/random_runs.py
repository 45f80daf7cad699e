"""A crowded room in which anything may happen, for the tests of replay and of stored state.

A feature that adds state adds a way to change it to `act`.
"""

import numpy as np

import rollwalk as rw
from avatar_files import tiny
from meshes import cup, revolved
from scenery import add_basket, add_table

CLIP = rw.Clip.builtin("wave")
CUP = cup(0.03, 0.06).mesh()
MOUND = revolved([(0.35, 0), (0.2, 0.012), (0, 0.015)]).mesh()
TABLE = len(rw.scenes.room(4, 4).bodies) + 1


def crowded_room():
    world = rw.scenes.room(4, 4)
    world.add_clip(CLIP)
    add_table(world, 1.1).position = (0, 1.8, 0)
    door = world.add_box((0.04, 0.6, 1.2), (1.6, 0.1, 0.8), mass=8.0, category="door")
    world.add_joint(door, "revolute", anchor=(0, 0.3, 0), limits=(-1.5, 0), friction=0.3)
    drawer = world.add_box((0.3, 0.3, 0.1), (-1.8, 0.1, 0.7))
    world.add_joint(drawer, "prismatic", axis=(1, 0, 0), limits=(0, 0.25), friction=2.0)
    flap = world.add_box((0.02, 0.2, 0.2), (-1.63, 0.1, 0.6), mass=0.2)
    world.add_joint(flap, "revolute", drawer, anchor=(0, 0, 0.1), axis=(0, 1, 0), damping=0.01)
    for level in range(4):
        world.add_box((0.2, 0.2, 0.1), (0.01 * level, -1.6, 0.05 + 0.1 * level))
    world.add_mesh(MOUND, (0, -0.4, 0), motion="static")
    world.add_mesh(CUP, (0.1, -0.5, 0.3), (0.3, 0, 0, 1), mass=0.2)
    world.add_sphere(0.1, (0, -0.2, 0.8), bounce=0.6)
    world.add_cylinder(0.05, 0.3, (0.2, 0, 0.3), (0.6, 0, 0, 0.8))
    for x in (-0.7, 0.7):
        rw.Replicant(world, (x, 0.8, 0), np.pi * (x > 0), max_lift=3 if x > 0 else None)
        rw.WheelchairReplicant(
            world, (1.6 * x, -0.8, 0), np.pi * (x > 0), avatar=tiny() if x > 0 else None
        )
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

    hand = rw.teleop.Hand((*ahead, 0, 0, 0, 1), trigger=float(in_basket))
    tracked = rw.teleop.Tracked(world.time, (0, 0, 1.3, 0, 0, 0, 1), right=hand)
    is_static = body.motion == "static"
    is_free = body.motion == "dynamic" and body.holder is None

    jointed = world.joints[random.integers(2)].body.id
    setting = ("position", "velocity", "friction", "damping")[random.integers(4)]
    amount = 0.4 * ahead[0] * (-1 if jointed == TABLE + 1 and setting == "position" else 1)

    def fetch():
        thing, *_ = (add_things(each, place, in_basket) for each in worlds)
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
        lambda: actor.turn_by(heading),
        lambda: actor.turn_to(target),
        lambda: actor.grasp(body, arm),
        lambda: actor.reset_arm(arm),
        lambda: actor.rotate_head("yaw", heading / 3),
        lambda: actor.reset_head(),
        lambda: actor.navigate_to(floor if in_basket else other, patience=1.0),
        lambda: actor.patrol([floor, place], yields=not in_basket, loop=False, patience=1.0),
        lambda: actor.forget() if in_basket else actor.visible_objects().clear(),
        lambda: actor.set_fingers(arm, "fist" if in_basket else np.zeros((5, 4))),
        lambda: actor.control["displacement"].fill(0.2 * ahead[1]),
        lambda: rw.teleop.Operator(actor, locomotion="stick").apply(tracked),
        lambda: edit(lambda each: setattr(each.get(TABLE), "velocity", (0.01 * heading, 0, 0))),
        lambda: edit(lambda each: each.add_mesh(CUP, place, mass=2.0)),
        lambda: actor.drive(ahead[0], ahead[1]),
        lambda: setattr(actor.collision_detection, "avoid", in_basket),
        lambda: actor.collision_detection.exclude_objects.append(body),
        lambda: edit(lambda each: setattr(each.get(body.id), "color", np.abs(ahead) / 2)),
        lambda: edit(lambda each: is_free and each.get(body.id).apply_force(9 * ahead, place)),
        lambda: edit(lambda each: setattr(each.get(jointed).joint, setting, amount)),
        lambda: (
            actor.open(jointed, patience=1.0)
            if heading > -1
            else actor.close(jointed, patience=1.0)
        ),
        lambda: actor.set_grip(arm, in_basket),
        lambda: actor.set_targets(head=ahead),
        lambda: actor.set_targets(head="rest"),
        lambda: edit(lambda each: each.get(actor.id).teleport(floor, heading)),
        lambda: edit(lambda each: is_static or each.remove(body.id)),
    ]
    return choices[random.integers(len(choices))]()
