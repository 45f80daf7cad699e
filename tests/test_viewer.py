"""What the viewer draws, what a pilot's orders do, and its checks. No page is served."""

import math
import sys
import threading
import warnings

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.spatial.transform import Rotation

import rollwalk as rw
from rollwalk import _core
from rollwalk.cli import main
from rollwalk.demos.collection import Episodes
from rollwalk.viewer.feed import Feed
from rollwalk.viewer.messages import Order, Want
from rollwalk.viewer.page import drawing, models
from rollwalk.viewer.page.marks import routes_in
from rollwalk.viewer.page.sources import Playback
from rollwalk.viewer.pilot import Desk
from scenery import add_ramp, both_bodies, open_floor
from test_doors import HALL, two_rooms


def triangles_of(sketch, world, cutaway):
    """The corners (T, 3, 3) that a browser would draw, and their ids, which a puppet's lack."""
    corners, ids = [], []
    for model, items in sketch.batches(world, cutaway).values():
        for item in items:
            placed = Rotation.from_quat(item["rotation"]).apply(model.vertices * item["half"])
            corners.append((placed + item["position"])[model.triangles])
            ids += [item["id"]] * len(model.triangles)
    for puppet, pose in sketch.puppets:
        turns = Rotation.from_quat(pose[:, 3:7]).as_matrix() * pose[:, None, 7:]
        for part in puppet.parts:
            bones, weights = np.moveaxis(part.influences, 1, 0)
            moved = np.einsum("vbij,vj->vbi", turns[bones], part.vertices) + pose[bones, :3]
            corners.append(np.einsum("vbi,vb->vi", moved, weights / 255)[part.triangles])
            ids += [0] * len(part.triangles)
    return np.concatenate(corners), np.array(ids)


def seen_from(eye, directions, corners):
    """For each ray: the nearest triangle, how far along the ray it is, and if it faces it."""
    corners = corners - eye
    towards = corners / np.linalg.norm(corners, axis=2, keepdims=True)
    first = towards[:, 0].T.copy()
    least = np.einsum("tci,it->tc", towards, first).min(axis=1).clip(max=1 - 1e-6)
    for direction in directions:
        (near,) = np.nonzero(direction / np.linalg.norm(direction) @ first >= 2 * least - 1)
        a, b, c = np.moveaxis(corners[near], 1, 0)
        sides = np.stack([np.cross(a, b), np.cross(b, c), np.cross(c, a)])
        volumes = np.sum(a * sides[1], axis=1)
        weights = sides @ direction * np.sign(volumes)
        (hits,) = np.nonzero((weights > 0).all(axis=0))
        distances = np.abs(volumes[hits]) / weights[:, hits].sum(axis=0)
        best = hits[distances.argmin()]
        yield near[best], distances.min(), volumes[best] < 0


def test_it_draws_what_a_camera_sees_as_things_move_and_are_cut():
    world, tilt = open_floor(), Rotation.from_euler("xy", (0.5, 0.8)).as_quat()
    chair = rw.WheelchairReplicant(world)
    world.add_capsule(0.2, 0.9, (0, 1, 0.3), tilt, motion="static")
    world.add_sphere(0.3, (1, 1, 0.3))
    world.add_cylinder(0.25, 1.2, (-1, 1, 0.6), motion="static")
    tiled = [
        world.add_capsule(0.15, 0.6, (0.9, 0.2, 0.2), tilt, motion="kinematic", texture="tile"),
        world.add_box((0.5, 0.3, 1.0), (1, -0.8, 0.5), motion="kinematic", texture="tile"),
    ]
    cube = models.box()
    tower = rw.Mesh(cube.vertices * (0.3, 0.3, 0.7), cube.triangles.astype(int))
    tower = world.add_mesh(tower, (-0.8, -0.9, 0.6), tilt, motion="static", texture="wood")
    eye, sketch = np.array([1.0, -0.3, 3.0]), drawing.Drawing()
    for cutaway in (math.inf, 0.7):
        sketch.batches(world, cutaway)
        tiled[1].position += (0, 0.1, 0.1)
        chair.set_targets(left_hand=(0.3, 0.5 * min(cutaway, 1), 1.2))
        world.step(40)
        # A frame this large has the detail that the page has.
        frame = rw.Camera(world, eye, (0, 0, 0.3), (330, 330), cutaway=min(cutaway, 9)).render()
        corners, ids = triangles_of(sketch, world, cutaway)
        rays, seen = (it[5::15, 5::15] for it in (frame.points() - eye, frame.segmentation))
        nearest, share, is_front = np.array(list(seen_from(eye, rays.reshape(-1, 3), corners))).T
        found, seen = ids[nearest.astype(int)], seen.ravel()
        is_puppet = (found == 0) & np.isin(seen, [chair.id, *(each.id for each in tiled)])
        agrees = ((found == seen) | is_puppet) & (np.abs(share - 1) < 0.005)
        assert set(seen[agrees]) == {thing.id for thing in world.bodies + world.replicants}
        assert (is_puppet & agrees & (seen == chair.id)).sum() > 5
        assert agrees.mean() > 0.985  # round things have corners in a browser
        assert is_front[agrees & (found != tower.id)].all()


