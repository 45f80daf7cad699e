"""A client that speaks to a viewer as its page does, and draws nothing."""

import contextlib

import zstandard

from browsers import PATIENCE

CAMERA = {
    "type": "ViewerCameraMessage",
    "wxyz": (1, 0, 0, 0),
    "position": (0, 0, 5),
    "fov": 1,
    "near": 0.1,
    "far": 100,
    "image_height": 100,
    "image_width": 100,
    "look_at": (0, 0, 0),
    "up_direction": (0, 1, 0),
}


class Wire(contextlib.AbstractContextManager):
    def __init__(self, url, origin=None):
        import viser
        from websockets.sync.client import connect

        self._socket = connect(
            url.replace("http", "ws", 1),
            origin=origin or url,
            subprotocols=[f"viser-v{viser.__version__}"],
            proxy=None,
            max_size=None,
            max_queue=1,
            open_timeout=PATIENCE,
            close_timeout=0,
        )
        self._buttons = {}
        self.send(CAMERA)

    def __exit__(self, *_):
        self._socket.close()

    def send(self, message):
        from msgspec import msgpack

        self._socket.send(msgpack.encode(message))

    def read(self):
        """The next few messages, without their arrays."""
        from msgspec import msgpack

        data = self._socket.recv(PATIENCE)
        size, packed = (int.from_bytes(data[at : at + 8], "little") for at in (0, 8))
        messages = msgpack.decode(zstandard.decompress(data[16 : 16 + packed], size))["messages"]
        for message in messages:
            if message["type"] == "GuiButtonGroupMessage":
                self._buttons |= dict.fromkeys(message["props"]["options"], message["uuid"])
        return messages

    def read_until(self, text):
        """All the messages up to and with those that have this text."""
        messages = []
        while text not in str(latest := self.read()):
            messages += latest
        return messages + latest

    def press(self, label):
        while label not in self._buttons:
            self.read()
        updates = {"value": label}
        self.send({"type": "GuiUpdateMessage", "uuid": self._buttons[label], "updates": updates})
