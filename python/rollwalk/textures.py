"""Pictures that are laid on shapes."""

from __future__ import annotations

import functools
import io
import math
import reprlib
from collections.abc import Iterable, Sequence
from typing import Any, NoReturn, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rollwalk import _checks, _core, _files
from rollwalk._extras import imported
from rollwalk._sections import make_asset
from rollwalk._types import Floats
from rollwalk.errors import SceneFileError

__all__ = ["FINISHES", "Texture"]

FINISHES: tuple[str, ...] = _core.FINISHES
"""The names of the built-in textures, which take the colour of the shape that has them."""

LARGEST_SIDE = 2048
_MOST_BYTES = 256 * 2**20


class Texture:
    """A picture that repeats over a surface. All the shapes that have one share its memory.

    Args:
        pixels: sRGB bytes (H, W, 3), top row first. A fourth channel is ignored. Each side is
            resized to the nearest power of two, up to 2,048.
    """

    def __init__(self, pixels: ArrayLike) -> None:
        picture = np.asarray(pixels)
        if picture.dtype != np.uint8:
            raise TypeError(f"a texture's pixels must be uint8, not {picture.dtype}")
        if picture.ndim != 3 or picture.shape[2] not in (3, 4) or picture.size == 0:
            raise ValueError(f"a texture's pixels must have shape (H, W, 3), not {picture.shape}")
        self._pixels = _resized(_resized(picture[..., :3], 0), 1)

    @classmethod
    def load(cls, path: _files.FilePath) -> Texture:
        """Read a PNG, a JPEG or any other picture that Pillow can. It may be gzipped.

        Raises:
            SceneFileError: The file cannot be used. This is also a `ValueError`.
            OSError: It is missing, or cannot be read.
        """
        file = _files.checked_path(path, "picture")

        def fail(problem: str) -> NoReturn:
            raise SceneFileError(f"{file}: the file {problem}") from None

        data = _files.contents(file, _MOST_BYTES, fail)
        images = imported("PIL.Image", "reading a picture", "meshes")
        try:
            upright = imported("PIL.ImageOps", "reading a picture", "meshes").exif_transpose
            return cls.from_image(upright(images.open(io.BytesIO(data))))
        except images.UnidentifiedImageError:  # whose own words name only a buffer
            description = _files.described(data) or "not a picture"
            if description.endswith("picture"):
                fail("is damaged, or is not a picture")
            fail(f"is {description}, not a picture")
        except (OSError, ValueError, SyntaxError, images.DecompressionBombError) as error:
            fail(f"is damaged, or is not a picture ({error})")

    @classmethod
    def from_image(cls, image: Any, largest_side: int = LARGEST_SIDE) -> Texture:
        """From a Pillow image, which is first made smaller if a side has more pixels than this."""
        if not hasattr(image, "convert"):
            raise TypeError(f"image must be one of Pillow's, not {image!r:.80}")
        # Resizing with alpha would blacken what is transparent.
        colors = as_rgba(image).convert("RGB")
        return cls(np.asarray(colors.resize([min(side, largest_side) for side in image.size])))

    @property
    def pixels(self) -> NDArray[np.uint8]:
        """A copy of its bytes (H, W, 3), as resized."""
        return self._pixels.copy()

    @functools.cached_property
    def _asset(self) -> object:
        height, width, _ = self._pixels.shape
        return make_asset(
            "texture", sides=np.array([width, height]), texels=self._pixels.reshape(-1, 3)
        )

    def __getstate__(self) -> dict[str, Any]:
        return {"_pixels": self._pixels}

    def __repr__(self) -> str:
        return f"<Texture of {self._pixels.shape[1]}×{self._pixels.shape[0]}>"


Covering: TypeAlias = Texture | str


def covering_fields(texture: Covering | None) -> tuple[int, object]:
    """The number of a finish and a texture's asset, as the core reads them."""
    if texture is None:
        return 0, None
    if isinstance(texture, Texture):
        return 0, texture._asset
    if not isinstance(texture, str):
        raise TypeError(f"texture must be a Texture or a name, not {reprlib.repr(texture)}")
    return _checks.choice(texture, "texture, if it is not a Texture,", FINISHES), None


def as_rgba(image: Any) -> Any:
    """A Pillow image of any mode, in four bytes to a pixel."""
    if image.mode.startswith("I"):  # Pillow would clip 16 bits, and not scale them
        grey = (np.clip(np.asarray(image), 0, 65535) >> 8).astype(np.uint8)
        image = imported("PIL.Image", "reading a picture", "meshes").fromarray(grey)
    return image.convert("RGBA")


def kept_sides(sides: Iterable[int], longest: int = LARGEST_SIDE) -> tuple[int, ...]:
    """The nearest powers of two."""
    return tuple(min(2 ** round(math.log2(side)), longest) for side in sides)


def longest_side_within(sizes: Sequence[Iterable[int]], most_texels: int) -> int:
    """What pictures of these sizes must shrink to, if they are to have so few texels in all."""
    longest = LARGEST_SIDE
    while sum(math.prod(kept_sides(size, longest)) for size in sizes) > most_texels:
        longest //= 2
    return longest


def texels_at(picture: NDArray[np.uint8], uvs: Floats) -> NDArray[np.uint8]:
    """The nearest (..., channels) to each place (..., 2) in a picture that repeats."""
    sides = np.array(picture.shape[1::-1])
    texels = np.floor(uvs * sides).astype(np.int64) % sides
    return np.asarray(picture[texels[..., 1], texels[..., 0]])


def _resized(picture: NDArray[np.uint8], axis: int) -> NDArray[np.uint8]:
    """Each new pixel is the mean of what it covers. Pillow is only an extra."""
    old = picture.shape[axis]
    (new,) = kept_sides([old])
    if new == old:
        return picture.copy()
    lines = np.moveaxis(picture, axis, 0)
    edges = np.linspace(0, old, new + 1)
    whole = np.minimum(edges.astype(int), old - 1)
    through = np.cumsum(lines, axis=0, dtype=np.uint32)[whole]
    sums = through - (whole + 1 - edges)[:, None, None] * lines[whole]
    means = np.round(np.diff(sums, axis=0) * (new / old)).astype(np.uint8)
    return np.ascontiguousarray(np.moveaxis(means, 0, axis))