def test_a_batch_is_made_again_only_if_something_in_it_has_changed():
    world = rw.scenes.flat()
    chair = rw.WheelchairReplicant(world, *world.start)
    sketch = drawing.Drawing()
    chair.drive(0.3)
    before = sketch.batches(world, 1.3)
    puppets = [puppet for puppet, _ in sketch.puppets]
    world.step(10)
    after = sketch.batches(world, 1.3)
    remade = [items for key, (_, items) in after.items() if items is not before[key][1]]
    assert set(np.concatenate(remade)["id"]) == {chair.id}
    assert [puppet for puppet, _ in sketch.puppets] == puppets


@both_bodies
def test_the_route_is_what_is_left_of_the_plan_and_follows_the_ground(kind):
    world = open_floor()
    add_ramp(world, 1.0, 3.0, 0.07)
    replicant = kind(world)

    def route():
        return np.frombuffer(_core.route_ahead(world._core, replicant.id), "f4").reshape(-1, 3)

    assert len(route()) == 0
    action = replicant.navigate_to((5, 0.5, 0.21))
    world.step(120)
    points = route()
    assert points[0] == pytest.approx(replicant.position, abs=0.05)
    assert points[-1] == pytest.approx((5, 0.5, 0.21), abs=0.1)
    assert points[:, 2] == pytest.approx(0.07 * np.clip(points[:, 0] - 1, 0, 3), abs=0.02)
    assert action.wait() == rw.ActionStatus.success and len(route()) == 0


def test_a_recording_shows_the_route_that_was_shown_live(tmp_path):
    world = open_floor()
    world.add_box((0.4, 1.0, 1.0), (1.5, 0, 0.5), motion="static")
    chair, live = rw.WheelchairReplicant(world), {}
    with rw.Recorder(world, tmp_path / "a.mcap") as recorder:
        for goal, steps in ((None, 10), ((3, 0, 0), 150), ((0, 2, 0), 100), (None, 10)):
            chair.navigate_to(goal) if goal else chair.drive(0.0)
            world.step(steps)
            (live[recorder.steps],) = routes_in(world)
    playback = Playback(rw.Recording.open(tmp_path / "a.mcap"))
    assert playback.recording.verify()
    assert [len(points) > 10 for points in live.values()] == [False, True, True, False]
    for step in reversed(live):
        playback.obey(Order("seek", (step,)))
        playback.update(0.0)
        shown = np.concatenate([np.zeros((0, 3)), *playback.routes(playback.world)])
        distances = cdist(live[step], shown)
        assert all((distances.min(axis=axis, initial=9) < 0.1).all() for axis in (0, 1))


def test_a_script_never_finds_its_world_taken_for_a_glimpse():
    world = rw.scenes.flat()
    feed, glimpses = Feed(world), []

    def look():
        while len(glimpses) < 20:
            glimpses.extend(filter(None, [feed.answer(Want(whole=len(glimpses) % 2 == 0))]))

    thread = threading.Thread(target=look, daemon=True)
    thread.start()
    while thread.is_alive():
        assert world.time == 0  # it raises if the world is in use
    assert [glimpse.is_whole for glimpse in glimpses] == [True, False] * 10
    assert glimpses[1].block == world.snapshot()


def carry_out(desk, verb, *arguments):
    desk.obey(Order(verb, arguments))
    for _ in range(6000):
        desk.step(None)
        if desk.helm._action is None:
            return desk.progress().notice
    raise AssertionError(f"it is still {desk.helm.notice}")


