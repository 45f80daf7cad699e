"""The viewer's page in headless Chromium, used with the mouse and the keys."""

import contextlib
import re
import signal
import subprocess
import sys
import threading

import numpy as np
import pytest

import rollwalk as rw
from browsers import PATIENCE, Tab, chromium
from scenery import open_floor

MARKUP = '<img src=x onerror="window.ran=1"><b>*x*</b> {1+1} [a](b) &amp;'


@pytest.fixture(scope="module")
def browser():
    with chromium() as it:
        yield it


@contextlib.contextmanager
def command(*arguments):
    """Runs `rollwalk view`, yields its address, and ends it with Ctrl-C."""
    line = [sys.executable, "-m", "rollwalk", "view", *map(str, arguments), "--port", "0"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as run:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+", run.stdout.readline())[0]
        finally:
            run.send_signal(signal.SIGINT)
            errors = run.communicate(timeout=PATIENCE)[1]
    assert (run.returncode, errors) == (130, "rollwalk: interrupted\n")


def hue_of(color):
    _, second, first = np.sort(color)
    return ["red", "green", "blue"][np.argmax(color)] if first > second + 50 else "neither"


def color_at(world, point):
    camera = rw.Camera(world, np.add(point, (0, 0, 0.3)), point, (1, 1), 0.01)
    return camera.render().rgb[0, 0].astype(int)


def type_step(tab, step):
    box = tab.page.get_by_role("textbox").first.bounding_box()
    tab.page.mouse.click(box["x"] + 5, box["y"] + 5)
    tab.frame()
    tab.page.keyboard.press("Control+a")
    tab.page.keyboard.insert_text(str(step))
    tab.see(f"step {step} · paused")


def test_a_scripts_world_is_drawn_paused_and_stepped(browser):
    world = open_floor()
    chair = rw.WheelchairReplicant(world, name=MARKUP)
    walker = rw.Replicant(world, (2.2, 1.6, 0), color=(0, 0.8, 0))
    quarters = np.kron([[(0, 0, 1), (1, 0, 0)], [(0, 1, 0), (0, 0, 1)]], np.full((8, 8, 1), 220))
    world.add_box((1, 1, 0.04), (2.6, 0.2, 0.02), texture=rw.Texture(quarters.astype(np.uint8)))
    crate = world.add_box((0.3,) * 3, (0, 1.6, 0.15), color=(0, 0.8, 0), name=MARKUP)
    corners = [(x, y, 0.02) for x in (0, 0.5, 1) for y in (-1.3, -0.8)]
    faces = [(0, 1, 2), (1, 3, 2), (2, 3, 4), (3, 5, 4)]
    mat = rw.Mesh(corners, faces, [(0.8, 0, 0)] * 2 + [(0, 0, 0.8)] * 2)
    world.add_mesh(mat, motion="static")
    chair.navigate_to((1.8, 0, 0))
    with rw.viewer.Viewer(world, paused=True, port=0) as viewer:
        script = threading.Thread(target=world.step, args=[5], daemon=True)
        script.start()
        with Tab(browser, viewer.url) as tab:
            tab.see("step 0 · paused")
            for step in (1, 2):
                tab.press("Step")
                tab.see(f"step {step} · paused")
            assert world.time == pytest.approx(0.02) and script.is_alive()
            tab.press("Play")
            tab.see("0.05 s · step 5")
            script.join()

            tab.click(crate.position)
            tab.see(f"{MARKUP} (id {crate.id})")
            assert tab.page.get_by_role("combobox").input_value() == f"{MARKUP} (id {chair.id})"
            assert tab.page.evaluate("window.ran") is None

            world.add_box((0.1,) * 3, (-0.1, -0.36, 0.2), motion="kinematic", name="post")
            tab.see("Right wheel touches post")
            walker.teleport((1.2, 1.2, 0))
            tab.page.get_by_role("checkbox").nth(1).dispatch_event("click")  # shadows are slow
            # The crate, the mat's halves, the route's end and the lit wheel.
            points = [crate.position, (0.25, -1, 0), (0.75, -1, 0), (1.8, 0, 0), (0.1, -0.34, 0.4)]
            hues = ["green", "red", "blue", "blue", "red"]
            # The walker's shirt, and the quarters of a texture, as a camera has them.
            points.append(walker.dynamic.body_parts[rw.BodyPart.chest][:3])
            points += [(x, y, 0.04) for x in (2.35, 2.85) for y in (-0.05, 0.45)]
            hues += ["green", *(hue_of(color_at(world, point)) for point in points[-4:])]
            assert set(hues[-4:]) == {"red", "green", "blue"}
            tab.until(lambda: tab.nodes("/world/touches"))
            tab.until(lambda: [hue_of(it) for it in tab.colors_at(points)] == hues, "the picture")
            eyes = tab.page.locator("img[src^='blob:']")
            assert eyes.evaluate("it => [it.naturalWidth, it.naturalHeight]") == [256, 256]


def test_a_person_drives_grasps_records_and_scrubs(browser, tmp_path):
    world = rw.scenes.room(6.0, 5.0)
    world.add_box((0.4, 0.5, 0.7), (1.7, -0.5, 0.35), motion="kinematic", name="stand")
    cup = world.add_box((0.07, 0.07, 0.12), (1.58, -0.5, 0.76), mass=0.2, name="cup")
    chair = rw.WheelchairReplicant(world, solid=True)
    world.save(tmp_path / "room.rw")
    arguments = tmp_path / "room.rw", "--record", tmp_path, "--instruction", MARKUP
    with command(*arguments) as url, Tab(browser, url) as tab:
        tab.see(MARKUP)
        tab.press("Record")
        tab.see("● Recording")
        tab.page.keyboard.press("o")
        tab.see("The right hand is near nothing")
        tab.click((0.4, 0, 0))
        tab.see("Done")

        def settled_pixel(point):
            pixels = [tab.pixel_of(point, "/world/pilot/right")]
            while len(pixels) < 4 or np.ptp(pixels[-4:], axis=0).max() > 0.5:
                tab.frame()
                pixels.append(tab.pixel_of(point, "/world/pilot/right"))
            return pixels[-1]

        tab.drag(settled_pixel((0, 0, 0.24)), settled_pixel((0, 0, 0.54)))
        tab.click(cup.position)
        tab.see("Right hand holds cup")
        tab.see("Done")
        tab.press("Right")
        tab.see("Let go of cup")
        tab.page.keyboard.down("k")
        tab.see("Driving")
        tab.page.keyboard.up("k")
        tab.see("Stopped")
        tab.press("Keep")
        tab.see("1 kept")

    recording = rw.Recording.open(tmp_path / "episode-0001.mcap")
    assert recording.verify() and (recording.task, recording.outcome) == (MARKUP, "kept")
    assert recording.metadata == {
        "replicant": chair.id,
        "body": "wheelchair",
        "locomotion": "browser",
    }
    controls = recording.controls[:, 0]
    assert controls["velocity"][controls["velocity"][:, 0] != 0][-1] == pytest.approx((-0.7, 0, 0))
    dragged = np.flatnonzero(controls["limb_modes"][:, rw.Limb.right_hand] == rw.LimbMode.target)
    before = recording.world_at(dragged[0]).replicants[0]
    assert before.position == pytest.approx((0.4, 0, 0), abs=0.12)
    wrist = before.dynamic.body_parts[rw.BodyPart.right_hand][:3]
    heights = controls["limb_targets"][dragged, rw.Limb.right_hand, 2]
    assert np.isclose(heights, wrist[2] + 0.3, atol=0.03).any()
    holding = np.flatnonzero(controls["grip_body"][:, 1] == cup.id)[-1]

    with command(recording.path) as url, Tab(browser, url) as tab:
        tab.see("step 0 · paused")
        type_step(tab, holding)
        tab.see("Right hand holds cup")
        tab.press("Back")
        tab.see(f"step {holding - 1} · paused")
        thumb = tab.page.get_by_role("slider").first.bounding_box()
        x, y = thumb["x"] + thumb["width"] / 2, thumb["y"] + thumb["height"] / 2
        tab.drag((x, y), (x - 300, y))
        tab.see("step 0 · paused")
        assert "holds" not in tab.text()
        type_step(tab, len(recording) - 30)
        tab.press("Play")
        tab.see(f"step {len(recording)} · paused")
