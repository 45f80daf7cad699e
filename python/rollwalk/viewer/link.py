"""Starts the process that serves the page, and listens to it.

In a thread of the simulation's own process, drawing and serving would hold the GIL for
milliseconds at a time, and every step would wait for it.
"""

from __future__ import annotations

import contextlib
import ipaddress
import os
import socket
import subprocess
import sys
import threading
import warnings
from collections.abc import Callable
from multiprocessing.connection import Connection

from rollwalk import _checks
from rollwalk._extras import require
from rollwalk.errors import Error
from rollwalk.viewer.messages import Audience, Opening, Order, Want

LOOPBACK = "127.0.0.1"
PORT = 8080

_SECONDS_TO_END = 5.0


def checked_address(host: str, port: int) -> tuple[str, int]:
    """The numeric address to listen at. Warns if other machines can reach it."""
    if not _checks.text(host, "host"):
        raise ValueError(f"host must be a name or an address, such as {LOOPBACK}, not empty")
    if not 0 <= _checks.whole_number(port, "port") <= 65535:
        raise ValueError(f"port must be from 0 to 65535, not {port}")
    try:
        found = socket.getaddrinfo(host, 0, type=socket.SOCK_STREAM)
        family, *_, address = min(found, key=lambda each: each[0] != socket.AF_INET)
        if not ipaddress.ip_address(address[0]).is_loopback:
            warnings.warn(
                f"the viewer is listening on {host}, with no password: anyone who can reach this "
                "machine can watch it and use its controls. An SSH tunnel is safer",
                stacklevel=4,
            )
        # viser would try a thousand ports, and then wait for ever.
        with socket.socket(family) as probe:
            probe.bind(address)
    except (OSError, UnicodeError) as error:
        reason = getattr(error, "strerror", None) or error
        raise ValueError(f"the viewer cannot listen on {host}: {reason}") from None
    return str(address[0]), int(port)


class Link:
    """Returns once the page can be opened.

    Attributes:
        url: Where it is.
    """

    def __init__(self, opening: Opening) -> None:
        require("viewer", "viser", purpose="the viewer")
        self._socket, theirs = socket.socketpair()
        self._socket.setblocking(True)  # whatever the program's default timeout is
        self._connection = Connection(os.dup(self._socket.fileno()))
        self._thread: threading.Thread | None = None
        with theirs:
            self._process = _start(theirs)
        try:
            port = self._open(opening)
        except BaseException:
            self._process.kill()
            self.close()
            raise
        is_anywhere = ipaddress.ip_address(opening.host).is_unspecified
        name = socket.gethostname() if is_anywhere else opening.host
        self.url = f"http://[{name}]:{port}" if ":" in name else f"http://{name}:{port}"

    def listen(
        self,
        answer: Callable[[Want], object],
        hear: Callable[[Audience | Order], None],
        ended: Callable[[], None],
    ) -> None:
        """Calls these on a thread of its own, which is the only one that waits for the page."""

        def serve() -> None:
            try:
                with contextlib.suppress(EOFError, OSError):
                    while True:
                        if isinstance(message := self._connection.recv(), Want):
                            self._connection.send(answer(message))
                        else:
                            hear(message)
            finally:
                ended()

        self._thread = threading.Thread(target=serve, name="rollwalk viewer", daemon=True)
        self._thread.start()

    def close(self) -> None:
        """The process ends when its socket does, as it also does if this one is killed."""
        with contextlib.suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)
        try:
            self._process.wait(_SECONDS_TO_END)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()
        if self._thread is not None:
            self._thread.join()
        self._connection.close()
        self._socket.close()

    def _open(self, opening: Opening) -> int:
        try:
            self._connection.send(opening)
            answer: int | str = self._connection.recv()
        except (EOFError, OSError):
            answer = f"its process ended with status {self._process.wait()}"
        if isinstance(answer, str):
            raise Error(f"the viewer could not start: {answer}")
        return answer


def _start(link: socket.socket) -> subprocess.Popen[bytes]:
    link.setblocking(True)
    # It finds the packages that this process has found, and none in the working folder. It leaves
    # the process group, since Ctrl-C and a notebook's interrupt are meant for the script.
    paths = [path for path in sys.path if isinstance(path, str) and path]
    program = (
        "import os, sys; os.setpgid(0, 0); sys.path[:] = sys.argv[2:]; "
        "from rollwalk.viewer.page.program import main; main(int(sys.argv[1]))"
    )
    return subprocess.Popen(
        [sys.executable, "-c", program, str(link.fileno()), *paths],
        pass_fds=[link.fileno()],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,  # viser's banners
        env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},
    )
