"""Draws docs/images/viewer.jpg: the page of a scripted pilot, in headless Chromium."""

import io
import sys
import tempfile
import threading

from PIL import Image
from studio import IMAGES, PROJECT

import rollwalk as rw

sys.path.insert(0, str(PROJECT / "tests"))
from browsers import Tab, chromium, until

# The camera's position and what it looks at, in the world.
VIEW = """([eye, target]) => {
    const viewer = window.__viserMutable, world = viewer.nodeRefFromName["/world"];
    const place = (point) => world.localToWorld(viewer.camera.position.clone().set(...point));
    viewer.cameraControl.setLookAt(...place(eye), ...place(target), false);
}"""
EYE, TARGET = (1.9, 0.0, 4.5), (4.6, 2.9, 0.2)


def scene() -> rw.WheelchairReplicant:
    """A chair that has the mug, and a walker who has gone into the edge of a table."""
    world = rw.scenes.flat()
    chair = rw.WheelchairReplicant(world, *world.start, solid=True)
    mug = next(body for body in world.bodies if body.name == "mug")
    chair.navigate_to(mug).wait()
    chair.pick_up(mug).wait()
    walker = rw.Replicant(world, (4.2, 1.4, 0), solid=True)
    walker.collision_detection.avoid = False
    walker.move_by(2.0).wait()
    walker.set_targets(right_hand=(0.25, -0.3, 0.72))
    walker.drive(0.1)
    return chair


def main() -> None:
    chair, urls = scene(), []
    reached, finished = threading.Event(), threading.Event()

    def hold(world: rw.World) -> None:
        if chair.position[0] < 5.2:
            reached.set()
            finished.wait()

    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        options = {"record": folder, "instruction": "Put the mug on the coffee table", "port": 0}
        options |= {"on_open": urls.append, "before_step": hold, "until": finished.is_set}
        pilot = threading.Thread(target=rw.viewer.teleoperate, args=[chair], kwargs=options)
        pilot.start()
        try:
            with Tab(browser, until(lambda: urls)[0], (1180, 660), 1.5, 1.5) as tab:
                tab.page.evaluate(VIEW, [(3.5, 1.5, 9), (3.5, 2.2, 0)])
                tab.press("Record")
                tab.see("● Recording")
                tab.click((1.6, 2.2, 0.42))
                tab.until(reached.is_set)
                tab.see(f"step {round(chair.world.time / chair.world.dt)}")
                tab.page.evaluate(VIEW, [EYE, TARGET])
                for _ in range(3):
                    tab.frame()
                picture = Image.open(io.BytesIO(tab.screenshot())).convert("RGB")
        finally:
            finished.set()
            pilot.join()
    path = IMAGES / "viewer.jpg"
    picture.resize((1475, 825), Image.LANCZOS).save(path, quality=80, subsampling=0, optimize=True)


if __name__ == "__main__":
    main()
