"""Writes frames to a video file, through PyAV."""

from __future__ import annotations

import secrets
from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from rollwalk.errors import Error

_SUFFIXES = (".mp4", ".mkv", ".mov")


def write_video(path: Path, images: Iterable[NDArray[np.uint8]], rate: Fraction) -> int:
    """Encodes images (H, W, 3) of even sides as H.264, `rate` a second, and returns their count.

    The file appears whole or not at all.
    """
    if path.suffix.lower() not in _SUFFIXES:
        raise ValueError(f"a video's name must end in {', '.join(_SUFFIXES)}, not be {path.name}")
    try:
        import av
    except ImportError:
        raise Error(
            "video needs PyAV: install rollwalk's `video` extra, or `pip install av`"
        ) from None
    draft, count = path.with_name(f".{secrets.token_hex(8)}{path.suffix}"), 0
    try:
        with draft.open("xb") as file, av.open(file, "w") as container:
            stream = container.add_stream("h264", rate)
            for count, image in enumerate(images, 1):
                if count == 1:
                    stream.height, stream.width = image.shape[:2]
                container.mux(stream.encode(av.VideoFrame.from_ndarray(image, "rgb24")))
            container.mux(stream.encode())
        draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        draft.unlink(missing_ok=True)
    return count
