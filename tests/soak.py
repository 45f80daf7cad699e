"""Random steps across generated homes, with both bodies and every collision rule off.

Nobody may leave the building, tip, or stop being finite. Each home's run follows from its seed.
"""

import argparse
import contextlib
import math
import sys
import time

import numpy as np
import shapely

import rollwalk as rw

STEPS_A_HOME = 20_000
STEPS_BETWEEN_LOOKS, STEPS_BETWEEN_ORDERS = 10, 100
# Metres under the floor, for the base and each part. A trunk that lies down sinks a shoulder in.
DEEPEST = np.array([0.01] + [0.05 if "upper_arm" in part.name else 0.01 for part in rw.BodyPart])
# A chair pitches and rolls by up to 0.22 rad each.
MOST_TILT = math.acos(math.cos(0.22) ** 2) + 1e-3
CLIPS = [rw.Clip.builtin(name) for name in ("bow", "point", "wave")]


def peopled_home(seed):
    random = np.random.default_rng(seed)
    doors, dt = ("open", "mixed", "closed")[seed % 3], (0.01, 0.01, 0.02, 0.01, 0.05)[seed % 5]
    world = rw.scenes.home(seed, accessible=seed % 2 == 0, doors=doors, dt=dt)
    heights, solid = random.uniform(1.2, 2.1, 2), random.random(2) < 0.5
    chair = rw.WheelchairReplicant(world, *world.start, height=heights[0], solid=solid[0])
    for *position, heading in chair.random_places(20, seed=seed, within=2.0):
        with contextlib.suppress(ValueError):  # the chair is there
            rw.Replicant(world, position, heading, height=heights[1], solid=solid[1])
            break
    for replicant in world.replicants:
        replicant.collision_detection = rw.CollisionDetection(False, False, False, (), False)
    return world, random


def give_order(actor, other, loose, random):
    """Many are beyond what a body can do, and aim through walls."""
    distances = np.linalg.norm([body.position for body in loose] - actor.position, axis=1)
    near = loose[random.choice(np.argsort(distances)[:3])]
    far = actor.position + (*random.uniform(-8, 8, 2), 0)
    arm, pair, limb = (
        rw.Arm(random.integers(2)),
        random.uniform(-1, 1, 2),
        rw.Limb(random.integers(11)),
    )
    orders = [
        *[lambda: actor.drive(3 * pair[0], 2 * pair[1])] * 4,
        *[lambda: actor.move_to(far, speed=9, reset_arms=False)] * 3,
        lambda: actor.move_to(other, arrived_at=0.01),
        lambda: actor.move_to(near, arrived_at=0.01),
        lambda: actor.turn_by(6 * pair[0]),
        lambda: actor.apply_impulse((*(400 * pair), 0)),
        lambda: actor.control["displacement"].__setitem__(..., (*pair, pair[0])),
        lambda: actor.set_targets(**{limb.name: random.uniform(-2, 2, 7)}),
        lambda: actor.set_targets(**{each.name: "rest" for each in rw.Limb}),
        lambda: actor.reach_for(near, arm),
        lambda: actor.set_grip(arm, pair[0] > -0.5),
        lambda: actor.pick_up(near),
        lambda: actor.drop(velocity=(*(8 * pair), 2)),
        lambda: actor.animate(CLIPS[random.integers(3)], speed=3, blend=0.05),
        # These are rare, since one plan takes as long as thousands of steps.
        lambda: pair[1] > 0.9 and actor.navigate_to(loose[random.integers(len(loose))]),
        lambda: pair[1] > 0.7 and near.joint and (actor.open if pair[0] > 0 else actor.close)(near),
    ]
    if isinstance(actor, rw.WheelchairReplicant):
        orders += [lambda: actor.set_wheel_torques(*(60 * pair))] * 2
    try:
        orders[random.integers(len(orders))]()
    except ValueError as error:
        if "is held by the replicant itself" not in str(error):
            raise


def first_fault(world, bases, parts):
    """Of poses (looks, replicants, 7) and (looks, replicants, parts, 7): its look, and words."""
    # Rooms meet in the middles of their walls, or at their faces.
    rooms = [shapely.Polygon(room.polygon).buffer(0.06, join_style="mitre") for room in world.rooms]
    floor = shapely.union_all(rooms)
    x, y, z = np.moveaxis(np.concatenate([bases[:, :, None], parts], axis=2)[..., :3], -1, 0)
    ceiling = max(body.bounds[1, 2] for body in world.bodies if body.motion == "static")
    faults = {
        "is not finite": ~np.isfinite(parts).all(axis=(2, 3)),
        "is beyond the outer wall": ~shapely.contains_xy(floor, x, y).all(axis=2),
        "is under the floor or over the roof": ((z < -DEEPEST) | (z > ceiling)).any(axis=2),
        "has tipped": 1 - 2 * (bases[..., 3] ** 2 + bases[..., 4] ** 2) < math.cos(MOST_TILT),
    }
    found = [
        (look, f"the {type(world.replicants[place]).__name__} {words}")
        for words, where in faults.items()
        for look, place in np.argwhere(where)[:1]
    ]
    return min(found, default=None)


def run(seed, steps=STEPS_A_HOME):
    """Returns words for the first fault, or None; and the metres that the two travelled."""
    world, random = peopled_home(seed)
    people = world.replicants
    loose = [body for body in world.bodies if body.motion == "dynamic"]
    bases, parts = [], []
    for look in range(steps // STEPS_BETWEEN_LOOKS):
        for actor, other in (people, people[::-1]):
            if random.random() < STEPS_BETWEEN_LOOKS / STEPS_BETWEEN_ORDERS:
                give_order(actor, other, loose, random)
        try:
            world.step(STEPS_BETWEEN_LOOKS)
        except rw.Error as error:
            return f"at step {look * STEPS_BETWEEN_LOOKS}, {error}", 0.0
        seen = [each.observe() for each in people]
        bases.append([each["pose"] for each in seen])
        parts.append([each["body_parts"] for each in seen])
    fault = first_fault(world, bases := np.array(bases), np.array(parts))
    travelled = float(np.linalg.norm(np.diff(bases[..., :2], axis=0), axis=-1).sum())
    return fault and f"at step {(fault[0] + 1) * STEPS_BETWEEN_LOOKS}, {fault[1]}", travelled


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--steps", type=int, default=10_000_000, help="in all (default: ten million)"
    )
    parser.add_argument("--seed", type=int, default=0, help="of the first home (default: 0)")
    options = parser.parse_args()
    homes, faults, metres = math.ceil(options.steps / STEPS_A_HOME), 0, 0.0
    for seed in range(options.seed, options.seed + homes):
        fault, travelled = run(seed)
        faults, metres = faults + bool(fault), metres + travelled
        if fault:
            print(f"home {seed}: {fault}", flush=True)
        if seed % 25 == 24:
            print(f"to home {seed}: {metres / 1000:.1f} km, {faults} faults", flush=True)
    print(
        f"{homes * STEPS_A_HOME:,} steps in {homes} homes, {metres / 1000:.1f} km travelled, "
        f"{faults} faults, {time.process_time():.0f} s of processor time"
    )
    sys.exit(faults > 0)


if __name__ == "__main__":
    main()
