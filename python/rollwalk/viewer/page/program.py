"""The main loop of the page's process. It ends when the simulation closes the link, or dies."""

from __future__ import annotations

import contextlib
import os
import time
from multiprocessing.connection import Connection

from rollwalk.demos import Recording
from rollwalk.errors import Error
from rollwalk.viewer.messages import Audience, Glimpse, Opening, Want

_FRAME_SECONDS = 1 / 30

# Where the two share a processor, the simulation comes first.
_NICENESS = 5


def main(descriptor: int) -> None:
    """Serves a page for the process at the other end of a socket."""
    with contextlib.suppress(EOFError, ConnectionError), Connection(descriptor) as link:
        try:
            _serve(link, link.recv())
        except (ImportError, Error) as error:
            link.send(str(error))
    os._exit(0)  # viser would wait for each browser to say goodbye


def _serve(link: Connection, opening: Opening) -> None:
    # Imported here, so that the simulation is told if viser is broken.
    from rollwalk.viewer.page.layout import Page
    from rollwalk.viewer.page.server import Server
    from rollwalk.viewer.page.sources import Playback, Replica

    def ask(want: Want) -> Glimpse | str | None:
        link.send(want)
        answer: Glimpse | str | None = link.recv()
        return answer

    path = opening.recording
    source = Replica(ask, link.send) if path is None else Playback(Recording.open(path))
    server = Server(opening.host, opening.port)
    page = Page(server, opening, source)
    link.send(server.get_port())
    os.nice(_NICENESS)
    browsers, before = 0, time.monotonic()
    while True:
        now = time.monotonic()
        if (count := len(server.get_clients())) != browsers:
            link.send(Audience(browsers := count))
        if browsers or source.world is None:
            page.update(now, now - before)
        before = now
        if link.poll(max(now + _FRAME_SECONDS - time.monotonic(), 0.002)):
            link.recv()  # nothing comes unasked but the end
