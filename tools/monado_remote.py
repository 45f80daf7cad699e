"""Scripts the head and controllers of Monado 25's remote driver, inside tools/monado-sandbox.

Poses are in the play area, in rollwalk's axes. The driver's controllers are Valve Index ones.
"""

import os
import socket
import struct
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

PACKET_BYTES = 376
BUTTONS = (
    "system_click", "system_touch", "a_click", "a_touch", "b_click", "b_touch",
    "trigger_click", "trigger_touch", "thumbstick_click", "thumbstick_touch", "trackpad_touch",
)  # fmt: skip


def _on_the_wire(pose: Sequence[float]) -> tuple[float, ...]:
    """The rotation and then the position, with +X right, +Y up and -Z forward."""
    x, y, z, qx, qy, qz, qw = pose if len(pose) == 7 else (*pose, 0, 0, 0, 1)
    return -qy, qz, -qx, qw, -y, z, -x


@dataclass
class Controller:
    """`curl` runs from the little finger to the thumb. With None, no joints are tracked."""

    pose: Sequence[float]
    trigger: float = 0
    squeeze: float = 0
    stick: Sequence[float] = (0, 0)
    pressed: Collection[str] = ()
    curl: Sequence[float] | None = None
    is_on: bool = True

    def __bytes__(self) -> bytes:
        velocities, squeeze_force, trackpad = (0,) * 6, 0, (0, 0, 0)
        return struct.pack(
            "<26f13?3x",
            *(*_on_the_wire(self.pose), *velocities, *(self.curl or (0,) * 5)),
            *(self.trigger, self.squeeze, squeeze_force, *self.stick, *trackpad),
            *(self.curl is not None, self.is_on, *(name in self.pressed for name in BUTTONS)),
        )


class Remote:
    """A connection to the driver. Change `head`, `left` and `right`, and then `send`."""

    def __init__(self, head: Sequence[float] = (0, 0, 1.6)) -> None:
        self.head = head
        self.left = Controller((0.3, 0.25, head[2] - 0.5))
        self.right = Controller((0.3, -0.25, head[2] - 0.5))
        port = int(os.environ["MONADO_REMOTE_PORT"])
        self._socket = socket.create_connection(("127.0.0.1", port), timeout=60)
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        with self._socket.makefile("rb") as stream:
            stream.read(2 * PACKET_BYTES)  # the driver greets with its reset and latest states
        self.send()

    def send(self) -> None:
        """Nothing that is sent is acknowledged."""
        head = struct.pack("<96x7f4x", *_on_the_wire(self.head))
        self._socket.sendall(b"mndrmt3\0" + head + bytes(self.left) + bytes(self.right))

    def close(self) -> None:
        self._socket.close()


def screenshot() -> np.ndarray:
    """What the compositor shows, as sRGB (height, width, 3), with the left eye on the left."""
    data = Path(os.environ["MONADO_SCREEN"]).read_bytes()
    header = struct.unpack_from(">25I", data)
    width, height, row_bytes, colours = header[4], header[5], header[12], header[19]
    rows = np.frombuffer(data, np.uint8, height * row_bytes, header[0] + 12 * colours)
    return rows.reshape(height, -1, 4)[:, :width, 2::-1].copy()
