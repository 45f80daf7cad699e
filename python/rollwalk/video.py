"""Writes frames to a video or an animated GIF, through PyAV."""

from __future__ import annotations

import base64
import contextlib
import numbers
import reprlib
from collections.abc import Iterable, Iterator
from fractions import Fraction
from pathlib import Path
from types import TracebackType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rollwalk import _checks, _files
from rollwalk._extras import imported
from rollwalk.actions.handle import Action, steps_in
from rollwalk.camera import Camera
from rollwalk.errors import Error
from rollwalk.frame import Frame

_CONTAINERS = {".mp4": "mp4", ".mkv": "matroska", ".mov": "mov", ".gif": "gif"}
SUFFIXES = tuple(_CONTAINERS)

# A GIF counts time in hundredths of a second, and browsers slow down a frame that lasts just one.
_FASTEST_GIF, _FASTEST_VIDEO = 50, 1000
# Its colours are chosen from all its frames, which wait in memory until then.
_MOST_GIF_PIXELS = 2**29
_BT601 = 6  # FFmpeg's number for the matrix that it converts colours by
# x264's vector code for weighing blocks rounds differently on each processor, and on small frames
# it reads memory that it never wrote. This has it use plain C for that step.
H264_OPTIONS = {"crf": "18", "x264-params": "cpu-independent=1"}


