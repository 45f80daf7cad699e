"""What a stage gives the renderer. None of this needs Vulkan."""

import math

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import rollwalk as rw
from graphics import items_of
from operators import Driving, fetch_mug, mug_scene
from rollwalk import rotations
from rollwalk.teleop import Operator, Session
from rollwalk.vr.stage import Stage
from scenery import add_wall, hold_new_box, open_floor

BODIES = [rw.WheelchairReplicant, rw.Replicant]
HAIR = (62, 42, 30)


class Watching(Driving):
    def __init__(self, kind, *arguments, vignette=0.0, **options):
        super().__init__(kind, *arguments, **options)
        self.world = self.body.world
        self.stage = Stage(self.operator, vignette=vignette)
        self.session = Session(self.operator, before_step=self.stage.remember)

    def pictures(self, frames):
        return [self.picture(frame) for frame in frames]

    def picture(self, frame):
        self.session.update(frame)
        return self.stage.picture(self.session.remainder)

    def step(self):
        self.stage.remember()
        self.world.step()


def assert_same(first, second, tolerance=2e-5):
    assert first["position"] == pytest.approx(second["position"], abs=tolerance)
    # A capsule's roll is arbitrary, so only each shape's axis is compared.
    axes = [Rotation.from_quat(each["rotation"]).apply((0, 0, 1)) for each in (first, second)]
    assert axes[0] == pytest.approx(axes[1], abs=1e-3)


def assert_not_smeared(stage, thing):
    assert_same(
        items_of(stage.picture(0.3), thing), items_of(Stage(stage._operator).picture(), thing)
    )


def test_it_has_the_whole_world_but_for_the_operators_own_head():
    run = Watching(rw.WheelchairReplicant, rw.scenes.room(6.0, 4.0))
    other = rw.WheelchairReplicant(run.world, (-2, 0, 0))
    far = run.world.add_sphere(0.1, (-500, 0, 1), color=(1, 0, 0))
    picture = run.stage.picture()
    own, others = items_of(picture, run.body), items_of(picture, other)
    assert set(items_of(picture)["id"]) == {
        each.id for each in [*run.world.bodies, run.body, other]
    }
    assert items_of(picture, far)["color"].tolist() == [[255, 0, 0]]
    assert [(each["color"] == HAIR).all(axis=1).sum() for each in (own, others)] == [0, 1]
    assert (own["color"] == (226, 181, 154)).all(axis=1).sum() == 1  # the skin of its nails
    assert picture.rig == pytest.approx(run.operator.view.rig, abs=1e-6)


@pytest.mark.parametrize("kind", BODIES)
def test_the_ends_of_the_range_are_the_last_two_steps_and_the_middle_is_between(kind):
    run = Watching(kind)
    hold_new_box(run.body)
    run.world.add_box((0.1, 0.2, 0.3), (0, 3, 9)).angular_velocity = (3, 9, 1)
    run.body.drive(0.8, 0.7)
    run.world.step(50)
    run.body.set_targets(right_hand=(0.3, -0.4, 1.3))
    run.world.step(8)
    before = run.stage.picture()
    run.step()
    after = Stage(run.operator).picture()
    assert_same(items_of(run.stage.picture(0.0)), items_of(before))
    assert_same(items_of(run.stage.picture(1.0)), items_of(after))
    start, end = (items_of(each)["position"] for each in (before, after))
    middle = run.stage.picture(0.25)
    assert (np.linalg.norm(end - start, axis=1) > 0.003).mean() > 0.8
    assert items_of(middle)["position"] == pytest.approx(0.75 * start + 0.25 * end, abs=5e-4)
    assert middle.rig == pytest.approx(0.75 * before.rig + 0.25 * after.rig, abs=2e-5)


@pytest.mark.parametrize("rate", [72, 90, 144])
@pytest.mark.parametrize("kind", BODIES)
def test_steady_motion_is_steady_on_a_display_of_any_rate(kind, rate):
    run = Watching(kind, rate=rate, locomotion="stick")
    run.person.set("left", stick=(0, 1))
    run(run.person.wait(3.0))
    ball = run.world.add_sphere(0.1, (0, 3, 50))
    pictures = run.pictures(run.person.wait(0.5))[2:]
    speed = run.body.velocity[0]
    assert speed > 0.5
    assert np.diff([each.rig[0] for each in pictures]) * rate == pytest.approx(speed, rel=0.01)
    heights = [items_of(each, ball)["position"][0, 2] for each in pictures]
    assert np.diff(heights, 2) * rate**2 == pytest.approx(-9.81, rel=0.6)


def test_the_room_stands_still_while_a_walker_keeps_under_a_person():
    run = Watching(rw.Replicant, rate=144)
    rig = run.stage.picture().rig
    pictures = run.pictures(run.person.walk((1.0, 0.4, 0), 1.5))
    pictures += run.pictures(run.person.turn(2.0, 1.0))
    assert run.body.position[0] > 0.8
    assert run.body.heading > 1.0
    assert np.abs(np.array([each.rig for each in pictures]) - rig).max() < 1e-3


