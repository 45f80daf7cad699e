"""What a camera saw."""

import math
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from rollwalk import _checks, _core, rotations
from rollwalk._types import Floats


@dataclass(eq=False, repr=False, slots=True)
class Frame:
    """Three images of one moment. Where nothing was seen, depth and segmentation are 0.

    Attributes:
        rgb: uint8 (H, W, 3).
        depth: float32 (H, W), in metres along the camera's axis.
        segmentation: int32 (H, W): the id of a body or replicant.
    """

    rgb: NDArray[np.uint8]
    depth: NDArray[np.float32]
    segmentation: NDArray[np.int32]
    _pose: Floats
    _fov: float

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

    def save(
        self,
        path: str | os.PathLike[str],
        image: Literal["rgb", "depth", "segmentation"] = "rgb",
    ) -> None:
        """Write one of the images as a PNG file.

        Depth and segmentation are drawn for people to look at: nearer is lighter, and each id
        has a colour. Save the arrays themselves to keep their values.
        """
        file = Path(path)
        if file.suffix.lower() != ".png":
            raise ValueError(f"frames are saved as PNG, so {str(file)!r} must end in .png")
        painters = (lambda: self.rgb, self._depth_picture, self._segmentation_picture)
        picture = painters[_checks.choice(image, "image", ["rgb", "depth", "segmentation"])]()
        file.write_bytes(_core.encode_png(picture))

    def _depth_picture(self) -> NDArray[np.uint8]:
        furthest = max(float(self.depth.max()), 1e-6)
        grey = np.where(self.depth > 0, 255 - 225 * self.depth / furthest, 0).astype(np.uint8)
        return np.repeat(grey[..., None], 3, axis=-1)

    def _segmentation_picture(self) -> NDArray[np.uint8]:
        # Irrational steps keep neighbouring ids far apart in colour.
        ids = self.segmentation[..., None]
        colors = 50 + 205 * (ids * np.array([0.8191725, 0.6710436, 0.5497005]) % 1)
        return np.where(ids > 0, colors, 0).astype(np.uint8)

    def __repr__(self) -> str:
        height, width = self.depth.shape
        return f"<Frame {width}x{height}>"
