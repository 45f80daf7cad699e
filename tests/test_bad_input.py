"""Bad input names its cause and leaves the world as it was."""

import math
import reprlib
from types import SimpleNamespace

import numpy as np
import pytest

import rollwalk as rw
from scenery import open_floor

NAN, CUBE = math.nan, (1, 1, 1)


def scene():
    world = open_floor()
    things = SimpleNamespace(
        world=world,
        wall=world.add_box((0.2, 4, 2), (3, 0, 1), motion="static", name="north wall"),
        box=world.add_box((0.2, 0.2, 0.2), (1.5, 1, 0.5)),
        gone=world.add_sphere(0.1, (9, 9, 1)),
        chair=rw.WheelchairReplicant(world),
        walker=rw.Replicant(world, (0, 2, 0)),
    )
    world.remove(things.gone)
    things.actions = [things.chair.move_by(1), things.walker.reach_for((0.3, 2, 1.3), "left")]
    world.step(5)
    return things


def outcome(things):
    world = things.world
    world.step(40)
    return (
        [thing.pose.tobytes() for thing in world.bodies],
        [each.observe()["body_parts"].tobytes() for each in world.replicants],
        [action.status for action in things.actions],
        world.add_box(CUBE).id,
    )


VALUE_ERRORS = [
    ("rw.World(dt=0)", "dt must be"),
    ("rw.World(dt=NAN)", "dt must be"),
    ("world.step(-1)", "n must be 0 or more"),
    ("world.add_box((1, 0, 1))", "size"),
    ("world.add_box((1, -1, 1))", "size"),
    ("world.add_box((1, NAN, 1))", "size"),
    ("world.add_box((1, 1))", "size must be 3 numbers"),
    ("world.add_box(np.ones((3, 3)))", "size must be 3 numbers"),
    ("world.add_box(CUBE, (0, math.inf, 0))", "position"),
    ("world.add_box(CUBE, rotation=(0, 0, 0, 0))", "rotation"),
    ("world.add_box(CUBE, rotation=(0, 0, 90))", "rotation must be a quaternion"),
    ("world.add_box(CUBE, mass=0)", "mass"),
    ("world.add_box(CUBE, friction=-1)", "friction"),
    ("world.add_box(CUBE, bounce=1.5)", "bounce"),
    ("world.add_box(CUBE, color=(255, 0, 0))", "color.*from 0 to 1"),
    ("world.add_box(CUBE, motion='fixed')", "'static', 'kinematic', 'dynamic'"),
    ("world.add_box(CUBE, name='a\\0b')", "null character"),
    ("world.add_sphere(0)", "radius"),
    ("world.add_capsule(0.5, 0.5)", "twice the radius"),
    ("world.add_cylinder(0.5, -1)", "height"),
    ("world.add_compound([])", "from 1 to"),
    ("world.add_compound([rw.Box(CUBE), rw.Sphere(NAN)])", "radius"),
    ("world.get(99)", "unknown id 99"),
    ("world.remove(0)", "unknown id 0"),
    ("world.remove(scene().box)", "another world"),
    ("world.raycast((0, 0, 1), (0, 0, 0))", "direction"),
    ("world.overlap(rw.Sphere(-1))", "radius"),
    ("box.position = (NAN, 0, 0)", "position"),
    ("box.velocity = (1e9, 0, 0)", "velocity"),
    ("box.apply_force((0, NAN, 0))", "force"),
    ("wall.velocity = (1, 0, 0)", "'north wall'.* is static"),
    ("rw.Replicant(world, (3, 0, 0))", "inside 'north wall'"),
    ("rw.WheelchairReplicant(world, (2.5, 0, 0))", "inside 'north wall'"),
    ("rw.Replicant(world, (0, 2.1, 0))", "inside replicant"),
    ("rw.Replicant(world, (0, -2, 0), heading=90)", "degrees"),
    ("rw.Replicant(world, (0, -2, 0), height=175)", "height"),
    ("rw.WheelchairReplicant(world, (0, -2, 0), mass=0)", "mass"),
    ("chair.teleport((3, 0, 0))", "inside 'north wall'"),
    ("chair.move_by(NAN)", "distance"),
    ("chair.move_by(1, speed=0)", "speed"),
    ("chair.turn_by(90)", "degrees"),
    ("chair.turn_by(-6.3)", "degrees"),
    ("chair.move_to(99)", "unknown id 99"),
    ("chair.move_to(chair)", "itself"),
    ("chair.move_to((1, 2))", "target must be 3 numbers"),
    ("chair.drive(NAN)", "forward"),
    ("chair.set_wheel_torques(1, 1, brake=-1)", "brake"),
    ("walker.reach_for((0, 0, NAN), 'left')", "target"),
    ("walker.reach_for(box, 'middle')", "'left', 'right'"),
    ("walker.reach_for(box, 'left', duration=-1)", "duration"),
    ("walker.set_targets(left_hand=(0.3, 0, 1), head=(NAN, 0, 0))", "head"),
    ("walker.set_targets(left_hand=(1, 2, 3, 4, 5))", "left_hand must be a position"),
    ("walker.drop('left', max_num_frames=0)", "max_num_frames"),
    ("walker.reach_for([CUBE, CUBE], 'left')", "for each arm"),
    ("walker.reach_for(CUBE, ['left', 'left'])", "each arm once"),
    ("walker.reach_for(CUBE, 'both', offhand_follows=True)", "needs one arm"),
    ("walker.reach_for(CUBE, 'left', plan='up')", "vertical_horizontal"),
    ("walker.reach_for(CUBE, 'left', held_point='under')", "held_point"),
    ("walker.grasp(box, 'left', angle=90)", "degrees"),
    ("walker.grasp(box, 'left', angle=1, axis='z')", "'roll', 'pitch', 'yaw'"),
    ("walker.drop('left', velocity=(NAN, 0, 0))", "velocity"),
    ("walker.drop('left', offset=3)", "offset"),
    ("walker.pick_up(box, duration=NAN)", "duration"),
    ("walker.place(chair)", "a position or a body"),
    ("walker.put_in(chair)", "container must be a body"),
    ("walker.give(box)", "another replicant"),
    ("walker.give(walker)", "itself"),
    ("walker.look_at((0, NAN, 0))", "target"),
    ("walker.rotate_head('yaw', 45)", "degrees"),
    ("walker.animate('walking_2')", "'wave'"),
    ("walker.animate('wave', speed=0)", "speed"),
    ("walker.set_targets(left_elbow=(0, 0, 0, 1))", "takes a position"),
    ("walker.set_targets(head=(0, 0, 0, 0))", "head"),
    ("rw.Replicant(world, (0, -2, 0), max_lift=-1)", "max_lift"),
    ("rw.Replicant(world, (0, -2, 0), max_reach=NAN)", "max_reach"),
    ("rw.Replicant(world, (0, -2, 0), arms='none')", "arms must be"),
    ("rw.Camera(world, size=(0, 10))", "size must be"),
    ("rw.Camera(world, fov=60)", "fov"),
    ("rw.Camera(world, CUBE, CUBE)", "look_at must differ"),
    ("rw.Camera(world, parent=walker, part=rw.BodyPart.footrest)", "no part footrest"),
    ("chair.camera.near = 0", "near"),
]
TYPE_ERRORS = [
    ("world.step(1.5)", "whole number"),
    ("world.add_box('big')", "size must be 3 numbers"),
    ("world.add_sphere(None)", "radius must be a number"),
    ("world.add_box(CUBE, name=3)", "name must be a string"),
    ("world.add_compound([CUBE])", "a shape must be"),
    ("rw.Replicant('world')", "must be a World"),
    ("rw.Replicant(world, (0, -2, 0), solid='no')", "solid must be True or False"),
    ("chair.move_by('2')", "distance must be a number"),
    ("chair.grasp((1, 0, 0), 'left')", "target"),
    ("chair.pick_up(CUBE)", "target"),
    ("world.add_clip('wave')", "must be a Clip"),
    ("chair.control = {}", "rw.CONTROL"),
]
REMOVED = ["gone.position", "gone.name", "gone.velocity = CUBE", "world.remove(gone)"]
REMOVED += ["chair.move_to(gone)", "chair.grasp(gone.id, 'left')"]