class Video:
    """A film that is being written. Use it in a `with` block, or call `close`.

    The file appears when it is closed, whole or not at all. In a notebook, a closed one plays.

    Args:
        path: Its ending chooses the format: H.264 in .mp4, .mkv or .mov, or a .gif that loops.
        fps: Frames a second. A GIF may have up to 50.

    Attributes:
        path: As given.
        frame_count: How many have been added.
    """

    def __init__(self, path: _files.FilePath, fps: float | Fraction = 25) -> None:
        self.path, self.frame_count = _files.checked_path(path, "video"), 0
        suffix = self.path.suffix.lower()
        if suffix not in SUFFIXES:
            raise ValueError(
                f"a video's name must end in {', '.join(SUFFIXES)}, not be {self.path.name}"
            )
        self._is_gif = suffix == ".gif"
        self._rate = _checked_rate(fps, _FASTEST_GIF if self._is_gif else _FASTEST_VIDEO)
        self._av = imported("av", "video", "video")
        self._shape: tuple[int, ...] = ()
        self._encoder: _H264 | _Gif | None = None
        self._lead = 0.0  # the seconds by which the filmed world is ahead of the film
        self._open: contextlib.ExitStack | None = contextlib.ExitStack()
        with self._discarding_on_failure():
            file = self._open.enter_context(_files.replacing(self.path))
            container = self._av.open(file, "w", _CONTAINERS[suffix])
            self._container = self._open.enter_context(container)

    def add(self, image: Frame | NDArray[np.uint8]) -> None:
        """Append a frame, or sRGB bytes (H, W, 3). All must have one size."""
        pixels = self._checked(image.rgb if isinstance(image, Frame) else image)
        with self._discarding_on_failure():
            if self._encoder is None:
                kind = _Gif if self._is_gif else _H264
                self._encoder = kind(self._av, self._container, self._rate, *pixels.shape[:2])
                self._shape = pixels.shape
            self._encoder.add(pixels, self.frame_count)
        self.frame_count += 1

    def film(self, camera: Camera, until: Action | float, *, speed: float = 1.0) -> None:
        """Step the camera's world, and add what the camera sees as it goes.

        Args:
            camera: Any camera.
            until: An action, to film it to its end, or a number of simulated seconds.
            speed: How many times faster than life it plays, from 0.001 to 1000.
        """
        if not isinstance(camera, Camera):
            raise TypeError(f"camera must be a Camera, not {reprlib.repr(camera)}")
        speed = _checks.number(speed, "speed", 0.001, 1000)
        world = camera._world
        for _ in _steps_until(until, camera):
            while self._lead > -1e-9:
                self.add(camera.render())
                self._lead -= float(speed / self._rate)
            world.step()
            self._lead += world.dt

    def close(self) -> None:
        """Finish the file, and replace any that had its name. Closing again does nothing."""
        if self._open is None:
            return
        with self._discarding_on_failure():
            if self._encoder is None:
                raise Error(f"{self.path} was not written, as it has no frames")
            self._encoder.finish()
            self._open.close()
        self._open = None

    def _checked(self, image: object) -> NDArray[np.uint8]:
        if self._open is None:
            raise Error(f"{self.path} is closed, so nothing can be added to it")
        if not isinstance(image, np.ndarray) or image.dtype != np.uint8:
            raise TypeError(
                f"image must be a Frame or an array of uint8, not {reprlib.repr(image)}"
            )
        if (
            image.shape[2:] != (3,)
            or image.size == 0
            or image.shape != (self._shape or image.shape)
        ):
            raise ValueError(
                f"image must have shape {self._shape or '(H, W, 3)'}, not {image.shape}"
            )
        if self._is_gif and (self.frame_count + 1) * image.size > 3 * _MOST_GIF_PIXELS:
            raise ValueError(
                f"a GIF may have {_MOST_GIF_PIXELS:,} pixels in all, which is {self.frame_count} "
                "frames of this size; write an .mp4"
            )
        return image

    @contextlib.contextmanager
    def _discarding_on_failure(self) -> Iterator[None]:
        try:
            yield
        except BaseException as error:
            self._discard(error)
            if isinstance(error, OSError):
                raise OSError(error.errno, error.strerror, str(self.path)) from None
            raise

    def _discard(self, error: BaseException) -> None:
        opened, self._open = self._open, None
        if opened is not None:
            with contextlib.suppress(OSError, self._av.FFmpegError):
                opened.__exit__(type(error), error, error.__traceback__)

    def __enter__(self) -> Video:
        return self

    def __exit__(
        self, kind: object, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        if error is None:
            self.close()
        else:
            self._discard(error)

    def _repr_html_(self) -> str | None:
        if self._open is not None or not self.path.is_file():
            return None
        data = base64.b64encode(self.path.read_bytes()).decode()
        if self._is_gif:
            return f'<img src="data:image/gif;base64,{data}">'
        return f'<video controls loop muted autoplay src="data:video/mp4;base64,{data}"></video>'

    def __repr__(self) -> str:
        return f"<Video {str(self.path)!r} of {self.frame_count} frames>"


def write_video(path: Path, images: Iterable[NDArray[np.uint8]], rate: Fraction) -> int:
    """Writes images (H, W, 3) as a `Video` of `rate` a second, and returns their count."""
    with Video(path, rate) as video:
        for image in images:
            video.add(image)
    return video.frame_count


def _checked_rate(fps: object, fastest: int) -> Fraction:
    rate = _checks.number(fps, "fps", 0.01, fastest, "in this format")
    return Fraction(rate).limit_denominator(1001)


def _steps_until(until: Action | float, camera: Camera) -> Iterable[object]:
    if isinstance(until, Action):
        if until._started().world is not camera._world:
            raise ValueError("the action to film must be in the camera's world")
        return iter(lambda: until.done, True)
    if not isinstance(until, numbers.Real) or isinstance(until, bool):
        raise TypeError(f"until must be an action or a number of seconds, not {until!r}")
    if not 0 <= float(until) < float("inf"):
        raise ValueError(f"until must be a finite number of seconds, from 0, not {until}")
    return range(steps_in(until, camera._world.dt))


class _H264:
    def __init__(self, av: Any, container: Any, rate: Fraction, height: int, width: int) -> None:
        self._av, self._container = av, container
        self._stream = container.add_stream("h264", rate, options=H264_OPTIONS)
        # Players need even sides, so an odd one gains a copy of its last row or column.
        self._padding = (0, height % 2), (0, width % 2), (0, 0)
        self._stream.height, self._stream.width = height + height % 2, width + width % 2
        # Untagged, a large video would be played with other colours than it was written with.
        self._stream.codec_context.colorspace = _BT601

    def add(self, pixels: NDArray[np.uint8], index: int) -> None:
        frame = self._av.VideoFrame.from_ndarray(np.pad(pixels, self._padding, "edge"), "rgb24")
        frame.pts = index
        self._container.mux(self._stream.encode(frame))

    def finish(self) -> None:
        self._container.mux(self._stream.encode())


class _Gif:
    """One palette and an ordered dither keep still pixels the same, so they are stored once."""

    def __init__(self, av: Any, container: Any, rate: Fraction, height: int, width: int) -> None:
        self._av, self._container, self._tick = av, container, 1 / rate
        self._stream = container.add_stream("gif", rate)
        self._stream.height, self._stream.width, self._stream.pix_fmt = height, width, "pal8"
        self._graph = graph = av.filter.Graph()
        source = graph.add_buffer(width=width, height=height, format="rgb24", time_base=self._tick)
        split, palette = graph.add("split"), graph.add("palettegen")
        painter = graph.add("paletteuse", "dither=bayer:bayer_scale=4")
        source.link_to(split)
        split.link_to(painter, 0, 0)
        split.link_to(palette, 1, 0)
        palette.link_to(painter, 0, 1)
        painter.link_to(graph.add("buffersink"))
        graph.configure()

    def add(self, pixels: NDArray[np.uint8], index: int) -> None:
        frame = self._av.VideoFrame.from_ndarray(np.array(pixels, order="C"), "rgb24")
        frame.pts, frame.time_base = index, self._tick
        self._graph.push(frame)

    def finish(self) -> None:
        self._graph.push(None)
        with contextlib.suppress(EOFError):
            while True:
                self._container.mux(self._stream.encode(self._graph.pull()))
        self._container.mux(self._stream.encode())
