"""A viser server that reaches nothing outside, and that only its own page can drive."""

from __future__ import annotations

from http import HTTPStatus
from typing import Any
from urllib.parse import urlsplit

import viser
import websockets.asyncio.server
from websockets.http11 import Request, Response


class Server(viser.ViserServer):
    """Make only one in a process."""

    def __init__(self, host: str, port: int) -> None:
        _refuse_other_sites()
        super().__init__(host, port, label="rollwalk", verbose=False)
        self.gui.configure_theme(
            control_layout="fixed",
            show_logo=False,
            show_share_button=False,
            brand_color=(24, 128, 132),
        )

    def request_share_url(self, verbose: bool = True) -> None:
        """With the button hidden, viser would still open a public tunnel for a page that asked."""


def _refuse_other_sites() -> None:
    """A browser lets any site that it has open connect to a socket on loopback."""
    serve = websockets.asyncio.server.serve

    def guarded(*arguments: Any, process_request: Any, **options: Any) -> Any:
        def check(connection: Any, request: Request) -> Response | None:
            hosts = [*map(request.headers.get, ("Host", "X-Forwarded-Host"))]
            origin = request.headers.get("Origin")
            response: Response | None = (
                process_request(connection, request)
                if origin is None or urlsplit(origin).netloc in hosts
                else connection.respond(HTTPStatus.FORBIDDEN, "This is for the viewer's own page.")
            )
            return response

        return serve(*arguments, process_request=check, **options)

    websockets.asyncio.server.serve = guarded  # type: ignore[assignment, misc]
