"""A small file of each format version, which every later version must open.

`python -m samples`, in tests/, adds those of the present versions. It never replaces one.
"""

from pathlib import Path

import numpy as np

import rollwalk as rw
from avatar_files import tiny
from meshes import block, cup
from scenery import add_basket, add_table, succeed

SAMPLES = Path(__file__).parent


def sample_world():
    """A walker backs away with a cube in a basket, while a rider waves."""
    world = rw.scenes.room(5, 5)
    world.start = ((-1, 0, 0), 0.25)
    table = add_table(world, 0.45)
    table.color = (0.2, 0.4, 0.6)
    basket = add_basket(world, np.array([0.6, -0.1, 0.75]))
    world.add_box((0.05,) * 3, (0.6, -0.1, 0.79), name="cube")
    door = world.add_box((0.04, 0.8, 2.0), (2.0, -1.5, 1.01), mass=15.0, name="door")
    world.add_joint(door, "revolute", anchor=(0, 0.4, 0), limits=(-1.5, 0), friction=0.5)
    step = block((0, 0, 0), (0.5, 0.5, 0.2), cell=0.2)
    shades = np.linspace(0, 1, step.faces.size).reshape(-1, 3)
    world.add_mesh(step.mesh(shades), (1.5, 1.5, 0), motion="static", name="step")
    walker = rw.Replicant(world, height=1.68, name="Ana\u00efs")
    chair = rw.WheelchairReplicant(world, (-1, 1.5, 0), max_lift=4.5, avatar=tiny())
    chair.camera.size = (32, 24)
    chair.collision_detection.exclude_objects = [table]
    world.step(60)
    succeed(lambda: walker.pick_up(basket))
    walker.move_by(-1.0)
    chair.animate("wave").wait(0.4)
    return world


def sample_episode(path):
    """Records that world with an operator, an edit and a restore, and returns it at the end."""
    world = sample_world()
    operator = rw.teleop.Operator(world.replicants[1], locomotion="stick")
    with rw.Recorder(
        world, path, "Carry [b]it[/b] \u2192 door", metadata={"seed": np.int64(3)}
    ) as recorder:
        state = world.snapshot()
        world.step(10)
        world.restore(state)
        for step in range(40):
            hand = rw.teleop.Hand((0.3, 0.2, 1, 0, 0, 0, 1), squeeze=0.0, stick=(0, 1))
            operator.apply(rw.teleop.Tracked(0.01 * step, (0, 0, 1.2, 0, 0, 0, 1), left=hand))
            world.step()
        world.joints[0].velocity = -0.5
        world.add_mesh(cup().mesh(), (1.7, 1.7, 0.4), mass=0.3, name="cup")
        world.add_sphere(0.125, (-1.2, -1.5, 2.2), name="ball")
        world.step(400)
        recorder.outcome = "success"
    return world


def sample_task_episode(path):
    """The scripted operator drives across a one-room home, so it has tracked input too."""
    env = rw.tasks.Env("rollwalk/Navigate-v0", scene="room", radius=1.0)
    rw.tasks.record_episode(env, "operator", path, seed=3)
