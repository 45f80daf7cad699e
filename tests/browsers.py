"""Headless Chromium, which can reach nothing but the one viewer that it is given."""

import contextlib
import io
import os
import shutil
import time
from urllib.parse import urlsplit

import numpy as np
import pytest

PATIENCE = 90.0  # seconds; only a failure waits this long

FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-pings",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
]

# Without a graphics card a frame takes seconds, and starves everything else. So the page runs at
# ten frames a second, and its triangles are passed over unless a picture is being taken.
THROTTLE = """(() => {
    const gl = WebGL2RenderingContext.prototype, waiting = new Map();
    let draws = false, isHeld = false, serial = 0;
    for (const name of ["drawElements", "drawElementsInstanced", "drawArrays", "clear"]) {
        const real = gl[name];
        gl[name] = function (...given) { if (draws) real.apply(this, given); };
    }
    const frame = () => {
        const callbacks = [...waiting.values()];
        waiting.clear();
        callbacks.forEach((callback) => callback(performance.now()));
    };
    window.requestAnimationFrame = (callback) => (waiting.set(++serial, callback), serial);
    window.cancelAnimationFrame = (number) => waiting.delete(number);
    setInterval(() => isHeld || frame(), 100);
    window.holdPicture = () => {
        window.__viserMutable.requestRender();
        frame();
        draws = isHeld = true;
        window.__viserMutable.requestRender();
        frame();
        draws = false;
    };
    window.releasePicture = () => { isHeld = false; };
})()"""

# Where a point in a node's frame is on the page, once that node has been drawn.
PROJECT = """([name, point]) => {
    const viewer = window.__viserMutable, node = viewer.nodeRefFromName[name];
    if (!node) return null;
    const local = viewer.camera.position.clone().set(...point);
    const at = node.localToWorld(local).project(viewer.camera);
    const box = viewer.canvas.getBoundingClientRect();
    return [box.left + box.width * (1 + at.x) / 2, box.top + box.height * (1 - at.y) / 2];
}"""


@contextlib.contextmanager
def chromium():
    """Skips the test where there is none, unless ROLLWALK_REQUIRE_BROWSER is 1."""
    program = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    if os.environ.get("ROLLWALK_REQUIRE_BROWSER") == "1":
        assert program, "there is no chromium"
    else:
        pytest.importorskip("viser")
        pytest.importorskip("playwright")
    if program is None:
        pytest.skip("it needs Debian's chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=FLAGS)
        with contextlib.closing(browser):
            yield browser


def until(condition, what="the condition", pause=time.sleep):
    """Returns the condition's first true value."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        pause(0.03)
    return value


class Tab:
    """A viewer's page. On closing, it must have had no errors and asked for nothing elsewhere."""

    def __init__(self, browser, url, size=(900, 760), sharpness=0.35, scale=1):
        viewport = {"width": size[0], "height": size[1]}
        self.page = browser.new_page(viewport=viewport, device_scale_factor=scale)
        self.page.set_default_timeout(1000 * PATIENCE)
        self.address, self.asked, self.errors = urlsplit(url).netloc, [], []
        self.page.on("request", lambda request: self.asked.append(request.url))
        self.page.on("websocket", lambda socket: self.asked.append(socket.url))
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.add_init_script(THROTTLE)
        self.page.goto(f"{url}/?fixedDpr={sharpness}")
        # viser's note that there is no graphics card.
        self.page.add_style_tag(content=".mantine-Notifications-root { display: none }")
        self.see(" s · step ")

    def __enter__(self):
        return self

    def __exit__(self, kind, *_):
        self.page.close()
        if kind is None:
            remote = [url for url in self.asked if not url.startswith(("data:", "blob:"))]
            assert {urlsplit(url).netloc for url in remote} == {self.address}
            assert not self.errors

    def until(self, condition, what="the condition"):
        return until(condition, what, lambda seconds: self.page.wait_for_timeout(1000 * seconds))

    def text(self):
        return self.page.evaluate("document.body.innerText")

    def see(self, text):
        try:
            self.until(lambda: text in self.text(), repr(text))
        except AssertionError as error:
            raise AssertionError(f"{error}; the page says:\n{self.text()}") from None

    def press(self, label):
        self.page.get_by_role("button", name=label, exact=True).dispatch_event("click")

    def pixel_of(self, point, node="/world"):
        return self.until(lambda: self.page.evaluate(PROJECT, [node, list(map(float, point))]))

    def click(self, point):
        """On a point of the world."""
        self.page.mouse.click(*self.pixel_of(point))

    def drag(self, start, end):
        """From one pixel to another."""
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=2)
        self.frame()
        self.page.mouse.up()
        self.frame()

    def screenshot(self):
        self.page.evaluate("holdPicture()")
        data = self.page.screenshot()
        self.page.evaluate("releasePicture()")
        return data

    def picture(self):
        from PIL import Image

        return np.asarray(Image.open(io.BytesIO(self.screenshot())).convert("RGB")).astype(int)

    def colors_at(self, points):
        picture = self.picture()
        return [picture[round(y), round(x)] for x, y in map(self.pixel_of, points)]

    def frame(self):
        """Waits for the next."""
        self.page.evaluate("new Promise((resolve) => requestAnimationFrame(resolve))")

    def nodes(self, prefix):
        """The names of the meshes under a node that have been mounted."""
        names = self.page.evaluate("Object.keys(window.__viserMutable.nodeRefFromName)")
        return [name for name in names if name.startswith(f"{prefix}/")]