@both_bodies
def test_clicks_fetch_and_deliver_and_a_reset_starts_the_episode_again(kind, tmp_path):
    world = rw.scenes.room(6.0, 5.0)
    near, far = (
        world.add_box((0.5, 0.6, 0.7), (1.7, y, 0.35), motion="kinematic") for y in (-1, 1)
    )
    cup = world.add_box((0.07, 0.07, 0.12), (1.58, -1, 0.76), mass=0.2, name="cup")
    replicant = kind(world, solid=True)
    episodes = Episodes(world, tmp_path, "", None)
    desk = Desk(replicant, episodes, {}, None)

    def do(*order):
        return carry_out(desk, *order)

    assert do("keep") == "Nothing to keep"
    assert do("record") == "Started"
    assert do("click", cup.id, cup.position) == "Done" and cup.holder == replicant.id
    assert do("reset") == "Reset, and recording afresh" and cup.holder is None
    assert do("turn", 0.5) == "Done" and replicant.heading == pytest.approx(0.5, abs=0.03)
    assert do("click", cup.id, cup.position) == "Done"
    assert do("click", far.id, far.position) == "Done" and cup.on is far
    assert do("click", 999, near.position).startswith("Refused")
    floor = world.raycast((-2, 0, 1), (0, 0, -1)).id
    assert do("click", floor, (9.0, 0.0, 0.0)).startswith("Stopped: ")
    assert do("keep") == "Kept"
    episodes.close("stopped")
    assert [path.name for path in tmp_path.iterdir()] == ["episode-0001.mcap"]
    assert rw.Recording.open(episodes.saved[0].path).verify()


def test_a_click_opens_a_door_and_another_closes_it():
    world = two_rooms()
    door = world.joints[0].body
    desk = Desk(rw.Replicant(world, HALL, solid=True), None, {}, None)
    for openness in (1, 0):
        assert carry_out(desk, "click", door.id, door.position) == "Done"
        assert door.joint.openness == pytest.approx(openness, abs=0.1)


def test_a_hand_that_has_missed_can_be_moved_and_closed_again():
    world = open_floor()
    world.add_box((0.3, 0.3, 0.8), (0.55, -0.45, 0.4), motion="kinematic")
    cup = world.add_box((0.06, 0.06, 0.1), (0.5, -0.38, 0.85), mass=0.2, name="cup")
    desk = Desk(rw.Replicant(world), None, {}, None)
    assert "near nothing" in carry_out(desk, "grip", rw.Arm.right)
    desk.obey(Order("reach", (rw.Arm.right, (0.33, -0.3, 0.97))))
    world.step(50)
    assert carry_out(desk, "grip", rw.Arm.right) == "Took cup"
    assert carry_out(desk, "grip", rw.Arm.right) == "Let go of cup" and cup.holder is None
    assert carry_out(desk, "record") == "No folder was given to record in"


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"subject": "room.rw"}, TypeError, "a World or a Recording"),
        ({"speed": 0}, ValueError, "speed must be"),
        ({"speed": math.nan}, ValueError, "speed must be"),
        ({"speed": "1"}, TypeError, "speed must be"),
        ({"paused": "yes"}, TypeError, "paused"),
        ({"port": 70000}, ValueError, "port must be"),
        ({"host": ""}, ValueError, "host must be"),
        ({"host": "0.0.0.0"}, UserWarning, "anyone who can reach this machine"),
        ({"host": "0"}, UserWarning, "no password"),
    ],
)
def test_mistakes_and_risks_are_named_before_anything_listens(options, error, words):
    world = rw.World()
    with warnings.catch_warnings(), pytest.raises(error, match=words):
        warnings.simplefilter("error")
        rw.viewer.Viewer(**{"subject": world, **options})
    assert world._watcher is None


@pytest.mark.parametrize(("floor", "height"), [(0, 1.3), (1.5, 2.8), (10, 3), (-5, 3)])
def test_a_building_is_first_cut_above_its_own_floor(floor, height, monkeypatch):
    pytest.importorskip("viser")
    from rollwalk.viewer.page.panel import first_cutaway

    def refuse(opening):
        raise rw.Error(first_cutaway(opening.cutaway))

    world = rw.World()
    world.rooms = rw.scenes.room(3, 3).rooms
    world.add_box((3, 3, 0.2), (0, 0, floor - 0.1), motion="static", category="floor")
    monkeypatch.setattr("rollwalk.viewer.viewer.Link", refuse)
    with pytest.raises(rw.Error) as refusal:
        rw.viewer.Viewer(world, port=0)
    assert refusal.value.args == (height,)


def test_the_commands_say_what_is_wrong(tmp_path, capsys, monkeypatch):
    def error_of(*arguments):
        assert main(list(map(str, arguments))) == 1
        return capsys.readouterr().err

    rw.Recorder(rw.World(), recording := tmp_path / "episode").close()
    (tmp_path / "cut.mcap").write_bytes(recording.read_bytes()[:40])
    assert "is a recording" in error_of("view", recording, "--record", tmp_path)
    assert "cut.mcap" in error_of("view", tmp_path / "cut.mcap")
    assert "absent.json" in error_of("view", tmp_path / "absent.json")
    assert "need --view" in error_of("teleop", "--port", 9000)
    monkeypatch.setitem(sys.modules, "viser", None)
    assert "`viewer` extra" in error_of("view", recording)