@pytest.mark.parametrize("wait", [0.05, 0.057, 0.064, 0.07, 0.078])
def test_a_snap_turn_takes_the_view_the_body_and_its_load_round_in_one_frame(wait):
    run = Watching(rw.Replicant, rate=144, locomotion="stick", turn="snap")
    run.person.set("right", trigger=1.0)
    run(run.person.wait(0.6))
    box = run.world.add_box((0.06,) * 3, run.body.dynamic.body_parts[rw.BodyPart.left_hand][:3])
    run.person.set("left", trigger=1.0)
    run(run.person.wait(0.3))
    assert box.id in run.body.dynamic.held_objects.values()
    pictures = run.pictures(run.person.wait(wait))
    run.person.set("right", stick=(-1, 0))
    turned = run.pictures(run.person.wait(0.05))
    headings = [rotations.heading_of(each.rig[3:]) for each in turned]
    assert headings[0] > 0.3
    assert headings == pytest.approx([headings[0]] * len(turned), abs=1e-3)

    def in_view(picture):
        offset = items_of(picture, box)["position"][0] - picture.rig[:3]
        return Rotation.from_quat(picture.rig[3:]).inv().apply(offset)

    for picture in turned:
        assert in_view(picture) == pytest.approx(in_view(pictures[-1]), abs=0.005)


def test_a_rewind_moves_the_view_in_one_frame_and_in_the_dark():
    run = Watching(rw.Replicant, rate=144, locomotion="stick")
    run.person.set("left", stick=(0, 1))
    run(run.person.wait(2.0))
    run.person.set("left", stick=(0, 0))
    run(run.person.wait(0.6))
    run.operator.trigger_rewind()
    pictures = run.pictures(run.person.wait(1.5))
    moves = np.diff([each.rig[0] for each in pictures])
    [leap] = np.flatnonzero(np.abs(moves) > 1e-3)
    assert moves[leap] < -0.2
    assert pictures[leap + 1].fade > 0.95
    assert pictures[-1].fade == 0


@pytest.mark.parametrize("kind", BODIES)
def test_teleports_and_restores_are_not_smeared(kind):
    run = Watching(kind)
    load, box = hold_new_box(run.body), run.world.add_box((0.2,) * 3, (3, 0, 0.1))
    start = run.world.snapshot()
    run.step()
    run.body.teleport((0.2, 0, 0), 0.0)
    box.position = (3, 0.1, 0.1)
    elsewhere = run.world.snapshot()
    for thing in (run.body, load, box):
        assert_not_smeared(run.stage, thing)
    assert run.stage.picture(0.3).rig == pytest.approx(run.operator.view.rig, abs=1e-6)
    run.world.restore(start)
    run.step()
    for state in (elsewhere, start):  # the first has the same count of steps
        run.world.restore(state)
        assert_not_smeared(run.stage, None)


def test_things_may_come_and_go_between_steps():
    run = Watching(rw.Replicant)
    gone, falling = (run.world.add_sphere(0.1, (3, y, 5)) for y in (0, 1))
    leaver = rw.Replicant(run.world, (0, 3, 0))
    run.world.step(30)
    height = falling.position[2]
    run.step()
    run.world.remove(gone)
    run.world.remove(leaver)
    new = [run.world.add_sphere(0.1, (3, 2, 5)), rw.Replicant(run.world, (0, -3, 0))]
    picture = run.stage.picture(0.0)
    assert not {gone.id, leaver.id} & set(items_of(picture)["id"])
    assert items_of(picture, falling)["position"][0, 2] == pytest.approx(height)
    for thing in new:
        assert_not_smeared(run.stage, thing)


def test_watching_changes_nothing():
    def state_after(is_watched):
        world, chair, mug = mug_scene()
        operator = Operator(chair)
        stage = Stage(operator, vignette=1.0)
        session = Session(operator, before_step=stage.remember if is_watched else None)
        for frame in fetch_mug(operator, mug):
            session.update(frame)
            if is_watched:
                stage.picture(session.remainder)
        assert chair.dynamic.held_objects
        return world.snapshot()

    assert state_after(True) == state_after(False)


def test_a_head_in_a_wall_fades_the_picture():
    world = open_floor()
    add_wall(world, 0.7, thickness=1.0)
    run = Watching(rw.WheelchairReplicant, world, place={"position": (-0.9, 0, 0)})
    pictures = run.pictures(run.person.glide(0.5, head=(1.8, 0, 1.2)))
    assert (pictures[0].fade, pictures[-1].fade) == (0, 1)


@pytest.mark.parametrize("most", [0.0, 0.7])
def test_the_vignette_closes_gently_with_the_bases_motion(most):
    run = Watching(rw.Replicant, locomotion="stick", vignette=most)
    still = run.pictures(run.person.wait(0.2))
    moving = run.pictures(run.person.set("left", stick=(0, 1)).wait(1.5))
    stopped = run.pictures(run.person.set("left", stick=(0, 0)).wait(1.5))
    levels = [each[-1].vignette for each in (still, moving, stopped)]
    assert levels == pytest.approx([0, most, 0], abs=0.01)
    assert np.abs(np.diff([each.vignette for each in still + moving + stopped])).max() < 0.07


def test_mistakes_are_refused():
    run = Watching(rw.Replicant)
    with pytest.raises(TypeError, match="operator"):
        Stage(run.body)
    with pytest.raises(ValueError, match="vignette"):
        Stage(run.operator, vignette=2)
    with pytest.raises(ValueError, match="remainder"):
        run.stage.picture(math.nan)
    with pytest.raises(ValueError, match="operator's own"):
        run.stage.remember(rw.World())
    run.world.remove(run.body)
    with pytest.raises(rw.RemovedError):
        run.stage.picture()
