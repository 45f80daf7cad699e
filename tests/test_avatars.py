"""A replicant with an avatar moves, collides, is operated and is stored in its proportions."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import rollwalk as rw
from avatar_files import load, mannequin, stout, to_gltf
from operators import pose
from rollwalk.cli import main
from rollwalk.datasets import View, Windows
from scenery import add_table, open_floor, succeed

KINDS = (rw.Replicant, rw.WheelchairReplicant)


@pytest.fixture(scope="module", params=["stout", "lanky"])
def avatar(request):
    return (
        stout() if request.param == "stout" else load(to_gltf(mannequin(1.2, 1.2, 0.75, sides=4)))
    )


def picture(world):
    return rw.Camera(world, (2.5, 1, 1.2), (0, 0, 0.8), (40, 40)).render().rgb


@pytest.mark.parametrize("height", [None, 1.1])
def test_it_stands_on_the_floor_at_its_height_and_keeps_a_foot_there(avatar, height):
    world = open_floor()
    walker = rw.Replicant(world, avatar=avatar, height=height)
    assert walker.height == (height or avatar.height) and walker.avatar == avatar
    assert walker.avatar_mesh()[0][:, 2].max() == pytest.approx(walker.height, abs=0.005)
    walker.drive(0.8)
    for _ in range(20):
        world.step(7)
        assert abs(walker.avatar_mesh()[0][:, 2].min()) < 0.02


def test_a_rider_sits_on_the_seat(avatar):
    rider = rw.WheelchairReplicant(open_floor(), avatar=avatar)
    skin, parts = rider.avatar_mesh()[0], rider.dynamic.body_parts
    over_seat = (np.abs(skin[:, 1]) < 0.2) & (
        skin[:, 0] < parts[rw.BodyPart.left_lower_leg][0] - 0.15
    )
    assert skin[over_seat, 2].min() == pytest.approx(0.48, abs=0.04)
    assert skin[:, 2].min() > 0.07 and not rider.dynamic.collisions


@pytest.mark.parametrize("girth", [0.7, 1.4])
def test_its_parts_are_felt_where_its_skin_is(girth):
    avatar = load(to_gltf(mannequin(girth=girth, head=girth, sides=8)))
    for part in ("head", "chest", "hips", "left_lower_leg"):
        world = open_floor()
        walker = rw.Replicant(world, avatar=avatar)
        x, y, z = walker.dynamic.body_parts[rw.BodyPart[part]][:3]
        z += {"head": 0.08 * girth, "chest": 0.11, "hips": 0.03}.get(part, -0.2)
        front = 2 - rw.Camera(world, (2, y, z), (0, y, z), (1, 1), 0.01).render().depth[0, 0]
        probe = world.add_sphere(0.005, (front + 0.035, y, z), motion="kinematic")
        assert not walker.dynamic.collisions
        probe.position = (front - 0.025 * girth, y, z)
        assert rw.BodyPart[part] in walker.dynamic.collisions and front > x


@pytest.mark.parametrize("kind", KINDS)
def test_it_waves_and_fetches_a_mug(avatar, kind):
    world = rw.scenes.room(6, 4)
    add_table(world, 1.5)
    mug = world.add_cylinder(0.04, 0.1, (1.62, -0.2, 0.8), mass=0.3)
    person = kind(world, (-1, 0, 0), avatar=avatar, solid=True)
    succeed(lambda: person.animate("wave"), lambda: person.navigate_to(mug))
    succeed(lambda: person.pick_up(mug), lambda: person.move_by(-0.5))
    assert mug.holder == person.id
    assert np.linalg.norm(person.avatar_mesh()[0] - mug.position, axis=1).min() < 0.08


def test_a_route_allows_for_its_width():
    for girth, status in ((0.8, "success"), (1.7, "no_path")):
        world = rw.scenes.room(4, 3)
        for side in (-1, 1):
            world.add_box((0.1, 1.2, 2), (0, 0.9 * side, 1), motion="static")
        avatar = load(to_gltf(mannequin(girth=girth, sides=4)))
        walker = rw.Replicant(world, (-1, 0, 0), avatar=avatar, solid=True)
        assert walker.navigate_to((1, 0, 0)).wait().name == status


def test_an_operator_who_stands_with_arms_out_has_it_do_the_same(avatar):
    world = open_floor()
    walker = rw.Replicant(world, avatar=avatar)
    operator = rw.teleop.Operator(walker, locomotion="stick")
    hands = [rw.teleop.Hand(pose((0, 0.76 * side, 1.42), side * np.pi / 2)) for side in (1, -1)]
    head = pose((0.0875, 0, 1.6435))
    operator.calibrate(rw.teleop.Tracked(0, head, *hands))
    for _ in range(120):
        operator.apply(rw.teleop.Tracked(world.time + 0.01, head, *hands))
        world.step()
    skeleton = walker.skeleton
    for bone in ("head", "left_hand", "right_hand"):
        found = walker.dynamic.body_parts[rw.BodyPart[bone]][:3]
        miss = found - skeleton.joints[skeleton.index(bone)]
        assert_allclose(miss[:2], 0, atol=0.005)
        assert abs(miss[2]) < 0.03  # a hand keeps the person's own level, below their eyes


def test_saves_clones_pickles_and_batches_carry_it(tmp_path):
    world = open_floor()
    rw.Replicant(world, avatar=stout(), height=1.4).drive(0.5)
    world.step(20)
    world.save(tmp_path / "one.rw")
    rw.WheelchairReplicant(world, (0, 1.2, 0), avatar=stout())
    world.save(tmp_path / "two.rw")
    assert (tmp_path / "two.rw").stat().st_size < (tmp_path / "one.rw").stat().st_size + 3000
    copies = [rw.World.load(tmp_path / "two.rw"), pickle.loads(pickle.dumps(world))]
    batch = rw.Batch([world.clone(), world.clone()])
    for _ in range(30):
        for each in (world, batch, *copies):
            each.step()
    for copy in (*copies, *batch.worlds):
        assert copy.state_hash() == world.state_hash() and copy.replicants[1].avatar == stout()
        assert_array_equal(picture(copy), picture(world))
    assert pickle.loads(pickle.dumps(stout())) == stout()


def test_a_snapshot_does_not_fit_another_body():
    worlds = open_floor(), open_floor()
    rw.Replicant(worlds[0], avatar=stout(), height=1.7)
    plain = rw.Replicant(worlds[1], height=1.7)
    with pytest.raises(rw.StateError):
        worlds[1].restore(worlds[0].snapshot())
    assert plain.avatar is None and plain.skeleton == rw.ik.Skeleton.default(1.7)
    with pytest.raises(ValueError, match="no avatar"):
        plain.avatar_mesh()


def test_a_recording_has_one_that_came_and_went(tmp_path):
    world = open_floor()
    rw.WheelchairReplicant(world, (-1, -1, 0))
    with rw.Recorder(world, tmp_path / "a.mcap"):
        world.step(10)
        walker = rw.Replicant(world, avatar=stout())
        walker.drive(0.5)
        world.step(30)
        seen = picture(world)
        world.step()
        world.remove(walker)
        world.step(10)
    recording = rw.Recording.open(tmp_path / "a.mcap")
    assert recording.verify()
    assert_array_equal(picture(recording.world_at(40)), seen)


def test_a_task_records_it_and_its_views_are_rendered_again(tmp_path):
    path = to_gltf(mannequin(0.9, 0.9, 1.2, sides=3)).save(tmp_path / "a.glb")
    avatar = rw.Avatar.load(path)
    options = {"scene": rw.scenes.room(4, 4), "avatar": path, "body": "walker"}
    rw.datasets.collect("navigate", 1, tmp_path / "out", workers=1, **options)
    path.unlink()
    recording = rw.Recording.open(next((tmp_path / "out").rglob("*.mcap")))
    assert recording.verify() and recording.episode.is_success
    env = recording.episode.make_env()
    env.reset(seed=recording.episode.seed)
    assert env.replicant.avatar == avatar
    assert set(recording._file.attachments) == {"options/scene.rw", "world.rw"}  # which has it
    view = View("top", (32, 32), ["rgb"], position=(0, 1.9, 2.3), look_at=env.replicant.position)
    expected = rw.Camera(env.world, view.position, view.look_at, view.size).render()
    assert env.replicant.id in expected.segmentation
    assert_array_equal(Windows(tmp_path / "out", cameras=[view])[0]["top_rgb"][0], expected.rgb)


def test_in_assist_the_user_has_it_and_needs_the_same_help():
    options = {"scene": "room", "scenes": 1, "wanted": 2, "out_of_reach": 1, "avatar": stout()}
    env = rw.tasks.Env("assist", partners={"helper_0": "scripted"}, **options)
    env.reset(seed=0)
    assert env.replicant.avatar == stout()
    assert abs(env.replicant.dynamic.body_parts[rw.BodyPart.right_upper_arm][2] - 1.06) < 0.02
    info = {}
    while not info:
        info = env.step(env.expert_action())[-1]
    assert info["is_success"]


@pytest.mark.parametrize("command", ["demo", "view", "teleop"])
def test_a_command_reads_it_before_it_begins(command, tmp_path, capsys):
    (tmp_path / "a.vrm").write_bytes(b"")
    assert main([command, "--avatar", str(tmp_path / "a.vrm")]) != 0
    assert "is empty" in " ".join(capsys.readouterr().err.split())
