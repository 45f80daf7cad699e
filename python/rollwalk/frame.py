"""What a camera saw."""

import math
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

from rollwalk import _checks, _core, rotations
from rollwalk._types import Floats

ImageName: TypeAlias = Literal["rgb", "depth", "segmentation", "normals", "parts"]

# The axes of each image after its rows and columns, and its type, in the core's order.
FORMS: dict[str, tuple[tuple[int, ...], DTypeLike]] = {
    "rgb": ((3,), np.uint8),
    "depth": ((), np.float32),
    "segmentation": ((), np.int32),
    "normals": ((3,), np.float32),
    "parts": ((), np.int8),
}


@dataclass(eq=False, repr=False, slots=True)
class Frame:
    """Images of one moment. Where nothing was seen, depth, segmentation and normals are 0.

    Attributes:
        rgb: uint8 (H, W, 3).
        depth: float32 (H, W), in metres along the camera's axis.
        segmentation: int32 (H, W): the id of a body or replicant.
        normals: float32 (H, W, 3): unit vectors in the world. None unless they were asked for.
        parts: int8 (H, W): the `BodyPart` of a replicant, or else -1. Likewise.
    """

    rgb: NDArray[np.uint8]
    depth: NDArray[np.float32]
    segmentation: NDArray[np.int32]
    _pose: Floats
    _fov: float
    normals: NDArray[np.float32] | None = None
    parts: NDArray[np.int8] | None = None

    @property
    def intrinsics(self) -> Floats:
        """OpenCV's camera matrix (3, 3). Pixel centres are at whole coordinates."""
        height, width = self.depth.shape
        focal = height / (2 * math.tan(self._fov / 2))
        return np.array([[focal, 0, (width - 1) / 2], [0, focal, (height - 1) / 2], [0, 0, 1]])

    @property
    def pose(self) -> Floats:
        """Camera to world (4, 4), in OpenCV's axes: +X right, +Y down and +Z forward."""
        matrix = np.eye(4)
        matrix[:3, :3] = rotations.to_matrix(self._pose[3:])
        matrix[:3, 3] = self._pose[:3]
        return matrix

    def points(self) -> Floats:
        """The point in the world (H, W, 3) that each pixel shows, or NaN where there is none."""
        rows, columns = np.indices(self.depth.shape)
        pixels = np.stack([columns, rows, np.ones_like(rows)], axis=-1)
        pose = self.pose
        rays = pixels @ (pose[:3, :3] @ np.linalg.inv(self.intrinsics)).T
        depth = np.where(self.depth > 0, self.depth, np.nan)
        return np.asarray(pose[:3, 3] + rays * depth[..., None], dtype=np.float64)

    def save(self, path: str | os.PathLike[str], image: ImageName = "rgb") -> None:
        """Write one of the images as a PNG file.

        All but "rgb" are drawn for people to look at: nearer is lighter, each id and each part
        has a colour, and a normal's X, Y and Z are red, green and blue. Save the arrays themselves
        to keep their values.
        """
        file = Path(path)
        if file.suffix.lower() != ".png":
            raise ValueError(f"frames are saved as PNG, so {str(file)!r} must end in .png")
        _checks.choice(image, "image", list(FORMS))
        values = getattr(self, image)
        if values is None:
            raise ValueError(f"this frame has no {image}; ask with render({image}=True)")
        file.write_bytes(_core.encode_png(self._picture(image, values)))

    def _picture(self, image: ImageName, values: NDArray[Any]) -> NDArray[np.uint8]:
        if image == "rgb":
            return values
        depth = self.depth[..., None]
        grey = 255 - 225 * depth / max(float(depth.max()), 1e-6)
        colors: NDArray[Any]
        if image == "depth":
            colors = np.repeat(grey, 3, axis=-1)
        elif image == "normals":
            colors = 128 + 127 * values
        elif image == "parts":  # the rest is dim, to show where the body is
            colors = np.where(values[..., None] >= 0, _colors_of(values + 1), grey / 4)
        else:
            colors = _colors_of(values)
        return np.where(depth > 0, colors, 0).astype(np.uint8)

    def _repr_png_(self) -> bytes:
        return _core.encode_png(self.rgb)

    def __repr__(self) -> str:
        height, width = self.depth.shape
        return f"<Frame {width}x{height}>"


def _colors_of(numbers: NDArray[Any]) -> Floats:
    # Irrational steps keep neighbouring numbers far apart in colour.
    steps = np.array([0.8191725, 0.6710436, 0.5497005])
    return np.asarray(50 + 205 * (numbers[..., None] * steps % 1))


def image_names(normals: bool, parts: bool) -> list[str]:
    """Those of a frame that has, or has not, the two that must be asked for."""
    asked = {"normals": _checks.flag(normals, "normals"), "parts": _checks.flag(parts, "parts")}
    return [name for name in FORMS if asked.get(name, True)]
