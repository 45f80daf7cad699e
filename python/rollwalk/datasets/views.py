"""The cameras that a dataset can have."""

from __future__ import annotations

import dataclasses
import re
from collections.abc import Iterable, Sequence
from typing import Any

from rollwalk import _checks
from rollwalk.camera import Camera
from rollwalk.enums import BodyPart
from rollwalk.replicant import BaseReplicant
from rollwalk.world import World

IMAGES = ("rgb", "depth", "segmentation")

_Point = tuple[float, float, float]
_MOUNTS = ("world", "base", *(part.name for part in BodyPart))
# A hand's frame is its wrist's in the T-pose: the fingers point out to the side, palm down. Its
# camera is on the palm's side, since from the other the hand would hide what it takes.
_BUILT_IN: dict[str, dict[str, Any]] = {
    "head": {},
    **{
        f"{side}_wrist": {
            "mount": f"{side}_hand",
            "position": (0.0, -0.06 * sign, -0.09),
            "look_at": (0.0, 0.25 * sign, -0.04),
            "fov": 1.3,
        }
        for side, sign in (("left", 1), ("right", -1))
    },
    "behind": {
        "mount": "base",
        "position": (-1.7, 0, 2.6),
        "look_at": (0.6, 0, 0.6),
        "cutaway": 1.5,
    },
    "above": {"mount": "base", "position": (0, 0, 5.0), "look_at": (0.01, 0, 0), "cutaway": 1.5},
}


@dataclasses.dataclass(frozen=True)
class View:
    """A camera, and which of its images to keep. They are named as in "head_rgb".

    Attributes:
        name: "head", "left_wrist", "right_wrist", "behind" or "above"; or any other word, for one
            that is given a `position`.
        size: (width, height) in pixels.
        images: Any of "rgb", "depth" and "segmentation".
        mount: What carries it: "world", the replicant's "base", or the name of a `BodyPart`.
        position: As for `Camera`, as are `look_at` and `fov`.
        cutaway: As for `Camera`, but in metres above the replicant's base.
    """

    name: str = "head"
    size: tuple[int, int] = (128, 128)
    images: Sequence[str] = ("rgb",)
    mount: str | None = None
    position: _Point | None = None
    look_at: _Point | None = None
    fov: float | None = None
    cutaway: float | None = None

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[A-Za-z]\w*", _checks.text(self.name, "name"), re.ASCII):
            raise ValueError(f"a camera's name must be one plain word, not {self.name!r}")
        if self.name not in _BUILT_IN and self.position is None:
            raise ValueError(
                f"a camera must be {', '.join(_BUILT_IN)}, or have a position; not {self.name!r}"
            )
        images = [self.images] if isinstance(self.images, str) else list(self.images)
        for image in images or [""]:
            _checks.choice(image, "a camera's image", IMAGES)
        object.__setattr__(self, "images", tuple(image for image in IMAGES if image in images))
        object.__setattr__(self, "size", _checks.image_size(self.size))
        settings = self._settings()
        _checks.choice(settings.pop("mount", "world"), "a camera's mount", _MOUNTS)
        Camera(World(), size=self.size, **settings)

    @classmethod
    def parse(cls, text: str) -> View:
        """From words such as "head:96x64:rgb,depth" or "door:position=3,0,2:look_at=0,0,1"."""
        name, *words = (word.strip() for word in _checks.text(text, "text").split(":"))
        given: dict[str, Any] = {}
        for word in words:
            key, _, value = word.partition("=")
            try:
                if size := re.fullmatch(r"(\d+)(?:[x×](\d+))?", word, re.IGNORECASE):
                    given["size"] = int(size[1]), int(size[2] or size[1])
                elif not value:
                    given["images"] = word.split(",")
                else:
                    given[key] = _PARSERS[key](value)
            except (KeyError, ValueError):
                raise ValueError(
                    f"{word!r} in the camera {text!r} is not a size, images, or a value for one "
                    f"of {', '.join(_PARSERS)}"
                ) from None
        return cls(name, **given)

    @property
    def keys(self) -> dict[str, str]:
        """The kind of each of its images, by that image's name."""
        return {f"{self.name}_{image}": image for image in self.images}

    def camera_on(self, replicant: BaseReplicant) -> Camera:
        """A new one, in that replicant's world."""
        if not isinstance(replicant, BaseReplicant):
            raise TypeError(f"replicant must be one, not {replicant!r}")
        settings = self._settings()
        if "cutaway" in settings:
            settings["cutaway"] += float(replicant.position[2])
        mount = settings.pop("mount", None)
        if self.name == "head" and mount is None:
            camera = replicant.camera._copy_into(replicant.world)
            camera._configure(dataclasses.replace(camera._settings, size=self.size, **settings))
            return camera
        parent = None if mount in (None, "world") else replicant
        part = BodyPart.__members__.get(mount)
        return Camera(replicant.world, size=self.size, parent=parent, part=part, **settings)

    def _settings(self) -> dict[str, Any]:
        own = {name: value for name in _PARSERS if (value := getattr(self, name)) is not None}
        return _BUILT_IN.get(self.name, {}) | own


def _point(text: str) -> _Point:
    x, y, z = map(float, text.split(","))
    return x, y, z


_PARSERS: dict[str, Any] = {
    "mount": str,
    "position": _point,
    "look_at": _point,
    "fov": float,
    "cutaway": float,
}


def checked_views(cameras: Iterable[View | str] | View | str) -> tuple[View, ...]:
    """Parses those that are words, and refuses two with one name."""
    listed = [cameras] if isinstance(cameras, View | str) else list(cameras)
    views = [View.parse(each) if isinstance(each, str) else each for each in listed]
    for place, view in enumerate(views):
        if not isinstance(view, View):
            raise TypeError(f"a camera must be a rw.datasets.View or words for one, not {view!r}")
        if any(other.name == view.name for other in views[:place]):
            raise ValueError(f"two cameras are named {view.name!r}")
    return tuple(views)
