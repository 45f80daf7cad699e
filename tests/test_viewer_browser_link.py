"""What passes between a script, the page's process and a client, even when one fails."""

import signal
import threading

import numpy as np
import pytest

import rollwalk as rw
from browsers import PATIENCE, until
from operators import Person, pose
from rollwalk.vr import HeadsetFrame
from rollwalk.vr.task_collector import TaskCollector
from scenery import add_wall, open_floor
from wires import Wire

pytest.importorskip("viser")


class Knock(rw.tasks.Task):
    """Knock on the cupboard."""

    def reward(self, arena):
        return np.zeros(len(arena))

    def done(self, arena):
        return np.zeros(len(arena), bool)

    def build(self, seed):
        world = open_floor()
        for _ in range(seed % 2 + 1):  # so that the scenes' replicants have different ids
            name = f"cupboard {seed % 2}"
            world.add_box((0.2, 1.4, 0.6), (0.62, 0, 1.3), motion="static", name=name)
        rw.Replicant(world, solid=True)
        return world


def stepping(world, count):
    thread = threading.Thread(target=world.step, args=[count], daemon=True)
    thread.start()
    return thread


def has_ended(thread):
    thread.join(PATIENCE)
    return not thread.is_alive()


@pytest.fixture(scope="module")
def shared():
    with rw.viewer.Viewer(rw.World(), port=0) as viewer:
        yield viewer


@pytest.fixture
def viewer(shared):
    until(lambda: not shared.browsers)
    return shared


def test_a_watched_run_is_the_run_that_it_would_have_been(viewer):
    def run(world):
        chair = world.replicants[0]
        mug = next(body for body in world.bodies if body.name == "mug")
        statuses = [chair.navigate_to(mug).wait(), chair.pick_up(mug).wait()]
        world.step(70)
        return statuses, world.time, world.snapshot()

    world = rw.scenes.flat()
    rw.WheelchairReplicant(world, *world.start)
    expected = run(world.clone())
    unwatched = world.clone()
    viewer.show(unwatched)
    assert run(unwatched) == expected
    viewer.show(world)
    with Wire(viewer.url) as wire:
        assert viewer.wait_for_browser(PATIENCE)
        assert run(world) == expected
        wire.read_until("hand holds mug")
    for count, error in ((-1, ValueError), (1.5, TypeError)):
        with pytest.raises(error, match="n must be"):
            world.step(count)


def test_only_the_poses_of_what_has_moved_are_sent_again(viewer):
    world = rw.scenes.flat()
    ball = world.add_sphere(0.1, (3, 2, 1))
    viewer.show(world)
    with Wire(viewer.url) as wire:
        wire.read_until("step 0")
        world.step(3)
        wire.read_until("step 3")
        world.step(4)
        later = wire.read_until("step 7") + (world.step() or wire.read_until("step 8"))
    assert ball.velocity[2] < 0
    changes = [it for it in later if it["type"] == "SceneNodeUpdateMessage"]
    assert len({it["name"] for it in changes}) == 1
    assert {name for it in changes for name in it["updates"]} == {"batched_positions"}


def test_a_bump_between_two_frames_is_shown_and_so_is_a_batchs_world(viewer):
    world = open_floor()
    walker = rw.Replicant(world)
    wall = add_wall(world, 3.0, motion="kinematic")
    viewer.show(world)
    with Wire(viewer.url) as wire:
        assert viewer.wait_for_browser(PATIENCE)
        wall.position = (0, 0, 1.25)
        world.step()
        wall.position = (3, 0, 1.25)
        world.step()
        assert not walker.dynamic.collisions
        wire.read_until("touches wall")
        batch = rw.Batch([world])
        batch.step(n=10)
        viewer.sync(10)
        wire.read_until("step 12")


def test_the_last_browser_to_leave_ends_a_pause(viewer):
    viewer.show(world := open_floor())
    with Wire(viewer.url) as wire:
        assert viewer.wait_for_browser(PATIENCE)
        wire.press("Pause")
        wire.read_until("step 0 · paused")
        script = stepping(world, 50)
        wire.press("Step")
        wire.read_until("step 1 · paused")
        assert script.is_alive()
    assert has_ended(script) and world.time == pytest.approx(0.5)


def test_a_coach_follows_an_operator_through_a_task_and_cannot_pause_them():
    env, person = rw.tasks.Env(Knock(), scenes=2), Person()
    collector = TaskCollector(env, 0, None, 0.0)

    def act(frames, state="focused"):
        for tracked in frames:
            frame = HeadsetFrame(state, tracked, np.zeros((2, 11)), True, False, True, 0, ("", ""))
            coach.note_status(collector.update(frame))

    with rw.viewer.Coach(env, port=0) as coach, Wire(coach.url) as wire:
        assert "Pause" not in str(wire.read_until("Waiting for the headset"))
        for scene in range(2):
            person.poses["left"] = pose((0.6, 0.2, 1.3))
            act(person.wait(1.0))
            wire.read_until(f"Left hand touches cupboard {scene}")
            act(person.set("right", buttons=["primary"]).wait(0.1))
            act(person.set("right", buttons=[]).wait(0.1))
        act(person.wait(0.1), "taken_off")
        wire.read_until("Paused: the headset is off")


def test_another_sites_page_is_refused(viewer):
    from websockets.exceptions import InvalidStatus

    with pytest.raises(InvalidStatus, match="403"):
        Wire(viewer.url, origin="http://elsewhere.invalid")
    assert viewer.url.startswith("http://127.0.0.1:")
    assert f'<iframe src="{viewer.url}"' in viewer._repr_html_()


def test_a_script_outlasts_a_page_that_freezes_and_then_dies():
    world = rw.scenes.flat()
    with rw.viewer.Viewer(world, port=0) as viewer, Wire(viewer.url) as wire:
        assert viewer.wait_for_browser(PATIENCE)
        with pytest.raises(rw.Error, match="has a viewer already"):
            rw.viewer.Viewer(world)
        process = viewer._link._process
        process.send_signal(signal.SIGSTOP)
        try:
            assert has_ended(stepping(world, 20_000))
        finally:
            process.send_signal(signal.SIGCONT)
        wire.press("Pause")
        until(lambda: viewer.paused)
        script = stepping(world, 1)
        with pytest.warns(UserWarning, match="process has ended"):
            process.kill()
            viewer._link._thread.join()
        assert has_ended(script)
        with pytest.raises(rw.Error, match="process has ended"):
            viewer.wait()
    assert world._watcher is None and world.time == pytest.approx(200.01)