@pytest.mark.parametrize(
    ("statement", "error", "cause"),
    [(statement, ValueError, cause) for statement, cause in VALUE_ERRORS]
    + [(statement, TypeError, cause) for statement, cause in TYPE_ERRORS]
    + [(statement, rw.RemovedError, "has been removed") for statement in REMOVED],
)
def test_the_error_names_the_cause_and_nothing_changes(statement, error, cause):
    things = scene()
    with pytest.raises(error, match=cause):
        exec(statement, {**globals(), "np": np}, vars(things))
    assert outcome(things) == outcome(scene())


def test_a_removed_replicant_raises():
    things = scene()
    things.world.remove(things.chair)
    for statement in ("position", "observe()", "move_by(1)", "camera.render()", "control"):
        with pytest.raises(rw.RemovedError):
            exec(f"chair.{statement}", vars(things))


def test_names_are_kept_whole_and_shown_as_text():
    world, name = open_floor(), "%s%n 壁 🧱 " * 40
    wall = world.add_box((1, 1, 2), (0, 0, 1), motion="static", name=name)
    assert wall.name == name
    with pytest.raises(ValueError, match="inside '%s%n 壁 🧱"):
        rw.Replicant(world)


@pytest.mark.parametrize("value", [10**400, float("nan"), -1, True, "1", None], ids=reprlib.repr)
def test_the_numbers_that_python_checks_are_refused_by_name(value):
    for name, call in {
        "footrest": lambda: rw.ik.Seat(footrest=value),
        "tolerance": lambda: rw.Mesh(np.eye(3), [(0, 1, 2)]).smoothed(value),
        "start": lambda: rw.Clip.builtin("nod").trimmed(value),
        "depth": lambda: rw.scenes.room(4, value),
    }.items():
        with pytest.raises((TypeError, ValueError), match=name):
            call()


def test_a_quaternion_of_zeros_rotates_nothing():
    with pytest.raises(ValueError, match="rotation must be a quaternion that is not zero"):
        rw.rotations.rotate((0, 0, 0, 0), (1, 0, 0))
