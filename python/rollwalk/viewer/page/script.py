"""Has each browser run page.js. It reaches into viser's page, which is why viser is pinned."""

from __future__ import annotations

import json
from importlib import resources
from typing import Any

import viser
from viser._messages import RunJavascriptMessage

# The names of nodes that it looks for. The last is the end of one.
SUN, SHADOWS, BONES = "/sun", "/sun/shadows", "/bones"


def run_script(server: viser.ViserServer, keys: dict[str, Any] | None) -> None:
    """`keys` has the `letters` to watch, and the `uuid` of the text that is told of them."""
    settings = {"sun": SUN, "shadows": SHADOWS, "bones": BONES, "keys": keys}
    source = resources.files(__package__).joinpath("page.js").read_text(encoding="utf-8")
    message = RunJavascriptMessage(f"const settings = {json.dumps(settings)};\n{source}")
    server._websock_server.queue_message(message)
